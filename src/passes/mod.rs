//! The passes. Each has a function that `pipeline` gives a name.

pub mod clone_kernels;
pub mod dce;
#[cfg(test)]
mod example;
pub mod fold_constants;
pub mod inline;
pub mod invoke_simd;
pub mod linkage;
pub mod promote_allocas;
pub mod spec_constants;
pub mod strip_debug;
pub mod unify_metadata;
pub mod unwrap;
