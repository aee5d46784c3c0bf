//! The sections of ELF objects.

use object::read::elf::FileHeader;
use object::{Endianness, Object, ObjectSection, elf};

use super::{Member, OffloadTarget, Search, bundle, is_container, package};
use crate::bitcode::is_bitcode;
use crate::error::Error;
use crate::ir::string;

pub const MAGIC: &[u8] = b"\x7FELF";

fn is_for_gpu(bytes: &[u8]) -> bool {
    let header = elf::FileHeader64::<Endianness>::parse(bytes);
    header.is_ok_and(|header| matches!(header.e_machine(Endianness::Little), elf::EM_AMDGPU | elf::EM_CUDA))
}

impl<'a> Search<'a, '_> {
    pub(super) fn object(&mut self, outer: &Member<'a>) -> Result<(), Error> {
        let damaged = |cause: object::Error| outer.damaged("object", format_args!("{cause}, so it may be cut off"));
        let file = object::File::parse(outer.bytes.as_ref()).map_err(damaged)?;
        let (first_module, first_machine_code) = (self.found.modules.len(), self.found.machine_code.len());
        for section in file.sections() {
            let name = section.name_bytes().map_err(damaged)?;
            let Some((offset, length)) = section.file_range() else { continue };
            let bytes = || outer.bytes.part(offset, length).ok_or_else(|| outer.cut_off("object"));
            match name {
                package::SECTION => self.packages(&outer.inner("", bytes()?), package::Origin::Linker)?,
                b".llvmbc" | b".llvm.lto" | b".hip_fatbin" => {
                    let (name, bytes) = (string::lossy(name), bytes()?);
                    if !is_bitcode(bytes.as_ref()) && !is_container(bytes.as_ref()) {
                        return Err(outer.damaged("object", format_args!("its section {name} holds no code")));
                    }
                    self.member(outer.inner("", bytes))?;
                }
                // These hold PTX and machine code, and do not say for which GPU without being taken apart.
                b".nv_fatbin" | b"__nv_relfatbin" => {
                    let target = OffloadTarget::of_image("nvptx64-nvidia-cuda", "");
                    self.found.machine_code.push(outer.part(target, bytes()?));
                }
                _ => {
                    if let Some(id) = name.strip_prefix(bundle::MAGIC) {
                        self.member(outer.part(OffloadTarget::of_bundle_entry(&string::lossy(id)), bytes()?))?;
                    }
                }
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
}
