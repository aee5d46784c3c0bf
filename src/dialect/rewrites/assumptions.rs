//! The operand bundles of `llvm.assume`. Each is only a hint, and a verifier refuses those that it does not know.

use super::intrinsics::declarations::declarations_of;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::ir::{AttrKind, Call, Constant, Operand, Pools, Value, View};
use crate::llvm::intrinsics::Intrinsic;

const BUNDLES_SINCE: u8 = 11;
const SEPARATE_STORAGE_SINCE: u8 = 16;
const VARIABLE_SIZES_SINCE: u8 = 21;
/// Until this release, the name of any attribute is a tag. From it, only a few are.
const FEW_TAGS_SINCE: u8 = 23;

fn is_read(pools: &Pools, bundle: &Operand, release: u8) -> bool {
    use AttrKind::*;
    let Some(Constant::Bundle { tag, operands }) = pools.as_constant(bundle.value) else {
        return true;
    };
    let has_locals = || {
        pools[operands]
            .iter()
            .skip(1)
            .any(|operand| matches!(operand.value, Value::Local(_)))
    };
    match AttrKind::from_word(&pools[tag]) {
        _ if release < BUNDLES_SINCE => false,
        Some(Dereferenceable | DereferenceableOrNull) => release >= VARIABLE_SIZES_SINCE || !has_locals(),
        Some(Alignment | Cold | NonNull | NoUndef) => true,
        Some(kind) => release < FEW_TAGS_SINCE && kind.row().releases.contains(release),
        None => release >= SEPARATE_STORAGE_SINCE || !pools.is(tag, "separate_storage"),
    }
}

pub fn drop_unknown(conversion: &mut Conversion) -> Outcome {
    if declarations_of(conversion.module, |intrinsic| intrinsic == Intrinsic::Assume).is_empty() {
        return Ok(());
    }
    let release = conversion.release;
    conversion.edit_each(
        |module, function, inst| {
            function.call(inst).is_some_and(|call| {
                call.rest.iter().any(|bundle| !is_read(&module.pools, bundle, release))
                    && module.callee_intrinsic(call.callee) == Some(Intrinsic::Assume)
            })
        },
        |builder, id| {
            if let Some(call) = builder.editor.parts(id).call() {
                let mut kept = call.rest.to_vec();
                kept.retain(|bundle| is_read(builder.pools(), bundle, release));
                builder.editor.replace(id, View::Call(Call { rest: &kept, ..call }));
            }
            Ok(())
        },
    )
}
