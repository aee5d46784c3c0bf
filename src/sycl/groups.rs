//! Which entry points share an image, and what each image holds, by the rules of Intel's tool.

use super::flags::{Flags, SplitMode};
use super::properties;
use super::requirements::{GroupKey, has_shareable_name, is_importable};
use crate::analysis::{Roots, UseGraph};
use crate::collections::{HashMap, HashSet, IndexMap};
use crate::error::{Error, ErrorKind};
use crate::gpu::roots::{ANNOTATIONS, COMPILER_USED, RootReason, USED_LISTS};
use crate::gpu::sycl;
use crate::ir::{IdSet, Linkage, Module, Operand, SymbolId, TypeId};
use crate::split::Extractor;

/// A function's result and parameters.
type Signature = (TypeId, Vec<TypeId>);

/// The entry points of one image, in order.
pub struct EntryGroup {
    pub entry_points: Vec<SymbolId>,
    /// Whether all are ESIMD.
    pub is_esimd: bool,
}

pub struct Planner<'a> {
    module: &'a Module,
    flags: &'a Flags,
    roots: &'a Roots,
    uses: UseGraph,
    /// What a runtime or a back end looks for by name, so that it must not become local.
    looked_up: IdSet<SymbolId>,
    /// The symbols whose rows in `llvm.used` and its like go only where they go.
    pub row_owners: IdSet<SymbolId>,
    /// What every image holds.
    common: Vec<SymbolId>,
    /// What a call through a pointer may reach.
    pointer_targets: HashMap<Signature, Vec<SymbolId>>,
}

impl<'a> Planner<'a> {
    /// `guarded` are the device globals whose rows in the used lists go only where they go.
    pub fn new(module: &'a Module, flags: &'a Flags, roots: &'a Roots, guarded: IdSet<SymbolId>) -> Self {
        let uses = UseGraph::new(module);
        let (mut common, mut pointer_targets) = (Vec::new(), HashMap::<Signature, Vec<SymbolId>>::default());
        let mut used_lists = Vec::new();
        for (id, symbol) in module
            .symbols
            .iter()
            .filter(|(_, symbol)| symbol.is_definition() && !symbol.linkage.is_discardable())
        {
            match module.signature(symbol.ty) {
                _ if USED_LISTS.iter().any(|list| list.as_bytes() == module.name_of(id)) => used_lists.push(id),
                _ if symbol.variable().is_some() => {
                    common.push(id);
                    common.extend(UseGraph::list_members(module, id));
                }
                Some(_) if !flags.wanted.since_2025 => common.extend(uses.is_address_taken(id).then_some(id)),
                // An image that may import functions keeps only the targets that it names.
                Some(_) if flags.wanted.image_dependencies => {}
                Some((result, params, _)) if module.has_string_attr(symbol, sycl::REFERENCED_INDIRECTLY) => {
                    pointer_targets.entry((result, params.to_vec())).or_default().push(id);
                }
                _ => {}
            }
        }
        let mut looked_up: IdSet<SymbolId> = uses.hidden_uses(module.symbols.ids()).into_keys().collect();
        for (&id, reason) in &roots.reasons {
            use RootReason::*;
            // A device global goes only where it is used: the runtime is told which images have it.
            let symbol = &module.symbols[id];
            let is_device_global =
                properties::is_device_global(module, symbol) || module.has_string_attr(symbol, sycl::UNIQUE_ID);
            if matches!(
                reason,
                HostVariable | Section | RuntimeKernel | Shader | UnknownConvention | ModuleAsm
            ) && !is_device_global
            {
                common.push(id);
                looked_up.insert(id);
            }
        }
        let mut planner = Self {
            module,
            flags,
            roots,
            uses,
            looked_up,
            row_owners: guarded,
            common,
            pointer_targets,
        };
        planner.add_annotated_row_owners();
        used_lists.into_iter().for_each(|list| planner.add_common_rows(list));
        planner
    }

    /// Puts a list into every image if one of its rows has no owner, and with it what those rows name.
    fn add_common_rows(&mut self, list: SymbolId) {
        let pools = &self.module.pools;
        let rows = self.module.symbols[list]
            .initializer()
            .map_or(&[][..], |rows| pools.elements(rows));
        for row in rows {
            if pools
                .first_symbol(row.value)
                .is_none_or(|id| !self.row_owners.contains(id))
            {
                self.common.push(list);
                self.common.extend(pools.symbols_in(row.value));
            }
        }
    }

    /// An annotation puts nothing into an image, unless no entry point reaches what it describes.
    fn add_annotated_row_owners(&mut self) {
        let module = self.module;
        let listed_in = |list: &str| {
            let rows = module
                .find_symbol(list)
                .and_then(|list| module.symbols[list].initializer());
            let rows: &[Operand] = rows.map_or(&[], |rows| module.pools.elements(rows));
            rows.iter().filter_map(|row| module.pools.first_symbol(row.value))
        };
        if listed_in(ANNOTATIONS).next().is_none() {
            return;
        }
        let entry_points = module.symbols.ids().into_iter().filter(|&id| self.is_entry_point(id));
        let reached = self.uses.reach_by_mentions(entry_points, |_| false);
        let in_every_image: IdSet<SymbolId> = listed_in(COMPILER_USED).collect();
        for id in listed_in(ANNOTATIONS) {
            if reached.binary_search(&id).is_ok() && !in_every_image.contains(id) {
                self.row_owners.insert(id);
            }
        }
    }

    fn has(&self, id: SymbolId, attribute: &str) -> bool {
        self.module.has_string_attr(&self.module.symbols[id], attribute)
    }

    fn is_kernel(&self, id: SymbolId) -> bool {
        self.roots.kernels.contains(id) && self.roots.reasons.get(&id) != Some(&RootReason::RuntimeKernel)
    }

    fn is_virtual(&self, id: SymbolId) -> bool {
        self.flags.wanted.since_2025 && self.has(id, sycl::INDIRECTLY_CALLABLE)
    }

    fn is_entry_point(&self, id: SymbolId) -> bool {
        let name = self.module.name_of(id);
        let is_exported = || self.has(id, sycl::MODULE_ID) && !(name.starts_with(b"_Z") && sycl::is_builtin(name));
        self.module.symbols[id].body().is_some()
            && (self.is_kernel(id)
                || if self.flags.only_kernels {
                    self.is_virtual(id)
                } else {
                    is_exported()
                })
    }

    /// The entry points of each image, in the module's order. There is always an image.
    pub fn groups(&self) -> Result<Vec<Vec<SymbolId>>, Error> {
        let module = self.module;
        let mode = self
            .flags
            .split
            .filter(|&mode| mode != SplitMode::Auto || self.flags.wanted.since_2025 || !self.has_function_pointers());
        let mut groups: IndexMap<(GroupKey, Option<SymbolId>), Vec<SymbolId>> = IndexMap::default();
        for (id, symbol) in module.symbols.iter().filter(|(id, _)| self.is_entry_point(*id)) {
            let key = match mode {
                None => (GroupKey::default(), None),
                Some(SplitMode::Kernel) => (GroupKey::default(), Some(id)),
                Some(_) if self.flags.wanted.since_2025 => (GroupKey::of_source_and_requirements(module, symbol), None),
                Some(_) => (GroupKey::of_source(module, symbol), None),
            };
            groups.entry(key).or_default().push(id);
        }
        let groups: Vec<Vec<SymbolId>> = if groups.is_empty() {
            vec![Vec::new()]
        } else {
            groups.into_values().collect()
        };
        self.check_image_scopes(&groups).map(|()| groups)
    }

    /// DPC++ 2022 does not split a module in which a pointer could lead from one image to another.
    fn has_function_pointers(&self) -> bool {
        let listed: HashSet<SymbolId> = self
            .module
            .symbols
            .iter()
            .flat_map(|(id, _)| UseGraph::list_members(self.module, id))
            .collect();
        self.module
            .symbols
            .iter()
            .filter(|(_, symbol)| symbol.function().is_some())
            .any(|(id, symbol)| {
                self.uses.indirect_callers.contains(id)
                    || self.has(id, sycl::REFERENCED_INDIRECTLY)
                    || symbol.is_definition() && (self.uses.is_address_taken(id) || listed.contains(&id))
            })
    }

    fn check_image_scopes(&self, groups: &[Vec<SymbolId>]) -> Result<(), Error> {
        let is_scoped = |id: &SymbolId| properties::has_image_scope(self.module, &self.module.symbols[*id]);
        if !self.flags.wanted.device_globals || !self.module.symbols.ids().iter().any(is_scoped) {
            return Ok(());
        }
        let parts = groups.iter().flat_map(|group| self.parts(group));
        let reached = parts.flat_map(|part| self.reach(part.entry_points, |_| false));
        let mut seen = HashSet::default();
        reached.filter(is_scoped).find(|&id| !seen.insert(id)).map_or(Ok(()), |id| {
            let name = self.module.display_symbol(id);
            let message = format!("device_global variable '{name}' with property \"device_image_scope\" is used in more than one device image");
            Err(Error::new(ErrorKind::Link, message))
        })
    }

    /// The one image of a group of entry points or, if its kinds of code are to be parted, the two.
    pub fn parts(&self, group: &[SymbolId]) -> Vec<EntryGroup> {
        let (esimd, ordinary): (Vec<SymbolId>, Vec<SymbolId>) = group.iter().partition(|&&id| self.is_esimd(id));
        if self.flags.split_esimd && !esimd.is_empty() && !ordinary.is_empty() {
            vec![
                EntryGroup {
                    entry_points: esimd,
                    is_esimd: true,
                },
                EntryGroup {
                    entry_points: ordinary,
                    is_esimd: false,
                },
            ]
        } else {
            vec![EntryGroup {
                entry_points: group.to_vec(),
                is_esimd: !esimd.is_empty() && ordinary.is_empty(),
            }]
        }
    }

    /// Such an image must be whole: the runtime links it into others, but nothing into it.
    fn provides_virtual_functions(&self, group: &[SymbolId]) -> bool {
        group.first().is_some_and(|&id| self.is_virtual(id))
    }

    /// Whether the image of `group`, which is in order, only declares a function, for the runtime to link it in.
    pub fn is_declared(&self, group: &[SymbolId], id: SymbolId) -> bool {
        let is_imported =
            self.flags.wanted.image_dependencies && self.has(id, sycl::MODULE_ID) && is_importable(self.module, id);
        self.module.symbols[id].function().is_some()
            && (self.is_virtual(id) && !self.provides_virtual_functions(group) || is_imported)
            && group.binary_search(&id).is_err()
    }

    /// The linkage of a function that the image of `entry_points` defines.
    pub fn linkage(&self, entry_points: &[SymbolId], id: SymbolId) -> Linkage {
        let (own, in_group) = (self.module.symbols[id].linkage, entry_points.binary_search(&id).is_ok());
        let stays_visible = if self.flags.wanted.image_dependencies {
            self.is_kernel(id) || in_group && has_shareable_name(self.module, id)
        } else {
            in_group || self.has(id, sycl::REFERENCED_INDIRECTLY)
        };
        match own {
            _ if !self.flags.wanted.since_2025 => own,
            _ if self.is_virtual(id) && (stays_visible || !self.flags.wanted.image_dependencies) => Linkage::External,
            Linkage::Private | Linkage::AvailableExternally => own,
            _ if stays_visible || self.looked_up.contains(id) => own,
            _ => Linkage::Internal,
        }
    }

    pub fn has_body(&self, id: SymbolId) -> bool {
        self.module.symbols[id].body().is_some()
    }

    fn is_esimd(&self, id: SymbolId) -> bool {
        self.flags.wanted.since_2025 && sycl::is_explicit_simd(self.module, &self.module.symbols[id])
    }

    /// The symbols of the image of `entry_points`, in order. Those are all of `group`, or its part of one kind of code.
    pub fn contents(&self, group: &[SymbolId], entry_points: &[SymbolId], extractor: &Extractor) -> Vec<SymbolId> {
        // An entry point that LLVM may discard stays only if something uses it.
        let roots = entry_points
            .iter()
            .filter(|&&id| !self.linkage(entry_points, id).is_discardable());
        let mut starts: Vec<SymbolId> = roots.chain(&self.common).copied().collect();
        if group.is_empty() {
            // Such a module can only be meant for a later link, whose code may call any of these.
            starts.extend(self.pointer_targets.values().flatten());
        }
        // The rows that go with these symbols may name others, which have rows in turn.
        loop {
            let reached = self.reach(starts, |id| self.is_declared(group, id));
            let listed = extractor.listed_with(&reached);
            if listed.iter().all(|id| reached.binary_search(id).is_ok()) {
                return reached;
            }
            starts = [reached, listed].concat();
        }
    }

    /// What `starts` reach, through pointers too, but not beyond a symbol that `is_end` picks.
    fn reach(&self, mut starts: Vec<SymbolId>, is_end: impl Fn(SymbolId) -> bool) -> Vec<SymbolId> {
        let mut called_through_pointers = HashSet::default();
        loop {
            let reached = self.uses.reach_by_mentions(starts.iter().copied(), &is_end);
            let callers = reached
                .iter()
                .filter(|&&id| self.uses.indirect_callers.contains(id) && !is_end(id));
            let signatures = callers
                .flat_map(|&id| self.indirect_signatures(id))
                .filter(|signature| called_through_pointers.insert(signature.clone()));
            let known = starts.len();
            starts.extend(
                signatures
                    .filter_map(|signature| self.pointer_targets.get(&signature))
                    .flatten(),
            );
            if starts.len() == known {
                return reached;
            }
        }
    }

    fn indirect_signatures(&self, id: SymbolId) -> Vec<Signature> {
        let Some(body) = self.module.symbols[id].body() else {
            return Vec::new();
        };
        let indirect = body.calls().filter(|(_, call)| call.callee.as_symbol().is_none());
        indirect
            .map(|(_, call)| {
                (
                    self.module.call_result(call),
                    call.args.iter().flat_map(|arg| arg.ty).collect(),
                )
            })
            .collect()
    }
}
