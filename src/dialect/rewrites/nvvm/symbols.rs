//! What libNVVM asks of symbols: their names, attributes, sections and linkage.

use super::aliases;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::intrinsics::declarations;
use crate::dialect::rewrites::kernels;
use crate::dialect::rewrites::ptx::registers::SHARED;
use crate::gpu;
use crate::gpu::roots::{CONSTRUCTOR_LISTS, is_reserved};
use crate::ir::{
    Attr, AttrIndex, AttrKind, Keyword, Linkage, Module, Opcode, Property, SymbolId, SymbolKind, Value, string,
};
use crate::text::spell_type;

/// Attributes of functions that mean nothing on a GPU, and that its verifier refuses.
const DROPPED: [AttrKind; 16] = [
    AttrKind::StackAlignment,
    AttrKind::Builtin,
    AttrKind::JumpTable,
    AttrKind::NoBuiltin,
    AttrKind::NoImplicitFloat,
    AttrKind::NonLazyBind,
    AttrKind::NoRedZone,
    AttrKind::SafeStack,
    AttrKind::SanitizeAddress,
    AttrKind::SanitizeMemory,
    AttrKind::SanitizeThread,
    AttrKind::StackProtect,
    AttrKind::StackProtectReq,
    AttrKind::StackProtectStrong,
    AttrKind::UwTable,
    AttrKind::Alignment,
];
const REFUSED: [AttrKind; 2] = [AttrKind::Naked, AttrKind::ReturnsTwice];
const REFUSED_PROPERTIES: [Property; 3] = [Property::Prefix, Property::Prologue, Property::Gc];
const ANNOTATIONS: &str = "llvm.global.annotations";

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

pub fn convert(conversion: &mut Conversion) -> Outcome {
    // PTX lets nothing call a kernel.
    kernels::clone_called(conversion);
    aliases::keep_local_kernels(conversion.module);
    for list in CONSTRUCTOR_LISTS {
        let module = &mut *conversion.module;
        if let Some(id) = module
            .find_symbol(list)
            .filter(|&id| module.member_type(module.symbols[id].ty, 0).is_none())
            && !conversion.survey.escaping.contains(id)
        {
            declarations::remove(module, id);
        }
    }
    refuse_unsupported(conversion)?;
    let module = &mut *conversion.module;
    let functions = module.symbols.iter().filter(|(_, symbol)| symbol.function().is_some());
    let functions: Vec<SymbolId> = functions.map(|(id, _)| id).collect();
    // Nothing can unwind to a personality, since an `invoke` is refused.
    module.remove_attrs(&functions, |_, attr| {
        attr.is_any(&DROPPED) || attr.property() == Some(Property::Personality)
    });
    // libNVVM warns of `noinline` on a kernel, which it may inline into another.
    let mut entries: Vec<SymbolId> = gpu::kernels::find(module).iter().collect();
    entries.retain(|&id| !module.has_attr_at(&module.symbols[id], AttrIndex::Function, &[AttrKind::OptimizeNone]));
    module.remove_attrs(&entries, |_, attr| attr.is(AttrKind::NoInline));
    if let Some(annotations) = module
        .find_symbol(ANNOTATIONS)
        .filter(|&id| !conversion.survey.escaping.contains(id))
    {
        declarations::remove(module, annotations);
        conversion.warn(format!("libNVVM does not take `@{ANNOTATIONS}`, so it was dropped"));
    }
    for id in conversion.module.symbols.ids() {
        drop_section(conversion, id);
        rename(conversion, id);
    }
    Ok(())
}

fn refuse_unsupported(conversion: &mut Conversion) -> Outcome {
    for id in conversion.module.symbols.ids() {
        if let Some(what) = legalize_or_describe(conversion.module, id, conversion.release) {
            return Err(conversion.refusal(Some(id), Unsupported::in_libnvvm(what)));
        }
    }
    let pools = &conversion.module.pools;
    if let Some((&ty, &user)) = conversion
        .survey
        .types
        .iter()
        .find(|&(&ty, _)| pools.float_width(ty) > Some(64))
    {
        let what = format!("the type `{}`", spell_type(conversion.module, ty));
        return Err(conversion.refusal(user, Unsupported::in_libnvvm(what)));
    }
    const ILLEGAL: [Opcode; 4] = [Opcode::Invoke, Opcode::LandingPad, Opcode::Resume, Opcode::IndirectBr];
    if !ILLEGAL.iter().any(|&opcode| conversion.survey.has(opcode)) {
        return Ok(());
    }
    conversion.edit_each(
        |_, _, inst| ILLEGAL.contains(&inst.opcode),
        |builder, id| {
            Err(Unsupported::in_libnvvm(format!(
                "`{}`",
                builder.editor.inst(id).opcode.word()
            )))
        },
    )
}

/// Describes what libNVVM refuses in a symbol, if anything. A zero initializer in shared memory is not refused but
/// replaced by `undef`.
fn legalize_or_describe(module: &mut Module, id: SymbolId, release: u8) -> Option<String> {
    let (symbol, pools) = (&module.symbols[id], &module.pools);
    let is_refused =
        |attr: &Attr| attr.is_any(&REFUSED) || attr.property().is_some_and(|it| REFUSED_PROPERTIES.contains(&it));
    if let Some(attr) = module.expanded(symbol.properties).find(is_refused) {
        return Some(format!("`{}`", pools.attr_name(attr)));
    } else if CONSTRUCTOR_LISTS
        .iter()
        .any(|list| list.as_bytes() == module.name_of(id))
    {
        return Some("a list of constructors or destructors".to_owned());
    } else if symbol.modifiers.thread_local.is_some() {
        return Some("`thread_local`".to_owned());
    } else if symbol.linkage == Linkage::ExternWeak && release == 7 {
        return Some("`extern_weak`".to_owned());
    }
    let initializer = symbol
        .initializer()
        .filter(|value| module.space_of(symbol) == SHARED && !value.is_undefined())?;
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

fn drop_section(conversion: &mut Conversion, id: SymbolId) {
    let (properties, module) = (conversion.module.symbols[id].properties, &mut *conversion.module);
    let Some(section) = module.symbols[id]
        .section(&module.pools)
        .filter(|&name| !module.pools.is(name, "llvm.metadata"))
    else {
        return;
    };
    module.symbols[id].properties = module.pools.edited(properties, |attrs, _| {
        attrs.retain(|attr| attr.property() != Some(Property::Section))
    });
    let (name, section) = (module.display_symbol(id), string::lossy(&module.pools[section]));
    conversion.warn(format!(
        "libNVVM has no sections, so `@{name}` is no longer in \"{section}\""
    ));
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
        conversion.warn(format!(
            "PTX does not take the name of the visible symbol `@{old}`, which is now `@{new}`"
        ));
    }
}
