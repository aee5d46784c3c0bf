//! One walk through a module, which notes where its constants, metadata and bodies are without building them.

use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashTable;

use super::attached::AttachedInBodies;
use super::attributes::{self, AttributeList};
use super::constants::ConstantTable;
use super::file::{Place, Producer};
use super::metadata::MetadataTable;
use super::symbol_records::RawSymbol;
use super::types::{self, Types};
use crate::bitcode::codes;
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::{Block, BlockExtent, BlockInfo, Cursor, Next, Record};
use crate::collections::{HashMap, hash_of};
use crate::ir::{AddrSpace, AsmProperty, DataLayout, Module, ModuleAsm, SelectionKind, Str, Triple, string};

pub struct Index {
    pub(super) producer: Producer,
    pub(super) info: BlockInfo,
    /// The module's own, with its abbreviations.
    pub(super) block: Block,
    /// What every reading starts from: the header, the types and the attribute groups.
    pub(super) base: Module,
    pub(super) types: Types,
    pub(super) attribute_lists: Vec<AttributeList>,
    /// By value id.
    pub symbols: Vec<RawSymbol>,
    /// Whether names are in the file's string table, and not in `old_names`.
    pub(super) has_string_table: bool,
    old_names: Vec<u8>,
    by_name: HashTable<u32>,
    pub(super) strings: Range<usize>,
    pub(super) comdats: Vec<RawComdat>,
    pub(super) sections: Vec<Str>,
    pub(super) collectors: Vec<Str>,
    pub(super) constants: ConstantTable,
    pub(super) metadata: MetadataTable,
    pub(super) metadata_kinds: HashMap<u64, Str>,
    /// Found when it is first asked for.
    pub(super) attached_in_bodies: OnceLock<AttachedInBodies>,
    pub(super) bundle_tags: Vec<Str>,
    pub(super) sync_scopes: Vec<Vec<u8>>,
    /// What the data layout says, if that is not the default.
    pub(super) code_space: Option<AddrSpace>,
    pub(super) stack_space: Option<AddrSpace>,
}

pub(super) struct RawComdat {
    name: Range<u32>,
    pub kind: u64,
    pub members: Vec<usize>,
}

impl Index {
    pub fn triple(&self) -> &crate::ir::Triple {
        self.base.triple()
    }

    /// In bytes.
    pub(super) fn size(&self) -> usize {
        self.block.extent().bytes()
    }

    pub fn has_only_plain_comdats(&self) -> bool {
        self.comdats
            .iter()
            .all(|comdat| comdat.kind == SelectionKind::Any.code())
    }

    pub(super) fn new(bytes: &[u8], place: &Place) -> Fallible<Self> {
        let mut index = Self {
            producer: place.producer.clone(),
            info: BlockInfo::default(),
            block: place.block.clone(),
            base: Module::default(),
            types: Types::default(),
            attribute_lists: Vec::new(),
            symbols: Vec::new(),
            has_string_table: false,
            old_names: Vec::new(),
            by_name: HashTable::new(),
            strings: place.strings.clone().unwrap_or_default(),
            comdats: Vec::new(),
            sections: Vec::new(),
            collectors: Vec::new(),
            constants: ConstantTable::default(),
            metadata: MetadataTable::default(),
            metadata_kinds: HashMap::default(),
            attached_in_bodies: OnceLock::new(),
            bundle_tags: Vec::new(),
            sync_scopes: Vec::new(),
            code_space: None,
            stack_space: None,
        };
        if let Some(release) = place.producer.release {
            index.base.dialect.set_release(release);
        }
        let (mut cursor, mut outer, mut record) = (
            Cursor::new(bytes, place.block.start),
            place.block.clone(),
            Record::default(),
        );
        let (mut waiting, mut has_version) = (Waiting::default(), false);
        loop {
            let outcome = match cursor.next(&mut outer, &mut record)? {
                Next::End => break,
                Next::Record => {
                    has_version |= record.code == codes::MODULE_CODE_VERSION;
                    index.record(&record, &mut waiting)
                }
                // Without a version, operands are numbered as they were before LLVM 3.3.
                Next::Block(inner) if inner.id == codes::FUNCTION_BLOCK_ID && !has_version => {
                    Err(damaged("the module states no version"))
                }
                Next::Block(inner) if inner.id == codes::FUNCTION_BLOCK_ID => {
                    waiting.bodies.push(inner.extent());
                    continue;
                }
                Next::Block(inner) => index.block(bytes, inner.informed(&index.info), &mut waiting),
            };
            outcome.map_err(|fault| fault.at(record.start))?;
        }
        index.block = outer;
        index.attribute_lists = attributes::read(
            bytes,
            waiting.groups,
            waiting.lists,
            &mut index.base,
            &index.types,
            &index.producer,
        )?;
        let unless_default = |space: AddrSpace| (space != AddrSpace::DEFAULT).then_some(space);
        index.code_space = unless_default(index.base.data_layout().program_space);
        index.stack_space = unless_default(index.base.data_layout().alloca_space);
        index
            .finish_symbols(bytes, waiting.bodies)
            .map_err(|fault| fault.at(record.start))?;
        Ok(index)
    }

    fn record(&mut self, record: &Record, waiting: &mut Waiting) -> Fallible {
        let Module {
            pools,
            header,
            asm,
            dependent_libraries,
            ..
        } = &mut self.base;
        let mut text = || pools.str(record.bytes_from(0));
        match record.code {
            codes::MODULE_CODE_VERSION => match record.get(0)? {
                _ if !self.symbols.is_empty() => return Err(damaged("the module's version comes after a symbol")),
                version @ (1 | 2) => self.has_string_table = version == 2,
                version => return Err(unknown(format!("the module version {version}"))),
            },
            codes::MODULE_CODE_TRIPLE => header.triple = Some(Triple::parse(&record.bytes_from(0))),
            codes::MODULE_CODE_DATALAYOUT => header.data_layout = Some(DataLayout::parse(&record.bytes_from(0)).into()),
            codes::MODULE_CODE_SOURCE_FILENAME => header.source_filename = Some(text()),
            codes::MODULE_CODE_SECTIONNAME => self.sections.push(text()),
            codes::MODULE_CODE_GCNAME => self.collectors.push(text()),
            codes::MODULE_CODE_DEPLIB => dependent_libraries.get_or_insert_default().push(text()),
            codes::MODULE_CODE_ASM_PROPERTY => {
                let bytes = record.bytes_from(0);
                let end = memchr::memchr(0, &bytes).ok_or_else(|| damaged("a property of assembly has no value"))?;
                if end == 0
                    || !bytes[..end]
                        .iter()
                        .all(|&byte| byte.is_ascii_lowercase() || byte == b'_')
                {
                    return Err(damaged("a property of assembly has an impossible name"));
                }
                let (key, value) = (pools.str(&bytes[..end]), pools.str(&bytes[end + 1..]));
                waiting.asm_properties.push(AsmProperty { key, value });
            }
            codes::MODULE_CODE_ASM => {
                let bytes = record.bytes_from(0);
                let lines = bytes.split_inclusive(|&byte| byte == b'\n');
                let texts: Vec<Str> = lines
                    .map(|line| pools.str(line.strip_suffix(b"\n").unwrap_or(line)))
                    .collect();
                let properties = std::mem::take(&mut waiting.asm_properties);
                // From LLVM 23, text has one `module asm` for a whole record. Before, it had one for each line.
                let indented = self.producer.release >= Some(23) || !properties.is_empty();
                for texts in texts.chunks(if indented { usize::MAX } else { 1 }) {
                    asm.push(ModuleAsm {
                        line: 0,
                        properties: properties.clone(),
                        texts: texts.to_vec(),
                        indented,
                    });
                }
            }
            codes::MODULE_CODE_COMDAT => {
                let (name, kind) = match self.has_string_table {
                    true => (self.name_in_table(record)?, record.get(2)?),
                    false => (self.add_old_name(record.from(2)), record.get(0)?),
                };
                self.comdats.push(RawComdat {
                    name,
                    kind,
                    members: Vec::new(),
                });
            }
            codes::MODULE_CODE_GLOBALVAR
            | codes::MODULE_CODE_FUNCTION
            | codes::MODULE_CODE_ALIAS
            | codes::MODULE_CODE_IFUNC => self.symbol(record)?,
            codes::MODULE_CODE_VSTOFFSET | codes::MODULE_CODE_HASH | codes::MODULE_CODE_METADATA_VALUES_UNUSED => {}
            // It serves the summary, which is not read either. A GUID that must not change is also the metadata `!guid`.
            codes::MODULE_CODE_GUIDLIST => {}
            code => return Err(unknown(format!("the module record {code}"))),
        }
        Ok(())
    }

    /// The place in the file of a string of the string table.
    pub(super) fn string(&self, offset: u64, length: u64) -> Fallible<Range<usize>> {
        match offset.checked_add(length) {
            Some(end) if end <= self.strings.len() as u64 => {
                Ok(self.strings.start + offset as usize..self.strings.start + end as usize)
            }
            _ => Err(damaged(
                "a name lies outside the string table, so the file may be cut off",
            )),
        }
    }

    /// The name that a record starts with. No input is too long for 32 bits.
    fn name_in_table(&self, record: &Record) -> Fallible<Range<u32>> {
        let name = self.string(record.get(0)?, record.get(1)?)?;
        Ok(name.start as u32..name.end as u32)
    }

    fn add_old_name(&mut self, name: &[u64]) -> Range<u32> {
        let start = self.old_names.len() as u32;
        self.old_names.extend(name.iter().map(|&byte| byte as u8));
        start..self.old_names.len() as u32
    }

    fn symbol(&mut self, record: &Record) -> Fallible {
        if !self.constants.is_empty() {
            return Err(unknown("a symbol after the constants"));
        }
        let name = if self.has_string_table {
            self.name_in_table(record)?
        } else {
            0..0
        };
        self.symbols
            .push(self.symbol_record(record)?.summary(record.start, name)?);
        Ok(())
    }

    fn block(&mut self, bytes: &[u8], mut inner: Block, waiting: &mut Waiting) -> Fallible {
        match inner.id {
            codes::BLOCKINFO_BLOCK_ID => self.info = BlockInfo::read(bytes, inner)?,
            codes::TYPE_BLOCK_ID_NEW if !self.types.is_empty() => return Err(damaged("there are two tables of types")),
            codes::TYPE_BLOCK_ID_NEW => self.types = types::read(bytes, inner, &mut self.base)?,
            // Old releases write these before the types that they may name.
            codes::PARAMATTR_GROUP_BLOCK_ID => waiting.groups.push(inner),
            codes::PARAMATTR_BLOCK_ID => waiting.lists.push(inner),
            codes::CONSTANTS_BLOCK_ID => self.constants.scan(bytes, inner, &self.types)?,
            codes::METADATA_BLOCK_ID => {
                for (number, kind) in self.metadata.scan(bytes, inner)? {
                    self.metadata_kinds.insert(number, self.base.pools.str(kind));
                }
            }
            // Beside a string table, this only says where the bodies are.
            codes::VALUE_SYMTAB_BLOCK_ID if self.has_string_table => {}
            codes::METADATA_KIND_BLOCK_ID
            | codes::OPERAND_BUNDLE_TAGS_BLOCK_ID
            | codes::SYNC_SCOPE_NAMES_BLOCK_ID
            | codes::VALUE_SYMTAB_BLOCK_ID => {
                let (mut cursor, mut record) = (Cursor::new(bytes, inner.start), Record::default());
                while cursor.next_record(&mut inner, &mut record)? {
                    self.listed(inner.id, &record).map_err(|fault| fault.at(record.start))?;
                }
            }
            codes::USELIST_BLOCK_ID
            | codes::GLOBALVAL_SUMMARY_BLOCK_ID
            | codes::FULL_LTO_GLOBALVAL_SUMMARY_BLOCK_ID
            | codes::MODULE_STRTAB_BLOCK_ID => {}
            id if self.producer.has_no_use_for(id) => {}
            id => return Err(unknown(format!("the block {id}"))),
        }
        Ok(())
    }

    /// A record of one of the blocks that list names.
    fn listed(&mut self, block: u32, record: &Record) -> Fallible {
        match (block, record.code) {
            (codes::METADATA_KIND_BLOCK_ID, codes::METADATA_KIND) => {
                self.metadata_kinds
                    .insert(record.get(0)?, self.base.pools.str(record.bytes_from(1)));
            }
            (codes::OPERAND_BUNDLE_TAGS_BLOCK_ID, codes::OPERAND_BUNDLE_TAG) => {
                self.bundle_tags.push(self.base.pools.str(record.bytes_from(0)))
            }
            (codes::SYNC_SCOPE_NAMES_BLOCK_ID, codes::SYNC_SCOPE_NAME) => self.sync_scopes.push(record.bytes_from(0)),
            (codes::VALUE_SYMTAB_BLOCK_ID, codes::VST_CODE_ENTRY | codes::VST_CODE_FNENTRY) => {
                let name = self.add_old_name(record.from(if record.code == codes::VST_CODE_ENTRY { 1 } else { 2 }));
                self.symbols
                    .get_mut(record.get(0)? as usize)
                    .ok_or_else(|| damaged("a name is given to no symbol"))?
                    .name = name;
            }
            (_, code) => return Err(unknown(format!("the record {code} in block {block}"))),
        }
        Ok(())
    }

    fn finish_symbols(&mut self, bytes: &[u8], bodies: Vec<BlockExtent>) -> Fallible {
        let (mut bodies, mut next_number) = (bodies.into_iter(), 0);
        for (entry, symbol) in self.symbols.iter_mut().enumerate() {
            if symbol.is_function() && symbol.is_definition() {
                symbol.body = Some(bodies.next().ok_or_else(|| damaged("a function has no body"))?);
            }
            if symbol.name.is_empty() {
                symbol.number = next_number;
                next_number += 1;
            }
            if let Some(comdat) = symbol.comdat() {
                self.comdats
                    .get_mut(comdat)
                    .ok_or_else(|| damaged("a comdat is not defined").at(symbol.start))?
                    .members
                    .push(entry);
            }
        }
        if bodies.next().is_some() {
            return Err(damaged("a body has no function"));
        }
        if self
            .metadata
            .attached
            .keys()
            .any(|&entry| entry >= self.symbols.len() + self.constants.len())
        {
            return Err(damaged("metadata is attached to no symbol"));
        }
        let mut by_name = HashTable::with_capacity(self.symbols.len());
        for (entry, symbol) in self
            .symbols
            .iter()
            .enumerate()
            .filter(|(_, symbol)| !symbol.name.is_empty())
        {
            let (name, name_of) = (self.name_of(bytes, entry), |&other: &u32| {
                self.name_of(bytes, other as usize)
            });
            if memchr::memchr(0, name).is_some() {
                return Err(damaged("a name holds a zero byte").at(symbol.start));
            }
            match by_name.entry(
                hash_of(name),
                |other| name_of(other) == name,
                |other| hash_of(name_of(other)),
            ) {
                hashbrown::hash_table::Entry::Vacant(free) => free.insert(entry as u32),
                _ => return Err(damaged(format!("`{}` is defined twice", string::lossy(name))).at(symbol.start)),
            };
        }
        self.by_name = by_name;
        Ok(())
    }

    fn name_at<'a>(&'a self, bytes: &'a [u8], name: &Range<u32>) -> &'a [u8] {
        let table = if self.has_string_table { bytes } else { &self.old_names };
        table.get(name.start as usize..name.end as usize).unwrap_or_default()
    }

    pub(super) fn name_of<'a>(&'a self, bytes: &'a [u8], entry: usize) -> &'a [u8] {
        self.name_at(bytes, &self.symbols[entry].name)
    }

    pub(super) fn comdat_name<'a>(&'a self, bytes: &'a [u8], comdat: usize) -> &'a [u8] {
        self.name_at(bytes, &self.comdats[comdat].name)
    }

    pub(super) fn find(&self, bytes: &[u8], name: &[u8]) -> Option<usize> {
        self.by_name
            .find(hash_of(name), |&entry| self.name_of(bytes, entry as usize) == name)
            .map(|&entry| entry as usize)
    }

    pub(super) fn display(&self, bytes: &[u8], entry: usize) -> String {
        match self.name_of(bytes, entry) {
            [] => self.symbols[entry].number.to_string(),
            name => string::lossy(name),
        }
    }

    /// The release whose spellings the text gets. If the producer does not say, the records decide what there is.
    pub(super) fn release(&self) -> u8 {
        let by_pointers = if self.base.dialect.has_typed_pointers() {
            14
        } else {
            // More tools read its spellings than those of 23.
            22
        };
        self.producer.release.unwrap_or(by_pointers)
    }
}

/// The blocks that are read when the walk has ended, and the records that belong to a later one.
#[derive(Default)]
struct Waiting {
    groups: Vec<Block>,
    lists: Vec<Block>,
    bodies: Vec<BlockExtent>,
    asm_properties: Vec<AsmProperty>,
}
