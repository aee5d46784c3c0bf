//! A GPU by the name that compilers give it.

use std::fmt;

use super::families::Vendor;
use crate::ir::{Module, Symbol};

pub const PROCESSOR: &str = "target-cpu";
pub const FEATURES: &str = "target-features";

/// `sm_80`, or `gfx90a:xnack-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Processor {
    pub vendor: &'static Vendor,
    /// Without the features.
    pub name: String,
    /// Each as `target-features` has it: `-xnack`.
    pub features: Vec<String>,
}

impl Processor {
    /// Any well-formed name is taken, since vendors keep adding GPUs.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or_default();
        // NVIDIA's tools call the PTX for `sm_80` `compute_80`.
        let name = name
            .strip_prefix("compute_")
            .map_or(name.to_owned(), |number| format!("sm_{number}"));
        let Some(vendor) = Vendor::of_processor(&name) else {
            return Err(format!(
                "`{text}` is no GPU; name one such as sm_80, gfx90a or gfx90a:xnack-"
            ));
        };
        let mut features: Vec<String> = Vec::new();
        for part in parts {
            match part.split_at_checked(part.len().saturating_sub(1)) {
                Some((feature, sign @ ("+" | "-"))) if vendor.target_id_features.contains(&feature) => {
                    if features.iter().any(|earlier| earlier.ends_with(feature)) {
                        return Err(format!("`{text}` sets {feature} twice"));
                    }
                    features.push(format!("{sign}{feature}"));
                }
                _ => {
                    return Err(format!(
                        "`{part}` is no feature of {name}; AMD GPUs have xnack and sramecc, with + or -"
                    ));
                }
            }
        }
        Ok(Self { vendor, name, features })
    }

    pub fn triple(&self) -> &'static str {
        self.vendor.triple
    }

    /// The sizes that its wavefronts or warps can have, the default first.
    pub fn wavefront_sizes(&self) -> &'static [u32] {
        (self.vendor.wavefront_sizes)(&self.name)
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.features
            .iter()
            .try_for_each(|feature| write!(f, ":{}{}", &feature[1..], &feature[..1]))
    }
}

/// The size that a feature such as `+wavefrontsize32` sets.
pub fn wavefront_size_in(feature: &[u8]) -> Option<u32> {
    match feature {
        b"+wavefrontsize32" => Some(32),
        b"+wavefrontsize64" => Some(64),
        _ => None,
    }
}

/// The processor that a function names; empty if it names none.
pub fn processor_of<'a>(module: &'a Module, function: &Symbol) -> &'a [u8] {
    module.string_attr(function, PROCESSOR).unwrap_or_default()
}

/// The value of a function's `target-features`; empty if it has none.
pub fn features_of<'a>(module: &'a Module, function: &Symbol) -> &'a [u8] {
    module.string_attr(function, FEATURES).unwrap_or_default()
}

/// Whether `callee` names no processor, or that of `caller`.
pub fn has_processor_of(module: &Module, caller: &Symbol, callee: &Symbol) -> bool {
    let needed = processor_of(module, callee);
    needed.is_empty() || needed == processor_of(module, caller)
}

/// The features in a value of `target-features`, each with its sign.
pub fn features(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b',').filter(|feature| !feature.is_empty())
}

/// Whether two features decide the same thing, one way or the other.
pub fn decide_the_same(one: &[u8], other: &[u8]) -> bool {
    const WAVEFRONT: &[u8] = b"+wavefrontsize";
    one.get(1..) == other.get(1..) || one.starts_with(WAVEFRONT) && other.starts_with(WAVEFRONT)
}
