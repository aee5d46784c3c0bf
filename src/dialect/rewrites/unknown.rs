//! What no release that llpost knows has. It comes from LLVM's main branch or from a vendor's fork, and may mean anything.

use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::survey::{DebugField, User};
use crate::ir::{Attr, AttrKind, Module, NEWEST_RELEASE, NodeKind, Str, string};
use crate::llvm::intrinsics::{self, Namespace};

/// Fails on the first word that the tables lack, since the target would refuse it or take it for something else.
pub fn refuse(conversion: &mut Conversion) -> Outcome {
    // These are Intel's, and only hints.
    conversion.remove_attrs(|_, attr| attr.is_any(&[AttrKind::AlwaysInlineRecursive, AttrKind::InlineHintRecursive]));
    let found = unknown_word(conversion)
        .or_else(|| unknown_debug_info(conversion))
        .or_else(|| unknown_intrinsic(conversion));
    match found {
        Some((what, user)) => Err(conversion.refusal(user, Unsupported::unknown(what))),
        None => Ok(()),
    }
}

fn unknown_word(conversion: &Conversion) -> Option<(String, User)> {
    let (pools, survey) = (&conversion.module.pools, &conversion.survey);
    let attribute_lists = survey.lists.iter().map(|((_, list), user)| (list, user));
    for (&list, &user) in attribute_lists.chain(&survey.unknown_words) {
        for &attr in &pools[list] {
            // A known attribute with newer arguments may still be a hint, which a later row drops.
            if matches!(attr, Attr::Unknown(..)) && pools.named_kind(attr).is_none() {
                return Some((format!("`{}`", pools.attr_name(attr)), user));
            }
        }
    }
    None
}

fn unknown_debug_info(conversion: &Conversion) -> Option<(String, User)> {
    let pools = &conversion.module.pools;
    let describe = |&DebugField { kind, name, .. }: &DebugField| {
        let word = string::lossy(kind.word(pools));
        match kind {
            NodeKind::Known(known) if known.field(&pools[name?]).is_some() => None,
            NodeKind::Known(_) => Some(format!("the field `{}` of `!{word}`", string::lossy(&pools[name?]))),
            _ => Some(format!("`!{word}`")),
        }
    };
    Some((conversion.survey.debug_fields.iter().filter_map(describe).min()?, None))
}

/// Every release reads the declaration of an intrinsic that it lacks, and forks and tests have many such names. So that is
/// only refused where the module shows that it is of the newest release or later, and the target is not.
fn unknown_intrinsic(conversion: &Conversion) -> Option<(String, User)> {
    let module = &*conversion.module;
    let describe = |name: &[u8]| format!("the intrinsic `{}`", string::lossy(name));
    let undeclared = conversion.survey.undeclared.iter().map(|(name, ..)| *name);
    if let Some(name) = undeclared
        .filter(|&name| is_unknown(module, name))
        .map(|name| &module.pools[name])
        .min()
    {
        return Some((describe(name), None));
    }
    if conversion.source.first < NEWEST_RELEASE || conversion.release >= NEWEST_RELEASE {
        return None;
    }
    let functions =
        conversion.functions(|module, symbol| symbol.name.as_str().is_some_and(|name| is_unknown(module, name)));
    Some((describe(module.name_of(*functions.first()?)), None))
}

/// Whether a name would be in the table of intrinsics if any release had it, and is not.
pub fn is_unknown(module: &Module, name: Str) -> bool {
    module.pools.intrinsic(name).is_none()
        && module.pools.intrinsic_namespace(name) != Some(Namespace::Debug)
        && intrinsics::is_in_scope_of_table(&module.pools[name])
}
