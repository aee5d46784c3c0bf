//! How names are spelled, and which numbers unnamed things get.

use std::ops::Range;
use std::sync::OnceLock;

use super::Writer;
use super::recent::Phrase;
use crate::collections::HashMap;
use crate::ir::{ConstId, Float, Function, Id, Module, Name, NodeId, Str, SymbolId, string};
use crate::text::float_literal::spell_float;

pub struct Spellings {
    /// Each symbol's `@name` or `@number`, end to end: a long name is checked for quotes once, not at each use.
    text: Vec<u8>,
    symbols: Vec<Range<usize>>,
    /// The number of each node, by [`NodeId`].
    pub nodes: Vec<u32>,
    /// For each function, the printed number of each numbered block. Only block addresses need it.
    blocks: OnceLock<Vec<OnceLock<HashMap<Name, Name>>>>,
    /// The text of each float, by its constant's id. Finding the digits is slow, and a few floats are used often.
    floats: Vec<OnceLock<Box<str>>>,
}

impl Spellings {
    /// Unnamed symbols are numbered in the order of `symbols`, without gaps, as LLVM before 19 requires.
    pub fn new(module: &Module, symbols: Vec<SymbolId>) -> Self {
        let mut writer = Writer::new(module, None);
        let mut ranges = vec![0..0; module.symbols.bound()];
        let mut numbers = 0..;
        for id in symbols {
            let start = writer.out.len();
            writer.name(b'@', renumbered(module.symbols[id].name, &mut numbers));
            ranges[id.index()] = start..writer.out.len();
        }
        let floats = module.pools.all_constants().map(|_| OnceLock::new()).collect();
        Self {
            text: writer.out,
            symbols: ranges,
            nodes: Vec::new(),
            blocks: OnceLock::new(),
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
        let blocks = spellings
            .blocks
            .get_or_init(|| vec![OnceLock::new(); self.module.symbols.bound()]);
        let renamed = blocks[id.index()].get_or_init(|| {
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
