//! The names of overloaded intrinsics, which end in the types that they are overloaded on.

use super::declarations::remove;
use crate::collections::{HashMap, IndexSet};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::gpu::roots::is_reserved;
use crate::ir::{Id, Mention, Mentions, Module, Name, Replacements, SymbolId, Type, TypeId, Value, Visit};

fn reserved_functions(module: &Module) -> impl Iterator<Item = SymbolId> {
    let functions = module.symbols.iter().filter(|(_, symbol)| symbol.function().is_some());
    functions
        .map(|(id, _)| id)
        .filter(|&id| is_reserved(module.name_of(id)))
}

/// The types of a signature that a suffix may stand for: the parameters from the last, the result, and its members.
fn candidates(module: &Module, signature: TypeId) -> Vec<TypeId> {
    let Some((result, params, _)) = module.signature(signature) else {
        return Vec::new();
    };
    let members = if let Type::Struct { fields, .. } = module.pools[result] {
        &module.pools[fields]
    } else {
        &[]
    };
    params.iter().rev().chain([&result]).chain(members).copied().collect()
}

/// One intrinsic's name, taken apart by the types of its declaration. That serves those that the table lacks too.
struct SplitName {
    id: SymbolId,
    base: Vec<u8>,
    /// For each suffix, its position among the [`candidates`].
    places: Vec<usize>,
    /// The dot and the number that tell apart overloads on structs without a name; else empty.
    number: Vec<u8>,
}

impl SplitName {
    fn of(module: &Module, id: SymbolId) -> Self {
        let types = candidates(module, module.symbols[id].ty);
        let suffixes: Vec<Vec<u8>> = types.iter().map(|&ty| module.overloaded_name(b"", &[ty])).collect();
        let name = module.name_of(id);
        let is_numbered = types.iter().any(|&ty| module.has_unnamed_struct(ty));
        let (mut base, number) = if is_numbered {
            split_off_number(name)
        } else {
            (name, &[][..])
        };
        let mut places = Vec::new();
        // The last word of `llvm.nvvm.neg.bf16` is no suffix.
        let is_whole = module
            .intrinsic_of(id)
            .is_some_and(|intrinsic| intrinsic.name().as_bytes() == name);
        while !is_whole && places.len() < suffixes.len() {
            // Several types may have the same suffix, so this prefers one that is not taken yet.
            let matching = (0..suffixes.len()).filter(|&place| base.ends_with(&suffixes[place]));
            let Some(place) = matching.min_by_key(|place| places.contains(place)) else {
                break;
            };
            base = &base[..base.len() - suffixes[place].len()];
            places.insert(0, place);
        }
        Self {
            id,
            base: base.to_vec(),
            places,
            number: number.to_vec(),
        }
    }
}

/// A name without the dot and the number that it may end in, and those.
fn split_off_number(name: &[u8]) -> (&[u8], &[u8]) {
    match memchr::memrchr(b'.', name) {
        Some(dot) if name[dot + 1..].iter().all(u8::is_ascii_digit) => name.split_at(dot),
        _ => (name, &[]),
    }
}

/// The intrinsics' names as they were before the module's types changed.
pub struct Names(Vec<SplitName>);

impl Names {
    pub fn of(module: &Module) -> Self {
        Self(reserved_functions(module).map(|id| SplitName::of(module, id)).collect())
    }

    /// Names each intrinsic after the types that it has now. Those that have become alike become one.
    pub fn remangle(self, module: &mut Module) {
        let mut merged = HashMap::default();
        for SplitName {
            id,
            base,
            places,
            number,
        } in self.0
        {
            let types = candidates(module, module.symbols[id].ty);
            let overloads: Vec<TypeId> = places.iter().map(|&place| types[place]).collect();
            let mut name = module.overloaded_name(&base, &overloads);
            if overloads.is_empty() || overloads.iter().any(|&ty| module.has_unnamed_struct(ty)) {
                name.extend(number);
            }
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
    reserved_functions(module).for_each(|id| mentions.ty(&module.symbols[id].ty));
    for id in unnamed {
        let mut name = format!("unnamed_{}", id.index());
        while module.pools.find_str(&name).is_some() {
            name.push('_');
        }
        module.types[id].name = Name::Named(module.pools.str(name));
    }
    Ok(())
}
