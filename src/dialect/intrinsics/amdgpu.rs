//! AMDGPU's intrinsics that became instructions or generic intrinsics, and those that took a generic one's place.

use super::Site;
use crate::dialect::builder::{Builder, int32};
use crate::ir::{AddrSpace, Opcode, Operand, TypeId, View};

/// The intrinsic, and the operation of `atomicrmw` that it became.
const ATOMICS: [(&str, &str); 13] = [
    ("amdgcn.atomic.inc", "uinc_wrap"),
    ("amdgcn.atomic.dec", "udec_wrap"),
    ("amdgcn.atomic.cond.sub", "usub_cond"),
    ("amdgcn.global.atomic.csub", "usub_sat"),
    ("amdgcn.ds.fadd", "fadd"),
    ("amdgcn.ds.fmin", "fmin"),
    ("amdgcn.ds.fmax", "fmax"),
    ("amdgcn.global.atomic.fadd", "fadd"),
    ("amdgcn.global.atomic.fmin", "fmin"),
    ("amdgcn.global.atomic.fmax", "fmax"),
    ("amdgcn.flat.atomic.fadd", "fadd"),
    ("amdgcn.flat.atomic.fmin", "fmin"),
    ("amdgcn.flat.atomic.fmax", "fmax"),
];

/// The bare instructions, and the generic intrinsics that gave just those in the releases before them.
const BARE: [(&str, &str); 3] = [("amdgcn.exp2", "exp2"), ("amdgcn.log", "log2"), ("amdgcn.sqrt", "sqrt")];

pub fn expand(builder: &mut Builder, site: &Site) -> Option<Operand> {
    if let Some((_, generic)) = BARE.into_iter().find(|(bare, _)| site.is(bare)) {
        return builder.math(generic, site.args);
    }
    let (true, &[predicate]) = (site.is("amdgcn.ballot"), site.args) else { return None };
    const NOT_EQUAL: i32 = 33;
    // The mask had 64 bits until the intrinsic was overloaded on it.
    let overloads: &[TypeId] = match site.result {
        _ if builder.release >= 9 => &[site.result, TypeId::I32],
        TypeId::I64 => &[TypeId::I32],
        _ => return None,
    };
    let predicate = builder.cast(Opcode::ZExt, predicate, TypeId::I32);
    builder.call("amdgcn.icmp", overloads, site.result, &[predicate, int32(0), int32(NOT_EQUAL)])
}

pub fn renew(builder: &mut Builder, site: &Site) -> Option<Operand> {
    if site.is("amdgcn.ldexp") {
        return builder.call("ldexp", &[site.result, TypeId::I32], site.result, site.args);
    }
    if site.is("amdgcn.alignbit") {
        return builder.math("fshr", site.args);
    }
    let (_, operation) = ATOMICS.into_iter().find(|(intrinsic, _)| site.is(intrinsic))?;
    let &[pointer, value, ref options @ ..] = site.args else { return None };
    // Pairs of `bfloat` came as integers.
    if operation.starts_with('f') && builder.pools().float_width(site.result).is_none() {
        return None;
    }
    let pools = builder.pools();
    let (ordering, is_volatile) = match options {
        [ordering, _scope, volatile] => (pools.as_int(ordering.value), !pools.is_zero(volatile.value)),
        _ => (None, false),
    };
    let ordering = match ordering {
        Some(2) => "monotonic",
        Some(4) => "acquire",
        Some(5) => "release",
        Some(6) => "acq_rel",
        _ => "seq_cst",
    };
    // The scope never had an effect. This one is the widest that still gives the instruction.
    let suffix = [pools.applied_to_string("syncscope", b"agent"), pools.word(ordering)];
    let (suffix, space) = (pools.list(&suffix), pools.pointer_space(pointer.value_type())?);
    let flags = if is_volatile { builder.words(&["volatile", operation]) } else { builder.words(&[operation]) };
    let old = builder.insert_with(View::AtomicRmw { pointer, value }, flags, suffix);
    const LOCAL: AddrSpace = AddrSpace(3);
    if space != LOCAL {
        builder.mark(builder.newest(), "amdgpu.no.fine.grained.memory");
        if operation == "fadd" && site.result == TypeId::FLOAT {
            builder.mark(builder.newest(), "amdgpu.ignore.denormal.mode");
        }
    }
    Some(old)
}
