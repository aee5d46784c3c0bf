//! Flags, calling conventions, and what else an instruction or a header says outside its attribute lists.

use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::survey::{Qualifier, Survey};
use crate::dialect::walks::for_each_symbol;
use crate::ir::{AddrSpace, CallingConv, Module, Symbol};
use crate::llvm::{FUNCTION_ADDRESS_SPACES, LARGE_ALIGNMENTS, Releases};

fn releases_of(qualifier: Qualifier) -> Releases {
    match qualifier {
        Qualifier::Flags(opcode, flags) => flags.releases_on(opcode),
        Qualifier::Convention(convention) => convention.row().releases,
        Qualifier::CodeSpace(_) => FUNCTION_ADDRESS_SPACES,
        Qualifier::Align(_) => LARGE_ALIGNMENTS,
        // The steps for kernels and for debug info decide about these.
        Qualifier::Call(_) | Qualifier::DebugRecord(_) => Releases::ALL,
    }
}

pub fn releases(_: &Module, survey: &Survey) -> Releases {
    Releases::common(survey.qualifiers.keys().copied().map(releases_of))
}

/// Drops the flags that are only hints, and writes by number a convention whose name is gone. Anything else that the
/// target lacks is an error.
pub fn convert(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    for (&qualifier, &user) in &conversion.survey.qualifiers {
        let since = releases_of(qualifier).first;
        let what = match qualifier {
            _ if release >= since => continue,
            Qualifier::Flags(opcode, flags) => {
                let kept = flags.for_release(opcode, release);
                let is_newer = |flag| crate::ir::Flags::from(flag).releases_on(opcode).first > release;
                let Some(flag) = kept.iter().find(|&flag| is_newer(flag)) else {
                    continue;
                };
                format!("`{}`", flag.word())
            }
            Qualifier::CodeSpace(AddrSpace::DEFAULT) | Qualifier::Call(_) | Qualifier::DebugRecord(_) => continue,
            Qualifier::CodeSpace(space) => format!("code in address space {}", space.0),
            Qualifier::Convention(convention) => format!("`{}`", convention.word()),
            Qualifier::Align(bytes) => format!("an alignment of {bytes}"),
        };
        return Err(conversion.refusal(user, Unsupported::since(since, what)));
    }
    for_each_symbol(conversion.module, conversion.threads, |symbol| {
        convert_symbol(symbol, release)
    });
    Ok(())
}

fn convert_symbol(symbol: &mut Symbol, release: u8) {
    let respelled = |convention: CallingConv| match convention.name() {
        Some(name) if !name.row().releases.contains(release) => {
            CallingConv::numbered(convention.number(), Releases::between(release, release))
        }
        _ => convention,
    };
    symbol.modifiers.convention = respelled(symbol.modifiers.convention);
    if symbol.function().is_some() && !FUNCTION_ADDRESS_SPACES.contains(release) {
        symbol.modifiers.space = None;
    }
    let Some(function) = symbol.function_mut() else { return };
    for inst in &mut function.insts {
        inst.flags = inst.flags.for_release(inst.opcode, release);
        if inst.opcode.is_call() {
            inst.set_convention(respelled(inst.convention()));
        }
    }
}
