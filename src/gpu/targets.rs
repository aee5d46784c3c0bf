//! Families of targets, and what each gives a module without a link.

use crate::ir::Module;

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
        let triple = &module.pools[module.header.triple.unwrap_or_default()];
        let starts_with = |starts: &[&str]| starts.iter().any(|start| triple.starts_with(start.as_bytes()));
        if triple.is_empty() {
            Self::Unstated
        } else if starts_with(&["spir", "igil", "genx"]) {
            Self::Spir
        } else if starts_with(&["nvptx"]) {
            Self::Nvptx
        } else if starts_with(&["amdgcn", "amdgpu", "r600"]) {
            Self::Amdgpu
        } else {
            Self::Other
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
