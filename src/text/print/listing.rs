//! Items as lines that can be compared: each line knows which of its parts are mere numbering.

use std::ops::Range;

use super::{Item, Printer, Writer};
use crate::collections::IndexMap;
use crate::ir::{
    Attachment, Attr, Attrs, Constant, Dialect, Function, Module, Name, NamedTypeId, Opcode, SymbolId, Value, string,
};
use crate::llvm::DebugNode;

/// Where a local, a node, or an unnamed symbol or type is written.
pub struct Reference {
    span: Range<usize>,
    to: Referent,
}

enum Referent {
    Value(Value),
    Type(NamedTypeId),
}

#[derive(Default)]
pub struct Line {
    pub text: String,
    /// The text without its references.
    pub key: Vec<u8>,
    pub references: Vec<Value>,
    /// The references that are unnamed types.
    pub types: Vec<NamedTypeId>,
    /// Whether it is a label or has a result, which is then its first reference.
    pub defines: bool,
}

/// An item that has a name, or a part of the module's header.
#[derive(Clone, Copy)]
pub struct Listed(Item);

pub struct Listing<'a> {
    pub module: &'a Module,
    printer: Printer<'a>,
}

impl<'a> Listing<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            printer: Printer::new(module, 1),
        }
    }

    /// The items that have names, by these and their sigils. Named metadata comes before the symbols.
    pub fn named_items(&self) -> IndexMap<Vec<u8>, Listed> {
        let (module, mut items) = (self.module, IndexMap::default());
        let mut add = |sigil: &str, name: &[u8], item| items.insert([sigil.as_bytes(), name].concat(), Listed(item));
        add("", b"header", Item::Header);
        for (id, ty) in module.types.iter() {
            if let Name::Named(name) = ty.name {
                add("%", &module.pools[name], Item::Type(id));
            }
        }
        for (id, comdat) in module.comdats.iter() {
            add("$", &module.pools[comdat.name], Item::Comdat(id));
        }
        for (name, position) in module.named_metadata.keys().zip(0..) {
            add("!", &module.pools[*name], Item::NamedMetadata(position));
        }
        for (id, _) in module.symbols.iter().filter(|(id, _)| !module.name_of(*id).is_empty()) {
            add("@", module.name_of(id), Item::Symbol(id));
        }
        items
    }

    /// All modules are listed in one spelling.
    fn writer(&self) -> Writer<'_> {
        let dialect = Dialect {
            splats: true,
            ..Dialect::default()
        };
        Writer {
            dialect,
            references: Some(Vec::new()),
            ..self.printer.writer()
        }
    }

    pub fn item(&self, Listed(item): Listed) -> Vec<Line> {
        let mut writer = self.writer();
        match item {
            Item::Symbol(id) => return self.symbol(id),
            Item::Header => {
                writer.target();
                (0..self.module.asm.len()).for_each(|position| writer.item(Item::Asm(position as u32)));
            }
            _ => writer.item(item),
        }
        writer.into_lines()
    }

    pub fn symbol(&self, id: SymbolId) -> Vec<Line> {
        let (mut writer, symbol) = (self.writer(), &self.module.symbols[id]);
        match symbol.function() {
            Some(function) => writer.function(id, symbol, &with_all_written(function)),
            None => writer.variable_or_alias(id, symbol),
        }
        writer.into_lines()
    }

    /// The line that defines an unnamed type. Its own number is left out of the key.
    pub fn unnamed_type(&self, id: NamedTypeId) -> Vec<Line> {
        let mut lines = self.item(Listed(Item::Type(id)));
        for line in &mut lines {
            line.key.drain(..memchr::memchr(b'=', &line.key).unwrap_or_default());
        }
        lines
    }

    /// The line of a node, numbered or written in place. Its own number is no reference.
    pub fn node(&self, node: Value) -> Line {
        let mut writer = self.writer();
        match node {
            Value::Node(id) => {
                let node = &self.module.nodes[id];
                writer.put(if node.distinct { "distinct " } else { "" });
                writer.node_body(node.kind, &node.fields);
            }
            _ => writer.plain_value(node),
        }
        let mut line = writer.into_lines().swap_remove(0);
        if node.as_node().is_some() {
            let mut writer = self.writer();
            writer.plain_value(node);
            line.text = format!("{} = {}", string::lossy(&writer.out), line.text);
        }
        line
    }
}

/// A copy without the choices that only its text made.
fn with_all_written(function: &Function) -> Function {
    let mut copy = function.clone();
    copy.insts.retain(|inst| inst.opcode != Opcode::UseListOrder);
    for inst in copy
        .insts
        .iter_mut()
        .filter(|inst| inst.opcode == Opcode::ImplicitLabel)
    {
        inst.opcode = Opcode::Label;
    }
    copy.params
        .iter_mut()
        .for_each(|param| param.written = !function.insts.is_empty());
    if function.insts.is_empty() {
        copy.locals.fill(Name::Unnamed);
    }
    copy
}

impl Writer<'_> {
    pub(super) fn note_reference(&mut self, start: usize, value: Value) {
        if let Some(references) = &mut self.references {
            // What a node in place holds is compared with the node.
            while references.pop_if(|inner| inner.span.start >= start).is_some() {}
            references.push(Reference {
                span: start..self.out.len(),
                to: Referent::Value(value),
            });
        }
    }

    #[inline(never)]
    pub(super) fn listed_value(&mut self, value: Value) {
        let (module, start) = (self.module, self.out.len());
        self.plain_value(value);
        let is_reference = match (value, module.pools.as_constant(value)) {
            (Value::Local(_) | Value::Node(_), _) => true,
            (Value::Symbol(id), _) => module.name_of(id).is_empty(),
            (_, Some(Constant::Node { .. })) => module.debug_node(value) != Some(DebugNode::ArgList),
            _ => false,
        };
        if is_reference {
            self.note_reference(start, value);
        }
    }

    /// LLVM orders attachments by numbers that differ from tool to tool. Those of one kind keep their order.
    #[inline(never)]
    pub(super) fn sorted_attachments(&mut self, separator: &str, attachments: &[Attachment]) {
        let (mut sorted, pools) = (attachments.to_vec(), &self.module.pools);
        sorted.sort_by_key(|attachment| &pools[attachment.kind]);
        sorted
            .into_iter()
            .for_each(|attachment| self.attachments(separator, &[attachment]));
    }

    /// Each attribute with a space before it, and the contents of a group in its place.
    #[inline(never)]
    pub(super) fn sorted_attrs(&mut self, attrs: Attrs, owner: Name) {
        let pools = &self.module.pools;
        let mut sorted: Vec<Attr> = self.module.expanded(attrs).collect();
        // The kinds stand in the order that the syntax of a function's header has.
        sorted.sort_by_key(|attr| match *attr {
            Attr::String(key, _) => (1, &pools[key]),
            _ if attr.is_function_attribute() => (0, pools.attr_key(*attr).unwrap_or_default()),
            _ => (2, &[][..]),
        });
        for attr in sorted {
            self.put(" ");
            self.attr(attr, owner);
        }
    }

    #[inline(never)]
    pub(super) fn listed_type(&mut self, id: NamedTypeId) {
        let (start, name) = (self.out.len(), self.module.types[id].name);
        self.name(b'%', name);
        if let Some(references) = &mut self.references
            && name.as_str().is_none()
        {
            references.push(Reference {
                span: start..self.out.len(),
                to: Referent::Type(id),
            });
        }
    }

    fn into_lines(self) -> Vec<Line> {
        let mut references = self.references.into_iter().flatten().peekable();
        let (mut lines, mut start) = (Vec::new(), 0);
        for text in self.out.split(|&byte| byte == b'\n') {
            let end = start + text.len();
            let mut line = Line {
                text: string::lossy(text),
                ..Line::default()
            };
            while let Some(Reference { span, to }) = references.next_if(|next| next.span.start < end) {
                line.key.extend(&self.out[start..span.start]);
                line.key.push(match to {
                    Referent::Value(Value::Local(_)) => 0,
                    Referent::Value(Value::Symbol(_)) => 2,
                    Referent::Value(_) => 1,
                    Referent::Type(_) => 3,
                });
                match to {
                    Referent::Value(value) => line.references.push(value),
                    Referent::Type(id) => line.types.push(id),
                }
                start = span.end;
            }
            line.key.extend(&self.out[start..end]);
            line.defines = line.key.starts_with(b"  \0 = ") || line.key.starts_with(b"\0:");
            start = end + 1;
            if !text.is_empty() {
                lines.push(line);
            }
        }
        lines
    }
}
