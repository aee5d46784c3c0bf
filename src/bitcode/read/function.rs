//! A function's body: its blocks, names, locations and attachments.

use super::reader::{LocalValue, Reader};
use crate::bitcode::codes;
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::{Block, BlockExtent, Cursor, Next, Record};
use crate::ir::{
    Attachment, DebugDetail, DebugRecordKind, DebugStyle, Detail, Function, Id, Inst, LocalId, Name, Opcode, Operand,
    Qualifiers, Span, Str, TypeId, Value, View,
};
use crate::llvm::MetadataKind;

/// A body that is being read. Its locals are the parameters, the blocks, and then the results.
pub(super) struct Body<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub function: Function,
    pub is_variadic: bool,
    blocks: usize,
    /// How many blocks have begun.
    begun: usize,
    /// The position of each real instruction, which is what attachments count.
    positions: Vec<u32>,
    /// The bundles of the next call.
    pub bundles: Vec<Operand>,
    last_location: Option<Value>,
    dbg: Str,
}

impl Reader<'_> {
    /// The value that has an id. One that is defined later must come with its type.
    #[inline]
    pub fn value(&mut self, number: u64, ty: Option<TypeId>) -> Fallible<Operand> {
        let Some(position) = (number as usize).checked_sub(self.first_local_value()) else {
            return self.constant(number);
        };
        match self.local.values.get(position) {
            Some(&LocalValue::Known(operand)) => Ok(operand),
            Some(&LocalValue::Constant(position)) => match self.local.built_constants[position] {
                Some(built) => Ok(built.operand),
                None => self.constant(number),
            },
            None => {
                let ty = ty.ok_or_else(|| damaged("a value is not defined"))?;
                let names = &mut self.local.names;
                let local = self.local.awaited.entry(position).or_insert_with(|| new_local(names));
                Ok(Operand::typed(ty, Value::Local(*local)))
            }
        }
    }

    /// Reads the body of `declared`, and appends the function's own attachments.
    pub fn body(
        &mut self,
        extent: BlockExtent,
        signature: TypeId,
        mut declared: Function,
        attachments: &mut Vec<Attachment>,
    ) -> Fallible<Function> {
        let (_, types, is_variadic) = self
            .module
            .signature(signature)
            .ok_or_else(|| damaged("a function has no signature"))?;
        for (param, &ty) in declared.params.iter_mut().zip(types) {
            param.written = self.index.release() >= 10;
            self.local
                .values
                .push(LocalValue::Known(Operand::typed(ty, Value::Local(param.local))));
        }
        self.local.names.clone_from(&declared.locals);
        let dbg = self.pools().str(MetadataKind::Dbg);
        // The tables are filled in buffers that have grown already, and then copied at their exact sizes.
        let function = Function {
            params: declared.params,
            ..std::mem::take(&mut self.local.buffers)
        };
        let (block, positions) = (
            Block::at(codes::FUNCTION_BLOCK_ID, extent).informed(&self.index.info),
            std::mem::take(&mut self.local.positions),
        );
        let mut body = Body {
            reader: self,
            function,
            is_variadic,
            blocks: 0,
            begun: 0,
            positions,
            bundles: Vec::new(),
            last_location: None,
            dbg,
        };
        body.read(block, attachments)?;
        let function = body.finish()?;
        let local = &mut self.local;
        local.values.clear();
        local.constants.clear();
        local.built_constants.clear();
        local.metadata.clear();
        local.built_metadata.clear();
        // Clearing a table costs what its largest use did.
        local.locations.shrink_to(4 * local.locations.len().max(16));
        local.locations.clear();
        Ok(function)
    }
}

fn new_local(names: &mut Vec<Name>) -> LocalId {
    names.push(Name::Unnamed);
    LocalId::from_index(names.len() - 1)
}

impl Body<'_, '_> {
    fn read(&mut self, mut outer: Block, attachments: &mut Vec<Attachment>) -> Fallible {
        let (mut cursor, mut record) = (
            Cursor::new(self.reader.bytes, outer.start),
            self.reader.spare_records.pop().unwrap_or_default(),
        );
        loop {
            let outcome = match cursor.next(&mut outer, &mut record)? {
                Next::End => break,
                Next::Block(inner) => self.inner_block(inner.informed(&self.reader.index.info), attachments),
                Next::Record => self.record(&record, outer.end - cursor.position),
            };
            outcome.map_err(|fault| fault.at(record.start))?;
        }
        self.reader.spare_records.push(record);
        Ok(())
    }

    fn inner_block(&mut self, mut inner: Block, attachments: &mut Vec<Attachment>) -> Fallible {
        let Reader {
            bytes, index, local, ..
        } = &mut *self.reader;
        match inner.id {
            codes::CONSTANTS_BLOCK_ID => {
                local.constants.scan(bytes, inner, &index.types)?;
                local
                    .values
                    .extend((local.built_constants.len()..local.constants.len()).map(LocalValue::Constant));
                local.built_constants.resize(local.constants.len(), None);
            }
            codes::METADATA_BLOCK_ID => {
                local.metadata.scan(bytes, inner)?;
                local.built_metadata.resize(local.metadata.len(), None);
            }
            codes::VALUE_SYMTAB_BLOCK_ID | codes::METADATA_ATTACHMENT_ID => {
                let (mut cursor, mut record) = (Cursor::new(bytes, inner.start), Record::default());
                while cursor.next_record(&mut inner, &mut record)? {
                    let outcome = if inner.id == codes::VALUE_SYMTAB_BLOCK_ID {
                        self.name(&record)
                    } else {
                        self.attach(&record, attachments)
                    };
                    outcome.map_err(|fault| fault.at(record.start))?;
                }
            }
            codes::USELIST_BLOCK_ID => {}
            id if index.producer.has_no_use_for(id) => {}
            id => return Err(unknown(format!("the block {id} in a function"))),
        }
        Ok(())
    }

    fn name(&mut self, record: &Record) -> Fallible {
        let named = match record.code {
            codes::VST_CODE_ENTRY => self.reader.value(record.get(0)?, None)?.value,
            codes::VST_CODE_BBENTRY => self.block(record.get(0)?)?,
            code => return Err(unknown(format!("the name record {code}"))),
        };
        let local = named.as_local().ok_or_else(|| damaged("a name is given to no local"))?;
        if record.from(1).contains(&0) {
            return Err(damaged("a name holds a zero byte"));
        } else if record.operands.len() > 1 {
            self.reader.local.names[local.index()] = Name::Named(self.reader.pools().str(record.bytes_from(1)));
        }
        Ok(())
    }

    fn attach(&mut self, record: &Record, of_function: &mut Vec<Attachment>) -> Fallible {
        if record.code != codes::METADATA_ATTACHMENT {
            return Err(unknown(format!("the attachment record {}", record.code)));
        } else if record.operands.len().is_multiple_of(2) {
            return self.reader.attachments(&record.operands, of_function);
        }
        let position = *self
            .positions
            .get(record.get(0)? as usize)
            .ok_or_else(|| damaged("metadata is attached to no instruction"))?;
        let Function { insts, attachments, .. } = &mut self.function;
        let (inst, start) = (&mut insts[position as usize], attachments.len());
        // Only a location can come before these.
        if inst.attachments.range().len() > 1 {
            return Err(damaged("an instruction has two lists of metadata"));
        }
        attachments.extend_from_within(inst.attachments.range());
        self.reader.attachments(record.from(1), attachments)?;
        inst.attachments = Span::new(start..attachments.len());
        Ok(())
    }

    /// `room` is how many bits of the body are left.
    #[inline]
    fn record(&mut self, record: &Record, room: usize) -> Fallible {
        match record.code {
            codes::FUNC_CODE_DECLAREBLOCKS => {
                let count = record.get(0)?;
                // Each block has a terminator, which takes some bits.
                if count > room as u64 / 2 || self.reader.local.names.len() > self.function.params.len() {
                    return Err(damaged("a function claims more blocks than it can have"));
                }
                self.blocks = count as usize;
                self.reader
                    .local
                    .names
                    .resize(self.function.params.len() + self.blocks, Name::Unnamed);
                Ok(())
            }
            codes::FUNC_CODE_DEBUG_LOC if self.reader.debug_detail == DebugDetail::Nothing => Ok(()),
            codes::FUNC_CODE_DEBUG_LOC => {
                let mut key = std::array::from_fn(|position| record.get_or_zero(position));
                let Some(scope) = key[2].checked_sub(1) else {
                    return Ok(());
                };
                key[2] = scope;
                self.last_location = Some(self.reader.location(key)?);
                self.locate()
            }
            codes::FUNC_CODE_DEBUG_LOC_AGAIN => self.locate(),
            codes::FUNC_CODE_DEBUG_RECORD_VALUE..=codes::FUNC_CODE_DEBUG_RECORD_DECLARE_VALUE
                if self.reader.debug_detail != DebugDetail::All =>
            {
                Ok(())
            }
            codes::FUNC_CODE_DEBUG_RECORD_VALUE..=codes::FUNC_CODE_DEBUG_RECORD_DECLARE_VALUE => {
                self.debug_record(record)
            }
            codes::FUNC_CODE_BLOCKADDR_USERS => Ok(()),
            _ => self.instruction(record),
        }
    }

    /// Gives the last instruction the last location.
    fn locate(&mut self) -> Fallible {
        let (Some(node), Some(last)) = (self.last_location, self.function.insts.len().checked_sub(1)) else {
            return Ok(());
        };
        self.function.insts[last].attachments = self.function.add_attachments(&[Attachment { kind: self.dbg, node }]);
        Ok(())
    }

    /// A debug record comes after the instruction that it stands before.
    fn debug_record(&mut self, record: &Record) -> Fallible {
        let is_plain = record.code == codes::FUNC_CODE_DEBUG_RECORD_VALUE_SIMPLE;
        let code = if is_plain {
            codes::FUNC_CODE_DEBUG_RECORD_VALUE
        } else {
            record.code
        };
        let kind = super::symbols::required(code.into(), DebugRecordKind::from_code, "debug record")?;
        let start = self.function.operands.len();
        for (position, &place) in kind.row().positions.iter().enumerate() {
            let value = if is_plain && position == 0 {
                let operand = self.reader.value(self.absolute(record.get(place)?), None)?;
                self.reader.pools().constant(crate::ir::Constant::AsMetadata(operand))
            } else {
                self.reader.metadata_operand(record.get(place)?)?
            };
            self.function.operands.push(Operand::bare(value));
        }
        let position = self
            .positions
            .last_mut()
            .ok_or_else(|| damaged("a debug record belongs to no instruction"))?;
        let operands = Span::new(start..self.function.operands.len());
        self.function.insts.insert(
            *position as usize,
            Inst {
                detail: Detail::DebugRecord(kind),
                operands,
                ..Inst::new(Opcode::DebugRecord, 0)
            },
        );
        *position += 1;
        self.reader.module.dialect.debug_style = Some(DebugStyle::Records);
        Ok(())
    }

    /// The id that the next result gets.
    pub fn next_value(&self) -> u64 {
        (self.reader.first_local_value() + self.reader.local.values.len()) as u64
    }

    /// An id that is stored as its distance back from the next result.
    #[inline]
    pub fn absolute(&self, relative: u64) -> u64 {
        (self.next_value() as u32).wrapping_sub(relative as u32).into()
    }

    pub fn block(&self, number: u64) -> Fallible<Value> {
        if number >= self.blocks as u64 {
            return Err(damaged("a block is not defined"));
        }
        Ok(Value::Local(LocalId::from_index(
            self.function.params.len() + number as usize,
        )))
    }

    /// Appends an instruction, and gives its result the next id.
    #[inline]
    pub fn emit(&mut self, view: View, qualifiers: Qualifiers) -> Fallible<&mut Inst> {
        if self
            .function
            .insts
            .last()
            .is_none_or(|last| last.opcode.is_terminator())
        {
            let result = self.block(self.begun as u64)?.as_local();
            self.function.insts.push(Inst {
                result,
                ..Inst::new(Opcode::Label, 0)
            });
            self.begun += 1;
        }
        let Reader { module, local, .. } = &mut *self.reader;
        let result_type = module
            .result_type(view)
            .ok_or_else(|| damaged("the operands of an instruction do not fit it"))?;
        let mut result = None;
        if let result_type = result_type.intern(&mut module.pools)
            && result_type != TypeId::VOID
        {
            let awaited = if local.awaited.is_empty() {
                None
            } else {
                local.awaited.remove(&local.values.len())
            };
            let id = *result.insert(awaited.unwrap_or_else(|| new_local(&mut local.names)));
            local
                .values
                .push(LocalValue::Known(Operand::typed(result_type, Value::Local(id))));
        }
        let start = self.function.operands.len();
        let (opcode, ty) = view.flatten(&mut self.function.operands);
        let operands = Span::new(start..self.function.operands.len());
        let position = self.function.insts.len();
        self.positions.push(position as u32);
        let Qualifiers {
            align,
            flags,
            detail,
            attrs,
        } = qualifiers;
        let detail = view.detail().unwrap_or(detail);
        self.function.insts.push(Inst {
            result,
            ty,
            align,
            flags,
            detail,
            attrs,
            operands,
            ..Inst::new(opcode, 0)
        });
        Ok(&mut self.function.insts[position])
    }

    fn finish(mut self) -> Fallible<Function> {
        // The numbers of this function's metadata are about to mean something else.
        self.reader.build_nodes()?;
        let is_complete = self.begun == self.blocks
            && self
                .function
                .insts
                .last()
                .is_some_and(|last| last.opcode.is_terminator());
        if !is_complete || !self.reader.local.awaited.is_empty() || !self.bundles.is_empty() {
            return Err(damaged("a function lacks a block or a value that it uses"));
        }
        let Function {
            params,
            insts,
            operands,
            attachments,
            ..
        } = &mut self.function;
        let mut locals = self.reader.local.names.clone();
        let mut numbers = 0..;
        for local in params
            .iter()
            .map(|param| param.local)
            .chain(insts.iter().filter_map(|inst| inst.result))
        {
            if locals[local.index()] == Name::Unnamed {
                locals[local.index()] = Name::Numbered(numbers.next().unwrap_or_default());
            }
        }
        // LLVM writes no number before the entry block, and before 9 none at all.
        let unlabelled = if self.reader.index.release() < 9 {
            insts.len()
        } else {
            1
        };
        for label in insts
            .iter_mut()
            .take(unlabelled)
            .filter(|inst| inst.opcode == Opcode::Label)
        {
            if label
                .result
                .is_some_and(|label| locals[label.index()].as_str().is_none())
            {
                label.opcode = Opcode::ImplicitLabel;
            }
        }
        let params = std::mem::take(params);
        let function = Function {
            params,
            locals,
            insts: insts.clone(),
            operands: operands.clone(),
            attachments: attachments.clone(),
        };
        insts.clear();
        operands.clear();
        attachments.clear();
        self.positions.clear();
        (self.reader.local.buffers, self.reader.local.positions) = (self.function, self.positions);
        Ok(function)
    }
}
