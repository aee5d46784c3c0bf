//! The calling conventions that LLVM has names for.

use super::{Attr, Pools};

/// Name, number, and the first release that has the name.
#[rustfmt::skip]
pub const NAMED: &[(&str, u32, u8)] = &[
    ("spir_func", 75, 7), ("spir_kernel", 76, 7), ("fastcc", 8, 7), ("amdgpu_kernel", 91, 7), ("ptx_kernel", 71, 7),
    ("ptx_device", 72, 7), ("ccc", 0, 7), ("coldcc", 9, 7), ("ghccc", 10, 7), ("cc11", 11, 7), ("anyregcc", 13, 7),
    ("preserve_mostcc", 14, 7), ("preserve_allcc", 15, 7), ("swiftcc", 16, 7), ("cxx_fast_tlscc", 17, 7),
    ("tailcc", 18, 10), ("cfguard_checkcc", 19, 10), ("swifttailcc", 20, 13), ("preserve_nonecc", 21, 19),
    ("x86_stdcallcc", 64, 7), ("x86_fastcallcc", 65, 7), ("arm_apcscc", 66, 7), ("arm_aapcscc", 67, 7),
    ("arm_aapcs_vfpcc", 68, 7), ("msp430_intrcc", 69, 7), ("x86_thiscallcc", 70, 7), ("intel_ocl_bicc", 77, 7),
    ("x86_64_sysvcc", 78, 7), ("win64cc", 79, 7), ("x86_vectorcallcc", 80, 7), ("hhvmcc", 81, 7), ("hhvm_ccc", 82, 7),
    ("x86_intrcc", 83, 7), ("avr_intrcc", 84, 7), ("avr_signalcc", 85, 7), ("amdgpu_vs", 87, 7), ("amdgpu_gs", 88, 7),
    ("amdgpu_ps", 89, 7), ("amdgpu_cs", 90, 7), ("x86_regcallcc", 92, 7), ("amdgpu_hs", 93, 7), ("amdgpu_ls", 95, 7),
    ("amdgpu_es", 96, 7), ("aarch64_vector_pcs", 97, 8), ("aarch64_sve_vector_pcs", 98, 10), ("amdgpu_gfx", 100, 12),
    ("aarch64_sme_preservemost_from_x0", 102, 16), ("aarch64_sme_preservemost_from_x2", 103, 16),
    ("amdgpu_cs_chain", 104, 17), ("amdgpu_cs_chain_preserve", 105, 17), ("m68k_rtdcc", 106, 18), ("graalcc", 107, 18),
    ("riscv_vector_cc", 110, 19), ("aarch64_sme_preservemost_from_x1", 111, 19), ("amdgpu_gfx_whole_wave", 124, 22),
    ("cheriot_compartmentcallcc", 125, 22), ("cheriot_compartmentcalleecc", 126, 22),
    ("cheriot_librarycallcc", 127, 22),
    // No release is given these by name: the first is gone from the later ones, and the others are never printed.
    ("webkit_jscc", 12, u8::MAX), ("m68k_intrcc", 101, u8::MAX), ("riscv_vls_cc", FIRST_VECTOR_LENGTH, u8::MAX),
];

/// `riscv_vls_cc(32)`. Each doubling of the length adds one.
const FIRST_VECTOR_LENGTH: u32 = 112;

pub fn number_named(word: &[u8]) -> Option<u32> {
    NAMED.iter().find(|(name, ..)| name.as_bytes() == word).map(|&(_, number, _)| number)
}

pub fn name_of(number: u32) -> Option<&'static str> {
    NAMED.iter().find(|(_, known, _)| *known == number).map(|&(name, ..)| name)
}

impl Pools {
    /// The number of a calling convention, however it is written: `ptx_kernel`, `cc 71` or `cc71`.
    pub fn convention_number(&self, attr: Attr) -> Option<u32> {
        match attr {
            Attr::Spaced(word, number) if self.is(word, "cc") => self.as_u64(number)?.try_into().ok(),
            Attr::Word(word) => match &self[word] {
                [b'c', b'c', digits @ ..] if digits != b"c" => std::str::from_utf8(digits).ok()?.parse().ok(),
                name => number_named(name),
            },
            Attr::Applied(word, _) if number_named(&self[word]) == Some(FIRST_VECTOR_LENGTH) => {
                Some(FIRST_VECTOR_LENGTH + self.number_in(attr)?.checked_ilog2()?.checked_sub(5)?)
            }
            _ => None,
        }
    }

    /// A convention as a release spells it. The default one has no word.
    pub fn convention(&mut self, number: u32, release: u8) -> Option<Attr> {
        match NAMED.iter().find(|&&(_, known, since)| known == number && since <= release) {
            _ if number == 0 => None,
            Some((name, ..)) => Some(self.word(name)),
            None => Some(self.word(&format!("cc{number}"))),
        }
    }
}
