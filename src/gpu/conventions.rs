//! Calling conventions, and what each says about who calls a function.

use crate::ir::{Attr, Attrs, Module, Pools, Symbol, TypeId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Other code calls the function.
    #[default]
    Ordinary,
    Kernel,
    Shader,
    Unknown,
}

/// Each convention that LLVM names, with its number.
const CONVENTIONS: &[(&str, i128, Role)] = &[
    ("spir_func", 75, Role::Ordinary),
    ("fastcc", 8, Role::Ordinary),
    ("spir_kernel", 76, Role::Kernel),
    ("amdgpu_kernel", 91, Role::Kernel),
    ("ptx_kernel", 71, Role::Kernel),
    ("amdgpu_vs", 87, Role::Shader),
    ("amdgpu_gs", 88, Role::Shader),
    ("amdgpu_ps", 89, Role::Shader),
    ("amdgpu_cs", 90, Role::Shader),
    ("amdgpu_hs", 93, Role::Shader),
    ("amdgpu_ls", 95, Role::Shader),
    ("amdgpu_es", 96, Role::Shader),
    ("amdgpu_cs_chain", 104, Role::Shader),
    ("amdgpu_cs_chain_preserve", 105, Role::Shader),
    ("ccc", 0, Role::Ordinary),
    ("coldcc", 9, Role::Ordinary),
    ("ghccc", 10, Role::Ordinary),
    ("cc11", 11, Role::Ordinary),
    ("webkit_jscc", 12, Role::Ordinary),
    ("anyregcc", 13, Role::Ordinary),
    ("preserve_mostcc", 14, Role::Ordinary),
    ("preserve_allcc", 15, Role::Ordinary),
    ("swiftcc", 16, Role::Ordinary),
    ("cxx_fast_tlscc", 17, Role::Ordinary),
    ("tailcc", 18, Role::Ordinary),
    ("cfguard_checkcc", 19, Role::Ordinary),
    ("swifttailcc", 20, Role::Ordinary),
    ("preserve_nonecc", 21, Role::Ordinary),
    ("x86_stdcallcc", 64, Role::Ordinary),
    ("x86_fastcallcc", 65, Role::Ordinary),
    ("arm_apcscc", 66, Role::Ordinary),
    ("arm_aapcscc", 67, Role::Ordinary),
    ("arm_aapcs_vfpcc", 68, Role::Ordinary),
    ("msp430_intrcc", 69, Role::Ordinary),
    ("x86_thiscallcc", 70, Role::Ordinary),
    ("ptx_device", 72, Role::Ordinary),
    ("intel_ocl_bicc", 77, Role::Ordinary),
    ("x86_64_sysvcc", 78, Role::Ordinary),
    ("win64cc", 79, Role::Ordinary),
    ("x86_vectorcallcc", 80, Role::Ordinary),
    ("hhvmcc", 81, Role::Ordinary),
    ("hhvm_ccc", 82, Role::Ordinary),
    ("x86_intrcc", 83, Role::Ordinary),
    ("avr_intrcc", 84, Role::Ordinary),
    ("avr_signalcc", 85, Role::Ordinary),
    ("x86_regcallcc", 92, Role::Ordinary),
    ("aarch64_vector_pcs", 97, Role::Ordinary),
    ("aarch64_sve_vector_pcs", 98, Role::Ordinary),
    ("amdgpu_gfx", 100, Role::Ordinary),
    ("m68k_intrcc", 101, Role::Ordinary),
    ("aarch64_sme_preservemost_from_x0", 102, Role::Ordinary),
    ("aarch64_sme_preservemost_from_x2", 103, Role::Ordinary),
    ("m68k_rtdcc", 106, Role::Ordinary),
    ("graalcc", 107, Role::Ordinary),
    ("riscv_vector_cc", 110, Role::Ordinary),
    ("aarch64_sme_preservemost_from_x1", 111, Role::Ordinary),
    ("riscv_vls_cc", 112, Role::Ordinary),
    ("amdgpu_gfx_whole_wave", 124, Role::Ordinary),
    ("cheriot_compartmentcallcc", 125, Role::Ordinary),
    ("cheriot_compartmentcalleecc", 126, Role::Ordinary),
    ("cheriot_librarycallcc", 127, Role::Ordinary),
];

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
    let known = CONVENTIONS.iter().find(|(name, ..)| name.as_bytes() == word);
    Some(known.map_or(Role::Unknown, |&(.., role)| role))
}

fn row(pools: &Pools, attr: Attr) -> Option<&'static (&'static str, i128, Role)> {
    if let Some(wanted) = pools.convention_number(attr) {
        return CONVENTIONS.iter().find(|(_, number, _)| *number == wanted);
    }
    CONVENTIONS.iter().find(|(name, ..)| pools.attr_is(attr, &[name]))
}

/// The name of the convention among the leading words of a function or a call, however it is written.
pub fn name(pools: &Pools, modifiers: Attrs) -> String {
    let Some(attr) = pools[modifiers].iter().copied().find(|&attr| is_convention(pools, attr)) else {
        return "ccc".to_owned();
    };
    spell(pools, attr)
}

pub fn spell(pools: &Pools, convention: Attr) -> String {
    match (row(pools, convention), pools.convention_number(convention)) {
        (Some((name, ..)), _) => (*name).to_owned(),
        (None, Some(number)) => format!("cc {number}"),
        (None, None) => String::from_utf8_lossy(&pools[convention.key().unwrap_or_default()]).into_owned(),
    }
}

fn is_convention(pools: &Pools, attr: Attr) -> bool {
    pools.is_calling_convention(attr) || row(pools, attr).is_some()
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
        if let Some(&(.., role)) = row(pools, attr) {
            return Some((attr, role));
        }
        if result == TypeId::VOID || pools.is_calling_convention(attr) || pools[word].ends_with(b"_kernel") {
            unknown = Some((attr, Role::Unknown));
        }
    }
    unknown
}
