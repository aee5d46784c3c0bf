//! Goes through the calls of some intrinsics, so that each can be rewritten.

use super::declarations;
use crate::collections::HashMap;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::ir::{Call, Function, IdSet, Inst, InstId, Name, Opcode, Operand, SymbolId, TypeId, Value, View, string};
use crate::llvm::intrinsics::Intrinsic;

/// One call of an intrinsic.
pub struct IntrinsicCall<'a> {
    pub id: InstId,
    pub callee: SymbolId,
    pub intrinsic: Intrinsic,
    /// The whole name of the callee.
    pub name: &'a str,
    pub result: TypeId,
    /// Without their attributes.
    pub args: &'a [Operand],
}

impl IntrinsicCall<'_> {
    /// What a message calls the callee.
    pub fn describe(&self) -> String {
        format!("the intrinsic `{}`", self.name)
    }
}

/// What `rewrite` says of the call `id`, or `false` if its callee is no intrinsic.
fn with_call(
    builder: &mut Builder,
    id: InstId,
    name: &str,
    rewrite: impl FnOnce(&mut Builder, &IntrinsicCall) -> Result<bool, Unsupported>,
) -> Result<bool, Unsupported> {
    let View::Call(
        call @ Call {
            callee: Value::Symbol(callee),
            ..
        },
    ) = builder.editor.view(id)
    else {
        return Ok(false);
    };
    let Some(intrinsic) = builder.editor.module.intrinsic_of(callee) else {
        return Ok(false);
    };
    let args: Vec<Operand> = call.args.iter().map(|arg| arg.plain()).collect();
    let result = builder.editor.module.call_result(call);
    rewrite(
        builder,
        &IntrinsicCall {
            id,
            callee,
            intrinsic,
            name,
            result,
            args: &args,
        },
    )
}

fn calls_any(function: &Function, inst: &Inst, callees: &IdSet<SymbolId>) -> bool {
    inst.opcode == Opcode::Call
        && function
            .call(inst)
            .and_then(|call| call.callee.as_symbol())
            .is_some_and(|id| callees.contains(id))
}

/// For messages.
pub fn name_of_callee(builder: &mut Builder, id: InstId) -> String {
    let callee = builder
        .editor
        .parts(id)
        .call()
        .map_or(Value::Nothing, |call| call.callee);
    string::lossy(builder.module().callee_name(callee))
}

/// Puts what `replacement` gives, if anything, in place of each call of the `chosen` intrinsics. Their declarations stay, so
/// the replacement may call them too.
pub fn replace_calls(
    conversion: &mut Conversion,
    chosen: &[SymbolId],
    mut replacement: impl FnMut(&mut Builder, &IntrinsicCall) -> Result<Option<Operand>, Unsupported>,
) -> Outcome {
    if chosen.is_empty() {
        return Ok(());
    }
    let is_chosen: IdSet<SymbolId> = chosen.iter().copied().collect();
    conversion.edit_each(
        |_, function, inst| calls_any(function, inst, &is_chosen),
        |builder, id| {
            let name = name_of_callee(builder, id);
            with_call(builder, id, &name, |builder, call| {
                let value = replacement(builder, call)?;
                value.into_iter().for_each(|value| builder.replace_call(id, value));
                Ok(value.is_some())
            })?;
            Ok(())
        },
    )
}

/// Lets `rewrite` work on each call of the `chosen` intrinsics. It returns whether the call is gone or has another
/// callee. The declarations that are then unused go, and the others are returned.
pub fn rewrite_calls(
    conversion: &mut Conversion,
    chosen: &[SymbolId],
    mut rewrite: impl FnMut(&mut Builder, &IntrinsicCall) -> Result<bool, Unsupported>,
) -> Result<Vec<SymbolId>, crate::Error> {
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let module = &mut *conversion.module;
    let mut old_names = HashMap::default();
    for &id in chosen {
        old_names.insert(id, string::lossy(module.name_of(id)));
        // A new form may have the name of the old one.
        let freed = module.symbols[id].name.as_str().unwrap_or_default();
        module.symbol_table.swap_remove(&freed);
    }
    let is_chosen: IdSet<SymbolId> = chosen.iter().copied().collect();
    let mut still_called = IdSet::default();
    conversion.edit_each(
        |_, function, inst| calls_any(function, inst, &is_chosen),
        |builder, id| {
            let Some(callee) = builder.editor.parts(id).call().and_then(|call| call.callee.as_symbol()) else {
                return Ok(());
            };
            let is_rewritten = with_call(builder, id, &old_names[&callee], &mut rewrite)?;
            if !is_rewritten {
                still_called.insert(callee);
            }
            Ok(())
        },
    )?;

    let module = &mut *conversion.module;
    let mut kept = Vec::new();
    for &id in chosen {
        let mut name = old_names[&id].clone();
        module.symbols[id].name = Name::Unnamed;
        if still_called.contains(id) || conversion.survey.escaping.contains(id) {
            while module.find_symbol(&name).is_some() {
                name.push_str(".old");
            }
            let name = module.pools.str(name);
            module.rename_symbol(id, name);
            kept.push(id);
        } else {
            declarations::remove(module, id);
        }
    }
    Ok(kept)
}
