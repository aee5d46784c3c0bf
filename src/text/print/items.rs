//! Top-level items.

use super::{Item, Writer, names};
use crate::ir::{
    Attr, Constant, Function, Id, Linkage, ModuleAsm, Name, Str, Symbol, SymbolId, SymbolKind, UseListOrder, Value,
};

impl Writer<'_> {
    pub(super) fn item(&mut self, item: Item) {
        let module = self.module;
        match item {
            Item::Header => return self.header(),
            Item::Asm(position) => self.module_asm(&module.asm[position as usize]),
            Item::Type(id) => {
                self.name(b'%', module.types[id].name);
                self.put(" = type ");
                match module.types[id].body {
                    Some(body) => self.ty(body),
                    None => self.put("opaque"),
                }
            }
            Item::Comdat(id) => {
                self.name(b'$', Name::Named(module.comdats[id].name));
                self.put(" = comdat ");
                self.raw(module.comdats[id].selection);
            }
            Item::Symbol(id) => match module.symbols[id].function() {
                Some(function) => self.function(id, &module.symbols[id], function),
                None => self.variable_or_alias(id, &module.symbols[id]),
            },
            Item::UseListOrder(position) => self.use_list_order(&module.use_list_orders[position as usize]),
            Item::Group(number) => {
                self.put("attributes #");
                self.number(number);
                self.put(" = {");
                for &attr in &module.pools[module.groups[&number].attrs] {
                    self.put(" ");
                    if let Attr::Align(bytes) = attr {
                        self.put("align=");
                        self.number(bytes);
                    } else {
                        self.attr(attr, Name::Unnamed);
                    }
                }
                self.put(" }");
            }
            Item::NamedMetadata(position) => {
                let Some((name, list)) = module.named_metadata.get_index(position as usize) else { return };
                self.metadata_name(*name);
                self.put(" = !{");
                self.separated(list.rows.iter().copied(), Self::value);
                self.put("}");
            }
            Item::Node(id) => {
                let node = &module.nodes[id];
                self.node_name(id);
                self.put(if node.distinct { " = distinct " } else { " = " });
                self.node_body(node.kind, &node.fields);
            }
            Item::Summary(position) => self.pieces(module.summaries[position as usize].tokens),
        }
        self.put("\n");
    }

    fn header(&mut self) {
        self.header_line("source_filename = ", self.module.header.source_filename);
        self.target();
        if let Some(libraries) = &self.module.dependent_libraries {
            self.put("deplibs = [");
            self.separated(libraries.iter().copied(), Self::quoted);
            self.put("]\n");
        }
    }

    pub(super) fn target(&mut self) {
        self.header_line("target datalayout = ", self.module.header.data_layout);
        self.header_line("target triple = ", self.module.header.triple);
    }

    fn header_line(&mut self, start: &str, text: Option<Str>) {
        if let Some(text) = text {
            self.put(start);
            self.quoted(text);
            self.put("\n");
        }
    }

    fn module_asm(&mut self, asm: &ModuleAsm) {
        self.put("module asm");
        if let Some(arguments) = asm.arguments {
            self.put("(");
            self.pieces(arguments);
            self.put(")");
        }
        for &text in &asm.texts {
            self.put(if asm.indented { "\n    " } else { " " });
            self.quoted(text);
        }
    }

    fn use_list_order(&mut self, order: &UseListOrder) {
        match self.module.pools.as_constant(order.value.value) {
            Some(Constant::BlockAddress { function, block }) if order.value.ty.is_none() => {
                self.put("uselistorder_bb ");
                self.block_of(function, block);
            }
            _ => {
                self.put("uselistorder ");
                self.operand(&order.value);
            }
        }
        self.enclosed(", { ", &self.module.pools[order.indices], " }");
    }

    /// The linkage and the other words before a symbol's type, each with a space before it.
    fn modifiers(&mut self, symbol: &Symbol) {
        let is_declared_variable = symbol.variable().is_some() && !symbol.is_definition();
        if symbol.linkage != Linkage::External || is_declared_variable {
            self.put(" ");
            self.put(symbol.linkage.word());
        }
        self.attrs(symbol.modifiers);
    }

    fn properties(&mut self, separator: &str, symbol: &Symbol) {
        for property in &self.module.pools[symbol.properties] {
            self.put(separator);
            self.attr(*property, symbol.name);
        }
    }

    pub(super) fn variable_or_alias(&mut self, id: SymbolId, symbol: &Symbol) {
        self.value(Value::Symbol(id));
        self.put(" =");
        self.modifiers(symbol);
        self.put(match &symbol.kind {
            SymbolKind::Alias(_) => " alias ",
            SymbolKind::Ifunc(_) => " ifunc ",
            SymbolKind::Variable(variable) if variable.constant => " constant ",
            _ => " global ",
        });
        self.ty(symbol.ty);
        if let SymbolKind::Alias(target) | SymbolKind::Ifunc(target) = &symbol.kind {
            self.put(", ");
            self.operand(target);
        } else if let Some(initializer) = symbol.initializer() {
            self.put(" ");
            self.value(initializer);
        }
        self.properties(", ", symbol);
        self.attachments(", ", &symbol.attachments);
        if let Some(variable) = symbol.variable() {
            self.unordered_attrs(variable.attrs);
        }
    }

    pub(super) fn function(&mut self, id: SymbolId, symbol: &Symbol, function: &Function) {
        names::number_locals(function, &mut self.locals);
        let is_definition = symbol.is_definition();
        self.put(if is_definition { "define" } else { "declare" });
        self.attachments(" ", if is_definition { &[] } else { &symbol.attachments });
        self.modifiers(symbol);
        self.put(" ");
        let (result, types, variadic) = self.module.signature(symbol.ty).expect("a function's type is a signature");
        self.ty(result);
        self.put(" ");
        self.value(Value::Symbol(id));

        // Numbers are written for all unnamed parameters or for none: releases disagree on how to count a mix.
        let is_named = |local: crate::ir::LocalId| function.locals[local.index()].as_str().is_some();
        let shows_numbers = function.params.iter().any(|param| param.written && !is_named(param.local));
        self.put("(");
        self.separated(function.params.iter().zip(types), |writer, (param, ty)| {
            writer.ty(*ty);
            writer.unordered_attrs(param.attrs);
            if shows_numbers || is_named(param.local) {
                writer.put(" ");
                writer.value(Value::Local(param.local));
            }
        });
        self.end_params(!types.is_empty(), variadic);
        if self.references.is_some() {
            self.sorted_attrs(symbol.properties, symbol.name);
        } else {
            self.properties(" ", symbol);
        }
        if is_definition {
            self.attachments(" ", &symbol.attachments);
            self.put(" {\n");
            self.body(function);
            self.put("}");
        }
    }
}
