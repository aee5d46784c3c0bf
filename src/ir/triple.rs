//! The target triple, as far as it decides what code means.

use super::Module;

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

/// How the first part of a triple starts. The first row that fits counts.
const ARCHITECTURES: &[(&str, Architecture)] = &[
    ("spir", Architecture::Spir),
    ("igil", Architecture::Spir),
    ("genx", Architecture::Spir),
    ("nvptx", Architecture::Nvptx),
    ("amdgcn", Architecture::Amdgpu),
    ("amdgpu", Architecture::Amdgpu),
    ("r600", Architecture::R600),
    ("x86_64", Architecture::X86),
    ("amd64", Architecture::X86),
    ("i386", Architecture::X86),
    ("i486", Architecture::X86),
    ("i586", Architecture::X86),
    ("i686", Architecture::X86),
    ("aarch64", Architecture::AArch64),
    ("arm64", Architecture::AArch64),
    ("arm", Architecture::Arm),
    ("thumb", Architecture::Arm),
    ("riscv", Architecture::RiscV),
    ("powerpc", Architecture::PowerPc),
    ("ppc", Architecture::PowerPc),
    ("hexagon", Architecture::Hexagon),
    ("msp430", Architecture::Msp430),
    ("avr", Architecture::Avr),
    ("unknown", Architecture::Unstated),
    ("le32", Architecture::Unstated),
    ("le64", Architecture::Unstated),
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

/// How a later part of a triple starts; a version may follow.
const SYSTEMS: &[(&str, System)] = &[
    ("linux", System::Linux),
    ("windows", System::Windows),
    ("win32", System::Windows),
    ("mingw32", System::Windows),
    ("darwin", System::Darwin),
    ("macos", System::Darwin),
    ("ios", System::Darwin),
    ("amdhsa", System::AmdHsa),
    ("amdpal", System::AmdPal),
    ("mesa3d", System::Mesa3d),
    ("cuda", System::Cuda),
    ("nvcl", System::NvidiaOpenCl),
];

#[derive(Clone, Copy, Debug)]
pub struct Triple<'a> {
    pub text: &'a [u8],
    pub architecture: Architecture,
}

impl<'a> Triple<'a> {
    pub fn parse(text: &'a [u8]) -> Self {
        let architecture = match ARCHITECTURES.iter().find(|(start, _)| text.starts_with(start.as_bytes())) {
            Some(&(_, architecture)) => architecture,
            None if text.is_empty() => Architecture::Unstated,
            None => Architecture::Other,
        };
        Self { text, architecture }
    }

    fn parts(self) -> impl Iterator<Item = &'a [u8]> {
        self.text.split(|&byte| byte == b'-')
    }

    /// Such as `nvptx64` or `thumbv6m`.
    fn architecture_name(self) -> &'a [u8] {
        self.parts().next().unwrap_or_default()
    }

    /// Whether both name one family, in any width.
    pub fn has_architecture_of(self, other: Self) -> bool {
        self.architecture == other.architecture
            && (self.architecture != Architecture::Other || self.architecture_name() == other.architecture_name())
    }

    /// Whether it names the 64-bit member of its family.
    pub fn is_64_bit(self) -> bool {
        self.architecture == Architecture::Amdgpu || memchr::memmem::find(self.architecture_name(), b"64").is_some()
    }

    /// Compilers leave out the vendor at will, so the system may be any later part.
    pub fn system(self) -> Option<System> {
        for part in self.parts().skip(1) {
            if let Some(&(_, system)) = SYSTEMS.iter().find(|(start, _)| part.starts_with(start.as_bytes())) {
                return Some(system);
            }
        }
        None
    }
}

impl Module {
    pub fn triple(&self) -> Triple<'_> {
        Triple::parse(&self.pools[self.header.triple.unwrap_or_default()])
    }
}
