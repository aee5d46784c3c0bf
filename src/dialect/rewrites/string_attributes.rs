//! String attributes whose value means something else in another release.

use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::survey::Survey;
use crate::ir::{Attr, Module, Pools};
use crate::llvm::Releases;

const UNIFORM_WORK_GROUPS: &str = "uniform-work-group-size";
/// From this release, that attribute has no value, and is left out if it does not hold.
const BARE_SINCE: u8 = 23;
const PROBE_STACK: &str = "probe-stack";
/// Before this release, `"inline-asm"` is taken for the name of a function that probes the stack.
const INLINE_PROBES_SINCE: u8 = 11;

fn releases_of(pools: &Pools, attr: Attr) -> Releases {
    match attr {
        Attr::String(key, None) if pools.is(key, UNIFORM_WORK_GROUPS) => Releases::since(BARE_SINCE),
        Attr::String(key, Some(_)) if pools.is(key, UNIFORM_WORK_GROUPS) => Releases::until(BARE_SINCE - 1),
        Attr::String(key, Some(value)) if pools.is(key, PROBE_STACK) && pools.is(value, "inline-asm") => {
            Releases::since(INLINE_PROBES_SINCE)
        }
        _ => Releases::ALL,
    }
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    Releases::common(
        survey
            .attributes(&module.pools)
            .map(|(_, attr)| releases_of(&module.pools, attr)),
    )
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    let is_foreign = |pools: &Pools, attr| !releases_of(pools, attr).contains(release);
    let functions = conversion.functions(|module, symbol| {
        module
            .expanded(symbol.attrs())
            .any(|attr| is_foreign(&module.pools, attr))
    });
    conversion.edit_attrs(&functions, |attrs| {
        if attrs.has(UNIFORM_WORK_GROUPS) && matches!(attrs.get(UNIFORM_WORK_GROUPS), b"" | b"true") {
            let value = (release < BARE_SINCE).then(|| attrs.pools.str("true"));
            let attr = Attr::String(attrs.pools.str(UNIFORM_WORK_GROUPS), value);
            attrs.replace(UNIFORM_WORK_GROUPS, Some(attr));
        }
        attrs.remove_if(is_foreign);
    });
    // On a call they mean nothing.
    conversion.remove_attrs(is_foreign);
    Ok(())
}
