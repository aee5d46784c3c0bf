//! Reads a whole module on all cores.
//!
//! Each thread builds runs of symbols and of the module's nodes, into pools of its own. The nodes outside all
//! functions have fixed ids. A run's own nodes are numbered from there, and get their places when all runs are done.

use super::index::Index;
use super::reader::Reader;
use crate::bitcode::fault::Fallible;
use crate::bitcode::stream::Record;
use crate::ir::{
    Arena, Attrs, Depth, Id, Module, Node, NodeId, Str, Symbol, SymbolId, Translation, TypeId, Value, VisitMut,
};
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
    let new_reader = |thread| (thread, Reader::new(bytes, index, true));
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

    let mut reader = readers.remove(0).1;
    let translations: Vec<Translation> = readers
        .into_iter()
        .map(|(_, other)| absorb(&mut reader, other))
        .collect();
    let own_nodes = move_runs(runs, &translations, node_numbers.len(), threads);
    for mut of_run in own_nodes {
        for node in of_run.slots_mut().iter_mut().filter_map(Option::take) {
            nodes.push(node);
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
            *slot = Some(reader.node_at(number, &mut record)?);
        }
        self.own_nodes = std::mem::take(&mut reader.module.nodes);
        Ok(())
    }
}

/// Takes in what another thread has besides its runs, and returns the new ids of what is in its pools.
fn absorb(reader: &mut Reader, mut other: Reader) -> Translation {
    let translation = Translation::new(&other.module.pools, &mut reader.module.pools);
    reader.module.dialect.adopt(other.module.dialect);
    reader.block_address = reader.block_address.or(other.block_address);
    for (id, comdat) in other.module.comdats.iter_mut() {
        (&translation).comdat_definition(comdat);
        reader.module.comdats.fill(id, comdat.clone());
    }
    translation
}

/// Gives everything its final ids, and returns the nodes of each run's functions.
fn move_runs(
    runs: Vec<Run>,
    translations: &[Translation],
    fixed_nodes: usize,
    threads: usize,
) -> Vec<Arena<NodeId, Node>> {
    let (mut jobs, mut shift) = (Vec::new(), 0);
    for run in runs {
        let translation = run.thread.checked_sub(1).map(|other| &translations[other]);
        let count = run.own_nodes.bound();
        jobs.push((
            run,
            Move {
                translation,
                fixed_nodes,
                shift: if count == 0 { 0 } else { shift },
            },
        ));
        shift += count;
    }
    parallel::map(threads, jobs, |(mut run, mut how)| {
        if how.translation.is_some() || how.shift > 0 {
            run.symbols.iter_mut().flatten().for_each(|symbol| how.symbol(symbol));
            run.nodes
                .iter_mut()
                .chain(run.own_nodes.slots_mut())
                .flatten()
                .for_each(|node| how.node(node));
        }
        run.own_nodes
    })
}

struct Move<'a> {
    /// `None` for what is in the first thread's pools already.
    translation: Option<&'a Translation>,
    fixed_nodes: usize,
    /// How many nodes the functions of earlier runs have.
    shift: usize,
}

impl VisitMut for Move<'_> {
    fn string(&mut self, string: &mut Str) {
        if let Some(translation) = &mut self.translation {
            translation.string(string);
        }
    }

    fn ty(&mut self, ty: &mut TypeId) {
        if let Some(translation) = &mut self.translation {
            translation.ty(ty);
        }
    }

    fn attrs(&mut self, attrs: &mut Attrs) {
        if let Some(translation) = &mut self.translation {
            translation.attrs(attrs);
        }
    }

    fn value(&mut self, value: &mut Value) {
        match (*value, &mut self.translation) {
            (Value::Node(id), _) if id.index() >= self.fixed_nodes => {
                *value = Value::Node(NodeId::from_index(id.index() + self.shift))
            }
            (_, Some(translation)) => translation.value(value),
            (_, None) => {}
        }
    }
}
