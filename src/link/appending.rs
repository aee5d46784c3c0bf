//! Joins appending arrays.

use super::LinkInput;
use super::resolve::{Contest, place_of};
use crate::error::Error;
use crate::ir::{Constant, Copier, Imports, Keyword, Module, Operand, SymbolId, Type, TypeId, Value, VisitMut};
use crate::transform;

/// Gives `joined`, the copy of the contest's winner, the rows of all its members.
pub fn join(
    parts: &[LinkInput],
    contest: &Contest,
    imports: &mut [Imports],
    linked: &mut Module,
    joined: SymbolId,
) -> Result<(), Error> {
    let first = place_of(parts, contest.winner);
    let mut all_rows = Vec::new();
    for &(index, id) in &contest.members {
        let (part, module) = (&parts[index], &parts[index].module);
        let Some(initializer) = module.symbols[id].initializer() else {
            continue;
        };
        let unfit = || {
            let message = format!(
                "the appending array `@{}` does not fit the one at {first}",
                module.display_symbol(id)
            );
            part.error(module.symbols[id].line, message)
        };
        let mut rows = rows(module, module.symbols[id].ty, initializer).ok_or_else(unfit)?;
        imports[index].import(module, linked, |copier| {
            rows.iter_mut().for_each(|row| Copier::operand(copier, row))
        });

        let Type::Array { element, .. } = linked.resolved(linked.symbols[joined].ty) else {
            return Err(unfit());
        };
        let is_pointer = |ty: TypeId| matches!(linked.resolved(ty), Type::Pointer { .. });
        if !rows
            .iter()
            .flat_map(|row| row.ty)
            .all(|ty| ty == element || is_pointer(ty) && is_pointer(element))
        {
            return Err(unfit());
        }
        all_rows.extend(
            rows.into_iter()
                .map(|row| Operand::typed(element, linked.pools.pointer_cast(row, element))),
        );
    }
    transform::set_rows(linked, joined, &all_rows);
    Ok(())
}

/// The elements of an array constant, however it is written.
fn rows(module: &Module, ty: TypeId, array: Value) -> Option<Vec<Operand>> {
    /// A length is only a number in the text, and must not decide how much is allocated.
    const MOST_IMPLIED_ROWS: u64 = 1 << 16;
    let Type::Array { len, element } = module.resolved(ty) else {
        return None;
    };
    match (array, module.pools.as_constant(array)) {
        (Value::Keyword(Keyword::Zero | Keyword::Undef | Keyword::Poison), _) => {
            (len <= MOST_IMPLIED_ROWS).then(|| vec![Operand::typed(element, array); len as usize])
        }
        (_, Some(Constant::Bytes(text))) => Some(
            module.pools[text]
                .iter()
                .map(|&byte| Operand::typed(element, Value::Int((byte as i8).into())))
                .collect(),
        ),
        (_, Some(Constant::Aggregate { elements, .. })) => Some(module.pools[elements].to_vec()),
        _ => None,
    }
}
