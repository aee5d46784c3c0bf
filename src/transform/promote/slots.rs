//! Finds the slots that can be promoted, and all that touches them.

use crate::analysis::{Blocks, DominatorTree};
use crate::gpu::memory::{Builtin, builtin};
use crate::ir::{
    Constant, DebugKind, Function, Id, Inst, InstId, Mention, Mentions, Module, Opcode, Operand, Primitive, Type,
    TypeId, Value, View, Visit,
};

#[derive(Clone, Copy)]
pub enum Access {
    Load,
    Store(Operand),
    /// Debug info says that a variable lives in the slot.
    Declaration,
    /// The slot itself, another pointer to it, or a mark of its lifetime.
    Other,
}

#[derive(Clone)]
pub struct PromotableAlloca {
    pub allocated: TypeId,
    /// The type of its loads and stores, if it has any.
    pub ty: Option<TypeId>,
    /// The blocks that store to it.
    pub stored_in: Vec<usize>,
    /// The blocks that load from it before they store to it.
    pub loaded_first_in: Vec<usize>,
    /// The blocks of its first and its last access, in the order of the dominator tree.
    pub accessed_in: Option<(usize, usize)>,
    pub is_stored_first: bool,
    pub declarations: Vec<InstId>,
    escapes: bool,
}

pub struct Slots {
    pub all: Vec<PromotableAlloca>,
    /// By [`InstId`], with the slot's position in `all`.
    accesses: Vec<Option<(usize, Access)>>,
}

struct Search<'a> {
    module: &'a Module,
    function: &'a Function,
    slots: Slots,
    /// By [`crate::ir::LocalId`]: the slot that it points at.
    pointers: Vec<Option<usize>>,
}

impl Slots {
    pub fn find(module: &Module, function: &Function, blocks: &Blocks, tree: &DominatorTree) -> Self {
        let slots = Self {
            all: Vec::new(),
            accesses: vec![None; function.insts.len()],
        };
        let mut search = Search {
            module,
            function,
            slots,
            pointers: vec![None; function.locals.len()],
        };
        for &block in &tree.order {
            blocks.insts(block).for_each(|id| search.note_pointer(id, block));
        }
        for block in tree.all_blocks() {
            blocks.insts(block).for_each(|id| search.note_uses(id, block));
        }
        search.slots.without_escaping()
    }

    pub fn access(&self, id: InstId) -> Option<(usize, Access)> {
        self.accesses[id.index()]
    }

    fn without_escaping(self) -> Self {
        let (mut all, mut positions) = (Vec::new(), Vec::new());
        for slot in self.all {
            positions.push((!slot.escapes).then_some(all.len()));
            if !slot.escapes {
                all.push(slot);
            }
        }
        let renumber = |(slot, access): (usize, Access)| Some((positions[slot]?, access));
        Self {
            all,
            accesses: self
                .accesses
                .into_iter()
                .map(|found| found.and_then(renumber))
                .collect(),
        }
    }
}

impl Search<'_> {
    fn slot_at(&self, pointer: Value) -> Option<usize> {
        self.pointers[pointer.as_local()?.index()]
    }

    fn note_pointer(&mut self, id: InstId, block: usize) {
        let (pools, inst) = (&self.module.pools, &self.function[id]);
        let is_pointer = |ty: TypeId| matches!(pools[ty], Type::Pointer { .. });
        let slot = match self.function.view(inst) {
            View::Alloca { ty, count, .. } if block == 0 && inst.is_simple() => {
                let (stored_in, loaded_first_in, declarations) = Default::default();
                let escapes = count.is_some_and(|count| pools.as_int(count.value) != Some(1));
                self.slots.all.push(PromotableAlloca {
                    allocated: ty,
                    ty: None,
                    stored_in,
                    loaded_first_in,
                    accessed_in: None,
                    is_stored_first: false,
                    declarations,
                    escapes,
                });
                Some(self.slots.all.len() - 1)
            }
            View::Cast {
                opcode: Opcode::BitCast | Opcode::AddrSpaceCast,
                value,
                to,
            } if is_pointer(to) => self.slot_at(value.value),
            View::GetElementPtr { pointer, indices, .. } if indices.iter().all(|it| it.value == Value::Int(0)) => {
                self.slot_at(pointer.value)
            }
            _ => None,
        };
        if let (Some(slot), Some(result)) = (slot, inst.result) {
            self.pointers[result.index()] = Some(slot);
            self.slots.accesses[id.index()] = Some((slot, Access::Other));
        }
    }

    fn note_uses(&mut self, id: InstId, block: usize) {
        let (module, function, inst) = (self.module, self.function, &self.function[id]);
        if self.slots.accesses[id.index()].is_some() || inst.opcode == Opcode::UseListOrder {
            return;
        } else if let Some(kind) = module.debug_kind(function, inst) {
            if kind == DebugKind::Declare
                && let Some(slot) = self.described_slot(inst)
            {
                self.slots.all[slot].declarations.push(id);
                self.slots.accesses[id.index()] = Some((slot, Access::Declaration));
            }
            return;
        }
        match function.view(inst) {
            View::Load { ty, pointer } if inst.is_simple() => self.note_access(id, block, pointer, ty, Access::Load),
            View::Store { value, pointer } if inst.is_simple() => {
                self.note_access(id, block, pointer, value.value_type(), Access::Store(value));
                self.note_escapes(&[value]);
            }
            View::Call(call)
                if call.opcode == Opcode::Call && builtin(module, call.callee) == Some(Builtin::Lifetime) =>
            {
                let slot = call.args.last().and_then(|pointer| self.slot_at(pointer.value));
                self.slots.accesses[id.index()] = slot.map(|slot| (slot, Access::Other));
            }
            _ => self.note_escapes(function.operands(inst)),
        }
    }

    fn described_slot(&self, inst: &Inst) -> Option<usize> {
        let [address, ..] = super::debug::operands(self.function, inst) else {
            return None;
        };
        let Constant::AsMetadata(pointer) = self.module.pools.as_constant(address.value)? else {
            return None;
        };
        self.slot_at(pointer.value)
    }

    fn note_access(&mut self, id: InstId, block: usize, pointer: Operand, ty: TypeId, access: Access) {
        let Some(position) = self.slot_at(pointer.value) else {
            return;
        };
        self.slots.accesses[id.index()] = Some((position, access));
        let slot = &mut self.slots.all[position];
        // A tile register can be neither undefined nor chosen by a phi.
        slot.escapes |= *slot.ty.get_or_insert(ty) != ty || self.module.pools[ty] == Type::Primitive(Primitive::X86Amx);
        let is_store = matches!(access, Access::Store(_));
        if slot.stored_in.last() != Some(&block) {
            let accessing = if is_store {
                &mut slot.stored_in
            } else {
                &mut slot.loaded_first_in
            };
            if accessing.last() != Some(&block) {
                accessing.push(block);
            }
        }
        slot.is_stored_first |= is_store && slot.accessed_in.is_none();
        slot.accessed_in.get_or_insert((block, block)).1 = block;
    }

    fn note_escapes(&mut self, operands: &[Operand]) {
        let found = |mention: Mention| {
            if let Mention::Local(local) | Mention::LocalInMetadata(local) = mention
                && let Some(slot) = self.pointers[local.index()]
            {
                self.slots.all[slot].escapes = true;
            }
        };
        let mut mentions = Mentions::new(&self.module.pools, found);
        operands.iter().for_each(|operand| mentions.value(&operand.value));
    }
}
