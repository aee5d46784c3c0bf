//! Checks against LLVM's own tools: `cargo test --test llvm`. A test whose tool is missing fails.

mod back_ends;
mod bitcode;
mod cases;
#[allow(dead_code, reason = "only the check of bitcode runs here")]
#[path = "../properties/checks.rs"]
mod checks;
mod containers;
mod corpus;
#[path = "../properties/damage.rs"]
mod damage;
mod device_libs;
mod dialects;
mod edits;
mod examples;
#[path = "../files/mod.rs"]
mod files;
mod folding;
mod generator;
mod images;
mod launches;
mod libnvvm;
mod offload;
mod operations;
mod programs;
mod ptx;
mod recipes;
mod stress;
mod sweep;
mod tools;

#[path = "../invalid/mod.rs"]
mod invalid;
mod verifier;
