//! `llpost size`

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use llpost::{RootReason, Share, Size, Symbol};
use serde_json::{Value, json};

use super::table::{number, signed, table};
use super::{Question, Scope, Subject};
use crate::console::Failure;
use crate::progress::Progress;

#[derive(Args)]
pub struct SizeArgs {
    /// What the rows are
    #[arg(long, default_value = "symbol")]
    by: By,
    /// Compare the live symbols of two modules
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], conflicts_with_all = ["inputs", "archives", "libraries", "overriding", "gpu", "by"], value_hint = ValueHint::FilePath, action = clap::ArgAction::Set)]
    diff: Vec<PathBuf>,
    /// How many rows to show; 0 for all
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,
    #[command(flatten)]
    question: Question,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum By {
    /// The largest live symbols, by retained and by own size
    Symbol,
    /// What each kernel reaches, and how much of that another reaches too
    Kernel,
}

pub fn run(args: &SizeArgs, progress: &Progress) -> Result<(), Failure> {
    let measured = |path: Option<&std::path::Path>| {
        let subject = match path {
            Some(_) => args.question.subject_in(path, Scope::Everything, progress)?,
            None => args.question.subject(Scope::Everything, progress)?,
        };
        progress.working("measure", || subject.analysis.other_bytes());
        Ok::<_, Failure>(subject)
    };
    match (&args.diff[..], args.by) {
        ([old, new], _) => args.diff(&measured(Some(old))?, &measured(Some(new))?),
        (_, By::Symbol) => args.by_symbol(&measured(None)?),
        (_, By::Kernel) => args.by_kernel(&measured(None)?),
    }
}

fn size_json(size: Size) -> Value {
    json!({ "instructions": size.instructions, "bytes": size.bytes })
}

/// Two sizes and a name.
fn row(first: Size, second: Size, name: String) -> [String; 5] {
    [
        number(first.instructions),
        number(first.bytes),
        number(second.instructions),
        number(second.bytes),
        name,
    ]
}

fn label<const N: usize>(text: String) -> [String; N] {
    std::array::from_fn(|column| if column + 1 == N { text.clone() } else { String::new() })
}

impl<'a> Subject<'a> {
    fn live(&self) -> impl Iterator<Item = Symbol<'a>> {
        self.module.symbols().filter(|&symbol| self.analysis.is_live(symbol))
    }

    fn total(&self, symbols: &[Symbol]) -> Size {
        symbols.iter().map(|&symbol| self.analysis.own_size(symbol)).sum()
    }
}

impl SizeArgs {
    /// The rows to show, and the rest.
    fn cut<'r, T>(&self, rows: &'r [T]) -> (&'r [T], &'r [T]) {
        rows.split_at(if self.top == 0 {
            rows.len()
        } else {
            self.top.min(rows.len())
        })
    }

    fn by_symbol(&self, subject @ Subject { analysis, names, .. }: &Subject) -> Result<(), Failure> {
        let (live, dead): (Vec<Symbol>, Vec<Symbol>) =
            subject.module.symbols().partition(|&symbol| analysis.is_live(symbol));
        let ranked = |size: &dyn Fn(Symbol) -> Size| {
            let mut ranked = live.clone();
            ranked.sort_by_cached_key(|&symbol| Reverse(size(symbol).bytes));
            ranked
        };
        let (by_retained, by_own) = (
            ranked(&|symbol| analysis.retained_size(symbol)),
            ranked(&|symbol| analysis.own_size(symbol)),
        );
        let as_json = || {
            let part = |symbols: &[Symbol]| {
                crate::json::joined(json!({ "symbols": symbols.len() }), size_json(subject.total(symbols)))
            };
            let sizes = |&symbol: &Symbol| {
                names.json(symbol, json!({ "own": size_json(analysis.own_size(symbol)), "retained": size_json(analysis.retained_size(symbol)) }))
            };
            let [by_retained, by_own] =
                [&by_retained, &by_own].map(|ranked| self.cut(ranked).0.iter().map(sizes).collect::<Value>());
            json!({ "live": part(&live), "dead": part(&dead), "other_bytes": analysis.other_bytes(), "by_retained": by_retained, "by_own": by_own, "omitted": self.cut(&live).1.len() })
        };
        let as_text = || {
            let part = |symbols: &[Symbol], name: &str| {
                [
                    number(symbols.len()),
                    number(subject.total(symbols).instructions),
                    number(subject.total(symbols).bytes),
                    name.to_owned(),
                ]
            };
            let other = [
                String::new(),
                String::new(),
                number(analysis.other_bytes()),
                "metadata, types and attributes".to_owned(),
            ];
            let overview = table(
                ["symbols", "instructions", "bytes", ""],
                &[part(&live, "live"), part(&dead, "dead"), other],
            );
            let largest = |ranked: &[Symbol], heading: &str| {
                let (shown, rest) = self.cut(ranked);
                let mut rows: Vec<_> = shown
                    .iter()
                    .map(|&symbol| {
                        row(
                            analysis.retained_size(symbol),
                            analysis.own_size(symbol),
                            names.show(symbol),
                        )
                    })
                    .collect();
                // Retained sizes overlap, so only own sizes add up.
                let sum = |symbols: &[Symbol], text: String| {
                    [
                        String::new(),
                        String::new(),
                        number(subject.total(symbols).instructions),
                        number(subject.total(symbols).bytes),
                        text,
                    ]
                };
                rows.extend((!rest.is_empty()).then(|| sum(rest, format!("and {} more", number(rest.len())))));
                rows.push(sum(ranked, "total".to_owned()));
                table(["retained instr.", "bytes", "own instr.", "bytes", heading], &rows)
            };
            [
                overview,
                largest(&by_retained, "largest with what only they keep"),
                largest(&by_own, "largest by themselves"),
            ]
            .join("\n")
        };
        self.question.answer(as_json, as_text)
    }

    fn by_kernel(&self, Subject { analysis, names, .. }: &Subject) -> Result<(), Failure> {
        let roots = analysis
            .roots()
            .filter(|(_, reason)| reason.is_entry_point() && *reason != RootReason::KernelAlias);
        let kernels: Vec<Symbol> = roots.map(|(kernel, _)| kernel).collect();
        let (shares, total) = analysis.shares(&kernels);
        let mut ranked: Vec<(Symbol, Share)> = kernels.into_iter().zip(shares).collect();
        ranked.sort_by_cached_key(|(_, share)| Reverse(share.reached.bytes));
        let (shown, rest) = self.cut(&ranked);
        let as_json = || {
            let sizes =
                |share: Share| json!({ "reached": size_json(share.reached), "shared": size_json(share.shared) });
            let kernels: Value = shown
                .iter()
                .map(|&(kernel, share)| names.json(kernel, sizes(share)))
                .collect();
            json!({ "kernels": kernels, "omitted": rest.len(), "total": sizes(total) })
        };
        let as_text = || {
            let mut rows: Vec<_> = shown
                .iter()
                .map(|&(kernel, share)| row(share.reached, share.shared, names.show(kernel)))
                .collect();
            rows.extend((!rest.is_empty()).then(|| label(format!("and {} more", number(rest.len())))));
            rows.push(row(
                total.reached,
                total.shared,
                "total, counting each symbol once".to_owned(),
            ));
            table(["reached instr.", "bytes", "shared instr.", "bytes", "kernel"], &rows)
        };
        self.question.answer(as_json, as_text)
    }

    fn diff(&self, old: &Subject, new: &Subject) -> Result<(), Failure> {
        // An unnamed symbol has nothing to be matched by but its number.
        let mut pairs: BTreeMap<String, (Symbol, [Option<Size>; 2])> = BTreeMap::new();
        for (side, subject) in [old, new].into_iter().enumerate() {
            subject.live().for_each(|symbol| {
                pairs.entry(symbol.name()).or_insert((symbol, [None; 2])).1[side] =
                    Some(subject.analysis.own_size(symbol))
            });
        }
        let growth = |[old, new]: [Option<Size>; 2]| {
            let [old, new] = [old, new].map(Option::unwrap_or_default);
            (
                new.instructions as i64 - old.instructions as i64,
                new.bytes as i64 - old.bytes as i64,
            )
        };
        let totals = [old, new].map(|subject| Some(subject.total(&subject.live().collect::<Vec<_>>())));
        let mut changed: Vec<_> = pairs.into_values().filter(|(_, sizes)| sizes[0] != sizes[1]).collect();
        changed.sort_by_cached_key(|(_, sizes)| Reverse(growth(*sizes).1.unsigned_abs()));
        let (shown, rest) = self.cut(&changed);
        let sizes = |sizes: [Option<Size>; 2]| json!({ "old": sizes[0].map(size_json), "new": sizes[1].map(size_json), "growth": { "instructions": growth(sizes).0, "bytes": growth(sizes).1 } });
        let row = |sizes: [Option<Size>; 2], name: String| {
            let [old, new] = sizes.map(|size| size.map_or("-".to_owned(), |size| number(size.bytes)));
            [signed(growth(sizes).0), signed(growth(sizes).1), old, new, name]
        };
        self.question.answer(
            || json!({ "changed": shown.iter().map(|&(symbol, own)| new.names.json(symbol, sizes(own))).collect::<Value>(), "omitted": rest.len(), "total": sizes(totals) }),
            || {
                let mut rows: Vec<_> = shown.iter().map(|&(symbol, own)| row(own, new.names.show(symbol))).collect();
                let of_rest = [0, 1].map(|side| Some(rest.iter().filter_map(|(_, sizes)| sizes[side]).sum()));
                rows.extend((!rest.is_empty()).then(|| row(of_rest, format!("and {} more", number(rest.len())))));
                rows.push(row(totals, "total of all live symbols".to_owned()));
                table(["instructions", "bytes", "old bytes", "new bytes", "symbol"], &rows)
            },
        )
    }
}
