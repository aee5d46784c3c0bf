//! The control flow of one function, and who uses what in it.

use crate::analysis::{Blocks, Dominators};
use crate::collections::HashMap;
use crate::ir::{self, Mention, Mentions, Visit};
use crate::{Block, Instruction, Symbol, Value};

/// A function's blocks with their predecessors and dominators, and its values with their users.
///
/// Its methods panic if they get a block or an instruction of another function.
///
/// ```
/// let module = llpost::Module::parse(
///     "define void @f(i1 %c) { entry: br i1 %c, label %then, label %end  then: br label %end  end: ret void }",
/// )?;
/// let f = module.symbol("f").unwrap();
/// let (flow, blocks) = (f.control_flow().unwrap(), Vec::from_iter(f.blocks()));
/// assert_eq!(flow.predecessors(blocks[2]).len(), 2);
/// assert_eq!(flow.immediate_dominator(blocks[2]).map(|block| block.name()), Some("entry".to_owned()));
/// assert_eq!(flow.users(f.parameters().next().unwrap())[0].opcode(), "br");
/// # Ok::<(), llpost::Error>(())
/// ```
pub struct ControlFlow<'a> {
    function: &'a ir::Function,
    views: Vec<Block<'a>>,
    blocks: Blocks,
    dominators: Dominators,
    /// The immediate dominator of each block.
    parents: Vec<Option<usize>>,
    definitions: ir::Definitions,
    /// For each local and each symbol, the instructions that use it.
    users: HashMap<ir::Value, Vec<ir::InstId>>,
}

impl<'a> Symbol<'a> {
    /// Works out the control flow of a function that is defined.
    pub fn control_flow(self) -> Option<ControlFlow<'a>> {
        let function = self.data().body()?;
        let mut users: HashMap<ir::Value, Vec<ir::InstId>> = HashMap::default();
        for (id, inst) in function.iter().filter(|(_, inst)| inst.opcode.is_instruction()) {
            let mut mentions = Mentions::new(&self.module.pools, |mention| {
                let used = match mention {
                    Mention::Local(local) => ir::Value::Local(local),
                    Mention::Symbol(symbol) => ir::Value::Symbol(symbol),
                    _ => return,
                };
                let known = users.entry(used).or_default();
                if known.last() != Some(&id) {
                    known.push(id);
                }
            });
            for operand in function.operands(inst) {
                mentions.value(&operand.value);
            }
        }
        let blocks = Blocks::new(function);
        Some(ControlFlow {
            function,
            views: self.blocks().collect(),
            dominators: blocks.dominators(),
            parents: blocks.dominator_tree().parents,
            blocks,
            definitions: function.definitions(),
            users,
        })
    }
}

impl<'a> ControlFlow<'a> {
    fn position(&self, block: Block) -> usize {
        assert!(
            std::ptr::eq(block.function, self.function),
            "the block is of another function"
        );
        self.blocks
            .named(block.value().field.value)
            .expect("a function has its own blocks")
    }

    fn instruction(&self, id: ir::InstId) -> Instruction<'a> {
        Instruction {
            scope: self.views[0].scope,
            inst: &self.function[id],
            function: self.function,
        }
    }

    /// The value, if it can stand in this function.
    fn own(&self, value: Value) -> Option<ir::Value> {
        let scope = self.views[0].scope;
        let is_own = std::ptr::eq(value.scope.module, scope.module)
            && (!value.is_local() || value.scope.function == scope.function);
        is_own.then_some(value.field.value)
    }

    /// The block that a branch or a phi names by `value`.
    pub fn block(&self, value: Value) -> Option<Block<'a>> {
        Some(self.views[self.blocks.named(self.own(value)?)?])
    }

    /// The block that holds an instruction.
    pub fn block_of(&self, instruction: Instruction) -> Block<'a> {
        assert!(
            std::ptr::eq(instruction.function, self.function),
            "the instruction is of another function"
        );
        self.views[self.blocks.containing(instruction.position())]
    }

    /// Each block that goes to `block`, as often as it does, in the order of the function.
    pub fn predecessors(&self, block: Block) -> Vec<Block<'a>> {
        self.in_order(self.blocks.predecessors(self.position(block)))
    }

    /// Each block that `block` goes to, as often as it does, in the order of its terminator.
    pub fn successors(&self, block: Block) -> Vec<Block<'a>> {
        self.in_order(self.blocks.successors(self.position(block)))
    }

    /// The graph gives its newest edge first.
    fn in_order(&self, positions: impl Iterator<Item = usize>) -> Vec<Block<'a>> {
        let mut blocks: Vec<Block> = positions.map(|position| self.views[position]).collect();
        blocks.reverse();
        blocks
    }

    /// Whether some path from the entry leads to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.dominators.is_reachable(self.position(block))
    }

    /// Whether every path from the entry to `block` passes through `dominator`. That holds too if there is none.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.dominators
            .dominates(self.position(dominator), self.position(block))
    }

    /// The nearest other block that dominates `block`. The entry has none, and nor has a block that it does not reach.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block<'a>> {
        Some(self.views[self.parents[self.position(block)]?])
    }

    /// The instruction whose result `value` is.
    pub fn definition(&self, value: Value) -> Option<Instruction<'a>> {
        let id = self.definitions.of(self.own(value)?)?;
        self.function[id].opcode.is_instruction().then(|| self.instruction(id))
    }

    /// The instructions that use a parameter, a block, a result or a symbol's address, in order. Debug info is no use.
    pub fn users(&self, value: Value) -> Vec<Instruction<'a>> {
        let users = self.own(value).and_then(|value| self.users.get(&value));
        users.into_iter().flatten().map(|&id| self.instruction(id)).collect()
    }
}
