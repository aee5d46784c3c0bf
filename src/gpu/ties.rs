//! Symbols that belong together although no code or data of one mentions the other.

use crate::ir::{Module, SymbolId};
use crate::llvm::MetadataKind;

/// The attachment of a symbol that is needed as long as the one that it names.
pub const ASSOCIATED: &str = MetadataKind::Associated.word();
/// The attachment of a symbol that needs the one that it names.
const IMPLICIT_REFERENCE: &str = MetadataKind::ImplicitRef.word();
/// How an enqueued block's kernel named its handle before it had [`ASSOCIATED`].
const RUNTIME_HANDLE: &str = "runtime-handle";

pub struct Tie {
    pub user: SymbolId,
    pub used: SymbolId,
    /// The line of the symbol that states the tie.
    pub line: u32,
}

pub fn find(module: &Module) -> Vec<Tie> {
    let [associated, implicit, handle] =
        [ASSOCIATED, IMPLICIT_REFERENCE, RUNTIME_HANDLE].map(|name| module.pools.find_str(name));
    let mut ties = Vec::new();
    if associated.or(implicit).or(handle).is_none() {
        return ties;
    }
    for (id, symbol) in module.symbols.iter().filter(|(_, symbol)| symbol.is_definition()) {
        let mut tie = |user, used| {
            ties.push(Tie {
                user,
                used,
                line: symbol.line,
            })
        };
        for attached in &symbol.attachments {
            let Some(named) = module.row_symbol(attached.node) else {
                continue;
            };
            if Some(attached.kind) == associated {
                tie(named, id);
                // The loader fills in a kernel's handle.
                if super::kernels::has_kernel_convention(symbol) {
                    tie(id, named);
                }
            } else if Some(attached.kind) == implicit {
                tie(id, named);
            }
        }
        if let Some(handle) = handle_name(module, id).and_then(|name| module.find_symbol(name)) {
            tie(handle, id);
            tie(id, handle);
        }
    }
    ties
}

/// The name of the handle of an enqueued block's kernel, if an attribute gives it.
pub fn handle_name(module: &Module, kernel: SymbolId) -> Option<Vec<u8>> {
    module
        .string_attr(&module.symbols[kernel], RUNTIME_HANDLE)
        .map(Vec::from)
}
