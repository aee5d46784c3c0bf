//! How toolchains mark a function as a kernel.

use crate::ir::{Attr, Attrs, IdSet, Module, Pools, SymbolId, Value};

/// Each kernel calling convention by name and number, with the target's convention for ordinary functions.
const CONVENTIONS: [(&str, i128, Option<&str>); 3] =
    [("spir_kernel", 76, Some("spir_func")), ("amdgpu_kernel", 91, None), ("ptx_kernel", 71, None)];

/// Named metadata whose rows start with a function and may make it a kernel.
pub const TABLES: [&str; 4] = ["nvvm.annotations", "opencl.kernels", "genx.kernels", "igc.functions"];

/// Whether a word of a function's header may be a kernel calling convention.
pub fn may_be_convention(word: &[u8]) -> bool {
    word.starts_with(b"cc") || CONVENTIONS.iter().any(|(name, ..)| word == name.as_bytes())
}

fn convention(pools: &Pools, modifiers: Attrs) -> Option<(&'static str, i128, Option<&'static str>)> {
    let is = |attr: Attr, name: &str, number: i128| {
        pools.attr_is(attr, &[name]) || pools.convention_number(attr) == Some(number)
    };
    pools[modifiers].iter().find_map(|&attr| CONVENTIONS.into_iter().find(|&(name, number, _)| is(attr, name, number)))
}

pub fn has_kernel_convention(pools: &Pools, modifiers: Attrs) -> bool {
    convention(pools, modifiers).is_some()
}

/// Every kernel, defined or only declared.
pub fn find(module: &Module) -> IdSet<SymbolId> {
    let by_convention =
        module.symbols.iter().filter(|(_, symbol)| has_kernel_convention(&module.pools, symbol.modifiers));
    let by_table = TABLES.iter().flat_map(|table| {
        module
            .rows(table)
            .iter()
            .filter(|&&row| marks_kernel(module, table, row))
            .filter_map(|&row| module.row_symbol(row))
    });
    by_convention.map(|(id, _)| id).chain(by_table).filter(|&id| module.symbols[id].function().is_some()).collect()
}

fn marks_kernel(module: &Module, table: &str, row: Value) -> bool {
    let is_pair = |pair: &[crate::ir::Field], key: &str, number: i128| {
        matches!(pair, [name, value, ..] if module.is_metadata_string(name.value, key)
            && module.pools.as_int(value.value) == Some(number))
    };
    let rest = module.fields(row).get(1..).unwrap_or_default();
    match table {
        "nvvm.annotations" => rest.chunks(2).any(|pair| is_pair(pair, "kernel", 1)),
        "igc.functions" => {
            const USER_FUNCTION: i128 = 2;
            let mut properties = rest.iter().flat_map(|list| module.fields(list.value));
            !properties.any(|property| is_pair(module.fields(property.value), "function_type", USER_FUNCTION))
        }
        _ => true,
    }
}
