//! What NVIDIA's libNVVM asks beyond the release of LLVM that it is built on, and what it gets wrong.
//!
//! It has two readers: one that is built on LLVM 7, and a newer one from `compute_100` on. Each rewrite here holds for both
//! unless it says otherwise, and for versions 12.9 and 13.5.

pub mod aliases;
pub mod annotations;
pub mod assembly;
pub mod atomics;
mod bits;
mod carriers;
pub mod debug;
pub mod floats;
pub mod halves;
pub mod intrinsics;
pub mod memory;
pub mod optimizer;
pub mod own_intrinsics;
pub mod signatures;
pub mod stack;
pub mod storage;
pub mod symbols;
pub mod wide;

pub use self::symbols::ptx_name;
use super::ptx::registers::SHARED;
use super::{layouts, pointers};
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::gpu::families::{Family, NVPTX, UNSTATED};
use crate::gpu::libnvvm::{LAYOUT, OLDER_READER};
use crate::gpu::processor::processor_of;
use crate::gpu::records::NVVM_VERSION;
use crate::ir::{AddrSpace, DataLayout, Field, Triple, TypeId, Value, string};

/// Of the IR and of its debug info, each as a major and a minor number.
const VERSION: [i32; 4] = [2, 0, 3, 1];
const TENSOR_MEMORY: AddrSpace = AddrSpace(6);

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
    // Pointers to constant and local memory cannot be short. Those to tensor memory always are in version 13.5.
    let is_short = |space| {
        let own = module.data_layout().own_pointer(space);
        own.is_some_and(|own| own.bits == 32 && own.alignments.abi == 4)
    };
    if is_short(SHARED) {
        text += "-p3:32:32:32";
    }
    let mut types = conversion.survey.types.keys();
    let uses_tensor_memory = types.any(|&ty| module.pools.pointer_space(ty) == Some(TENSOR_MEMORY));
    if uses_tensor_memory && (is_short(TENSOR_MEMORY) || conversion.release != OLDER_READER) {
        text += "-p6:32:32:32";
    }
    layouts::change_layout(conversion, DataLayout::parse(format!("{text}-{LAYOUT}").as_bytes()))
}

/// Whether the function that is being rewritten is for a GPU from `sm_N` on. One that names none is taken to be.
fn is_for_at_least(builder: &Builder, wanted: u32) -> bool {
    let module = &*builder.editor.module;
    let name = string::lossy(processor_of(module, &module.symbols[builder.editor.symbol]));
    let number = name.trim_matches(|letter: char| !letter.is_ascii_digit());
    number.parse::<u32>().ok().is_none_or(|own| own >= wanted)
}

/// Lets a rewrite change the type of a symbol without a cast at each use. A later row makes the pointers typed again.
fn make_pointers_opaque(conversion: &mut Conversion) -> Outcome {
    if conversion.module.dialect.has_typed_pointers() {
        pointers::make_opaque(conversion)?;
        conversion.survey_again();
    }
    Ok(())
}

/// Sets `!nvvmir.version`, and spells the annotations for the reader.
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
    if conversion.release == OLDER_READER {
        annotations::rename_cluster_bounds(module);
    }
    Ok(())
}
