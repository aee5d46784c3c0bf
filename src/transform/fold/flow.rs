//! Brings the blocks of a function in line with what can run.

use super::solve::{Exit, Solution};
use crate::analysis::{AddressedBlocks, Blocks};
use crate::gpu::inlining::makes_convergence_token;
use crate::ir::{Editor, Id, InstId, Opcode, Operand, Value, View};
use crate::llvm::MetadataKind;
use crate::transform::substitutions::Substitutions;

/// Turns decided branches into jumps, and counts them. Phis lose the entries of the edges that are gone.
pub fn cut_edges(editor: &mut Editor, blocks: &Blocks, solution: &Solution) -> usize {
    let mut count = 0;
    // For each block that now jumps, the latest phi that has kept an entry for it.
    let mut kept_by: Vec<Option<InstId>> = vec![None; blocks.count()];
    let mut kept = Vec::new();
    for &block in &solution.reached {
        for id in blocks.insts(block) {
            let View::Phi { ty, incoming } = editor.view(id) else {
                continue;
            };
            kept.clear();
            for &[value, label] in incoming {
                let Some(from) = blocks.named(label.value).filter(|&from| solution.can_go(from, block)) else {
                    continue;
                };
                // Several cases of a switch may have led here, and one edge is left of them.
                if solution.exits[from] == Exit::Anywhere || kept_by[from].replace(id) != Some(id) {
                    kept.push([value, label]);
                }
            }
            if kept.len() < incoming.len() {
                editor.replace(id, View::Phi { ty, incoming: &kept });
            }
        }
        if let Exit::Only(target) = solution.exits[block]
            && let Some(terminator) = blocks.terminator(editor.function(), block)
            && let Some(label) = editor.inst(blocks.label(target)).result
        {
            editor.replace(
                terminator,
                View::Jump {
                    target: Operand::block(label),
                },
            );
            editor.detach(
                terminator,
                &[
                    MetadataKind::Prof,
                    MetadataKind::Unpredictable,
                    MetadataKind::MakeImplicit,
                ],
            );
            if target > block {
                editor.detach(terminator, &[MetadataKind::Loop]);
            }
            count += 1;
        }
    }
    count
}

/// Removes the blocks that cannot run, and counts them. Of one whose address is taken, `unreachable` is left.
pub fn remove_unreached(
    editor: &mut Editor,
    blocks: &Blocks,
    solution: &Solution,
    addressed: &AddressedBlocks,
    substitutions: &mut Substitutions,
) -> usize {
    let mut count = 0;
    for block in (0..blocks.count()).filter(|&block| !solution.is_reached[block]) {
        let label = blocks.label(block);
        let is_addressed = editor
            .inst(label)
            .result
            .is_some_and(|name| addressed.contains(editor.symbol, editor.function(), name));
        if is_addressed
            && blocks
                .insts(block)
                .next()
                .is_some_and(|id| editor.inst(id).opcode == Opcode::Unreachable)
        {
            continue;
        }
        for id in blocks.insts(block) {
            // Debug info may name a value that does not dominate it.
            if let Some(result) = editor.inst(id).result {
                substitutions.set(result, editor.module.lost_value());
            }
            editor.remove(id);
        }
        if is_addressed {
            editor.after(label).insert(View::Other {
                opcode: Opcode::Unreachable,
                ty: None,
                operands: &[],
            });
        } else {
            editor.remove(label);
        }
        count += 1;
    }
    count
}

/// Appends each block that only one jump leads to, and that has no phi, to the block of that jump.
pub fn join_blocks(editor: &mut Editor, addressed: &AddressedBlocks) {
    let (function, blocks) = (editor.function(), Blocks::new(editor.function()));
    // A token's place among the convergent calls of its block is fixed.
    let must_lead = |id: InstId| {
        let callee = function.call(&function[id]).map(|call| call.callee);
        function[id].opcode == Opcode::Phi
            || callee.is_some_and(|callee| makes_convergence_token(editor.module, callee))
    };
    let follower_of = |block: usize| {
        let jump = blocks.terminator(function, block)?;
        let View::Jump { target } = function.view(&function[jump]) else {
            return None;
        };
        let follower = blocks.named(target.value)?;
        let can_join = follower != 0
            && blocks.predecessors(follower).nth(1).is_none()
            && !blocks.insts(follower).any(must_lead)
            && !addressed.contains(editor.symbol, function, target.value.as_local()?);
        can_join.then_some((jump, follower))
    };
    let followers: Vec<Option<(InstId, usize)>> = (0..blocks.count()).map(follower_of).collect();
    let mut is_follower = vec![false; blocks.count()];
    followers
        .iter()
        .flatten()
        .for_each(|&(_, follower)| is_follower[follower] = true);

    // Phis further on must name the first block of a chain in place of its last.
    let mut new_labels = vec![None; function.locals.len()];
    for first in (0..blocks.count()).filter(|&block| !is_follower[block]) {
        let mut last = first;
        while let Some((jump, follower)) = followers[last] {
            editor.after(jump).remove(jump);
            editor.remove(blocks.label(follower));
            blocks.insts(follower).for_each(|id| editor.move_here(id));
            last = follower;
        }
        if let Some(old) = editor.inst(blocks.label(last)).result {
            new_labels[old.index()] = editor.inst(blocks.label(first)).result.map(Value::Local);
        }
    }
    if is_follower.contains(&true) {
        editor.rename_phi_sources(|old| new_labels[old.index()]);
    }
}
