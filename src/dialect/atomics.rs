//! Atomic operations that came later. Each is a loop around `cmpxchg`, unless the target has an intrinsic for it.

use super::builder::Builder;
use super::conversion::{Conversion, Lack, Outcome};
use super::intrinsics::{floats, integers};
use super::survey::{Context, Survey};
use super::table::Span;
use crate::gpu::targets::Target;
use crate::ir::{
    Attr, Attrs, Function, Inst, InstId, Layout, LocalId, Module, NEWEST_RELEASE, Opcode, Operand, Pools, Type, TypeId,
    Value, ValueType, View, string,
};

const ALIGNMENT_SINCE: u8 = 13;
/// From this release a `cmpxchg` may fail with a stronger ordering than it succeeds with.
const FREE_ORDERINGS_SINCE: u8 = 13;
const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

fn operation_since(operation: &[u8]) -> u8 {
    match operation {
        b"fadd" | b"fsub" => 9,
        b"fmax" | b"fmin" => 15,
        b"uinc_wrap" | b"udec_wrap" => 16,
        b"usub_cond" | b"usub_sat" => 20,
        b"fmaximum" | b"fminimum" => 21,
        b"fmaximumnum" | b"fminimumnum" => NEWEST_RELEASE + 1,
        _ => 0,
    }
}

fn type_since(pools: &Pools, opcode: Opcode, ty: TypeId) -> u8 {
    match (opcode, pools[ty]) {
        (Opcode::AtomicRmw, Type::Primitive(_)) => 9,
        (Opcode::AtomicRmw, Type::Pointer { .. }) => 15,
        (Opcode::AtomicRmw, Type::Vector { .. }) => 19,
        (Opcode::Load | Opcode::Store, Type::Vector { .. }) => 22,
        _ => 0,
    }
}

pub fn is_atomic(pools: &Pools, inst: &Inst) -> bool {
    match inst.opcode {
        Opcode::AtomicRmw | Opcode::CmpXchg => true,
        Opcode::Load | Opcode::Store => pools.has_attr(inst.flags, &["atomic"]),
        _ => false,
    }
}

/// What an `atomicrmw` does.
pub fn operation(pools: &Pools, flags: Attrs) -> &[u8] {
    &pools[pools[flags].last().and_then(|flag| flag.key()).unwrap_or_default()]
}

/// The orderings after an instruction's operands.
pub fn orderings(pools: &Pools, suffix: Attrs) -> Vec<&'static str> {
    let named = |&attr: &Attr| ORDERINGS.into_iter().find(|ordering| pools.attr_is(attr, &[ordering]));
    pools[suffix].iter().filter_map(named).collect()
}

/// A suffix with the same scope, but these orderings and this alignment.
pub fn with_orderings(pools: &mut Pools, suffix: Attrs, orderings: &[&str], align: Option<u64>) -> Attrs {
    let mut words = Vec::from_iter(pools.find_attr(suffix, "syncscope"));
    words.extend(orderings.iter().map(|ordering| pools.word(ordering)));
    words.extend(align.map(Attr::Align));
    pools.list(&words)
}

/// The ordering that a `cmpxchg` must succeed with in older releases, if it has a weaker one.
fn stronger_success(orderings: &[&str]) -> Option<[&'static str; 2]> {
    match *orderings {
        [success, "seq_cst"] if success != "seq_cst" => Some(["seq_cst", "seq_cst"]),
        ["monotonic", "acquire"] => Some(["acquire", "acquire"]),
        _ => None,
    }
}

pub fn span(module: &Module, survey: &Survey) -> Span {
    let pools = &module.pools;
    let mut first = survey.atomics.iter().map(|&(opcode, ty)| type_since(pools, opcode, ty)).max().unwrap_or(0);
    for &(context, list) in survey.lists.keys() {
        first = first.max(match context {
            Context::Flags(Opcode::AtomicRmw) => operation_since(operation(pools, list)),
            Context::Suffix(Opcode::AtomicRmw | Opcode::CmpXchg) if pools.alignment(list).is_some() => ALIGNMENT_SINCE,
            Context::Suffix(Opcode::CmpXchg) if stronger_success(&orderings(pools, list)).is_some() => {
                FREE_ORDERINGS_SINCE
            }
            _ => 0,
        });
    }
    Span::ALL.and(Span::from(first))
}

/// The type of what an atomic instruction reads or writes.
pub fn accessed_type(function: &Function, inst: &Inst) -> TypeId {
    match function.view(inst) {
        View::Load { ty, .. } => ty,
        View::Store { value, .. } | View::AtomicRmw { value, .. } | View::CmpXchg { new: value, .. } => {
            value.value_type()
        }
        _ => TypeId::VOID,
    }
}

pub fn fit(conversion: &mut Conversion) -> Outcome {
    let mut layout = Layout::new(conversion.module);
    conversion.edit_each(
        |module, _, inst| is_atomic(&module.pools, inst),
        |builder, id| {
            let (inst, release) = (builder.editor.inst(id), builder.release);
            let ty = accessed_type(builder.editor.function(), &inst);
            let size = layout.of(builder.editor.module, ty).map_or(0, |shape| shape.stored);
            let pools = builder.pools();
            if release < ALIGNMENT_SINCE && matches!(inst.opcode, Opcode::AtomicRmw | Opcode::CmpXchg) {
                if pools.alignment(inst.suffix).is_some_and(|align| align < size) {
                    return Err(Lack::since(ALIGNMENT_SINCE, format!("a misaligned `{}`", inst.opcode.word())));
                }
                let own = orderings(pools, inst.suffix);
                let stronger = stronger_success(&own);
                let suffix = with_orderings(pools, inst.suffix, stronger.as_ref().map_or(&own[..], |both| both), None);
                builder.editor.inst_mut(id).suffix = suffix;
            }
            let pools = builder.pools();
            let operation = if inst.opcode == Opcode::AtomicRmw { operation(pools, inst.flags) } else { b"" };
            let since = operation_since(operation).max(type_since(pools, inst.opcode, ty));
            if release >= since {
                return Ok(());
            }
            let what =
                format!("this atomic `{}`", [inst.opcode.word(), &string::lossy(operation)].join(" ").trim_end());
            expand(builder, id, size).ok_or(Lack::since(since, what))
        },
    )
}

/// Says an atomic access of `size` bytes with integers and the oldest operations.
pub fn expand(builder: &mut Builder, id: InstId, size: u64) -> Option<()> {
    let inst = builder.editor.inst(id);
    let width = u32::try_from(size).ok().filter(|size| (1..=16).contains(size))? * 8;
    let integer = builder.pools().ty(Type::Int(width));
    let result = match builder.editor.parts(id).view() {
        View::Store { value, pointer } => {
            let (value, pointer) = (as_integer(builder, value, integer)?, builder.pointer_to(integer, pointer, None)?);
            builder.editor.replace(id, View::Store { value, pointer });
            return Some(());
        }
        View::Load { ty, pointer } => {
            let pointer = builder.pointer_to(integer, pointer, None)?;
            let bits = builder.insert_with(View::Load { ty: integer, pointer }, inst.flags, inst.suffix);
            from_integer(builder, bits, ty)?
        }
        View::AtomicRmw { pointer, value } => {
            let operation = string::lossy(operation(builder.pools(), inst.flags));
            if operation == "xchg" && (size >= 4 || builder.target != Target::Nvptx) {
                let (new, pointer) =
                    (as_integer(builder, value, integer)?, builder.pointer_to(integer, pointer, None)?);
                let old = builder.insert_with(View::AtomicRmw { pointer, value: new }, inst.flags, inst.suffix);
                from_integer(builder, old, value.value_type())?
            } else if let Some(base) = nvvm_intrinsic(builder, inst, &operation, value) {
                let ty = value.value_type();
                builder.call(base, &[pointer.value_type()], ty, &[pointer, value])?
            } else {
                let pointer = builder.pointer_to(integer, pointer, None)?;
                exchange_loop(builder, id, Update { operation: &operation, pointer, value, integer, size })?
            }
        }
        View::CmpXchg { pointer, expected, new } => {
            let (ty, pointer) = (new.value_type(), builder.pointer_to(integer, pointer, None)?);
            let (expected, new) = (as_integer(builder, expected, integer)?, as_integer(builder, new, integer)?);
            let outcome = builder.insert_with(View::CmpXchg { pointer, expected, new }, inst.flags, inst.suffix);
            let (old, has_succeeded) = (builder.member(outcome, 0), builder.member(outcome, 1));
            let (old, result) = (from_integer(builder, old, ty)?, ValueType::Exchanged(ty).intern(builder.pools()));
            builder.pair(result, [old, has_succeeded])
        }
        _ => return None,
    };
    builder.replace_with(id, result);
    Some(())
}

/// The intrinsic that NVPTX has for an operation. It has no ordering, as the back ends give `atomicrmw` none.
fn nvvm_intrinsic(builder: &mut Builder, inst: Inst, operation: &str, value: Operand) -> Option<&'static str> {
    let is_unordered = matches!(orderings(builder.pools(), inst.suffix)[..], ["monotonic" | "seq_cst"]);
    match (operation, value.value_type()) {
        _ if builder.target != Target::Nvptx || !is_unordered => None,
        ("fadd", TypeId::FLOAT) if builder.release < 9 => Some("nvvm.atomic.load.add.f32"),
        ("fadd", TypeId::DOUBLE) if builder.release < 9 => Some("nvvm.atomic.load.add.f64"),
        ("uinc_wrap", TypeId::I32) => Some("nvvm.atomic.load.inc.32"),
        ("udec_wrap", TypeId::I32) => Some("nvvm.atomic.load.dec.32"),
        _ => None,
    }
}

fn as_integer(builder: &mut Builder, value: Operand, integer: TypeId) -> Option<Operand> {
    let opcode = reinterpretation(builder.pools(), value.value_type(), Opcode::PtrToInt)?;
    Some(builder.cast(opcode, value, integer))
}

fn from_integer(builder: &mut Builder, bits: Operand, ty: TypeId) -> Option<Operand> {
    let opcode = reinterpretation(builder.pools(), ty, Opcode::IntToPtr)?;
    Some(builder.cast(opcode, bits, ty))
}

/// The cast between `ty` and one integer. A vector of pointers has none.
fn reinterpretation(pools: &Pools, ty: TypeId, for_pointers: Opcode) -> Option<Opcode> {
    match pools.pointer_space(ty) {
        None => Some(Opcode::BitCast),
        Some(_) => pools.lanes(ty).is_none().then_some(for_pointers),
    }
}

struct Update<'a> {
    operation: &'a str,
    /// It points at an `integer` of `size` bytes.
    pointer: Operand,
    value: Operand,
    integer: TypeId,
    size: u64,
}

/// Puts a loop ahead of the `atomicrmw` at `id` that does its work, and returns the old value.
fn exchange_loop(builder: &mut Builder, id: InstId, update: Update) -> Option<Operand> {
    let Update { operation, pointer, value, integer, size } = update;
    let inst = builder.editor.inst(id);
    let pools = builder.pools();
    let (ordering, align) = (*orderings(pools, inst.suffix).first()?, pools.alignment(inst.suffix));
    let volatile: &[&str] = if pools.has_attr(inst.flags, &["volatile"]) { &["volatile"] } else { &[] };
    let load_suffix = with_orderings(pools, inst.suffix, &["monotonic"], align.or(Some(size)));
    let exchange_suffix = with_orderings(pools, inst.suffix, &[ordering, "monotonic"], align);
    let (load_flags, exchange_flags) = (builder.words(&[&["atomic"], volatile].concat()), builder.words(volatile));

    let first = builder.insert_with(View::Load { ty: integer, pointer }, load_flags, load_suffix);
    let retry = Loop::start(builder, id, first);
    let expected = retry.carried;
    let old = from_integer(builder, expected, value.value_type())?;
    let new = updated(builder, operation, old, value)?;
    let new = as_integer(builder, new, integer)?;
    let outcome = builder.insert_with(View::CmpXchg { pointer, expected, new }, exchange_flags, exchange_suffix);
    builder.editor.defining(retry.next);
    builder.member(outcome, 0);
    let has_succeeded = builder.member(outcome, 1);
    retry.end(builder, has_succeeded);
    Some(old)
}

/// A loop of one block that carries one value round.
pub struct Loop {
    pub carried: Operand,
    /// The local that the body must define as the value for the next round.
    pub next: LocalId,
    body: LocalId,
    exit: LocalId,
    /// The first instruction after the loop.
    follower: InstId,
}

impl Loop {
    /// Starts a loop ahead of `follower`. New instructions then go into its body.
    pub fn start(builder: &mut Builder, follower: InstId, first: Operand) -> Self {
        let (editor, ty) = (builder.placed(), first.value_type());
        let (entry, body, next) = (editor.block_of(follower), editor.new_local(), editor.new_local());
        let exit = editor.split_block(follower);
        editor.insert(View::Jump { target: Operand::block(body) });
        editor.start_block(body);
        let from = |block| Operand::bare(Value::Local(block));
        let incoming = &[[first, from(entry)], [Operand::typed(ty, Value::Local(next)), from(body)]];
        Self { carried: editor.insert(View::Phi { ty, incoming }), next, body, exit, follower }
    }

    pub fn end(self, builder: &mut Builder, is_done: Operand) {
        builder.insert(View::Branch {
            condition: is_done,
            then: Operand::block(self.exit),
            otherwise: Operand::block(self.body),
        });
        builder.move_before(self.follower);
    }
}

/// What an operation writes in place of `old`.
fn updated(builder: &mut Builder, operation: &str, old: Operand, value: Operand) -> Option<Operand> {
    Some(match operation {
        "xchg" => value,
        "add" | "sub" | "and" | "or" | "xor" | "fadd" | "fsub" => {
            builder.binary(Opcode::from_word(operation.as_bytes())?, old, value)
        }
        "max" | "min" => integers::extreme(builder, &format!("s{operation}"), old, value)?,
        "umax" | "umin" => integers::extreme(builder, operation, old, value)?,
        "fmax" => builder.math("maxnum", &[old, value])?,
        "fmin" => builder.math("minnum", &[old, value])?,
        "fmaximum" | "fminimum" | "fmaximumnum" | "fminimumnum" => {
            floats::extreme(builder, &operation[1..], old, value)?
        }
        "nand" => {
            let both = builder.binary(Opcode::And, old, value);
            builder.with_number(Opcode::Xor, both, -1)
        }
        "uinc_wrap" => {
            let (wraps, next) = (builder.compare("uge", old, value), builder.with_number(Opcode::Add, old, 1));
            let zero = builder.int(old.value_type(), 0);
            builder.select(wraps, zero, next)
        }
        "udec_wrap" => {
            // Zero less one is above any limit but the greatest, which it then equals.
            let previous = builder.with_number(Opcode::Sub, old, 1);
            builder.pick("ult", previous, value)
        }
        "usub_cond" | "usub_sat" => {
            let (fits, difference) = (builder.compare("uge", old, value), builder.binary(Opcode::Sub, old, value));
            let otherwise = if operation == "usub_cond" { old } else { builder.int(old.value_type(), 0) };
            builder.select(fits, difference, otherwise)
        }
        _ => return None,
    })
}
