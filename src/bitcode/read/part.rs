//! Reads some symbols of a module, and the nodes that they lead to, on all cores.
//!
//! The work comes in waves, since what a symbol or a node refers to shows only when it is decoded. The ids of the result
//! depend neither on the threads nor on which of them reads what.

use std::sync::Arc;

use super::index::Index;
use super::merge::{Move, has_nodes_in_constants, merge_readers};
use super::reader::Reader;
use crate::bitcode::fault::Fallible;
use crate::bitcode::stream::Record;
use crate::ir::{
    Arena, Constant, DebugDetail, DefinedTypes, Depth, Id, Mention, Mentions, Module, Node, NodeId, Pools, SharedIdSet,
    Symbol, SymbolId, Value, Visit, VisitMut,
};
use crate::parallel;

/// Reports the names that the text of some assembly may refer to.
pub type AsmNames = fn(&[u8], &mut dyn FnMut(&[u8]));

/// What is read, and how.
#[derive(Clone)]
pub struct Setting<'a> {
    pub bytes: &'a [u8],
    pub index: &'a Index,
    pub asm_names: AsmNames,
    pub debug_detail: DebugDetail,
    pub defined_elsewhere: Option<Arc<DefinedTypes>>,
    pub threads: usize,
}

/// The symbols that a wave refers to.
#[derive(Default)]
pub struct References {
    /// By the code, the data or the assembly of a symbol that is read whole.
    pub used: Vec<usize>,
    /// By metadata, or by a header alone.
    pub named: Vec<usize>,
}

/// What has been read so far.
pub struct Part<'a> {
    setting: Setting<'a>,
    /// One for each thread that has been needed, with its position.
    readers: Vec<(usize, Reader<'a>)>,
    met_nodes: Arc<SharedIdSet<NodeId>>,
    /// The numbers of the module's nodes that are met but not built.
    unbuilt_nodes: Vec<usize>,
    runs: Vec<Run>,
    /// By symbol.
    depths: Vec<Depth>,
    /// Which lists of named metadata are read.
    tables: Vec<bool>,
}

/// One thread's share of a wave.
#[derive(Default)]
struct Job {
    symbols: Vec<(usize, Depth)>,
    /// The numbers of the nodes to start from, and afterwards of those that are left for the next wave.
    nodes: Vec<usize>,
}

/// What a job has built.
#[derive(Default)]
struct Run {
    thread: usize,
    symbols: Vec<(usize, Box<Symbol>)>,
    module_nodes: Vec<(NodeId, Node)>,
    /// The nodes of its functions.
    own_nodes: Arena<NodeId, Node>,
}

/// A job has about this many bytes of bodies, or builds this many nodes.
const JOB_BYTES: usize = 16 << 10;
const JOB_NODES: usize = 4096;
/// Fewer nodes than this to start from are not worth a second thread.
const MANY_NODES: usize = 128;

impl<'a> Part<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        let index = setting.index;
        let mut part = Self {
            setting,
            readers: Vec::new(),
            met_nodes: Arc::new(SharedIdSet::new(index.metadata.node_count as usize)),
            unbuilt_nodes: Vec::new(),
            runs: Vec::new(),
            depths: vec![Depth::Skipped; index.symbols.len()],
            tables: vec![false; index.metadata.named.len()],
        };
        part.add_reader();
        part
    }

    fn add_reader(&mut self) {
        let mut reader = Reader::new(self.setting.bytes, self.setting.index);
        reader.debug_detail = self.setting.debug_detail;
        reader.defined_elsewhere.clone_from(&self.setting.defined_elsewhere);
        reader.met_nodes = Some(Arc::clone(&self.met_nodes));
        self.readers.push((self.readers.len(), reader));
    }

    /// How much of a symbol has been read.
    pub fn depth(&self, entry: usize) -> Depth {
        self.depths[entry]
    }

    pub fn has_unbuilt_nodes(&self) -> bool {
        !self.unbuilt_nodes.is_empty()
    }

    /// Reads a list of named metadata, unless that is done. Its nodes follow in the next waves.
    pub fn read_table(&mut self, position: usize) -> Fallible<References> {
        let reader = &mut self.readers[0].1;
        if !std::mem::replace(&mut self.tables[position], true) {
            reader.table(position)?;
        }
        self.unbuilt_nodes.append(&mut reader.new_nodes);
        let named = reader.named_in_metadata.drain(..).map(Id::index).collect();
        Ok(References {
            named,
            used: Vec::new(),
        })
    }

    /// Reads `symbols`, each deeper than before, and some of the nodes that are met. After a fault, the part is of no use.
    pub fn read_wave(&mut self, symbols: &[(usize, Depth)]) -> Fallible<References> {
        let jobs = self.jobs(symbols);
        // A long chain has a wave for each link, and each further reader has to be merged in the end.
        let has_much_work = jobs.len() >= 4 && self.setting.index.size() >= 1 << 20;
        let threads = parallel::thread_count(parallel::threads_if(has_much_work, self.setting.threads), jobs.len());
        while self.readers.len() < threads {
            self.add_reader();
        }
        let setting = &self.setting;
        let results = parallel::map_with_states(&mut self.readers[..threads], jobs, |(thread, reader), mut job| {
            let mut run = Run {
                thread: *thread,
                ..Run::default()
            };
            let references = reader.or_start_anew(|reader| run.read(&mut job, reader, setting))?;
            Fallible::Ok((run, job.nodes, references))
        });
        let mut all = References::default();
        for result in results {
            let (run, left, references) = result?;
            self.runs.push(run);
            self.unbuilt_nodes.extend(left);
            all.used.extend(references.used);
            all.named.extend(references.named);
        }
        Ok(all)
    }

    fn jobs(&mut self, symbols: &[(usize, Depth)]) -> Vec<Job> {
        const HEADER_BYTES: usize = 32;
        let mut jobs = Vec::new();
        // The longest jobs come first, so that the threads end together.
        let nodes = std::mem::take(&mut self.unbuilt_nodes);
        let shares = if nodes.len() < MANY_NODES {
            1
        } else {
            4 * parallel::thread_count(self.setting.threads, usize::MAX)
        };
        for nodes in nodes.chunks(nodes.len().div_ceil(shares).clamp(1, JOB_NODES)) {
            jobs.push(Job {
                nodes: nodes.to_vec(),
                symbols: Vec::new(),
            });
        }
        let (mut job, mut size) = (Job::default(), 0);
        for &(entry, depth) in symbols {
            self.depths[entry] = depth;
            job.symbols.push((entry, depth));
            let body = self.setting.index.symbols[entry].body.filter(|_| depth == Depth::Whole);
            size += HEADER_BYTES + body.map_or(0, |body| body.bytes());
            if size >= JOB_BYTES {
                jobs.push(std::mem::take(&mut job));
                size = 0;
            }
        }
        if size > 0 {
            jobs.push(job);
        }
        jobs
    }

    /// The module of all that is read, in which a symbol's id is its position in the file.
    pub fn finish(mut self) -> Fallible<Module> {
        while self.has_unbuilt_nodes() {
            self.read_wave(&[])?;
        }
        let threads = self.readers.len();
        let (mut reader, translations) = merge_readers(self.readers.into_iter().map(|(_, reader)| reader));

        // The module's nodes stay in the order of the file, and those of the functions follow.
        let module_nodes = self.setting.index.metadata.node_count as usize;
        let (mut places, mut count) = (Vec::with_capacity(module_nodes), 0);
        for id in (0..module_nodes).map(NodeId::from_index) {
            places.push(NodeId::from_index(count));
            count += usize::from(self.met_nodes.contains(id));
        }
        let mut of_first_reader = Move {
            translation: None,
            module_nodes,
            places: Some(&places),
            first_own_node: count,
        };
        for list in reader.module.named_metadata.values_mut() {
            list.rows.iter_mut().for_each(|row| of_first_reader.value(row));
        }
        let (mut jobs, mut first_own_node) = (Vec::new(), count);
        for run in self.runs {
            let how = Move {
                translation: translations[run.thread].as_ref(),
                first_own_node,
                ..of_first_reader
            };
            first_own_node += run.own_nodes.bound();
            jobs.push((run, how));
        }
        let moved = parallel::map(threads, jobs, |(mut run, mut how)| {
            run.visit(&mut how);
            (run, how)
        });

        let module = &mut reader.module;
        (module.symbols, module.nodes) = (Arena::with_holes(self.depths.len()), Arena::with_holes(count));
        let has_nodes_in_constants = has_nodes_in_constants(&module.pools);
        for (mut run, how) in moved {
            if has_nodes_in_constants {
                run.visit(&mut how.in_constants(&mut module.pools));
            }
            // A symbol that was read again has its whole form in a later run.
            for (entry, symbol) in run.symbols {
                let id = SymbolId::from_index(entry);
                module.symbol_table.extend(symbol.name.as_str().map(|name| (name, id)));
                module.symbols.slots_mut()[entry] = Some(symbol);
            }
            for (id, node) in run.module_nodes {
                module.nodes.fill(how.place_of(id), node);
            }
            module.nodes.append(run.own_nodes);
        }
        reader.finish()
    }
}

impl Run {
    fn visit(&mut self, visitor: &mut impl VisitMut) {
        self.symbols.iter_mut().for_each(|(_, symbol)| visitor.symbol(symbol));
        self.module_nodes.iter_mut().for_each(|(_, node)| visitor.node(node));
        self.own_nodes.iter_mut().for_each(|(_, node)| visitor.node(node));
    }

    fn read(&mut self, job: &mut Job, reader: &mut Reader, setting: &Setting) -> Fallible<References> {
        let mut references = References::default();
        for &(entry, depth) in &job.symbols {
            let symbol = reader.symbol(entry, depth)?;
            references.add_those_of(&symbol, depth, &reader.module.pools, setting);
            self.symbols.push((entry, Box::new(symbol)));
        }
        self.own_nodes = std::mem::take(&mut reader.module.nodes);

        // A job of symbols leaves its nodes to the next wave, which shares them out evenly.
        let (mut record, most) = (Record::default(), if job.nodes.is_empty() { 0 } else { JOB_NODES });
        reader.new_nodes.append(&mut job.nodes);
        while self.module_nodes.len() < most
            && let Some(number) = reader.new_nodes.pop()
        {
            let node = reader.module_node(number, &mut record)?;
            self.module_nodes
                .push((NodeId::from_index(setting.index.metadata.node_position(number)), node));
        }
        job.nodes.append(&mut reader.new_nodes);
        references
            .named
            .extend(reader.named_in_metadata.drain(..).map(Id::index));
        Ok(references)
    }
}

impl References {
    fn add_those_of(&mut self, symbol: &Symbol, depth: Depth, pools: &Pools, setting: &Setting) {
        let operands = symbol.function().map_or(&[][..], |function| &function.operands);
        // A plain value in a debug record is no piece of metadata, so the reader has not noted it.
        for operand in operands {
            if let Some(Constant::AsMetadata(inner)) = pools.as_constant(operand.value)
                && inner.value.as_local().is_none()
            {
                self.named
                    .extend(pools.symbols_in(inner.value).into_iter().map(Id::index));
            }
        }
        let found = if depth == Depth::Whole {
            &mut self.used
        } else {
            &mut self.named
        };
        let mut mentions = Mentions::new(pools, |mention| match mention {
            Mention::Symbol(id) => found.push(id.index()),
            Mention::Asm(text) => (setting.asm_names)(&pools[text], &mut |name| {
                found.extend(setting.index.find(setting.bytes, name))
            }),
            _ => {}
        });
        if symbol.function().is_none() {
            return mentions.symbol(symbol);
        }
        mentions.attrs(&symbol.properties);
        for operand in operands {
            if matches!(operand.value, Value::Symbol(_) | Value::Constant(_)) {
                mentions.value(&operand.value);
            }
        }
    }
}
