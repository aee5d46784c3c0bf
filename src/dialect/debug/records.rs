//! Debug records, and the calls of intrinsics that came before them.

use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::intrinsics::names;
use crate::dialect::survey::{Context, Survey};
use crate::ir::{
    Attachment, Call, DebugStyle, Function, Inst, InstId, Module, Opcode, Operand, Tail, TypeId, Value, View,
};

const KINDS: [&str; 6] = ["value", "declare", "label", "assign", "addr", "declare_value"];

/// What a record or a call says.
pub struct Description {
    pub kind: &'static str,
    /// Those of the call: for a variable, its place, the variable and an expression come first.
    pub operands: Vec<Value>,
    pub location: Option<Value>,
}

pub fn kind_of(module: &Module, function: &Function, inst: &Inst) -> Option<&'static str> {
    if !matches!(inst.opcode, Opcode::Call | Opcode::DebugRecord) {
        return None;
    }
    let kind = module.debug_kind(function, inst)?;
    KINDS.into_iter().find(|known| known.as_bytes() == kind)
}

impl Description {
    pub fn of(module: &Module, function: &Function, inst: &Inst) -> Option<Self> {
        let kind = kind_of(module, function, inst)?;
        let values = |operands: &[Operand]| operands.iter().map(|operand| operand.value).collect::<Vec<_>>();
        if let Some(call) = function.call(inst) {
            let mut operands = values(call.args);
            // Before LLVM 6, an offset followed the value.
            if kind == "value" && operands.len() == 4 {
                operands.remove(1);
            }
            return Some(Self { kind, operands, location: module.attachment(function.attachments(inst), "dbg") });
        }
        let (location, operands) = function.operands(inst).split_last()?;
        Some(Self { kind, operands: values(operands), location: Some(location.value) })
    }

    pub fn at(builder: &Builder, id: InstId) -> Option<Self> {
        Self::of(builder.editor.module, builder.editor.function(), &builder.editor.inst(id))
    }

    /// Puts this in place of the record or the call at `id`. Without a location, it says nothing.
    pub fn replace(&self, builder: &mut Builder, id: InstId, style: DebugStyle) {
        let line = builder.editor.inst(id).line;
        match (self.location, style) {
            (None, _) => {}
            (Some(location), DebugStyle::Records) => {
                let operands: Vec<Operand> =
                    self.operands.iter().copied().chain([location]).map(Operand::bare).collect();
                let inst = Inst {
                    flags: builder.words(&[&format!("#dbg_{}", self.kind)]),
                    ..Inst::new(Opcode::DebugRecord, line)
                };
                builder.placed().insert_whole(
                    inst,
                    View::Other { opcode: inst.opcode, ty: None, operands: &operands },
                    &[],
                );
            }
            (Some(node), DebugStyle::Intrinsics) => {
                let args: Vec<Operand> =
                    self.operands.iter().map(|&value| Operand::typed(TypeId::METADATA, value)).collect();
                if let Some(callee) = builder.declare(format!("llvm.dbg.{}", self.kind).as_bytes(), TypeId::VOID, &args)
                {
                    let call = View::Call(Call::new(TypeId::VOID, Value::Symbol(callee), &args));
                    let location = Attachment { kind: builder.pools().str("dbg"), node };
                    builder.placed().insert_whole(Inst::new(Opcode::Call, line), call, &[location]);
                }
            }
        }
        builder.editor.remove(id);
    }
}

/// Whether the module has the record of a kind, or declares its intrinsic.
pub fn has_kind(module: &Module, survey: &Survey, kind: &str) -> bool {
    let record = format!("#dbg_{kind}");
    let is_record = |&(context, list): &(Context, _)| {
        context == Context::Flags(Opcode::DebugRecord) && module.pools.has_attr(list, &[&record])
    };
    module.find_symbol(format!("llvm.dbg.{kind}")).is_some() || survey.lists.keys().any(is_record)
}

/// Removes the declaration for a kind that has no calls left.
pub fn undeclare(conversion: &mut Conversion, kind: &str) {
    if let Some(id) = conversion.module.find_symbol(format!("llvm.dbg.{kind}"))
        && !conversion.survey.escaping.contains(id)
    {
        names::remove(conversion.module, id);
    }
}

pub fn has_calls(module: &Module, survey: &Survey) -> bool {
    KINDS.iter().any(|kind| module.find_symbol(format!("llvm.dbg.{kind}")).is_some())
        || survey.undeclared.iter().any(|(name, ..)| module.pools[*name].starts_with(b"llvm.dbg."))
}

pub fn from_calls(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |module, function, inst| inst.opcode == Opcode::Call && kind_of(module, function, inst).is_some(),
        |builder, id| {
            Description::at(builder, id).inspect(|said| said.replace(builder, id, DebugStyle::Records));
            Ok(())
        },
    )?;
    KINDS.iter().for_each(|kind| undeclare(conversion, kind));
    conversion.module.dialect.debug_style = Some(DebugStyle::Records);
    Ok(())
}

pub fn to_calls(conversion: &mut Conversion) -> Outcome {
    let mut after_tail_call = None;
    conversion.edit_each(
        |_, _, inst| inst.opcode == Opcode::DebugRecord || inst.tail == Some(Tail::Required),
        |builder, id| {
            let place = (builder.editor.symbol, Some(id));
            let is_tail_call = builder.editor.inst(id).opcode != Opcode::DebugRecord;
            // No call may stand between a `musttail` call and its `ret`.
            let is_too_late = after_tail_call == Some(place);
            if is_tail_call || is_too_late {
                after_tail_call = Some((builder.editor.symbol, builder.editor.next(id)));
            }
            match Description::at(builder, id) {
                _ if is_tail_call => {}
                Some(said) if !is_too_late => said.replace(builder, id, DebugStyle::Intrinsics),
                _ => builder.editor.remove(id),
            }
            Ok(())
        },
    )?;
    conversion.module.dialect.debug_style = Some(DebugStyle::Intrinsics);
    Ok(())
}
