//! Finds the modules in archives, offload bundles and packages, and ELF objects.

use std::io::{self, Read};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};

use super::{Bytes, is_bitcode};
use crate::error::{Error, ErrorKind, MAX_INPUT_BYTES};
use crate::ir::string;

const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_BUNDLE: &[u8] = b"CCOB";
const PACKAGE: &[u8] = &[0x10, 0xFF, 0x10, 0xAD];
const ELF: &[u8] = b"\x7FELF";
const ARCHIVES: [&[u8]; 2] = [b"!<arch>\n", b"!<thin>\n"];
const PART_START: &[u8] = b"; __CLANG_OFFLOAD_BUNDLE____START__ ";
const PART_END: &[u8] = b"\n; __CLANG_OFFLOAD_BUNDLE____END__ ";

/// Text or bitcode.
pub struct Member<'a> {
    pub name: String,
    /// What a bundle or a package says that it is for.
    pub target: Option<String>,
    pub bytes: Bytes<'a>,
}

/// Reads a member of a thin archive, given the path that the archive has for it.
pub type OpenMember<'o> = &'o mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// Whether the first bytes are those of something that holds modules.
pub fn is_container(bytes: &[u8]) -> bool {
    [BUNDLE, COMPRESSED_BUNDLE, PACKAGE, ELF].iter().chain(&ARCHIVES).any(|magic| bytes.starts_with(magic))
        || is_text_bundle(bytes)
}

fn is_text_bundle(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start().starts_with(PART_START)
}

/// The modules in a container, however deep they lie. What is no IR, such as machine code, is passed over.
pub fn members<'a>(name: &str, bytes: Bytes<'a>, open: OpenMember) -> Result<Vec<Member<'a>>, Error> {
    let mut search = Search { found: Vec::new(), open, room: MAX_INPUT_BYTES };
    search.container(Member { name: name.to_owned(), target: None, bytes }, 0)?;
    Ok(search.found)
}

struct Search<'a, 'o> {
    found: Vec<Member<'a>>,
    open: OpenMember<'o>,
    /// How many more bytes may be unpacked.
    room: usize,
}

fn malformed(name: &str, what: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Format, format!("{name} is a damaged {what}: {cause}"))
}

/// The little-endian number of `width` bytes at `offset`.
fn number(bytes: &[u8], offset: u64, width: usize) -> Option<u64> {
    let digits = bytes.get(usize::try_from(offset).ok()?..)?.get(..width)?;
    Some(digits.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

impl<'a> Member<'a> {
    /// A member inside this one. It is for the same target unless it has its own.
    fn inner(&self, label: &str, is_target: bool, bytes: Bytes<'a>) -> Self {
        let label = label.replace(char::is_control, "?");
        let name = if label.is_empty() { self.name.clone() } else { format!("{}({label})", self.name) };
        Self { name, target: if is_target { Some(label) } else { self.target.clone() }, bytes }
    }
}

impl<'a> Search<'a, '_> {
    /// Takes a member that is IR, and looks into one that is a container.
    fn member(&mut self, member: Member<'a>, depth: u32) -> Result<(), Error> {
        let bytes = member.bytes.as_ref();
        if is_container(bytes) {
            return self.container(member, depth + 1);
        }
        let starts_as_text = [&b"; ModuleID"[..], b"source_filename", b"target "]
            .iter()
            .any(|start| bytes.trim_ascii_start().starts_with(start));
        if is_bitcode(bytes) || starts_as_text || member.name.ends_with(".ll)") {
            self.found.push(member);
        }
        Ok(())
    }

    fn container(&mut self, outer: Member<'a>, depth: u32) -> Result<(), Error> {
        const DEEPEST: u32 = 8;
        // Members may overlap, so a small file could hold more of them than it has bytes.
        self.room = self.room.saturating_sub(outer.bytes.as_ref().len().min(4096));
        if depth > DEEPEST || self.room == 0 {
            return Err(Error::new(ErrorKind::Limit, format!("{} lies in too many containers", outer.name)));
        }
        let bytes = outer.bytes.as_ref();
        if bytes.starts_with(ELF) {
            self.object(&outer, depth)
        } else if bytes.starts_with(COMPRESSED_BUNDLE) {
            self.compressed_bundle(&outer, depth)
        } else if bytes.starts_with(BUNDLE) {
            let members = bundle(&outer).ok_or_else(|| malformed(&outer.name, "offload bundle", "it seems cut off"))?;
            members.into_iter().try_for_each(|member| self.member(member, depth))
        } else if bytes.starts_with(PACKAGE) {
            let members =
                packages(&outer).ok_or_else(|| malformed(&outer.name, "offload package", "it seems cut off"))?;
            members.into_iter().try_for_each(|member| self.member(member, depth))
        } else if is_text_bundle(bytes) {
            self.found.extend(
                text_bundle(&outer).ok_or_else(|| malformed(&outer.name, "offload bundle", "a part has no end"))?,
            );
            Ok(())
        } else {
            self.archive(&outer, depth)
        }
    }

    fn archive(&mut self, outer: &Member<'a>, depth: u32) -> Result<(), Error> {
        let damaged = |cause: object::Error| malformed(&outer.name, "archive", cause);
        for entry in ArchiveFile::parse(outer.bytes.as_ref()).map_err(damaged)?.members() {
            let entry = entry.map_err(damaged)?;
            let (name, (offset, length)) = (string::lossy(entry.name()), entry.file_range());
            let bytes = if entry.is_thin() {
                let cannot_read = |cause| {
                    Error::new(
                        ErrorKind::Io,
                        format!("cannot read {name}, a member of the thin archive {}: {cause}", outer.name),
                    )
                };
                Bytes::new((self.open)(&name).map_err(cannot_read)?)
            } else {
                outer.bytes.part(offset, length).ok_or_else(|| malformed(&outer.name, "archive", "it seems cut off"))?
            };
            self.member(outer.inner(&name, false, bytes), depth)?;
        }
        Ok(())
    }

    fn object(&mut self, outer: &Member<'a>, depth: u32) -> Result<(), Error> {
        // What cannot be taken apart holds no IR that we could find.
        let Ok(file) = object::File::parse(outer.bytes.as_ref()) else { return Ok(()) };
        let first = self.found.len();
        for section in file.sections() {
            let (Ok(name), Some((offset, length))) = (section.name_bytes(), section.file_range()) else { continue };
            let target = name.strip_prefix(BUNDLE);
            if target.is_some() || matches!(name, b".llvmbc" | b".llvm.lto" | b".llvm.offloading" | b".hip_fatbin") {
                let bytes = outer
                    .bytes
                    .part(offset, length)
                    .ok_or_else(|| malformed(&outer.name, "object", "it seems cut off"))?;
                self.member(outer.inner(&string::lossy(target.unwrap_or_default()), target.is_some(), bytes), depth)?;
            }
        }
        // The object's own bitcode must not be linked with the device code beside it.
        if self.found[first..].iter().any(|member| member.target.is_some()) {
            for member in &mut self.found[first..] {
                member.target.get_or_insert_with(|| "host".to_owned());
            }
        }
        Ok(())
    }

    fn compressed_bundle(&mut self, outer: &Member<'a>, depth: u32) -> Result<(), Error> {
        let bytes = outer.bytes.as_ref();
        let damaged = |cause: &dyn std::fmt::Display| malformed(&outer.name, "compressed bundle", cause);
        let (header, total) = match number(bytes, 4, 2) {
            Some(1) => (20, Some(bytes.len() as u64)),
            Some(2) => (24, number(bytes, 8, 4)),
            Some(3) => (32, number(bytes, 8, 8)),
            _ => return Err(damaged(&"its version is not 1, 2 or 3")),
        };
        let packed = total
            .and_then(|total| bytes.get(header..usize::try_from(total).ok()?))
            .ok_or_else(|| damaged(&"it seems cut off"))?;
        let mut unpacked = Vec::new();
        match number(bytes, 6, 2) {
            Some(0) => {
                unpacked = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, self.room)
                    .map_err(|cause| damaged(&cause))?
            }
            Some(1) => {
                let decoder = ruzstd::decoding::StreamingDecoder::new(packed).map_err(|cause| damaged(&cause))?;
                decoder.take(self.room as u64).read_to_end(&mut unpacked).map_err(|cause| damaged(&cause))?;
            }
            _ => return Err(damaged(&"it is compressed neither with zlib nor with zstd")),
        }
        self.room -= unpacked.len();
        self.container(outer.inner("", false, Bytes::new(unpacked)), depth + 1)
    }
}

fn bundle<'a>(outer: &Member<'a>) -> Option<Vec<Member<'a>>> {
    let (bytes, mut members) = (outer.bytes.as_ref(), Vec::new());
    let mut at = BUNDLE.len() as u64 + 8;
    for _ in 0..number(bytes, at - 8, 8)? {
        let [offset, length, id_length] =
            [number(bytes, at, 8)?, number(bytes, at + 8, 8)?, number(bytes, at + 16, 8)?];
        let id = outer.bytes.part(at + 24, id_length)?;
        members.push(outer.inner(&string::lossy(id.as_ref()), true, outer.bytes.part(offset, length)?));
        at += 24 + id_length;
    }
    Some(members)
}

fn text_bundle<'a>(outer: &Member<'a>) -> Option<Vec<Member<'a>>> {
    let (bytes, mut members, mut at) = (outer.bytes.as_ref(), Vec::new(), 0);
    while let Some(gap) = memchr::memmem::find(&bytes[at..], PART_START) {
        let id = at + gap + PART_START.len();
        let start = id + memchr::memchr(b'\n', &bytes[id..])?;
        at = start + memchr::memmem::find(&bytes[start..], PART_END)?;
        if !bytes[start..at].trim_ascii().is_empty() {
            let text = outer.bytes.part(start as u64 + 1, (at - start - 1) as u64)?;
            members.push(outer.inner(&string::lossy(bytes[id..start].trim_ascii()), true, text));
        }
    }
    Some(members)
}

/// Packages stand one after another, and each has one image.
fn packages<'a>(outer: &Member<'a>) -> Option<Vec<Member<'a>>> {
    const HEADER: u64 = 32;
    let (mut members, mut at) = (Vec::new(), 0);
    while outer.bytes.as_ref()[at as usize..].starts_with(PACKAGE) {
        let length = number(outer.bytes.as_ref(), at + 8, 8).filter(|&length| length >= HEADER)?;
        let package = outer.bytes.part(at, length)?;
        let bytes = package.as_ref();
        let entry = number(bytes, 16, 8).filter(|&entry| entry < length)?;
        let string_at = |pointer: u64| {
            bytes.get(usize::try_from(number(bytes, pointer, 8)?).ok()?..)?.split(|&byte| byte == 0).next()
        };
        let (mut triple, mut arch) = (&[][..], &[][..]);
        let strings = number(bytes, entry + 8, 8).filter(|&strings| strings < length)?;
        // Real packages have a handful of strings.
        for pair in (0..number(bytes, entry + 16, 8)?.min(64)).map(|index| strings + 16 * index) {
            match string_at(pair)? {
                b"triple" => triple = string_at(pair + 8)?,
                b"arch" => arch = string_at(pair + 8)?,
                _ => {}
            }
        }
        let target =
            format!("{}{}{}", string::lossy(triple), if arch.is_empty() { "" } else { "-" }, string::lossy(arch));
        members.push(outer.inner(
            &target,
            true,
            package.part(number(bytes, entry + 24, 8)?, number(bytes, entry + 32, 8)?)?,
        ));
        at += length;
        at += outer.bytes.as_ref()[at as usize..].iter().take_while(|&&byte| byte == 0).count() as u64;
    }
    Some(members)
}
