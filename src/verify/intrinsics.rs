//! The declarations of intrinsics, against their signatures in the table.

use super::{Checked, Problem, Verifier};
use crate::ir::{Mismatch, Module, SymbolId, TypeId, Value};
use crate::llvm::intrinsics::signature::{Constraint, Element, Pattern, Signature};
use crate::llvm::intrinsics::{Intrinsic, NEWEST_LISTED};

impl Verifier<'_> {
    /// Checks the type of an intrinsic that is called. Older releases take any type for one that is only declared.
    pub(super) fn intrinsic_declaration(&mut self, id: SymbolId) -> Checked {
        let module = self.module;
        let Some(intrinsic) = module.intrinsic_of(id) else {
            return Ok(());
        };
        if self.good_intrinsics.contains(&id) {
            return Ok(());
        }
        let Some(mismatch) = certain_mismatch(module, intrinsic, module.symbols[id].ty) else {
            self.good_intrinsics.insert(id);
            return Ok(());
        };
        let releases = intrinsic.releases();
        Err(
            Problem::new(format!("`{}` is declared wrongly: {mismatch}", intrinsic.name()))
                .at(Value::Symbol(id))
                .with("it is declared here", self.symbol_place(id))
                .only_in(releases.first..=releases.last),
        )
    }
}

/// What is wrong with the function type `ty`, if every release that has `intrinsic` refuses it.
///
/// LLVM's readers upgrade many old forms that the table does not have. There are none of the generic intrinsics for
/// plain arithmetic, so only those are judged.
fn certain_mismatch(module: &Module, intrinsic: Intrinsic, ty: TypeId) -> Option<Mismatch> {
    if intrinsic.target().is_some() {
        return None;
    }
    let (releases, mut mismatch) = (intrinsic.releases(), None);
    for release in releases.first..=releases.last.min(NEWEST_LISTED) {
        if !is_plain_arithmetic(&intrinsic.signature(release)?) {
            return None;
        }
        mismatch = Some(module.match_intrinsic(intrinsic, ty, release).err()?);
    }
    mismatch
}

/// Whether the result and all parameters have one type of numbers.
fn is_plain_arithmetic(signature: &Signature) -> bool {
    matches!(
        signature.overloads[..],
        [Constraint::Any(_, Element::Int | Element::Float)]
    ) && signature.result == Pattern::Overload(0)
        && !signature.params.is_empty()
        && signature.params.iter().all(|param| param.pattern == Pattern::Match(0))
}
