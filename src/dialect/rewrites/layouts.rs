//! The data layout.

use crate::collections::IndexMap;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::survey::{Survey, User};
use crate::ir::{Architecture, Constant, DataLayout, Layout, Module, Opcode, TypeId, View};
use crate::llvm::Releases;
use crate::text::spell_type;

pub fn releases(module: &Module, _: &Survey) -> Releases {
    module.data_layout().releases()
}

/// Leaves only entries that the release takes. It drops hints and the names of address spaces, and refuses the rest.
pub fn convert(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    let mut kept = Vec::new();
    for entry in conversion.module.data_layout().entries() {
        let releases = entry.releases();
        if releases.contains(release) {
            kept.push(entry.text.clone());
        } else if let Some(unnamed) = entry.without_name()
            && unnamed.releases().contains(release)
        {
            kept.push(unnamed.text);
        } else if !entry.is_hint() {
            let what = format!("the data layout's entry `{}`", entry.text);
            let reason = if release < releases.first {
                Unsupported::since(releases.first, what)
            } else {
                Unsupported::until(releases.last, what)
            };
            return Err(conversion.refusal(None, reason));
        }
    }
    conversion
        .module
        .set_data_layout(DataLayout::from_entries(kept.iter().map(String::as_str)));
    Ok(())
}

/// Entries that a release added to a target's data layout, which a compiler before it does not expect.
struct LaterEntries {
    architecture: Architecture,
    since: u8,
    entries: &'static [&'static str],
}

const LATER_ENTRIES: [LaterEntries; 6] = [
    LaterEntries {
        architecture: Architecture::X86,
        since: 10,
        entries: MIXED_POINTERS,
    },
    LaterEntries {
        architecture: Architecture::X86,
        since: 18,
        entries: &["i128:128"],
    },
    LaterEntries {
        architecture: Architecture::AArch64,
        since: 19,
        entries: &["Fn32"],
    },
    LaterEntries {
        architecture: Architecture::AArch64,
        since: 20,
        entries: MIXED_POINTERS,
    },
    LaterEntries {
        architecture: Architecture::Nvptx,
        since: 21,
        entries: &["p6:32:32"],
    },
    LaterEntries {
        architecture: Architecture::Nvptx,
        since: 22,
        entries: &["i256:256"],
    },
];
const MIXED_POINTERS: &[&str] = &["p270:32:32", "p271:32:32", "p272:64:64"];

/// A back end goes by its own release's layout for the target, whatever the module says. So this drops the entries that the
/// target does not expect, and fails if they, or the entries that the target adds, would move something in memory.
pub fn follow_the_target(conversion: &mut Conversion) -> Outcome {
    // libNVVM has a layout of its own.
    if conversion.is_for_libnvvm {
        return Ok(());
    }
    let own = conversion.module.data_layout().clone();
    let mut kept: Vec<&str> = own.entries().iter().map(|entry| entry.text.as_str()).collect();
    let mut added = Vec::new();
    for later in LATER_ENTRIES {
        if later.architecture != conversion.architecture() || own.text().is_empty() {
            continue;
        }
        if conversion.release < later.since && conversion.may_be_since(later.since) {
            kept.retain(|entry| !later.entries.contains(entry));
        } else if conversion.release >= later.since && conversion.nearest_source() < later.since {
            added.extend(
                later
                    .entries
                    .iter()
                    .filter(|&&entry| !is_for_wider_integers(&own, entry)),
            );
        }
    }
    change_layout(conversion, DataLayout::from_entries(kept.iter().copied()))?;
    if added.is_empty() {
        return Ok(());
    }
    let stated = conversion.module.data_layout().clone();
    change_layout(conversion, DataLayout::from_entries(kept.into_iter().chain(added)))?;
    conversion.module.header.data_layout = Some(stated);
    Ok(())
}

/// Whether `entry` would also align `i128`, only because a layout that was written by hand leaves that out.
fn is_for_wider_integers(own: &DataLayout, entry: &str) -> bool {
    entry == "i256:256" && !own.entries().iter().any(|own| own.text == "i128:128")
}

/// Gives the module another data layout, unless that would move a field or change a size.
pub fn change_layout(conversion: &mut Conversion, data_layout: DataLayout) -> Outcome {
    let module = &mut *conversion.module;
    if module.data_layout().text() == data_layout.text() {
        return Ok(());
    }
    let was_empty = module.data_layout().text().is_empty();
    let mut old = Layout::new(module);
    module.set_data_layout(data_layout);
    let (module, mut new) = (&*conversion.module, Layout::new(conversion.module));
    // A module without a layout leaves it to the back end.
    if was_empty
        || old
            .first_difference(&mut new, module, conversion.survey.types.keys().copied())
            .is_none()
    {
        return Ok(());
    }
    for (ty, user) in types_in_memory(module, &conversion.survey) {
        if let Some(moved) = old.first_difference(&mut new, module, [ty]) {
            let what = format!("the layout of the type `{}`", spell_type(module, moved));
            let reason = "its own data layout gives another size or offset";
            return Err(conversion.refusal(user, Unsupported::because(what, reason)));
        }
    }
    Ok(())
}

/// The types whose layout counts. That of a value which is only passed around, such as `{ i128, i1 }`, does not.
fn types_in_memory(module: &Module, survey: &Survey) -> IndexMap<TypeId, User> {
    let mut found = Vec::new();
    for (id, symbol) in module.symbols.iter() {
        found.extend(symbol.variable().map(|_| (symbol.ty, Some(id))));
        let Some(body) = symbol.body() else { continue };
        for inst in &body.insts {
            let ty = match body.view(inst) {
                View::Alloca { ty, .. } | View::Load { ty, .. } | View::GetElementPtr { source: ty, .. } => ty,
                View::Store { value, .. } => value.value_type(),
                _ => continue,
            };
            found.push((ty, Some(id)));
        }
    }
    for (&(_, list), &user) in &survey.lists {
        found.extend(module.pools[list].iter().filter_map(|attr| Some((attr.ty()?, user))));
    }
    for (&id, &user) in &survey.constants {
        if let Constant::Expr {
            opcode: Opcode::GetElementPtr,
            ty: Some(source),
            ..
        } = module.pools[id]
        {
            found.push((source, user));
        }
    }
    let mut firsts = IndexMap::default();
    for (ty, user) in found {
        firsts.entry(ty).or_insert(user);
    }
    firsts
}
