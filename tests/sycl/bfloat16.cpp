// Conversions to and from bfloat16, which the runtime links in from two extra images.
#include "sycl_header.hpp"
#include <cstdio>

using sycl::ext::oneapi::bfloat16;
constexpr int N = 8;

int main() {
  sycl::queue q;
  float *v = sycl::malloc_shared<float>(N, q);
  // The small addend is lost in the conversion.
  for (int i = 0; i < N; ++i)
    v[i] = (i + 1) + 1.0f / 4096;

  q.parallel_for<class Round>(sycl::nd_range<1>(N, N), [=](sycl::nd_item<1> it) {
     size_t i = it.get_global_id(0);
     bfloat16 rounded = v[i];
     v[i] = rounded * bfloat16(2.0f);
   }).wait_and_throw();

  bool ok = true;
  for (int i = 0; i < N; ++i)
    ok &= v[i] == 2.0f * (i + 1);
  sycl::free(v, q);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
