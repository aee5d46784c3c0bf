//! Reads a whole module on all cores: first the nodes outside all functions, and then the symbols.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::index::Index;
use super::merge::{Move, has_nodes_in_constants, merge_readers};
use super::reader::Reader;
use crate::bitcode::fault::Fallible;
use crate::bitcode::stream::Record;
use crate::ir::{Arena, Depth, Module, Node, NodeId, Symbol, SymbolId, VisitMut};
use crate::parallel;

const RUN_NODES: usize = 4096;
const RUN_BODY_BYTES: usize = 64 << 10;

/// Some consecutive symbols and nodes that one thread has built.
struct Run {
    thread: usize,
    symbols: usize,
    nodes: usize,
}

pub fn read(bytes: &[u8], index: &Index, threads: usize) -> Fallible<Module> {
    let (ranges, module_nodes) = (symbol_ranges(index), index.metadata.node_count as usize);
    // A small module starts no thread.
    let threads = parallel::thread_count(threads, ranges.len().max(module_nodes / RUN_NODES));
    let mut readers: Vec<_> = (0..threads).map(|thread| (thread, Reader::new(bytes, index))).collect();
    let (mut symbols, mut nodes) = (Arena::with_holes(index.symbols.len()), Arena::with_holes(module_nodes));
    let mut runs = read_module_nodes(index, &mut readers, &mut nodes)?;
    runs.extend(read_symbols(ranges, &mut readers, &mut symbols, &mut nodes)?);

    let (mut reader, translations) = merge_readers(readers.into_iter().map(|(_, reader)| reader));
    let (mut jobs, mut first_node) = (Vec::new(), 0);
    let (mut symbols_left, mut nodes_left) = (symbols.slots_mut(), nodes.slots_mut());
    for run in runs {
        let how = Move {
            translation: translations[run.thread].as_ref(),
            module_nodes,
            places: None,
            first_own_node: first_node,
        };
        let own_symbols = symbols_left.split_off_mut(..run.symbols).unwrap_or_default();
        let own_nodes = nodes_left.split_off_mut(..run.nodes).unwrap_or_default();
        if how.translation.is_some() || run.nodes > 0 && first_node > module_nodes {
            jobs.push((own_symbols, own_nodes, how));
        }
        first_node += run.nodes;
    }
    let moved = parallel::map(threads, jobs, |(symbols, nodes, mut how)| {
        symbols.iter_mut().flatten().for_each(|symbol| how.symbol(symbol));
        nodes.iter_mut().flatten().for_each(|node| how.node(node));
        (symbols, nodes, how)
    });
    if has_nodes_in_constants(reader.pools()) {
        for (symbols, nodes, how) in moved {
            let mut how = how.in_constants(reader.pools());
            symbols.iter_mut().flatten().for_each(|symbol| how.symbol(symbol));
            nodes.iter_mut().flatten().for_each(|node| how.node(node));
        }
    }

    for position in 0..index.metadata.named.len() {
        reader.table(position)?;
    }
    let named = |(id, symbol): (SymbolId, &Symbol)| Some((symbol.name.as_str()?, id));
    reader.module.symbol_table = symbols.iter().filter_map(named).collect();
    (reader.module.symbols, reader.module.nodes) = (symbols, nodes);
    reader.finish()
}

/// Cuts the symbols into runs that are each worth a thread's while.
fn symbol_ranges(index: &Index) -> Vec<Range<usize>> {
    let (mut ranges, mut first, mut size) = (Vec::new(), 0, 0);
    for (entry, raw) in index.symbols.iter().enumerate() {
        size += raw.body.map_or(0, |body| body.bytes());
        if size >= RUN_BODY_BYTES || entry + 1 == index.symbols.len() {
            ranges.push(first..entry + 1);
            (first, size) = (entry + 1, 0);
        }
    }
    ranges
}

fn read_module_nodes(
    index: &Index,
    readers: &mut [(usize, Reader)],
    nodes: &mut Arena<NodeId, Node>,
) -> Fallible<Vec<Run>> {
    let numbers: Vec<usize> = index.metadata.nodes().collect();
    let jobs: Vec<_> = numbers
        .chunks(RUN_NODES)
        .zip(nodes.slots_mut().chunks_mut(RUN_NODES))
        .collect();
    let threads = readers.len().min(jobs.len()).max(1);
    let runs = parallel::map_with_states(&mut readers[..threads], jobs, |(thread, reader), (numbers, slots)| {
        reader.or_start_anew(|reader| {
            let mut record = Record::default();
            for (&number, slot) in numbers.iter().zip(slots) {
                *slot = Some(reader.module_node(number, &mut record)?);
            }
            Ok(Run {
                thread: *thread,
                symbols: 0,
                nodes: numbers.len(),
            })
        })
    });
    runs.into_iter().collect()
}

/// Adds the nodes of the functions to `nodes`.
fn read_symbols(
    ranges: Vec<Range<usize>>,
    readers: &mut [(usize, Reader)],
    symbols: &mut Arena<SymbolId, Symbol, Box<Symbol>>,
    nodes: &mut Arena<NodeId, Node>,
) -> Fallible<Vec<Run>> {
    let (mut jobs, mut slots) = (Vec::new(), symbols.slots_mut());
    for (position, entries) in ranges.into_iter().enumerate() {
        jobs.push((
            position,
            slots.split_off_mut(..entries.len()).unwrap_or_default(),
            entries,
        ));
    }
    let in_order = Mutex::new(InOrder {
        nodes,
        next: 0,
        early: BTreeMap::new(),
    });
    let runs = parallel::map_with_states(readers, jobs, |(thread, reader), (position, slots, entries)| {
        reader.or_start_anew(|reader| {
            for (entry, slot) in entries.zip(&mut *slots) {
                *slot = Some(Box::new(reader.symbol(entry, Depth::Whole)?));
            }
            let own_nodes = std::mem::take(&mut reader.module.nodes);
            let run = Run {
                thread: *thread,
                symbols: slots.len(),
                nodes: own_nodes.bound(),
            };
            in_order
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(position, own_nodes);
            Ok(run)
        })
    });
    runs.into_iter().collect()
}

/// Appends the nodes of each run as soon as those of all earlier runs are there, so that few are in memory twice.
struct InOrder<'a> {
    nodes: &'a mut Arena<NodeId, Node>,
    /// The position of the first run that has not ended.
    next: usize,
    early: BTreeMap<usize, Arena<NodeId, Node>>,
}

impl InOrder<'_> {
    fn add(&mut self, position: usize, of_run: Arena<NodeId, Node>) {
        self.early.insert(position, of_run);
        while let Some(of_run) = self.early.remove(&self.next) {
            self.nodes.append(of_run);
            self.next += 1;
        }
    }
}
