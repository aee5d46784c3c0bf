//! Intrinsics that came, went, or changed their name or their signature.
//!
//! An intrinsic that is too new for a release is *expanded* into older code. One that the release has dropped is
//! *upgraded* to what took its place. One that only changed its name or its signature gets that release's *form*.

mod amdgpu;
mod buffers;
pub mod calls;
pub mod changes;
pub mod declarations;
pub mod floats;
pub mod forms;
mod hints;
pub mod integers;
mod lifetimes;
pub mod names;
pub mod nvptx;
pub mod signatures;
mod vectors;

use self::calls::{IntrinsicCall, rewrite_calls};
use self::changes::Changes;
use self::declarations::declared;
use self::lifetimes::MarkedSlots;
use crate::collections::{IndexMap, IndexSet};
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::freezing::Excluding;
use crate::dialect::rewrites::ptx;
use crate::dialect::survey::Survey;
use crate::ir::{CallingConv, Dialect, Module, Opcode, Operand, Str, SymbolId, TypeId, Value};
use crate::llvm::Releases;
use crate::llvm::intrinsics::{Intrinsic, Namespace, Target};

/// From this release, an intrinsic needs no declaration.
const UNDECLARED_SINCE: u8 = 18;

/// Whether the module states a release that is older than the intrinsic. A vendor's fork may have had the name first.
fn is_ahead_of_llvm(module: &Module, intrinsic: Intrinsic) -> bool {
    let Dialect {
        release,
        has_linked_text,
        ..
    } = module.dialect;
    !has_linked_text && release.is_some_and(|own| own < intrinsic.releases().first)
}

/// Whether the module is sure to be of a release that has an intrinsic which is now gone.
fn is_from_its_time(module: &Module, intrinsic: Intrinsic) -> bool {
    match module.dialect.release {
        Some(own) => intrinsic.exists_in(own),
        None => module.dialect.has_typed_pointers(),
    }
}

/// Whether the module may be of a release in which the name of `intrinsic` is just that of an unknown function, as in `release`.
fn may_be_unknown_function(module: &Module, intrinsic: Intrinsic, release: u8) -> bool {
    /// The last release in which typed pointers were the default.
    const TYPED_BY_DEFAULT_UNTIL: u8 = 14;
    if release < intrinsic.releases().first {
        release >= TYPED_BY_DEFAULT_UNTIL && module.dialect.has_typed_pointers() && module.dialect.release.is_none()
    } else {
        release > intrinsic.releases().last && !is_from_its_time(module, intrinsic)
    }
}

/// The releases that have the intrinsic `name` with this result and these parameters.
fn releases_of(module: &Module, name: Str, result: TypeId, params: &[TypeId]) -> Releases {
    match module.pools.intrinsic(name) {
        Some(intrinsic) if !is_ahead_of_llvm(module, intrinsic) => {
            changes::releases(&module.pools, intrinsic, name, result, params)
        }
        _ => Releases::ALL,
    }
}

fn releases_of_declared(module: &Module, id: SymbolId) -> Releases {
    let symbol = &module.symbols[id];
    match (symbol.name.as_str(), module.signature(symbol.ty)) {
        (Some(name), Some((result, params, _))) => {
            releases_of(module, name, result, params).and(signatures::releases(module, id))
        }
        _ => Releases::ALL,
    }
}

/// The releases that have all declared intrinsics.
pub fn releases(module: &Module, _: &Survey) -> Releases {
    Releases::common(declared(module).map(|(id, _)| releases_of_declared(module, id)))
}

/// The releases that take the calls of intrinsics that are not declared.
pub fn undeclared_releases(module: &Module, survey: &Survey) -> Releases {
    let mut releases = Releases::ALL;
    for (name, result, params) in &survey.undeclared {
        releases = releases.and(Releases::since(UNDECLARED_SINCE));
        if module.pools.intrinsic_namespace(*name) != Some(Namespace::Debug) {
            releases = releases.and(Releases::since(releases_of(module, *name, *result, params).first));
        }
    }
    releases
}

/// Declares the intrinsics that are only called, so that the later rows find them.
pub fn declare_all(conversion: &mut Conversion) -> Outcome {
    if conversion.survey.undeclared.is_empty() {
        return Ok(());
    }
    conversion.edit_each(
        |_, function, inst| {
            function
                .call(inst)
                .is_some_and(|call| matches!(call.callee, Value::Undeclared(_)))
        },
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let (line, module) = (builder.editor.inst(id).line, builder.module());
            let (mut name, signature) = (module.callee_name(call.callee).to_vec(), module.call_signature(call));
            // Without its suffix, one name can stand for several overloads.
            while module
                .find_symbol(&name)
                .is_some_and(|other| module.symbols[other].ty != signature)
            {
                name = module.overloaded_name(&name, &[signature]);
            }
            let callee = module.declare(&name, signature, CallingConv::C, line);
            builder.editor.set_callee(id, Value::Symbol(callee));
            Ok(())
        },
    )
}

/// A declaration that the target lacks.
struct Missing {
    /// The releases that have it.
    releases: Releases,
    changes: Changes,
}

fn find_missing(conversion: &Conversion) -> IndexMap<SymbolId, Missing> {
    let module = &*conversion.module;
    let mut missing = IndexMap::default();
    for (id, intrinsic) in declared(module) {
        let releases = releases_of_declared(module, id);
        // Some intrinsics were dropped and came back.
        let is_in_gap = |release| intrinsic.releases().contains(release) && !intrinsic.exists_in(release);
        let is_in = |release| {
            releases.contains(release)
                && !is_in_gap(release)
                && !signatures::has_other_types_in(module, id, intrinsic, release)
        };
        // libNVVM has some of NVPTX's intrinsics that the release which it is built on has not.
        let is_nvidias_own = conversion.is_for_libnvvm
            && intrinsic.target() == Some(Target::Nvvm)
            && !intrinsic.exists_in(conversion.release)
            && ptx::is_in_libnvvm(module, conversion.release, intrinsic, module.symbols[id].ty);
        if !is_in(conversion.release) && !is_nvidias_own {
            missing.insert(
                id,
                Missing {
                    releases,
                    changes: Changes::of(intrinsic),
                },
            );
        }
    }
    missing
}

/// Replaces each call of an intrinsic that the target lacks, or has in another form.
pub fn replace_missing(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    let missing = find_missing(conversion);
    let chosen: Vec<SymbolId> = missing.keys().copied().collect();
    let (mut slots, mut unknown_to_target) = (MarkedSlots::default(), IndexSet::default());
    rewrite_calls(conversion, &chosen, |builder, call| {
        let Missing { releases, changes } = &missing[&call.callee];
        if forms::rewrite(builder, call, changes, &mut slots).is_some() || signatures::adapt(builder, call).is_some() {
            return Ok(true);
        }
        let is_too_new = release < releases.first;
        match if is_too_new {
            expand(builder, call)
        } else {
            upgrade(builder, call)
        } {
            Some(value) => builder.replace_call(call.id, value),
            None if !is_too_new && signatures::is_upgraded_by_llvm(call.intrinsic) => return Ok(false),
            None if may_be_unknown_function(builder.module(), call.intrinsic, release) => {
                unknown_to_target.insert(format!("`{}`", call.name));
                return Ok(false);
            }
            None if is_too_new => return Err(Unsupported::since(releases.first, call.describe())),
            None if release <= releases.last => {
                return Err(Unsupported::because(call.describe(), "that release lacks it"));
            }
            None => return Err(Unsupported::until(releases.last, call.describe())),
        }
        Ok(true)
    })?;
    if !unknown_to_target.is_empty() {
        let names = Vec::from_iter(unknown_to_target).join(", ");
        conversion.warn(format!(
            "{} takes these for functions that another module defines: {names}",
            conversion.dialect
        ));
    }
    Ok(())
}

/// What stands in for an intrinsic that is too new.
pub fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    // No release that lacks a generic intrinsic can take scalable vectors apart.
    let mut types = call.args.iter().map(|arg| arg.value_type()).chain([call.result]);
    if types.any(|ty| builder.pools().lanes(ty).is_some_and(|lanes| lanes.scalable)) {
        return None;
    }
    let mut args = call.args.to_vec();
    if needs_frozen_operands(call.intrinsic, builder.release) {
        for arg in &mut args {
            *arg = builder.frozen(*arg, Excluding::Undef);
        }
    }
    let call = &IntrinsicCall { args: &args, ..*call };
    let expanders = [
        hints::expand,
        integers::expand,
        floats::expand,
        vectors::expand,
        nvptx::expand,
        amdgpu::expand,
    ];
    expanders.into_iter().find_map(|expand| expand(builder, call))
}

/// Whether the expansion of an intrinsic has several uses of one operand, which must then agree.
fn needs_frozen_operands(intrinsic: Intrinsic, release: u8) -> bool {
    use Intrinsic::*;
    match intrinsic {
        // Until `freeze` came, an optimizer that chose between `undef` and a value took the value, which is a right result.
        Smax | Smin | Umax | Umin | VectorReduceSmax | VectorReduceSmin | VectorReduceUmax | VectorReduceUmin => {
            Opcode::Freeze.row().releases.contains(release)
        }
        Abs | Scmp | Ucmp | Pdep | Pext | Ptrmask => true,
        UaddSat | UsubSat | SaddSat | SsubSat | UshlSat | SshlSat | FptosiSat | FptouiSat => true,
        Minimum | Maximum | Minimumnum | Maximumnum | VectorReduceFmaximum | VectorReduceFminimum => true,
        IsFpclass | Ldexp | Frexp | Modf | Sincos | Round => true,
        _ => false,
    }
}

/// What stands in for an intrinsic that is gone.
pub fn upgrade(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    if is_from_its_time(builder.module(), call.intrinsic)
        && let Some(value) = buffers::upgrade(builder, call)
    {
        return Some(value);
    }
    [
        upgrade_coroutine_end,
        floats::upgrade,
        vectors::upgrade,
        nvptx::upgrade,
        amdgpu::upgrade,
    ]
    .into_iter()
    .find_map(|upgrade| upgrade(builder, call))
}

/// From LLVM 22, `llvm.coro.end` no longer tells whether it runs after a resumption.
fn upgrade_coroutine_end(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    if call.intrinsic != Intrinsic::CoroEnd
        || call.args.len() != 3
        || !Intrinsic::CoroIsInRamp.exists_in(builder.release)
    {
        return None;
    }
    let is_in_ramp = builder.call(Intrinsic::CoroIsInRamp, &[], TypeId::I1, &[])?;
    builder.call(Intrinsic::CoroEnd, &[], TypeId::VOID, call.args)?;
    Some(builder.binary_with_int(Opcode::Xor, is_in_ramp, 1))
}
