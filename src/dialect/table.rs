//! The differences between releases. To support a new release, add rows here and to the lists that the rows name.

use super::conversion::{Conversion, Outcome};
use super::survey::Survey;
use super::{
    atomics, attachments, attributes, constants, debug, header, images, instructions, intrinsics, kernels, nvvm,
    pointers, stricter, types,
};
use crate::ir::{Module, OLDEST_RELEASE, Opcode};

/// The releases that write something in the way that a module has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub first: u8,
    pub last: u8,
}

impl Span {
    pub const ALL: Self = Self { first: OLDEST_RELEASE, last: u8::MAX };

    pub const fn from(first: u8) -> Self {
        Self { first, ..Self::ALL }
    }

    pub const fn until(last: u8) -> Self {
        Self { last, ..Self::ALL }
    }

    pub fn and(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    /// The releases that all of `spans` have.
    pub fn common(spans: impl IntoIterator<Item = Self>) -> Self {
        spans.into_iter().fold(Self::ALL, Self::and)
    }

    pub fn contains(self, release: u8) -> bool {
        (self.first..=self.last).contains(&release)
    }
}

type Test = fn(&Module, &Survey) -> bool;
type Rewrite = fn(&mut Conversion) -> Outcome;

enum Change {
    /// One release brought something new.
    Added { since: u8, is_used: Test, down: Rewrite },
    /// One release put a new form in place of an old one.
    Replaced { since: u8, has_old: Test, up: Rewrite, has_new: Test, down: Rewrite },
    /// A list whose entries each have their own releases. `fit` leaves only entries that the target has.
    Listed { span: fn(&Module, &Survey) -> Span, fit: Rewrite },
    /// What a module needs for a release, though it tells nothing of the module's own.
    Before { release: u8, down: Rewrite },
    /// What a release began to refuse. It tells nothing of a module's own, and the rewrite suits every release.
    Stricter { since: u8, up: Rewrite },
    /// Like `Listed`, but later rows rely on its rewrite, whatever the target.
    Always { span: fn(&Module, &Survey) -> Span, fit: Rewrite },
    /// What libNVVM asks beyond the release that it is built on.
    Nvvm(Rewrite),
}

use Change::{Added, Always, Before, Listed, Nvvm, Replaced, Stricter};

/// The rows are applied in this order. A rewrite may only bring in what LLVM 7 or the target has, or what a later
/// row looks for in the module itself: the survey is not taken again.
#[rustfmt::skip]
static CHANGES: &[Change] = &[
    Listed { span: types::span, fit: types::fit },
    Listed { span: header::layout_span, fit: header::fit_layout },
    Before { release: 22, down: header::drop_later_entries },
    Nvvm(nvvm::fit_layout),
    Listed { span: header::flag_span, fit: header::fit_flags },
    Replaced {
        since: 13, has_old: header::has_old_words, up: header::renew_words,
        has_new: header::has_new_selection, down: header::lower_selection,
    },

    Listed { span: attributes::span, fit: attributes::fit },
    Before { release: 21, down: attachments::lower },
    Listed { span: kernels::span, fit: kernels::remove_calls },
    Listed { span: nvvm::annotations::span, fit: nvvm::annotations::fit },
    Before { release: 21, down: nvvm::annotations::lower_kernels },
    Added { since: 13, is_used: attributes::has_stack_alignments, down: attributes::refuse_stack_alignments },

    Always { span: intrinsics::undeclared_span, fit: intrinsics::declare_all },
    Listed { span: debug::locations::span, fit: debug::locations::fit },
    Replaced {
        since: 19, has_old: debug::records::has_calls, up: debug::records::from_calls,
        has_new: |_, survey| survey.has(Opcode::DebugRecord), down: debug::records::to_calls,
    },
    Listed { span: debug::nodes::span, fit: debug::nodes::fit },
    Before { release: 22, down: debug::rules::lower },

    Listed { span: constants::span, fit: constants::fit },
    Added { since: 8, is_used: |_, survey| survey.has(Opcode::FNeg), down: instructions::lower_negations },
    Added { since: 10, is_used: |_, survey| survey.has(Opcode::Freeze), down: instructions::remove_freezes },
    Added { since: 22, is_used: |_, survey| survey.has(Opcode::PtrToAddr), down: instructions::lower_addresses },
    Added { since: 16, is_used: |_, survey| survey.has_empty_phi, down: instructions::remove_empty_phis },
    Listed { span: instructions::branching_call_span, fit: instructions::fit_branching_calls },
    Listed { span: instructions::aggregate_math_span, fit: instructions::fit_aggregate_math },
    Added { since: 13, is_used: instructions::has_foreign_slots, down: instructions::fit_slots },
    Before { release: 10, down: instructions::lower_variadic_math },
    Before { release: 11, down: instructions::lower_single_lanes },
    Listed { span: instructions::assembly_span, fit: instructions::refuse_assembly },

    Before { release: 10, down: stricter::pointer_masks },
    Listed { span: intrinsics::span, fit: intrinsics::fit },
    Before { release: 13, down: intrinsics::names::name_structs },
    Nvvm(nvvm::intrinsics::replace_unsupported),
    Listed { span: atomics::span, fit: atomics::fit },
    Nvvm(nvvm::atomics::lower),
    Nvvm(nvvm::symbols::fit),
    Nvvm(nvvm::fit_module),

    Listed { span: pointers::attributes::untyped_span, fit: pointers::attributes::add_types },
    Listed { span: images::span, fit: images::fit },
    Listed { span: pointers::span, fit: pointers::fit },
    Listed { span: pointers::attributes::typed_span, fit: pointers::attributes::remove_types },

    Stricter { since: 16, up: stricter::resolvers },
    Stricter { since: 16, up: stricter::storage_classes },
    Stricter { since: 17, up: stricter::attachments },
    Stricter { since: 17, up: stricter::prefetches },
    Stricter { since: 18, up: stricter::pointer_masks },
    Stricter { since: 21, up: stricter::opaque_values },
    Stricter { since: 21, up: stricter::zero_images },
    Stricter { since: 22, up: debug::rules::tidy },
    Before { release: 10, down: instructions::hide_numbers },
];

impl Change {
    fn span(&self, module: &Module, survey: &Survey) -> Span {
        let when = |test: Test, span: Span| if test(module, survey) { span } else { Span::ALL };
        match *self {
            Added { since, is_used, .. } => when(is_used, Span::from(since)),
            Replaced { since, has_old, has_new, .. } => {
                when(has_new, Span::from(since)).and(when(has_old, Span::until(since - 1)))
            }
            Listed { span, .. } | Always { span, .. } => span(module, survey),
            Before { .. } | Stricter { .. } | Nvvm(_) => Span::ALL,
        }
    }

    /// The rewrite that the module needs for the target, if any.
    fn rewrite(&self, conversion: &Conversion) -> Option<Rewrite> {
        let (span, release) = (self.span(conversion.module, &conversion.survey), conversion.release);
        match *self {
            Added { down, .. } | Replaced { down, .. } if release < span.first => Some(down),
            Replaced { up, .. } if release > span.last => Some(up),
            Listed { fit, .. } if !span.contains(release) => Some(fit),
            Before { release: since, down } if release < since => Some(down),
            Stricter { since, up } if release >= since && conversion.may_be_older_than(since) => Some(up),
            Always { fit, .. } => Some(fit),
            Nvvm(rewrite) if conversion.is_for_libnvvm => Some(rewrite),
            _ => None,
        }
    }
}

/// The releases that write all of a module as it is. If there is none, `first` is above `last`.
pub fn span(module: &Module, survey: &Survey) -> Span {
    Span::common(CHANGES.iter().map(|change| change.span(module, survey)))
}

pub fn apply(conversion: &mut Conversion) -> Outcome {
    run(conversion, |_| true)
}

/// Like [`apply`], for a module that has nothing newer than the target, and is to keep its spellings.
pub fn upgrade(conversion: &mut Conversion) -> Outcome {
    run(conversion, |change| !matches!(change, Before { .. }))
}

/// Applies what the releases after the target began to ask.
pub fn obey_later_releases(conversion: &mut Conversion) -> Outcome {
    for change in CHANGES {
        if let Stricter { since, up } = *change
            && conversion.may_be_older_than(since)
        {
            up(conversion)?;
        }
    }
    Ok(())
}

fn run(conversion: &mut Conversion, is_wanted: fn(&Change) -> bool) -> Outcome {
    for change in CHANGES.iter().filter(|change| is_wanted(change)) {
        if let Some(rewrite) = change.rewrite(conversion) {
            rewrite(conversion)?;
        }
    }
    Ok(())
}
