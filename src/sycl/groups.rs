//! Which entry points share an image, and what each image holds, by the rules of Intel's tool.

use super::flags::{Flags, SplitMode};
use super::properties;
use super::requirements::{GroupKey, has_shareable_name, is_importable};
use crate::analysis::{Roots, UseGraph};
use crate::collections::{HashMap, HashSet, IndexMap};
use crate::error::{Error, ErrorKind};
use crate::gpu::roots::RootReason;
use crate::gpu::sycl;
use crate::ir::{IdSet, Linkage, Module, SymbolId, TypeId};

/// A function's result and parameters.
type Signature = (TypeId, Vec<TypeId>);

pub struct Planner<'a> {
    module: &'a Module,
    flags: &'a Flags,
    roots: &'a Roots,
    uses: UseGraph,
    /// What a runtime or a back end looks for by name, so that it must not become local.
    looked_up: IdSet<SymbolId>,
    /// What every image holds.
    common: Vec<SymbolId>,
    /// What a call through a pointer may reach.
    pointer_targets: HashMap<Signature, Vec<SymbolId>>,
}

impl<'a> Planner<'a> {
    /// `guarded` are the device globals whose rows in the used lists go only where they go.
    pub fn new(module: &'a Module, flags: &'a Flags, roots: &'a Roots, guarded: &IdSet<SymbolId>) -> Self {
        let uses = UseGraph::new(module);
        let (mut common, mut pointer_targets) = (Vec::new(), HashMap::<Signature, Vec<SymbolId>>::default());
        for (id, symbol) in
            module.symbols.iter().filter(|(_, symbol)| symbol.is_definition() && !symbol.linkage.is_discardable())
        {
            match module.signature(symbol.ty) {
                _ if symbol.variable().is_some() => {
                    let members = UseGraph::list_members(module, id);
                    if !members.iter().any(|&member| guarded.contains(member)) {
                        common.push(id);
                    }
                    common.extend(members.into_iter().filter(|&member| !guarded.contains(member)));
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
            if matches!(reason, HostVariable | Section | RuntimeKernel | Shader | UnknownConvention | ModuleAsm)
                && !is_device_global
            {
                common.push(id);
                looked_up.insert(id);
            }
        }
        Self { module, flags, roots, uses, looked_up, common, pointer_targets }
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
            && (self.is_kernel(id) || if self.flags.only_kernels { self.is_virtual(id) } else { is_exported() })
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
        let groups: Vec<Vec<SymbolId>> =
            if groups.is_empty() { vec![Vec::new()] } else { groups.into_values().collect() };
        self.check_image_scopes(&groups).map(|()| groups)
    }

    /// DPC++ 2022 does not split a module in which a pointer could lead from one image to another.
    fn has_function_pointers(&self) -> bool {
        let listed: HashSet<SymbolId> =
            self.module.symbols.iter().flat_map(|(id, _)| UseGraph::list_members(self.module, id)).collect();
        self.module.symbols.iter().filter(|(_, symbol)| symbol.function().is_some()).any(|(id, symbol)| {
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
        let reached = groups.iter().flat_map(|group| self.uses.reach_by_mentions(group.iter().copied(), |_| false));
        let mut seen = HashSet::default();
        reached.filter(is_scoped).find(|&id| !seen.insert(id)).map_or(Ok(()), |id| {
            let name = self.module.display_symbol(id);
            let message = format!("device_global variable '{name}' with property \"device_image_scope\" is used in more than one device image");
            Err(Error::new(ErrorKind::Link, message))
        })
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

    pub fn is_esimd(&self, id: SymbolId) -> bool {
        self.flags.wanted.since_2025 && sycl::is_explicit_simd(self.module, &self.module.symbols[id])
    }

    /// The symbols of the image of `entry_points`, in order. Those are all of `group`, or its part of one kind of code.
    pub fn contents(&self, group: &[SymbolId], entry_points: &[SymbolId]) -> Vec<SymbolId> {
        // An entry point that LLVM may discard stays only if something uses it.
        let roots = entry_points.iter().filter(|&&id| !self.linkage(entry_points, id).is_discardable());
        let mut starts: Vec<SymbolId> = roots.chain(&self.common).copied().collect();
        if group.is_empty() {
            // Such a module can only be meant for a later link, whose code may call any of these.
            starts.extend(self.pointer_targets.values().flatten());
        }
        let mut called_through_pointers = HashSet::default();
        loop {
            let reached = self.uses.reach_by_mentions(starts.iter().copied(), |id| self.is_declared(group, id));
            let callers =
                reached.iter().filter(|&&id| self.uses.indirect_callers.contains(id) && !self.is_declared(group, id));
            let signatures = callers
                .flat_map(|&id| self.indirect_signatures(id))
                .filter(|signature| called_through_pointers.insert(signature.clone()));
            let known = starts.len();
            starts.extend(signatures.filter_map(|signature| self.pointer_targets.get(&signature)).flatten());
            if starts.len() == known {
                return reached;
            }
        }
    }

    fn indirect_signatures(&self, id: SymbolId) -> Vec<Signature> {
        let Some(body) = self.module.symbols[id].body() else { return Vec::new() };
        let indirect = body.calls().filter(|(_, call)| call.callee.as_symbol().is_none());
        indirect
            .map(|(_, call)| (self.module.call_result(call), call.args.iter().flat_map(|arg| arg.ty).collect()))
            .collect()
    }
}
