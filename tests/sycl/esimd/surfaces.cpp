// Memory that is reached through surfaces: accessors in the stateful mode, and images.
// Needs -fno-sycl-esimd-force-stateless-mem.
#include "common.hpp"
constexpr int N = 16;

int main() {
  sycl::queue q;
  unsigned data[8 * N] = {}, pixels[64 * 8] = {};
  {
    sycl::buffer<unsigned> buffer(data, 8 * N);
    sycl::image<2> from(pixels, sycl::image_channel_order::rgba, sycl::image_channel_type::unsigned_int32, {16, 4});
    sycl::image<2> to(pixels + 256, sycl::image_channel_order::rgba, sycl::image_channel_type::unsigned_int32, {16, 4});
    q.submit([&](sycl::handler &h) {
      sycl::accessor a(buffer, h);
      sycl::local_accessor<unsigned> local(N, h);
      h.parallel_for<class Buffers>(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
        simd<unsigned, N> at(0, 4), x = es::block_load<unsigned, N>(a, 0);
        x += es::gather<unsigned, N>(a, at, 64) + es::scalar_load<unsigned>(a, 4);
        x += es::gather_rgba<es::rgba_channel_mask::R>(a, at);
        x += es::atomic_update<es::atomic_op::cmpxchg, unsigned, N>(a, at, x, simd<unsigned, N>(1), es::simd_mask<N>(1));
        es::scatter<unsigned, N>(local, at, x);
        es::scatter<unsigned, N>(a, at, x, 128);
        es::block_store(a, 256, x);
        es::block_store(a, 320, x, es::properties{es::cache_hint_L1<es::cache_hint::uncached>,
                                                  es::cache_hint_L2<es::cache_hint::uncached>, es::alignment<16>});
      });
    });
    q.submit([&](sycl::handler &h) {
      auto in = from.get_access<sycl::uint4, sycl::access::mode::read>(h);
      auto out = to.get_access<sycl::uint4, sycl::access::mode::write>(h);
      h.parallel_for<class Images>(sycl::range<1>(2), [=](sycl::id<1> i) SYCL_ESIMD_KERNEL {
        auto block = es::media_block_load<unsigned char, 4, 32>(in, i * 32, 0);
        es::media_block_store<unsigned char, 4, 32>(out, i * 32, 0, block + 1);
      });
    });
  }
  return verdict(pixels[256] == 0x01010101);
}
