//! What LLVM is, as tables.
//!
//! Each row gives a thing's word in text, its number in bitcode, the releases that have it, and where it may stand. The
//! lexer, the printer, both sides of bitcode, the verifier and the dialects all read these rows, so they cannot
//! disagree. `scripts/check-tables` holds the rows against each release's own tools.

mod atomics;
mod attributes;
mod conventions;
pub mod data_layout;
mod debug_fields;
mod debug_nodes;
pub mod dwarf;
mod flags;
pub mod intrinsics;
mod memory;
mod metadata_kinds;
mod opcodes;
mod predicates;
mod release;
mod symbols;
mod table;
mod types;

pub use atomics::{AtomicOperation, Ordering};
pub use attributes::{
    ALLOC_KINDS, Argument, AttrKind, CAPTURE_COMPONENTS, FP_CLASSES, FUNCTION_ADDRESS_SPACES, LARGE_ALIGNMENTS,
    LARGEST_ALIGNMENT, LARGEST_OLD_ALIGNMENT, NO_ELEMENT_COUNT, NamedBits, Place, Suits, UWTABLE_ASYNC, UWTABLE_SYNC,
};
pub use conventions::Convention;
pub use debug_fields::{DebugFieldRow, Storage};
pub use debug_nodes::{DebugNode, RecordVersion};
pub use flags::Flag;
pub use memory::{MemoryLocation, ModRef};
pub use metadata_kinds::MetadataKind;
pub use opcodes::{DebugRecordKind, Opcode, Syntax, Tail};
pub use predicates::{FloatPredicate, IntPredicate, Predicate};
pub use release::{NEWEST_RELEASE, OLDEST_RELEASE, Releases};
pub use symbols::{CodeModel, DllStorage, Linkage, Property, SelectionKind, ThreadLocalMode, UnnamedAddr, Visibility};
pub(crate) use table::table;
pub use table::{NO_CODE, Row};
pub use types::{BYTE_TYPES, OPAQUE_POINTERS, OWN_FLOAT_BITS, Primitive, SCALABLE_VECTORS, TARGET_TYPES};
