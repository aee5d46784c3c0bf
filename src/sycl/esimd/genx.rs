//! Declares and calls intrinsics, whose names hold the types that they are used with.

use super::row::Effect;
use crate::ir::{
    Attr, AttrKind, CallingConv, Editor, MemoryEffects, ModRef, Module, Operand, SymbolId, Type, TypeId, string,
};

pub const PREFIX: &str = "llvm.genx.";

/// One call that is to be made.
pub struct IntrinsicCall<'a> {
    /// The name without its types.
    pub stem: &'a str,
    /// The types that the name ends in.
    pub overloads: &'a [TypeId],
    pub effect: Effect,
    pub result: TypeId,
    pub args: &'a [Operand],
}

impl IntrinsicCall<'_> {
    /// Inserts the call, and returns its result or what is wrong with it.
    pub fn insert(&self, editor: &mut Editor) -> Result<Operand, String> {
        let callee = self.declare(editor.module)?;
        Ok(editor.insert_call(callee, self.args))
    }

    fn declare(&self, module: &mut Module) -> Result<SymbolId, String> {
        let mut name = self.stem.as_bytes().to_vec();
        for &ty in self.overloads {
            name.push(b'.');
            mangle(module, ty, &mut name).map_err(|problem| format!("`{}` {problem}", self.stem))?;
        }
        let params: Vec<TypeId> = self.args.iter().map(|arg| arg.value_type()).collect();
        let signature = module.function_type(self.result, &params, false);
        match module.find_symbol(&name) {
            Some(id) if module.symbols[id].ty == signature => Ok(id),
            Some(_) => Err(format!("`{}` is used with other types too", string::lossy(&name))),
            None => {
                let id = module.declare(&name, signature, CallingConv::C, Module::LAST_LINE);
                let attrs = attributes(module, self.effect);
                module.symbols[id].properties = module.pools.list(&attrs);
                Ok(id)
            }
        }
    }
}

fn attributes(module: &Module, effect: Effect) -> Vec<Attr> {
    let release = *module.dialect.releases().end();
    let memory = |access: ModRef| MemoryEffects::everywhere(access).attrs_for(release);
    let mut attrs = vec![Attr::Enum(AttrKind::NoUnwind), Attr::Enum(AttrKind::WillReturn)];
    match effect {
        Effect::Pure => attrs.extend(memory(ModRef::None)),
        Effect::Reads => attrs.extend(memory(ModRef::Read)),
        Effect::Writes => attrs.extend(memory(ModRef::Write)),
        Effect::Synchronizes => attrs.insert(0, Attr::Enum(AttrKind::Convergent)),
        Effect::Any => {}
    }
    attrs
}

/// Appends a number, a pointer, a vector of those or a target's type, as the name of an intrinsic has it.
fn mangle(module: &Module, ty: TypeId, out: &mut Vec<u8>) -> Result<(), &'static str> {
    const UNSUPPORTED: &str = "takes no value of such a type";
    let pools = &module.pools;
    match pools[pools.scalar_of(ty)] {
        Type::Int(_) | Type::Pointer { pointee: None, .. } => module.mangle_type(ty, out),
        Type::Primitive(format) if format.float_width().is_some() => module.mangle_type(ty, out),
        // Intel spells these in another way than LLVM.
        Type::Target { name, params } => {
            if let Some(lanes) = pools.lanes(ty) {
                out.extend(format!("v{}", lanes.len).bytes());
            }
            out.extend([b"t_", &pools[name]].concat());
            for param in &pools[params] {
                out.extend(format!("_{}", pools.as_int(param.value).ok_or(UNSUPPORTED)?).bytes());
            }
        }
        _ => return Err(UNSUPPORTED),
    }
    Ok(())
}
