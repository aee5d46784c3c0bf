//! Errors, and the guard that makes one of a panic.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use llpost::ErrorKind;

use crate::memory::{Store, give};

/// Why a call failed.
#[repr(C)]
pub struct Error {
    /// `syntax`, `bitcode`, `format`, `limit`, `argument`, `link`, `unsupported` or `invalid`; later releases may add
    /// more. `internal` is a bug in llpost, after which a module that the call could change is only good for freeing.
    kind: *const c_char,
    /// `file:line:column: message`, without the place if it has none.
    text: *const c_char,
    /// The message alone.
    message: *const c_char,
    /// The name of the input at fault, or NULL.
    file: *const c_char,
    /// From 1, or 0 if it has no place.
    line: u32,
    /// In characters, from 1, or 0 if it has no place.
    column: u32,
    /// Further faults that the same call found, as llpost_module_verify does.
    others: *const *const Error,
    other_count: usize,
}

impl Error {
    fn new(kind: &str, message: &str, store: &mut Store) -> Self {
        let (kind, message) = (store.string(kind), store.string(message));
        Self {
            kind,
            text: message,
            message,
            file: ptr::null(),
            line: 0,
            column: 0,
            others: ptr::null(),
            other_count: 0,
        }
    }

    fn of(error: &llpost::Error, store: &mut Store) -> Self {
        let (others, other_count) = store.counted(error.faults().skip(1), Self::of);
        let place = error.location();
        Self {
            text: store.string(error.to_string()),
            file: store.optional_string(place.map(|place| &place.file)),
            line: place.map_or(0, |place| place.line),
            column: place.map_or(0, |place| place.column),
            others,
            other_count,
            ..Self::new(error.kind().name(), error.message(), store)
        }
    }
}

pub enum Failure {
    Library(llpost::Error),
    Argument(String),
    Panic(String),
}

impl From<llpost::Error> for Failure {
    fn from(error: llpost::Error) -> Self {
        Self::Library(error)
    }
}

/// Runs the body of an exported function.
pub fn guarded(body: impl FnOnce() -> Result<(), Failure>) -> *mut Error {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let reason = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Panic(format!(
            "a bug in llpost: {}",
            reason.unwrap_or("a panic")
        )))
    });
    let Err(failure) = result else { return ptr::null_mut() };
    give(|store| match &failure {
        Failure::Library(error) => Error::of(error, store),
        Failure::Argument(message) => Error::new(ErrorKind::Argument.name(), message, store),
        Failure::Panic(message) => Error::new("internal", message, store),
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::guarded(|| panic!("oh no"));
        // SAFETY: the error and its strings live until it is freed, which happens last.
        unsafe {
            assert_eq!(CStr::from_ptr((*error).kind), c"internal");
            assert_eq!(CStr::from_ptr((*error).text), c"a bug in llpost: oh no");
            crate::memory::llpost_free(error.cast());
        }
    }
}
