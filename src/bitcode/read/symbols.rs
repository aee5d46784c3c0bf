//! Variables, aliases and the headers of functions.

use super::index::Index;
use super::reader::Reader;
use super::symbol_records::{RawSymbol, SymbolRecord};
use crate::bitcode::codes::{self, VALUE_TYPE, alias, function, module, variable};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::ir::{
    AddrSpace, Attr, Attrs, Comdat, ComdatId, Depth, Function, Id, Linkage, Name, Opcode, Operand, Str, Symbol,
    SymbolKind, TypeId, Value, Variable, View,
};

/// The word of a table that has a number. It is empty for what is not written.
pub(super) fn word_at(table: &[&'static str], number: u64, what: &str) -> Fallible<&'static str> {
    table.get(number as usize).copied().ok_or_else(|| unknown(format!("the {what} {number}")))
}

fn listed(list: &[Str], position: usize) -> Fallible<Str> {
    list.get(position).copied().ok_or_else(|| damaged("a section or a collector is not defined"))
}

impl Index {
    /// The type of a symbol's value, and its address space. Old records have the type of its address instead.
    fn value_type(&self, raw: &SymbolRecord) -> Fallible<(TypeId, AddrSpace)> {
        let (ty, pools) = (self.types.get(raw.get(VALUE_TYPE))?, &self.base.pools);
        let pointed_at = pools.pointee(ty).zip(pools.pointer_space(ty));
        Ok(match raw.layout.code {
            module::VARIABLE if raw.get(variable::STORAGE) & 2 == 0 => {
                pointed_at.ok_or_else(|| damaged("a variable has no type"))?
            }
            module::VARIABLE => (ty, AddrSpace(raw.operands[variable::STORAGE] >> 2)),
            module::FUNCTION if raw.length > function::SPACE => (ty, AddrSpace(raw.operands[function::SPACE])),
            module::FUNCTION => pointed_at.unwrap_or((ty, self.code_space.unwrap_or(AddrSpace::DEFAULT))),
            _ => (ty, AddrSpace(raw.operands[alias::SPACE])),
        })
    }

    pub(super) fn attribute_list(&self, number: u64) -> Fallible<&super::attributes::AttributeList> {
        self.attribute_lists.get(number as usize).ok_or_else(|| damaged("a list of attributes is not defined"))
    }

    pub fn section_of(&self, raw: &RawSymbol) -> Option<&[u8]> {
        Some(&self.base.pools[*self.sections.get(raw.section()?)?])
    }

    /// The keys of the string attributes that a list gives to a function or a variable.
    pub fn attribute_keys(&self, list: u64) -> impl Iterator<Item = &[u8]> {
        let attrs = self.base.expanded(self.attribute_list(list).map_or(Attrs::EMPTY, |list| list.function));
        attrs.filter_map(|attr| if let Attr::String(key, _) = attr { Some(&self.base.pools[key]) } else { None })
    }
}

impl Reader<'_> {
    #[inline]
    pub fn address_type(&mut self, entry: usize) -> Fallible<TypeId> {
        if let Some(known) = self.address_types[entry] {
            return Ok(known);
        }
        let (ty, space) = self.index.value_type(&self.symbol_record(entry)?)?;
        Ok(*self.address_types[entry].insert(self.module.pointer_to(ty, space)))
    }

    #[inline(never)]
    fn symbol_record(&mut self, entry: usize) -> Fallible<SymbolRecord> {
        self.with_record(|reader, record| reader.index.symbol_record_again(reader.bytes, entry, record))
    }

    /// Builds a symbol, and the nodes that it leads to.
    pub fn symbol(&mut self, entry: usize, depth: Depth) -> Fallible<Symbol> {
        let (index, bytes) = (self.index, self.bytes);
        let built = self.build_symbol(entry, depth).and_then(|symbol| self.build_nodes().map(|()| symbol));
        built.map_err(|fault| fault.at(index.symbols[entry].start).within(index.display(bytes, entry)))
    }

    fn build_symbol(&mut self, entry: usize, depth: Depth) -> Fallible<Symbol> {
        let (index, summary, raw) = (self.index, &self.index.symbols[entry], &self.symbol_record(entry)?);
        let name = match index.name_of(self.bytes, entry) {
            [] => Name::Numbered(summary.number),
            name => Name::Named(self.pools().str(name)),
        };
        let (ty, space) = index.value_type(raw)?;
        let mut header = Header { modifiers: self.linking_words(summary, raw)?, properties: Vec::new() };
        let mut attachments = Vec::new();
        if depth == Depth::Whole
            && let Some(pairs) = index.metadata.attached.get(&entry)
        {
            self.attachments(pairs, &mut attachments)?;
        }
        let kind = match raw.layout.code {
            module::VARIABLE => SymbolKind::Variable(self.variable(raw, space, &mut header)?),
            module::FUNCTION => {
                self.function_header(raw, space, &mut header)?;
                let list = index.attribute_list(raw.get(raw.layout.attributes))?;
                let params = self.module.signature(ty).ok_or_else(|| damaged("a function has no signature"))?.1.len();
                let declared = Function::declared((0..params).map(|position| list.param(position)));
                SymbolKind::Function(match summary.body {
                    Some(block) if depth == Depth::Whole => self.body(block, ty, declared, &mut attachments)?,
                    Some(_) => declared.stub(),
                    None => declared,
                })
            }
            _ => self.alias(raw, &mut header)?,
        };
        let (modifiers, properties) = (self.pools().list(&header.modifiers), self.pools().list(&header.properties));
        Ok(Symbol { name, line: 0, linkage: summary.linkage, modifiers, ty, properties, attachments, kind })
    }

    fn push_word(&mut self, attrs: &mut Vec<Attr>, word: &str) {
        if !word.is_empty() {
            attrs.push(self.pools().word(word));
        }
    }

    fn linking_words(&mut self, summary: &RawSymbol, raw: &SymbolRecord) -> Fallible<Vec<Attr>> {
        word_at(&codes::VISIBILITIES, raw.get(raw.layout.visibility), "visibility")?;
        word_at(&codes::STORAGE_CLASSES, raw.get(raw.layout.storage_class), "storage class")?;
        let [visibility, storage_class] = summary.visibility_words();
        let is_local_anyway =
            summary.linkage.is_local() || !visibility.is_empty() && summary.linkage != Linkage::ExternWeak;
        let mut words = Vec::new();
        self.push_word(
            &mut words,
            if raw.get(raw.layout.dso_local) != 0 && !is_local_anyway { "dso_local" } else { "" },
        );
        self.push_word(&mut words, visibility);
        self.push_word(&mut words, storage_class);
        match raw.get(raw.layout.thread_model) {
            0 => {}
            1 => self.push_word(&mut words, "thread_local"),
            model => words.push(
                self.module.pools.applied("thread_local", word_at(&codes::THREAD_MODELS, model, "thread model")?),
            ),
        }
        Ok(words)
    }

    fn unnamed_address(&mut self, raw: &SymbolRecord, attrs: &mut Vec<Attr>) -> Fallible {
        self.push_word(
            attrs,
            word_at(&codes::UNNAMED_ADDRESSES, raw.get(raw.layout.unnamed_address), "kind of address")?,
        );
        Ok(())
    }

    fn titled(&mut self, word: &str, text: Str) -> Attr {
        Attr::Spaced(self.pools().str(word), Value::Text(text))
    }

    fn section_and_partition(&mut self, raw: &SymbolRecord, properties: &mut Vec<Attr>) -> Fallible {
        if let Some(section) = raw.optional(raw.layout.section) {
            properties.push(self.titled("section", listed(&self.index.sections, section)?));
        }
        let (offset, length) = (raw.get(raw.layout.partition), raw.get(raw.layout.partition + 1));
        if length > 0 {
            let partition = self.module.pools.str(&self.bytes[self.index.string(offset, length)?]);
            properties.push(self.titled("partition", partition));
        }
        Ok(())
    }

    fn comdat_and_alignment(&mut self, raw: &SymbolRecord, properties: &mut Vec<Attr>) -> Fallible {
        if let Some(position) = raw.optional(raw.layout.comdat) {
            let selection = match word_at(&codes::COMDAT_KINDS, self.index.comdats[position].kind, "comdat kind")? {
                "nodeduplicate" if self.index.release() < 13 => "noduplicates",
                selection => selection,
            };
            let (id, pools) = (ComdatId::from_index(position), &mut self.module.pools);
            let comdat = Comdat {
                name: pools.str(self.index.comdat_name(self.bytes, position)),
                line: 0,
                selection: pools.str(selection),
            };
            self.module.comdats.fill(id, comdat);
            properties.push(Attr::Comdat(id));
        }
        properties.extend(alignment(raw.get(raw.layout.alignment))?);
        Ok(())
    }

    fn variable(
        &mut self,
        raw: &SymbolRecord,
        space: AddrSpace,
        Header { modifiers, properties }: &mut Header,
    ) -> Fallible<Variable> {
        let index = self.index;
        self.unnamed_address(raw, modifiers)?;
        if space != AddrSpace::DEFAULT {
            modifiers.push(Attr::AddrSpace(space));
        }
        self.push_word(
            modifiers,
            if raw.get(variable::EXTERNALLY_INITIALIZED) != 0 { "externally_initialized" } else { "" },
        );
        // Intel's two operands come last, so in its older releases they stand where LLVM now has its own.
        let first_of_intel = if index.producer.is_intel && raw.length > raw.layout.partition + 2 {
            raw.length.min(codes::NOWHERE) - 2
        } else {
            codes::NOWHERE
        };
        let own = |place: usize| if place < first_of_intel { raw.get(place) } else { 0 };
        for (word, place) in [("thread_private", first_of_intel), ("target_declare", first_of_intel + 1)] {
            self.push_word(modifiers, if raw.get(place) != 0 { word } else { "" });
        }
        self.section_and_partition(raw, properties)?;
        if let model @ 1.. = own(variable::CODE_MODEL) {
            let model = self.module.pools.str(word_at(&codes::CODE_MODELS, model, "code model")?);
            properties.push(self.titled("code_model", model));
        }
        properties.extend(self.flag_words(codes::SANITIZER_FLAGS, own(variable::SANITIZERS), "global")?);
        self.comdat_and_alignment(raw, properties)?;
        Ok(Variable {
            constant: raw.get(variable::STORAGE) & 1 != 0,
            initializer: raw
                .optional(variable::INITIALIZER)
                .map(|number| self.constant(number as u64))
                .transpose()?
                .map(|initializer| initializer.value),
            attrs: index.attribute_list(raw.get(raw.layout.attributes))?.function,
        })
    }

    /// A convention as the producer's release spells it.
    pub fn convention(&mut self, number: u64) -> Option<Attr> {
        // The numbers of Intel's own conventions have other names in later releases of LLVM.
        let release = if self.index.producer.is_intel { self.index.release().min(15) } else { self.index.release() };
        self.pools().convention(number as u32, release)
    }

    /// What a function or a call says of its address space: nothing only if that and the program's are both 0.
    pub fn stated_code_space(&self, space: AddrSpace) -> Option<Attr> {
        (space != AddrSpace::DEFAULT || self.index.code_space.is_some()).then_some(Attr::AddrSpace(space))
    }

    fn function_header(
        &mut self,
        raw: &SymbolRecord,
        space: AddrSpace,
        Header { modifiers, properties }: &mut Header,
    ) -> Fallible {
        let list = self.index.attribute_list(raw.get(raw.layout.attributes))?;
        modifiers.extend(self.convention(raw.get(function::CONVENTION)));
        modifiers.extend_from_slice(&self.module.pools[list.result]);
        self.unnamed_address(raw, properties)?;
        properties.extend(self.stated_code_space(space));
        properties.extend_from_slice(&self.module.pools[list.function]);
        self.section_and_partition(raw, properties)?;
        self.comdat_and_alignment(raw, properties)?;
        if let Some(collector) = raw.optional(function::COLLECTOR) {
            properties.push(self.titled("gc", listed(&self.index.collectors, collector)?));
        }
        for (word, place) in function::DATA {
            if let Some(number) = raw.optional(place) {
                properties.push(Attr::Data(self.pools().str(word), self.constant(number as u64)?));
            }
        }
        Ok(())
    }

    fn alias(&mut self, raw: &SymbolRecord, Header { modifiers, properties }: &mut Header) -> Fallible<SymbolKind> {
        self.unnamed_address(raw, modifiers)?;
        self.section_and_partition(raw, properties)?;
        let mut target = self.constant(raw.get(alias::TARGET))?;
        // The text has no type before these.
        if let Some(
            View::GetElementPtr { .. }
            | View::Cast { opcode: Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::IntToPtr, .. },
        ) = self.module.pools.view(target.value)
        {
            target = Operand::bare(target.value);
        }
        Ok(if raw.layout.code == module::IFUNC { SymbolKind::Ifunc(target) } else { SymbolKind::Alias(target) })
    }
}

/// The words before and after a symbol's type.
struct Header {
    modifiers: Vec<Attr>,
    properties: Vec<Attr>,
}

/// An alignment is stored as its logarithm plus one.
pub(super) fn alignment(stored: u64) -> Fallible<Option<Attr>> {
    match stored {
        0 => Ok(None),
        1..=33 => Ok(Some(Attr::Align(1 << (stored - 1)))),
        _ => Err(damaged("an alignment is too large")),
    }
}
