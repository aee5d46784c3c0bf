//! Retypes variables, stack slots and, with opaque pointers, the instructions that index, load and store a wrapper.

use super::wrappers::{Wrapper, Wrappers};
use crate::collections::HashMap;
use crate::ir::{
    Align, Attr, Constant, Copier, Detail, Editor, Function, IdSet, Inst, InstId, Keyword, LocalId, Mapping, Mention,
    Mentions, Module, Opcode, Operand, Pools, SymbolId, SymbolKind, TypeId, Value, View, Visit, VisitMut,
};
use crate::report::{Action, Journal};

pub struct Retyped {
    /// Whether a variable or an instruction changed, which may bring new evidence.
    pub storage: bool,
    /// Whether those or a constant did.
    pub any: bool,
}

pub fn storage(
    module: &mut Module,
    wrappers: &mut Wrappers,
    scope: &IdSet<SymbolId>,
    journal: &mut Journal,
) -> Retyped {
    let mut changed = false;
    for id in scope.iter() {
        if retype_variable(module, wrappers, id).is_some() {
            changed = true;
            journal.note(Action::Rewritten, "variable", || {
                (module.display_symbol(id), "now a vector".to_owned())
            });
        }
        let retyped = module.edit(id, |editor| retype_body(editor, wrappers));
        journal.count(Action::Rewritten, "instruction", retyped.unwrap_or(0));
        changed |= retyped > Some(0);
    }
    let mut constants = 0;
    if module.dialect.has_opaque_pointers() {
        let mut copier = Copier::within(&mut module.pools, ConstantIndexing { wrappers, retyped: 0 });
        scope.iter().for_each(|id| copier.symbol(&mut module.symbols[id]));
        constants = copier.mapping.retyped;
        journal.count(Action::Rewritten, "constant", constants);
    }
    Retyped {
        storage: changed,
        any: changed || constants > 0,
    }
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
        None => (wrapper.shape.abi_align, wrapper.vector_shape.abi_align),
    };
    let mut properties = symbol.properties;
    if old > new && module.pools.alignment(properties).is_none() {
        properties = module.pools.edited(properties, |attrs, _| attrs.push(Attr::align(old)));
    }
    let symbol = &mut module.symbols[id];
    (symbol.ty, symbol.properties, symbol.kind) = (wrapper.vector, properties, SymbolKind::Variable(variable));
    Some(())
}

/// Returns how many instructions changed.
fn retype_body(editor: &mut Editor, wrappers: &Wrappers) -> usize {
    let is_opaque = editor.module.dialect.has_opaque_pointers();
    let used = if is_opaque {
        IdSet::default()
    } else {
        used_locals(editor.module, editor.function())
    };
    let (mut retyped, mut renamed) = (0, Renamed::default());
    // Casts wait until a run of slots has ended, so that the slots stay together.
    let mut waiting: Vec<SlotCast> = Vec::new();
    for id in editor.ids() {
        let inst = editor.inst(id);
        if inst.opcode != Opcode::Alloca {
            for SlotCast { old, slot, to } in waiting.drain(..) {
                editor.before(id).defining(old).insert(View::Cast {
                    opcode: Opcode::BitCast,
                    value: slot,
                    to,
                });
            }
            retyped += usize::from(is_opaque && retype_access(editor, wrappers, id).is_some());
        } else if let View::Alloca { ty, count, space } = editor.view(id)
            && inst.is_simple()
            && let Some(wrapper) = wrappers.get(ty)
        {
            retyped += 1;
            editor.replace(
                id,
                View::Alloca {
                    ty: wrapper.vector,
                    count,
                    space,
                },
            );
            keep_alignment(
                editor.inst_mut(id),
                wrapper.shape.preferred_align,
                wrapper.vector_shape.preferred_align,
            );
            // An unused slot gets no cast, which would spell a pointer in a module that may have none to go by.
            if let Some(old) = inst.result.filter(|&slot| used.contains(slot)) {
                let [new_type, to] =
                    [wrapper.vector, wrapper.ty].map(|pointee| editor.module.pointer_to(pointee, space));
                let new = renamed.replace(editor, old, new_type);
                editor.inst_mut(id).result = Some(new);
                waiting.push(SlotCast {
                    old,
                    slot: Operand::typed(new_type, Value::Local(new)),
                    to,
                });
            }
        }
    }
    renamed.move_debug_info(editor);
    retyped
}

/// The cast that gives the users of a retyped slot their old pointer.
struct SlotCast {
    old: LocalId,
    slot: Operand,
    to: TypeId,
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
    function
        .insts
        .iter()
        .flat_map(|inst| function.operands(inst))
        .for_each(|operand| mentions.value(&operand.value));
    used
}

/// Retypes an instruction that indexes, loads or stores a wrapper. Any other gives `None`.
fn retype_access(editor: &mut Editor, wrappers: &Wrappers, id: InstId) -> Option<()> {
    let wrapper = match editor.view(id) {
        View::GetElementPtr {
            source,
            pointer,
            indices,
        } => {
            let wrapper = wrappers.get(source)?;
            let indices = &without_struct_indices(indices, wrapper)?;
            editor.replace(
                id,
                View::GetElementPtr {
                    source: wrapper.vector,
                    pointer,
                    indices,
                },
            );
            return Some(());
        }
        View::Store { value, pointer } => {
            let wrapper = wrappers.get(value.value_type())?;
            let value = wrapper.open(editor.before(id), value.value);
            editor.replace(id, View::Store { value, pointer });
            wrapper
        }
        View::Load { ty, pointer } => {
            let (wrapper, old) = (wrappers.get(ty)?, editor.inst(id).result?);
            let vector = editor.new_local();
            editor.replace(
                id,
                View::Load {
                    ty: wrapper.vector,
                    pointer,
                },
            );
            editor.inst_mut(id).result = Some(vector);
            wrapper.wrap(editor.after(id), old, Value::Local(vector));
            wrapper
        }
        _ => return None,
    };
    keep_alignment(
        editor.inst_mut(id),
        wrapper.shape.abi_align,
        wrapper.vector_shape.abi_align,
    );
    Some(())
}

/// The indices without those that step into the wrapper's structs, which are zero and move nothing. There are none if
/// one of those is a vector, or has a mark that would be lost.
fn without_struct_indices(indices: &[Operand], wrapper: Wrapper) -> Option<Vec<Operand>> {
    let mut kept = indices.to_vec();
    let mut dropped = kept.drain(indices.len().min(1)..indices.len().min(1 + wrapper.depth));
    let are_plain = dropped.all(|index| index.ty == Some(TypeId::I32) && index.attrs.is_empty());
    drop(dropped);
    are_plain.then_some(kept)
}

struct ConstantIndexing<'a> {
    wrappers: &'a Wrappers,
    retyped: usize,
}

impl Mapping for ConstantIndexing<'_> {
    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        if let Constant::Expr {
            opcode,
            flags,
            attrs,
            ty,
            operands,
            ..
        } = constant
            && let View::GetElementPtr {
                source,
                pointer,
                indices,
            } = View::new(opcode, Detail::None, ty, &pools[operands])
            && let Some(wrapper) = self.wrappers.get(source)
            && let Some(indices) = without_struct_indices(indices, wrapper)
        {
            self.retyped += 1;
            return pools.expr_with(
                flags,
                attrs,
                View::GetElementPtr {
                    source: wrapper.vector,
                    pointer,
                    indices: &indices,
                },
            );
        }
        pools.constant(constant)
    }
}

/// Typed pointers whose definition has a new type, while the old local lives on as a cast of it.
#[derive(Default)]
pub struct Renamed(HashMap<Value, Operand>);

impl Renamed {
    /// A new local of type `ty`, which takes the name of `old`.
    pub fn replace(&mut self, editor: &mut Editor, old: LocalId, ty: TypeId) -> LocalId {
        let new = editor.new_local_named_as(old);
        self.0.insert(Value::Local(old), Operand::typed(ty, Value::Local(new)));
        new
    }

    /// Debug info describes a slot or a parameter, and would be lost with a cast.
    pub fn move_debug_info(self, editor: &mut Editor) {
        if !self.0.is_empty() {
            editor.rewrite(self);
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

/// States the alignment that an instruction had by its old type, if the new type would give it less.
fn keep_alignment(inst: &mut Inst, old: u64, new: u64) {
    if inst.align.is_none() && old > new {
        inst.align = Align::new(old);
    }
}
