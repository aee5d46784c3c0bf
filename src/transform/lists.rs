//! Array variables that are lists, such as `llvm.used`.

use crate::gpu::roots::{COMPILER_USED, is_clang_used};
use crate::ir::{Module, Operand, SymbolId, SymbolKind, Type, Value};

/// Keeps some rows of the array variable `list`, and counts the others.
pub fn retain_rows(module: &mut Module, list: &str, keep: impl Fn(&Module, &Operand) -> bool) -> usize {
    module
        .find_symbol(list)
        .map_or(0, |id| retain_rows_of(module, id, keep))
}

/// Like [`retain_rows`], for a list that is known by its id.
pub fn retain_rows_of(module: &mut Module, id: SymbolId, keep: impl Fn(&Module, &Operand) -> bool) -> usize {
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
    // Clang's list stays in the program even if it is empty, and PTX has no arrays without elements.
    let null = [Operand::typed(element, Value::NULL)];
    let rows = if rows.is_empty() && is_clang_used(module.name_of(id)) {
        &null
    } else {
        rows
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

/// Clang's lists are themselves listed, and a typed pointer to one states its length. This follows a change of their rows.
pub fn retype_listed_lists(module: &mut Module) {
    let Some(outer) = module
        .find_symbol(COMPILER_USED)
        .filter(|_| module.dialect.has_typed_pointers())
    else {
        return;
    };
    let initializer = module.symbols[outer].initializer();
    let mut rows = initializer.map_or(Vec::new(), |rows| module.pools.elements(rows).to_vec());
    for row in &mut rows {
        if let Some(list) = module.pools.strip_casts(row.value).as_symbol()
            && module.symbols.get(list).is_some()
            && is_clang_used(module.name_of(list))
        {
            row.value = module.address_as(list, row.value_type());
        }
    }
    if !rows.is_empty() {
        set_rows(module, outer, &rows);
    }
}
