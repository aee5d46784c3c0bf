//! `strip-debug` and `strip-to-line-tables`: remove all debug info, or all but the places of instructions.
//!
//! They go by the kind of a node alone. So a reader that knows what is coming can leave the other kinds unread.

use crate::Options;
use crate::error::Error;
use crate::ir::{Attachment, Constant, DebugDetail, Field, InstId, Module, NodeId, NodeKind, Opcode, SymbolId, Value};
use crate::llvm::intrinsics::Namespace;
use crate::llvm::{DebugNode, MetadataKind};
use crate::report::{Action, Journal};
use crate::transform::sweep;

/// The fields of a subprogram or a compile unit that lead to types, variables and macros.
const BEYOND_LINES: [&str; 11] = [
    "annotations",
    "containingType",
    "declaration",
    "enums",
    "globals",
    "imports",
    "macros",
    "retainedNodes",
    "retainedTypes",
    "templateParams",
    "thrownTypes",
];

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    Ok(strip(module, DebugDetail::Nothing, options.threads, journal))
}

pub fn run_to_line_tables(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    Ok(strip(module, DebugDetail::Lines, options.threads, journal))
}

fn strip(module: &mut Module, detail: DebugDetail, threads: usize, journal: &mut Journal) -> bool {
    let mut stripper = Stripper {
        module,
        detail,
        has_changed: false,
    };
    let (ids, nodes) = (stripper.module.symbols.ids(), stripper.module.nodes.ids());
    for node in nodes {
        stripper.node(node);
    }
    for &id in &ids {
        let module = &*stripper.module;
        if module
            .attachment(&module.symbols[id].attachments, MetadataKind::Dbg)
            .is_some()
        {
            journal.note(Action::Rewritten, "symbol", || {
                (module.display_symbol(id), String::new())
            });
        }
        stripper.symbol(id);
    }
    stripper.named_metadata();

    let Stripper { has_changed, .. } = stripper;
    let is_debug_intrinsic =
        |id: SymbolId| module.namespace_of(id) == Some(Namespace::Debug) && !module.symbols[id].is_definition();
    let staying = ids.iter().copied().filter(|&id| !is_debug_intrinsic(id)).collect();
    let before = super::dce::Census::of(module);
    sweep(module, &staying, threads);
    has_changed || module.symbols.iter().count() != ids.len() || super::dce::Census::of(module) != before
}

struct Stripper<'a> {
    module: &'a mut Module,
    detail: DebugDetail,
    has_changed: bool,
}

impl Stripper<'_> {
    fn goes(&self, value: Value) -> bool {
        !self.detail.keeps(self.module.node_kind(value))
    }

    fn node(&mut self, id: NodeId) {
        let node = Value::Node(id);
        let fields = match self.module.node_kind(node) {
            None => self.tuple_fields(node),
            Some(NodeKind::Known(DebugNode::Subprogram | DebugNode::CompileUnit))
                if self.detail == DebugDetail::Lines =>
            {
                self.line_table_fields(node)
            }
            _ => return,
        };
        if *self.module.nodes[id].fields != *fields {
            self.module.nodes[id].fields = fields.into();
            self.has_changed = true;
        }
    }

    /// A loop's properties have no fixed places. In any other tuple, `null` keeps the other fields in theirs.
    fn tuple_fields(&mut self, tuple: Value) -> Vec<Field> {
        let mut fields = self.module.fields(tuple).to_vec();
        let first = fields.first().map_or(Value::NULL, |first| first.value);
        let name = self.module.metadata_string(first).unwrap_or_default();
        if first == tuple || name.starts_with(b"llvm.loop.") {
            fields.retain(|field| !self.goes(field.value));
        }
        for field in &mut fields {
            field.value = if self.goes(field.value) {
                Value::NULL
            } else {
                self.in_place(field.value)
            };
        }
        fields
    }

    /// `value`, stripped if it is a tuple that is written in place.
    fn in_place(&mut self, value: Value) -> Value {
        let Some(Constant::Node { kind: None, .. }) = self.module.pools.as_constant(value) else {
            return value;
        };
        let fields = self.tuple_fields(value);
        let stripped = self.module.pools.inline_node(None, &fields);
        self.has_changed |= stripped != value;
        stripped
    }

    fn line_table_fields(&mut self, node: Value) -> Vec<Field> {
        let mut kept = Vec::new();
        for mut field in self.module.fields(node).to_vec() {
            let (pools, name) = (&self.module.pools, field.name.unwrap_or_default());
            if pools.is_any(name, &BEYOND_LINES) {
                continue;
            } else if pools.is(name, "scope") {
                field.value = self.module.field(node, "file").unwrap_or(Value::NULL);
            } else if pools.is(name, "type") {
                let types = Field::named(self.module.pools.str("types"), self.module.pools.inline_node(None, &[]));
                field.value = self.module.pools.inline_node(Some(DebugNode::SubroutineType), &[types]);
            } else if matches!(field.value, Value::Word(word) if pools.is(word, "FullDebug")) {
                field.value = Value::Word(self.module.pools.str("LineTablesOnly"));
            }
            if !self.goes(field.value) || self.module.pools.is(name, "type") {
                kept.push(field);
            }
        }
        kept
    }

    fn symbol(&mut self, id: SymbolId) {
        let mut attachments = std::mem::take(&mut self.module.symbols[id].attachments);
        if self.module.symbols[id].body().is_none() {
            // A declaration's subprogram only describes the parameters of calls.
            let before = attachments.len();
            attachments.retain(|attached| !attached.is(&self.module.pools, MetadataKind::Dbg));
            self.has_changed |= attachments.len() != before;
        }
        attachments.retain_mut(|attached| self.keeps_attachment(attached));
        self.module.symbols[id].attachments = attachments;
        self.remove_records(id);

        let Some(mut function) = self.module.symbols[id].function_mut().map(std::mem::take) else {
            return;
        };
        function.edit_attachments(|attached| self.keeps_attachment(attached));
        for inst in function.insts.iter().filter(|inst| inst.opcode.is_call()) {
            for operand in &mut function.operands[inst.operands.range()] {
                // An argument cannot be `null`.
                if self.goes(operand.value) {
                    operand.value = self.module.pools.inline_node(None, &[]);
                    self.has_changed = true;
                }
                operand.value = self.in_place(operand.value);
            }
        }
        self.module.symbols[id].kind = crate::ir::SymbolKind::Function(function);
    }

    fn keeps_attachment(&mut self, attached: &mut Attachment) -> bool {
        let is_bare_loop = || {
            attached.is(&self.module.pools, MetadataKind::Loop)
                && *self.module.fields(attached.node) == [Field::bare(attached.node)]
        };
        if self.goes(attached.node) || self.detail == DebugDetail::Nothing && is_bare_loop() {
            self.has_changed = true;
            return false;
        }
        attached.node = self.in_place(attached.node);
        true
    }

    fn remove_records(&mut self, id: SymbolId) {
        let Some(body) = self.module.symbols[id].body() else {
            return;
        };
        let mut records: Vec<InstId> = Vec::new();
        for (position, inst) in body.iter() {
            if matches!(inst.opcode, Opcode::Call | Opcode::DebugRecord) && self.module.debug_kind(body, inst).is_some()
            {
                records.push(position);
            }
        }
        if !records.is_empty() {
            self.module
                .edit(id, |editor| records.iter().for_each(|&record| editor.remove(record)));
            self.has_changed = true;
        }
    }

    fn named_metadata(&mut self) {
        let mut lists = std::mem::take(&mut self.module.named_metadata);
        let count = |lists: &crate::collections::IndexMap<_, crate::ir::NamedMetadata>| {
            lists.values().map(|list| 1 + list.rows.len()).sum::<usize>()
        };
        let before = count(&lists);
        if self.detail == DebugDetail::Nothing {
            let pools = &self.module.pools;
            lists.retain(|name, _| !pools[*name].starts_with(b"llvm.dbg.") && !pools.is(*name, "llvm.gcov"));
        }
        for list in lists.values_mut() {
            list.rows.retain(|&row| !self.goes(row));
        }
        self.has_changed |= count(&lists) != before;
        self.module.named_metadata = lists;
    }
}
