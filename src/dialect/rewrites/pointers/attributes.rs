//! Attributes that state what a pointer points at, which only the pointer's type did before.

use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::substitution::substitute;
use crate::dialect::survey::Survey;
use crate::ir::{Attr, AttrKind, Attrs, Call, Constant, Function, Mapping, Module, Pools, TypeId, Value, View};
use crate::llvm::Releases;
use crate::llvm::intrinsics::{Intrinsic, Namespace};

/// An attribute that was a word alone before it took a type.
#[derive(Clone, Copy)]
struct Typed {
    kind: AttrKind,
    allowed_since: u8,
    required_since: u8,
}

const TYPED: [Typed; 3] = [
    Typed {
        kind: AttrKind::ByVal,
        allowed_since: 9,
        required_since: 12,
    },
    Typed {
        kind: AttrKind::StructRet,
        allowed_since: 12,
        required_since: 12,
    },
    Typed {
        kind: AttrKind::InAlloca,
        allowed_since: 13,
        required_since: 13,
    },
];
const ELEMENT_TYPE_SINCE: u8 = 13;
const IN_ASSEMBLY_SINCE: u8 = 14;

/// An argument that needs `elementtype`.
#[derive(Clone, Copy)]
struct NeededElementType {
    position: usize,
    since: u8,
}

/// What the attributes of a parameter or an argument say that it points at.
pub fn stated_pointee(pools: &mut Pools, attrs: Attrs) -> Option<TypeId> {
    if pools.has_attr(attrs, &[AttrKind::SwiftError]) {
        return Some(super::pointees::pointing_at(pools, TypeId::PTR, TypeId::I8));
    }
    pools[attrs].iter().find_map(|&attr| attr.ty())
}

fn row_of(attr: Attr) -> Option<Typed> {
    TYPED.into_iter().find(|row| attr.is(row.kind))
}

fn needing_element_types(module: &Module, call: Call) -> Vec<NeededElementType> {
    if let Some(Constant::Asm { constraints, .. }) = module.pools.as_constant(call.callee) {
        let is_indirect = |constraint: &[u8]| constraint.starts_with(b"*") || constraint.starts_with(b"=*");
        let has_argument =
            |constraint: &&[u8]| is_indirect(constraint) || !matches!(constraint, [] | [b'=' | b'~' | b'!', ..]);
        let args = module.pools[constraints]
            .split(|&byte| byte == b',')
            .filter(has_argument)
            .enumerate();
        return args
            .filter(|(_, constraint)| is_indirect(constraint))
            .map(|(position, _)| NeededElementType {
                position,
                since: IN_ASSEMBLY_SINCE,
            })
            .collect();
    }
    Vec::from_iter(needed_by_intrinsic(module, call.callee))
}

fn needed_by_intrinsic(module: &Module, callee: Value) -> Option<NeededElementType> {
    Some(
        match (module.callee_intrinsic(callee), module.callee_namespace(callee)) {
            (Some(Intrinsic::PreserveArrayAccessIndex | Intrinsic::PreserveStructAccessIndex), _) => {
                NeededElementType { position: 0, since: 13 }
            }
            (Some(Intrinsic::ExperimentalGcStatepoint), _) => NeededElementType { position: 2, since: 15 },
            (_, Some(Namespace::ExclusiveLoad)) => NeededElementType { position: 0, since: 15 },
            (_, Some(Namespace::ExclusiveStore)) => NeededElementType { position: 1, since: 15 },
            _ => return None,
        },
    )
}

fn lacking_element_types(module: &Module, call: Call) -> Vec<NeededElementType> {
    let mut needing = needing_element_types(module, call);
    needing.retain(|needed| {
        call.args
            .get(needed.position)
            .is_some_and(|arg| !module.pools.has_attr(arg.attrs, &[AttrKind::ElementType]))
    });
    needing
}

fn may_need_element_types(module: &Module, survey: &Survey) -> bool {
    let pools = &module.pools;
    let is_indirect_assembly =
        |&id| matches!(pools[id], Constant::Asm { constraints, .. } if pools[constraints].contains(&b'*'));
    module.dialect.has_typed_pointers()
        && (survey.constants.keys().any(is_indirect_assembly)
            || module
                .symbols
                .iter()
                .any(|(id, _)| needed_by_intrinsic(module, Value::Symbol(id)).is_some()))
}

pub fn untyped_releases(module: &Module, survey: &Survey) -> Releases {
    let bare = survey
        .attributes(&module.pools)
        .filter(|(_, attr)| matches!(attr, Attr::Enum(_)));
    let mut since = bare
        .filter_map(|(_, attr)| row_of(attr))
        .map(|row| row.required_since)
        .min();
    if may_need_element_types(module, survey) {
        let calls = module
            .symbols
            .iter()
            .filter_map(|(_, symbol)| symbol.body())
            .flat_map(Function::calls);
        since = calls
            .flat_map(|(_, call)| lacking_element_types(module, call))
            .map(|needed| needed.since)
            .chain(since)
            .min();
    }
    since.map_or(Releases::ALL, |since| Releases::until(since - 1))
}

pub fn add_types(conversion: &mut Conversion) -> Outcome {
    add_types_for(conversion, conversion.release)
}

pub fn add_types_for(conversion: &mut Conversion, release: u8) -> Outcome {
    if untyped_releases(conversion.module, &conversion.survey).contains(release) {
        return Ok(());
    }
    let is_bare =
        |attr: Attr| matches!(attr, Attr::Enum(_)) && row_of(attr).is_some_and(|row| row.allowed_since <= release);
    let with_types = |pools: &mut Pools, attrs: Attrs, ty: TypeId| {
        let Some(pointee) = pools.pointee(ty) else { return attrs };
        pools.edited(attrs, |attrs, _| {
            for attr in attrs {
                if let Attr::Enum(kind) = *attr
                    && is_bare(*attr)
                {
                    *attr = Attr::Type(kind, pointee);
                }
            }
        })
    };
    let module = &mut *conversion.module;
    for id in module.symbols.ids() {
        let types = module
            .signature(module.symbols[id].ty)
            .map_or(Vec::new(), |(_, params, _)| params.to_vec());
        let params = module.symbols[id]
            .function_mut()
            .into_iter()
            .flat_map(|function| &mut function.params);
        params
            .zip(types)
            .for_each(|(param, ty)| param.attrs = with_types(&mut module.pools, param.attrs, ty));
    }
    conversion.edit_each(
        |module, function, inst| {
            let Some(call) = function.call(inst) else { return false };
            call.args
                .iter()
                .any(|arg| module.pools[arg.attrs].iter().any(|&attr| is_bare(attr)))
                || !lacking_element_types(module, call).is_empty()
        },
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let (mut args, lacking) = (call.args.to_vec(), lacking_element_types(builder.module(), call));
            let pools = builder.pools();
            args.iter_mut()
                .for_each(|arg| arg.attrs = with_types(pools, arg.attrs, arg.value_type()));
            for index in lacking
                .iter()
                .filter(|needed| needed.since <= release)
                .map(|needed| needed.position)
            {
                let added = pools
                    .pointee(args[index].value_type())
                    .map(|pointee| Attr::Type(AttrKind::ElementType, pointee));
                args[index].attrs = pools.edited(args[index].attrs, |attrs, _| attrs.extend(added));
            }
            builder.editor.replace(id, View::Call(Call { args: &args, ..call }));
            Ok(())
        },
    )
}

pub fn typed_releases(module: &Module, survey: &Survey) -> Releases {
    let pools = &module.pools;
    let since = |attr: Attr| match row_of(attr) {
        Some(row) => attr.ty().map(|_| row.allowed_since),
        None if !attr.is(AttrKind::ElementType) => None,
        None if may_need_element_types(module, survey) => Some(IN_ASSEMBLY_SINCE),
        None => Some(ELEMENT_TYPE_SINCE),
    };
    Releases::common(
        survey
            .attributes(pools)
            .filter_map(|(_, attr)| since(attr))
            .map(Releases::since),
    )
}

pub fn remove_types(conversion: &mut Conversion) -> Outcome {
    substitute(
        conversion.module,
        Untyped {
            release: conversion.release,
        },
        conversion.threads,
    );
    if conversion.release != ELEMENT_TYPE_SINCE {
        return Ok(());
    }
    conversion.edit_each(
        |module, function, inst| {
            function
                .call(inst)
                .is_some_and(|call| module.pools.as_constant(call.callee).is_some())
        },
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let mut args = call.args.to_vec();
            args.iter_mut()
                .for_each(|arg| arg.attrs = builder.pools().without_attrs(arg.attrs, &[AttrKind::ElementType]));
            builder.editor.replace(id, View::Call(Call { args: &args, ..call }));
            Ok(())
        },
    )
}

struct Untyped {
    release: u8,
}

impl Mapping for Untyped {
    fn attrs(&mut self, attrs: &mut Vec<Attr>, _: &mut Pools) {
        attrs.retain(|&attr| self.release >= ELEMENT_TYPE_SINCE || !attr.is(AttrKind::ElementType));
        for attr in attrs {
            if let Some(row) = row_of(*attr).filter(|row| self.release < row.allowed_since) {
                *attr = Attr::Enum(row.kind);
            }
        }
    }
}
