//! Actions for top-level items.

use super::attrs::Word;
use super::{Actions, Count};
use crate::ir::{
    Attr, AttrGroup, Attrs, Comdat, DataLayout, Function, Linkage, Modifiers, ModuleAsm, Name, NamedMetadata,
    NamedType, Node, Operand, SelectionKind, Str, Summary, Symbol, SymbolKind, Triple, TypeId, UnnamedAddr,
    UseListOrder, Value, Variable, string,
};
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Token};
use crate::text::skim;

impl Actions<'_> {
    pub fn source_filename(&mut self, text: Token) {
        self.module.header.source_filename = Some(self.contents(text));
    }

    pub fn target(&mut self, property: Token, text: Token) -> Fallible<()> {
        let text = string::unescape(text.contents(self.text));
        match property.text(self.text) {
            b"triple" => self.module.header.triple = Some(Triple::parse(&text)),
            b"datalayout" => {
                self.module.set_data_layout(DataLayout::parse(&text));
                self.module.header.data_layout_line = self.item().line;
            }
            _ => return Err(Fault::syntax(property, "expected `triple` or `datalayout`")),
        }
        Ok(())
    }

    pub fn push_text(&mut self, text: Token) {
        let text = self.contents(text);
        self.stacks.texts.push(text);
    }

    fn pop_texts(&mut self, count: Count) -> Vec<Str> {
        let start = self.stacks.texts.len() - count as usize;
        self.stacks.texts.split_off(start)
    }

    pub fn dependent_libraries(&mut self, count: Count) {
        let names = self.pop_texts(count);
        self.module.dependent_libraries.get_or_insert_default().extend(names);
    }

    pub fn module_asm(&mut self, word: Token, has_arguments: bool, count: Count) -> Fallible<()> {
        let mut properties = Vec::new();
        if has_arguments {
            let pieces = self.pop_pieces();
            let pieces = self.module.pools[pieces].to_vec();
            properties = crate::text::arguments::read_asm_properties(self.pools(), &pieces).ok_or_else(|| {
                Fault::syntax(word, "expected properties such as `target_cpu: \"x86-64\"`".to_owned())
            })?;
        }
        let gap = &self.text[word.end() as usize..skim::skip_trivia(self.text, word.end() as usize)];
        let indented = has_arguments || count > 1 || gap.contains(&b'\n');
        let asm = ModuleAsm {
            line: self.item().line,
            properties,
            texts: self.pop_texts(count),
            indented,
        };
        self.module.asm.push(asm);
        Ok(())
    }

    pub fn define_type(&mut self, name: Token, body: Option<TypeId>) -> Fallible<()> {
        let definition = NamedType {
            name: self.name(name)?,
            line: self.item().line,
            body,
        };
        if definition.name == Name::Unnamed {
            return Err(Fault::syntax(name, "a type needs a name or a number"));
        }
        if !self.resolver.checks_only_syntax {
            let id = self.own_id();
            self.module.types.fill(id, definition);
            self.note_type_body(name, id, body)?;
        }
        Ok(())
    }

    pub fn define_comdat(&mut self, name: Token, word: Token) -> Fallible<()> {
        let Some(selection) = SelectionKind::from_word(word.text(self.text)) else {
            let hint = if word.span().end == self.text.len() {
                "; the input seems cut off"
            } else {
                ""
            };
            return Err(Fault::syntax(
                word,
                format!("expected a selection kind, such as `any`{hint}"),
            ));
        };
        let comdat = Comdat {
            name: self.plain_name(name),
            line: self.item().line,
            selection,
        };
        if !self.resolver.checks_only_syntax {
            let id = self.own_id();
            self.module.comdats.fill(id, comdat);
        }
        Ok(())
    }

    pub fn define_group(&mut self, number: Token, count: Count) -> Fallible<()> {
        let (number, group) = (
            self.sigil_number(number)?,
            AttrGroup {
                line: self.item().line,
                attrs: self.pop_attrs(count),
            },
        );
        self.module.groups.insert(number, group);
        Ok(())
    }

    pub fn named_metadata(&mut self, name: Token, count: Count) {
        let (name, line) = (self.plain_name(name), self.item().line);
        let super::Builder { module, stacks, .. } = &mut *self.builder;
        let rows = stacks
            .fields
            .drain(stacks.fields.len() - count as usize..)
            .map(|row| row.value);
        module
            .named_metadata
            .entry(name)
            .or_insert(NamedMetadata { line, rows: Vec::new() })
            .rows
            .extend(rows);
    }

    pub fn define_node(&mut self, number: Token, distinct: bool, kind: Option<Token>, count: Count) -> Fallible<()> {
        let number = Some(self.sigil_number(number)?);
        let kind = kind.map(|kind| self.node_kind(kind));
        let start = self.stacks.fields.len() - count as usize;
        let node = Node {
            number,
            line: self.item().line,
            distinct,
            kind,
            fields: self.stacks.fields[start..].into(),
        };
        self.stacks.fields.truncate(start);
        self.nodes.push(node);
        Ok(())
    }

    pub fn use_list_order(&mut self, ty: Option<TypeId>, value: Value, count: Count) {
        let value = ty.map_or(Operand::bare(value), |ty| self.operand(ty, value));
        let order = UseListOrder {
            line: self.item().line,
            value,
            indices: self.pop_operands(count),
        };
        self.module.use_list_orders.push(order);
    }

    pub fn summary(&mut self) {
        let summary = Summary {
            line: self.item().line,
            tokens: self.pop_pieces(),
        };
        self.module.summaries.push(summary);
    }

    /// Starts a symbol, as a variable; what follows may change its kind.
    pub fn start_symbol(&mut self, token: Token, words: Count, ty: TypeId) -> Fallible<()> {
        let name = match self.name(token)? {
            Name::Unnamed => self
                .resolver
                .outline
                .implicit_number(self.items[0])
                .map_or(Name::Unnamed, Name::Numbered),
            name => name,
        };
        let first = self.stacks.words.len() - words as usize;
        let linkage = match self.stacks.words.get(first) {
            Some(Word::Plain(word)) => Linkage::from_word(word.text(self.text)),
            // The outline, which looks at one word, would take it for the linkage.
            Some(Word::Applied(word, _)) if Linkage::from_word(word.text(self.text)).is_some() => {
                return Err(Fault::syntax(token, "a linkage takes no arguments"));
            }
            _ => None,
        };
        let mut modifiers = Modifiers::default();
        let others = words - Count::from(linkage.is_some());
        let result_attrs = self.pop_attrs_except(others, |this, word| this.take_modifier(word, &mut modifiers));
        self.stacks.words.truncate(first);
        // Only a variable that says `external` or `extern_weak` has no initializer; the reader notes that here.
        let initializer = (!matches!(linkage, Some(Linkage::External | Linkage::ExternWeak))).then_some(Value::Nothing);
        self.symbol = Some(Symbol {
            name,
            line: self.item().line,
            linkage: linkage.unwrap_or(Linkage::External),
            modifiers,
            result_attrs,
            ty,
            properties: Attrs::EMPTY,
            attachments: Vec::new(),
            kind: SymbolKind::Variable(Variable {
                constant: false,
                initializer,
                attrs: Attrs::EMPTY,
            }),
        });
        Ok(())
    }

    fn started_symbol(&mut self) -> &mut Symbol {
        self.symbol.as_mut().expect("the grammar reads a symbol's head first")
    }

    /// Gives the attachments read so far to the symbol.
    pub(super) fn take_attachments(&mut self) {
        let attachments: Vec<_> = self.stacks.attachments.drain(..).collect();
        self.started_symbol().attachments.extend(attachments);
    }

    fn finish_symbol(&mut self, kind: SymbolKind) {
        self.take_attachments();
        self.started_symbol().kind = kind;
        self.builder.symbols.extend(self.symbol.take());
    }

    pub fn define_variable(
        &mut self,
        storage: Token,
        initializer: Option<Value>,
        properties: Count,
        attrs: Count,
    ) -> Fallible<()> {
        let attrs = self.pop_attrs(attrs);
        self.started_symbol().properties = self.pop_attrs(properties);
        match (self.started_symbol().is_definition(), initializer) {
            (true, None) => {
                let end = Token::new(Kind::EndOfItem, self.item().end, self.item().end);
                let is_last = self.items[0] + 1 == self.resolver.outline.items.len();
                let hint = if is_last {
                    "the input may be cut off"
                } else {
                    "only an `external` variable has none"
                };
                return Err(Fault::syntax(end, format!("expected an initializer; {hint}")));
            }
            (false, Some(_)) => {
                return Err(Fault::syntax(
                    storage,
                    "an external variable cannot have an initializer",
                ));
            }
            _ => {}
        }
        let constant = storage.text(self.text) == b"constant";
        let ty = self.started_symbol().ty;
        let initializer = initializer.map(|value| self.operand(ty, value).value);
        self.finish_symbol(SymbolKind::Variable(Variable {
            constant,
            initializer,
            attrs,
        }));
        Ok(())
    }

    pub fn start_alias(&mut self, name: Token, modifiers: Count, word: Token, ty: TypeId) -> Fallible<()> {
        self.start_symbol(name, modifiers, ty)?;
        if word.text(self.text) == b"ifunc" {
            self.started_symbol().kind = SymbolKind::Ifunc(Operand::bare(Value::Nothing));
        }
        Ok(())
    }

    pub fn define_alias(&mut self, ty: Option<TypeId>, target: Value, properties: Count) {
        self.started_symbol().properties = self.pop_attrs(properties);
        let target = ty.map_or(Operand::bare(target), |ty| self.operand(ty, target));
        let is_ifunc = matches!(self.started_symbol().kind, SymbolKind::Ifunc(_));
        self.finish_symbol(if is_ifunc {
            SymbolKind::Ifunc(target)
        } else {
            SymbolKind::Alias(target)
        });
    }

    pub fn start_function(
        &mut self,
        modifiers: Count,
        result: TypeId,
        name: Token,
        params: (Count, bool),
        properties: Count,
    ) -> Fallible<()> {
        // A function has two of its modifiers after its parameters.
        let (mut unnamed_addr, mut space) = (None, None);
        let properties = self.pop_attrs_except(properties, |this, word| {
            match word {
                Word::Plain(word) if let Some(found) = UnnamedAddr::from_word(word.text(this.text)) => {
                    unnamed_addr = Some(found)
                }
                Word::Attr(Attr::AddrSpace(found)) => space = Some(found),
                _ => return false,
            }
            true
        });
        let signature = self.function_type(result, name, params)?;
        self.start_symbol(name, modifiers, signature)?;
        let symbol = self.started_symbol();
        symbol.properties = properties;
        symbol.modifiers = Modifiers {
            unnamed_addr,
            space,
            ..symbol.modifiers
        };
        Ok(())
    }

    /// Ends a function with what is on the stacks. Its tables are copied, so that each is just as large as needed.
    pub fn declare_function(&mut self) {
        let in_body = std::mem::take(&mut self.body).started;
        let super::Builder { stacks, locals, .. } = &mut *self.builder;
        let function = Function {
            params: locals.params.clone(),
            locals: locals.names.clone(),
            insts: stacks.insts.drain(..).as_slice().to_vec(),
            operands: stacks.operands.drain(..).as_slice().to_vec(),
            attachments: if in_body {
                stacks.attachments.drain(..).as_slice().to_vec()
            } else {
                Vec::new()
            },
        };
        self.finish_symbol(SymbolKind::Function(function));
    }

    pub fn define_function(&mut self, close: Token) -> Fallible<()> {
        self.require_terminator(close)?;
        for first_use in self.locals.undefined() {
            self.complain(first_use, "is not defined");
        }
        self.declare_function();
        Ok(())
    }

    /// Ends a definition whose body is not parsed with the body `unreachable`.
    pub fn define_stub(&mut self, skipped: Token) -> Fallible<()> {
        self.start_body();
        self.start_unreachable();
        self.finish_inst(None)?;
        self.define_function(skipped)
    }
}
