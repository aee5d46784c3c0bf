//! Lowers the accesses to globals that mean something else in ESIMD code.

use super::genx::IntrinsicCall;
use super::marks::VOLATILE;
use super::row::Effect;
use crate::analysis::Origins;
use crate::collections::HashMap;
use crate::gpu::roots::is_reserved;
use crate::ir::{Editor, Function, InstId, Layout, Module, Opcode, Operand, SymbolId, Type, TypeId, Value, View};

/// Each work-item is a sub-group of its own.
const SUB_GROUP_BUILT_INS: [(&str, i128); 3] = [
    ("__spirv_BuiltInSubgroupLocalInvocationId", 0),
    ("__spirv_BuiltInSubgroupSize", 1),
    ("__spirv_BuiltInSubgroupMaxSize", 1),
];

#[derive(Clone, Copy)]
enum Special {
    Constant(i128),
    /// It is bound to registers, so no optimizer may move or merge its loads and stores.
    Volatile,
}

pub struct SpecialGlobals(HashMap<SymbolId, Special>);

impl SpecialGlobals {
    pub fn new(module: &Module) -> Self {
        let mut found = HashMap::default();
        for (name, number) in SUB_GROUP_BUILT_INS {
            found.extend(module.find_symbol(name).map(|id| (id, Special::Constant(number))));
        }
        for (id, symbol) in module.symbols.iter() {
            if symbol.variable().is_some() && module.has_string_attr(symbol, VOLATILE) {
                found.insert(id, Special::Volatile);
            }
        }
        Self(found)
    }

    pub fn has_volatile(&self) -> bool {
        self.0.values().any(|special| matches!(special, Special::Volatile))
    }

    /// Returns whether there was any such access in the function, or what is wrong with one.
    pub fn lower_accesses(&self, editor: &mut Editor, layout: &mut Layout) -> Result<bool, String> {
        if self.0.is_empty() {
            return Ok(false);
        }
        let origins = Origins::new(editor.module, layout, editor.function());
        if let Some(global) = self.escaping_volatile(editor.module, editor.function(), &origins) {
            let name = editor.module.display_symbol(global);
            return Err(format!(
                "stores, passes on or chooses the address of `{name}`, which is bound to registers and so has none"
            ));
        }
        let mut has_changed = false;
        for id in editor.ids() {
            let (ty, stored, pointer) = match editor.view(id) {
                View::Load { ty, pointer } => (ty, None, pointer),
                View::Store { value, pointer } => (value.value_type(), Some(value), pointer),
                _ => continue,
            };
            // Only the results of loads are new, and no pointer is among those.
            let origin = origins.of(editor.module, pointer.value);
            let (Value::Symbol(global), Some(0)) = (origin.base, origin.offset) else {
                continue;
            };
            let value = match (self.0.get(&global), editor.module.pools[ty]) {
                (Some(&Special::Constant(number)), Type::Int(width)) if stored.is_none() => {
                    editor.module.pools.wrapped_int(width, number)
                }
                (Some(Special::Volatile), Type::Vector { .. }) if is_whole(editor.module, layout, global, ty) => {
                    access_volatile(editor, id, global, ty, stored)?.value
                }
                _ => continue,
            };
            if let Some(old) = editor.inst(id).result {
                editor.replace_uses(old, value);
            }
            editor.remove(id);
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// A global that is bound to registers, and whose address goes where its accesses could not be told from others.
    fn escaping_volatile(&self, module: &Module, function: &Function, origins: &Origins) -> Option<SymbolId> {
        for inst in &function.insts {
            let escaping = match function.view(inst) {
                View::Store { value, .. } => &[value],
                // An intrinsic keeps no pointer, and debug info only describes one.
                View::Call(call) if !is_reserved(module.callee_name(call.callee)) => call.args,
                _ if matches!(
                    inst.opcode,
                    Opcode::Phi | Opcode::Select | Opcode::InsertValue | Opcode::Ret
                ) =>
                {
                    function.operands(inst)
                }
                _ => continue,
            };
            for operand in escaping {
                if let Value::Symbol(global) = origins.of(module, operand.value).base
                    && matches!(self.0.get(&global), Some(Special::Volatile))
                {
                    return Some(global);
                }
            }
        }
        None
    }
}

fn is_whole(module: &Module, layout: &mut Layout, global: SymbolId, vector: TypeId) -> bool {
    let mut size_of = |ty| layout.of(module, ty).map(|shape| shape.alloc_size);
    module.pools.pointer_space(vector).is_none() && size_of(vector) == size_of(module.symbols[global].ty)
}

fn access_volatile(
    editor: &mut Editor,
    id: InstId,
    global: SymbolId,
    ty: TypeId,
    stored: Option<Operand>,
) -> Result<Operand, String> {
    let pointer = Operand::typed(editor.module.address_type(global), Value::Symbol(global));
    let (overloads, effect) = (&[ty, pointer.value_type()], Effect::Any);
    let call = match stored {
        None => IntrinsicCall {
            stem: "llvm.genx.vload",
            overloads,
            effect,
            result: ty,
            args: &[pointer],
        },
        Some(value) => IntrinsicCall {
            stem: "llvm.genx.vstore",
            overloads,
            effect,
            result: TypeId::VOID,
            args: &[value, pointer],
        },
    };
    call.insert(editor.before(id))
}
