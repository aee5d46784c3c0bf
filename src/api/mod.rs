//! The public face. Whatever is public here must keep working in every later release.

mod analysis;
pub mod code;
mod convert;
mod edit;
mod gpu;
mod holders;
mod kernels;
mod link;
mod link_line;
mod module;
mod names;
mod parts;
mod pipeline;
mod settings;
mod source;
mod split;
mod view;

pub use crate::analysis::launches::{HostVariable, Kernel, KernelParameter, Kernels};
pub use crate::gpu::bounds::LaunchBounds;
pub use crate::gpu::choices::{GpuSwitches, LibraryFile};
pub use analysis::{Analysis, Path, Use, glob_matches};
pub use gpu::Gpu;
pub use link::link;
pub use link_line::LinkLine;
pub use module::Module;
pub use parts::Used;
pub use pipeline::Pipeline;
pub use settings::{FlagBehavior, MetadataItem};
pub use source::{Source, decode_text};
pub use split::{Image, Split};
pub use view::{Block, Instruction, Symbol, SymbolId, SymbolKind, Value};
