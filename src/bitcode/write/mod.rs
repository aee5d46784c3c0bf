//! Writes bitcode for one release of LLVM.
//!
//! Types and attribute lists are numbered as they are first used, so the file is made from its end: the bodies, then
//! the symbols and the module's metadata, and last the tables that stand before them all.

mod attributes;
mod blocks;
mod calls;
mod constants;
mod debug;
mod draft;
mod function;
mod gather;
mod instructions;
mod metadata;
mod node_records;
mod qualifiers;
mod symbols;
mod types;

use self::attributes::AttributeTable;
use self::constants::ConstantTable;
use self::draft::{Batch, Packer};
use self::function::Body;
use self::gather::Uses;
use self::metadata::{MetadataTable, Owner};
use self::qualifiers::Numbers;
use self::symbols::SymbolTable;
use self::types::TypeTable;
use super::codes::{self, MAGIC};
use super::stream::Stream;
use crate::collections::IndexSet;
use crate::error::{Error, ErrorKind};
use crate::ir::{AddrSpace, Function, Module, Str, SymbolId};
use crate::parallel;

/// Something that has no number in the format, as far as we know it.
struct Refusal {
    what: String,
    line: u32,
    symbol: Option<SymbolId>,
}

/// Refusals are boxed, so that results stay small.
type Written<T = ()> = Result<T, Box<Refusal>>;

#[cold]
fn refused(what: impl Into<String>) -> Box<Refusal> {
    Box::new(Refusal {
        what: what.into(),
        line: 0,
        symbol: None,
    })
}

impl Refusal {
    /// Gives it a line, unless it has a closer one.
    fn on(mut self: Box<Self>, line: u32) -> Box<Self> {
        if self.line == 0 {
            self.line = line;
        }
        self
    }

    fn within(mut self: Box<Self>, module: &Module, symbol: SymbolId) -> Box<Self> {
        self.symbol.get_or_insert(symbol);
        self.on(module.symbols[symbol].line)
    }
}

/// The tables that all parts of the file share.
struct Writer<'a> {
    module: &'a Module,
    release: u8,
    /// Where an `alloca` is unless its record says otherwise.
    stack_space: AddrSpace,
    types: TypeTable<'a>,
    attributes: AttributeTable,
    symbols: SymbolTable,
    numbers: Numbers,
    bundle_tags: IndexSet<Str>,
}

/// The bytes are valid if `module` is well typed, and has only what `release` has. Other modules do no harm.
pub fn write(module: &Module, release: u8, threads: usize) -> Result<Vec<u8>, Error> {
    let mut writer = Writer {
        module,
        release,
        stack_space: module.data_layout().alloca_space,
        types: TypeTable::new(module, release),
        attributes: AttributeTable::default(),
        symbols: SymbolTable::new(module),
        numbers: Numbers::default(),
        bundle_tags: IndexSet::default(),
    };
    writer.file(threads).map_err(|refusal| {
        let place = refusal
            .symbol
            .map_or(String::new(), |id| format!(" in `{}`", module.display_symbol(id)));
        let message = format!(
            "llpost cannot write {}{place} as bitcode of LLVM {release}, but an `llvm-as` that knows it can",
            refusal.what
        );
        module
            .error_at(refusal.line, ErrorKind::Unsupported, message)
            .about("assembler")
    })
}

/// Offsets count 32-bit words from the start of the file.
fn word_offset(stream: &Stream) -> u64 {
    stream.position() as u64 / 32
}

impl<'a> Writer<'a> {
    fn file(&mut self, threads: usize) -> Written<Vec<u8>> {
        let module = self.module;
        // Whatever has a number in the whole module must have it before any body is written.
        let uses = Uses::of(module, &self.symbols.order, threads)?;
        self.declare_intrinsics(&uses);
        let (mut constants, mut metadata) = (
            ConstantTable::default(),
            MetadataTable::new(module, self.release, threads),
        );
        self.gather_data(&mut constants)?;
        self.gather_metadata(uses, &mut metadata, &mut constants)?;
        constants.number_from(self.symbols.len());
        metadata.number(&constants);

        let has_much_metadata = metadata.owned_by(Owner::MODULE).len() >= node_records::BATCH;
        let write_metadata = || {
            let mut stream = Stream::inside(blocks::MODULE);
            stream.enter(blocks::METADATA);
            metadata.write(Owner::MODULE, &mut stream);
            stream
        };
        let write_bodies = || self.bodies(&metadata, constants.end(), threads);
        let (mut of_metadata, packer) = parallel::both(
            parallel::threads_if(has_much_metadata, threads),
            write_metadata,
            write_bodies,
        );
        let Packer {
            stream: bodies,
            offsets,
            ..
        } = packer?;
        self.metadata_lists(&metadata, &mut of_metadata)?;
        of_metadata.leave();

        let mut middle = Stream::inside(blocks::MODULE);
        self.header(&mut middle);
        let strings = self.symbol_records(&mut constants, &mut middle)?;
        middle.record(codes::MODULE_CODE_VSTOFFSET, &[0]);
        let names_offset = middle.position() - 32;
        constants.write(&module.pools, &mut middle);
        self.listed_names(&mut middle, &metadata);
        drop(metadata);
        middle.append(of_metadata);

        let mut file = self.start_of_file();
        let names_offset = file.position() + names_offset;
        file.append(middle);
        let first_body = word_offset(&file);
        file.append(bodies);
        file.patch(names_offset, word_offset(&file) as u32);
        file.enter(blocks::NAMES);
        for (id, offset) in offsets {
            file.record(
                codes::VST_CODE_FNENTRY,
                &[self.symbols.number(id).into(), first_body + offset],
            );
        }
        file.leave();
        file.leave();
        file.enter_and_define(blocks::STRINGS);
        file.blob_record(&[], [&strings[..]].into_iter());
        file.leave();
        Ok(file.finish())
    }

    /// Drafts the bodies in batches, and lets a second thread pack each batch while the next is drafted.
    fn bodies<'m>(&mut self, metadata: &'m MetadataTable<'a>, first_value: u32, threads: usize) -> Written<Packer<'m>> {
        const BATCH_INSTRUCTIONS: usize = 16_384;
        let module = self.module;
        let with_body = |&id: &SymbolId| Some((id, module.symbols[id].body()?));
        let functions: Vec<(SymbolId, &Function)> = self.symbols.order.iter().filter_map(with_body).collect();
        let size: usize = functions.iter().map(|(_, function)| function.insts.len()).sum();
        let threads = parallel::thread_count(threads, size / BATCH_INSTRUCTIONS);
        let mut batch_size = 0;
        let ends_batch = |(_, function): &(SymbolId, &Function)| {
            batch_size = if batch_size >= BATCH_INSTRUCTIONS {
                0
            } else {
                batch_size
            } + function.insts.len();
            threads == 1 || batch_size >= BATCH_INSTRUCTIONS
        };

        let (mut body, mut packer) = (Body::new(self, metadata, first_value), Packer::new(module, metadata));
        let (mut batch, mut earlier) = (Batch::default(), Batch::default());
        for functions in functions.split_inclusive(ends_batch) {
            batch.clear();
            let (packed, drafted) = parallel::both(
                threads,
                || packer.pack(&earlier),
                || body.draft_all(functions, &mut batch),
            );
            packed.and(drafted)?;
            std::mem::swap(&mut batch, &mut earlier);
        }
        packer.pack(&earlier)?;
        Ok(packer)
    }

    /// Everything up to the module's triple. The module's block stays open.
    fn start_of_file(&self) -> Stream {
        const WITH_STRING_TABLE: u64 = 2;
        let mut file = Stream::new();
        file.fixed(u32::from_le_bytes(MAGIC).into(), 32);
        file.enter_and_define(blocks::IDENTIFICATION);
        file.text_record(
            codes::IDENTIFICATION_CODE_STRING,
            &[],
            format!("LLVM{}.0.0-llpost", self.release).as_bytes(),
        );
        file.record(codes::IDENTIFICATION_CODE_EPOCH, &[0]);
        file.leave();
        file.enter_and_define(blocks::MODULE);
        file.record(codes::MODULE_CODE_VERSION, &[WITH_STRING_TABLE]);
        file.enter(blocks::plain(codes::BLOCKINFO_BLOCK_ID));
        blocks::SHARED.into_iter().for_each(|kind| file.share(kind));
        file.leave();
        self.types.write(&mut file);
        self.attributes.write(&mut file);
        file
    }

    fn header(&self, stream: &mut Stream) {
        let Module {
            pools,
            header,
            asm,
            dependent_libraries,
            ..
        } = self.module;
        let texts = [
            (
                codes::MODULE_CODE_TRIPLE,
                header.triple.as_ref().map(|triple| triple.text()),
            ),
            (
                codes::MODULE_CODE_DATALAYOUT,
                header.data_layout.as_ref().map(|layout| layout.text()),
            ),
            (
                codes::MODULE_CODE_SOURCE_FILENAME,
                header.source_filename.map(|name| &pools[name]),
            ),
        ];
        for (code, text) in texts {
            if let Some(text) = text {
                stream.text_record(code, &[], text);
            }
        }
        for &library in dependent_libraries.iter().flatten() {
            stream.text_record(codes::MODULE_CODE_DEPLIB, &[], &pools[library]);
        }
        // Each record replaces the one before it until LLVM 22, so only properties start a new one.
        for parts in asm.chunk_by(|first, second| first.properties.is_empty() && second.properties.is_empty()) {
            for property in &parts[0].properties {
                let text = [&pools[property.key], &pools[property.value]].join(&0);
                stream.text_record(codes::MODULE_CODE_ASM_PROPERTY, &[], &text);
            }
            let mut lines = Vec::new();
            for &text in parts.iter().flat_map(|part| &part.texts) {
                lines.extend_from_slice(&pools[text]);
                if lines.last().is_some_and(|&last| last != b'\n') {
                    lines.push(b'\n');
                }
            }
            stream.text_record(codes::MODULE_CODE_ASM, &[], &lines);
        }
    }

    /// The blocks of names that metadata and bodies refer to.
    fn listed_names(&self, stream: &mut Stream, metadata: &MetadataTable) {
        let pools = &self.module.pools;
        if !metadata.attachment_kinds.is_empty() {
            stream.enter(blocks::plain(codes::METADATA_KIND_BLOCK_ID));
            for (number, &kind) in metadata.attachment_kinds.iter().enumerate() {
                stream.text_record(codes::METADATA_KIND, &[number as u64], &pools[kind]);
            }
            stream.leave();
        }
        if !self.bundle_tags.is_empty() {
            stream.enter(blocks::plain(codes::OPERAND_BUNDLE_TAGS_BLOCK_ID));
            self.bundle_tags
                .iter()
                .for_each(|&tag| stream.text_record(codes::OPERAND_BUNDLE_TAG, &[], &pools[tag]));
            stream.leave();
        }
        stream.enter(blocks::plain(codes::SYNC_SCOPE_NAMES_BLOCK_ID));
        self.numbers
            .scopes
            .iter()
            .for_each(|scope| stream.text_record(codes::SYNC_SCOPE_NAME, &[], scope));
        stream.leave();
    }
}
