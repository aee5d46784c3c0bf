//! How the records of attribute groups are laid out.

use crate::ir::{AttrKind, MemoryEffects, MemoryLocation, ModRef};

/// What `#pragma forceinline recursive` and `#pragma inline recursive` leave on a call in Intel's compilers, which number
/// them after the attributes of their LLVM. No other reader knows those numbers, and both are only hints.
pub const INTEL_HINTS: [AttrKind; 2] = [AttrKind::AlwaysInlineRecursive, AttrKind::InlineHintRecursive];

// The number before each attribute of a group, which says what follows. LLVM has no constants for these, so they are
// named after its tests, such as `Attribute::isEnumAttribute`.
pub const ENUM_ATTRIBUTE: u64 = 0;
pub const INT_ATTRIBUTE: u64 = 1;
pub const STRING_ATTRIBUTE: u64 = 3;
pub const STRING_ATTRIBUTE_WITH_VALUE: u64 = 4;
pub const TYPE_ATTRIBUTE_WITHOUT_TYPE: u64 = 5;
pub const TYPE_ATTRIBUTE: u64 = 6;
pub const CONSTANT_RANGE_ATTRIBUTE: u64 = 7;
pub const CONSTANT_RANGE_LIST_ATTRIBUTE: u64 = 8;

/// LLVM's `AttributeList::FunctionIndex`, for a function's own attributes. The result has 0, and the parameters follow.
pub const FUNCTION_INDEX: u64 = u32::MAX as u64;

/// The highest byte of `memory` is the version of its layout.
const MEMORY_VERSION_SHIFT: u32 = 56;

/// The kinds of memory that a release has bits for, lowest first.
fn memory_locations(release: u8) -> impl Iterator<Item = MemoryLocation> {
    let release = release.max(AttrKind::Memory.row().releases.first);
    MemoryLocation::ALL
        .iter()
        .copied()
        .filter(move |location| location.row().releases.contains(release))
}

/// `None` if the number has bits that no release which we know writes.
pub fn decode_memory(number: u64, release: Option<u8>) -> Option<MemoryEffects> {
    let mut bits = number & ((1 << MEMORY_VERSION_SHIFT) - 1);
    // LLVM 22 has more kinds of memory than 21, but gives them the same version.
    let layout = match number >> MEMORY_VERSION_SHIFT {
        0 => 16,
        1 if release >= Some(22) || bits >> 8 != 0 => 22,
        1 => 21,
        2 => 23,
        _ => return None,
    };
    // What the layout has no bits for is like all other memory, as it is in a text that does not name it.
    let other = memory_locations(layout).position(|location| location == MemoryLocation::Other)?;
    let mut effects = MemoryEffects::everywhere(ModRef::from_bits(bits >> (2 * other)));
    for location in memory_locations(layout) {
        effects.set(location, ModRef::from_bits(bits));
        bits >>= 2;
    }
    (bits == 0).then_some(effects)
}

pub fn encode_memory(effects: MemoryEffects, release: u8) -> u64 {
    let version: u64 = match release {
        ..21 => 0,
        21 | 22 => 1,
        23.. => 2,
    };
    let mut number = version << MEMORY_VERSION_SHIFT;
    for (place, location) in memory_locations(release).enumerate() {
        number |= effects.get(location).code() << (2 * place);
    }
    number
}
