//! Calls of kernels and shaders, which later releases refuse.

use crate::Options;
use crate::collections::IndexSet;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::survey::{Qualifier, Survey};
use crate::gpu::kernels;
use crate::ir::{CallingConv, Module, Tail, View, string};
use crate::llvm::Releases;
use crate::report::Journal;
use crate::transform::clone_called_kernels;

/// The first release that refuses any such call.
pub const NO_CALLS_SINCE: u8 = 21;

pub fn releases(_: &Module, survey: &Survey) -> Releases {
    Releases::common(survey.qualifiers.keys().map(|used| match *used {
        Qualifier::Call(convention) if let Some(since) = kernels::uncallable_since(convention) => {
            Releases::until(since - 1)
        }
        _ => Releases::ALL,
    }))
}

/// Gives each kernel that is called, and defined, an ordinary copy to be called instead.
pub fn clone_called(conversion: &mut Conversion) {
    if !conversion.is_linked_later {
        clone_called_kernels(conversion.module, &mut Journal::new("dialect", &Options::default()));
    }
}

/// Sends calls of kernels to callable copies. A call that has no copy to go to gets an ordinary convention and a warning.
pub fn remove_calls(conversion: &mut Conversion) -> Outcome {
    if conversion.is_linked_later {
        return Ok(());
    }
    clone_called(conversion);
    let (mut callees, release) = (IndexSet::default(), conversion.release);
    conversion.edit_each(
        |_, _, inst| {
            inst.opcode.is_call() && kernels::uncallable_since(inst.convention()).is_some_and(|since| since <= release)
        },
        |builder, id| {
            if let View::Call(call) = builder.editor.view(id) {
                callees.insert(string::lossy(builder.editor.module.callee_name(call.callee)));
            }
            let own = builder.editor.inst(id).convention();
            let is_kernel = kernels::is_kernel_convention(own);
            let ordinary = if is_kernel {
                kernels::ordinary_convention(builder.module(), own)
            } else {
                CallingConv::C
            };
            builder.editor.inst_mut(id).set_convention(ordinary);
            // `musttail` requires the caller's convention, which the call may have lost.
            if builder.editor.inst(id).tail == Some(Tail::Required) {
                builder.editor.inst_mut(id).tail = None;
            }
            Ok(())
        },
    )?;
    for callee in callees {
        let callee = if callee.is_empty() {
            "a pointer".to_owned()
        } else {
            format!("`@{callee}`")
        };
        conversion.warn(format!(
            "in LLVM {release} no call may have the convention of a kernel or a shader, and {callee} cannot \
             be cloned; its calls now have an ordinary convention, which the callee must have too"
        ));
    }
    Ok(())
}
