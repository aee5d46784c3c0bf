//! One module on its way to a dialect. Every rewrite gets one, and edits the module and reports through it.

use super::builder::Builder;
use super::name::Dialect;
use super::substitution::substitute;
use super::survey::Survey;
use super::walks::SYMBOLS_PER_JOB;
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::error::{Error, ErrorKind};
use crate::gpu::families::Family;
use crate::gpu::libnvvm;
use crate::gpu::roots::is_reserved;
use crate::ir::{
    Architecture, Attachment, Attr, AttrList, Function, Id, IdSet, Inst, InstId, LocalId, Mapping, Module,
    NEWEST_RELEASE, Pools, Symbol, SymbolId,
};
use crate::llvm::Releases;
use crate::parallel;
use crate::warning::{Warning, WarningKind};

pub type Outcome = Result<(), Error>;

pub struct Conversion<'m> {
    pub module: &'m mut Module,
    /// What the module held before any rewrite.
    pub survey: Survey,
    pub dialect: Dialect,
    /// The release to write for. It is that of `dialect`, except that `nvvm-20` reads only LLVM 19 in full.
    pub release: u8,
    /// The releases that the module may come from. Bitcode states one; a text only rules some out.
    pub source: Releases,
    /// Whether libNVVM's rules apply. Unlike `dialect.is_nvvm`, it is false for a target that libNVVM does not compile.
    pub is_for_libnvvm: bool,
    /// Whether the module was written for libNVVM, and so keeps the meaning that it has there.
    pub is_from_libnvvm: bool,
    /// Whether the module is one of a link's inputs.
    pub is_linked_later: bool,
    pub threads: usize,
    /// The index of the first symbol that a rewrite has made.
    first_new_symbol: usize,
    warnings: Vec<Warning>,
    lost_debug_info: IndexSet<String>,
}

/// Something that the target dialect cannot say, for an error.
pub struct Unsupported {
    what: String,
    remark: String,
}

impl Unsupported {
    pub fn since(release: u8, what: impl Into<String>) -> Self {
        let remark = if release > NEWEST_RELEASE {
            format!("; it is newer than LLVM {NEWEST_RELEASE}")
        } else {
            format!("; the first release that has it is LLVM {release}")
        };
        Self {
            what: what.into(),
            remark,
        }
    }

    pub fn until(release: u8, what: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            remark: format!("; the last release that has it is LLVM {release}"),
        }
    }

    /// What the tables of no release have.
    pub fn unknown(what: impl Into<String>) -> Self {
        let reason = format!("no release up to LLVM {NEWEST_RELEASE} has it");
        Self::because(what, &reason)
    }

    /// What libNVVM refuses, though LLVM has it.
    pub fn in_libnvvm(what: impl Into<String>) -> Self {
        Self::because(what, "libNVVM does not support it")
    }

    pub fn because(what: impl Into<String>, reason: &str) -> Self {
        Self {
            what: what.into(),
            remark: format!("; {reason}"),
        }
    }
}

/// Some instructions of one function, in order.
pub struct Found {
    pub function: SymbolId,
    pub insts: Vec<InstId>,
}

impl<'m> Conversion<'m> {
    pub fn new(module: &'m mut Module, survey: Survey, source: Releases, dialect: Dialect, threads: usize) -> Self {
        Self {
            first_new_symbol: module.symbols.bound(),
            is_from_libnvvm: libnvvm::is_written_for(module),
            module,
            survey,
            dialect,
            release: dialect.release,
            source,
            is_for_libnvvm: dialect.is_nvvm,
            is_linked_later: false,
            threads,
            warnings: Vec::new(),
            lost_debug_info: IndexSet::default(),
        }
    }

    /// Returns the warnings, with one for the library functions that rewrites declared and one for lost debug info.
    pub fn finish(mut self) -> Vec<Warning> {
        let module = &*self.module;
        let added = module
            .symbols
            .iter()
            .filter(|(id, symbol)| id.index() >= self.first_new_symbol && !symbol.is_definition());
        let needed = added.filter(|(id, _)| !is_reserved(module.name_of(*id)));
        let needed = Vec::from_iter(needed.map(|(id, _)| format!("`{}`", module.display_symbol(id)))).join(", ");
        if !needed.is_empty() {
            self.warn(format!(
                "{} lacks some intrinsics, so the target's math library must now give: {needed}",
                self.dialect
            ));
        }
        if !self.lost_debug_info.is_empty() {
            let lost = Vec::from_iter(std::mem::take(&mut self.lost_debug_info)).join(", ");
            self.warn(format!(
                "{} cannot say all of the debug info, so this was dropped: {lost}",
                self.dialect
            ));
        }
        self.warnings
    }

    pub fn may_be_older_than(&self, release: u8) -> bool {
        self.source.first < release
    }

    /// Whether the module may come from `release` or a later one.
    pub fn may_be_since(&self, release: u8) -> bool {
        self.source.last >= release
    }

    /// The release whose meaning counts where no rewrite is right for all that the module may come from. A text that
    /// the target could have written thus means what the target makes of it.
    pub fn nearest_source(&self) -> u8 {
        self.source.nearest_to(self.release)
    }

    pub fn architecture(&self) -> Architecture {
        self.module.triple().architecture
    }

    /// A rewrite calls this if it adds or removes what a later row looks for in the survey.
    pub fn survey_again(&mut self) {
        self.survey = Survey::of(self.module, self.threads);
    }

    /// The functions, defined or declared, that `is_wanted` picks.
    pub fn functions(&self, is_wanted: impl Fn(&Module, &Symbol) -> bool) -> Vec<SymbolId> {
        let mut functions = Vec::new();
        for (id, symbol) in self.module.symbols.iter() {
            if symbol.function().is_some() && is_wanted(self.module, symbol) {
                functions.push(id);
            }
        }
        functions
    }

    /// Lets `edit` change the attributes of some functions.
    pub fn edit_attrs(&mut self, functions: &[SymbolId], edit: impl Fn(&mut AttrList)) {
        if !functions.is_empty() {
            self.module.edit_attrs(functions, edit);
            remove_unused_groups(self.module);
            self.survey_again();
        }
    }

    /// Takes the attributes that `is_unwanted` picks from wherever they stand.
    pub fn remove_attrs(&mut self, is_unwanted: impl Fn(&Pools, Attr) -> bool) {
        let pools = &self.module.pools;
        if self.survey.attributes(pools).any(|(_, attr)| is_unwanted(pools, attr)) {
            substitute(self.module, WithoutAttrs(is_unwanted), self.threads);
            self.survey_again();
        }
    }

    pub fn warn(&mut self, message: String) {
        self.warnings.push(WarningKind::Dialect.saying(message));
    }

    /// Notes a kind of debug info for the one warning that lists them all.
    pub fn lose_debug_info(&mut self, what: impl Into<String>) {
        self.lost_debug_info.insert(what.into());
    }

    /// The error for something that `user` has, or else the module itself.
    pub fn refusal(&self, user: Option<SymbolId>, unsupported: Unsupported) -> Error {
        let line = user
            .and_then(|id| self.module.symbols.get(id))
            .map_or(0, |symbol| symbol.line);
        self.refusal_at(line, user, unsupported)
    }

    fn refusal_at(&self, line: u32, user: Option<SymbolId>, Unsupported { what, remark }: Unsupported) -> Error {
        let user = user.filter(|&id| self.module.symbols.get(id).is_some());
        let place = user.map_or(String::new(), |id| {
            format!(", which `@{}` has", self.module.display_symbol(id))
        });
        let message = format!("{} cannot say {what}{place}{remark}", self.dialect);
        self.module.error_at(line, ErrorKind::Unsupported, message)
    }

    /// The instructions that `is_wanted` picks, by function.
    pub fn find(&self, is_wanted: impl Fn(&Module, &Function, &Inst) -> bool + Sync) -> Vec<Found> {
        let module = &*self.module;
        let ids = module.symbols.ids();
        let search = |job: &[SymbolId]| {
            let mut found = Vec::new();
            for &id in job {
                let Some(body) = module.symbols[id].body() else {
                    continue;
                };
                let wanted = body.iter().filter(|(_, inst)| is_wanted(module, body, inst));
                let insts: Vec<InstId> = wanted.map(|(id, _)| id).collect();
                if !insts.is_empty() {
                    found.push(Found { function: id, insts });
                }
            }
            found
        };
        parallel::map(self.threads, ids.chunks(SYMBOLS_PER_JOB).collect(), search)
            .into_iter()
            .flatten()
            .collect()
    }

    /// Lets `edit` work on each instruction that `is_wanted` picks. What it builds goes ahead of that instruction.
    pub fn edit_each(
        &mut self,
        is_wanted: impl Fn(&Module, &Function, &Inst) -> bool + Sync,
        mut edit: impl FnMut(&mut Builder, InstId) -> Result<(), Unsupported>,
    ) -> Outcome {
        let (release, family) = (self.release, Family::of(self.module));
        for Found { function, insts } in self.find(is_wanted) {
            let mut new_attachments = HashMap::default();
            let failure = self.module.edit(function, |editor| {
                let mut builder = Builder::new(editor, release, family);
                for id in insts {
                    builder.move_before(id);
                    if let Err(unsupported) = edit(&mut builder, id) {
                        return Some((builder.editor.inst(id).line, unsupported));
                    }
                }
                new_attachments = builder.into_attachments();
                None
            });
            if let Some((line, unsupported)) = failure.flatten() {
                return Err(self.refusal_at(line, Some(function), unsupported));
            }
            if let Some(body) = self.module.symbols[function].function_mut() {
                attach(body, &new_attachments);
            }
        }
        Ok(())
    }
}

struct WithoutAttrs<F>(F);

impl<F: Fn(&Pools, Attr) -> bool> Mapping for WithoutAttrs<F> {
    fn attrs(&mut self, attrs: &mut Vec<Attr>, pools: &mut Pools) {
        attrs.retain(|&attr| !self.0(pools, attr));
    }
}

fn remove_unused_groups(module: &mut Module) {
    let mut lists = IdSet::default();
    for (_, symbol) in module.symbols.iter() {
        lists.insert(symbol.attrs());
        for inst in symbol.function().iter().flat_map(|function| &function.insts) {
            lists.insert(inst.attrs);
        }
    }
    let used: HashSet<Attr> = lists.iter().flat_map(|list| &module.pools[list]).copied().collect();
    module.groups.retain(|&number, _| used.contains(&Attr::Group(number)));
}

/// Adds metadata to the instructions that define some locals.
fn attach(function: &mut Function, new_attachments: &HashMap<LocalId, Vec<Attachment>>) {
    if new_attachments.is_empty() {
        return;
    }
    for position in 0..function.insts.len() {
        let inst = function.insts[position];
        if let Some(added) = inst.result.and_then(|result| new_attachments.get(&result)) {
            function.insts[position].attachments =
                function.add_attachments(&[function.attachments(&inst), added].concat());
        }
    }
}
