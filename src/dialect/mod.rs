//! What each release spells differently, and the rewrites between releases.
//!
//! [`table`] lists the differences. A [`Survey`] tells which of them a module has, so that only those cost a walk.

mod atomics;
mod attachments;
mod attributes;
mod builder;
mod constants;
mod conversion;
mod debug;
mod expressions;
mod header;
mod images;
mod instructions;
mod intrinsics;
mod kernels;
mod name;
mod nvvm;
mod pointers;
mod stricter;
mod substitution;
mod survey;
mod table;
mod types;

use self::conversion::Conversion;
pub use self::name::Dialect;
pub use self::nvvm::ptx_name;
use self::survey::Survey;
use self::table::Span;
use crate::error::{Error, ErrorKind};
use crate::ir::{Constant, Module, NEWEST_RELEASE, PointerStyle};
use crate::warning::Warning;

/// Rewrites a module for the reader of `dialect`.
pub fn convert(module: &mut Module, dialect: Dialect, threads: usize) -> Result<Vec<Warning>, Error> {
    refuse_long_splats(module, dialect)?;
    module.forget_derived_tables();
    let survey = Survey::of(module, threads);
    let mut conversion = Conversion::new(module, survey, dialect, threads);
    // Without a pointer type, a call may still disagree with its callee, as only opaque pointers allow.
    conversion.module.dialect.pointers.get_or_insert(PointerStyle::Opaque);
    nvvm::start(&mut conversion);
    table::apply(&mut conversion)?;
    let warnings = conversion.finish();
    module.dialect.set_release(dialect.release);
    Ok(warnings)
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
            let message =
                format!("{} has a `splat` of {len} lanes, and {dialect} takes at most {MOST_LANES}", module.name);
            return Err(Error::new(ErrorKind::Limit, message));
        }
    }
    Ok(())
}

/// The oldest release that has everything which the module uses.
pub fn oldest_release(module: &Module, threads: usize) -> u8 {
    table::span(module, &Survey::of(module, threads)).first.min(NEWEST_RELEASE)
}

/// What [`unify`] did to the inputs of a link.
#[derive(Default)]
pub struct Unified {
    pub warnings: Vec<Warning>,
    /// The release that they were brought to, unless they agreed.
    release: Option<u8>,
}

impl Unified {
    /// Does what had to wait for the link: a kernel may be called in one input and defined in another.
    pub fn finish(&self, linked: &mut Module, threads: usize) -> Result<Vec<Warning>, Error> {
        let Some(release @ kernels::NO_CALLS_SINCE..) = self.release else { return Ok(Vec::new()) };
        let survey = Survey::of(linked, threads);
        let mut conversion = Conversion::new(linked, survey, Dialect { release, is_nvvm: false }, threads);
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
    let surveys: Vec<Survey> = modules.iter().map(|module| Survey::of(module, threads)).collect();
    let (mut common, mut may_be_newest) = (Span::ALL, false);
    for (module, survey) in modules.iter().zip(&surveys) {
        let own = table::span(module, survey);
        common = common.and(own).and(module.dialect.release.map_or(Span::ALL, Span::from));
        may_be_newest |= module.dialect.release.is_none() && own.last >= NEWEST_RELEASE;
    }
    let release = common.first;
    let has_opaque_pointers = modules.iter().any(|module| module.dialect.has_opaque_pointers());
    let has_typed_pointers = modules.iter().any(|module| module.dialect.has_typed_pointers());
    let agree = release <= common.last && !(has_opaque_pointers && has_typed_pointers);

    let mut warnings = Vec::new();
    for (module, survey) in modules.iter_mut().zip(surveys) {
        let mut conversion = Conversion::new(module, survey, Dialect { release, is_nvvm: false }, threads);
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
        // Without a pointer type, a call may still disagree with its callee, as only opaque pointers allow.
        if has_typed_pointers && !has_opaque_pointers && conversion.module.dialect.pointers.is_none() {
            pointers::make_typed(&mut conversion)?;
        }
        // A text may be of a later release than it shows, so what any of those refuses goes too.
        if may_be_newest || !agree {
            constants::expand_for_every_release(&mut conversion)?;
            debug::nodes::fit_every_later_release(&mut conversion);
            table::obey_later_releases(&mut conversion)?;
        }
        warnings.extend(conversion.finish());
        // The result is no longer of an older input's release.
        module.dialect.release.take_if(|own| *own < release);
    }
    Ok(Unified { warnings, release: (!agree).then_some(release) })
}
