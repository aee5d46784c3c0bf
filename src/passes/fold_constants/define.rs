//! Gives a variable the value that the user has fixed.

use crate::gpu;
use crate::ir::{Attrs, Linkage, Mention, Mentions, Module, SymbolId, SymbolKind, Value, Variable, View, Visit};
use crate::passes::spec_constants::parse_scalar;

/// The answer for a key of `__nvvm_reflect`.
pub fn answer(text: &str) -> Option<i64> {
    match text {
        "true" => Some(1),
        "false" => Some(0),
        number => number.parse::<i32>().ok().map(i64::from),
    }
}

/// Makes a variable a constant that no later link can change. Returns whether that is news, or what is wrong.
pub fn fix(module: &mut Module, id: SymbolId, text: &str) -> Result<bool, String> {
    let (ty, Some(&old)) = (module.symbols[id].ty, module.symbols[id].variable()) else {
        return Err("is no variable, so it cannot be defined".to_owned());
    };
    let Some(value) = parse_scalar(module, ty, text) else {
        let ty = crate::text::spell_type(module, ty);
        return Err(format!(
            "has the type {ty}, and cannot be `{text}`: only a scalar can be defined, as a value of its type"
        ));
    };
    if gpu::storage::is_work_group_local(module, &module.symbols[id]) {
        return Err("is in work-group memory, which has no initial values".to_owned());
    } else if !old.constant
        && let Some(user) = possible_writer(module, id)
    {
        return Err(format!(
            "cannot be defined, since `{}` may write to it",
            module.display_symbol(user)
        ));
    }
    let symbol = &mut module.symbols[id];
    let before = (
        symbol.linkage,
        symbol.modifiers,
        old.constant,
        old.initializer,
        old.attrs,
    );
    let linkage = match symbol.linkage {
        _ if old.initializer.is_none() => Linkage::Internal,
        Linkage::Weak | Linkage::Common => Linkage::WeakOdr,
        Linkage::Linkonce => Linkage::LinkonceOdr,
        other => other,
    };
    symbol.set_linkage(linkage);
    symbol.modifiers.is_externally_initialized = false;
    symbol.kind = SymbolKind::Variable(Variable {
        constant: true,
        initializer: Some(value),
        attrs: Attrs::EMPTY,
    });
    Ok(before != (symbol.linkage, symbol.modifiers, true, Some(value), Attrs::EMPTY))
}

/// A symbol that does something else with a variable's address than load from it, or list it as used.
fn possible_writer(module: &Module, variable: SymbolId) -> Option<SymbolId> {
    let pools = &module.pools;
    for (user, symbol) in module
        .symbols
        .iter()
        .filter(|(id, _)| gpu::roots::root_list(module, *id).is_none())
    {
        let mut is_used = false;
        let mut mentions = Mentions::new(pools, |mention| is_used |= mention == Mention::Symbol(variable));
        match symbol.body() {
            None => mentions.symbol(symbol),
            Some(body) => {
                for inst in &body.insts {
                    match body.view(inst) {
                        View::Load { pointer, .. } if pools.strip_casts(pointer.value) == Value::Symbol(variable) => {}
                        _ => body
                            .operands(inst)
                            .iter()
                            .for_each(|operand| mentions.value(&operand.value)),
                    }
                }
            }
        }
        if is_used {
            return Some(user);
        }
    }
    None
}
