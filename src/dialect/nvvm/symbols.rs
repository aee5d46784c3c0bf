//! What libNVVM asks of symbols: their names, attributes, sections and linkage.

use crate::dialect::conversion::{Conversion, Lack, Outcome};
use crate::dialect::intrinsics::names;
use crate::dialect::kernels;
use crate::gpu;
use crate::gpu::roots::{CONSTRUCTOR_LISTS, is_reserved};
use crate::ir::{AddrSpace, Keyword, Linkage, Module, Opcode, Slot, SymbolId, SymbolKind, Value, string};

/// Attributes of functions that mean nothing on a GPU, and that its verifier refuses.
const DROPPED: [&str; 17] = [
    "alignstack",
    "builtin",
    "jumptable",
    "nobuiltin",
    "noimplicitfloat",
    "nonlazybind",
    "noredzone",
    "safestack",
    "sanitize_address",
    "sanitize_memory",
    "sanitize_thread",
    "ssp",
    "sspreq",
    "sspstrong",
    "uwtable",
    "align",
    // Nothing can unwind, since an `invoke` is refused.
    "personality",
];
const REFUSED: [&str; 5] = ["naked", "returns_twice", "prefix", "prologue", "gc"];
const ANNOTATIONS: &str = "llvm.global.annotations";
const SHARED: AddrSpace = AddrSpace(3);

/// A name that PTX takes. Like LLVM's back end, it puts `_$_` for each character that PTX does not.
pub fn ptx_name(name: &[u8]) -> Vec<u8> {
    let name = name.strip_prefix(b"\x01").unwrap_or(name);
    let mut legal = Vec::new();
    for (position, &byte) in name.iter().enumerate() {
        match byte {
            b'0'..=b'9' if position == 0 => legal.extend([b'_', b'$', byte]),
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => legal.push(byte),
            _ => legal.extend(b"_$_"),
        }
    }
    legal
}

pub fn fit(conversion: &mut Conversion) -> Outcome {
    // PTX lets nothing call a kernel.
    kernels::clone_called(conversion);
    for list in CONSTRUCTOR_LISTS {
        let module = &mut *conversion.module;
        if let Some(id) = module.find_symbol(list).filter(|&id| module.member_type(module.symbols[id].ty, 0).is_none())
            && !conversion.survey.escaping.contains(id)
        {
            names::remove(module, id);
        }
    }
    refuse_unsupported(conversion)?;
    let module = &mut *conversion.module;
    let functions = module.symbols.iter().filter(|(_, symbol)| symbol.function().is_some());
    let functions: Vec<SymbolId> = functions.map(|(id, _)| id).collect();
    module.remove_attrs(&functions, |pools, attr| pools.attr_is(attr, &DROPPED));
    // It warns of this on a kernel, which it may inline into another.
    let mut entries: Vec<SymbolId> = gpu::kernels::find(module).iter().collect();
    entries.retain(|&id| !module.has_attr_at(&module.symbols[id], Slot::Function, &["optnone"]));
    module.remove_attrs(&entries, |pools, attr| pools.attr_is(attr, &["noinline"]));
    if let Some(annotations) = module.find_symbol(ANNOTATIONS).filter(|&id| !conversion.survey.escaping.contains(id)) {
        names::remove(module, annotations);
        conversion.warn(format!("libNVVM does not take `@{ANNOTATIONS}`, so it was dropped"));
    }
    for id in conversion.module.symbols.ids() {
        leave_section(conversion, id);
        rename(conversion, id);
    }
    Ok(())
}

fn refuse_unsupported(conversion: &mut Conversion) -> Outcome {
    for id in conversion.module.symbols.ids() {
        if let Some(what) = unsupported(conversion.module, id, conversion.release) {
            return Err(conversion.refusal(Some(id), Lack::in_libnvvm(what)));
        }
    }
    const ILLEGAL: [Opcode; 4] = [Opcode::Invoke, Opcode::LandingPad, Opcode::Resume, Opcode::IndirectBr];
    if !ILLEGAL.iter().any(|&opcode| conversion.survey.has(opcode)) {
        return Ok(());
    }
    conversion.edit_each(
        |_, _, inst| ILLEGAL.contains(&inst.opcode),
        |builder, id| Err(Lack::in_libnvvm(format!("`{}`", builder.editor.inst(id).opcode.word()))),
    )
}

fn unsupported(module: &mut Module, id: SymbolId, release: u8) -> Option<String> {
    let (symbol, pools) = (&module.symbols[id], &module.pools);
    if let Some(attr) = module.expanded(symbol.properties).find(|&attr| pools.attr_is(attr, &REFUSED)) {
        return Some(format!("`{}`", string::lossy(&pools[attr.key()?])));
    } else if CONSTRUCTOR_LISTS.iter().any(|list| list.as_bytes() == module.name_of(id)) {
        return Some("a list of constructors or destructors".to_owned());
    } else if symbol.linkage == Linkage::ExternWeak && release == 7 {
        return Some("`extern_weak`".to_owned());
    }
    let initializer =
        symbol.initializer().filter(|value| module.space_of(symbol) == SHARED && !value.is_undefined())?;
    if !pools.is_zero(initializer) {
        return Some("an initializer in shared memory".to_owned());
    }
    // LLVM's back end, too, takes a zero there for no initializer.
    if let SymbolKind::Variable(variable) = &mut module.symbols[id].kind {
        variable.initializer = Some(Value::Keyword(Keyword::Undef));
    }
    if module.symbols[id].linkage == Linkage::Common {
        module.symbols[id].linkage = Linkage::Weak;
    }
    None
}

fn leave_section(conversion: &mut Conversion, id: SymbolId) {
    let (properties, module) = (conversion.module.symbols[id].properties, &mut *conversion.module);
    let Some(section) =
        module.pools.attr_text(properties, "section").filter(|&name| !module.pools.is(name, "llvm.metadata"))
    else {
        return;
    };
    module.symbols[id].properties = module.pools.without_attrs(properties, &["section"]);
    let (name, section) = (module.display_symbol(id), string::lossy(&module.pools[section]));
    conversion.warn(format!("libNVVM has no sections, so `@{name}` is no longer in \"{section}\""));
}

fn rename(conversion: &mut Conversion, id: SymbolId) {
    let module = &mut *conversion.module;
    let (old, mut new) = (module.name_of(id), ptx_name(module.name_of(id)));
    if old == new || is_reserved(old) {
        return;
    }
    if module.find_symbol(&new).is_some() {
        new.extend(format!("_{}", crate::ir::Id::index(id)).bytes());
    }
    while module.find_symbol(&new).is_some() {
        new.push(b'_');
    }
    let (old, new) = (module.display_symbol(id), module.pools.str(new));
    module.rename_symbol(id, new);
    if !module.symbols[id].linkage.is_local() {
        let new = module.display_symbol(id);
        conversion.warn(format!("PTX does not take the name of the visible symbol `@{old}`, which is now `@{new}`"));
    }
}
