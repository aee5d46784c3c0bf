//! `llpost symbols`

use clap::Args;
use llpost::{RootReason, Symbol};
use serde_json::{Value, json};

use super::table::{number, table};
use super::{Question, Scope, Subject};
use crate::console::Failure;
use crate::json::joined;
use crate::progress::Progress;

#[derive(Args)]
pub struct Symbols {
    /// List what live code needs and nothing defines, instead of the roots
    #[arg(long)]
    undefined: bool,
    /// List every symbol, live or dead, with its linkage and size
    #[arg(short, long, conflicts_with = "undefined")]
    all: bool,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: &Symbols, progress: &Progress) -> Result<(), Failure> {
    let scope = if args.all { Scope::Everything } else { Scope::Live };
    let subject = args.question.subject(scope, progress)?;
    let list = match (args.all, args.undefined) {
        (true, _) => list_all,
        (false, true) => list_undefined,
        (false, false) => list_roots,
    };
    list(&args.question, &subject)
}

fn as_json(subject: &Subject, symbol: Symbol, rest: Value) -> Value {
    let facts = json!({ "kind": symbol.kind().name(), "linkage": symbol.linkage().name(), "line": symbol.line() });
    subject.names.json(symbol, joined(facts, rest))
}

fn list_roots(question: &Question, subject: &Subject) -> Result<(), Failure> {
    let Subject { analysis, names, .. } = subject;
    let object = |(symbol, reason): (Symbol, RootReason)| {
        as_json(
            subject,
            symbol,
            json!({ "reason": reason.name(), "entry_point": reason.is_entry_point() }),
        )
    };
    let row = |(symbol, reason): (Symbol, RootReason)| {
        [
            reason.name(),
            symbol.kind().name(),
            symbol.linkage().name(),
            &names.show(symbol),
        ]
        .map(String::from)
    };
    question.answer(
        || json!({ "roots": analysis.roots().map(object).collect::<Value>() }),
        || {
            table(
                ["reason", "kind", "linkage", "root"],
                &analysis.roots().map(row).collect::<Vec<_>>(),
            )
        },
    )
}

fn list_undefined(question: &Question, subject: &Subject) -> Result<(), Failure> {
    let Subject { analysis, names, .. } = subject;
    let missing = analysis.undefined();
    let live_users = |symbol: Symbol| {
        let mut users: Vec<Symbol> = analysis.users(symbol).iter().map(|by| by.symbol).collect();
        users.retain(|&user| analysis.is_live(user));
        users.dedup_by_key(|user| user.id());
        users
    };
    let object = |&symbol: &Symbol| {
        let users: Value = live_users(symbol)
            .iter()
            .map(|&user| names.json(user, json!({})))
            .collect();
        as_json(subject, symbol, json!({ "users": users }))
    };
    let row = |&symbol: &Symbol| {
        [
            symbol.kind().name().to_owned(),
            live_users(symbol).len().to_string(),
            names.show(symbol),
        ]
    };
    let as_text = || {
        if missing.is_empty() {
            return "nothing is undefined\n".to_owned();
        }
        table(
            ["kind", "users", "undefined"],
            &missing.iter().map(row).collect::<Vec<_>>(),
        )
    };
    question.answer(
        || json!({ "undefined": missing.iter().map(object).collect::<Value>() }),
        as_text,
    )
}

fn list_all(question: &Question, subject: &Subject) -> Result<(), Failure> {
    let Subject {
        module,
        analysis,
        names,
        ..
    } = subject;
    let object = |symbol: Symbol| {
        let size = analysis.own_size(symbol);
        let size = json!({ "instructions": size.instructions, "bytes": size.bytes });
        as_json(
            subject,
            symbol,
            json!({ "defined": symbol.is_definition(), "live": analysis.is_live(symbol), "size": size }),
        )
    };
    let row = |symbol: Symbol| {
        let size = analysis.own_size(symbol);
        [
            number(size.instructions),
            number(size.bytes),
            if symbol.is_definition() { "defined" } else { "declared" }.to_owned(),
            symbol.kind().name().to_owned(),
            symbol.linkage().name().to_owned(),
            names.show(symbol),
        ]
    };
    let headings = ["instructions", "bytes", "state", "kind", "linkage", "symbol"];
    question.answer(
        || json!({ "symbols": module.symbols().map(object).collect::<Value>() }),
        || table(headings, &module.symbols().map(row).collect::<Vec<_>>()),
    )
}
