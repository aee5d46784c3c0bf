//! The one editor of function bodies.
//!
//! While it is open, the instructions are a linked list, so an [`InstId`] stays valid and each edit costs what it
//! touches. Closing it lays them out flat again.

use super::{
    Attachment, Call, Copier, Detail, Field, Function, Id, Inst, InstId, LocalId, Mention, Mentions, Module, Opcode,
    Operand, Qualifiers, Span, SymbolId, TypeId, Value, View, Visit, VisitMut,
};
use crate::llvm::{DebugNode, MetadataKind};

use crate::collections::HashMap;

pub struct Editor<'m> {
    /// The function that is edited looks like a declaration in here.
    pub module: &'m mut Module,
    pub symbol: SymbolId,
    function: Function,
    /// By [`InstId`]. Empty until the order first changes.
    links: Vec<Links>,
    /// For each local, the entries of the operand table that mention it. Made when first needed.
    uses: Option<Vec<Vec<usize>>>,
    /// For each block, the entries of the operand table where a `phi` names it. Made when first needed.
    phi_sources: Option<HashMap<LocalId, Vec<usize>>>,
    place: InsertPoint,
    /// The local that the next new instruction is to define.
    next_result: Option<LocalId>,
}

#[derive(Clone, Copy)]
struct Links {
    previous: Option<InstId>,
    next: Option<InstId>,
}

/// Where new instructions go.
#[derive(Clone, Copy)]
struct InsertPoint {
    /// `None` for right ahead of `like`. Finding that place needs the links, which an edit in place can do without.
    after: Option<InstId>,
    /// The instruction whose line and debug location they get.
    like: InstId,
}

impl Module {
    /// Lets `edit` work on a function, defined or declared. Any other symbol gives `None`.
    pub fn edit<T>(&mut self, symbol: SymbolId, edit: impl FnOnce(&mut Editor) -> T) -> Option<T> {
        let function = std::mem::take(self.symbols[symbol].function_mut()?);
        let place = InsertPoint {
            after: Some(InstId::ENTRY),
            like: InstId::ENTRY,
        };
        let mut editor = Editor {
            module: self,
            symbol,
            function,
            links: Vec::new(),
            uses: None,
            phi_sources: None,
            place,
            next_result: None,
        };
        let result = edit(&mut editor);
        if !editor.links.is_empty() {
            // A use-list order is wrong once an instruction has come or gone.
            let in_order = editor.ids().into_iter().map(|id| editor.function[id]);
            editor.function.insts = in_order.filter(|inst| inst.opcode != Opcode::UseListOrder).collect();
        }
        let function = editor.function;
        *self.symbols[symbol].function_mut()? = function;
        Some(result)
    }
}

// Looking.
impl Editor<'_> {
    /// The function's tables. Its `insts` are in order only until something is inserted or removed.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// The function's tables, and the module to make constants in.
    pub fn module_and_function(&mut self) -> (&mut Module, &Function) {
        (self.module, &self.function)
    }

    /// The instructions and labels that there are now, in order.
    pub fn ids(&self) -> Vec<InstId> {
        if self.links.is_empty() {
            return (0..self.function.insts.len()).map(InstId::from_index).collect();
        }
        std::iter::successors(Some(InstId::ENTRY), |id| self.links[id.index()].next).collect()
    }

    pub fn inst(&self, id: InstId) -> Inst {
        self.function[id]
    }

    pub fn view(&self, id: InstId) -> View<'_> {
        self.function.view(&self.function[id])
    }

    /// A copy of an instruction's parts, to look at while editing.
    pub fn parts(&self, id: InstId) -> OwnedView {
        let inst = &self.function[id];
        OwnedView {
            opcode: inst.opcode,
            detail: inst.detail,
            ty: inst.ty,
            operands: self.function.operands(inst).to_vec(),
        }
    }

    pub fn next(&self, id: InstId) -> Option<InstId> {
        match self.links.get(id.index()) {
            Some(links) => links.next,
            None => (id.index() + 1 < self.function.insts.len()).then(|| InstId::from_index(id.index() + 1)),
        }
    }
}

/// The parts of an instruction, apart from its function.
pub struct OwnedView {
    opcode: Opcode,
    detail: Detail,
    ty: Option<TypeId>,
    operands: Vec<Operand>,
}

impl OwnedView {
    pub fn view(&self) -> View<'_> {
        View::new(self.opcode, self.detail, self.ty, &self.operands)
    }

    pub fn call(&self) -> Option<Call<'_>> {
        if let View::Call(call) = self.view() {
            Some(call)
        } else {
            None
        }
    }
}

// Inserting and removing.
impl Editor<'_> {
    /// Makes new instructions go ahead of `id`, which is not the entry's label, with its debug location.
    pub fn before(&mut self, id: InstId) -> &mut Self {
        self.place = InsertPoint { after: None, like: id };
        self
    }

    /// Makes new instructions follow `id`, with its debug location.
    pub fn after(&mut self, id: InstId) -> &mut Self {
        self.place = InsertPoint {
            after: Some(id),
            like: id,
        };
        self
    }

    /// Makes the next new instruction define `local`, whose old definition must be given up.
    pub fn defining(&mut self, local: LocalId) -> &mut Self {
        self.next_result = Some(local);
        self
    }

    /// Inserts an instruction that has no flags, and returns its result.
    pub fn insert(&mut self, view: View) -> Operand {
        self.insert_with(view, Qualifiers::default())
    }

    /// Inserts a load, a store or a stack slot.
    pub fn insert_aligned(&mut self, view: View, align: u64) -> Operand {
        self.insert_with(view, Qualifiers::aligned(align))
    }

    pub fn insert_with(&mut self, view: View, qualifiers: Qualifiers) -> Operand {
        // In an ill-typed function a result may have no type. It is still a result.
        let ty = self
            .module
            .result_type(view)
            .map_or(TypeId::I8, |ty| ty.intern(&mut self.module.pools));
        let result = match self.next_result.take() {
            None if ty != TypeId::VOID => Some(self.new_local()),
            chosen => chosen,
        };
        let (like, location) = (self.function[self.place.like], self.location_of_place());
        let attachments = self.function.add_attachments(location.as_slice());
        let mut inst = Inst {
            result,
            attachments,
            ..Inst::new(Opcode::Unreachable, like.line)
        };
        inst.set_qualifiers(qualifiers);
        let id = self.link_new(inst);
        self.replace(id, view);
        Operand::typed(ty, result.map_or(Value::Nothing, Value::Local))
    }

    /// The `!dbg` that new instructions get.
    pub fn location_of_place(&self) -> Option<Attachment> {
        let mut attachments = self
            .function
            .attachments(&self.function[self.place.like])
            .iter()
            .copied();
        attachments.find(|attached| attached.is(&self.module.pools, MetadataKind::Dbg))
    }

    /// `inst` with these parts and attachments, as it would be. It is in no block, so it can be checked before it is inserted.
    pub fn detached(&mut self, inst: Inst, view: View, attachments: &[Attachment]) -> Inst {
        let start = self.function.operands.len();
        let (opcode, ty) = view.flatten(&mut self.function.operands);
        Inst {
            opcode,
            ty,
            operands: Span::new(start..self.function.operands.len()),
            attachments: self.function.add_attachments(attachments),
            detail: view.detail().unwrap_or(inst.detail),
            ..inst
        }
    }

    pub fn add_attachments(&mut self, attachments: &[Attachment]) -> Span {
        self.function.add_attachments(attachments)
    }

    /// Gives a local a name that no other has.
    pub fn set_name(&mut self, local: LocalId, name: super::Str) {
        self.function.locals[local.index()] = super::Name::Named(name);
    }

    /// Inserts a call of a function, with that function's calling convention.
    pub fn insert_call(&mut self, callee: SymbolId, args: &[Operand]) -> Operand {
        let symbol = &self.module.symbols[callee];
        let (ty, convention) = (self.module.stated_call_type(symbol.ty), symbol.modifiers.convention);
        let unknown_convention = self.module.pools.unknown_convention(symbol.result_attrs);
        let detail = Detail::Call {
            convention,
            result_attrs: self.module.pools.list(unknown_convention.as_slice()),
        };
        let call = View::Call(Call::new(ty, Value::Symbol(callee), args));
        self.insert_with(
            call,
            Qualifiers {
                detail,
                ..Qualifiers::default()
            },
        )
    }

    /// Inserts an instruction that keeps its own result, flags and metadata. Its parts must belong to this function.
    pub fn insert_whole(&mut self, inst: Inst, view: View, attachments: &[Attachment]) -> InstId {
        let attachments = self.function.add_attachments(attachments);
        let id = self.link_new(Inst { attachments, ..inst });
        self.replace(id, view);
        id
    }

    /// Moves an instruction, which is not the entry's label, to where new ones go.
    pub fn move_here(&mut self, id: InstId) {
        self.remove(id);
        self.link(id);
    }

    /// Takes out an instruction, which is not the entry's label. Its result must get no more uses, or another definition.
    pub fn remove(&mut self, id: InstId) {
        self.link_all();
        self.place.after = Some(self.predecessor_of_place());
        let Links {
            previous: Some(previous),
            next,
        } = self.links[id.index()]
        else {
            return;
        };
        self.links[previous.index()].next = next;
        if let Some(next) = next {
            self.links[next.index()].previous = Some(previous);
        }
        self.links[id.index()].previous = None;
        if self.place.after == Some(id) {
            self.place.after = Some(previous);
        }
    }

    /// Inserts the label of a new block. What stands before it must end in a terminator when the editor closes.
    pub fn start_block(&mut self, label: LocalId) -> InstId {
        // LLVM 7 and 8 take no number for a label, and a module with typed pointers may be meant for them.
        let may_number = self.module.dialect.has_opaque_pointers() || *self.module.dialect.releases().start() >= 9;
        let is_written = may_number || self.function.locals[label.index()].as_str().is_some();
        let opcode = if is_written {
            Opcode::Label
        } else {
            Opcode::ImplicitLabel
        };
        self.link_new(Inst {
            result: Some(label),
            ..Inst::new(opcode, self.function[self.place.like].line)
        })
    }

    /// Like [`Self::start_block`], after `last`. New instructions go where they went before.
    pub fn start_block_after(&mut self, last: InstId, label: LocalId) -> InstId {
        let place = self.place;
        let id = self.after(last).start_block(label);
        self.place = place;
        id
    }

    /// The label of the block that an instruction is in.
    pub fn block_of(&self, mut id: InstId) -> LocalId {
        loop {
            match self.function[id] {
                Inst {
                    opcode,
                    result: Some(label),
                    ..
                } if opcode.is_label() => return label,
                _ if self.links.is_empty() => id = InstId::from_index(id.index() - 1),
                _ => id = self.links[id.index()].previous.unwrap_or(InstId::ENTRY),
            }
        }
    }

    /// Makes `id` the first instruction of a new block, whose label it returns. New instructions then go to the end
    /// of the old block, which needs a terminator.
    pub fn split_block(&mut self, id: InstId) -> LocalId {
        let (old, new) = (self.block_of(id), self.new_local());
        let label = self.before(id).start_block(new);
        self.place = InsertPoint {
            after: self.links[label.index()].previous,
            like: id,
        };
        if self.phi_sources.is_none() {
            self.phi_sources = Some(HashMap::default());
            self.ids().into_iter().for_each(|id| self.note_phi_sources(id));
        }
        // The terminator is in the new block now.
        for entry in self
            .phi_sources
            .as_mut()
            .and_then(|sources| sources.remove(&old))
            .unwrap_or_default()
        {
            self.function.operands[entry].value = Value::Local(new);
            self.phi_sources
                .get_or_insert_default()
                .entry(new)
                .or_default()
                .push(entry);
            self.note_uses(entry);
        }
        new
    }

    fn note_phi_sources(&mut self, id: InstId) {
        let (
            Some(sources),
            Inst {
                opcode: Opcode::Phi,
                operands,
                ..
            },
        ) = (&mut self.phi_sources, self.function[id])
        else {
            return;
        };
        for entry in operands.range().skip(1).step_by(2) {
            if let Value::Local(block) = self.function.operands[entry].value {
                sources.entry(block).or_default().push(entry);
            }
        }
    }

    pub fn new_local(&mut self) -> LocalId {
        self.function.new_local()
    }

    /// A new local that takes the name of `old`.
    pub fn new_local_named_as(&mut self, old: LocalId) -> LocalId {
        let new = self.new_local();
        self.function.locals.swap(old.index(), new.index());
        new
    }

    fn link_all(&mut self) {
        let count = self.function.insts.len();
        for index in self.links.len()..count {
            let next = (index + 1 < count).then(|| InstId::from_index(index + 1));
            self.links.push(Links {
                previous: index.checked_sub(1).map(InstId::from_index),
                next,
            });
        }
    }

    fn link_new(&mut self, inst: Inst) -> InstId {
        self.link_all();
        let id = InstId::from_index(self.links.len());
        self.links.push(Links {
            previous: None,
            next: None,
        });
        self.function.insts.push(inst);
        self.link(id);
        id
    }

    fn link(&mut self, id: InstId) {
        let previous = self.predecessor_of_place();
        let next = self.links[previous.index()].next.replace(id);
        if let Some(next) = next {
            self.links[next.index()].previous = Some(id);
        }
        self.links[id.index()] = Links {
            previous: Some(previous),
            next,
        };
        self.place.after = Some(id);
    }

    /// The instruction that the next new one follows. The links must exist.
    fn predecessor_of_place(&self) -> InstId {
        self.place
            .after
            .or(self.links[self.place.like.index()].previous)
            .unwrap_or(InstId::ENTRY)
    }
}

// Changing what is there.
impl Editor<'_> {
    /// For an instruction's result and qualifiers. Its other parts change through [`Self::replace`].
    pub fn inst_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.function.insts[id.index()]
    }

    pub fn params_mut(&mut self) -> &mut Vec<super::Param> {
        &mut self.function.params
    }

    /// Gives an instruction other parts. Its result, flags and metadata stay.
    pub fn replace(&mut self, id: InstId, view: View) {
        let start = self.function.operands.len();
        let (opcode, ty) = view.flatten(&mut self.function.operands);
        let operands = Span::new(start..self.function.operands.len());
        let old = self.inst(id);
        *self.inst_mut(id) = Inst {
            opcode,
            ty,
            operands,
            detail: view.detail().unwrap_or(old.detail),
            ..old
        };
        self.note_phi_sources(id);
        operands.range().for_each(|entry| self.note_uses(entry));
    }

    /// Makes a call go elsewhere.
    pub fn set_callee(&mut self, id: InstId, callee: Value) {
        if let Some(call) = self.parts(id).call() {
            self.replace(id, View::Call(Call { callee, ..call }));
        }
    }

    /// Puts `new`, which has the same type, wherever `old` is used, in debug info too. For a label, use
    /// [`Self::rename_phi_sources`].
    pub fn replace_uses(&mut self, old: LocalId, new: Value) {
        if self.uses.is_none() {
            self.uses = Some(Vec::new());
            for id in self.ids() {
                self.function[id]
                    .operands
                    .range()
                    .for_each(|entry| self.note_uses(entry));
            }
        }
        let entries = self
            .uses
            .as_mut()
            .and_then(|uses| uses.get_mut(old.index()))
            .map(std::mem::take);
        for entry in entries.unwrap_or_default() {
            let mapping = |value: Value| if value == Value::Local(old) { new } else { value };
            Copier::within(&mut self.module.pools, mapping).value(&mut self.function.operands[entry].value);
            if let (Some(uses), Value::Local(new)) = (&mut self.uses, new) {
                uses.resize(uses.len().max(new.index() + 1), Vec::new());
                uses[new.index()].push(entry);
            }
        }
    }

    fn note_uses(&mut self, entry: usize) {
        let Some(uses) = &mut self.uses else { return };
        uses.resize(self.function.locals.len(), Vec::new());
        let found = |mention: Mention| {
            if let Mention::Local(local) | Mention::LocalInMetadata(local) = mention {
                uses[local.index()].push(entry);
            }
        };
        Mentions::new(&self.module.pools, found).value(&self.function.operands[entry].value);
    }

    /// Applies a mapping to all of the function.
    pub fn rewrite(&mut self, mapping: impl super::Mapping) {
        Copier::within(&mut self.module.pools, mapping).function(&mut self.function);
        self.uses = None;
        self.phi_sources = None;
    }

    /// Makes phis name other blocks, where `new_label` gives one.
    pub fn rename_phi_sources(&mut self, new_label: impl Fn(LocalId) -> Option<Value>) {
        for id in self.ids() {
            let Inst {
                opcode: Opcode::Phi,
                operands,
                ..
            } = self.function[id]
            else {
                continue;
            };
            for [_, source] in self.function.operands[operands.range()].as_chunks_mut().0 {
                source.value = source.value.as_local().and_then(&new_label).unwrap_or(source.value);
            }
        }
        self.uses = None;
        self.phi_sources = None;
    }

    /// Applies a mapping of locals to every operand, in debug info too.
    pub fn rewrite_locals(&mut self, mapping: impl super::Mapping) {
        let ids = self.ids();
        let mut copier = Copier::within(&mut self.module.pools, mapping);
        for id in ids {
            let entries = self.function[id].operands.range();
            self.function.operands[entries]
                .iter_mut()
                .for_each(|operand| copier.value(&mut operand.value));
        }
        self.uses = None;
        self.phi_sources = None;
    }

    /// Applies a mapping to the operands and the metadata of one instruction.
    pub fn rewrite_inst(&mut self, id: InstId, mapping: impl super::Mapping) {
        self.phi_sources = None;
        let Inst {
            operands, attachments, ..
        } = self.inst(id);
        let mut copier = Copier::within(&mut self.module.pools, mapping);
        self.function.operands[operands.range()]
            .iter_mut()
            .for_each(|operand| copier.operand(operand));
        self.function.attachments[attachments.range()]
            .iter_mut()
            .for_each(|attached| copier.attachment(attached));
        operands.range().for_each(|entry| self.note_uses(entry));
    }

    /// Takes these kinds of metadata from an instruction.
    pub fn detach(&mut self, id: InstId, kinds: &[MetadataKind]) {
        let mut attachments = self.function.attachments(&self.function[id]).to_vec();
        attachments.retain(|attached| !kinds.iter().any(|&kind| attached.is(&self.module.pools, kind)));
        if attachments.len() < self.function[id].attachments.range().len() {
            self.inst_mut(id).attachments = self.function.add_attachments(&attachments);
        }
    }

    /// Applies [`Self::require_location`] to each call of a function that has debug info.
    pub fn require_call_locations(&mut self) {
        let has_debug_info = |module: &Module, id: SymbolId| {
            module
                .attachment(&module.symbols[id].attachments, MetadataKind::Dbg)
                .is_some()
        };
        if !has_debug_info(self.module, self.symbol) {
            return;
        }
        for id in self.ids() {
            if let View::Call(Call {
                callee: Value::Symbol(callee),
                ..
            }) = self.view(id)
                && has_debug_info(self.module, callee)
            {
                self.require_location(id);
            }
        }
    }

    /// Gives a call the location "no line" if it has none. With debug info, a call that may be inlined needs one.
    pub fn require_location(&mut self, id: InstId) {
        let mut attachments = self.function.attachments(&self.function[id]).to_vec();
        let module = &mut *self.module;
        let Some(scope) = module.attachment(&module.symbols[self.symbol].attachments, MetadataKind::Dbg) else {
            return;
        };
        if module.attachment(&attachments, MetadataKind::Dbg).is_none() {
            let fields = [
                Field::named(module.pools.str("line"), Value::Int(0)),
                Field::named(module.pools.str("scope"), scope),
            ];
            let node = module.add_node(Some(DebugNode::Location), &fields);
            attachments.insert(
                0,
                Attachment {
                    kind: module.pools.str(MetadataKind::Dbg),
                    node,
                },
            );
            self.inst_mut(id).attachments = self.function.add_attachments(&attachments);
        }
    }
}
