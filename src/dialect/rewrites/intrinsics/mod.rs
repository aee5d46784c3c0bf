//! Intrinsics that came, went, or changed their name or their signature.
//!
//! An intrinsic that is too new for a release is *expanded* into older code. One that the release has dropped is
//! *upgraded* to what took its place. One that only changed its name or its signature gets that release's *form*.

mod amdgpu;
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
mod vectors;

use self::calls::{IntrinsicCall, rewrite_calls};
use self::changes::Changes;
use self::declarations::declared;
use self::lifetimes::MarkedSlots;
use crate::collections::IndexMap;
use crate::dialect::builder::Builder;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::survey::Survey;
use crate::ir::{CallingConv, Module, Operand, Str, SymbolId, TypeId, Value};
use crate::llvm::Releases;
use crate::llvm::intrinsics::{Intrinsic, Namespace, Target};

/// From this release, an intrinsic needs no declaration.
const UNDECLARED_SINCE: u8 = 18;
/// The last release in which typed pointers were the default.
const TYPED_BY_DEFAULT_UNTIL: u8 = 14;

/// Whether the module states a release that is older than the intrinsic. A vendor's fork may have had the name first.
fn is_ahead_of_llvm(module: &Module, intrinsic: Intrinsic) -> bool {
    module
        .dialect
        .release
        .is_some_and(|own| own < intrinsic.releases().first)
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
        (Some(name), Some((result, params, _))) => releases_of(module, name, result, params),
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
        let is_in = |release| releases.contains(release) && !is_in_gap(release);
        let is_nvidias_own =
            conversion.is_for_libnvvm && intrinsic.target() == Some(Target::Nvvm) && is_in(conversion.dialect.release);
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
    let (dialect, release) = (conversion.module.dialect, conversion.release);
    // A text with typed pointers may come from the target release itself, where a name that is too new is just an
    // unknown function. Such a call gets a warning and not an error.
    let may_be_own_release =
        release >= TYPED_BY_DEFAULT_UNTIL && dialect.has_typed_pointers() && dialect.release.is_none();
    let missing = find_missing(conversion);
    let chosen: Vec<SymbolId> = missing.keys().copied().collect();
    let mut slots = MarkedSlots::default();
    let kept = rewrite_calls(conversion, &chosen, |builder, call| {
        let Missing { releases, changes } = &missing[&call.callee];
        if forms::rewrite(builder, call, changes, &mut slots).is_some() {
            return Ok(true);
        }
        let is_too_new = release < releases.first;
        let replacement = if is_too_new {
            expand(builder, call)
        } else {
            upgrade(builder, call)
        };
        match replacement {
            Some(value) => builder.replace_with(call.id, value),
            None if is_too_new && !may_be_own_release => {
                return Err(Unsupported::since(releases.first, call.describe()));
            }
            None => {}
        }
        Ok(replacement.is_some())
    })?;
    if !kept.is_empty() {
        let names: Vec<String> = kept
            .iter()
            .map(|&id| format!("`{}`", conversion.module.display_symbol(id)))
            .collect();
        conversion.warn(format!(
            "{} lacks these intrinsics, which stay as they are: {}",
            conversion.dialect,
            names.join(", ")
        ));
    }
    Ok(())
}

/// What stands in for an intrinsic that is too new.
fn expand(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    // No release that lacks a generic intrinsic can take scalable vectors apart.
    let mut types = call.args.iter().map(|arg| arg.value_type()).chain([call.result]);
    if types.any(|ty| builder.pools().lanes(ty).is_some_and(|lanes| lanes.scalable)) {
        return None;
    }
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

/// What stands in for an intrinsic that is gone.
fn upgrade(builder: &mut Builder, call: &IntrinsicCall) -> Option<Operand> {
    [vectors::upgrade, nvptx::upgrade, amdgpu::upgrade]
        .into_iter()
        .find_map(|upgrade| upgrade(builder, call))
}
