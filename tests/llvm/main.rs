//! Checks against LLVM's own tools: `cargo test --test llvm`. A test whose tool is missing fails.

mod back_ends;
mod cases;
mod corpus;
mod edits;
#[path = "../files/mod.rs"]
mod files;
mod generator;
mod images;
mod offload;
mod programs;
mod stress;
mod tools;

#[path = "../invalid/mod.rs"]
mod invalid;
mod verifier;
