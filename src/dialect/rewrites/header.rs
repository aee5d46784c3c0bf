//! The data layout, the module flags, `deplibs` and the selection kinds of comdats.

use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::survey::Survey;
use crate::ir::{Architecture, DataLayout, Field, Layout, Module, SelectionKind, Type, Value};
use crate::llvm::Releases;
use crate::text::spell_type;

pub fn layout_releases(module: &Module, _: &Survey) -> Releases {
    module.data_layout().releases()
}

/// Leaves only entries that the release takes. It drops hints and the names of address spaces, and refuses the rest.
pub fn convert_layout(conversion: &mut Conversion) -> Outcome {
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

pub fn drop_later_entries(conversion: &mut Conversion) -> Outcome {
    if conversion.source_release <= conversion.release {
        return Ok(());
    }
    let module = &*conversion.module;
    let mut entries: Vec<&str> = module
        .data_layout()
        .entries()
        .iter()
        .map(|entry| entry.text.as_str())
        .collect();
    for later in LATER_ENTRIES {
        if conversion.release < later.since && later.architecture == module.triple().architecture {
            entries.retain(|entry| !later.entries.contains(entry));
        }
    }
    let data_layout = DataLayout::from_entries(entries);
    change_layout(conversion, data_layout)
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
    // A module without a layout leaves it to the back end.
    if was_empty {
        return Ok(());
    }
    let (module, mut new) = (&*conversion.module, Layout::new(conversion.module));
    for (&ty, &user) in &conversion.survey.types {
        let moves =
            matches!(module.resolved(ty), Type::Struct { .. }) && old.fields(module, ty) != new.fields(module, ty);
        if moves || old.of(module, ty).map(|shape| shape.alloc_size) != new.of(module, ty).map(|shape| shape.alloc_size)
        {
            let what = format!("the layout of the type `{}`", spell_type(module, ty));
            return Err(conversion.refusal(
                user,
                Unsupported::because(what, "its own data layout gives another size or offset"),
            ));
        }
    }
    Ok(())
}

// The merge behaviors of module flags.
const ERROR: i32 = 1;
const MAX: i32 = 7;
const MIN: i32 = 8;
const MIN_SINCE: u8 = 15;

/// A module flag whose merge behavior a release changed.
struct BehaviorChange {
    key: &'static str,
    since: u8,
    old: i32,
    new: i32,
}

const BEHAVIOR_CHANGES: [BehaviorChange; 7] = [
    BehaviorChange {
        key: "PIC Level",
        since: 7,
        old: ERROR,
        new: MAX,
    },
    BehaviorChange {
        key: "PIE Level",
        since: 7,
        old: ERROR,
        new: MAX,
    },
    BehaviorChange {
        key: "PIC Level",
        since: 16,
        old: MAX,
        new: MIN,
    },
    BehaviorChange {
        key: "branch-target-enforcement",
        since: 15,
        old: ERROR,
        new: MIN,
    },
    BehaviorChange {
        key: "sign-return-address",
        since: 15,
        old: ERROR,
        new: MIN,
    },
    BehaviorChange {
        key: "sign-return-address-all",
        since: 15,
        old: ERROR,
        new: MIN,
    },
    BehaviorChange {
        key: "sign-return-address-with-bkey",
        since: 15,
        old: ERROR,
        new: MIN,
    },
];

/// A module flag whose key a release changed.
struct KeyChange {
    since: u8,
    old: &'static str,
    new: &'static str,
}

const KEY_CHANGES: [KeyChange; 1] = [KeyChange {
    since: 19,
    old: "amdgpu_code_object_version",
    new: "amdhsa_code_object_version",
}];

#[derive(Clone, Copy, PartialEq)]
struct ModuleFlag<'a> {
    behavior: i32,
    key: &'a str,
}

impl<'a> ModuleFlag<'a> {
    fn read(module: &'a Module, row: Value) -> Option<Self> {
        let [
            Field {
                value: Value::Int(behavior),
                ..
            },
            key,
            _,
        ] = *module.fields(row)
        else {
            return None;
        };
        Some(Self {
            behavior,
            key: std::str::from_utf8(module.metadata_string(key.value)?).ok()?,
        })
    }

    fn releases(self) -> Releases {
        let mut releases = if self.behavior == MIN {
            Releases::since(MIN_SINCE)
        } else {
            Releases::ALL
        };
        for BehaviorChange { since, old, new, .. } in
            BEHAVIOR_CHANGES.into_iter().filter(|change| change.key == self.key)
        {
            if self.behavior == old {
                releases = releases.and(Releases::until(since - 1));
            } else if self.behavior == new {
                releases = releases.and(Releases::since(since));
            }
        }
        for KeyChange { since, old, new } in KEY_CHANGES {
            if self.key == old {
                releases = releases.and(Releases::until(since - 1));
            } else if self.key == new {
                releases = releases.and(Releases::since(since));
            }
        }
        releases
    }

    fn in_release(mut self, release: u8) -> Self {
        for BehaviorChange { since, old, new, .. } in
            BEHAVIOR_CHANGES.into_iter().filter(|change| change.key == self.key)
        {
            if [old, new].contains(&self.behavior) && (release < since || self.behavior == old) {
                self.behavior = if release < since { old } else { new };
            }
        }
        if self.behavior == MIN && release < MIN_SINCE {
            // `Error` is the safe stand-in for `Min`: a link of different values fails, and never picks the wrong one.
            self.behavior = ERROR;
        }
        for KeyChange { since, old, new } in KEY_CHANGES {
            if [old, new].contains(&self.key) {
                self.key = if release < since { old } else { new };
            }
        }
        self
    }
}

pub fn flag_releases(module: &Module, _: &Survey) -> Releases {
    Releases::common(
        module
            .rows(Module::FLAGS)
            .iter()
            .filter_map(|&row| ModuleFlag::read(module, row))
            .map(ModuleFlag::releases),
    )
}

pub fn convert_flags(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let mut rows = Vec::new();
    for row in module.rows(Module::FLAGS).to_vec() {
        let old = ModuleFlag::read(module, row);
        let new = old
            .map(|flag| flag.in_release(conversion.release))
            .filter(|&new| Some(new) != old);
        let (Some(new), &[behavior, _, value]) = (new, module.fields(row)) else {
            rows.push(row);
            continue;
        };
        // A key may be there only once.
        if old.is_some_and(|old| old.key != new.key) && module.flag(new.key).is_some() {
            continue;
        }
        let (behavior, key) = (
            Field {
                value: Value::Int(new.behavior),
                ..behavior
            },
            new.key.to_owned(),
        );
        let fields = [
            behavior,
            Field::bare(Value::MetadataString(module.pools.str(key))),
            value,
        ];
        match row {
            Value::Node(id) => module.nodes[id].fields = fields.into(),
            _ => {
                rows.push(module.add_tuple(&fields));
                continue;
            }
        }
        rows.push(row);
    }
    let list = module.pools.str(Module::FLAGS);
    module.named_metadata.entry(list).or_default().rows = rows;
    Ok(())
}

fn has_selection(module: &Module, kind: SelectionKind) -> bool {
    module.comdats.iter().any(|(_, comdat)| comdat.selection == kind)
}

fn respell_selection(module: &mut Module, from: SelectionKind, to: SelectionKind) {
    for (_, comdat) in module.comdats.iter_mut().filter(|(_, comdat)| comdat.selection == from) {
        comdat.selection = to;
    }
}

pub fn has_deplibs_or_noduplicates(module: &Module, _: &Survey) -> bool {
    module.dependent_libraries.is_some() || has_selection(module, SelectionKind::NoDuplicates)
}

pub fn upgrade_deplibs_and_noduplicates(conversion: &mut Conversion) -> Outcome {
    conversion.module.dependent_libraries = None;
    respell_selection(
        conversion.module,
        SelectionKind::NoDuplicates,
        SelectionKind::NoDeduplicate,
    );
    Ok(())
}

pub fn has_nodeduplicate(module: &Module, _: &Survey) -> bool {
    has_selection(module, SelectionKind::NoDeduplicate)
}

pub fn lower_nodeduplicate(conversion: &mut Conversion) -> Outcome {
    respell_selection(
        conversion.module,
        SelectionKind::NoDeduplicate,
        SelectionKind::NoDuplicates,
    );
    Ok(())
}
