//! The intrinsics that only libNVVM has, on their way to LLVM. Most have an argument that chooses among several of LLVM's.

use crate::collections::IndexMap;
use crate::dialect::builder::{Builder, NOTHING, boolean, int32};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::intrinsics::declarations::remove;
use crate::dialect::rewrites::unknown::is_unknown;
use crate::ir::{Architecture, Call, InstId, IntPredicate, Module, Operand, SymbolId, TypeId, Value, ValueType};
use crate::llvm::intrinsics::Intrinsic::{self, *};

#[derive(Clone, Copy)]
enum Own {
    Shuffle,
    Vote,
    MatchAll(Intrinsic),
    Membar,
    ClusterBarrier,
    Tanh,
}

/// libdevice calls it. LLVM reads it only from release 22 on.
const TANH: &str = "llvm.nvvm.tanh.approx.f32";

const NAMES: [(&str, Own); 7] = [
    (TANH, Own::Tanh),
    ("llvm.nvvm.shfl.sync.i32", Own::Shuffle),
    ("llvm.nvvm.vote.sync", Own::Vote),
    ("llvm.nvvm.match.all.sync.i32", Own::MatchAll(NvvmMatchAllSyncI32p)),
    ("llvm.nvvm.match.all.sync.i64", Own::MatchAll(NvvmMatchAllSyncI64p)),
    ("llvm.nvvm.membar", Own::Membar),
    ("llvm.nvvm.cluster.barrier", Own::ClusterBarrier),
];

/// In the order of their modes.
const SHUFFLES: [Intrinsic; 4] = [
    NvvmShflSyncIdxI32p,
    NvvmShflSyncUpI32p,
    NvvmShflSyncDownI32p,
    NvvmShflSyncBflyI32p,
];
const VOTES: [Intrinsic; 4] = [NvvmVoteAllSync, NvvmVoteAnySync, NvvmVoteUniSync, NvvmVoteBallotSync];

pub fn replace(conversion: &mut Conversion) -> Outcome {
    if conversion.is_for_libnvvm || conversion.architecture() != Architecture::Nvptx {
        return Ok(());
    }
    let module = &*conversion.module;
    let mut chosen: IndexMap<SymbolId, Option<Own>> = IndexMap::default();
    if conversion.is_from_libnvvm {
        // Any other name that LLVM lacks would be taken for an ordinary function.
        let others =
            conversion.functions(|module, symbol| symbol.name.as_str().is_some_and(|name| is_unknown(module, name)));
        chosen.extend(others.into_iter().map(|id| (id, None)));
    }
    chosen.extend(
        NAMES
            .iter()
            .filter_map(|&(name, own)| Some((module.find_symbol(name)?, Some(own)))),
    );
    replace_chosen(conversion, &chosen)
}

/// Replaces only what libdevice calls, by what every reader takes.
pub fn replace_those_of_libdevice(conversion: &mut Conversion) -> Outcome {
    let chosen = of_libdevice(conversion.module).map(|id| (id, Some(Own::Tanh)));
    replace_chosen(conversion, &chosen.into_iter().collect())
}

pub fn of_libdevice(module: &Module) -> Option<SymbolId> {
    module.find_symbol(TANH)
}

/// A call of one that has no `Own` is an error.
fn replace_chosen(conversion: &mut Conversion, chosen: &IndexMap<SymbolId, Option<Own>>) -> Outcome {
    if chosen.is_empty() {
        return Ok(());
    }
    let callee_of = |call: Call| call.callee.as_symbol().filter(|id| chosen.contains_key(id));
    conversion.edit_each(
        |_, function, inst| function.call(inst).and_then(callee_of).is_some(),
        |builder, id| {
            let Some(callee) = builder.editor.parts(id).call().and_then(callee_of) else {
                return Ok(());
            };
            let what = format!("this call of `{}`", builder.module().display_symbol(callee));
            let value = chosen[&callee].and_then(|own| replacement(builder, id, own));
            builder.replace_call(
                id,
                value.ok_or_else(|| Unsupported::because(what, "only libNVVM has it"))?,
            );
            Ok(())
        },
    )?;
    for &id in chosen.keys().filter(|&&id| !conversion.survey.escaping.contains(id)) {
        remove(conversion.module, id);
    }
    conversion.survey_again();
    Ok(())
}

fn replacement(builder: &mut Builder, id: InstId, own: Own) -> Option<Operand> {
    let args: Vec<Operand> = builder.args_of(id).into_iter().map(Operand::plain).collect();
    let pair = ValueType::Exchanged(TypeId::I32).intern(builder.pools());
    match (own, &args[..]) {
        (Own::Shuffle, &[mask, mode, value, lane, bounds]) => by_mode(builder, id, mode, |builder, mode| {
            builder.call(SHUFFLES[mode], &[], pair, &[mask, value, lane, bounds])
        }),
        (Own::Vote, &[mask, mode, predicate]) => by_mode(builder, id, mode, |builder, mode| {
            let is_ballot = VOTES[mode] == NvvmVoteBallotSync;
            let result = if is_ballot { TypeId::I32 } else { TypeId::I1 };
            let outcome = builder.call(VOTES[mode], &[], result, &[mask, predicate])?;
            Some(builder.pair(
                pair,
                if is_ballot {
                    [outcome, boolean(false)]
                } else {
                    [int32(0), outcome]
                },
            ))
        }),
        (Own::Tanh, &[value]) if value.ty == Some(TypeId::FLOAT) => {
            Some(builder.asm("tanh.approx.f32 $0, $1;", "=f,f", TypeId::FLOAT, &[value]))
        }
        (Own::MatchAll(intrinsic), args) => builder.call(intrinsic, &[], pair, args),
        (Own::Membar | Own::ClusterBarrier, &[flags]) => {
            let intrinsic = match (own, flags.value) {
                (Own::Membar, Value::Int(0)) => NvvmMembarGl,
                (Own::Membar, Value::Int(1)) => NvvmMembarCta,
                (Own::Membar, Value::Int(2)) => NvvmMembarSys,
                (Own::Membar, Value::Int(4)) => NvvmFenceScCluster,
                (Own::ClusterBarrier, Value::Int(0)) => NvvmBarrierClusterArrive,
                (Own::ClusterBarrier, Value::Int(1)) => NvvmBarrierClusterWait,
                (Own::ClusterBarrier, Value::Int(16)) => NvvmBarrierClusterArriveRelaxed,
                _ => return None,
            };
            builder.call(intrinsic, &[], TypeId::VOID, &[]).and(Some(NOTHING))
        }
        _ => None,
    }
}

/// What `build` makes of one of four modes. A mode that is only known after inlining gets a branch.
fn by_mode(
    builder: &mut Builder,
    follower: InstId,
    mode: Operand,
    mut build: impl FnMut(&mut Builder, usize) -> Option<Operand>,
) -> Option<Operand> {
    match mode.value {
        Value::Int(mode @ 0..4) => build(builder, mode as usize),
        Value::Local(_) => {
            let conditions = [0, 1, 2].map(|number| builder.compare_to(IntPredicate::Eq, mode, number));
            builder.choose(follower, &conditions, |builder, mode| build(builder, mode))
        }
        _ => None,
    }
}
