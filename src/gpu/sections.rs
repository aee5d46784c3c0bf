//! Sections: which hold ordinary code and data, and which symbols stand for their bounds.

use crate::ir::{Module, Symbol};

/// The section that a symbol asks for.
pub fn of<'a>(module: &'a Module, symbol: &Symbol) -> Option<&'a [u8]> {
    let name = symbol.section(&module.pools)?;
    (!name.is_empty()).then(|| &module.pools[name])
}

/// Whether a linker puts `section` into `whole`, as it puts `.text.hot` into `.text`.
pub fn is_part_of(section: &[u8], whole: &[u8]) -> bool {
    match section.strip_prefix(whole) {
        Some([]) => true,
        Some([b'.' | b'$' | b',', ..]) => whole.starts_with(b".") || whole == b"__TEXT",
        _ => false,
    }
}

/// Whether a section only says where a symbol lies, so that nobody looks for it there.
pub fn is_ordinary(section: &[u8]) -> bool {
    const ORDINARY: [&str; 11] = [
        ".text",
        ".data",
        ".rodata",
        ".rdata",
        ".bss",
        ".sdata",
        ".sbss",
        ".tdata",
        ".tbss",
        "__TEXT",
        "llvm.metadata",
    ];
    section.is_empty() || ORDINARY.iter().any(|whole| is_part_of(section, whole.as_bytes()))
}

/// The section whose start or end a linker gives this name.
pub fn bounded_by(name: &[u8]) -> Option<&[u8]> {
    match name {
        b"__preinit_array_start" | b"__preinit_array_end" => Some(b".preinit_array"),
        b"__init_array_start" | b"__init_array_end" => Some(b".init_array"),
        b"__fini_array_start" | b"__fini_array_end" => Some(b".fini_array"),
        _ => name.strip_prefix(b"__start_").or_else(|| name.strip_prefix(b"__stop_")),
    }
}

/// The name by which [`bounded_by`] knows the section that `section` goes into.
pub fn whole_of(section: &[u8]) -> &[u8] {
    let arrays: [&[u8]; 3] = [b".preinit_array", b".init_array", b".fini_array"];
    arrays
        .into_iter()
        .find(|array| is_part_of(section, array))
        .unwrap_or(section)
}
