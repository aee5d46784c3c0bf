//! The target triple, parsed once, as far as it decides what code means.

use std::fmt;

use super::string;

/// A family of instruction sets. Each covers its 32-bit and its 64-bit members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// There is no triple, or it names no machine.
    Unstated,
    Spir,
    Nvptx,
    Amdgpu,
    R600,
    X86,
    Arm,
    AArch64,
    RiscV,
    PowerPc,
    Hexagon,
    Msp430,
    Avr,
    Other,
}

/// The ways in which a part of a triple can start to say one thing.
struct Spellings<T> {
    meaning: T,
    prefixes: &'static [&'static str],
}

/// What the first row that matches `part` means.
fn meaning_of<T: Copy>(part: &[u8], table: &[Spellings<T>]) -> Option<T> {
    let row = table
        .iter()
        .find(|row| row.prefixes.iter().any(|prefix| part.starts_with(prefix.as_bytes())))?;
    Some(row.meaning)
}

/// For the first part of a triple.
const ARCHITECTURES: &[Spellings<Architecture>] = &[
    Spellings {
        meaning: Architecture::Spir,
        prefixes: &["spir", "igil", "genx"],
    },
    Spellings {
        meaning: Architecture::Nvptx,
        prefixes: &["nvptx"],
    },
    Spellings {
        meaning: Architecture::Amdgpu,
        prefixes: &["amdgcn", "amdgpu"],
    },
    Spellings {
        meaning: Architecture::R600,
        prefixes: &["r600"],
    },
    Spellings {
        meaning: Architecture::X86,
        prefixes: &["x86", "amd64", "i386", "i486", "i586", "i686", "i786", "i886", "i986"],
    },
    Spellings {
        meaning: Architecture::AArch64,
        prefixes: &["aarch64", "arm64"],
    },
    Spellings {
        meaning: Architecture::Arm,
        prefixes: &["arm", "thumb"],
    },
    Spellings {
        meaning: Architecture::RiscV,
        prefixes: &["riscv"],
    },
    Spellings {
        meaning: Architecture::PowerPc,
        prefixes: &["powerpc", "ppc"],
    },
    Spellings {
        meaning: Architecture::Hexagon,
        prefixes: &["hexagon"],
    },
    Spellings {
        meaning: Architecture::Msp430,
        prefixes: &["msp430"],
    },
    Spellings {
        meaning: Architecture::Avr,
        prefixes: &["avr"],
    },
    Spellings {
        meaning: Architecture::Unstated,
        prefixes: &["unknown", "le32", "le64"],
    },
];

/// An operating system or a GPU runtime that has conventions of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    Windows,
    Darwin,
    AmdHsa,
    AmdPal,
    Mesa3d,
    Cuda,
    NvidiaOpenCl,
}

/// For a later part of a triple, in which a version may follow.
const SYSTEMS: &[Spellings<System>] = &[
    Spellings {
        meaning: System::Linux,
        prefixes: &["linux"],
    },
    Spellings {
        meaning: System::Windows,
        prefixes: &["windows", "win32", "mingw32"],
    },
    Spellings {
        meaning: System::Darwin,
        prefixes: &["darwin", "macos", "ios"],
    },
    Spellings {
        meaning: System::AmdHsa,
        prefixes: &["amdhsa"],
    },
    Spellings {
        meaning: System::AmdPal,
        prefixes: &["amdpal"],
    },
    Spellings {
        meaning: System::Mesa3d,
        prefixes: &["mesa3d"],
    },
    Spellings {
        meaning: System::Cuda,
        prefixes: &["cuda"],
    },
    Spellings {
        meaning: System::NvidiaOpenCl,
        prefixes: &["nvcl"],
    },
];

#[derive(Clone, Debug)]
pub struct Triple {
    /// As it was written.
    text: Vec<u8>,
    pub architecture: Architecture,
    pub system: Option<System>,
    /// Whether it names the 64-bit member of its family.
    pub is_64_bit: bool,
    /// Whether it names SPIR or SPIR-V itself, and not one of the targets that Intel's compiler lowers them to.
    pub is_spir_or_spirv: bool,
    processor: Option<String>,
}

impl Triple {
    pub const EMPTY: Self = Self {
        text: Vec::new(),
        architecture: Architecture::Unstated,
        system: None,
        is_64_bit: false,
        is_spir_or_spirv: false,
        processor: None,
    };

    pub fn parse(text: &[u8]) -> Self {
        if text.is_empty() {
            return Self::EMPTY;
        }
        let first = parts(text).next().unwrap_or_default();
        let architecture = meaning_of(first, ARCHITECTURES).unwrap_or(Architecture::Other);
        Self {
            text: text.to_vec(),
            architecture,
            // Compilers leave out the vendor at will, so the system may be any later part.
            system: parts(text).skip(1).find_map(|part| meaning_of(part, SYSTEMS)),
            is_64_bit: architecture == Architecture::Amdgpu || memchr::memmem::find(first, b"64").is_some(),
            is_spir_or_spirv: first.starts_with(b"spir"),
            processor: amd_processor(first),
        }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The processor that it names, as only the triples that LLVM 23 brought for AMDGPU do.
    pub fn processor(&self) -> Option<&[u8]> {
        self.processor.as_deref().map(str::as_bytes)
    }

    /// Whether it starts with `amdgpu`, which the releases before 23 do not know.
    pub fn has_later_amd_name(&self) -> bool {
        self.text.starts_with(b"amdgpu")
    }

    /// The same triple with another first part.
    pub fn with_architecture(&self, name: &str) -> Self {
        let first = parts(&self.text).next().unwrap_or_default();
        Self::parse(&[name.as_bytes(), &self.text[first.len()..]].concat())
    }

    /// The text of the architecture, the vendor and the system.
    pub fn without_environment(&self) -> Vec<u8> {
        parts(&self.text).take(3).collect::<Vec<_>>().join(&b'-')
    }

    /// Whether both name one family, in any width.
    pub fn has_architecture_of(&self, other: &Self) -> bool {
        self.architecture == other.architecture
            && (self.architecture != Architecture::Other || parts(&self.text).next() == parts(&other.text).next())
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&string::lossy(&self.text))
    }
}

/// `gfx90a` for `amdgpu9.0a`, `gfx9-4-generic` for `amdgpu9.4`, and `gfx11-generic` for `amdgpu11`.
fn amd_processor(architecture: &[u8]) -> Option<String> {
    const FIRST_GENERIC_MAJOR: u32 = 9;
    let version = std::str::from_utf8(architecture).ok()?.strip_prefix("amdgpu")?;
    let (major, rest) = version.split_once('.').unwrap_or((version, ""));
    let major: u32 = major.parse().ok()?;
    match rest.len() {
        0 if major < FIRST_GENERIC_MAJOR => None,
        0 => Some(format!("gfx{major}-generic")),
        1 => Some(format!("gfx{major}-{rest}-generic")),
        _ => Some(format!("gfx{major}{rest}")),
    }
}

fn parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'-')
}
