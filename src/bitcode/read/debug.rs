//! Debug nodes, from their records to the fields that the text has.

use super::reader::Reader;
use crate::bitcode::codes::{self, EXPRESSION_VERSION, IS_LANGUAGE_NAME, decode_wide};
use crate::bitcode::fault::{Fallible, Fault, damaged, unknown};
use crate::bitcode::stream::Record;
use crate::ir::{Constant, Field, Node, NodeKind, Str, Value};
use crate::llvm::dwarf::{self, Enumeration};
use crate::llvm::{DebugFieldRow, DebugNode, RecordVersion, Storage};

/// Whether a record stands for metadata that we can read.
pub fn is_known(code: u32) -> bool {
    DebugNode::from_code(code.into()).is_some()
        || matches!(
            code,
            codes::METADATA_STRING_OLD | codes::METADATA_VALUE | codes::METADATA_NODE | codes::METADATA_DISTINCT_NODE
        )
}

/// A node's record as one release has it.
pub(super) struct Layout {
    fields: Vec<PlacedField>,
    /// The operands that some field stands for, as bits.
    covered: u32,
}

struct PlacedField {
    name: Str,
    operand: usize,
    row: DebugFieldRow,
}

/// Old subranges and enumerators keep the sign in the lowest bit, and a negative number as its complement.
fn unrotated(stored: u64) -> i64 {
    (if stored & 1 == 0 { stored >> 1 } else { !(stored >> 1) }) as i64
}

#[cold]
fn unknown_layout(code: u32, operands: &[u64]) -> Box<Fault> {
    let (flags, count) = (operands[0], operands.len());
    unknown(format!(
        "a layout of the metadata record {code} with the flags {flags} and {count} operands"
    ))
}

impl Reader<'_> {
    pub fn debug_node(&mut self, code: u32, operands: &[u64]) -> Fallible<Node> {
        let &flags = operands.first().ok_or_else(|| damaged("a debug node is empty"))?;
        let kind = DebugNode::from_code(code.into()).ok_or_else(|| unknown_layout(code, operands))?;
        let matches = |&version: &RecordVersion| kind.record(version).is_some_and(|record| record.matches(operands));
        let fields = match [RecordVersion::Current, RecordVersion::Old].into_iter().find(matches) {
            Some(version) => self.regular_fields(kind, version, operands)?,
            None => {
                let fields = self.irregular_fields(kind, operands)?.into_iter();
                fields
                    .map(|(name, field)| Field {
                        name: Some(self.pools().str(name)),
                        ..field
                    })
                    .collect()
            }
        };
        Ok(Node {
            number: None,
            line: 0,
            distinct: flags & 1 != 0,
            kind: Some(NodeKind::Known(kind)),
            fields,
        })
    }

    #[cold]
    fn new_layout(&mut self, kind: DebugNode, version: RecordVersion) -> Box<Layout> {
        // An old record shows that its producer is no later than the last release that writes it.
        let latest = kind.record(version).map_or(u8::MAX, |record| record.releases.last);
        let release = self.index.release().min(latest);
        let mut layout = Layout {
            fields: Vec::new(),
            covered: 1,
        };
        for &row in kind.row().fields {
            let Some(operand) = row.operand_in(version) else {
                continue;
            };
            // Two fields of different releases may share an operand.
            let is_taken =
                layout.covered & 1 << operand != 0 && matches!(row.storage, Storage::Enum(_) | Storage::Text);
            if release <= row.releases.last && !is_taken {
                layout.covered |= 1 << operand;
                layout.fields.push(PlacedField {
                    name: self.pools().str(row.name),
                    operand,
                    row,
                });
            }
        }
        Box::new(layout)
    }

    fn regular_fields(
        &mut self,
        kind: DebugNode,
        version: RecordVersion,
        mut operands: &[u64],
    ) -> Fallible<Box<[Field]>> {
        // It is put back below, so that the reader can be used meanwhile.
        let layout = self.words.layouts[kind as usize][version as usize].take();
        let layout = layout.unwrap_or_else(|| self.new_layout(kind, version));
        let mut fraction: &[u64] = &[];
        if kind == DebugNode::FixedPointType {
            (operands, fraction) = operands.split_at(operands.len().min(9));
        }
        let mut fields = std::mem::take(&mut self.local.fields);
        for &PlacedField { name, operand, ref row } in &layout.fields {
            // Most fields are absent.
            if !row.is_always_printed && operands.get(operand).is_none_or(|&stored| stored == row.absent) {
                continue;
            }
            if let Some(field) = self.debug_field(row, operand, operands)? {
                fields.push(Field {
                    name: Some(name),
                    ..field
                });
            }
        }
        let covered = layout.covered;
        if let Some((place, _)) = operands
            .iter()
            .enumerate()
            .find(|&(place, &operand)| operand != 0 && (place >= 32 || covered & 1 << place == 0))
        {
            return Err(unknown(format!("the operand {place} of a `{}`", kind.word())));
        }
        if kind == DebugNode::FixedPointType && operands.get(7) == Some(&dwarf::FIXED_POINT_RATIONAL) {
            for name in ["numerator", "denominator"] {
                let header = fraction.split_off_first().copied().unwrap_or(0);
                let words = fraction
                    .split_off(..(header >> 32) as usize)
                    .ok_or_else(|| damaged("a fraction is cut off"))?;
                fields.push(Field::named(
                    self.pools().str(name),
                    self.wide_number(header as u32, words, operands[5] != dwarf::DW_ATE_SIGNED_FIXED),
                ));
            }
        }
        let node = fields[..].into();
        fields.clear();
        (self.local.fields, self.words.layouts[kind as usize][version as usize]) = (fields, Some(layout));
        Ok(node)
    }

    /// The value of a field, unless the text leaves it out.
    #[inline]
    fn debug_field(&mut self, row: &DebugFieldRow, operand: usize, operands: &[u64]) -> Fallible<Option<Field>> {
        let stored = match (row.storage, operands.get(operand).copied().unwrap_or(row.absent)) {
            (Storage::Bit(bit), flags) => flags >> bit & 1,
            (Storage::Bits { shift, width }, bits) => bits >> shift & ((1 << width) - 1),
            (Storage::Language { is_name }, language) if is_name != (language & IS_LANGUAGE_NAME != 0) => {
                return Ok(None);
            }
            (_, stored) => stored,
        };
        if stored == row.absent && !row.is_always_printed {
            return Ok(None);
        }
        let value = match row.storage {
            Storage::Node => return self.field_or_null(stored).map(Some),
            Storage::RequiredNode => return self.field(stored).map(Some),
            Storage::Text => self.text(stored)?,
            Storage::Size(bit) if operands[0] >> bit & 1 == 1 => {
                let size = self.field_or_null(stored)?;
                match self.module.pools.as_int(size.value) {
                    Some(0) => return Ok(None),
                    Some(bits) => self.pools().int((bits as u64).into()),
                    None => return Ok(Some(size)),
                }
            }
            Storage::VirtualIndex if stored == 0 && operands.get(operand - 1).is_none_or(|bits| bits & 3 == 0) => {
                return Ok(None);
            }
            Storage::Unsigned | Storage::VirtualIndex | Storage::Size(_) | Storage::Bits { width: 2.., .. } => {
                self.pools().int(stored.into())
            }
            Storage::Signed => self.pools().int((stored as i64).into()),
            Storage::Optional => self.pools().int((stored - 1).into()),
            Storage::Bool | Storage::Bit(_) | Storage::Bits { .. } => Value::boolean(stored != 0),
            Storage::Bound => return self.bound(stored).map(Some),
            Storage::ExpressionBound => self.expression_bound(stored)?,
            Storage::Enum(enumeration) => self.enumerator(enumeration, stored),
            Storage::Language { is_name: false } => self.enumerator(&dwarf::LANGUAGES, stored),
            Storage::Language { is_name: true } => self.enumerator(&dwarf::LANGUAGE_NAMES, stored & !IS_LANGUAGE_NAME),
            Storage::Flags(enumeration) => self.flag_enumerators(enumeration, stored),
        };
        Ok(Some(Field::bare(value)))
    }

    fn text(&mut self, stored: u64) -> Fallible<Value> {
        match self.field_or_null(stored)?.value {
            Value::MetadataString(text) => Ok(Value::Text(text)),
            _ if stored == 0 => Ok(Value::Text(Str::EMPTY)),
            _ => Err(damaged("something that must be a string is none")),
        }
    }

    fn bound(&mut self, stored: u64) -> Fallible<Field> {
        let bound = self.field_or_null(stored)?;
        Ok(if matches!(bound.value, Value::Int(_) | Value::WideInt(_)) {
            Field::bare(bound.value)
        } else {
            bound
        })
    }

    fn expression_bound(&mut self, stored: u64) -> Fallible<Value> {
        let bound = self.field_or_null(stored)?.value;
        let pushes_constant = self.enumerator(&dwarf::OPERATORS, dwarf::DW_OP_CONSTS);
        if let Value::Constant(_) = bound
            && let [operator, number] = self.module.fields(bound)
            && operator.value == pushes_constant
            && let Some(number) = self.module.pools.as_u64(number.value)
        {
            return Ok(self.pools().int((number as i64).into()));
        }
        Ok(bound)
    }

    /// Remembers what `spell` makes of a number of an enumeration. A number that has no name stays a number.
    fn spelled(&mut self, enumeration: &Enumeration, number: u64, spell: impl FnOnce(u8) -> Option<String>) -> Value {
        let Self {
            words, module, index, ..
        } = self;
        *words
            .enumerators
            .entry((enumeration.rows.as_ptr().addr(), number))
            .or_insert_with(|| match spell(index.release()) {
                Some(word) => Value::Word(module.pools.str(word)),
                None => module.pools.int(number.into()),
            })
    }

    fn enumerator(&mut self, enumeration: &Enumeration, number: u64) -> Value {
        self.spelled(enumeration, number, |release| enumeration.name_of(number, release))
    }

    fn flag_enumerators(&mut self, enumeration: &Enumeration, bits: u64) -> Value {
        self.spelled(enumeration, bits, |release| enumeration.flag_names(bits, release))
    }

    fn wide_number(&mut self, width: u32, words: &[u64], is_unsigned: bool) -> Value {
        let bytes = decode_wide(words);
        match width {
            _ if is_unsigned => self.pools().int_from_bytes(&bytes),
            // A negative number of one bit is no truth value here.
            0 | 1 => Value::Int(-i32::from(bytes[0] & 1)),
            _ => self.pools().wrapped_int_from_bytes(width, &bytes),
        }
    }

    fn irregular_fields(&mut self, kind: DebugNode, operands: &[u64]) -> Fallible<Vec<(&'static str, Field)>> {
        let mut fields = Vec::new();
        match (kind, operands) {
            (DebugNode::Subrange, &[flags @ ..4, count, lower, ..]) => {
                fields.push((
                    "count",
                    if flags >> 1 == 0 {
                        Field::bare(self.pools().int((count as i64).into()))
                    } else {
                        self.bound(count)?
                    },
                ));
                if lower != 0 {
                    fields.push(("lowerBound", Field::bare(self.pools().int(unrotated(lower).into()))));
                }
            }
            (DebugNode::Enumerator, &[flags, first, name, ref words @ ..]) => {
                let (is_unsigned, is_wide) = (flags & 2 != 0, flags & 4 != 0);
                let value = match unrotated(first) {
                    _ if is_wide => self.wide_number(first as u32, words, is_unsigned),
                    bits if is_unsigned => self.pools().int((bits as u64).into()),
                    number => self.pools().int(number.into()),
                };
                fields.extend([("name", Field::bare(self.text(name)?)), ("value", Field::bare(value))]);
                if is_unsigned {
                    fields.push(("isUnsigned", Field::bare(Value::boolean(true))));
                }
            }
            (DebugNode::Generic, &[_, tag, 0, header, ref others @ ..]) => {
                fields.push(("tag", Field::bare(self.enumerator(&dwarf::TAGS, tag))));
                if header != 0 {
                    fields.push(("header", Field::bare(self.text(header)?)));
                }
                if !others.is_empty() {
                    let others = others
                        .iter()
                        .map(|&stored| self.field_or_null(stored))
                        .collect::<Fallible<Vec<Field>>>()?;
                    let list = Constant::Operator {
                        name: Str::EMPTY,
                        fields: self.pools().list(&others),
                    };
                    fields.push(("operands", Field::bare(self.pools().constant(list))));
                }
            }
            _ => return Err(unknown_layout(kind.row().code, operands)),
        }
        Ok(fields)
    }

    pub fn expression(&mut self, record: &Record) -> Fallible<Value> {
        let (version, mut rest) = (record.get(0)? >> 1, record.from(1));
        if version != EXPRESSION_VERSION && !rest.is_empty() {
            return Err(unknown(format!("the version {version} of `DIExpression`")));
        }
        let mut fields = Vec::new();
        while let Some(&operator) = rest.split_off_first() {
            fields.push(Field::bare(self.enumerator(&dwarf::OPERATORS, operator)));
            for (position, &argument) in rest
                .split_off(..dwarf::operator_arguments(operator).min(rest.len()))
                .unwrap_or_default()
                .iter()
                .enumerate()
            {
                let is_encoding = operator == dwarf::DW_OP_LLVM_CONVERT && position == 1;
                fields.push(Field::bare(if is_encoding {
                    self.enumerator(&dwarf::ENCODINGS, argument)
                } else {
                    self.pools().int(argument.into())
                }));
            }
        }
        Ok(self.pools().inline_node(Some(DebugNode::Expression), &fields))
    }
}
