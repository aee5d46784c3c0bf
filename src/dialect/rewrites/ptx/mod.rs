//! What libNVVM has of LLVM's intrinsics, and the instruction of PTX that each of NVPTX's intrinsics is.
//!
//! `scripts/list-nvvm` makes the two tables, from libNVVM and `llc` themselves.

mod instructions;
mod natives;
pub mod registers;

use crate::dialect::builder::{Builder, NOTHING};
use crate::gpu::libnvvm::OLDER_READER;
use crate::ir::{Module, Operand, Type, TypeId, Value};
use crate::llvm::intrinsics::Intrinsic;

/// An intrinsic that one of libNVVM's readers compiles, in versions 12.9 and 13.5 alike.
pub struct Native {
    intrinsic: Intrinsic,
    /// For each reader, the types that the first parameter may have, as a name would spell them, or `any`.
    older: &'static str,
    newer: &'static str,
}

impl Native {
    const fn new(intrinsic: Intrinsic, older: &'static str, newer: &'static str) -> Self {
        Self {
            intrinsic,
            older,
            newer,
        }
    }
}

/// Whether the reader that takes the IR of `release` has an intrinsic with this signature.
pub fn is_in_libnvvm(module: &Module, release: u8, intrinsic: Intrinsic, signature: TypeId) -> bool {
    let Ok(position) = natives::ROWS.binary_search_by_key(&intrinsic, |row| row.intrinsic) else {
        return false;
    };
    let row = &natives::ROWS[position];
    let types = if release == OLDER_READER { row.older } else { row.newer };
    let first = module.signature(signature).and_then(|(_, params, _)| params.first());
    types == "any" || first.is_some_and(|&first| types.split(' ').any(|ty| ty.as_bytes() == mangled(module, first)))
}

fn mangled(module: &Module, ty: TypeId) -> Vec<u8> {
    let mut name = Vec::new();
    match module.pools.pointer_space(ty) {
        Some(space) => name.extend(format!("p{}", space.0).bytes()),
        None => module.mangle_type(ty, &mut name),
    }
    name
}

/// What an instruction does beside giving its results.
#[derive(Clone, Copy, PartialEq)]
enum Effects {
    None,
    /// It touches no memory, but must stay where it is.
    Some,
    Memory,
}

/// One instruction of PTX, as inline assembly.
pub struct Instruction {
    intrinsic: Intrinsic,
    /// The calls that it is for. `0:p3` gives the type of an argument, and `7=1` the value of one, which is then no operand.
    conditions: &'static str,
    effects: Effects,
    constraints: &'static str,
    /// `{space}` stands for the memory that the first pointer is in.
    text: &'static str,
}

impl Instruction {
    const fn new(
        intrinsic: Intrinsic,
        conditions: &'static str,
        effects: Effects,
        constraints: &'static str,
        text: &'static str,
    ) -> Self {
        Self {
            intrinsic,
            conditions,
            effects,
            constraints,
            text,
        }
    }

    /// The arguments that are its operands, if it is for these arguments.
    fn operands(&self, module: &Module, args: &[Operand]) -> Option<Vec<Operand>> {
        let mut operands: Vec<Option<Operand>> = args.iter().copied().map(Some).collect();
        for condition in self.conditions.split_whitespace() {
            let (position, wanted) = condition.split_once([':', '='])?;
            let operand = operands.get_mut(position.parse::<usize>().ok()?)?;
            let holds = if condition.contains('=') {
                let value = operand.take()?.value;
                value == Value::Int(wanted.parse().ok()?) || value == Value::boolean(wanted == "1")
            } else {
                // Where there is no `bfloat`, an `i16` has taken its place.
                let own = mangled(module, (*operand)?.value_type());
                own == wanted.as_bytes() || own == wanted.replace("bf16", "i16").as_bytes()
            };
            if !holds {
                return None;
            }
        }
        Some(operands.into_iter().flatten().collect())
    }

    fn text_for(&self, module: &Module, args: &[Operand]) -> Option<String> {
        if !self.text.contains("{space}") {
            return Some(self.text.to_owned());
        }
        let space = args
            .iter()
            .find_map(|arg| module.pools.pointer_space(arg.value_type()))?;
        Some(self.text.replace("{space}", registers::space_word(space)?))
    }
}

/// Inline assembly in place of a call, if that is one instruction.
pub fn as_assembly(builder: &mut Builder, intrinsic: Intrinsic, args: &[Operand], result: TypeId) -> Option<Operand> {
    let from_first = &instructions::ROWS[instructions::ROWS.partition_point(|row| row.intrinsic < intrinsic)..];
    let mut rows = from_first.iter().take_while(|row| row.intrinsic == intrinsic);
    let (row, operands) = rows.find_map(|row| Some((row, row.operands(builder.editor.module, args)?)))?;
    let text = row.text_for(builder.editor.module, args)?;

    let (outputs, inputs): (Vec<&str>, Vec<&str>) = row
        .constraints
        .split_terminator(',')
        .partition(|constraint| constraint.starts_with('='));
    let mut pieces = Vec::new();
    for operand in operands {
        pieces.extend(registers::split(builder, operand)?);
    }
    if pieces.len() != inputs.len() {
        return None;
    }
    let mut args = Vec::new();
    for (piece, constraint) in pieces.into_iter().zip(inputs) {
        let ty = registers::type_of(builder, constraint).unwrap_or(piece.value_type());
        args.push(registers::reinterpreted(builder, piece, ty)?);
    }
    let output_types: Vec<TypeId> = outputs
        .iter()
        .map(|constraint| registers::type_of(builder, constraint))
        .collect::<Option<_>>()?;
    let all_outputs = registers::result_type(builder, &output_types);

    let value = match row.effects {
        Effects::None => builder.pure_asm(&text, row.constraints, all_outputs, &args),
        Effects::Some => builder.asm(&text, row.constraints, all_outputs, &args),
        Effects::Memory if row.constraints.is_empty() => builder.asm(&text, "~{memory}", all_outputs, &args),
        Effects::Memory => builder.asm(&text, &format!("{},~{{memory}}", row.constraints), all_outputs, &args),
    };
    if result == TypeId::VOID {
        return Some(NOTHING);
    }
    let mut pieces = registers::outputs_of(builder, value).into_iter();
    let whole = match builder.module().resolved(result) {
        Type::Struct { .. } => {
            let mut members = Vec::new();
            for member in registers::output_types(builder.editor.module, result) {
                members.push(registers::join(builder, &mut pieces, member)?);
            }
            builder.collect(result, &members)
        }
        _ => registers::join(builder, &mut pieces, result)?,
    };
    pieces.next().is_none().then_some(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_in_the_order_that_the_search_needs() {
        assert!(natives::ROWS.is_sorted_by_key(|row| row.intrinsic));
        assert!(instructions::ROWS.is_sorted_by_key(|row| row.intrinsic));
    }
}
