//! The conventions of SPIR, SYCL, NVVM, AMDGPU and OpenMP. Every magic string lives here, but for the
//! tables that only `sycl-post-link` needs.

pub mod asm;
pub mod bounds;
pub mod choices;
pub mod conventions;
pub mod families;
pub mod inlining;
pub mod itanium;
pub mod kernels;
pub mod later_calls;
pub mod libnvvm;
pub mod library_calls;
pub mod machine;
pub mod marks;
pub mod memory;
pub mod processor;
pub mod records;
pub mod reflect;
pub mod roots;
pub mod sections;
pub mod sources;
pub mod spec_constants;
pub mod statements;
pub mod storage;
pub mod sycl;
pub mod tables;
pub mod target_calls;
pub mod ties;
