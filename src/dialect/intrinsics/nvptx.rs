//! NVVM's intrinsics that became instructions or took another name, and new ones that are one line of PTX.

use super::names::after;
use super::{Site, floats};
use crate::dialect::builder::{Builder, int32};
use crate::ir::{AddrSpace, Attrs, Opcode, Operand, TypeId, Value, View};

/// Barriers before and from LLVM 21.
const BARRIERS: [(&str, &str); 5] = [
    ("barrier.n", "barrier.cta.sync.aligned.all"),
    ("bar.sync", "barrier.cta.sync.aligned.all"),
    ("barrier", "barrier.cta.sync.aligned.count"),
    ("barrier.sync", "barrier.cta.sync.all"),
    ("barrier.sync.cnt", "barrier.cta.sync.count"),
];

/// Operations whose names ended in `.f` or `.d`, and are now overloaded.
const OVERLOADED: [&str; 4] = ["fabs.ftz", "fabs", "ex2.approx.ftz", "ex2.approx"];

/// The name, and the same as inline assembly with its constraints.
const ASSEMBLY: [(&str, &str, &str); 27] = [
    ("activemask", "activemask.b32 $0;", "=r"),
    ("nanosleep", "nanosleep.u32 $0;", "r"),
    ("exit", "exit;", ""),
    ("read.ptx.sreg.globaltimer", "mov.u64 $0, %globaltimer;", "=l"),
    ("read.ptx.sreg.globaltimer.lo", "mov.u32 $0, %globaltimer_lo;", "=r"),
    ("read.ptx.sreg.dynamic_smem_size", "mov.u32 $0, %dynamic_smem_size;", "=r"),
    ("read.ptx.sreg.total_smem_size", "mov.u32 $0, %total_smem_size;", "=r"),
    ("rcp.approx.ftz.f", "rcp.approx.ftz.f32 $0, $1;", "=f,f"),
    ("rsqrt.approx.ftz.d", "rsqrt.approx.ftz.f64 $0, $1;", "=d,d"),
    ("div.full", "div.full.f32 $0, $1, $2;", "=f,f,f"),
    ("div.full.ftz", "div.full.ftz.f32 $0, $1, $2;", "=f,f,f"),
    ("redux.sync.add", "redux.sync.add.s32 $0, $1, $2;", "=r,r,r"),
    ("redux.sync.min", "redux.sync.min.s32 $0, $1, $2;", "=r,r,r"),
    ("redux.sync.max", "redux.sync.max.s32 $0, $1, $2;", "=r,r,r"),
    ("redux.sync.umin", "redux.sync.min.u32 $0, $1, $2;", "=r,r,r"),
    ("redux.sync.umax", "redux.sync.max.u32 $0, $1, $2;", "=r,r,r"),
    ("redux.sync.and", "redux.sync.and.b32 $0, $1, $2;", "=r,r,r"),
    ("redux.sync.or", "redux.sync.or.b32 $0, $1, $2;", "=r,r,r"),
    ("redux.sync.xor", "redux.sync.xor.b32 $0, $1, $2;", "=r,r,r"),
    ("barrier", "bar.sync $0, $1;", "r,r,~{memory}"),
    ("barrier.cta.arrive.aligned.count", "bar.arrive $0, $1;", "r,r,~{memory}"),
    ("barrier.cta.arrive.count", "barrier.arrive $0, $1;", "r,r,~{memory}"),
    ("cp.async.commit.group", "cp.async.commit_group;", "~{memory}"),
    ("cp.async.wait.all", "cp.async.wait_all;", "~{memory}"),
    ("cp.async.wait.group", "cp.async.wait_group $0;", "n,~{memory}"),
    ("griddepcontrol.wait", "griddepcontrol.wait;", "~{memory}"),
    ("griddepcontrol.launch.dependents", "griddepcontrol.launch_dependents;", "~{memory}"),
];

pub fn as_assembly(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let name = site.name.strip_prefix("nvvm.")?;
    let (_, text, constraints) = ASSEMBLY.into_iter().find(|(known, ..)| *known == name)?;
    Some(builder.asm(text, constraints, site.result, site.args))
}

fn call(builder: &mut Builder, name: &str, result: TypeId, args: &[Operand]) -> Option<Operand> {
    builder.call(&format!("nvvm.{name}"), &[], result, args)
}

pub fn expand(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let name = site.name.strip_prefix("nvvm.")?;
    let on_first_barrier = site.args.first().is_some_and(|barrier| barrier.value == Value::Int(0));
    if name == "barrier.cta.sync.aligned.all" && on_first_barrier {
        return call(builder, "barrier0", TypeId::VOID, &[]);
    }
    if let Some((old, _)) = BARRIERS.into_iter().find(|(_, new)| *new == name) {
        return call(builder, old, TypeId::VOID, site.args);
    }
    if let Some(operation) = name.strip_prefix("barrier.cta.red.").and_then(|rest| rest.strip_suffix(".aligned.all"))
        && let (true, &[_, predicate]) = (on_first_barrier, site.args)
    {
        let predicate = builder.cast(Opcode::ZExt, predicate, TypeId::I32);
        let value = call(builder, &format!("barrier0.{operation}"), TypeId::I32, &[predicate])?;
        return Some(builder.cast(Opcode::Trunc, value, site.result));
    }
    for operation in OVERLOADED {
        match after(name, operation) {
            Some(".f32") => return call(builder, &format!("{operation}.f"), site.result, site.args),
            Some(".f64") => return call(builder, &format!("{operation}.d"), site.result, site.args),
            Some(".f16" | ".v2f16" | ".bf16" | ".v2bf16") if operation == "fabs" => {
                return floats::magnitude(builder, *site.args.first()?);
            }
            Some(".v2f16") if operation == "ex2.approx" && builder.release >= 15 => {
                return call(builder, "ex2.approx.f16x2", site.result, site.args);
            }
            _ => {}
        }
    }
    as_assembly(builder, site)
}

pub fn renew(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let name = site.name.strip_prefix("nvvm.")?;
    if let Some((_, new)) = BARRIERS.into_iter().find(|(old, _)| *old == name) {
        return call(builder, new, TypeId::VOID, site.args);
    }
    for operation in OVERLOADED {
        if matches!(after(name, operation), Some(".f" | ".d" | ".f16x2")) {
            return builder.math(&format!("nvvm.{operation}"), site.args);
        }
    }
    match (name, site.args) {
        ("barrier0", []) => call(builder, "barrier.cta.sync.aligned.all", TypeId::VOID, &[int32(0)]),
        ("barrier0.and" | "barrier0.or" | "barrier0.popc", &[predicate]) => {
            let (operation, holds) = (&name["barrier0.".len()..], builder.compare_to("ne", predicate, 0));
            let result = if operation == "popc" { TypeId::I32 } else { TypeId::I1 };
            let value = call(builder, &format!("barrier.cta.red.{operation}.aligned.all"), result, &[int32(0), holds])?;
            Some(builder.cast(Opcode::ZExt, value, TypeId::I32))
        }
        ("rotate.b32" | "rotate.b64" | "rotate.right.b64", &[value, amount]) => {
            let amount = builder.resize(Opcode::ZExt, amount, site.result);
            builder.math(if name.contains("right") { "fshr" } else { "fshl" }, &[value, value, amount])
        }
        ("swap.lo.hi.b64", &[value]) => {
            let half = builder.int(site.result, 32);
            builder.math("fshl", &[value, value, half])
        }
        (_, &[value]) if site.is("nvvm.bitcast") => Some(builder.cast(Opcode::BitCast, value, site.result)),
        (_, &[_]) if site.is("nvvm.ptr") && !name.contains("param") => converted_pointer(builder, site),
        (_, &[pointer, align]) if site.is("nvvm.ldg.global") => {
            const GLOBAL: AddrSpace = AddrSpace(1);
            let (align, pointer) =
                (builder.pools().as_u64(align.value)?, builder.pointer_to(site.result, pointer, Some(GLOBAL))?);
            let value = builder.placed().insert_aligned(View::Load { ty: site.result, pointer }, align.max(1));
            builder.mark(builder.newest(), "invariant.load");
            Some(value)
        }
        (_, &[pointer, value]) if site.is("nvvm.atomic.load") => {
            let operations = [("add", "fadd"), ("inc", "uinc_wrap"), ("dec", "udec_wrap")];
            let (_, operation) = operations.into_iter().find(|(old, _)| site.is(&format!("nvvm.atomic.load.{old}")))?;
            let (flags, suffix): (Attrs, Attrs) = (builder.words(&[operation]), builder.words(&["seq_cst"]));
            Some(builder.insert_with(View::AtomicRmw { pointer, value }, flags, suffix))
        }
        _ => None,
    }
}

/// `nvvm.ptr.global.to.gen` and its kin, as a cast.
pub fn converted_pointer(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let &[pointer] = site.args else { return None };
    let keeps_space =
        builder.pools().pointer_space(pointer.value_type())? == builder.pools().pointer_space(site.result)?;
    Some(builder.cast(if keeps_space { Opcode::BitCast } else { Opcode::AddrSpaceCast }, pointer, site.result))
}
