//! Copies the parts into the linked module, as the resolution says.

use super::flags::Flags;
use super::renamer::Renamer;
use super::resolve::{Contest, Member, Resolution};
use super::types::TypeLinker;
use super::{Part, appending};
use crate::analysis::UseGraph;
use crate::error::Error;
use crate::gpu;
use crate::hash::{HashMap, HashSet, IndexMap};
use crate::ir::{
    Attr, AttrGroup, Attrs, ComdatId, Copier, IdSet, Imports, Linkage, Module, Name, Operand, Str, Symbol, SymbolId,
    SymbolKind, TypeId, Value, VisitMut,
};
use crate::passes::dce;
use crate::report::{Action, Journal};

pub fn merge(
    parts: &mut [Part],
    resolution: &Resolution,
    linked: &mut Module,
    journal: &mut Journal,
) -> Result<(), Error> {
    let addresses = parts
        .iter_mut()
        .map(|part| part.module.symbols.ids().into_iter().map(|id| (id, part.module.address_type(id))).collect())
        .collect();
    let imports = parts.iter().map(|_| Imports::default()).collect();
    let mut merger = Merger { parts, resolution, linked, journal, imports, addresses, places: HashMap::default() };
    merger.map_types();
    merger.map_groups_and_comdats();
    merger.place_symbols();
    merger.map_symbols();
    merger.copy_symbols();
    merger.join_lists()?;
    merger.remove_unused_optional_symbols();
    Ok(())
}

struct Merger<'a> {
    parts: &'a [Part],
    resolution: &'a Resolution,
    linked: &'a mut Module,
    journal: &'a mut Journal,
    imports: Vec<Imports>,
    /// For each part, the type of each symbol's address: first in its own pools, then in the linked module's.
    addresses: Vec<IndexMap<SymbolId, TypeId>>,
    /// The id and the name, in the linked module, of each symbol that is copied.
    places: HashMap<Member, (SymbolId, Name)>,
}

impl<'a> Merger<'a> {
    fn members(&self) -> impl Iterator<Item = (Member, &'a Module)> + use<'a> {
        let of_part = |(index, part): (usize, &'a Part)| {
            part.module.symbols.iter().map(move |(id, _)| ((index, id), &part.module))
        };
        self.parts.iter().enumerate().flat_map(of_part)
    }

    fn map_types(&mut self) {
        let mut types = TypeLinker::new(self.parts);
        // The signatures in the linked module's pools, since an opaque address says nothing of them.
        let mut prototypes: HashMap<Member, TypeId> = HashMap::default();
        for (index, Part { module, .. }) in self.parts.iter().enumerate() {
            let earlier = |(id, symbol): (SymbolId, &Symbol)| {
                Some((symbol.ty, *prototypes.get(self.resolution.contest((index, id))?.members.first()?)?))
            };
            let pairs: Vec<(TypeId, TypeId)> = module.symbols.iter().filter_map(earlier).collect();
            types.add(module, &pairs, self.linked, &mut self.imports[index], self.journal);
            self.imports[index].import(module, self.linked, |copier| {
                prototypes.extend(
                    module.symbols.iter().map(|(id, symbol)| ((index, id), copier.copy(&symbol.ty, Copier::ty))),
                );
                self.addresses[index].values_mut().for_each(|ty| copier.ty(ty));
            });
        }
    }

    /// Equal attribute groups become one, and so do comdats of one name.
    fn map_groups_and_comdats(&mut self) {
        let (mut groups, mut comdats) = (HashMap::<Attrs, u32>::default(), HashMap::<Str, ComdatId>::default());
        for (Part { module, .. }, imports) in self.parts.iter().zip(&mut self.imports) {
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
                let is_largest = self.linked.pools.is(comdat.selection, "largest");
                let linked = *comdats.entry(comdat.name).or_insert_with(|| self.linked.comdats.push(comdat.clone()));
                if is_largest && self.linked.pools.is(self.linked.comdats[linked].selection, "any") {
                    self.linked.comdats[linked].selection = comdat.selection;
                }
                imports.comdats.insert(id, linked);
            }
        }
    }

    /// The symbol that stands for `member` in the linked module.
    fn representative(&self, member: Member) -> Member {
        let Some(&Contest { winner, .. }) = self.resolution.contest(member) else { return member };
        // An intrinsic cannot be cast. With another suffix it stays apart, and LLVM gives it its right name back.
        let [own, other] = [member, winner].map(|(part, id)| self.addresses[part][&id]);
        let module = &self.parts[member.0].module;
        let is_intrinsic =
            module.symbols[member.1].function().is_some() && gpu::roots::is_reserved(module.name_of(member.1));
        if is_intrinsic && own != other { member } else { winner }
    }

    fn place_symbols(&mut self) {
        let mut renamer = Renamer::avoiding(self.members().map(|((_, id), module)| module.name_of(id)));
        let name_of_winner = |&Contest { winner: (part, id), .. }: &Contest| self.parts[part].module.name_of(id);
        let mut taken: HashSet<&[u8]> = self.resolution.contests.iter().map(name_of_winner).collect();
        for (member @ (part, id), module) in
            self.members().filter(|(member, _)| self.representative(*member) == *member).collect::<Vec<_>>()
        {
            let (own, owns_name) =
                (module.name_of(id), self.resolution.contest(member).is_some_and(|contest| contest.winner == member));
            let name = match module.symbols[id].name {
                Name::Named(_) if owns_name || taken.insert(own) => Name::Named(self.linked.pools.str(own)),
                Name::Named(_) => {
                    let name = Name::Named(self.linked.pools.str(renamer.fresh(own)));
                    let detail = || format!("of {}, now {}", module.name, self.linked.display(name));
                    self.journal.note(Action::Rewritten, "symbol name", || (module.display_symbol(id), detail()));
                    name
                }
                unnamed => unnamed,
            };
            if self.parts[part].is_library && module.symbols[id].is_definition() {
                self.journal.note(Action::Cloned, "library definition", || {
                    (module.display_symbol(id), format!("from {}", module.name))
                });
            }
            self.places.insert(member, (self.linked.symbols.reserve(), name));
        }
    }

    /// A use through another prototype or address space gets a cast.
    fn map_symbols(&mut self) {
        for (member @ (part, id), _) in self.members() {
            let chosen = self.representative(member);
            let address = Operand::typed(self.addresses[chosen.0][&chosen.1], Value::Symbol(self.places[&chosen].0));
            self.imports[part].symbols.insert(id, self.linked.pools.pointer_cast(address, self.addresses[part][&id]));
        }
    }

    fn copy_symbols(&mut self) {
        for (index, Part { module, .. }) in self.parts.iter().enumerate() {
            let placed =
                module.symbols.iter().filter_map(|(id, symbol)| Some((id, symbol, *self.places.get(&(index, id))?)));
            let copies: Vec<_> = self.imports[index].import(module, self.linked, |copier| {
                placed
                    .map(|(id, symbol, (place, name))| {
                        (id, place, Symbol { name, ..copier.copy(symbol, Copier::symbol) })
                    })
                    .collect()
            });
            for (id, place, mut symbol) in copies {
                match self.resolution.contest((index, id)) {
                    Some(contest) => self.reconcile(&mut symbol, contest),
                    // What is left of a comdat that lost must not be discarded with the one that won.
                    None if self.resolution.optional[index].contains(id) => symbol.leave_comdat(&mut self.linked.pools),
                    None => {}
                }
                self.linked.fill_symbol(place, symbol);
            }
        }
    }

    /// Gives the winner the strictest visibility, and takes from it what any other member does not promise.
    fn reconcile(&mut self, winner: &mut Symbol, contest: &Contest) {
        if contest.members.len() == 1 {
            return;
        }
        let members = || {
            contest
                .members
                .iter()
                .map(|&(part, id)| (&self.parts[part].module.pools, &self.parts[part].module.symbols[id]))
        };
        let pools = &mut self.linked.pools;
        let visibility = ["hidden", "protected"]
            .into_iter()
            .find(|word| members().any(|(pools, symbol)| pools.has_attr(symbol.modifiers, &[word])));
        if let Some(word) = visibility.filter(|_| !pools.has_attr(winner.modifiers, &["dllimport", "dllexport"])) {
            let others = pools
                .without_attrs(winner.modifiers, &["default", "hidden", "protected", "dso_local", "dso_preemptable"]);
            winner.modifiers = pools.edited(others, |attrs, pools| attrs.insert(0, pools.word(word)));
        }

        const UNNAMED_ADDR: [&str; 2] = ["local_unnamed_addr", "unnamed_addr"];
        let strength = |(pools, symbol): (&crate::ir::Pools, &Symbol)| {
            UNNAMED_ADDR.iter().position(|word| {
                pools.has_attr(symbol.modifiers, &[word]) || pools.has_attr(symbol.properties, &[word])
            })
        };
        let weakest = members().map(strength).min().flatten().map(|position| pools.word(UNNAMED_ADDR[position]));
        let list = if winner.function().is_some() { &mut winner.properties } else { &mut winner.modifiers };
        *list = pools.edited(*list, |attrs, pools| {
            *attrs = attrs
                .iter()
                .filter_map(|&attr| if pools.attr_is(attr, &UNNAMED_ADDR) { weakest } else { Some(attr) })
                .collect();
        });

        let common_align = members()
            .filter(|(_, symbol)| symbol.linkage == Linkage::Common)
            .filter_map(|(pools, symbol)| pools.attr_number(symbol.properties, "align"));
        if let Some(align) = common_align.max().filter(|_| winner.linkage == Linkage::Common) {
            let others = pools.without_attrs(winner.properties, &["align"]);
            winner.properties =
                pools.edited(others, |attrs: &mut Vec<Attr>, pools| attrs.push(pools.align_attr(align)));
        }
        if let SymbolKind::Variable(variable) = &mut winner.kind {
            variable.constant &= variable.initializer.is_some()
                || members().all(|(_, symbol)| symbol.variable().is_none_or(|other| other.constant));
        }
    }

    fn join_lists(&mut self) -> Result<(), Error> {
        let mut flags = Flags::default();
        for (part, imports) in self.parts.iter().zip(&mut self.imports) {
            let module = &part.module;
            let (asm, lists): (Vec<_>, Vec<_>) = imports.import(module, self.linked, |copier| {
                let asm = module.asm.iter().map(|asm| copier.copy(asm, Copier::module_asm)).collect();
                let lists = module.named_metadata.iter().map(|(name, list)| {
                    (
                        copier.copy(name, Copier::string),
                        list.rows.iter().map(|row| copier.copy(row, Copier::value)).collect::<Vec<_>>(),
                    )
                });
                (asm, lists.collect())
            });
            self.linked.asm.extend(asm);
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

        for contest in self.resolution.contests.iter().filter(|contest| contest.members.len() > 1) {
            if self.parts[contest.winner.0].module.symbols[contest.winner.1].linkage == Linkage::Appending {
                appending::join(
                    self.parts,
                    self.resolution,
                    contest,
                    &mut self.imports,
                    self.linked,
                    self.places[&contest.winner].0,
                )?;
            }
        }
        // The parts' numbers clash, so the printer is left to find new ones.
        self.linked.nodes.iter_mut().for_each(|(_, node)| node.number = None);
        Ok(())
    }

    fn remove_unused_optional_symbols(&mut self) {
        let optional = self.places.iter().filter(|((part, id), _)| self.resolution.optional[*part].contains(*id));
        let optional: IdSet<SymbolId> = optional.map(|(_, (place, _))| *place).collect();
        if optional.iter().next().is_none() {
            return;
        }
        let required = self.linked.symbols.ids().into_iter().filter(|&id| !optional.contains(id));
        let kept = UseGraph::new(self.linked).needed_by(self.linked, required);
        if kept.len() < self.places.len() {
            dce::sweep(self.linked, &kept.into_iter().collect());
        }
    }
}
