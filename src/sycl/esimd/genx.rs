//! Declares and calls intrinsics, whose names hold the types that they are used with.

use super::row::Effect;
use crate::ir::{Attr, Editor, Module, Operand, Primitive, SymbolId, Type, TypeId};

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
        let mut name = self.stem.to_owned();
        for &ty in self.overloads {
            name.push('.');
            name += &spelled(module, ty).ok_or_else(|| format!("`{}` takes no value of such a type", self.stem))?;
        }
        let params: Vec<TypeId> = self.args.iter().map(|arg| arg.value_type()).collect();
        let signature = module.function_type(self.result, &params, false);
        match module.find_symbol(&name) {
            Some(id) if module.symbols[id].ty == signature => Ok(id),
            Some(_) => Err(format!("`{name}` is used with other types too")),
            None => {
                let id = module.declare(name.as_bytes(), signature, None, Module::LAST_LINE);
                let attrs = attributes(module, self.effect);
                module.symbols[id].properties = module.pools.list(&attrs);
                Ok(id)
            }
        }
    }
}

fn attributes(module: &mut Module, effect: Effect) -> Vec<Attr> {
    const FIRST_RELEASE_WITH_MEMORY: u8 = 16;
    let has_memory = *module.dialect.releases().end() >= FIRST_RELEASE_WITH_MEMORY;
    let pools = &mut module.pools;
    let mut attrs = vec![pools.word("nounwind"), pools.word("willreturn")];
    let mut memory = |access, old_word| if has_memory { pools.applied("memory", access) } else { pools.word(old_word) };
    match effect {
        Effect::Pure => attrs.push(memory("none", "readnone")),
        Effect::Reads => attrs.push(memory("read", "readonly")),
        Effect::Writes => attrs.push(memory("write", "writeonly")),
        Effect::Synchronizes => attrs.insert(0, pools.word("convergent")),
        Effect::Any => {}
    }
    attrs
}

/// A number, a pointer, a vector of those or a target's type, as the name of an intrinsic has it.
fn spelled(module: &Module, ty: TypeId) -> Option<String> {
    let pools = &module.pools;
    let scalar = match pools[pools.scalar_of(ty)] {
        Type::Int(width) => format!("i{width}"),
        Type::Primitive(Primitive::Bfloat) => "bf16".to_owned(),
        Type::Primitive(format) => format!("f{}", format.float_width()?),
        Type::Pointer { space, pointee: None } => format!("p{}", space.0),
        Type::Target { name, params } => {
            let mut text = format!("t_{}", std::str::from_utf8(&pools[name]).ok()?);
            for param in &pools[params] {
                text += &format!("_{}", pools.as_int(param.value)?);
            }
            text
        }
        _ => return None,
    };
    Some(match pools.lanes(ty) {
        Some(lanes) => format!("v{}{scalar}", lanes.len),
        None => scalar,
    })
}
