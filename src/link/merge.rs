//! Copies the parts into the linked module, as the resolution says.

use super::debug_types::{SharedNodes, TypeKey};
use super::flags::Flags;
use super::layouts::Layouts;
use super::reconcile::reconcile;
use super::renamer::Renamer;
use super::resolve::{Contest, Member, Resolution};
use super::types::TypeLinker;
use super::{LinkInput, appending, fixed_names};
use crate::analysis::UseGraph;
use crate::collections::{HashMap, HashSet};
use crate::dialect::ptx_name;
use crate::error::Error;
use crate::gpu::{self, families::Family};
use crate::ir::{
    Arena, Attr, AttrGroup, Attrs, ComdatId, Copier, IdSet, Imports, Linkage, Mention, Mentions, Module, ModuleAsm,
    Name, Operand, SelectionKind, Str, Symbol, SymbolId, TypeId, Value, Visit, VisitMut,
};
use crate::report::{Action, Journal};
use crate::transform;

pub fn merge(
    parts: &mut [LinkInput],
    resolution: &Resolution,
    linked: &mut Module,
    journal: &mut Journal,
) -> Result<(), Error> {
    let addresses_in = |LinkInput { module, .. }: &mut LinkInput| {
        let mut addresses = Arena::with_holes(module.symbols.bound());
        module
            .symbols
            .ids()
            .into_iter()
            .for_each(|id| addresses.fill(id, module.address_type(id)));
        addresses
    };
    let addresses = parts.iter_mut().map(addresses_in).collect();
    let imports = parts.iter().map(|part| Imports::for_all_of(&part.module)).collect();
    let symbols = parts.iter().map(|part| part.module.symbols.bound()).sum();
    linked
        .pools
        .reserve(symbols, parts.iter().map(|part| part.module.types.bound()).sum());
    linked.symbol_table.reserve(symbols);
    let places = parts
        .iter()
        .map(|part| Arena::with_holes(part.module.symbols.bound()))
        .collect();
    let parts = &*parts;
    let mut merger = Merger {
        parts,
        resolution,
        linked,
        journal,
        imports,
        addresses,
        places,
    };
    merger.map_types();
    merger.map_groups_and_comdats();
    merger.place_symbols(&fixed_names::find(parts, resolution)?);
    merger.map_symbols();
    merger.share_debug_types();
    merger.copy_symbols();
    merger.mark_sources();
    merger.join_lists()?;
    merger.remove_unused_optional_symbols();
    Ok(())
}

struct Merger<'a> {
    parts: &'a [LinkInput],
    resolution: &'a Resolution,
    linked: &'a mut Module,
    journal: &'a mut Journal,
    imports: Vec<Imports>,
    /// For each part, the type of each symbol's address: first in its own pools, then in the linked module's.
    addresses: Vec<Arena<SymbolId, TypeId>>,
    /// For each part, the id and the name, in the linked module, of each symbol that is copied.
    places: Vec<Arena<SymbolId, (SymbolId, Name)>>,
}

impl<'a> Merger<'a> {
    fn members(&self) -> impl Iterator<Item = (Member, &'a Module)> + use<'a> {
        let of_part = |(index, part): (usize, &'a LinkInput)| {
            part.module
                .symbols
                .iter()
                .map(move |(id, _)| ((index, id), &part.module))
        };
        self.parts.iter().enumerate().flat_map(of_part)
    }

    fn map_types(&mut self) {
        let mut types = TypeLinker::new(self.parts);
        // The signatures in the linked module's pools, since an opaque address says nothing of them.
        let mut prototypes: Vec<Arena<SymbolId, TypeId>> = Vec::new();
        for (index, LinkInput { module, .. }) in self.parts.iter().enumerate() {
            let earlier = |(id, symbol): (SymbolId, &Symbol)| {
                let &(part, first) = self.resolution.contest((index, id))?.members.first()?;
                Some((symbol.ty, prototypes.get(part)?[first]))
            };
            let pairs: Vec<(TypeId, TypeId)> = module.symbols.iter().filter_map(earlier).collect();
            types.add(module, &pairs, self.linked, &mut self.imports[index], self.journal);
            self.imports[index].import(module, self.linked, |copier| {
                let mut own = Arena::with_holes(module.symbols.bound());
                module
                    .symbols
                    .iter()
                    .for_each(|(id, symbol)| own.fill(id, copier.copy(&symbol.ty, Copier::ty)));
                prototypes.push(own);
                self.addresses[index].iter_mut().for_each(|(_, ty)| copier.ty(ty));
            });
        }
    }

    /// Equal attribute groups become one, and so do comdats of one name.
    fn map_groups_and_comdats(&mut self) {
        let (mut groups, mut comdats) = (HashMap::<Attrs, u32>::default(), HashMap::<Str, ComdatId>::default());
        for (LinkInput { module, .. }, imports) in self.parts.iter().zip(&mut self.imports) {
            let (own_groups, own_comdats): (Vec<_>, Vec<_>) = imports.import(module, self.linked, |copier| {
                // The order of groups that are used but not defined depends on how the text was shared among threads.
                let mut own_groups: Vec<_> = module
                    .groups
                    .iter()
                    .map(|(number, group)| (*number, copier.copy(&group.attrs, Copier::attrs)))
                    .collect();
                own_groups.sort_unstable_by_key(|(number, _)| *number);
                (
                    own_groups,
                    module
                        .comdats
                        .iter()
                        .map(|(id, comdat)| (id, copier.copy(comdat, Copier::comdat_definition)))
                        .collect(),
                )
            });
            for (number, attrs) in own_groups {
                let next = groups.len() as u32;
                let linked = *groups.entry(attrs).or_insert(next);
                self.linked.groups.insert(linked, AttrGroup { line: 0, attrs });
                imports.groups.insert(number, linked);
            }
            for (id, comdat) in own_comdats {
                let is_largest = comdat.selection == SelectionKind::Largest;
                let linked = *comdats
                    .entry(comdat.name)
                    .or_insert_with(|| self.linked.comdats.push(comdat.clone()));
                if is_largest && self.linked.comdats[linked].selection == SelectionKind::Any {
                    self.linked.comdats[linked].selection = comdat.selection;
                }
                imports.comdats.insert(id, linked);
            }
        }
    }

    /// The symbol that stands for `member` in the linked module.
    fn representative(&self, member: Member) -> Member {
        let Some(&Contest { winner, .. }) = self.resolution.contest(member) else {
            return member;
        };
        // An intrinsic cannot be cast. With another suffix it stays apart, and LLVM gives it its right name back.
        let [own, other] = [member, winner].map(|(part, id)| self.addresses[part][id]);
        let module = &self.parts[member.0].module;
        let is_intrinsic =
            || module.symbols[member.1].function().is_some() && gpu::roots::is_reserved(module.name_of(member.1));
        if own != other && is_intrinsic() { member } else { winner }
    }

    /// `fixed_names` are those that a local symbol must keep.
    fn place_symbols(&mut self, fixed_names: &HashMap<&[u8], Member>) {
        let mut renamer = Renamer::avoiding(self.members().map(|((_, id), module)| module.name_of(id)));
        let name_of_winner = |&Contest { winner: (part, id), .. }: &Contest| self.parts[part].module.name_of(id);
        let mut taken: Option<HashSet<&[u8]>> = None;
        let mut take = |name| {
            taken
                .get_or_insert_with(|| self.resolution.contests.iter().map(name_of_winner).collect())
                .insert(name)
        };
        for (member @ (part, id), module) in self
            .members()
            .filter(|(member, _)| self.representative(*member) == *member)
            .collect::<Vec<_>>()
        {
            let (own, owns_name) = (
                module.name_of(id),
                self.resolution
                    .contest(member)
                    .is_some_and(|contest| contest.winner == member),
            );
            let mut is_free = || fixed_names.get(own).map_or_else(|| take(own), |&owner| owner == member);
            let name = match module.symbols[id].name {
                Name::Named(_) if owns_name || is_free() => Name::Named(self.linked.pools.str(own)),
                Name::Named(_) => {
                    let is_in_ptx = Family::of(self.linked).has_ptx_names && !gpu::roots::is_reserved(own);
                    let fresh = if is_in_ptx {
                        renamer.fresh(&ptx_name(own), '_')
                    } else {
                        renamer.fresh(own, '.')
                    };
                    let name = Name::Named(self.linked.pools.str(fresh));
                    let detail = || format!("of {}, now {}", module.name, self.linked.display(name));
                    self.journal.note(Action::Rewritten, "symbol name", || {
                        (module.display_symbol(id), detail())
                    });
                    name
                }
                unnamed => unnamed,
            };
            if self.parts[part].is_library && module.symbols[id].is_definition() {
                self.journal.note(Action::Cloned, "library definition", || {
                    (module.display_symbol(id), format!("from {}", module.name))
                });
            }
            self.places[part].fill(id, (self.linked.symbols.reserve(), name));
        }
    }

    /// A use through another prototype or address space gets a cast.
    fn map_symbols(&mut self) {
        for (member @ (part, id), _) in self.members() {
            let chosen = self.representative(member);
            let address = Operand::typed(
                self.addresses[chosen.0][chosen.1],
                Value::Symbol(self.places[chosen.0][chosen.1].0),
            );
            self.imports[part]
                .symbols
                .insert(id, self.linked.pools.pointer_cast(address, self.addresses[part][id]));
        }
    }

    /// Copies the metadata ahead of the symbols, if several parts have debug info. Otherwise it is copied as it is met.
    fn share_debug_types(&mut self) {
        let has_debug_info = |part: &&LinkInput| !part.module.rows(Module::COMPILE_UNITS).is_empty();
        if self.parts.iter().filter(has_debug_info).count() < 2 {
            return;
        }
        let mut shared = SharedNodes::default();
        for (index, LinkInput { module, .. }) in self.parts.iter().enumerate() {
            let mut roots = Vec::new();
            let mut mentions = Mentions::new(&module.pools, |mention| {
                if let Mention::Node(id) = mention {
                    roots.push(id);
                }
            });
            for unit in module.rows(Module::COMPILE_UNITS) {
                mentions.value(unit);
            }
            for (id, _) in self.places[index].iter() {
                mentions.symbol(&module.symbols[id]);
            }
            self.imports[index].import(module, self.linked, |copier| shared.import(module, roots, copier));
        }
        self.complete_debug_types(&mut shared);
    }

    /// A definition that only a losing symbol uses completes a declaration too. Later inputs may have been read without their own
    /// because of it.
    fn complete_debug_types(&mut self, shared: &mut SharedNodes) {
        let mut unused = HashMap::default();
        for (index, LinkInput { module, .. }) in self.parts.iter().enumerate() {
            for id in module
                .shared_type_definitions()
                .filter(|&id| self.imports[index].nodes.get(id).is_none())
            {
                if let Some(key) = TypeKey::of(module, id, &mut self.linked.pools) {
                    unused.entry(key).or_insert((index, id));
                }
            }
        }
        while let Some(key) = shared.next_undefined() {
            if let Some(&(index, id)) = unused.get(&key) {
                let module = &self.parts[index].module;
                self.imports[index].import(module, self.linked, |copier| shared.import(module, vec![id], copier));
            }
        }
    }

    /// Lets `split --by source` tell the kernels of several sources apart.
    fn mark_sources(&mut self) {
        let mut kernels = Vec::new();
        for (LinkInput { module, .. }, places) in self.parts.iter().zip(&self.places) {
            let Some(source) = module.header.source_filename else {
                continue;
            };
            for id in gpu::sources::unmarked_kernels(module) {
                kernels.extend(places.get(id).map(|&(place, _)| (place, &module.pools[source])));
            }
        }
        if kernels.iter().all(|(_, source)| *source == kernels[0].1) {
            return;
        }
        for (kernel, source) in kernels {
            let pools = &mut self.linked.pools;
            let mark = Attr::String(pools.str(gpu::sources::SOURCE), Some(pools.str(source)));
            self.linked.add_attr(kernel, mark);
        }
    }

    fn copy_symbols(&mut self) {
        let mut layouts = Layouts::new(self.parts);
        for (index, (LinkInput { module, .. }, places)) in self.parts.iter().zip(&self.places).enumerate() {
            self.imports[index].import(module, self.linked, |copier| {
                for (id, &(place, name)) in places.iter() {
                    let mut copy = Symbol {
                        name: Name::Unnamed,
                        ..module.symbols[id].clone()
                    };
                    copier.symbol(&mut copy);
                    copier.mapping.symbols.fill(place, Symbol { name, ..copy });
                }
            });
            for (id, &(place, _)) in places.iter() {
                let Some(mut symbol) = self.linked.symbols.remove(place) else {
                    continue;
                };
                match self.resolution.contest((index, id)) {
                    Some(contest) => reconcile(&mut symbol, contest, &mut layouts, &mut self.linked.pools),
                    // What is left of a comdat that lost must not be discarded with the one that won.
                    None if self.resolution.optional[index].contains(id) => symbol.leave_comdat(&mut self.linked.pools),
                    None => {}
                }
                self.linked.fill_symbol(place, *symbol);
            }
        }
    }

    fn join_lists(&mut self) -> Result<(), Error> {
        let (mut flags, mut seen_asm) = (Flags::default(), HashSet::default());
        for (part, imports) in self.parts.iter().zip(&mut self.imports) {
            let module = &part.module;
            let (asm, lists): (Vec<_>, Vec<_>) = imports.import(module, self.linked, |copier| {
                let asm = module
                    .asm
                    .iter()
                    .map(|asm| copier.copy(asm, Copier::module_asm))
                    .collect();
                let lists = module.named_metadata.iter().map(|(name, list)| {
                    (
                        copier.copy(name, Copier::string),
                        list.rows
                            .iter()
                            .map(|row| copier.copy(row, Copier::value))
                            .collect::<Vec<_>>(),
                    )
                });
                (asm, lists.collect())
            });
            // The images of a split all have the assembly of their one source, whose labels must be defined once.
            let source = &module.pools[module.header.source_filename.unwrap_or_default()];
            let texts: Vec<Str> = asm
                .iter()
                .flat_map(|asm: &ModuleAsm| asm.texts.iter().copied())
                .collect();
            if seen_asm.insert((source, texts)) {
                self.linked.asm.extend(asm);
            }
            for (name, rows) in lists {
                let joined = &mut self.linked.named_metadata.entry(name).or_default().rows;
                if self.linked.pools.is(name, Module::FLAGS) {
                    flags.add(part, &rows, self.linked, self.journal)?
                } else {
                    joined.extend(rows)
                }
            }
        }
        flags.finish(self.linked)?;

        for contest in self
            .resolution
            .contests
            .iter()
            .filter(|contest| contest.members.len() > 1)
        {
            if self.parts[contest.winner.0].module.symbols[contest.winner.1].linkage == Linkage::Appending {
                appending::join(
                    self.parts,
                    contest,
                    &mut self.imports,
                    self.linked,
                    self.places[contest.winner.0][contest.winner.1].0,
                )?;
            }
        }
        // The parts' numbers clash, so the printer is left to find new ones.
        self.linked.nodes.iter_mut().for_each(|(_, node)| node.number = None);
        Ok(())
    }

    fn remove_unused_optional_symbols(&mut self) {
        let of_part = |(part, ids): (usize, &'a IdSet<SymbolId>)| ids.iter().map(move |id| (part, id));
        let optional = self.resolution.optional.iter().enumerate().flat_map(of_part);
        let optional: IdSet<SymbolId> = optional
            .filter_map(|(part, id)| Some(self.places[part].get(id)?.0))
            .collect();
        if optional.iter().next().is_none() {
            return;
        }
        let required = self
            .linked
            .symbols
            .ids()
            .into_iter()
            .filter(|&id| !optional.contains(id));
        let kept = UseGraph::new(self.linked).needed_by(self.linked, required);
        if kept.len() < self.linked.symbols.iter().count() {
            transform::sweep(self.linked, &kept.into_iter().collect(), 1);
        }
    }
}
