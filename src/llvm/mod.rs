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
mod denormals;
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
    ALL_BYTES, ALLOC_KINDS, Argument, AttrKind, CAPTURE_COMPONENTS, DEAD_BYTE_COUNTS, FP_CLASSES,
    FUNCTION_ADDRESS_SPACES, LARGE_ALIGNMENTS, LARGEST_ALIGNMENT, LARGEST_OLD_ALIGNMENT, NO_ELEMENT_COUNT, NamedBits,
    Place, Suits, UWTABLE_ASYNC, UWTABLE_SYNC,
};
pub use conventions::Convention;
pub use debug_fields::{DebugFieldRow, Storage};
pub use debug_nodes::{DebugNode, RecordVersion};
pub use denormals::{DENORMAL_FP_MATH, DENORMAL_FP_MATH_F32, DENORMAL_STRINGS, DenormalMode};
pub use flags::Flag;
pub use memory::{ALL_TARGET_MEMORY, MemoryLocation, ModRef};
pub use metadata_kinds::MetadataKind;
pub use opcodes::{DebugRecordKind, Opcode, Syntax, Tail};
pub use predicates::{FloatPredicate, IntPredicate, Predicate};
pub use release::{NEWEST_RELEASE, OLDEST_RELEASE, Releases};
pub use symbols::{CodeModel, DllStorage, Linkage, Property, SelectionKind, ThreadLocalMode, UnnamedAddr, Visibility};
pub(crate) use table::table;
pub use table::{NO_CODE, Row};
pub use types::{BYTE_TYPES, OPAQUE_POINTERS, Primitive, SCALABLE_VECTORS, TARGET_TYPES};
