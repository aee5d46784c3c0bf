//! Questions about a module.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use crate::arguments::{Text, array, cleared, required};
use crate::error::{Error, Failure, guarded};
use crate::jobs::Module;
use crate::memory::give;
use crate::options::{Options, or_default};
use crate::report::{Warning, warning};

/// Every symbol of a module.
#[repr(C)]
pub struct Symbols {
    items: *const *const Symbol,
    count: usize,
    warnings: *const *const Warning,
    warning_count: usize,
}

/// A symbol, whether it stays, and how large it is.
#[repr(C)]
pub struct Symbol {
    name: *const c_char,
    /// `function`, `variable`, `alias` or `ifunc`.
    kind: *const c_char,
    linkage: *const c_char,
    /// Why it is a root, such as `kernel`, or NULL.
    root_reason: *const c_char,
    line: u32,
    is_definition: bool,
    is_kernel: bool,
    /// Whether `dce` would keep it.
    is_live: bool,
    /// Whether live code needs it and nothing defines it.
    is_undefined: bool,
    own_instructions: u64,
    own_bytes: u64,
    /// With all that would die without it.
    retained_instructions: u64,
    retained_bytes: u64,
}

/// How a root reaches a symbol.
#[repr(C)]
pub struct Path {
    root: *const c_char,
    reason: *const c_char,
    /// Each symbol after the root.
    steps: *const *const Use,
    step_count: usize,
}

/// A symbol on a path, and how and where the one before it uses it.
#[repr(C)]
pub struct Use {
    symbol: *const c_char,
    kind: *const c_char,
    line: u32,
}

/// Describes every symbol.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_symbols(
    module: Option<&Module>,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Symbols>>,
) -> *mut Error {
    guarded(|| {
        let (result, Module(module)) = (required(cleared(result), "result")?, required(module, "module")?);
        let analysis = module.analyze(&or_default(options).job)?;
        *result = give(|store| Symbols {
            items: store.list(module.symbols(), |symbol, store| Symbol {
                name: store.string(symbol.name()),
                kind: store.string(symbol.kind().name()),
                linkage: store.string(symbol.linkage().name()),
                root_reason: analysis.root_reason(symbol).map_or(ptr::null(), |reason| store.string(reason.name())),
                line: symbol.line(),
                is_definition: symbol.is_definition(),
                is_kernel: analysis.is_kernel(symbol),
                is_live: analysis.is_live(symbol),
                is_undefined: analysis.is_undefined(symbol),
                own_instructions: analysis.own_size(symbol).instructions,
                own_bytes: analysis.own_size(symbol).bytes,
                retained_instructions: analysis.retained_size(symbol).instructions,
                retained_bytes: analysis.retained_size(symbol).bytes,
            }),
            count: module.symbols().count(),
            warnings: store.list(analysis.warnings(), warning),
            warning_count: analysis.warnings().len(),
        });
        Ok(())
    })
}

/// Finds a shortest path from a root to the symbol of this name. The result is NULL if the symbol is dead.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_why(
    module: Option<&Module>,
    name: Text,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Path>>,
) -> *mut Error {
    guarded(|| {
        let (result, Module(module)) = (required(cleared(result), "result")?, required(module, "module")?);
        let name = name.get("name")?;
        let symbol = module.symbol(name).ok_or_else(|| Failure::Argument(format!("there is no symbol `{name}`")))?;
        let Some(path) = module.analyze(&or_default(options).job)?.why(symbol) else { return Ok(()) };
        *result = give(|store| Path {
            root: store.string(path.root.name()),
            reason: store.string(path.reason.name()),
            steps: store.list(&path.steps, |step, store| Use {
                symbol: store.string(step.symbol.name()),
                kind: store.string(step.kind.name()),
                line: step.line,
            }),
            step_count: path.steps.len(),
        });
        Ok(())
    })
}

/// Fails if live code needs a symbol that nothing defines, and that matches no glob of `allowed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_module_require_defined(
    module: Option<&Module>,
    allowed: *const Text,
    allowed_count: usize,
    options: Option<&Options>,
) -> *mut Error {
    guarded(|| {
        // SAFETY: the caller promises an array of this length.
        let allowed = unsafe { array(allowed, allowed_count, "allowed") }?;
        let allowed: Result<Vec<_>, _> = allowed.iter().map(|glob| glob.get("allowed[i]").map(Into::into)).collect();
        Ok(required(module, "module")?.0.require_defined(&allowed?, &or_default(options).job)?)
    })
}
