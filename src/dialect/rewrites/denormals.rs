//! How a function says what it does with denormal numbers.
//!
//! Until LLVM 10 each GPU has a way of its own. From 11 there are two string attributes, and from 23 `denormal_fpenv`.

use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::survey::Survey;
use crate::gpu::kernels::has_kernel_convention;
use crate::gpu::processor::{FEATURES, features};
use crate::ir::{Architecture, Attr, AttrKind, AttrList, DenormalEnv, DenormalModes, Module, Symbol};
use crate::llvm::{DENORMAL_FP_MATH, DENORMAL_FP_MATH_F32, DENORMAL_STRINGS, DenormalMode, Releases};

const NVPTX_FLUSHES: &str = "nvptx-f32ftz";
/// AMDGPU's features that keep denormals, without their sign.
const KEEPS_FLOAT: &str = "fp32-denormals";
const KEEPS_OTHERS: &str = "fp64-fp16-denormals";
const BEFORE_STRINGS: Releases = Releases::until(DENORMAL_STRINGS.first - 1);

fn is_old_feature(feature: &[u8]) -> bool {
    [KEEPS_FLOAT, KEEPS_OTHERS]
        .iter()
        .any(|name| name.as_bytes() == &feature[1..])
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    let pools = &module.pools;
    Releases::common(survey.attributes(pools).map(|(_, attr)| match attr {
        Attr::String(key, _) if pools.is(key, DENORMAL_FP_MATH_F32) => DENORMAL_STRINGS,
        Attr::String(key, _) if pools.is(key, DENORMAL_FP_MATH) => Releases::until(DENORMAL_STRINGS.last),
        _ => Releases::ALL,
    }))
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let (release, architecture) = (conversion.release, conversion.architecture());
    if !BEFORE_STRINGS.contains(release) && conversion.may_be_older_than(DENORMAL_STRINGS.first) {
        match architecture {
            Architecture::Nvptx => upgrade_nvptx(conversion),
            Architecture::Amdgpu => upgrade_amdgpu(conversion),
            _ => {}
        }
    }
    if release > DENORMAL_STRINGS.last {
        let has_strings = |module: &Module, symbol: &Symbol| {
            module.has_string_attr(symbol, DENORMAL_FP_MATH) || module.has_string_attr(symbol, DENORMAL_FP_MATH_F32)
        };
        conversion.edit_attrs(&conversion.functions(has_strings), |attrs| {
            stated(attrs).set_as_attribute(attrs)
        });
        return Ok(());
    }
    // A link only brings its inputs up to the newest among them.
    if conversion.is_linked_later {
        return Ok(());
    }
    if conversion.may_be_since(DENORMAL_STRINGS.last + 1) {
        let has_attribute = |module: &Module, symbol: &Symbol| {
            module
                .expanded(symbol.attrs())
                .any(|attr| attr.is(AttrKind::DenormalFpEnv))
        };
        conversion.edit_attrs(&conversion.functions(has_attribute), |attrs| {
            stated(attrs).set_as_strings(attrs)
        });
        // On a call it means nothing.
        conversion.remove_attrs(|_, attr| attr.is(AttrKind::DenormalFpEnv));
    }
    let dynamic_since = DenormalMode::Dynamic.row().releases.first;
    if release < dynamic_since && conversion.may_be_since(dynamic_since) {
        resolve_dynamic_modes(conversion);
    }
    if BEFORE_STRINGS.contains(release) && conversion.may_be_since(DENORMAL_STRINGS.first) {
        match architecture {
            Architecture::Nvptx => lower_nvptx(conversion),
            Architecture::Amdgpu => return lower_amdgpu(conversion),
            _ => {}
        }
    }
    Ok(())
}

fn stated(attrs: &AttrList) -> DenormalEnv {
    DenormalEnv::stated_by(attrs.pools, attrs.attrs.iter().copied()).unwrap_or(DenormalEnv::IEEE)
}

/// A library function with a `dynamic` mode runs in that of its kernel. An older back end would take the word for "flush",
/// so the function gets the mode that all kernels have, or else keeps denormals.
fn resolve_dynamic_modes(conversion: &mut Conversion) {
    let module = &*conversion.module;
    let env_of = |module: &Module, symbol: &Symbol| DenormalEnv::of(module, symbol).unwrap_or(DenormalEnv::IEEE);
    let is_dynamic = |module: &Module, symbol: &Symbol| env_of(module, symbol).modes().contains(&DenormalMode::Dynamic);
    let kernels = conversion.functions(|module, symbol| has_kernel_convention(symbol) && !is_dynamic(module, symbol));
    let mut envs = kernels.iter().map(|&id| env_of(module, &module.symbols[id]));
    let shared = envs
        .next()
        .filter(|&first| envs.all(|other| other == first))
        .unwrap_or(DenormalEnv::IEEE);
    conversion.edit_attrs(&conversion.functions(is_dynamic), |attrs| {
        let mut env = stated(attrs);
        let own = [
            &mut env.default.output,
            &mut env.default.input,
            &mut env.float.output,
            &mut env.float.input,
        ];
        for (mode, of_kernels) in own.into_iter().zip(shared.modes()) {
            if *mode == DenormalMode::Dynamic {
                *mode = of_kernels;
            }
        }
        env.set_as_strings(attrs);
    });
}

fn upgrade_nvptx(conversion: &mut Conversion) {
    let flushing = conversion.functions(|module, symbol| module.string_attr(symbol, NVPTX_FLUSHES) == Some(b"true"));
    conversion.edit_attrs(&flushing, |attrs| {
        DenormalEnv {
            float: DenormalModes::FLUSH,
            ..stated(attrs)
        }
        .set_as_strings(attrs);
        attrs.remove(NVPTX_FLUSHES);
    });
}

/// NVPTX flushes only `float`, and goes by the mode of its results.
pub fn flushes_on_nvptx(module: &Module, function: &Symbol) -> bool {
    DenormalEnv::of(module, function).is_some_and(|env| env.float.output == DenormalMode::PreserveSign)
        || module.string_attr(function, NVPTX_FLUSHES) == Some(b"true")
}

fn lower_nvptx(conversion: &mut Conversion) {
    conversion.edit_attrs(&conversion.functions(flushes_on_nvptx), |attrs| {
        attrs.set(NVPTX_FLUSHES, b"true")
    });
}

/// Whether a function's features keep denormals, if they say.
fn keeps(list: &[u8], name: &str) -> Option<bool> {
    let last = features(list)
        .filter(|feature| &feature[1..] == name.as_bytes())
        .last()?;
    Some(last[0] == b'+')
}

fn set_old_features(attrs: &mut AttrList, added: &[String]) {
    let mut list: Vec<&[u8]> = features(attrs.get(FEATURES))
        .filter(|feature| !is_old_feature(feature))
        .collect();
    list.extend(added.iter().map(String::as_bytes));
    match list.join(&b',') {
        joined if joined.is_empty() => attrs.remove(FEATURES),
        joined => attrs.set(FEATURES, &joined),
    }
}

/// Whether the module is of a release in which AMDGPU flushes `float` unless a feature says otherwise.
fn has_old_amd_defaults(conversion: &Conversion) -> bool {
    let pools = &conversion.module.pools;
    let names_old_feature = |(_, attr)| match attr {
        Attr::String(key, Some(list)) => pools.is(key, FEATURES) && features(&pools[list]).any(is_old_feature),
        _ => false,
    };
    !conversion.may_be_since(DENORMAL_STRINGS.first)
        || conversion.may_be_older_than(DENORMAL_STRINGS.first)
            && conversion.survey.attributes(pools).any(names_old_feature)
}

fn upgrade_amdgpu(conversion: &mut Conversion) {
    if !has_old_amd_defaults(conversion) {
        return;
    }
    conversion.edit_attrs(&conversion.functions(|_, symbol| symbol.is_definition()), |attrs| {
        let modes = |name, default| match keeps(attrs.get(FEATURES), name).unwrap_or(default) {
            true => DenormalModes::IEEE,
            false => DenormalModes::FLUSH,
        };
        let env = DenormalEnv {
            default: modes(KEEPS_OTHERS, true),
            float: modes(KEEPS_FLOAT, false),
        };
        env.set_as_strings(attrs);
        set_old_features(attrs, &[]);
    });
}

fn lower_amdgpu(conversion: &mut Conversion) -> Outcome {
    if has_old_amd_defaults(conversion) {
        return Ok(());
    }
    let is_ieee = |mode| mode == DenormalMode::Ieee;
    let is_mixed = |modes: DenormalModes| is_ieee(modes.output) != is_ieee(modes.input);
    let has_mixed_modes = |module: &Module, symbol: &Symbol| {
        DenormalEnv::of(module, symbol).is_some_and(|env| is_mixed(env.default) || is_mixed(env.float))
    };
    if let Some(&id) = conversion.functions(has_mixed_modes).first() {
        let what = "one denormal mode for results and another for inputs";
        return Err(conversion.refusal(Some(id), Unsupported::since(DENORMAL_STRINGS.first, what)));
    }
    conversion.edit_attrs(&conversion.functions(|_, symbol| symbol.is_definition()), |attrs| {
        let env = stated(attrs);
        let feature = |modes: DenormalModes, name| format!("{}{name}", if is_ieee(modes.output) { '+' } else { '-' });
        set_old_features(
            attrs,
            &[feature(env.float, KEEPS_FLOAT), feature(env.default, KEEPS_OTHERS)],
        );
        attrs.remove_if(DenormalEnv::is_stated_by);
    });
    Ok(())
}
