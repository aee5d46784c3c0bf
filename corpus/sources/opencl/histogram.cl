// A second user of library.cl, built as OpenCL 2.0 so that the linked units disagree on the version.
float luminance(float4 pixel);

global int pixels_seen;

kernel void histogram(global const float4 *in, global int *bins) {
  atomic_inc(&bins[(int)(luminance(in[get_global_id(0)]) * 15)]);
  atomic_inc(&pixels_seen);
}

// No kernel reaches this.
double bin_centre(int bin) { return (bin + 0.5) / 16; }
