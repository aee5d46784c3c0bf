//! Checks of one piece of a module, at the cost of that piece. The builder and the editor make them at each call.

use std::sync::OnceLock;

use super::{Checked, Problem, Shared, Verifier};
use crate::error::{Error, ErrorKind};
use crate::ir::{Function, Inst, Module, Operand, SymbolId, TypeId, ValueType};

fn check<'a>(
    module: &'a Module,
    symbol: Option<SymbolId>,
    edited: Option<&'a Function>,
    work: impl FnOnce(&mut Verifier) -> Checked,
) -> Result<(), Error> {
    let shared = Shared {
        types: None,
        aliases: OnceLock::new(),
        with_debug_info: true,
        code_space: module.data_layout().program_space,
        addresses: Vec::new(),
        has_pointers_in_code: OnceLock::new(),
    };
    let mut verifier = Verifier {
        current: symbol,
        edited,
        ..Verifier::new(module, &shared)
    };
    match work(&mut verifier).map_err(|problem| *problem) {
        // What only some releases refuse, a conversion mends or refuses.
        Ok(()) | Err(Problem { releases: Some(_), .. }) => Ok(()),
        Err(Problem { message, .. }) => {
            let place = symbol.map_or(String::new(), |id| format!("in `{}`: ", module.display_symbol(id)));
            Err(Error::new(ErrorKind::Invalid, format!("{place}{message}")))
        }
    }
}

/// Its parts must have been checked.
pub fn check_type(module: &Module, ty: TypeId) -> Result<(), Error> {
    check(module, None, None, |verifier| verifier.well_formed(ty))
}

pub fn check_constant(module: &Module, constant: Operand) -> Result<(), Error> {
    check(module, None, None, |verifier| verifier.constant(constant))
}

/// All of a symbol but its body.
pub fn check_header(module: &Module, id: SymbolId) -> Result<(), Error> {
    check(module, Some(id), None, |verifier| {
        verifier.header(id, &module.symbols[id])
    })
}

/// A function's header and body.
pub fn check_function(module: &Module, id: SymbolId) -> Result<(), Error> {
    check(module, Some(id), None, |verifier| {
        verifier.symbol(id);
        let fault = verifier.faults.iter().find(|fault| fault.releases.is_none());
        fault.map_or(Ok(()), |fault| Err(Problem::new(fault.message.clone())))
    })
}

/// The types of an instruction of `function`, which is that of `symbol` while it is edited. Its operands must have the types that
/// they claim. `callee` is the type of a callee that is a local.
pub fn check_instruction(
    module: &Module,
    symbol: SymbolId,
    function: &Function,
    inst: &Inst,
    callee: Option<ValueType>,
) -> Result<(), Error> {
    check(module, Some(symbol), Some(function), |verifier| {
        let view = function.view(inst);
        verifier.on_its_own(&module.symbols[symbol], inst, view, callee)?;
        verifier.attachments(function, inst, view)
    })
}
