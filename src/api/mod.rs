//! The public face. Whatever is public here must keep working in every later release.

mod analysis;
mod convert;
mod edit;
mod gpu;
mod holders;
mod link;
mod link_line;
mod module;
mod names;
mod parts;
mod source;
mod split;
mod view;

pub use crate::gpu::choices::{GpuSwitches, LibraryFile};
pub use analysis::{Analysis, Path, Use, glob_matches};
pub use gpu::Gpu;
pub use link::link;
pub use link_line::LinkLine;
pub use module::Module;
pub use parts::Used;
pub use source::{Source, decode_text};
pub use split::{Image, Split};
pub use view::{Block, Instruction, Symbol, SymbolId, SymbolKind, Value};
