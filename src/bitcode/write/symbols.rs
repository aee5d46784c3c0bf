//! The records of variables, functions, aliases and comdats, and the string table that has their names.

use super::constants::ConstantTable;
use super::gather::Uses;
use super::{Writer, Written, refused};
use crate::bitcode::codes::{self, SymbolLayout, VALUE_TYPE, alias, function, variable};
use crate::bitcode::flags::encode_alignment;
use crate::bitcode::stream::Stream;
use crate::collections::{HashMap, IndexSet};
use crate::ir::{
    AddrSpace, Align, Attr, AttrKind, Attrs, ComdatId, Function, Id, Linkage, Modifiers, Module, Name, Operand, Pools,
    Property, Str, Symbol, SymbolId, SymbolKind, Variable, Visibility,
};
use crate::llvm::CodeModel;

pub struct SymbolTable {
    /// By value id.
    pub order: Vec<SymbolId>,
    /// By [`SymbolId`].
    numbers: Vec<u32>,
    /// The intrinsics that are called without a declaration, each with a signature. Their ids follow.
    intrinsics: IndexSet<(Str, u32)>,
    block_numbers: HashMap<SymbolId, HashMap<Name, u64>>,
}

impl SymbolTable {
    pub fn new(module: &Module) -> Self {
        let mut order = module.symbols.ids();
        order.sort_by_key(|&id| {
            let symbol = &module.symbols[id];
            let section = match symbol.kind {
                SymbolKind::Variable(_) => 0,
                SymbolKind::Function(_) => 1,
                SymbolKind::Alias(_) => 2,
                SymbolKind::Ifunc(_) => 3,
            };
            (section, if module.merged { 0 } else { symbol.line })
        });
        let mut numbers = vec![0; module.symbols.bound()];
        for (number, id) in (0..).zip(&order) {
            numbers[id.index()] = number;
        }
        Self {
            order,
            numbers,
            intrinsics: IndexSet::default(),
            block_numbers: HashMap::default(),
        }
    }

    pub fn len(&self) -> u32 {
        (self.order.len() + self.intrinsics.len()) as u32
    }

    #[inline]
    pub fn number(&self, id: SymbolId) -> u32 {
        self.numbers[id.index()]
    }

    pub fn intrinsic_number(&self, name: Str, signature: u32) -> Option<u32> {
        Some((self.order.len() + self.intrinsics.get_index_of(&(name, signature))?) as u32)
    }

    pub fn block_number(&mut self, module: &Module, function: SymbolId, block: Name) -> Option<u64> {
        let body = module.symbols[function].body()?;
        let names = || {
            body.blocks()
                .filter_map(|block| block[0].result)
                .map(|label| body.locals[label.index()])
                .zip(0..)
                .collect()
        };
        self.block_numbers
            .entry(function)
            .or_insert_with(names)
            .get(&block)
            .copied()
    }
}

/// What the records of symbols refer to by number.
#[derive(Default)]
struct Names {
    strings: Vec<u8>,
    offsets: HashMap<Str, u64>,
    sections: IndexSet<Str>,
    collectors: IndexSet<Str>,
    comdats: IndexSet<ComdatId>,
}

impl Names {
    /// The offset and the length of a text in the string table.
    fn string(&mut self, pools: &Pools, text: Str) -> [u64; 2] {
        let offset = *self.offsets.entry(text).or_insert_with(|| {
            self.strings.extend_from_slice(&pools[text]);
            (self.strings.len() - pools[text].len()) as u64
        });
        [offset, pools[text].len() as u64]
    }
}

/// The operands after a symbol's name, in the places that its layout has for them.
struct SymbolRecord {
    layout: &'static SymbolLayout,
    operands: [u64; codes::NOWHERE + 2],
    /// How many operands are written even if they are zero.
    shortest: usize,
}

impl SymbolRecord {
    fn new(layout: &'static SymbolLayout) -> Self {
        let shortest = match layout.code {
            codes::MODULE_CODE_GLOBALVAR => layout.section + 1,
            codes::MODULE_CODE_FUNCTION => function::COLLECTOR + 1,
            _ => layout.visibility + 1,
        };
        Self {
            layout,
            operands: [0; _],
            shortest,
        }
    }

    fn set_modifiers(&mut self, modifiers: Modifiers, linkage: Linkage) {
        let layout = self.layout;
        let is_local_anyway =
            linkage.is_local() || modifiers.visibility != Visibility::Default && linkage != Linkage::ExternWeak;
        self.operands[layout.dso_local] = u64::from(modifiers.is_dso_local || is_local_anyway);
        self.operands[layout.visibility] = modifiers.visibility.code();
        self.operands[layout.storage_class] = modifiers.dll_storage.map_or(0, |storage| storage.code());
        self.operands[layout.unnamed_address] = modifiers.unnamed_addr.map_or(0, |unnamed| unnamed.code());
        self.operands[layout.thread_model] = modifiers.thread_local.map_or(0, |mode| mode.code());
        if layout.code == codes::MODULE_CODE_GLOBALVAR {
            self.operands[variable::EXTERNALLY_INITIALIZED] = modifiers.is_externally_initialized.into();
        }
    }

    fn write(&self, name: [u64; 2], stream: &mut Stream) {
        let used = self.operands[..self.layout.length]
            .iter()
            .rposition(|&operand| operand != 0)
            .map_or(0, |last| last + 1);
        stream.record(
            self.layout.code,
            &[&name, &self.operands[..used.max(self.shortest)]].concat(),
        );
    }
}

/// The constants that a symbol holds outside any body, each with the place for it in the record.
fn data_of(pools: &Pools, symbol: &Symbol) -> Vec<(usize, Operand)> {
    match symbol.kind {
        SymbolKind::Variable(Variable { initializer, .. }) => {
            Vec::from_iter(initializer.map(|value| (variable::INITIALIZER, Operand::typed(symbol.ty, value))))
        }
        SymbolKind::Alias(target) | SymbolKind::Ifunc(target) => vec![(alias::TARGET, target)],
        SymbolKind::Function(_) => {
            let placed = |&attr: &Attr| {
                let Attr::Data(property, operand) = attr else {
                    return None;
                };
                Some((
                    function::DATA.iter().find(|data| data.property == property)?.place,
                    operand,
                ))
            };
            pools[symbol.properties].iter().filter_map(placed).collect()
        }
    }
}

impl Writer<'_> {
    pub fn declare_intrinsics(&mut self, all: &[Uses]) {
        for &(name, call) in all.iter().flat_map(|uses| &uses.undeclared_calls) {
            self.symbols.intrinsics.insert((name, self.types.signature(call)));
        }
    }

    pub fn gather_data(&mut self, constants: &mut ConstantTable) -> Written {
        let module = self.module;
        for id in self.symbols.order.clone() {
            for (_, operand) in data_of(&module.pools, &module.symbols[id]) {
                self.constant(constants, operand)
                    .map_err(|refusal| refusal.within(module, id))?;
            }
        }
        Ok(())
    }

    /// Writes the records, after those that they refer to, and returns the string table.
    pub fn symbol_records(&mut self, constants: &mut ConstantTable, stream: &mut Stream) -> Written<Vec<u8>> {
        let (module, mut names, mut records) = (self.module, Names::default(), Vec::new());
        let pools = &module.pools;
        for id in self.symbols.order.clone() {
            let symbol = &module.symbols[id];
            let record = self
                .symbol_record(symbol, constants, &mut names)
                .map_err(|refusal| refusal.within(module, id))?;
            records.push((names.string(pools, symbol.name.as_str().unwrap_or_default()), record));
        }
        names
            .sections
            .iter()
            .for_each(|&section| stream.text_record(codes::MODULE_CODE_SECTIONNAME, &[], &pools[section]));
        names
            .collectors
            .iter()
            .for_each(|&collector| stream.text_record(codes::MODULE_CODE_GCNAME, &[], &pools[collector]));
        for id in std::mem::take(&mut names.comdats) {
            let comdat = &module.comdats[id];
            let [offset, length] = names.string(pools, comdat.name);
            stream.record(codes::MODULE_CODE_COMDAT, &[offset, length, comdat.selection.code()]);
        }
        records.iter().for_each(|(name, record)| record.write(*name, stream));
        self.intrinsic_records(&mut names.strings, stream);
        Ok(names.strings)
    }

    /// LLVM gives an intrinsic its attributes, and the name that fits its signature, when it reads it.
    fn intrinsic_records(&self, strings: &mut Vec<u8>, stream: &mut Stream) {
        let mut seen = IndexSet::default();
        for (position, &(name, signature)) in self.symbols.intrinsics.iter().enumerate() {
            let start = strings.len();
            strings.extend_from_slice(&self.module.pools[name]);
            if !seen.insert(name) {
                strings.extend(format!(".{position}").bytes());
            }
            let mut record = SymbolRecord::new(&codes::FUNCTION);
            record.operands[VALUE_TYPE] = signature.into();
            record.operands[function::IS_DECLARATION] = 1;
            record.write([start as u64, (strings.len() - start) as u64], stream);
        }
    }

    fn symbol_record(
        &mut self,
        symbol: &Symbol,
        constants: &mut ConstantTable,
        names: &mut Names,
    ) -> Written<SymbolRecord> {
        let (module, pools) = (self.module, &self.module.pools);
        let mut record = SymbolRecord::new(match symbol.kind {
            SymbolKind::Variable(_) => &codes::VARIABLE,
            SymbolKind::Function(_) => &codes::FUNCTION,
            SymbolKind::Alias(_) => &codes::ALIAS,
            SymbolKind::Ifunc(_) => &codes::IFUNC,
        });
        let (layout, space) = (record.layout, u64::from(module.space_of(symbol).0));
        record.operands[VALUE_TYPE] = self.types.number(symbol.ty).into();
        record.operands[layout.linkage] = symbol.linkage.code();
        for (place, operand) in data_of(pools, symbol) {
            let target = self.constant(constants, operand)?;
            // Only an alias must have its data, so the others store it plus one.
            let is_optional = matches!(layout.code, codes::MODULE_CODE_GLOBALVAR | codes::MODULE_CODE_FUNCTION);
            record.operands[place] = u64::from(constants.id(target)) + u64::from(is_optional);
        }
        record.set_modifiers(symbol.modifiers, symbol.linkage);
        // A function's own attributes and those of its result are in its attribute list.
        let is_function = symbol.function().is_some();
        let mut unplaced = if is_function {
            None
        } else {
            pools[symbol.result_attrs].first().copied()
        };
        for attr in module.expanded(symbol.properties) {
            if !(self.set_property(attr, &mut record, names) || is_function && attr.is_function_attribute()) {
                unplaced = Some(attr);
            }
        }
        if let Some(attr) = unplaced {
            return Err(refused(format!("`{}`", pools.attr_name(attr))));
        }
        match &symbol.kind {
            SymbolKind::Variable(Variable { constant, attrs, .. }) => {
                const HAS_VALUE_TYPE: u64 = 2;
                record.operands[variable::STORAGE] = space << 2 | HAS_VALUE_TYPE | u64::from(*constant);
                record.operands[layout.attributes] = self.attribute_list(*attrs, Attrs::EMPTY, std::iter::empty())?;
            }
            SymbolKind::Function(own) => self.function_operands(symbol, own, &mut record)?,
            SymbolKind::Alias(_) | SymbolKind::Ifunc(_) => record.operands[alias::SPACE] = space,
        }
        Ok(record)
    }

    fn function_operands(&mut self, symbol: &Symbol, own: &Function, record: &mut SymbolRecord) -> Written {
        let params = own.params.iter().map(|param| param.attrs);
        record.operands[record.layout.attributes] =
            self.attribute_list(symbol.properties, symbol.result_attrs, params)?;
        record.operands[function::CONVENTION] = self.convention(symbol.modifiers.convention, symbol.result_attrs)?;
        record.operands[function::IS_DECLARATION] = u64::from(!symbol.is_definition());
        record.operands[function::SPACE] = self.module.space_of(symbol).0.into();
        // Without the operand, the space is the data layout's.
        if self.module.data_layout().program_space != AddrSpace::DEFAULT {
            record.shortest = function::SPACE + 1;
        }
        Ok(())
    }

    /// Returns whether the record has a place for a property.
    fn set_property(&self, attr: Attr, record: &mut SymbolRecord, names: &mut Names) -> bool {
        let (pools, layout) = (&self.module.pools, record.layout);
        let is_variable = layout.code == codes::MODULE_CODE_GLOBALVAR;
        let numbered = |position: usize| Some(position as u64 + 1);
        let (place, number) = match attr {
            Attr::Data(..) | Attr::Text(Property::Section | Property::Partition, Str::EMPTY) => return true,
            Attr::Int(AttrKind::Alignment, bytes) => (layout.alignment, Some(encode_alignment(Align::new(bytes)))),
            Attr::Int(AttrKind::PrefAlign, bytes) if layout.code == codes::MODULE_CODE_FUNCTION => {
                (function::PREFERRED_ALIGNMENT, Some(encode_alignment(Align::new(bytes))))
            }
            Attr::Comdat(id) => (layout.comdat, numbered(names.comdats.insert_full(id).0)),
            Attr::Text(Property::Section, text) => (layout.section, numbered(names.sections.insert_full(text).0)),
            Attr::Text(Property::Gc, text) if layout.code == codes::MODULE_CODE_FUNCTION => {
                (function::COLLECTOR, numbered(names.collectors.insert_full(text).0))
            }
            Attr::Text(Property::CodeModel, text) if is_variable => (
                variable::CODE_MODEL,
                CodeModel::from_word(&pools[text]).map(CodeModel::code),
            ),
            Attr::Text(Property::Partition, text) => {
                let [offset, length] = names.string(pools, text);
                record.operands[layout.partition] = offset;
                (layout.partition + 1, Some(length))
            }
            Attr::Enum(kind) if is_variable => {
                let bit = codes::SANITIZER_BITS.iter().position(|&known| known == kind);
                (
                    variable::SANITIZERS,
                    bit.map(|bit| 1 << bit | record.operands[variable::SANITIZERS]),
                )
            }
            _ => return false,
        };
        record.operands[place] = number.unwrap_or(0);
        number.is_some()
    }
}
