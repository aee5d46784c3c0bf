//! What a release began to refuse, though it had a meaning before. Each rewrite suits every release.

use super::intrinsics::calls::rewrite_calls;
use super::intrinsics::declarations::{self, declarations_of};
use crate::collections::IndexMap;
use crate::dialect::builder::int32;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::gpu::roots::is_reserved;
use crate::ir::{
    AddrSpace, Attachment, Call, CallingConv, DllStorage, Function, IdSet, Inst, InstId, Keyword, Linkage, Module,
    Opcode, Operand, SymbolId, SymbolKind, Type, TypeId, Value, View, Visibility,
};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Intrinsic;

/// A symbol that is exported cannot be hidden, and one that is local is not exported.
pub fn storage_classes(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    for (_, symbol) in module.symbols.iter_mut() {
        let modifiers = &mut symbol.modifiers;
        match (modifiers.dll_storage, modifiers.visibility) {
            (Some(_), _) if symbol.linkage.is_local() => modifiers.dll_storage = None,
            (Some(DllStorage::Import), _) | (Some(_), Visibility::Hidden) => modifiers.visibility = Visibility::Default,
            _ => {}
        }
    }
    Ok(())
}

/// `!associated` must name another symbol, and `!nonnull` must be empty.
pub fn attachments(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    for id in module.symbols.ids() {
        if let Some(node) = module.attachment(&module.symbols[id].attachments, MetadataKind::Associated)
            && let [only] = module.fields(node)
            && (only.ty.is_none() || module.row_symbol(node) == Some(id))
        {
            module.symbols[id]
                .attachments
                .retain(|attached| !attached.is(&module.pools, MetadataKind::Associated));
        }
    }
    if !conversion.survey.has_attachment(&module.pools, MetadataKind::NonNull) {
        return Ok(());
    }
    let is_nonnull_with_operands = |module: &Module, attached: &Attachment| {
        attached.is(&module.pools, MetadataKind::NonNull) && !module.fields(attached.node).is_empty()
    };
    conversion.edit_each(
        |module, function, inst| {
            function
                .attachments(inst)
                .iter()
                .any(|attached| is_nonnull_with_operands(module, attached))
        },
        |builder, id| {
            builder.editor.detach(id, &[MetadataKind::NonNull]);
            builder.attach_empty_node(id, MetadataKind::NonNull);
            Ok(())
        },
    )
}

/// The cache of a `prefetch` is 0 or 1. Anything else stood for the data cache.
pub fn prefetches(conversion: &mut Conversion) -> Outcome {
    if declarations_of(conversion.module, |intrinsic| intrinsic == Intrinsic::Prefetch).is_empty() {
        return Ok(());
    }
    let has_invalid_cache_type = |module: &Module, function: &Function, inst: &Inst| {
        function.call(inst).is_some_and(|call| {
            module.callee_intrinsic(call.callee) == Some(Intrinsic::Prefetch)
                && matches!(
                    call.args,
                    [
                        _,
                        _,
                        _,
                        Operand {
                            value: Value::Int(2..),
                            ..
                        }
                    ]
                )
        })
    };
    conversion.edit_each(has_invalid_cache_type, |builder, id| {
        if let Some(call) = builder.editor.parts(id).call() {
            let args = [&call.args[..3], &[int32(1)]].concat();
            builder.editor.replace(id, View::Call(Call { args: &args, ..call }));
        }
        Ok(())
    })
}

/// The mask of a `ptrmask` is as wide as the address. A wider one was cut, and a narrower one filled up with zeros.
pub fn pointer_masks(conversion: &mut Conversion) -> Outcome {
    let module = &*conversion.module;
    let mut right_widths = IndexMap::default();
    for id in declarations_of(module, |intrinsic| intrinsic == Intrinsic::Ptrmask) {
        if let Some((_, &[pointer, mask], _)) = module.signature(module.symbols[id].ty)
            && let Some(space) = module.pools.pointer_space(pointer)
            && let Some(width) = module.data_layout().address_width(space)
            && module.pools.int_width(mask).is_some_and(|own| own != width)
        {
            right_widths.insert(id, width);
        }
    }
    let refused: Vec<SymbolId> = right_widths.keys().copied().collect();
    rewrite_calls(conversion, &refused, |builder, call| {
        let mut args = builder.args_of(call.id);
        let [pointer, mask] = &mut args[..] else {
            return Ok(false);
        };
        let right_type = builder.with_scalar(mask.value_type(), Type::Int(right_widths[&call.callee]));
        *mask = builder.resize(Opcode::ZExt, mask.plain(), right_type);
        let name =
            builder
                .editor
                .module
                .intrinsic_name(call.intrinsic, &[pointer.value_type(), right_type], builder.release);
        Ok(builder.redirect(call.id, &name, call.result, &args).is_some())
    })?;
    Ok(())
}

/// A new internal function whose body is `unreachable`.
pub fn new_function(module: &mut Module, beside: SymbolId, suffix: &str, signature: TypeId) -> SymbolId {
    let name = module.free_name(beside, suffix);
    let name = module.pools[name].to_vec();
    let id = module.declare(&name, signature, CallingConv::C, Module::LAST_LINE);
    let symbol = &mut module.symbols[id];
    symbol.linkage = Linkage::Internal;
    if let Some(function) = symbol.function_mut() {
        *function = function.stub();
    }
    id
}

/// The resolver of an `ifunc` must be a definition that returns a pointer. Any other resolver gets such a wrapper.
pub fn resolvers(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    for id in module.symbols.ids() {
        let SymbolKind::Ifunc(target) = module.symbols[id].kind else {
            continue;
        };
        let Some(old) = module.pools.strip_casts(target.value).as_symbol() else {
            continue;
        };
        let (Some(_), Some((result, params, _))) =
            (module.symbols[old].function(), module.signature(module.symbols[old].ty))
        else {
            continue;
        };
        if module.symbols[old].is_definition() && module.pools.pointer_space(result).is_some() {
            continue;
        }
        let (params, result) = (params.to_vec(), module.address_type(id));
        let signature = module.function_type(result, &params, false);
        let new = new_function(module, id, "_resolver", signature);
        let address = module.address_type(new);
        let callee = module.address_as(old, address);
        module.edit(new, |editor| {
            let own = editor.function().params.iter().zip(&params);
            let args: Vec<Operand> = own
                .map(|(param, &ty)| Operand::typed(ty, Value::Local(param.local)))
                .collect();
            let end = editor.ids()[1];
            let value = editor.before(end).insert(View::Call(Call::new(result, callee, &args)));
            editor.replace(end, View::Return { value: Some(value) });
        });
        module.symbols[id].kind = SymbolKind::Ifunc(Operand::typed(address, Value::Symbol(new)));
    }
    Ok(())
}

/// An opaque struct has no `undef`, so a variable with such an initializer gets the empty struct as its type.
pub fn opaque_values(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    // With typed pointers, its uses would have to change too.
    if module.dialect.has_typed_pointers() {
        return Ok(());
    }
    for id in module.symbols.ids() {
        let symbol = &module.symbols[id];
        if symbol.initializer().is_some_and(Value::is_undefined) && matches!(module.resolved(symbol.ty), Type::Named(_))
        {
            module.symbols[id].ty = module.pools.ty(Type::Struct {
                fields: Default::default(),
                packed: false,
            });
        }
    }
    Ok(())
}

/// `spirv.Image` has no `zeroinitializer`, so each use of one becomes a load from a stack slot that holds zero.
pub fn zero_images(conversion: &mut Conversion) -> Outcome {
    let is_image = |module: &Module, ty: TypeId| match module.pools[ty] {
        Type::Target { name, .. } => module.pools.is(name, "spirv.Image"),
        _ => false,
    };
    if !conversion
        .survey
        .types
        .keys()
        .any(|&ty| is_image(conversion.module, ty))
    {
        return Ok(());
    }
    let is_zero = |module: &Module, operand: &Operand| {
        operand.value == Value::Keyword(Keyword::Zero) && is_image(module, operand.value_type())
    };
    conversion.edit_each(
        |module, function, inst| function.operands(inst).iter().any(|operand| is_zero(module, operand)),
        |builder, id| {
            let inst = builder.editor.inst(id);
            let (mut operands, editor) = (builder.editor.function().operands(&inst).to_vec(), &mut *builder.editor);
            for operand in &mut operands {
                if is_zero(editor.module, operand) {
                    let pointer = editor.after(InstId::ENTRY).insert(View::Alloca {
                        ty: TypeId::I64,
                        count: None,
                        space: AddrSpace::DEFAULT,
                    });
                    editor.insert(View::Store {
                        value: Operand::typed(TypeId::I64, Value::Int(0)),
                        pointer,
                    });
                    let pointer = editor
                        .pointer_to(operand.value_type(), pointer, None)
                        .unwrap_or(pointer);
                    operand.value = editor
                        .insert(View::Load {
                            ty: operand.value_type(),
                            pointer,
                        })
                        .value;
                }
            }
            editor.replace(id, View::new(inst.opcode, inst.detail, inst.ty, &operands));
            Ok(())
        },
    )
}

/// The declaration of an intrinsic must have the right type even if nothing calls it. The table cannot vouch for those of
/// other targets, so these go too if they are unused.
pub fn unused_intrinsics(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let mut called = IdSet::default();
    for (_, symbol) in module.symbols.iter() {
        for (_, call) in symbol.body().into_iter().flat_map(Function::calls) {
            call.callee.as_symbol().into_iter().for_each(|id| _ = called.insert(id));
        }
    }
    for id in module.symbols.ids() {
        let (symbol, name) = (&module.symbols[id], module.name_of(id));
        if symbol.function().is_none()
            || symbol.is_definition()
            || called.contains(id)
            || conversion.survey.escaping.contains(id)
        {
            continue;
        }
        let is_doubtful = match module.intrinsic_of(id) {
            Some(intrinsic) => {
                intrinsic.exists_in(conversion.release)
                    && module
                        .match_intrinsic(intrinsic, symbol.ty, conversion.release)
                        .is_err()
            }
            None => is_reserved(name) && !conversion.source.contains(conversion.release),
        };
        if is_doubtful {
            declarations::remove(module, id);
        }
    }
    Ok(())
}
