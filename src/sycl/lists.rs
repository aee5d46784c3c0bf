//! Prepares the lists that linking has joined, so that no image gets what belongs to all the others.

use super::flags::Flags;
use super::properties::is_device_global;
use crate::collections::HashSet;
use crate::gpu::families::Family;
use crate::gpu::records;
use crate::gpu::roots::{COMPILER_USED, USED};
use crate::ir::{IdSet, Linkage, Module, Operand, SymbolId};
use crate::transform;

/// The lists only had to protect their members until now. Left in, they would pull them into every image.
///
/// Only SPIR-V tells its optimizer that the host writes a device global. On other targets each keeps its row, in the
/// images that hold it; those are returned.
pub fn shorten_used_lists(module: &mut Module, flags: &Flags) -> IdSet<SymbolId> {
    let device_global = |module: &Module, row: &Operand| {
        module
            .pools
            .first_symbol(row.value)
            .filter(|&id| is_device_global(module, &module.symbols[id]))
    };
    let needs_guards = Family::of(module).needs_used_lists;
    transform::retain_rows(module, USED, |module, row| {
        needs_guards && device_global(module, row).is_some()
    });
    transform::retain_rows(module, COMPILER_USED, |module, row| {
        needs_guards || !flags.wanted.since_2025 || device_global(module, row).is_none()
    });
    let mut guarded = IdSet::default();
    for list in [USED, COMPILER_USED]
        .into_iter()
        .filter_map(|list| module.find_symbol(list))
        .collect::<Vec<_>>()
    {
        // An empty list is not valid. As a private variable that nothing uses, it lands in no image.
        let Some(rows) = module.symbols[list]
            .initializer()
            .map(|rows| module.pools.elements(rows))
        else {
            continue;
        };
        if rows.is_empty() {
            module.symbols[list].linkage = Linkage::Private;
        } else if needs_guards {
            rows.iter()
                .filter_map(|row| device_global(module, row))
                .for_each(|id| _ = guarded.insert(id));
        }
    }
    guarded
}

/// Each translation unit has added its own row to `!llvm.ident` and its like. Of equal rows, the first stays.
pub fn drop_repeated_rows(module: &mut Module) {
    for name in records::VERSIONS
        .into_iter()
        .chain(records::ROW_SETS)
        .chain(records::NAME_SETS)
    {
        let mut seen = HashSet::default();
        let mut rows = module.rows(name).to_vec();
        rows.retain(|&row| {
            let identity = row
                .as_node()
                .filter(|&id| module.nodes[id].kind.is_some() || module.nodes[id].has_identity(id));
            seen.insert((identity, module.fields(row)))
        });
        if let Some(list) = module
            .pools
            .find_str(name)
            .and_then(|name| module.named_metadata.get_mut(&name))
        {
            list.rows = rows;
        }
    }
}
