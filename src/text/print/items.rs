//! Top-level items.

use super::{Item, Writer, names};
use crate::ir::{
    Constant, Function, Id, Linkage, ModuleAsm, Name, Symbol, SymbolId, SymbolKind, ThreadLocalMode, UseListOrder,
    Value, Visibility,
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
                self.put(module.comdats[id].selection.word());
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
                    self.attr_in_group(attr);
                }
                self.put(" }");
            }
            Item::NamedMetadata(position) => {
                let Some((name, list)) = module.named_metadata.get_index(position as usize) else {
                    return;
                };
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
        let module = self.module;
        self.header_line(
            "source_filename = ",
            module.header.source_filename.map(|name| &module.pools[name]),
        );
        self.target();
        if let Some(libraries) = &self.module.dependent_libraries {
            self.put("deplibs = [");
            self.separated(libraries.iter().copied(), Self::quoted);
            self.put("]\n");
        }
    }

    pub(super) fn target(&mut self) {
        let header = &self.module.header;
        self.header_line(
            "target datalayout = ",
            header.data_layout.as_ref().map(|layout| layout.text()),
        );
        self.header_line("target triple = ", header.triple.as_ref().map(|triple| triple.text()));
    }

    fn header_line(&mut self, start: &str, text: Option<&[u8]>) {
        if let Some(text) = text {
            self.put(start);
            self.quoted_bytes(text);
            self.put("\n");
        }
    }

    fn module_asm(&mut self, asm: &ModuleAsm) {
        self.put("module asm");
        if !asm.properties.is_empty() {
            self.put("(");
            self.separated(&asm.properties, |writer, property| {
                writer.raw(property.key);
                writer.put(": ");
                writer.quoted(property.value);
            });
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
        let modifiers = symbol.modifiers;
        if modifiers.is_dso_local {
            self.word("dso_local");
        }
        if modifiers.visibility != Visibility::Default {
            self.word(modifiers.visibility.word());
        }
        if let Some(storage) = modifiers.dll_storage {
            self.word(storage.word());
        }
        match modifiers.thread_local {
            Some(ThreadLocalMode::GeneralDynamic) => self.word("thread_local"),
            Some(mode) => self.word(&format!("thread_local({})", mode.word())),
            None => {}
        }
        if symbol.function().is_none() {
            self.address_modifiers(symbol);
        }
        if modifiers.is_externally_initialized {
            self.word("externally_initialized");
        }
        self.convention(modifiers.convention);
        self.attrs(symbol.result_attrs);
    }

    /// The two modifiers that a function has after its parameters.
    fn address_modifiers(&mut self, symbol: &Symbol) {
        if let Some(unnamed_addr) = symbol.modifiers.unnamed_addr {
            self.word(unnamed_addr.word());
        }
        if let Some(space) = symbol.modifiers.space {
            self.put(" ");
            self.space(space);
        }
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
            self.typed_value(symbol.ty, initializer);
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
        let (result, types, variadic) = self
            .module
            .signature(symbol.ty)
            .expect("a function's type is a signature");
        self.ty(result);
        self.put(" ");
        self.value(Value::Symbol(id));

        // Numbers are written for all unnamed parameters or for none: releases disagree on how to count a mix.
        let is_named = |local: crate::ir::LocalId| function.locals[local.index()].as_str().is_some();
        let shows_numbers = function
            .params
            .iter()
            .any(|param| param.written && !is_named(param.local));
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
        self.address_modifiers(symbol);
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
