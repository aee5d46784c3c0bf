//! What the name of an AMD processor tells.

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
        Some(Self {
            major,
            minor: digits.next(),
            stepping: digits.next(),
        })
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
        let Ok(number) = u32::try_from(number) else {
            return false;
        };
        self.covers(Self {
            major: number / 1000,
            minor: Some(number / 100 % 10),
            stepping: Some(number % 100),
        })
    }
}

/// 9 for `gfx90a` and `gfx9-4-generic`, 10 for `gfx1030`.
fn amd_generation(name: &[u8]) -> Option<u32> {
    Some(AmdVersion::parse(name)?.major)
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

/// The sizes that a processor's wavefronts can have, the default first.
pub fn wavefront_sizes(processor: &str) -> &'static [u32] {
    match amd_generation(processor.as_bytes()) {
        Some(..=9) => &[64],
        Some(_) if !processor.starts_with("gfx125") => &[32, 64],
        _ => &[32],
    }
}

pub fn runs_code_for(processor: &str, stated: &[u8]) -> bool {
    match (AmdVersion::parse(processor.as_bytes()), AmdVersion::parse(stated)) {
        (Some(own), Some(stated)) => stated.covers(own),
        // libclc is built for the oldest processor, by its code name, and serves all.
        _ => stated == b"tahiti",
    }
}
