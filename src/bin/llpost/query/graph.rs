//! `llpost graph`

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use llpost::{Analysis, Symbol, SymbolId, Use};
use serde_json::{Value, json};

use super::picture::{Edge, Node, Picture};
use super::{Question, Scope, Subject, names};
use crate::console::{self, Failure};
use crate::progress::Progress;
use crate::{json, output};

#[derive(Args)]
pub struct Graph {
    /// Where to write the graph [default: standard output]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// [default: by the output's extension, or else dot]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Start from these symbols instead of the roots (repeatable)
    #[arg(long, value_name = "SYMBOL")]
    from: Vec<String>,
    /// Follow uses only this many steps
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Show dead code too
    #[arg(long, conflicts_with = "from")]
    dead: bool,
    /// Draw LLVM's intrinsics too; JSON always has them
    #[arg(long)]
    intrinsics: bool,
    /// Cut the graph after this many symbols; 0 for no limit [default: 60, but none for JSON]
    #[arg(long, value_name = "N")]
    max_nodes: Option<usize>,
    #[command(flatten)]
    question: Question,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Dot,
    Json,
    Svg,
}

pub fn run(args: &Graph, progress: &Progress) -> Result<(), Failure> {
    const READABLE: usize = 60;
    let by_extension = args
        .output
        .as_ref()
        .and_then(|path| Format::from_str(path.extension()?.to_str()?, true).ok());
    let format = args
        .format
        .or(args.question.json.then_some(Format::Json))
        .or(by_extension)
        .unwrap_or(Format::Dot);
    let subject = args.question.subject(Scope::Everything, progress)?;
    let mut symbols = args.select(&subject)?;
    // Nearly every function calls some, and the arrows would hide all the others.
    symbols.retain(|symbol| args.intrinsics || format == Format::Json || !symbol.is_intrinsic());
    let limit = args
        .max_nodes
        .unwrap_or(if format == Format::Json { 0 } else { READABLE });
    let omitted = if limit == 0 {
        0
    } else {
        symbols.len().saturating_sub(limit)
    };
    let note = (omitted > 0).then(|| {
        format!(
            "the graph is cut to {limit} of {} symbols; narrow it with --from and --depth, or raise --max-nodes",
            symbols.len()
        )
    });
    symbols.truncate(symbols.len() - omitted);
    console::warn(&note);

    let Subject { analysis, names, .. } = &subject;
    let edges = edges(&subject, &symbols);
    let picture = || {
        let node = |&symbol: &Symbol| Node {
            label: names.show(symbol),
            is_kernel: analysis.is_kernel(symbol),
            is_root: analysis.root_reason(symbol).is_some(),
            is_dead: !analysis.is_live(symbol),
            is_recursive: analysis.is_recursive(symbol),
            is_data: symbol.kind() == llpost::SymbolKind::Variable,
            is_declared: !symbol.is_definition(),
        };
        Picture {
            nodes: symbols.iter().map(node).collect(),
            edges: edges.clone(),
            note: note.clone(),
        }
    };
    let node_json = |(id, &symbol): (usize, &Symbol)| {
        names.json(
            symbol,
            json!({
                "id": id,
                "kind": symbol.kind().name(),
                "defined": symbol.is_definition(),
                "kernel": analysis.is_kernel(symbol),
                "reason": analysis.root_reason(symbol).map(llpost::RootReason::name),
                "live": analysis.is_live(symbol),
                "recursive": analysis.is_recursive(symbol),
            }),
        )
    };
    let edge_json =
        |edge: &Edge| json!({ "from": edge.from, "to": edge.to, "use": edge.kind.name(), "line": edge.line });
    let text = progress.working("draw", || match format {
        Format::Dot => picture().dot(),
        Format::Svg => picture().svg(),
        Format::Json => {
            let nodes: Value = symbols.iter().enumerate().map(node_json).collect();
            json::document(
                json!({ "nodes": nodes, "edges": edges.iter().map(edge_json).collect::<Value>(), "omitted": omitted }),
            )
        }
    });
    output::write(args.output.as_deref(), |sink| sink.write_all(text.as_bytes()))
}

impl Graph {
    /// The symbols to show, nearest to the starts first, so that a cut takes the farthest.
    fn select<'a>(&self, Subject { module, analysis, .. }: &Subject<'a>) -> Result<Vec<Symbol<'a>>, Failure> {
        let named: Vec<Vec<Symbol>> = self
            .from
            .iter()
            .map(|wanted| names::find(module, wanted))
            .collect::<Result<_, _>>()?;
        let starts = if named.is_empty() {
            analysis.roots().map(|(root, _)| root).collect()
        } else {
            named.concat()
        };
        let (mut found, mut seen, mut comdats) = (Vec::new(), HashSet::new(), Comdats::default());
        let mut add = |found: &mut Vec<(Symbol<'a>, usize)>, symbol: Symbol<'a>, depth: usize| {
            found.extend(seen.insert(symbol.id()).then_some((symbol, depth)));
        };
        starts.into_iter().for_each(|start| add(&mut found, start, 0));
        let mut next = 0;
        while let Some(&(symbol, depth)) = found
            .get(next)
            .filter(|(_, depth)| self.depth.is_none_or(|deepest| *depth < deepest))
        {
            comdats
                .uses(analysis, symbol)
                .for_each(|used| add(&mut found, used.symbol, depth + 1));
            next += 1;
        }
        module
            .symbols()
            .filter(|&symbol| self.dead && !analysis.is_live(symbol))
            .for_each(|dead| add(&mut found, dead, 0));
        Ok(found.into_iter().map(|(symbol, _)| symbol).collect())
    }
}

/// The members of the comdats that have been met.
#[derive(Default)]
struct Comdats(HashSet<SymbolId>);

impl Comdats {
    /// What a symbol uses. Only the first member of a comdat leads to the others, or all would lead to all.
    fn uses<'a>(&mut self, analysis: &Analysis<'a>, symbol: Symbol) -> impl Iterator<Item = Use<'a>> + use<'a> {
        let mates = if self.0.contains(&symbol.id()) {
            Vec::new()
        } else {
            analysis.comdat_mates(symbol)
        };
        self.0.extend(mates.iter().map(|mate| mate.symbol.id()));
        analysis.uses(symbol).into_iter().chain(mates)
    }
}

/// The uses among `symbols`.
fn edges(Subject { analysis, .. }: &Subject, symbols: &[Symbol]) -> Vec<Edge> {
    let positions: HashMap<SymbolId, usize> = symbols
        .iter()
        .enumerate()
        .map(|(position, symbol)| (symbol.id(), position))
        .collect();
    let (mut edges, mut comdats) = (Vec::new(), Comdats::default());
    for (from, &symbol) in symbols.iter().enumerate() {
        let edge = |by: Use| {
            Some(Edge {
                from,
                to: *positions.get(&by.symbol.id())?,
                kind: by.kind,
                line: by.line,
            })
        };
        edges.extend(comdats.uses(analysis, symbol).filter_map(edge));
    }
    edges
}
