//! Finds the calls that read a specialization constant.

use super::bytes::{self, Bytes};
use crate::analysis::Copies;
use crate::collections::HashMap;
use crate::error::{Error, ErrorKind};
use crate::gpu::spec_constants::{is_reader, is_sized_slot};
use crate::ir::{AttrKind, Call, Constant, InstId, Layout, Module, Opcode, Operand, SymbolId, TypeId, string};
use crate::text::spell_type;

/// Where the value goes.
#[derive(Clone, Copy)]
pub enum Destination {
    Result,
    Pointer(Operand),
    /// It is the length of a stack slot.
    AttrIndex {
        element: TypeId,
        align: u64,
        /// The type of the slot's address.
        address: TypeId,
    },
}

pub struct Read {
    pub function: SymbolId,
    pub call: InstId,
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

/// A call of a function that reads a constant.
struct ReadingCall {
    function: SymbolId,
    call: InstId,
    callee: SymbolId,
}

/// Every read, in the module's order. Stack slots count only if `with_slots`.
pub fn find(module: &Module, layout: &mut Layout, with_slots: bool) -> Result<Vec<Read>, Error> {
    let is_wanted = |id: &SymbolId| is_reader(module.name_of(*id)) || with_slots && is_sized_slot(module, *id);
    let mut reads = Vec::new();
    for (function, symbol) in module.symbols.iter() {
        let Some(body) = symbol.body() else { continue };
        let mut copies = None;
        for (id, call) in body.calls() {
            let Some(callee) = module.pools.strip_casts(call.callee).as_symbol().filter(is_wanted) else {
                continue;
            };
            let copies = copies.get_or_insert_with(|| Copies::new(module, layout, body));
            match understand(
                module,
                layout,
                copies,
                ReadingCall {
                    function,
                    call: id,
                    callee,
                },
                call,
            ) {
                Ok(read) => reads.push(read),
                Err(problem) => {
                    let message = format!(
                        "`{}` reads a specialization constant {problem}",
                        module.display_symbol(function)
                    );
                    return Err(module.error_at(body[id].line, ErrorKind::Unsupported, message));
                }
            }
        }
    }
    Ok(reads)
}

/// The reads of a constant share one value, so they must agree on its type. Loads from the buffer only share its bytes.
pub fn check_types(
    module: &Module,
    layout: &mut Layout,
    reads: &[Read],
    is_loaded: impl Fn(&Read) -> bool,
) -> Result<(), Error> {
    let mut first_types: HashMap<&[u8], TypeId> = HashMap::default();
    for read in reads {
        let first = *first_types.entry(&read.key).or_insert(read.ty);
        let mut size = |ty: TypeId| bytes::plain_size(module, layout, ty);
        if first == read.ty || is_loaded(read) && size(first) == size(read.ty) {
            continue;
        }
        let message = format!(
            "`{}` reads the specialization constant `{}` as `{}`, but an earlier read takes it as `{}`",
            module.display_symbol(read.function),
            string::lossy(&read.key),
            spell_type(module, read.ty),
            spell_type(module, first)
        );
        let line = module.symbols[read.function]
            .body()
            .map_or(0, |body| body[read.call].line);
        return Err(module.error_at(line, ErrorKind::Unsupported, message));
    }
    Ok(())
}

fn understand(
    module: &Module,
    layout: &mut Layout,
    copies: &Copies,
    site: ReadingCall,
    call: Call,
) -> Result<Read, &'static str> {
    const ODD_CALL: &str = "through a call of an unknown form";
    let result = module.call_result(call);
    let (destination, ty, [key, id, buffer]) = match *call.args {
        _ if call.opcode != Opcode::Call => return Err(ODD_CALL),
        [key, id, buffer] => (Destination::Result, Some(result), [key, id, buffer]),
        [out, key, id, buffer] if result == TypeId::VOID => {
            let ty = module.pools.attr_type(out.attrs, AttrKind::StructRet).ok_or(ODD_CALL)?;
            (Destination::Pointer(out), Some(ty), [key, id, buffer])
        }
        [key, id, buffer, element, align] if result != TypeId::VOID => {
            let align = module.pools.as_u64(align.value).ok_or(ODD_CALL)?;
            (
                Destination::AttrIndex {
                    element: element.value_type(),
                    align,
                    address: result,
                },
                None,
                [key, id, buffer],
            )
        }
        _ => return Err(ODD_CALL),
    };
    let variable = |pointer: Operand| {
        let id = copies.source(pointer.value)?.as_symbol()?;
        Some((id, module.symbols[id].initializer()?))
    };
    let (key_variable, key) = variable(key).ok_or("whose name is not a constant")?;
    let Some(Constant::Bytes(key)) = module.pools.as_constant(key) else {
        return Err("whose name is not a string");
    };
    let key = module.pools[key]
        .split(|&byte| byte == 0)
        .next()
        .unwrap_or_default()
        .to_vec();

    let (id_variable, initializer) = variable(id).ok_or("whose default value is not in this module")?;
    let default = match module.member_type(module.symbols[id_variable].ty, 0) {
        Some(ty) if module.pools.as_constant(initializer).is_none() => Some(Operand::typed(ty, initializer)),
        _ => module.pools.elements(initializer).first().copied(),
    };
    let understood = default.and_then(|default| {
        let ty = ty
            .or(default.ty)
            .filter(|&ty| bytes::plain_size(module, layout, ty).is_some())?;
        Some((default, ty, bytes::encode(module, layout, default)?))
    });
    let (default, ty, default_bytes) = understood.ok_or("that is too large, or holds more than numbers")?;
    let ReadingCall { function, call, callee } = site;
    Ok(Read {
        function,
        call,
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
