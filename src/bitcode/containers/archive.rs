//! `ar` archives.

use memchr::memmem;
use object::read::archive::ArchiveFile;

use super::{Member, Search, bundle, package};
use crate::bitcode::Bytes;
use crate::error::{Error, ErrorKind};
use crate::ir::string;

pub const MAGIC: &[u8] = b"!<arch>\n";
pub const THIN_MAGIC: &[u8] = b"!<thin>\n";

/// Mach-O, COFF for x86-64, x86 and ARM64, large COFF, and WebAssembly.
const OTHER_OBJECTS: [&[u8]; 7] = [
    b"\xCF\xFA\xED\xFE",
    b"\xCE\xFA\xED\xFE",
    b"\x64\x86",
    b"\x4C\x01",
    b"\x64\xAA",
    b"\0\0\xFF\xFF",
    b"\0asm",
];

/// How the name of a member ends if it is meant to be code.
const HOST_OR_DEVICE_CODE: [&str; 4] = [".bc)", ".o)", ".obj)", ".a)"];
const DEVICE_CODE: [&str; 3] = [".ptx)", ".fatbin)", ".spv)"];

impl<'a> Search<'a, '_> {
    pub(super) fn archive(&mut self, outer: &Member<'a>) -> Result<(), Error> {
        let damaged = |cause: object::Error| outer.damaged("archive", cause);
        let archive = ArchiveFile::parse(outer.bytes.as_ref()).map_err(damaged)?;
        for entry in archive.members() {
            let entry = entry.map_err(damaged)?;
            let (name, (offset, length)) = (string::lossy(entry.name()), entry.file_range());
            let bytes = if entry.is_thin() {
                let cannot_read = |cause| {
                    Error::new(
                        ErrorKind::Io,
                        format!(
                            "cannot read {name}, a member of the thin archive {}: {cause}",
                            outer.name
                        ),
                    )
                };
                Bytes::new((self.open)(&name).map_err(cannot_read)?)
            } else {
                let cut_off = || outer.inner(&name, Bytes::new([])).cut_off("member of an archive");
                outer.bytes.part(offset, length).ok_or_else(cut_off)?
            };
            let unit = self.new_unit();
            self.member(Member {
                unit,
                ..outer.inner(&name, bytes)
            })?;
        }
        // Only the symbol table shows a cut between two members.
        for symbol in archive.symbols().map_err(damaged)?.into_iter().flatten() {
            if symbol.map_err(damaged)?.offset().0 >= outer.bytes.as_ref().len() as u64 {
                return Err(outer.cut_off("archive"));
            }
        }
        Ok(())
    }

    /// A member that has no target, and is neither IR nor a container. An archive may hold any file.
    pub(super) fn other_file(&mut self, member: Member<'a>) -> Result<(), Error> {
        let bytes = member.bytes.as_ref();
        if OTHER_OBJECTS.iter().any(|magic| bytes.starts_with(magic)) {
            if [bundle::MAGIC, package::SECTION]
                .iter()
                .any(|section| memmem::find(bytes, section).is_some())
            {
                return Err(member.error("has device code, which llpost reads only from objects in the ELF format"));
            }
        } else if DEVICE_CODE.iter().any(|end| member.name.ends_with(end)) {
            self.found.machine_code.push(member);
        } else if HOST_OR_DEVICE_CODE.iter().any(|end| member.name.ends_with(end)) {
            return Err(member.error("is neither LLVM IR nor an object, so it seems damaged"));
        }
        Ok(())
    }
}
