//! Copies bodies into one caller.

use std::rc::Rc;

use super::metadata::{self, OwnNodes};
use super::plan::{Plan, whole_weight};
use super::stack::{ArgumentCopy, CallLocalAlloca, Frame};
use crate::collections::{HashMap, IndexSet};
use crate::gpu::memory::{Builtin, builtin};
use crate::ir::{
    Attachment, AttrKind, Editor, Function, Id, Inst, InstId, Keyword, Layout, LocalId, Module, Opcode, Operand,
    SymbolId, Tail, Value, View,
};
use crate::llvm::MetadataKind;
use crate::llvm::intrinsics::Intrinsic;
use crate::report::{Action, Journal};
use crate::transform::substitutions::Substitutions;

pub struct Splicer<'a> {
    plan: &'a Plan,
    layout: Layout,
    /// How many more instructions the module may gain.
    budget: usize,
    callees: HashMap<SymbolId, Rc<Callee>>,
}

/// A body that is ready to be copied any number of times.
struct Callee {
    body: Function,
    weight: usize,
    own_nodes: OwnNodes,
}

/// The state of the function that bodies are copied into.
struct Caller {
    frame: Frame,
    substitutions: Substitutions,
    /// Each terminator, and the label by which phis know its block. Blocks are split again and again, so phis get the
    /// true labels only at the end.
    known_as: HashMap<InstId, LocalId>,
    /// The calls that are still to be inlined, the next one last.
    pending: Vec<(InstId, SymbolId)>,
}

/// A callee's body on its way into the caller.
struct Incoming {
    call: InstId,
    callee: SymbolId,
    body: Function,
    /// What each of its locals is in the caller.
    locals: Vec<Value>,
    /// The slots that get marks for their lifetime.
    slots: Vec<CallLocalAlloca>,
    has_location: bool,
    /// The call's own location, for code that has none.
    fallback_location: Option<Attachment>,
}

impl<'a> Splicer<'a> {
    pub fn new(plan: &'a Plan, layout: Layout, budget: usize) -> Self {
        Self {
            plan,
            layout,
            budget,
            callees: HashMap::default(),
        }
    }

    /// Inlines the chosen calls of a function, and theirs in turn. Returns the callees.
    pub fn expand(&mut self, module: &mut Module, symbol: SymbolId, journal: &mut Journal) -> IndexSet<SymbolId> {
        let mut callees = IndexSet::default();
        // All its callers are done.
        self.callees.remove(&symbol);
        let pending: Vec<_> = self.plan.chosen(symbol).iter().rev().copied().collect();
        if pending.is_empty() {
            return callees;
        }
        module.edit(symbol, |editor| {
            let known_as = terminators(editor).into_iter().collect();
            let mut caller = Caller {
                frame: Frame::new(editor),
                substitutions: Substitutions::default(),
                known_as,
                pending,
            };
            while let Some((call, callee)) = caller.pending.pop() {
                let Some(original) = self.prepared(editor.module, callee) else {
                    continue;
                };
                let module = &*editor.module;
                let describe = |why: &str| {
                    (
                        module.display_symbol(callee),
                        format!("{why} {}", module.display_symbol(symbol)),
                    )
                };
                let Some(left) = self.budget.checked_sub(original.weight) else {
                    journal.note(Action::Kept, "call", || {
                        describe("the module has grown too much to inline it into")
                    });
                    continue;
                };
                journal.note(Action::Rewritten, "call", || describe("inlined into"));
                self.budget = left;
                callees.insert(callee);
                self.splice(editor, &mut caller, call, callee, &original);
            }
            let mut true_labels = vec![None; editor.function().locals.len()];
            for (terminator, label) in terminators(editor) {
                if let Some(old) = caller.known_as.get(&terminator) {
                    true_labels[old.index()] = Some(Value::Local(label));
                }
            }
            editor.rename_phi_sources(|old| true_labels[old.index()]);
            caller.substitutions.apply(editor);
        });
        callees
    }

    fn prepared(&mut self, module: &mut Module, id: SymbolId) -> Option<Rc<Callee>> {
        if let Some(known) = self.callees.get(&id) {
            return Some(Rc::clone(known));
        }
        let body = module.symbols[id].body()?.compacted(&mut module.pools);
        let callee = Rc::new(Callee {
            own_nodes: OwnNodes::of(module, &body),
            weight: whole_weight(&body),
            body,
        });
        self.callees.insert(id, Rc::clone(&callee));
        Some(callee)
    }

    fn splice(&mut self, editor: &mut Editor, caller: &mut Caller, call: InstId, callee: SymbolId, original: &Callee) {
        let mut body = original.body.clone();
        let mut locals: Vec<Value> = vec![Value::Keyword(Keyword::Undef); body.locals.len()];
        let slots = self.pass_arguments(editor, &mut caller.frame, call, &body, &mut locals);
        for result in body.insts.iter().filter_map(|inst| inst.result) {
            locals[result.index()] = Value::Local(editor.new_local());
        }
        let module = &mut *editor.module;
        let has_debug_info = |id: SymbolId| {
            module
                .attachment(&module.symbols[id].attachments, MetadataKind::Dbg)
                .is_some()
        };
        let (caller_has_info, callee_has_info) = (has_debug_info(editor.symbol), has_debug_info(callee));
        let (module, function) = editor.module_and_function();
        let attached = function
            .attachments(&function[call])
            .iter()
            .find(|it| it.is(&module.pools, MetadataKind::Dbg));
        let (inlined_at, fallback_location) = match attached.copied() {
            Some(location) if caller_has_info && callee_has_info => (Some(location.node), None),
            Some(location) if caller_has_info => (None, Some(location)),
            _ => (None, None),
        };
        metadata::make_copy(module, &mut body, &original.own_nodes, &locals, inlined_at);

        let has_location = inlined_at.is_some();
        let mut incoming = Incoming {
            call,
            callee,
            body,
            locals,
            slots,
            has_location,
            fallback_location,
        };
        self.insert_slots(editor, &mut caller.frame, &mut incoming);
        self.insert_code(editor, caller, &incoming);
        incoming
            .slots
            .iter()
            .for_each(|slot| slot.mark(editor.before(call), Intrinsic::LifetimeEnd));
        editor.remove(call);
    }

    /// Gives each parameter its argument, or a copy of what that points at. Returns the slots of the copies.
    fn pass_arguments(
        &mut self,
        editor: &mut Editor,
        frame: &mut Frame,
        call: InstId,
        body: &Function,
        locals: &mut [Value],
    ) -> Vec<CallLocalAlloca> {
        let (parts, mut slots) = (editor.parts(call), Vec::new());
        for (param, &arg) in body.params.iter().zip(parts.call().map_or(&[][..], |call| call.args)) {
            locals[param.local.index()] = arg.value;
            if editor.module.pools.has_attr(param.attrs, &[AttrKind::ByVal])
                && let Some(copy) = ArgumentCopy::of(editor.module, &mut self.layout, param.attrs, arg)
            {
                let (slot, pointer) = copy.insert(editor, frame, call, arg);
                locals[param.local.index()] = pointer;
                slots.push(slot);
            }
        }
        slots
    }

    /// Moves the callee's slots to the caller's entry block.
    fn insert_slots(&mut self, editor: &mut Editor, frame: &mut Frame, incoming: &mut Incoming) {
        let (module, body) = (&*editor.module, &incoming.body);
        let has_own_marks = body
            .calls()
            .any(|(_, call)| builtin(module, call.callee) == Some(Builtin::Lifetime));
        for inst in body.insts.iter().filter(|inst| inst.opcode == Opcode::Alloca) {
            let id = incoming.insert(editor.before(incoming.call), inst, body.view(inst));
            frame.take(editor, id);
            if !has_own_marks
                && inst.is_simple()
                && let view @ View::Alloca { ty, count: None, .. } = body.view(inst)
                && let Some(shape) = self.layout.certain(editor.module, ty)
                && let Some(pointer_type) = editor.module.result_type(view)
                && let Some(result) = editor.inst(id).result
            {
                let pointer = Operand::typed(pointer_type.intern(&mut editor.module.pools), Value::Local(result));
                let slot = CallLocalAlloca {
                    pointer,
                    bytes: shape.alloc_size,
                };
                slot.mark(editor.before(incoming.call), Intrinsic::LifetimeStart);
                incoming.slots.push(slot);
            }
        }
    }

    /// Puts the rest of the body ahead of the call. Its entry block goes on from the caller's block.
    fn insert_code(&mut self, editor: &mut Editor, caller: &mut Caller, incoming: &Incoming) {
        let body = &incoming.body;
        let mut terminators = body.insts.iter().rev().filter(|inst| inst.opcode.is_terminator());
        let falls_through = terminators.next().is_some_and(|last| last.opcode == Opcode::Ret)
            && terminators.all(|other| other.opcode != Opcode::Ret);
        let continuation = (!falls_through).then(|| editor.new_local());
        let chosen = self.plan.chosen(incoming.callee);
        let (mut returns, mut nested, mut block) = (Vec::new(), Vec::new(), None);

        editor.before(incoming.call);
        for (old, inst) in body.iter() {
            let mut view = body.view(inst);
            match view {
                _ if inst.opcode.is_label() => {
                    block = incoming.result_of(inst);
                    if old != InstId::ENTRY
                        && let Some(label) = block
                    {
                        editor.start_block(label);
                    }
                    continue;
                }
                View::Return { value } => {
                    returns.extend(
                        value
                            .zip(block)
                            .map(|(value, label)| [value, Operand::bare(Value::Local(label))]),
                    );
                    let Some(target) = continuation else { continue };
                    view = View::Jump {
                        target: Operand::block(target),
                    };
                }
                View::Alloca { .. }
                | View::Other {
                    opcode: Opcode::UseListOrder,
                    ..
                } => continue,
                _ if !incoming.has_location && editor.module.debug_kind(body, inst).is_some() => continue,
                _ => {}
            }
            let new = incoming.insert(editor, inst, view);
            if inst.opcode.is_terminator() {
                caller.known_as.extend(block.map(|label| (new, label)));
            }
            nested.extend(
                chosen
                    .binary_search_by_key(&old, |&(call, _)| call)
                    .ok()
                    .map(|found| (new, chosen[found].1)),
            );
        }
        caller.pending.extend(nested.into_iter().rev());

        if let Some(label) = continuation {
            editor.start_block(label);
        }
        let Some(result) = editor.inst(incoming.call).result else {
            return;
        };
        match returns[..] {
            [] => caller.substitutions.set(result, Value::Keyword(Keyword::Undef)),
            [[value, _]] => caller.substitutions.set(result, value.value),
            [[first, _], ..] => {
                _ = editor.defining(result).insert(View::Phi {
                    ty: first.value_type(),
                    incoming: &returns,
                })
            }
        }
    }
}

impl Incoming {
    fn result_of(&self, inst: &Inst) -> Option<LocalId> {
        self.locals[inst.result?.index()].as_local()
    }

    /// Inserts one instruction of the body, with the parts in `view`.
    fn insert(&self, editor: &mut Editor, inst: &Inst, view: View) -> InstId {
        let pools = &editor.module.pools;
        let mut attachments = self.body.attachments(inst).to_vec();
        if !self.has_location {
            attachments.retain(|attached| {
                !attached.is(pools, MetadataKind::Dbg) && !attached.is(pools, MetadataKind::AssignId)
            });
            if inst.opcode != Opcode::Alloca {
                attachments.splice(..0, self.fallback_location);
            }
        }
        attachments.retain(|attached| attached.node != Value::Nothing);
        // `tail` promised that the call leaves the callee's slots alone, and said nothing of the caller's.
        let tail = inst.tail.filter(|&tail| tail == Tail::Forbidden);
        editor.insert_whole(
            Inst {
                result: self.result_of(inst),
                tail,
                ..*inst
            },
            view,
            &attachments,
        )
    }
}

/// Each terminator, with the label of its block.
fn terminators(editor: &Editor) -> Vec<(InstId, LocalId)> {
    let (mut found, mut label) = (Vec::new(), None);
    for id in editor.ids() {
        let inst = editor.inst(id);
        if inst.opcode.is_label() {
            label = inst.result;
        } else if inst.opcode.is_terminator() {
            found.extend(label.map(|label| (id, label)));
        }
    }
    found
}
