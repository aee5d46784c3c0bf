//! How each `__esimd_*` function of the DPC++ 2025 headers is lowered.
//!
//! `arg(1)` is the call's second argument, and `t8(2)` its third template argument as an `i8`.
//! tests/sycl/esimd/every_intrinsic.cpp calls each, so that the rows can be compared with Intel's tool.

use super::row::Effect::{Any, Pure, Reads, Synchronizes, Writes};
use super::row::{Address, Alignment, Argument, Effect, Intrinsic, Lowering, Reservation, Row, Source, Variant};
use super::{GENERIC_SPACE, LOCAL_SPACE};

pub const PREFIX: &str = "__esimd_";

pub fn find(function: &str) -> Option<&'static Row> {
    let name = function.strip_prefix(PREFIX)?;
    ROWS.iter().find(|row| row.name == name)
}

/// What an intrinsic's name calls the `atomic_op` of this number.
pub fn atomic_operation(number: i128) -> Option<&'static str> {
    const ON_INTEGERS: [&str; 13] = [
        "add", "sub", "inc", "dec", "min", "max", "xchg", "cmpxchg", "and", "or", "xor", "imin", "imax",
    ];
    match number {
        0x10 => Some("fmax"),
        0x11 => Some("fmin"),
        0x12 => Some("fcmpwr"),
        _ => ON_INTEGERS.get(usize::try_from(number).ok()?).copied(),
    }
}

const fn arg(position: usize) -> Argument {
    Argument::new(Source::Passed(position))
}

const fn like(position: usize) -> Argument {
    Argument::new(Source::LikeResult(position))
}

const fn mask(position: usize) -> Argument {
    Argument::new(Source::Mask(position))
}

const fn t8(position: usize) -> Argument {
    Argument::new(Source::Template { position, width: 8 })
}

const fn t16(position: usize) -> Argument {
    Argument::new(Source::Template { position, width: 16 })
}

const fn t32(position: usize) -> Argument {
    Argument::new(Source::Template { position, width: 32 })
}

const fn int(width: u32, number: i32) -> Argument {
    Argument::new(Source::Fixed { number, width })
}

const UNDEF: Argument = Argument::new(Source::Undefined);

type Arguments = &'static [Argument];

const fn row(name: &'static str, lowering: Lowering) -> Row {
    Row { name, lowering }
}

const fn intrinsic(name: &'static str, effect: Effect, tail: Arguments) -> Intrinsic {
    Intrinsic {
        name,
        variant: Variant::Only,
        effect,
        head: &[],
        tail,
    }
}

const fn call(name: &'static str, genx: &'static str, effect: Effect, tail: Arguments) -> Row {
    headed(name, genx, effect, &[], tail)
}

const fn headed(name: &'static str, genx: &'static str, effect: Effect, head: Arguments, tail: Arguments) -> Row {
    row(
        name,
        Lowering::Call(Intrinsic {
            head,
            ..intrinsic(genx, effect, tail)
        }),
    )
}

/// Arithmetic whose intrinsic has the function's own name.
const fn same(name: &'static str, tail: Arguments) -> Row {
    call(name, name, Pure, tail)
}

const fn by_element(name: &'static str, genx: &'static str, tail: Arguments) -> Row {
    row(
        name,
        Lowering::Call(Intrinsic {
            variant: Variant::ByElement,
            ..intrinsic(genx, Pure, tail)
        }),
    )
}

const fn atomic(name: &'static str, genx: &'static str, tail: Arguments) -> Row {
    row(
        name,
        Lowering::Call(Intrinsic {
            variant: Variant::ByAtomicOperation,
            ..intrinsic(genx, Any, tail)
        }),
    )
}

const UNARY: Arguments = &[like(0)];
const BINARY: Arguments = &[like(0), like(1)];
/// The result may have another type than the arguments.
const CONVERSION: Arguments = &[arg(0).named()];
const MIXED_BINARY: Arguments = &[arg(0).named(), arg(1)];
const DOT_PRODUCT: Arguments = &[arg(0).named(), arg(1).named(), arg(2).named()];

// A message to the load/store cache starts with the mask, the operation, two cache hints, the scale and the offset of
// the addresses, the size of an element, the number of elements, their order, a mask of channels and the addresses.
#[rustfmt::skip]
const LSC_LOAD: Arguments =
    &[mask(0).named(), int(8, 0), t8(1), t8(2), t16(3), t32(4), t8(5), t8(6), t8(7), int(8, 0), arg(1).named()];
#[rustfmt::skip]
const LSC_STORE: Arguments =
    &[mask(0).named(), int(8, 4), t8(1), t8(2), t16(3), t32(4), t8(5), t8(6), t8(7), int(8, 0), arg(1).named()];
#[rustfmt::skip]
const LSC_ATOMIC: Arguments =
    &[mask(0).named(), t8(1), t8(2), t8(3), t16(4), t32(5), t8(6), t8(7), t8(8), int(8, 0), arg(1).named()];
const NO_SURFACE: Argument = int(32, 0);

/// The mask, two cache hints, the size and order of the elements, the blocks' number, width and height, whether they
/// are transformed, the surface's address, width, height and pitch, and the place in it.
#[rustfmt::skip]
const BLOCK_2D: Arguments = &[
    mask(0).named(), t8(1), t8(2), t8(3), t8(4), t8(5), t16(6), t16(7), t8(8),
    arg(1).named(), arg(2), arg(3), arg(4), arg(5), arg(6),
];
/// The mask, the cache hints, the blocks' number, width and height, the descriptor, and the offset from its place.
const DESCRIBED_2D: Arguments = &[mask(0), arg(3).named(), t8(1), t16(2), t16(3), arg(1), t32(4), t32(5)];
/// The modifier, the execution size, the mask, and four numbers that every raw send has.
const SEND: Arguments = &[arg(0), arg(1), mask(2).named(), arg(3), arg(4), arg(5), arg(6)];

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // Regions: the vertical stride, the width, the stride, the offset and the parent's width.
    by_element("rdregion", "rdregion", &[arg(0).named(), t32(3), t32(4), t32(5), arg(1).named(), t32(6)]),
    by_element("wrregion", "wrregion", &[like(0), arg(1).named(), t32(3), t32(4), t32(5), arg(2).named(), t32(6), mask(3).named()]),
    by_element("rdindirect", "rdregion", &[arg(0).named(), int(32, 0), int(32, 1), int(32, 0), arg(1).named(), t32(3)]),
    by_element("wrindirect", "wrregion", &[like(0), arg(1).named(), int(32, 0), int(32, 1), int(32, 0), arg(2).named(), t32(3), mask(3).named()]),

    // Masks.
    row("any", Lowering::Test(intrinsic("any", Pure, &[mask(0).named()]))),
    row("all", Lowering::Test(intrinsic("all", Pure, &[mask(0).named()]))),
    row("pack_mask", Lowering::PackMask),
    row("unpack_mask", Lowering::UnpackMask),

    // Conversions.
    same("sat", UNARY),
    call("fptoui_sat", "fptoui.sat", Pure, CONVERSION),
    call("fptosi_sat", "fptosi.sat", Pure, CONVERSION),
    call("uutrunc_sat", "uutrunc.sat", Pure, CONVERSION),
    call("ustrunc_sat", "ustrunc.sat", Pure, CONVERSION),
    call("sutrunc_sat", "sutrunc.sat", Pure, CONVERSION),
    call("sstrunc_sat", "sstrunc.sat", Pure, CONVERSION),
    call("bf_cvt", "bf.cvt", Pure, CONVERSION),
    call("tf32_cvt", "tf32.cvt", Pure, CONVERSION),
    same("srnd", &[arg(0).named(), arg(1).named()]),

    // Arithmetic.
    by_element("abs", "abs", UNARY),
    same("fmax", MIXED_BINARY),
    same("umax", MIXED_BINARY),
    same("smax", MIXED_BINARY),
    same("fmin", MIXED_BINARY),
    same("umin", MIXED_BINARY),
    same("smin", MIXED_BINARY),
    same("umulh", MIXED_BINARY),
    same("smulh", MIXED_BINARY),
    same("inv", UNARY),
    same("log", UNARY),
    same("exp", UNARY),
    same("sqrt", UNARY),
    same("rsqrt", UNARY),
    same("sin", UNARY),
    same("cos", UNARY),
    same("pow", BINARY),
    call("ieee_sqrt", "ieee.sqrt", Pure, UNARY),
    call("ieee_div", "ieee.div", Pure, BINARY),
    same("rndd", UNARY),
    same("rndu", UNARY),
    same("rnde", UNARY),
    same("rndz", UNARY),
    same("frc", UNARY),
    row("fmadd", Lowering::FusedMultiplyAdd),

    // Bits.
    same("cbit", CONVERSION),
    same("fbl", UNARY),
    same("sfbh", UNARY),
    same("ufbh", UNARY),
    same("lzd", UNARY),
    same("bfrev", UNARY),
    same("bfi", &[like(0), like(1), like(2), like(3)]),
    same("sbfe", &[like(0), like(1), like(2)]),
    same("bfn", &[arg(0).named(), arg(1), arg(2), t8(0)]),
    same("rol", MIXED_BINARY),
    same("ror", MIXED_BINARY),
    same("ssshl", MIXED_BINARY),
    same("sushl", MIXED_BINARY),
    same("usshl", MIXED_BINARY),
    same("uushl", MIXED_BINARY),
    call("ssshl_sat", "ssshl.sat", Pure, MIXED_BINARY),
    call("sushl_sat", "sushl.sat", Pure, MIXED_BINARY),
    call("usshl_sat", "usshl.sat", Pure, MIXED_BINARY),
    call("uushl_sat", "uushl.sat", Pure, MIXED_BINARY),

    // Dot products and matrices.
    same("dp4", BINARY),
    same("uudp4a", DOT_PRODUCT),
    same("usdp4a", DOT_PRODUCT),
    same("sudp4a", DOT_PRODUCT),
    same("ssdp4a", DOT_PRODUCT),
    call("uudp4a_sat", "uudp4a.sat", Pure, DOT_PRODUCT),
    call("usdp4a_sat", "usdp4a.sat", Pure, DOT_PRODUCT),
    call("sudp4a_sat", "sudp4a.sat", Pure, DOT_PRODUCT),
    call("ssdp4a_sat", "ssdp4a.sat", Pure, DOT_PRODUCT),
    headed("dpas2", "dpas2", Pure, DOT_PRODUCT, &[t32(0), t32(1), t32(2), t32(3), t32(11), t32(12)]),
    same("dpasw", &[like(0), arg(1).named(), arg(2).named(), t32(0)]),
    call("dpas_nosrc0", "dpas.nosrc0", Pure, &[arg(0).named(), arg(1).named(), t32(0)]),
    call("dpasw_nosrc0", "dpasw.nosrc0", Pure, &[arg(0).named(), arg(1).named(), t32(0)]),

    // What LLVM can say by itself.
    row("vload", Lowering::Load(Address::Pointer, Alignment::OfTheVector)),
    row("vstore", Lowering::Store(Address::Pointer, Alignment::OfTheVector)),
    row("svm_block_ld", Lowering::Load(Address::Pointer, Alignment::Stated)),
    row("svm_block_st", Lowering::Store(Address::Pointer, Alignment::Stated)),
    row("slm_block_ld", Lowering::Load(Address::LocalOffset, Alignment::Stated)),
    row("slm_block_st", Lowering::Store(Address::LocalOffset, Alignment::Stated)),
    row("gather_ld", Lowering::Gather(GENERIC_SPACE)),
    row("scatter_st", Lowering::Scatter(GENERIC_SPACE)),
    row("slm_gather_ld", Lowering::Gather(LOCAL_SPACE)),
    row("slm_scatter_st", Lowering::Scatter(LOCAL_SPACE)),

    // Shared virtual memory.
    call("svm_gather", "svm.gather", Reads, &[mask(1).named(), t32(3), arg(0).named(), UNDEF]),
    call("svm_scatter", "svm.scatter", Any, &[mask(2).named(), t32(3), arg(0).named(), arg(1).named()]),
    call("svm_gather4_scaled", "svm.gather4.scaled", Reads, &[mask(1).named(), t32(2), int(16, 0), int(64, 0), arg(0).named(), UNDEF]),
    call("svm_scatter4_scaled", "svm.scatter4.scaled", Any, &[mask(2).named(), t32(2), int(16, 0), int(64, 0), arg(0).named(), arg(1).named()]),
    atomic("svm_atomic0", "svm.atomic", &[mask(1).named(), arg(0).named(), UNDEF]),
    atomic("svm_atomic1", "svm.atomic", &[mask(2).named(), arg(0).named(), like(1), UNDEF]),
    atomic("svm_atomic2", "svm.atomic", &[mask(3).named(), arg(0).named(), like(1), like(2), UNDEF]),

    // Surfaces.
    call("oword_ld", "oword.ld", Reads, &[t32(3), arg(0), arg(1)]),
    call("oword_ld_unaligned", "oword.ld.unaligned", Reads, &[t32(3), arg(0), arg(1)]),
    call("oword_st", "oword.st", Any, &[arg(0), arg(1), arg(2).named()]),
    call("gather_masked_scaled2", "gather.masked.scaled2", Reads, &[t32(3), t16(4), arg(0), arg(1), arg(2).named(), mask(3).named()]),
    call("gather4_masked_scaled2", "gather4.masked.scaled2", Reads, &[t32(2), t16(4), arg(0), arg(1), arg(2).named(), mask(3).named()]),
    call("scatter_scaled", "scatter.scaled", Any, &[mask(0).named(), t32(3), t16(4), arg(1), arg(2), arg(3).named(), arg(4).named()]),
    call("scatter4_scaled", "scatter4.scaled", Any, &[mask(0).named(), t32(3), t16(4), arg(1), arg(2), arg(3).named(), arg(4).named()]),
    atomic("dword_atomic0", "dword.atomic", &[mask(0).named(), arg(1), arg(2), UNDEF]),
    atomic("dword_atomic1", "dword.atomic", &[mask(0).named(), arg(1), arg(2).named(), like(3), UNDEF]),
    atomic("dword_atomic2", "dword.atomic", &[mask(0).named(), arg(1), arg(2).named_if_float(), like(3), like(4), UNDEF]),
    call("media_ld", "media.ld", Reads, &[t32(3), arg(0), t32(5), t32(6), arg(1), arg(2)]),
    call("media_st", "media.st", Any, &[t32(3), arg(0), t32(5), t32(6), arg(1), arg(2), arg(3).named()]),

    // The load/store cache.
    headed("lsc_load_slm", "lsc.load.slm", Reads, LSC_LOAD, &[NO_SURFACE]),
    headed("lsc_load_bti", "lsc.load.bti", Reads, LSC_LOAD, &[arg(2)]),
    headed("lsc_load_merge_slm", "lsc.load.merge.slm", Reads, LSC_LOAD, &[NO_SURFACE, like(2)]),
    headed("lsc_load_merge_bti", "lsc.load.merge.bti", Reads, LSC_LOAD, &[arg(2), like(3)]),
    headed("lsc_load_merge_stateless", "lsc.load.merge.stateless", Reads, LSC_LOAD, &[NO_SURFACE, like(2)]),
    headed("lsc_prefetch_bti", "lsc.prefetch.bti", Any, LSC_LOAD, &[arg(2)]),
    headed("lsc_prefetch_stateless", "lsc.prefetch.stateless", Any, LSC_LOAD, &[NO_SURFACE]),
    headed("lsc_store_slm", "lsc.store.slm", Any, LSC_STORE, &[arg(2).named(), NO_SURFACE]),
    headed("lsc_store_bti", "lsc.store.bti", Any, LSC_STORE, &[arg(2).named(), arg(3)]),
    headed("lsc_store_stateless", "lsc.store.stateless", Any, LSC_STORE, &[arg(2).named(), NO_SURFACE]),
    headed("lsc_xatomic_slm_0", "lsc.xatomic.slm", Any, LSC_ATOMIC, &[UNDEF, UNDEF, NO_SURFACE, UNDEF]),
    headed("lsc_xatomic_slm_1", "lsc.xatomic.slm", Any, LSC_ATOMIC, &[like(2), UNDEF, NO_SURFACE, UNDEF]),
    headed("lsc_xatomic_slm_2", "lsc.xatomic.slm", Any, LSC_ATOMIC, &[like(2), like(3), NO_SURFACE, UNDEF]),
    headed("lsc_xatomic_bti_0", "lsc.xatomic.bti", Any, LSC_ATOMIC, &[UNDEF, UNDEF, arg(2), UNDEF]),
    headed("lsc_xatomic_bti_1", "lsc.xatomic.bti", Any, LSC_ATOMIC, &[like(2), UNDEF, arg(3), UNDEF]),
    headed("lsc_xatomic_bti_2", "lsc.xatomic.bti", Any, LSC_ATOMIC, &[like(2), like(3), arg(4), UNDEF]),
    headed("lsc_xatomic_stateless_0", "lsc.xatomic.stateless", Any, LSC_ATOMIC, &[UNDEF, UNDEF, NO_SURFACE, UNDEF]),
    headed("lsc_xatomic_stateless_1", "lsc.xatomic.stateless", Any, LSC_ATOMIC, &[like(2), UNDEF, NO_SURFACE, UNDEF]),
    headed("lsc_xatomic_stateless_2", "lsc.xatomic.stateless", Any, LSC_ATOMIC, &[like(2), like(3), NO_SURFACE, UNDEF]),
    headed("lsc_load2d_stateless", "lsc.load2d.stateless", Reads, BLOCK_2D, &[]),
    headed("lsc_prefetch2d_stateless", "lsc.prefetch2d.stateless", Any, BLOCK_2D, &[]),
    headed("lsc_store2d_stateless", "lsc.store2d.stateless", Any, BLOCK_2D, &[arg(7).named()]),
    headed("lsc_load2d_descriptor", "lsc.load.2d.ugm.desc", Reads, DESCRIBED_2D, &[like(2)]),
    headed("lsc_load2d_descriptor_transpose", "lsc.load.2d.ugm.desc.transpose", Reads, DESCRIBED_2D, &[like(2)]),
    headed("lsc_load2d_descriptor_transform", "lsc.load.2d.ugm.desc.vnni", Reads, DESCRIBED_2D, &[like(2)]),
    headed("lsc_prefetch_descriptor", "lsc.prefetch.2d.ugm.desc", Any, DESCRIBED_2D, &[arg(2).named()]),
    headed("lsc_store_descriptor", "lsc.store.2d.ugm.desc", Writes, DESCRIBED_2D, &[arg(2).named()]),
    call("lsc_fence", "lsc.fence", Any, &[mask(0).named(), t8(0), t8(1), t8(2)]),

    // Raw messages.
    headed("raw_send2", "raw.send2", Any, SEND, &[arg(7), arg(8).named(), like(9)]),
    headed("raw_sends2", "raw.sends2", Any, SEND, &[arg(7), arg(8), arg(9).named(), arg(10).named(), like(11)]),
    headed("raw_send2_noresult", "raw.send2.noresult", Any, SEND, &[arg(7).named()]),
    headed("raw_sends2_noresult", "raw.sends2.noresult", Any, SEND, &[arg(7), arg(8).named(), arg(9).named()]),

    // Threads.
    call("lane_id", "lane.id", Pure, &[]),
    call("barrier", "barrier", Synchronizes, &[]),
    call("sbarrier", "sbarrier", Synchronizes, &[arg(0)]),
    call("nbarrier", "nbarrier", Any, &[arg(0), arg(1), arg(2)]),
    call("nbarrier_arrive", "nbarrier.arrive", Any, &[arg(0), arg(1), arg(2), arg(3)]),
    call("fence", "fence", Any, &[arg(0)]),
    call("wait", "dummy.mov", Any, &[arg(0)]),
    row("slm_init", Lowering::Reserve(Reservation::LocalMemory)),
    row("slm_alloc", Lowering::Reserve(Reservation::LocalFrame)),
    row("slm_free", Lowering::Reserve(Reservation::EndOfLocalFrame)),
    row("nbarrier_init", Lowering::Reserve(Reservation::Barriers)),
    row("named_barrier_allocate", Lowering::Reserve(Reservation::MoreBarriers)),
];
