//! The rewrites between releases, with a file or a folder for each subject.
//!
//! Most have two functions that the [table](super::table) names. `releases` says which releases take what a module has of
//! that subject, and `convert` rewrites the module for a release that is not among them.

pub mod amdgpu;
pub mod assumptions;
pub mod atomics;
pub mod attachments;
pub mod attributes;
pub mod bfloat;
pub mod bytes;
pub mod constants;
pub mod debug;
pub mod denormals;
mod expressions;
pub mod header;
pub mod images;
pub mod instructions;
pub mod intrinsics;
pub mod kernels;
pub mod layouts;
pub mod math_library;
pub mod nvptx;
pub mod nvvm;
mod partial_words;
pub mod pointers;
pub mod progress;
pub mod promises;
pub mod ptx;
pub mod qualifiers;
pub mod remainders;
mod short_floats;
pub mod stricter;
pub mod string_attributes;
pub mod types;
pub mod unknown;
pub mod unselected;
