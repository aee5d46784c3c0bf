//! The conventions of SPIR, SYCL, NVVM, AMDGPU and OpenMP. Every magic string lives here.

pub mod aot_targets;
pub mod asm;
pub mod device_libraries;
pub mod kernels;
pub mod memory;
pub mod properties;
pub mod property_file;
pub mod records;
pub mod requirements;
pub mod roots;
pub mod spec_constants;
pub mod storage;
pub mod sycl;
