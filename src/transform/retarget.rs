//! Gives a program the GPU that was chosen for it, and its library functions the attributes of the program.
//!
//! Libraries are built for no GPU in particular, and an inliner refuses a function whose attributes disagree with its
//! caller's.

use crate::collections::HashSet;
use crate::gpu::choices::Choices;
use crate::gpu::inlining::{DENORMAL_ENVIRONMENT, DENORMALS, FLOAT_DENORMALS, MODES, RELAXATIONS};
use crate::gpu::processor::{FEATURES, PROCESSOR, decide_the_same, features};
use crate::gpu::statements::{FINITE_ATTRIBUTES, UNSAFE_ATTRIBUTES};
use crate::ir::{Attr, AttrIndex, IdSet, Module, Pools, SymbolId};

pub fn retarget(module: &mut Module, choices: &Choices, library: &IdSet<SymbolId>) {
    let functions = module
        .symbols
        .iter()
        .filter(|(_, symbol)| symbol.body().is_some())
        .map(|(id, _)| id);
    let (in_library, in_program): (Vec<SymbolId>, Vec<SymbolId>) = functions.partition(|&id| library.contains(id));
    let (name, required) = (choices.processor.name.as_bytes(), choices.features());
    let vendor = choices.processor.vendor;

    module.edit_attrs(&in_program, |attrs, pools| {
        let mut attrs = AttrList { attrs, pools };
        if vendor.needs_exact_processor || attrs.get(PROCESSOR).is_empty() {
            attrs.set(PROCESSOR, name);
        }
        attrs.add_features(required.iter().map(String::as_bytes));
        match choices.switches.flush_denormals {
            Some(true) => attrs.set(FLOAT_DENORMALS, b"preserve-sign,preserve-sign"),
            Some(false) if attrs.get(DENORMALS).is_empty() => attrs.replace(FLOAT_DENORMALS, None),
            Some(false) => attrs.set(FLOAT_DENORMALS, b"ieee,ieee"),
            None => return,
        }
        attrs.replace(DENORMAL_ENVIRONMENT, None);
    });

    let shared = Shared::of(module, &in_program);
    module.edit_attrs(&in_library, |attrs, pools| {
        let mut attrs = AttrList { attrs, pools };
        attrs.set(PROCESSOR, name);
        attrs.add_features(
            shared
                .features
                .iter()
                .map(Vec::as_slice)
                .chain(required.iter().map(String::as_bytes)),
        );
        for &(key, attr) in &shared.attrs {
            attrs.replace(key, attr);
        }
        let switches = choices.switches;
        for (switch, keys) in [
            (switches.finite_math, &FINITE_ATTRIBUTES[..]),
            (switches.unsafe_math, &UNSAFE_ATTRIBUTES),
        ] {
            let Some(is_on) = switch else { continue };
            keys.iter()
                .for_each(|key| attrs.set(key, if is_on { b"true" } else { b"false" }));
        }
    });
    if let Some(flag) = (vendor.missing_flag)(module, choices) {
        module.set_flag(flag.behavior, flag.key, flag.value);
    }
}

/// What all functions of the program agree on.
#[derive(Default)]
struct Shared {
    features: Vec<Vec<u8>>,
    /// Floating-point attributes by their keys. `None` means that no function has it.
    attrs: Vec<(&'static str, Option<Attr>)>,
}

impl Shared {
    fn of(module: &Module, functions: &[SymbolId]) -> Self {
        let mut seen = HashSet::default();
        let mut kinds = functions
            .iter()
            .map(|&id| &module.symbols[id])
            .filter(|symbol| seen.insert(symbol.attrs()));
        let Some(first) = kinds.next() else {
            return Self::default();
        };
        let find = |symbol, key: &str| {
            module
                .attrs_at(symbol, AttrIndex::Function)
                .find(|&it| has_key(&module.pools, it, key))
        };
        let features_of = |symbol| features(module.string_attr(symbol, FEATURES).unwrap_or_default());
        let keys = [DENORMALS, FLOAT_DENORMALS, DENORMAL_ENVIRONMENT].into_iter();
        let keys = keys.chain(RELAXATIONS).chain(MODES.map(|mode| mode.key));
        let mut shared = Self {
            features: features_of(first).map(<[u8]>::to_vec).collect(),
            attrs: keys.map(|key| (key, find(first, key))).collect(),
        };
        for other in kinds {
            let own: HashSet<&[u8]> = features_of(other).collect();
            shared.features.retain(|feature| own.contains(&feature[..]));
            shared.attrs.retain(|&(key, attr)| find(other, key) == attr);
        }
        shared
    }
}

fn has_key(pools: &Pools, attr: Attr, key: &str) -> bool {
    pools.attr_key(attr) == Some(key.as_bytes())
}

/// The attributes of one function, by their keys.
struct AttrList<'a> {
    attrs: &'a mut Vec<Attr>,
    pools: &'a mut Pools,
}

impl AttrList<'_> {
    /// The value of a string attribute; empty if there is none.
    fn get(&self, key: &str) -> &[u8] {
        match self.attrs.iter().find(|&&attr| has_key(self.pools, attr, key)) {
            Some(&Attr::String(_, Some(value))) => &self.pools[value],
            _ => &[],
        }
    }

    fn set(&mut self, key: &str, value: &[u8]) {
        let attr = Attr::String(self.pools.str(key), Some(self.pools.str(value)));
        self.replace(key, Some(attr));
    }

    fn replace(&mut self, key: &str, new: Option<Attr>) {
        let position = self.attrs.iter().position(|&attr| has_key(self.pools, attr, key));
        self.attrs.retain(|&attr| !has_key(self.pools, attr, key));
        let position = position.unwrap_or(self.attrs.len());
        self.attrs.splice(position..position, new);
    }

    /// Adds each feature that the function has not decided for itself.
    fn add_features<'f>(&mut self, more: impl Iterator<Item = &'f [u8]>) {
        let mut list = self.get(FEATURES).to_vec();
        for feature in more {
            if !features(&list).any(|own| decide_the_same(own, feature)) {
                list.extend(if list.is_empty() { &b""[..] } else { b"," });
                list.extend(feature);
            }
        }
        if !list.is_empty() {
            self.set(FEATURES, &list);
        }
    }
}
