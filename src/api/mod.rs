//! The public face. Whatever is public here must keep working in every later release.

mod module;
mod source;

pub use module::Module;
pub use source::{Source, decode_text};
