//! The numbers of attributes, and how their arguments are packed.

use crate::ir::{Attr, Memory, Pools};

/// Each attribute at its number.
#[rustfmt::skip]
pub const KINDS: [&str; 106] = [
    "", "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
    "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn",
    "nounwind", "optsize",
    "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
    "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin", "cold", "optnone",
    "inalloca", "nonnull",
    "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent", "safestack", "argmemonly", "swiftself",
    "swifterror", "norecurse", "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly", "allocsize", "writeonly", "speculatable", "strictfp", "sanitize_hwaddress",
    "nocf_check", "optforfuzzing", "shadowcallstack", "speculative_load_hardening",
    "immarg", "willreturn", "nofree", "nosync", "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid",
    "noundef", "byref",
    "mustprogress", "nocallback", "hot", "noprofile", "vscale_range", "swiftasync", "nosanitize_coverage",
    "elementtype", "disable_sanitizer_instrumentation", "nosanitize_bounds",
    "allocalign", "allocptr", "allockind", "presplitcoroutine", "fn_ret_thunk_extern", "skipprofile", "memory",
    "nofpclass", "optdebug", "writable",
    "coro_only_destroy_when_complete", "dead_on_unwind", "range", "sanitize_numerical_stability", "initializes",
    "hybrid_patchable", "sanitize_realtime", "sanitize_realtime_blocking", "coro_elide_safe", "noext",
    "nodivergencesource", "sanitize_type", "captures", "dead_on_return", "sanitize_alloc_token",
    "nocreateundeforpoison",
];

/// What `#pragma forceinline recursive` and `#pragma inline recursive` leave on a call in Intel's compilers, which number
/// them after the attributes of their LLVM. No other reader knows those numbers, and both are only hints.
pub const INTEL_HINTS: [&str; 2] = ["alwaysinline_recursive", "inlinehint_recursive"];

/// What follows an attribute's number in a group's record.
pub mod form {
    pub const WORD: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_VALUE: u64 = 4;
    pub const WITHOUT_TYPE: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGES: u64 = 8;
}

/// The slot of a function's own attributes. The result has 0, and the parameters follow.
pub const FUNCTION_SLOT: u64 = u32::MAX as u64;

const ALLOCATION_KINDS: [(&str, u64); 6] =
    [("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32)];
const CAPTURES: [(&str, u64); 4] = [("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4)];
#[rustfmt::skip]
const FLOAT_CLASSES: [(&str, u64); 16] = [
    ("all", 1023), ("nan", 3), ("snan", 1), ("qnan", 2), ("inf", 516), ("ninf", 4), ("pinf", 512), ("zero", 96),
    ("nzero", 32), ("pzero", 64), ("sub", 144), ("nsub", 16), ("psub", 128), ("norm", 264), ("nnorm", 8), ("pnorm", 256),
];
const NO_SECOND_SIZE: u64 = u32::MAX as u64;
const MEMORY_VERSION_SHIFT: u32 = 56;

/// The words for some bits, each taking its bits from those after it; `None` if any bit is left.
pub fn words_of(table: &[(&'static str, u64)], mut bits: u64) -> Option<Vec<&'static str>> {
    let mut words = Vec::new();
    for &(word, own) in table {
        if bits & own == own {
            words.push(word);
            bits &= !own;
        }
    }
    (bits == 0).then_some(words)
}

/// The kinds of memory that a release has bits for, lowest first.
fn memory_locations(release: u8) -> impl Iterator<Item = usize> {
    (0..Memory::LOCATIONS.len()).filter(move |&location| Memory::LOCATIONS[location].1 <= release.max(16))
}

/// The attribute that is stored as a word and a number.
pub fn unpack(pools: &mut Pools, word: &str, number: u64, is_in_group: bool, release: Option<u8>) -> Option<Attr> {
    let (high, low) = (number >> 32, number & u64::from(u32::MAX));
    let arguments = match word {
        "align" => return Some(Attr::Align(number)),
        "alignstack" if is_in_group => return Some(Attr::Assigned(pools.str(word), pools.int(number.into()))),
        "alignstack" | "dereferenceable" | "dereferenceable_or_null" => number.to_string(),
        "allocsize" if low == NO_SECOND_SIZE => high.to_string(),
        "allocsize" | "vscale_range" => format!("{high},{low}"),
        "uwtable" if number == 2 => return Some(pools.word(word)),
        "uwtable" if number == 1 => "sync".to_owned(),
        "allockind" => format!("\"{}\"", words_of(&ALLOCATION_KINDS, number)?.join(",")),
        "nofpclass" => words_of(&FLOAT_CLASSES, number)?.join(" "),
        "captures" => {
            let spell =
                |bits: u64| Some(if bits == 0 { "none".to_owned() } else { words_of(&CAPTURES, bits)?.join(", ") });
            match (number >> 4, number & 15) {
                (other, returned) if other == returned => spell(other)?,
                (0, returned) => format!("ret: {}", spell(returned)?),
                (other, returned) => format!("{}, ret: {}", spell(other)?, spell(returned)?),
            }
        }
        "memory" => return unpack_memory(pools, number, release),
        _ => return None,
    };
    Some(pools.applied(word, &arguments))
}

fn unpack_memory(pools: &mut Pools, number: u64, release: Option<u8>) -> Option<Attr> {
    let mut bits = number & ((1 << MEMORY_VERSION_SHIFT) - 1);
    // LLVM 22 has more kinds of memory than 21, but gives them the same version.
    let layout = match number >> MEMORY_VERSION_SHIFT {
        0 => 16,
        1 if release >= Some(22) || bits >> 8 != 0 => 22,
        1 => 21,
        _ => return None,
    };
    let mut memory = Memory([0; 6]);
    for location in memory_locations(layout) {
        memory.0[location] = bits as u8 & 3;
        bits >>= 2;
    }
    (bits == 0).then(|| memory.attr(pools, layout))
}

/// The bits for some words; `None` if the table lacks one.
pub fn bits_of<'w>(table: &[(&str, u64)], words: impl IntoIterator<Item = &'w [u8]>) -> Option<u64> {
    let mut bits = 0;
    for word in words {
        bits |= table.iter().find(|(known, _)| known.as_bytes() == word)?.1;
    }
    Some(bits)
}

/// The reverse of [`unpack`].
pub fn pack(pools: &Pools, word: &str, attr: Attr, release: u8) -> Option<u64> {
    let numbers: Vec<u64> =
        pools.attr_numbers(attr).into_iter().map(|number| pools.as_u64(number)).collect::<Option<_>>()?;
    let words: Vec<&[u8]> = pools.attr_words(attr).filter(|word| !matches!(*word, b"," | b":")).collect();
    match (word, &numbers[..], &words[..]) {
        ("align" | "alignstack" | "dereferenceable" | "dereferenceable_or_null", ..) => pools.number_in(attr),
        ("allocsize", &[size], []) => Some(size << 32 | NO_SECOND_SIZE),
        ("vscale_range", &[both], []) => Some(both << 32 | both),
        ("allocsize" | "vscale_range", &[high, low], []) => Some(high << 32 | low),
        ("uwtable", [], [] | [b"async"]) => Some(2),
        ("uwtable", [], [b"sync"]) => Some(1),
        ("allockind", ..) => bits_of(&ALLOCATION_KINDS, pools.string_in(attr)?.split(|&byte| byte == b',')),
        ("nofpclass", &[mask], []) => Some(mask),
        ("nofpclass", [], _) => bits_of(&FLOAT_CLASSES, words),
        ("captures", [], _) => {
            let mut parts = words.split(|word| matches!(*word, b"ret" | b"ret:"));
            let bits = |part: &[&[u8]]| bits_of(&CAPTURES, part.iter().copied().filter(|word| word != b"none"));
            let other = bits(parts.next()?)?;
            Some(other << 4 | parts.next().map_or(Some(other), bits)?)
        }
        ("memory", ..) => {
            let (memory, mut bits) = (Memory::of(pools, attr)?, u64::from(release >= 21) << MEMORY_VERSION_SHIFT);
            for (place, location) in memory_locations(release).enumerate() {
                bits |= u64::from(memory.0[location]) << (2 * place);
            }
            Some(bits)
        }
        _ => None,
    }
}
