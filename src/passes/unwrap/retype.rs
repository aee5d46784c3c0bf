//! Retypes variables, stack slots and, with opaque pointers, the instructions that index, load and store a wrapper.

use super::wrappers::{Wrapper, Wrappers, keep_alignment};
use crate::hash::HashMap;
use crate::ir::{
    AddrSpace, Constant, Copier, Emitter, Function, Id, IdSet, Inst, Keyword, LocalId, Mapping, Mention, Mentions,
    Module, Opcode, Operand, PointerStyle, Pools, SymbolId, SymbolKind, TypeId, Value, Visit, VisitMut,
};
use crate::report::{Action, Journal};

/// Returns whether a variable or an instruction changed.
pub fn storage(module: &mut Module, wrappers: &mut Wrappers, scope: &IdSet<SymbolId>, journal: &mut Journal) -> bool {
    let mut changed = false;
    for id in scope.iter() {
        if retype_variable(module, wrappers, id).is_some() {
            changed = true;
            journal.note(Action::Rewritten, "variable", || (module.display_symbol(id), "now a vector".to_owned()));
        }
        let retyped = module.edit_function(id, |module, function| retype_body(module, wrappers, function));
        journal.count(Action::Rewritten, "instruction", retyped.unwrap_or(0));
        changed |= retyped > Some(0);
    }
    if module.pointers == Some(PointerStyle::Opaque) {
        let mut copier = Copier::within(&mut module.pools, ConstantIndexing { wrappers, retyped: 0 });
        scope.iter().for_each(|id| copier.symbol(&mut module.symbols[id]));
        journal.count(Action::Rewritten, "constant", copier.mapping.retyped);
    }
    changed
}

fn retype_variable(module: &mut Module, wrappers: &Wrappers, id: SymbolId) -> Option<()> {
    let symbol = &module.symbols[id];
    let (mut variable, wrapper) = (*symbol.variable()?, wrappers.get(symbol.ty)?);
    if let Some(initializer) = &mut variable.initializer {
        for _ in 0..wrapper.depth {
            *initializer = match (*initializer, module.pools.elements(*initializer)) {
                (Value::Keyword(Keyword::Zero | Keyword::Undef | Keyword::Poison), _) => break,
                (_, [only]) => only.value,
                _ => return None,
            };
        }
    }
    // Of a variable that is defined elsewhere, no more than the ABI's alignment is known.
    let (old, new) = match variable.initializer {
        Some(_) => (wrapper.shape.preferred_align, wrapper.vector_shape.preferred_align),
        None => (wrapper.shape.align, wrapper.vector_shape.align),
    };
    let properties = keep_alignment(module, symbol.properties, old, new);
    let symbol = &mut module.symbols[id];
    (symbol.ty, symbol.properties, symbol.kind) = (wrapper.vector, properties, SymbolKind::Variable(variable));
    Some(())
}

/// Returns how many instructions changed.
fn retype_body(module: &mut Module, wrappers: &Wrappers, function: &mut Function) -> usize {
    let is_opaque = module.pointers == Some(PointerStyle::Opaque);
    let mut retyped = 0;
    let mut renamed = Renamed::default();
    let used = if is_opaque { IdSet::default() } else { used_locals(module, function) };
    // Casts wait until a run of slots has ended, so that the slots stay together.
    let mut casts: Vec<(LocalId, Operand, TypeId)> = Vec::new();
    Emitter::rebuild(function, |emitter, mut inst| {
        if inst.opcode != Opcode::Alloca {
            casts.drain(..).for_each(|(old, slot, ty)| _ = emitter.cast(Some(old), Opcode::BitCast, slot, ty));
        }
        let ty = match inst.opcode {
            Opcode::Alloca if inst.flags.is_empty() => inst.ty,
            Opcode::Load | Opcode::GetElementPtr if is_opaque => inst.ty,
            Opcode::Store if is_opaque => emitter.function.operands(&inst)[0].ty,
            _ => None,
        };
        let can_retype = |wrapper: &Wrapper| !needs_struct_indices(emitter.function.operands(&inst), *wrapper);
        let Some(wrapper) = ty.and_then(|ty| wrappers.get(ty)).filter(can_retype) else { return emitter.keep(inst) };
        retyped += 1;
        if inst.opcode != Opcode::Alloca {
            return retype_access(module, emitter, inst, wrapper);
        }
        inst.ty = Some(wrapper.vector);
        inst.suffix =
            keep_alignment(module, inst.suffix, wrapper.shape.preferred_align, wrapper.vector_shape.preferred_align);
        // An unused slot gets no cast, which would spell a pointer in a module that may have none to go by.
        if let Some(old) = inst.result.filter(|&slot| used.contains(slot)) {
            let space = module.pools.addr_space(inst.suffix).unwrap_or(AddrSpace::DEFAULT);
            let new = renamed.replace(emitter.function, old, module.pointer_to(wrapper.vector, space));
            inst.result = new.value.as_local();
            casts.push((old, new, module.pointer_to(wrapper.ty, space)));
        }
        emitter.keep(inst);
    });
    renamed.move_debug_info(module, function);
    retyped
}

/// Debug info counts, since it spells the type of the slot too.
fn used_locals(module: &Module, function: &Function) -> IdSet<LocalId> {
    let mut used = IdSet::default();
    let found = |mention: Mention| {
        if let Mention::Local(local) | Mention::LocalInMetadata(local) = mention {
            used.insert(local);
        }
    };
    let mut mentions = Mentions::new(&module.pools, found);
    function.insts.iter().flat_map(|inst| function.operands(inst)).for_each(|operand| mentions.value(&operand.value));
    used
}

fn retype_access(module: &mut Module, emitter: &mut Emitter, mut inst: Inst, wrapper: Wrapper) {
    let mut operands = emitter.function.operands(&inst).to_vec();
    if inst.opcode == Opcode::GetElementPtr {
        drop_struct_indices(&mut operands, wrapper);
    } else {
        inst.suffix = keep_alignment(module, inst.suffix, wrapper.shape.align, wrapper.vector_shape.align);
    }
    if inst.opcode == Opcode::Store {
        operands[0] = wrapper.open(emitter, operands[0].value);
    }
    inst.ty = inst.ty.map(|_| wrapper.vector);
    inst.operands = emitter.function.add_operands(&operands);
    let Some(old) = inst.result.filter(|_| inst.opcode == Opcode::Load) else { return emitter.keep(inst) };
    let vector = emitter.function.new_local();
    emitter.keep(Inst { result: Some(vector), ..inst });
    wrapper.wrap(emitter, old, Value::Local(vector));
}

/// Whether a `getelementptr` has a vector of zeros among the indices that step into the wrapper's structs, or any
/// other mark that dropping them would lose.
fn needs_struct_indices(operands: &[Operand], wrapper: Wrapper) -> bool {
    operands.iter().skip(2).take(wrapper.depth).any(|index| index.ty != Some(TypeId::I32) || !index.attrs.is_empty())
}

/// Those indices are all zero, and move nothing.
fn drop_struct_indices(operands: &mut Vec<Operand>, wrapper: Wrapper) {
    operands.drain(operands.len().min(2)..operands.len().min(2 + wrapper.depth));
}

struct ConstantIndexing<'a> {
    wrappers: &'a Wrappers,
    retyped: usize,
}

impl Mapping for ConstantIndexing<'_> {
    fn constant(&mut self, mut constant: Constant, pools: &mut Pools) -> Value {
        if let Constant::Expr { opcode: Opcode::GetElementPtr, ty: Some(ty), operands, .. } = &mut constant
            && let Some(wrapper) = self.wrappers.get(*ty)
            && !needs_struct_indices(&pools[*operands], wrapper)
        {
            *operands = pools.edited(*operands, |operands, _| drop_struct_indices(operands, wrapper));
            *ty = wrapper.vector;
            self.retyped += 1;
        }
        pools.constant(constant)
    }
}

/// Typed pointers whose definition has a new type, while the old local lives on as a cast of it.
#[derive(Default)]
pub struct Renamed(HashMap<Value, Operand>);

impl Renamed {
    /// A new local of type `ty`, which takes the name of `old`.
    pub fn replace(&mut self, function: &mut Function, old: LocalId, ty: TypeId) -> Operand {
        let new = function.new_local();
        function.locals.swap(old.index(), new.index());
        *self.0.entry(Value::Local(old)).or_insert(Operand::typed(ty, Value::Local(new)))
    }

    /// Debug info describes a slot or a parameter, and would be lost with a cast.
    pub fn move_debug_info(self, module: &mut Module, function: &mut Function) {
        if !self.0.is_empty() {
            Copier::within(&mut module.pools, self).function(function);
        }
    }
}

impl Mapping for Renamed {
    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        pools.constant(match constant {
            Constant::AsMetadata(old) => Constant::AsMetadata(self.0.get(&old.value).copied().unwrap_or(old)),
            other => other,
        })
    }
}
