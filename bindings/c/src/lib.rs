//! llpost for C, and through it for WebAssembly. The rules for callers are at the top of `include/llpost.h`.
//!
//! A pointer from C arrives as an `Option` of a reference, so only strings, arrays and freeing need `unsafe` blocks.
//! `no_mangle` is sound because every exported name starts with `llpost_`.

#![allow(
    clippy::missing_safety_doc,
    reason = "the header states one contract for all functions"
)]

mod arguments;
mod edits;
mod error;
mod gpu;
mod images;
mod jobs;
mod kernels;
mod memory;
mod options;
mod queries;
mod report;
mod settings;
mod views;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod wasm;
