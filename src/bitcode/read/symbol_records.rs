//! The record of a symbol, and the little of it that the index keeps.

use std::ops::Range;

use super::index::Index;
use crate::bitcode::codes::{self, SymbolLayout, function, variable};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::{BlockExtent, Cursor, Record};
use crate::ir::{DllStorage, Linkage, Modifiers, UnnamedAddr, Visibility};

/// What is asked about all symbols, read or not. A library has thousands, so the rest is decoded again when needed.
pub struct RawSymbol {
    pub(super) start: usize,
    pub(super) name: Range<u32>,
    /// What the text would call it if it has no name.
    pub number: u32,
    pub linkage: Linkage,
    pub(super) body: Option<BlockExtent>,
    /// 0 unless it is a function.
    pub convention: u32,
    /// A number that symbols with the same attributes share.
    pub attribute_list: u32,
    /// These two are positions plus one.
    section: u32,
    comdat: u32,
    code: u8,
    visibility: u8,
    storage_class: u8,
    unnamed_address: u8,
    is_definition: bool,
    pub is_externally_initialized: bool,
}

/// The operands of a symbol that follow its name.
pub(super) struct SymbolRecord {
    pub layout: &'static SymbolLayout,
    pub operands: [u32; codes::NOWHERE + 2],
    pub length: usize,
}

impl RawSymbol {
    pub fn is_function(&self) -> bool {
        u32::from(self.code) == codes::MODULE_CODE_FUNCTION
    }

    pub fn is_variable(&self) -> bool {
        u32::from(self.code) == codes::MODULE_CODE_GLOBALVAR
    }

    pub fn is_definition(&self) -> bool {
        self.is_definition
    }

    pub(super) fn section(&self) -> Option<usize> {
        (self.section as usize).checked_sub(1)
    }

    pub(super) fn comdat(&self) -> Option<usize> {
        (self.comdat as usize).checked_sub(1)
    }

    /// The modifiers that decide who can see it, which LLVM passes over on a local symbol, and whether its address counts.
    pub fn modifiers(&self) -> Modifiers {
        let mut modifiers = Modifiers {
            is_externally_initialized: self.is_externally_initialized,
            unnamed_addr: UnnamedAddr::from_code(self.unnamed_address.into()),
            ..Modifiers::default()
        };
        if !self.linkage.is_local() {
            modifiers.visibility = Visibility::from_code(self.visibility.into()).unwrap_or_default();
            modifiers.dll_storage = DllStorage::from_code(self.storage_class.into());
        }
        modifiers
    }
}

fn linkage(number: u64) -> Option<Linkage> {
    Linkage::from_code(number).or_else(|| {
        Linkage::ALL
            .iter()
            .copied()
            .find(|it| it.row().old_codes.contains(&number))
    })
}

impl SymbolRecord {
    pub fn get(&self, place: usize) -> u64 {
        self.operands[place].into()
    }

    /// Something that is stored as its position plus one.
    pub fn optional(&self, place: usize) -> Option<usize> {
        (self.operands[place] as usize).checked_sub(1)
    }

    pub fn summary(&self, start: usize, name: Range<u32>) -> Fallible<RawSymbol> {
        let Self { layout, operands, .. } = self;
        let number = self.get(layout.linkage);
        let small = |place: usize| operands[place].try_into().unwrap_or(u8::MAX);
        Ok(RawSymbol {
            start,
            name,
            number: 0,
            linkage: linkage(number).ok_or_else(|| unknown(format!("the linkage {number}")))?,
            body: None,
            convention: if layout.code == codes::MODULE_CODE_FUNCTION {
                operands[function::CONVENTION]
            } else {
                0
            },
            attribute_list: operands[layout.attributes],
            section: operands[layout.section],
            comdat: operands[layout.comdat],
            code: layout.code as u8,
            visibility: small(layout.visibility),
            storage_class: small(layout.storage_class),
            unnamed_address: small(layout.unnamed_address),
            is_definition: match layout.code {
                codes::MODULE_CODE_FUNCTION => operands[function::IS_DECLARATION] == 0,
                codes::MODULE_CODE_GLOBALVAR => operands[variable::INITIALIZER] != 0,
                _ => true,
            },
            is_externally_initialized: layout.code == codes::MODULE_CODE_GLOBALVAR
                && operands[variable::EXTERNALLY_INITIALIZED] != 0,
        })
    }
}

impl Index {
    #[inline]
    pub(super) fn symbol_record(&self, record: &Record) -> Fallible<SymbolRecord> {
        let layout = match record.code {
            codes::MODULE_CODE_GLOBALVAR => &codes::VARIABLE,
            codes::MODULE_CODE_FUNCTION => &codes::FUNCTION,
            codes::MODULE_CODE_ALIAS => &codes::ALIAS,
            _ => &codes::IFUNC,
        };
        let given = record.from(if self.has_string_table { 2 } else { 0 });
        // Intel's variables have two more operands.
        let known = layout.length + if self.producer.is_intel { 2 } else { 0 };
        if given.iter().skip(known).any(|&operand| operand != 0) {
            return Err(unknown(format!("a symbol with {} operands", given.len())));
        } else if given.iter().fold(0, |all, operand| all | operand) > u32::MAX.into() {
            return Err(damaged("an operand of a symbol is too large"));
        } else if given.len() <= layout.linkage {
            return Err(damaged("the record of a symbol is too short"));
        }
        let mut operands = [0; codes::NOWHERE + 2];
        for (slot, &operand) in operands.iter_mut().zip(given) {
            *slot = operand as u32;
        }
        Ok(SymbolRecord {
            layout,
            operands,
            length: given.len(),
        })
    }

    /// `record` is only a buffer.
    pub(super) fn symbol_record_again(
        &self,
        bytes: &[u8],
        entry: usize,
        record: &mut Record,
    ) -> Fallible<SymbolRecord> {
        Cursor::new(bytes, self.symbols[entry].start).record_again(&self.block, record)?;
        self.symbol_record(record)
    }
}
