//! The symbols whose pointers must point at something in particular.

use super::attributes::stated_pointee;
use super::{builtins, pointees::pointing_at};
use crate::collections::HashMap;
use crate::dialect::conversion::Conversion;
use crate::dialect::rewrites::images;
use crate::gpu::families::Family;
use crate::gpu::roots::{CONSTRUCTOR_LISTS, is_reserved};
use crate::ir::{AttrKind, Function, Module, Operand, SymbolId, SymbolKind, Type, TypeId};
use crate::llvm::intrinsics::{Intrinsic, Namespace};

/// What a parameter of an intrinsic points at.
#[derive(Clone, Copy)]
enum Pointee {
    Result,
    ResultElement,
    Param(usize),
    ParamElement(usize),
    Integer(u32),
    Pointer,
    EmptyStruct,
}

/// What the parameter at `position` of the intrinsic `id` points at, unless that is `i8`.
fn intrinsic_pointee(module: &Module, id: SymbolId, position: usize) -> Option<Pointee> {
    use Intrinsic::*;
    match (module.namespace_of(id), position) {
        (Some(Namespace::AtomicUpdate), 0) => return Some(Pointee::Result),
        (Some(Namespace::NvvmMbarrier), 0) => return Some(Pointee::Integer(64)),
        _ => {}
    }
    Some(match (module.intrinsic_of(id)?, position) {
        (MaskedLoad | VpLoad, 0) => Pointee::Result,
        (MaskedStore | VpStore, 1) => Pointee::Param(0),
        (MaskedGather | MaskedExpandload | VpGather | MatrixColumnMajorLoad, 0) => Pointee::ResultElement,
        (MaskedScatter | MaskedCompressstore | VpScatter | MatrixColumnMajorStore, 1) => Pointee::ParamElement(0),
        (InvariantEnd, 0) => Pointee::EmptyStruct,
        (Gcroot, 0) | (Stackprotector | Gcread, 1) | (Gcwrite, 2) => Pointee::Pointer,
        (ObjcStoreStrong | ObjcInitWeak | ObjcStoreWeak | ObjcDestroyWeak, 0) => Pointee::Pointer,
        (ObjcLoadWeak | ObjcLoadWeakRetained, 0) | (ObjcCopyWeak | ObjcMoveWeak, 0 | 1) => Pointee::Pointer,
        (NvvmLdgGlobalF | NvvmLdgGlobalI | NvvmLdgGlobalP, 0) => Pointee::Result,
        (NvvmLduGlobalF | NvvmLduGlobalI | NvvmLduGlobalP, 0) => Pointee::Result,
        (NvvmTexsurfHandleInternal, 0) | (NvvmTexsurfHandle, 1) => Pointee::Integer(64),
        (AmdgcnDsFadd | AmdgcnDsFaddV2bf16 | AmdgcnDsFmin | AmdgcnDsFmax, 0) => Pointee::Result,
        (AmdgcnDsOrderedAdd | AmdgcnDsOrderedSwap | AmdgcnDsAppend | AmdgcnDsConsume, 0) => Pointee::Result,
        _ => return None,
    })
}

/// The pointees of one signature, where they are not bytes.
struct Pointees {
    result: Option<TypeId>,
    params: Vec<Option<TypeId>>,
}

/// Gives each such symbol its exact type. Returns the types that the functions among them had, as their calls do.
pub fn make_exact(conversion: &mut Conversion) -> HashMap<SymbolId, TypeId> {
    let element_types = element_types(conversion);
    let module = &mut *conversion.module;
    let may_be_opencl = Family::of(module).has_opencl_builtins;
    let (mut plain_types, mut by_attrs) = (HashMap::default(), HashMap::default());
    for id in module.symbols.ids() {
        let plain = module.symbols[id].ty;
        let (Some(function), Some((result, params, variadic))) =
            (module.symbols[id].function(), module.signature(plain))
        else {
            continue;
        };
        if params
            .iter()
            .chain([&result])
            .all(|&ty| module.pools.pointee(ty) != Some(TypeId::I8))
        {
            continue;
        }
        let (mut params, attrs) = (
            params.to_vec(),
            Vec::from_iter(function.params.iter().map(|param| param.attrs)),
        );
        let mut pointees = Pointees {
            result: None,
            params: vec![None; params.len()],
        };
        if module.symbols[id].is_definition() {
            images::kernel_objects(module, id, &mut pointees.params);
            // `lli` runs `main` only if `argv` and `envp` have the types that they have in C.
            if module.name_of(id) == b"main" && params.first() == Some(&TypeId::I32) {
                pointees.params.fill(resolve(module, id, Pointee::Pointer));
            }
        } else {
            by_name(module, id, may_be_opencl, &mut pointees);
        }
        for (index, (param, attrs)) in params.iter_mut().zip(attrs).enumerate() {
            let stated = *by_attrs
                .entry(attrs)
                .or_insert_with(|| stated_pointee(&mut module.pools, attrs));
            let pointee = stated
                .or(element_types.get(&(id, index)).copied())
                .or(pointees.params[index]);
            *param = made_exact(module, *param, pointee);
        }
        let result = made_exact(module, result, pointees.result);
        module.symbols[id].ty = module.function_type(result, &params, variadic);
        if module.symbols[id].ty != plain {
            plain_types.insert(id, plain);
        }
    }
    CONSTRUCTOR_LISTS
        .iter()
        .for_each(|list| _ = type_constructors(module, list));
    plain_types
}

fn made_exact(module: &mut Module, ty: TypeId, pointee: Option<TypeId>) -> TypeId {
    match pointee {
        Some(pointee) if module.pools.pointee(ty) == Some(TypeId::I8) => pointing_at(&mut module.pools, ty, pointee),
        _ => ty,
    }
}

/// What the calls of intrinsics state in `elementtype`, by callee and position.
fn element_types(conversion: &Conversion) -> HashMap<(SymbolId, usize), TypeId> {
    let (module, mut found) = (&*conversion.module, HashMap::default());
    if !conversion
        .survey
        .attributes(&module.pools)
        .any(|(_, attr)| attr.is(AttrKind::ElementType))
    {
        return found;
    }
    for (_, call) in module
        .symbols
        .iter()
        .filter_map(|(_, symbol)| symbol.body())
        .flat_map(Function::calls)
    {
        for (index, arg) in call.args.iter().enumerate() {
            if let (Some(callee), Some(ty)) = (
                call.callee.as_symbol(),
                module.pools.attr_type(arg.attrs, AttrKind::ElementType),
            ) {
                found.insert((callee, index), ty);
            }
        }
    }
    found
}

/// What the name of a declaration tells.
fn by_name(module: &mut Module, id: SymbolId, may_be_opencl: bool, pointees: &mut Pointees) {
    let name = crate::ir::string::lossy(module.name_of(id));
    if is_reserved(name.as_bytes()) {
        for (position, pointee) in pointees.params.iter_mut().enumerate() {
            *pointee = intrinsic_pointee(module, id, position).and_then(|pointee| resolve(module, id, pointee));
        }
        if module.intrinsic_of(id) == Some(Intrinsic::InvariantStart) {
            pointees.result = resolve(module, id, Pointee::EmptyStruct);
        }
    } else if name == images::SAMPLER_INITIALIZER {
        pointees.result =
            images::pointer_for_mangled_name(module, "ocl_sampler").and_then(|pointer| module.pools.pointee(pointer));
    } else if may_be_opencl
        && let Some(mangled) = builtins::pointees(module, name.as_bytes())
        && mangled.len() == pointees.params.len()
    {
        // The copies give an event like the one that they take.
        if name.contains("async_work_group_") {
            pointees.result = mangled.last().copied().flatten();
        }
        pointees.params = mangled;
    }
}

fn resolve(module: &mut Module, intrinsic: SymbolId, pointee: Pointee) -> Option<TypeId> {
    let (result, params, _) = module.signature(module.symbols[intrinsic].ty)?;
    let ty = match pointee {
        Pointee::Result => result,
        Pointee::ResultElement => module.pools.scalar_of(result),
        Pointee::Param(index) => *params.get(index)?,
        Pointee::ParamElement(index) => module.pools.scalar_of(*params.get(index)?),
        Pointee::Integer(width) => module.pools.ty(Type::Int(width)),
        Pointee::Pointer => pointing_at(&mut module.pools, TypeId::PTR, TypeId::I8),
        Pointee::EmptyStruct => module.pools.ty(Type::Struct {
            fields: Default::default(),
            packed: false,
        }),
    };
    (ty != TypeId::VOID).then_some(ty)
}

/// The second field of each row must be a `void ()*`.
fn type_constructors(module: &mut Module, list: &str) -> Option<()> {
    let id = module.find_symbol(list)?;
    let Type::Array { len, element } = module.resolved(module.symbols[id].ty) else {
        return None;
    };
    let Type::Struct { fields, packed } = module.resolved(element) else {
        return None;
    };
    let (mut fields, signature) = (
        module.pools[fields].to_vec(),
        module.function_type(TypeId::VOID, &[], false),
    );
    let function = pointing_at(&mut module.pools, *fields.get(1)?, signature);
    fields[1] = function;
    let fields = module.pools.list(&fields);
    let element = module.pools.ty(Type::Struct { fields, packed });
    let ty = module.pools.ty(Type::Array { len, element });
    module.symbols[id].ty = ty;

    let mut rows = module.pools.elements(module.symbols[id].initializer()?).to_vec();
    for row in &mut rows {
        let mut parts = module.pools.elements(row.value).to_vec();
        let part = parts.get_mut(1).map(|part| part.ty = Some(function));
        *row = Operand::typed(element, part.map_or(row.value, |()| module.aggregate(element, &parts)));
    }
    let rows = (!rows.is_empty()).then(|| module.aggregate(ty, &rows))?;
    let SymbolKind::Variable(variable) = &mut module.symbols[id].kind else {
        return None;
    };
    variable.initializer = Some(rows);
    Some(())
}
