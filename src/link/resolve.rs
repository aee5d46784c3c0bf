//! Decides which definition each visible name gets.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Part, comdats};
use crate::error::Error;
use crate::ir::{
    Constant, Copier, IdSet, Linkage, Mapping, Module, Name, Pools, Symbol, SymbolId, SymbolKind, Value, VisitMut,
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
    pub contests: IndexMap<Box<[u8]>, Contest, FxBuildHasher>,
    /// For each part, the symbols that stay only if something uses them.
    pub optional: Vec<IdSet<SymbolId>>,
}

impl Resolution {
    /// The contest that a symbol takes part in; a local or unnamed one has none.
    pub fn contest(&self, module: &Module, id: SymbolId) -> Option<&Contest> {
        self.contests.get(module.name_of(id)).filter(|_| is_visible(&module.symbols[id]))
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
    Appending,
}

fn claim(module: &Module, id: SymbolId, in_losing_comdat: bool) -> Claim {
    match module.symbols[id].linkage {
        Linkage::ExternWeak => Claim::WeakReference,
        _ if !module.symbols[id].is_definition() => Claim::Reference,
        Linkage::AvailableExternally => Claim::AvailableExternally,
        Linkage::Appending => Claim::Appending,
        _ if in_losing_comdat => Claim::InLosingComdat,
        Linkage::Linkonce | Linkage::LinkonceOdr => Claim::Linkonce,
        Linkage::Weak | Linkage::WeakOdr => Claim::Weak,
        Linkage::Common => Claim::Common(comdats::size_of(module, id)),
        _ => Claim::Strong,
    }
}

pub fn resolve(parts: &mut [Part], journal: &mut Journal) -> Result<Resolution, Error> {
    let mut resolution = Resolution { contests: IndexMap::default(), optional: comdats::losers(parts)? };
    let claim_of = |(part, id): Member| claim(&parts[part].module, id, resolution.optional[part].contains(id));
    for (index, part) in parts.iter().enumerate() {
        for (id, symbol) in part.module.symbols.iter().filter(|(_, symbol)| is_visible(symbol)) {
            let (member, name) = ((index, id), part.module.name_of(id));
            let Some(contest) = resolution.contests.get_mut(name) else {
                resolution.contests.insert(name.into(), Contest { winner: member, members: vec![member] });
                continue;
            };
            contest.members.push(member);
            let (held, new) = (claim_of(contest.winner), claim_of(member));
            let problem = match (held.min(new), held.max(new)) {
                (Claim::Strong, Claim::Strong) => "is defined both",
                (Claim::Appending | Claim::Reference | Claim::WeakReference, _) => "",
                (_, Claim::Appending) => "is appending in only one of its definitions,",
                _ => {
                    journal.note(Action::Merged, "definition", || (part.module.display_symbol(id), String::new()));
                    ""
                }
            };
            if !problem.is_empty() {
                let first =
                    parts[contest.winner.0].place(parts[contest.winner.0].module.symbols[contest.winner.1].line);
                return Err(part.error(
                    symbol.line,
                    format!("`@{}` {problem} here and at {first}", part.module.display_symbol(id)),
                ));
            } else if new > held {
                contest.winner = member;
            }
        }
    }
    for (index, part) in parts.iter_mut().enumerate() {
        let loses = |module: &Module, id: SymbolId| {
            resolution.contest(module, id).is_some_and(|contest| contest.winner != (index, id))
        };
        let copies = keep_bodies_that_are_pointed_into(&mut part.module, loses);
        copies.into_iter().for_each(|copy| _ = resolution.optional[index].insert(copy));
    }
    Ok(resolution)
}

/// An alias or a block address means this module's own definition, even if its name goes to another. Each such
/// definition moves to a new local symbol, which is returned.
fn keep_bodies_that_are_pointed_into(module: &mut Module, loses: impl Fn(&Module, SymbolId) -> bool) -> Vec<SymbolId> {
    let aliased = module.symbols.iter().filter_map(|(id, symbol)| match symbol.kind {
        SymbolKind::Alias(target) => Some((id, module.pools.first_symbol(target.value)?)),
        _ => None,
    });
    let aliased: FxHashMap<SymbolId, SymbolId> = aliased.collect();
    let with_blocks = module.pools.all_constants().filter_map(|id| match module.pools[id] {
        Constant::BlockAddress { function, .. } => function.as_symbol(),
        _ => None,
    });
    let mut work: Vec<SymbolId> = aliased
        .iter()
        .filter(|(alias, _)| !loses(module, **alias))
        .map(|(_, target)| *target)
        .chain(with_blocks)
        .collect();
    let mut moving = IdSet::default();
    while let Some(id) = work.pop() {
        if module.symbols.get(id).is_some_and(Symbol::is_definition) && loses(module, id) && moving.insert(id) {
            work.extend(aliased.get(&id));
        }
    }

    let mut moved: FxHashMap<Value, Value> = FxHashMap::default();
    let mut copies = Vec::new();
    for id in moving.iter() {
        let mut copy = Symbol { name: Name::Named(module.free_name(id, "_own")), ..module.symbols[id].clone() };
        copy.set_linkage(Linkage::Internal, &mut module.pools);
        copy.leave_comdat(&mut module.pools);
        module.make_declaration(id);
        copies.push(module.add_symbol(copy));
        moved.extend(copies.last().map(|&copy| (Value::Symbol(id), Value::Symbol(copy))));
    }
    if !moved.is_empty() {
        module.rewrite(MovedBlocks(&moved));
        let mut copier = Copier::within(&mut module.pools, crate::ir::Replacements(&moved));
        for (_, symbol) in module.symbols.iter_mut().filter(|(_, symbol)| matches!(symbol.kind, SymbolKind::Alias(_))) {
            copier.symbol(symbol);
        }
    }
    copies
}

struct MovedBlocks<'a>(&'a FxHashMap<Value, Value>);

impl Mapping for MovedBlocks<'_> {
    fn constant(&mut self, mut constant: Constant, pools: &mut Pools) -> Value {
        if let Constant::BlockAddress { function, .. } = &mut constant {
            *function = self.0.get(function).copied().unwrap_or(*function);
        }
        pools.constant(constant)
    }
}
