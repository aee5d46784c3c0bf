// A device global with image scope, used by two kernels. They must share an image, so a split
// for each kernel is an error.
#include "sycl_header.hpp"
#include <cstdio>

namespace ext = sycl::ext::oneapi::experimental;

ext::device_global<int[3], decltype(ext::properties{ext::device_image_scope})> table;

int main() {
  sycl::queue q;
  int *sum = sycl::malloc_shared<int>(1, q);

  q.single_task<class Fill>([=] {
     for (int i = 0; i < 3; ++i)
       table[i] = 10 + i;
   }).wait_and_throw();
  q.single_task<class Add>([=] { *sum = table[0] + table[1] + table[2]; }).wait_and_throw();

  bool ok = *sum == 33;
  sycl::free(sum, q);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
