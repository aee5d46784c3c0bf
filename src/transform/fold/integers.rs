//! Integer arithmetic of up to 128 bits.
//!
//! Flags such as `nsw` are ignored: where they make a result poison, the wrapped number is one that it may be.

use crate::ir::{IntPredicate, Opcode, Pools, Value};
use crate::llvm::intrinsics::Intrinsic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Int {
    pub width: u32,
    /// Sign-extended from `width`.
    signed: i128,
}

impl Int {
    /// The low `width` bits of `number`.
    pub fn new(width: u32, number: i128) -> Option<Self> {
        if !(1..=128).contains(&width) {
            return None;
        }
        let unused = 128 - width;
        Some(Self {
            width,
            signed: number << unused >> unused,
        })
    }

    pub fn of(pools: &Pools, width: u32, value: Value) -> Option<Self> {
        Self::new(width, pools.as_int(value)?)
    }

    pub fn signed(self) -> i128 {
        self.signed
    }

    pub fn unsigned(self) -> u128 {
        self.signed as u128 & (u128::MAX >> (128 - self.width))
    }

    pub fn value(self, pools: &mut Pools) -> Value {
        pools.wrapped_int(self.width, self.signed)
    }

    fn is_least(self) -> bool {
        self.unsigned() == 1 << (self.width - 1)
    }
}

pub fn binary(opcode: Opcode, left: Int, right: Int) -> Option<Int> {
    let shift = u32::try_from(right.unsigned())
        .ok()
        .filter(|&places| places < left.width);
    let number = match opcode {
        Opcode::Add => left.signed.wrapping_add(right.signed),
        Opcode::Sub => left.signed.wrapping_sub(right.signed),
        Opcode::Mul => left.signed.wrapping_mul(right.signed),
        Opcode::UDiv => left.unsigned().checked_div(right.unsigned())? as i128,
        Opcode::URem => left.unsigned().checked_rem(right.unsigned())? as i128,
        Opcode::SDiv | Opcode::SRem if left.is_least() && right.signed == -1 => return None,
        Opcode::SDiv => left.signed.checked_div(right.signed)?,
        Opcode::SRem => left.signed.checked_rem(right.signed)?,
        Opcode::Shl => left.signed << shift?,
        Opcode::LShr => (left.unsigned() >> shift?) as i128,
        Opcode::AShr => left.signed >> shift?,
        Opcode::And => left.signed & right.signed,
        Opcode::Or => left.signed | right.signed,
        Opcode::Xor => left.signed ^ right.signed,
        _ => return None,
    };
    Int::new(left.width, number)
}

/// Whether the result is `operand`, whatever the other is.
pub fn decides_alone(opcode: Opcode, operand: Int) -> bool {
    matches!(
        (opcode, operand.signed),
        (Opcode::And | Opcode::Mul, 0) | (Opcode::Or, -1)
    )
}

/// Whether the result is the left operand, whatever that is.
pub fn leaves_left(opcode: Opcode, right: Int) -> bool {
    match opcode {
        Opcode::Sub | Opcode::Shl | Opcode::LShr | Opcode::AShr => right.signed == 0,
        Opcode::UDiv | Opcode::SDiv => right.signed == 1,
        _ => leaves_right(opcode, right),
    }
}

/// Whether the result is the right operand, whatever that is.
pub fn leaves_right(opcode: Opcode, left: Int) -> bool {
    matches!(
        (opcode, left.signed),
        (Opcode::Add | Opcode::Or | Opcode::Xor, 0) | (Opcode::Mul, 1) | (Opcode::And, -1)
    )
}

pub fn compare(predicate: IntPredicate, left: Int, right: Int) -> bool {
    let row = predicate.row();
    row.relation.holds(if row.is_signed {
        left.signed.cmp(&right.signed)
    } else {
        left.unsigned().cmp(&right.unsigned())
    })
}

pub fn cast(opcode: Opcode, value: Int, width: u32) -> Option<Int> {
    match opcode {
        Opcode::Trunc | Opcode::SExt | Opcode::BitCast => Int::new(width, value.signed),
        Opcode::ZExt => Int::new(width, value.unsigned() as i128),
        _ => None,
    }
}

/// The result of an intrinsic that optimizers make of comparisons and selects, or that only carries a hint.
pub fn intrinsic(intrinsic: Intrinsic, left: Int, right: Int) -> Option<Int> {
    let choose = |predicate: IntPredicate| Some(if compare(predicate, left, right) { left } else { right });
    match intrinsic {
        Intrinsic::Smax => choose(IntPredicate::Sgt),
        Intrinsic::Smin => choose(IntPredicate::Slt),
        Intrinsic::Umax => choose(IntPredicate::Ugt),
        Intrinsic::Umin => choose(IntPredicate::Ult),
        Intrinsic::Abs => Int::new(left.width, left.signed.wrapping_abs()),
        Intrinsic::Expect => Some(left),
        _ => None,
    }
}
