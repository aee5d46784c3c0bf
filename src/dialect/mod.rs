//! What each release spells differently, and the rewrites between releases.
//!
//! The parts depend on each other in one direction, and `tests/layout.rs` holds them to it:
//!
//! 1. [`survey`] walks a module once and notes what it uses, so that a rewrite which has nothing to do costs nothing.
//! 2. [`conversion`] is the state of one conversion. With [`builder`], [`freezing`], [`substitution`] and [`walks`], it gives the
//!    rewrites their tools.
//! 3. [`rewrites`] has the rewrites themselves.
//! 4. [`table`] lists the differences between releases in order, each with its rewrite.
//! 5. This file runs the table for `--dialect`, and for the inputs of a link.

mod builder;
mod conversion;
mod freezing;
mod name;
mod rewrites;
mod substitution;
mod survey;
mod table;
mod walks;

use self::conversion::Conversion;
pub use self::name::Dialect;
pub use self::rewrites::math_library::BackEnd;
pub use self::rewrites::nvvm::ptx_name;
use self::rewrites::{constants, debug, kernels, math_library, nvvm, pointers};
use self::survey::Survey;
use crate::error::{Error, ErrorKind};
use crate::gpu::libnvvm;
use crate::ir::{Constant, Module, NEWEST_RELEASE, PointerStyle};
use crate::llvm::Releases;
use crate::parallel;
use crate::warning::Warning;

/// Rewrites a module for the reader of `dialect`.
pub fn convert(module: &mut Module, dialect: Dialect, threads: usize) -> Result<Vec<Warning>, Error> {
    refuse_long_splats(module, dialect)?;
    module.forget_derived_tables();
    if has_careless_pointers(module, dialect, threads) {
        let survey = Survey::of(module, threads);
        pointers::make_opaque(&mut start(module, survey, dialect, threads))?;
    }
    let survey = Survey::of(module, threads);
    let mut conversion = start(module, survey, dialect, threads);
    // A module that names no pointer type counts as opaque: a call in it may still have another signature than its
    // callee, which needs a cast with typed pointers.
    conversion.module.dialect.pointers.get_or_insert(PointerStyle::Opaque);
    nvvm::start(&mut conversion);
    table::apply(&mut conversion)?;
    let warnings = conversion.finish();
    module.dialect.set_release(dialect.release);
    Ok(warnings)
}

/// Replaces the math that `back_end` lacks by calls of the library's functions that the module defines.
pub fn call_math_library(module: &mut Module, back_end: BackEnd, threads: usize) -> Result<(), Error> {
    // With a dialect, its conversion sees to libdevice's own intrinsics.
    let has_own_intrinsics = back_end.dialect.is_none() && nvvm::own_intrinsics::of_libdevice(module).is_some();
    if !back_end.has_work_in(module) && !has_own_intrinsics {
        return Ok(());
    }
    let survey = Survey::of(module, threads);
    let own = Dialect {
        release: source_releases(module, &survey).first.min(NEWEST_RELEASE),
        is_nvvm: false,
    };
    let mut conversion = start(module, survey, back_end.dialect.unwrap_or(own), threads);
    if has_own_intrinsics {
        nvvm::own_intrinsics::replace_those_of_libdevice(&mut conversion)?;
    }
    math_library::call(&mut conversion, back_end)
}

/// From LLVM 17, a typed pointer in a text is read as `ptr`, so its pointee need not be the right one. A release that has
/// typed pointers only takes such a text after its pointers were made anew. That does no harm to a text with other faults.
fn has_careless_pointers(module: &mut Module, dialect: Dialect, threads: usize) -> bool {
    const LAST_WITH_TYPED_POINTERS: u8 = 15;
    if !module.dialect.has_typed_pointers()
        || module.dialect.release.is_some()
        || dialect.release > LAST_WITH_TYPED_POINTERS
    {
        return false;
    }
    module.dialect.release = Some(LAST_WITH_TYPED_POINTERS);
    let has_right_pointees = crate::verify::check_types(module, threads).is_ok();
    module.dialect.release = None;
    !has_right_pointees
}

fn start(module: &mut Module, survey: Survey, dialect: Dialect, threads: usize) -> Conversion<'_> {
    let source = source_releases(module, &survey);
    Conversion::new(module, survey, source, dialect, threads)
}

/// The releases that a module may come from.
fn source_releases(module: &Module, survey: &Survey) -> Releases {
    if let Some(release) = module.dialect.release.filter(|_| !module.dialect.has_linked_text) {
        return Releases::between(release, release);
    }
    let by_contents = table::releases(module, survey);
    let first = by_contents.first.max(*module.dialect.releases().start());
    // LLVM's main branch has the new forms of the next release before it loses the old ones.
    Releases::between(first, by_contents.last.max(first))
}

/// A few bytes of `splat` stand for any number of lanes, which an older release's text must list.
fn refuse_long_splats(module: &Module, dialect: Dialect) -> Result<(), Error> {
    const MOST_LANES: u64 = 1 << 20;
    let mut spellings = module.dialect;
    spellings.set_release(dialect.release);
    if !module.dialect.splats || spellings.splats {
        return Ok(());
    }
    for id in module.pools.all_constants() {
        if let Constant::Splat { len, .. } = module.pools[id]
            && len > MOST_LANES
        {
            let message = format!(
                "{} has a `splat` of {len} lanes, and {dialect} takes at most {MOST_LANES}",
                module.name
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
    }
    Ok(())
}

/// The oldest release that has everything which the module uses.
pub fn oldest_release(module: &Module, threads: usize) -> u8 {
    table::releases(module, &Survey::of(module, threads))
        .first
        .min(NEWEST_RELEASE)
}

/// What [`unify`] did to the inputs of a link.
#[derive(Default)]
pub struct Unified {
    pub warnings: Vec<Warning>,
    /// The release that they were brought to, or `None` if one release could have written them all.
    release: Option<u8>,
}

impl Unified {
    /// Does what had to wait for the link: a kernel may be called in one input and defined in another.
    pub fn finish(&self, linked: &mut Module, threads: usize) -> Result<Vec<Warning>, Error> {
        let Some(release @ kernels::NO_CALLS_SINCE..) = self.release else {
            return Ok(Vec::new());
        };
        let survey = Survey::of(linked, threads);
        let mut conversion = start(
            linked,
            survey,
            Dialect {
                release,
                is_nvvm: false,
            },
            threads,
        );
        kernels::remove_calls(&mut conversion)?;
        Ok(conversion.finish())
    }
}

/// Brings the inputs of a link to the newest dialect among them. Inputs that one release could all have written stay
/// as they are.
pub fn unify(modules: &mut [&mut Module], threads: usize) -> Result<Unified, Error> {
    if modules.len() < 2 {
        return Ok(Unified::default());
    }
    let origin = |module: &Module| {
        (
            module.dialect.release,
            module.dialect.pointers,
            module.dialect.has_linked_text,
        )
    };
    let first = origin(modules[0]);
    if matches!(first, (Some(_), Some(_), false)) && modules.iter().all(|module| origin(module) == first) {
        // One release did write them all, so their contents need no look.
        for module in modules {
            module.dialect.has_code_for_llvm |= libnvvm::has_code_for_llvm(module);
        }
        return Ok(Unified::default());
    }
    let (for_all, for_each) = parallel::share(threads, modules.len());
    let surveys = parallel::map(for_all, modules.iter().collect(), |module| Survey::of(module, for_each));
    let (mut common, mut may_be_newest) = (Releases::ALL, false);
    for (module, survey) in modules.iter().zip(&surveys) {
        let own = table::releases(module, survey);
        common = common
            .and(own)
            .and(module.dialect.release.map_or(Releases::ALL, Releases::since));
        may_be_newest |= module.dialect.release.is_none() && own.last >= NEWEST_RELEASE;
    }
    let release = common.first;
    let has_opaque_pointers = modules.iter().any(|module| module.dialect.has_opaque_pointers());
    let has_typed_pointers = modules.iter().any(|module| module.dialect.has_typed_pointers());
    let agree = release <= common.last && !(has_opaque_pointers && has_typed_pointers);

    let mut warnings = Vec::new();
    for (module, survey) in modules.iter_mut().zip(surveys) {
        let mut conversion = start(
            module,
            survey,
            Dialect {
                release,
                is_nvvm: false,
            },
            threads,
        );
        conversion.is_linked_later = true;
        if has_opaque_pointers {
            conversion.module.dialect.pointers.get_or_insert(PointerStyle::Opaque);
        }
        if !agree {
            table::upgrade(&mut conversion)?;
        }
        if has_opaque_pointers && conversion.module.dialect.has_typed_pointers() {
            pointers::make_opaque(&mut conversion)?;
        }
        // An input that names no pointer type may still call a function with another signature, which needs a cast.
        if has_typed_pointers && !has_opaque_pointers && conversion.module.dialect.pointers.is_none() {
            pointers::make_typed(&mut conversion)?;
        }
        // A text does not state its release, and may be newer than its contents show. The linked module must then
        // suit that release too, so this removes what any later release refuses.
        if may_be_newest || !agree {
            constants::expand_for_every_release(&mut conversion)?;
            debug::nodes::convert_for_later_releases(&mut conversion);
            table::apply_stricter_rules(&mut conversion)?;
        }
        warnings.extend(conversion.finish());
        module.dialect.has_linked_text |= module.dialect.release.is_none();
        module.dialect.has_code_for_llvm |= libnvvm::has_code_for_llvm(module);
        // An older input must not pass its release on to the result, which has newer IR.
        if module.dialect.release.is_some_and(|own| own < release) {
            module.dialect.release = None;
        }
    }
    Ok(Unified {
        warnings,
        release: (!agree).then_some(release),
    })
}
