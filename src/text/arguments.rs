//! What attributes have between their parentheses: from tokens to a value, and from a number back to text.

use crate::ir::{
    AsmProperty, Attr, AttrKind, DenormalEnv, DenormalModes, MemoryEffects, MemoryLocation, ModRef, Operand, Piece,
    PieceKind, Pools, Value, string,
};
use crate::llvm::{
    ALL_TARGET_MEMORY, ALLOC_KINDS, Argument, CAPTURE_COMPONENTS, DenormalMode, FP_CLASSES, NO_ELEMENT_COUNT,
    NamedBits, UWTABLE_ASYNC, UWTABLE_SYNC,
};

/// A [`Piece`] that can be matched against a pattern.
#[derive(Clone, Copy, PartialEq)]
enum Item<'a> {
    Word(&'a [u8]),
    Type(crate::ir::TypeId),
    Number(Value),
}

const COMMA: Item = Item::Word(b",");

fn items<'a>(pools: &'a Pools, pieces: &[Piece]) -> Vec<Item<'a>> {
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
    parts
}

/// The attribute `kind(pieces)`. `None` if the tables do not know these arguments for it.
pub fn read(pools: &mut Pools, kind: AttrKind, pieces: &[Piece]) -> Option<Attr> {
    let parts = items(pools, pieces);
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
        (Argument::Int | Argument::OptionalBytes | Argument::FpClasses, &[Item::Number(number)]) => {
            pools.as_u64(number)
        }
        (Argument::DenormalModes, _) => read_denormals(parts).map(DenormalEnv::bits),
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

/// `ieee`, `float: preservesign|ieee`, or both with a comma between them.
fn read_denormals(parts: &[Item]) -> Option<DenormalEnv> {
    let modes = |parts: &[Item]| match *parts {
        [Item::Word(both)] => Some(DenormalModes::both(DenormalMode::from_word(both)?)),
        [Item::Word(output), Item::Word(b"|"), Item::Word(input)] => Some(DenormalModes {
            output: DenormalMode::from_word(output)?,
            input: DenormalMode::from_word(input)?,
        }),
        _ => None,
    };
    let mut env = DenormalEnv::IEEE;
    for (position, entry) in parts.split(|&part| part == COMMA).enumerate() {
        match entry {
            [Item::Word(b"float") | Item::Type(crate::ir::TypeId::FLOAT), rest @ ..] => env.float = modes(rest)?,
            _ if position == 0 => {
                env.default = modes(entry)?;
                env.float = env.default;
            }
            _ => return None,
        }
    }
    Some(env)
}

fn spell_denormals(env: DenormalEnv) -> String {
    let spell = |DenormalModes { output, input }| {
        if output == input {
            output.word().to_owned()
        } else {
            format!("{}|{}", output.word(), input.word())
        }
    };
    if env.float == env.default {
        spell(env.default)
    } else if env.default == DenormalModes::IEEE {
        format!("float: {}", spell(env.float))
    } else {
        format!("{}, float: {}", spell(env.default), spell(env.float))
    }
}

/// What `module asm` has between its parentheses: `target_cpu: "x86-64"`, and more after commas.
pub fn read_asm_properties(pools: &mut Pools, pieces: &[Piece]) -> Option<Vec<AsmProperty>> {
    let mut pairs = Vec::new();
    for entry in items(pools, pieces).split(|&part| part == COMMA) {
        let [Item::Word(key), Item::Word([b'"', value @ .., b'"'])] = *entry else {
            return None;
        };
        pairs.push((key.to_vec(), string::unescape(value).into_owned()));
    }
    let property = |(key, value)| AsmProperty {
        key: pools.str(key),
        value: pools.str(value),
    };
    Some(pairs.into_iter().map(property).collect())
}

/// Whether the arguments of `memory` have the word that LLVM 23 brought.
pub fn names_all_target_memory(pools: &Pools, pieces: &[Piece]) -> bool {
    items(pools, pieces).contains(&Item::Word(ALL_TARGET_MEMORY.as_bytes()))
}

fn read_memory(parts: &[Item]) -> Option<MemoryEffects> {
    let mut effects = MemoryEffects::everywhere(ModRef::None);
    for (position, entry) in parts.split(|&part| part == COMMA).enumerate() {
        match *entry {
            [Item::Word(access)] if position == 0 => effects = MemoryEffects::everywhere(ModRef::from_word(access)?),
            [Item::Word(location), Item::Word(access)] if location == ALL_TARGET_MEMORY.as_bytes() => {
                effects.set(MemoryLocation::TargetMem0, ModRef::from_word(access)?);
                effects.set(MemoryLocation::TargetMem1, ModRef::from_word(access)?);
            }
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
        Argument::DenormalModes => spell_denormals(DenormalEnv::from_bits(number)),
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

/// The words for a mask of floating-point classes.
pub fn spell_classes(mask: u64) -> Option<String> {
    let words = NamedBits::spell(FP_CLASSES, mask)?;
    Some(if words.is_empty() {
        "none".to_owned()
    } else {
        words.join(" ")
    })
}

fn spell_mask(table: &[NamedBits], mask: u64, separator: &str) -> String {
    NamedBits::spell(table, mask).unwrap_or_default().join(separator)
}

/// What stands between the parentheses of `memory`.
pub fn spell_memory(effects: MemoryEffects, spellings_of_23: bool) -> String {
    let joins_target_memory =
        spellings_of_23 && effects.get(MemoryLocation::TargetMem0) == effects.get(MemoryLocation::TargetMem1);
    let mut entries = Vec::new();
    for location in effects.named_locations() {
        let word = match location {
            MemoryLocation::TargetMem0 if joins_target_memory => ALL_TARGET_MEMORY,
            MemoryLocation::TargetMem1 if joins_target_memory => continue,
            _ => location.word(),
        };
        entries.push(format!("{word}: {}", effects.get(location).word()));
    }
    let other = effects.get(MemoryLocation::Other);
    if other != ModRef::None || entries.is_empty() {
        entries.insert(0, other.word().to_owned());
    }
    entries.join(", ")
}
