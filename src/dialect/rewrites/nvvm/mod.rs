//! What NVIDIA's libNVVM 12.9 asks beyond the release of LLVM that it is built on.

pub mod annotations;
pub mod atomics;
pub mod intrinsics;
pub mod symbols;

pub use self::symbols::ptx_name;
use super::debug::{list_in, set_list};
use super::layouts;
use crate::collections::{HashMap, IndexSet};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::gpu::families::{Family, NVPTX, UNSTATED};
use crate::gpu::records::NVVM_VERSION;
use crate::ir::{AddrSpace, DataLayout, Field, Module, NodeId, Replacements, Triple, TypeId, Value};

/// Of the IR and of its debug info, each as a major and a minor number.
const VERSION: [i32; 4] = [2, 0, 3, 1];
const LAYOUT: &str = "i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-\
    v32:32:32-v64:64:64-v128:128:128-n16:32:64";
/// The address spaces of shared, constant and local memory, whose pointers may be short.
const SHORT_SPACES: [AddrSpace; 3] = [AddrSpace(3), AddrSpace(4), AddrSpace(5)];

/// libNVVM's newer reader is a snapshot from before the end of LLVM 20, so it has only this release in full.
const LAST_WHOLE_RELEASE: u8 = 19;

/// Gives the module the triple that libNVVM takes. A module for another target has nothing to do with libNVVM.
pub fn start(conversion: &mut Conversion) {
    if !conversion.is_for_libnvvm {
        return;
    }
    let (module, release) = (&mut *conversion.module, conversion.release);
    let (triple, family) = (module.triple().clone(), Family::of(module));
    if family != &NVPTX && family != &UNSTATED {
        conversion.is_for_libnvvm = false;
        return conversion.warn(format!(
            "libNVVM does not compile for \"{triple}\", so the module is written as for llvm-{release}"
        ));
    }
    let is_32_bit = if triple.text().is_empty() {
        module.data_layout().pointer(AddrSpace::DEFAULT).bits == 32
    } else {
        family == &NVPTX && !triple.is_64_bit
    };
    module.header.triple = Some(Triple::parse(if is_32_bit {
        b"nvptx-nvidia-cuda"
    } else {
        b"nvptx64-nvidia-cuda"
    }));
    conversion.release = release.min(LAST_WHOLE_RELEASE);
}

pub fn convert_layout(conversion: &mut Conversion) -> Outcome {
    let module = &*conversion.module;
    let mut text = String::from(if module.triple().is_64_bit {
        "e-p:64:64:64"
    } else {
        "e-p:32:32:32"
    });
    for space in SHORT_SPACES {
        if module
            .data_layout()
            .own_pointer(space)
            .is_some_and(|own| own.bits == 32 && own.alignments.abi == 4)
        {
            text += &format!("-p{}:32:32:32", space.0);
        }
    }
    layouts::change_layout(conversion, DataLayout::parse(format!("{text}-{LAYOUT}").as_bytes()))
}

/// Sets `!nvvmir.version`, and merges the compile units, since libNVVM takes only one.
pub fn convert_module(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let fields = VERSION.map(|number| Field::typed(TypeId::I32, Value::Int(number)));
    let known = module
        .rows(NVVM_VERSION)
        .iter()
        .copied()
        .find(|&row| module.fields(row) == fields);
    let version = known.unwrap_or_else(|| module.add_tuple(&fields));
    *module.rows_mut(NVVM_VERSION) = vec![version];
    merge_units(module);
    Ok(())
}

/// Makes the first compile unit that has full debug info take over all the others.
fn merge_units(module: &mut Module) {
    let units: IndexSet<NodeId> = module
        .rows(Module::COMPILE_UNITS)
        .iter()
        .filter_map(|unit| unit.as_node())
        .collect();
    let is_full = |&&unit: &&NodeId| match module.field(Value::Node(unit), "emissionKind") {
        Some(Value::Word(kind)) => module.pools.is(kind, "FullDebug"),
        _ => false,
    };
    if units.len() < 2 {
        return;
    }
    let kept = units.iter().find(is_full).copied().unwrap_or(units[0]);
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
    *module.rows_mut(Module::COMPILE_UNITS) = vec![Value::Node(kept)];
}
