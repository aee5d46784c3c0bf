//! Follows a pointer back to the one symbol, or the one parameter, that it can be.

use super::{Origins, derives_pointer};
use crate::gpu::memory::{Builtin, builtin};
use crate::hash::{HashMap, HashSet};
use crate::ir::{Function, Id, Layout, LocalId, Mention, Mentions, Module, Opcode, Type, Value, Visit};

/// What the pointers of one function are copies of.
pub struct Copies<'a> {
    module: &'a Module,
    function: &'a Function,
    origins: Origins,
    definitions: Vec<Option<usize>>,
    /// What is stored in each stack slot that is stored once and does not escape.
    stored: HashMap<LocalId, Value>,
}

impl<'a> Copies<'a> {
    pub fn new(module: &'a Module, layout: &mut Layout, function: &'a Function) -> Self {
        let origins = Origins::new(module, layout, function);
        let (mut stored, mut spoiled) = (HashMap::default(), HashSet::default());
        let base = |value: Value| origins.of(module, value).base.as_local();
        for inst in &function.insts {
            let mut operands = function.operands(inst);
            let is_marker = function
                .call(inst)
                .is_some_and(|call| builtin(module.callee_name(call.callee)) == Some(Builtin::Lifetime));
            match (inst.opcode, operands) {
                _ if is_marker || derives_pointer(inst) => continue,
                (Opcode::Load, _) if inst.flags.is_empty() => continue,
                (Opcode::Store, [value, pointer]) if inst.flags.is_empty() => {
                    let is_whole = origins.of(module, pointer.value).offset == Some(0)
                        && matches!(value.ty.map(|ty| module.shape(ty)), Some(Type::Pointer { .. }));
                    spoiled.extend(
                        base(pointer.value).filter(|&slot| stored.insert(slot, value.value).is_some() || !is_whole),
                    );
                    operands = &operands[..1];
                }
                _ => {}
            }
            let found = |mention: Mention| {
                if let Mention::Local(local) = mention {
                    spoiled.extend(base(Value::Local(local)));
                }
            };
            let mut mentions = Mentions::new(&module.pools, found);
            operands.iter().for_each(|operand| mentions.value(&operand.value));
        }
        let definitions = function.definitions();
        let is_slot =
            |local: &LocalId| definitions[local.index()].is_some_and(|at| function.insts[at].opcode == Opcode::Alloca);
        stored.retain(|slot, _| is_slot(slot) && !spoiled.contains(slot));
        Self { module, function, origins, definitions, stored }
    }

    /// The constants and parameters that `value` may be a copy of, or `None` if it may be anything else.
    pub fn sources(&self, value: Value) -> Option<Vec<Value>> {
        let (mut sources, mut seen, mut work) = (Vec::new(), HashSet::default(), vec![value]);
        while let Some(value) = work.pop() {
            let base = self.same_address(value)?;
            if !seen.insert(base) {
                continue;
            }
            let Some(inst) =
                base.as_local().and_then(|local| self.definitions[local.index()]).map(|at| &self.function.insts[at])
            else {
                sources.push(base);
                continue;
            };
            let operands = self.function.operands(inst).iter().map(|operand| operand.value);
            match inst.opcode {
                Opcode::Load => {
                    work.push(*self.stored.get(&self.same_address(self.function.operands(inst)[0].value)?.as_local()?)?)
                }
                Opcode::Phi => work.extend(operands.step_by(2)),
                Opcode::Select => work.extend(operands.skip(1)),
                _ => return None,
            }
        }
        Some(sources)
    }

    /// The one constant or parameter that `value` is a copy of.
    pub fn source(&self, value: Value) -> Option<Value> {
        <[Value; 1]>::try_from(self.sources(value)?).ok().map(|[only]| only)
    }

    fn same_address(&self, value: Value) -> Option<Value> {
        Some(self.origins.of(self.module, value)).filter(|origin| origin.offset == Some(0)).map(|origin| origin.base)
    }
}
