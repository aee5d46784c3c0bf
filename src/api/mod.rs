//! The public face. Whatever is public here must keep working in every later release.

mod link;
mod module;
mod source;
mod split;

pub use link::link;
pub use module::Module;
pub use source::{Source, decode_text};
pub use split::{Image, Split};
