//! Where the pointers of one function come from.

use crate::ir::{Function, Id, Layout, LocalId, Module, Value, View};

/// What a pointer was computed from by casts and `getelementptr`s alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    /// A parameter, a stack slot, a symbol, or any other value that is not such a computation.
    pub base: Value,
    /// In bytes, if it is constant and not negative.
    pub offset: Option<u64>,
}

pub struct Origins(Vec<Origin>);

/// One cast or `getelementptr`.
#[derive(Clone, Copy)]
struct Step {
    source: Value,
    offset: Option<u64>,
}

impl Origins {
    pub fn new(module: &Module, layout: &mut Layout, function: &Function) -> Self {
        let own = |local: usize| Origin {
            base: Value::Local(LocalId::from_index(local)),
            offset: Some(0),
        };
        let mut origins = Self((0..function.locals.len()).map(own).collect());
        let mut pending: Vec<Option<Step>> = vec![None; function.locals.len()];
        for inst in &function.insts {
            let view = function.view(inst);
            let (Some(result), Some(source)) = (inst.result, view.derived_from()) else {
                continue;
            };
            let offset = match view {
                View::GetElementPtr { source, indices, .. } => layout
                    .offset(module, source, indices)
                    .and_then(|offset| u64::try_from(offset.bytes).ok()),
                _ => Some(0),
            };
            pending[result.index()] = Some(Step {
                source: source.value,
                offset,
            });
        }
        // A definition may stand after its use, so each chain is followed to its start and then filled in.
        for first in 0..pending.len() {
            let (mut chain, mut next) = (Vec::new(), Some(first));
            while let Some(local) = next
                && let Some(step) = pending[local].take()
            {
                chain.push((local, step));
                next = step.source.as_local().map(Id::index);
            }
            for (local, step) in chain.into_iter().rev() {
                let source = origins.of(module, step.source);
                let offset = source
                    .offset
                    .zip(step.offset)
                    .and_then(|(before, added)| before.checked_add(added));
                origins.0[local] = Origin {
                    base: source.base,
                    offset,
                };
            }
        }
        origins
    }

    pub fn of(&self, module: &Module, value: Value) -> Origin {
        match value {
            Value::Local(local) => self.0[local.index()],
            _ => Origin {
                base: module.pools.strip_casts(value),
                offset: Some(0),
            },
        }
    }
}
