//! Intrinsics that kept their meaning, but changed their name, their parameters or their overloads.

use super::Site;
use super::names::{after, full_name};
use crate::collections::HashMap;
use crate::dialect::builder::{Builder, NOTHING, boolean, int32};
use crate::dialect::table::Span;
use crate::ir::{
    AddrSpace, Attr, Call, InstId, Keyword, MAX_NESTING, OLDEST_RELEASE, Opcode, Operand, Pools, Primitive, SymbolId,
    Type, TypeId, Value, ValueType, View,
};

/// The release, and the names before and from it.
const RENAMED: [(u8, &str, &str); 9] = [
    (15, "experimental.vector.extract", "vector.extract"),
    (15, "experimental.vector.insert", "vector.insert"),
    (16, "flt.rounds", "get.rounding"),
    (19, "experimental.vector.reverse", "vector.reverse"),
    (19, "experimental.vector.splice", "vector.splice"),
    (19, "experimental.vector.interleave2", "vector.interleave2"),
    (19, "experimental.vector.deinterleave2", "vector.deinterleave2"),
    (20, "experimental.stepvector", "stepvector"),
    (22, "experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
];

/// The name, the release, and the numbers of parameters before and from it.
const PARAMETER_COUNTS: [(&str, u8, usize, usize); 9] = [
    ("objectsize", 9, 3, 4),
    ("ptr.annotation", 12, 4, 5),
    ("var.annotation", 12, 4, 5),
    ("lifetime.start", 22, 2, 1),
    ("lifetime.end", 22, 2, 1),
    ("masked.load", 22, 4, 3),
    ("masked.gather", 22, 4, 3),
    ("masked.store", 22, 4, 3),
    ("masked.scatter", 22, 4, 3),
];

/// A type of a signature.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Result,
    Param(usize),
}

use Place::{Param, Result};

/// The name, the release, and what it is overloaded on before and from it. Where it was not, it had `i8*` or `i32`.
const OVERLOADS: [(&str, u8, &[Place], &[Place]); 23] = [
    ("addressofreturnaddress", 10, &[], &[Result]),
    ("frameaddress", 10, &[], &[Result]),
    ("sponentry", 10, &[], &[Result]),
    ("prefetch", 10, &[], &[Param(0)]),
    ("powi", 13, &[Result], &[Result, Param(1)]),
    ("annotation", 16, &[Result], &[Result, Param(1)]),
    ("ptr.annotation", 16, &[Param(0)], &[Param(0), Param(1)]),
    ("var.annotation", 16, &[], &[Param(0), Param(1)]),
    ("stacksave", 18, &[], &[Result]),
    ("stackrestore", 18, &[], &[Param(0)]),
    ("amdgcn.mul.i24", 18, &[], &[Result]),
    ("amdgcn.mul.u24", 18, &[], &[Result]),
    ("va_start", 19, &[], &[Param(0)]),
    ("va_end", 19, &[], &[Param(0)]),
    ("va_copy", 19, &[], &[Param(0)]),
    ("eh.typeid.for", 19, &[], &[Param(0)]),
    ("amdgcn.readfirstlane", 19, &[], &[Result]),
    ("amdgcn.readlane", 19, &[], &[Result]),
    ("amdgcn.writelane", 19, &[], &[Result]),
    ("amdgcn.permlane16", 19, &[], &[Result]),
    ("amdgcn.permlanex16", 19, &[], &[Result]),
    ("amdgcn.permlane64", 19, &[], &[Result]),
    ("thread.pointer", 21, &[], &[Result]),
];

/// Before this release, NVVM's intrinsics take and give a `bfloat` as an integer.
const NVVM_BFLOAT_SINCE: u8 = 17;
/// Before this release, the masks that these give have the width of the values that they compare.
pub const MATCHES: [&str; 2] = ["nvvm.match.any.sync.i64", "nvvm.match.all.sync.i64p"];
const SHORT_MASKS_SINCE: u8 = 15;

/// Whether an intrinsic is one of NVVM's that give a `bfloat` or two, in the releases that have it at all.
fn gives_nvvm_bfloat(name: &str) -> bool {
    let families = ["nvvm.f2bf16", "nvvm.ff2bf16x2"];
    families.iter().any(|family| after(name, family).is_some())
        || name.starts_with("nvvm.") && (name.ends_with(".bf16") || name.ends_with(".bf16x2")) && !name.contains("mma")
}

/// The releases in which one of NVVM's intrinsics has this result.
fn span_of_result(pools: &Pools, name: &str, result: TypeId) -> Span {
    let (since, is_new) = if gives_nvvm_bfloat(name) {
        (NVVM_BFLOAT_SINCE, pools.int_width(result).is_none())
    } else if MATCHES.contains(&name) {
        (SHORT_MASKS_SINCE, pools.members(pools[result]).next().unwrap_or(result) == TypeId::I32)
    } else {
        return Span::ALL;
    };
    if is_new { Span::from(since) } else { Span::until(since - 1) }
}

/// The first release that has an intrinsic for this kind of type.
fn overload_since(pools: &Pools, name: &str, result: TypeId, params: &[TypeId]) -> u8 {
    if name.contains(".with.overflow") && params.iter().any(|&ty| pools.lanes(ty).is_some()) {
        9
    } else if name.starts_with("amdgcn.image.") && matches!(pools[result], Type::Struct { .. }) {
        8
    } else {
        OLDEST_RELEASE
    }
}

/// The row of [`OVERLOADS`] for a name, and how many types the name has.
fn overloads_of(name: &str) -> Option<(usize, usize)> {
    let (row, rest) = OVERLOADS.iter().enumerate().find_map(|(row, (base, ..))| Some((row, after(name, base)?)))?;
    // `permlane16.var` and `permlane16.swap` are other intrinsics.
    (!rest.starts_with(".var") && !rest.starts_with(".swap")).then(|| (row, rest.matches('.').count()))
}

/// The releases that have an intrinsic with this signature and this many suffixes.
pub fn span(pools: &Pools, name: &str, result: TypeId, params: &[TypeId]) -> Span {
    let by_form = |since: u8, own: usize, old: usize, new: usize| match own {
        _ if own == old => Span::until(since - 1),
        _ if own == new => Span::from(since),
        _ => Span::ALL,
    };
    let mut span = span_of_result(pools, name, result).and(Span::from(overload_since(pools, name, result, params)));
    for (_, since, old, new) in PARAMETER_COUNTS.into_iter().filter(|(base, ..)| after(name, base).is_some()) {
        span = span.and(by_form(since, params.len(), old, new));
    }
    // The name of a struct may have dots of its own.
    if let Some((row, suffixes)) = overloads_of(name)
        && !name.contains("s_")
    {
        let (_, since, old, new) = OVERLOADS[row];
        span = span.and(by_form(since, suffixes, old.len(), new.len()));
    }
    span
}

fn exists(name: &str, release: u8) -> bool {
    super::releases::find(name).is_some_and(|(_, span)| span.contains(release))
}

/// Gives a call the target's form of its intrinsic, if there is one.
pub fn rewrite(builder: &mut Builder, site: &Site, markers: &mut Markers) -> Option<()> {
    let release = builder.release;
    let mut args = builder.args_of(site.id);
    for (since, old, new) in RENAMED {
        let (from, to) = if release < since { (new, old) } else { (old, new) };
        if let Some(rest) = after(site.name, from).filter(|rest| exists(&format!("{to}{rest}"), release)) {
            return builder.redirect(site.id, format!("llvm.{to}{rest}").as_bytes(), site.result, &args);
        }
    }
    if !exists(site.name, release) {
        return None;
    }
    if !span_of_result(builder.pools(), site.name, site.result).contains(release) {
        let mask = if release < SHORT_MASKS_SINCE { TypeId::I64 } else { TypeId::I32 };
        let value = if MATCHES.contains(&site.name) {
            change_mask(builder, site, mask)
        } else {
            change_bfloats(builder, site)
        }?;
        builder.replace_with(site.id, value);
        return Some(());
    }
    let counts = PARAMETER_COUNTS.into_iter().find(|(base, ..)| site.is(base));
    if let Some((base, since, old, new)) = counts
        && args.len() == if release < since { new } else { old }
    {
        if base.starts_with("lifetime") && release >= since {
            return renew_marker(builder, site, markers);
        }
        change_arguments(builder, base, &mut args, site.result)?;
    }
    match overloads_of(site.name) {
        Some((row, _)) => change_overloads(builder, site, row, args),
        None if counts.is_some() => {
            builder.redirect(site.id, format!("llvm.{}", site.name).as_bytes(), site.result, &args)
        }
        None => None,
    }
}

/// Turns the arguments of one row of [`PARAMETER_COUNTS`] into the other form.
fn change_arguments(builder: &mut Builder, base: &str, args: &mut Vec<Operand>, result: TypeId) -> Option<()> {
    let pointer = usize::from(result == TypeId::VOID);
    match (base, args.len()) {
        // Whether the size may be worked out at run time. A bound is always a right answer.
        ("objectsize", 3) => args.push(boolean(false)),
        // The arguments of the annotation.
        ("ptr.annotation" | "var.annotation", 4) => args.push(Operand::typed(args[1].value_type(), Value::NULL)),
        ("objectsize" | "ptr.annotation" | "var.annotation", _) => _ = args.pop(),
        ("lifetime.start" | "lifetime.end", _) => args.insert(0, Operand::typed(TypeId::I64, Value::Int(-1))),
        // The alignment of a masked access follows its pointer, or is that pointer's attribute.
        (_, 3) => {
            let pools = builder.pools();
            let align = pools.alignment(args[pointer].attrs).unwrap_or(1);
            args[pointer].attrs = pools.without_attrs(args[pointer].attrs, &["align"]);
            args.insert(pointer + 1, int32(align.try_into().ok()?));
        }
        _ => {
            let pools = builder.pools();
            let align = pools.as_u64(args.remove(pointer + 1).value)?.max(1);
            let others = pools.without_attrs(args[pointer].attrs, &["align"]);
            args[pointer].attrs = pools.edited(others, |attrs, _| attrs.push(Attr::Align(align)));
        }
    }
    Some(())
}

fn change_overloads(builder: &mut Builder, site: &Site, row: usize, mut args: Vec<Operand>) -> Option<()> {
    let (base, since, old, new) = OVERLOADS[row];
    let places = if builder.release < since { old } else { new };
    let mut result = site.result;
    if builder.release < since {
        for (index, arg) in args.iter_mut().enumerate() {
            let is_pointer = builder.pools().pointer_space(arg.value_type()).is_some();
            let follows_result = old.is_empty() && new == [Result] && arg.ty == Some(site.result);
            if !old.contains(&Param(index)) && (is_pointer || follows_result || new.contains(&Param(index))) {
                *arg = as_fixed_type(builder, *arg)?;
            }
        }
        if new.contains(&Result) && !old.contains(&Result) {
            result = fixed_type(builder, result)?;
        }
    }
    let type_at = |place: &Place| match *place {
        Result => Some(result),
        Param(index) => args.get(index)?.ty,
    };
    let name = full_name(builder.editor.module, base, &places.iter().map(type_at).collect::<Option<Vec<_>>>()?);
    if result == site.result {
        return builder.redirect(site.id, &name, result, &args);
    }
    let value = builder.call_named(name, result, &args)?;
    let opcode = if builder.pools().pointer_space(result).is_some() { Opcode::AddrSpaceCast } else { Opcode::BitCast };
    let value = builder.cast(opcode, value, site.result);
    builder.replace_with(site.id, value);
    Some(())
}

/// The type that stood where an overload now has `ty`, if it can hold the same.
fn fixed_type(builder: &mut Builder, ty: TypeId) -> Option<TypeId> {
    match builder.pools()[ty] {
        Type::Pointer { .. } => Some(builder.module().pointer_to(TypeId::I8, AddrSpace::DEFAULT)),
        Type::Int(32) | Type::Primitive(Primitive::Float) => Some(TypeId::I32),
        _ => None,
    }
}

fn as_fixed_type(builder: &mut Builder, arg: Operand) -> Option<Operand> {
    let to = fixed_type(builder, arg.value_type())?;
    match arg.value {
        _ if arg.ty == Some(to) => Some(arg),
        _ if to == TypeId::I32 => Some(builder.cast(Opcode::BitCast, arg, to)),
        Value::Local(_) => builder.pointer_to(TypeId::I8, arg, Some(AddrSpace::DEFAULT)),
        Value::Keyword(_) => Some(Operand::typed(to, arg.value)),
        _ => Some(Operand::typed(to, builder.pools().pointer_cast(arg.plain(), to))),
    }
}

/// Every operand of the result's type changes with it.
fn change_bfloats(builder: &mut Builder, site: &Site) -> Option<Operand> {
    let pools = builder.pools();
    let bfloat = pools.ty(Type::Primitive(Primitive::Bfloat));
    let result = match pools[site.result] {
        Type::Int(16) => bfloat,
        Type::Int(32) => pools.ty(Type::Vector { len: 2, element: bfloat, scalable: false }),
        Type::Vector { .. } => TypeId::I32,
        _ => pools.ty(Type::Int(16)),
    };
    let mut args = site.args.to_vec();
    for arg in args.iter_mut().filter(|arg| arg.ty == Some(site.result)) {
        *arg = builder.cast(Opcode::BitCast, *arg, result);
    }
    let value = builder.call(site.name, &[], result, &args)?;
    Some(builder.cast(Opcode::BitCast, value, site.result))
}

/// Calls one of [`MATCHES`] with another type of mask.
pub fn change_mask(builder: &mut Builder, site: &Site, mask: TypeId) -> Option<Operand> {
    let Some(own) = builder.module().member_type(site.result, 0) else {
        let value = builder.call(site.name, &[], mask, site.args)?;
        return Some(builder.resize(Opcode::ZExt, value, site.result));
    };
    let result = ValueType::Exchanged(mask).intern(builder.pools());
    let both = builder.call(site.name, &[], result, site.args)?;
    let (value, is_uniform) = (builder.member(both, 0), builder.member(both, 1));
    let value = builder.resize(Opcode::ZExt, value, own);
    Some(builder.pair(site.result, [value, is_uniform]))
}

/// The stack slots that the lifetime markers of one function are about.
#[derive(Default)]
pub struct Markers {
    function: Option<SymbolId>,
    /// Empty if any marker's slot is unknown: an end without its start would free a slot that is in use.
    slots: HashMap<InstId, Operand>,
}

impl Markers {
    fn slot(&mut self, builder: &mut Builder, marker: InstId) -> Option<Operand> {
        if self.function.replace(builder.editor.symbol) != self.function {
            self.slots = Self::trace(builder).unwrap_or_default();
        }
        self.slots.get(&marker).copied()
    }

    fn trace(builder: &Builder) -> Option<HashMap<InstId, Operand>> {
        let (editor, pools) = (&*builder.editor, &builder.editor.module.pools);
        let ids = editor.ids();
        let definitions: HashMap<Value, InstId> =
            ids.iter().filter_map(|&id| Some((Value::Local(editor.inst(id).result?), id))).collect();
        let source = |pointer: &Operand| match editor.view(*definitions.get(&pointer.value)?) {
            View::GetElementPtr { pointer, indices, .. } if indices.iter().all(|index| pools.is_zero(index.value)) => {
                Some(pointer)
            }
            other => other.same_address(),
        };
        let mut slots = HashMap::default();
        for id in ids {
            let View::Call(Call { callee, args: &[_, pointer], .. }) = editor.view(id) else { continue };
            if !editor.module.callee_name(callee).starts_with(b"llvm.lifetime.") {
                continue;
            }
            let slot = std::iter::successors(Some(pointer), source).take(MAX_NESTING as usize).last()?;
            match definitions.get(&slot.value).map(|&id| editor.inst(id).opcode) {
                Some(Opcode::Alloca) => _ = slots.insert(id, slot.plain()),
                None if matches!(slot.value, Value::Keyword(Keyword::Undef | Keyword::Poison)) => {}
                _ => return None,
            }
        }
        Some(slots)
    }
}

/// From 22, a marker has no size, and its operand is the `alloca` itself.
fn renew_marker(builder: &mut Builder, site: &Site, markers: &mut Markers) -> Option<()> {
    let Some(slot) = markers.slot(builder, site.id) else {
        builder.replace_with(site.id, NOTHING);
        return Some(());
    };
    let name = full_name(builder.editor.module, site.base, &[slot.value_type()]);
    builder.redirect(site.id, &name, TypeId::VOID, &[slot])
}
