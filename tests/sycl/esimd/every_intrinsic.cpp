// Calls each __esimd_* function of the headers, in a kernel of its own, so that the result can be compared with that
// of Intel's tool. Template arguments differ from each other wherever they can, and the other arguments are
// numbered. It is not meant to run.
#include "common.hpp"
#include <sycl/ext/intel/experimental/esimd/memory.hpp>
#include <utility>

using es::atomic_op;
using es::cache_hint;
using es::rgba_channel_mask;
using es::detail::lsc_data_order;
using es::detail::lsc_data_size;
using es::detail::lsc_vector_size;
using es::xmx::dpas_argument_type;
using sycl::half;
using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
template <class T, int N> using Raw = es::detail::vector_type_t<T, N>;

// Nothing defines these, so no optimizer sees through them.
template <int Position, class T> SYCL_EXTERNAL T argument() SYCL_ESIMD_FUNCTION;
template <class T> SYCL_EXTERNAL void keep(T) SYCL_ESIMD_FUNCTION;

template <class Signature> struct Caller;
template <class Result, class... Arguments> struct Caller<Result(Arguments...)> {
  template <class Callee, size_t... I> static ESIMD_INLINE void run(Callee callee, std::index_sequence<I...>) {
    if constexpr (std::is_void_v<Result>)
      callee(argument<I, Arguments>()...);
    else
      keep(callee(argument<I, Arguments>()...));
  }
  template <class Callee> static ESIMD_INLINE void run(Callee callee) {
    run(callee, std::index_sequence_for<Arguments...>());
  }
};

// Some of the functions are not declared for the host.
#ifdef __SYCL_DEVICE_ONLY__
#define KERNEL(name, ...) q.single_task<class name##_>([=]() SYCL_ESIMD_KERNEL { __VA_ARGS__; })
#else
#define KERNEL(name, ...) q.single_task<class name##_>([=]() SYCL_ESIMD_KERNEL {})
#endif
#define CALL_AS(name, ...) \
  KERNEL(name, Caller<decltype(__VA_ARGS__)>::run([](auto... a) { return __VA_ARGS__(a...); }))
#define CALL(name, ...) CALL_AS(name, __esimd_##name<__VA_ARGS__>)
#define PLAIN(name) CALL_AS(name, __esimd_##name)

#define HINTS cache_hint::streaming, cache_hint::cached
#define LSC HINTS, 11, 12, lsc_data_size::u32, lsc_vector_size::n4, lsc_data_order::nontranspose, 8
#define LSC_ATOMIC 19, cache_hint::uncached, cache_hint::write_back, 11, 12, lsc_data_size::u64, \
                   lsc_vector_size::n1, lsc_data_order::transpose, 8
#define BLOCK_2D float, HINTS, lsc_data_size::u32, lsc_data_order::nontranspose, 4, 16, 8, false, 512
#define DESCRIPTOR float, 2, 16, 8, 5, 7, 256
#define ATOMIC(count, op, type) \
  CALL_AS(svm_##op, __esimd_svm_atomic##count<atomic_op::op, type, 8>); \
  CALL_AS(dword_##op, __esimd_dword_atomic##count<atomic_op::op, type, 8, u32>)

void regions(sycl::queue &q) {
  CALL(rdregion, int, 32, 8, 5, 4, 2, 16);
  CALL_AS(rdregion_float, __esimd_rdregion<float, 32, 1, 0, 1, 1>);
  CALL(wrregion, short, 32, 8, 5, 4, 2, 16);
  CALL_AS(wrregion_float, __esimd_wrregion<double, 32, 1, 0, 1, 1>);
  CALL(rdindirect, int, 32, 8, 16);
  CALL_AS(rdindirect_float, __esimd_rdindirect<float, 32, 8>);
  CALL(wrindirect, int, 32, 8, 16);
  CALL_AS(wrindirect_float, __esimd_wrindirect<float, 32, 8>);
  CALL(vload, int, 8);
  CALL(vstore, int, 8);
  CALL(any, u16, 8);
  CALL(all, u16, 8);
  CALL_AS(any_int, __esimd_any<int, 32>);
  CALL(pack_mask, 32);
  CALL_AS(pack_mask_8, __esimd_pack_mask<8>);
  CALL(unpack_mask, 32);
  CALL_AS(unpack_mask_8, __esimd_unpack_mask<8>);
  CALL(bf_cvt, _Float16, float, 8);
  CALL_AS(bf_cvt_back, __esimd_bf_cvt<float, _Float16, 8>);
  CALL(tf32_cvt, u32, float, 8);
}

void arithmetic(sycl::queue &q) {
  CALL(sat, float, float, 8);
  CALL(fptoui_sat, u16, float, 8);
  CALL(fptosi_sat, short, float, 8);
  CALL(uutrunc_sat, u8, u32, 8);
  CALL(ustrunc_sat, u8, int, 8);
  CALL(sutrunc_sat, short, u32, 8);
  CALL(sstrunc_sat, short, int, 8);
  CALL(abs, int, 8);
  CALL_AS(abs_float, __esimd_abs<float, 8>);
  CALL(fmax, float, 8);
  CALL(umax, u32, 8);
  CALL(smax, int, 8);
  CALL(fmin, half, 8);
  CALL(umin, u32, 1);
  CALL(smin, long, 8);
  CALL(cbit, u16, 8);
  CALL(fbl, u32, 8);
  CALL(sfbh, int, 8);
  CALL(ufbh, u32, 8);
  CALL(inv, float, 8);
  CALL(log, float, 8);
  CALL(exp, float, 8);
  CALL(sqrt, float, 8);
  CALL(ieee_sqrt, double, 8);
  CALL(rsqrt, float, 8);
  CALL(sin, float, 8);
  CALL(cos, float, 8);
  CALL(pow, float, 8);
  CALL(ieee_div, float, 8);
  CALL(rndd, 8);
  CALL(rndu, 8);
  CALL(rnde, 8);
  CALL(rndz, 8);
  CALL(frc, 8);
  CALL(uudp4a, u32, u32, u32, u32, 8);
  CALL(usdp4a, u32, int, int, int, 8);
  CALL(sudp4a, int, u32, u32, u32, 8);
  CALL(ssdp4a, int, int, int, int, 8);
  CALL(uudp4a_sat, u32, u32, u32, u32, 8);
  CALL(usdp4a_sat, u32, int, int, int, 8);
  CALL(sudp4a_sat, int, u32, u32, u32, 8);
  CALL(ssdp4a_sat, int, int, int, int, 8);
  CALL(ssshl, short, int, 8);
  CALL(sushl, short, u32, 8);
  CALL(usshl, u16, int, 8);
  CALL(uushl, u16, u32, 8);
  CALL(ssshl_sat, short, int, 8);
  CALL(sushl_sat, short, u32, 8);
  CALL(usshl_sat, u16, int, 8);
  CALL(uushl_sat, u16, u32, 8);
  CALL(rol, u16, u32, 8);
  CALL(ror, u16, u32, 8);
  PLAIN(lane_id);
  CALL(umulh, u32, 8);
  CALL(smulh, int, 8);
  CALL(lzd, u32, 8);
  CALL(bfrev, u32, u32, 8);
  CALL(bfi, int, 8);
  CALL(sbfe, int, 8);
  CALL(dp4, float, 8);
  CALL(bfn, 0xd8, int, 8);
  CALL(srnd, 8);
  CALL(fmadd, float, 8);
  CALL(dpas2, dpas_argument_type::s8, dpas_argument_type::u4, 8, 4, int, u32, int, int, 64, 128, 16);
  CALL(dpas_nosrc0, 0x04080a0a, float, int, int, 64, 128, 32);
  CALL(dpasw, 0x04080a0a, float, int, int, 32, 64, 16);
  CALL(dpasw_nosrc0, 0x04080a0a, float, int, int, 32, 64, 16);
}

void memory(sycl::queue &q) {
  CALL(svm_gather, int, 8, 1, 2);
  CALL(svm_scatter, int, 8, 1, 2);
  CALL(svm_gather4_scaled, int, 8, rgba_channel_mask::BGR);
  CALL(svm_scatter4_scaled, int, 8, rgba_channel_mask::BGR);
  CALL(svm_block_ld, int, 8, 16);
  CALL(svm_block_st, int, 8, 16);
  CALL(slm_block_ld, int, 8, 16);
  CALL(slm_block_st, int, 8, 16);
  CALL(gather_ld, int, 8, 2);
  CALL(scatter_st, int, 8, 2);
  CALL(slm_gather_ld, float, 8, 2);
  CALL(slm_scatter_st, float, 8, 2);
  CALL(oword_ld, int, 8, u32, 1);
  CALL(oword_ld_unaligned, int, 8, u32, 1);
  CALL(oword_st, int, 8, u32);
  CALL(scatter_scaled, int, 8, u32, 2, 3);
  CALL(gather_masked_scaled2, int, 8, u32, 2, 3);
  CALL(gather4_masked_scaled2, int, 8, rgba_channel_mask::BGR, u32, 3);
  CALL(scatter4_scaled, int, 8, u32, rgba_channel_mask::BGR, 3);
  CALL(media_ld, int, 4, 8, 1, u32, 2, 32);
  CALL(media_st, int, 4, 8, 1, u32, 2, 32);
  ATOMIC(0, inc, u32);
  ATOMIC(0, dec, u32);
  ATOMIC(1, add, u32);
  ATOMIC(1, sub, u32);
  ATOMIC(1, umin, u32);
  ATOMIC(1, umax, u32);
  ATOMIC(1, xchg, u32);
  ATOMIC(1, bit_and, u32);
  ATOMIC(1, bit_or, u32);
  ATOMIC(1, bit_xor, u32);
  ATOMIC(1, smin, int);
  ATOMIC(1, smax, int);
  ATOMIC(1, fmax, float);
  ATOMIC(1, fmin, float);
  ATOMIC(2, cmpxchg, u32);
  ATOMIC(2, fcmpxchg, float);
  CALL(raw_sends2, int, 8, short, 32, float, 4, 16);
  CALL(raw_send2, int, 8, short, 32, 16);
  CALL(raw_sends2_noresult, int, 8, short, 32, 16);
  CALL(raw_send2_noresult, int, 8, 16);
}

void lsc(sycl::queue &q) {
  CALL(lsc_load_slm, int, LSC);
  CALL(lsc_load_merge_slm, int, LSC);
  CALL(lsc_store_slm, int, LSC);
  CALL(lsc_load_bti, int, LSC, u32);
  CALL(lsc_load_merge_bti, int, LSC, u32);
  CALL(lsc_store_bti, int, LSC, u32);
  CALL(lsc_prefetch_bti, int, LSC, u32);
  CALL(lsc_load_merge_stateless, int, LSC);
  CALL(lsc_store_stateless, int, LSC);
  CALL(lsc_prefetch_stateless, int, LSC);
  CALL(lsc_xatomic_stateless_0, long, LSC_ATOMIC);
  CALL(lsc_xatomic_stateless_1, long, LSC_ATOMIC);
  CALL(lsc_xatomic_stateless_2, long, LSC_ATOMIC);
  CALL(lsc_xatomic_slm_0, long, LSC_ATOMIC);
  CALL(lsc_xatomic_slm_1, long, LSC_ATOMIC);
  CALL(lsc_xatomic_slm_2, long, LSC_ATOMIC);
  CALL(lsc_xatomic_bti_0, long, LSC_ATOMIC, u32);
  CALL(lsc_xatomic_bti_1, long, LSC_ATOMIC, u32);
  CALL(lsc_xatomic_bti_2, long, LSC_ATOMIC, u32);
  CALL(lsc_load2d_stateless, BLOCK_2D);
  CALL(lsc_prefetch2d_stateless, BLOCK_2D);
  CALL(lsc_store2d_stateless, BLOCK_2D);
  CALL_AS(lsc_load2d_transformed, __esimd_lsc_load2d_stateless<short, HINTS, lsc_data_size::u16,
                                                               lsc_data_order::transpose, 4, 16, 8, true, 512>);
  CALL(lsc_load2d_descriptor, DESCRIPTOR);
  CALL(lsc_load2d_descriptor_transpose, DESCRIPTOR);
  CALL(lsc_load2d_descriptor_transform, DESCRIPTOR);
  CALL(lsc_prefetch_descriptor, DESCRIPTOR);
  CALL(lsc_store_descriptor, DESCRIPTOR);
  KERNEL(lsc_fence, __esimd_lsc_fence<u8(3), u8(1), u8(2), 16>(Raw<u16, 16>(1)));
  KERNEL(lsc_fence_by_kind, __esimd_lsc_fence<es::memory_kind::local, es::fence_flush_op::clean,
                                              es::fence_scope::gpu, 16>(Raw<u16, 16>(1)));
}

void synchronization(sycl::queue &q) {
  PLAIN(barrier);
  PLAIN(fence);
  PLAIN(sbarrier);
  PLAIN(wait);
  PLAIN(nbarrier);
  PLAIN(nbarrier_arrive);
  KERNEL(nbarrier_init, __esimd_nbarrier_init(3));
  KERNEL(named_barrier_allocate, __esimd_nbarrier_init(3); keep(__esimd_named_barrier_allocate(2));
         keep(__esimd_named_barrier_allocate(4)));
  KERNEL(named_barrier_allocate_alone, keep(__esimd_named_barrier_allocate(2)));
  KERNEL(slm_init, __esimd_slm_init(100));
  KERNEL(slm_init_at_run_time, __esimd_slm_init(argument<0, u32>()));
  KERNEL(slm_alloc, u32 first = __esimd_slm_alloc(10), second = __esimd_slm_alloc(7); keep(first);
         keep(second); __esimd_slm_free(second); __esimd_slm_free(first));
}

int main() {
  sycl::queue q;
  for (auto group : {regions, arithmetic, memory, lsc, synchronization})
    group(q);
}
