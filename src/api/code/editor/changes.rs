//! The editor's changes to single instructions.

use super::Editor;
use crate::Error;
use crate::api::code::instructions::Lowered;
use crate::api::code::{AttrIndex, AttrKind, Attribute, Builder, InstId, Opcode, Qualifiers, TypeId, ValueId, View};
use crate::api::edit::refusal;
use crate::ir::{self, Attr, DebugStyle, ValueType};
use crate::llvm::MetadataKind;
use crate::verify::pieces::check_instruction;

/// Inserting, changing and removing.
impl Editor<'_, '_> {
    /// Inserts an instruction that has no qualifiers.
    ///
    /// # Errors
    /// If its operands do not suit it.
    pub fn insert(&mut self, view: View) -> Result<InstId, Error> {
        self.insert_with(view, &Qualifiers::default())
    }

    /// Inserts an instruction or a debug record.
    ///
    /// # Errors
    /// If its operands or its qualifiers do not suit it.
    pub fn insert_with(&mut self, view: View, qualifiers: &Qualifiers) -> Result<InstId, Error> {
        let lowered = self.lower(view)?;
        let is_record = lowered.opcode == Opcode::DebugRecord;
        let location = self
            .location
            .unwrap_or_else(|| Some(self.inner.location_of_place()?.node))
            .filter(|_| !is_record);
        let kind = self.inner.module.pools.str(MetadataKind::Dbg);
        let attachments = location.map(|node| ir::Attachment { kind, node });
        let mut inst = self
            .inner
            .detached(ir::Inst::new(lowered.opcode, 0), lowered.view(), attachments.as_slice());
        self.builder().qualify(&mut inst, qualifiers)?;
        self.state_callee_space(&mut inst, &lowered);
        let result = self.check(&inst, &lowered)?;

        let is_debug_info = self.inner.module.debug_kind(self.inner.function(), &inst).is_some();
        let module = &mut *self.inner.module;
        if is_debug_info {
            let style = if is_record {
                DebugStyle::Records
            } else {
                DebugStyle::Intrinsics
            };
            if *module.dialect.debug_style.get_or_insert(style) != style {
                return Err(refusal(
                    "a module cannot have both debug records and calls of `llvm.dbg.*`".to_owned(),
                ));
            }
        }
        if result != ValueType::Known(ir::TypeId::VOID) {
            inst.result = Some(self.inner.new_local());
        }
        let id = self.inner.insert_whole(inst, lowered.view(), attachments.as_slice());
        Ok(self.give(id))
    }

    fn lower(&mut self, view: View) -> Result<Lowered, Error> {
        let function = self.inner.symbol;
        let lowered = self.builder().lower(view, Some(function))?;
        if !lowered.opcode.is_instruction() && lowered.opcode != Opcode::DebugRecord {
            return Err(refusal(format!("`{}` is no instruction", lowered.opcode.word())));
        }
        Ok(lowered)
    }

    /// A call must state the address space of its callee, unless that is the usual one.
    fn state_callee_space(&mut self, inst: &mut ir::Inst, lowered: &Lowered) {
        let module = &mut *self.inner.module;
        let Some(space) = lowered.callee.and_then(|ty| module.pools.pointer_space(ty)) else {
            return;
        };
        let is_usual = space == ir::AddrSpace::DEFAULT && module.data_layout().program_space == space;
        inst.set_result_attrs(module.pools.edited(inst.result_attrs(), |attrs, _| {
            attrs.retain(|attr| !matches!(attr, Attr::AddrSpace(_)));
            attrs.extend((!is_usual).then_some(Attr::AddrSpace(space)));
        }));
    }

    /// Checks an instruction that is in no block yet, and returns the type of its result.
    fn check(&self, inst: &ir::Inst, lowered: &Lowered) -> Result<ValueType, Error> {
        let (module, function) = (&*self.inner.module, self.inner.function());
        check_instruction(
            module,
            self.inner.symbol,
            function,
            inst,
            lowered.callee.map(ValueType::Known),
        )?;
        let result = module.result_type(lowered.view());
        result.ok_or_else(|| refusal(format!("the operands do not suit `{}`", inst.opcode.word())))
    }

    /// Makes `changed` the instruction `id`, if it passes the checks. Its operands are those of `id`, but for their attributes.
    fn commit(&mut self, id: ir::InstId, changed: ir::Inst) -> Result<(), Error> {
        check_instruction(
            self.inner.module,
            self.inner.symbol,
            self.inner.function(),
            &changed,
            None,
        )?;
        *self.inner.inst_mut(id) = changed;
        Ok(())
    }

    /// Gives an instruction other parts. Its result and its metadata stay. If its opcode stays, so do its qualifiers, and so do the
    /// attributes of a call whose number of arguments stays.
    ///
    /// # Errors
    /// If the operands do not suit it, or its result would have another type.
    pub fn replace(&mut self, id: InstId, view: View) -> Result<(), Error> {
        let (own, mut lowered) = (self.own(id)?, self.lower(view)?);
        let (old, old_parts) = (self.inner.inst(own), self.inner.parts(own));
        let (mut inst, mut qualifiers) = (ir::Inst::new(lowered.opcode, old.line), Qualifiers::default());
        if old.opcode == lowered.opcode {
            qualifiers = self.qualifiers(id)?;
        }
        if let (Some(old_call), ir::View::Call(call)) = (old_parts.call(), lowered.view())
            && old_call.args.len() == call.args.len()
        {
            (inst.attrs, inst.detail) = (old.attrs, old.detail);
            for (argument, old_argument) in lowered.operands[ir::Call::FIRST_ARGUMENT..]
                .iter_mut()
                .zip(old_call.args)
            {
                argument.attrs = old_argument.attrs;
            }
        }
        let attachments = self.inner.function().attachments(&old).to_vec();
        let mut inst = self.inner.detached(
            ir::Inst {
                result: old.result,
                ..inst
            },
            lowered.view(),
            &attachments,
        );
        self.builder().qualify(&mut inst, &qualifiers)?;
        self.state_callee_space(&mut inst, &lowered);
        let (result, module) = (self.check(&inst, &lowered)?, &*self.inner.module);
        let old_result = module.result_type(old_parts.view()).map(|ty| TypeId::new(module, ty));
        if old_result != Some(TypeId::new(module, result))
            || old.opcode.is_instruction() != inst.opcode.is_instruction()
        {
            return Err(refusal(
                "the result of an instruction cannot get another type".to_owned(),
            ));
        }
        *self.inner.inst_mut(own) = inst;
        self.inner.replace(own, lowered.view());
        Ok(())
    }

    /// Gives an instruction these qualifiers in place of its own.
    ///
    /// # Errors
    /// If they do not suit it.
    pub fn set_qualifiers(&mut self, id: InstId, qualifiers: &Qualifiers) -> Result<(), Error> {
        let id = self.own(id)?;
        let mut inst = self.inner.inst(id);
        self.builder().qualify(&mut inst, qualifiers)?;
        self.commit(id, inst)
    }

    /// Attaches a node to an instruction, in place of any of that kind, or takes that away. `kind` is given without `!`.
    ///
    /// # Errors
    /// If the node does not suit the kind or the instruction.
    pub fn attach(&mut self, id: InstId, kind: &str, node: Option<ValueId>) -> Result<(), Error> {
        let (id, is_location) = (self.own(id)?, kind == MetadataKind::Dbg.word());
        let (kind, node) = (
            self.builder().name(kind.as_bytes())?,
            node.map(|node| self.builder().own_node(node)).transpose()?,
        );
        let inst = self.inner.inst(id);
        if inst.opcode == Opcode::DebugRecord {
            return Err(refusal("a debug record has no attachments".to_owned()));
        }
        let mut attachments = self.inner.function().attachments(&inst).to_vec();
        attachments.retain(|other| other.kind != kind);
        let position = if is_location { 0 } else { attachments.len() };
        attachments.splice(position..position, node.map(|node| ir::Attachment { kind, node }));
        let attachments = self.inner.add_attachments(&attachments);
        self.commit(id, ir::Inst { attachments, ..inst })
    }

    /// Gives a call, its result or one of its arguments an attribute, in place of any with the same key.
    ///
    /// # Errors
    /// If the instruction has no such place, or LLVM does not allow the attribute there.
    pub fn add_attribute(&mut self, call: InstId, index: AttrIndex, attribute: Attribute) -> Result<(), Error> {
        let attr = self.builder().own_attribute(attribute)?;
        self.change_attributes(call, index, |builder, old| builder.with_attribute(old, index, attr))
    }

    /// Takes the attributes of a kind from that place.
    ///
    /// # Errors
    /// If the instruction has no such place.
    pub fn remove_attribute(&mut self, call: InstId, index: AttrIndex, kind: AttrKind) -> Result<(), Error> {
        self.change_attributes(call, index, |builder, old| {
            Ok(builder.without_attribute(old, index, kind.word().as_bytes()))
        })
    }

    fn change_attributes(
        &mut self,
        call: InstId,
        index: AttrIndex,
        change: impl FnOnce(&mut Builder, ir::Attrs) -> Result<ir::Attrs, Error>,
    ) -> Result<(), Error> {
        let id = self.own(call)?;
        let (mut inst, parts) = (self.inner.inst(id), self.inner.parts(id));
        let no_place = || refusal(format!("the instruction has no place for attributes at {index:?}"));
        let call = parts.call().ok_or_else(no_place)?;
        let mut args = call.args.to_vec();
        match index {
            AttrIndex::Function => inst.attrs = change(&mut self.builder(), inst.attrs)?,
            AttrIndex::Result => inst.set_result_attrs(change(&mut self.builder(), inst.result_attrs())?),
            AttrIndex::Param(position) => {
                let argument = args.get_mut(position).ok_or_else(no_place)?;
                argument.attrs = change(&mut self.builder(), argument.attrs)?;
            }
        }
        let view = ir::View::Call(ir::Call { args: &args, ..call });
        let attachments = self.inner.function().attachments(&inst).to_vec();
        let inst = self.inner.detached(inst, view, &attachments);
        self.commit(id, inst)?;
        self.inner.replace(id, view);
        Ok(())
    }

    /// Puts `new` wherever the parameter or the result `old` is used, in debug info too.
    ///
    /// # Errors
    /// If `old` is neither, or if the two have different types.
    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) -> Result<(), Error> {
        let (old, new) = (self.own_value(old)?, self.own_value(new)?);
        let Some(local) = old
            .value
            .as_local()
            .filter(|_| old.ty == new.ty && old.ty != Some(ir::TypeId::LABEL))
        else {
            return Err(refusal(
                "only a parameter or a result can be replaced, and only by a value of its type".to_owned(),
            ));
        };
        self.inner.replace_uses(local, new.value);
        Ok(())
    }

    /// A value that stands for one which is not inserted yet. [`Editor::replace_uses`] must take it away before the editor closes.
    pub fn placeholder(&mut self, ty: TypeId) -> Result<ValueId, Error> {
        let (ty, local) = (ty.find_in(self.inner.module)?, self.inner.new_local());
        Ok(self.give_local(local, ty))
    }

    /// Takes out an instruction. By the time that the editor closes, no code may use its result. Debug info then lets go of it.
    pub fn remove(&mut self, id: InstId) -> Result<(), Error> {
        let id = self.own(id)?;
        self.inner.remove(id);
        self.removed.insert(id);
        Ok(())
    }
}
