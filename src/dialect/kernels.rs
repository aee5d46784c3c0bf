//! Calls of kernels and shaders, which later releases refuse.

use super::conversion::{Conversion, Outcome};
use super::survey::{Context, Survey};
use super::table::Span;
use crate::Options;
use crate::collections::IndexSet;
use crate::gpu::conventions::{Role, role_of_number};
use crate::gpu::kernels;
use crate::ir::{Attrs, Module, Pools, Tail, View, string};
use crate::report::Journal;
use crate::transform::clone_called_kernels;

pub const NO_CALLS_SINCE: u8 = 21;

fn forbids_calls(pools: &Pools, flags: Attrs) -> bool {
    let mut numbers = pools[flags].iter().filter_map(|&attr| pools.convention_number(attr));
    kernels::forbids_calls(pools, flags) || numbers.any(|number| role_of_number(number) == Role::Shader)
}

pub fn span(module: &Module, survey: &Survey) -> Span {
    let is_such_a_call = |&(context, flags): &(Context, Attrs)| {
        matches!(context, Context::Flags(opcode) if opcode.is_call()) && forbids_calls(&module.pools, flags)
    };
    if survey.lists.keys().any(is_such_a_call) { Span::until(NO_CALLS_SINCE - 1) } else { Span::ALL }
}

/// Gives each kernel that is called, and defined, an ordinary copy to be called instead.
pub fn clone_called(conversion: &mut Conversion) {
    if !conversion.is_linked_later {
        clone_called_kernels(conversion.module, &mut Journal::new("dialect", &Options::default()));
    }
}

pub fn remove_calls(conversion: &mut Conversion) -> Outcome {
    if conversion.is_linked_later {
        return Ok(());
    }
    clone_called(conversion);
    let mut callees = IndexSet::default();
    conversion.edit_each(
        |module, _, inst| inst.opcode.is_call() && forbids_calls(&module.pools, inst.flags),
        |builder, id| {
            if let View::Call(call) = builder.editor.view(id) {
                callees.insert(string::lossy(builder.editor.module.callee_name(call.callee)));
            }
            let flags = builder.editor.inst(id).flags;
            let is_kernel = kernels::has_kernel_convention(builder.pools(), flags);
            let ordinary = if is_kernel { kernels::ordinary_convention(builder.module(), flags) } else { None };
            builder.editor.inst_mut(id).flags = builder.pools().with_calling_convention(flags, ordinary);
            builder.editor.inst_mut(id).tail.take_if(|tail| *tail == Tail::Required);
            Ok(())
        },
    )?;
    for callee in callees {
        let callee = if callee.is_empty() { "a pointer".to_owned() } else { format!("`@{callee}`") };
        conversion.warn(format!(
            "from LLVM {NO_CALLS_SINCE} no call may have the convention of a kernel or a shader, and {callee} cannot \
             be cloned; its calls now have an ordinary convention, which the callee must have too"
        ));
    }
    Ok(())
}
