//! Kernels, for a launcher and for a JIT.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::arguments::{Text, cleared, required};
use crate::edits::edit;
use crate::error::{Error, guarded};
use crate::jobs::Module;
use crate::memory::{Store, give};
use crate::options::{Options, or_default};

/// What a module offers to the host.
#[repr(C)]
pub struct Kernels {
    kernels: *const *const Kernel,
    kernel_count: usize,
    variables: *const *const HostVariable,
    variable_count: usize,
}

/// A kernel, as a launcher needs to know it. Sizes and offsets are in bytes. A bound that it does not state is 0.
#[repr(C)]
pub struct Kernel {
    name: *const c_char,
    /// Those that it declares. A back end may add hidden ones after them.
    parameters: *const *const KernelParameter,
    parameter_count: usize,
    /// Where its last parameter ends.
    parameter_bytes: u64,
    /// The size of the work-group variables that it reaches. A back end may drop or add some.
    work_group_bytes: u64,
    /// The most threads that a work-group may have.
    max_threads: u32,
    /// The size that a work-group must have.
    required_x: u32,
    required_y: u32,
    required_z: u32,
    /// The second number of `__launch_bounds__`.
    min_occupancy: u32,
    /// Whether it also reaches work-group memory whose size the launch gives.
    has_dynamic_work_group_memory: bool,
}

/// A parameter, as it lies in the buffer of arguments.
#[repr(C)]
pub struct KernelParameter {
    /// Empty if it has none.
    name: *const c_char,
    /// The type of what the host passes.
    value_type: *const c_char,
    size: u64,
    alignment: u64,
    offset: u64,
    /// Where it points, if `is_pointer`.
    address_space: u32,
    is_pointer: bool,
}

/// A variable that the host can look up by name.
#[repr(C)]
pub struct HostVariable {
    name: *const c_char,
    size: u64,
    alignment: u64,
    address_space: u32,
    is_constant: bool,
}

fn kernel(kernel: &llpost::Kernel, store: &mut Store) -> Kernel {
    let [required_x, required_y, required_z] = kernel.bounds.required_size.unwrap_or_default();
    Kernel {
        name: store.string(&kernel.name),
        parameters: store.list(&kernel.parameters, |parameter, store| KernelParameter {
            name: store.string(&parameter.name),
            value_type: store.string(&parameter.ty),
            size: parameter.size,
            alignment: parameter.alignment,
            offset: parameter.offset,
            address_space: parameter.address_space.unwrap_or(0),
            is_pointer: parameter.address_space.is_some(),
        }),
        parameter_count: kernel.parameters.len(),
        parameter_bytes: kernel.parameter_bytes,
        work_group_bytes: kernel.work_group_bytes,
        max_threads: kernel.bounds.max_threads.unwrap_or(0),
        required_x,
        required_y,
        required_z,
        min_occupancy: kernel.bounds.min_occupancy.unwrap_or(0),
        has_dynamic_work_group_memory: kernel.has_dynamic_work_group_memory,
    }
}

/// Describes each kernel, and the variables that the host can look up. Ask after linking.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_kernels(
    module: Option<&Module>,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Kernels>>,
) -> *mut Error {
    guarded(|| {
        let result = required(cleared(result), "result")?;
        let found = required(module, "module")?.get().kernels(&or_default(options).job)?;
        *result = give(|store| Kernels {
            kernels: store.list(&found.kernels, kernel),
            kernel_count: found.kernels.len(),
            variables: store.list(&found.variables, |variable, store| HostVariable {
                name: store.string(&variable.name),
                size: variable.size,
                alignment: variable.alignment,
                address_space: variable.address_space,
                is_constant: variable.is_constant,
            }),
            variable_count: found.variables.len(),
        });
        Ok(())
    })
}

/// Makes a function a kernel, in the form that the module's target and release have for that. The bounds are those of
/// LlpostKernel, and take the place of any that it has. Give 0 for each that it shall not state.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_make_kernel(
    module: Option<&mut Module>,
    symbol: Text,
    max_threads: u32,
    required_x: u32,
    required_y: u32,
    required_z: u32,
    min_occupancy: u32,
) -> *mut Error {
    let mut bounds = llpost::LaunchBounds::default();
    bounds.max_threads = Some(max_threads).filter(|&most| most != 0);
    bounds.required_size = Some([required_x, required_y, required_z]).filter(|&size| size != [0; 3]);
    bounds.min_occupancy = Some(min_occupancy).filter(|&least| least != 0);
    edit(module, &symbol, |module, id| Ok(module.make_kernel(id, bounds)?))
}
