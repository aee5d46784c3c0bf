//! `__nvvm_reflect`, through which NVIDIA's libdevice asks how it is compiled.

use crate::ir::{Module, Symbol};

pub const ARCHITECTURE: &str = "__CUDA_ARCH";
pub const FLUSH: &str = "__CUDA_FTZ";
pub const PRECISE_SQRT: &str = "__CUDA_PREC_SQRT";
pub const PRECISE_DIVISION: &str = "__CUDA_PREC_DIV";

pub const KEYS: [&str; 4] = [ARCHITECTURE, FLUSH, PRECISE_SQRT, PRECISE_DIVISION];

pub const FLUSH_FLAG: &str = "nvvm-reflect-ftz";
pub const PRECISE_SQRT_FLAG: &str = "nvvm-reflect-prec-sqrt";

/// The keys that a module flag answers.
const FLAGS: [(&str, &str); 2] = [(FLUSH, FLUSH_FLAG), (PRECISE_SQRT, PRECISE_SQRT_FLAG)];

pub fn is_query(name: &[u8]) -> bool {
    matches!(name, b"__nvvm_reflect" | b"__nvvm_reflect_ocl" | b"llvm.nvvm.reflect")
        || name.starts_with(b"llvm.nvvm.reflect.")
}

/// Whether a function only moves a pointer to the generic address space, as old code does with a key.
pub fn is_pointer_conversion(name: &[u8]) -> bool {
    name.starts_with(b"llvm.nvvm.ptr.constant.to.gen") || name.starts_with(b"llvm.nvvm.ptr.global.to.gen")
}

/// The value of `__CUDA_ARCH` for a processor: 900 for `sm_90` and for `sm_90a`.
pub fn architecture_number(processor: &[u8]) -> Option<i64> {
    let version = std::str::from_utf8(processor).ok()?.strip_prefix("sm_")?;
    let digits = version.strip_suffix(['a', 'f']).unwrap_or(version);
    let number: u16 = digits.parse().ok()?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(i64::from(number) * 10)
}

/// What a module's own flags and attributes answer.
pub struct Answers {
    /// The architecture, if all functions that name one agree.
    architecture: Option<i64>,
}

impl Answers {
    pub fn of(module: &Module) -> Self {
        let mut named = module.symbols.iter().filter_map(|(_, symbol)| own_architecture(module, symbol));
        let first = named.next();
        Self { architecture: if named.all(|other| Some(other) == first) { first } else { None } }
    }

    /// Like LLVM, it answers 0 to a key that nothing sets. An architecture that nothing names has no answer.
    pub fn get(&self, module: &Module, asker: &Symbol, key: &[u8]) -> Option<i64> {
        if key == ARCHITECTURE.as_bytes() {
            return own_architecture(module, asker).or(self.architecture);
        }
        match FLAGS.iter().find(|(known, _)| known.as_bytes() == key).and_then(|(_, flag)| module.flag(flag)) {
            Some(value) => module.pools.as_int(value)?.try_into().ok(),
            None => Some(0),
        }
    }
}

fn own_architecture(module: &Module, symbol: &Symbol) -> Option<i64> {
    architecture_number(module.string_attr(symbol, super::processor::PROCESSOR)?)
}
