//! Variables, aliases and the headers of functions.

use super::index::Index;
use super::reader::Reader;
use super::symbol_records::{RawSymbol, SymbolRecord};
use crate::bitcode::codes::{self, VALUE_TYPE, alias, function, variable};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::ir::{
    AddrSpace, Align, Attr, AttrKind, Attrs, CallingConv, Comdat, ComdatId, Depth, DllStorage, Function, Id, Linkage,
    Modifiers, Name, Opcode, Operand, Property, SelectionKind, Str, Symbol, SymbolKind, ThreadLocalMode, TypeId,
    UnknownArguments, UnnamedAddr, Variable, View, Visibility,
};
use crate::llvm::{CodeModel, Releases};

/// The row that a table has for a number, where zero stands for none.
fn optional<T>(number: u64, from_code: fn(u64) -> Option<T>, what: &str) -> Fallible<Option<T>> {
    if number == 0 {
        Ok(None)
    } else {
        required(number, from_code, what).map(Some)
    }
}

/// The row that a table has for a number.
pub(super) fn required<T>(number: u64, from_code: fn(u64) -> Option<T>, what: &str) -> Fallible<T> {
    from_code(number).ok_or_else(|| unknown(format!("the {what} {number}")))
}

fn listed(list: &[Str], position: usize) -> Fallible<Str> {
    list.get(position)
        .copied()
        .ok_or_else(|| damaged("a section or a collector is not defined"))
}

impl Index {
    /// The type of a symbol's value, and its address space. Old records have the type of its address instead.
    fn value_type(&self, raw: &SymbolRecord) -> Fallible<(TypeId, AddrSpace)> {
        let (ty, pools) = (self.types.get(raw.get(VALUE_TYPE))?, &self.base.pools);
        let pointed_at = pools.pointee(ty).zip(pools.pointer_space(ty));
        Ok(match raw.layout.code {
            codes::MODULE_CODE_GLOBALVAR if raw.get(variable::STORAGE) & 2 == 0 => {
                pointed_at.ok_or_else(|| damaged("a variable has no type"))?
            }
            codes::MODULE_CODE_GLOBALVAR => (ty, AddrSpace(raw.operands[variable::STORAGE] >> 2)),
            codes::MODULE_CODE_FUNCTION if raw.length > function::SPACE => {
                (ty, AddrSpace(raw.operands[function::SPACE]))
            }
            codes::MODULE_CODE_FUNCTION => pointed_at.unwrap_or((ty, self.code_space.unwrap_or(AddrSpace::DEFAULT))),
            _ => (ty, AddrSpace(raw.operands[alias::SPACE])),
        })
    }

    pub(super) fn attribute_list(&self, number: u64) -> Fallible<&super::attributes::AttributeList> {
        self.attribute_lists
            .get(number as usize)
            .ok_or_else(|| damaged("a list of attributes is not defined"))
    }

    pub fn section_of(&self, raw: &RawSymbol) -> Option<&[u8]> {
        Some(&self.base.pools[*self.sections.get(raw.section()?)?])
    }

    /// The keys of the string attributes that a list gives to a function or a variable.
    pub fn attribute_keys(&self, list: u64) -> impl Iterator<Item = &[u8]> {
        let attrs = self
            .base
            .expanded(self.attribute_list(list).map_or(Attrs::EMPTY, |list| list.function));
        attrs.filter_map(|attr| {
            if let Attr::String(key, _) = attr {
                Some(&self.base.pools[key])
            } else {
                None
            }
        })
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

    /// Builds a symbol, and the nodes of its body.
    pub fn symbol(&mut self, entry: usize, depth: Depth) -> Fallible<Symbol> {
        let (index, bytes) = (self.index, self.bytes);
        let built = self.build_symbol(entry, depth);
        built.map_err(|fault| fault.at(index.symbols[entry].start).within(index.display(bytes, entry)))
    }

    fn build_symbol(&mut self, entry: usize, depth: Depth) -> Fallible<Symbol> {
        let (index, summary, raw) = (self.index, &self.index.symbols[entry], &self.symbol_record(entry)?);
        let name = match index.name_of(self.bytes, entry) {
            [] => Name::Numbered(summary.number),
            name => Name::Named(self.pools().str(name)),
        };
        let (ty, space) = index.value_type(raw)?;
        let mut header = Header {
            modifiers: modifiers(summary, raw)?,
            result_attrs: Attrs::EMPTY,
            properties: Vec::new(),
        };
        let mut attachments = Vec::new();
        if depth == Depth::Whole
            && let Some(pairs) = index.metadata.attached.get(&entry)
        {
            self.attachments(pairs, &mut attachments)?;
        }
        let kind = match raw.layout.code {
            codes::MODULE_CODE_GLOBALVAR => SymbolKind::Variable(self.variable(raw, space, &mut header)?),
            codes::MODULE_CODE_FUNCTION => {
                self.function_header(raw, space, &mut header)?;
                let list = index.attribute_list(raw.get(raw.layout.attributes))?;
                let params = self
                    .module
                    .signature(ty)
                    .ok_or_else(|| damaged("a function has no signature"))?
                    .1
                    .len();
                let declared = Function::declared((0..params).map(|position| list.param(position)));
                SymbolKind::Function(match summary.body {
                    Some(block) if depth == Depth::Whole => self.body(block, ty, declared, &mut attachments)?,
                    Some(_) => declared.stub(),
                    None => declared,
                })
            }
            _ => self.alias(raw, &mut header)?,
        };
        let Header {
            modifiers,
            result_attrs,
            properties,
        } = header;
        let properties = self.pools().list(&properties);
        Ok(Symbol {
            modifiers,
            result_attrs,
            properties,
            attachments,
            ..Symbol::new(name, 0, summary.linkage, ty, kind)
        })
    }

    fn section_and_partition(&mut self, raw: &SymbolRecord, properties: &mut Vec<Attr>) -> Fallible {
        if let Some(section) = raw.optional(raw.layout.section) {
            properties.push(Attr::Text(Property::Section, listed(&self.index.sections, section)?));
        }
        let (offset, length) = (raw.get(raw.layout.partition), raw.get(raw.layout.partition + 1));
        if length > 0 {
            let partition = self.module.pools.str(&self.bytes[self.index.string(offset, length)?]);
            properties.push(Attr::Text(Property::Partition, partition));
        }
        Ok(())
    }

    fn comdat_and_alignment(&mut self, raw: &SymbolRecord, properties: &mut Vec<Attr>) -> Fallible {
        if let Some(position) = raw.optional(raw.layout.comdat) {
            let selection = match required(
                self.index.comdats[position].kind,
                SelectionKind::from_code,
                "comdat kind",
            )? {
                kind if !kind.row().releases.contains(self.index.release()) => SelectionKind::NoDuplicates,
                kind => kind,
            };
            let (id, pools) = (ComdatId::from_index(position), &mut self.module.pools);
            let comdat = Comdat {
                name: pools.str(self.index.comdat_name(self.bytes, position)),
                line: 0,
                selection,
            };
            self.module.comdats.fill(id, comdat);
            properties.push(Attr::Comdat(id));
        }
        properties.extend(alignment(raw.get(raw.layout.alignment))?.map(|align| Attr::align(align.bytes())));
        Ok(())
    }

    fn variable(
        &mut self,
        raw: &SymbolRecord,
        space: AddrSpace,
        Header {
            modifiers,
            result_attrs,
            properties,
        }: &mut Header,
    ) -> Fallible<Variable> {
        let index = self.index;
        modifiers.space = (space != AddrSpace::DEFAULT).then_some(space);
        modifiers.is_externally_initialized = raw.get(variable::EXTERNALLY_INITIALIZED) != 0;
        // Intel's two operands come last, so in its older releases they stand where LLVM now has its own.
        let first_of_intel = if index.producer.is_intel && raw.length > raw.layout.partition + 2 {
            raw.length.min(codes::NOWHERE) - 2
        } else {
            codes::NOWHERE
        };
        let own = |place: usize| if place < first_of_intel { raw.get(place) } else { 0 };
        for (word, place) in [
            ("thread_private", first_of_intel),
            ("target_declare", first_of_intel + 1),
        ] {
            if raw.get(place) != 0 {
                let word = Attr::Unknown(self.pools().str(word), UnknownArguments::None);
                *result_attrs = self.pools().edited(*result_attrs, |words, _| words.push(word));
            }
        }
        self.section_and_partition(raw, properties)?;
        if let Some(model) = optional(own(variable::CODE_MODEL), CodeModel::from_code, "code model")? {
            properties.push(Attr::Text(Property::CodeModel, self.pools().str(model.word())));
        }
        let sanitizers = own(variable::SANITIZERS);
        if sanitizers >> codes::SANITIZER_BITS.len() != 0 {
            return Err(unknown(format!("the flags {sanitizers} on `global`")));
        }
        for (bit, kind) in codes::SANITIZER_BITS.into_iter().enumerate() {
            if sanitizers >> bit & 1 == 1 {
                properties.push(Attr::Enum(kind));
            }
        }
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
    pub fn convention(&self, number: u64) -> CallingConv {
        // The numbers of Intel's own conventions have other names in later releases of LLVM.
        let release = if self.index.producer.is_intel {
            self.index.release().min(15)
        } else {
            self.index.release()
        };
        CallingConv::numbered(
            (number & codes::CONVENTION_MASK) as u16,
            Releases::between(release, release),
        )
    }

    /// What a function or a call says of its address space: nothing only if that and the program's are both 0.
    pub fn stated_code_space(&self, space: AddrSpace) -> Option<AddrSpace> {
        (space != AddrSpace::DEFAULT || self.index.code_space.is_some()).then_some(space)
    }

    fn function_header(
        &mut self,
        raw: &SymbolRecord,
        space: AddrSpace,
        Header {
            modifiers,
            result_attrs,
            properties,
        }: &mut Header,
    ) -> Fallible {
        let list = self.index.attribute_list(raw.get(raw.layout.attributes))?;
        modifiers.convention = self.convention(raw.get(function::CONVENTION));
        modifiers.space = self.stated_code_space(space);
        *result_attrs = list.result;
        properties.extend_from_slice(&self.module.pools[list.function]);
        self.section_and_partition(raw, properties)?;
        self.comdat_and_alignment(raw, properties)?;
        // Intel's compilers are older, and number operands of their own after those of their LLVM.
        if !self.index.producer.is_intel
            && let Some(align) = alignment(raw.get(function::PREFERRED_ALIGNMENT))?
        {
            properties.push(Attr::Int(AttrKind::PrefAlign, align.bytes()));
        }
        if let Some(collector) = raw.optional(function::COLLECTOR) {
            properties.push(Attr::Text(Property::Gc, listed(&self.index.collectors, collector)?));
        }
        for function::DataOperand { property, place } in function::DATA {
            if let Some(number) = raw.optional(place) {
                properties.push(Attr::Data(property, self.constant(number as u64)?));
            }
        }
        Ok(())
    }

    fn alias(&mut self, raw: &SymbolRecord, Header { properties, .. }: &mut Header) -> Fallible<SymbolKind> {
        self.section_and_partition(raw, properties)?;
        let mut target = self.constant(raw.get(alias::TARGET))?;
        // The text has no type before these.
        if let Some(
            View::GetElementPtr { .. }
            | View::Cast {
                opcode: Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::IntToPtr,
                ..
            },
        ) = self.module.pools.view(target.value)
        {
            target = Operand::bare(target.value);
        }
        Ok(if raw.layout.code == codes::MODULE_CODE_IFUNC {
            SymbolKind::Ifunc(target)
        } else {
            SymbolKind::Alias(target)
        })
    }
}

/// What stands before and after a symbol's type.
struct Header {
    modifiers: Modifiers,
    result_attrs: Attrs,
    properties: Vec<Attr>,
}

/// The modifiers that all kinds of symbol have.
fn modifiers(summary: &RawSymbol, raw: &SymbolRecord) -> Fallible<Modifiers> {
    let (layout, linkage) = (raw.layout, summary.linkage);
    required(raw.get(layout.visibility), Visibility::from_code, "visibility")?;
    optional(raw.get(layout.storage_class), DllStorage::from_code, "storage class")?;
    let mut modifiers = summary.modifiers();
    let is_local_anyway =
        linkage.is_local() || modifiers.visibility != Visibility::Default && linkage != Linkage::ExternWeak;
    modifiers.is_dso_local = raw.get(layout.dso_local) != 0 && !is_local_anyway;
    modifiers.thread_local = optional(raw.get(layout.thread_model), ThreadLocalMode::from_code, "thread model")?;
    modifiers.unnamed_addr = optional(
        raw.get(layout.unnamed_address),
        UnnamedAddr::from_code,
        "kind of address",
    )?;
    Ok(modifiers)
}

/// An alignment is stored as its logarithm plus one.
#[inline]
pub(super) fn alignment(stored: u64) -> Fallible<Option<Align>> {
    match stored {
        0 => Ok(None),
        1..=33 => Ok(Align::new(1 << (stored - 1))),
        _ => Err(damaged("an alignment is too large")),
    }
}
