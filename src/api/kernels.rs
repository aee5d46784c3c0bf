//! Kernels, for a launcher and for a JIT.

use super::{Kernels, LaunchBounds, Module, SymbolId};
use crate::analysis::{Roots, UseGraph, launches};
use crate::gpu::{bounds, kernels};
use crate::ir::{self, Architecture, CallingConv, Convention};
use crate::{Error, Options};

impl Module {
    /// Describes each kernel as a launcher needs to know it, and the variables that the host can look up. `options` choose the kernels
    /// as they do for `dce`. It describes the module as it is, so ask after linking.
    ///
    /// ```
    /// let module = llpost::Module::parse(
    ///     r#"target triple = "nvptx64-nvidia-cuda"  define ptx_kernel void @k(i32 %n, ptr addrspace(1) %out) { ret void }"#,
    /// )?;
    /// let out = &module.kernels(&llpost::Options::default())?.kernels[0].parameters[1];
    /// assert_eq!((out.offset, out.size, out.address_space), (8, 8, Some(1)));
    /// # Ok::<(), llpost::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `options` do not fit the module, or if the size of a parameter or a variable is not known.
    pub fn kernels(&self, options: &Options) -> Result<Kernels, Error> {
        launches::describe(&self.0, &Roots::find(&self.0, options)?, &UseGraph::new(&self.0))
    }

    /// Makes a function a kernel with these bounds, in the form that the module's target and release have for that. A kernel gets the
    /// bounds in place of its own. It takes a pass over the module.
    ///
    /// # Errors
    /// If the module's triple is not for NVPTX, AMDGPU or SPIR. If the function has no body, has a result, is variadic or local, or is
    /// called and is no kernel yet. If no launch could meet the bounds.
    pub fn make_kernel(&mut self, function: SymbolId, bounds: LaunchBounds) -> Result<(), Error> {
        /// From this release, NVPTX's kernels have a convention and attributes, and no annotations.
        const ATTRIBUTES_SINCE: u8 = 21;
        let id = self.own(function)?;
        let (module, symbol) = (&self.0, &self.0.symbols[id]);
        let convention = match module.triple().architecture {
            Architecture::Nvptx => Some(Convention::PtxKernel),
            Architecture::Amdgpu => Some(Convention::AmdgpuKernel),
            Architecture::Spir => Some(Convention::SpirKernel),
            _ => None,
        };
        let is_kernel = kernels::find(module).contains(id);
        let obstacle = match module.signature(symbol.ty) {
            _ if convention.is_none() => Some("the module's triple names no GPU"),
            Some((ir::TypeId::VOID, _, false)) if symbol.body().is_some() => bounds.flaw(),
            _ => Some("a kernel must have a body and no result, and cannot be variadic"),
        };
        self.refuse_if(id, "become a kernel", obstacle)?;
        self.refuse_if(
            id,
            "become a kernel",
            symbol
                .linkage
                .is_local()
                .then_some("it is local, so no host could find it"),
        )?;
        let is_called = !is_kernel && !self.holders().calls_of(module, id).is_empty();
        self.refuse_if(
            id,
            "become a kernel",
            is_called.then_some("it is called; make a clone of it the kernel"),
        )?;

        let release = module
            .dialect
            .release
            .unwrap_or_else(|| crate::dialect::oldest_release(module, 1));
        let is_annotated = convention == Some(Convention::PtxKernel) && release < ATTRIBUTES_SINCE;
        let module = self.builder().into_module();
        match convention {
            _ if is_kernel => {}
            Some(convention) if !is_annotated => {
                module.symbols[id].modifiers.convention = CallingConv::named(convention)
            }
            _ => {
                module.symbols[id].modifiers.convention = CallingConv::C;
                bounds::annotate(module, id, "kernel", 1);
            }
        }
        bounds.set(module, id, !is_annotated);
        Ok(())
    }
}
