//! The post-link step for GPU device code, on LLVM IR as text or bitcode, with no LLVM linkage.
//!
//! Start from [`Source`] to prune a linked image quickly, or from [`Module::parse`] to work on all of one.
//! [`code`] has what it takes to build a module or to write a pass.
//! The library opens no files, prints nothing and keeps no global state but the number of cores.

mod analysis;
mod api;
mod bitcode;
mod collections;
mod dialect;
mod diff;
mod error;
mod glob;
mod gpu;
mod ir;
mod link;
mod llvm;
mod load;
mod options;
mod parallel;
mod passes;
mod pipeline;
mod reading;
mod report;
mod sieve;
mod split;
pub mod sycl;
mod text;
mod transform;
mod verify;
mod warning;

pub use analysis::{Share, Size, UseKind};
pub use api::*;
pub use dialect::Dialect;
pub use diff::Difference;
pub use error::{Error, ErrorKind, Location};
pub use glob::Globs;
pub use gpu::roots::RootReason;
pub use ir::Linkage;
pub use options::{Options, SpecConstantMode, VersionPolicy};
pub use pipeline::Pass;
pub use report::{Action, Change, Count, PassReport, Report, Timing};
pub use split::{SplitBy, SplitOptions};
pub use warning::{Warning, WarningKind};

/// Makes a doc test of the example in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;

/// The same for the guide to passes.
#[cfg(doctest)]
#[doc = include_str!("../docs/write-a-pass.md")]
struct PassGuide;
