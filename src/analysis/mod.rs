//! Questions about a module. Nothing here changes it.

mod flow;
mod graph;
mod memory;
mod origins;
mod roots;
mod values;

pub use flow::Flow;
pub use graph::{UseGraph, UseKind, alias_targets};
pub use memory::{Effect, Effects, Summary, Usage};
pub use origins::{Origins, derives_pointer};
pub use roots::{RootReason, Roots};
pub use values::Copies;
