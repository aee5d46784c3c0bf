//! The roots: what is needed from outside the module. Every pass and every query uses this one definition.

use super::{Aliases, UseGraph};
use crate::Options;
use crate::collections::{HashMap, IndexMap};
use crate::error::{Error, ErrorKind, suggestion};
use crate::glob::Globs;
use crate::gpu::marks::{Context, Headers, Mark, When};
use crate::gpu::roots::RootReason;
use crate::gpu::{self, sycl};
use crate::ir::{IdSet, Module, SymbolId, Value};
use crate::warning::{Warning, WarningKind};

#[derive(Default)]
pub struct Roots {
    /// Entry points come first.
    pub reasons: IndexMap<SymbolId, RootReason>,
    /// Every kernel and shader, root or not, defined or not.
    pub kernels: IdSet<SymbolId>,
    /// The kernels and shaders, and their aliases, that [`Options::entries`] leaves out.
    pub unchosen: IdSet<SymbolId>,
    /// Those of them that leave the used lists. One that the device may enqueue needs its row to outlive an optimizer.
    pub unlisted: IdSet<SymbolId>,
    /// Functions that are roots only if live code calls through a pointer.
    pub pointer_targets: Vec<SymbolId>,
    /// Whether the module has an entry point and is no library, so that nothing else will be linked to it.
    pub is_closed: bool,
    pub warnings: Vec<Warning>,
    claims: HashMap<SymbolId, Claim>,
}

/// What the module says of a definition that makes it a root.
#[derive(Clone, Copy)]
struct Claim {
    reason: RootReason,
    when: When,
    evidence: Evidence,
}

#[derive(Clone, Copy)]
enum Evidence {
    Header(&'static Mark),
    /// Named metadata, or a list such as `llvm.used`.
    Table(&'static str),
}

/// A symbol that is an entry point, unless the user chooses others.
struct Candidate {
    id: SymbolId,
    reason: RootReason,
    is_kept: bool,
    /// The kernel or shader that must be chosen for it to stay.
    kernel: Option<SymbolId>,
}

impl Roots {
    pub fn find(module: &Module, options: &Options) -> Result<Self, Error> {
        Self::with_entries(
            module,
            options,
            (!options.entries.is_empty()).then_some(&options.entries),
        )
    }

    /// The roots that remain whichever kernels are chosen.
    pub fn without_kernels(module: &Module, options: &Options) -> Result<Self, Error> {
        Self::with_entries(module, options, Some(&[]))
    }

    /// `entries` are the kernels that are chosen, unless all are.
    fn with_entries(module: &Module, options: &Options, entries: Option<&[String]>) -> Result<Self, Error> {
        let mut roots = Self {
            kernels: gpu::kernels::find(module),
            claims: claims(module, options),
            ..Self::default()
        };
        let candidates = roots.candidates(module, options);
        roots.add_entry_points(module, &candidates, entries)?;
        let has_entry_point = entries.is_some() || roots.entry_points(module).next().is_some();
        roots.is_closed = has_entry_point && !options.library;
        roots.add_marked(module, entries.is_none());
        roots.add_lists(module);
        for id in gpu::asm::in_module(module) {
            roots.add(id, RootReason::ModuleAsm);
        }
        if !roots.is_closed {
            roots.add_exported(module);
        }
        if !has_entry_point && !options.library && module.symbols.iter().any(|(_, symbol)| symbol.is_definition()) {
            roots.warnings.push(WarningKind::NoEntryPoint.saying(format!(
                "{} has no kernel or other entry point, so it is treated as a library and every exported symbol stays",
                module.name
            )));
        }
        Ok(roots)
    }

    fn add(&mut self, id: SymbolId, reason: RootReason) {
        self.reasons.entry(id).or_insert(reason);
    }

    pub fn contains(&self, id: SymbolId) -> bool {
        self.reasons.contains_key(&id)
    }

    /// The defined entry points, in the module's order.
    pub fn entry_points(&self, module: &Module) -> impl Iterator<Item = SymbolId> {
        let is_entry =
            |(id, reason): &(&SymbolId, &RootReason)| reason.is_entry_point() && module.symbols[**id].is_definition();
        self.reasons.iter().filter(is_entry).map(|(id, _)| *id)
    }

    /// Whether `id` is a kernel or a shader that stays only if it is chosen.
    pub fn is_choosable(&self, id: SymbolId) -> bool {
        self.claims.get(&id).is_some_and(|claim| claim.when == When::Chosen)
    }

    /// The mark that makes `id` a root, unless the reason says it all.
    pub fn describe_mark(&self, module: &Module, id: SymbolId) -> Option<String> {
        let claim = self.claims.get(&id)?;
        if self.reasons.get(&id) != Some(&claim.reason) || claim.reason == RootReason::Kernel {
            return None;
        }
        Some(match claim.evidence {
            Evidence::Header(mark) => mark.describe(module, id),
            Evidence::Table(name) => name.to_owned(),
        })
    }

    /// Whether every call of a function is a direct one in this module.
    pub fn knows_all_callers(&self, module: &Module, uses: &UseGraph, id: SymbolId) -> bool {
        let is_pointer_target = || module.has_string_attr(&module.symbols[id], sycl::REFERENCED_INDIRECTLY);
        (module.symbols[id].linkage.is_local() || self.is_closed)
            && !self.contains(id)
            && !self.kernels.contains(id)
            && !is_pointer_target()
            && !uses.is_address_taken(id)
    }

    /// Whether a row of a used list is that of a kernel that was not chosen.
    pub fn drops_row(&self, module: &Module, row: Value) -> bool {
        let member = module.pools.first_symbol(row);
        member.is_some_and(|id| self.unlisted.contains(id))
    }

    fn candidates(&mut self, module: &Module, options: &Options) -> Vec<Candidate> {
        let (aliases, keep) = (Aliases::new(module), Globs::new(&options.keep));
        let mut unmatched = vec![true; options.keep.len()];
        let mut candidates = Vec::new();
        for (id, symbol) in module.symbols.iter() {
            let mut is_kept = false;
            for pattern in keep.matching(module.name_of(id)) {
                unmatched[pattern] = false;
                is_kept = true;
            }
            let object = aliases.object(id);
            let kernel = self.is_choosable(object).then_some(object);
            let reason = match self.claims.get(&id).map(|claim| claim.reason) {
                Some(reason @ (RootReason::Kernel | RootReason::Shader)) => {
                    self.kernels.insert(id);
                    reason
                }
                _ if kernel.is_some() && !symbol.linkage.is_local() => RootReason::KernelAlias,
                _ if is_kept => RootReason::Kept,
                Some(RootReason::SyclExternal) => RootReason::SyclExternal,
                // A local alias is no entry point, but it leaves the used lists with its kernel.
                _ if kernel.is_some() => RootReason::Listed,
                _ => continue,
            };
            candidates.push(Candidate {
                id,
                reason,
                is_kept,
                kernel,
            });
        }
        for (pattern, _) in options.keep.iter().zip(unmatched).filter(|(_, unmatched)| *unmatched) {
            let message = format!("the keep pattern `{pattern}` matches no symbol");
            self.warnings
                .push(WarningKind::UnusedOption.saying(message).about("keep"));
        }
        candidates
    }

    fn add_entry_points(
        &mut self,
        module: &Module,
        candidates: &[Candidate],
        entries: Option<&[String]>,
    ) -> Result<(), Error> {
        let chosen = self.chosen(module, candidates, entries.unwrap_or_default())?;
        let mut enqueued = IdSet::default();
        if entries.is_some() {
            enqueued = gpu::ties::find(module).iter().map(|tie| tie.used).collect();
        }
        for &Candidate {
            id,
            reason,
            is_kept,
            kernel,
        } in candidates
        {
            if entries.is_some() && !is_kept && kernel.is_some_and(|kernel| !chosen.contains(kernel)) {
                self.unchosen.insert(id);
                if !enqueued.contains(id) {
                    self.unlisted.insert(id);
                }
            } else if reason.is_entry_point() {
                self.add(id, reason);
            }
        }
        Ok(())
    }

    /// The kernels that `entries` name.
    fn chosen(&self, module: &Module, candidates: &[Candidate], entries: &[String]) -> Result<IdSet<SymbolId>, Error> {
        let mut chosen = IdSet::default();
        for name in entries {
            let id = module.find_symbol(name);
            let position = id.and_then(|id| candidates.binary_search_by_key(&id, |candidate| candidate.id).ok());
            let may_be_kernel =
                |claim: &Claim| matches!(claim.reason, RootReason::RuntimeKernel | RootReason::UnknownConvention);
            match position.map(|position| &candidates[position]) {
                Some(entry) if entry.reason.is_entry_point() => _ = chosen.insert(entry.kernel.unwrap_or(entry.id)),
                _ if id.and_then(|id| self.claims.get(&id)).is_some_and(may_be_kernel) => {}
                _ => return Err(unknown_entry(module, name, candidates)),
            }
        }
        Ok(chosen)
    }

    fn add_marked(&mut self, module: &Module, has_all_kernels: bool) {
        let mut marked: Vec<(SymbolId, Claim)> = self.claims.iter().map(|(id, claim)| (*id, *claim)).collect();
        marked.sort_unstable_by_key(|(id, _)| *id);
        let mut unknown_conventions: IndexMap<String, Vec<SymbolId>> = IndexMap::default();
        for (id, claim) in marked {
            if self.unchosen.contains(id) || gpu::roots::root_list(module, id).is_some() {
                continue;
            }
            if claim.when == When::PointersAreCalled && !has_all_kernels {
                self.pointer_targets.push(id);
                continue;
            }
            self.add(id, claim.reason);
            if let (RootReason::UnknownConvention, Evidence::Header(mark)) = (claim.reason, claim.evidence) {
                unknown_conventions
                    .entry(mark.describe(module, id))
                    .or_default()
                    .push(id);
            }
        }
        for (convention, functions) in unknown_conventions {
            let others = if functions.len() > 1 {
                format!(", as are {} more", functions.len() - 1)
            } else {
                String::new()
            };
            self.warnings.push(WarningKind::UnknownConvention.saying(format!(
                "`{}` has the unknown calling convention `{convention}`; it may be a kernel, so it is kept{others}",
                module.display_symbol(functions[0])
            )));
        }
    }

    fn add_lists(&mut self, module: &Module) {
        for (id, symbol) in module.symbols.iter() {
            let (Some(list), Some(initializer)) = (gpu::roots::root_list(module, id), symbol.initializer()) else {
                continue;
            };
            let mut rows: Vec<Value> = module.pools.elements(initializer).iter().map(|row| row.value).collect();
            if rows.is_empty() {
                rows.push(initializer);
            } else if !gpu::roots::CONSTRUCTOR_LISTS.contains(&list) {
                rows.retain(|&row| !self.drops_row(module, row));
            }
            // A list that loses all its rows is not needed; LLVM refuses an empty `llvm.used`.
            if !rows.is_empty() {
                self.add(id, RootReason::Toolchain);
            }
            for member in rows.iter().flat_map(|&row| module.pools.symbols_in(row)) {
                self.add(member, RootReason::Listed);
                let claim = Claim {
                    reason: RootReason::Listed,
                    when: When::Always,
                    evidence: Evidence::Table(list),
                };
                self.claims.entry(member).or_insert(claim);
            }
        }
    }

    fn add_exported(&mut self, module: &Module) {
        for (id, symbol) in module.symbols.iter() {
            let is_exported = symbol.is_definition() && !symbol.linkage.is_discardable();
            if is_exported && !self.unchosen.contains(id) && gpu::roots::root_list(module, id).is_none() {
                self.add(id, RootReason::Exported);
            }
        }
    }
}

/// The definitions that their headers or the module's tables mark.
fn claims(module: &Module, options: &Options) -> HashMap<SymbolId, Claim> {
    let context = Context {
        is_openmp_device: gpu::roots::is_openmp_device(module),
        sycl_external: options.sycl_external,
    };
    let (mut headers, mut claims) = (Headers::new(module), HashMap::default());
    for (id, _) in module.symbols.iter().filter(|(_, symbol)| symbol.is_definition()) {
        if let Some(mark) = headers.of(id).mark(context) {
            claims.insert(
                id,
                Claim {
                    reason: mark.reason,
                    when: mark.when,
                    evidence: Evidence::Header(mark),
                },
            );
        }
    }
    for listing in gpu::tables::listings(module) {
        if !module.symbols[listing.id].is_definition() {
            continue;
        }
        let listed = Claim {
            reason: listing.reason,
            when: listing.when,
            evidence: Evidence::Table(listing.mark),
        };
        let claim = claims.entry(listing.id).or_insert(listed);
        // A table makes a kernel of any function but one that the runtime launches itself.
        let is_launched = matches!(
            claim.reason,
            RootReason::RuntimeKernel | RootReason::Kernel | RootReason::Shader
        );
        if listed.reason.is_entry_point() && !is_launched {
            *claim = listed;
        }
    }
    claims
}

fn unknown_entry(module: &Module, name: &str, candidates: &[Candidate]) -> Error {
    let message = if module
        .find_symbol(name)
        .is_some_and(|id| module.symbols[id].is_definition())
    {
        format!("the entry `{name}` is not a kernel")
    } else {
        let entry_points = candidates.iter().filter(|candidate| candidate.reason.is_entry_point());
        let near = suggestion(name, entry_points.map(|candidate| module.display_symbol(candidate.id)));
        format!("the entry `{name}` is not a kernel that {} defines{near}", module.name)
    };
    Error::new(ErrorKind::Argument, message).about("entries")
}
