//! The attributes by which the SPIR-V translator and Intel's vector back end know ESIMD code.

use super::genx::IntrinsicCall;
use super::reservations::Resources;
use super::row::Effect;
use super::{GLOBAL_SPACE, refusal};
use crate::error::Error;
use crate::gpu::{roots, sycl};
use crate::ir::{
    AddrSpace, Attachment, Attr, Attrs, Editor, Field, InstId, Module, Operand, Param, SymbolId, Type, TypeId, Value,
};
use crate::llvm::intrinsics::Namespace;

/// A global that lives in registers of its own.
pub const VOLATILE: &str = "genx_volatile";
/// A function that runs once for each lane.
pub const PER_LANE: &str = "CMGenxSIMT";

/// Attributes of the compiler, and what the translator calls them.
const RENAMED: [(&str, &str); 3] = [
    (VOLATILE, "VCVolatile"),
    ("genx_byte_offset", "VCByteOffset"),
    (PER_LANE, "VCSIMTCall"),
];

/// A function that has this mark has been lowered.
pub const FUNCTION: &str = "VCFunction";

/// Marks a function or a variable that ESIMD code defines or uses.
pub fn mark_symbol(module: &mut Module, id: SymbolId) {
    let (symbol, name) = (&module.symbols[id], module.name_of(id));
    if roots::is_reserved(name) && module.namespace_of(id) != Some(Namespace::GenX) {
        return;
    } else if symbol.function().is_some() {
        module.add_string_attr(id, FUNCTION);
    } else if symbol.variable().is_some() {
        module.add_string_attr(id, "VCGlobalVariable");
    }
    for (old, new) in RENAMED {
        if let Some(value) = module.string_attr(&module.symbols[id], old).map(Vec::from) {
            set(module, id, new, &value);
        }
    }
}

fn set(module: &mut Module, id: SymbolId, key: &str, value: &[u8]) {
    if !module.has_string_attr(&module.symbols[id], key) {
        let attr = Attr::String(
            module.pools.str(key),
            (!value.is_empty()).then(|| module.pools.str(value)),
        );
        module.add_attr(id, attr);
    }
}

pub fn mark_kernel(module: &mut Module, id: SymbolId, resources: Resources) {
    module.add_string_attr(id, "CMGenxMain");
    set(
        module,
        id,
        "VCNamedBarrierCount",
        resources.barriers.to_string().as_bytes(),
    );
    set(module, id, "VCSLMSize", resources.local_bytes.to_string().as_bytes());
    // The kernel is launched by the OpenCL or the Level Zero runtime.
    set(module, id, "oclrt", b"1");
    let (symbol, pools) = (&mut module.symbols[id], &mut module.pools);
    let ordinary = Attr::String(pools.str("VCArgumentIOKind"), Some(pools.str("0")));
    for param in symbol
        .function_mut()
        .into_iter()
        .flat_map(|function| &mut function.params)
    {
        if !pools[param.attrs].contains(&ordinary) {
            param.attrs = pools.edited(param.attrs, |attrs, _| attrs.push(ordinary));
        }
    }
    // One work-item is a whole hardware thread.
    if module
        .attachment(&module.symbols[id].attachments, sycl::SUB_GROUP_SIZE)
        .is_none()
    {
        let node = module.add_tuple(&[Field::typed(TypeId::I32, Value::Int(1))]);
        let attachment = Attachment {
            kind: module.pools.str(sycl::SUB_GROUP_SIZE),
            node,
        };
        module.symbols[id].attachments.push(attachment);
    }
}

/// The positions of a kernel's parameters that point at the memory of an accessor, in one address space.
pub fn accessor_positions(module: &Module, kernel: SymbolId, space: u32) -> Vec<usize> {
    let symbol = &module.symbols[kernel];
    let flags = module
        .attachment(&symbol.attachments, "kernel_arg_accessor_ptr")
        .map_or(&[][..], |it| module.fields(it));
    let params = module.signature(symbol.ty).map_or(&[][..], |(_, params, _)| params);
    let is_accessor = |&position: &usize| {
        module.pools.as_int(flags[position].value) == Some(1)
            && module.pools[params[position]]
                == Type::Pointer {
                    pointee: None,
                    space: AddrSpace(space),
                }
    };
    (0..flags.len().min(params.len())).filter(is_accessor).collect()
}

/// Makes a kernel take each accessor's buffer as a surface, which is how stateful messages reach it.
pub fn pass_buffers_as_surfaces(module: &mut Module, kernel: SymbolId, is_used: bool) -> Result<(), Error> {
    const READ_AND_WRITE: Value = Value::Int(2);
    let positions = accessor_positions(module, kernel, GLOBAL_SPACE);
    let Some((result, params, variadic)) = module.signature(module.symbols[kernel].ty) else {
        return Ok(());
    };
    if positions.is_empty() {
        return Ok(());
    } else if is_used {
        return Err(refusal(
            module,
            kernel,
            "takes an accessor as a surface, so no code may use it",
        ));
    }
    let mut params = params.to_vec();
    let (name, access) = (
        module.pools.str("spirv.BufferSurfaceINTEL"),
        module.pools.list(&[Field::bare(READ_AND_WRITE)]),
    );
    let surface = module.pools.ty(Type::Target { name, params: access });
    let convert = |editor: &mut Editor| {
        editor.after(InstId::ENTRY);
        for position in positions {
            let (old, new) = (editor.params_mut()[position], editor.new_local());
            editor.params_mut()[position] = Param {
                local: new,
                attrs: Attrs::EMPTY,
                ..old
            };
            let pointer = std::mem::replace(&mut params[position], surface);
            let call = IntrinsicCall {
                stem: "llvm.genx.address.convert",
                overloads: &[pointer, surface],
                effect: Effect::Pure,
                result: pointer,
                args: &[Operand::typed(surface, Value::Local(new))],
            };
            call.insert(editor.defining(old.local))?;
        }
        Ok(())
    };
    module
        .edit(kernel, convert)
        .transpose()
        .map_err(|reason: String| refusal(module, kernel, &reason))?;
    module.symbols[kernel].ty = module.function_type(result, &params, variadic);
    Ok(())
}
