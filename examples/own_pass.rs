//! A pass of one's own, on the views and the edits: small leaf functions become `alwaysinline`.
//!
//! `cargo run --example own_pass corpus/opencl-linked.19.ll`

use std::error::Error;
use std::{env, fs, io};

use llpost::{Instruction, Module, Options, Symbol, SymbolId};

const MOST_INSTRUCTIONS: usize = 8;

fn is_small_leaf(function: Symbol) -> bool {
    let body: Vec<Instruction> = function.blocks().flat_map(|block| block.instructions()).collect();
    let calls_a_function = |instruction: &Instruction| {
        let calls_intrinsic = instruction
            .callee()
            .is_some_and(|callee| callee.name().starts_with("llvm."));
        matches!(instruction.opcode(), "call" | "invoke") && !calls_intrinsic
    };
    (1..=MOST_INSTRUCTIONS).contains(&body.len()) && !body.iter().any(calls_a_function)
}

/// Views borrow the module, so a pass first collects ids, and then edits.
fn inline_small_leaves(module: &mut Module) -> Result<usize, llpost::Error> {
    let analysis = module.analyze(&Options::default())?;
    // LLVM does not allow `alwaysinline` beside `noinline`.
    let may_be_inlined =
        |function: Symbol| !analysis.is_kernel(function) && !function.attributes().any(|word| word == "noinline");
    let leaves: Vec<SymbolId> = module
        .symbols()
        .filter(|&symbol| is_small_leaf(symbol) && may_be_inlined(symbol))
        .map(Symbol::id)
        .collect();
    for &leaf in &leaves {
        module.add_attribute(leaf, "alwaysinline")?;
    }
    Ok(leaves.len())
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: own_pass INPUT.ll")?;
    let mut module = Module::parse(fs::read(path)?)?;
    eprintln!("functions marked: {}", inline_small_leaves(&mut module)?);
    Ok(module.write(io::stdout(), &Options::default())?)
}
