//! Builds a module from an index, a symbol at a time.

use std::sync::Arc;

use super::constants::{Built, ConstantTable};
use super::debug::Layout;
use super::index::Index;
use super::metadata::{LocationKey, MetadataTable, NamedList};
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::Record;
use crate::collections::HashMap;
use crate::ir::{
    Arena, Constant, DebugDetail, DefinedTypes, Field, Flags, Function, Id, LocalId, Mapping, Module, Name, NodeId,
    Opcode, Operand, Pools, SharedIdSet, Str, SymbolId, TypeId, Value,
};
use crate::llvm::DebugNode;

/// The id of a node outside all functions is its position among those, and the caller builds it. The reader builds the nodes
/// of functions, whose ids follow. [`super::merge`] gives both kinds their final ids.
pub(super) struct Reader<'a> {
    pub bytes: &'a [u8],
    pub index: &'a Index,
    /// A symbol's id is its position in the file, and so is a comdat's.
    pub module: Module,
    /// What has been built of the module's own tables.
    pub constants: Vec<Option<Built>>,
    /// This ends before the module's first node, and the few other records are in `among_nodes`.
    pub metadata: Vec<Option<Field>>,
    pub among_nodes: HashMap<usize, Option<Field>>,
    /// The function's nodes that have an id but no fields yet, by their numbers in the file.
    pub unbuilt_nodes: Vec<(usize, NodeId)>,
    /// The module's nodes that some reader has met. `None` if all of them are read anyway.
    pub met_nodes: Option<Arc<SharedIdSet<NodeId>>>,
    /// The numbers of those that this reader was the first to meet, and that nobody has built.
    pub new_nodes: Vec<usize>,
    /// The symbols that metadata has named since this was last emptied.
    pub named_in_metadata: Vec<SymbolId>,
    /// Debug nodes of other kinds are left unread, and so are the records unless all is wanted.
    pub debug_detail: DebugDetail,
    /// These debug types are read as declarations.
    pub defined_elsewhere: Option<Arc<DefinedTypes>>,
    /// By symbol.
    pub address_types: Vec<Option<TypeId>>,
    pub local: Local,
    pub words: Words,
    /// Where the first block address is, if there is one.
    pub block_address: Option<usize>,
    /// Records that are not in use, kept for their buffers.
    pub spare_records: Vec<Record>,
}

/// The tables of the function that is being read. Their ids go on from the module's.
#[derive(Default)]
pub(super) struct Local {
    pub values: Vec<LocalValue>,
    pub constants: ConstantTable,
    pub built_constants: Vec<Option<Built>>,
    pub metadata: MetadataTable,
    pub built_metadata: Vec<Option<Field>>,
    pub locations: HashMap<LocationKey, NodeId>,
    pub names: Vec<Name>,
    /// The values that are used before they are defined.
    pub awaited: HashMap<usize, LocalId>,
    // What is kept only for its buffers.
    pub buffers: Function,
    pub positions: Vec<u32>,
    pub list: Vec<Operand>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy)]
pub(super) enum LocalValue {
    Known(Operand),
    /// A position in the function's table of constants.
    Constant(usize),
}

/// Words that would else be looked up for each instruction or node.
#[derive(Default)]
pub(super) struct Words {
    flags: HashMap<(Opcode, u64), Flags>,
    /// By `DebugNode`, and then by `RecordVersion`.
    pub layouts: Vec<[Option<Box<Layout>>; 2]>,
    /// By the address of the enumeration's rows.
    pub enumerators: HashMap<(usize, u64), Value>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], index: &'a Index) -> Self {
        let first_node = index.metadata.nodes().next();
        let mut module = index.base.clone();
        module.comdats = Arena::with_holes(index.comdats.len());
        Self {
            bytes,
            index,
            module,
            constants: vec![None; index.constants.len()],
            metadata: vec![None; first_node.unwrap_or(index.metadata.len())],
            among_nodes: HashMap::default(),
            unbuilt_nodes: Vec::new(),
            met_nodes: None,
            new_nodes: Vec::new(),
            named_in_metadata: Vec::new(),
            debug_detail: DebugDetail::All,
            defined_elsewhere: None,
            address_types: vec![None; index.symbols.len()],
            local: Local::default(),
            words: Words {
                layouts: DebugNode::ALL.iter().map(|_| [None, None]).collect(),
                ..Words::default()
            },
            block_address: None,
            spare_records: Vec::new(),
        }
    }

    pub fn pools(&mut self) -> &mut Pools {
        &mut self.module.pools
    }

    /// Does `work`. A fault leaves a reader in the middle of something, so a blank one then takes its place. That only
    /// lets the thread's other jobs end: all that was read is thrown away.
    pub fn or_start_anew<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        work(self).inspect_err(|_| *self = Self::new(self.bytes, self.index))
    }

    /// Lets `work` use a record.
    pub fn with_record<T>(&mut self, work: impl FnOnce(&mut Self, &mut Record) -> Fallible<T>) -> Fallible<T> {
        let mut record = self.spare_records.pop().unwrap_or_default();
        let result = work(self, &mut record).map_err(|fault| fault.at(record.start));
        self.spare_records.push(record);
        result
    }

    /// The flags in an opcode's operand of flags.
    #[inline]
    pub fn flags(&mut self, opcode: Opcode, bits: u64) -> Fallible<Flags> {
        if bits == 0 {
            return Ok(Flags::NONE);
        } else if let Some(&known) = self.words.flags.get(&(opcode, bits)) {
            return Ok(known);
        }
        let flags = crate::bitcode::flags::decode(opcode, bits);
        let flags = flags.ok_or_else(|| unknown(format!("the flags {bits} on `{}`", opcode.word())))?;
        self.words.flags.insert((opcode, bits), flags);
        Ok(flags)
    }

    /// Builds one list of named metadata.
    pub fn table(&mut self, position: usize) -> Fallible {
        let NamedList { name, rows, start } = &self.index.metadata.named[position];
        let rows: Fallible<Vec<Value>> = rows.iter().map(|&number| self.node(number)).collect();
        let rows = rows.map_err(|fault| fault.at(*start))?;
        let name = self.pools().str(name);
        self.module.named_metadata.entry(name).or_default().rows.extend(rows);
        Ok(())
    }

    pub fn finish(mut self) -> Fallible<Module> {
        let names = self
            .index
            .metadata
            .named
            .iter()
            .filter_map(|list| self.module.pools.find_str(&list.name));
        let order: HashMap<Str, usize> = names.zip(0..).collect();
        self.module
            .named_metadata
            .sort_by_cached_key(|name, _| order.get(name).copied());
        if let Some(start) = self.block_address {
            self.name_addressed_blocks().map_err(|fault| fault.at(start))?;
        }
        Ok(self.module)
    }

    /// Until all bodies are read, a block address has the position of its block for a name.
    fn name_addressed_blocks(&mut self) -> Fallible {
        let mut mapping = BlockNames {
            labels: HashMap::default(),
            has_failed: false,
        };
        for id in self.module.pools.all_constants() {
            if let Constant::BlockAddress {
                function: Value::Symbol(owner),
                ..
            } = self.module.pools[id]
                && let Some(body) = self.module.symbols.get(owner).and_then(|symbol| symbol.body())
            {
                let labels = || {
                    body.blocks()
                        .filter_map(|block| block[0].result)
                        .map(|label| body.locals[label.index()])
                        .collect()
                };
                mapping.labels.entry(owner).or_insert_with(labels);
            }
        }
        self.module.rewrite(&mut mapping);
        if mapping.has_failed {
            Err(damaged("a block address names no block"))
        } else {
            Ok(())
        }
    }
}

struct BlockNames {
    labels: HashMap<SymbolId, Vec<Name>>,
    has_failed: bool,
}

impl Mapping for &mut BlockNames {
    fn constant(&mut self, mut constant: Constant, pools: &mut Pools) -> Value {
        if let Constant::BlockAddress { function, block } = &mut constant
            && let Name::Numbered(position) = *block
        {
            match function
                .as_symbol()
                .and_then(|owner| self.labels.get(&owner))
                .map(Vec::as_slice)
            {
                // This is a stub. The entry block has no address, so no real body is that short.
                Some([Name::Unnamed]) => {}
                Some(labels) if (position as usize) < labels.len() => *block = labels[position as usize],
                _ => self.has_failed = true,
            }
        }
        pools.constant(constant)
    }
}
