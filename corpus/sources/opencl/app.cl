// Two kernels that call functions of library.cl.
float luminance(float4 pixel);
float4 tone_map(float4 pixel, float exposure);

kernel void to_gray(global const float4 *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = luminance(in[i]);
}

kernel void expose(global float4 *pixels, float exposure) {
  size_t i = get_global_id(0);
  pixels[i] = tone_map(pixels[i], exposure);
}

// No kernel reaches this, and nothing else needs the library's `sepia`.
float4 sepia(float4 pixel);

float4 preview(float4 pixel) { return sepia(tone_map(pixel, 1)); }
