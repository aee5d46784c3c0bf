//! Reads a whole module on all cores.
//!
//! Each thread builds runs of symbols and of the module's nodes, in their final places.

use super::index::Index;
use super::merge::{Move, merge_readers};
use super::reader::Reader;
use crate::bitcode::fault::Fallible;
use crate::bitcode::stream::Record;
use crate::ir::{Arena, Depth, Module, Node, NodeId, Symbol, SymbolId, Translation, VisitMut};
use crate::parallel;

/// Some symbols or some of the module's nodes, with their places in its arenas.
#[derive(Default)]
struct Run<'a> {
    first_symbol: usize,
    symbols: &'a mut [Option<Box<Symbol>>],
    node_numbers: &'a [usize],
    nodes: &'a mut [Option<Node>],
    /// The nodes of its functions.
    own_nodes: Arena<NodeId, Node>,
    thread: usize,
}

pub fn read(bytes: &[u8], index: &Index, threads: usize) -> Fallible<Module> {
    let node_numbers: Vec<usize> = index.metadata.nodes().collect();
    let (mut symbols, mut nodes) = (
        Arena::with_holes(index.symbols.len()),
        Arena::with_holes(node_numbers.len()),
    );
    let runs = runs(index, symbols.slots_mut(), &node_numbers, nodes.slots_mut());
    let new_reader = |thread| (thread, Reader::new(bytes, index));
    let mut readers: Vec<(usize, Reader)> = (0..parallel::thread_count(threads, runs.len()))
        .map(new_reader)
        .collect();
    let runs = parallel::map_with_states(&mut readers, runs, |(thread, reader), mut run| {
        run.thread = *thread;
        // A reader that has met a fault is left in the middle of something.
        run.read(reader)
            .inspect_err(|_| *reader = new_reader(0).1)
            .map(|()| run)
    });
    let runs = runs.into_iter().collect::<Fallible<Vec<Run>>>()?;

    let (mut reader, translations) = merge_readers(readers.into_iter().map(|(_, reader)| reader));
    let own_nodes = move_runs(runs, &translations, node_numbers.len(), &mut reader, threads);
    drop((translations, node_numbers));
    for of_run in own_nodes {
        nodes.append(of_run);
    }
    for position in 0..index.metadata.named.len() {
        reader.table(position)?;
    }
    let named = |(id, symbol): (SymbolId, &Symbol)| Some((symbol.name.as_str()?, id));
    reader.module.symbol_table = symbols.iter().filter_map(named).collect();
    (reader.module.symbols, reader.module.nodes) = (symbols, nodes);
    reader.finish()
}

/// Cuts the work into runs that are each worth a thread's while.
fn runs<'a>(
    index: &Index,
    mut symbols: &'a mut [Option<Box<Symbol>>],
    node_numbers: &'a [usize],
    nodes: &'a mut [Option<Node>],
) -> Vec<Run<'a>> {
    const BODY_BYTES: usize = 64 << 10;
    const NODES: usize = 4096;
    let (mut runs, mut first_symbol, mut size) = (Vec::new(), 0, 0);
    for (entry, raw) in index.symbols.iter().enumerate() {
        size += raw.body.map_or(0, |body| body.bytes());
        if size >= BODY_BYTES || entry + 1 == index.symbols.len() {
            let symbols = symbols.split_off_mut(..entry + 1 - first_symbol).unwrap_or_default();
            runs.push(Run {
                first_symbol,
                symbols,
                ..Run::default()
            });
            (first_symbol, size) = (entry + 1, 0);
        }
    }
    for (node_numbers, nodes) in node_numbers.chunks(NODES).zip(nodes.chunks_mut(NODES)) {
        match runs.first_mut() {
            // A small module is one run, and starts no thread.
            Some(only) if first_symbol == only.symbols.len() && index.metadata.node_count as usize <= NODES => {
                (only.node_numbers, only.nodes) = (node_numbers, nodes)
            }
            _ => runs.push(Run {
                node_numbers,
                nodes,
                ..Run::default()
            }),
        }
    }
    runs
}

impl Run<'_> {
    fn read(&mut self, reader: &mut Reader) -> Fallible {
        for (entry, slot) in (self.first_symbol..).zip(&mut *self.symbols) {
            *slot = Some(Box::new(reader.symbol(entry, Depth::Whole)?));
        }
        let mut record = Record::default();
        for (&number, slot) in self.node_numbers.iter().zip(&mut *self.nodes) {
            *slot = Some(
                reader
                    .node_at(number, &mut record)
                    .map_err(|fault| fault.at(record.start))?,
            );
        }
        self.own_nodes = std::mem::take(&mut reader.module.nodes);
        Ok(())
    }
}

/// Gives everything its final ids, and returns the nodes of each run's functions.
fn move_runs(
    runs: Vec<Run>,
    translations: &[Option<Translation>],
    module_nodes: usize,
    reader: &mut Reader,
    threads: usize,
) -> Vec<Arena<NodeId, Node>> {
    let (mut jobs, mut first_own_node) = (Vec::new(), module_nodes);
    for run in runs {
        let how = Move {
            translation: translations[run.thread].as_ref(),
            module_nodes,
            places: None,
            first_own_node,
        };
        first_own_node += run.own_nodes.bound();
        jobs.push((run, how));
    }
    let moved = parallel::map(threads, jobs, |(mut run, mut how)| {
        let has_other_ids = run.own_nodes.bound() > 0 && how.first_own_node != module_nodes;
        if how.translation.is_some() || has_other_ids {
            run.symbols.iter_mut().flatten().for_each(|symbol| how.symbol(symbol));
            run.nodes
                .iter_mut()
                .chain(run.own_nodes.slots_mut())
                .flatten()
                .for_each(|node| how.node(node));
        }
        (run, how)
    });
    let finish = |(mut run, how): (Run, Move)| {
        run.own_nodes
            .iter_mut()
            .for_each(|(_, node)| how.finish_node(node, reader.pools()));
        run.own_nodes
    };
    moved.into_iter().map(finish).collect()
}
