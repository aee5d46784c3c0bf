//! The order of instructions and blocks: dominance, phis and terminators.

use super::body::Body;
use super::{Checked, Problem, Verifier, require};
use crate::ir::{Constant, InstId, Opcode, Operand, Value};

impl Verifier<'_> {
    /// What must come first in a block, and what last.
    pub(super) fn block_shape(&mut self, body: &Body, block: usize) {
        let function = body.function;
        let mut previous: Option<Opcode> = None;
        for inst in body
            .blocks
            .insts(block)
            .map(|id| &function[id])
            .filter(|inst| inst.opcode.is_instruction())
        {
            let is_first = previous.is_none_or(|previous| previous == Opcode::Phi);
            let outcome = match inst.opcode {
                _ if previous.is_some_and(Opcode::is_terminator) => {
                    require(false, "nothing can follow a terminator in its block")
                }
                Opcode::Phi => require(is_first, "the phis of a block must come before its other instructions"),
                Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch => require(
                    is_first,
                    "a pad must be the first instruction of its block, after the phis",
                ),
                _ => Ok(()),
            };
            self.report_inst(outcome, inst);
            previous = Some(inst.opcode);
        }
        let label = &function[body.blocks.label(block)];
        self.report_inst(
            require(
                previous.is_some_and(Opcode::is_terminator),
                "a block must end in a terminator",
            ),
            label,
        );
        if block == 0
            && let Some(from) = body.blocks.predecessors(0).last()
            && let Some(jump) = body.blocks.insts(from).next_back()
        {
            self.report_inst(require(false, "nothing may jump to the entry block"), &function[jump]);
        }
    }

    /// Requires that `value` be defined on every path to `user`, which is in `block`.
    #[inline]
    pub(super) fn dominance(&self, body: &Body, value: Value, block: usize, user: InstId) -> Checked {
        if let Value::Constant(id) = value
            && let Constant::Bundle { operands, .. } = self.module.pools[id]
        {
            return self.module.pools[operands]
                .iter()
                .try_for_each(|inner| self.dominance(body, inner.value, block, user));
        }
        let Some(definition) = body.definitions.of(value) else {
            return Ok(());
        };
        let is_just_before = body.blocks.label(block) < definition && definition < user;
        if is_just_before || body.function[definition].opcode.is_label() || !body.dominators.is_reachable(block) {
            return Ok(());
        }
        if body.blocks.containing(definition) != block && self.is_available(body, definition, block) {
            return Ok(());
        }
        Err(self.not_dominated(body, value))
    }

    /// Whether every path to the start of `block` has passed a definition in another block.
    fn is_available(&self, body: &Body, definition: InstId, block: usize) -> bool {
        let home = body.blocks.containing(definition);
        let Some(normal) = self.normal_destination(body, definition) else {
            return body.dominators.dominates(home, block);
        };
        // The result of an `invoke` exists only on its edge to the normal block.
        let is_only_way_in = body
            .blocks
            .predecessors(normal)
            .all(|from| from == home || body.dominators.dominates(normal, from));
        is_only_way_in && body.dominators.dominates(normal, block)
    }

    fn normal_destination(&self, body: &Body, definition: InstId) -> Option<usize> {
        let inst = &body.function[definition];
        if inst.opcode != Opcode::Invoke {
            return None;
        }
        body.blocks
            .named(body.function.call(inst)?.destinations().first()?.value)
    }

    #[cold]
    fn not_dominated(&self, body: &Body, value: Value) -> Box<Problem> {
        let message = format!(
            "`{}` is used where it may not be defined yet: its definition does not dominate this use",
            self.spell(value)
        );
        Problem::new(message)
            .at(value)
            .with("it is defined here", self.definition_place(body, value))
    }

    pub(super) fn phi(&self, body: &Body, block: usize, incoming: &[[Operand; 2]]) -> Checked {
        let label_of = |block: usize| {
            body.function[body.blocks.label(block)]
                .result
                .map_or(Value::Nothing, Value::Local)
        };
        let mut entries: Vec<(usize, Value)> = Vec::with_capacity(incoming.len());
        for &[value, from] in incoming {
            let Some(source) = body.blocks.named(from.value) else {
                return Err(Problem::new(format!("`{}` is no block", self.spell(from.value))).at(from.value));
            };
            entries.push((source, value.value));
        }
        entries.sort_by_key(|(source, _)| *source);
        let mut predecessors: Vec<usize> = body.blocks.predecessors(block).collect();
        predecessors.sort_unstable();
        for position in 0..entries.len().max(predecessors.len()) {
            let listed = entries.get(position).map_or(usize::MAX, |(source, _)| *source);
            let real = predecessors.get(position).copied().unwrap_or(usize::MAX);
            if real < listed {
                let problem = Problem::new(format!(
                    "this phi lacks an entry for the edge from `{}`",
                    self.spell(label_of(real))
                ));
                let jump = body.blocks.insts(real).next_back().map(|id| &body.function[id]);
                let place = jump.map(|jump| super::Position {
                    line: jump.line,
                    symbol: self.current,
                    near: self.spell(label_of(block)),
                });
                return Err(match place {
                    Some(place) => problem.with("the edge is here", place),
                    None => problem,
                });
            } else if listed < real {
                let from = label_of(listed);
                return Err(Problem::new(format!(
                    "this phi has an entry for `{}` that no edge matches",
                    self.spell(from)
                ))
                .at(from));
            }
        }
        for pair in entries.windows(2) {
            require(
                pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1,
                "this phi has different values for one block",
            )?;
        }
        for (source, value) in entries {
            let Some(definition) = body.definitions.of(value) else {
                continue;
            };
            let is_defined = if body.blocks.containing(definition) == source {
                self.normal_destination(body, definition)
                    .is_none_or(|normal| normal == block)
            } else {
                self.is_available(body, definition, source)
            };
            if !is_defined && body.dominators.is_reachable(source) {
                return Err(self.not_dominated(body, value));
            }
        }
        Ok(())
    }
}
