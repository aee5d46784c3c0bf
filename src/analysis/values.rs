//! Follows a pointer back to the one symbol, or the one parameter, that it can be.

use super::Origins;
use crate::collections::{HashMap, HashSet};
use crate::gpu::memory::{Builtin, builtin};
use crate::ir::{Definitions, Function, Layout, LocalId, Mention, Mentions, Module, Opcode, Type, Value, View, Visit};

/// What the pointers of one function are copies of.
pub struct Copies<'a> {
    module: &'a Module,
    function: &'a Function,
    origins: Origins,
    definitions: Definitions,
    /// What is stored in each stack slot that is stored once and does not escape.
    stored: HashMap<LocalId, Value>,
}

impl<'a> Copies<'a> {
    pub fn new(module: &'a Module, layout: &mut Layout, function: &'a Function) -> Self {
        let origins = Origins::new(module, layout, function);
        let (mut stored, mut spoiled) = (HashMap::default(), HashSet::default());
        let base = |value: Value| origins.of(module, value).base.as_local();
        for inst in &function.insts {
            let view = function.view(inst);
            let stored_value;
            let escaping = match view {
                _ if view.derived_from().is_some() => continue,
                View::Call(call) if builtin(module, call.callee) == Some(Builtin::Lifetime) => continue,
                View::Load { .. } if inst.is_simple() => continue,
                View::Store { value, pointer } if inst.is_simple() => {
                    let is_whole = origins.of(module, pointer.value).offset == Some(0)
                        && matches!(module.pools[value.value_type()], Type::Pointer { .. });
                    if let Some(slot) = base(pointer.value) {
                        let is_second_store = stored.insert(slot, value.value).is_some();
                        if is_second_store || !is_whole {
                            spoiled.insert(slot);
                        }
                    }
                    stored_value = [value];
                    &stored_value[..]
                }
                _ => function.operands(inst),
            };
            let found = |mention: Mention| {
                if let Mention::Local(local) = mention {
                    spoiled.extend(base(Value::Local(local)));
                }
            };
            let mut mentions = Mentions::new(&module.pools, found);
            escaping.iter().for_each(|operand| mentions.value(&operand.value));
        }
        let definitions = function.definitions();
        let is_slot = |local: &LocalId| {
            definitions
                .of(Value::Local(*local))
                .is_some_and(|id| function[id].opcode == Opcode::Alloca)
        };
        stored.retain(|slot, _| is_slot(slot) && !spoiled.contains(slot));
        Self {
            module,
            function,
            origins,
            definitions,
            stored,
        }
    }

    /// The constants and parameters that `value` may be a copy of, or `None` if it may be anything else.
    pub fn sources(&self, value: Value) -> Option<Vec<Value>> {
        let (mut sources, mut seen, mut work) = (Vec::new(), HashSet::default(), vec![value]);
        while let Some(value) = work.pop() {
            let base = self.same_address(value)?;
            if !seen.insert(base) {
                continue;
            }
            let Some(definition) = self.definitions.of(base) else {
                sources.push(base);
                continue;
            };
            match self.function.view(&self.function[definition]) {
                View::Load { pointer, .. } => {
                    work.push(*self.stored.get(&self.same_address(pointer.value)?.as_local()?)?)
                }
                View::Phi { incoming, .. } => work.extend(incoming.iter().map(|[value, _]| value.value)),
                View::Select { then, otherwise, .. } => work.extend([then.value, otherwise.value]),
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
        Some(self.origins.of(self.module, value))
            .filter(|origin| origin.offset == Some(0))
            .map(|origin| origin.base)
    }
}
