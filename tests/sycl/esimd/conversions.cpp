// Narrow floats, views that change the element type, two-dimensional selects, vectors of one and of odd lengths,
// bit operations, carries, the clock, and raw sends. Needs a Data Center GPU Max (pvc).
#include "common.hpp"
#include <sycl/ext/intel/experimental/esimd/math.hpp>
#include <sycl/ext/intel/experimental/esimd/memory.hpp>
namespace ex = sycl::ext::intel::experimental::esimd;
using sycl::ext::oneapi::bfloat16;
constexpr int N = 16;

ESIMD_PRIVATE ESIMD_REGISTER(256) simd<float, N> kept;

__attribute__((noinline)) void scratch(unsigned *u) SYCL_ESIMD_FUNCTION {
  es::slm_allocator<96> space;
  es::slm_scalar_store<unsigned>(space.get_offset(), u[0]);
  u[1] = es::slm_scalar_load<unsigned>(space.get_offset());
}

int main(int argc, char **) {
  sycl::queue q{sycl::property::queue::in_order()};
  float *f = sycl::malloc_shared<float>(16 * N, q);
  unsigned *u = sycl::malloc_shared<unsigned>(16 * N, q);
  q.single_task<class Floats>([=]() SYCL_ESIMD_KERNEL {
    simd<float, N> x(f);
    simd<bfloat16, N> narrow = x;
    simd<ex::tfloat32, N> tensor = x;
    simd<float, N> y = simd<float, N>(narrow + narrow) + simd<float, N>(tensor);
    y += ex::fma(x, y, x) + es::sqrt_ieee(x) + es::div_ieee(x, y) + es::saturate<float>(x) + ex::atan(x);
    y += es::clamp(x, 0.0f, 2.0f) + es::floor<float>(x) + es::ceil<float>(x) + es::trunc<float>(x) + ex::fmod(x, y);
    kept = y;
    kept.select<4, 2>(1) += 1.0f;
    kept[argc] = 3;
    kept.copy_to(f);
  });
  q.single_task<class Views>([=]() SYCL_ESIMD_KERNEL {
    simd<unsigned, 4 * N> x(u);
    auto matrix = x.bit_cast_view<unsigned short, 8, N>();
    matrix.select<2, 2, 4, 2>(1, argc) = matrix.select<2, 1, 4, 1>(0, 0);
    matrix.row(3) = matrix.row(argc).read() + 1;
    matrix.column(2) = 7;
    simd<unsigned, 1> one = x.select<1, 1>(5);
    simd<unsigned, 7> odd(u + 3);
    odd += unsigned(one[0]);
    simd<unsigned, 8> listed({1, 2, 3, 5, 8, 13, 21, 34});
    x.select<N, 1>(N) = listed.replicate<2>() + x.replicate_vs_w_hs<4, 8, 4, 2>(1);
    x.copy_to(u);
    odd.copy_to(u + 4 * N);
  });
  q.single_task<class Bits>([=]() SYCL_ESIMD_KERNEL {
    simd<unsigned, N> x(u), y(u + N), carry;
    x = es::addc(carry, x, y) + es::subb(carry, y, x) + carry;
    x += es::bfn<es::bfn_t::x & ~es::bfn_t::y | es::bfn_t::z>(x, y, carry) + es::rol<unsigned>(x, 3);
    x += es::shl<unsigned>(x, 2) + es::lsr<unsigned>(y, 1) + es::fbh(x) + ex::lzd<unsigned>(y) + es::dp4a<unsigned>(x, y, x);
    x += es::rdtsc();
    ex::wait(x);
    x.copy_to(u);
  });
  q.parallel_for<class Messages>(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> it) SYCL_ESIMD_KERNEL {
    es::slm_init(64);
    {
      es::slm_allocator<32> outer;
      scratch(u + outer.get_offset());
    }
    es::named_barrier_init<1>();
    auto first = ex::named_barrier_allocate<2>();
    es::named_barrier_signal(first, 0, 4, 4);
    es::named_barrier_wait(first);
    simd<unsigned, 8> header(u);
    simd<unsigned, N> x = es::raw_send<4, 0, 1, 2>(simd<unsigned, N>(0), header, 0, 0x02280300, es::simd_mask<4>(1));
    ex::config_2d_mem_access<unsigned, N, 1, 1> block(u, 63, 3, 63, 0, 0);
    x += ex::lsc_load_2d<unsigned, N, 1, 1>(block);
    ex::lsc_store_2d<unsigned, N, 1, 1>(block, x);
    simd<unsigned char, N> bytes = es::gather<unsigned char, N>((unsigned char *)u, simd<unsigned, N>(0, 3));
    es::scatter<short, N>((short *)u, simd<unsigned, N>(0, 2), simd<short, N>(bytes));
    ex::split_barrier<ex::split_barrier_action::signal>();
    ex::split_barrier<ex::split_barrier_action::wait>();
  }).wait();
  return verdict(f[1] == f[1]);
}
