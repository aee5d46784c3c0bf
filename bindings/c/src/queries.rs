//! Questions about a module.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::arguments::{Text, cleared, required, strings};
use crate::error::{Error, guarded};
use crate::jobs::Module;
use crate::memory::{Store, give};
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

/// What uses a symbol.
#[repr(C)]
pub struct Users {
    items: *const *const Use,
    count: usize,
}

/// The symbol at one end of a use, and how and where the use happens.
#[repr(C)]
pub struct Use {
    symbol: *const c_char,
    kind: *const c_char,
    line: u32,
}

/// What differs between two modules.
#[repr(C)]
pub struct Differences {
    items: *const *const Difference,
    count: usize,
}

/// Something that only one of two modules has, or that they have in different forms.
#[repr(C)]
pub struct Difference {
    /// `@symbol`, `%type`, `$comdat`, `!list`, or `header` for the target and the module's assembly.
    subject: *const c_char,
    /// As in a unified diff, for a person to read.
    lines: *const *const c_char,
    line_count: usize,
    is_in_old: bool,
    is_in_new: bool,
}

impl Use {
    fn of(found: &llpost::Use, store: &mut Store) -> Self {
        Self {
            symbol: store.string(found.symbol.name()),
            kind: store.string(found.kind.name()),
            line: found.line,
        }
    }
}

/// Describes every symbol.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_symbols(
    module: Option<&Module>,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Symbols>>,
) -> *mut Error {
    guarded(|| {
        let (result, module) = (required(cleared(result), "result")?, required(module, "module")?.get());
        let analysis = module.analyze(&or_default(options).job)?;
        *result = give(|store| Symbols {
            items: store.list(module.symbols(), |symbol, store| Symbol {
                name: store.string(symbol.name()),
                kind: store.string(symbol.kind().name()),
                linkage: store.string(symbol.linkage().name()),
                root_reason: store.optional_string(analysis.root_reason(symbol).map(llpost::RootReason::name)),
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
        let (result, module) = (required(cleared(result), "result")?, required(module, "module")?.get());
        let symbol = name.symbol_in(module, "name")?;
        let Some(path) = module.analyze(&or_default(options).job)?.why(symbol) else {
            return Ok(());
        };
        *result = give(|store| Path {
            root: store.string(path.root.name()),
            reason: store.string(path.reason.name()),
            steps: store.list(&path.steps, Use::of),
            step_count: path.steps.len(),
        });
        Ok(())
    })
}

/// Lists what uses the symbol of this name, live or dead.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_users(
    module: Option<&Module>,
    name: Text,
    result: Option<&mut MaybeUninit<*mut Users>>,
) -> *mut Error {
    guarded(|| {
        let (result, module) = (required(cleared(result), "result")?, required(module, "module")?.get());
        let users = module
            .analyze(&llpost::Options::default())?
            .users(name.symbol_in(module, "name")?);
        *result = give(|store| Users {
            items: store.list(&users, Use::of),
            count: users.len(),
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
        let allowed = unsafe { strings(allowed, allowed_count, "allowed") }?;
        Ok(required(module, "module")?
            .get()
            .require_defined(&allowed, &or_default(options).job)?)
    })
}

/// Compares a module with a newer one, item by item. The numbering of values, nodes and attribute groups does not count.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_differences(
    module: Option<&Module>,
    newer: Option<&Module>,
    result: Option<&mut MaybeUninit<*mut Differences>>,
) -> *mut Error {
    guarded(|| {
        let result = required(cleared(result), "result")?;
        let found = required(module, "module")?
            .get()
            .differences(required(newer, "newer")?.get());
        *result = give(|store| Differences {
            items: store.list(&found, |difference, store| Difference {
                subject: store.string(&difference.subject),
                lines: store.strings(&difference.lines),
                line_count: difference.lines.len(),
                is_in_old: difference.is_in_old,
                is_in_new: difference.is_in_new,
            }),
            count: found.len(),
        });
        Ok(())
    })
}
