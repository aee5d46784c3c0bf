//! The IR: arenas and ids. It reads and writes no file format.
//!
//! What has an identity (symbols, named types, comdats, numbered metadata) lives in an [`Arena`] of the
//! [`Module`]. What is only a value (strings, types, constants, attribute lists) is interned in its [`Pools`], so
//! equal ids mean equal content.

mod arena;
mod attr;
mod attr_index;
mod attr_list;
mod build;
mod convention;
mod copy;
mod data_layout;
mod debug;
mod debug_types;
mod denormals;
mod dialect;
mod edit;
mod editor;
mod flags;
mod float;
mod function;
mod identity;
mod import;
mod inst;
pub mod intrinsic;
mod layout;
mod literal;
mod memory;
mod metadata;
mod module;
mod node_table;
mod operation;
mod pools;
pub mod string;
mod symbol;
mod triple;
mod types;
mod typing;
mod value;
mod view;
mod walk;

pub use self::debug_types::DefinedTypes;
pub use arena::{Arena, Id, IdSet, SharedIdSet};
pub use attr::{Attr, Attrs, Piece, PieceKind, UnknownArguments};
pub use attr_index::AttrIndex;
pub use attr_list::AttrList;
pub use convention::CallingConv;
pub use copy::{Copier, Mapping, Translation};
pub use data_layout::{Alignments, DataLayout};
pub use debug::{DebugDetail, DebugKind};
pub use denormals::{DenormalEnv, DenormalModes};
pub use dialect::{DebugStyle, Dialect, PointerStyle};
pub use edit::Replacements;
pub use editor::Editor;
pub use flags::Flags;
pub use float::Float;
pub use function::{Definitions, Function, Param};
pub use identity::{Identity, Tag};
pub use import::{Importer, Imports};
pub use inst::{Align, Atomic, Detail, Inst, InstId, Qualifiers, Span, SyncScope};
pub use intrinsic::Mismatch;
pub use layout::{Layout, TypeLayout};
pub use memory::MemoryEffects;
pub use metadata::{Attachment, Field, NamedMetadata, Node, NodeId, NodeKind};
pub use module::{AsmProperty, AttrGroup, Header, Module, ModuleAsm, Summary, UseListOrder};
pub use node_table::NodeTable;
pub use operation::Operation;
pub use pools::{List, Pooled, Pools, Str};
pub use symbol::{Comdat, ComdatId, Depth, Modifiers, Name, Symbol, SymbolId, SymbolKind, Variable};
pub use triple::{Architecture, System, Triple};
pub use types::{AddrSpace, NamedType, NamedTypeId, Type, TypeId};
pub use typing::{Lanes, ValueType};
pub use value::{Aggregate, ConstId, Constant, Keyword, LocalId, Operand, Value};
pub use view::{Call, View};
pub use walk::{Mention, Mentions, Visit, VisitMut};

// The IR is made of these, so its users need not ask two modules.
pub use crate::llvm::{
    AtomicOperation, AttrKind, Convention, DebugRecordKind, DllStorage, Flag, FloatPredicate, IntPredicate, Linkage,
    MemoryLocation, ModRef, NEWEST_RELEASE, OLDEST_RELEASE, Opcode, Ordering, Predicate, Primitive, Property,
    SelectionKind, Tail, ThreadLocalMode, UnnamedAddr, Visibility,
};

/// The deepest nesting of types and constants that a reader may let in. It bounds every recursion in the crate.
pub const MAX_NESTING: u32 = 256;
