// Kernels that call functions of shared_lib.cpp. Under -fsycl-allow-device-image-dependencies their images import those.
#include <cstdio>
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int triple(int x);
SYCL_EXTERNAL double halve(double x);
SYCL_EXTERNAL int __reserved(int x);
template <class T> SYCL_EXTERNAL T negated(T x);

// An export that no kernel calls.
SYCL_EXTERNAL int spare(int x) { return triple(x) + 1; }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(3, q);
  q.single_task([=] { out[0] = triple(4) + __reserved(1) + negated(2); });
  q.single_task([=] { out[1] = static_cast<int>(halve(9.0) * 10); });
  q.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
    if (item.get_global_id(0) == 0)
      out[2] = triple(5);
  });
  q.wait();
  bool ok = out[0] == 12 && out[1] == 45 && out[2] == 15;
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
