//! The module flags, `deplibs`, the properties of `module asm` and the selection kinds of comdats.

use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::survey::Survey;
use crate::ir::{Field, Module, SelectionKind, Value};
use crate::llvm::Releases;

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

pub fn has_asm_properties(module: &Module, _: &Survey) -> bool {
    module
        .asm
        .iter()
        .any(|asm| !asm.properties.is_empty() || asm.texts.len() > 1)
}

/// An older release assembles all of a module's assembly for the processor that it compiles for, and fails on an
/// instruction which that lacks.
pub fn drop_asm_properties(conversion: &mut Conversion) -> Outcome {
    let mut lines = Vec::new();
    for asm in &conversion.module.asm {
        lines.extend(asm.texts.iter().map(|&text| crate::ir::ModuleAsm {
            line: asm.line,
            properties: Vec::new(),
            texts: vec![text],
            indented: false,
        }));
    }
    conversion.module.asm = lines;
    Ok(())
}
