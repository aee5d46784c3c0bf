//! The roots: what is needed from outside the module. Every pass and every query uses this one definition.

use super::{Aliases, UseGraph};
use crate::Options;
use crate::error::{Error, ErrorKind, suggestion};
use crate::glob::Globs;
use crate::gpu::{self, sycl};
use crate::hash::IndexMap;
use crate::ir::{IdSet, Module, SymbolId, Value};
use crate::warning::{Warning, WarningKind};

/// Why a symbol is a root. Where several reasons hold, the one that is listed first here is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RootReason {
    /// It is a kernel.
    Kernel,
    /// It is an exported alias of a kernel.
    KernelAlias,
    /// [`Options::keep`] names it.
    Kept,
    /// It is `SYCL_EXTERNAL`, and [`Options::sycl_external`] is set.
    SyclExternal,
    /// It is marked as a target of calls through pointers.
    CalledIndirectly,
    /// The host looks the variable up by name.
    HostVariable,
    /// It is a member of `llvm.used`, a constructor list or the like.
    Listed,
    /// It is such a list, or another variable that the toolchain reads.
    Toolchain,
    /// Module-level assembly names it.
    ModuleAsm,
    /// It is visible to other modules, and this one is a library.
    Exported,
}

impl RootReason {
    /// The reason as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::KernelAlias => "kernel alias",
            Self::Kept => "kept",
            Self::SyclExternal => "sycl external",
            Self::CalledIndirectly => "called indirectly",
            Self::HostVariable => "host variable",
            Self::Listed => "listed",
            Self::Toolchain => "toolchain",
            Self::ModuleAsm => "module asm",
            Self::Exported => "exported",
        }
    }

    /// Whether such a root is an entry point, which makes its module a closed world.
    pub fn is_entry_point(self) -> bool {
        matches!(self, Self::Kernel | Self::KernelAlias | Self::Kept | Self::SyclExternal)
    }
}

pub struct Roots {
    pub reasons: IndexMap<SymbolId, RootReason>,
    /// Every kernel, root or not, defined or not.
    pub kernels: IdSet<SymbolId>,
    /// The kernels, and their aliases, that [`Options::entries`] leaves out.
    pub unchosen: IdSet<SymbolId>,
    /// Functions that are roots only if live code calls through a pointer.
    pub pointer_targets: Vec<SymbolId>,
    /// Whether the module has an entry point and is no library, so that nothing else will be linked to it.
    pub is_closed: bool,
    pub warnings: Vec<Warning>,
}

impl Roots {
    pub fn find(module: &Module, options: &Options) -> Result<Self, Error> {
        Self::with_entries(module, options, (!options.entries.is_empty()).then_some(&options.entries))
    }

    /// The roots that remain whichever kernels are chosen.
    pub fn without_kernels(module: &Module, options: &Options) -> Result<Self, Error> {
        Self::with_entries(module, options, Some(&[]))
    }

    /// `entries` are the kernels that are chosen, unless all are.
    fn with_entries(module: &Module, options: &Options, entries: Option<&[String]>) -> Result<Self, Error> {
        let (reasons, unchosen, pointer_targets, warnings) = Default::default();
        let kernels = gpu::kernels::find(module);
        let mut roots = Self { reasons, kernels, unchosen, pointer_targets, is_closed: false, warnings };
        roots.add_entry_points(module, options, entries)?;
        let has_entry_point = entries.is_some() || roots.entry_points(module).next().is_some();
        roots.is_closed = has_entry_point && !options.library;
        roots.add_marked(module, entries.is_none());
        if !roots.is_closed {
            for (id, symbol) in module.symbols.iter() {
                let is_exported = symbol.is_definition() && !symbol.linkage.is_discardable();
                if is_exported && !roots.unchosen.contains(id) && gpu::roots::root_list(module, id).is_none() {
                    roots.add(id, RootReason::Exported);
                }
            }
        }
        if !has_entry_point && !options.library && module.symbols.iter().any(|(_, symbol)| symbol.is_definition()) {
            roots.warnings.push(WarningKind::NoEntryPoint.saying(format!(
                "{} has no kernel or other entry point, so it is treated as a library and every exported symbol stays; \
                 name an entry point with --keep NAME, or give --library",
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
    pub fn drops_row(&self, module: &Module, list: &str, row: Value) -> bool {
        gpu::roots::USED_LISTS.contains(&list)
            && module.pools.first_symbol(row).is_some_and(|id| self.unchosen.contains(id))
    }

    fn add_entry_points(
        &mut self,
        module: &Module,
        options: &Options,
        entries: Option<&[String]>,
    ) -> Result<(), Error> {
        let aliases = Aliases::new(module);
        let kernel_behind = |id: SymbolId| {
            let target = aliases.object(id);
            (self.kernels.contains(target) && module.symbols[target].is_definition()).then_some(target)
        };
        let keep = Globs::new(&options.keep);
        let mut unmatched = vec![true; options.keep.len()];
        let mut found = Vec::new();
        for (id, symbol) in module.symbols.iter() {
            let is_kept = keep.matching(module.name_of(id)).map(|pattern| unmatched[pattern] = false).count() > 0;
            let reason = match kernel_behind(id) {
                Some(kernel) if kernel == id => Some(RootReason::Kernel),
                Some(_) if !symbol.linkage.is_local() => Some(RootReason::KernelAlias),
                _ if is_kept => Some(RootReason::Kept),
                _ => (options.sycl_external && sycl::is_external(module, id)).then_some(RootReason::SyclExternal),
            };
            found.push((id, reason, is_kept, kernel_behind(id)));
        }

        let is_entry: IdSet<SymbolId> = found.iter().filter(|entry| entry.1.is_some()).map(|entry| entry.0).collect();
        let mut chosen = IdSet::default();
        for name in entries.unwrap_or_default() {
            let id = module.find_symbol(name).filter(|&id| is_entry.contains(id));
            chosen.insert(
                id.map(|id| kernel_behind(id).unwrap_or(id)).ok_or_else(|| unknown_entry(module, name, &is_entry))?,
            );
        }
        for (id, reason, is_kept, kernel) in found {
            if entries.is_some() && !is_kept && kernel.is_some_and(|kernel| !chosen.contains(kernel)) {
                self.unchosen.insert(id);
            } else if let Some(reason) = reason {
                self.add(id, reason);
            }
        }
        let unmatched = options.keep.iter().zip(unmatched).filter(|(_, unmatched)| *unmatched);
        self.warnings.extend(
            unmatched
                .map(|(pattern, _)| WarningKind::UnusedOption.saying(format!("--keep `{pattern}` matches no symbol"))),
        );
        Ok(())
    }

    fn add_marked(&mut self, module: &Module, has_all_kernels: bool) {
        let in_openmp_device = gpu::roots::is_openmp_device(module);
        for (id, symbol) in module.symbols.iter().filter(|(_, symbol)| symbol.is_definition()) {
            let is_pointer_target = module.has_string_attr(symbol, sycl::REFERENCED_INDIRECTLY);
            if self.unchosen.contains(id) {
                continue;
            } else if module.has_string_attr(symbol, sycl::INDIRECTLY_CALLABLE) || is_pointer_target && has_all_kernels
            {
                self.add(id, RootReason::CalledIndirectly);
            } else if is_pointer_target {
                self.pointer_targets.push(id);
            }
            if gpu::roots::is_host_variable(module, symbol, in_openmp_device) {
                self.add(id, RootReason::HostVariable);
            }
        }
        for (id, symbol) in module.symbols.iter() {
            match (gpu::roots::root_list(module, id), symbol.initializer()) {
                (Some(list), Some(rows)) => self.add_list(module, id, list, rows),
                _ if gpu::roots::is_for_toolchain(module, id) => self.add(id, RootReason::Toolchain),
                _ => {}
            }
        }
        gpu::asm::in_module(module).into_iter().for_each(|id| self.add(id, RootReason::ModuleAsm));
    }

    fn add_list(&mut self, module: &Module, id: SymbolId, list: &str, initializer: Value) {
        let mut rows: Vec<Value> = module.pools.elements(initializer).iter().map(|row| row.value).collect();
        if rows.is_empty() {
            rows.push(initializer);
        } else {
            rows.retain(|&row| !self.drops_row(module, list, row));
        }
        // A list that loses all its rows is not needed; LLVM refuses an empty `llvm.used`.
        if !rows.is_empty() {
            self.add(id, RootReason::Toolchain);
        }
        rows.iter()
            .flat_map(|&row| module.pools.symbols_in(row))
            .for_each(|member| self.add(member, RootReason::Listed));
    }
}

fn unknown_entry(module: &Module, name: &str, entry_points: &IdSet<SymbolId>) -> Error {
    let message = if module.find_symbol(name).is_some_and(|id| module.symbols[id].is_definition()) {
        format!("--entry `{name}` is not a kernel; use --keep for other symbols")
    } else {
        let near = suggestion(name, entry_points.iter().map(|id| module.display_symbol(id)));
        format!("--entry `{name}` is not a kernel that {} defines{near}", module.name)
    };
    Error::new(ErrorKind::Argument, message)
}
