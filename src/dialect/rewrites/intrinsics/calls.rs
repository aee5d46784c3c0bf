//! Goes through the calls of some intrinsics, so that each can be rewritten.

use super::declarations;
use crate::collections::HashMap;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Unsupported};
use crate::ir::{Call, IdSet, InstId, Name, Opcode, Operand, SymbolId, TypeId, Value, View, string};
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
        |_, function, inst| {
            inst.opcode == Opcode::Call
                && function
                    .call(inst)
                    .and_then(|call| call.callee.as_symbol())
                    .is_some_and(|id| is_chosen.contains(id))
        },
        |builder, id| {
            let View::Call(
                call @ Call {
                    callee: Value::Symbol(callee),
                    ..
                },
            ) = builder.editor.view(id)
            else {
                return Ok(());
            };
            let args: Vec<Operand> = call.args.iter().map(|arg| arg.plain()).collect();
            let (name, result) = (&old_names[&callee], builder.editor.module.call_result(call));
            let is_rewritten = match builder.editor.module.intrinsic_of(callee) {
                Some(intrinsic) => rewrite(
                    builder,
                    &IntrinsicCall {
                        id,
                        callee,
                        intrinsic,
                        name,
                        result,
                        args: &args,
                    },
                )?,
                None => false,
            };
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
