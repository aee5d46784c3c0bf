//! Questions about a module. Nothing here changes it.

mod addressed;
mod aliases;
mod blocks;
mod dominators;
mod flow;
mod graph;
pub mod launches;
mod memory;
mod needs;
mod origins;
mod paths;
mod roots;
mod shares;
mod sizes;
mod undefined;
mod values;
mod written;

pub use addressed::AddressedBlocks;
pub use aliases::Aliases;
pub use blocks::{Blocks, DominatorTree, Dominators};
pub use flow::Flow;
pub use graph::{Use, UseGraph, UseKind};
pub use memory::{Effect, Effects, Summary, Usage};
pub use needs::{Needs, Wanted};
pub use origins::Origins;
pub use paths::Paths;
pub use roots::Roots;
pub use shares::{Share, shares};
pub use sizes::{Size, SizeTable};
pub use undefined::undefined;
pub use values::Copies;
pub use written::maybe_written;
