//! Nodes, from the fields that the text has to their records.

use super::constants::wide_words;
use super::metadata::Metadata;
use super::node_records::NodeRecord;
use super::{Refusal, Written, refused};
use crate::bitcode::codes::{self, EXPRESSION_VERSION, IS_LANGUAGE_NAME};
use crate::collections::HashMap;
use crate::ir::{Constant, Field, Module, NodeKind, Pools, Str, TypeId, Value, string};
use crate::llvm::dwarf::{self, Enumeration};
use crate::llvm::{DebugFieldRow, DebugNode, MetadataKind, RecordVersion, Storage};

/// The words of debug info, as the ids that one module has for them.
pub struct Vocabulary {
    pub dbg: Option<Str>,
    /// By `DebugNode`, and then by `RecordVersion`. They are made when they are first needed.
    layouts: Vec<[Option<Layout>; 2]>,
    /// The names of a `DILocation`'s fields, in the order of its rows.
    location_fields: [Option<Str>; DebugNode::Location.row().fields.len()],
    /// By the address of the enumeration's rows.
    enumerators: HashMap<(usize, Str), u64>,
}

/// A node's record as the target release has it.
struct Layout {
    /// The fields whose names the module has.
    fields: Vec<PlacedField>,
    /// The record of a node that has no fields.
    empty: Vec<u64>,
}

struct PlacedField {
    name: Str,
    operand: usize,
    row: &'static DebugFieldRow,
}

impl Layout {
    #[cold]
    fn new(pools: &Pools, release: u8, kind: DebugNode, version: RecordVersion) -> Self {
        let mut layout = Self {
            fields: Vec::new(),
            empty: vec![kind.record(version).map_or(0, |record| record.version_bits)],
        };
        for row in kind.row().fields {
            let Some(operand) = row.operand_in(version) else {
                continue;
            };
            layout
                .fields
                .extend(pools.find_str(row.name).map(|name| PlacedField { name, operand, row }));
            if row.releases.contains(release) {
                layout.empty.resize(layout.empty.len().max(operand + 1), 0);
                layout.empty[operand] |= row.absent;
            }
        }
        layout
    }
}

/// The parts of a `DILocation`.
pub struct Location {
    pub line: u64,
    pub column: u64,
    pub scope: Metadata,
    pub inlined_at: Option<Metadata>,
    pub is_implicit: u64,
    pub atom_group: u64,
    pub atom_rank: u64,
}

impl Vocabulary {
    pub fn new(pools: &Pools) -> Self {
        Self {
            dbg: pools.find_str(MetadataKind::Dbg),
            layouts: DebugNode::ALL.iter().map(|_| [None, None]).collect(),
            location_fields: std::array::from_fn(|place| pools.find_str(DebugNode::Location.row().fields[place].name)),
            enumerators: HashMap::default(),
        }
    }

    #[inline]
    pub fn location(&self, module: &Module, node: Value) -> Written<Location> {
        let mut values = [Value::NULL; 7];
        for field in module.fields(node) {
            let place = self
                .location_fields
                .iter()
                .position(|&name| name.is_some() && name == field.name);
            values[place.ok_or_else(|| unknown_field(&module.pools, module.node_kind(node), field))?] = field.value;
        }
        let [line, column, scope, inlined_at, is_implicit, atom_group, atom_rank] = values;
        let number = |value: Value| module.pools.as_u64(value).unwrap_or(0);
        Ok(Location {
            line: number(line),
            column: number(column),
            scope: Metadata::of_operand(module, scope)?,
            inlined_at: Metadata::of(module, Field::bare(inlined_at))?,
            is_implicit: number(is_implicit),
            atom_group: number(atom_group),
            atom_rank: number(atom_rank),
        })
    }

    /// Makes `record` that of a node.
    pub fn node_record(&mut self, module: &Module, release: u8, node: Metadata, record: &mut NodeRecord) -> Written {
        record.is_distinct = false;
        record.operands.clear();
        record.references.clear();
        let (kind, fields, line) = match node {
            Metadata::Node(id) => {
                let node = &module.nodes[id];
                record.is_distinct = node.has_identity(id);
                (node.kind, &node.fields[..], node.line)
            }
            Metadata::Inline(id) if let Constant::Node { kind, fields } = module.pools[id] => {
                (kind, &module.pools[fields], 0)
            }
            Metadata::Pushed(number) => {
                record.code = codes::METADATA_EXPRESSION;
                record
                    .operands
                    .extend([EXPRESSION_VERSION << 1, dwarf::DW_OP_CONSTS, number as u64]);
                return Ok(());
            }
            _ => return Err(refused("something else in place of a node")),
        };
        let mut builder = RecordBuilder {
            module,
            release,
            enumerators: &mut self.enumerators,
            record,
            kind,
            fields,
        };
        builder.node(&mut self.layouts).map_err(|refusal| refusal.on(line))
    }
}

#[cold]
fn unknown_field(pools: &Pools, kind: Option<NodeKind>, field: &Field) -> Box<Refusal> {
    let value = if let Value::Word(word) = field.value {
        format!(": {}", string::lossy(&pools[word]))
    } else {
        String::new()
    };
    refused(format!(
        "the field `{}{value}` of `{}`",
        string::lossy(&pools[field.name.unwrap_or_default()]),
        string::lossy(kind.map_or(&[], |kind| kind.word(pools)))
    ))
}

const LOCATION_SCOPE: usize = 3;

/// The reverse of the reader's `unrotated`.
fn rotated(number: i64) -> u64 {
    (if number < 0 { !(number << 1) } else { number << 1 }) as u64
}

struct RecordBuilder<'r> {
    module: &'r Module,
    release: u8,
    enumerators: &'r mut HashMap<(usize, Str), u64>,
    record: &'r mut NodeRecord,
    kind: Option<NodeKind>,
    fields: &'r [Field],
}

impl<'r> RecordBuilder<'r> {
    fn node(&mut self, layouts: &mut [[Option<Layout>; 2]]) -> Written {
        let pools = &self.module.pools;
        let kind = match self.kind {
            Some(NodeKind::Known(kind)) => kind,
            Some(NodeKind::Unknown(word)) => {
                return Err(refused(format!("the node `{}`", string::lossy(&pools[word]))));
            }
            None => {
                self.record.code = if self.record.is_distinct {
                    codes::METADATA_DISTINCT_NODE
                } else {
                    codes::METADATA_NODE
                };
                return self.fields.iter().try_for_each(|&field| self.push_reference(field));
            }
        };
        self.record.code = kind.row().code;
        self.record.operands.push(self.record.is_distinct.into());
        match (self.record_version(kind), kind) {
            (Some(version), _) => {
                let layout = &mut layouts[kind as usize][version as usize];
                self.regular(
                    kind,
                    layout.get_or_insert_with(|| Layout::new(pools, self.release, kind, version)),
                )
            }
            (None, DebugNode::Expression) => self.expression(),
            (None, DebugNode::Enumerator) => self.enumerator(),
            (None, DebugNode::Subrange) => self.old_subrange(),
            (None, DebugNode::Generic) => self.generic(),
            (None, _) => Err(refused(format!("the node `{}`", kind.word()))),
        }
    }

    /// `None` if the target has no record with fixed places for this node.
    fn record_version(&self, kind: DebugNode) -> Option<RecordVersion> {
        // Without `spFlags`, the fields that it replaced have their say, even by their absence.
        if kind == DebugNode::Subprogram && self.named("spFlags").is_none() {
            return Some(RecordVersion::Old);
        }
        let is_written = |&version: &RecordVersion| {
            kind.record(version)
                .is_some_and(|record| record.releases.contains(self.release))
        };
        [RecordVersion::Current, RecordVersion::Old]
            .into_iter()
            .find(is_written)
    }

    fn named(&self, name: &str) -> Option<&'r Field> {
        self.fields
            .iter()
            .find(|field| field.name.is_some_and(|own| self.module.pools.is(own, name)))
    }

    fn unknown(&self, field: &Field) -> Box<Refusal> {
        unknown_field(&self.module.pools, self.kind, field)
    }

    /// The fields of a kind whose record has no fixed places, in the order of `names`.
    fn only<const N: usize>(&self, names: [&str; N]) -> Written<[Option<&'r Field>; N]> {
        match self
            .fields
            .iter()
            .find(|field| !field.name.is_some_and(|name| self.module.pools.is_any(name, &names)))
        {
            Some(other) => Err(self.unknown(other)),
            None => Ok(names.map(|name| self.named(name))),
        }
    }

    /// Makes an operand the number of some metadata plus one, or zero.
    fn refer(&mut self, at: usize, metadata: Option<Metadata>) {
        self.record.operands[at] = metadata.is_some().into();
        self.record.references.extend(metadata.map(|metadata| (at, metadata)));
    }

    fn push(&mut self, metadata: Option<Metadata>) {
        self.record.operands.push(0);
        self.refer(self.record.operands.len() - 1, metadata);
    }

    fn push_reference(&mut self, field: Field) -> Written {
        self.push(Metadata::of(self.module, field)?);
        Ok(())
    }

    /// An empty string is stored as none.
    fn text(&self, field: &Field) -> Written<Option<Metadata>> {
        let Value::Text(text) = field.value else {
            return Err(self.unknown(field));
        };
        Ok((!text.is_empty()).then_some(Metadata::String(text)))
    }

    /// A number or a truth value that stands there without a type.
    fn bare_number(&self, field: &Field) -> Option<u64> {
        if field.ty.is_some() {
            None
        } else {
            self.module.pools.as_int(field.value).map(|number| number as u64)
        }
    }

    fn number(&self, field: &Field) -> Written<u64> {
        self.bare_number(field).ok_or_else(|| self.unknown(field))
    }

    /// Metadata, where a bare number stands for a constant.
    fn bound(&self, field: &Field) -> Written<Option<Metadata>> {
        if self.bare_number(field).is_some() {
            Ok(Some(Metadata::Value(TypeId::I64, field.value)))
        } else {
            Metadata::of(self.module, *field)
        }
    }

    /// A number, an enumerator, or several of those joined by bars.
    fn enumerated(&mut self, enumeration: &Enumeration, field: &Field) -> Written<u64> {
        let Value::Word(word) = field.value else {
            return self.number(field);
        };
        let key = (enumeration.rows.as_ptr().addr(), word);
        if let Some(&known) = self.enumerators.get(&key) {
            return Ok(known);
        }
        let mut bits = 0;
        for part in self.module.pools[word]
            .split(|&byte| byte == b'|')
            .map(<[u8]>::trim_ascii)
        {
            let number = enumeration
                .find(part)
                .map(|row| row.number)
                .or_else(|| std::str::from_utf8(part).ok()?.parse().ok());
            bits |= number.ok_or_else(|| self.unknown(field))?;
        }
        self.enumerators.insert(key, bits);
        Ok(bits)
    }

    fn regular(&mut self, kind: DebugNode, layout: &Layout) -> Written {
        self.record.operands[0] |= layout.empty[0];
        self.record.operands.extend_from_slice(&layout.empty[1..]);
        // Fields mostly come in the order of their rows, so each search starts where the last ended.
        let mut last = 0;
        let mut place_of = |field: &Field| {
            last = (last..layout.fields.len())
                .chain(0..last)
                .find(|&at| Some(layout.fields[at].name) == field.name)?;
            Some(&layout.fields[last])
        };
        let mut sizes = [None; 2];
        for field in self.fields {
            match place_of(field) {
                Some(place) if matches!(place.row.storage, Storage::Size(_)) => {
                    sizes[usize::from(place.row.name == "offset")] = Some((place, field));
                }
                Some(place) if place.row.releases.contains(self.release) => self.field(place, field)?,
                // A field that only has its default says nothing.
                Some(place) if self.bare_number(field) == Some(place.row.absent) || field.value == Value::NULL => {}
                None if kind == DebugNode::FixedPointType
                    && field
                        .name
                        .is_some_and(|name| self.module.pools.is_any(name, &["numerator", "denominator"])) => {}
                _ => return Err(self.unknown(field)),
            }
        }
        self.sizes(sizes)?;
        match kind {
            DebugNode::Location if self.record.references.iter().all(|&(at, _)| at != LOCATION_SCOPE) => {
                return Err(refused("a `DILocation` without a scope"));
            }
            // A file that has this operand has a source, even if it is empty.
            DebugNode::File if self.named("source").is_none() => _ = self.record.operands.pop(),
            DebugNode::FixedPointType => self.fraction()?,
            _ => {}
        }
        Ok(())
    }

    fn field(&mut self, &PlacedField { operand, row, .. }: &PlacedField, field: &Field) -> Written {
        let number = match row.storage {
            Storage::Node | Storage::Text | Storage::Bound | Storage::ExpressionBound => {
                let metadata = match (row.storage, self.bare_number(field), field.value) {
                    (Storage::Text, _, Value::Text(text)) if row.name == "source" && self.release >= 21 => {
                        Some(Metadata::String(text))
                    }
                    (Storage::Text, ..) => self.text(field)?,
                    (Storage::Bound, ..) => self.bound(field)?,
                    (Storage::ExpressionBound, Some(number), _) => Some(Metadata::Pushed(number as i64)),
                    _ => Metadata::of(self.module, *field).map_err(|_| self.unknown(field))?,
                };
                self.refer(operand, metadata);
                return Ok(());
            }
            Storage::RequiredNode => {
                self.record
                    .references
                    .push((operand, Metadata::of_operand(self.module, field.value)?));
                0
            }
            Storage::Unsigned | Storage::VirtualIndex | Storage::Signed | Storage::Bool | Storage::Size(_) => {
                self.number(field)?
            }
            Storage::Optional => self.number(field)?.wrapping_add(1),
            Storage::Bit(shift) | Storage::Bits { shift, .. } => {
                self.record.operands[operand] | self.number(field)? << shift
            }
            Storage::Enum(enumeration) | Storage::Flags(enumeration) => self.enumerated(enumeration, field)?,
            Storage::Language { is_name: false } => self.enumerated(&dwarf::LANGUAGES, field)?,
            Storage::Language { is_name: true } => self.enumerated(&dwarf::LANGUAGE_NAMES, field)? | IS_LANGUAGE_NAME,
        };
        self.record.operands[operand] = number;
        Ok(())
    }

    /// A size and an offset are both numbers, or both metadata.
    fn sizes(&mut self, sizes: [Option<(&PlacedField, &Field)>; 2]) -> Written {
        let are_numbers = sizes
            .iter()
            .flatten()
            .all(|(_, field)| self.bare_number(field).is_some());
        for (place, field) in sizes.into_iter().flatten() {
            match place.row.storage {
                Storage::Size(bit) if !are_numbers && self.release >= place.row.metadata_since => {
                    self.record.operands[0] |= 1 << bit;
                    self.refer(place.operand, self.bound(field)?);
                }
                _ => self.field(place, field)?,
            }
        }
        Ok(())
    }

    /// The width that holds an integer with its sign, and its words.
    fn wide(&self, field: &Field) -> Written<(u64, Vec<u64>)> {
        let pools = &self.module.pools;
        let width = if let Value::WideInt(bytes) = field.value {
            8 * pools[bytes].len() as u32
        } else {
            32
        };
        Ok((
            width.into(),
            wide_words(pools, field.value, width).ok_or_else(|| self.unknown(field))?,
        ))
    }

    fn fraction(&mut self) -> Written {
        for name in ["numerator", "denominator"] {
            let (width, words) = self.wide(self.named(name).unwrap_or(&Field::bare(Value::Int(0))))?;
            self.record.operands.push((words.len() as u64) << 32 | width);
            self.record.operands.extend(words);
        }
        Ok(())
    }

    fn expression(&mut self) -> Written {
        self.record.operands[0] |= EXPRESSION_VERSION << 1;
        for field in self.fields {
            let is_encoding = matches!(field.value, Value::Word(word) if self.module.pools[word].starts_with(dwarf::ENCODINGS.prefix.as_bytes()));
            let number = self.enumerated(
                if is_encoding {
                    &dwarf::ENCODINGS
                } else {
                    &dwarf::OPERATORS
                },
                field,
            )?;
            self.record.operands.push(number);
        }
        Ok(())
    }

    fn enumerator(&mut self) -> Written {
        const IS_UNSIGNED: u64 = 2;
        const IS_WIDE: u64 = 4;
        let [Some(name), Some(value), is_unsigned] = self.only(["name", "value", "isUnsigned"])? else {
            return Err(refused("a `DIEnumerator` without a name or a value"));
        };
        let is_unsigned = is_unsigned.is_some_and(|field| field.value == Value::boolean(true));
        let narrow = self
            .module
            .pools
            .as_int(value.value)
            .and_then(|number| match is_unsigned {
                true => u64::try_from(number).ok().map(|bits| bits as i64),
                false => i64::try_from(number).ok(),
            });
        let (flags, first, words) = match narrow {
            Some(number) => (0, rotated(number), Vec::new()),
            None if self.release >= 11 => self.wide(value).map(|(width, words)| (IS_WIDE, width, words))?,
            None => return Err(self.unknown(value)),
        };
        self.record.operands[0] |= flags | if is_unsigned { IS_UNSIGNED } else { 0 };
        self.record.operands.push(first);
        self.push(self.text(name)?);
        self.record.operands.extend(words);
        Ok(())
    }

    fn old_subrange(&mut self) -> Written {
        const COUNT_IS_METADATA: u64 = 2;
        let [count, lower] = self.only(["count", "lowerBound"])?;
        self.record.operands[0] |= COUNT_IS_METADATA;
        self.push(count.map_or(Ok(None), |count| self.bound(count))?);
        self.record
            .operands
            .push(rotated(lower.map_or(Ok(0), |lower| self.number(lower))? as i64));
        Ok(())
    }

    fn generic(&mut self) -> Written {
        let [tag, header, others] = self.only(["tag", "header", "operands"])?;
        let tag = tag.map_or(Ok(0), |tag| self.enumerated(&dwarf::TAGS, tag))?;
        self.record.operands.extend([tag, 0]);
        self.push(header.map_or(Ok(None), |header| self.text(header))?);
        if let Some(Constant::Operator { fields, .. }) =
            others.and_then(|others| self.module.pools.as_constant(others.value))
        {
            self.module.pools[fields]
                .iter()
                .try_for_each(|&field| self.push_reference(field))?;
        }
        Ok(())
    }
}
