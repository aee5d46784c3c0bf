//! Finds the items of a text that name some symbols, without parsing any.

use crate::collections::HashSet;
use crate::ir::string;
use crate::sieve::Sieve;
use crate::text::{ItemId, ItemKind, Outline};
use crate::{gpu, parallel};

/// The symbols that name any of `symbols`. `None` if something else does, such as metadata or an attribute group.
pub fn find(outline: Outline, symbols: &[ItemId], threads: usize) -> Option<Vec<ItemId>> {
    const BATCH: usize = 4096;
    let names: Vec<_> = symbols.iter().map(|&symbol| outline.name(symbol)).collect();
    let mut spellings: Vec<&[u8]> = names.iter().map(|name| &**name).collect();
    // With escapes, a name can be written without its bytes.
    spellings.push(b"\\");
    let sieve = Sieve::new(&spellings)?;
    let wanted: HashSet<ItemId> = symbols.iter().copied().collect();

    let items: Vec<ItemId> = (0..outline.items.len()).collect();
    let naming = parallel::map(threads, items.chunks(BATCH).collect(), |batch| {
        let may_name = |item: &ItemId| sieve.may_find_in(&outline.text[outline.items[*item].span()]);
        batch
            .iter()
            .copied()
            .filter(may_name)
            .filter(|&item| names_any(outline, item, &wanted))
            .collect::<Vec<_>>()
    });
    let naming = naming.concat();
    naming
        .iter()
        .all(|&item| outline.items[item].kind.is_symbol())
        .then_some(naming)
}

fn names_any(outline: Outline, item: ItemId, wanted: &HashSet<ItemId>) -> bool {
    let (mut by_reference, mut by_string) = (false, false);
    let in_string = |text: &[u8]| {
        // The names in debug info mean nothing to the use graph.
        if outline.items[item].kind != ItemKind::Node {
            let text = string::unescape(text);
            let mut look_up =
                |name: &[u8]| by_string |= outline.find_symbol(name).is_some_and(|it| wanted.contains(&it));
            look_up(&text);
            gpu::asm::names(&text, look_up);
        }
    };
    outline.references(
        outline.items[item].span(),
        |target| by_reference |= wanted.contains(&target),
        in_string,
    );
    by_reference || by_string
}
