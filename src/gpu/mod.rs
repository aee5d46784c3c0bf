//! The conventions of SPIR, SYCL, NVVM, AMDGPU and OpenMP. Every magic string lives here.

pub mod asm;
pub mod kernels;
pub mod memory;
pub mod records;
pub mod roots;
pub mod storage;
pub mod sycl;
