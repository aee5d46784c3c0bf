//! Chooses the symbols to read: some that are asked for, and all that those refer to.
//!
//! What a body refers to shows only when it is decoded, so each symbol is built as it is selected.

use std::sync::Arc;

use super::file::Bitcode;
use super::index::Index;
use super::reader::Reader;
use crate::bitcode::fault::{Fallible, Fault};
use crate::error::Error;
use crate::ir::{Arena, DebugDetail, DefinedTypes, Depth, Id, Mention, Mentions, Module, SymbolId, Value, Visit};

/// Reports the names that the text of some assembly may refer to.
type AsmNames = fn(&[u8], &mut dyn FnMut(&[u8]));

pub struct Selector<'a> {
    bitcode: &'a Bitcode<'a>,
    index: &'a Index,
    asm_names: AsmNames,
    debug_detail: DebugDetail,
    depths: Vec<Depth>,
    /// The symbols whose references are yet to be followed.
    pending: Vec<usize>,
    /// The symbols that code, data or assembly uses, and that are yet to be asked about.
    used: Vec<usize>,
    wanted_tables: Vec<bool>,
    /// How deeply the members of each comdat have been selected.
    comdat_depths: Vec<Depth>,
    /// What has been built since a module was last handed out.
    work: Option<Work<'a>>,
    fault: Option<Box<Fault>>,
}

struct Work<'a> {
    reader: Reader<'a>,
    depths: Vec<Depth>,
    tables: Vec<bool>,
}

impl<'a> Bitcode<'a> {
    pub fn name_of<'i>(&'i self, index: &'i Index, entry: usize) -> &'i [u8] {
        index.name_of(self.bytes(), entry)
    }

    pub fn find(&self, index: &Index, name: &[u8]) -> Option<usize> {
        index.find(self.bytes(), name)
    }

    pub fn display(&self, index: &Index, entry: usize) -> String {
        index.display(self.bytes(), entry)
    }

    pub fn read_all(&self, threads: usize) -> Result<Module, Error> {
        // Where that gives up, one thread reads it, so a message never depends on which fault was met first.
        if let Ok(module) = super::whole::read(self.bytes(), self.index()?, threads) {
            return Ok(Module {
                name: self.name.clone(),
                ..module
            });
        }
        let mut selector = Selector::new(self, self.index()?, |_, _| {});
        selector.depths.fill(Depth::Whole);
        selector.wanted_tables.fill(true);
        selector.read()
    }
}

impl<'a> Selector<'a> {
    pub fn new(bitcode: &'a Bitcode<'a>, index: &'a Index, asm_names: AsmNames) -> Self {
        let mut used = Vec::new();
        for &text in index.base.asm.iter().flat_map(|asm| &asm.texts) {
            asm_names(&index.base.pools[text], &mut |name| {
                used.extend(bitcode.find(index, name))
            });
        }
        Self {
            bitcode,
            index,
            asm_names,
            debug_detail: DebugDetail::All,
            depths: vec![Depth::Skipped; index.symbols.len()],
            pending: Vec::new(),
            used,
            wanted_tables: vec![false; index.metadata.named.len()],
            comdat_depths: vec![Depth::Skipped; index.comdats.len()],
            work: None,
            fault: None,
        }
    }

    pub fn depth(&self, entry: usize) -> Depth {
        self.depths[entry]
    }

    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    pub fn limit_debug_info(&mut self, detail: DebugDetail) {
        self.debug_detail = detail;
        self.work().reader.debug_detail = detail;
    }

    pub fn skip_type_definitions(&mut self, types: Arc<DefinedTypes>) {
        self.work().reader.defined_elsewhere = Some(types);
    }

    pub fn need(&mut self, entry: usize, depth: Depth) {
        if depth > self.depths[entry] {
            self.depths[entry] = depth;
            self.pending.push(entry);
        }
    }

    pub fn need_without_uses(&mut self, entry: usize) {
        self.depths[entry] = Depth::Whole;
        let earlier = std::mem::take(&mut self.used);
        let outcome = self.follow(entry);
        for used in std::mem::replace(&mut self.used, earlier) {
            self.need(used, Depth::Header);
        }
        self.fault = self.fault.take().or(outcome.err());
    }

    pub fn need_tables(&mut self, is_wanted: fn(&[u8]) -> bool) {
        for (position, list) in self.index.metadata.named.iter().enumerate() {
            if !self.wanted_tables[position] && is_wanted(&list.name) && self.fault.is_none() {
                self.wanted_tables[position] = true;
                self.fault = self.work().table(position).err();
            }
        }
    }

    /// Follows all references. A fault ends that, and [`Self::read`] reports it.
    pub fn close_with(&mut self, on_use: &mut dyn FnMut(usize) -> Depth) {
        while self.fault.is_none() {
            if let Some(named) = self.work.as_mut().and_then(|work| work.reader.named_in_metadata.pop()) {
                self.need(named.index(), Depth::Header);
            } else if let Some(used) = self.used.pop() {
                if self.depths[used] != Depth::Whole {
                    self.need(used, on_use(used));
                }
            } else if let Some(entry) = self.pending.pop() {
                self.fault = self.follow(entry).err();
            } else {
                return;
            }
        }
    }

    fn work(&mut self) -> &mut Work<'a> {
        self.work.get_or_insert_with(|| {
            let mut reader = Reader::new(self.bitcode.bytes(), self.index, false);
            reader.module.symbols = Arena::with_holes(self.depths.len());
            reader.debug_detail = self.debug_detail;
            Work {
                reader,
                depths: vec![Depth::Skipped; self.depths.len()],
                tables: vec![false; self.wanted_tables.len()],
            }
        })
    }

    /// Builds a symbol, and notes what it refers to.
    fn follow(&mut self, entry: usize) -> Fallible {
        let (depth, raw) = (self.depths[entry], &self.index.symbols[entry]);
        if !self.work().symbol(entry, depth)? {
            return Ok(());
        }
        if let Some(comdat) = raw.comdat()
            && self.comdat_depths[comdat] < depth
        {
            self.comdat_depths[comdat] = depth;
            self.note_uses(depth, self.index.comdats[comdat].members.clone());
        }
        let Self {
            bitcode,
            index,
            asm_names,
            ..
        } = *self;
        let (module, mut used) = (&self.work().reader.module, Vec::new());
        let mut mentions = Mentions::new(&module.pools, |mention| match mention {
            Mention::Symbol(id) => used.push(id.index()),
            Mention::Asm(text) => asm_names(&module.pools[text], &mut |name| used.extend(bitcode.find(index, name))),
            _ => {}
        });
        let symbol = &module.symbols[SymbolId::from_index(entry)];
        match symbol.function() {
            None => mentions.symbol(symbol),
            Some(function) => {
                mentions.attrs(&symbol.properties);
                for operand in function
                    .operands
                    .iter()
                    .filter(|operand| matches!(operand.value, Value::Symbol(_) | Value::Constant(_)))
                {
                    mentions.value(&operand.value);
                }
            }
        }
        // A plain value in a debug record is no piece of metadata, so the reader has not noted it.
        let mut in_records = Vec::new();
        for operand in symbol.function().into_iter().flat_map(|function| &function.operands) {
            if let Some(crate::ir::Constant::AsMetadata(inner)) = module.pools.as_constant(operand.value)
                && inner.value.as_local().is_none()
            {
                in_records.extend(module.pools.symbols_in(inner.value).into_iter().map(Id::index));
            }
        }
        self.note_uses(Depth::Header, in_records);
        self.note_uses(depth, used);
        Ok(())
    }

    fn note_uses(&mut self, depth_of_user: Depth, used: Vec<usize>) {
        if depth_of_user == Depth::Whole {
            self.used.extend(used);
        } else {
            used.into_iter().for_each(|entry| self.need(entry, Depth::Header));
        }
    }

    /// The module of what is selected. A symbol's id in it is its position in the file.
    pub fn read(&mut self) -> Result<Module, Error> {
        let mut module = self.build().map_err(|fault| self.bitcode.error(*fault))?;
        module.name.clone_from(&self.bitcode.name);
        Ok(module)
    }

    fn build(&mut self) -> Fallible<Module> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        self.work();
        let mut work = self.work.take().expect("it has just been made");
        for (entry, &depth) in self.depths.iter().enumerate() {
            work.symbol(entry, depth)?;
        }
        for position in (0..self.wanted_tables.len()).filter(|&position| self.wanted_tables[position]) {
            work.table(position)?;
        }
        work.reader.finish()
    }
}

impl Work<'_> {
    /// Returns whether the symbol had to be built.
    fn symbol(&mut self, entry: usize, depth: Depth) -> Fallible<bool> {
        if self.depths[entry] >= depth {
            return Ok(false);
        }
        self.depths[entry] = depth;
        let symbol = self.reader.symbol(entry, depth)?;
        self.reader.module.fill_symbol(SymbolId::from_index(entry), symbol);
        Ok(true)
    }

    fn table(&mut self, position: usize) -> Fallible {
        if std::mem::replace(&mut self.tables[position], true) {
            Ok(())
        } else {
            self.reader.table(position)
        }
    }
}
