//! Namespaces whose intrinsics all have something in common.
//!
//! Releases and vendors keep adding to these, so a name can lie in one although the table does not know it.

/// A namespace, or a few that are alike. Each comment says what their intrinsics do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// They update the memory that their first argument points at, and return what was there.
    AtomicUpdate,
    /// They set the mask of active lanes at the start of an AMDGPU function.
    AmdgcnInit,
    AmdgcnImage,
    CallPreallocated,
    /// Each is an instruction or another intrinsic on floats, with a rounding mode and with exceptions.
    Constrained,
    /// They make a token that controls convergence.
    Convergence,
    Coroutine,
    Debug,
    ExceptionHandling,
    /// The first half of an atomic update on Arm.
    ExclusiveLoad,
    /// The second half of an atomic update on Arm.
    ExclusiveStore,
    /// Those of Intel's back end for explicit SIMD.
    GenX,
    /// They work on one of NVPTX's barriers in memory.
    NvvmMbarrier,
    Profiling,
    /// They read a register that tells where a work-item runs, or how its kernel was launched.
    SpecialRegister,
    SwiftAsync,
    /// Intel's stack slots whose length is a specialization constant.
    SyclAlloca,
    XRay,
}

impl Namespace {
    /// The namespaces, without `llvm.`. Each covers the name itself, and every name that continues it after a dot.
    fn named(namespace: &[u8]) -> Option<Self> {
        Some(match namespace {
            b"aarch64.ldaxr" | b"aarch64.ldxr" | b"arm.ldaex" | b"arm.ldrex" => Self::ExclusiveLoad,
            b"aarch64.stlxr" | b"aarch64.stxr" | b"arm.stlex" | b"arm.strex" => Self::ExclusiveStore,
            b"amdgcn.atomic" | b"amdgcn.flat.atomic" | b"amdgcn.global.atomic" | b"nvvm.atomic" => Self::AtomicUpdate,
            b"amdgcn.image" => Self::AmdgcnImage,
            b"amdgcn.init" => Self::AmdgcnInit,
            b"amdgcn.workitem.id" | b"nvvm.read.ptx.sreg" | b"r600.read" => Self::SpecialRegister,
            b"call.preallocated" => Self::CallPreallocated,
            b"coro" => Self::Coroutine,
            b"dbg" => Self::Debug,
            b"eh" | b"seh" => Self::ExceptionHandling,
            b"experimental.constrained" => Self::Constrained,
            b"experimental.convergence" => Self::Convergence,
            b"genx" => Self::GenX,
            b"instrprof" => Self::Profiling,
            b"nvvm.cp.async.mbarrier" | b"nvvm.mbarrier" => Self::NvvmMbarrier,
            b"swift.async" => Self::SwiftAsync,
            b"sycl.alloca" => Self::SyclAlloca,
            b"xray" => Self::XRay,
            _ => return None,
        })
    }

    /// The namespace of a function of this name.
    pub fn resolve(symbol_name: &[u8]) -> Option<Self> {
        let name = symbol_name.strip_prefix(b"llvm.")?;
        memchr::memchr_iter(b'.', name)
            .chain([name.len()])
            .find_map(|end| Self::named(&name[..end]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namespace_ends_at_a_dot() {
        assert_eq!(
            Namespace::resolve(b"llvm.coro.not.invented.yet"),
            Some(Namespace::Coroutine)
        );
        assert_eq!(Namespace::resolve(b"llvm.arm.ldrex"), Some(Namespace::ExclusiveLoad));
        for name in ["llvm.arm.ldrexd", "llvm.corona", "coro.id", "llvm."] {
            assert_eq!(Namespace::resolve(name.as_bytes()), None, "{name}");
        }
    }
}
