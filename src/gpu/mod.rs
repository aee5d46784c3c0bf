//! The conventions of SPIR, SYCL, NVVM, AMDGPU and OpenMP. Every magic string lives here.

pub mod aot_targets;
pub mod asm;
pub mod conventions;
pub mod device_libraries;
pub mod kernels;
pub mod later_calls;
pub mod library_calls;
pub mod marks;
pub mod memory;
pub mod properties;
pub mod property_file;
pub mod records;
pub mod requirements;
pub mod roots;
pub mod sections;
pub mod spec_constants;
pub mod storage;
pub mod sycl;
pub mod tables;
pub mod targets;
pub mod ties;
