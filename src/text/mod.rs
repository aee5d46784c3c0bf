//! Text in and out: `bytes → outline → lexer → grammar → builder → Module`, and the printer.

mod arguments;
mod build;
mod cut;
mod fault;
mod float_literal;
mod format;
mod lexer;
mod literal;
mod names;
mod number_map;
mod outline;
mod parse;
mod print;
mod scan;
mod select;
mod skim;
mod source;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused)]
    grammar,
    "/llvm.rs"
);

pub use format::plain_text;
pub use outline::{HeaderWord, Outline};

pub use print::{Line, Listing, Printer, spell_attr, spell_in_any_dialect, spell_type, spell_value, spell_value_type};
pub use scan::{ItemId, ItemKind};
pub use select::Selector;
pub use source::Text;
