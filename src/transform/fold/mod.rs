//! Folds constants and the branches that they decide, and removes what is then unreachable or unused.
//!
//! It never changes a floating-point result, and never folds what is undefined, such as a division by zero.

mod evaluate;
mod floats;
mod flow;
mod integers;
mod memory;
mod solve;
mod unused;
mod vectors;

use self::evaluate::Evaluator;
use self::solve::{Fact, Solution};
use super::substitutions::Substitutions;
use crate::analysis::{AddressedBlocks, Blocks};
use crate::collections::{HashMap, HashSet};
use crate::gpu::reflect::Answers;
use crate::ir::{
    AttrIndex, AttrKind, Editor, Function, Id, Inst, Layout, LocalId, Module, Opcode, SymbolId, Value, View,
};
use crate::report::{Action, Journal};

/// One round finds all constants. Others are for phis in loops, which turn out to be copies only when a later one has.
const MOST_ROUNDS: usize = 8;

/// Folds the functions of one module.
pub struct Folder {
    /// Answers to keys of `__nvvm_reflect`, which win over the module's own.
    pub keys: HashMap<Vec<u8>, i64>,
    /// The keys that code has asked for.
    pub asked_keys: HashSet<Vec<u8>>,
    /// Whether it makes new constant vectors, of `insertelement`, `shufflevector` and `bitcast`. Those can be far
    /// longer than the code that they replace.
    pub builds_vectors: bool,
    answers: Answers,
    layout: Layout,
    is_little_endian: bool,
    addressed: AddressedBlocks,
    pure_calls: unused::PureCalls,
}

impl Folder {
    pub fn new(module: &Module) -> Self {
        let layout = Layout::new(module);
        Self {
            keys: HashMap::default(),
            asked_keys: HashSet::default(),
            builds_vectors: false,
            answers: Answers::of(module),
            is_little_endian: module.data_layout().is_certain() && !module.data_layout().is_big_endian,
            layout,
            addressed: AddressedBlocks::new(module),
            pure_calls: HashMap::default(),
        }
    }

    /// Returns whether anything changed.
    pub fn module(&mut self, module: &mut Module, journal: &mut Journal) -> bool {
        let mut has_changed = false;
        for id in module.symbols.ids() {
            has_changed |= self.function(module, id, journal);
        }
        has_changed
    }

    /// Returns whether anything changed. A symbol that defines no function is left alone.
    pub fn function(&mut self, module: &mut Module, id: SymbolId, journal: &mut Journal) -> bool {
        let mut rounds = 0;
        while rounds < MOST_ROUNDS && self.round(module, id, journal) {
            rounds += 1;
        }
        rounds > 0
    }

    /// The plain value of a constant expression whose operands are plain.
    pub fn expression(&mut self, module: &mut Module, view: View) -> Option<Value> {
        // Only a call asks which function it is in.
        let mut evaluator = Evaluator {
            folder: self,
            module,
            symbol: SymbolId::from_index(0),
        };
        match evaluator.instruction(&Inst::new(Opcode::Unreachable, 0), view, &Solution::default())? {
            Fact::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn round(&mut self, module: &mut Module, id: SymbolId, journal: &mut Journal) -> bool {
        let Some(body) = module.symbols[id].body() else {
            return false;
        };
        let blocks = Blocks::new(body);
        let has_changed = module.edit(id, |editor| self.body(editor, &blocks, journal)) == Some(true);
        // Each jump of an unoptimized function is a place for a debugger to stop.
        if has_changed && !module.has_attr_at(&module.symbols[id], AttrIndex::Function, &[AttrKind::OptimizeNone]) {
            module.edit(id, |editor| flow::join_blocks(editor, &self.addressed));
        }
        has_changed
    }

    fn body(&mut self, editor: &mut Editor, blocks: &Blocks, journal: &mut Journal) -> bool {
        let symbol = editor.symbol;
        let (module, function) = editor.module_and_function();
        let solution = solve::solve(self, module, symbol, function, blocks);
        let mut substitutions = Substitutions::default();
        let branches = flow::cut_edges(editor, blocks, &solution);
        let unreachable = flow::remove_unreached(editor, blocks, &solution, &self.addressed, &mut substitutions);
        let folded = replace_known(editor, blocks, &solution, &mut substitutions);
        let unused = unused::remove(editor, &mut substitutions, &mut self.pure_calls);
        journal.count(Action::Rewritten, "terminator", branches);
        journal.count(Action::Removed, "block", unreachable);
        journal.count(Action::Removed, "instruction", folded + unused);
        let has_changed = branches + unreachable + folded + unused > 0;
        if has_changed {
            substitutions.apply(editor);
        }
        has_changed
    }
}

/// Removes the instructions that give a constant or one of their own operands, and counts them.
fn replace_known(
    editor: &mut Editor,
    blocks: &Blocks,
    solution: &Solution,
    substitutions: &mut Substitutions,
) -> usize {
    let mut count = 0;
    for id in solution.reached.iter().flat_map(|&block| blocks.insts(block)) {
        let inst = editor.inst(id);
        let Some(result) = inst.result else { continue };
        let known = match solution.fact(Value::Local(result)) {
            Fact::Constant(constant) => Some(constant),
            _ => copied_value(editor.module, editor.function(), &inst, result, substitutions),
        };
        if let Some(value) = known {
            substitutions.set(result, value);
            editor.remove(id);
            count += 1;
        }
    }
    count
}

/// The operand that an instruction hands on unchanged.
fn copied_value(
    module: &Module,
    function: &Function,
    inst: &Inst,
    result: LocalId,
    substitutions: &mut Substitutions,
) -> Option<Value> {
    let pools = &module.pools;
    match function.view(inst) {
        View::Phi { incoming, .. } => substitutions.only_choice(result, incoming.iter().map(|[value, _]| value.value)),
        View::Select {
            condition,
            then,
            otherwise,
        } => match pools.as_int(pools.splat_value(substitutions.resolve(condition.value))) {
            Some(0) => Some(otherwise.value),
            Some(_) => Some(then.value),
            None => substitutions.only_choice(result, [then.value, otherwise.value].into_iter()),
        },
        View::Binary { opcode, left, right } => {
            let width = pools.int_width(left.value_type())?;
            let mut number = |value| integers::Int::of(pools, width, pools.splat_value(substitutions.resolve(value)));
            if number(right.value).is_some_and(|right| integers::leaves_left(opcode, right)) {
                Some(left.value)
            } else if number(left.value).is_some_and(|left| integers::leaves_right(opcode, left)) {
                Some(right.value)
            } else {
                None
            }
        }
        View::Cast {
            opcode: Opcode::BitCast,
            value,
            to,
        } if value.ty == Some(to) => Some(value.value),
        _ => None,
    }
}
