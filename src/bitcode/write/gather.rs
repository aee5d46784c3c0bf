//! Finds all the metadata that a module uses, and who uses it.

use super::constants::ConstantTable;
use super::metadata::{Metadata, MetadataTable, Owner};
use super::{Writer, Written, refused};
use crate::ir::{Attachment, Function, Opcode, Operand, TypeId, Value};

struct Gatherer<'g, 'a> {
    writer: &'g mut Writer<'a>,
    table: &'g mut MetadataTable<'a>,
    constants: &'g mut ConstantTable,
    owner: Owner,
}

impl<'a> Writer<'a> {
    pub fn gather_metadata(&mut self, table: &mut MetadataTable<'a>, constants: &mut ConstantTable) -> Written {
        let (module, order) = (self.module, self.symbols.order.clone());
        let mut gatherer = Gatherer {
            writer: self,
            table,
            constants,
            owner: Owner::MODULE,
        };
        for list in module.named_metadata.values() {
            list.rows
                .iter()
                .try_for_each(|&row| gatherer.operand(row))
                .map_err(|refusal| refusal.on(list.line))?;
        }
        for id in order {
            let symbol = &module.symbols[id];
            gatherer.owner = if symbol.body().is_some() {
                Owner::function(id)
            } else {
                Owner::MODULE
            };
            let of_header = symbol
                .attachments
                .iter()
                .try_for_each(|&attached| gatherer.attachment(attached));
            of_header
                .and_then(|()| symbol.body().map_or(Ok(()), |body| gatherer.body(body)))
                .map_err(|refusal| refusal.within(module, id))?;
        }
        Ok(())
    }
}

impl Gatherer<'_, '_> {
    fn body(&mut self, body: &Function) -> Written {
        let (pools, mut last_location) = (&self.writer.module.pools, Value::Nothing);
        for inst in &body.insts {
            let on_line = |refusal: Box<super::Refusal>| refusal.on(inst.line);
            if inst.opcode == Opcode::DebugRecord {
                body.operands(inst)
                    .iter()
                    .try_for_each(|operand| self.operand(operand.value))
                    .map_err(on_line)?;
            } else if let Some(call) = body.call(inst) {
                let in_bundles = call.bundles(pools).flat_map(|(_, operands)| operands);
                let mut arguments = call
                    .args
                    .iter()
                    .chain(in_bundles)
                    .filter(|arg: &&Operand| arg.ty == Some(TypeId::METADATA));
                arguments.try_for_each(|arg| self.operand(arg.value)).map_err(on_line)?;
            }
            for &attached in body.attachments(inst) {
                if Some(attached.kind) != self.table.vocabulary.dbg {
                    self.attachment(attached).map_err(on_line)?;
                } else if std::mem::replace(&mut last_location, attached.node) != attached.node {
                    // An instruction's location has a record of its own kind, and no number.
                    let location = self
                        .table
                        .vocabulary
                        .location(self.writer.module, attached.node)
                        .map_err(on_line)?;
                    [location.scope]
                        .into_iter()
                        .chain(location.inlined_at)
                        .try_for_each(|node| self.reach(node))
                        .map_err(on_line)?;
                }
            }
        }
        Ok(())
    }

    fn attachment(&mut self, attached: Attachment) -> Written {
        self.table.attachment_kinds.insert(attached.kind);
        self.operand(attached.node)
    }

    /// What holds a local gets its number when its body is written.
    fn operand(&mut self, value: Value) -> Written {
        let module = self.writer.module;
        let metadata = Metadata::of_operand(module, value)?;
        match (metadata, metadata.listed_arguments(module)) {
            (Metadata::Value(_, Value::Local(_)), _) => Ok(()),
            (_, None) => self.reach(metadata),
            (_, Some(arguments)) => {
                for argument in arguments.iter().filter(|argument| argument.value.as_local().is_none()) {
                    self.reach(Metadata::Value(
                        argument.ty.ok_or_else(|| refused("this `DIArgList`"))?,
                        argument.value,
                    ))?;
                }
                Ok(())
            }
        }
    }

    fn reach(&mut self, metadata: Metadata) -> Written {
        self.table.add(metadata, self.owner, self.writer, self.constants)
    }
}
