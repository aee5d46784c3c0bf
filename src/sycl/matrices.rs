//! Makes each access to an element of a `joint_matrix` start at the matrix, not at the class around it.
//!
//! The SPIR-V translator infers what a pointer points to, and would take the element's index for a field's.

use crate::analysis::Origins;
use crate::gpu::sycl::{COOPERATIVE_MATRIX, MATRIX_ACCESS};
use crate::ir::{Attrs, Emitter, Function, Id, Inst, Layout, Module, Opcode, Operand, Type, TypeId, Value};

pub fn unwrap_accesses(module: &mut Module) {
    let ids = module.symbols.ids();
    if ids.iter().any(|&id| module.name_of(id).starts_with(MATRIX_ACCESS)) {
        let mut layout = Layout::new(module);
        for id in ids {
            module.edit_function(id, |module, function| unwrap_in(module, &mut layout, function));
        }
    }
}

fn unwrap_in(module: &mut Module, layout: &mut Layout, function: &mut Function) {
    let accesses: Vec<(usize, Operand)> = function
        .calls()
        .filter(|(_, call)| module.callee_name(call.callee).starts_with(MATRIX_ACCESS))
        .filter_map(|(position, call)| Some((position, *call.args.first()?)))
        .collect();
    if accesses.is_empty() {
        return;
    }
    let (origins, definitions) = (Origins::new(module, layout, function), function.definitions());
    let position_of = |value: Value| definitions[value.as_local()?.index()];
    let mut steps = Vec::new();
    for (position, pointer) in accesses {
        let Some(slot) = position_of(origins.of(module, pointer.value).base) else { continue };
        let slot = &mut function.insts[slot];
        if slot.opcode != Opcode::Alloca {
            continue;
        }
        slot.ty = slot.ty.and_then(|ty| without_class(module, ty)).or(slot.ty);
        // The instructions that pick a matrix from an array still speak of the class.
        let definition = |value| position_of(value).map(|position| &function.insts[position]);
        let is_cast = |inst: &&Inst| matches!(inst.opcode, Opcode::AddrSpaceCast | Opcode::BitCast);
        let source =
            std::iter::successors(definition(pointer.value), |cast| definition(function.operands(cast).first()?.value))
                .take(function.insts.len())
                .find(|inst| !is_cast(inst));
        steps.extend(source.and_then(|inst| class_picked_by(module, function, inst)).map(|ty| (position, pointer, ty)));
    }

    let (mut steps, mut positions) = (steps.into_iter().peekable(), 0..);
    Emitter::rebuild(function, |emitter, mut inst| {
        let position = positions.next();
        if let Some((_, pointer, class)) = steps.next_if(|step| Some(step.0) == position) {
            let zero = Operand::typed(TypeId::I32, Value::Int(0));
            let indexed = [Operand { attrs: Attrs::EMPTY, ..pointer }, zero, zero];
            let mut operands = emitter.function.operands(&inst).to_vec();
            // The callee comes first.
            operands[1].value = emitter.define(None, Opcode::GetElementPtr, Some(class), &indexed, Attrs::EMPTY);
            inst.operands = emitter.function.add_operands(&operands);
        }
        emitter.keep(inst);
    });
}

/// The matrix in a class that holds nothing else.
fn matrix_in(module: &Module, class: TypeId) -> Option<TypeId> {
    let Type::Struct { fields, .. } = module.shape(class) else { return None };
    let [only] = module.pools[fields] else { return None };
    matches!(module.shape(only), Type::Target { name, .. } if module.pools.is(name, COOPERATIVE_MATRIX)).then_some(only)
}

fn element_of(module: &Module, ty: TypeId) -> Option<(u64, TypeId)> {
    if let Type::Array { len, element } = module.shape(ty) { Some((len, element)) } else { None }
}

/// Such a class, or arrays of it, with the bare matrix in its place.
fn without_class(module: &mut Module, ty: TypeId) -> Option<TypeId> {
    let arrays = std::iter::successors(element_of(module, ty), |&(_, element)| element_of(module, element));
    let arrays: Vec<(u64, TypeId)> = arrays.take(crate::text::MAX_NESTING as usize).collect();
    let matrix = matrix_in(module, arrays.last().map_or(ty, |&(_, class)| class))?;
    Some(arrays.iter().rev().fold(matrix, |element, &(len, _)| module.pools.ty(Type::Array { len, element })))
}

/// The class that an instruction gives the address of, if it is a `getelementptr` that stops at one.
fn class_picked_by(module: &Module, function: &Function, inst: &Inst) -> Option<TypeId> {
    if inst.opcode != Opcode::GetElementPtr {
        return None;
    }
    let indexed = inst.ty?;
    let picked = function.operands(inst).iter().skip(2).try_fold(indexed, |ty, _| Some(element_of(module, ty)?.1))?;
    matrix_in(module, picked).map(|_| picked)
}
