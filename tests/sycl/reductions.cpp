// Reductions: the library's own kernels, with local memory, atomics and group algorithms.
#include "sycl_header.hpp"
#include <cstdio>

constexpr int N = 64;

int main() {
  sycl::queue q;
  int *v = sycl::malloc_shared<int>(N, q);
  int *sum = sycl::malloc_shared<int>(1, q);
  float *largest = sycl::malloc_shared<float>(1, q);
  for (int i = 0; i < N; ++i)
    v[i] = i;
  *sum = 0;
  *largest = 0.0f;

  sycl::nd_range<1> all(N, 8);
  q.submit([&](sycl::handler &h) {
     h.parallel_for<class Sum>(all, sycl::reduction(sum, sycl::plus<int>()),
                               [=](sycl::nd_item<1> it, auto &r) { r += v[it.get_global_id(0)]; });
   }).wait_and_throw();
  q.submit([&](sycl::handler &h) {
     h.parallel_for<class Largest>(
         all, sycl::reduction(largest, sycl::maximum<float>()),
         [=](sycl::nd_item<1> it, auto &r) { r.combine(0.5f * v[it.get_global_id(0)]); });
   }).wait_and_throw();

  bool ok = *sum == N * (N - 1) / 2 && *largest == 0.5f * (N - 1);
  sycl::free(v, q);
  sycl::free(sum, q);
  sycl::free(largest, q);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
