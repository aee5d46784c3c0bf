//! How names are spelled, and which numbers unnamed things get.

use std::ops::Range;
use std::sync::OnceLock;

use super::Writer;
use super::recent::Phrase;
use crate::collections::{HashMap, HashSet};
use crate::ir::{
    ConstId, Float, Function, Id, IdSet, Mention, Mentions, Module, Name, NodeId, Opcode, Str, Symbol, SymbolId, Value,
    Visit, string,
};
use crate::text::float_literal::spell_float;

pub struct Spellings {
    /// Each symbol's `@name` or `@number`, end to end: a long name is checked for quotes once, not at each use.
    text: Vec<u8>,
    symbols: Vec<Range<usize>>,
    /// The number of each node, by [`NodeId`].
    nodes: Vec<u32>,
    /// For each function, the printed number of each numbered block. Only block addresses need it.
    blocks: Vec<OnceLock<HashMap<Name, Name>>>,
    /// The text of each float, by its constant's id. Finding the digits is slow, and a few floats are used often.
    floats: Vec<OnceLock<Box<str>>>,
}

impl Spellings {
    /// Unnamed symbols are numbered in the order of `symbols`, without gaps, as LLVM before 19 requires.
    pub fn new(module: &Module, symbols: impl Iterator<Item = SymbolId>, nodes: &[NodeId]) -> Self {
        let mut writer = Writer::new(module, None);
        let mut ranges = vec![0..0; module.symbols.bound()];
        let mut numbers = 0..;
        for id in symbols {
            let start = writer.out.len();
            writer.name(b'@', renumbered(module.symbols[id].name, &mut numbers));
            ranges[id.index()] = start..writer.out.len();
        }
        let blocks = vec![OnceLock::new(); module.symbols.bound()];
        let floats = module.pools.all_constants().map(|_| OnceLock::new()).collect();
        Self {
            text: writer.out,
            symbols: ranges,
            nodes: node_numbers(module, nodes),
            blocks,
            floats,
        }
    }
}

fn renumbered(name: Name, numbers: &mut std::ops::RangeFrom<u32>) -> Name {
    if let Name::Named(_) = name {
        name
    } else {
        numbers.next().map_or(Name::Unnamed, Name::Numbered)
    }
}

/// Nodes keep their numbers. New ones follow the highest or, if there is no room up there, fill the gaps.
fn node_numbers(module: &Module, in_order: &[NodeId]) -> Vec<u32> {
    let taken = || module.nodes.iter().filter_map(|(_, node)| node.number);
    let after_highest = taken().max().map_or(0, |highest| u64::from(highest) + 1);
    let has_room = after_highest + module.nodes.bound() as u64 <= u64::from(u32::MAX);
    let (first, avoided) = if has_room {
        (after_highest as u32, HashSet::default())
    } else {
        (0, taken().collect())
    };
    let mut free = (first..u32::MAX).filter(|number| !avoided.contains(number));
    let mut numbers = vec![0; module.nodes.bound()];
    for &id in in_order {
        numbers[id.index()] = module.nodes[id].number.or_else(|| free.next()).unwrap_or(u32::MAX);
    }
    numbers
}

/// Fills `names` with the function's own, its unnamed locals numbered in the order of their definition.
pub fn number_locals(function: &Function, names: &mut Vec<Name>) {
    names.clone_from(&function.locals);
    let mut numbers = 0..;
    let params = function.params.iter().map(|param| param.local);
    for local in params.chain(function.insts.iter().filter_map(|inst| inst.result)) {
        names[local.index()] = renumbered(names[local.index()], &mut numbers);
    }
}

/// Whether a byte may stand in a name without quotes. `$` may too, but LLVM quotes it.
const fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

impl Writer<'_> {
    pub(super) fn name(&mut self, sigil: u8, name: Name) {
        self.out.push(sigil);
        self.bare_name(name);
    }

    pub(super) fn bare_name(&mut self, name: Name) {
        match name {
            Name::Numbered(number) => self.short_number(number),
            Name::Named(name) => self.identifier(name),
            Name::Unnamed => self.put("\"\""),
        }
    }

    pub(super) fn identifier(&mut self, name: Str) {
        let name = &self.module.pools[name];
        // Without an early exit, the check is vectorised.
        let all_bare = name.iter().fold(true, |all, &byte| all & is_bare(byte));
        if all_bare && name.first().is_some_and(|first| !first.is_ascii_digit()) {
            return self.out.extend_from_slice(name);
        }
        self.put("\"");
        string::escape(name, self.dialect.hex_backslash, &mut self.out);
        self.put("\"");
    }

    /// `!name`, which is never quoted but takes escapes.
    pub(super) fn metadata_name(&mut self, name: Str) {
        self.phrase(Phrase::MetadataName(name));
    }

    pub(super) fn spell_metadata_name(&mut self, name: Str) {
        self.put("!");
        for (position, &byte) in self.module.pools[name].iter().enumerate() {
            if (is_bare(byte) || byte == b'$') && !(position == 0 && byte.is_ascii_digit()) {
                self.out.push(byte);
            } else {
                string::escape_byte(byte, &mut self.out);
            }
        }
    }

    pub(super) fn symbol_name(&mut self, id: SymbolId) {
        match self.spellings {
            Some(spellings) => self
                .out
                .extend_from_slice(&spellings.text[spellings.symbols[id.index()].clone()]),
            None => self.name(b'@', self.module.symbols[id].name),
        }
    }

    pub(super) fn node_name(&mut self, id: NodeId) {
        self.put("!");
        match self
            .spellings
            .map(|spellings| spellings.nodes[id.index()])
            .or_else(|| self.module.nodes[id].number)
        {
            Some(number) => self.short_number(number),
            None => self.put("new"),
        }
    }

    pub(super) fn float(&mut self, id: ConstId, float: Float) {
        let spell = || spell_float(float, self.dialect).into_boxed_str();
        match self.spellings {
            Some(spellings) => self.put(spellings.floats[id.index()].get_or_init(spell)),
            None => self.put(&spell()),
        }
    }

    /// What the block that was read as `block` is called now.
    pub(super) fn block_name(&self, function: Option<SymbolId>, block: Name) -> Name {
        let (Some(id), Some(spellings), Name::Numbered(_)) = (function, self.spellings, block) else {
            return block;
        };
        let renamed = spellings.blocks[id.index()].get_or_init(|| {
            let Some(function) = self.module.symbols[id].function() else {
                return HashMap::default();
            };
            let mut printed = Vec::new();
            number_locals(function, &mut printed);
            let labels = function
                .insts
                .iter()
                .filter(|inst| inst.opcode.is_label())
                .filter_map(|inst| inst.result);
            labels
                .map(|label| (function.locals[label.index()], printed[label.index()]))
                .collect()
        });
        renamed.get(&block).copied().unwrap_or(block)
    }
}

/// The nodes in the order to print them. If none has a number, as after a link or in bitcode, that is the order of their
/// first use, so that it does not depend on how they were read.
pub fn node_order(module: &Module) -> Vec<NodeId> {
    if module.nodes.iter().any(|(_, node)| node.number.is_some()) {
        return module.nodes.ids();
    }
    let mut starts = Vec::new();
    let mut start_at = |value: Value| push_nodes(module, value, &mut starts);
    let (functions, others): (Vec<&Symbol>, Vec<&Symbol>) = module
        .symbols
        .iter()
        .map(|(_, symbol)| symbol)
        .partition(|symbol| symbol.function().is_some());
    others
        .iter()
        .flat_map(|symbol| &symbol.attachments)
        .for_each(|attached| start_at(attached.node));
    module
        .named_metadata
        .values()
        .flat_map(|list| &list.rows)
        .for_each(|&row| start_at(row));
    for symbol in functions {
        symbol.attachments.iter().for_each(|attached| start_at(attached.node));
        let Some(body) = symbol.body() else { continue };
        for inst in &body.insts {
            if inst.opcode.is_call() || inst.opcode == Opcode::DebugRecord {
                body.operands(inst).iter().for_each(|operand| start_at(operand.value));
            }
            body.attachments(inst)
                .iter()
                .for_each(|attached| start_at(attached.node));
        }
    }
    let (mut order, mut seen, mut work) = (Vec::new(), IdSet::default(), Vec::new());
    for start in starts.into_iter().chain(module.nodes.iter().map(|(id, _)| id)) {
        work.push(start);
        while let Some(id) = work.pop() {
            if seen.insert(id) {
                order.push(id);
                for field in module.nodes[id].fields.iter().rev() {
                    if !field.value.as_node().is_some_and(|inner| seen.contains(inner)) {
                        push_nodes(module, field.value, &mut work);
                    }
                }
            }
        }
    }
    order
}

/// Appends the nodes that a value is, or that it holds in place.
#[inline]
fn push_nodes(module: &Module, value: Value, nodes: &mut Vec<NodeId>) {
    match value {
        Value::Node(id) => nodes.push(id),
        Value::Constant(_) => {
            let found = |mention: Mention| {
                if let Mention::Node(id) = mention {
                    nodes.push(id);
                }
            };
            Mentions::new(&module.pools, found).value(&value);
        }
        _ => {}
    }
}
