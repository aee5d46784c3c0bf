// The programs beside this file build as CUDA, as HIP and as OpenMP, without the vendors' headers.
#ifdef _OPENMP
#define DEVICE
#define VARIABLE
#define KERNEL(name, body) \
  void name(float *data, int count) { \
    _Pragma("omp target teams distribute parallel for map(data[0:count])") for (int i = 0; i < count; ++i) body \
  }
#define BEGIN_DEVICE _Pragma("omp begin declare target")
#define END_DEVICE _Pragma("omp end declare target")
#else
struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = nullptr);
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = nullptr);
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
#ifdef __HIP__
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#endif
#define DEVICE __attribute__((device))
#define VARIABLE __attribute__((device))
#define KERNEL(name, body) \
  template <int Step> __attribute__((global)) void name##_kernel(float *data, int count) { \
    for (int i = THREAD; i < count; i += Step) body \
  } \
  void name(float *data, int count) { name##_kernel<64><<<1, 64>>>(data, count); }
#define BEGIN_DEVICE
#define END_DEVICE
#endif

BEGIN_DEVICE
// Every unit has its own copy.
template <class T> DEVICE __attribute__((noinline)) T clamp(T x, T low, T high) {
  return x < low ? low : x > high ? high : x;
}
DEVICE float smooth(const float *data, int i, int count);
DEVICE float weight(float x);
DEVICE float polynomial(float x, int degree);
END_DEVICE
