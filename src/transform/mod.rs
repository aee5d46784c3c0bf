//! Rewrites that passes, linking and splitting share.

mod clone;
mod excerpt;
mod fold;
mod inline;
mod kernels;
mod lists;
mod promote;
mod repair;
mod retarget;
mod substitutions;
mod sweep;

pub use clone::{CommonNodes, clone_function};
pub use excerpt::Excerpt;
pub use fold::Folder;
pub use inline::{InlineCandidate, inline};
pub use kernels::clone_called_kernels;
pub use lists::{retain_rows, retain_rows_of, retype_listed_lists, set_rows};
pub use promote::Promoter;
pub use retarget::retarget;
pub use sweep::sweep;
