//! Questions about a module. Nothing here changes it.

mod graph;
mod roots;

pub use graph::{UseGraph, UseKind, alias_targets};
pub use roots::{RootReason, Roots};
