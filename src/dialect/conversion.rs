//! One module on its way to a dialect. Every rewrite gets one, and edits the module and reports through it.

use super::builder::Builder;
use super::name::Dialect;
use super::survey::Survey;
use super::walks::SYMBOLS_PER_JOB;
use crate::collections::{HashMap, IndexSet};
use crate::error::{Error, ErrorKind};
use crate::gpu::families::Family;
use crate::gpu::roots::is_reserved;
use crate::ir::{Attachment, Function, Id, Inst, InstId, LocalId, Module, NEWEST_RELEASE, SymbolId};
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
    /// The release that the module is known to come from, or else the oldest that it can come from.
    pub source_release: u8,
    /// Whether libNVVM's rules apply. Unlike `dialect.is_nvvm`, it is false for a target that libNVVM does not compile.
    pub is_for_libnvvm: bool,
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
    pub fn new(module: &'m mut Module, survey: Survey, source_release: u8, dialect: Dialect, threads: usize) -> Self {
        Self {
            first_new_symbol: module.symbols.bound(),
            module,
            survey,
            dialect,
            release: dialect.release,
            source_release,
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
        self.source_release < release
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
