//! Symbol names in the text of assembly.

use crate::collections::IndexSet;
use crate::ir::{Constant, Function, Module, SymbolId, Value};

/// Reports every name that a piece of assembly may be referring to. It errs towards too many.
pub fn names(text: &[u8], mut found: impl FnMut(&[u8])) {
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte) || !byte.is_ascii();
    let words = text.split(|byte| !is_name_byte(byte));
    let quoted = text.split(|&byte| byte == b'"').skip(1).step_by(2);
    for word in words.chain(quoted).filter(|word| !word.is_empty()) {
        // `$` marks an immediate; assemblers add `_` or `.L` before a name, and AMDGPU `.kd` and the like after it.
        let bare = &word[word.iter().take_while(|&&byte| byte == b'$').count()..];
        let unprefixed = bare.strip_prefix(b"_").or_else(|| bare.strip_prefix(b".L"));
        let unsuffixed = bare.iter().rposition(|&byte| byte == b'.').map(|dot| &bare[..dot]);
        [Some(word), Some(bare), unprefixed, unsuffixed]
            .into_iter()
            .flatten()
            .for_each(&mut found);
        // A leading `\01` asks that a name be emitted just as it is.
        found(&[b"\x01", bare].concat());
    }
}

/// Like [`names`], without the mnemonic that starts each statement: a function `add` is not what `add r0, r1` means.
pub fn operand_names(text: &[u8], mut found: impl FnMut(&[u8])) {
    for statement in text.split(|byte| b"\n;".contains(byte)).map(<[u8]>::trim_ascii) {
        let first_length = statement
            .iter()
            .position(u8::is_ascii_whitespace)
            .unwrap_or(statement.len());
        let (first, rest) = statement.split_at(first_length);
        // A label and the left side of an assignment are names too.
        let starts_with_name = first.contains(&b':') || first.contains(&b'=') || rest.trim_ascii().starts_with(b"=");
        names(if starts_with_name { statement } else { rest }, &mut found);
    }
}

/// The symbols that module-level assembly may be referring to.
pub fn in_module(module: &Module) -> Vec<SymbolId> {
    let mut symbols = Vec::new();
    for text in module.asm.iter().flat_map(|asm| &asm.texts) {
        names(&module.pools[*text], |name| symbols.extend(module.find_symbol(name)));
    }
    symbols
}

/// The symbols that inline assembly may be referring to.
pub fn in_code(module: &Module) -> Vec<SymbolId> {
    let mut symbols = Vec::new();
    let pools = &module.pools;
    if !pools
        .all_constants()
        .any(|id| matches!(pools[id], Constant::Asm { .. }))
    {
        return symbols;
    }
    // The pools also hold the assembly of functions that are gone.
    let bodies = module.symbols.iter().filter_map(|(_, symbol)| symbol.body());
    let callees: IndexSet<Value> = bodies.flat_map(Function::calls).map(|(_, call)| call.callee).collect();
    for callee in callees {
        if let Some(Constant::Asm { text, .. }) = pools.as_constant(callee) {
            operand_names(&pools[text], |name| symbols.extend(module.find_symbol(name)));
        }
    }
    symbols
}
