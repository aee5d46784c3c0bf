//! Finds all the metadata that a module uses, and who uses it, and the intrinsics that it calls without declaring them.
//!
//! Looking through the bodies is most of that work and changes no table, so it is done on all threads first.

use super::constants::ConstantTable;
use super::debug::Vocabulary;
use super::metadata::{Metadata, MetadataTable, Owner};
use super::{Writer, Written, refused};
use crate::ir::{Attachment, Call, Function, Module, Opcode, Operand, Str, SymbolId, TypeId, Value};
use crate::parallel;

/// What some symbols use, in their order.
#[derive(Default)]
pub struct Uses<'a> {
    metadata: Vec<Use>,
    attachment_kinds: Vec<Str>,
    pub undeclared_calls: Vec<(Str, Call<'a>)>,
}

struct Use {
    metadata: Metadata,
    /// `None` for named metadata.
    user: Option<SymbolId>,
    line: u32,
}

impl<'a> Uses<'a> {
    /// Those of the named metadata, and then those of `symbols`.
    pub fn of(module: &'a Module, symbols: &[SymbolId], threads: usize) -> Written<Vec<Self>> {
        let vocabulary = Vocabulary::new(&module.pools);
        let new_finder = || Finder {
            module,
            vocabulary: &vocabulary,
            uses: Self::default(),
            user: None,
            line: 0,
        };
        let mut of_lists = new_finder();
        for list in module.named_metadata.values() {
            of_lists.line = list.line;
            list.rows
                .iter()
                .try_for_each(|&row| of_lists.operand(row))
                .map_err(|refusal| refusal.on(list.line))?;
        }
        let batches = module.batches(symbols);
        let threads = parallel::thread_count(threads, batches.len() / 4);
        let of_symbols = parallel::map(threads, batches, |batch| {
            let mut finder = new_finder();
            for &id in batch {
                finder
                    .symbol(id)
                    .map_err(|refusal| refusal.on(finder.line).within(module, id))?;
            }
            Ok(finder.uses)
        });
        [Ok(of_lists.uses)].into_iter().chain(of_symbols).collect()
    }
}

impl<'a> Writer<'a> {
    pub fn gather_metadata(
        &mut self,
        all: Vec<Uses>,
        table: &mut MetadataTable<'a>,
        constants: &mut ConstantTable,
    ) -> Written {
        let module = self.module;
        for uses in all {
            table.attachment_kinds.extend(uses.attachment_kinds);
            for Use { metadata, user, line } in uses.metadata {
                let owner = user
                    .filter(|&id| module.symbols[id].body().is_some())
                    .map_or(Owner::MODULE, Owner::function);
                table
                    .add(metadata, owner, self, constants)
                    .map_err(|refusal| match user {
                        Some(id) => refusal.on(line).within(module, id),
                        None => refusal.on(line),
                    })?;
            }
        }
        Ok(())
    }
}

struct Finder<'f, 'a> {
    module: &'a Module,
    vocabulary: &'f Vocabulary,
    uses: Uses<'a>,
    /// The place that is being looked at.
    user: Option<SymbolId>,
    line: u32,
}

impl<'a> Finder<'_, 'a> {
    fn symbol(&mut self, id: SymbolId) -> Written {
        let symbol = &self.module.symbols[id];
        (self.user, self.line) = (Some(id), symbol.line);
        symbol
            .attachments
            .iter()
            .try_for_each(|&attached| self.attachment(attached))?;
        symbol.body().map_or(Ok(()), |body| self.body(body))
    }

    fn body(&mut self, body: &'a Function) -> Written {
        let (pools, mut last_location) = (&self.module.pools, Value::Nothing);
        for inst in &body.insts {
            self.line = inst.line;
            if inst.opcode == Opcode::DebugRecord {
                body.operands(inst)
                    .iter()
                    .try_for_each(|operand| self.operand(operand.value))?;
            } else if let Some(call) = body.call(inst) {
                if let Value::Undeclared(name) = call.callee {
                    self.uses.undeclared_calls.push((name, call));
                }
                let in_bundles = call.bundles(pools).flat_map(|(_, operands)| operands);
                let mut arguments = call
                    .args
                    .iter()
                    .chain(in_bundles)
                    .filter(|arg: &&Operand| arg.ty == Some(TypeId::METADATA));
                arguments.try_for_each(|arg| self.operand(arg.value))?;
            }
            for &attached in body.attachments(inst) {
                if Some(attached.kind) != self.vocabulary.dbg {
                    self.attachment(attached)?;
                } else if std::mem::replace(&mut last_location, attached.node) != attached.node {
                    // An instruction's location has a record of its own kind, and no number.
                    let location = self.vocabulary.location(self.module, attached.node)?;
                    self.note(location.scope);
                    location.inlined_at.into_iter().for_each(|node| self.note(node));
                }
            }
        }
        Ok(())
    }

    fn attachment(&mut self, attached: Attachment) -> Written {
        if self.uses.attachment_kinds.last() != Some(&attached.kind) {
            self.uses.attachment_kinds.push(attached.kind);
        }
        self.operand(attached.node)
    }

    /// What holds a local gets its number when its body is written.
    fn operand(&mut self, value: Value) -> Written {
        let metadata = Metadata::of_operand(self.module, value)?;
        match (metadata, metadata.listed_arguments(self.module)) {
            (Metadata::Value(_, Value::Local(_)), _) => {}
            (_, None) => self.note(metadata),
            (_, Some(arguments)) => {
                for argument in arguments.iter().filter(|argument| argument.value.as_local().is_none()) {
                    let ty = argument.ty.ok_or_else(|| refused("this `DIArgList`"))?;
                    self.note(Metadata::Value(ty, argument.value));
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, metadata: Metadata) {
        let Self { user, line, .. } = *self;
        // Most instructions have the scope of the one before.
        if !self
            .uses
            .metadata
            .last()
            .is_some_and(|last| last.metadata == metadata && last.user == user)
        {
            self.uses.metadata.push(Use { metadata, user, line });
        }
    }
}
