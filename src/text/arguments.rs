//! What attributes have between their parentheses: from tokens to a value, and from a number back to text.

use crate::ir::{Attr, AttrKind, MemoryEffects, MemoryLocation, ModRef, Operand, Piece, PieceKind, Pools, Value};
use crate::llvm::{
    ALLOC_KINDS, Argument, CAPTURE_COMPONENTS, FP_CLASSES, NO_ELEMENT_COUNT, NamedBits, UWTABLE_ASYNC, UWTABLE_SYNC,
};

/// A [`Piece`] that can be matched against a pattern.
#[derive(Clone, Copy, PartialEq)]
enum Item<'a> {
    Word(&'a [u8]),
    Type(crate::ir::TypeId),
    Number(Value),
}

const COMMA: Item = Item::Word(b",");

/// The attribute `kind(pieces)`. `None` if the tables do not know these arguments for it.
pub fn read(pools: &mut Pools, kind: AttrKind, pieces: &[Piece]) -> Option<Attr> {
    let mut parts = Vec::with_capacity(pieces.len());
    for piece in pieces {
        match piece.kind {
            // The lexer takes `argmem:` for a label, unless there is a space before the colon.
            PieceKind::Token(token) => match &pools[token] {
                b":" => {}
                word => parts.push(Item::Word(word.strip_suffix(b":").unwrap_or(word))),
            },
            PieceKind::Type(ty) => parts.push(Item::Type(ty)),
            PieceKind::Number(number) => parts.push(Item::Number(number)),
        }
    }
    let bounds = match (kind.row().argument, &parts[..]) {
        (Argument::Type, &[Item::Type(ty)]) => return Some(Attr::Type(kind, ty)),
        (Argument::Memory, _) => return read_memory(&parts).map(Attr::Memory),
        (Argument::Range, &[Item::Type(ty), Item::Number(lower), COMMA, Item::Number(upper)]) => {
            vec![Operand::typed(ty, lower), Operand::typed(ty, upper)]
        }
        (Argument::RangeList, _) => read_bounds(kind, &parts)?,
        (argument, _) => return Some(Attr::Int(kind, read_number(pools, argument, &parts)?)),
    };
    Some(Attr::Ranges(kind, pools.list(&bounds)))
}

fn read_number(pools: &Pools, argument: Argument, parts: &[Item]) -> Option<u64> {
    let half = |number: Value| u32::try_from(pools.as_u64(number)?).ok().map(u64::from);
    match (argument, parts) {
        (Argument::Int | Argument::FpClasses, &[Item::Number(number)]) => pools.as_u64(number),
        (Argument::AllocSize, &[Item::Number(size)]) => Some(half(size)? << 32 | NO_ELEMENT_COUNT),
        (Argument::VScaleRange, &[Item::Number(both)]) => Some(half(both)? << 32 | half(both)?),
        (Argument::AllocSize | Argument::VScaleRange, &[Item::Number(high), COMMA, Item::Number(low)]) => {
            Some(half(high)? << 32 | half(low)?)
        }
        (Argument::UnwindTable, [Item::Word(b"sync")]) => Some(UWTABLE_SYNC),
        (Argument::UnwindTable, [Item::Word(b"async")]) => Some(UWTABLE_ASYNC),
        (Argument::AllocKinds, [Item::Word([b'"', kinds @ .., b'"'])]) => {
            read_mask(ALLOC_KINDS, kinds.split(|&byte| byte == b',').map(Item::Word))
        }
        (Argument::FpClasses, [_, ..]) => read_mask(FP_CLASSES, parts.iter().copied()),
        (Argument::Captures, [_, ..]) => {
            let mask = |parts: &[Item]| {
                let components = parts
                    .iter()
                    .copied()
                    .filter(|&part| part != COMMA && part != Item::Word(b"none"));
                read_mask(CAPTURE_COMPONENTS, components)
            };
            let (other, returned) = match parts.iter().position(|&part| part == Item::Word(b"ret")) {
                Some(position) => (&parts[..position], &parts[position + 1..]),
                None => (parts, parts),
            };
            Some(mask(other)? << 4 | mask(returned)?)
        }
        _ => None,
    }
}

fn read_mask<'a>(table: &[NamedBits], words: impl Iterator<Item = Item<'a>>) -> Option<u64> {
    let mut mask = 0;
    for word in words {
        mask |= table
            .iter()
            .find(|known| word == Item::Word(known.word.as_bytes()))?
            .bits;
    }
    Some(mask)
}

fn read_memory(parts: &[Item]) -> Option<MemoryEffects> {
    let mut effects = MemoryEffects::everywhere(ModRef::None);
    for (position, entry) in parts.split(|&part| part == COMMA).enumerate() {
        match *entry {
            [Item::Word(access)] if position == 0 => effects = MemoryEffects::everywhere(ModRef::from_word(access)?),
            [Item::Word(location), Item::Word(access)] => {
                effects.set(MemoryLocation::from_word(location)?, ModRef::from_word(access)?);
            }
            _ => return None,
        }
    }
    Some(effects)
}

/// `(0, 4), (8, 12)`, or for `inrange` just `0, 4`.
fn read_bounds(kind: AttrKind, parts: &[Item]) -> Option<Vec<Operand>> {
    if kind == AttrKind::InRange {
        let &[Item::Number(lower), COMMA, Item::Number(upper)] = parts else {
            return None;
        };
        return Some(vec![Operand::bare(lower), Operand::bare(upper)]);
    }
    let mut bounds = Vec::new();
    let mut rest = parts;
    while let [
        Item::Word(b"("),
        Item::Number(lower),
        COMMA,
        Item::Number(upper),
        Item::Word(b")"),
        after @ ..,
    ] = rest
    {
        bounds.extend([Operand::bare(*lower), Operand::bare(*upper)]);
        match after {
            [] => return Some(bounds),
            [COMMA, next @ ..] => rest = next,
            _ => break,
        }
    }
    None
}

/// What stands between the parentheses of an attribute that is kept as a number.
pub fn spell_number(argument: Argument, number: u64) -> String {
    let (high, low) = (number >> 32, number & u64::from(u32::MAX));
    let components = |bits: u64| {
        if bits == 0 {
            "none".to_owned()
        } else {
            spell_mask(CAPTURE_COMPONENTS, bits, ", ")
        }
    };
    match argument {
        Argument::AllocSize if low == NO_ELEMENT_COUNT => high.to_string(),
        Argument::AllocSize | Argument::VScaleRange => format!("{high},{low}"),
        Argument::UnwindTable => if number == UWTABLE_SYNC { "sync" } else { "async" }.to_owned(),
        Argument::AllocKinds => format!("\"{}\"", spell_mask(ALLOC_KINDS, number, ",")),
        Argument::FpClasses if number != 0 && NamedBits::spell(FP_CLASSES, number).is_some() => {
            spell_mask(FP_CLASSES, number, " ")
        }
        Argument::Captures => match (number >> 4, number & 15) {
            (other, returned) if other == returned => components(other),
            (0, returned) => format!("ret: {}", components(returned)),
            (other, returned) => format!("{}, ret: {}", components(other), components(returned)),
        },
        _ => number.to_string(),
    }
}

fn spell_mask(table: &[NamedBits], mask: u64, separator: &str) -> String {
    NamedBits::spell(table, mask).unwrap_or_default().join(separator)
}

/// What stands between the parentheses of `memory`.
pub fn spell_memory(effects: MemoryEffects) -> String {
    let mut entries = Vec::new();
    for location in effects.named_locations() {
        entries.push(format!("{}: {}", location.word(), effects.get(location).word()));
    }
    let other = effects.get(MemoryLocation::Other);
    if other != ModRef::None || entries.is_empty() {
        entries.insert(0, other.word().to_owned());
    }
    entries.join(", ")
}
