//! The editor of one function, with what a rewrite needs beside it: the target, and calls of intrinsics by name.

use crate::collections::HashMap;
use crate::gpu::families::Family;
use crate::ir::{
    Attachment, Attr, AttrKind, Attrs, Call, CallingConv, Constant, Definitions, Editor, Flag, Flags, Id, Inst, InstId,
    Keyword, LocalId, MemoryEffects, ModRef, Module, Opcode, Operand, Pools, Qualifiers, SymbolId, Type, TypeId, Value,
    View,
};
use crate::llvm::intrinsics::Intrinsic;
use std::ops::{Deref, DerefMut};

/// The longest vector that is taken apart. A short type can state any length, and each lane costs instructions.
const MOST_LANES: u64 = 1 << 12;

/// What an instruction without a result gives.
pub const NOTHING: Operand = Operand {
    ty: None,
    attrs: Attrs::EMPTY,
    value: Value::Nothing,
};

pub struct Builder<'e, 'm> {
    pub editor: &'e mut Editor<'m>,
    pub release: u8,
    pub family: &'static Family,
    /// How many instructions the function had at the last [`Self::move_before`]. Those past it are new.
    old_count: usize,
    /// The instruction that new ones go ahead of.
    pub(super) place: InstId,
    /// Where the locals were defined when [`Self::frozen`] first asked.
    pub(super) definitions: Option<Definitions>,
    new_attachments: Vec<(InstId, Attachment)>,
}

impl<'m> Deref for Builder<'_, 'm> {
    type Target = Editor<'m>;

    fn deref(&self) -> &Editor<'m> {
        self.editor
    }
}

impl<'m> DerefMut for Builder<'_, 'm> {
    fn deref_mut(&mut self) -> &mut Editor<'m> {
        self.editor
    }
}

impl<'e, 'm> Builder<'e, 'm> {
    pub fn new(editor: &'e mut Editor<'m>, release: u8, family: &'static Family) -> Self {
        Self {
            editor,
            release,
            family,
            old_count: 0,
            place: InstId::ENTRY,
            definitions: None,
            new_attachments: Vec::new(),
        }
    }

    pub fn module(&mut self) -> &mut Module {
        self.editor.module
    }

    pub fn pools(&mut self) -> &mut Pools {
        &mut self.editor.module.pools
    }

    pub fn move_before(&mut self, id: InstId) {
        self.old_count = self.editor.function().insts.len();
        self.place = id;
        self.editor.before(id);
    }

    /// Removes an instruction, whose uses get `value`.
    pub fn replace_with(&mut self, id: InstId, value: Operand) {
        if let Some(result) = self.editor.inst(id).result {
            let newest = self.newest();
            let is_new = newest.index() >= self.old_count;
            if is_new && self.editor.inst(newest).result.map(Value::Local) == Some(value.value) {
                // This keeps the name, and needs no list of uses.
                self.editor.inst_mut(newest).result = Some(result);
            } else if value.value == Value::Local(result) {
                // Only unreachable code can be its own operand.
                self.editor.replace_uses(result, Value::Keyword(Keyword::Undef));
            } else {
                self.editor.replace_uses(result, value.value);
            }
        }
        self.editor.remove(id);
    }

    /// The length of a vector that is short enough to take apart.
    pub fn lane_count(&mut self, ty: TypeId) -> Option<i32> {
        let lanes = self.pools().lanes(ty)?;
        (!lanes.scalable && lanes.len <= MOST_LANES).then_some(lanes.len as i32)
    }

    /// What `scalar` makes of each lane of the arguments. An argument that is no vector goes to all lanes.
    pub fn for_each_lane(
        &mut self,
        result: TypeId,
        args: &[Operand],
        mut scalar: impl FnMut(&mut Self, &[Operand]) -> Option<Operand>,
    ) -> Option<Operand> {
        if self.pools().lanes(result).is_none() {
            return scalar(self, args);
        }
        let mut vector = undefined(result);
        for index in 0..self.lane_count(result)? {
            let mut lanes = args.to_vec();
            for arg in &mut lanes {
                if self.pools().lanes(arg.value_type()).is_some() {
                    *arg = self.extract_element(*arg, index);
                }
            }
            let element = scalar(self, &lanes)?;
            vector = self.insert(View::InsertElement {
                vector,
                element,
                index: int32(index),
            });
        }
        Some(vector)
    }

    /// Adds empty metadata of a kind to an instruction that has a result.
    pub fn attach_empty_node(&mut self, id: InstId, kind: impl AsRef<[u8]>) {
        let node = self.module().add_tuple(&[]);
        let attachment = Attachment {
            kind: self.pools().str(kind),
            node,
        };
        self.new_attachments.push((id, attachment));
    }

    /// The metadata that is yet to be attached, by the result of its instruction.
    pub fn into_attachments(self) -> HashMap<LocalId, Vec<Attachment>> {
        let mut new_attachments: HashMap<LocalId, Vec<Attachment>> = HashMap::default();
        for (id, attachment) in self.new_attachments {
            if let Some(result) = self.editor.inst(id).result {
                new_attachments.entry(result).or_default().push(attachment);
            }
        }
        new_attachments
    }
}

// Calls.
impl Builder<'_, '_> {
    /// The function of that name, which is declared if need be. Returns `None` if it exists with another signature.
    pub fn declare(&mut self, name: &[u8], result: TypeId, args: &[Operand]) -> Option<SymbolId> {
        let params: Vec<TypeId> = args.iter().map(|arg| arg.value_type()).collect();
        let own = self.editor.symbol;
        let module = self.module();
        let signature = module.function_type(result, &params, false);
        let id = module.declare(name, signature, CallingConv::C, module.symbols[own].line);
        (module.symbols[id].ty == signature).then_some(id)
    }

    /// Calls a function by its whole name. The arguments keep their attributes.
    pub fn call_named(&mut self, name: impl AsRef<[u8]>, result: TypeId, args: &[Operand]) -> Option<Operand> {
        let callee = self.declare(name.as_ref(), result, args)?;
        Some(self.editor.insert_call(callee, args))
    }

    /// Calls an intrinsic, with the suffix for the types that it is overloaded on.
    pub fn call(
        &mut self,
        intrinsic: Intrinsic,
        overloads: &[TypeId],
        result: TypeId,
        args: &[Operand],
    ) -> Option<Operand> {
        self.call_named(
            self.editor.module.intrinsic_name(intrinsic, overloads, self.release),
            result,
            args,
        )
    }

    /// Calls a function of the target's math library.
    pub fn call_library(&mut self, name: &[u8], result: TypeId, args: &[Operand]) -> Option<Operand> {
        let is_new = self.module().find_symbol(name).is_none();
        let callee = self.declare(name, result, args)?;
        // The library's own function may be written in terms of the intrinsic, and must not call itself.
        if callee == self.editor.symbol {
            return None;
        }
        if is_new {
            self.module().symbols[callee].modifiers.convention = self.family.library_convention;
        }
        let value = self.editor.insert_call(callee, args);
        self.editor.require_location(self.newest());
        Some(value)
    }

    /// The arguments of a call, with their attributes.
    pub fn args_of(&self, call: InstId) -> Vec<Operand> {
        self.editor
            .function()
            .call(&self.editor.inst(call))
            .map_or(Vec::new(), |call| call.args.to_vec())
    }

    /// Like [`Self::replace_with`], for a call. If one new call has taken its place, that gets its bundles, its attributes
    /// and its metadata. Of several, each that belongs to a target gets the bundles, which tell the threads that take part.
    pub fn replace_call(&mut self, id: InstId, value: Operand) {
        let (old, parts) = (self.editor.inst(id), self.editor.parts(id));
        let bundles = parts.call().map_or(&[][..], |call| call.rest);
        let new = (self.old_count..self.editor.function().insts.len()).map(InstId::from_index);
        let calls: Vec<InstId> = new
            .filter(|&new| self.editor.inst(new).opcode == Opcode::Call)
            .collect();
        for &new in &calls {
            let new_parts = self.editor.parts(new);
            let Some(call) = new_parts.call() else { continue };
            let is_generic = self
                .module()
                .callee_intrinsic(call.callee)
                .is_some_and(|it| it.target().is_none());
            let is_result = self
                .editor
                .inst(new)
                .result
                .map_or(old.result.is_none(), |result| Value::Local(result) == value.value);
            let is_same_job = calls.len() == 1 && (!is_generic || is_result);
            if is_same_job || !is_generic {
                self.editor.replace(new, View::Call(Call { rest: bundles, ..call }));
            }
            if is_same_job {
                self.inherit(new, old, is_result);
            }
        }
        self.replace_with(id, value);
    }

    /// Gives the call `new` what `old` said of itself. What it said of its result only holds for the same result.
    fn inherit(&mut self, new: InstId, old: Inst, has_same_result: bool) {
        let own = self.editor.inst(new).attrs;
        let attrs = self.pools().edited(own, |attrs, pools| {
            // Only a callee that is `speculatable` lets its calls say so.
            attrs.extend(pools[old.attrs].iter().filter(|attr| !attr.is(AttrKind::Speculatable)));
        });
        let keeps_location = self.editor.function().attachments(&old).is_empty();
        let inst = self.editor.inst_mut(new);
        inst.attrs = attrs;
        if has_same_result {
            inst.flags = old.flags;
            inst.set_result_attrs(old.result_attrs());
            if !keeps_location {
                inst.attachments = old.attachments;
            }
        }
    }

    /// Makes a call go to the intrinsic `name`, with other arguments. Its flags, bundles and metadata stay.
    pub fn redirect(&mut self, call: InstId, name: &[u8], result: TypeId, args: &[Operand]) -> Option<()> {
        let parts = self.editor.parts(call);
        let old = parts.call()?;
        let callee = self.declare(name, result, args)?;
        self.module().symbols[callee].properties = self.module().symbols[old.callee.as_symbol()?].properties;
        let new = Call {
            rest: old.rest,
            ..Call::new(result, Value::Symbol(callee), args)
        };
        self.editor.replace(call, View::Call(new));
        Some(())
    }

    /// Calls an intrinsic whose result and overload are the type of its first argument.
    pub fn math(&mut self, intrinsic: Intrinsic, args: &[Operand]) -> Option<Operand> {
        let ty = args.first()?.ty?;
        self.call(intrinsic, &[ty], ty, args)
    }

    /// Calls inline assembly that has side effects.
    pub fn asm(&mut self, text: &str, constraints: &str, result: TypeId, args: &[Operand]) -> Operand {
        let attrs = [AttrKind::Convergent, AttrKind::NoUnwind].map(Attr::Enum);
        self.call_asm(text, constraints, Flag::SideEffect.into(), &attrs, result, args)
    }

    /// Calls inline assembly that only computes its result, so that an optimizer may move or drop it.
    pub fn pure_asm(&mut self, text: &str, constraints: &str, result: TypeId, args: &[Operand]) -> Operand {
        let mut attrs = vec![Attr::Enum(AttrKind::NoUnwind)];
        attrs.extend(MemoryEffects::everywhere(ModRef::None).attrs_for(self.release));
        self.call_asm(text, constraints, Flags::NONE, &attrs, result, args)
    }

    fn call_asm(
        &mut self,
        text: &str,
        constraints: &str,
        flags: Flags,
        attrs: &[Attr],
        result: TypeId,
        args: &[Operand],
    ) -> Operand {
        let (text, constraints) = (self.pools().str(text), self.pools().str(constraints));
        let callee = self.pools().constant(Constant::Asm {
            flags,
            attrs: Attrs::EMPTY,
            text,
            constraints,
        });
        let qualifiers = Qualifiers {
            attrs: self.pools().list(attrs),
            ..Qualifiers::default()
        };
        self.insert_with(View::Call(Call::new(result, callee, args)), qualifiers)
    }
}

// Aggregates and branches.
impl Builder<'_, '_> {
    pub fn int_type(&mut self, width: u32) -> TypeId {
        self.pools().ty(Type::Int(width))
    }

    pub fn struct_type(&mut self, members: &[TypeId]) -> TypeId {
        let fields = self.pools().list(members);
        self.pools().ty(Type::Struct { fields, packed: false })
    }

    /// A struct, an array or a vector of these members.
    pub fn collect(&mut self, ty: TypeId, members: &[Operand]) -> Operand {
        let is_vector = self.pools().lanes(ty).is_some();
        let mut whole = undefined(ty);
        for (index, &element) in (0..).zip(members) {
            let indices = &[Operand::bare(Value::Int(index))];
            whole = self.insert(if is_vector {
                View::InsertElement {
                    vector: whole,
                    element,
                    index: int32(index),
                }
            } else {
                View::InsertValue {
                    aggregate: whole,
                    element,
                    indices,
                }
            });
        }
        whole
    }

    /// Branches ahead of `follower` to the first case whose condition holds, or else to one more case. `build` makes the code
    /// of the case with a number, in one block. Returns what the case that ran gave.
    pub fn choose(
        &mut self,
        follower: InstId,
        conditions: &[Operand],
        mut build: impl FnMut(&mut Self, usize) -> Option<Operand>,
    ) -> Option<Operand> {
        let mut block = self.editor.block_of(follower);
        let join = Operand::block(self.editor.split_block(follower));
        let mut incoming = Vec::new();
        for case in 0..=conditions.len() {
            let next = conditions.get(case).map(|&condition| {
                let next = self.editor.new_local();
                block = self.editor.new_local();
                self.insert(View::Branch {
                    condition,
                    then: Operand::block(block),
                    otherwise: Operand::block(next),
                });
                self.editor.start_block(block);
                next
            });
            incoming.push([build(self, case)?, Operand::bare(Value::Local(block))]);
            self.insert(View::Jump { target: join });
            if let Some(next) = next {
                self.editor.start_block(next);
                block = next;
            }
        }
        self.editor.before(follower);
        let ty = incoming[0][0].value_type();
        Some(self.insert(View::Phi {
            ty,
            incoming: &incoming,
        }))
    }
}

pub fn undefined(ty: TypeId) -> Operand {
    Operand::typed(ty, Value::Keyword(Keyword::Undef))
}

pub fn int32(number: i32) -> Operand {
    Operand::typed(TypeId::I32, Value::Int(number))
}

pub fn boolean(is_true: bool) -> Operand {
    Operand::typed(TypeId::I1, Value::boolean(is_true))
}
