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
        text.transpose().map_err(|_| Failure::Argument(format!("`{name}` is not UTF-8")))
    }

    pub fn get(&self, name: &str) -> Result<&str, Failure> {
        required(self.optional(name)?, name)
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
