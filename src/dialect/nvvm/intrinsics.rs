//! The intrinsics that libNVVM refuses or lacks, though the release that it is built on has them.

use crate::dialect::builder::{Builder, NOTHING};
use crate::dialect::conversion::{Conversion, Lack, Outcome};
use crate::dialect::intrinsics::{Site, declared, floats, forms, integers, names::after, nvptx, rewrite_calls};
use crate::ir::{Module, Opcode, Operand, SymbolId, Type, TypeId, Value};

/// Generic intrinsics, and NVVM's that do the same. Its `round` goes to the nearest even number.
const NATIVE: [(&str, &str); 4] = [("fabs", "fabs"), ("trunc", "trunc"), ("rint", "round"), ("nearbyint", "round")];

/// Those that libdevice has a function for.
const IN_LIBDEVICE: [&str; 18] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log",
    "log2", "log10", "pow", "powi",
];

const OTHERS: [&str; 23] = [
    "copysign",
    "round",
    "lrint",
    "llrint",
    "lround",
    "llround",
    "canonicalize",
    "minimumnum",
    "maximumnum",
    "objectsize",
    "prefetch",
    "readcyclecounter",
    "stacksave",
    "stackrestore",
    "nvvm.activemask",
    "nvvm.nanosleep",
    "nvvm.read.ptx.sreg.globaltimer",
    "nvvm.bar.sync",
    "nvvm.ptr.global",
    "nvvm.ptr.shared",
    "nvvm.ptr.constant",
    "nvvm.ptr.local",
    "nvvm.ptr.gen",
];

fn is_unsupported(module: &Module, id: SymbolId, name: &str) -> bool {
    let first = module.signature(module.symbols[id].ty).and_then(|(_, params, _)| params.first().copied());
    let has_odd_type = || !matches!(first.map(|ty| module.pools[ty]), Some(Type::Int(16 | 32 | 64)));
    let mut listed = NATIVE.iter().map(|(generic, _)| generic).chain(&IN_LIBDEVICE).chain(&OTHERS);
    name == "nvvm.barrier"
        || forms::MATCHES.contains(&name)
        || listed.any(|base| after(name, base).is_some()) && !name.contains("param")
        || name.contains(".with.overflow") && has_odd_type()
}

pub fn replace_unsupported(conversion: &mut Conversion) -> Outcome {
    let module = &*conversion.module;
    let chosen: Vec<SymbolId> =
        declared(module).filter(|&(id, name)| is_unsupported(module, id, name)).map(|(id, _)| id).collect();
    rewrite_calls(conversion, &chosen, |builder, _, site| {
        let value =
            stand_in(builder, site).ok_or_else(|| Lack::in_libnvvm(format!("the intrinsic `llvm.{}`", site.name)))?;
        builder.replace_with(site.id, value);
        Ok(true)
    })?;
    Ok(())
}

fn native(builder: &mut Builder, operation: &str, value: Operand) -> Option<Operand> {
    floats::in_float_or_double(builder, &[value], |builder, lanes| {
        let ty = lanes[0].value_type();
        builder.call(&format!("nvvm.{operation}.{}", if ty == TypeId::FLOAT { 'f' } else { 'd' }), &[], ty, lanes)
    })
}

fn stand_in(builder: &mut Builder, site: &Site) -> Option<Operand> {
    match (site.base, site.args) {
        ("fabs", &[value]) if ![TypeId::FLOAT, TypeId::DOUBLE].contains(&site.result) => {
            floats::magnitude(builder, value)
        }
        (base, &[value]) if let Some((_, own)) = NATIVE.into_iter().find(|(generic, _)| *generic == base) => {
            native(builder, own, value)
        }
        (base, _) if IN_LIBDEVICE.contains(&base) => floats::library_call(builder, base, site.args),
        ("copysign", &[value, signed]) => floats::with_sign_of(builder, value, signed),
        ("round", &[value]) => rounded_away(builder, value),
        ("lrint" | "llrint" | "lround" | "llround", &[value]) => {
            let whole = if site.base.ends_with("rint") {
                native(builder, "round", value)
            } else {
                rounded_away(builder, value)
            }?;
            Some(builder.cast(Opcode::FpToSi, whole, site.result))
        }
        ("canonicalize", &[value]) => {
            let one = builder.float(site.result, 1.0)?;
            Some(builder.binary(Opcode::FMul, value, one))
        }
        ("minimumnum" | "maximumnum", &[left, right]) => floats::extreme(builder, site.base, left, right),
        // The size is unknown, so the answer is the least or the greatest, as the call asks.
        ("objectsize", [_, wants_least, ..]) => {
            Some(builder.int(site.result, if wants_least.value == Value::boolean(true) { 0 } else { -1 }))
        }
        ("prefetch", _) => Some(NOTHING),
        ("readcyclecounter", _) => builder.call("nvvm.read.ptx.sreg.clock64", &[], site.result, &[]),
        _ if site.name.contains(".with.overflow") => {
            let fits = builder.pools().int_width(site.args.first()?.value_type())? <= 64;
            if fits { integers::widened_overflow(builder, site) } else { None }
        }
        _ if forms::MATCHES.contains(&site.name) => forms::change_mask(builder, site, TypeId::I32),
        _ if site.is("nvvm.bar.sync") => builder.call("nvvm.barrier.n", &[], TypeId::VOID, site.args),
        _ if site.is("nvvm.ptr") => nvptx::converted_pointer(builder, site),
        _ => nvptx::as_assembly(builder, site),
    }
}

/// The nearest whole number; of two, the one further from zero.
fn rounded_away(builder: &mut Builder, value: Operand) -> Option<Operand> {
    let ty = value.value_type();
    let (whole, half, one) = (native(builder, "trunc", value)?, builder.float(ty, 0.5)?, builder.float(ty, 1.0)?);
    let rest = builder.binary(Opcode::FSub, value, whole);
    let (rest, step) = (floats::magnitude(builder, rest)?, floats::with_sign_of(builder, one, value)?);
    let (goes_on, next) = (builder.compare("oge", rest, half), builder.binary(Opcode::FAdd, whole, step));
    Some(builder.select(goes_on, next, whole))
}
