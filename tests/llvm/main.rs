//! Checks against LLVM's own tools: `cargo test --test llvm`. A test whose tool is missing fails.

mod back_ends;
mod bitcode;
mod cases;
mod corpus;
mod device_libs;
mod dialects;
mod edits;
#[path = "../files/mod.rs"]
mod files;
mod folding;
mod generator;
mod images;
mod offload;
mod programs;
mod stress;
mod tools;

#[path = "../invalid/mod.rs"]
mod invalid;
mod verifier;
