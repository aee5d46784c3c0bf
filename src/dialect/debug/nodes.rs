//! The kinds of debug nodes, their fields and their enumerators. The bitcode's schemas tell which release has which.

use super::{is_named, set_in};
use crate::bitcode::schema::{FieldSpec, Kind, SCHEMAS};
use crate::collections::{HashMap, IndexSet};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::substitution::{Rules, substitute};
use crate::dialect::survey::{Content, DebugField, Survey};
use crate::dialect::table::Span;
use crate::ir::dwarf::{self, Enumeration, Enumerator};
use crate::ir::{Constant, Field, IdSet, Module, NEWEST_RELEASE, OLDEST_RELEASE, Pools, Str, Value, string};

/// A kind of node that came after LLVM 7.
struct NewKind {
    kind: &'static str,
    since: u8,
    /// The kind that stands in for it, with this tag and these of its fields. Without one, it becomes an empty tuple.
    older: Option<(&'static str, Option<&'static str>, &'static [&'static str])>,
}

#[rustfmt::skip]
const NEW_KINDS: [NewKind; 7] = [
    NewKind { kind: "DICommonBlock", since: 9, older: Some(("DINamespace", None, &["scope", "name"])) },
    NewKind {
        kind: "DIStringType", since: 12,
        older: Some(("DIBasicType", Some("DW_TAG_unspecified_type"), &["name"])),
    },
    NewKind { kind: "DIGenericSubrange", since: 12, older: Some(("DISubrange", None, &[])) },
    NewKind { kind: "DIArgList", since: 13, older: None },
    NewKind { kind: "DIAssignID", since: 16, older: None },
    NewKind {
        kind: "DIFixedPointType", since: 21,
        older: Some(("DIBasicType", None, &["name", "size", "align", "encoding"])),
    },
    NewKind {
        kind: "DISubrangeType", since: 21,
        older: Some(("DIDerivedType", Some("DW_TAG_typedef"), &["name", "scope", "file", "line", "baseType"])),
    },
];

/// Fields and flags that only steer LLVM, and tell a debugger nothing about the program.
const HINTS: [&str; 8] = [
    "atomGroup",
    "atomRank",
    "keyInstructions",
    "nameTableKind",
    "gnuPubnames",
    "rangesBaseAddress",
    "DIFlagAllCallsDescribed",
    "DIFlagTrivial",
];

/// Flags that only changed their name.
const RENAMED_FLAGS: [[&str; 2]; 1] = [["DIFlagFixedEnum", "DIFlagEnumClass"]];

/// What `spFlags` holds from LLVM 8, and the fields that held it before.
const SUBPROGRAM_FIELDS: [(&str, &str); 3] =
    [("DISPFlagLocalToUnit", "isLocal"), ("DISPFlagDefinition", "isDefinition"), ("DISPFlagOptimized", "isOptimized")];

/// Each schema's row for a field, with the releases that write it there.
fn specs(pools: &Pools, kind: Str, name: Str) -> impl Iterator<Item = (&'static FieldSpec, Span)> {
    let schemas = SCHEMAS.iter().filter(move |schema| pools.is(kind, schema.kind));
    schemas.filter_map(move |schema| {
        let spec = schema.fields.iter().find(|spec| pools.is(name, spec.name))?;
        Some((spec, Span { first: spec.since.max(schema.since).max(OLDEST_RELEASE), last: spec.until }))
    })
}

fn span_of_name(pools: &Pools, DebugField { kind, name, content }: DebugField) -> Span {
    let Some(name) = name else { return Span::ALL };
    let Some((spec, span)) = specs(pools, kind, name).min_by_key(|(_, span)| span.first) else { return Span::ALL };
    match (&pools[kind], spec.name, spec.kind) {
        (b"DISubrange", "count", _) => Span::ALL,
        (b"DISubrange", "lowerBound", _) if content != Content::Metadata => Span::ALL,
        (b"DIModule", "sysroot", _) => Span { first: 10, last: 10 },
        (_, _, Kind::Size(_)) if content == Content::Metadata => Span::from(21),
        _ => span,
    }
}

fn enumerations(pools: &Pools, field: DebugField) -> Vec<&'static Enumeration> {
    match field.name.and_then(|name| specs(pools, field.kind, name).next()).map(|(spec, _)| spec.kind) {
        Some(Kind::Enum(enumeration) | Kind::Flags(enumeration)) => vec![enumeration],
        _ => dwarf::ALL.to_vec(),
    }
}

fn words_of(pools: &Pools, words: Str) -> Vec<String> {
    string::lossy(&pools[words]).split('|').map(|word| word.trim().to_owned()).collect()
}

fn find(enumerations: &[&'static Enumeration], word: &str) -> Option<(&'static Enumeration, &'static Enumerator)> {
    enumerations.iter().find_map(|&enumeration| Some((enumeration, enumeration.find(word.as_bytes())?)))
}

pub fn span_of(pools: &Pools, field: DebugField) -> Span {
    let new_kind = NEW_KINDS.iter().find(|new| pools.is(field.kind, new.kind));
    let mut span = span_of_name(pools, field).and(new_kind.map_or(Span::ALL, |new| Span::from(new.since)));
    if let Content::Enumerators(words) = field.content {
        let enumerations = enumerations(pools, field);
        for (_, row) in words_of(pools, words).iter().filter_map(|word| find(&enumerations, word)) {
            span = span.and(Span { first: row.since, last: row.until });
        }
    }
    span
}

pub fn span(module: &Module, survey: &Survey) -> Span {
    Span::common(survey.debug_fields.iter().map(|&field| span_of(&module.pools, field)))
}

pub fn fit(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    fit_to(conversion, Span { first: release, last: release });
    Ok(())
}

/// Respells what a release after the target no longer reads.
pub fn fit_every_later_release(conversion: &mut Conversion) {
    if span(conversion.module, &conversion.survey).last < NEWEST_RELEASE {
        fit_to(conversion, Span { first: conversion.release, last: NEWEST_RELEASE });
    }
}

fn fit_to(conversion: &mut Conversion, readers: Span) {
    let module = &mut *conversion.module;
    let mut fitter = Fitter { readers, verdicts: HashMap::default(), lost: IndexSet::default() };
    let misfits = conversion.survey.debug_fields.iter().filter(|&&field| !fitter.fits(&module.pools, field));
    let kinds: IdSet<Str> = misfits.map(|field| field.kind).collect();
    for (_, node) in module.nodes.iter_mut() {
        if let Some(kind) = node.kind.filter(|&kind| kinds.contains(kind))
            && let Some((kind, fields)) = fitter.node(&mut module.pools, kind, &node.fields)
        {
            (node.kind, node.fields) = (kind, fields.into());
        }
    }
    let pools = &module.pools;
    let is_misfit = |id| matches!(pools[id], Constant::Node { kind: Some(kind), .. } if kinds.contains(kind));
    if pools.all_constants().any(is_misfit) {
        substitute(module, &mut fitter, conversion.threads);
    }
    fitter.lost.into_iter().for_each(|lost| conversion.lose_debug_info(lost));
}

struct Fitter {
    /// The releases that are all to read the result.
    readers: Span,
    verdicts: HashMap<DebugField, bool>,
    lost: IndexSet<String>,
}

impl Rules for Fitter {
    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        let Constant::Node { kind: Some(kind), fields } = constant else { return pools.constant(constant) };
        let old = pools[fields].to_vec();
        let (kind, fields) = self.node(pools, kind, &old).unwrap_or((Some(kind), old));
        let fields = pools.list(&fields);
        pools.constant(Constant::Node { kind, fields })
    }
}

impl Fitter {
    fn is_read(&self, span: Span) -> bool {
        span.contains(self.readers.first) && span.contains(self.readers.last)
    }

    fn fits(&mut self, pools: &Pools, field: DebugField) -> bool {
        if let Some(&known) = self.verdicts.get(&field) {
            return known;
        }
        let fits = self.is_read(span_of(pools, field));
        self.verdicts.insert(field, fits);
        fits
    }

    fn lose(&mut self, what: &str) {
        if !HINTS.contains(&what) {
            self.lost.insert(format!("`{what}`"));
        }
    }

    /// The kind and the fields that take a node's place, unless it fits as it is.
    fn node(&mut self, pools: &mut Pools, kind: Str, old: &[Field]) -> Option<(Option<Str>, Vec<Field>)> {
        let bare_kind = DebugField { kind, name: None, content: Content::Other };
        if !self.fits(pools, bare_kind) {
            let new = NEW_KINDS.iter().find(|new| pools.is(kind, new.kind))?;
            let Some((older, tag, kept)) = new.older else { return Some((None, Vec::new())) };
            self.lose(new.kind);
            let mut fields = old.to_vec();
            fields.retain(|field| field.name.is_some_and(|name| pools.is_any(name, kept)));
            let (older, tag) = (pools.str(older), tag.map(|tag| Value::Word(pools.str(tag))));
            set_in(pools, &mut fields, "tag", tag);
            return Some((Some(older), self.fields(pools, older, fields)));
        }
        if old.iter().all(|field| self.fits(pools, DebugField::new(kind, field))) {
            return None;
        }
        // Whatever had such an expression has given it up.
        let fields = if pools.is(kind, "DIExpression") { Vec::new() } else { self.fields(pools, kind, old.to_vec()) };
        Some((Some(kind), fields))
    }

    fn fields(&mut self, pools: &mut Pools, kind: Str, old: Vec<Field>) -> Vec<Field> {
        let mut new = Vec::new();
        for field in &old {
            let summary = DebugField::new(kind, field);
            match (field.name, field.value) {
                _ if self.fits(pools, summary) => new.push(*field),
                (Some(_), Value::Word(words)) if self.is_read(span_of_name(pools, summary)) => {
                    new.extend(self.enumerators(pools, summary, words).map(|value| Field { value, ..*field }));
                }
                _ => self.replace_field(pools, field, &mut new),
            }
        }
        let has = |pools: &Pools, fields: &[Field], name: &str| fields.iter().any(|field| is_named(pools, field, name));
        if pools.is(kind, "DIFile") && !has(pools, &new, "checksumkind") {
            set_in(pools, &mut new, "checksum", None);
        }
        if pools.is(kind, "DISubrange") && !has(pools, &new, "count") && !has(pools, &new, "upperBound") {
            set_in(pools, &mut new, "count", Some(Value::Int(-1)));
        }
        new
    }

    /// Says what a field that is not read does in older fields, if they can.
    fn replace_field(&mut self, pools: &mut Pools, field: &Field, new: &mut Vec<Field>) {
        let name = string::lossy(&pools[field.name.unwrap_or_default()]);
        let words = if let Value::Word(words) = field.value { words_of(pools, words) } else { Vec::new() };
        match &*name {
            "spFlags" => {
                let numbers = words.iter().filter_map(|word| dwarf::SUBPROGRAM_FLAGS.find(word.as_bytes()));
                let bits = numbers.fold(pools.as_u64(field.value).unwrap_or(0), |bits, row| bits | row.number);
                self.split_subprogram_flags(pools, bits, new);
            }
            "sourceLanguageName" => {
                let own = words.first().and_then(|word| word.strip_prefix(dwarf::LANGUAGE_NAMES.prefix)).unwrap_or("C");
                // An older name may have a year, or lack the C.
                let is_alike = |row: &&Enumerator| row.name.starts_with(own.trim_end_matches("_C"));
                let rows = dwarf::LANGUAGES.rows;
                let row = rows.iter().find(|row| row.name == own).or_else(|| rows.iter().find(is_alike));
                let language = self.spell(pools, &dwarf::LANGUAGES, row.unwrap_or(&rows[1]));
                set_in(pools, new, "language", Some(language));
            }
            _ if field.ty.is_none() && pools.is_zero(field.value) => {}
            _ => self.lose(&name),
        }
    }

    fn split_subprogram_flags(&mut self, pools: &mut Pools, bits: u64, new: &mut Vec<Field>) {
        const VIRTUALITY: u64 = 3;
        for row in dwarf::SUBPROGRAM_FLAGS.rows.iter().filter(|row| row.number > VIRTUALITY) {
            let (flag, is_set) = (format!("{}{}", dwarf::SUBPROGRAM_FLAGS.prefix, row.name), bits & row.number != 0);
            match SUBPROGRAM_FIELDS.iter().find(|(known, _)| *known == flag) {
                Some((_, name)) => set_in(pools, new, name, Some(Value::boolean(is_set))),
                None if is_set => self.lose(&flag),
                None => {}
            }
        }
        if let Some(name) = dwarf::VIRTUALITIES.name_of(bits & VIRTUALITY, OLDEST_RELEASE)
            && bits & VIRTUALITY != 0
        {
            let word = Value::Word(pools.str(name));
            set_in(pools, new, "virtuality", Some(word));
        }
    }

    /// An enumerator by a name that all the readers know, or else by its number.
    fn spell(&self, pools: &mut Pools, enumeration: &Enumeration, row: &Enumerator) -> Value {
        let [first, last] =
            [self.readers.first, self.readers.last].map(|release| enumeration.name_of(row.number, release));
        match first {
            Some(name) if last.as_ref() == Some(&name) => Value::Word(pools.str(name)),
            _ => pools.int(row.number.into()),
        }
    }

    /// The value of a field that has enumerators which are not read. `None` drops the field.
    fn enumerators(&mut self, pools: &mut Pools, field: DebugField, words: Str) -> Option<Value> {
        let (enumerations, mut kept) = (enumerations(pools, field), Vec::new());
        for word in words_of(pools, words) {
            let is_read = |word: &str| {
                find(&enumerations, word)
                    .is_none_or(|(_, row)| self.is_read(Span { first: row.since, last: row.until }))
            };
            let mut names = RENAMED_FLAGS.iter().filter(|names| names.contains(&&*word)).flatten();
            match find(&enumerations, &word) {
                _ if is_read(&word) => kept.push(word),
                // DWARF's own numbers mean the same to a debugger, whether LLVM knows them or not.
                Some((enumeration, row)) if word.starts_with("DW_") => {
                    return Some(self.spell(pools, enumeration, row));
                }
                _ if word == "DebugDirectivesOnly" => kept.push("LineTablesOnly".to_owned()),
                _ => match names.find(|name| is_read(name)) {
                    Some(name) => kept.push((*name).to_owned()),
                    None if field.name.is_some_and(|name| pools.is_any(name, &HINTS)) => {}
                    None => self.lose(&word),
                },
            }
        }
        if kept.is_empty() {
            // Without `spFlags`, a subprogram would be a definition.
            return field.name.is_some_and(|name| pools.is(name, "spFlags")).then_some(Value::Int(0));
        }
        Some(Value::Word(pools.str(kept.join(" | "))))
    }
}
