//! Families of targets, and what each gives a module without a link.

use crate::ir::{Architecture, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Spir,
    Nvptx,
    Amdgpu,
    /// The module has no triple.
    Unstated,
    Other,
}

impl Target {
    pub fn of(module: &Module) -> Self {
        match module.triple().architecture {
            Architecture::Unstated => Self::Unstated,
            Architecture::Spir => Self::Spir,
            Architecture::Nvptx => Self::Nvptx,
            Architecture::Amdgpu | Architecture::R600 => Self::Amdgpu,
            _ => Self::Other,
        }
    }

    pub fn may_be_spir(self) -> bool {
        matches!(self, Self::Spir | Self::Unstated)
    }

    /// The address space of a variable in global memory.
    pub fn global_space(self) -> u32 {
        u32::from(matches!(self, Self::Spir | Self::Nvptx | Self::Amdgpu))
    }

    /// Whether the back end or the driver answers a call of the function `name`.
    pub fn supplies(self, name: &[u8]) -> bool {
        let supplied: &[&str] = match self {
            Self::Nvptx => &["__nvvm_reflect", "__nvvm_reflect_ocl", "vprintf", "malloc", "free", "__assertfail"],
            Self::Amdgpu => &["printf"],
            Self::Spir | Self::Unstated | Self::Other => &[],
        };
        supplied.iter().any(|supplied| supplied.as_bytes() == name)
    }
}
