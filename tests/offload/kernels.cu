// Compiles as CUDA and as HIP, without either's headers.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
typedef struct Stream *Queue;
extern "C" {
int cudaConfigureCall(dim3, dim3, unsigned long = 0, Queue = 0);
int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, Queue);
int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, Queue = 0);
int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, Queue);
int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, Queue = 0);
void copy_to_symbol(const void *);
}

__device__ int read_by_device = 3;
__device__ int only_copied_to;
__constant__ float weights[4];
static __device__ int file_scope;
template <typename T> __device__ T instance = T(1);
#ifdef __HIP__
__attribute__((managed)) __device__ int managed_count;
#endif

__device__ int never_called(int x) { return x * 5; }

__global__ void plain(int *out) { *out = read_by_device; }
static __global__ void local(int *out) { *out = 2; }
template <typename T> __global__ void generic(T *out) { *out = instance<T>; }

void run(int *out) {
  copy_to_symbol(&only_copied_to);
  copy_to_symbol(&weights);
  copy_to_symbol(&file_scope);
  copy_to_symbol(&instance<long>);
  plain<<<1, 1>>>(out);
  local<<<1, 1>>>(out);
  generic<<<1, 1>>>(out);
}
