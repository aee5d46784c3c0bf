//! Offload packages, which LLVM calls `OffloadBinary`.

use super::{Member, OffloadTarget, Search, leading_zeros, number};
use crate::error::Error;
use crate::ir::string;

pub const MAGIC: &[u8] = &[0x10, 0xFF, 0x10, 0xAD];
/// The section that a host's object has them in.
pub const SECTION: &[u8] = b".llvm.offloading";
const WHAT: &str = "offload package";

const HEADER_BYTES: u64 = 32;
const ENTRY_BYTES: u64 = 40;
/// The flag of an entry that has only strings, and no image.
const OIF_METADATA: u64 = 1;
/// The offload kind of an image that no offloading language made.
const OFK_NONE: u64 = 0;

/// What may have put several packages one after another.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// They are all of one translation unit.
    Packager,
    /// Each may be of another.
    Linker,
}

impl<'a> Search<'a, '_> {
    pub(super) fn packages(&mut self, outer: &Member<'a>, origin: Origin) -> Result<(), Error> {
        let (bytes, mut start) = (outer.bytes.as_ref(), 0);
        loop {
            if !bytes[start..].starts_with(MAGIC) {
                return Err(outer.damaged(
                    WHAT,
                    format_args!("no package starts at byte {start} of its device code"),
                ));
            }
            let length = number(bytes, start as u64 + 8, 8).filter(|&length| length >= HEADER_BYTES + ENTRY_BYTES);
            let package = length.and_then(|length| outer.bytes.part(start as u64, length));
            let mut package = outer.inner("", package.ok_or_else(|| outer.cut_off(WHAT))?);
            if origin == Origin::Linker {
                package.unit = self.new_unit();
            }
            self.package(&package)?;
            start += package.bytes.as_ref().len();
            // More zeros than these were a package.
            let zeros = leading_zeros(&bytes[start..]);
            if (zeros as u64) < HEADER_BYTES + ENTRY_BYTES {
                start += zeros;
            }
            if start == bytes.len() {
                return Ok(());
            }
        }
    }

    fn package(&mut self, package: &Member<'a>) -> Result<(), Error> {
        let bytes = package.bytes.as_ref();
        let field = |offset: u64, width: usize| number(bytes, offset, width).ok_or_else(|| package.cut_off(WHAT));
        // The second version has many entries, and stores the length of each value after the key and the value.
        let (count, string_entry_bytes) = match field(4, 4)? {
            1 => (1, 16),
            2 => (field(24, 8)?, 24),
            version => {
                return Err(package.error(format_args!("is an {WHAT} of version {version}; llpost knows 1 and 2")));
            }
        };
        let first_entry = field(16, 8)?;
        if count == 0 || !(HEADER_BYTES..bytes.len() as u64).contains(&first_entry) {
            return Err(package.damaged(WHAT, "its list of images is malformed"));
        }
        for entry in (0..count).map(|position| first_entry + position * ENTRY_BYTES) {
            if field(entry + 4, 4)? & OIF_METADATA != 0 && field(entry + 32, 8)? == 0 {
                continue;
            }
            let target = target(package, field(entry + 8, 8)?, field(entry + 16, 8)?, string_entry_bytes)?;
            let Some(image) = package.bytes.part(field(entry + 24, 8)?, field(entry + 32, 8)?) else {
                return Err(package.damaged(WHAT, format_args!("its image for {} seems cut off", target.name)));
            };
            self.member(Member {
                has_host_side: field(entry + 2, 2)? != OFK_NONE,
                ..package.part(target, image)
            })?;
        }
        Ok(())
    }
}

/// The target that the `count` pairs of strings from `first` on name.
fn target(package: &Member, first: u64, count: u64, step: u64) -> Result<OffloadTarget, Error> {
    // Entries may share their strings, so without limits the time could grow faster than the file.
    const MOST_PAIRS: u64 = 1024;
    const LONGEST_NAME: usize = 256;
    let bytes = package.bytes.as_ref();
    let string_at = |pointer: u64| {
        let rest = number(bytes, pointer, 8).and_then(|offset| bytes.get(usize::try_from(offset).ok()?..));
        let rest = rest.ok_or_else(|| package.cut_off(WHAT))?;
        Ok(&rest[..rest.iter().take(LONGEST_NAME).take_while(|&&byte| byte != 0).count()])
    };
    let (mut triple, mut arch) = (&[][..], &[][..]);
    for position in 0..count.min(MOST_PAIRS) {
        let pair = first.saturating_add(position * step);
        match string_at(pair)? {
            b"triple" => triple = string_at(pair + 8)?,
            b"arch" => arch = string_at(pair + 8)?,
            _ => {}
        }
    }
    if triple.is_empty() {
        return Err(package.damaged(WHAT, "an image names no target"));
    }
    Ok(OffloadTarget::of_image(&string::lossy(triple), &string::lossy(arch)))
}
