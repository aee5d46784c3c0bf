//! How a function treats denormal numbers, in the spelling of any release from 11.

use super::{Attr, AttrKind, AttrList, Module, Pools, Symbol};
use crate::llvm::{DENORMAL_FP_MATH, DENORMAL_FP_MATH_F32, DenormalMode};

/// The modes of some types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DenormalModes {
    pub output: DenormalMode,
    pub input: DenormalMode,
}

impl DenormalModes {
    pub const IEEE: Self = Self::both(DenormalMode::Ieee);
    /// What GPUs do when they flush denormals to zero.
    pub const FLUSH: Self = Self::both(DenormalMode::PreserveSign);

    pub const fn both(mode: DenormalMode) -> Self {
        Self {
            output: mode,
            input: mode,
        }
    }

    fn from_bits(bits: u64) -> Self {
        Self {
            output: DenormalMode::ALL[bits as usize & 3],
            input: DenormalMode::ALL[(bits >> 2) as usize & 3],
        }
    }

    fn bits(self) -> u64 {
        self.output.code() | self.input.code() << 2
    }

    /// Reads `preserve-sign,ieee`, or one word for both.
    fn from_string(text: &[u8]) -> Option<Self> {
        let mut modes = text.split(|&byte| byte == b',').map(|word| {
            DenormalMode::ALL
                .iter()
                .copied()
                .find(|mode| mode.row().old_word.as_bytes() == word)
        });
        let output = modes.next()??;
        let input = modes.next().unwrap_or(Some(output))?;
        Some(Self { output, input })
    }

    fn as_string(self) -> String {
        format!("{},{}", self.output.row().old_word, self.input.row().old_word)
    }
}

/// LLVM's `DenormalFPEnv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DenormalEnv {
    /// For all types but `float`.
    pub default: DenormalModes,
    pub float: DenormalModes,
}

impl DenormalEnv {
    /// What a function has that states nothing.
    pub const IEEE: Self = Self {
        default: DenormalModes::IEEE,
        float: DenormalModes::IEEE,
    };

    pub fn from_bits(bits: u64) -> Self {
        Self {
            default: DenormalModes::from_bits(bits),
            float: DenormalModes::from_bits(bits >> 4),
        }
    }

    /// The number of the attribute `denormal_fpenv`.
    pub fn bits(self) -> u64 {
        self.default.bits() | self.float.bits() << 4
    }

    pub fn modes(self) -> [DenormalMode; 4] {
        [
            self.default.output,
            self.default.input,
            self.float.output,
            self.float.input,
        ]
    }

    /// What a function states, if anything.
    pub fn of(module: &Module, function: &Symbol) -> Option<Self> {
        Self::stated_by(&module.pools, module.expanded(function.attrs()))
    }

    pub fn stated_by(pools: &Pools, attrs: impl Iterator<Item = Attr>) -> Option<Self> {
        let (mut default, mut float) = (None, None);
        for attr in attrs {
            match attr {
                Attr::Int(AttrKind::DenormalFpEnv, bits) => return Some(Self::from_bits(bits)),
                Attr::String(key, Some(value)) if pools.is(key, DENORMAL_FP_MATH) => {
                    default = DenormalModes::from_string(&pools[value]);
                }
                Attr::String(key, Some(value)) if pools.is(key, DENORMAL_FP_MATH_F32) => {
                    float = DenormalModes::from_string(&pools[value]);
                }
                _ => {}
            }
        }
        Some(Self {
            float: float.or(default)?,
            default: default.unwrap_or(DenormalModes::IEEE),
        })
    }

    /// Whether an attribute is one of those that state the modes.
    pub fn is_stated_by(pools: &Pools, attr: Attr) -> bool {
        match attr {
            Attr::String(key, _) => pools.is_any(key, &[DENORMAL_FP_MATH, DENORMAL_FP_MATH_F32]),
            _ => attr.is(AttrKind::DenormalFpEnv),
        }
    }

    /// Gives a function these modes as `denormal_fpenv`, which only LLVM 23 and later read.
    pub fn set_as_attribute(self, attrs: &mut AttrList) {
        attrs.remove_if(Self::is_stated_by);
        if self != Self::IEEE {
            attrs.push(Attr::Int(AttrKind::DenormalFpEnv, self.bits()));
        }
    }

    /// Gives a function these modes as string attributes.
    pub fn set_as_strings(self, attrs: &mut AttrList) {
        attrs.remove(AttrKind::DenormalFpEnv.word());
        for (key, modes, implied) in [
            (DENORMAL_FP_MATH, self.default, DenormalModes::IEEE),
            (DENORMAL_FP_MATH_F32, self.float, self.default),
        ] {
            if modes == implied {
                attrs.remove(key);
            } else {
                attrs.set(key, modes.as_string().as_bytes());
            }
        }
    }
}
