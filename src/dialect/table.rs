//! The differences between releases. To support a new release, add rows here and to the lists that the rows name.

use super::conversion::{Conversion, Outcome};
use super::rewrites::{
    amdgpu, assumptions, atomics, attachments, attributes, bfloat, bytes, constants, debug, denormals, header, images,
    instructions, intrinsics, kernels, layouts, nvptx, nvvm, pointers, progress, promises, qualifiers, remainders,
    stricter, string_attributes, types, unknown, unselected,
};
use super::survey::Survey;
use crate::ir::{AttrKind, Module, Opcode};
use crate::llvm::{BYTE_TYPES, Releases};

type Test = fn(&Module, &Survey) -> bool;
type Rewrite = fn(&mut Conversion) -> Outcome;

/// One difference between releases. `down` rewrites for an older release, and `up` for a newer one.
enum Change {
    /// The release `since` brought something new. `down` runs if the module uses it and the target is older.
    Added { since: u8, is_used: Test, down: Rewrite },
    /// The release `since` put a new form in place of an old one. The module gets the form that the target has.
    Replaced {
        since: u8,
        has_old: Test,
        up: Rewrite,
        has_new: Test,
        down: Rewrite,
    },
    /// Many things that each have their own releases, such as attributes. `releases` gives those that take all that the
    /// module has of them, and `convert` runs if the target is not among those.
    Listed {
        releases: fn(&Module, &Survey) -> Releases,
        convert: Rewrite,
    },
    /// `down` runs for every target older than `release`. This is for differences that the survey does not
    /// record, so the row has no say in which release a module is inferred to be from.
    Before { release: u8, down: Rewrite },
    /// From the release `since`, the same IR promises less or computes something else. `down` runs if the target is older
    /// and the module may not be.
    Redefined { since: u8, down: Rewrite },
    /// It runs for every target of `--dialect`, but not for the inputs of a link.
    ForReader(Rewrite),
    /// The release `since` began to refuse something. `up` runs if the module may be older than that and the target is
    /// not. Its result suits every release.
    Stricter { since: u8, up: Rewrite },
    /// Like `Stricter`, but the result is only for the releases from `since`.
    Since { since: u8, up: Rewrite },
    /// Like `Listed`, but `convert` runs for every target. Later rows may rely on it.
    Always {
        releases: fn(&Module, &Survey) -> Releases,
        convert: Rewrite,
    },
    /// What libNVVM asks beyond the release that it is built on.
    Nvvm(Rewrite),
}

use Change::{Added, Always, Before, ForReader, Listed, Nvvm, Redefined, Replaced, Since, Stricter};

/// The rows are applied in this order. A rewrite may only bring in what LLVM 7 or the target has, or what a later
/// row looks for in the module itself. Otherwise it must take the survey again.
#[rustfmt::skip]
static CHANGES: &[Change] = &[
    ForReader(nvvm::own_intrinsics::replace),
    ForReader(unknown::refuse),
    Added { since: BYTE_TYPES.first, is_used: bytes::is_used, down: bytes::lower },
    Added { since: 23, is_used: atomics::has_elementwise, down: atomics::split_elementwise },
    Added { since: 23, is_used: header::has_asm_properties, down: header::drop_asm_properties },
    Added { since: 23, is_used: |module, _| module.triple().has_later_amd_name(), down: amdgpu::lower_triple },
    Always { releases: intrinsics::undeclared_releases, convert: intrinsics::declare_all },
    ForReader(bfloat::lower),
    Listed { releases: types::releases, convert: types::convert },
    Listed { releases: layouts::releases, convert: layouts::convert },
    ForReader(layouts::follow_the_target),
    Nvvm(nvvm::convert_layout),
    Listed { releases: header::flag_releases, convert: header::convert_flags },
    Replaced {
        since: 13, has_old: header::has_deplibs_or_noduplicates, up: header::upgrade_deplibs_and_noduplicates,
        has_new: header::has_nodeduplicate, down: header::lower_nodeduplicate,
    },

    Always { releases: denormals::releases, convert: denormals::convert },
    Listed { releases: string_attributes::releases, convert: string_attributes::convert },
    ForReader(amdgpu::code_object::convert),
    Redefined { since: 10, down: amdgpu::state_work_group_limits },
    Redefined { since: 12, down: progress::keep_endless_code },
    Redefined { since: 12, down: promises::drop_poison_generating },
    Before { release: 23, down: promises::drop_dereferenceable },
    Since { since: 23, up: promises::allow_target_memory },
    ForReader(assumptions::drop_unknown),
    Listed { releases: attributes::releases, convert: attributes::convert },
    Listed { releases: qualifiers::releases, convert: qualifiers::convert },
    Before { release: 21, down: attachments::lower },
    Listed { releases: kernels::releases, convert: kernels::remove_calls },
    Listed { releases: nvvm::annotations::releases, convert: nvvm::annotations::convert },
    Before { release: 21, down: nvvm::annotations::lower_kernels },
    Added { since: 21, is_used: attributes::has_aligned_results, down: attributes::refuse_stack_alignments },
    Added { since: 13, is_used: attributes::has_stack_alignments, down: attributes::refuse_stack_alignments },

    Listed { releases: debug::locations::releases, convert: debug::locations::convert },
    Replaced {
        since: 19, has_old: debug::records::has_calls, up: debug::records::from_calls,
        has_new: |_, survey| survey.has(Opcode::DebugRecord), down: debug::records::to_calls,
    },
    Always { releases: debug::directives::releases, convert: debug::directives::convert },
    Listed { releases: debug::nodes::releases, convert: debug::nodes::convert },
    Before { release: 23, down: debug::rules::lower },

    Listed { releases: constants::releases, convert: constants::convert },
    Added { since: Opcode::FNeg.row().releases.first, is_used: |_, survey| survey.has(Opcode::FNeg), down: instructions::lower_fneg },
    Added { since: Opcode::Freeze.row().releases.first, is_used: |_, survey| survey.has(Opcode::Freeze), down: instructions::remove_freezes },
    Added { since: Opcode::PtrToAddr.row().releases.first, is_used: |_, survey| survey.has(Opcode::PtrToAddr), down: instructions::lower_ptrtoaddr },
    Added { since: 16, is_used: |_, survey| survey.has_empty_phi, down: instructions::remove_empty_phis },
    Listed { releases: instructions::callbr_releases, convert: instructions::convert_callbr },
    Listed { releases: instructions::aggregate_math_releases, convert: instructions::convert_aggregate_math },
    Added { since: 15, is_used: instructions::has_allocas_in_other_spaces, down: instructions::convert_allocas },
    Before { release: 10, down: instructions::lower_variadic_math },
    Before { release: 11, down: instructions::lower_single_lane_bitcasts },
    Listed { releases: instructions::assembly_releases, convert: instructions::refuse_assembly },

    Before { release: 10, down: stricter::pointer_masks },
    Redefined { since: 18, down: intrinsics::integers::expand_narrow_pointer_masks },
    Redefined { since: 18, down: amdgpu::math::refine },
    Redefined { since: 22, down: remainders::make_exact_on_amdgpu },
    Nvvm(nvvm::floats::make_remainders_exact),
    Redefined { since: 19, down: nvptx::mask_rotations },
    Redefined { since: 16, down: nvptx::truncate_remainders },
    ForReader(nvptx::exit_where_unreachable),
    Nvvm(nvvm::stack::update_slots_plainly),
    Nvvm(nvvm::atomics::lower),
    // A release between two that have an intrinsic may lack it, or some of its types.
    Always { releases: intrinsics::releases, convert: intrinsics::replace_missing },
    ForReader(unselected::replace_intrinsics),
    ForReader(intrinsics::signatures::refuse_variable_arguments),
    Before { release: 13, down: intrinsics::names::name_structs },
    Listed { releases: atomics::releases, convert: atomics::convert },
    ForReader(unselected::replace_atomics),
    ForReader(amdgpu::lower_scopes),
    ForReader(nvptx::order_atomics),
    Nvvm(nvvm::intrinsics::replace_unsupported),
    Nvvm(nvvm::floats::state_rounding),
    Nvvm(nvvm::assembly::convert_operands),
    Nvvm(nvvm::halves::lower),
    Nvvm(nvvm::wide::convert),
    Nvvm(nvvm::memory::split_accesses),
    Nvvm(nvvm::storage::retype_variables),
    Nvvm(nvvm::storage::retype_copied_arguments),
    Nvvm(nvvm::optimizer::hide_chosen_slots),
    Nvvm(nvvm::aliases::convert),
    Nvvm(nvvm::signatures::convert),
    Before { release: AttrKind::NoUndef.row().releases.first, down: promises::drop_noundef },
    Nvvm(nvvm::symbols::convert),
    Nvvm(nvvm::optimizer::keep_recursive_calls),
    Nvvm(nvvm::debug::convert),
    Nvvm(nvvm::convert_module),

    Listed { releases: pointers::attributes::untyped_releases, convert: pointers::attributes::add_types },
    Listed { releases: images::releases, convert: images::convert },
    Listed { releases: pointers::releases, convert: pointers::convert },
    Nvvm(nvvm::optimizer::copy_arguments_in_callers),
    Listed { releases: pointers::attributes::typed_releases, convert: pointers::attributes::remove_types },

    Stricter { since: 16, up: stricter::resolvers },
    Stricter { since: 16, up: stricter::storage_classes },
    Stricter { since: 17, up: stricter::attachments },
    Stricter { since: 17, up: stricter::prefetches },
    Stricter { since: 18, up: stricter::pointer_masks },
    Stricter { since: 21, up: stricter::opaque_values },
    Stricter { since: 18, up: stricter::zero_images },
    Stricter { since: 22, up: debug::rules::tidy },
    Since { since: 23, up: debug::rules::retain_local_nodes },
    Stricter { since: 23, up: debug::rules::type_subprograms },
    Stricter { since: 23, up: stricter::unused_intrinsics },
    Before { release: 10, down: instructions::omit_implicit_numbers },
];

impl Change {
    fn releases(&self, module: &Module, survey: &Survey) -> Releases {
        let when = |test: Test, releases: Releases| if test(module, survey) { releases } else { Releases::ALL };
        match *self {
            Added { since, is_used, .. } => when(is_used, Releases::since(since)),
            Replaced {
                since,
                has_old,
                has_new,
                ..
            } => when(has_new, Releases::since(since)).and(when(has_old, Releases::until(since - 1))),
            Listed { releases, .. } | Always { releases, .. } => releases(module, survey),
            Before { .. } | Redefined { .. } | ForReader(_) | Stricter { .. } | Since { .. } | Nvvm(_) => Releases::ALL,
        }
    }

    /// The rewrite that the module needs for the target, if any.
    fn rewrite(&self, conversion: &Conversion) -> Option<Rewrite> {
        let (releases, release) = (self.releases(conversion.module, &conversion.survey), conversion.release);
        match *self {
            Added { down, .. } | Replaced { down, .. } if release < releases.first => Some(down),
            Replaced { up, .. } if release > releases.last => Some(up),
            Listed { convert, .. } if !releases.contains(release) => Some(convert),
            Before { release: since, down } if release < since => Some(down),
            Stricter { since, up } | Since { since, up } if release >= since && conversion.may_be_older_than(since) => {
                Some(up)
            }
            Redefined { since, down } if release < since && conversion.may_be_since(since) => Some(down),
            Always { convert, .. } | ForReader(convert) => Some(convert),
            Nvvm(rewrite) if conversion.is_for_libnvvm => Some(rewrite),
            _ => None,
        }
    }
}

/// The releases that write all of a module as it is. If there is none, `first` is above `last`.
pub fn releases(module: &Module, survey: &Survey) -> Releases {
    Releases::common(CHANGES.iter().map(|change| change.releases(module, survey)))
}

/// Runs, in order, each row that the module needs for the target.
pub fn apply(conversion: &mut Conversion) -> Outcome {
    run(conversion, |_| true)
}

/// Like [`apply`], for a module that has nothing newer than the target, and is to be linked before any reader sees it.
pub fn upgrade(conversion: &mut Conversion) -> Outcome {
    run(conversion, |change| {
        !matches!(change, Before { .. } | Redefined { .. } | ForReader(_))
    })
}

/// Runs every `Stricter` row that the module may predate, whatever the target is.
pub fn apply_stricter_rules(conversion: &mut Conversion) -> Outcome {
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
