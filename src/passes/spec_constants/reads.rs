//! Finds the calls that read a specialization constant.

use super::bytes::{self, Bytes};
use crate::analysis::Copies;
use crate::error::{Error, ErrorKind, Location};
use crate::gpu::spec_constants::{is_reader, is_sized_slot};
use crate::ir::{Call, Constant, Inst, Keyword, Layout, Module, Opcode, Operand, SymbolId, TypeId, Value, string};

/// Where the value goes.
#[derive(Clone, Copy)]
pub enum Destination {
    Result,
    Pointer(Operand),
    /// It is the length of a stack slot.
    Slot {
        element: TypeId,
        align: u64,
    },
}

pub struct Read {
    pub function: SymbolId,
    pub position: usize,
    pub callee: SymbolId,
    /// The string by which the runtime knows the constant.
    pub key: Vec<u8>,
    /// The variables that hold that string and the default.
    pub key_variable: SymbolId,
    pub id_variable: SymbolId,
    pub ty: TypeId,
    pub default: Operand,
    pub default_bytes: Bytes,
    pub buffer: Operand,
    pub destination: Destination,
}

/// Every read, in the module's order. Stack slots count only if `with_slots`.
pub fn find(module: &Module, layout: &mut Layout, with_slots: bool) -> Result<Vec<Read>, Error> {
    let is_wanted = |id: &SymbolId| is_reader(module.name_of(*id)) || with_slots && is_sized_slot(module.name_of(*id));
    let mut reads = Vec::new();
    for (function, body) in module.symbols.iter().filter_map(|(id, symbol)| Some((id, symbol.body()?))) {
        let mut copies = None;
        for (position, call) in body.calls() {
            let Some(callee) = module.pools.strip_casts(call.callee).as_symbol().filter(is_wanted) else { continue };
            let (inst, copies) =
                (&body.insts[position], copies.get_or_insert_with(|| Copies::new(module, layout, body)));
            reads.push(understand(module, layout, copies, (function, position, callee), inst, call).map_err(
                |problem| {
                    let message =
                        format!("`{}` reads a specialization constant {problem}", module.display_symbol(function));
                    let error = Error::new(ErrorKind::Unsupported, message);
                    if module.merged { error } else { error.at(Location::of_line(&module.name, inst.line)) }
                },
            )?);
        }
    }
    Ok(reads)
}

fn understand(
    module: &Module,
    layout: &mut Layout,
    copies: &Copies,
    (function, position, callee): (SymbolId, usize, SymbolId),
    inst: &Inst,
    call: Call,
) -> Result<Read, &'static str> {
    const ODD_CALL: &str = "through a call of an unknown form";
    let (destination, ty, [key, id, buffer]) = match *call.args {
        _ if inst.opcode != Opcode::Call => return Err(ODD_CALL),
        [key, id, buffer] => (Destination::Result, Some(module.call_result(inst)), [key, id, buffer]),
        [out, key, id, buffer] if inst.result.is_none() => (
            Destination::Pointer(out),
            Some(module.pools.attr_type(out.attrs, "sret").ok_or(ODD_CALL)?),
            [key, id, buffer],
        ),
        [key, id, buffer, Operand { ty: Some(element), .. }, align] if inst.result.is_some() => {
            let align = module.pools.as_int(align.value).and_then(|align| align.try_into().ok()).ok_or(ODD_CALL)?;
            (Destination::Slot { element, align }, None, [key, id, buffer])
        }
        _ => return Err(ODD_CALL),
    };
    let variable = |pointer: Operand| {
        let id = copies.source(pointer.value)?.as_symbol()?;
        Some((id, module.symbols[id].initializer()?))
    };
    let (key_variable, key) = variable(key).ok_or("whose name is not a constant")?;
    let Some(Constant::Bytes(key)) = module.pools.as_constant(key) else { return Err("whose name is not a string") };
    let key = string::unescape(&module.pools[key]).split(|&byte| byte == 0).next().unwrap_or_default().to_vec();

    let (id_variable, initializer) = variable(id).ok_or("whose default value is not in this module")?;
    let first_field =
        layout.fields(module, module.symbols[id_variable].ty).and_then(|fields| fields.first().map(|field| field.0));
    let default = match (initializer, first_field) {
        (Value::Keyword(Keyword::Zero | Keyword::Undef | Keyword::Poison), Some(ty)) => {
            Some(Operand::typed(ty, initializer))
        }
        _ => module.pools.elements(initializer).first().copied(),
    };
    let understood = default.and_then(|default| {
        let ty = ty.or(default.ty).filter(|&ty| bytes::plain_size(module, layout, ty).is_some())?;
        Some((default, ty, bytes::encode(module, layout, default)?))
    });
    let (default, ty, default_bytes) = understood.ok_or("that is too large, or holds more than numbers")?;
    Ok(Read {
        function,
        position,
        callee,
        key,
        key_variable,
        id_variable,
        ty,
        default,
        default_bytes,
        buffer,
        destination,
    })
}
