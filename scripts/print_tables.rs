//! Prints the tables of `src/llvm/` for `scripts/check-tables`, one JSON object to a line.
//!
//! The tables need nothing else of llpost, so the script builds this file beside a copy of them, with `rustc` alone.

#![allow(dead_code, unused_imports)]

mod llvm;

use std::fmt::Debug;

use llvm::dwarf::{self, Enumeration};
use llvm::*;

/// One row. The values that are added must be such that `Debug` prints them as JSON.
struct Line(String);

impl Line {
    fn new(table: &str, word: &str, releases: Releases) -> Self {
        Self(format!("\"table\": {table:?}"))
            .with("word", word)
            .with("first", releases.first)
            .with("last", releases.last)
    }

    fn with(self, key: &str, value: impl Debug) -> Self {
        Self(format!("{}, {key:?}: {value:?}", self.0))
    }

    fn maybe(self, key: &str, value: Option<impl Debug>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    fn code(self, code: u32) -> Self {
        self.maybe("code", (code != NO_CODE).then_some(code))
    }

    fn print(self) {
        println!("{{{}}}", self.0);
    }
}

fn name_of(variant: impl Debug) -> String {
    format!("{variant:?}")
}

macro_rules! print_plain {
    ($table:literal, $rows:ty) => {
        for item in <$rows>::ALL {
            Line::new($table, item.word(), item.row().releases).code(item.row().code).print();
        }
    };
}

fn print_instructions() {
    for opcode in Opcode::ALL {
        let (word, row) = (opcode.word(), opcode.row());
        let line = |table, releases| Line::new(table, word, releases).with("syntax", name_of(row.syntax));
        if row.is_instruction {
            line("instruction", row.releases).code(row.code).with("is_on_floats", row.is_on_floats).print();
        }
        if let Some(releases) = row.in_constants {
            line("constant", releases).with("is_on_floats", row.is_on_floats).print();
        }
    }
    for flag in Flag::ALL {
        for allowed in flag.row().uses {
            for opcode in allowed.opcodes {
                let releases = opcode.row().releases.and(Releases::since(allowed.since));
                Line::new("flag", flag.word(), releases)
                    .with("place", opcode.word())
                    .maybe("code", allowed.bit)
                    .print();
            }
        }
    }
    for operation in AtomicOperation::ALL {
        let row = operation.row();
        Line::new("atomic", operation.word(), row.releases)
            .code(row.code)
            .with("is_on_floats", row.is_on_floats)
            .print();
    }
}

fn print_attributes() {
    for kind in AttrKind::ALL {
        let row = kind.row();
        for &place in row.places {
            let line = Line::new("attribute", kind.word(), kind.releases_at(place)).code(row.code);
            line.with("place", name_of(place)).with("syntax", name_of(row.argument)).print();
        }
    }
}

/// How the text writes a field's value, and the enumerators that it may use.
fn syntax_of(storage: Storage) -> (&'static str, Option<&'static Enumeration>) {
    match storage {
        Storage::Node | Storage::RequiredNode => ("Node", None),
        Storage::Text => ("Text", None),
        Storage::Bool | Storage::Bit(_) | Storage::Bits { width: 1, .. } => ("Bool", None),
        Storage::Enum(enumeration) | Storage::Flags(enumeration) => ("Enum", Some(enumeration)),
        Storage::Language { is_name: false } => ("Enum", Some(&dwarf::LANGUAGES)),
        Storage::Language { is_name: true } => ("Enum", Some(&dwarf::LANGUAGE_NAMES)),
        Storage::Size(_) | Storage::Bound | Storage::ExpressionBound => ("NumberOrNode", None),
        Storage::Unsigned | Storage::VirtualIndex | Storage::Signed | Storage::Bits { .. } | Storage::Optional => {
            ("Number", None)
        }
    }
}

fn print_debug_nodes() {
    for node in DebugNode::ALL {
        let row = node.row();
        let current_since = row.record.as_ref().map(|record| record.releases.first);
        Line::new("node", node.word(), row.releases).code(row.code).maybe("record_since", current_since).print();
        for new in row.new_tags {
            let word = format!("{}{}", dwarf::TAGS.prefix, new.tag);
            Line::new("tag", &word, Releases::since(new.since)).with("place", node.word()).print();
        }
        for field in row.fields {
            let (syntax, enumeration) = syntax_of(field.storage);
            Line::new("field", field.name, field.releases.and(row.releases))
                .with("place", node.word())
                .with("syntax", syntax)
                .maybe("operand", field.operand)
                .maybe("old_operand", field.old_operand)
                .with("absent", field.absent)
                .with("is_always_printed", field.is_always_printed)
                .with("metadata_since", field.metadata_since)
                .print();
            let Some(enumeration) = enumeration else { continue };
            for enumerator in enumeration.rows {
                let word = format!("{}{}", enumeration.prefix, enumerator.name);
                let line = Line::new("enumerator", &word, enumerator.releases).with("code", enumerator.number);
                line.with("place", format!("{}.{}", node.word(), field.name)).print();
            }
        }
    }
}

fn main() {
    print_instructions();
    print_attributes();
    print_debug_nodes();
    print_plain!("type", Primitive);
    print_plain!("convention", Convention);
    print_plain!("kind", MetadataKind);
}
