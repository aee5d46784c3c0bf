//! Calling conventions, and what each says about who calls a function.

use crate::ir::{
    Attr, AttrKind, Attrs, CallingConv, Convention, DllStorage, Linkage, Module, Pools, Symbol, TypeId, Visibility,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Other code calls the function.
    #[default]
    Ordinary,
    Kernel,
    Shader,
    Unknown,
}

pub fn role_of(convention: CallingConv) -> Role {
    role_of_number(convention.number().into())
}

pub fn role_of_number(number: u32) -> Role {
    Convention::from_code(number.into()).map_or(Role::Unknown, role_of_known)
}

fn role_of_known(convention: Convention) -> Role {
    use Convention::*;
    match convention {
        SpirKernel | AmdgpuKernel | PtxKernel => Role::Kernel,
        AmdgpuVs | AmdgpuGs | AmdgpuPs | AmdgpuCs | AmdgpuHs | AmdgpuLs | AmdgpuEs => Role::Shader,
        AmdgpuCsChain | AmdgpuCsChainPreserve => Role::Shader,
        _ => Role::Ordinary,
    }
}

/// The role that a word before a function's name gives it, unless the word is known to be no convention.
pub fn role_of_word(word: &[u8]) -> Option<Role> {
    let is_something_else = matches!(word, b"dso_local" | b"dso_preemptable")
        || Linkage::from_word(word).is_some()
        || Visibility::from_word(word).is_some()
        || AttrKind::from_word(word).is_some()
        || DllStorage::from_word(word).is_some();
    (!is_something_else).then(|| Convention::from_word(word).map_or(Role::Unknown, role_of_known))
}

/// The name of the convention of a function or a call, the same however it is written.
pub fn name(pools: &Pools, convention: CallingConv, result_attrs: Attrs) -> String {
    match (pools.unknown_convention(result_attrs), convention.known()) {
        (Some(unknown), _) => pools.attr_name(unknown),
        (None, Some(known)) => known.word().to_owned(),
        (None, None) => format!("cc {}", convention.number()),
    }
}

/// The name of a function's convention, for a message.
pub fn spell(module: &Module, symbol: &Symbol) -> String {
    match unknown_word(module, symbol) {
        Some(word) => module.pools.attr_name(word),
        None => name(&module.pools, symbol.modifiers.convention, Attrs::EMPTY),
    }
}

/// The role that a symbol has by its convention.
pub fn role(module: &Module, symbol: &Symbol) -> Role {
    if unknown_word(module, symbol).is_some() {
        Role::Unknown
    } else {
        role_of(symbol.modifiers.convention)
    }
}

/// A word that stands where a function's convention does, and that the tables lack.
///
/// It could also be a new attribute of the result. It counts as a convention if it is spelled like one, or if there is
/// no result.
fn unknown_word(module: &Module, symbol: &Symbol) -> Option<Attr> {
    let pools = &module.pools;
    let (result, ..) = module
        .signature(symbol.ty)
        .filter(|_| symbol.modifiers.convention == CallingConv::C)?;
    pools[symbol.result_attrs].iter().copied().rfind(|&attr| {
        let Attr::Unknown(word, _) = attr else { return false };
        pools.named_kind(attr).is_none()
            && (result == TypeId::VOID || pools.is_unknown_convention(attr) || pools[word].ends_with(b"_kernel"))
    })
}
