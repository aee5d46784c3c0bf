//! Calling conventions, and what each says about who calls a function.

use crate::ir::{Attr, Attrs, Module, Pools, Symbol, TypeId, convention};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Other code calls the function.
    #[default]
    Ordinary,
    Kernel,
    Shader,
    Unknown,
}

const KERNELS: [&str; 3] = ["spir_kernel", "amdgpu_kernel", "ptx_kernel"];
const SHADERS: [&str; 9] = [
    "amdgpu_vs",
    "amdgpu_gs",
    "amdgpu_ps",
    "amdgpu_cs",
    "amdgpu_hs",
    "amdgpu_ls",
    "amdgpu_es",
    "amdgpu_cs_chain",
    "amdgpu_cs_chain_preserve",
];

pub fn role_of_number(number: u32) -> Role {
    const VECTOR_LENGTHS: std::ops::RangeInclusive<u32> = 112..=123;
    match convention::name_of(number) {
        Some(name) if KERNELS.contains(&name) => Role::Kernel,
        Some(name) if SHADERS.contains(&name) => Role::Shader,
        None if !VECTOR_LENGTHS.contains(&number) => Role::Unknown,
        _ => Role::Ordinary,
    }
}

/// The other words that may stand before a function's name.
const OTHER_WORDS: &[&str] = &[
    "dso_local",
    "hidden",
    "linkonce_odr",
    "noundef",
    "internal",
    "protected",
    "weak",
    "weak_odr",
    "private",
    "linkonce",
    "external",
    "available_externally",
    "extern_weak",
    "default",
    "dso_preemptable",
    "dllimport",
    "dllexport",
    "zeroext",
    "signext",
    "noext",
    "inreg",
    "noalias",
    "nonnull",
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "nofpclass",
    "range",
];

/// The role that a word before a function's name gives it, unless the word is known to be no convention.
pub fn role_of_word(word: &[u8]) -> Option<Role> {
    if OTHER_WORDS.iter().any(|other| other.as_bytes() == word) {
        return None;
    }
    Some(convention::number_named(word).map_or(Role::Unknown, role_of_number))
}

/// The name of the convention among the leading words of a function or a call, however it is written.
pub fn name(pools: &Pools, modifiers: Attrs) -> String {
    let Some(attr) = pools[modifiers].iter().copied().find(|&attr| pools.is_calling_convention(attr)) else {
        return "ccc".to_owned();
    };
    spell(pools, attr)
}

pub fn spell(pools: &Pools, convention: Attr) -> String {
    match pools.convention_number(convention) {
        Some(number) => convention::name_of(number).map_or_else(|| format!("cc {number}"), String::from),
        None => String::from_utf8_lossy(&pools[convention.key().unwrap_or_default()]).into_owned(),
    }
}

/// A function's convention and its role, unless it has the default one.
///
/// A word that nobody knows could also be a new attribute of the result. It counts as a convention if it is spelled
/// like one, or if there is no result.
pub fn of(module: &Module, symbol: &Symbol) -> Option<(Attr, Role)> {
    let pools = &module.pools;
    let (result, ..) = module.signature(symbol.ty)?;
    let mut unknown = None;
    for &attr in &pools[symbol.modifiers] {
        let (Attr::Word(word) | Attr::Spaced(word, _) | Attr::Applied(word, _)) = attr else { continue };
        if role_of_word(&pools[word]).is_none() {
            continue;
        }
        if let Some(number) = pools.convention_number(attr) {
            return Some((attr, role_of_number(number)));
        }
        if result == TypeId::VOID || pools.is_calling_convention(attr) || pools[word].ends_with(b"_kernel") {
            unknown = Some((attr, Role::Unknown));
        }
    }
    unknown
}
