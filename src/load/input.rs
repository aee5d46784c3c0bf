//! What a file format offers, so that only its live part need be read.

use std::borrow::Cow;
use std::sync::Arc;

use crate::collections::HashMap;
use crate::error::Error;
use crate::gpu::marks::Header;
use crate::ir::{DebugDetail, DefinedTypes, Depth, Id, Linkage, Module, SymbolId, Triple};
use crate::passes::dce::{Category, Census};
use crate::warning::Warning;

/// A symbol of an input. The numbers rise in the input's order, and may have gaps.
pub type Entry = usize;

/// One module that is not read yet.
pub trait Input: Send + Sync {
    /// What messages call it.
    fn name(&self) -> &str;

    /// Finds the symbols, if that is not done yet. It comes before any question about them.
    fn index(&self, threads: usize) -> Result<(), Error>;

    /// Whether it holds nothing at all.
    fn is_empty(&self) -> bool;

    /// Empty if it states none, or if its header has a fault.
    fn triple(&self) -> Triple;

    fn entries(&self) -> Vec<Entry>;

    fn find(&self, name: &[u8]) -> Option<Entry>;

    /// Empty if the symbol has only a number.
    fn name_of(&self, entry: Entry) -> Cow<'_, [u8]>;

    /// The name or the number, as reports give it.
    fn display(&self, entry: Entry) -> String;

    fn category(&self, entry: Entry) -> Category;

    /// `None` for a declaration.
    fn linkage_of_definition(&self, entry: Entry) -> Option<Linkage>;

    /// Reports the header of each of `entries` that is a definition.
    fn headers(&self, entries: &[Entry], found: &mut dyn FnMut(Entry, Header));

    /// Whether all its comdats have the selection kind `any`.
    fn has_only_plain_comdats(&self) -> bool;
    /// The definitions that have `!associated`, by the symbol that it names.
    fn associates(&self, threads: usize) -> HashMap<Entry, Vec<Entry>>;

    /// The symbols that name any of `entries`, in code, data or a string, and perhaps some more. `None` if that takes
    /// reading everything, or if something other than a symbol names one.
    fn users(&self, entries: &[Entry], threads: usize) -> Option<Vec<Entry>>;

    /// How much it holds besides symbols, if that is known without reading it.
    fn census(&self) -> Option<Census>;

    /// A selection that has the module's header and assembly, and nothing else yet.
    fn select(&self, threads: usize) -> Box<dyn Selection + '_>;

    fn read_all(&self, threads: usize) -> Result<Module, Error>;

    /// Like [`Self::read_all`], and verifies what it reads.
    fn read_verified(&self, threads: usize) -> Result<(Module, Vec<Warning>), Error>;
}

/// A growing choice of what to read: what is asked for, and all that this refers to.
///
/// Code and data need the whole of what they use. Metadata, and a symbol of which only the header is needed, need
/// only the headers of the symbols that they name. A symbol brings the rest of its comdat to its own depth.
pub trait Selection {
    fn depth(&self, entry: Entry) -> Depth;

    /// Leaves the debug nodes beyond `detail` unread, if it comes first. The module must then be stripped before anyone sees it.
    fn limit_debug_info(&mut self, detail: DebugDetail);

    /// Allows it to read these debug types as mere declarations. The module must then be linked with those that define them.
    fn skip_type_definitions(&mut self, _: Arc<DefinedTypes>) {}

    /// Asks for a symbol. What it refers to follows in [`Self::close_with`].
    fn need(&mut self, entry: Entry, depth: Depth);

    /// Asks for the whole of a symbol, but only for the headers of those that it uses.
    fn need_without_uses(&mut self, entry: Entry);

    /// Asks for the lists of named metadata that `is_wanted` picks.
    fn need_tables(&mut self, is_wanted: fn(&[u8]) -> bool);

    /// Follows all references. `on_use` says how much is needed of a symbol that code or data uses.
    fn close_with(&mut self, on_use: &mut dyn FnMut(Entry) -> Depth);

    fn close(&mut self) {
        self.close_with(&mut |_| Depth::Whole);
    }

    /// Reads what is selected, which must be closed. The selection may grow afterwards.
    fn read(&mut self) -> Result<PartialModule, Error>;
}

/// Some of an input.
pub struct PartialModule {
    pub module: Module,
    /// By [`crate::ir::SymbolId`].
    pub entries: Vec<Entry>,
}

impl PartialModule {
    pub fn symbol(&self, entry: Entry) -> Option<SymbolId> {
        let id = SymbolId::from_index(self.entries.binary_search(&entry).ok()?);
        self.module.symbols.get(id).map(|_| id)
    }
}
