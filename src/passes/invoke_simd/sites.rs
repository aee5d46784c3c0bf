//! Finds the calls of the built-in, and the one helper and target that each can have.

use super::DIRECT;
use crate::analysis::{Copies, Roots, UseGraph};
use crate::collections::HashMap;
use crate::gpu::sycl;
use crate::ir::{AttrKind, Function, InstId, Layout, Module, Operand, SymbolId, Value};

/// One call of the built-in.
pub struct InvokeSimdCall {
    pub caller: SymbolId,
    pub call: InstId,
    /// `None` in the older form, whose first argument is the target.
    pub helper: Option<SymbolId>,
    pub target: Option<SymbolId>,
    /// The calls in the helper that go to its first parameter.
    pub target_calls: Vec<InstId>,
}

fn awaits_lowering(callee: &[u8]) -> bool {
    let unnumbered = &callee[..callee
        .iter()
        .rposition(|byte| !b"0123456789_.".contains(byte))
        .map_or(0, |last| last + 1)];
    sycl::is_invoke_simd(callee) && !unnumbered.ends_with(DIRECT.as_bytes())
}

pub fn find_sites(module: &Module, roots: &Roots) -> Vec<InvokeSimdCall> {
    let mut resolver = Resolver::new(module, roots);
    let mut sites = Vec::new();
    for (caller, function) in module
        .symbols
        .iter()
        .filter_map(|(id, symbol)| Some((id, symbol.body()?)))
    {
        for (id, call) in function
            .calls()
            .filter(|(_, call)| awaits_lowering(module.callee_name(call.callee)))
        {
            let mut function_at = |index: usize| resolver.function(caller, call.args.get(index)?.value);
            let first = function_at(0);
            // A helper is known by what it does: it takes the other arguments, and calls through a pointer.
            let takes_rest = |id: SymbolId| {
                module.symbols[id]
                    .body()
                    .is_some_and(|body| body.params.len() + 1 == call.args.len() && call.args.len() > 1)
            };
            let second = function_at(1);
            let helper = first.filter(|&id| takes_rest(id) && resolver.uses.indirect_callers.contains(id));
            let target_calls = helper
                .map(|helper| resolver.calls_of_first_param(helper))
                .unwrap_or_default();
            sites.push(InvokeSimdCall {
                caller,
                call: id,
                helper,
                target: if helper.is_some() { second } else { first },
                target_calls,
            });
        }
    }
    sites
}

struct Resolver<'a> {
    module: &'a Module,
    roots: &'a Roots,
    uses: UseGraph,
    layout: Layout,
    copies: HashMap<SymbolId, Copies<'a>>,
    /// The caller and the arguments of each direct call, by callee.
    calls: HashMap<SymbolId, Vec<(SymbolId, &'a [Operand])>>,
    resolved: HashMap<ValueInFunction, Target>,
}

/// A value, and the function that it stands in.
type ValueInFunction = (SymbolId, Value);

/// Which functions a value may be.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    None,
    One(SymbolId),
    Any,
}

impl Target {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, either) | (either, Self::None) => either,
            _ if self == other => self,
            _ => Self::Any,
        }
    }
}

impl<'a> Resolver<'a> {
    fn new(module: &'a Module, roots: &'a Roots) -> Self {
        let mut calls: HashMap<SymbolId, Vec<_>> = HashMap::default();
        for (caller, function) in module
            .symbols
            .iter()
            .filter_map(|(id, symbol)| Some((id, symbol.body()?)))
        {
            for (_, call) in function.calls() {
                if let Value::Symbol(callee) = module.pools.strip_casts(call.callee) {
                    calls.entry(callee).or_default().push((caller, call.args));
                }
            }
        }
        let (uses, layout) = (UseGraph::new(module), Layout::new(module));
        Self {
            module,
            roots,
            uses,
            layout,
            copies: HashMap::default(),
            calls,
            resolved: HashMap::default(),
        }
    }

    fn copies(&mut self, id: SymbolId) -> Option<(&'a Function, &Copies<'a>)> {
        let function = self.module.symbols[id].body()?;
        Some((
            function,
            self.copies
                .entry(id)
                .or_insert_with(|| Copies::new(self.module, &mut self.layout, function)),
        ))
    }

    /// The one function that `value`, in the function `user`, can be.
    fn function(&mut self, user: SymbolId, value: Value) -> Option<SymbolId> {
        // Every place on the way is settled too, since many calls may pass on one parameter.
        let (mut work, mut copied_to) = (
            vec![(user, value)],
            HashMap::<ValueInFunction, Vec<ValueInFunction>>::default(),
        );
        while let Some(place) = work.pop() {
            if !self.resolved.contains_key(&place) {
                let (own, sources) = self.step_back(place).unwrap_or((Target::Any, Vec::new()));
                self.resolved.insert(place, own);
                sources
                    .iter()
                    .for_each(|&source| copied_to.entry(source).or_default().push(place));
                work.extend(sources);
            }
        }
        work.extend(copied_to.keys());
        while let Some(source) = work.pop() {
            for &copy in copied_to.get(&source).into_iter().flatten() {
                let target = self.resolved[&copy].or(self.resolved[&source]);
                work.extend((self.resolved.insert(copy, target) != Some(target)).then_some(copy));
            }
        }
        if let Target::One(id) = self.resolved[&(user, value)] {
            Some(id)
        } else {
            None
        }
    }

    /// The function that a value is by itself, and the places that it is a copy of; `None` if it may be anything.
    fn step_back(&mut self, (user, value): ValueInFunction) -> Option<(Target, Vec<ValueInFunction>)> {
        let module = self.module;
        let (function, copies) = self.copies(user)?;
        let sources = copies.sources(value)?;
        if sources != [value] {
            return Some((Target::None, sources.into_iter().map(|source| (user, source)).collect()));
        } else if let Value::Symbol(id) = value {
            return module.symbols[id].function().map(|_| (Target::One(id), Vec::new()));
        }
        let position = function.param_position(value)?;
        if !self.roots.knows_all_callers(module, &self.uses, user) {
            return None;
        }
        let passed = |&(caller, args): &(SymbolId, &[Operand])| {
            // `byval` passes the address of a copy.
            Some((
                caller,
                args.get(position)
                    .filter(|arg| !module.pools.has_attr(arg.attrs, &[AttrKind::ByVal]))?
                    .value,
            ))
        };
        Some((
            Target::None,
            self.calls
                .get(&user)
                .into_iter()
                .flatten()
                .map(passed)
                .collect::<Option<_>>()?,
        ))
    }

    fn calls_of_first_param(&mut self, helper: SymbolId) -> Vec<InstId> {
        let Some((function, copies)) = self.copies(helper) else {
            return Vec::new();
        };
        let first = function.params.first().map(|param| Value::Local(param.local));
        function
            .calls()
            .filter(|(_, call)| first.is_some() && copies.source(call.callee) == first)
            .map(|(id, _)| id)
            .collect()
    }
}
