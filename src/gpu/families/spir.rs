//! SPIR and SPIR-V, and the targets of Intel's GPU compiler.

use super::other::BASE;
use super::{Family, MathFunction};
use crate::ir::{AddrSpace, CallingConv, Convention};

pub static SPIR: Family = Family {
    name: "SPIR",
    global_space: AddrSpace(1),
    generic_space: AddrSpace(4),
    callable_spir_convention: CallingConv::named(Convention::SpirFunc),
    // SPIR-V has an instruction for everything.
    makes_library_calls: false,
    has_c_runtime: false,
    has_opencl_builtins: true,
    usual_layout: "e-i64:64-v24:32-v48:64-v96:128-v192:256",
    math_function: opencl_name,
    library_convention: CallingConv::named(Convention::SpirFunc),
    needs_used_lists: false,
    ..BASE
};

/// The mangled name of OpenCL's built-in function, such as `_Z3powff`.
fn opencl_name(
    MathFunction {
        name,
        is_float,
        argument_count,
    }: MathFunction,
) -> String {
    let parameter = if is_float { "f" } else { "d" };
    format!("_Z{}{name}{}", name.len(), parameter.repeat(argument_count))
}
