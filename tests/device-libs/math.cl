// OpenCL's built-ins are a library of their own, on top of ROCm's math.
kernel void mix(global float *values) {
  size_t i = get_global_id(0);
  float x = values[i];
  barrier(CLK_GLOBAL_MEM_FENCE);
  values[i] = sin(x) / hypot(x, 2.0f) + acosh(x) + erf(x);
}
