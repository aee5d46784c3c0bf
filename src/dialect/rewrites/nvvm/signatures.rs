//! Makes functions take and give [carriers](super::carriers) in place of the types that libNVVM cannot pass.

use super::carriers;
use super::make_pointers_opaque;
use crate::dialect::builder::{Builder, boolean, undefined};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::gpu::families::NVPTX;
use crate::gpu::roots::is_reserved;
use crate::ir::{
    AttrKind, Attrs, Call, Constant, Flags, Function, Inst, InstId, Module, Opcode, Operand, Pools, SymbolId, Type,
    TypeId, Value, View,
};

fn unsupported() -> Unsupported {
    Unsupported::in_libnvvm("a parameter or a result of this type")
}

/// PTX has no parameter without bytes, so a byte goes in place of `{}` or `[0 x i8]`.
fn is_empty(module: &Module, ty: TypeId) -> bool {
    match module.resolved(ty) {
        Type::Array { len, .. } => len == 0,
        Type::Struct { fields, .. } => fields.is_empty(),
        _ => false,
    }
}

fn needs_carrier(module: &Module, ty: TypeId) -> bool {
    is_empty(module, ty) || carriers::needs_carrier(module, ty)
}

fn carrier_of(module: &mut Module, ty: TypeId) -> TypeId {
    if is_empty(module, ty) {
        TypeId::I8
    } else {
        carriers::carrier_of(module, ty)
    }
}

fn wrap(builder: &mut Builder, value: Operand, extension: Opcode) -> Option<Operand> {
    if is_empty(builder.editor.module, value.value_type()) {
        return Some(builder.int(TypeId::I8, 0));
    }
    carriers::wrap(builder, value, extension)
}

/// The value comes from a new instruction.
fn unwrap(builder: &mut Builder, carried: Operand, ty: TypeId) -> Option<Operand> {
    if is_empty(builder.editor.module, ty) {
        return Some(builder.select(boolean(true), undefined(ty), undefined(ty)));
    }
    carriers::unwrap(builder, carried, ty)
}

fn has_carriers(module: &Module, signature: TypeId) -> bool {
    let Some((result, params, _)) = module.signature(signature) else {
        return false;
    };
    params.iter().chain([&result]).any(|&ty| needs_carrier(module, ty))
}

fn passes_carriers(module: &Module, function: &Function, inst: &Inst) -> bool {
    match function.view(inst) {
        View::Return { value: Some(value) } => needs_carrier(module, value.value_type()),
        View::Call(call) => {
            let mut types = call
                .args
                .iter()
                .map(|arg| arg.value_type())
                .chain([module.call_result(call)]);
            types.any(|ty| needs_carrier(module, ty))
                && !matches!(module.pools.as_constant(call.callee), Some(Constant::Asm { .. }))
                && !is_reserved(module.callee_name(call.callee))
        }
        _ => false,
    }
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    let functions = conversion.functions(|module, symbol| {
        has_carriers(module, symbol.ty)
            && !symbol
                .name
                .as_str()
                .is_some_and(|name| is_reserved(&module.pools[name]))
    });
    if functions.is_empty() && conversion.find(passes_carriers).is_empty() {
        return Ok(());
    }
    make_pointers_opaque(conversion)?;
    conversion.edit_each(passes_carriers, |builder, id| {
        convert_call_or_return(builder, id).ok_or_else(unsupported)
    })?;
    for id in functions {
        convert_function(conversion.module, id, release).ok_or_else(|| conversion.refusal(Some(id), unsupported()))?;
    }
    conversion.survey_again();
    Ok(())
}

fn extension_for(pools: &Pools, attrs: Attrs) -> Opcode {
    if pools.has_attr(attrs, &[AttrKind::SExt]) {
        Opcode::SExt
    } else {
        Opcode::ZExt
    }
}

/// What holds of a carrier, of the attributes of what it carries. The others speak of that type, and are only hints.
fn attrs_of_carrier(pools: &mut Pools, attrs: Attrs, carrier: TypeId) -> Attrs {
    let is_integer = matches!(pools[carrier], Type::Int(_));
    pools.edited(attrs, |attrs, _| {
        attrs.retain(|attr| is_integer && attr.is_any(&[AttrKind::SExt, AttrKind::ZExt]))
    })
}

fn signature_with_carriers(module: &mut Module, signature: TypeId) -> Option<TypeId> {
    let (result, params, is_variadic) = module.signature(signature)?;
    let mut params = params.to_vec();
    for param in &mut params {
        *param = carrier_of(module, *param);
    }
    let result = carrier_of(module, result);
    Some(module.function_type(result, &params, is_variadic))
}

fn convert_call_or_return(builder: &mut Builder, id: InstId) -> Option<()> {
    let (parts, old) = (builder.editor.parts(id), builder.editor.inst(id));
    if let View::Return { value } = parts.view() {
        let module = &*builder.editor.module;
        let extension = extension_for(&module.pools, module.symbols[builder.editor.symbol].result_attrs);
        let value = Some(wrap(builder, value?, extension)?);
        builder.editor.replace(id, View::Return { value });
        return Some(());
    }
    let call = parts.call().filter(|call| call.opcode == Opcode::Call)?;
    let mut args = call.args.to_vec();
    for arg in args.iter_mut() {
        let extension = extension_for(builder.pools(), arg.attrs);
        let carried = wrap(builder, arg.plain(), extension)?;
        if carried.ty != arg.ty {
            *arg = Operand {
                attrs: attrs_of_carrier(builder.pools(), arg.attrs, carried.value_type()),
                ..carried
            };
        }
    }
    let module = builder.module();
    let (result, signature) = (module.call_result(call), module.call_signature(call));
    let signature = signature_with_carriers(module, signature)?;
    let new_call = Call {
        ty: module.stated_call_type(signature),
        args: &args,
        ..call
    };
    if !needs_carrier(module, result) {
        builder.editor.replace(id, View::Call(new_call));
        return Some(());
    }
    let carried = builder.insert_with(View::Call(new_call), old.qualifiers());
    let attrs = attrs_of_carrier(builder.pools(), old.result_attrs(), carried.value_type());
    let newest = builder.newest();
    let inst = builder.editor.inst_mut(newest);
    inst.set_result_attrs(attrs);
    (inst.flags, inst.tail) = (Flags::NONE, None);
    let value = unwrap(builder, carried, result)?;
    builder.replace_with(id, value);
    Some(())
}

fn convert_function(module: &mut Module, id: SymbolId, release: u8) -> Option<()> {
    let old = module.symbols[id].ty;
    let (result, params, _) = module.signature(old)?;
    let params = params.to_vec();
    module.symbols[id].ty = signature_with_carriers(module, old)?;
    let (carrier, attrs) = (carrier_of(module, result), module.symbols[id].result_attrs);
    if carrier != result {
        module.symbols[id].result_attrs = attrs_of_carrier(&mut module.pools, attrs, carrier);
    }
    let has_body = module.symbols[id].is_definition();
    module.edit(id, |editor| {
        let mut builder = Builder::new(editor, release, &NVPTX);
        for (position, &ty) in params.iter().enumerate() {
            let (carrier, param) = (
                carrier_of(builder.module(), ty),
                builder.editor.function().params[position],
            );
            if carrier == ty {
                continue;
            }
            builder.editor.params_mut()[position].attrs = attrs_of_carrier(builder.pools(), param.attrs, carrier);
            if has_body {
                // The last instruction that unwraps it defines the old local, so no use has to change.
                let local = builder.editor.new_local();
                builder.editor.params_mut()[position].local = local;
                builder.editor.after(InstId::ENTRY);
                unwrap(&mut builder, Operand::typed(carrier, Value::Local(local)), ty)?;
                let newest = builder.newest();
                builder.editor.inst_mut(newest).result = Some(param.local);
            }
        }
        Some(())
    })?
}
