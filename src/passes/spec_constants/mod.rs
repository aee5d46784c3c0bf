//! `lower-spec-constants`: turns each read of a SYCL specialization constant into SPIR-V built-ins, a load from the
//! runtime's buffer, or a fixed value.
//!
//! It always lowers every read or, with an error, none.

mod bytes;
mod emit;
mod fixed;
mod reads;
mod table;

pub(super) use self::bytes::parse_scalar;
use std::cmp::Reverse;

use self::emit::Lowering;
use self::reads::Read;
use self::table::Table;
pub use self::table::recorded_defaults;
use crate::analysis::UseGraph;
use crate::error::{Error, ErrorKind};
use crate::gpu::spec_constants::DESCRIPTORS;
use crate::ir::{Editor, IdSet, InstId, Layout, Module, SymbolId, string};
use crate::report::{Action, Journal};
use crate::transform::sweep;
use crate::warning::WarningKind;
use crate::{Options, SpecConstantMode};

pub struct Request<'a> {
    /// `None` fixes every constant at its default.
    pub mode: Option<SpecConstantMode>,
    pub fixed: &'a [(String, String)],
    /// Whether ids go as Intel's tool gives them in an image that it has split off, or else in a whole module.
    pub is_split: bool,
    /// Whether what only the reads used stays. Debug info names the defaults as template arguments, and the SPIR-V
    /// translator of DPC++ 2022 crashes on one that is gone.
    pub keeps_leftovers: bool,
}

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let (mode, fixed) = (Some(options.spec_constant_mode), &options.spec_constants);
    lower(
        module,
        &Request {
            mode,
            fixed,
            is_split: true,
            keeps_leftovers: false,
        },
        journal,
    )
}

/// Returns whether the module had any read.
pub fn lower(module: &mut Module, request: &Request, journal: &mut Journal) -> Result<bool, Error> {
    let mut layout = Layout::new(module);
    // A slot's length must be a constant, which a load from the buffer is not.
    let mut reads = reads::find(module, &mut layout, request.mode != Some(SpecConstantMode::Emulation))?;
    if reads.is_empty() {
        for (name, _) in request.fixed {
            let message = format!("the value for `{name}` has no effect: the module reads no specialization constant");
            journal.warn([WarningKind::UnusedOption.saying(message).about("spec_constants")]);
        }
        return Ok(false);
    }
    if !module.rows(DESCRIPTORS).is_empty() {
        let message = "some specialization constants are lowered already; lower them once, after linking";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }

    let mut fixed = fixed::values(module, &reads, request.fixed)?;
    let is_loaded = |read: &Read| request.mode == Some(SpecConstantMode::Emulation) && !fixed.contains_key(&read.key);
    reads::check_types(module, &mut layout, &reads, is_loaded)?;
    let mut table = Table::default();
    reads.sort_by_key(|read| (read.callee, Turn::of(read, request.is_split)));
    for read in &reads {
        if !fixed.contains_key(&read.key) {
            if let Some(mode) = request.mode {
                table.add(module, &mut layout, read, mode);
            } else {
                let default = bytes::decode(module, &mut layout, read.ty, &read.default_bytes, 0);
                fixed.insert(read.key.clone(), default);
            }
        }
        let detail = if fixed.contains_key(&read.key) {
            "now a fixed value"
        } else {
            ""
        };
        journal.note(Action::Rewritten, "constant read", || {
            (string::lossy(&read.key), detail.to_owned())
        });
    }

    reads.sort_unstable_by_key(|read| (read.function, read.call));
    for own_reads in reads.chunk_by(|a, b| a.function == b.function) {
        module.edit(own_reads[0].function, |editor| {
            for read in own_reads {
                replace_read(editor, &mut layout, read, &fixed, &table);
            }
        });
    }
    table.record(module);
    if !request.keeps_leftovers {
        remove_leftovers(module, &reads);
    }
    Ok(true)
}

/// When a read gets its ids, among those of its callee. Intel's tool follows LLVM's list of that callee's uses.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// A use that was made after its callee goes to the front of the list.
    LatestFirst(Reverse<(SymbolId, InstId)>),
    /// The uses that stand before their callee in the text are resolved together, and keep their order.
    InOrder((SymbolId, InstId)),
}

impl Turn {
    fn of(read: &Read, is_split: bool) -> Self {
        let place = (read.function, read.call);
        if is_split || read.function > read.callee {
            Self::LatestFirst(Reverse(place))
        } else {
            Self::InOrder(place)
        }
    }
}

fn replace_read(editor: &mut Editor, layout: &mut Layout, read: &Read, fixed: &fixed::Fixed, table: &Table) {
    let mut lowering = Lowering {
        editor: editor.before(read.call),
        layout,
        read,
    };
    let value = match fixed.get(&read.key) {
        Some(&value) => value,
        None => lowering.value(table.source(&read.key)),
    };
    let result = lowering.deliver(value);
    editor.remove(read.call);
    if let Some(old) = editor.inst(read.call).result {
        editor.replace_uses(old, result);
    }
}

/// Removes the declarations, names and defaults that only the reads used.
fn remove_leftovers(module: &mut Module, reads: &[Read]) {
    let is_ours = |id: &SymbolId| !module.symbols[*id].is_definition() || module.symbols[*id].linkage.is_discardable();
    let leftovers: IdSet<SymbolId> = reads
        .iter()
        .flat_map(|read| [read.callee, read.key_variable, read.id_variable])
        .filter(is_ours)
        .collect();
    let kept = UseGraph::new(module).needed_by(
        module,
        module.symbols.ids().into_iter().filter(|&id| !leftovers.contains(id)),
    );
    sweep(module, &kept.into_iter().collect(), 1);
}
