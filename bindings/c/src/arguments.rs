//! Checks of what C passes in.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::error::Failure;

/// UTF-8 that ends in a zero byte.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn optional(&self, name: &str) -> Result<Option<&str>, Failure> {
        // SAFETY: only C can make this type, and it promises a terminated string that outlives the call.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose()
            .map_err(|_| Failure::Argument(format!("`{name}` is not UTF-8")))
    }

    pub fn get(&self, name: &str) -> Result<&str, Failure> {
        required(self.optional(name)?, name)
    }

    /// The symbol that it names.
    pub fn symbol_in<'m>(&self, module: &'m llpost::Module, name: &str) -> Result<llpost::Symbol<'m>, Failure> {
        let wanted = self.get(name)?;
        module
            .symbol(wanted)
            .ok_or_else(|| Failure::Argument(format!("there is no symbol `{wanted}`")))
    }
}

pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::Argument(format!("`{name}` is null")))
}

/// Where a result goes, set to null so that the caller can free it whatever happens.
pub fn cleared<T>(place: Option<&mut MaybeUninit<*mut T>>) -> Option<&mut *mut T> {
    place.map(|place| place.write(ptr::null_mut()))
}

/// # Safety
/// `start` is null, or points at `count` elements that outlive `'a`.
pub unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    let start = required((!start.is_null()).then_some(start), name)?;
    // SAFETY: it is not null, and the caller promises the rest.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// The objects in an array of pointers, of which none may be null.
///
/// # Safety
/// As [`array`].
pub unsafe fn objects<'a, T>(start: *const Option<&'a T>, count: usize, name: &str) -> Result<Vec<&'a T>, Failure> {
    // SAFETY: the caller makes the same promise.
    let pointers = unsafe { array(start, count, name) }?;
    required(pointers.iter().copied().collect(), &format!("{name}[i]"))
}

/// Copies of the strings in an array.
///
/// # Safety
/// As [`array`].
pub unsafe fn strings(start: *const Text, count: usize, name: &str) -> Result<Vec<String>, Failure> {
    // SAFETY: the caller makes the same promise.
    let (texts, element) = (unsafe { array(start, count, name) }?, format!("{name}[i]"));
    texts.iter().map(|text| text.get(&element).map(String::from)).collect()
}
