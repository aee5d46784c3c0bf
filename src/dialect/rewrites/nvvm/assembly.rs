//! The operands of inline assembly. libNVVM takes no `half` and no vector there, and its older reader no predicate.

use super::OLDER_READER;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::ptx::registers::{self, output_types, width_of};
use crate::ir::{
    Attrs, Call, Constant, InstId, IntPredicate, Module, Opcode, Operand, Pools, Primitive, Type, TypeId, View, string,
};

fn is_refused(pools: &Pools, ty: TypeId, release: u8) -> bool {
    match pools[ty] {
        Type::Int(1) => release == OLDER_READER,
        Type::Vector { .. } | Type::Primitive(Primitive::Half | Primitive::Bfloat) => true,
        _ => false,
    }
}

fn has_refused_operand(module: &Module, call: Call, release: u8) -> bool {
    if !matches!(module.pools.as_constant(call.callee), Some(Constant::Asm { .. })) {
        return false;
    }
    let mut types = output_types(module, module.call_result(call));
    types.extend(call.args.iter().map(|arg| arg.value_type()));
    types.into_iter().any(|ty| is_refused(&module.pools, ty, release))
}

pub fn convert_operands(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    conversion.edit_each(
        |module, function, inst| {
            function
                .call(inst)
                .is_some_and(|call| has_refused_operand(module, call, release))
        },
        |builder, id| convert(builder, id).ok_or_else(|| Unsupported::in_libnvvm("an operand of this inline assembly")),
    )
}

/// The integer that goes in place of a refused type.
fn register_for(builder: &mut Builder, ty: TypeId) -> Option<TypeId> {
    let release = builder.release;
    if !is_refused(builder.pools(), ty, release) {
        return Some(ty);
    }
    match width_of(builder.pools(), ty)? {
        1 if ty == TypeId::I1 => Some(TypeId::I32),
        width @ (8 | 16 | 32 | 64) => Some(builder.int_type(width)),
        _ => None,
    }
}

fn convert(builder: &mut Builder, id: InstId) -> Option<()> {
    let parts = builder.editor.parts(id);
    let call = parts.call().filter(|call| call.opcode == Opcode::Call)?;
    let Constant::Asm {
        flags,
        attrs,
        text,
        constraints,
    } = builder.pools().as_constant(call.callee)?
    else {
        return None;
    };
    let old_result = builder.module().call_result(call);
    let old_outputs = output_types(builder.editor.module, old_result);
    let mut outputs = Vec::new();
    for &ty in &old_outputs {
        outputs.push(register_for(builder, ty)?);
    }
    let mut args = call.args.to_vec();
    for arg in &mut args {
        let register = register_for(builder, arg.value_type())?;
        if register != arg.value_type() {
            let opcode = if arg.value_type() == TypeId::I1 {
                Opcode::ZExt
            } else {
                Opcode::BitCast
            };
            *arg = builder.cast(opcode, arg.plain(), register);
        }
    }
    let mut assembly = Assembly {
        text: string::lossy(&builder.pools()[text]),
        constraints: string::lossy(&builder.pools()[constraints])
            .split(',')
            .map(str::to_owned)
            .collect(),
    };
    if builder.release == OLDER_READER {
        assembly.pass_predicates_as_numbers();
    }
    let (text, constraints) = (
        builder.pools().str(assembly.text),
        builder.pools().str(assembly.constraints.join(",")),
    );
    let callee = builder.pools().constant(Constant::Asm {
        flags,
        attrs,
        text,
        constraints,
    });
    let (old, result) = (builder.editor.inst(id), registers::result_type(builder, &outputs));
    let new_call = Call {
        rest: call.rest,
        ..Call::new(result, callee, &args)
    };
    let value = builder.insert_with(View::Call(new_call), old.qualifiers());
    let newest = builder.newest();
    builder.editor.inst_mut(newest).set_result_attrs(Attrs::EMPTY);
    builder.editor.inst_mut(newest).flags = Default::default();
    if outputs == old_outputs && result == old_result {
        builder.replace_with(id, value);
        return Some(());
    }
    let mut members: Vec<Operand> = Vec::new();
    for (output, &ty) in registers::outputs_of(builder, value).into_iter().zip(&old_outputs) {
        members.push(if ty == TypeId::I1 && output.value_type() != ty {
            builder.compare_to(IntPredicate::Ne, output, 0)
        } else {
            builder.cast(Opcode::BitCast, output, ty)
        });
    }
    let whole = match members[..] {
        [only] if only.value_type() == old_result => only,
        _ => builder.collect(old_result, &members),
    };
    builder.replace_with(id, whole);
    Some(())
}

struct Assembly {
    text: String,
    constraints: Vec<String>,
}

impl Assembly {
    /// Puts the text into a block that declares a predicate for each `b` operand, and copies it from and to a number.
    fn pass_predicates_as_numbers(&mut self) {
        let (mut before, mut after, mut predicates) = (String::new(), String::new(), Vec::new());
        let name = |number: usize| format!("llpost_p{number}");
        for (number, constraint) in self.constraints.iter_mut().enumerate() {
            if constraint.trim_start_matches(['=', '&']) == "b" {
                let predicate = name(number);
                before += &format!(".reg .pred {predicate}; ");
                if constraint.starts_with('=') {
                    after += &format!(" selp.b32 ${number}, 1, 0, {predicate};");
                } else {
                    before += &format!("setp.ne.b32 {predicate}, ${number}, 0; ");
                }
                *constraint = constraint.replace('b', "r");
                predicates.push(number);
            } else if let Ok(tied) = constraint.parse::<usize>()
                && predicates.contains(&tied)
            {
                before += &format!("setp.ne.b32 {}, ${tied}, 0; ", name(tied));
            }
        }
        if !predicates.is_empty() {
            let text = renamed_operands(&self.text, |number| predicates.contains(&number).then(|| name(number)));
            // The text may end in a comment.
            self.text = format!("{{ {before}{text}\n\t{after} }}");
        }
    }
}

/// `text` with what `new_name` gives, if anything, in place of each `$N` and `${N}`.
fn renamed_operands(text: &str, new_name: impl Fn(usize) -> Option<String>) -> String {
    let (mut renamed, mut rest) = (String::new(), text);
    while let Some(dollar) = rest.find('$') {
        renamed += &rest[..dollar];
        rest = &rest[dollar..];
        let length = match rest.as_bytes().get(1) {
            Some(b'$') => 2,
            Some(b'{') => rest.find('}').map_or(rest.len(), |end| end + 1),
            _ => 1 + rest[1..].bytes().take_while(u8::is_ascii_digit).count(),
        };
        let operand = &rest[..length];
        let number = operand
            .trim_matches(['$', '{', '}'])
            .split(':')
            .next()
            .and_then(|digits| digits.parse().ok());
        renamed += number.and_then(&new_name).as_deref().unwrap_or(operand);
        rest = &rest[length..];
    }
    renamed + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_operands_are_renamed() {
        let renamed = renamed_operands("@$1 x $10, ${1}, $$1, ${:uid} $", |number| {
            (number == 1).then(|| "p".to_owned())
        });
        assert_eq!(renamed, "@p x $10, p, $$1, ${:uid} $");
    }
}
