//! Makes each access to an element of a `joint_matrix` start at the matrix, not at the class around it.
//!
//! The SPIR-V translator infers what a pointer points to, and would take the element's index for a field's.

use crate::analysis::Origins;
use crate::gpu::sycl::{COOPERATIVE_MATRIX, MATRIX_ACCESS};
use crate::ir::{
    Call, Definitions, Editor, Function, InstId, Layout, MAX_NESTING, Module, Operand, Type, TypeId, Value, View,
};

pub fn unwrap_accesses(module: &mut Module) {
    let ids = module.symbols.ids();
    if ids.iter().any(|&id| module.name_of(id).starts_with(MATRIX_ACCESS)) {
        let mut layout = Layout::new(module);
        for id in ids {
            module.edit(id, |editor| unwrap_in(editor, &mut layout));
        }
    }
}

fn unwrap_in(editor: &mut Editor, layout: &mut Layout) {
    let is_access = |call: &Call| editor.module.callee_name(call.callee).starts_with(MATRIX_ACCESS);
    let accesses: Vec<InstId> = editor
        .function()
        .calls()
        .filter(|(_, call)| is_access(call))
        .map(|(id, _)| id)
        .collect();
    if accesses.is_empty() {
        return;
    }
    let (origins, definitions) = (
        Origins::new(editor.module, layout, editor.function()),
        editor.function().definitions(),
    );
    for id in accesses {
        let parts = editor.parts(id);
        let Some(
            call @ Call {
                args: &[pointer, ref others @ ..],
                ..
            },
        ) = parts.call()
        else {
            continue;
        };
        let Some(slot) = definitions.of(origins.of(editor.module, pointer.value).base) else {
            continue;
        };
        let View::Alloca { ty, count, space } = editor.view(slot) else {
            continue;
        };
        if let Some(ty) = without_class(editor.module, ty) {
            editor.replace(slot, View::Alloca { ty, count, space });
        }
        // The instructions that pick a matrix from an array still speak of the class.
        if let Some(class) = class_picked_by(editor.module, editor.function(), &definitions, pointer.value) {
            let indices = &[Operand::typed(TypeId::I32, Value::Int(0)); 2];
            let matrix = editor.before(id).insert(View::GetElementPtr {
                source: class,
                pointer,
                indices,
            });
            let args = &[
                &[Operand {
                    value: matrix.value,
                    ..pointer
                }],
                others,
            ]
            .concat();
            editor.replace(id, View::Call(Call { args, ..call }));
        }
    }
}

/// The matrix in a class that holds nothing else.
fn matrix_in(module: &Module, class: TypeId) -> Option<TypeId> {
    let Type::Struct { fields, .. } = module.resolved(class) else {
        return None;
    };
    let [only] = module.pools[fields] else { return None };
    matches!(module.resolved(only), Type::Target { name, .. } if module.pools.is(name, COOPERATIVE_MATRIX))
        .then_some(only)
}

fn element_of(module: &Module, ty: TypeId) -> Option<(u64, TypeId)> {
    if let Type::Array { len, element } = module.resolved(ty) {
        Some((len, element))
    } else {
        None
    }
}

/// Such a class, or arrays of it, with the bare matrix in its place.
fn without_class(module: &mut Module, ty: TypeId) -> Option<TypeId> {
    let arrays = std::iter::successors(element_of(module, ty), |&(_, element)| element_of(module, element));
    let arrays: Vec<(u64, TypeId)> = arrays.take(MAX_NESTING as usize).collect();
    let matrix = matrix_in(module, arrays.last().map_or(ty, |&(_, class)| class))?;
    Some(arrays.iter().rev().fold(matrix, |element, &(len, _)| {
        module.pools.ty(Type::Array { len, element })
    }))
}

/// The class that `pointer` is the address of, if it is a `getelementptr` that stops at one, or a cast of that.
fn class_picked_by(module: &Module, function: &Function, definitions: &Definitions, pointer: Value) -> Option<TypeId> {
    let definition = |value: Value| Some(function.view(&function[definitions.of(value)?]));
    // Casts may form a cycle in unreachable code.
    let chain = std::iter::successors(definition(pointer), |cast| definition(cast.same_address()?.value));
    let View::GetElementPtr { source, indices, .. } = chain.take(MAX_NESTING as usize).last()? else {
        return None;
    };
    let mut picked = source;
    for _ in indices.iter().skip(1) {
        picked = element_of(module, picked)?.1;
    }
    matrix_in(module, picked).map(|_| picked)
}
