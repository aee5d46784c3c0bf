//! The data layout, the module flags, and other words of the top level.

use super::conversion::{Conversion, Lack, Outcome};
use super::survey::Survey;
use super::table::Span;
use crate::ir::{Field, Layout, Module, Type, Value, string};
use crate::text::spell_type;

/// An entry of a data layout that not every release reads.
struct NewEntry {
    since: u8,
    /// What says the same to an older release; empty if the entry is only a default or a hint.
    older: Option<String>,
}

fn new_entry(entry: &str) -> Option<NewEntry> {
    let new = |since: u8, older: Option<&str>| Some(NewEntry { since, older: older.map(str::to_owned) });
    if let Some((key, sizes)) = entry.strip_prefix('p').and_then(|rest| rest.split_once(':')) {
        let space = key.split('(').next()?;
        if sizes.split(':').next()?.parse::<u32>().ok()? % 8 != 0 {
            return new(14, None);
        } else if space.starts_with(|flag: char| flag.is_ascii_lowercase()) {
            return new(22, None);
        } else if space != key {
            return new(22, Some(&format!("p{space}:{sizes}")));
        }
    }
    match entry.as_bytes() {
        [b'F', ..] => new(9, Some("")),
        [b'G', ..] => new(12, Some("")),
        b"m:a" => new(11, None),
        b"m:l" => new(14, None),
        _ => None,
    }
}

pub fn layout(module: &Module) -> String {
    string::lossy(&module.pools[module.header.data_layout.unwrap_or_default()])
}

pub fn layout_span(module: &Module, _: &Survey) -> Span {
    Span::common(layout(module).split('-').filter_map(new_entry).map(|entry| Span::from(entry.since)))
}

pub fn fit_layout(conversion: &mut Conversion) -> Outcome {
    let mut entries = Vec::new();
    for entry in layout(conversion.module).split('-') {
        match new_entry(entry).filter(|new| conversion.release < new.since) {
            None => entries.push(entry.to_owned()),
            Some(NewEntry { older: Some(older), .. }) => entries.extend((!older.is_empty()).then_some(older)),
            Some(NewEntry { since, older: None }) => {
                return Err(conversion.refusal(None, Lack::since(since, format!("the data layout's entry `{entry}`"))));
            }
        }
    }
    conversion.module.header.data_layout = Some(conversion.module.pools.str(entries.join("-")));
    Ok(())
}

/// Entries that a release added to a target's data layout, which a compiler before it does not expect: how the
/// triple starts, the entries, and the release.
const LATER_ENTRIES: [(&[&str], &[&str], u8); 6] = [
    (X86, MIXED_POINTERS, 10),
    (X86, &["i128:128"], 18),
    (&["aarch64", "arm64"], &["Fn32"], 19),
    (&["aarch64", "arm64"], MIXED_POINTERS, 20),
    (&["nvptx"], &["p6:32:32"], 21),
    (&["nvptx"], &["i256:256"], 22),
];
const X86: &[&str] = &["x86_64", "i386", "i686"];
const MIXED_POINTERS: &[&str] = &["p270:32:32", "p271:32:32", "p272:64:64"];

pub fn drop_later_entries(conversion: &mut Conversion) -> Outcome {
    if conversion.source <= conversion.release {
        return Ok(());
    }
    let (module, old) = (&*conversion.module, layout(conversion.module));
    let triple = &module.pools[module.header.triple.unwrap_or_default()];
    let mut entries: Vec<&str> = old.split('-').collect();
    for (targets, later, since) in LATER_ENTRIES {
        if conversion.release < since && targets.iter().any(|target| triple.starts_with(target.as_bytes())) {
            entries.retain(|entry| !later.contains(entry));
        }
    }
    change_layout(conversion, &entries.join("-"))
}

/// Gives the module another data layout, unless that would move a field or change a size.
pub fn change_layout(conversion: &mut Conversion, text: &str) -> Outcome {
    let (old_text, module) = (layout(conversion.module), &mut *conversion.module);
    if old_text == text {
        return Ok(());
    }
    let mut old = Layout::new(module);
    module.header.data_layout = Some(module.pools.str(text));
    // A module without a layout leaves it to the back end.
    if old_text.is_empty() {
        return Ok(());
    }
    let (module, mut new) = (&*conversion.module, Layout::new(conversion.module));
    for (&ty, &user) in &conversion.survey.types {
        let moves = matches!(module.shape(ty), Type::Struct { .. }) && old.fields(module, ty) != new.fields(module, ty);
        if moves || old.of(module, ty).map(|shape| shape.size) != new.of(module, ty).map(|shape| shape.size) {
            let what = format!("the layout of the type `{}`", spell_type(module, ty));
            return Err(
                conversion.refusal(user, Lack::because(what, "its own data layout gives another size or offset"))
            );
        }
    }
    Ok(())
}

// The merge rules of module flags.
const ERROR: i32 = 1;
const MAX: i32 = 7;
const MIN: i32 = 8;
const MIN_SINCE: u8 = 15;

/// Flags whose rule changed: the key, the release, and the rules before and from it.
const RULE_CHANGES: [(&str, u8, i32, i32); 7] = [
    ("PIC Level", 7, ERROR, MAX),
    ("PIE Level", 7, ERROR, MAX),
    ("PIC Level", 16, MAX, MIN),
    ("branch-target-enforcement", 15, ERROR, MIN),
    ("sign-return-address", 15, ERROR, MIN),
    ("sign-return-address-all", 15, ERROR, MIN),
    ("sign-return-address-with-bkey", 15, ERROR, MIN),
];

/// Flags whose key changed: the release, and the keys before and from it.
const KEY_CHANGES: [(u8, &str, &str); 1] = [(19, "amdgpu_code_object_version", "amdhsa_code_object_version")];

#[derive(Clone, Copy, PartialEq)]
struct Flag<'a> {
    rule: i32,
    key: &'a str,
}

impl<'a> Flag<'a> {
    fn read(module: &'a Module, row: Value) -> Option<Self> {
        let [Field { value: Value::Int(rule), .. }, key, _] = *module.fields(row) else { return None };
        Some(Self { rule, key: std::str::from_utf8(module.metadata_string(key.value)?).ok()? })
    }

    fn span(self) -> Span {
        let mut span = if self.rule == MIN { Span::from(MIN_SINCE) } else { Span::ALL };
        for (_, since, old, new) in RULE_CHANGES.into_iter().filter(|(key, ..)| *key == self.key) {
            if self.rule == old {
                span = span.and(Span::until(since - 1));
            } else if self.rule == new {
                span = span.and(Span::from(since));
            }
        }
        for (since, old, new) in KEY_CHANGES {
            if self.key == old {
                span = span.and(Span::until(since - 1));
            } else if self.key == new {
                span = span.and(Span::from(since));
            }
        }
        span
    }

    fn in_release(mut self, release: u8) -> Self {
        for (_, since, old, new) in RULE_CHANGES.into_iter().filter(|(key, ..)| *key == self.key) {
            if [old, new].contains(&self.rule) && (release < since || self.rule == old) {
                self.rule = if release < since { old } else { new };
            }
        }
        if self.rule == MIN && release < MIN_SINCE {
            // A link that would have taken the lower value now stops.
            self.rule = ERROR;
        }
        for (since, old, new) in KEY_CHANGES {
            if [old, new].contains(&self.key) {
                self.key = if release < since { old } else { new };
            }
        }
        self
    }
}

pub fn flag_span(module: &Module, _: &Survey) -> Span {
    Span::common(module.rows(Module::FLAGS).iter().filter_map(|&row| Flag::read(module, row)).map(Flag::span))
}

pub fn fit_flags(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let mut rows = Vec::new();
    for row in module.rows(Module::FLAGS).to_vec() {
        let old = Flag::read(module, row);
        let new = old.map(|flag| flag.in_release(conversion.release)).filter(|&new| Some(new) != old);
        let (Some(new), &[rule, _, value]) = (new, module.fields(row)) else {
            rows.push(row);
            continue;
        };
        // A key may be there only once.
        if old.is_some_and(|old| old.key != new.key) && module.flag(new.key).is_some() {
            continue;
        }
        let (rule, key) = (Field { value: Value::Int(new.rule), ..rule }, new.key.to_owned());
        let fields = [rule, Field::bare(Value::MetadataString(module.pools.str(key))), value];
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

const OLD_SELECTION: &str = "noduplicates";
const NEW_SELECTION: &str = "nodeduplicate";

fn has_selection(module: &Module, word: &str) -> bool {
    module.comdats.iter().any(|(_, comdat)| module.pools.is(comdat.selection, word))
}

fn respell_selection(module: &mut Module, from: &str, to: &str) {
    let (from, to) = (module.pools.str(from), module.pools.str(to));
    for (_, comdat) in module.comdats.iter_mut().filter(|(_, comdat)| comdat.selection == from) {
        comdat.selection = to;
    }
}

pub fn has_old_words(module: &Module, _: &Survey) -> bool {
    module.dependent_libraries.is_some() || has_selection(module, OLD_SELECTION)
}

pub fn renew_words(conversion: &mut Conversion) -> Outcome {
    conversion.module.dependent_libraries = None;
    respell_selection(conversion.module, OLD_SELECTION, NEW_SELECTION);
    Ok(())
}

pub fn has_new_selection(module: &Module, _: &Survey) -> bool {
    has_selection(module, NEW_SELECTION)
}

pub fn lower_selection(conversion: &mut Conversion) -> Outcome {
    respell_selection(conversion.module, NEW_SELECTION, OLD_SELECTION);
    Ok(())
}
