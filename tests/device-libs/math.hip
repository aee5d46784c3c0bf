// Calls functions of ROCm's libraries that choose their code by each of the `__oclc_*` constants.
#define LIBRARY extern "C" __attribute__((device))

LIBRARY float __ocml_sin_f32(float), __ocml_sqrt_f32(float), __ocml_exp_f32(float), __ocml_log_f32(float);
LIBRARY float __ocml_pow_f32(float, float), __ocml_fmod_f32(float, float), __ocml_rsqrt_f32(float);
LIBRARY double __ocml_cos_f64(double), __ocml_tgamma_f64(double);
LIBRARY unsigned long __ockl_get_global_id(unsigned);
LIBRARY int __ockl_wfred_add_i32(int);

extern "C" __attribute__((global)) void mix(float *narrow, double *wide, int *count) {
  unsigned long i = __ockl_get_global_id(0);
  float x = narrow[i];
  x = __ocml_sin_f32(x) + __ocml_sqrt_f32(x) / __ocml_exp_f32(x) + __ocml_log_f32(x);
  narrow[i] = __ocml_pow_f32(x, __ocml_fmod_f32(x, __ocml_rsqrt_f32(x)));
  wide[i] = __ocml_cos_f64(__ocml_tgamma_f64(wide[i]));
  *count = __ockl_wfred_add_i32(x > 0);
}
