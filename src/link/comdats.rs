//! Chooses, of the comdats that share a name, the one that stays.

use super::LinkInput;
use crate::analysis::Aliases;
use crate::collections::HashMap;
use crate::error::Error;
use crate::ir::{ComdatId, IdSet, Layout, Module, SymbolId, string};

/// For each part, the symbols whose comdat has lost.
pub fn losers(parts: &[LinkInput]) -> Result<Vec<IdSet<SymbolId>>, Error> {
    let mut winners: HashMap<&[u8], (usize, ComdatId)> = HashMap::default();
    let mut lost: Vec<IdSet<ComdatId>> = vec![IdSet::default(); parts.len()];
    // A library gives single symbols that nothing else defines, so its comdats do not compete.
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| !part.is_library) {
        for (id, comdat) in part.module.comdats.iter() {
            let winner = winners.entry(&part.module.pools[comdat.name]).or_insert((index, id));
            let loser = match (winner.0 != index)
                .then(|| compete((&parts[winner.0], winner.1), (part, id)))
                .transpose()?
            {
                None | Some(Outcome::BothStay) => continue,
                Some(Outcome::EarlierStays) => (index, id),
                Some(Outcome::LaterStays) => std::mem::replace(winner, (index, id)),
            };
            lost[loser.0].insert(loser.1);
        }
    }
    let members = |(part, lost): (&LinkInput, IdSet<ComdatId>)| {
        let (module, aliases) = (&part.module, Aliases::new(&part.module));
        let comdat_of = |id: SymbolId| module.symbols[aliases.object(id)].comdat(&module.pools);
        module
            .symbols
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| comdat_of(id).is_some_and(|comdat| lost.contains(comdat)))
            .collect()
    };
    Ok(parts.iter().zip(lost).map(members).collect())
}

enum Outcome {
    EarlierStays,
    LaterStays,
    BothStay,
}

fn compete(earlier: (&LinkInput, ComdatId), later: (&LinkInput, ComdatId)) -> Result<Outcome, Error> {
    let both = [earlier, later].map(|(part, id)| (&part.module, &part.module.comdats[id]));
    let conflict = |problem: &str| {
        let (name, first) = (
            string::lossy(&both[0].0.pools[both[0].1.name]),
            earlier.0.place(both[0].1.line),
        );
        later.0.error(
            both[1].1.line,
            format!("the comdat `${name}` {problem} here and at {first}"),
        )
    };
    let keys = || both.map(|(module, comdat)| module.find_symbol(&module.pools[comdat.name]).map(|key| (module, key)));
    let sizes = || keys().map(|key| key.and_then(|(module, key)| size_of(module, key)));
    let contents = || {
        keys().map(|key| {
            key.and_then(|(module, key)| {
                Some(crate::text::spell_in_any_dialect(
                    module,
                    module.symbols[key].initializer()?,
                ))
            })
        })
    };
    use crate::ir::SelectionKind::*;
    let kinds = both.map(|(_, comdat)| {
        if comdat.selection == NoDuplicates {
            NoDeduplicate
        } else {
            comdat.selection
        }
    });
    match kinds {
        _ if later.0.module.overrides => Ok(Outcome::LaterStays),
        _ if earlier.0.module.overrides => Ok(Outcome::EarlierStays),
        [Any, Any] => Ok(Outcome::EarlierStays),
        [Any | Largest, Any | Largest] => Ok(if sizes()[1] > sizes()[0] {
            Outcome::LaterStays
        } else {
            Outcome::EarlierStays
        }),
        [first, second] if first != second => Err(conflict("has different selection kinds")),
        [NoDeduplicate, _] => Ok(Outcome::BothStay),
        [SameSize, _] if sizes()[0] != sizes()[1] => Err(conflict("has different sizes")),
        [ExactMatch, _] if contents()[0] != contents()[1] => Err(conflict("has different contents")),
        _ => Ok(Outcome::EarlierStays),
    }
}

pub fn size_of(module: &Module, id: SymbolId) -> Option<u64> {
    Layout::new(module)
        .of(module, module.symbols[id].ty)
        .map(|shape| shape.alloc_size)
}
