//! Short ways to write the code that stands in for a newer instruction or intrinsic. All of it is in LLVM 7.

use super::intrinsics::names::full_name;
use crate::collections::HashMap;
use crate::gpu::targets::Target;
use crate::ir::{
    AddrSpace, Attachment, Attrs, Call, Constant, Editor, Float, Id, InstId, Keyword, LocalId, Module, Opcode, Operand,
    Pools, Primitive, SymbolId, Type, TypeId, Value, View,
};

/// The longest vector that is taken apart. A type only claims its length.
const MOST_LANES: u64 = 1 << 12;

/// What an instruction without a result gives.
pub const NOTHING: Operand = Operand { ty: None, attrs: Attrs::EMPTY, value: Value::Nothing };

pub struct Builder<'e, 'm> {
    pub editor: &'e mut Editor<'m>,
    pub release: u8,
    pub target: Target,
    /// The instruction that new ones go ahead of. The editor hears of it only when one is made, since most edits
    /// change an instruction in place, and need no list.
    pending_place: Option<InstId>,
    /// How many instructions the function had when the place was set.
    old_count: usize,
    marks: Vec<(InstId, Attachment)>,
}

// Places and instructions.
impl<'e, 'm> Builder<'e, 'm> {
    pub fn new(editor: &'e mut Editor<'m>, release: u8, target: Target) -> Self {
        Self { editor, release, target, pending_place: None, old_count: 0, marks: Vec::new() }
    }

    pub fn module(&mut self) -> &mut Module {
        self.editor.module
    }

    pub fn pools(&mut self) -> &mut Pools {
        &mut self.editor.module.pools
    }

    pub fn move_before(&mut self, id: InstId) {
        (self.pending_place, self.old_count) = (Some(id), self.editor.function().insts.len());
    }

    /// The editor, at the builder's place.
    pub fn placed(&mut self) -> &mut Editor<'m> {
        if let Some(id) = self.pending_place.take() {
            self.editor.before(id);
        }
        self.editor
    }

    pub fn insert(&mut self, view: View) -> Operand {
        self.placed().insert(view)
    }

    pub fn insert_with(&mut self, view: View, flags: Attrs, suffix: Attrs) -> Operand {
        self.placed().insert_with(view, flags, suffix)
    }

    /// The instruction that was inserted last.
    pub fn newest(&self) -> InstId {
        InstId::from_index(self.editor.function().insts.len() - 1)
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

    pub fn words(&mut self, words: &[&str]) -> Attrs {
        let words: Vec<_> = words.iter().map(|word| self.pools().word(word)).collect();
        self.pools().list(&words)
    }

    pub fn binary(&mut self, opcode: Opcode, left: Operand, right: Operand) -> Operand {
        self.insert(View::Binary { opcode, left, right })
    }

    /// An operation whose second operand is a number.
    pub fn with_number(&mut self, opcode: Opcode, left: Operand, number: i128) -> Operand {
        let right = self.int(left.value_type(), number);
        self.binary(opcode, left, right)
    }

    /// An `icmp` or an `fcmp`, as the operands' type asks.
    pub fn compare(&mut self, predicate: &str, left: Operand, right: Operand) -> Operand {
        let opcode = if self.pools().float_width(left.value_type()).is_some() { Opcode::FCmp } else { Opcode::ICmp };
        let predicate = self.pools().word(predicate);
        let flags = self.pools().list(&[predicate]);
        self.insert_with(View::Compare { opcode, left, right }, flags, Attrs::EMPTY)
    }

    pub fn compare_to(&mut self, predicate: &str, left: Operand, number: i128) -> Operand {
        let right = self.int(left.value_type(), number);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.insert(View::Select { condition, then, otherwise })
    }

    /// `left` if the comparison holds, and else `right`.
    pub fn pick(&mut self, predicate: &str, left: Operand, right: Operand) -> Operand {
        let holds = self.compare(predicate, left, right);
        self.select(holds, left, right)
    }

    /// A cast, unless the value has the type already.
    pub fn cast(&mut self, opcode: Opcode, value: Operand, to: TypeId) -> Operand {
        if value.ty == Some(to) { value.plain() } else { self.insert(View::Cast { opcode, value, to }) }
    }

    /// An integer in another width. `extension` is `sext` or `zext`.
    pub fn resize(&mut self, extension: Opcode, value: Operand, to: TypeId) -> Operand {
        let shrinks = self.pools().int_width(value.value_type()) > self.pools().int_width(to);
        self.cast(if shrinks { Opcode::Trunc } else { extension }, value, to)
    }

    /// The integers that hold the bits of some floats.
    pub fn bits_of(&mut self, float: Operand) -> Option<Operand> {
        let width = self.pools().float_width(float.value_type())?;
        let ty = self.with_scalar(float.value_type(), Type::Int(width));
        Some(self.cast(Opcode::BitCast, float, ty))
    }

    /// A struct of two values.
    pub fn pair(&mut self, ty: TypeId, members: [Operand; 2]) -> Operand {
        let mut aggregate = undefined(ty);
        for (index, element) in (0..).zip(members) {
            let indices = &[Operand::bare(Value::Int(index))];
            aggregate = self.insert(View::InsertValue { aggregate, element, indices });
        }
        aggregate
    }

    pub fn member(&mut self, aggregate: Operand, index: i32) -> Operand {
        self.insert(View::ExtractValue { aggregate, indices: &[Operand::bare(Value::Int(index))] })
    }

    /// The length of a vector that is short enough to take apart.
    pub fn lane_count(&mut self, ty: TypeId) -> Option<i32> {
        let lanes = self.pools().lanes(ty)?;
        (!lanes.scalable && lanes.len <= MOST_LANES).then_some(lanes.len as i32)
    }

    pub fn lane(&mut self, vector: Operand, index: i32) -> Operand {
        self.insert(View::ExtractElement { vector, index: int32(index) })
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
                    *arg = self.lane(*arg, index);
                }
            }
            let element = scalar(self, &lanes)?;
            vector = self.insert(View::InsertElement { vector, element, index: int32(index) });
        }
        Some(vector)
    }

    /// Adds empty metadata of a kind to an instruction that has a result.
    pub fn mark(&mut self, id: InstId, kind: &str) {
        let node = self.module().add_tuple(&[]);
        let attachment = Attachment { kind: self.pools().str(kind), node };
        self.marks.push((id, attachment));
    }

    /// The metadata that is yet to be attached, by the result of its instruction.
    pub fn into_marks(self) -> HashMap<LocalId, Vec<Attachment>> {
        let mut marks: HashMap<LocalId, Vec<Attachment>> = HashMap::default();
        for (id, attachment) in self.marks {
            if let Some(result) = self.editor.inst(id).result {
                marks.entry(result).or_default().push(attachment);
            }
        }
        marks
    }

    /// A pointer through which a `pointee` can be accessed.
    pub fn pointer_to(&mut self, pointee: TypeId, pointer: Operand, space: Option<AddrSpace>) -> Option<Operand> {
        let own_space = self.pools().pointer_space(pointer.value_type())?;
        let ty = self.module().pointer_to(pointee, space.unwrap_or(own_space));
        let keeps_space = space.is_none_or(|space| space == own_space);
        Some(self.cast(if keeps_space { Opcode::BitCast } else { Opcode::AddrSpaceCast }, pointer, ty))
    }
}

// Types, constants and calls.
impl Builder<'_, '_> {
    /// `scalar`, in a vector like `ty` if that is one.
    pub fn with_scalar(&mut self, ty: TypeId, scalar: Type) -> TypeId {
        let scalar = self.pools().ty(scalar);
        self.pools().lanes(ty).map_or(scalar, |lanes| self.pools().ty(lanes.of(scalar)))
    }

    /// A number in every lane of `ty`.
    fn repeated(&mut self, ty: TypeId, number: Value) -> Operand {
        let pools = self.pools();
        let element = Operand::typed(pools.scalar_of(ty), number);
        Operand::typed(ty, pools.lanes(ty).and_then(|lanes| pools.repeated(lanes.len, element)).unwrap_or(number))
    }

    /// The integer, or the vector of it, that has the low bits of `number`.
    pub fn int(&mut self, ty: TypeId, number: i128) -> Operand {
        let width = self.pools().int_width(ty).unwrap_or(i128::BITS);
        let number = self.pools().wrapped_int(width, number);
        self.repeated(ty, number)
    }

    pub fn format_of(&mut self, ty: TypeId) -> Option<Primitive> {
        let pools = self.pools();
        if let Type::Primitive(format) = pools[pools.scalar_of(ty)] { Some(format) } else { None }
    }

    pub fn float_from_bits(&mut self, ty: TypeId, bits: u128) -> Option<Operand> {
        let format = self.format_of(ty)?;
        let number = self.pools().float(Float { format, bits });
        Some(self.repeated(ty, number))
    }

    /// The float that is nearest to `number`, if its format is no wider than a double.
    pub fn float(&mut self, ty: TypeId, number: f64) -> Option<Operand> {
        let bits = Float::nearest(self.format_of(ty)?, number)?.bits;
        self.float_from_bits(ty, bits)
    }

    /// The function of that name, if it fits these types or can be declared with them.
    pub fn declare(&mut self, name: &[u8], result: TypeId, args: &[Operand]) -> Option<SymbolId> {
        let params: Vec<TypeId> = args.iter().map(|arg| arg.value_type()).collect();
        let own = self.editor.symbol;
        let module = self.module();
        let signature = module.function_type(result, &params, false);
        let id = module.declare(name, signature, None, module.symbols[own].line);
        (module.symbols[id].ty == signature).then_some(id)
    }

    /// Calls a function by its whole name. The arguments keep their attributes.
    pub fn call_named(&mut self, name: impl AsRef<[u8]>, result: TypeId, args: &[Operand]) -> Option<Operand> {
        let callee = self.declare(name.as_ref(), result, args)?;
        Some(self.placed().insert_call(callee, args))
    }

    /// Calls `llvm.BASE`, with the suffix for the types that it is overloaded on.
    pub fn call(&mut self, base: &str, overloads: &[TypeId], result: TypeId, args: &[Operand]) -> Option<Operand> {
        self.call_named(full_name(self.editor.module, base, overloads), result, args)
    }

    /// Calls a function of the target's math library.
    pub fn call_library(&mut self, name: &[u8], result: TypeId, args: &[Operand]) -> Option<Operand> {
        let is_new = self.module().find_symbol(name).is_none();
        // The library's own function may be written in terms of the intrinsic.
        let callee = self.declare(name, result, args).filter(|&callee| callee != self.editor.symbol)?;
        if is_new && self.target == Target::Spir {
            self.module().symbols[callee].modifiers = self.words(&["spir_func"]);
        }
        let value = self.placed().insert_call(callee, args);
        self.editor.require_location(self.newest());
        Some(value)
    }

    /// The arguments of a call, with their attributes.
    pub fn args_of(&self, call: InstId) -> Vec<Operand> {
        self.editor.function().call(&self.editor.inst(call)).map_or(Vec::new(), |call| call.args.to_vec())
    }

    /// Makes a call go to the intrinsic `name`, with other arguments. Its flags and metadata stay.
    pub fn redirect(&mut self, call: InstId, name: &[u8], result: TypeId, args: &[Operand]) -> Option<()> {
        let old = self.editor.function().call(&self.editor.inst(call))?.callee.as_symbol()?;
        let callee = self.declare(name, result, args)?;
        self.module().symbols[callee].properties = self.module().symbols[old].properties;
        self.editor.replace(call, View::Call(Call::new(result, Value::Symbol(callee), args)));
        Some(())
    }

    /// Calls an intrinsic whose result and overload are the type of its first argument.
    pub fn math(&mut self, base: &str, args: &[Operand]) -> Option<Operand> {
        let ty = args.first()?.ty?;
        self.call(base, &[ty], ty, args)
    }

    /// Calls inline assembly that has side effects.
    pub fn asm(&mut self, text: &str, constraints: &str, result: TypeId, args: &[Operand]) -> Operand {
        let flags = self.words(&["sideeffect"]);
        let (text, constraints) = (self.pools().str(text), self.pools().str(constraints));
        let callee = self.pools().constant(Constant::Asm { flags, text, constraints });
        let suffix = self.words(&["convergent", "nounwind"]);
        self.insert_with(View::Call(Call::new(result, callee, args)), Attrs::EMPTY, suffix)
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
