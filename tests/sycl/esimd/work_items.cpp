// What an ESIMD kernel shares with ordinary SYCL: ids in three dimensions, sub-groups, a specialization constant,
// a struct as an argument, asserts, printf, inline assembly, and scalar math that is run in every lane.
#include "common.hpp"
#include <cassert>
#include <sycl/builtins_esimd.hpp>
constexpr int N = 16;
constexpr sycl::specialization_id<unsigned> local_bytes{128};

struct Shape {
  int rows, columns;
  float scale[4];
};

int main(int argc, char **) {
  sycl::queue q{sycl::property::queue::in_order()};
  float *v = sycl::malloc_shared<float>(64 * N, q);
  Shape shape{argc, 4, {1, 2, 3, 4}};
  q.parallel_for<class Ids>(sycl::nd_range<3>({2, 2, 2}, {1, 2, 1}), [=](sycl::nd_item<3> it) SYCL_ESIMD_KERNEL {
    size_t at = it.get_global_linear_id() + it.get_local_id(1) * it.get_group_range(2) + it.get_group(0);
    simd<float, N> x(shape.scale[at % 4] + shape.rows, 1);
    x.copy_to(v + at * N);
  });
  q.parallel_for<class SubGroups>(sycl::nd_range<1>(4, 2), [=](sycl::nd_item<1> it) SYCL_ESIMD_KERNEL {
#ifdef __SYCL_DEVICE_ONLY__
    v[0] = __spirv_SubgroupLocalInvocationId();
    v[1] = __spirv_SubgroupSize();
    v[2] = __spirv_SubgroupMaxSize();
    v[3] = __spirv_SubgroupId();
    v[4] = __spirv_NumSubgroups();
#else
    (void)v;
#endif
  });
  q.parallel_for<class Range>(sycl::range<2>(2, 4), [=](sycl::id<2> id) SYCL_ESIMD_KERNEL {
    simd<int, N> x(reinterpret_cast<int *>(v));
    assert(x[0] == 0);
    v[id[0] * 4 + id[1]] = v[0] * v[1] + x[id[1]];
    sycl::ext::oneapi::experimental::printf("%d\n", int(x[1]));
  });
  q.submit([&](sycl::handler &h) {
    h.parallel_for<class Sized>(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>, sycl::kernel_handler k) SYCL_ESIMD_KERNEL {
      es::slm_init(k.get_specialization_constant<local_bytes>());
      es::slm_block_store(0, simd<float, N>(v));
      es::barrier();
      es::slm_block_load<float, N>(0).copy_to(v + N);
    });
  });
  q.single_task<class Lanes>([=]() SYCL_ESIMD_KERNEL {
    simd<float, N> x(v);
    simd<float, N> y = sycl::sin(x) + sycl::exp(x);
#ifdef __SYCL_DEVICE_ONLY__
    asm("add (M1, 16) %0 %1 %2" : "=r"(y.data_ref()) : "r"(x.data()), "r"(y.data()));
#endif
    y.copy_to(v);
  }).wait();
  return verdict(v[0] == v[0]);
}
