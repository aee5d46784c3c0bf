//! What only a WebAssembly host needs: it has no `malloc` to make room for arguments.

use crate::jobs::{Bytes, give_bytes};

/// Makes `size` zero bytes for the host to fill, and to give to `llpost_free` afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_bytes_new(size: usize) -> *mut Bytes {
    give_bytes(vec![0; size])
}
