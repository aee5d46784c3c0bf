//! A pass of one's own that changes code: the program counts each load and each store as it runs.
//!
//! `cargo run --example count_accesses corpus/opencl-linked.19.ll`
//!
//! The counts are in the `i64` variables `counted_loads` and `counted_stores`, which the host reads afterwards.

use std::io::Write as _;
use std::{env, fs, io};

use llpost::code::{
    AddrSpace, AtomicOperation, AttrIndex, AttrKind, Editor, Journal, Ordering, Pass, Qualifiers, TypeKind, ValueId,
    View,
};
use llpost::{Action, Error, Linkage, Module, Options, Pipeline, Source, SymbolId, SymbolKind};

/// What a function or a call can no longer promise once it may write a counter. Several releases have their own words.
const BROKEN_PROMISES: [AttrKind; 8] = [
    AttrKind::Memory,
    AttrKind::ReadNone,
    AttrKind::ReadOnly,
    AttrKind::WriteOnly,
    AttrKind::ArgMemOnly,
    AttrKind::InaccessibleMemOnly,
    AttrKind::InaccessibleMemOrArgMemOnly,
    AttrKind::Speculatable,
];

/// The pass.
pub struct CountAccesses;

/// The values that every function needs.
struct Counters {
    loads: ValueId,
    stores: ValueId,
    one: ValueId,
}

fn add_counter(module: &mut Module, name: &str) -> Result<ValueId, Error> {
    let triple = module.triple().unwrap_or_default();
    let is_gpu = ["nvptx", "amdg", "spir"]
        .iter()
        .any(|family| triple.starts_with(family));
    let mut builder = module.builder();
    let int = builder.ty(TypeKind::Int(64))?;
    let zero = builder.int(int, 0)?;
    let counter = builder.add_variable(name, int, AddrSpace(u32::from(is_gpu)))?;
    builder.set_initializer(counter, zero)?;
    let address = builder.address_of(counter)?;
    // All units of a program then share it.
    module.set_linkage(counter, Linkage::Weak)?;
    Ok(address)
}

/// Returns how many accesses the function has.
fn instrument(editor: &mut Editor, counters: &Counters) -> Result<usize, Error> {
    let mut increment = Qualifiers::default();
    increment.operation = Some(AtomicOperation::Add);
    increment.ordering = Some(Ordering::Monotonic);

    let mut accesses = 0;
    for id in editor.instructions() {
        let pointer = match editor.view(id)? {
            View::Load { .. } => counters.loads,
            View::Store { .. } => counters.stores,
            View::Call(call) => {
                if !editor
                    .view_value(call.callee)?
                    .symbol()
                    .is_some_and(|callee| callee.is_intrinsic())
                {
                    for kind in BROKEN_PROMISES {
                        editor.remove_attribute(id, AttrIndex::Function, kind)?;
                    }
                }
                continue;
            }
            _ => continue,
        };
        let value = counters.one;
        editor
            .before(id)?
            .insert_with(View::AtomicRmw { pointer, value }, &increment)?;
        accesses += 1;
    }
    Ok(accesses)
}

impl Pass for CountAccesses {
    fn name(&self) -> &'static str {
        "count-accesses"
    }

    fn run(&self, module: &mut Module, _: &Options, journal: &mut Journal) -> Result<(), Error> {
        let (loads, stores) = (
            add_counter(module, "counted_loads")?,
            add_counter(module, "counted_stores")?,
        );
        let mut builder = module.builder();
        let int = builder.ty(TypeKind::Int(64))?;
        let counters = Counters {
            loads,
            stores,
            one: builder.int(int, 1)?,
        };

        // Views borrow the module, so a pass first collects ids, and then edits.
        let functions = module
            .symbols()
            .filter(|symbol| symbol.kind() == SymbolKind::Function && !symbol.is_intrinsic());
        let functions: Vec<(SymbolId, bool)> = functions.map(|symbol| (symbol.id(), symbol.is_definition())).collect();
        for (function, has_body) in functions {
            for kind in BROKEN_PROMISES {
                module.builder().remove_attribute(function, AttrIndex::Function, kind)?;
            }
            if has_body {
                let accesses = module.edit(function, |editor| instrument(editor, &counters))?;
                journal.count(Action::Rewritten, "instruction", accesses);
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = env::args().nth(1).ok_or("usage: count_accesses INPUT")?;
    let mut options = Options::default();
    options.verify = true;
    let pipeline = Pipeline::new([]).then_own(CountAccesses);
    let (module, report) = Source::new(&path, fs::read(&path)?)?.run(&pipeline, &options)?;
    report.passes.iter().for_each(|pass| eprintln!("{pass}"));
    Ok(io::stdout().write_all(&module.to_bytes())?)
}
