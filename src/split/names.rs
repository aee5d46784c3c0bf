//! Names of images.

use super::SplitBy;
use crate::ir::Module;

/// A name that is safe as a file's on any system, and depends on nothing but the image's own key.
///
/// Its readable part may lose letters and case, so a hash of the whole key follows.
pub fn image_name(by: SplitBy, key: &[u8], is_simd: bool) -> String {
    const LONGEST: usize = 48;
    let suffix = if is_simd { "-esimd" } else { "" };
    let readable = match by {
        SplitBy::None => return format!("all{suffix}"),
        SplitBy::Source if key.is_empty() => b"no_source",
        SplitBy::Source => key.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(key),
        SplitBy::Kernel => key,
    };
    let safe: String = readable
        .iter()
        .take(LONGEST)
        .map(|&byte| {
            if byte.is_ascii_alphanumeric() {
                char::from(byte)
            } else {
                '_'
            }
        })
        .collect();
    format!("{safe}-{}{suffix}", digest(key))
}

/// Some letters that tell a module from those that define other symbols.
pub fn tag_of(module: &Module) -> String {
    let source = &module.pools[module.header.source_filename.unwrap_or_default()];
    digest(
        module
            .symbols
            .iter()
            .flat_map(|(id, _)| module.name_of(id).iter().chain(b" "))
            .chain(source),
    )
}

/// FNV-1a, since names must not change with a hashing crate's release.
fn digest<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325u64;
    for &byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    format!("{:010x}", (hash ^ hash >> 40) & 0xff_ffff_ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_tell_keys_apart() {
        let long = "k".repeat(300);
        let keys = ["../x", "..\\x", "K", "k", "CON", "-rf", &long, &long[1..]];
        let names = keys.map(|key| image_name(SplitBy::Kernel, key.as_bytes(), false).to_lowercase());
        for (position, name) in names.iter().enumerate() {
            assert!(
                name.len() < 64 && !name.starts_with('-') && !name.contains(['/', '\\', '.']),
                "{name}"
            );
            assert!(!names[..position].contains(name), "{name}");
        }
    }
}
