//! `llpost symbols`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use llpost::Symbol;
use serde_json::{Value, json};

use super::table::table;
use super::{Question, Subject};
use crate::console::Failure;
use crate::progress::Progress;

#[derive(Args)]
pub struct Symbols {
    /// The module to read [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,
    /// List what live code needs and nothing defines, instead of the roots
    #[arg(long)]
    undefined: bool,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: &Symbols, progress: &Progress) -> Result<(), Failure> {
    let Subject { analysis, names, .. } = &args.question.subject(args.input.as_deref(), progress)?;
    let facts = |symbol: Symbol| json!({ "kind": symbol.kind().name(), "linkage": symbol.linkage().name(), "line": symbol.line() });
    if args.undefined {
        let missing = analysis.undefined();
        let live_users = |symbol: Symbol| {
            let mut users: Vec<Symbol> =
                analysis.users(symbol).iter().map(|by| by.symbol).filter(|&user| analysis.is_live(user)).collect();
            users.dedup_by_key(|user| user.id());
            users
        };
        let as_json = |&symbol: &Symbol| {
            let users: Value = live_users(symbol).iter().map(|&user| names.json(user, json!({}))).collect();
            names.json(symbol, crate::json::joined(facts(symbol), json!({ "users": users })))
        };
        let row = |&symbol: &Symbol| {
            [symbol.kind().name().to_owned(), live_users(symbol).len().to_string(), names.show(symbol)]
        };
        return args.question.answer(
            || json!({ "undefined": missing.iter().map(as_json).collect::<Value>() }),
            || {
                if missing.is_empty() {
                    "nothing is undefined\n".to_owned()
                } else {
                    table(["kind", "users", "undefined"], &missing.iter().map(row).collect::<Vec<_>>())
                }
            },
        );
    }
    let as_json = |(symbol, reason): (Symbol, llpost::RootReason)| {
        names.json(
            symbol,
            crate::json::joined(
                facts(symbol),
                json!({ "reason": reason.name(), "entry_point": reason.is_entry_point() }),
            ),
        )
    };
    let row = |(symbol, reason): (Symbol, llpost::RootReason)| {
        [reason.name(), symbol.kind().name(), symbol.linkage().name(), &names.show(symbol)].map(String::from)
    };
    args.question.answer(
        || json!({ "roots": analysis.roots().map(as_json).collect::<Value>() }),
        || table(["reason", "kind", "linkage", "root"], &analysis.roots().map(row).collect::<Vec<_>>()),
    )
}
