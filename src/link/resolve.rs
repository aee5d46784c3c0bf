//! Decides which definition each visible name gets.

use super::{LinkInput, comdats};
use crate::collections::{HashMap, IndexMap};
use crate::error::Error;
use crate::ir::{
    Constant, Copier, Id, IdSet, Linkage, Mapping, Module, Name, Pools, Symbol, SymbolId, SymbolKind, Value, VisitMut,
};
use crate::report::{Action, Journal};

/// A symbol of one of the parts.
pub type Member = (usize, SymbolId);

/// The symbols that share a visible name.
pub struct Contest {
    pub winner: Member,
    /// All of them, in the order of the parts.
    pub members: Vec<Member>,
}

pub struct Resolution {
    pub contests: Vec<Contest>,
    /// For each part, by symbol, the position of its contest.
    positions: Vec<Vec<Option<u32>>>,
    /// For each part, the symbols that stay only if something uses them.
    pub optional: Vec<IdSet<SymbolId>>,
}

impl Resolution {
    /// The contest that a symbol takes part in; a local or unnamed one has none.
    pub fn contest(&self, (part, id): Member) -> Option<&Contest> {
        let position = (*self.positions[part].get(id.index())?)?;
        Some(&self.contests[position as usize])
    }
}

fn is_visible(symbol: &Symbol) -> bool {
    !symbol.linkage.is_local() && symbol.name.as_str().is_some()
}

/// The strongest claim wins, and of equal ones the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    WeakReference,
    Reference,
    AvailableExternally,
    InLosingComdat,
    Linkonce,
    Weak,
    Common(Option<u64>),
    Strong,
    /// By the position of the part.
    Overriding(usize),
    Appending,
}

fn claim(parts: &[LinkInput], (part, id): Member, in_losing_comdat: bool) -> Claim {
    let module = &parts[part].module;
    match module.symbols[id].linkage {
        Linkage::ExternWeak => Claim::WeakReference,
        _ if !module.symbols[id].is_definition() => Claim::Reference,
        Linkage::AvailableExternally => Claim::AvailableExternally,
        Linkage::Appending => Claim::Appending,
        _ if module.overrides => Claim::Overriding(part),
        _ if in_losing_comdat => Claim::InLosingComdat,
        Linkage::Linkonce | Linkage::LinkonceOdr => Claim::Linkonce,
        Linkage::Weak | Linkage::WeakOdr => Claim::Weak,
        Linkage::Common => Claim::Common(comdats::size_of(module, id)),
        _ => Claim::Strong,
    }
}

pub fn resolve(parts: &mut [LinkInput], journal: &mut Journal) -> Result<Resolution, Error> {
    let mut resolution = hold_contests(parts, journal)?;
    for (index, part) in parts.iter_mut().enumerate() {
        let loses = |id: SymbolId| {
            resolution
                .contest((index, id))
                .is_some_and(|contest| contest.winner != (index, id))
        };
        let copies = keep_bodies_that_are_pointed_into(&mut part.module, loses);
        copies
            .into_iter()
            .for_each(|copy| _ = resolution.optional[index].insert(copy));
    }
    Ok(resolution)
}

fn hold_contests(parts: &[LinkInput], journal: &mut Journal) -> Result<Resolution, Error> {
    let optional = comdats::losers(parts)?;
    let claim_of = |(part, id): Member| claim(parts, (part, id), optional[part].contains(id));
    let mut positions: Vec<_> = parts
        .iter()
        .map(|part| vec![None; part.module.symbols.bound()])
        .collect();
    let mut contests: IndexMap<&[u8], Contest> = IndexMap::default();
    contests.reserve(positions.iter().map(Vec::len).sum());
    for (index, part) in parts.iter().enumerate() {
        for name in &part.module.skipped_copies {
            journal.note(Action::Merged, "definition", || (name.clone(), String::new()));
        }
        for (id, symbol) in part.module.symbols.iter().filter(|(_, symbol)| is_visible(symbol)) {
            let (member, entry) = ((index, id), contests.entry(part.module.name_of(id)));
            positions[index][id.index()] = Some(entry.index() as u32);
            let contest = entry.or_insert_with(|| Contest {
                winner: member,
                members: Vec::with_capacity(1),
            });
            contest.members.push(member);
            if part.module.unread_copies.contains(id) {
                journal.note(Action::Merged, "definition", || {
                    (part.module.display_symbol(id), String::new())
                });
            }
            if contest.winner == member {
                continue;
            }
            let conflict = |problem: &str| {
                let (name, first) = (part.module.display_symbol(id), place_of(parts, contest.winner));
                Err(part.error(symbol.line, format!("`@{name}` {problem} here and at {first}")))
            };
            let (held, new) = (claim_of(contest.winner), claim_of(member));
            match (held.min(new), held.max(new)) {
                (Claim::Strong, Claim::Strong) => return conflict("is defined both"),
                (Claim::Appending | Claim::Reference | Claim::WeakReference, _) => {}
                (_, Claim::Appending) => return conflict("is appending in only one of its definitions,"),
                _ => journal.note(Action::Merged, "definition", || {
                    (part.module.display_symbol(id), String::new())
                }),
            }
            if new > held {
                contest.winner = member;
            }
        }
    }
    Ok(Resolution {
        contests: contests.into_values().collect(),
        positions,
        optional,
    })
}

/// `file:line`
pub fn place_of(parts: &[LinkInput], (part, id): Member) -> String {
    parts[part].place(parts[part].module.symbols[id].line)
}

/// An alias or a block address means this module's own definition, even if its name goes to another. Each such
/// definition moves to a new local symbol, which is returned.
fn keep_bodies_that_are_pointed_into(module: &mut Module, loses: impl Fn(SymbolId) -> bool) -> Vec<SymbolId> {
    let aliased = module.symbols.iter().filter_map(|(id, symbol)| match symbol.kind {
        SymbolKind::Alias(target) => Some((id, module.pools.first_symbol(target.value)?)),
        _ => None,
    });
    let aliased: HashMap<SymbolId, SymbolId> = aliased.collect();
    let with_blocks = module.pools.all_constants().filter_map(|id| match module.pools[id] {
        Constant::BlockAddress { function, .. } => function.as_symbol(),
        _ => None,
    });
    let mut work: Vec<SymbolId> = aliased
        .iter()
        .filter(|(alias, _)| !loses(**alias))
        .map(|(_, target)| *target)
        .chain(with_blocks)
        .collect();
    let mut moving = IdSet::default();
    while let Some(id) = work.pop() {
        if module.symbols.get(id).is_some_and(Symbol::is_definition) && loses(id) && moving.insert(id) {
            work.extend(aliased.get(&id));
        }
    }

    let mut moved: HashMap<Value, Value> = HashMap::default();
    let mut copies = Vec::new();
    for id in moving.iter() {
        let mut copy = Symbol {
            name: Name::Named(module.free_name(id, "_own")),
            ..module.symbols[id].clone()
        };
        copy.set_linkage(Linkage::Internal);
        copy.leave_comdat(&mut module.pools);
        module.make_declaration(id);
        copies.push(module.add_symbol(copy));
        moved.extend(copies.last().map(|&copy| (Value::Symbol(id), Value::Symbol(copy))));
    }
    if !moved.is_empty() {
        module.rewrite(MovedBlocks(&moved));
        let mut copier = Copier::within(&mut module.pools, crate::ir::Replacements(&moved));
        for (_, symbol) in module
            .symbols
            .iter_mut()
            .filter(|(_, symbol)| matches!(symbol.kind, SymbolKind::Alias(_)))
        {
            copier.symbol(symbol);
        }
    }
    copies
}

struct MovedBlocks<'a>(&'a HashMap<Value, Value>);

impl Mapping for MovedBlocks<'_> {
    fn constant(&mut self, mut constant: Constant, pools: &mut Pools) -> Value {
        if let Constant::BlockAddress { function, .. } = &mut constant {
            *function = self.0.get(function).copied().unwrap_or(*function);
        }
        pools.constant(constant)
    }
}
