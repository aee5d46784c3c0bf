//! Makes one definite value of what may be undefined, for every release.
//!
//! Each use of an undefined value may see another. So an expansion that reads an operand twice must freeze it first.

use super::builder::Builder;
use crate::gpu::families::NVPTX;
use crate::gpu::kernels::has_kernel_convention;
use crate::ir::{
    AddrSpace, AttrIndex, AttrKind, Constant, Flag, InstId, Keyword, Opcode, Operand, Qualifiers, Type, TypeId, Value,
    View,
};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Namespace;

/// How many instructions back a value is followed to show that it is defined.
const DEPTH: u32 = 4;

/// What a value must not be.
#[derive(Clone, Copy, PartialEq)]
pub enum Excluding {
    Undef,
    UndefAndPoison,
}

impl Builder<'_, '_> {
    /// `value`, or what `freeze` makes of it if it may be undefined.
    pub fn frozen(&mut self, value: Operand, excluding: Excluding) -> Operand {
        let value = self.without_undefined_parts(value.plain());
        if self.definitions.is_none() {
            self.definitions = Some(self.editor.function().definitions());
        }
        if self.is_defined(value.value, excluding, DEPTH) {
            value
        } else if Opcode::Freeze.row().releases.contains(self.release) {
            self.insert(View::Unary {
                opcode: Opcode::Freeze,
                value,
            })
        } else if self.family == &NVPTX
            && let Some(moved) = self.through_registers(value)
        {
            moved
        } else {
            self.through_memory(value)
        }
    }

    /// A constant with zeros where it is plainly undefined.
    fn without_undefined_parts(&mut self, operand: Operand) -> Operand {
        let ty = operand.value_type();
        let mut elements = self.pools().elements(operand.value).to_vec();
        if operand.value.is_undefined() {
            let shape = self.module().resolved(ty);
            return Operand::typed(ty, self.pools().zero(shape));
        } else if elements.is_empty() {
            return operand;
        }
        for element in &mut elements {
            *element = self.without_undefined_parts(*element);
        }
        Operand::typed(ty, self.module().aggregate(ty, &elements))
    }

    fn is_defined(&self, value: Value, excluding: Excluding, depth: u32) -> bool {
        let (module, function) = (&*self.editor.module, self.editor.function());
        let all_defined = |operands: &[Operand]| {
            depth > 0
                && operands
                    .iter()
                    .all(|operand| self.is_defined(operand.value, excluding, depth - 1))
        };
        match value {
            Value::Keyword(Keyword::Undef | Keyword::Poison) => false,
            Value::Constant(id) => match module.pools[id] {
                Constant::Aggregate { elements, .. } => all_defined(&module.pools[elements]),
                Constant::Expr { operands, .. } => {
                    excluding == Excluding::Undef && all_defined(&module.pools[operands])
                }
                _ => true,
            },
            Value::Local(_) if let Some(position) = function.param_position(value) => {
                has_kernel_convention(&module.symbols[self.editor.symbol])
                    || module
                        .pools
                        .has_attr(function.params[position].attrs, &[AttrKind::NoUndef])
            }
            Value::Local(_) => match self.definitions.as_ref().and_then(|definitions| definitions.of(value)) {
                Some(id) if self.passes_on_only_its_operands(id, excluding) => {
                    all_defined(function.operands(&function[id]))
                }
                Some(id) => self.gives_defined_value(id),
                None => false,
            },
            _ => true,
        }
    }

    /// Whether the result of an instruction is defined if its operands are.
    fn passes_on_only_its_operands(&self, id: InstId, excluding: Excluding) -> bool {
        use Opcode::*;
        let inst = self.editor.inst(id);
        let is_arithmetic = matches!(
            self.editor.view(id),
            View::Binary { .. }
                | View::Compare { .. }
                | View::Cast { .. }
                | View::Select { .. }
                | View::ExtractValue { .. }
        );
        let may_give_poison = !inst.flags.is_empty() || matches!(inst.opcode, Shl | LShr | AShr | FpToSi | FpToUi);
        is_arithmetic && !(may_give_poison && excluding == Excluding::UndefAndPoison)
    }

    fn gives_defined_value(&self, id: InstId) -> bool {
        let (module, function, inst) = (&*self.editor.module, self.editor.function(), self.editor.inst(id));
        match self.editor.view(id) {
            View::Unary {
                opcode: Opcode::Freeze, ..
            }
            | View::Alloca { .. } => true,
            View::Load { .. } => {
                inst.flags.has(Flag::Volatile)
                    || module
                        .attachment(function.attachments(&inst), MetadataKind::NoUndef)
                        .is_some()
            }
            View::Call(call) => {
                module
                    .call_attrs_at(&inst, call, AttrIndex::Result)
                    .any(|attr| attr.is(AttrKind::NoUndef))
                    || module.callee_namespace(call.callee) == Some(Namespace::SpecialRegister)
                    || matches!(module.pools.as_constant(call.callee), Some(Constant::Asm { .. }))
            }
            _ => false,
        }
    }

    /// A move in inline PTX, which the optimizer cannot see through and `ptxas` removes.
    fn through_registers(&mut self, value: Operand) -> Option<Operand> {
        let scalar = self.pools().scalar_of(value.value_type());
        let bits = self.pools().int_width(scalar).or(self.pools().float_width(scalar))?;
        let (width, register) = match bits {
            ..=16 => (16, 'h'),
            17..=32 => (32, 'r'),
            33..=64 => (64, 'l'),
            _ => return None,
        };
        let (integer, wide) = (self.pools().ty(Type::Int(bits)), self.pools().ty(Type::Int(width)));
        let (text, constraints) = (format!("mov.b{width} $0, $1;"), format!("={register},{register}"));
        self.for_each_lane(value.value_type(), &[value], |builder, lanes| {
            let lane = builder.cast(Opcode::BitCast, lanes[0], integer);
            let args = [builder.cast(Opcode::ZExt, lane, wide)];
            let moved = builder.pure_asm(&text, &constraints, wide, &args);
            let moved = builder.cast(Opcode::Trunc, moved, integer);
            Some(builder.cast(Opcode::BitCast, moved, scalar))
        })
    }

    /// A volatile store and load, which no optimizer sees through.
    fn through_memory(&mut self, value: Operand) -> Operand {
        let ty: TypeId = value.value_type();
        let (data_layout, own_space) = (self.module().data_layout().clone(), self.family.stack_space);
        if data_layout.alloca_space == AddrSpace::DEFAULT && own_space != AddrSpace::DEFAULT {
            self.module().set_data_layout(data_layout.with_alloca_space(own_space));
        }
        let space = self.module().data_layout().alloca_space;
        let pointer = self
            .editor
            .after(InstId::ENTRY)
            .insert(View::Alloca { ty, count: None, space });
        self.editor.before(self.place);
        self.insert_with(View::Store { value, pointer }, Qualifiers::with_flags(Flag::Volatile));
        self.insert_with(View::Load { ty, pointer }, Qualifiers::with_flags(Flag::Volatile))
    }
}
