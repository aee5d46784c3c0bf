//! Array variables that are lists, such as `llvm.used`.

use crate::ir::{Module, Operand, SymbolId, SymbolKind, Type};

/// Keeps some rows of the array variable `list`, and counts the others.
pub fn retain_rows(module: &mut Module, list: &str, keep: impl Fn(&Module, &Operand) -> bool) -> usize {
    let Some(id) = module.find_symbol(list) else { return 0 };
    let rows = module.symbols[id]
        .initializer()
        .map_or(&[][..], |rows| module.pools.elements(rows));
    let kept: Vec<Operand> = rows.iter().filter(|row| keep(module, row)).copied().collect();
    let dropped = rows.len() - kept.len();
    if dropped > 0 {
        set_rows(module, id, &kept);
    }
    dropped
}

/// Gives an array variable other rows, and the length to match.
pub fn set_rows(module: &mut Module, id: SymbolId, rows: &[Operand]) {
    let Type::Array { element, .. } = module.resolved(module.symbols[id].ty) else {
        return;
    };
    let ty = module.pools.ty(Type::Array {
        len: rows.len() as u64,
        element,
    });
    let initializer = module.aggregate(ty, rows);
    let symbol = &mut module.symbols[id];
    symbol.ty = ty;
    if let SymbolKind::Variable(variable) = &mut symbol.kind {
        variable.initializer = Some(initializer);
    }
}
