//! Merges module flags, each by the rule that it states.

use super::LinkInput;
use super::equality::{MetadataSet, are_equal};
use crate::collections::IndexMap;
use crate::error::Error;
use crate::ir::{Field, Module, Value, string};
use crate::report::Journal;
use crate::warning::WarningKind;

const ERROR: i128 = 1;
const WARNING: i128 = 2;
const REQUIRE: i128 = 3;
const OVERRIDE: i128 = 4;
const APPEND: i128 = 5;
const APPEND_UNIQUE: i128 = 6;
const MAX: i128 = 7;
const MIN: i128 = 8;

struct Flag<'a> {
    /// The rule, the key and the value.
    fields: [Field; 3],
    rule: i128,
    /// What appending has gathered.
    elements: Vec<Field>,
    distinct_elements: MetadataSet,
    /// Where the value comes from.
    part: &'a LinkInput,
    line: u32,
    /// How many parts have the flag.
    count: usize,
}

#[derive(Default)]
pub struct Flags<'a> {
    by_key: IndexMap<Vec<u8>, Flag<'a>>,
    requirements: Vec<Flag<'a>>,
    required: MetadataSet,
    /// Rows that are no flags pass through.
    malformed: Vec<Value>,
    parts: usize,
}

impl<'a> Flags<'a> {
    /// Adds a part's flags, whose rows are already copied into `linked`.
    pub fn add(
        &mut self,
        part: &'a LinkInput,
        rows: &[Value],
        linked: &Module,
        journal: &mut Journal,
    ) -> Result<(), Error> {
        self.parts += 1;
        for &row in rows {
            let Some((key, new)) = Flag::read(part, linked, row) else {
                self.malformed.push(row);
                continue;
            };
            if new.rule == REQUIRE {
                self.requirements
                    .extend(self.required.insert(linked, new.fields[2]).then_some(new));
            } else if let Some(held) = self.by_key.get_mut(&key) {
                held.merge(new, &string::lossy(&key), linked, journal)?;
            } else {
                self.by_key.insert(key, new);
            }
        }
        Ok(())
    }

    pub fn finish(mut self, linked: &mut Module) -> Result<(), Error> {
        for flag in self.by_key.values_mut() {
            // Only a number has a type. A flag whose value does not suit its rule stays as it is.
            match (flag.rule, flag.fields[2].ty) {
                // To lack such a flag is to have it at zero.
                (MIN, Some(ty)) if flag.count < self.parts => {
                    flag.fields[2].value = linked.pools.zero(linked.pools[ty])
                }
                (APPEND | APPEND_UNIQUE, None) if flag.count > 1 => {
                    flag.fields[2].value = linked.add_tuple(&flag.elements);
                }
                _ => {}
            }
        }
        for requirement in &self.requirements {
            let [key, value] = *linked.fields(requirement.fields[2].value) else {
                continue;
            };
            let key = linked.metadata_string(key.value).unwrap_or_default();
            let flag = self.by_key.get(key);
            if !flag.is_some_and(|flag| are_equal(linked, flag.fields[2], value)) {
                let found = flag.map_or("no input has it".to_owned(), |flag| {
                    format!("it has another at {}", flag.part.place(flag.line))
                });
                let message = format!(
                    "a value is required here of the module flag \"{}\", but {found}",
                    string::lossy(key)
                );
                return Err(requirement.part.error(requirement.line, message));
            }
        }
        let merged: Vec<Value> = self
            .by_key
            .values()
            .chain(&self.requirements)
            .map(|flag| linked.add_tuple(&flag.fields))
            .collect();
        if let Some(list) = linked
            .pools
            .find_str(Module::FLAGS)
            .and_then(|name| linked.named_metadata.get_mut(&name))
        {
            list.rows = [merged, self.malformed].concat();
        }
        Ok(())
    }
}

impl<'a> Flag<'a> {
    fn read(part: &'a LinkInput, linked: &Module, row: Value) -> Option<(Vec<u8>, Self)> {
        let fields @ [rule, key, value] = <[Field; 3]>::try_from(linked.fields(row)).ok()?;
        let (rule, line) = (
            linked.pools.as_int(rule.value)?,
            row.as_node().map_or(1, |id| linked.nodes[id].line),
        );
        let elements = linked.fields(value.value).to_vec();
        let mut distinct_elements = MetadataSet::default();
        elements
            .iter()
            .for_each(|&element| _ = distinct_elements.insert(linked, element));
        let flag = Self {
            fields,
            rule,
            elements,
            distinct_elements,
            part,
            line,
            count: 1,
        };
        Some((linked.metadata_string(key.value)?.to_vec(), flag))
    }

    fn merge(&mut self, new: Self, key: &str, linked: &Module, journal: &mut Journal) -> Result<(), Error> {
        self.count += 1;
        let differs = !are_equal(linked, self.fields[2], new.fields[2]);
        let (here, there) = (new.part.place(new.line), self.part.place(self.line));
        let conflict = |what: &str| {
            Err(new.part.error(
                new.line,
                format!("the module flag \"{key}\" has conflicting {what} here and at {there}"),
            ))
        };
        if differs && [self.rule, new.rule].contains(&WARNING) && ![self.rule, new.rule].contains(&OVERRIDE) {
            journal.warn([WarningKind::Mismatch.saying(format!(
                "the module flag \"{key}\" has different values at {there} and {here}"
            ))]);
        }
        let [held, offered] = [&*self, &new].map(|flag| linked.pools.as_int(flag.fields[2].value));
        let takes_new = match (self.rule, new.rule) {
            (ERROR, ERROR) | (OVERRIDE, OVERRIDE) if differs => return conflict("values"),
            (OVERRIDE, _) => false,
            (_, OVERRIDE) => true,
            (MAX, MAX | WARNING) | (WARNING, MAX) => offered > held,
            (MIN, MIN | WARNING) | (WARNING, MIN) => offered < held,
            (first, second) if first != second => return conflict("merge rules"),
            (rule, _) => {
                let is_added = |element: &&Field| {
                    rule == APPEND || rule == APPEND_UNIQUE && self.distinct_elements.insert(linked, **element)
                };
                self.elements.extend(new.elements.iter().filter(is_added));
                false
            }
        };
        if new.rule != WARNING && self.rule != OVERRIDE {
            (self.rule, self.fields[0]) = (new.rule, new.fields[0]);
        }
        if takes_new {
            (self.fields[2], self.part, self.line) = (new.fields[2], new.part, new.line);
        }
        Ok(())
    }
}
