//! What NVIDIA's libNVVM 12.9 asks beyond the release of LLVM that it is built on.

pub mod annotations;
pub mod atomics;
pub mod intrinsics;
pub mod symbols;

pub use self::symbols::ptx_name;
use super::conversion::{Conversion, Outcome};
use super::debug::{list_in, set_list};
use super::header;
use crate::collections::{HashMap, IndexSet};
use crate::gpu::records::NVVM_VERSION;
use crate::gpu::targets::Target;
use crate::ir::{Field, Module, NamedMetadata, NodeId, Replacements, TypeId, Value, string};

/// Of the IR and of its debug info, each as a major and a minor number.
const VERSION: [i32; 4] = [2, 0, 3, 1];
const LAYOUT: &str = "i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-\
    v32:32:32-v64:64:64-v128:128:128-n16:32:64";
/// The entries for short pointers to shared, constant and local memory.
const SHORT_POINTERS: [&str; 3] = ["p3:32:32", "p4:32:32", "p5:32:32"];

/// libNVVM's newer reader is a snapshot from before the end of LLVM 20, so it has only this release in full.
const LAST_WHOLE_RELEASE: u8 = 19;

/// Gives the module the triple that libNVVM takes. A module for another target has nothing to do with libNVVM.
pub fn start(conversion: &mut Conversion) {
    if !conversion.is_for_libnvvm {
        return;
    }
    let (module, release) = (&mut *conversion.module, conversion.release);
    let triple = string::lossy(&module.pools[module.header.triple.unwrap_or_default()]);
    if !matches!(Target::of(module), Target::Nvptx | Target::Unstated) {
        conversion.is_for_libnvvm = false;
        return conversion.warn(format!(
            "libNVVM does not compile for \"{triple}\", so the module is written as for llvm-{release}"
        ));
    }
    let has_short_pointers = || header::layout(module).split('-').any(|entry| entry.starts_with("p:32"));
    let is_32_bit = if triple.is_empty() { has_short_pointers() } else { triple.split('-').next() == Some("nvptx") };
    let architecture = if is_32_bit { "nvptx" } else { "nvptx64" };
    module.header.triple = Some(module.pools.str(format!("{architecture}-nvidia-cuda")));
    conversion.release = release.min(LAST_WHOLE_RELEASE);
}

fn rows_of<'m>(module: &'m mut Module, list: &str) -> &'m mut Vec<Value> {
    let name = module.pools.str(list);
    &mut module.named_metadata.entry(name).or_insert(NamedMetadata { line: Module::LAST_LINE, rows: Vec::new() }).rows
}

pub fn fit_layout(conversion: &mut Conversion) -> Outcome {
    let module = &*conversion.module;
    let old = header::layout(module);
    let is_short = module.pools[module.header.triple.unwrap_or_default()].starts_with(b"nvptx-");
    let mut entries = vec!["e".to_owned(), if is_short { "p:32:32:32" } else { "p:64:64:64" }.to_owned()];
    let kept = SHORT_POINTERS.iter().filter(|short| old.split('-').any(|entry| entry.starts_with(**short)));
    entries.extend(kept.map(|short| format!("{short}:32")));
    header::change_layout(conversion, &format!("{}-{LAYOUT}", entries.join("-")))
}

pub fn fit_module(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let fields = VERSION.map(|number| Field::typed(TypeId::I32, Value::Int(number)));
    let known = module.rows(NVVM_VERSION).iter().copied().find(|&row| module.fields(row) == fields);
    let version = known.unwrap_or_else(|| module.add_tuple(&fields));
    *rows_of(module, NVVM_VERSION) = vec![version];
    merge_units(module);
    Ok(())
}

/// Makes the first compile unit that has full debug info take over all the others.
fn merge_units(module: &mut Module) {
    let units: IndexSet<NodeId> = module.rows(Module::COMPILE_UNITS).iter().filter_map(|unit| unit.as_node()).collect();
    let is_full = |&&unit: &&NodeId| match module.field(Value::Node(unit), "emissionKind") {
        Some(Value::Word(kind)) => module.pools.is(kind, "FullDebug"),
        _ => false,
    };
    let (Some(&kept), 2..) = (units.iter().find(is_full).or(units.first()), units.len()) else { return };
    for list in ["enums", "retainedTypes", "globals", "imports", "macros"] {
        let members: IndexSet<Field> = units.iter().flat_map(|&unit| list_in(module, unit, list)).collect();
        set_list(module, kept, list, &Vec::from_iter(members));
    }
    let mut replacements = HashMap::default();
    for &unit in units.iter().filter(|&&unit| unit != kept) {
        replacements.insert(Value::Node(unit), Value::Node(kept));
        module.nodes.remove(unit);
    }
    module.rewrite(Replacements(&replacements));
    *rows_of(module, Module::COMPILE_UNITS) = vec![Value::Node(kept)];
}
