//! `llpost why`

use clap::Args;
use llpost::{Path, Symbol, Use};
use serde_json::{Value, json};

use super::table::line;
use super::{Question, Scope, Subject, names};
use crate::console::{BOLD, Failure};
use crate::progress::Progress;

#[derive(Args)]
pub struct Why {
    /// A mangled name, a demangled name or a glob
    symbol: String,
    /// Give a path from each kernel and other entry point, not only the shortest
    #[arg(long)]
    all: bool,
    /// Explain at most this many of the symbols that match; 0 for all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    question: Question,
}

struct Answer<'a> {
    symbol: Symbol<'a>,
    paths: Vec<Path<'a>>,
    dead_users: Vec<Use<'a>>,
}

pub fn run(args: &Why, progress: &Progress) -> Result<(), Failure> {
    let subject = args.question.subject(Scope::Around(&args.symbol), progress)?;
    let analysis = &subject.analysis;
    let found = progress.working("search", || names::find(subject.module, &args.symbol))?;
    let (mut symbols, dead): (Vec<Symbol>, Vec<Symbol>) =
        found.into_iter().partition(|&symbol| analysis.is_live(symbol));
    symbols.extend(dead);
    let omitted = if args.top == 0 {
        0
    } else {
        symbols.len().saturating_sub(args.top)
    };
    symbols.truncate(symbols.len() - omitted);

    let explain = |symbol: Symbol<'static>| {
        let mut paths = if args.all { analysis.why_all(symbol) } else { Vec::new() };
        paths.extend(paths.is_empty().then(|| analysis.why(symbol)).flatten());
        let users = || [analysis.users(symbol), analysis.comdat_mates(symbol)].concat();
        Answer {
            symbol,
            dead_users: if paths.is_empty() { users() } else { Vec::new() },
            paths,
        }
    };
    let answers: Vec<Answer> = progress.working("search", || symbols.into_iter().map(explain).collect());
    args.question.answer(
        || json!({ "symbols": answers.iter().map(|answer| answer.json(&subject)).collect::<Value>(), "omitted": omitted }),
        || {
            let more = (omitted > 0).then(|| format!("and {omitted} more symbols match; --top 0 shows all\n"));
            answers.iter().map(|answer| answer.text(&subject)).chain(more).collect::<Vec<_>>().join("\n")
        },
    )
}

impl Answer<'_> {
    fn json(&self, Subject { names, analysis, .. }: &Subject) -> Value {
        let uses = |uses: &[Use]| {
            uses.iter()
                .map(|by| names.json(by.symbol, json!({ "use": by.kind.name(), "line": by.line })))
                .collect::<Value>()
        };
        let path = |path: &Path| {
            let mut root = names.json(
                path.root,
                json!({ "reason": path.reason.name(), "line": path.root.line() }),
            );
            if let Some(mark) = analysis.root_mark(path.root) {
                root["mark"] = mark.into();
            }
            json!({ "root": root, "steps": uses(&path.steps) })
        };
        let paths: Value = self.paths.iter().map(path).collect();
        names.json(
            self.symbol,
            json!({ "live": !self.paths.is_empty(), "paths": paths, "dead_users": uses(&self.dead_users) }),
        )
    }

    fn text(&self, Subject { names, analysis, .. }: &Subject) -> String {
        const MOST_USERS: usize = 20;
        let verdict = match (self.paths.is_empty(), self.dead_users.is_empty()) {
            (false, _) => "is live",
            (true, true) => "is dead: nothing uses it",
            (true, false) => "is dead: only dead code uses it",
        };
        let name = names::shorten(&names.show(self.symbol), super::table::room(verdict.len() + 1));
        let mut text = format!("{BOLD}{name}{BOLD:#} {verdict}\n");
        let step = |by: &Use| (names.show(by.symbol), by.kind.name().to_owned(), by.line);
        let mut rows = Vec::new();
        for path in &self.paths {
            let mark = analysis
                .root_mark(path.root)
                .map(|mark| format!(" ({})", names::printable(&mark)));
            let reason = format!("root: {}{}", path.reason.name(), mark.unwrap_or_default());
            rows.push((names.show(path.root), reason, path.root.line()));
            rows.extend(
                path.steps
                    .iter()
                    .map(step)
                    .map(|(name, kind, line)| (name, format!("  {kind}"), line)),
            );
        }
        rows.extend(
            self.dead_users
                .iter()
                .take(MOST_USERS)
                .map(step)
                .map(|(name, kind, line)| (name, format!("{kind} in"), line)),
        );
        let kind_width = rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
        let line_width = rows.iter().map(|row| row.2.to_string().len()).max().unwrap_or(0);
        for (name, kind, at) in &rows {
            // Bitcode has no lines.
            let place = if *at == 0 {
                String::new()
            } else {
                format!("line {at:<line_width$}  ")
            };
            text += &line(&format!("  {place}{kind:kind_width$}  "), name);
        }
        text.extend(
            (self.dead_users.len() > MOST_USERS)
                .then(|| format!("  and {} more\n", self.dead_users.len() - MOST_USERS)),
        );
        text
    }
}
