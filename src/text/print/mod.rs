//! The one printer. It prints from structure, in the input's order and in `llvm-dis`'s layout.

mod attrs;
mod body;
mod items;
mod listing;
mod names;
mod node_order;
mod recent;
mod values;

use std::io;

use self::listing::Reference;
pub use self::listing::{Line, Listing};
use self::names::Spellings;
use self::node_order::NodeOrder;
use crate::ir::{ComdatId, Dialect, Id, Module, NamedTypeId, NodeId, SymbolId, SymbolKind, TypeId, Value, ValueType};
use crate::parallel;

/// A top-level item. The variants are in the order of `llvm-dis`'s sections.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Header,
    Asm(u32),
    Type(NamedTypeId),
    Comdat(ComdatId),
    Symbol(SymbolId),
    UseListOrder(u32),
    Group(u32),
    NamedMetadata(u32),
    Node(NodeId),
    Summary(u32),
}

/// A module, with the order of its items and the spelling of its names worked out.
pub struct Printer<'a> {
    module: &'a Module,
    items: Vec<Item>,
    spellings: Spellings,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module, threads: usize) -> Self {
        const MANY_NODES: usize = 32 << 10;
        let symbols = symbols_by_section(module);
        let (mut spellings, nodes) = parallel::both(
            parallel::threads_if(module.nodes.bound() >= MANY_NODES, threads),
            || Spellings::new(module, by_line(module, symbols.clone())),
            || NodeOrder::new(module, threads),
        );
        let items = order(module, &symbols, &nodes);
        spellings.nodes = nodes.numbers;
        Self {
            module,
            items,
            spellings,
        }
    }

    /// Prints the module. Runs of items are printed side by side, and written in order.
    pub fn write(&self, mut sink: impl io::Write, threads: usize) -> io::Result<()> {
        let runs = self.runs();
        let print_run = |run: usize| {
            let mut writer = self.writer();
            writer.remember_phrases();
            writer.out.reserve(runs[run].len().min(4096) * 128);
            for position in runs[run].clone() {
                if position > 0 && self.blank_line_between(self.items[position - 1], self.items[position]) {
                    writer.put("\n");
                }
                writer.item(self.items[position]);
            }
            writer.out
        };
        parallel::stream(threads, runs.len(), print_run, |text| sink.write_all(&text))
    }

    /// The length of each item of a run, with its symbol if it is one.
    pub fn measure(&self, run: std::ops::Range<usize>) -> Vec<(Option<SymbolId>, usize)> {
        let mut writer = self.writer();
        writer.remember_phrases();
        let length = |&item: &Item| {
            writer.out.clear();
            writer.item(item);
            (
                if let Item::Symbol(id) = item { Some(id) } else { None },
                writer.out.len(),
            )
        };
        self.items[run].iter().map(length).collect()
    }

    fn writer(&self) -> Writer<'_> {
        Writer::new(self.module, Some(&self.spellings))
    }

    /// Cuts the items into runs of a few thousand lines.
    pub fn runs(&self) -> Vec<std::ops::Range<usize>> {
        const LINES: usize = 4096;
        let mut runs = Vec::new();
        let (mut start, mut lines) = (0, 0);
        for (position, item) in self.items.iter().enumerate() {
            let body = if let Item::Symbol(id) = item {
                self.module.symbols[*id].function()
            } else {
                None
            };
            lines += 1 + body.map_or(0, |body| body.insts.len());
            if lines >= LINES || position + 1 == self.items.len() {
                runs.push(start..position + 1);
                (start, lines) = (position + 1, 0);
            }
        }
        runs
    }

    fn blank_line_between(&self, before: Item, after: Item) -> bool {
        match (before, after) {
            (Item::Symbol(before), Item::Symbol(after)) => {
                let [before, after] = [before, after].map(|id| symbol_section(&self.module.symbols[id].kind));
                before != after || after == FUNCTIONS
            }
            _ => std::mem::discriminant(&before) != std::mem::discriminant(&after),
        }
    }
}

const FUNCTIONS: u8 = 3;

fn symbol_section(kind: &SymbolKind) -> u8 {
    match kind {
        SymbolKind::Variable(_) => 0,
        SymbolKind::Alias(_) => 1,
        SymbolKind::Ifunc(_) => 2,
        SymbolKind::Function(_) => FUNCTIONS,
    }
}

/// The items by section, and then, unless several inputs were merged, by the line that they were read from.
fn order(module: &Module, symbols: &[(u32, SymbolId)], nodes: &NodeOrder) -> Vec<Item> {
    fn listed(lines: impl Iterator<Item = u32>, item: fn(u32) -> Item) -> impl Iterator<Item = (u32, Item)> {
        lines.zip((0..).map(item))
    }
    let header = &module.header;
    let has_header = header.source_filename.is_some() || header.data_layout.is_some() || header.triple.is_some();
    let mut items = Vec::from_iter((has_header || module.dependent_libraries.is_some()).then_some((0, Item::Header)));
    items.extend(listed(module.asm.iter().map(|asm| asm.line), Item::Asm));
    items.extend(module.types.iter().map(|(id, ty)| (ty.line, Item::Type(id))));
    items.extend(
        module
            .comdats
            .iter()
            .map(|(id, comdat)| (comdat.line, Item::Comdat(id))),
    );
    items.extend(symbols.iter().map(|&(line, id)| (line, Item::Symbol(id))));
    items.extend(listed(
        module.use_list_orders.iter().map(|order| order.line),
        Item::UseListOrder,
    ));
    let defined_groups = module.groups.iter().filter(|(_, group)| !group.attrs.is_empty());
    items.extend(defined_groups.map(|(number, group)| (group.line, Item::Group(*number))));
    items.extend(listed(
        module.named_metadata.values().map(|list| list.line),
        Item::NamedMetadata,
    ));
    items.extend(nodes.ids.iter().map(|&id| (nodes.lines[id.index()], Item::Node(id))));
    items.extend(listed(
        module.summaries.iter().map(|summary| summary.line),
        Item::Summary,
    ));
    by_line(module, items)
}

/// Each with its line.
fn symbols_by_section(module: &Module) -> Vec<(u32, SymbolId)> {
    let mut sections: [Vec<_>; FUNCTIONS as usize + 1] = Default::default();
    for (id, symbol) in module.symbols.iter() {
        sections[usize::from(symbol_section(&symbol.kind))].push((symbol.line, id));
    }
    sections.concat()
}

fn by_line<T>(module: &Module, mut items: Vec<(u32, T)>) -> Vec<T> {
    if !module.merged && !items.is_sorted_by_key(|(line, _)| *line) {
        crate::collections::sort_by_number(&mut items, |(line, _)| *line as usize);
    }
    items.into_iter().map(|(_, item)| item).collect()
}

/// Prints into a buffer.
struct Writer<'a> {
    module: &'a Module,
    dialect: Dialect,
    /// Without these, unnamed things are given by the number that they were read with.
    spellings: Option<&'a Spellings>,
    /// The names of the function that is being printed, with its unnamed locals numbered.
    locals: Vec<crate::ir::Name>,
    /// Only a listing gathers these, and it has attribute groups spelled out.
    references: Option<Vec<Reference>>,
    recent: Vec<recent::Spelled>,
    out: Vec<u8>,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module, spellings: Option<&'a Spellings>) -> Self {
        let (locals, references, recent, out) = Default::default();
        Self {
            module,
            dialect: module.dialect,
            spellings,
            locals,
            references,
            recent,
            out,
        }
    }

    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.out
            .extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    /// Like [`Self::number`], and faster for the short numbers that locals and nodes have.
    #[inline]
    fn short_number(&mut self, number: u32) {
        /// The three digits of each number below 1000, the first in the lowest byte.
        const TRIPLES: [u32; 1000] = {
            let (mut triples, mut n) = ([0; 1000], 0);
            while n < 1000 {
                triples[n as usize] = (n / 100) | (n / 10 % 10) << 8 | (n % 10) << 16;
                n += 1;
            }
            triples
        };
        if number >= 1_000_000 {
            return self.number(number);
        }
        let digits = u64::from(TRIPLES[number as usize / 1000]) | u64::from(TRIPLES[number as usize % 1000]) << 24;
        let leading_zeros = (digits | 1 << 40).trailing_zeros() as usize / 8;
        let text = (digits | u64::from_le_bytes(*b"00000000")) >> (8 * leading_zeros);
        let end = self.out.len() + 6 - leading_zeros;
        self.out.extend_from_slice(&text.to_le_bytes());
        self.out.truncate(end);
    }

    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Self, T)) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.put(", ");
            }
            each(self, item);
        }
    }
}

/// A type as it is written.
pub fn spell_type(module: &Module, ty: TypeId) -> String {
    let mut writer = Writer::new(module, None);
    writer.ty(ty);
    crate::ir::string::lossy(&writer.out)
}

/// Like [`spell_type`], for a type that may be written nowhere.
pub fn spell_value_type(module: &Module, ty: ValueType) -> String {
    let mut writer = Writer::new(module, None);
    match ty {
        ValueType::Known(ty) => writer.ty(ty),
        ValueType::Built { scalar, lanes: None } => writer.type_parts(scalar),
        ValueType::Built {
            scalar,
            lanes: Some(lanes),
        } => {
            writer.put(&format!(
                "<{}{} x ",
                if lanes.scalable { "vscale x " } else { "" },
                lanes.len
            ));
            writer.type_parts(scalar);
            writer.put(">");
        }
        ValueType::Exchanged(old) => return format!("{{ {}, i1 }}", spell_type(module, old)),
    }
    crate::ir::string::lossy(&writer.out)
}

/// A constant in a spelling that does not depend on its module's dialect, so that modules can be compared by it.
pub fn spell_in_any_dialect(module: &Module, constant: Value) -> Vec<u8> {
    let mut writer = Writer {
        dialect: Dialect {
            splats: true,
            ..Dialect::default()
        },
        ..Writer::new(module, None)
    };
    writer.value(constant);
    writer.out
}

pub fn spell_attr(module: &Module, attr: crate::ir::Attr) -> String {
    let mut writer = Writer::new(module, None);
    writer.attr(attr, crate::ir::Name::Unnamed);
    crate::ir::string::lossy(writer.out.trim_ascii_end())
}

/// A value as it is written, where `locals` are the names of the function that it stands in.
pub fn spell_value(module: &Module, locals: &[crate::ir::Name], value: Value) -> String {
    let mut writer = Writer::new(module, None);
    // Only a compound value needs more than one name.
    match value {
        Value::Local(id) => writer.name(b'%', locals[id.index()]),
        _ => {
            writer.locals = if matches!(value, Value::Constant(_)) {
                locals.to_vec()
            } else {
                Vec::new()
            };
            writer.value(value);
        }
    }
    crate::ir::string::lossy(&writer.out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numbers_are_spelled_like_any_other() {
        let module = Module::default();
        let mut writer = Writer::new(&module, None);
        for number in (0..12_000)
            .chain(99_000..101_000)
            .chain(999_000..1_001_000)
            .chain([u32::MAX])
        {
            writer.out.clear();
            writer.short_number(number);
            assert_eq!(writer.out, number.to_string().as_bytes());
        }
    }
}
