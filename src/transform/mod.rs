//! Rewrites that passes, linking and splitting share.

mod clone;
mod kernels;
mod lists;
mod repair;
mod sweep;

pub use clone::{CommonNodes, clone_function};
pub use kernels::clone_called_kernels;
pub use lists::{retain_rows, set_rows};
pub use sweep::sweep;
