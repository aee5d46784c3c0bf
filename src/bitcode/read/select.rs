//! Chooses the symbols to read: some that are asked for, and all that those refer to.
//!
//! What a body refers to shows only when it is decoded, so each symbol is built as it is selected.

use std::sync::Arc;

use super::file::Bitcode;
use super::index::Index;
use super::part::{AsmNames, Part, References, Setting};
use crate::bitcode::fault::{Fallible, Fault};
use crate::error::Error;
use crate::ir::{DebugDetail, DefinedTypes, Depth, Module};

pub struct Selector<'a> {
    bitcode: &'a Bitcode<'a>,
    setting: Setting<'a>,
    depths: Vec<Depth>,
    /// The symbols whose references are yet to be followed.
    pending: Vec<usize>,
    /// The symbols that code, data or assembly uses, and that are yet to be asked about.
    used: Vec<usize>,
    wanted_tables: Vec<bool>,
    /// How deeply the members of each comdat have been selected.
    comdat_depths: Vec<Depth>,
    /// What has been built since a module was last handed out.
    part: Option<Part<'a>>,
    fault: Option<Box<Fault>>,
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
        let index = self.index()?;
        // Of several faults, that of the first run is reported, whichever thread meets one first.
        let module = super::whole::read(self.bytes(), index, threads).map_err(|fault| self.error(*fault))?;
        Ok(Module {
            name: self.name.clone(),
            ..module
        })
    }
}

impl<'a> Selector<'a> {
    pub fn new(bitcode: &'a Bitcode<'a>, index: &'a Index, asm_names: AsmNames, threads: usize) -> Self {
        let mut used = Vec::new();
        for &text in index.base.asm.iter().flat_map(|asm| &asm.texts) {
            asm_names(&index.base.pools[text], &mut |name| {
                used.extend(bitcode.find(index, name))
            });
        }
        Self {
            bitcode,
            setting: Setting {
                bytes: bitcode.bytes(),
                index,
                asm_names,
                debug_detail: DebugDetail::All,
                defined_elsewhere: None,
                threads,
            },
            depths: vec![Depth::Skipped; index.symbols.len()],
            pending: Vec::new(),
            used,
            wanted_tables: vec![false; index.metadata.named.len()],
            comdat_depths: vec![Depth::Skipped; index.comdats.len()],
            part: None,
            fault: None,
        }
    }

    pub fn depth(&self, entry: usize) -> Depth {
        self.depths[entry]
    }

    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    /// This and the next must come before anything is asked for.
    pub fn limit_debug_info(&mut self, detail: DebugDetail) {
        self.setting.debug_detail = detail;
    }

    pub fn skip_type_definitions(&mut self, types: Arc<DefinedTypes>) {
        self.setting.defined_elsewhere = Some(types);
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
        self.follow(vec![entry]);
        for used in std::mem::replace(&mut self.used, earlier) {
            self.need(used, Depth::Header);
        }
    }

    pub fn need_tables(&mut self, is_wanted: fn(&[u8]) -> bool) {
        for (position, list) in self.setting.index.metadata.named.iter().enumerate() {
            if !self.wanted_tables[position] && is_wanted(&list.name) && self.fault.is_none() {
                self.wanted_tables[position] = true;
                let outcome = self.part().read_table(position);
                self.note(outcome);
            }
        }
    }

    /// Follows all references. A fault ends that, and [`Self::read`] reports it.
    pub fn close_with(&mut self, on_use: &mut dyn FnMut(usize) -> Depth) {
        while self.fault.is_none() {
            while let Some(used) = self.used.pop() {
                if self.depths[used] != Depth::Whole {
                    self.need(used, on_use(used));
                }
            }
            if self.pending.is_empty() && !self.part.as_ref().is_some_and(Part::has_unbuilt_nodes) {
                return;
            }
            let wave = std::mem::take(&mut self.pending);
            self.follow(wave);
        }
    }

    fn part(&mut self) -> &mut Part<'a> {
        self.part.get_or_insert_with(|| Part::new(self.setting.clone()))
    }

    /// Those of `entries` that have not been built as deeply as they are selected.
    fn unbuilt(&self, entries: impl IntoIterator<Item = usize>) -> Vec<(usize, Depth)> {
        let built = |entry: usize| self.part.as_ref().map_or(Depth::Skipped, |part| part.depth(entry));
        let selected = entries.into_iter().map(|entry| (entry, self.depths[entry]));
        selected.filter(|&(entry, depth)| built(entry) < depth).collect()
    }

    /// Builds some symbols, and notes what they refer to.
    fn follow(&mut self, mut entries: Vec<usize>) {
        if self.fault.is_some() {
            return;
        }
        entries.sort_unstable();
        entries.dedup();
        let (index, wave) = (self.setting.index, self.unbuilt(entries));
        let outcome = self.part().read_wave(&wave);
        self.note(outcome);
        for (entry, depth) in wave {
            let Some(comdat) = index.symbols[entry]
                .comdat()
                .filter(|&comdat| self.comdat_depths[comdat] < depth)
            else {
                continue;
            };
            self.comdat_depths[comdat] = depth;
            let members = &index.comdats[comdat].members;
            if depth == Depth::Whole {
                self.used.extend(members);
            } else {
                members.iter().for_each(|&member| self.need(member, Depth::Header));
            }
        }
    }

    fn note(&mut self, outcome: Fallible<References>) {
        match outcome {
            Ok(References { used, named }) => {
                self.used.extend(used);
                named.into_iter().for_each(|entry| self.need(entry, Depth::Header));
            }
            Err(fault) => self.fault = Some(fault),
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
        let wave = self.unbuilt(0..self.depths.len());
        let mut part = self.part.take().unwrap_or_else(|| Part::new(self.setting.clone()));
        part.read_wave(&wave)?;
        for position in (0..self.wanted_tables.len()).filter(|&position| self.wanted_tables[position]) {
            part.read_table(position)?;
        }
        part.finish()
    }
}
