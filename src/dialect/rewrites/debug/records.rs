//! Debug records, and the calls of intrinsics that came before them.

use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::rewrites::intrinsics::declarations;
use crate::dialect::survey::{Qualifier, Survey};
use crate::ir::{
    Attachment, Call, DebugKind, DebugStyle, Detail, Function, Inst, InstId, Module, Opcode, Operand, SymbolId, Tail,
    TypeId, Value, View,
};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Namespace;

/// What a record or a call says.
pub struct Description {
    pub kind: DebugKind,
    /// Those of the call: for a variable, its place, the variable and an expression come first.
    pub operands: Vec<Value>,
    pub location: Option<Value>,
}

pub fn kind_of(module: &Module, function: &Function, inst: &Inst) -> Option<DebugKind> {
    if !matches!(inst.opcode, Opcode::Call | Opcode::DebugRecord) {
        return None;
    }
    module
        .debug_kind(function, inst)
        .filter(|&kind| kind != DebugKind::Unknown)
}

impl Description {
    pub fn of(module: &Module, function: &Function, inst: &Inst) -> Option<Self> {
        let kind = kind_of(module, function, inst)?;
        let values = |operands: &[Operand]| operands.iter().map(|operand| operand.value).collect::<Vec<_>>();
        if let Some(call) = function.call(inst) {
            let mut operands = values(call.args);
            // Before LLVM 6, an offset followed the value.
            if kind == DebugKind::Value && operands.len() == 4 {
                operands.remove(1);
            }
            return Some(Self {
                kind,
                operands,
                location: module.attachment(function.attachments(inst), MetadataKind::Dbg),
            });
        }
        let (location, operands) = function.operands(inst).split_last()?;
        Some(Self {
            kind,
            operands: values(operands),
            location: Some(location.value),
        })
    }

    pub fn at(builder: &Builder, id: InstId) -> Option<Self> {
        Self::of(
            builder.editor.module,
            builder.editor.function(),
            &builder.editor.inst(id),
        )
    }

    /// Puts this in place of the record or the call at `id`. Without a location, it says nothing.
    pub fn replace(&self, builder: &mut Builder, id: InstId, style: DebugStyle) {
        let line = builder.editor.inst(id).line;
        match (self.location, style) {
            (None, _) => {}
            (Some(location), DebugStyle::Records) => {
                let operands: Vec<Operand> = self
                    .operands
                    .iter()
                    .copied()
                    .chain([location])
                    .map(Operand::bare)
                    .collect();
                let mut inst = Inst::new(Opcode::DebugRecord, line);
                // `llvm.dbg.addr` has no record, and is gone by now.
                inst.detail = self.kind.record().map_or(Detail::None, Detail::DebugRecord);
                builder.editor.insert_whole(
                    inst,
                    View::Other {
                        opcode: inst.opcode,
                        ty: None,
                        operands: &operands,
                    },
                    &[],
                );
            }
            (Some(node), DebugStyle::Intrinsics) => {
                let args: Vec<Operand> = self
                    .operands
                    .iter()
                    .map(|&value| Operand::typed(TypeId::METADATA, value))
                    .collect();
                if let Some(intrinsic) = self.kind.intrinsic()
                    && let Some(callee) = builder.declare(intrinsic.name().as_bytes(), TypeId::VOID, &args)
                {
                    let call = View::Call(Call::new(TypeId::VOID, Value::Symbol(callee), &args));
                    let location = Attachment {
                        kind: builder.pools().str(MetadataKind::Dbg),
                        node,
                    };
                    builder
                        .editor
                        .insert_whole(Inst::new(Opcode::Call, line), call, &[location]);
                }
            }
        }
        builder.editor.remove(id);
    }
}

/// Whether the module has the record of a kind, or declares its intrinsic.
pub fn has_kind(module: &Module, survey: &Survey, kind: DebugKind) -> bool {
    let has_record = |kind| survey.qualifiers.contains_key(&Qualifier::DebugRecord(kind));
    declaration(module, kind).is_some() || kind.record().is_some_and(has_record)
}

fn declaration(module: &Module, kind: DebugKind) -> Option<SymbolId> {
    module.find_symbol(kind.intrinsic()?.name())
}

/// Removes the declaration for a kind that has no calls left.
pub fn undeclare(conversion: &mut Conversion, kind: DebugKind) {
    if let Some(id) = declaration(conversion.module, kind)
        && !conversion.survey.escaping.contains(id)
    {
        declarations::remove(conversion.module, id);
    }
}

pub fn has_calls(module: &Module, survey: &Survey) -> bool {
    DebugKind::KNOWN
        .into_iter()
        .any(|kind| declaration(module, kind).is_some())
        || survey
            .undeclared
            .iter()
            .any(|(name, ..)| module.pools.intrinsic_namespace(*name) == Some(Namespace::Debug))
}

pub fn from_calls(conversion: &mut Conversion) -> Outcome {
    conversion.edit_each(
        |module, function, inst| inst.opcode == Opcode::Call && kind_of(module, function, inst).is_some(),
        |builder, id| {
            if let Some(description) = Description::at(builder, id) {
                description.replace(builder, id, DebugStyle::Records);
            }
            Ok(())
        },
    )?;
    DebugKind::KNOWN
        .into_iter()
        .for_each(|kind| undeclare(conversion, kind));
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
