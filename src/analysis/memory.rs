//! What one function does to memory, given summaries of the functions that it calls.

use super::origins::{Origin, Origins};
use crate::collections::HashMap;
use crate::gpu::memory::{Builtin, builtin, can_point_at_stack};
use crate::ir::{
    Attr, AttrIndex, AttrKind, Attrs, Call, Function, Id, Inst, Layout, LocalId, MemoryEffects, Mention, Mentions,
    Module, Opcode, Operand, SymbolId, Type, TypeId, Value, View, Visit,
};

/// What is done through a pointer, by one instruction or by a whole function. The default is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub reads: bool,
    pub writes: bool,
    /// The pointer may be kept, compared or passed on where we cannot follow it.
    pub escapes: bool,
    /// A copy of the memory on the stack could not stand in for it: the access is volatile, atomic, of unknown
    /// extent, or through an address space that the stack is not in.
    pub needs_original: bool,
    /// How many bytes from the pointer on may be touched.
    pub extent: u64,
    /// The highest alignment that the accesses take the pointer to have.
    pub align: u64,
    /// How many bytes from the pointer on are certainly read, and written.
    pub surely_read: u64,
    pub surely_written: u64,
    /// Whether the reads come before any write of the same instruction or function that could affect them.
    pub reads_first: bool,
}

impl Usage {
    const ANYTHING: Self = Self {
        reads: true,
        writes: true,
        escapes: true,
        needs_original: true,
        extent: 0,
        align: 0,
        surely_read: 0,
        surely_written: 0,
        reads_first: false,
    };

    fn read(bytes: u64, align: u64) -> Self {
        Self {
            reads: true,
            extent: bytes,
            align,
            surely_read: bytes,
            reads_first: true,
            ..Self::default()
        }
    }

    fn write(bytes: u64, align: u64) -> Self {
        Self {
            writes: true,
            extent: bytes,
            align,
            surely_written: bytes,
            ..Self::default()
        }
    }

    fn escape() -> Self {
        Self {
            escapes: true,
            needs_original: true,
            ..Self::default()
        }
    }

    /// What either usage may do. Nothing is certain of the result.
    pub fn or(self, other: Self) -> Self {
        Self {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            escapes: self.escapes | other.escapes,
            needs_original: self.needs_original | other.needs_original,
            extent: self.extent.max(other.extent),
            align: self.align.max(other.align),
            ..Self::default()
        }
    }

    /// The usage as it looks from a pointer that lies `offset` bytes before the one that was used.
    fn seen_from_base(self, offset: Option<u64>) -> Self {
        match offset {
            Some(0) => self,
            // A copy is aligned at its start, so it can only honour an alignment that the offset has too.
            Some(offset) if offset % self.align.max(1) == 0 => Self {
                extent: self.extent.saturating_add(offset),
                surely_read: 0,
                surely_written: 0,
                ..self
            },
            _ => Self {
                needs_original: true,
                surely_read: 0,
                surely_written: 0,
                ..self
            },
        }
    }
}

/// What a function does, as its callers see it.
#[derive(Clone, Default)]
pub struct Summary {
    pub params: Vec<Usage>,
    /// What it does to memory that it does not reach through a parameter.
    pub elsewhere: Usage,
    /// Whether it may fail to return.
    pub may_stop: bool,
}

/// One access.
pub struct Effect {
    pub position: usize,
    /// The parameter or stack slot that the pointer is derived from; `None` for any other memory.
    pub base: Option<LocalId>,
    pub usage: Usage,
}

pub struct Effects {
    pub list: Vec<Effect>,
    /// For each instruction, whether the next may fail to run.
    pub may_stop: Vec<bool>,
    pub origins: Origins,
    /// Whether each local is a stack slot.
    pub is_slot: Vec<bool>,
}

struct Tracer<'a> {
    module: &'a Module,
    layout: &'a mut Layout,
    summaries: &'a HashMap<SymbolId, Summary>,
    function: &'a Function,
    is_param: Vec<bool>,
    position: usize,
    effects: Effects,
}

impl Effects {
    pub fn new(
        module: &Module,
        layout: &mut Layout,
        summaries: &HashMap<SymbolId, Summary>,
        function: &Function,
    ) -> Self {
        let (mut is_slot, mut is_param) = (vec![false; function.locals.len()], vec![false; function.locals.len()]);
        let slots = function
            .insts
            .iter()
            .filter(|inst| inst.opcode == Opcode::Alloca)
            .filter_map(|inst| inst.result);
        slots.for_each(|slot| is_slot[slot.index()] = true);
        function
            .params
            .iter()
            .for_each(|param| is_param[param.local.index()] = true);
        let origins = Origins::new(module, layout, function);
        let effects = Self {
            list: Vec::new(),
            may_stop: vec![false; function.insts.len()],
            origins,
            is_slot,
        };
        let mut tracer = Tracer {
            module,
            layout,
            summaries,
            function,
            is_param,
            position: 0,
            effects,
        };
        for (position, inst) in function.insts.iter().enumerate() {
            tracer.position = position;
            tracer.trace(inst);
        }
        tracer.effects
    }

    /// All that may be done through each parameter and stack slot, and (under `None`) to other memory.
    pub fn totals(&self) -> HashMap<Option<LocalId>, Usage> {
        let mut totals: HashMap<Option<LocalId>, Usage> = HashMap::default();
        for effect in &self.list {
            let total = totals.entry(effect.base).or_default();
            *total = total.or(effect.usage);
        }
        totals
    }
}

impl Tracer<'_> {
    fn access(&mut self, pointer: Value, mut usage: Usage) {
        // What a callee has written when it returns, it may not have when it unwinds.
        if self.function.insts[self.position].opcode == Opcode::Invoke {
            usage.surely_written = 0;
        }
        let Origin { base, offset } = self.effects.origins.of(self.module, pointer);
        let base = base
            .as_local()
            .filter(|local| self.is_param[local.index()] || self.effects.is_slot[local.index()]);
        if base.is_some() || usage.reads || usage.writes {
            self.effects.list.push(Effect {
                position: self.position,
                base,
                usage: usage.seen_from_base(offset),
            });
        }
    }

    fn elsewhere(&mut self, usage: Usage) {
        self.access(Value::NULL, usage);
    }

    /// Every local in these operands goes somewhere that we do not follow. Debug info does not count.
    fn escape(&mut self, operands: &[Operand]) {
        let mut locals = Vec::new();
        let found = |mention: Mention| {
            if let Mention::Local(local) = mention {
                locals.push(local);
            }
        };
        let mut mentions = Mentions::new(&self.module.pools, found);
        operands.iter().for_each(|operand| mentions.value(&operand.value));
        locals
            .into_iter()
            .for_each(|local| self.access(Value::Local(local), Usage::escape()));
    }

    /// A load or a store of `ty`, aligned as `attrs` say or else as the type is.
    fn transfer(&mut self, pointer: Value, ty: Option<TypeId>, align: Option<u64>, kind: fn(u64, u64) -> Usage) {
        let usage = match ty.and_then(|ty| self.layout.of(self.module, ty)) {
            Some(shape) => kind(shape.store_size, align.unwrap_or(shape.abi_align)),
            None => Usage {
                needs_original: true,
                ..kind(0, 1)
            },
        };
        self.access(pointer, usage);
    }

    fn trace(&mut self, inst: &Inst) {
        let (operands, is_plain) = (self.function.operands(inst), inst.is_simple());
        let orders_threads = matches!(
            inst.opcode,
            Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Fence | Opcode::VaArg
        );
        match self.function.view(inst) {
            View::Load { ty, pointer } if is_plain => {
                self.transfer(pointer.value, Some(ty), inst.alignment(), Usage::read)
            }
            View::Store { value, pointer } if is_plain => {
                self.escape(&[value]);
                self.transfer(pointer.value, value.ty, inst.alignment(), Usage::write);
            }
            View::Call(call) => self.call(inst, call),
            View::GetElementPtr { .. } => {}
            View::Cast {
                opcode: Opcode::BitCast | Opcode::AddrSpaceCast,
                value,
                to,
            } => {
                if !matches!(self.module.pools[to], Type::Pointer { space, .. } if can_point_at_stack(self.module, space))
                {
                    self.access(
                        value.value,
                        Usage {
                            needs_original: true,
                            ..Usage::default()
                        },
                    );
                }
            }
            // What orders threads may make another thread's writes visible, so it counts as writing anything.
            _ if orders_threads => {
                self.escape(operands);
                self.elsewhere(Usage::ANYTHING);
                // It may trap, and a loop around it may wait for ever although its function must make progress.
                self.effects.may_stop[self.position] = true;
            }
            View::Other {
                opcode: Opcode::UseListOrder,
                ..
            } => {}
            _ => self.escape(operands),
        }
    }

    fn call(&mut self, inst: &Inst, call: Call) {
        let (module, pools) = (self.module, &self.module.pools);
        let callee = call
            .callee
            .as_symbol()
            .and_then(|id| Some((id, &module.symbols[id], module.symbols[id].function()?)));
        self.escape(&[Operand::bare(call.callee)]);
        self.escape(call.rest);
        let is_declared = callee.is_none_or(|(_, symbol, _)| !symbol.is_definition());
        if is_declared && builtin(module, call.callee).is_some_and(|known| self.builtin(known, call)) {
            return;
        }

        let mut attrs: Vec<Attr> = module.call_attrs_at(inst, call, AttrIndex::Function).collect();
        if let Some((_, symbol, _)) = callee {
            attrs.extend(module.attrs_at(symbol, AttrIndex::Function));
        }
        let has = |kind: AttrKind| attrs.iter().any(|&attr| attr.is(kind));
        let summary = callee
            .and_then(|(id, ..)| self.summaries.get(&id))
            .filter(|summary| summary.params.len() == call.args.len());
        let allowed = MemoryEffects::of(attrs.iter().copied());
        let declared = Usage {
            reads: allowed.access().reads(),
            writes: allowed.access().writes(),
            ..Usage::ANYTHING
        };
        let beyond_arguments = if allowed.is_only_on_arguments() {
            Usage::default()
        } else {
            declared
        };
        self.elsewhere(summary.map_or(beyond_arguments, |summary| summary.elsewhere));
        self.effects.may_stop[self.position] =
            summary.is_none_or(|summary| summary.may_stop) && !(has(AttrKind::WillReturn) && has(AttrKind::NoUnwind));

        for (index, arg) in call.args.iter().enumerate() {
            let param = callee.and_then(|(_, _, function)| function.params.get(index));
            let lists = [arg.attrs, param.map_or(Attrs::EMPTY, |param| param.attrs)];
            let claimed = |kind: AttrKind| {
                lists
                    .iter()
                    .filter_map(|&attrs| pools.attr_number(attrs, kind))
                    .max()
                    .unwrap_or(0)
            };
            if lists.iter().any(|&attrs| pools.has_attr(attrs, &[AttrKind::ByVal])) {
                let ty = lists.iter().find_map(|&attrs| pools.attr_type(attrs, AttrKind::ByVal));
                let stated = lists.into_iter().find_map(|attrs| pools.alignment(attrs));
                self.transfer(arg.value, ty, stated, Usage::read);
                continue;
            }
            // Only a pointer gives the callee memory to touch. An integer that was one has escaped already.
            if summary.is_none()
                && matches!(
                    arg.ty.map(|ty| module.resolved(ty)),
                    Some(Type::Int(_) | Type::Primitive(_))
                )
            {
                continue;
            }
            let captures = !lists
                .iter()
                .flat_map(|&attrs| &pools[attrs])
                .any(|&attr| attr.is_no_capture());
            let usage = summary.map_or(
                Usage {
                    escapes: captures,
                    ..declared
                },
                |summary| summary.params[index],
            );
            let extent = claimed(AttrKind::Dereferenceable)
                .max(claimed(AttrKind::DereferenceableOrNull))
                .max(usage.extent);
            self.access(
                arg.value,
                Usage {
                    extent,
                    align: usage.align.max(claimed(AttrKind::Alignment)),
                    ..usage
                },
            );
        }
    }

    /// Traces a call whose effect is known by name. Returns false if it does not have the expected form.
    fn builtin(&mut self, known: Builtin, call: Call) -> bool {
        let (pools, args) = (&self.module.pools, call.args);
        let align = |operand: &Operand| pools.alignment(operand.attrs).unwrap_or(1);
        match (known, args) {
            (Builtin::Load, [pointer]) => self.transfer(
                pointer.value,
                Some(self.module.call_result(call)),
                pools.alignment(pointer.attrs),
                Usage::read,
            ),
            (Builtin::Store, [pointer, value]) => {
                self.escape(&[*value]);
                self.transfer(pointer.value, value.ty, pools.alignment(pointer.attrs), Usage::write);
            }
            (Builtin::Copy | Builtin::Fill, [to, from, bytes, volatile]) if pools.as_int(volatile.value) == Some(0) => {
                let Some(bytes) = pools.as_u64(bytes.value) else {
                    return false;
                };
                self.access(to.value, Usage::write(bytes, align(to)));
                if known == Builtin::Copy {
                    self.access(from.value, Usage::read(bytes, align(from)));
                }
            }
            // The contents are lost, which is a write, though not one that can be counted on.
            (Builtin::Lifetime, [.., slot]) => self.access(
                slot.value,
                Usage {
                    writes: true,
                    needs_original: true,
                    ..Usage::default()
                },
            ),
            (Builtin::Pure, _) => self.escape(args),
            _ => return false,
        }
        true
    }
}
