//! The IR: arenas and ids. It holds LLVM's words, but reads and writes no file format.
//!
//! What has an identity (symbols, named types, comdats, numbered metadata) lives in an [`Arena`] of the
//! [`Module`]. What is only a value (strings, types, constants, attribute lists) is interned in its [`Pools`], so
//! equal ids mean equal content.

mod arena;
mod attr;
pub mod convention;
mod copy;
mod debug;
mod dialect;
pub mod dwarf;
mod edit;
mod editor;
mod float;
mod function;
mod import;
mod inst;
mod layout;
mod literal;
mod memory;
mod metadata;
mod module;
mod pools;
mod slot;
pub mod string;
mod symbol;
mod triple;
mod types;
mod typing;
mod value;
mod view;
mod walk;

pub use arena::{Arena, Id, IdSet};
pub use attr::{Attr, Attrs, Piece, PieceKind};
pub use copy::{Copier, Mapping, Translation};
pub use debug::DebugDetail;
pub use dialect::{DebugStyle, Dialect, NEWEST_RELEASE, OLDEST_RELEASE, PointerStyle};
pub use edit::Replacements;
pub use editor::Editor;
pub use float::Float;
pub use function::{Definitions, Function, Param};
pub use import::{Importer, Imports};
pub use inst::{Inst, InstId, Opcode, Span, Tail};
pub use layout::{Layout, Shape, space_called};
pub use memory::Memory;
pub use metadata::{Attachment, Field, NamedMetadata, Node, NodeId};
pub use module::{AttrGroup, Header, Module, ModuleAsm, Summary, UseListOrder};
pub use pools::{List, ListPool, Pooled, Pools, Str};
pub use slot::{FAST_MATH_FLAGS, LINKING_WORDS, Slot};
pub use symbol::{Comdat, ComdatId, Depth, Linkage, Name, Symbol, SymbolId, SymbolKind, Variable};
pub use triple::{Architecture, System, Triple};
pub use types::{AddrSpace, NamedType, NamedTypeId, Primitive, Type, TypeId};
pub use typing::ValueType;
pub use value::{Aggregate, ConstId, Constant, Keyword, LocalId, Operand, Value};
pub use view::{Call, View};
pub use walk::{Mention, Mentions, Visit, VisitMut};

/// The deepest nesting of types and constants that a reader may let in. It bounds every recursion in the crate.
pub const MAX_NESTING: u32 = 256;

/// Declares an enum whose variants each stand for one word of the language.
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name { $($(#[$doc])* #[doc = concat!("`", $word, "`")] $variant,)* }

        impl $name {
            /// The word as LLVM spells it.
            pub(crate) fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            pub(crate) fn from_word(word: &[u8]) -> Option<Self> {
                // Only a constant can be a pattern, so each word gets one.
                #[allow(non_upper_case_globals)]
                mod bytes { $(pub const $variant: &[u8] = $word.as_bytes();)* }
                match word { $(bytes::$variant => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
use words;
