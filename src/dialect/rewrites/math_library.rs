//! The math that a GPU's back end lacks, as calls of the vendor's library. A link asks for these functions, and then calls them.
//!
//! Without this, a conversion that follows the link would bring in calls that nothing defines.

use super::intrinsics::calls::replace_calls;
use super::intrinsics::{self, floats};
use super::{nvvm, unselected};
use crate::collections::IndexSet;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::name::Dialect;
use crate::gpu::families::{Family, MathFunction, NVPTX};
use crate::gpu::libnvvm;
use crate::ir::{Architecture, Flag, Function, Inst, Module, NEWEST_RELEASE, Opcode, SymbolId, Triple, View};
use crate::llvm::intrinsics::Intrinsic::{self, *};

/// What will compile a module.
#[derive(Clone, Copy)]
pub struct BackEnd {
    pub architecture: Architecture,
    pub family: &'static Family,
    /// Without one, only what no release's back end has counts as lacking.
    pub dialect: Option<Dialect>,
}

const REMAINDER: &str = "fmod";

impl BackEnd {
    pub fn new(triple: &Triple, dialect: Option<Dialect>) -> Self {
        Self {
            architecture: triple.architecture,
            family: Family::of_triple(triple),
            dialect,
        }
    }

    fn is_libnvvm(self) -> bool {
        self.family == &NVPTX && self.dialect.is_some_and(|dialect| dialect.is_nvvm)
    }

    /// Whether it lacks `intrinsic` for numbers of `width` bits.
    fn lacks(self, intrinsic: Intrinsic, width: u32) -> bool {
        let release = self.dialect.map_or(NEWEST_RELEASE, |dialect| dialect.release);
        self.is_libnvvm() && nvvm::intrinsics::needs_library(intrinsic)
            || !intrinsic.exists_in(release)
            || release < unselected::first_selecting(self.architecture, intrinsic, Some(width))
    }

    /// NVPTX's back end subtracts a rounded product. A module for libNVVM keeps the meaning that it has there.
    fn lacks_remainder(self, module: &Module, inst: &Inst) -> bool {
        inst.opcode == Opcode::FRem
            && self.family == &NVPTX
            && !inst.flags.has(Flag::ApproxFunc)
            && !libnvvm::is_written_for(module)
    }

    /// The functions of C that stand in for an instruction, and the width of its numbers.
    fn stand_ins(self, module: &Module, function: &Function, inst: &Inst) -> Option<(Vec<&'static str>, u32)> {
        if self.lacks_remainder(module, inst) {
            let width = module.pools.float_width(function.operands(inst).first()?.ty?)?;
            return Some((vec![REMAINDER], width));
        }
        let call = function.call(inst)?;
        let intrinsic = module.callee_intrinsic(call.callee)?;
        let names = match intrinsic {
            Sincos => vec![Sin.short_name(), Cos.short_name()],
            Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh => vec![intrinsic.short_name()],
            Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | Powi => vec![intrinsic.short_name()],
            // These need no library. With a dialect, its conversion expands them.
            Modf | Lround | Llround | Lrint | Llrint if self.dialect.is_none() => Vec::new(),
            _ => return None,
        };
        let width = module.pools.float_width(call.args.first()?.ty?)?;
        self.lacks(intrinsic, width).then_some((names, width))
    }

    /// The library's functions that stand in for an instruction. `None` if the back end has the instruction.
    fn library_functions(self, module: &Module, function: &Function, inst: &Inst) -> Option<Vec<String>> {
        if !matches!(inst.opcode, Opcode::Call | Opcode::FRem) {
            return None;
        }
        let (names, width) = self.stand_ins(module, function, inst)?;
        let in_library = |name| {
            (self.family.math_function)(MathFunction {
                name,
                is_float: width <= 32,
                argument_count: function.call(inst).map_or(2, |call| call.args.len()),
            })
        };
        Some(names.into_iter().map(in_library).collect())
    }

    /// The library's functions that the code of a module needs in place of what the back end lacks.
    pub fn wanted_by(self, module: &Module) -> IndexSet<String> {
        let mut wanted = IndexSet::default();
        for function in module.symbols.iter().filter_map(|(_, symbol)| symbol.body()) {
            for inst in &function.insts {
                wanted.extend(self.library_functions(module, function, inst).into_iter().flatten());
            }
        }
        wanted
    }

    /// Whether [`call`] has anything to replace.
    pub fn has_work_in(self, module: &Module) -> bool {
        let mut bodies = module.symbols.iter().filter_map(|(_, symbol)| symbol.body());
        bodies.any(|body| body.insts.iter().any(|inst| self.has_stand_in(module, body, inst)))
    }

    /// Whether the module defines what stands in for an instruction.
    fn has_stand_in(self, module: &Module, function: &Function, inst: &Inst) -> bool {
        let is_defined = |name: &String| {
            module
                .find_symbol(name)
                .is_some_and(|id| module.symbols[id].is_definition())
        };
        let names = self.library_functions(module, function, inst);
        names.is_some_and(|names| names.iter().all(is_defined))
    }
}

/// Calls the library's functions that the module defines. Anything else is left to the conversion, or to the back end.
pub fn call(conversion: &mut Conversion, back_end: BackEnd) -> Outcome {
    intrinsics::declare_all(conversion)?;
    // The second round is for the two halves of `sincos`.
    for _ in 0..2 {
        let mut callees: Vec<SymbolId> = Vec::new();
        for found in conversion.find(|module, function, inst| back_end.has_stand_in(module, function, inst)) {
            let Some(body) = conversion.module.symbols[found.function].body() else {
                continue;
            };
            let calls = found.insts.iter().filter_map(|&id| body.call(&body[id]));
            callees.extend(calls.filter_map(|call| call.callee.as_symbol()));
        }
        replace_calls(conversion, &callees, |builder, call| {
            Ok(match call.intrinsic {
                Sincos => intrinsics::expand(builder, call),
                _ if back_end.is_libnvvm() => floats::library_call(builder, call.intrinsic, call.args),
                _ => unselected::replacement(builder, call),
            })
        })?;
    }
    conversion.edit_each(
        |module, function, inst| inst.opcode == Opcode::FRem && back_end.has_stand_in(module, function, inst),
        |builder, id| {
            if let View::Binary { left, right, .. } = builder.editor.view(id)
                && let Some(rest) = floats::call_by_name(builder, REMAINDER, &[left, right])
            {
                builder.replace_with(id, rest);
            }
            Ok(())
        },
    )
}
