//! Gives each named type of a part its place among the linked module's.
//!
//! Types become one if they have the same structure and either the same name, but for a numeric suffix, or the same
//! place in the prototypes of one symbol. An opaque type is known only by its name.

use std::collections::VecDeque;

use super::LinkInput;
use super::renamer::Renamer;
use crate::collections::{HashMap, HashSet, hash_of, map_for};
use crate::ir::{
    Copier, Imports, List, Module, Name, NamedType, NamedTypeId, Pools, Str, Type, TypeId, Value, VisitMut,
};
use crate::report::{Action, Journal};

// Types that only look alike are a guess, which merely spares a copy. Many different types of one outline, or long
// chains that differ at their ends, would take quadratic time, so both the guesses and their wasted steps are limited.
const MOST_GUESSES: usize = 8;
const FIRST_ALLOWANCE: usize = 4096;
const ALLOWANCE_PER_TYPE: usize = 64;

pub struct TypeLinker<'a> {
    by_name: HashMap<Str, NamedTypeId>,
    /// The latest linked struct of each outline, so that only likely ones are compared.
    latest: HashMap<Outline<'a>, NamedTypeId>,
    /// For a linked struct, the one before it that has its outline.
    earlier: HashMap<NamedTypeId, NamedTypeId>,
    renamer: Renamer<'a>,
    parts_left: usize,
}

impl<'a> TypeLinker<'a> {
    pub fn new(parts: &'a [LinkInput]) -> Self {
        let modules = parts.iter().map(|part| &part.module);
        let names = modules.flat_map(|module| module.types.iter().map(|(_, ty)| name_of(module, ty)));
        let count = parts.iter().map(|part| part.module.types.bound()).sum();
        let (by_name, latest, earlier) = (map_for(count), map_for(count), HashMap::default());
        Self {
            by_name,
            latest,
            earlier,
            renamer: Renamer::avoiding(names),
            parts_left: parts.len(),
        }
    }

    /// Maps every named type of `from`. `prototypes` pairs its symbols' types with those that they have in `to`.
    pub fn add(
        &mut self,
        from: &'a Module,
        prototypes: &[(TypeId, TypeId)],
        to: &mut Module,
        imports: &mut Imports,
        journal: &mut Journal,
    ) {
        let mut matcher = Matcher {
            from,
            to,
            mapped: map_for(from.types.bound()),
            failed: HashSet::default(),
            completed: HashMap::default(),
            wasted_steps: 0,
        };
        if from.types.bound() > 0 {
            for &(own, linked) in prototypes {
                matcher.try_match(from.pools[own], to.pools[linked]);
            }
        }
        let mut allowance = FIRST_ALLOWANCE;
        for (id, ty) in from.types.iter() {
            if to.types.bound() == 0 {
                break;
            }
            let wasted_before = matcher.wasted_steps;
            if let Some(&namesake) = to
                .pools
                .find_str(name_of(from, ty))
                .and_then(|name| self.by_name.get(&name))
            {
                matcher.try_match(Type::Named(id), Type::Named(namesake));
            }
            allowance += ALLOWANCE_PER_TYPE + matcher.wasted_steps - wasted_before;
            let similar = std::iter::successors(self.latest.get(&outline(from, ty)), |later| self.earlier.get(later));
            for &candidate in similar.take(MOST_GUESSES) {
                if matcher.wasted_steps < allowance {
                    matcher.try_match(Type::Named(id), Type::Named(candidate));
                }
            }
        }
        let Matcher { mapped, completed, .. } = matcher;
        imports.types = mapped;

        let mut defining: Vec<(NamedTypeId, NamedTypeId)> =
            completed.into_iter().map(|(linked, own)| (own, linked)).collect();
        for (id, ty) in from.types.iter() {
            imports.types.entry(id).or_insert_with(|| {
                let linked = self.add_new(from, ty, to, journal);
                defining.push((id, linked));
                linked
            });
        }
        defining.sort_unstable();
        let bodies = imports.import(from, to, |copier| {
            let bodies = defining
                .iter()
                .map(|(own, _)| from.types[*own].body.map(|body| copier.copy(&body, Copier::ty)));
            bodies.collect::<Vec<_>>()
        });
        self.parts_left -= 1;
        for ((own, linked), body) in defining.into_iter().zip(bodies) {
            to.types[linked].body = body;
            if body.is_some() && self.parts_left > 0 {
                let before = self.latest.insert(outline(from, &from.types[own]), linked);
                self.earlier.extend(before.map(|before| (linked, before)));
            }
        }
    }

    fn add_new(&mut self, from: &Module, ty: &NamedType, to: &mut Module, journal: &mut Journal) -> NamedTypeId {
        let mut name = to.pools.str(name_of(from, ty));
        if self.by_name.contains_key(&name) {
            name = to.pools.str(self.renamer.fresh(name_of(from, ty), '.'));
            journal.note(Action::Rewritten, "type name", || {
                (from.display(ty.name), format!("now {}", to.display(Name::Named(name))))
            });
        }
        let own = if name.is_empty() {
            Name::Numbered(to.types.bound() as u32)
        } else {
            Name::Named(name)
        };
        let id = to.types.push(NamedType {
            name: own,
            line: ty.line,
            body: None,
        });
        self.by_name.extend(own.as_str().map(|name| (name, id)));
        id
    }
}

fn name_of<'a>(module: &'a Module, ty: &NamedType) -> &'a [u8] {
    &module.pools[ty.name.as_str().unwrap_or_default()]
}

/// A name without the `.7` that LLVM adds to tell types apart.
fn stem(mut name: &[u8]) -> &[u8] {
    while let Some(dot) = name
        .iter()
        .rposition(|byte| !byte.is_ascii_digit())
        .filter(|&dot| name[dot] == b'.' && dot + 1 < name.len())
    {
        name = &name[..dot];
    }
    name
}

/// A hash of a type's body down to the named types in it, and its stem.
type Outline<'a> = (u64, &'a [u8]);

fn outline<'a>(module: &'a Module, ty: &NamedType) -> Outline<'a> {
    let (mut levels, mut work) = (Vec::new(), Vec::from_iter(ty.body));
    while let Some(ty) = work.pop() {
        let mut level = Level::of(&module.pools, module.pools[ty]);
        work.append(&mut level.members);
        levels.push((level.form, level.texts));
    }
    (hash_of(levels), stem(name_of(module, ty)))
}

/// The outermost level of a type, in a form that can be compared across modules.
struct Level<'a> {
    pools: &'a Pools,
    /// The type with its ids blanked.
    form: Option<Type>,
    texts: Vec<Vec<u8>>,
    members: Vec<TypeId>,
}

impl<'a> Level<'a> {
    fn of(pools: &'a Pools, mut ty: Type) -> Self {
        let mut level = Self {
            pools,
            form: None,
            texts: Vec::new(),
            members: Vec::new(),
        };
        level.type_parts(&mut ty);
        Self {
            form: Some(ty).filter(|ty| !matches!(ty, Type::Named(_))),
            ..level
        }
    }
}

impl VisitMut for Level<'_> {
    fn string(&mut self, text: &mut Str) {
        self.texts.push(self.pools[std::mem::take(text)].to_vec());
    }

    fn ty(&mut self, ty: &mut TypeId) {
        self.members.push(std::mem::replace(ty, TypeId::VOID));
    }

    fn type_list(&mut self, list: &mut List<TypeId>) {
        self.members.extend_from_slice(&self.pools[std::mem::take(list)]);
    }

    fn field_list(&mut self, list: &mut List<crate::ir::Field>) {
        self.pools[std::mem::take(list)]
            .to_vec()
            .iter_mut()
            .for_each(|param| self.field(param));
    }

    fn value(&mut self, value: &mut Value) {
        self.texts.push(
            self.pools
                .as_int(*value)
                .map_or(Vec::new(), |number| number.to_le_bytes().into()),
        );
    }
}

/// A type of the part, and one of the linked module.
type Pair = (NamedTypeId, NamedTypeId);

struct Matcher<'a> {
    from: &'a Module,
    to: &'a Module,
    mapped: HashMap<NamedTypeId, NamedTypeId>,
    /// Pairs that are known to differ, so that a long chain is not walked again from each of its links.
    failed: HashSet<Pair>,
    /// The linked module's opaque types, with the part's type that gives each a body.
    completed: HashMap<NamedTypeId, NamedTypeId>,
    /// How many comparisons have gone into matches that failed.
    wasted_steps: usize,
}

impl Matcher<'_> {
    /// Maps the named types in `own` to those in `linked`, if all of them fit. Cycles are assumed to fit.
    fn try_match(&mut self, own: Type, linked: Type) {
        // Each assumed pair, with the position of the pair whose body led to it.
        let mut assumed: Vec<(Pair, Option<usize>)> = Vec::new();
        // Breadth first, so that a near difference is seen before a deep part that fits is walked.
        let (mut work, mut steps) = (VecDeque::from([(own, linked, None)]), 0);
        while let Some((own, linked, mut cause)) = work.pop_front() {
            steps += 1;
            let members = match (own, linked) {
                (Type::Named(own), Type::Named(linked)) if self.mapped.get(&own) == Some(&linked) => Some(Vec::new()),
                (Type::Named(own), Type::Named(linked)) => self.assume((own, linked)).inspect(|_| {
                    assumed.push(((own, linked), cause.replace(assumed.len())));
                }),
                _ => {
                    let (own, linked) = (Level::of(&self.from.pools, own), Level::of(&self.to.pools, linked));
                    let fits = own.form == linked.form
                        && own.texts == linked.texts
                        && own.members.len() == linked.members.len();
                    fits.then(|| own.members.into_iter().zip(linked.members).collect())
                }
            };
            let Some(members) = members else {
                self.wasted_steps += steps + work.len();
                return self.retract(&assumed, cause);
            };
            work.extend(
                members
                    .into_iter()
                    .map(|(own, linked)| (self.from.pools[own], self.to.pools[linked], cause)),
            );
        }
    }

    /// Maps a pair, and returns what must then match as well.
    fn assume(&mut self, pair @ (own, linked): Pair) -> Option<Vec<(TypeId, TypeId)>> {
        let (own_type, linked_type) = (&self.from.types[own], &self.to.types[linked]);
        let bodies = own_type.body.zip(linked_type.body);
        let are_namesakes =
            own_type.name.as_str().is_some() && name_of(self.from, own_type) == name_of(self.to, linked_type);
        // An opaque type stands for a struct, and never for a mere alias, which could lead back to it.
        let is_struct = |module: &Module, ty: &NamedType| {
            ty.body
                .is_none_or(|body| matches!(module.pools[body], Type::Struct { .. }))
        };
        let may_fit =
            bodies.is_some() || are_namesakes && is_struct(self.from, own_type) && is_struct(self.to, linked_type);
        if self.mapped.contains_key(&own) || self.failed.contains(&pair) || !may_fit {
            return None;
        }
        self.mapped.insert(own, linked);
        self.completed
            .extend((linked_type.body.is_none() && own_type.body.is_some()).then_some((linked, own)));
        Some(Vec::from_iter(bodies))
    }

    fn retract(&mut self, assumed: &[(Pair, Option<usize>)], cause: Option<usize>) {
        let causes = std::iter::successors(cause, |&position| assumed[position].1);
        self.failed.extend(causes.map(|position| assumed[position].0));
        for ((own, linked), _) in assumed {
            self.mapped.remove(own);
            self.completed.remove(linked);
        }
    }
}
