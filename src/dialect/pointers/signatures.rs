//! The symbols whose pointers must point at something in particular.

use super::attributes::stated_pointee;
use super::{builtins, pointing_at};
use crate::collections::HashMap;
use crate::dialect::conversion::Conversion;
use crate::dialect::images;
use crate::dialect::intrinsics::names::after;
use crate::gpu::roots::CONSTRUCTOR_LISTS;
use crate::gpu::targets::Target;
use crate::ir::{Function, Module, Operand, SymbolId, SymbolKind, Type, TypeId};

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

/// Each family of intrinsics, the position of a parameter, and what it points at. All others take `i8*`.
#[rustfmt::skip]
const INTRINSICS: &[(&[&str], usize, Pointee)] = &[
    (&["masked.load", "vp.load"], 0, Pointee::Result),
    (&["masked.store", "vp.store"], 1, Pointee::Param(0)),
    (&["masked.gather", "masked.expandload", "vp.gather", "matrix.column.major.load"], 0, Pointee::ResultElement),
    (&["masked.scatter", "masked.compressstore", "vp.scatter"], 1, Pointee::ParamElement(0)),
    (&["matrix.column.major.store"], 1, Pointee::ParamElement(0)),
    (&["invariant.end"], 0, Pointee::EmptyStruct),
    (&[
        "gcroot", "objc.storeStrong", "objc.initWeak", "objc.storeWeak", "objc.loadWeak", "objc.loadWeakRetained",
        "objc.destroyWeak", "objc.copyWeak", "objc.moveWeak",
    ], 0, Pointee::Pointer),
    (&["stackprotector", "gcread", "objc.copyWeak", "objc.moveWeak"], 1, Pointee::Pointer),
    (&["gcwrite"], 2, Pointee::Pointer),
    (&[
        "nvvm.atomic", "nvvm.ldg", "nvvm.ldu", "amdgcn.atomic", "amdgcn.global.atomic", "amdgcn.flat.atomic",
        "amdgcn.ds.fadd", "amdgcn.ds.fmin", "amdgcn.ds.fmax", "amdgcn.ds.ordered", "amdgcn.ds.append",
        "amdgcn.ds.consume",
    ], 0, Pointee::Result),
    (&["nvvm.mbarrier", "nvvm.cp.async.mbarrier", "nvvm.texsurf.handle.internal"], 0, Pointee::Integer(64)),
    (&["nvvm.texsurf.handle"], 1, Pointee::Integer(64)),
];

/// The pointees of one signature, where they are not bytes.
struct Pointees {
    result: Option<TypeId>,
    params: Vec<Option<TypeId>>,
}

/// Gives each such symbol its exact type. Returns the types that the functions among them had, as their calls do.
pub fn make_exact(conversion: &mut Conversion) -> HashMap<SymbolId, TypeId> {
    let element_types = element_types(conversion);
    let module = &mut *conversion.module;
    let may_be_opencl = matches!(Target::of(module), Target::Spir | Target::Amdgpu | Target::Unstated);
    let (mut plain_types, mut by_attrs) = (HashMap::default(), HashMap::default());
    for id in module.symbols.ids() {
        let plain = module.symbols[id].ty;
        let (Some(function), Some((result, params, variadic))) =
            (module.symbols[id].function(), module.signature(plain))
        else {
            continue;
        };
        if params.iter().chain([&result]).all(|&ty| module.pools.pointee(ty) != Some(TypeId::I8)) {
            continue;
        }
        let (mut params, attrs) = (params.to_vec(), Vec::from_iter(function.params.iter().map(|param| param.attrs)));
        let mut pointees = Pointees { result: None, params: vec![None; params.len()] };
        if module.symbols[id].is_definition() {
            images::kernel_objects(module, id, &mut pointees.params);
        } else {
            by_name(module, id, may_be_opencl, &mut pointees);
        }
        for (index, (param, attrs)) in params.iter_mut().zip(attrs).enumerate() {
            let stated = *by_attrs.entry(attrs).or_insert_with(|| stated_pointee(&mut module.pools, attrs));
            let pointee = stated.or(element_types.get(&(id, index)).copied()).or(pointees.params[index]);
            *param = made_exact(module, *param, pointee);
        }
        let result = made_exact(module, result, pointees.result);
        module.symbols[id].ty = module.function_type(result, &params, variadic);
        if module.symbols[id].ty != plain {
            plain_types.insert(id, plain);
        }
    }
    CONSTRUCTOR_LISTS.iter().for_each(|list| _ = type_constructors(module, list));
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
    if !conversion.survey.words(&module.pools).any(|(_, attr)| module.pools.attr_is(attr, &["elementtype"])) {
        return found;
    }
    for (_, call) in module.symbols.iter().filter_map(|(_, symbol)| symbol.body()).flat_map(Function::calls) {
        for (index, arg) in call.args.iter().enumerate() {
            if let (Some(callee), Some(ty)) =
                (call.callee.as_symbol(), module.pools.attr_type(arg.attrs, "elementtype"))
            {
                found.insert((callee, index), ty);
            }
        }
    }
    found
}

/// What the name of a declaration tells.
fn by_name(module: &mut Module, id: SymbolId, may_be_opencl: bool, pointees: &mut Pointees) {
    let name = crate::ir::string::lossy(module.name_of(id));
    if let Some(intrinsic) = name.strip_prefix("llvm.") {
        for &(families, index, pointee) in INTRINSICS {
            if families.iter().any(|family| after(intrinsic, family).is_some()) && index < pointees.params.len() {
                pointees.params[index] = resolve(module, id, pointee);
            }
        }
        if after(intrinsic, "invariant.start").is_some() {
            pointees.result = resolve(module, id, Pointee::EmptyStruct);
        }
    } else if name == images::SAMPLER_INITIALIZER {
        pointees.result = images::mangled_as(module, "ocl_sampler").and_then(|pointer| module.pools.pointee(pointer));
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
        Pointee::EmptyStruct => module.pools.ty(Type::Struct { fields: Default::default(), packed: false }),
    };
    (ty != TypeId::VOID).then_some(ty)
}

/// The second field of each row must be a `void ()*`.
fn type_constructors(module: &mut Module, list: &str) -> Option<()> {
    let id = module.find_symbol(list)?;
    let Type::Array { len, element } = module.shape(module.symbols[id].ty) else { return None };
    let Type::Struct { fields, packed } = module.shape(element) else { return None };
    let (mut fields, signature) = (module.pools[fields].to_vec(), module.function_type(TypeId::VOID, &[], false));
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
    let SymbolKind::Variable(variable) = &mut module.symbols[id].kind else { return None };
    variable.initializer = Some(rows);
    Some(())
}
