// Calls functions of libdevice that choose their code by each key of `__nvvm_reflect`.
#define LIBRARY extern "C" __attribute__((device))

LIBRARY float __nv_sinf(float), __nv_sqrtf(float), __nv_expf(float), __nv_tanhf(float), __nv_fmaxf(float, float);
LIBRARY double __nv_cos(double), __nv_log(double);

extern "C" __attribute__((global)) void mix(float *narrow, double *wide) {
  int i = __nvvm_read_ptx_sreg_tid_x();
  float x = narrow[i];
  narrow[i] = __nv_fmaxf(__nv_sinf(x), __nv_sqrtf(x) / __nv_expf(x)) + __nv_tanhf(x);
  wide[i] = __nv_cos(__nv_log(wide[i]));
}
