//! The types of PTX, and its instructions on integers and predicates.

use std::cmp::Ordering;

use super::parse::Instruction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
    Bfloat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub kind: Kind,
    pub bits: u32,
    /// Whether a register holds two of them, as with `f16x2`.
    pub is_pair: bool,
}

impl Type {
    pub fn named(word: &str) -> Option<Self> {
        let word = if word == "pred" { "u1" } else { word };
        let (letters, digits) = word.split_at(word.find(|letter: char| letter.is_ascii_digit())?);
        let kind = match letters {
            "b" | "u" => Kind::Unsigned,
            "s" => Kind::Signed,
            "f" => Kind::Float,
            "bf" => Kind::Bfloat,
            _ => return None,
        };
        let bits = digits.trim_end_matches("x2").parse().ok()?;
        Some(Self {
            kind,
            bits,
            is_pair: digits.ends_with("x2"),
        })
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::Bfloat)
    }

    pub fn size(self) -> u64 {
        u64::from(self.bits / 8) << u32::from(self.is_pair)
    }

    pub fn mask(self) -> u128 {
        u128::MAX >> (128 - self.bits)
    }

    /// The number that the low bits of a register stand for.
    pub fn read(self, bits: u128) -> i128 {
        let unused = 128 - self.bits;
        if self.kind == Kind::Signed {
            (bits << unused) as i128 >> unused
        } else {
            (bits & self.mask()) as i128
        }
    }

    pub fn clamp(self, number: i128) -> i128 {
        let most = (self.mask() >> u32::from(self.kind == Kind::Signed)) as i128;
        number.clamp(if self.kind == Kind::Signed { !most } else { 0 }, most)
    }
}

/// Whether a comparison holds. `None` is the order of a NaN.
pub fn holds(comparison: &str, order: Option<Ordering>) -> bool {
    let Some(order) = order else {
        return comparison == "nan" || comparison.len() == 3 && comparison.ends_with('u');
    };
    match comparison {
        "eq" | "equ" => order.is_eq(),
        "ne" | "neu" => order.is_ne(),
        "lt" | "lo" | "ltu" => order.is_lt(),
        "le" | "ls" | "leu" => order.is_le(),
        "gt" | "hi" | "gtu" => order.is_gt(),
        "ge" | "hs" | "geu" => order.is_ge(),
        "num" => true,
        "nan" => false,
        _ => panic!("the interpreter does not know the comparison `{comparison}`"),
    }
}

/// The result of an instruction, or `None` if it is not known.
pub fn compute(instruction: &Instruction, ty: Type, args: &[u128], carry: &mut bool) -> Option<u128> {
    let number = |position: usize| args.get(position).map_or(0, |&bits| ty.read(bits));
    let (a, b, bits) = (number(0), number(1), ty.bits);
    let product = || {
        let whole = a.wrapping_mul(b);
        if instruction.has("hi") { whole >> bits } else { whole }
    };
    let result = match instruction.name() {
        "add" | "sub" if instruction.has("sat") => ty.clamp(if instruction.name() == "add" { a + b } else { a - b }),
        "mad" if instruction.has("wide") => product().wrapping_add(args[2] as i128),
        "add" | "addc" => with_carry(instruction, ty, [a, b], false, carry),
        "sub" | "subc" => with_carry(instruction, ty, [a, b], true, carry),
        "mad" | "madc" => with_carry(instruction, ty, [product(), number(2)], false, carry),
        "mul" => product(),
        "div" => a.checked_div(b).unwrap_or(-1),
        "rem" => a.checked_rem(b).unwrap_or(-1),
        "abs" => a.abs(),
        "neg" => -a,
        "min" if instruction.has("relu") => a.min(b).max(0),
        "max" if instruction.has("relu") => a.max(b).max(0),
        "min" => a.min(b),
        "max" => a.max(b),
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "not" => !a,
        "shl" => a << (args[1] as u32).min(bits),
        "shr" => a >> (args[1] as u32).min(bits),
        "popc" => a.count_ones().into(),
        "clz" => (a.leading_zeros() - (128 - bits)).into(),
        "brev" => ((a as u128).reverse_bits() >> (128 - bits)) as i128,
        "bfind" if ty.kind == Kind::Unsigned => match a.checked_ilog2() {
            Some(position) if instruction.has("shiftamt") => (bits - 1 - position).into(),
            position => return Some(position.unwrap_or(u32::MAX).into()),
        },
        "bfe" => match (args[1] as u32 & 0xFF, (args[2] as u32 & 0xFF).min(bits)) {
            (_, 0) => 0,
            (start, length) => Type { bits: length, ..ty }.read((a >> start.min(bits)) as u128),
        },
        "bfi" => {
            let start = (args[2] as u32 & 0xFF).min(bits);
            let field = ((1_i128 << (args[3] as u32 & 0xFF).min(bits)) - 1) << start;
            b & !field | a << start & field
        }
        "shf" => {
            let amount = if instruction.has("clamp") {
                (args[2] as u32).min(32)
            } else {
                args[2] as u32 & 31
            };
            let both = b << 32 | a;
            if instruction.has("l") {
                both << amount >> 32
            } else {
                both >> amount
            }
        }
        "prmt" if instruction.words.len() == 2 => permuted((b << 32 | a) as u64, args[2] as u32).into(),
        _ => return None,
    };
    let width = if instruction.has("wide") { 2 * bits } else { bits };
    Some(result as u128 & Type { bits: width, ..ty }.mask())
}

/// A sum, or a difference. That adds the complement and one, so its carry says that nothing was borrowed.
fn with_carry(instruction: &Instruction, ty: Type, [a, b]: [i128; 2], is_difference: bool, carry: &mut bool) -> i128 {
    let [a, b] = [a, if is_difference { !b } else { b }].map(|number| number & ty.mask() as i128);
    let exact = a
        + b
        + i128::from(if instruction.name().ends_with('c') {
            *carry
        } else {
            is_difference
        });
    if instruction.has("cc") {
        *carry = exact >> ty.bits != 0;
    }
    exact
}

fn permuted(bytes: u64, selectors: u32) -> u32 {
    u32::from_le_bytes([0, 4, 8, 12].map(|position| {
        let selector = selectors >> position;
        let byte = bytes.to_le_bytes()[selector as usize & 7];
        if selector & 8 == 0 {
            byte
        } else {
            (byte as i8 >> 7) as u8
        }
    }))
}
