//! Proves that a pointer to a wrapper can be replaced by the vector itself.
//!
//! The callee then works on a stack slot of its own. A parameter is read once, before the call, so nothing may
//! change it before its last read; a result is stored once, after the call, so nothing may look at it earlier.

use petgraph::visit::{DfsPostOrder, Walker};

use super::plan::{Change, Facts};
use super::wrappers::{Wrapper, Wrappers};
use crate::analysis::{Effect, Effects, Flow, Summary, Usage, UseGraph};
use crate::collections::{HashMap, HashSet};
use crate::gpu::memory::can_point_at_stack;
use crate::ir::{
    self, AttrKind, Function, Id, IdSet, Linkage, LocalId, Module, Opcode, Param, SymbolId, Type, TypeId, View,
};

/// The callee's own copy of a vector.
#[derive(Clone, Copy, PartialEq)]
pub struct VectorCopy {
    pub vector: TypeId,
    /// What the slot needs, so that every access keeps the alignment that it states.
    pub align: u64,
    /// What the caller's pointer is known to have.
    pub caller_align: u64,
}

type Verdict = Result<Change, &'static str>;
/// A function, and the position of one of its parameters.
type ParamId = (SymbolId, usize);

/// Judges every parameter that the evidence names. `obstacle` says why a function's signature cannot change.
pub fn judge(
    module: &Module,
    wrappers: &mut Wrappers,
    facts: Facts,
    obstacle: impl Fn(SymbolId) -> Option<&'static str>,
) -> HashMap<ParamId, Verdict> {
    let mut verdicts = HashMap::default();
    if facts.evidence.is_empty() {
        return verdicts;
    }
    let mut summaries: HashMap<SymbolId, Summary> = HashMap::default();
    // The results that can be returned only if every caller passes a private slot, and the calls that may not.
    let (mut needing_privacy, mut doubtful_args) = (HashSet::default(), Vec::new());
    for id in callees_first(facts.uses) {
        let Some((symbol, function)) = module.symbols.get(id).and_then(|symbol| Some((symbol, symbol.body()?))) else {
            continue;
        };
        let effects = Effects::new(module, &mut wrappers.layout, &summaries, function);
        let body = Body::new(module, id, function, effects);
        doubtful_args.extend(body.doubtful_args(id));
        let mut summary = body.summary();
        let types = module.signature(symbol.ty).map_or(&[][..], |(_, params, _)| params);
        for (position, (param, ty)) in function.params.iter().zip(types).enumerate() {
            let (Some(&wrapper), Type::Pointer { space, .. }) =
                (facts.evidence.get(&(id, position)), module.resolved(*ty))
            else {
                continue;
            };
            let copied = module
                .pools
                .attr_type(param.attrs, AttrKind::ByVal)
                .and_then(|ty| wrappers.layout.of(module, ty));
            let (usage, copied_bytes) = (summary.params[position], copied.map_or(0, |shape| shape.store_size));
            let candidate = Candidate {
                body: &body,
                param,
                wrapper,
                usage,
                copied_bytes,
            };
            let is_result = module.pools.has_attr(param.attrs, &[AttrKind::StructRet])
                && module.signature(symbol.ty).is_some_and(|found| found.0 == TypeId::VOID);
            let verdict = match obstacle(id) {
                Some(reason) => Err(reason),
                None if !can_point_at_stack(module, space) => Err("its address space cannot point at the stack"),
                None if is_result => candidate.as_result(),
                None => candidate.as_argument(),
            };
            summary.params[position] = candidate.refined(verdict);
            needing_privacy.extend(
                (is_result && verdict.is_ok() && !candidate.is_unseen_while_written()).then_some((id, position)),
            );
            verdicts.insert((id, position), verdict);
        }
        // Another definition may take the place of a weak one, and a naked one takes its arguments in assembly.
        let may_be_replaced = !facts.roots.is_closed && matches!(symbol.linkage, Linkage::Weak | Linkage::Linkonce);
        if !may_be_replaced && !module.has_attr_at(symbol, ir::AttrIndex::Function, &[AttrKind::Naked]) {
            summaries.insert(id, summary);
        }
    }
    refuse_shared_results(&mut verdicts, needing_privacy, doubtful_args);
    verdicts
}

/// A result that is returned becomes a private slot, so a chain of calls that passes one on is settled at once.
fn refuse_shared_results(
    verdicts: &mut HashMap<ParamId, Verdict>,
    mut needing_privacy: HashSet<ParamId>,
    doubtful_args: Vec<(ParamId, Option<ParamId>)>,
) {
    let (mut shared, mut passed_on) = (Vec::new(), HashMap::<ParamId, Vec<ParamId>>::default());
    for (receiver, source) in doubtful_args {
        match source.filter(|source| matches!(verdicts.get(source), Some(Ok(Change::Returned(_))))) {
            Some(result) => passed_on.entry(result).or_default().push(receiver),
            None => shared.push(receiver),
        }
    }
    while let Some(receiver) = shared.pop() {
        if needing_privacy.remove(&receiver) {
            verdicts.insert(receiver, Err("something else may see the result while it is written"));
            shared.extend(passed_on.remove(&receiver).unwrap_or_default());
        }
    }
}

/// Within a cycle, a callee that comes later has no summary yet, and so may do anything.
fn callees_first(uses: &UseGraph) -> impl Iterator<Item = SymbolId> {
    let mut search = DfsPostOrder::empty(&uses.graph);
    search.stack.extend(uses.graph.node_indices().rev());
    search.iter(&uses.graph).filter_map(|node| uses.symbol(node))
}

struct Body<'a> {
    module: &'a Module,
    function: &'a Function,
    flow: Flow<'a>,
    effects: Effects,
    totals: HashMap<Option<LocalId>, Usage>,
    /// The parameters whose memory nothing else reaches while the function runs.
    unaliased: IdSet<LocalId>,
    loops_end: bool,
    never_unwinds: bool,
}

impl<'a> Body<'a> {
    fn new(module: &'a Module, id: SymbolId, function: &'a Function, effects: Effects) -> Self {
        let has = |kinds: &[AttrKind]| module.has_attr_at(&module.symbols[id], ir::AttrIndex::Function, kinds);
        let unaliased = function.params.iter().filter(|param| {
            module
                .pools
                .has_attr(param.attrs, &[AttrKind::NoAlias, AttrKind::ByVal])
        });
        Self {
            module,
            function,
            flow: Flow::new(function),
            totals: effects.totals(),
            effects,
            unaliased: unaliased.map(|param| param.local).collect(),
            loops_end: has(&[AttrKind::MustProgress, AttrKind::WillReturn]),
            never_unwinds: has(&[AttrKind::NoUnwind]),
        }
    }

    fn total(&self, base: Option<LocalId>) -> Usage {
        self.totals.get(&base).copied().unwrap_or_default()
    }

    fn may_unwind_at(&self, position: usize) -> bool {
        self.effects.may_stop[position]
            || matches!(
                self.function.insts[position].opcode,
                Opcode::Resume | Opcode::CleanupRet | Opcode::CatchSwitch
            )
    }

    /// Whether the function may go no further than `position`, without returning.
    fn may_stop_at(&self, position: usize) -> bool {
        self.may_unwind_at(position) || !self.loops_end && self.flow.jumps_back(position)
    }

    fn summary(&self) -> Summary {
        Summary {
            params: self
                .function
                .params
                .iter()
                .map(|param| self.total(Some(param.local)))
                .collect(),
            elsewhere: self.total(None),
            may_stop: (0..self.function.insts.len()).any(|position| self.may_stop_at(position)),
        }
    }

    /// The parameters that this function, `id`, gives anything but a stack slot which only that argument reaches.
    /// Where the argument is a parameter that no other argument is derived from, that comes with it.
    fn doubtful_args(&self, id: SymbolId) -> Vec<(ParamId, Option<ParamId>)> {
        /// `sret` stands on the first or the second parameter.
        const RESULT_PLACES: usize = 2;
        let mut doubtful = Vec::new();
        for (callee, call) in self
            .function
            .calls()
            .filter_map(|(_, call)| Some((call.callee.as_symbol()?, call)))
        {
            let base = |position: usize| {
                self.effects
                    .origins
                    .of(self.module, call.args[position].value)
                    .base
                    .as_local()
            };
            for position in 0..call.args.len().min(RESULT_PLACES) {
                let is_alone = (0..call.args.len()).all(|other| other == position || base(other) != base(position));
                let lone = base(position).filter(|&local| is_alone && !self.total(Some(local)).escapes);
                if !lone.is_some_and(|local| self.effects.is_slot[local.index()]) {
                    let own = self
                        .function
                        .params
                        .iter()
                        .take(RESULT_PLACES)
                        .position(|param| lone == Some(param.local));
                    doubtful.push(((callee, position), own.map(|own| (id, own))));
                }
            }
        }
        doubtful
    }
}

struct Candidate<'a> {
    body: &'a Body<'a>,
    param: &'a Param,
    wrapper: Wrapper,
    usage: Usage,
    /// How much of the caller's memory `byval` copies.
    copied_bytes: u64,
}

/// Both tables go by position.
struct WholeAccesses {
    is_whole: Vec<bool>,
    /// What can run before any of them has.
    reached: Vec<bool>,
    /// The least alignment among them.
    align: u64,
}

impl Candidate<'_> {
    fn own_effects(&self) -> impl Iterator<Item = &Effect> {
        self.body
            .effects
            .list
            .iter()
            .filter(|effect| effect.base == Some(self.param.local))
    }

    /// The effects through other pointers that may touch the parameter's memory.
    fn rival_effects(&self) -> impl Iterator<Item = &Effect> {
        let Body { effects, unaliased, .. } = self.body;
        let is_apart =
            |other: LocalId| other == self.param.local || effects.is_slot[other.index()] || unaliased.contains(other);
        effects
            .list
            .iter()
            .filter(move |effect| !unaliased.contains(self.param.local) && !effect.base.is_some_and(is_apart))
    }

    fn bytes(&self) -> u64 {
        self.wrapper.vector_shape.store_size
    }

    fn stated(&self, kind: AttrKind) -> u64 {
        self.body.module.pools.attr_number(self.param.attrs, kind).unwrap_or(0)
    }

    fn has(&self, kind: AttrKind) -> bool {
        self.body.module.pools.has_attr(self.param.attrs, &[kind])
    }

    /// Finds the accesses of the whole vector, in the way that `sure` measures.
    fn whole_accesses(&self, sure: fn(&Usage) -> u64) -> WholeAccesses {
        let (mut is_whole, mut align) = (vec![false; self.body.function.insts.len()], None);
        for effect in self.own_effects().filter(|effect| sure(&effect.usage) >= self.bytes()) {
            is_whole[effect.position] = true;
            // What a callee may assume on some path is not what it assumes on all.
            let is_direct = matches!(
                self.body.function.insts[effect.position].opcode,
                Opcode::Load | Opcode::Store
            );
            let own = if is_direct { effect.usage.align } else { 1 };
            align = Some(own.min(align.unwrap_or(own)));
        }
        let reached = self.body.flow.reach([0], |position| is_whole[position]);
        WholeAccesses {
            is_whole,
            reached,
            align: align.unwrap_or(1),
        }
    }

    /// If every path reads the whole vector, the alignment that this proves.
    fn always_read(&self) -> Option<u64> {
        let WholeAccesses {
            is_whole,
            reached,
            align,
        } = self.whole_accesses(|usage| usage.surely_read);
        let ends =
            |position: usize| self.body.may_stop_at(position) || self.body.flow.successors(position).next().is_none();
        (0..reached.len())
            .all(|position| !reached[position] || is_whole[position] || !ends(position))
            .then_some(align)
    }

    /// If every path that returns writes the whole vector, and none reads it before, the alignment that this proves.
    fn always_written(&self) -> Option<u64> {
        let WholeAccesses {
            is_whole,
            reached,
            align,
        } = self.whole_accesses(|usage| usage.surely_written);
        let returns_early = self
            .body
            .function
            .insts
            .iter()
            .zip(&reached)
            .any(|(inst, reached)| *reached && inst.opcode == Opcode::Ret);
        // A callee that surely writes the vector reads only what it has written; any other read there is too early.
        let is_reread = |effect: &Effect| is_whole[effect.position] && effect.usage.surely_written >= self.bytes();
        let reads_early = self
            .own_effects()
            .any(|effect| effect.usage.reads && reached[effect.position] && !is_reread(effect));
        (!returns_early && !reads_early).then_some(align)
    }

    fn is_unchanged_until_read(&self) -> bool {
        let mut writes_at = vec![false; self.body.function.insts.len()];
        self.rival_effects()
            .filter(|effect| effect.usage.writes)
            .for_each(|effect| writes_at[effect.position] = true);
        let after_write = self
            .body
            .flow
            .after((0..writes_at.len()).filter(|&position| writes_at[position]));
        let is_late = |read: &Effect| after_write[read.position] || writes_at[read.position] && !read.usage.reads_first;
        !self.usage.writes && !self.own_effects().any(|effect| effect.usage.reads && is_late(effect))
    }

    /// Whether the callee alone shows that its writes can wait until it returns.
    fn is_unseen_while_written(&self) -> bool {
        let writes: Vec<usize> = self
            .own_effects()
            .filter(|effect| effect.usage.writes)
            .map(|effect| effect.position)
            .collect();
        let mut from_write = self.body.flow.after(writes.iter().copied());
        writes.into_iter().for_each(|position| from_write[position] = true);
        let touches = |effect: &Effect| effect.usage.reads || effect.usage.writes;
        let survives_unwinding = !self.body.never_unwinds && !self.has(AttrKind::DeadOnUnwind);
        let is_seen = self
            .rival_effects()
            .any(|effect| touches(effect) && from_write[effect.position]);
        let unwinds = (0..from_write.len()).any(|position| from_write[position] && self.body.may_unwind_at(position));
        !(is_seen || survives_unwinding && unwinds)
    }

    fn slot(&self, proven_align: u64) -> Result<VectorCopy, &'static str> {
        if self.usage.escapes {
            return Err("the pointer escapes");
        } else if self.usage.needs_original || self.usage.extent > self.wrapper.shape.alloc_size {
            return Err("it is accessed in a way that a copy cannot serve");
        } else if [
            AttrKind::InAlloca,
            AttrKind::Preallocated,
            AttrKind::SwiftError,
            AttrKind::Returned,
        ]
        .into_iter()
        .any(|kind| self.has(kind))
        {
            return Err("an attribute needs the pointer");
        }
        let align = self.usage.align.max(self.wrapper.shape.preferred_align);
        Ok(VectorCopy {
            vector: self.wrapper.vector,
            align,
            caller_align: proven_align.max(self.stated(AttrKind::Alignment)).max(1),
        })
    }

    /// Whether the vector's value holds every byte that is accessed: one of three lanes, or of `i1`s, has padding.
    fn value_holds_all(&self) -> bool {
        let Type::Vector { element, .. } = self.body.module.resolved(self.wrapper.vector) else {
            return false;
        };
        self.usage.extent <= self.bytes()
            && !matches!(self.body.module.resolved(element), Type::Int(bits) if bits % 8 != 0)
            || self.own_effects().all(|effect| self.accesses_as_vector(effect))
    }

    fn accesses_as_vector(&self, effect: &Effect) -> bool {
        let ty = match self.body.function.view(&self.body.function.insts[effect.position]) {
            View::Load { ty, .. } => ty,
            View::Store { value, .. } => value.value_type(),
            _ => return false,
        };
        ty == self.wrapper.vector && effect.usage.extent == self.bytes()
    }

    fn as_argument(&self) -> Verdict {
        let always_read = self.always_read();
        // The accesses of a `byval` parameter go to a copy, and prove nothing about the caller's pointer.
        let slot = self.slot(if self.has(AttrKind::ByVal) {
            1
        } else {
            always_read.unwrap_or(1)
        })?;
        let is_dereferenceable = self.stated(AttrKind::Dereferenceable).max(self.copied_bytes) >= self.bytes();
        if self.usage.writes {
            Err("it is written through")
        } else if !self.usage.reads {
            Err("it is never read")
        } else if !self.value_holds_all() {
            Err("its padding is accessed")
        } else if always_read.is_none() && !is_dereferenceable {
            Err("it is neither dereferenceable nor read on every path")
        } else if !self.is_unchanged_until_read() {
            Err("something may write it before its last read")
        } else {
            Ok(Change::Passed(slot))
        }
    }

    fn as_result(&self) -> Verdict {
        let slot = self.slot(self.always_written().ok_or("it is not written whole on every path")?)?;
        if self.value_holds_all() {
            Ok(Change::Returned(slot))
        } else {
            Err("its padding is accessed")
        }
    }

    /// The parameter's usage, with what is certain of it, as callers will see it once the verdict is applied.
    fn refined(&self, verdict: Verdict) -> Usage {
        let whole = |is_certain: bool| if is_certain { self.bytes() } else { 0 };
        let is_passed = matches!(verdict, Ok(Change::Passed(_)));
        Usage {
            extent: self.usage.extent.max(whole(is_passed)),
            surely_read: whole(is_passed || self.always_read().is_some()),
            surely_written: whole(self.always_written().is_some()),
            reads_first: self.is_unchanged_until_read(),
            ..self.usage
        }
    }
}
