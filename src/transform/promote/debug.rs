//! Lets the variables that lived in a slot follow its values.

use super::slots::Slots;
use crate::ir::{
    Attachment, Call, CallingConv, Constant, DebugRecordKind, Detail, Editor, Function, Inst, InstId, Layout, Module,
    Opcode, Operand, TypeId, Value, View,
};
use crate::llvm::DebugNode;
use crate::llvm::intrinsics::Intrinsic;

/// The operands of a debug record, or the arguments of a debug intrinsic.
pub fn operands<'a>(function: &'a Function, inst: &Inst) -> &'a [Operand] {
    function.call(inst).map_or(function.operands(inst), |call| call.args)
}

/// A record or a call that gives a variable a value, which is yet to be filled in.
struct Template {
    inst: Inst,
    /// `None` for a record.
    intrinsic: Option<Value>,
    operands: Vec<Operand>,
    attachments: Vec<Attachment>,
}

/// The variables of each slot. One that the values do not cover is left out, and a debugger calls it optimized away.
pub struct Variables(Vec<Vec<Template>>);

impl Variables {
    pub fn find(editor: &mut Editor, layout: &mut Layout, slots: &Slots) -> Self {
        let mut all = Vec::new();
        for slot in &slots.all {
            let mut size = |ty: TypeId| layout.of(editor.module, ty).map(|shape| shape.alloc_size);
            let is_covered = slot
                .ty
                .is_some_and(|ty| ty == slot.allocated || size(ty) == size(slot.allocated));
            let declarations = if is_covered { &slot.declarations[..] } else { &[] };
            all.push(declarations.iter().filter_map(|&id| Template::of(editor, id)).collect());
        }
        Self(all)
    }

    /// Says, where new instructions go, that the variables of a slot now have `value`.
    pub fn describe(&self, editor: &mut Editor, slot: usize, value: Operand) {
        for template in &self.0[slot] {
            let mut operands = template.operands.clone();
            if let Some(described) = operands.first_mut() {
                described.value = editor.module.pools.constant(Constant::AsMetadata(value.plain()));
            }
            let view = match template.intrinsic {
                Some(callee) => View::Call(Call::new(TypeId::VOID, callee, &operands)),
                None => View::Other {
                    opcode: Opcode::DebugRecord,
                    ty: None,
                    operands: &operands,
                },
            };
            editor.insert_whole(template.inst, view, &template.attachments);
        }
    }
}

impl Template {
    fn of(editor: &mut Editor, declaration: InstId) -> Option<Self> {
        let line = editor.module.symbols[editor.symbol].line;
        let (module, function) = editor.module_and_function();
        let mut inst = function[declaration];
        let mut operands = operands(function, &inst).to_vec();
        let [_, _, expression, ..] = &mut operands[..] else {
            return None;
        };
        expression.value = value_expression(module, expression.value)?;
        let mut intrinsic = None;
        if inst.opcode == Opcode::DebugRecord {
            inst.detail = Detail::DebugRecord(DebugRecordKind::Value);
        } else {
            let signature = module.function_type(TypeId::VOID, &[TypeId::METADATA; 3], false);
            intrinsic = Some(Value::Symbol(module.declare(
                Intrinsic::DbgValue.name().as_bytes(),
                signature,
                CallingConv::C,
                line,
            )));
        }
        Some(Self {
            inst,
            intrinsic,
            operands,
            attachments: function.attachments(&inst).to_vec(),
        })
    }
}

/// The expression for a variable's value, from the one for its address, if the variable lies right at that address.
fn value_expression(module: &mut Module, expression: Value) -> Option<Value> {
    let word = |value: Value| {
        if let Value::Word(word) = value {
            &module.pools[word]
        } else {
            &[][..]
        }
    };
    let steps: Vec<&[u8]> = module
        .fields(expression)
        .iter()
        .map(|field| word(field.value))
        .collect();
    match steps[..] {
        [] | [b"DW_OP_LLVM_fragment", _, _] => Some(expression),
        // This only names the address space of the slot.
        [b"DW_OP_constu", _, b"DW_OP_swap", b"DW_OP_xderef"] => {
            Some(module.pools.inline_node(Some(DebugNode::Expression), &[]))
        }
        _ => None,
    }
}
