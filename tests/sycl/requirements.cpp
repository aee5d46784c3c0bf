// Kernels with different device requirements: group sizes, used aspects and declared aspects.
// One that the device cannot meet must be refused, and must not keep the others from running.
#include "sycl_header.hpp"
#include <cstdio>

using sycl::aspect;

int main() {
  sycl::queue q;
  sycl::device device = q.get_device();
  long *v = sycl::malloc_shared<long>(8, q);
  for (int i = 0; i < 8; ++i)
    v[i] = 3;
  bool ok = true;

  q.parallel_for<class SubGroup>(
       sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> it) [[sycl::reqd_sub_group_size(8)]] {
         if (it.get_global_id(0) == 0)
           v[0] = it.get_sub_group().get_max_local_range()[0];
       }).wait_and_throw();
  ok &= v[0] == 8;

  q.parallel_for<class Line>(
       sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> it) [[sycl::reqd_work_group_size(4)]] {
         if (it.get_global_linear_id() == 0)
           v[1] = it.get_local_range().size();
       }).wait_and_throw();
  q.parallel_for<class Plane>(
       sycl::nd_range<2>({2, 4}, {2, 4}),
       [=](sycl::nd_item<2> it) [[sycl::reqd_work_group_size(2, 4)]] {
         if (it.get_global_linear_id() == 0)
           v[2] = it.get_local_range().size();
       }).wait_and_throw();
  ok &= v[1] == 4 && v[2] == 8;

  if (device.has(aspect::fp16)) {
    q.single_task<class Half>([=] { v[3] = sycl::half(float(v[3])) * sycl::half(2.5f); }).wait();
    ok &= v[3] == 7;
  }
  if (device.has(aspect::fp64)) {
    q.single_task<class Double>([=] { v[4] = v[4] * 1.7; }).wait();
    ok &= v[4] == 5;
  }
  if (device.has(aspect::atomic64)) {
    using Atomic = sycl::atomic_ref<long, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    q.single_task<class Atomic64>([=] { Atomic(v[5]).fetch_add(4); }).wait();
    ok &= v[5] == 7;
  }

  // No device is both a CPU and a GPU. An ahead-of-time build leaves this kernel out.
  bool refused = false;
  try {
    q.single_task<class Nowhere>([=]() [[sycl::device_has(aspect::gpu, aspect::cpu)]] { v[6] = 0; })
        .wait();
  } catch (const sycl::exception &) {
    refused = true;
  }
  ok &= refused && v[6] == 3;

  sycl::free(v, q);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
