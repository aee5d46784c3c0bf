//! Chooses the triple and the data layout of a link, and refuses parts that are for different machines.

use std::sync::Arc;

use super::LinkInput;
use crate::error::Error;
use crate::ir::{
    AddrSpace, Architecture, Constant, DataLayout, Header, Layout, Module, Opcode, Pools, Triple, TypeId, View, string,
};
use crate::report::Journal;
use crate::text::spell_type;
use crate::warning::WarningKind;

pub fn choose(parts: &[LinkInput], pools: &mut Pools, journal: &mut Journal) -> Result<Header, Error> {
    let source_filename = parts.iter().find_map(|LinkInput { module, .. }| {
        let name = module.header.source_filename.filter(|name| !name.is_empty())?;
        Some(&module.pools[name])
    });
    let triple = choose_triple(parts, journal)?;
    let data_layout = choose_layout(parts, journal)?;
    Ok(Header {
        source_filename: source_filename.map(|text| pools.str(text)),
        data_layout: data_layout.cloned(),
        data_layout_line: 0,
        triple: triple.cloned(),
    })
}

/// The first triple that names a machine. Vendors build a library for a whole family, so only that must agree for one.
fn choose_triple<'a>(parts: &'a [LinkInput], journal: &mut Journal) -> Result<Option<&'a Triple>, Error> {
    let mut stating = parts
        .iter()
        .filter(|part| part.module.triple().architecture != Architecture::Unstated);
    let Some(first) = stating.next() else {
        return Ok(parts
            .iter()
            .map(|part| part.module.triple())
            .find(|triple| !triple.text().is_empty()));
    };
    let chosen = first.module.triple();
    for part in stating {
        let own = part.module.triple();
        if own.text() == chosen.text() {
            continue;
        }
        let has_other_system = own.system.zip(chosen.system).is_some_and(|(own, chosen)| own != chosen);
        let has_other_conventions = own.is_64_bit != chosen.is_64_bit || has_other_system;
        let difference = format!(
            "the target triple \"{own}\", but {} has \"{chosen}\"",
            first.module.name
        );
        if !own.has_architecture_of(chosen) || has_other_conventions && !part.is_library {
            return Err(part.error(
                0,
                format!("it has {difference}; code for two machines makes no program"),
            ));
        } else if !part.is_library {
            let message = format!("{} has {difference}, which is used", part.module.name);
            journal.warn([WarningKind::Mismatch.saying(message)]);
        }
    }
    Ok(Some(chosen))
}

/// The first data layout under which every part keeps the sizes and offsets that it was compiled with.
fn choose_layout<'a>(parts: &'a [LinkInput], journal: &mut Journal) -> Result<Option<&'a Arc<DataLayout>>, Error> {
    /// Real links have two or three layouts. The limit keeps the search linear.
    const MOST_CANDIDATES: usize = 8;
    let stating: Vec<&LinkInput> = parts
        .iter()
        .filter(|part| !part.module.data_layout().text().is_empty())
        .collect();
    let mut candidates: Vec<&LinkInput> = Vec::new();
    for &part in &stating {
        let is_new = candidates.iter().all(|earlier| !have_same_layout(earlier, part));
        if is_new && candidates.len() < MOST_CANDIDATES {
            candidates.push(part);
        }
    }

    let mut first_conflict = None;
    for candidate in candidates {
        if let Err(conflict) = stating.iter().try_for_each(|part| check_layout(part, candidate)) {
            first_conflict.get_or_insert(conflict);
            continue;
        }
        let chosen = candidate.module.data_layout();
        for part in stating
            .iter()
            .filter(|part| !part.is_library && !have_same_layout(part, candidate))
        {
            journal.warn([WarningKind::Mismatch.saying(format!(
                "{} has the data layout \"{}\", but {} has \"{}\", which is used and moves nothing",
                part.module.name,
                string::lossy(part.module.data_layout().text()),
                candidate.module.name,
                string::lossy(chosen.text()),
            ))]);
        }
        return Ok(Some(chosen));
    }
    first_conflict.map_or(Ok(None), Err)
}

fn have_same_layout(one: &LinkInput, other: &LinkInput) -> bool {
    one.module.data_layout().text() == other.module.data_layout().text()
}

/// Fails if the code of `part` would mean something else under the data layout of `other`.
fn check_layout(part: &LinkInput, other: &LinkInput) -> Result<(), Error> {
    let module = &part.module;
    if have_same_layout(part, other) {
        return Ok(());
    }
    let (own, others) = (module.data_layout(), other.module.data_layout());
    let difference = if own.is_big_endian != others.is_big_endian {
        "another order of bytes".to_owned()
    } else if !part.is_library && own.pointer(AddrSpace::DEFAULT).bits != others.pointer(AddrSpace::DEFAULT).bits {
        "another size of pointers".to_owned()
    } else if let Some(ty) =
        Layout::new(module).first_difference(&mut Layout::new(&other.module), module, types_in_memory(module))
    {
        format!(
            "another size or other offsets for the type `{}`",
            spell_type(module, ty)
        )
    } else {
        return Ok(());
    };
    Err(part.error(
        0,
        format!(
            "it cannot be linked with {}, whose data layout has {difference}",
            other.module.name
        ),
    ))
}

/// The types that a module lays out in memory. The layout of a value that is only passed around does not matter.
fn types_in_memory(module: &Module) -> Vec<TypeId> {
    let pools = &module.pools;
    let mut types = Vec::new();
    for (id, symbol) in module.symbols.iter() {
        if symbol.variable().is_some() && !crate::gpu::roots::is_reserved(module.name_of(id)) {
            types.push(symbol.ty);
        }
        let Some(body) = symbol.body() else { continue };
        for param in &body.params {
            types.extend(pools[param.attrs].iter().filter_map(|&attr| attr.ty()));
        }
        for inst in &body.insts {
            let view = body.view(inst);
            let accessed = match view {
                View::Alloca { ty, .. } => Some(ty),
                _ => view.dereferenced().map(|(_, ty)| ty),
            };
            // Accesses come in runs of one type.
            if accessed != types.last().copied() {
                types.extend(accessed);
            }
        }
    }
    for id in pools.all_constants() {
        // The pools keep what a sweep has removed, so a named type may be gone.
        if let Constant::Expr {
            opcode: Opcode::GetElementPtr,
            ty: Some(source),
            ..
        } = pools[id]
            && module.has_all_types_of(source)
        {
            types.push(source);
        }
    }
    types
}
