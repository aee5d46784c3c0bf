//! Pairs the lines of two forms of one item, and shows those that have no equal.

use similar::DiffOp;
use similar::algorithms::{Capture, myers};

use super::{Comparison, Partners};
use crate::text::Line;

/// How many equal lines are shown on each side of a change.
const CONTEXT: usize = 3;

/// The lines to show; none if the forms agree. `outside` pairs the references that are no locals.
pub(super) fn compare(old: &[Line], new: &[Line], outside: &mut Comparison) -> Vec<String> {
    let mut pairs = pairs_by_text(old, new);
    // Definitions pair the locals first, so that a wrong use is what is shown.
    let mut locals = Partners::default();
    for &(left, right) in &pairs {
        let (old, new) = (&old[left], &new[right]);
        let count = if left == 0 {
            old.references.len()
        } else {
            usize::from(old.defines)
        };
        for (&old, &new) in old.references.iter().zip(&new.references).take(count) {
            if old.as_local().is_some() {
                locals.pair(old, new);
            }
        }
    }
    pairs.retain(|&(left, right)| {
        let mut references = old[left].references.iter().zip(&new[right].references);
        references.all(|(&old, &new)| {
            if old.as_local().is_some() {
                locals.pair(old, new)
            } else {
                outside.pair(old, new)
            }
        }) && outside.pair_types(&old[left], &new[right])
    });
    if pairs.len() == old.len() && pairs.len() == new.len() {
        return Vec::new();
    }

    let (mut marked, mut next_old, mut next_new) = (Vec::new(), 0, 0);
    for (left, right) in pairs.into_iter().chain([(old.len(), new.len())]) {
        marked.extend(old[next_old..left].iter().map(|line| ('-', line)));
        marked.extend(new[next_new..right].iter().map(|line| ('+', line)));
        marked.extend(new.get(right).map(|line| (' ', line)));
        (next_old, next_new) = (left + 1, right + 1);
    }
    near_changes(&marked)
}

fn pairs_by_text(old: &[Line], new: &[Line]) -> Vec<(usize, usize)> {
    let [old, new]: [Vec<&[u8]>; 2] = [old, new].map(|lines| lines.iter().map(|line| &line.key[..]).collect());
    if old == new {
        return (0..old.len()).zip(0..).collect();
    }
    let (mut steps, mut pairs) = (Capture::new(), Vec::new());
    let Ok(()) = myers::diff(&mut steps, &old, 0..old.len(), &new, 0..new.len());
    for step in steps.into_ops() {
        if let DiffOp::Equal {
            old_index,
            new_index,
            len,
        } = step
        {
            pairs.extend((old_index..old_index + len).zip(new_index..));
        }
    }
    pairs
}

fn near_changes(marked: &[(char, &Line)]) -> Vec<String> {
    let (mut shown, mut is_in_gap) = (Vec::new(), false);
    for (position, (mark, line)) in marked.iter().enumerate() {
        let around = &marked[position.saturating_sub(CONTEXT)..marked.len().min(position + CONTEXT + 1)];
        let is_near = around.iter().any(|(mark, _)| *mark != ' ');
        if is_near {
            shown.push(format!("{mark}{}", line.text));
        } else if !is_in_gap {
            shown.push(" ...".to_owned());
        }
        is_in_gap = !is_near;
    }
    shown
}

/// An item that only one side has. Its body would say little.
pub fn all_of(mark: char, lines: &[Line]) -> Vec<String> {
    let mut shown: Vec<String> = lines
        .iter()
        .take(1)
        .map(|first| format!("{mark}{}", first.text))
        .collect();
    if lines.len() > 1 {
        shown.push(format!("{mark}..."));
    }
    shown
}
