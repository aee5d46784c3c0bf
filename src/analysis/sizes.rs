//! How large each symbol is, alone and with what only it keeps alive.

use std::ops::{Add, AddAssign};

use super::UseGraph;
use super::dominators::immediate_dominators;
use crate::ir::{Id, Module, SymbolId};
use crate::parallel;
use crate::text::Printer;

/// An amount of code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// Instructions, without labels and debug records.
    pub instructions: u64,
    /// Bytes of text as llpost prints it.
    pub bytes: u64,
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            instructions: self.instructions + other.instructions,
            bytes: self.bytes + other.bytes,
        }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), Add::add)
    }
}

/// Both tables go by the index of a node of the use graph.
pub struct SizeTable {
    pub own: Vec<Size>,
    /// Zero for a dead symbol.
    pub retained: Vec<Size>,
    /// The text that belongs to no symbol: metadata, types, attribute groups.
    pub other_bytes: u64,
}

impl SizeTable {
    pub fn new(module: &Module, uses: &UseGraph, roots: impl Iterator<Item = SymbolId>, threads: usize) -> Self {
        let mut table = Self {
            own: vec![Size::default(); uses.graph.node_count()],
            retained: Vec::new(),
            other_bytes: 0,
        };
        let printer = Printer::new(module, threads);
        for (symbol, bytes) in parallel::map(threads, printer.runs(), |run| printer.measure(run))
            .into_iter()
            .flatten()
        {
            let Some(id) = symbol else {
                table.other_bytes += bytes as u64;
                continue;
            };
            let instructions = module.symbols[id].function().map_or(0, |body| {
                body.insts.iter().filter(|inst| inst.opcode.is_instruction()).count()
            });
            table.own[id.index()] = Size {
                instructions: instructions as u64,
                bytes: bytes as u64,
            };
        }

        // What a symbol dominates is what would go with it.
        let roots: Vec<_> = roots.map(UseGraph::node).collect();
        table.retained = vec![Size::default(); table.own.len()];
        for (node, dominator) in immediate_dominators(&uses.graph, &roots).into_iter().rev() {
            table.retained[node.index()] += table.own[node.index()];
            let whole = table.retained[node.index()];
            dominator
                .into_iter()
                .for_each(|dominator| table.retained[dominator.index()] += whole);
        }
        table
    }
}
