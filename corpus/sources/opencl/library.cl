// Colour functions with no kernel. The kernels of app.cl need the first three.
#define API __attribute__((noinline))

API float luminance(float4 pixel) { return dot(pixel, (float4)(0.25f, 0.625f, 0.125f, 0)); }

API float reinhard(float x) { return x / (1 + x); }

API float4 tone_map(float4 pixel, float exposure) {
  return pixel * reinhard(exposure * luminance(pixel));
}

API float4 sepia(float4 pixel) { return luminance(pixel) * (float4)(1, 0.875f, 0.625f, 1); }

API float gamma_encode(float x) { return pow(x, 0.4375f); }

constant float bayer[4] = {0, 0.5f, 0.75f, 0.25f};

API float dither(float x, int cell) { return gamma_encode(x) + bayer[cell & 3] / 256; }
