//! Questions about a module. Nothing here changes it.

mod flow;
mod graph;
mod memory;
mod origins;
mod paths;
mod roots;
mod sizes;
mod undefined;
mod values;

pub use flow::Flow;
pub use graph::{Use, UseGraph, UseKind, alias_targets};
pub use memory::{Effect, Effects, Summary, Usage};
pub use origins::{Origins, derives_pointer};
pub use paths::Paths;
pub use roots::{RootReason, Roots};
pub use sizes::{Size, SizeTable};
pub use undefined::undefined;
pub use values::Copies;
