//! Gives the uses of pointers in code the casts that typed pointers need.
//!
//! Nearly every function needs some, so this does not go through the editor: all threads find the uses, one makes
//! the types, which only one can intern, and all put the casts in.

use super::attributes::stated_pointee;
use super::constants::{Affected, Typist};
use crate::collections::HashMap;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::walks::SYMBOLS_PER_JOB;
use crate::gpu::roots::is_reserved;
use crate::ir::{
    Attrs, Call, Constant, Function, Id, Inst, LocalId, Module, Opcode, Operand, Span, SymbolId, TypeId, Value, View,
};
use crate::llvm::OPAQUE_POINTERS;
use crate::parallel;

/// An operand whose type or value changes.
struct Use {
    /// The position of its instruction.
    inst: usize,
    /// Its place in the function's table of operands.
    entry: usize,
    wanted: Wanted,
}

#[derive(Clone, Copy)]
enum Wanted {
    /// The type that the operand states.
    Stated,
    /// Whatever type its value has.
    Any,
    PointerTo(TypeId),
    /// It is a callee that does not have the signature of the call, whose arguments are cast by now.
    Signature,
    /// It is a callee that has, which the call may have to state.
    OwnSignature(TypeId),
}

/// What is to be done in one function.
struct Plan {
    function: SymbolId,
    /// For each local, what it points at, if that is not what its uses state.
    pointees: Vec<Option<TypeId>>,
    /// For each such local, the position of its definition; that of the entry's label for a parameter.
    definitions: Vec<usize>,
    uses: Vec<Use>,
    has_affected_attachments: bool,
}

struct Planner<'a> {
    module: &'a Module,
    affected: &'a Affected,
    /// For each list of attributes, the pointee that it states.
    stated_pointees: &'a [Option<TypeId>],
    /// The signatures that calls state for the functions that now have exact ones.
    plain_types: &'a HashMap<SymbolId, TypeId>,
}

impl Planner<'_> {
    /// The exact signature of the callee, if the call can have it.
    fn direct_signature(&self, call: Call) -> Option<TypeId> {
        let (module, id) = (self.module, call.callee.as_symbol()?);
        let exact = module.symbols[id].ty;
        let plain = self.plain_types.get(&id).copied().unwrap_or(exact);
        let (result, params, _) = module.signature(exact)?;
        let agrees = |(arg, param): (&Operand, &TypeId)| {
            self.stated_pointees[arg.attrs.index()].is_none_or(|stated| module.pools.pointee(*param) == Some(stated))
        };
        // No cast could follow the result of an `invoke`.
        let has_result = call.opcode == Opcode::Call || result == module.call_result(call);
        (has_result && module.call_fits(call, plain) && call.args.iter().zip(params).all(agrees)).then_some(exact)
    }

    fn own_pointee(&self, function: &Function, inst: &Inst) -> Option<TypeId> {
        if !matches!(inst.opcode, Opcode::Alloca | Opcode::GetElementPtr | Opcode::Call) {
            return None;
        }
        match function.view(inst) {
            View::Alloca { ty, .. } => Some(ty),
            View::GetElementPtr { source, indices, .. } => self.module.indexed_type(source, indices),
            View::Call(call) => {
                let stated = self.module.pools.pointee(self.module.call_result(call))?;
                let (result, ..) = self.module.signature(self.direct_signature(call)?)?;
                self.module.pools.pointee(result).filter(|&own| own != stated)
            }
            _ => None,
        }
    }

    fn plan(&self, id: SymbolId) -> Option<Plan> {
        let (module, function) = (self.module, self.module.symbols[id].body()?);
        let (pointees, definitions) = (vec![None; function.locals.len()], vec![0; function.locals.len()]);
        let mut plan = Plan {
            function: id,
            pointees,
            definitions,
            uses: Vec::new(),
            has_affected_attachments: false,
        };
        if let Some(&plain) = self.plain_types.get(&id) {
            let types = module
                .signature(plain)?
                .1
                .iter()
                .zip(module.signature(module.symbols[id].ty)?.1);
            for (param, (_, &exact)) in function
                .params
                .iter()
                .zip(types)
                .filter(|(_, (plain, exact))| plain != exact)
            {
                plan.pointees[param.local.index()] = module.pools.pointee(exact);
            }
        }
        for (position, inst) in function.insts.iter().enumerate() {
            if let (Some(result), Some(pointee)) = (inst.result, self.own_pointee(function, inst)) {
                (plan.pointees[result.index()], plan.definitions[result.index()]) = (Some(pointee), position);
            }
        }
        for (position, inst) in function.insts.iter().enumerate() {
            self.plan_inst(function, position, &mut plan);
            plan.has_affected_attachments |= function
                .attachments(inst)
                .iter()
                .any(|attached| self.affected.has(attached.node));
        }
        Some(plan)
    }

    fn plan_inst(&self, function: &Function, position: usize, plan: &mut Plan) {
        let (module, inst) = (self.module, &function.insts[position]);
        let (view, operands) = (function.view(inst), function.operands(inst));
        let mut add = |index: usize, wanted: Wanted| {
            let operand = operands[index];
            let changes = match (operand.value, wanted) {
                (_, Wanted::Signature | Wanted::OwnSignature(_)) => true,
                (Value::Local(local), _) if plan.pointees[local.index()].is_some() => true,
                (value, _) if self.affected.has(value) => true,
                (_, Wanted::PointerTo(pointee)) => module.pools.pointee(operand.value_type()) != Some(pointee),
                _ => false,
            };
            if changes {
                plan.uses.push(Use {
                    inst: position,
                    entry: inst.operands.range().start + index,
                    wanted,
                });
            }
        };
        let View::Call(call) = view else {
            let accessed = view.dereferenced();
            for index in 0..operands.len() {
                match accessed {
                    Some((pointer, ty)) if pointer == index => add(index, Wanted::PointerTo(ty)),
                    _ => add(
                        index,
                        if inst.opcode.is_cast() {
                            Wanted::Any
                        } else {
                            Wanted::Stated
                        },
                    ),
                }
            }
            return;
        };
        let direct = self.direct_signature(call);
        let params = direct
            .and_then(|signature| module.signature(signature))
            .map_or(&[][..], |(_, params, _)| params);
        for (index, arg) in call.args.iter().chain(call.rest).enumerate() {
            let pointee = params
                .get(index)
                .and_then(|&ty| module.pools.pointee(ty))
                .or(self.stated_pointees[arg.attrs.index()]);
            add(
                Call::FIRST_ARGUMENT + index,
                pointee.map_or(Wanted::Stated, Wanted::PointerTo),
            );
        }
        match (direct, call.callee) {
            (Some(signature), Value::Symbol(id)) if self.plain_types.contains_key(&id) => {
                add(Call::CALLEE, Wanted::OwnSignature(signature));
            }
            (Some(_), _) => {}
            (None, _) => add(Call::CALLEE, Wanted::Signature),
        }
    }
}

/// New instructions, each with the position of the one that it goes ahead of.
type Insertions = Vec<(usize, Inst)>;

/// Carries out the plan of one function.
struct Caster<'t, 'a> {
    typist: &'t mut Typist<'a>,
    function: Function,
    definitions: Vec<usize>,
    insertions: Insertions,
    /// The casts that follow a definition, and serve all its uses.
    shared: HashMap<(LocalId, TypeId), LocalId>,
}

impl Caster<'_, '_> {
    fn cast(&mut self, operand: Operand, to: TypeId, user: usize) -> Operand {
        let Value::Local(local) = operand.value else {
            return self.typist.cast(operand, to);
        };
        let own = self.typist.own(operand);
        if own.ty == Some(to) {
            return own;
        }
        // Other values may be `phi`s, which no cast can follow. But a `phi` needs no cast of those.
        let is_shared = self.typist.pointees[local.index()].is_some();
        let known = if is_shared {
            self.shared.get(&(local, to)).copied()
        } else {
            None
        };
        let result = known.unwrap_or_else(|| {
            let (result, entry) = (self.function.new_local(), self.function.operands.len());
            self.function.operands.push(own.plain());
            let cast = Inst::new(Opcode::BitCast, self.function.insts[user].line);
            let cast = Inst {
                result: Some(result),
                ty: Some(to),
                operands: Span::new(entry..entry + 1),
                ..cast
            };
            self.insertions.push((
                if is_shared {
                    self.definitions[local.index()] + 1
                } else {
                    user
                },
                cast,
            ));
            if is_shared {
                self.shared.insert((local, to), result);
            }
            result
        });
        Operand {
            ty: Some(to),
            value: Value::Local(result),
            ..operand
        }
    }

    fn apply(&mut self, Use { inst, entry, wanted }: Use) -> Result<(), Unsupported> {
        let operand = self.function.operands[entry];
        self.function.operands[entry] = match (wanted, operand.ty) {
            (Wanted::OwnSignature(signature), _) => {
                self.function.insts[inst].ty = Some(self.typist.module.stated_call_type(signature));
                operand
            }
            (Wanted::Signature, _) => Operand::bare(self.callee(inst)?),
            (Wanted::Any, _) | (_, None | Some(TypeId::METADATA)) => self.typist.own(operand),
            (Wanted::Stated, Some(ty)) => self.cast(operand, ty, inst),
            (Wanted::PointerTo(pointee), Some(ty)) => {
                let to = self.typist.pointing_at(ty, pointee);
                self.cast(operand, to, inst)
            }
        };
        Ok(())
    }

    /// The callee as a pointer to the signature that the call's arguments now have.
    fn callee(&mut self, position: usize) -> Result<Value, Unsupported> {
        let (inst, module) = (self.function.insts[position], &mut *self.typist.module);
        let Some(call) = self.function.call(&inst) else {
            return Ok(Value::NULL);
        };
        let (callee, result) = (call.callee, module.call_result(call));
        if callee.as_symbol().is_some_and(|id| is_reserved(module.name_of(id))) {
            let what = format!(
                "calls of `@{}` with different types",
                crate::ir::string::lossy(module.callee_name(callee))
            );
            return Err(Unsupported::since(OPAQUE_POINTERS.first, what));
        }
        let (count, variadic) = module
            .signature(call.ty)
            .map_or((call.args.len(), false), |(_, params, variadic)| {
                (params.len(), variadic)
            });
        let params: Vec<TypeId> = call.args.iter().take(count).map(|arg| arg.value_type()).collect();
        let signature = module.function_type(result, &params, variadic);
        self.function.insts[position].ty = Some(module.stated_call_type(signature));
        if matches!(module.pools.as_constant(callee), Some(Constant::Asm { .. })) {
            return Ok(callee);
        }
        let space = module
            .pools
            .addr_space(inst.result_attrs())
            .unwrap_or(module.data_layout().program_space);
        let (stated, to) = (
            module.pointer_to(TypeId::I8, space),
            module.pointer_to(signature, space),
        );
        Ok(self.cast(Operand::typed(stated, callee), to, position).value)
    }

    fn cast_attachments(&mut self) {
        for inst in &self.function.insts {
            for attached in &mut self.function.attachments[inst.attachments.range()] {
                attached.node = self.typist.own(Operand::bare(attached.node)).value;
            }
        }
    }
}

pub fn insert(conversion: &mut Conversion, plain_types: &HashMap<SymbolId, TypeId>) -> Outcome {
    let (module, threads) = (&mut *conversion.module, conversion.threads);
    let lists = module.pools.all_lists();
    let stated_pointees: Vec<Option<TypeId>> = lists
        .map(|list: Attrs| stated_pointee(&mut module.pools, list))
        .collect();
    let (affected, ids) = (Affected::new(&module.pools), module.symbols.ids());
    let planner = Planner {
        module,
        affected: &affected,
        stated_pointees: &stated_pointees,
        plain_types,
    };
    let plan_all = |job: &[SymbolId]| job.iter().filter_map(|&id| planner.plan(id)).collect::<Vec<_>>();
    let plans = parallel::map(threads, ids.chunks(SYMBOLS_PER_JOB).collect(), plan_all);

    let mut insertions: Vec<Insertions> = vec![Vec::new(); module.symbols.bound()];
    let mut typist = Typist::new(module, &affected);
    typist.cast_outside_bodies();
    for Plan {
        function: id,
        pointees,
        definitions,
        uses,
        has_affected_attachments,
    } in plans.into_iter().flatten()
    {
        let Some(function) = typist.module.symbols[id].function_mut().map(std::mem::take) else {
            continue;
        };
        typist.pointees = pointees;
        let mut caster = Caster {
            typist: &mut typist,
            function,
            definitions,
            insertions: Vec::new(),
            shared: HashMap::default(),
        };
        if let Err(unsupported) = uses.into_iter().try_for_each(|one| caster.apply(one)) {
            return Err(conversion.refusal(Some(id), unsupported));
        }
        if has_affected_attachments {
            caster.cast_attachments();
        }
        let Caster {
            function,
            insertions: own,
            ..
        } = caster;
        typist.module.symbols[id].kind = crate::ir::SymbolKind::Function(function);
        insertions[id.index()] = own;
    }

    let jobs = module
        .symbols
        .slots_mut()
        .chunks_mut(SYMBOLS_PER_JOB)
        .zip(insertions.chunks_mut(SYMBOLS_PER_JOB));
    parallel::map(threads, jobs.collect(), |(symbols, insertions)| {
        for (symbol, own) in symbols.iter_mut().zip(insertions) {
            if let Some(function) = symbol.as_mut().and_then(|symbol| symbol.function_mut()) {
                put_in(function, std::mem::take(own));
            }
        }
    });
    Ok(())
}

fn put_in(function: &mut Function, mut insertions: Insertions) {
    if insertions.is_empty() {
        return;
    }
    insertions.sort_by_key(|(position, _)| *position);
    let (mut insts, mut copied) = (Vec::with_capacity(function.insts.len() + insertions.len()), 0);
    for (position, cast) in insertions {
        insts.extend_from_slice(&function.insts[copied..position]);
        insts.push(cast);
        copied = position;
    }
    insts.extend_from_slice(&function.insts[copied..]);
    function.insts = insts;
}
