//! Instructions that came or changed. Atomic ones have a file of their own.

use super::constants::negative_zero;
use crate::dialect::builder::{Builder, int32, undefined};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::freezing::Excluding;
use crate::dialect::survey::{Survey, is_aggregate};
use crate::dialect::walks::for_each_symbol;
use crate::ir::{
    AddrSpace, Call, Constant, Flag, Flags, Function, Id, Inst, InstId, Module, Opcode, Pools, Type, TypeId, Value,
    View, string,
};
use crate::llvm::Releases;

/// `fneg x` is `fsub -0.0, x`, which LLVM 7 treats as a change of sign.
pub fn lower_fneg(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::FNeg,
        |builder, id| {
            let View::Unary { value, .. } = builder.editor.view(id) else {
                return Ok(());
            };
            let zero = negative_zero(builder.pools(), value).ok_or_else(|| Unsupported::since(8, "this `fneg`"))?;
            builder.editor.replace(
                id,
                View::Binary {
                    opcode: Opcode::FSub,
                    left: zero,
                    right: value,
                },
            );
            Ok(())
        },
    )
}

pub fn remove_freezes(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::Freeze,
        |builder, id| {
            if let View::Unary { value, .. } = builder.editor.view(id) {
                let value = builder.frozen(value, Excluding::UndefAndPoison);
                builder.replace_with(id, value);
            }
            Ok(())
        },
    )
}

/// An address is the low bits of its pointer, which is what `ptrtoint` keeps.
pub fn lower_ptrtoaddr(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::PtrToAddr,
        |builder, id| {
            builder.editor.inst_mut(id).opcode = Opcode::PtrToInt;
            Ok(())
        },
    )
}

pub fn remove_empty_phis(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |_, function, inst| matches!(function.view(inst), View::Phi { incoming: [], .. }),
        |builder, id| {
            let ty = builder.editor.inst(id).ty.unwrap_or(TypeId::VOID);
            builder.replace_with(id, undefined(ty));
            Ok(())
        },
    )
}

fn constraints_of(pools: &Pools, call: Call) -> Option<String> {
    let Constant::Asm { constraints, .. } = pools.as_constant(call.callee)? else {
        return None;
    };
    Some(string::lossy(&pools[constraints]))
}

/// Before 15, the blocks that a `callbr` may go to are also its last arguments.
fn releases_of_callbr(pools: &Pools, call: Call) -> Releases {
    match constraints_of(pools, call) {
        _ if call.destinations().len() < 2 => Releases::since(9),
        Some(constraints) if !constraints.contains('!') => Releases { first: 9, last: 14 },
        _ => Releases::since(15),
    }
}

pub fn callbr_releases(module: &Module, survey: &Survey) -> Releases {
    if !survey.has(Opcode::CallBr) {
        return Releases::ALL;
    }
    let calls = module
        .symbols
        .iter()
        .filter_map(|(_, symbol)| symbol.body())
        .flat_map(Function::calls);
    let branching = calls.filter(|(_, call)| call.opcode == Opcode::CallBr);
    Releases::common(branching.map(|(_, call)| releases_of_callbr(&module.pools, call)))
}

pub fn convert_callbr(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::CallBr,
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let releases = releases_of_callbr(builder.pools(), call);
            if builder.release < releases.first {
                return Err(Unsupported::since(releases.first, "this `callbr`"));
            } else if builder.release > releases.last {
                let call = with_label_constraints(builder, call)
                    .ok_or_else(|| Unsupported::until(releases.last, "this `callbr`"))?;
                builder.editor.replace(id, View::Call(call));
            }
            Ok(())
        },
    )
}

fn with_label_constraints<'a>(builder: &mut Builder, call: Call<'a>) -> Option<Call<'a>> {
    let labels = call.destinations().len() - 1;
    let (args, addresses) = call.args.split_at(call.args.len().checked_sub(labels)?);
    let pools = builder.pools();
    if !addresses
        .iter()
        .all(|arg| matches!(pools.as_constant(arg.value), Some(Constant::BlockAddress { .. })))
    {
        return None;
    }
    let mut constraints: Vec<String> = constraints_of(pools, call)?.split(',').map(str::to_owned).collect();
    let inputs = constraints
        .iter_mut()
        .rev()
        .filter(|constraint| !constraint.starts_with(['~', '=']));
    inputs.take(labels).for_each(|constraint| constraint.insert(0, '!'));
    let Constant::Asm { flags, attrs, text, .. } = pools.as_constant(call.callee)? else {
        return None;
    };
    let constraints = pools.str(constraints.join(","));
    let callee = pools.constant(Constant::Asm {
        flags,
        attrs,
        text,
        constraints,
    });
    Some(Call {
        ty: builder.module().call_result(call),
        callee,
        args,
        ..call
    })
}

/// The first release that lets what gives an aggregate have fast-math flags.
fn aggregate_math_since(module: &Module, ty: TypeId) -> u8 {
    if matches!(module.pools[ty], Type::Array { .. }) {
        10
    } else {
        20
    }
}

pub fn aggregate_math_releases(module: &Module, survey: &Survey) -> Releases {
    Releases::common(
        survey
            .flagged_results
            .iter()
            .map(|&ty| Releases::since(aggregate_math_since(module, ty))),
    )
}

pub fn convert_aggregate_math(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    let is_too_new = |module: &Module, function: &Function, inst: &Inst| {
        let ty = match function.view(inst) {
            View::Call(call) => module.call_result(call),
            View::Phi { ty, .. } => ty,
            View::Select { then, .. } => then.value_type(),
            _ => return false,
        };
        is_aggregate(module, ty) && release < aggregate_math_since(module, ty)
    };
    conversion.edit_each(is_too_new, drop_fast_math)
}

/// Drops the fast-math flags of variadic calls. Before LLVM 10, the parser refuses them on a call that spells out its
/// function type.
pub fn lower_variadic_math(conversion: &mut Conversion) -> Outcome {
    let is_variadic_with_float_result = |module: &Module, ty: TypeId| {
        module
            .signature(ty)
            .is_some_and(|(result, _, variadic)| variadic && module.pools.float_width(result).is_some())
    };
    if !conversion
        .survey
        .types
        .keys()
        .any(|&ty| is_variadic_with_float_result(conversion.module, ty))
    {
        return Ok(());
    }
    conversion.edit_each(
        |module, function, inst| {
            function
                .call(inst)
                .is_some_and(|call| is_variadic_with_float_result(module, call.ty))
        },
        drop_fast_math,
    )
}

fn drop_fast_math(builder: &mut Builder, id: InstId) -> Result<(), Unsupported> {
    let flags = builder.editor.inst(id).flags;
    builder.editor.inst_mut(id).flags = flags.except(Flags::FAST_MATH);
    Ok(())
}

/// Before LLVM 11, a `bitcast` cannot go between a pointer and a vector of one pointer, so this extracts or inserts
/// the lane.
pub fn lower_single_lane_bitcasts(conversion: &mut Conversion) -> Outcome {
    let is_single = |pools: &Pools, ty: TypeId| {
        pools.lanes(ty).is_some_and(|lanes| lanes.len == 1) && pools.pointer_space(ty).is_some()
    };
    if !conversion
        .survey
        .types
        .keys()
        .any(|&ty| is_single(&conversion.module.pools, ty))
    {
        return Ok(());
    }
    conversion.edit_each(
        |module, function, inst| match function.view(inst) {
            View::Cast {
                opcode: Opcode::BitCast,
                value,
                to,
            } => is_single(&module.pools, value.value_type()) != is_single(&module.pools, to),
            _ => false,
        },
        |builder, id| {
            let View::Cast { mut value, to, .. } = builder.editor.view(id) else {
                return Ok(());
            };
            let scalar = builder.pools().scalar_of(to);
            if scalar == to {
                value = builder.extract_element(value, 0);
            }
            value = builder.cast(Opcode::BitCast, value, scalar);
            if scalar != to {
                value = builder.insert(View::InsertElement {
                    vector: undefined(to),
                    element: value,
                    index: int32(0),
                });
            }
            builder.replace_with(id, value);
            Ok(())
        },
    )
}

fn stack_space(module: &Module) -> AddrSpace {
    module.data_layout().alloca_space
}

/// Whether a stack slot is in another address space than the data layout gives the stack.
pub fn has_allocas_in_other_spaces(module: &Module, survey: &Survey) -> bool {
    survey.alloca_spaces.iter().any(|&space| space != stack_space(module))
}

/// Before LLVM 15, bitcode has no address space for an `alloca` but the data layout's. If all of them share another space and
/// the layout names none, the layout gets that space. Anything else is an error, unless the target's own text had it.
pub fn convert_allocas(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let own = stack_space(module);
    if let [only] = Vec::from_iter(&conversion.survey.alloca_spaces)[..]
        && own == AddrSpace::DEFAULT
        && !conversion.is_for_libnvvm
    {
        module.set_data_layout(module.data_layout().with_alloca_space(*only));
        return Ok(());
    }
    const IN_TEXT_SINCE: u8 = 13;
    if conversion.release >= IN_TEXT_SINCE && conversion.module.dialect.has_typed_pointers() {
        return Ok(());
    }
    conversion.edit_each(
        |_, function, inst| matches!(function.view(inst), View::Alloca { space, .. } if space != own),
        |_, _| {
            Err(Unsupported::since(
                15,
                "an `alloca` outside the data layout's address space for the stack",
            ))
        },
    )
}

/// What some inline assembly has that LLVM 7 does not, and the first release that has it.
fn new_in_assembly(pools: &Pools, callee: Value) -> Option<(u8, &'static str)> {
    let Constant::Asm { flags, constraints, .. } = pools.as_constant(callee)? else {
        return None;
    };
    if flags.has(Flag::Unwind) {
        return Some((13, "inline assembly that may unwind"));
    }
    let is_counted = |pair: &[u8]| pair[0] == b'@' && pair[1].is_ascii_digit();
    pools[constraints]
        .windows(2)
        .any(is_counted)
        .then_some((10, "a constraint of inline assembly that states its length"))
}

pub fn assembly_releases(module: &Module, survey: &Survey) -> Releases {
    let new = survey
        .constants
        .keys()
        .filter_map(|&id| new_in_assembly(&module.pools, Value::Constant(id)));
    Releases::common(new.map(|(since, _)| Releases::since(since)))
}

pub fn refuse_assembly(conversion: &mut Conversion) -> Outcome {
    for (&id, &user) in &conversion.survey.constants {
        if let Some((since, what)) = new_in_assembly(&conversion.module.pools, Value::Constant(id))
            && conversion.release < since
        {
            return Err(conversion.refusal(user, Unsupported::since(since, what)));
        }
    }
    Ok(())
}

/// Text gives no number to a parameter before 10, nor to a block before 9.
pub fn omit_implicit_numbers(conversion: &mut Conversion) -> Outcome {
    let hides_blocks = conversion.release < 9;
    for_each_symbol(conversion.module, conversion.threads, |symbol| {
        let Some(Function {
            params, locals, insts, ..
        }) = symbol.function_mut()
        else {
            return;
        };
        let is_named = |local: crate::ir::LocalId| locals[local.index()].as_str().is_some();
        params
            .iter_mut()
            .for_each(|param| param.written &= is_named(param.local));
        for inst in insts {
            if hides_blocks && inst.opcode == Opcode::Label && !inst.result.is_some_and(is_named) {
                inst.opcode = Opcode::ImplicitLabel;
            }
        }
    });
    Ok(())
}
