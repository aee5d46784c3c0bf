//! Finds the values that are constant and the blocks that can run, each on the assumption that the other is right.
//!
//! This is the sparse conditional propagation of Wegman and Zadeck. What is known of a value changes at most twice, so
//! the time is linear.

use super::Folder;
use super::evaluate::Evaluator;
use crate::analysis::Blocks;
use crate::ir::{Function, Id, InstId, LocalId, Module, SymbolId, Value, View};

/// What holds for a value whenever it is computed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Constant(Value),
    /// A pointer this many bytes into a variable.
    Address(SymbolId, i64),
    Varies,
}

/// Where a block can go on to.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// The block cannot run, or has not been looked at.
    Nowhere,
    Only(usize),
    Anywhere,
}

#[derive(Default)]
pub struct Solution {
    /// By [`LocalId`]. `None` until the definition is reached.
    facts: Vec<Option<Fact>>,
    /// By block.
    pub exits: Vec<Exit>,
    pub is_reached: Vec<bool>,
    /// The blocks that can run. Each comes after those that dominate it.
    pub reached: Vec<usize>,
}

impl Solution {
    pub fn fact(&self, value: Value) -> Fact {
        match value {
            // A definition is reached before its uses, so only a parameter has no fact yet.
            Value::Local(local) => self.facts[local.index()].unwrap_or(Fact::Varies),
            constant => Fact::Constant(constant),
        }
    }

    pub fn can_go(&self, from: usize, to: usize) -> bool {
        self.exits[from] == Exit::Anywhere || self.exits[from] == Exit::Only(to)
    }
}

/// A place to look at again when more is known of a local. The uses of one local are a linked list.
#[derive(Clone, Copy)]
struct Use {
    user: InstId,
    block: u32,
    /// Which entry of a phi. Its value and its block both count as used.
    entry: u32,
    next: Option<u32>,
}

struct Solver<'a> {
    evaluator: Evaluator<'a>,
    function: &'a Function,
    blocks: &'a Blocks,
    solution: Solution,
    uses: Vec<Use>,
    /// By [`LocalId`].
    first_uses: Vec<Option<u32>>,
    /// By [`InstId`].
    is_visited: Vec<bool>,
    /// Values that lost their fact, and labels of blocks that gained an exit.
    changed: Vec<LocalId>,
}

pub fn solve(
    folder: &mut Folder,
    module: &mut Module,
    symbol: SymbolId,
    function: &Function,
    blocks: &Blocks,
) -> Solution {
    let solution = Solution {
        facts: vec![None; function.locals.len()],
        exits: vec![Exit::Nowhere; blocks.count()],
        is_reached: vec![false; blocks.count()],
        reached: Vec::new(),
    };
    let mut solver = Solver {
        evaluator: Evaluator { folder, module, symbol },
        function,
        blocks,
        solution,
        uses: Vec::new(),
        first_uses: vec![None; function.locals.len()],
        is_visited: vec![false; function.insts.len()],
        changed: Vec::new(),
    };
    solver.reach(0);
    let mut next_block = 0;
    while let Some(&block) = solver.solution.reached.get(next_block) {
        next_block += 1;
        for id in blocks.insts(block) {
            solver.visit_first(id, block);
        }
        solver.spread_changes();
    }
    solver.solution
}

impl Solver<'_> {
    fn reach(&mut self, block: usize) {
        if !std::mem::replace(&mut self.solution.is_reached[block], true) {
            self.solution.reached.push(block);
        }
    }

    fn visit_first(&mut self, id: InstId, block: usize) {
        let inst = &self.function[id];
        if !inst.opcode.is_instruction() || std::mem::replace(&mut self.is_visited[id.index()], true) {
            return;
        }
        if let View::Phi { incoming, .. } = self.function.view(inst) {
            for (entry, [value, from]) in incoming.iter().enumerate() {
                self.note_use(value.value, id, block, entry);
                self.note_use(from.value, id, block, entry);
                self.visit(id, block, entry);
            }
            return;
        }
        for operand in self.function.operands(inst) {
            // What varies already will never change.
            if self.solution.fact(operand.value) != Fact::Varies {
                self.note_use(operand.value, id, block, 0);
            }
        }
        self.visit(id, block, 0);
    }

    fn note_use(&mut self, value: Value, user: InstId, block: usize, entry: usize) {
        if let Value::Local(local) = value {
            let next = self.first_uses[local.index()].replace(self.uses.len() as u32);
            self.uses.push(Use {
                user,
                block: block as u32,
                entry: entry as u32,
                next,
            });
        }
    }

    fn spread_changes(&mut self) {
        while let Some(local) = self.changed.pop() {
            let mut next = self.first_uses[local.index()];
            while let Some(position) = next {
                let found = self.uses[position as usize];
                self.visit(found.user, found.block as usize, found.entry as usize);
                next = found.next;
            }
        }
    }

    fn visit(&mut self, id: InstId, block: usize, entry: usize) {
        let inst = &self.function[id];
        if let Some(result) = inst.result
            && self.solution.facts[result.index()] != Some(Fact::Varies)
        {
            match self.function.view(inst) {
                View::Phi { incoming, .. } => {
                    let [value, from] = incoming[entry];
                    if self
                        .blocks
                        .named(from.value)
                        .is_some_and(|from| self.solution.can_go(from, block))
                    {
                        self.learn(result, self.solution.fact(value.value));
                    }
                }
                view => {
                    let fact = self.evaluator.instruction(inst, view, &self.solution);
                    self.learn(result, fact.unwrap_or(Fact::Varies));
                }
            }
        }
        if inst.opcode.is_terminator() && self.solution.exits[block] != Exit::Anywhere {
            self.leave(block, self.function.view(inst));
        }
    }

    fn learn(&mut self, local: LocalId, fact: Fact) {
        let known = &mut self.solution.facts[local.index()];
        if *known.get_or_insert(fact) != fact {
            *known = Some(Fact::Varies);
            self.changed.push(local);
        }
    }

    fn leave(&mut self, block: usize, terminator: View) {
        let before = self.solution.exits[block];
        let exit = match self
            .chosen_target(terminator)
            .and_then(|target| self.blocks.named(target))
        {
            Some(target) if before == Exit::Nowhere || before == Exit::Only(target) => Exit::Only(target),
            _ => Exit::Anywhere,
        };
        if exit == before {
            return;
        }
        self.solution.exits[block] = exit;
        let blocks = self.blocks;
        match exit {
            Exit::Only(target) => self.reach(target),
            _ => blocks.successors(block).for_each(|target| self.reach(target)),
        }
        self.changed.extend(self.function[blocks.label(block)].result);
    }

    fn chosen_target(&self, terminator: View) -> Option<Value> {
        let pools = &self.evaluator.module.pools;
        let number = |value: Value| match self.solution.fact(value) {
            Fact::Constant(constant) => pools.as_int(constant),
            _ => None,
        };
        match terminator {
            View::Branch {
                condition,
                then,
                otherwise,
            } => Some(if number(condition.value)? != 0 {
                then.value
            } else {
                otherwise.value
            }),
            View::Switch { value, default, cases } => {
                let chosen = number(value.value)?;
                for [constant, target] in cases {
                    // A case that is an expression may be the one, so it leaves the switch undecided.
                    if pools.as_int(constant.value)? == chosen {
                        return Some(target.value);
                    }
                }
                Some(default.value)
            }
            _ => None,
        }
    }
}
