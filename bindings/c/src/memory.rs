//! Objects that C owns. A hidden header in front of each knows how to drop it, so one function frees them all.

use std::any::Any;
use std::ffi::{c_char, c_void};
use std::mem::offset_of;

/// Keeps alive what an object points at.
#[derive(Default)]
pub struct Store(Vec<Box<dyn Any>>);

impl Store {
    pub fn array<T: 'static>(&mut self, mut items: Vec<T>) -> *mut T {
        let start = items.as_mut_ptr();
        self.0.push(Box::new(items));
        start
    }

    pub fn one<T: 'static>(&mut self, item: T) -> *const T {
        self.array(vec![item])
    }

    pub fn string(&mut self, text: impl AsRef<[u8]>) -> *const c_char {
        self.array([text.as_ref(), b"\0"].concat()).cast()
    }

    pub fn optional_string(&mut self, text: Option<impl AsRef<[u8]>>) -> *const c_char {
        text.map_or(std::ptr::null(), |text| self.string(text))
    }

    pub fn strings(&mut self, texts: &[String]) -> *const *const c_char {
        let pointers = texts.iter().map(|text| self.string(text)).collect();
        self.array(pointers)
    }

    /// An array of pointers, because the stride of an array of structs would change when they gain a field.
    pub fn list<T, C: 'static>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        convert: impl Fn(T, &mut Self) -> C,
    ) -> *const *const C {
        self.counted(items, convert).0
    }

    /// A [`Store::list`] and its length.
    pub fn counted<T, C: 'static>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        convert: impl Fn(T, &mut Self) -> C,
    ) -> (*const *const C, usize) {
        let converted: Vec<C> = items.into_iter().map(|item| convert(item, self)).collect();
        let (count, first) = (converted.len(), self.array(converted).cast_const());
        (
            self.array((0..count).map(|index| first.wrapping_add(index)).collect()),
            count,
        )
    }
}

/// Aligned so that every kind of object starts right behind it.
#[repr(C, align(16))]
struct Header {
    release: unsafe fn(*mut Header),
    store: Store,
}

#[repr(C)]
struct Allocation<T> {
    header: Header,
    object: T,
}

/// Makes an object, and hands it to C.
pub fn give<T>(make: impl FnOnce(&mut Store) -> T) -> *mut T {
    const { assert!(offset_of!(Allocation<T>, object) == size_of::<Header>()) };
    let mut store = Store::default();
    let object = make(&mut store);
    let allocation = Box::into_raw(Box::new(Allocation {
        header: Header {
            release: release::<T>,
            store,
        },
        object,
    }));
    allocation.wrapping_byte_add(size_of::<Header>()).cast()
}

unsafe fn release<T>(header: *mut Header) {
    // SAFETY: `give` stores this function only in the header of a boxed `Allocation<T>`, which starts with that header.
    drop(unsafe { Box::from_raw(header.cast::<Allocation<T>>()) });
}

/// Frees any result or error of llpost, with all that it points at. Does nothing for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_free(object: *mut c_void) {
    if !object.is_null() {
        let header = object.cast::<Header>().wrapping_sub(1);
        // SAFETY: the caller promises a pointer from `give` that is not yet freed, so its header is in front of it.
        unsafe { ((*header).release)(header) }
    }
}
