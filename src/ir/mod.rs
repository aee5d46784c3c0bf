//! The IR: arenas and ids. It knows neither text nor GPUs.
//!
//! What has an identity (symbols, named types, comdats, numbered metadata) lives in an [`Arena`] of the
//! [`Module`]. What is only a value (strings, types, constants, attribute lists) is interned in its [`Pools`], so
//! equal ids mean equal content.

mod arena;
mod attr;
mod copy;
mod edit;
mod emit;
mod function;
mod import;
mod inst;
mod layout;
mod metadata;
mod module;
mod pools;
pub mod string;
mod symbol;
mod types;
mod value;
mod walk;

pub use arena::{Arena, Id, IdSet};
pub use attr::{Attr, Attrs, Piece, PieceKind};
pub use copy::{Copier, Mapping, Translation};
pub use edit::Replacements;
pub use emit::Emitter;
pub use function::{Function, Param};
pub use import::{Importer, Imports};
pub use inst::{Call, Inst, Opcode, Span, Tail};
pub use layout::{Layout, Shape};
pub use metadata::{Attachment, Field, NamedMetadata, Node, NodeId};
pub use module::{AttrGroup, DebugStyle, Header, Module, ModuleAsm, PointerStyle, Summary, UseListOrder};
pub use pools::{List, ListPool, Pooled, Pools, Str};
pub use symbol::{Comdat, ComdatId, Linkage, Name, Symbol, SymbolId, SymbolKind, Variable};
pub use types::{AddrSpace, NamedType, NamedTypeId, Primitive, Type, TypeId};
pub use value::{Aggregate, ConstId, Constant, Keyword, LocalId, Operand, Value};
pub use walk::{Mention, Mentions, Visit, VisitMut};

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
