//! The names of overloaded intrinsics, which end in the types that they are overloaded on.

use crate::collections::{HashMap, IndexSet};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::gpu::roots::is_reserved;
use crate::ir::{Id, Mention, Mentions, Module, Name, Primitive, Replacements, SymbolId, Type, TypeId, Value, Visit};

/// Appends a type as the name of an intrinsic has it.
pub fn mangle(module: &Module, ty: TypeId, out: &mut Vec<u8>) {
    let pools = &module.pools;
    let (start, end) = match pools[ty] {
        Type::Primitive(primitive) => (primitive_name(primitive).to_owned(), ""),
        Type::Int(width) => (format!("i{width}"), ""),
        Type::Byte(width) => (format!("b{width}"), ""),
        Type::Pointer { space, .. } => (format!("p{}", space.0), ""),
        Type::Vector { len, scalable, .. } => (format!("{}v{len}", if scalable { "nx" } else { "" }), ""),
        Type::Array { len, .. } => (format!("a{len}"), ""),
        Type::Struct { .. } => ("sl_".to_owned(), "s"),
        Type::Function { variadic, .. } => ("f_".to_owned(), if variadic { "varargf" } else { "f" }),
        Type::Named(id) => {
            let name = &pools[module.types[id].name.as_str().unwrap_or_default()];
            return out.extend([b"s_", name, b"s"].concat());
        }
        Type::Target { name, params } => {
            out.extend([b"t", &pools[name]].concat());
            for param in &pools[params] {
                out.push(b'_');
                param.ty.iter().for_each(|&ty| mangle(module, ty, out));
                out.extend(pools.as_int(param.value).map_or(Vec::new(), |number| number.to_string().into_bytes()));
            }
            return out.push(b't');
        }
    };
    out.extend(start.bytes());
    pools.members(pools[ty]).for_each(|member| mangle(module, member, out));
    out.extend(end.bytes());
}

fn primitive_name(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Void => "isVoid",
        Primitive::Metadata => "Metadata",
        Primitive::Half => "f16",
        Primitive::Bfloat => "bf16",
        Primitive::Float => "f32",
        Primitive::Double => "f64",
        Primitive::X86Fp80 => "f80",
        Primitive::Fp128 => "f128",
        Primitive::PpcFp128 => "ppcf128",
        Primitive::X86Mmx => "x86mmx",
        Primitive::X86Amx => "x86amx",
        Primitive::Label | Primitive::Token => primitive.word(),
    }
}

/// `llvm.BASE` with a suffix for each type.
pub fn full_name(module: &Module, base: &str, overloads: &[TypeId]) -> Vec<u8> {
    with_suffixes(module, [b"llvm.", base.as_bytes()].concat(), overloads.iter().copied())
}

fn with_suffixes(module: &Module, mut name: Vec<u8>, overloads: impl Iterator<Item = TypeId>) -> Vec<u8> {
    for ty in overloads {
        name.push(b'.');
        mangle(module, ty, &mut name);
    }
    name
}

/// What follows `base` in a name that is `base`, or that continues it after a dot.
pub fn after<'a>(name: &'a str, base: &str) -> Option<&'a str> {
    name.strip_prefix(base).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The types of a signature that a suffix may stand for: the parameters from the last, the result, and its members.
fn candidates(module: &Module, signature: TypeId) -> Vec<TypeId> {
    let Some((result, params, _)) = module.signature(signature) else { return Vec::new() };
    let members = if let Type::Struct { fields, .. } = module.pools[result] { &module.pools[fields] } else { &[] };
    params.iter().rev().chain([&result]).chain(members).copied().collect()
}

/// One intrinsic's name, taken apart.
struct Parts {
    id: SymbolId,
    base: Vec<u8>,
    /// For each suffix, its position among the [`candidates`].
    places: Vec<usize>,
}

impl Parts {
    fn of(module: &Module, id: SymbolId) -> Self {
        let types = candidates(module, module.symbols[id].ty);
        let suffixes: Vec<Vec<u8>> =
            types.iter().map(|&ty| with_suffixes(module, Vec::new(), [ty].into_iter())).collect();
        let (mut base, mut places) = (module.name_of(id), Vec::new());
        while places.len() < suffixes.len() {
            let fitting = (0..suffixes.len()).filter(|&place| base.ends_with(&suffixes[place]));
            let Some(place) = fitting.min_by_key(|place| places.contains(place)) else { break };
            base = &base[..base.len() - suffixes[place].len()];
            places.insert(0, place);
        }
        Self { id, base: base.to_vec(), places }
    }
}

/// The intrinsics' names as they were before the module's types changed.
pub struct Names(Vec<Parts>);

impl Names {
    pub fn of(module: &Module) -> Self {
        let intrinsics = module
            .symbols
            .iter()
            .filter(|(id, symbol)| symbol.function().is_some() && is_reserved(module.name_of(*id)));
        Self(intrinsics.map(|(id, _)| Parts::of(module, id)).collect())
    }

    /// Names each intrinsic after the types that it has now. Those that have become alike become one.
    pub fn renew(self, module: &mut Module) {
        let mut merged = HashMap::default();
        for Parts { id, base, places } in self.0 {
            let types = candidates(module, module.symbols[id].ty);
            let name = with_suffixes(module, base, places.iter().map(|&place| types[place]));
            match module.find_symbol(&name) {
                None => {
                    let name = module.pools.str(name);
                    module.rename_symbol(id, name);
                }
                Some(other) if other != id && module.symbols[other].ty == module.symbols[id].ty => {
                    merged.insert(Value::Symbol(id), Value::Symbol(other));
                    remove(module, id);
                }
                // LLVM goes by the types, so an old name does no harm.
                Some(_) => {}
            }
        }
        if !merged.is_empty() {
            module.rewrite(Replacements(&merged));
        }
    }
}

/// Before LLVM 13, overloads on two structs without a name would have one name.
pub fn name_structs(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let mut unnamed = IndexSet::default();
    let mut mentions = Mentions::new(&module.pools, |mention| match mention {
        Mention::Type(id) if module.types[id].name.as_str().is_none() => _ = unnamed.insert(id),
        _ => {}
    });
    super::declared(module).for_each(|(id, _)| mentions.ty(&module.symbols[id].ty));
    for id in unnamed {
        let mut name = format!("unnamed_{}", id.index());
        while module.pools.find_str(&name).is_some() {
            name.push('_');
        }
        module.types[id].name = Name::Named(module.pools.str(name));
    }
    Ok(())
}

/// Removes a symbol that nothing mentions.
pub fn remove(module: &mut Module, id: SymbolId) {
    if let Some(Name::Named(name)) = module.symbols.remove(id).map(|symbol| symbol.name) {
        module.symbol_table.swap_remove(&name);
    }
}
