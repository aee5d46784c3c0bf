//! The sections of ELF objects.

use object::read::elf::FileHeader;
use object::{Endianness, Object, ObjectKind, ObjectSection, elf};

use super::{Member, OffloadTarget, Search, bundle, is_container, package};
use crate::bitcode::{Bytes, is_bitcode};
use crate::error::Error;
use crate::ir::string;

pub const MAGIC: &[u8] = b"\x7FELF";

const HIP_SECTION: &[u8] = b".hip_fatbin";
const CUDA_SECTION: &[u8] = b".nv_fatbin";
const RELOCATABLE_CUDA_SECTION: &[u8] = b"__nv_relfatbin";
/// Where a host's object or module has device code.
pub const DEVICE_SECTIONS: [&[u8]; 4] = [package::SECTION, HIP_SECTION, CUDA_SECTION, RELOCATABLE_CUDA_SECTION];
/// Where an object has its own bitcode.
const BITCODE_SECTIONS: [&[u8]; 2] = [b".llvmbc", b".llvm.lto"];

fn is_for_gpu(bytes: &[u8]) -> bool {
    let header = elf::FileHeader64::<Endianness>::parse(bytes);
    header.is_ok_and(|header| matches!(header.e_machine(Endianness::Little), elf::EM_AMDGPU | elf::EM_CUDA))
}

/// Whether the bytes are a shared library of the host.
pub fn is_shared_library(bytes: &[u8]) -> bool {
    let file = object::File::parse(bytes);
    file.is_ok_and(|file| file.kind() == ObjectKind::Dynamic) && !is_for_gpu(bytes)
}

impl<'a> Search<'a, '_> {
    pub(super) fn object(&mut self, outer: &Member<'a>) -> Result<(), Error> {
        let damaged =
            |cause: object::Error| outer.error(format_args!("is an ELF file that is damaged or cut off: {cause}"));
        let file = object::File::parse(outer.bytes.as_ref()).map_err(damaged)?;
        let (first_module, first_machine_code) = (self.found.modules.len(), self.found.machine_code.len());
        for section in file.sections() {
            let name = section.name_bytes().map_err(damaged)?;
            let Some((offset, length)) = section.file_range() else {
                continue;
            };
            if DEVICE_SECTIONS.contains(&name) || BITCODE_SECTIONS.contains(&name) || name.starts_with(bundle::MAGIC) {
                self.section(
                    outer,
                    name,
                    outer
                        .bytes
                        .part(offset, length)
                        .ok_or_else(|| outer.cut_off("object"))?,
                )?;
            }
        }
        let modules = &mut self.found.modules[first_module..];
        let machine_code = &self.found.machine_code[first_machine_code..];
        if modules.iter().chain(machine_code).any(|member| member.target.is_some()) {
            // The object's own bitcode must not be linked with the device code beside it.
            for module in modules {
                module.target.get_or_insert_with(OffloadTarget::host);
            }
        } else if modules.is_empty() && (outer.is_for_device() || is_for_gpu(outer.bytes.as_ref())) {
            self.found.machine_code.push(outer.clone());
        }
        Ok(())
    }

    /// A section of `outer` that holds code.
    pub(super) fn section(&mut self, outer: &Member<'a>, name: &[u8], bytes: Bytes<'a>) -> Result<(), Error> {
        let outer = &Member {
            is_in_fat_binary: outer.is_in_fat_binary || name == HIP_SECTION || name == CUDA_SECTION,
            ..outer.clone()
        };
        if let Some(id) = name.strip_prefix(bundle::MAGIC) {
            self.member(outer.part(OffloadTarget::of_bundle_entry(&string::lossy(id)), bytes))
        } else if name == package::SECTION {
            self.packages(&outer.inner("", bytes), package::Origin::Linker)
        } else if name == CUDA_SECTION || name == RELOCATABLE_CUDA_SECTION {
            // These hold PTX and machine code, and do not say for which GPU without being taken apart.
            self.found
                .machine_code
                .push(outer.part(OffloadTarget::of_image("nvptx64-nvidia-cuda", ""), bytes));
            Ok(())
        } else if is_bitcode(bytes.as_ref()) || is_container(bytes.as_ref()) {
            self.member(outer.inner("", bytes))
        } else {
            Err(outer.damaged(
                "object",
                format_args!("its section {} holds no code", string::lossy(name)),
            ))
        }
    }
}
