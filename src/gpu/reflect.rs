//! `__nvvm_reflect`, through which NVIDIA's libdevice asks how it is compiled.

use crate::ir::{Module, Symbol, Value};
use crate::llvm::intrinsics::Intrinsic;

pub const ARCHITECTURE: &str = "__CUDA_ARCH";
pub const FLUSH: &str = "__CUDA_FTZ";
pub const PRECISE_SQRT: &str = "__CUDA_PREC_SQRT";
pub const PRECISE_DIVISION: &str = "__CUDA_PREC_DIV";

pub const KEYS: [&str; 4] = [ARCHITECTURE, FLUSH, PRECISE_SQRT, PRECISE_DIVISION];

pub const FLUSH_FLAG: &str = "nvvm-reflect-ftz";
pub const PRECISE_SQRT_FLAG: &str = "nvvm-reflect-prec-sqrt";

pub fn is_query(module: &Module, callee: Value) -> bool {
    matches!(module.callee_name(callee), b"__nvvm_reflect" | b"__nvvm_reflect_ocl")
        || module.callee_intrinsic(callee) == Some(Intrinsic::NvvmReflect)
}

/// Whether a function only moves a pointer to the generic address space, as old code does with a key.
pub fn is_pointer_conversion(module: &Module, callee: Value) -> bool {
    matches!(
        module.callee_intrinsic(callee),
        Some(Intrinsic::NvvmPtrConstantToGen | Intrinsic::NvvmPtrGlobalToGen)
    )
}

/// The value of `__CUDA_ARCH` for a processor: 900 for `sm_90` and for `sm_90a`.
pub fn architecture_number(processor: &[u8]) -> Option<i64> {
    let version = std::str::from_utf8(processor).ok()?.strip_prefix("sm_")?;
    let digits = version.strip_suffix(['a', 'f']).unwrap_or(version);
    let number: u16 = digits.parse().ok()?;
    digits
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then_some(i64::from(number) * 10)
}

/// What a module's own flags and attributes answer.
pub struct Answers {
    /// The architecture, if all functions that name one agree.
    architecture: Option<i64>,
}

impl Answers {
    pub fn of(module: &Module) -> Self {
        let mut named = module
            .symbols
            .iter()
            .filter_map(|(_, symbol)| own_architecture(module, symbol));
        let first = named.next();
        Self {
            architecture: if named.all(|other| Some(other) == first) {
                first
            } else {
                None
            },
        }
    }

    /// Like LLVM, it answers 0 to a key that nothing sets. An architecture that nothing names has no answer.
    pub fn get(&self, module: &Module, asker: &Symbol, key: &[u8]) -> Option<i64> {
        if key == ARCHITECTURE.as_bytes() {
            return own_architecture(module, asker).or(self.architecture);
        }
        let flag = match std::str::from_utf8(key) {
            Ok(FLUSH) => module.flag(FLUSH_FLAG),
            Ok(PRECISE_SQRT) => module.flag(PRECISE_SQRT_FLAG),
            _ => None,
        };
        match flag {
            Some(value) => module.pools.as_int(value)?.try_into().ok(),
            None => Some(0),
        }
    }
}

fn own_architecture(module: &Module, symbol: &Symbol) -> Option<i64> {
    architecture_number(module.string_attr(symbol, super::processor::PROCESSOR)?)
}
