//! Gives a program the GPU that was chosen for it, and its library functions the attributes of the program.
//!
//! Libraries are built for no GPU in particular, and an inliner refuses a function whose attributes disagree with its
//! caller's.

use crate::collections::HashSet;
use crate::gpu::choices::Choices;
use crate::gpu::inlining::{MODES, RELAXATIONS};
use crate::gpu::processor::{FEATURES, PROCESSOR, decide_the_same, features};
use crate::gpu::statements::{FINITE_ATTRIBUTES, UNSAFE_ATTRIBUTES};
use crate::ir::{Attr, AttrIndex, AttrKind, AttrList, DenormalEnv, DenormalModes, IdSet, Module, SymbolId};
use crate::llvm::{DENORMAL_FP_MATH, DENORMAL_FP_MATH_F32};

pub fn retarget(module: &mut Module, choices: &Choices, library: &IdSet<SymbolId>) {
    let functions = module
        .symbols
        .iter()
        .filter(|(_, symbol)| symbol.body().is_some())
        .map(|(id, _)| id);
    let (in_library, in_program): (Vec<SymbolId>, Vec<SymbolId>) = functions.partition(|&id| library.contains(id));
    let (name, required) = (choices.processor.name.as_bytes(), choices.features());
    let vendor = choices.processor.vendor;
    let has_denormal_attribute = AttrKind::DenormalFpEnv
        .row()
        .releases
        .contains(*module.dialect.releases().start());

    module.edit_attrs(&in_program, |attrs| {
        if vendor.needs_exact_processor || attrs.get(PROCESSOR).is_empty() {
            attrs.set(PROCESSOR, name);
        }
        add_features(attrs, required.iter().map(String::as_bytes));
        if let Some(flushes) = choices.switches.flush_denormals {
            set_float_denormals(attrs, flushes, has_denormal_attribute);
        }
    });

    let shared = Shared::of(module, &in_program);
    module.edit_attrs(&in_library, |attrs| {
        attrs.set(PROCESSOR, name);
        add_features(
            attrs,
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
                .find(|&it| module.pools.attr_key(it) == Some(key.as_bytes()))
        };
        let features_of = |symbol| features(module.string_attr(symbol, FEATURES).unwrap_or_default());
        let keys = [DENORMAL_FP_MATH, DENORMAL_FP_MATH_F32, AttrKind::DenormalFpEnv.word()].into_iter();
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

fn set_float_denormals(attrs: &mut AttrList, flushes: bool, has_denormal_attribute: bool) {
    let mut env = DenormalEnv::stated_by(attrs.pools, attrs.attrs.iter().copied()).unwrap_or(DenormalEnv::IEEE);
    env.float = if flushes {
        DenormalModes::FLUSH
    } else {
        DenormalModes::IEEE
    };
    if has_denormal_attribute || attrs.has(AttrKind::DenormalFpEnv.word()) {
        env.set_as_attribute(attrs);
    } else {
        env.set_as_strings(attrs);
    }
}

/// Adds each feature that the function has not decided for itself.
fn add_features<'f>(attrs: &mut AttrList, more: impl Iterator<Item = &'f [u8]>) {
    let mut list = attrs.get(FEATURES).to_vec();
    for feature in more {
        if !features(&list).any(|own| decide_the_same(own, feature)) {
            list.extend(if list.is_empty() { &b""[..] } else { b"," });
            list.extend(feature);
        }
    }
    if !list.is_empty() {
        attrs.set(FEATURES, &list);
    }
}
