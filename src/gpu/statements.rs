//! What the modules of a program say of the GPU and of the floating-point rules that they were compiled for.

use super::processor::{FEATURES, PROCESSOR, features, wavefront_size_in};
use crate::collections::HashSet;
use crate::ir::{
    AttrIndex, AttrKind, DenormalEnv, DenormalModes, Flag, Flags, Function, Inst, Module, Opcode, Symbol, TypeId, View,
};
use crate::llvm::MetadataKind;

/// The flag's name until LLVM 18, which later releases still read, and its name since.
pub const CODE_OBJECT_FLAGS: [&str; 2] = ["amdgpu_code_object_version", "amdhsa_code_object_version"];
pub const FINITE_ATTRIBUTES: [&str; 2] = ["no-infs-fp-math", "no-nans-fp-math"];
pub const UNSAFE_ATTRIBUTES: [&str; 3] = ["approx-func-fp-math", "no-signed-zeros-fp-math", "unsafe-fp-math"];

pub struct Statements<'a> {
    pub modules: &'a [&'a Module],
    /// One defined function for each list of attributes that there is.
    kinds: Vec<(&'a Module, &'a Symbol)>,
}

impl<'a> Statements<'a> {
    pub fn of(modules: &'a [&'a Module]) -> Self {
        let mut kinds = Vec::new();
        for &module in modules {
            let mut seen = HashSet::default();
            for (_, symbol) in module.symbols.iter() {
                if symbol.body().is_some() && seen.insert(symbol.attrs()) {
                    kinds.push((module, symbol));
                }
            }
        }
        Self { modules, kinds }
    }

    fn symbols(&self) -> impl Iterator<Item = (&'a Module, &'a Symbol)> {
        self.modules
            .iter()
            .flat_map(|&module| module.symbols.iter().map(move |(_, symbol)| (module, symbol)))
    }

    fn instructions(&self) -> impl Iterator<Item = (&'a Module, &'a Function, &'a Inst)> {
        let bodies = self
            .symbols()
            .filter_map(|(module, symbol)| Some((module, symbol.body()?)));
        bodies.flat_map(|(module, body)| body.insts.iter().map(move |inst| (module, body, inst)))
    }

    /// The value of an integer module flag.
    pub fn flag(&self, key: &str) -> Option<i128> {
        self.modules
            .iter()
            .find_map(|module| module.pools.as_int(module.flag(key)?))
    }

    /// The value of an integer variable that the program defines.
    pub fn constant(&self, name: &str) -> Option<i128> {
        self.modules
            .iter()
            .find_map(|it| it.pools.as_int(it.symbols[it.find_symbol(name)?].initializer()?))
    }

    /// Each processor that a triple or a function names, with the name of its module.
    pub fn processors(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        let named = self
            .kinds
            .iter()
            .filter_map(|(it, symbol)| Some((&*it.name, it.string_attr(symbol, PROCESSOR)?)));
        let in_triples = self
            .modules
            .iter()
            .filter_map(|it| Some((&*it.name, it.triple().processor()?)));
        in_triples.chain(named.filter(|(_, processor)| !matches!(*processor, b"" | b"generic" | b"generic-hsa")))
    }

    /// Each feature that a function names, with the name of its module.
    pub fn features(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.kinds.iter().flat_map(|(module, symbol)| {
            features(module.string_attr(symbol, FEATURES).unwrap_or_default()).map(|feature| (&*module.name, feature))
        })
    }

    /// The size of wavefronts on which the functions that name a processor agree. A generic library has functions for
    /// both sizes, and names none.
    pub fn compiled_wavefront_size(&self) -> Option<u32> {
        let mut sizes = Vec::new();
        for (module, symbol) in self
            .kinds
            .iter()
            .filter(|(module, symbol)| module.has_string_attr(symbol, PROCESSOR))
        {
            sizes.extend(
                features(module.string_attr(symbol, FEATURES).unwrap_or_default()).filter_map(wavefront_size_in),
            );
        }
        unanimous(sizes.into_iter())
    }

    /// Whether there are functions, and each has all these attributes set to `true`.
    pub fn all_allow(&self, keys: &[&str]) -> bool {
        let allows = |(module, symbol): &(&Module, &Symbol)| {
            keys.iter().all(|key| module.string_attr(symbol, key) == Some(b"true"))
        };
        !self.kinds.is_empty() && self.kinds.iter().all(allows)
    }

    /// Whether all of the program allows unsafe math. From clang 22 only the flags of its calls tell.
    pub fn allows_unsafe_math(&self) -> bool {
        let [_, no_signed_zeros, unsafe_math] = UNSAFE_ATTRIBUTES;
        let calls = self.instructions().filter_map(|(module, body, inst)| {
            let (call, pools) = (body.call(inst)?, &module.pools);
            // An optimizer makes intrinsics, and may leave their flags out.
            if super::roots::is_reserved(module.callee_name(call.callee)) {
                return None;
            }
            pools.float_width(module.call_result(call))?;
            Some(inst.flags.has_all(Flags::of(&[
                Flag::AllowReassoc,
                Flag::AllowReciprocal,
                Flag::ApproxFunc,
            ])))
        });
        self.all_allow(&[unsafe_math]) || self.all_allow(&[no_signed_zeros]) && unanimous(calls) == Some(true)
    }

    /// Whether all functions flush denormal floats. A front end that names the processor says no by saying nothing.
    pub fn flushes_denormals(&self) -> Option<bool> {
        let (mut is_stated, mut all_flush) = (false, true);
        for &(module, symbol) in &self.kinds {
            let env = DenormalEnv::of(module, symbol);
            all_flush &= env.is_some_and(|env| env.float == DenormalModes::FLUSH);
            is_stated |= env.is_some() || module.has_string_attr(symbol, PROCESSOR);
        }
        is_stated.then_some(all_flush)
    }

    /// Whether the program says that division and square root of floats need not be rounded correctly: there are some,
    /// and `!fpmath` allows an error in all of them.
    pub fn allows_inexact_division_and_root(&self) -> bool {
        let answers = self.instructions().filter_map(|(module, body, inst)| {
            let allows_error = || {
                module
                    .attachment(body.attachments(inst), MetadataKind::FpMath)
                    .is_some()
            };
            match body.view(inst) {
                View::Binary {
                    opcode: Opcode::FDiv,
                    left,
                    ..
                } => (module.pools.scalar_of(left.value_type()) == TypeId::FLOAT).then(allows_error),
                // Older releases of clang mark no call of `sqrt`, so a call without the mark says nothing.
                View::Call(_) if allows_error() => Some(true),
                _ => None,
            }
        });
        unanimous(answers) == Some(true)
    }

    pub fn is_hip(&self) -> bool {
        let is_hip_name = |name: &[u8]| name.starts_with(b"__hip_") || name == b"__atomic_work_item_fence";
        self.modules.iter().any(|module| {
            module.flag("amdgpu_printf_kind").is_some()
                || module.symbols.iter().any(|(id, _)| is_hip_name(module.name_of(id)))
        })
    }

    /// Some releases of clang give HIP the version of OpenCL too.
    pub fn is_opencl(&self) -> bool {
        let has_version = self
            .modules
            .iter()
            .any(|module| !module.rows("opencl.ocl.version").is_empty());
        let describes_arguments = self
            .symbols()
            .any(|(module, symbol)| module.attachment(&symbol.attachments, "kernel_arg_type").is_some());
        let has_kernel = || {
            self.symbols()
                .any(|(_, symbol)| super::kernels::has_kernel_convention(symbol))
        };
        describes_arguments || has_version && !self.is_hip() && !has_kernel()
    }

    pub fn sanitizes_addresses(&self) -> bool {
        self.kinds
            .iter()
            .any(|(module, symbol)| module.has_attr_at(symbol, AttrIndex::Function, &[AttrKind::SanitizeAddress]))
    }
}

/// The one answer that all give, if there is any.
fn unanimous<T: Copy + PartialEq>(mut answers: impl Iterator<Item = T>) -> Option<T> {
    let first = answers.next()?;
    answers.all(|other| other == first).then_some(first)
}
