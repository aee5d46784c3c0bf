//! Clang's offload bundles, binary and text.

use memchr::{memchr, memmem};

use super::{Member, OffloadTarget, Search, compressed, leading_zeros, number};
use crate::error::Error;
use crate::ir::string;

pub const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const PART_START: &[u8] = b"; __CLANG_OFFLOAD_BUNDLE____START__ ";
const PART_END: &[u8] = b"\n; __CLANG_OFFLOAD_BUNDLE____END__ ";
const WHAT: &str = "offload bundle";

pub fn is_text(bytes: &[u8]) -> bool {
    bytes
        .strip_prefix(b"\xEF\xBB\xBF")
        .unwrap_or(bytes)
        .trim_ascii_start()
        .starts_with(PART_START)
}

/// Whether so many zeros after a bundle only end a string and align what follows. Otherwise they were a bundle.
fn is_padding(zeros: usize, end: usize, is_last: bool) -> bool {
    const ALIGNMENT: usize = 4096;
    const SHORTER_THAN_ANY_BUNDLE: usize = 64;
    zeros < SHORTER_THAN_ANY_BUNDLE || zeros <= ALIGNMENT && (!is_last || end.is_multiple_of(zeros.next_power_of_two()))
}

impl<'a> Search<'a, '_> {
    /// Binary bundles, compressed or not. A linker puts those of its inputs one after another.
    pub(super) fn bundles(&mut self, outer: &Member<'a>) -> Result<(), Error> {
        let (bytes, mut start) = (outer.bytes.as_ref(), 0);
        while start < bytes.len() {
            let rest = Member {
                unit: self.new_unit(),
                ..outer.inner("", outer.bytes.from(start))
            };
            start += if bytes[start..].starts_with(MAGIC) {
                self.bundle(&rest)?
            } else if bytes[start..].starts_with(compressed::MAGIC) {
                self.compressed_bundle(&rest)?
            } else {
                return Err(outer.damaged(WHAT, format_args!("what follows at byte {start} is no bundle")));
            };
            let zeros = leading_zeros(&bytes[start..]);
            if !is_padding(zeros, start + zeros, start + zeros == bytes.len()) {
                return Err(outer.damaged(WHAT, format_args!("what follows at byte {start} is zeroed")));
            }
            start += zeros;
        }
        Ok(())
    }

    /// Reads the bundle that `outer` starts with, and returns its length.
    fn bundle(&mut self, outer: &Member<'a>) -> Result<usize, Error> {
        let field = |offset: u64| number(outer.bytes.as_ref(), offset, 8).ok_or_else(|| outer.cut_off(WHAT));
        let count = field(MAGIC.len() as u64)?;
        if count == 0 {
            return Err(outer.damaged(WHAT, "it has no parts"));
        }
        let (mut entry, mut end) = (MAGIC.len() as u64 + 8, 0);
        for _ in 0..count {
            let (offset, length, id_length) = (field(entry)?, field(entry + 8)?, field(entry + 16)?);
            let id = outer
                .bytes
                .part(entry + 24, id_length)
                .ok_or_else(|| outer.cut_off(WHAT))?;
            entry += 24 + id_length;
            if offset < entry || id_length == 0 || id.as_ref().contains(&0) {
                return Err(outer.damaged(WHAT, "its list of parts is malformed"));
            }
            let target = OffloadTarget::of_bundle_entry(&string::lossy(id.as_ref()));
            let Some(bytes) = outer.bytes.part(offset, length) else {
                return Err(outer.damaged(WHAT, format_args!("its part {} seems cut off", target.name)));
            };
            self.member(outer.part(target, bytes))?;
            end = end.max(offset + length);
        }
        Ok(end as usize)
    }

    pub(super) fn text_bundle(&mut self, outer: &Member<'a>) -> Result<(), Error> {
        let bytes = outer.bytes.as_ref();
        let line_end = |from: usize| memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |length| from + length);
        let mut position = memmem::find(bytes, PART_START).unwrap_or_default();
        while position < bytes.len() {
            let start = line_end(position);
            let line = bytes[position..start].trim_ascii();
            let Some(id) = line.strip_prefix(PART_START) else {
                let is_cut_marker = line.len() > 2 && PART_START.starts_with(line);
                if !line.is_empty() && !line.starts_with(b";") || is_cut_marker {
                    return Err(outer.damaged(WHAT, format_args!("the text at byte {position} belongs to no part")));
                }
                position = start + 1;
                continue;
            };
            let target = OffloadTarget::of_bundle_entry(&string::lossy(id));
            let no_end = || outer.damaged(WHAT, format_args!("its part {} has no end", target.name));
            let end = start + memmem::find(&bytes[start..], PART_END).ok_or_else(no_end)?;
            position = line_end(end + 1);
            if bytes[end + PART_END.len()..position].trim_ascii() != id {
                return Err(no_end());
            }
            let text_start = (start + 1).min(end);
            let text = outer
                .bytes
                .part(text_start as u64, (end - text_start) as u64)
                .ok_or_else(no_end)?;
            let part = outer.part(target, text);
            if !part.bytes.as_ref().trim_ascii().is_empty() {
                part.check_start()?;
                self.found.modules.push(part);
            } else if part.is_for_device() {
                return Err(part.error("is empty"));
            }
        }
        Ok(())
    }
}
