//! Debug nodes, from their records to the fields that the text has.

use super::reader::Reader;
use crate::bitcode::codes::{decode_wide, metadata};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::schema::{EXPRESSION_VERSION, FieldSpec, IS_LANGUAGE_NAME, Kind, RATIONAL, SCHEMAS};
use crate::bitcode::stream::Record;
use crate::ir::dwarf::{self, Enumeration};
use crate::ir::{Constant, Field, Node, Str, Value};

/// The codes of the records that stand for metadata that we can read, as bits.
const KNOWN_CODES: u64 = {
    use metadata::*;
    let mut codes = 1 << STRING
        | 1 << VALUE
        | 1 << TUPLE
        | 1 << DISTINCT_TUPLE
        | 1 << GENERIC
        | 1 << ENUMERATOR
        | 1 << EXPRESSION
        | 1 << ARG_LIST;
    let mut position = 0;
    while position < SCHEMAS.len() {
        codes |= 1 << SCHEMAS[position].code;
        position += 1;
    }
    codes
};

/// By code, the position of its first schema.
const FIRST_SCHEMAS: [u8; 64] = {
    let (mut firsts, mut position) = ([SCHEMAS.len() as u8; 64], SCHEMAS.len());
    while position > 0 {
        position -= 1;
        firsts[SCHEMAS[position].code as usize] = position as u8;
    }
    firsts
};

pub fn is_known(code: u32) -> bool {
    KNOWN_CODES.checked_shr(code).is_some_and(|codes| codes & 1 == 1)
}

/// A schema as one release has it, with its words interned.
pub(super) struct Layout {
    kind: Str,
    fields: Vec<(Str, FieldSpec)>,
    /// The operands that some field stands for, as bits.
    covered: u32,
}

/// Old subranges and enumerators keep the sign in the lowest bit, and a negative number as its complement.
fn unrotated(stored: u64) -> i64 {
    (if stored & 1 == 0 { stored >> 1 } else { !(stored >> 1) }) as i64
}

impl Reader<'_> {
    pub fn debug_node(&mut self, code: u32, operands: &[u64]) -> Fallible<Node> {
        let &flags = operands.first().ok_or_else(|| damaged("a debug node is empty"))?;
        let first = FIRST_SCHEMAS.get(code as usize).map_or(SCHEMAS.len(), |&position| position.into());
        let fits = |&position: &usize| SCHEMAS[position].code == code && (SCHEMAS[position].fits)(operands);
        let (kind, fields) = match (first..SCHEMAS.len()).find(fits) {
            Some(position) => self.regular_fields(position, operands)?,
            None => {
                let (kind, fields) = self.irregular_fields(code, operands)?;
                let named = fields
                    .into_iter()
                    .map(|(name, field)| Field { name: Some(self.pools().str(name)), ..field })
                    .collect();
                (self.pools().str(kind), named)
            }
        };
        Ok(Node { number: None, line: 0, distinct: flags & 1 != 0, kind: Some(kind), fields })
    }

    /// The caller puts it back, so that it can use the reader meanwhile.
    fn take_layout(&mut self, position: usize) -> Box<Layout> {
        let (schema, release, pools) = (&SCHEMAS[position], self.index.release(), &mut self.module.pools);
        let make = || {
            let mut layout = Layout { kind: pools.str(schema.kind), fields: Vec::new(), covered: 1 };
            for spec in schema.fields {
                // Two fields of different releases may share an operand.
                let is_taken = layout.covered & 1 << spec.at != 0 && matches!(spec.kind, Kind::Enum(_) | Kind::Text);
                if release <= spec.until && !is_taken {
                    layout.covered |= 1 << spec.at;
                    layout.fields.push((pools.str(spec.name), *spec));
                }
            }
            Box::new(layout)
        };
        self.words.layouts[position].take().unwrap_or_else(make)
    }

    fn regular_fields(&mut self, position: usize, mut operands: &[u64]) -> Fallible<(Str, Box<[Field]>)> {
        let (schema, layout) = (&SCHEMAS[position], self.take_layout(position));
        let mut fraction: &[u64] = &[];
        if schema.code == metadata::FIXED_POINT {
            (operands, fraction) = operands.split_at(operands.len().min(9));
        }
        let mut fields = std::mem::take(&mut self.local.fields);
        for (name, spec) in &layout.fields {
            // Most fields are absent.
            if !spec.is_required && operands.get(spec.at).is_none_or(|&stored| stored == spec.absent) {
                continue;
            }
            if let Some(field) = self.debug_field(spec, operands)? {
                fields.push(Field { name: Some(*name), ..field });
            }
        }
        let covered = layout.covered;
        if let Some((place, _)) = operands
            .iter()
            .enumerate()
            .find(|&(place, &operand)| operand != 0 && (place >= 32 || covered & 1 << place == 0))
        {
            return Err(unknown(format!("the operand {place} of a `{}`", schema.kind)));
        }
        if schema.code == metadata::FIXED_POINT && operands.get(7) == Some(&RATIONAL) {
            for name in ["numerator", "denominator"] {
                let header = fraction.split_off_first().copied().unwrap_or(0);
                let words =
                    fraction.split_off(..(header >> 32) as usize).ok_or_else(|| damaged("a fraction is cut off"))?;
                const SIGNED_FIXED: u64 = 0xD;
                fields.push(Field::named(
                    self.pools().str(name),
                    self.wide_number(header as u32, words, operands[5] != SIGNED_FIXED),
                ));
            }
        }
        let node = (layout.kind, fields[..].into());
        fields.clear();
        (self.local.fields, self.words.layouts[position]) = (fields, Some(layout));
        Ok(node)
    }

    /// The value of a field, unless the text leaves it out.
    #[inline]
    fn debug_field(&mut self, spec: &FieldSpec, operands: &[u64]) -> Fallible<Option<Field>> {
        let stored = match (spec.kind, operands.get(spec.at).copied().unwrap_or(spec.absent)) {
            (Kind::Bit(bit), flags) => flags >> bit & 1,
            (Kind::Bits { shift, width }, bits) => bits >> shift & ((1 << width) - 1),
            (Kind::Language { is_name }, language) if is_name != (language & IS_LANGUAGE_NAME != 0) => return Ok(None),
            (_, stored) => stored,
        };
        if stored == spec.absent && !spec.is_required {
            return Ok(None);
        }
        let value = match spec.kind {
            Kind::Node => return self.field_or_null(stored).map(Some),
            Kind::Required => return self.field(stored).map(Some),
            Kind::Text => self.text(stored)?,
            Kind::Size(bit) if operands[0] >> bit & 1 == 1 => {
                let size = self.field_or_null(stored)?;
                match self.module.pools.as_int(size.value) {
                    Some(0) => return Ok(None),
                    Some(bits) => self.pools().int((bits as u64).into()),
                    None => return Ok(Some(size)),
                }
            }
            Kind::VirtualIndex { virtuality }
                if stored == 0 && operands.get(virtuality).is_none_or(|bits| bits & 3 == 0) =>
            {
                return Ok(None);
            }
            Kind::Unsigned | Kind::VirtualIndex { .. } | Kind::Size(_) | Kind::Bits { width: 2.., .. } => {
                self.pools().int(stored.into())
            }
            Kind::Signed => self.pools().int((stored as i64).into()),
            Kind::Optional => self.pools().int((stored - 1).into()),
            Kind::Bool | Kind::Bit(_) | Kind::Bits { .. } => Value::boolean(stored != 0),
            Kind::Bound => return self.bound(stored).map(Some),
            Kind::ExpressionBound => self.expression_bound(stored)?,
            Kind::Enum(enumeration) => self.enumerator(enumeration, stored),
            Kind::Language { is_name: false } => self.enumerator(&dwarf::LANGUAGES, stored),
            Kind::Language { is_name: true } => self.enumerator(&dwarf::LANGUAGE_NAMES, stored & !IS_LANGUAGE_NAME),
            Kind::Flags(enumeration) => self.flag_enumerators(enumeration, stored),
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
        Ok(if matches!(bound.value, Value::Int(_) | Value::WideInt(_)) { Field::bare(bound.value) } else { bound })
    }

    fn expression_bound(&mut self, stored: u64) -> Fallible<Value> {
        let bound = self.field_or_null(stored)?.value;
        let pushes_constant = self.enumerator(&dwarf::OPERATORS, dwarf::SIGNED_CONSTANT);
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
        let Self { words, module, index, .. } = self;
        *words.enumerators.entry((enumeration.rows.as_ptr().addr(), number)).or_insert_with(|| {
            match spell(index.release()) {
                Some(word) => Value::Word(module.pools.str(word)),
                None => module.pools.int(number.into()),
            }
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

    fn irregular_fields(
        &mut self,
        code: u32,
        operands: &[u64],
    ) -> Fallible<(&'static str, Vec<(&'static str, Field)>)> {
        let mut fields = Vec::new();
        let kind = match (code, operands) {
            (metadata::SUBRANGE, &[flags @ ..4, count, lower, ..]) => {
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
                "DISubrange"
            }
            (metadata::ENUMERATOR, &[flags, first, name, ref words @ ..]) => {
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
                "DIEnumerator"
            }
            // Its list is a pooled constant, in which a node could not be given another id.
            (metadata::GENERIC, _) if self.has_fixed_nodes => {
                return Err(unknown("a `GenericDINode` on several threads"));
            }
            (metadata::GENERIC, &[_, tag, 0, header, ref others @ ..]) => {
                fields.push(("tag", Field::bare(self.enumerator(&dwarf::TAGS, tag))));
                if header != 0 {
                    fields.push(("header", Field::bare(self.text(header)?)));
                }
                if !others.is_empty() {
                    let others =
                        others.iter().map(|&stored| self.field_or_null(stored)).collect::<Fallible<Vec<Field>>>()?;
                    let list = Constant::Operator { name: Str::EMPTY, fields: self.pools().list(&others) };
                    fields.push(("operands", Field::bare(self.pools().constant(list))));
                }
                "GenericDINode"
            }
            _ => {
                return Err(unknown(format!(
                    "a layout of the metadata record {code} with the flags {} and {} operands",
                    operands[0],
                    operands.len()
                )));
            }
        };
        Ok((kind, fields))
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
                let is_encoding = operator == dwarf::CONVERT && position == 1;
                fields.push(Field::bare(if is_encoding {
                    self.enumerator(&dwarf::ENCODINGS, argument)
                } else {
                    self.pools().int(argument.into())
                }));
            }
        }
        Ok(self.inline_node("DIExpression", &fields))
    }
}
