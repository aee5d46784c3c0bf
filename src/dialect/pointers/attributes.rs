//! Attributes that state what a pointer points at, which only the pointer's type did before.

use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::intrinsics::declared;
use crate::dialect::intrinsics::names::after;
use crate::dialect::substitution::{Rules, substitute};
use crate::dialect::survey::Survey;
use crate::dialect::table::Span;
use crate::ir::{Attr, Attrs, Call, Constant, Function, Module, Pools, TypeId, View};

/// The word, the first release that takes a type with it, and the first that requires one.
const TYPED: [(&str, u8, u8); 3] = [("byval", 9, 12), ("sret", 12, 12), ("inalloca", 13, 13)];
const ELEMENT_TYPE: &str = "elementtype";
const ELEMENT_TYPE_SINCE: u8 = 13;
const IN_ASSEMBLY_SINCE: u8 = 14;

/// The intrinsics of which one argument needs `elementtype`, its position, and the release from which it does.
const WITH_ELEMENT_TYPE: [(&str, usize, u8); 11] = [
    ("preserve.array.access.index", 0, 13),
    ("preserve.struct.access.index", 0, 13),
    ("experimental.gc.statepoint", 2, 15),
    ("aarch64.ldxr", 0, 15),
    ("aarch64.ldaxr", 0, 15),
    ("aarch64.stxr", 1, 15),
    ("aarch64.stlxr", 1, 15),
    ("arm.ldrex", 0, 15),
    ("arm.ldaex", 0, 15),
    ("arm.strex", 1, 15),
    ("arm.stlex", 1, 15),
];

/// What the attributes of a parameter or an argument say that it points at.
pub fn stated_pointee(pools: &mut Pools, attrs: Attrs) -> Option<TypeId> {
    if pools.has_attr(attrs, &["swifterror"]) {
        return Some(super::pointing_at(pools, TypeId::PTR, TypeId::I8));
    }
    let words = ["byval", "sret", "inalloca", "byref", "preallocated", ELEMENT_TYPE];
    pools[attrs].iter().filter(|&&attr| pools.attr_is(attr, &words)).find_map(|&attr| pools.type_in(attr))
}

fn row_of(pools: &Pools, attr: Attr) -> Option<(&'static str, u8, u8)> {
    TYPED.into_iter().find(|(word, ..)| pools.attr_is(attr, &[word]))
}

/// The positions of a call's arguments that need `elementtype`, and the release from which they do.
fn needing_element_types(module: &Module, call: Call) -> Vec<(usize, u8)> {
    if let Some(Constant::Asm { constraints, .. }) = module.pools.as_constant(call.callee) {
        let is_indirect = |constraint: &[u8]| constraint.starts_with(b"*") || constraint.starts_with(b"=*");
        let has_argument =
            |constraint: &&[u8]| is_indirect(constraint) || !matches!(constraint, [] | [b'=' | b'~' | b'!', ..]);
        let args = module.pools[constraints].split(|&byte| byte == b',').filter(has_argument).enumerate();
        return args
            .filter(|(_, constraint)| is_indirect(constraint))
            .map(|(index, _)| (index, IN_ASSEMBLY_SINCE))
            .collect();
    }
    let name = module.callee_name(call.callee).strip_prefix(b"llvm.").and_then(|name| std::str::from_utf8(name).ok());
    Vec::from_iter(name.and_then(element_type_of))
}

fn element_type_of(intrinsic: &str) -> Option<(usize, u8)> {
    WITH_ELEMENT_TYPE
        .into_iter()
        .find(|(base, ..)| after(intrinsic, base).is_some())
        .map(|(_, index, since)| (index, since))
}

fn lacking_element_types(module: &Module, call: Call) -> Vec<(usize, u8)> {
    let mut needing = needing_element_types(module, call);
    needing.retain(|&(index, _)| {
        call.args.get(index).is_some_and(|arg| !module.pools.has_attr(arg.attrs, &[ELEMENT_TYPE]))
    });
    needing
}

fn may_need_element_types(module: &Module, survey: &Survey) -> bool {
    let pools = &module.pools;
    let is_indirect_assembly =
        |&id| matches!(pools[id], Constant::Asm { constraints, .. } if pools[constraints].contains(&b'*'));
    module.dialect.has_typed_pointers()
        && (survey.constants.keys().any(is_indirect_assembly)
            || declared(module).any(|(_, name)| element_type_of(name).is_some()))
}

pub fn untyped_span(module: &Module, survey: &Survey) -> Span {
    let bare = survey.words(&module.pools).filter(|(_, attr)| matches!(attr, Attr::Word(_)));
    let mut since = bare.filter_map(|(_, attr)| row_of(&module.pools, attr)).map(|(.., required)| required).min();
    if may_need_element_types(module, survey) {
        let calls = module.symbols.iter().filter_map(|(_, symbol)| symbol.body()).flat_map(Function::calls);
        since =
            calls.flat_map(|(_, call)| lacking_element_types(module, call)).map(|(_, since)| since).chain(since).min();
    }
    since.map_or(Span::ALL, |since| Span::until(since - 1))
}

pub fn add_types(conversion: &mut Conversion) -> Outcome {
    add_types_for(conversion, conversion.release)
}

pub fn add_types_for(conversion: &mut Conversion, release: u8) -> Outcome {
    if untyped_span(conversion.module, &conversion.survey).contains(release) {
        return Ok(());
    }
    let is_bare = |pools: &Pools, attr: Attr| {
        matches!(attr, Attr::Word(_)) && row_of(pools, attr).is_some_and(|(_, taken, _)| taken <= release)
    };
    let with_types = |pools: &mut Pools, attrs: Attrs, ty: TypeId| {
        let Some(pointee) = pools.pointee(ty) else { return attrs };
        pools.edited(attrs, |attrs, pools| {
            for attr in attrs {
                if let (true, Some((word, ..))) = (is_bare(pools, *attr), row_of(pools, *attr)) {
                    *attr = pools.type_attr(word, pointee);
                }
            }
        })
    };
    let module = &mut *conversion.module;
    for id in module.symbols.ids() {
        let types = module.signature(module.symbols[id].ty).map_or(Vec::new(), |(_, params, _)| params.to_vec());
        let params = module.symbols[id].function_mut().into_iter().flat_map(|function| &mut function.params);
        params.zip(types).for_each(|(param, ty)| param.attrs = with_types(&mut module.pools, param.attrs, ty));
    }
    conversion.edit_each(
        |module, function, inst| {
            let Some(call) = function.call(inst) else { return false };
            call.args.iter().any(|arg| module.pools[arg.attrs].iter().any(|&attr| is_bare(&module.pools, attr)))
                || !lacking_element_types(module, call).is_empty()
        },
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let (mut args, lacking) = (call.args.to_vec(), lacking_element_types(builder.module(), call));
            let pools = builder.pools();
            args.iter_mut().for_each(|arg| arg.attrs = with_types(pools, arg.attrs, arg.value_type()));
            for (index, _) in lacking.into_iter().filter(|(_, since)| *since <= release) {
                let added =
                    pools.pointee(args[index].value_type()).map(|pointee| pools.type_attr(ELEMENT_TYPE, pointee));
                args[index].attrs = pools.edited(args[index].attrs, |attrs, _| attrs.extend(added));
            }
            builder.editor.replace(id, View::Call(Call { args: &args, ..call }));
            Ok(())
        },
    )
}

pub fn typed_span(module: &Module, survey: &Survey) -> Span {
    let pools = &module.pools;
    let since = |attr: Attr| match row_of(pools, attr) {
        Some((_, taken, _)) => pools.type_in(attr).map(|_| taken),
        None if !pools.attr_is(attr, &[ELEMENT_TYPE]) => None,
        None if may_need_element_types(module, survey) => Some(IN_ASSEMBLY_SINCE),
        None => Some(ELEMENT_TYPE_SINCE),
    };
    Span::common(survey.words(pools).filter_map(|(_, attr)| since(attr)).map(Span::from))
}

pub fn remove_types(conversion: &mut Conversion) -> Outcome {
    substitute(conversion.module, &mut Untyped { release: conversion.release }, conversion.threads);
    if conversion.release != ELEMENT_TYPE_SINCE {
        return Ok(());
    }
    conversion.edit_each(
        |module, function, inst| {
            function.call(inst).is_some_and(|call| module.pools.as_constant(call.callee).is_some())
        },
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let mut args = call.args.to_vec();
            args.iter_mut().for_each(|arg| arg.attrs = builder.pools().without_attrs(arg.attrs, &[ELEMENT_TYPE]));
            builder.editor.replace(id, View::Call(Call { args: &args, ..call }));
            Ok(())
        },
    )
}

struct Untyped {
    release: u8,
}

impl Rules for Untyped {
    fn attrs(&mut self, attrs: &mut Vec<Attr>, pools: &mut Pools) {
        attrs.retain(|&attr| self.release >= ELEMENT_TYPE_SINCE || !pools.attr_is(attr, &[ELEMENT_TYPE]));
        for attr in attrs {
            if let Some((word, ..)) = row_of(pools, *attr).filter(|(_, taken, _)| self.release < *taken) {
                *attr = pools.word(word);
            }
        }
    }
}
