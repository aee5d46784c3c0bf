//! What each family of targets means. A family is a plain value in a file of its own, and other code asks it questions.

mod amd_processors;
mod amdgpu;
mod nvptx;
mod other;
mod spir;

use std::fmt;

pub use self::nvptx::NVPTX;
pub use self::other::{OTHER, UNSTATED};
use super::choices::{Choices, LibraryFile};
use super::machine::Machine;
use super::statements::Statements;
use crate::ir::{AddrSpace, Architecture, CallingConv, Module, Symbol, Triple};

pub struct Family {
    /// It tells the families apart.
    name: &'static str,

    /// The address space of a variable in global memory.
    pub global_space: AddrSpace,
    /// The address space whose pointers can point into the others.
    pub generic_space: AddrSpace,
    /// The address space of stack slots, unless the data layout names another.
    pub stack_space: AddrSpace,

    /// What decides the sizes of types in a 64-bit module that states no data layout. Empty if that is not known.
    pub usual_layout: &'static str,

    /// The convention for a callable copy of a `spir_kernel`.
    pub callable_spir_convention: CallingConv,
    /// Whether the code of a callee, with its processor and its features, is right in the body of a caller.
    pub has_features_of: fn(module: &Module, caller: &Symbol, callee: &Symbol) -> bool,
    /// The one GPU that a module's code runs on, if the code fixes one.
    pub machine_of: fn(&Module) -> Option<Machine>,

    /// The functions whose calls the back end or the driver answers.
    supplied_functions: &'static [&'static str],
    /// Whether the optimizer or the back end may turn an instruction or an intrinsic into a call.
    pub makes_library_calls: bool,
    /// Whether any code may come to call a C runtime. A GPU's back end expands all of that in place.
    pub has_c_runtime: bool,
    /// Whether a declaration with a mangled name may be one of OpenCL's built-in functions.
    pub has_opencl_builtins: bool,
    /// The name that the math library has for a function.
    pub math_function: fn(MathFunction) -> String,
    /// The convention of the math library's functions.
    pub library_convention: CallingConv,
    /// Whether the back end has `llvm.amdgcn.ldexp`, for the releases that lack `llvm.ldexp`.
    pub has_ldexp_intrinsic: bool,

    /// Whether an alias may be weak, or point at a weak function.
    pub has_weak_aliases: bool,
    /// Whether the name of a symbol must be an identifier of PTX, which has no dots.
    pub has_ptx_names: bool,
    /// Whether the back end may drop a SYCL device global that no `llvm.used` list holds.
    pub needs_used_lists: bool,
}

/// A function of C's math library.
#[derive(Clone, Copy)]
pub struct MathFunction<'a> {
    /// Its name for `double`, such as `sin`.
    pub name: &'a str,
    /// Whether it works on `float` instead.
    pub is_float: bool,
    pub argument_count: usize,
}

impl MathFunction<'_> {
    fn name_in_c(self) -> String {
        format!("{}{}", self.name, if self.is_float { "f" } else { "" })
    }
}

impl Family {
    pub fn of(module: &Module) -> &'static Self {
        Self::of_triple(module.triple())
    }

    pub fn of_triple(triple: &Triple) -> &'static Self {
        match triple.architecture {
            Architecture::Unstated => &UNSTATED,
            Architecture::Spir => &spir::SPIR,
            Architecture::Nvptx => &NVPTX,
            Architecture::Amdgpu | Architecture::R600 => &amdgpu::AMDGPU,
            _ => &OTHER,
        }
    }

    /// Whether the back end or the driver answers a call of the function `name`.
    pub fn supplies(&self, name: &[u8]) -> bool {
        self.supplied_functions
            .iter()
            .any(|supplied| supplied.as_bytes() == name)
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The processors and the device libraries of a family that `link --gpu` links for.
pub struct Vendor {
    pub family: &'static Family,
    /// The triple that a program gets if it has none.
    pub triple: &'static str,

    /// Whether a name is of the form that its processors have.
    is_processor: fn(name: &[u8]) -> bool,
    /// The features that may follow a processor's name, as in `gfx90a:xnack-`.
    pub target_id_features: &'static [&'static str],
    /// The sizes that a processor's wavefronts or warps can have, the default first.
    pub wavefront_sizes: fn(processor: &str) -> &'static [u32],
    /// Whether code that was compiled for the processor `stated` is right on `processor`.
    pub runs_code_for: fn(processor: &str, stated: &[u8]) -> bool,
    /// Whether a value of `__oclc_ISA_version` is right for a processor.
    pub has_isa_number: fn(processor: &str, number: i128) -> bool,
    /// Whether every function must name the very processor, and not just one whose code runs on it.
    pub needs_exact_processor: bool,
    pub has_code_object_versions: bool,

    /// Whether a program that does not define the choice wants `float` division and square root rounded correctly.
    pub rounds_correctly: fn(program: &Statements, unsafe_math: bool) -> bool,
    /// The files to link, in clang's order.
    pub library_files: fn(&Choices) -> Vec<LibraryFile>,
    /// The module flag that a linked program still needs, so that the back end comes to the libraries' choices.
    pub missing_flag: fn(&Module, &Choices) -> Option<ModuleFlag>,
}

pub struct ModuleFlag {
    /// How a link merges it.
    pub behavior: i32,
    pub key: &'static str,
    pub value: i32,
}

impl Vendor {
    pub fn of_processor(name: &str) -> Option<&'static Self> {
        [&nvptx::NVIDIA, &amdgpu::AMD]
            .into_iter()
            .find(|vendor| (vendor.is_processor)(name.as_bytes()))
    }
}

impl PartialEq for Vendor {
    fn eq(&self, other: &Self) -> bool {
        self.family == other.family
    }
}

impl Eq for Vendor {}

impl fmt::Debug for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.family.name)
    }
}
