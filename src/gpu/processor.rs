//! A GPU by the name that compilers give it.

use std::fmt;

use super::reflect;
use super::targets::Target;

pub const PROCESSOR: &str = "target-cpu";
pub const FEATURES: &str = "target-features";

/// `sm_80`, or `gfx90a:xnack-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Processor {
    pub target: Target,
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
        let target = if reflect::architecture_number(name.as_bytes()).is_some() {
            Target::Nvptx
        } else if amd_generation(name.as_bytes()).is_some() {
            Target::Amdgpu
        } else {
            return Err(format!("`{text}` is no GPU; name one such as sm_80, gfx90a or gfx90a:xnack-"));
        };
        let mut features: Vec<String> = Vec::new();
        for part in parts {
            match part.split_at_checked(part.len().saturating_sub(1)) {
                Some((feature @ ("xnack" | "sramecc"), sign @ ("+" | "-"))) if target == Target::Amdgpu => {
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
        Ok(Self { target, name: name.to_owned(), features })
    }

    pub fn triple(&self) -> &'static str {
        if self.target == Target::Nvptx { "nvptx64-nvidia-cuda" } else { "amdgcn-amd-amdhsa" }
    }

    /// The sizes that its wavefronts or warps can have, the default first.
    pub fn wavefront_sizes(&self) -> &'static [u32] {
        match amd_generation(self.name.as_bytes()) {
            Some(..=9) => &[64],
            Some(_) if !self.name.starts_with("gfx125") => &[32, 64],
            _ => &[32],
        }
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.features.iter().try_for_each(|feature| write!(f, ":{}{}", &feature[1..], &feature[..1]))
    }
}

/// The digits of an AMD processor's name: 9, 0 and 10 for `gfx90a`. A generic one, such as `gfx10-3-generic`, leaves the
/// later ones open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AmdVersion {
    major: u32,
    minor: Option<u32>,
    stepping: Option<u32>,
}

impl AmdVersion {
    pub fn parse(name: &[u8]) -> Option<Self> {
        let version = std::str::from_utf8(name).ok()?.strip_prefix("gfx")?;
        let (major, rest) = match version.strip_suffix("-generic") {
            Some(family) => family.split_once('-').unwrap_or((family, "")),
            None => version.split_at_checked(version.len().checked_sub(2)?)?,
        };
        let is_well_formed = major.bytes().all(|byte| byte.is_ascii_digit())
            && rest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let major = major.parse().ok()?;
        if !is_well_formed || !(6..100).contains(&major) {
            return None;
        }
        let mut digits = rest.chars().filter_map(|digit| digit.to_digit(16));
        Some(Self { major, minor: digits.next(), stepping: digits.next() })
    }

    pub fn is_generic(self) -> bool {
        self.stepping.is_none()
    }

    /// Whether it is `other`, or a generic processor that stands for it.
    pub fn covers(self, other: Self) -> bool {
        self.major == other.major
            && (self.minor.is_none() || self.minor == other.minor)
            && (self.stepping.is_none() || self.stepping == other.stepping)
    }

    /// Whether ROCm's number for a processor, such as 9010 for `gfx90a`, is one of those that it covers.
    pub fn has_isa_number(self, number: i128) -> bool {
        let Ok(number) = u32::try_from(number) else { return false };
        self.covers(Self { major: number / 1000, minor: Some(number / 100 % 10), stepping: Some(number % 100) })
    }
}

/// 9 for `gfx90a` and `gfx9-4-generic`, 10 for `gfx1030`.
pub fn amd_generation(name: &[u8]) -> Option<u32> {
    Some(AmdVersion::parse(name)?.major)
}

/// Whether a feature is one of those that a target id such as `gfx90a:xnack-` sets.
pub fn is_target_id_feature(feature: &[u8]) -> bool {
    matches!(feature.get(1..), Some(b"xnack" | b"sramecc"))
}

/// The size that a feature such as `+wavefrontsize32` sets.
pub fn wavefront_size_in(feature: &[u8]) -> Option<u32> {
    match feature {
        b"+wavefrontsize32" => Some(32),
        b"+wavefrontsize64" => Some(64),
        _ => None,
    }
}

/// Whether an AMD processor has a feature without being told. It knows the ones that ROCm's libraries ask for most.
pub fn implies(processor: &[u8], feature: &[u8]) -> bool {
    let generations = match feature {
        b"+ci-insts" | b"+flat-address-space" => 7..=12,
        b"+16-bit-insts" | b"+dpp" | b"+gfx8-insts" => 8..=12,
        b"+s-memrealtime" => 8..=10,
        b"+gfx9-insts" => 9..=12,
        b"+gfx10-insts" => 10..=12,
        b"+gfx11-insts" => 11..=12,
        _ => return false,
    };
    amd_generation(processor).is_some_and(|generation| generations.contains(&generation))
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
