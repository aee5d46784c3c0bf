//! Rewrites the debug nodes, the fields and the enumerators that a release lacks.

use super::directives::DIRECTIVES_ONLY;
use super::{is_named, set_in};
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::substitution::substitute;
use crate::dialect::survey::{Content, DebugField, Survey};
use crate::ir::{
    Constant, Field, Mapping, Module, NEWEST_RELEASE, NodeKind, OLDEST_RELEASE, Pools, Str, Value, string,
};
use crate::llvm::dwarf::{self, Enumeration, Enumerator};
use crate::llvm::{DebugFieldRow, DebugNode, Releases, Storage};

/// The node that takes the place of one whose kind a release lacks.
struct StandIn {
    kind: DebugNode,
    tag: Option<&'static str>,
    kept_fields: &'static [&'static str],
}

/// Without one, the node becomes an empty tuple.
fn stand_in(kind: DebugNode) -> Option<StandIn> {
    Some(match kind {
        DebugNode::CommonBlock => StandIn {
            kind: DebugNode::Namespace,
            tag: None,
            kept_fields: &["scope", "name"],
        },
        DebugNode::StringType => StandIn {
            kind: DebugNode::BasicType,
            tag: Some("DW_TAG_unspecified_type"),
            kept_fields: &["name"],
        },
        DebugNode::GenericSubrange => StandIn {
            kind: DebugNode::Subrange,
            tag: None,
            kept_fields: &[],
        },
        DebugNode::FixedPointType => StandIn {
            kind: DebugNode::BasicType,
            tag: None,
            kept_fields: &["name", "size", "align", "encoding"],
        },
        DebugNode::SubrangeType => StandIn {
            kind: DebugNode::DerivedType,
            tag: Some("DW_TAG_typedef"),
            kept_fields: &["name", "scope", "file", "line", "baseType"],
        },
        _ => return None,
    })
}

/// The other name of a flag that only changed its name.
fn renamed_flag(flag: &str) -> Option<&'static str> {
    match flag {
        "DIFlagFixedEnum" => Some("DIFlagEnumClass"),
        "DIFlagEnumClass" => Some("DIFlagFixedEnum"),
        _ => None,
    }
}

/// The field that says before LLVM 8 what a flag of `spFlags` says.
fn field_for_subprogram_flag(flag: &Enumerator) -> Option<&'static str> {
    match flag.name {
        "LocalToUnit" => Some("isLocal"),
        "Definition" => Some("isDefinition"),
        "Optimized" => Some("isOptimized"),
        _ => None,
    }
}

fn row_of(pools: &Pools, field: DebugField) -> Option<&'static DebugFieldRow> {
    field.kind.known()?.field(&pools[field.name?])
}

fn is_hint(pools: &Pools, field: DebugField) -> bool {
    row_of(pools, field).is_some_and(|row| row.is_hint)
}

/// The releases that have a field, whatever its enumerators are.
fn releases_of_name(pools: &Pools, field: DebugField) -> Releases {
    match row_of(pools, field) {
        Some(row) if field.content == Content::Metadata => row.releases.and(Releases::since(row.metadata_since)),
        Some(row) => row.releases,
        None => Releases::ALL,
    }
}

fn enumerations(pools: &Pools, field: DebugField) -> Vec<&'static Enumeration> {
    match row_of(pools, field).map(|row| row.storage) {
        Some(Storage::Enum(enumeration) | Storage::Flags(enumeration)) => vec![enumeration],
        _ => dwarf::ALL.to_vec(),
    }
}

fn words_of(pools: &Pools, words: Str) -> Vec<String> {
    string::lossy(&pools[words])
        .split('|')
        .map(|word| word.trim().to_owned())
        .collect()
}

fn find(enumerations: &[&'static Enumeration], word: &str) -> Option<(&'static Enumeration, &'static Enumerator)> {
    // It has a row of its own.
    if word == DIRECTIVES_ONLY {
        return None;
    }
    enumerations
        .iter()
        .find_map(|&enumeration| Some((enumeration, enumeration.find(word.as_bytes())?)))
}

/// The releases that have a field's node, the field, and its enumerators.
pub fn releases_of(pools: &Pools, field: DebugField) -> Releases {
    let of_node = field.kind.known().map_or(Releases::ALL, |kind| kind.row().releases);
    let mut releases = releases_of_name(pools, field).and(of_node);
    if let Content::Enumerators(words) = field.content {
        let enumerations = enumerations(pools, field);
        for (_, row) in words_of(pools, words)
            .iter()
            .filter_map(|word| find(&enumerations, word))
        {
            releases = releases.and(row.releases);
        }
    }
    releases
}

/// The releases that read all of a module's debug nodes.
pub fn releases(module: &Module, survey: &Survey) -> Releases {
    Releases::common(
        survey
            .debug_fields
            .iter()
            .map(|&field| releases_of(&module.pools, field)),
    )
}

/// Rewrites what the target does not read.
pub fn convert(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    convert_for(conversion, Releases::between(release, release));
    Ok(())
}

/// Respells what a release after the target no longer reads.
pub fn convert_for_later_releases(conversion: &mut Conversion) {
    if releases(conversion.module, &conversion.survey).last < NEWEST_RELEASE {
        convert_for(conversion, Releases::between(conversion.release, NEWEST_RELEASE));
    }
}

fn convert_for(conversion: &mut Conversion, readers: Releases) {
    let module = &mut *conversion.module;
    let mut rewriter = NodeRewriter {
        readers,
        verdicts: HashMap::default(),
        lost: IndexSet::default(),
    };
    let unread = conversion
        .survey
        .debug_fields
        .iter()
        .filter(|&&field| !rewriter.is_field_read(&module.pools, field));
    let kinds: HashSet<NodeKind> = unread.map(|field| field.kind).collect();
    for (_, node) in module.nodes.iter_mut() {
        if let Some(kind) = node.kind.filter(|kind| kinds.contains(kind))
            && let Some((kind, fields)) = rewriter.node(&mut module.pools, kind, &node.fields)
        {
            (node.kind, node.fields) = (kind, fields.into());
        }
    }
    let pools = &module.pools;
    let needs_work = |id| matches!(pools[id], Constant::Node { kind: Some(kind), .. } if kinds.contains(&kind));
    if pools.all_constants().any(needs_work) {
        rewriter = substitute(module, rewriter, conversion.threads);
    }
    rewriter
        .lost
        .into_iter()
        .for_each(|lost| conversion.lose_debug_info(lost));
}

struct NodeRewriter {
    /// The releases that are all to read the result.
    readers: Releases,
    verdicts: HashMap<DebugField, bool>,
    lost: IndexSet<String>,
}

impl Mapping for NodeRewriter {
    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        let Constant::Node {
            kind: Some(kind),
            fields,
        } = constant
        else {
            return pools.constant(constant);
        };
        let old = pools[fields].to_vec();
        let (kind, fields) = self.node(pools, kind, &old).unwrap_or((Some(kind), old));
        let fields = pools.list(&fields);
        pools.constant(Constant::Node { kind, fields })
    }
}

impl NodeRewriter {
    fn is_read(&self, releases: Releases) -> bool {
        releases.contains(self.readers.first) && releases.contains(self.readers.last)
    }

    fn is_field_read(&mut self, pools: &Pools, field: DebugField) -> bool {
        if let Some(&known) = self.verdicts.get(&field) {
            return known;
        }
        let is_read = self.is_read(releases_of(pools, field));
        self.verdicts.insert(field, is_read);
        is_read
    }

    fn lose(&mut self, what: &str) {
        self.lost.insert(format!("`{what}`"));
    }

    /// The kind and the fields that take a node's place, unless it is read as it is.
    fn node(&mut self, pools: &mut Pools, kind: NodeKind, old: &[Field]) -> Option<(Option<NodeKind>, Vec<Field>)> {
        if let NodeKind::Known(known) = kind
            && !self.is_read(known.row().releases)
        {
            let Some(stand_in) = stand_in(known) else {
                return Some((None, Vec::new()));
            };
            self.lose(known.word());
            let mut fields = old.to_vec();
            fields.retain(|field| field.name.is_some_and(|name| pools.is_any(name, stand_in.kept_fields)));
            let tag = stand_in.tag.map(|tag| Value::Word(pools.str(tag)));
            set_in(pools, &mut fields, "tag", tag);
            let kind = NodeKind::Known(stand_in.kind);
            return Some((Some(kind), self.fields(pools, kind, fields)));
        }
        if old
            .iter()
            .all(|field| self.is_field_read(pools, DebugField::new(kind, field)))
        {
            return None;
        }
        let fields = match kind {
            // Whatever had such an expression has given it up.
            NodeKind::Known(DebugNode::Expression) => Vec::new(),
            _ => self.fields(pools, kind, old.to_vec()),
        };
        Some((Some(kind), fields))
    }

    fn fields(&mut self, pools: &mut Pools, kind: NodeKind, old: Vec<Field>) -> Vec<Field> {
        let mut new = Vec::new();
        for field in &old {
            let summary = DebugField::new(kind, field);
            match (field.name, field.value) {
                _ if self.is_field_read(pools, summary) => new.push(*field),
                (Some(_), Value::Word(words)) if self.is_read(releases_of_name(pools, summary)) => {
                    new.extend(
                        self.enumerators(pools, summary, words)
                            .map(|value| Field { value, ..*field }),
                    );
                }
                _ if is_hint(pools, summary) => {}
                _ => self.replace_field(pools, field, &mut new),
            }
        }
        let has = |pools: &Pools, fields: &[Field], name: &str| fields.iter().any(|field| is_named(pools, field, name));
        if kind.known() == Some(DebugNode::File) && !has(pools, &new, "checksumkind") {
            set_in(pools, &mut new, "checksum", None);
        }
        if kind.known() == Some(DebugNode::Subrange) && !has(pools, &new, "count") && !has(pools, &new, "upperBound") {
            set_in(pools, &mut new, "count", Some(Value::Int(-1)));
        }
        new
    }

    /// Says what a field that is not read does in older fields, if they can.
    fn replace_field(&mut self, pools: &mut Pools, field: &Field, new: &mut Vec<Field>) {
        let name = string::lossy(&pools[field.name.unwrap_or_default()]);
        let words = if let Value::Word(words) = field.value {
            words_of(pools, words)
        } else {
            Vec::new()
        };
        match &*name {
            "spFlags" => {
                let numbers = words
                    .iter()
                    .filter_map(|word| dwarf::SUBPROGRAM_FLAGS.find(word.as_bytes()));
                let bits = numbers.fold(pools.as_u64(field.value).unwrap_or(0), |bits, row| bits | row.number);
                self.split_subprogram_flags(pools, bits, new);
            }
            "sourceLanguageName" => {
                let own = words
                    .first()
                    .and_then(|word| word.strip_prefix(dwarf::LANGUAGE_NAMES.prefix))
                    .unwrap_or("C");
                // An older name may have a year, or lack the C.
                let is_alike = |row: &&Enumerator| row.name.starts_with(own.trim_end_matches("_C"));
                let rows = dwarf::LANGUAGES.rows;
                let row = rows
                    .iter()
                    .find(|row| row.name == own)
                    .or_else(|| rows.iter().find(is_alike));
                let language = self.spell(pools, &dwarf::LANGUAGES, row.unwrap_or(&rows[1]));
                set_in(pools, new, "language", Some(language));
            }
            _ if field.ty.is_none() && pools.is_zero(field.value) => {}
            _ => self.lose(&name),
        }
    }

    fn split_subprogram_flags(&mut self, pools: &mut Pools, bits: u64, new: &mut Vec<Field>) {
        const VIRTUALITY: u64 = 3;
        for row in dwarf::SUBPROGRAM_FLAGS
            .rows
            .iter()
            .filter(|row| row.number > VIRTUALITY)
        {
            let (flag, is_set) = (
                format!("{}{}", dwarf::SUBPROGRAM_FLAGS.prefix, row.name),
                bits & row.number != 0,
            );
            match field_for_subprogram_flag(row) {
                Some(name) => set_in(pools, new, name, Some(Value::boolean(is_set))),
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
            let is_read = |word: &str| find(&enumerations, word).is_none_or(|(_, row)| self.is_read(row.releases));
            let found = find(&enumerations, &word);
            match found {
                _ if is_read(&word) => kept.push(word),
                // DWARF's own numbers mean the same to a debugger, whether LLVM knows them or not.
                Some((enumeration, row)) if word.starts_with("DW_") => {
                    return Some(self.spell(pools, enumeration, row));
                }
                _ => match renamed_flag(&word).filter(|name| is_read(name)) {
                    Some(name) => kept.push(name.to_owned()),
                    None if is_hint(pools, field) || found.is_some_and(|(_, row)| row.is_hint) => {}
                    None => self.lose(&word),
                },
            }
        }
        if kept.is_empty() {
            // Without `spFlags`, a subprogram would be a definition.
            return field
                .name
                .is_some_and(|name| pools.is(name, "spFlags"))
                .then_some(Value::Int(0));
        }
        Some(Value::Word(pools.str(kept.join(" | "))))
    }
}
