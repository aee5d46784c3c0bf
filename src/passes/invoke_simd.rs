//! `lower-invoke-simd`: turns `__builtin_invoke_simd(helper, target, args...)` into a call of a helper that calls
//! its target directly.
//!
//! It always marks helpers and targets for Intel's back end. It never rewrites a call whose target could vary.

use super::cloning::{CommonNodes, clone_function};
use crate::Options;
use crate::analysis::{Copies, Roots, UseGraph};
use crate::error::Error;
use crate::gpu::sycl;
use crate::hash::HashMap;
use crate::ir::{
    Attachment, Attr, Call, Copier, Field, Function, Layout, Linkage, Module, Name, Node, Operand, Param, Symbol,
    SymbolId, SymbolKind, TypeId, Value, VisitMut,
};
use crate::report::{Action, Journal};

/// One call of the built-in.
struct Site {
    caller: SymbolId,
    position: usize,
    /// `None` in the older form, whose first argument is the target.
    helper: Option<SymbolId>,
    target: Option<SymbolId>,
    /// The calls in the helper that go to its first parameter.
    target_calls: Vec<usize>,
}

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<(), Error> {
    if !module.symbols.iter().any(|(id, _)| sycl::is_invoke_simd(module.name_of(id))) {
        return Ok(());
    }
    let mut lowering = Lowering::default();
    // A helper's copy knows its target, which may settle a call inside it.
    let unlowered = loop {
        let sites = find_sites(module, &Roots::find(module, options)?);
        let mut has_lowered = false;
        for site in sites.iter().filter(|site| !site.target_calls.is_empty()) {
            let (Some(helper), Some(target)) = (site.helper, site.target) else { continue };
            lowering.lower(module, site, helper, target);
            has_lowered = true;
            journal.note(Action::Rewritten, "call", || {
                (module.display_symbol(site.caller), format!("invokes {} directly", module.display_symbol(target)))
            });
        }
        if !has_lowered {
            break sites;
        }
        release_unused_helpers(module, lowering.helpers.keys().map(|(helper, _)| *helper).collect());
    };
    for site in unlowered {
        let caller = module.display_symbol(site.caller);
        match (site.helper, site.target) {
            (Some(helper), _) => {
                journal.count(Action::Rewritten, "mark", mark_helper(module, helper));
                journal.note(Action::Kept, "call", || (caller, "its target is not known".to_owned()));
            }
            (None, Some(target)) => {
                journal.count(Action::Rewritten, "mark", module.mark(target, sycl::STACK_CALL).into())
            }
            (None, None) => journal
                .note(Action::Kept, "call", || (caller, "it has no helper, and its target is not known".to_owned())),
        }
    }
    Ok(())
}

/// What the name of the built-in gains in a call that is lowered.
const DIRECT: &str = "_direct";

fn awaits_lowering(callee: &[u8]) -> bool {
    let unnumbered =
        &callee[..callee.iter().rposition(|byte| !b"0123456789_.".contains(byte)).map_or(0, |last| last + 1)];
    sycl::is_invoke_simd(callee) && !unnumbered.ends_with(DIRECT.as_bytes())
}

fn find_sites(module: &Module, roots: &Roots) -> Vec<Site> {
    let mut resolver = Resolver::new(module, roots);
    let mut sites = Vec::new();
    for (caller, function) in module.symbols.iter().filter_map(|(id, symbol)| Some((id, symbol.body()?))) {
        for (position, call) in function.calls().filter(|(_, call)| awaits_lowering(module.callee_name(call.callee))) {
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
            let target_calls = helper.map(|helper| resolver.calls_of_first_param(helper)).unwrap_or_default();
            sites.push(Site {
                caller,
                position,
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
    resolved: HashMap<Place, Target>,
}

/// A value, and the function that it stands in.
type Place = (SymbolId, Value);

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
        for (caller, function) in module.symbols.iter().filter_map(|(id, symbol)| Some((id, symbol.body()?))) {
            for (_, call) in function.calls() {
                if let Value::Symbol(callee) = module.pools.strip_casts(call.callee) {
                    calls.entry(callee).or_default().push((caller, call.args));
                }
            }
        }
        let (uses, layout) = (UseGraph::new(module), Layout::new(module));
        Self { module, roots, uses, layout, copies: HashMap::default(), calls, resolved: HashMap::default() }
    }

    fn copies(&mut self, id: SymbolId) -> Option<(&'a Function, &Copies<'a>)> {
        let function = self.module.symbols[id].body()?;
        Some((function, self.copies.entry(id).or_insert_with(|| Copies::new(self.module, &mut self.layout, function))))
    }

    /// The one function that `value`, in the function `user`, can be.
    fn function(&mut self, user: SymbolId, value: Value) -> Option<SymbolId> {
        // Every place on the way is settled too, since many calls may pass on one parameter.
        let (mut work, mut copied_to) = (vec![(user, value)], HashMap::<Place, Vec<Place>>::default());
        while let Some(place) = work.pop() {
            if !self.resolved.contains_key(&place) {
                let (own, sources) = self.step_back(place).unwrap_or((Target::Any, Vec::new()));
                self.resolved.insert(place, own);
                sources.iter().for_each(|&source| copied_to.entry(source).or_default().push(place));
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
        if let Target::One(id) = self.resolved[&(user, value)] { Some(id) } else { None }
    }

    /// The function that a value is by itself, and the places that it is a copy of; `None` if it may be anything.
    fn step_back(&mut self, (user, value): Place) -> Option<(Target, Vec<Place>)> {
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
            Some((caller, args.get(position).filter(|arg| !module.pools.has_attr(arg.attrs, &["byval"]))?.value))
        };
        Some((Target::None, self.calls.get(&user).into_iter().flatten().map(passed).collect::<Option<_>>()?))
    }

    fn calls_of_first_param(&mut self, helper: SymbolId) -> Vec<usize> {
        let Some((function, copies)) = self.copies(helper) else { return Vec::new() };
        let first = function.params.first().map(|param| Value::Local(param.local));
        function
            .calls()
            .filter(|(_, call)| first.is_some() && copies.source(call.callee) == first)
            .map(|(position, _)| position)
            .collect()
    }
}

/// What has been made so far, so that equal calls share it.
#[derive(Default)]
struct Lowering {
    helpers: HashMap<(SymbolId, SymbolId), SymbolId>,
    builtins: HashMap<(Value, TypeId), SymbolId>,
    common_nodes: CommonNodes,
}

impl Lowering {
    fn lower(&mut self, module: &mut Module, site: &Site, helper: SymbolId, target: SymbolId) {
        let direct = *self
            .helpers
            .entry((helper, target))
            .or_insert_with(|| specialize(module, helper, target, &site.target_calls, &mut self.common_nodes));
        module.mark(target, sycl::INVOKE_SIMD_TARGET);
        module.edit_function(site.caller, |module, function| {
            let mut inst = function.insts[site.position];
            let mut operands = function.operands(&inst).to_vec();
            operands.remove(2);
            operands[1] =
                Operand { ty: Some(module.address_type(direct)), value: Value::Symbol(direct), ..operands[1] };
            let (result, params) = (
                module.call_result(&inst),
                Call::new(&operands).args.iter().filter_map(|arg| arg.ty).collect::<Vec<_>>(),
            );
            let (old, signature) =
                (module.pools.strip_casts(operands[0].value), module.function_type(result, &params, false));
            let builtin = self
                .builtins
                .entry((old, signature))
                .or_insert_with(|| declare_like(module, old, signature, Call::new(&operands).args));
            operands[0].value = Value::Symbol(*builtin);
            (inst.ty, inst.operands) = (Some(result), function.add_operands(&operands));
            function.insts[site.position] = inst;
        });
    }
}

/// A copy of `helper` in which its first parameter is `target`.
fn specialize(
    module: &mut Module,
    helper: SymbolId,
    target: SymbolId,
    target_calls: &[usize],
    common: &mut CommonNodes,
) -> SymbolId {
    let suffix = format!("_for_{}", module.display_symbol(target).replace('.', "_"));
    let name = module.free_name(helper, &suffix);
    // A link merges copies by name, so one is visible only if its name means the same pair in every module.
    let is_known_everywhere = |id: SymbolId| !module.symbols[id].linkage.is_local() && !module.name_of(id).is_empty();
    let is_visible = is_known_everywhere(helper)
        && is_known_everywhere(target)
        && module.pools[name] == [module.name_of(helper), b"_for_", module.name_of(target)].concat();
    let direct = clone_function(module, helper, name, common);
    if is_visible {
        module.symbols[direct].linkage = Linkage::WeakOdr;
    }
    let Some((result, [first, rest @ ..], variadic)) = module.signature(module.symbols[helper].ty) else {
        return direct;
    };
    let (first, rest) = (*first, rest.to_vec());
    module.symbols[direct].ty = module.function_type(result, &rest, variadic);
    let (address, space) = (module.address_as(target, first), module.space_of(&module.symbols[target]));
    module.edit_function(direct, |module, function| {
        let param = Value::Local(function.params.remove(0).local);
        Copier::within(&mut module.pools, |value| if value == param { address } else { value }).function(function);
        for &position in target_calls {
            let inst = function.insts[position];
            let args: Vec<TypeId> = Call::new(function.operands(&inst)).args.iter().filter_map(|arg| arg.ty).collect();
            let written = inst.ty.filter(|&ty| module.signature(ty).is_some());
            let signature =
                written.unwrap_or_else(|| module.function_type(inst.ty.unwrap_or(TypeId::VOID), &args, false));
            let pointer = module.pointer_to(signature, space);
            function.operands[inst.operands.range().start].value = module.address_as(target, pointer);
            let stated_space = module.pools.addr_space(module.symbols[target].properties).map(Attr::AddrSpace);
            function.insts[position].flags = module.pools.edited(inst.flags, |flags, _| {
                flags.retain(|flag| !matches!(flag, Attr::AddrSpace(_)));
                flags.extend(stated_space);
            });
            locate_call(module, direct, function, position);
        }
    });
    mark_helper(module, direct);
    direct
}

/// Gives a call a location if it has none: with debug info, only a call through a pointer may lack one.
fn locate_call(module: &mut Module, caller: SymbolId, function: &mut Function, position: usize) {
    let mut attachments = function.attachments(&function.insts[position]).to_vec();
    let Some(scope) = module.attachment(&module.symbols[caller].attachments, "dbg") else { return };
    if module.attachment(&attachments, "dbg").is_some() {
        return;
    }
    let fields = [("line", Value::Int(0)), ("scope", scope)].map(|(name, value)| Field {
        name: Some(module.pools.str(name)),
        ty: None,
        value,
    });
    let kind = Some(module.pools.str("DILocation"));
    let location = Node { number: None, line: Module::LAST_LINE, distinct: false, kind, fields: fields.into() };
    attachments.insert(0, Attachment { kind: module.pools.str("dbg"), node: Value::Node(module.nodes.push(location)) });
    function.insts[position].attachments = function.add_attachments(&attachments);
}

/// Declares the built-in again, with another signature.
fn declare_like(module: &mut Module, old: Value, ty: TypeId, args: &[Operand]) -> SymbolId {
    let old = old.as_symbol().expect("the built-in's name is not an intrinsic's");
    let name = Name::Named(module.free_name(old, DIRECT));
    let mut function = Function::default();
    for arg in args {
        // Other attributes hold for one call only, and the declaration is shared.
        let attrs = module.pools.edited(arg.attrs, |attrs, pools| {
            attrs.retain(|&attr| pools.attr_is(attr, &["byval", "byref", "zeroext", "signext", "inreg"]));
        });
        let local = function.new_local();
        function.params.push(Param { local, attrs, written: false });
    }
    let Symbol { line, modifiers, properties, .. } = module.symbols[old];
    let (linkage, attachments, kind) = (Linkage::External, Vec::new(), SymbolKind::Function(function));
    let mut declaration = Symbol { name, line, linkage, modifiers, ty, properties, attachments, kind };
    declaration.leave_comdat(&mut module.pools);
    module.add_symbol(declaration)
}

/// Makes a helper a vector function that, unless it is local, no clean-up discards. Returns how many marks it lacked.
fn mark_helper(module: &mut Module, helper: SymbolId) -> usize {
    let mut added = usize::from(module.mark(helper, sycl::STACK_CALL));
    let linkage = &mut module.symbols[helper].linkage;
    if !linkage.is_local() && *linkage != Linkage::WeakOdr {
        *linkage = Linkage::WeakOdr;
        added += 1;
    }
    for (kind, fields) in
        [(sycl::EXPLICIT_SIMD, &[][..]), (sycl::SUB_GROUP_SIZE, &[Field::typed(TypeId::I32, Value::Int(1))])]
    {
        if module.attachment(&module.symbols[helper].attachments, kind).is_none() {
            let attachment = Attachment { kind: module.pools.str(kind), node: module.add_tuple(fields) };
            module.symbols[helper].attachments.push(attachment);
            added += 1;
        }
    }
    added
}

/// A helper that nothing passes any more is no target of a pointer, so it need not be a root.
fn release_unused_helpers(module: &mut Module, mut helpers: Vec<SymbolId>) {
    let uses = UseGraph::new(module);
    helpers.sort_unstable();
    helpers.retain(|&helper| module.symbols[helper].linkage.is_discardable() && !uses.is_address_taken(helper));
    module.remove_attrs(
        &helpers,
        |pools, attr| matches!(attr, Attr::String(key, _) if pools.is(key, sycl::REFERENCED_INDIRECTLY)),
    );
}
