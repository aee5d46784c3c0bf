//! `lower-spec-constants`: turns each read of a SYCL specialization constant into SPIR-V built-ins, a load from the
//! runtime's buffer, or a fixed value.
//!
//! It always lowers every read or, with an error, none.

mod bytes;
mod emit;
mod reads;
mod table;

use std::cmp::Reverse;

use self::emit::Lowering;
use self::reads::Read;
use self::table::Table;
pub use self::table::recorded_defaults;
use super::dce;
use crate::analysis::UseGraph;
use crate::error::{Error, ErrorKind, suggestion};
use crate::gpu::spec_constants::DESCRIPTORS;
use crate::hash::HashMap;
use crate::ir::{Copier, Emitter, IdSet, Layout, Module, SymbolId, Value, VisitMut, string};
use crate::report::{Action, Journal};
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

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<(), Error> {
    let (mode, fixed) = (Some(options.spec_constant_mode), &options.spec_constants);
    lower(module, &Request { mode, fixed, is_split: true, keeps_leftovers: false }, journal)
}

pub fn lower(module: &mut Module, request: &Request, journal: &mut Journal) -> Result<(), Error> {
    let mut layout = Layout::new(module);
    // A slot's length must be a constant, which a load from the buffer is not.
    let mut reads = reads::find(module, &mut layout, request.mode != Some(SpecConstantMode::Emulation))?;
    if reads.is_empty() {
        journal.warn(request.fixed.iter().map(|(name, _)| {
            WarningKind::UnusedOption
                .saying(format!("the value for `{name}` has no effect: the module reads no specialization constant"))
                .about("spec_constants")
        }));
        return Ok(());
    } else if !module.rows(DESCRIPTORS).is_empty() {
        return Err(Error::new(
            ErrorKind::Unsupported,
            "some specialization constants are lowered already; lower them once, after linking",
        ));
    }
    let mut fixed = fixed_values(module, &reads, request.fixed)?;

    // This is the order of LLVM's use lists, which Intel's tool follows.
    reads.sort_by_key(|read| match (read.function, read.position) {
        place if request.is_split || read.function > read.callee => (read.callee, Ok(Reverse(place))),
        place => (read.callee, Err(place)),
    });
    let mut table = Table::default();
    for read in &reads {
        match request.mode {
            _ if fixed.contains_key(&read.key) => {}
            Some(mode) => table.add(module, &mut layout, read, mode),
            None => {
                _ = fixed.insert(read.key.clone(), bytes::decode(module, &mut layout, read.ty, &read.default_bytes, 0))
            }
        }
        let detail = if fixed.contains_key(&read.key) { "now a fixed value" } else { "" };
        journal.note(Action::Rewritten, "constant read", || (string::lossy(&read.key), detail.to_owned()));
    }

    reads.sort_by_key(|read| (read.function, read.position));
    for own_reads in reads.chunk_by(|a, b| a.function == b.function) {
        module.edit_function(own_reads[0].function, |module, function| {
            let (mut pending, mut positions, mut results) = (own_reads.iter().peekable(), 0.., HashMap::default());
            Emitter::rebuild(function, |emitter, inst| {
                let position = positions.next();
                let Some(read) = pending.next_if(|read| Some(read.position) == position) else {
                    return emitter.keep(inst);
                };
                let result_type = module.call_result(&inst);
                let mut lowering = Lowering { module, layout: &mut layout, emitter, read };
                let value = fixed.get(&read.key).copied().unwrap_or_else(|| lowering.value(table.source(&read.key)));
                let result = lowering.deliver(value, result_type);
                results.extend(inst.result.map(|old| (Value::Local(old), result)));
            });
            Copier::within(&mut module.pools, |value| results.get(&value).copied().unwrap_or(value)).function(function);
        });
    }
    table.record(module);
    if !request.keeps_leftovers {
        remove_leftovers(module, &reads);
    }
    Ok(())
}

/// The values that the user has fixed, by the constants' keys.
fn fixed_values(
    module: &mut Module,
    reads: &[Read],
    given: &[(String, String)],
) -> Result<HashMap<Vec<u8>, Value>, Error> {
    let mut fixed = HashMap::default();
    for (name, text) in given {
        let refuse = |problem: String| {
            Error::new(ErrorKind::Argument, format!("the constant `{name}` {problem}")).about("spec_constants")
        };
        let is_named = |read: &&Read| {
            [&read.key[..], module.name_of(read.id_variable), source_name(module.name_of(read.id_variable))]
                .contains(&name.as_bytes())
        };
        let named: Vec<&Read> = reads.iter().filter(is_named).collect();
        let Some(first) = named.first() else {
            let variables: IdSet<SymbolId> = reads.iter().map(|read| read.id_variable).collect();
            let known = variables.iter().map(|id| string::lossy(source_name(module.name_of(id))));
            return Err(refuse(format!(
                "is no specialization constant that the module reads{}",
                suggestion(name, known)
            )));
        };
        if let Some(other) = named.iter().find(|read| read.key != first.key) {
            return Err(refuse(format!(
                "is ambiguous; name `{}` or `{}`",
                string::lossy(&first.key),
                string::lossy(&other.key)
            )));
        }
        let spelled = crate::text::spell_type(module, first.ty);
        let value = bytes::parse_scalar(module, first.ty, text).ok_or_else(|| {
            refuse(format!(
                "has the type {spelled}, and cannot be `{text}`: only a scalar can be fixed, to a value of its type"
            ))
        })?;
        fixed.insert(first.key.clone(), value);
    }
    Ok(fixed)
}

/// The last identifier of a variable's mangled name, such as `count` in `_ZN2nsL5countE`.
fn source_name(mangled: &[u8]) -> &[u8] {
    let (Some(mut rest), mut last) = (mangled.strip_prefix(b"_Z"), mangled) else { return mangled };
    while let Some(start) = rest.iter().position(u8::is_ascii_digit) {
        let digits = rest[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let length = string::lossy(&rest[start..start + digits]).parse().unwrap_or(usize::MAX);
        let Some(parts) = rest[start + digits..].split_at_checked(length) else { break };
        (last, rest) = parts;
    }
    last
}

/// Removes the declarations, names and defaults that only the reads used.
fn remove_leftovers(module: &mut Module, reads: &[Read]) {
    let is_ours = |id: &SymbolId| !module.symbols[*id].is_definition() || module.symbols[*id].linkage.is_discardable();
    let leftovers: IdSet<SymbolId> =
        reads.iter().flat_map(|read| [read.callee, read.key_variable, read.id_variable]).filter(is_ours).collect();
    let kept =
        UseGraph::new(module).needed_by(module, module.symbols.ids().into_iter().filter(|&id| !leftovers.contains(id)));
    dce::sweep(module, &kept.into_iter().collect());
}
