//! Where variables live.

use crate::ir::{AddrSpace, Module, Symbol};

/// Whether each work-group of each launch has its own copy of a variable. SPIR, NVVM and AMDGPU agree on the number.
pub fn is_work_group_local(module: &Module, symbol: &Symbol) -> bool {
    symbol.variable().is_some() && module.space_of(symbol) == AddrSpace(3)
}

/// Whether a symbol defines a variable through which one kernel can pass something to another.
pub fn is_shared_state(module: &Module, symbol: &Symbol) -> bool {
    symbol.variable().is_some_and(|variable| !variable.constant)
        && symbol.is_definition()
        && !is_work_group_local(module, symbol)
}
