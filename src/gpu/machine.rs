//! The GPU that a link is for, and whether a module was compiled for it.
//!
//! A compiler folds the processor's properties into code, so giving that code another processor's name is no fix.

use super::choices::{ABI_CONSTANT, ISA_CONSTANT, WAVE_64_CONSTANT};
use super::families::Family;
use super::processor::{Processor, decide_the_same};
use super::statements::Statements;
use crate::ir::{Module, string};

/// From this version on, a kernel finds the size of its group among its hidden arguments.
const FIRST_VERSION_WITH_HIDDEN_SIZES: u32 = 5;

pub struct Machine {
    pub processor: Processor,
    pub wavefront_size: Option<u32>,
    pub code_object_version: Option<u32>,
}

impl Machine {
    /// The one GPU that a module's code runs on, if the code fixes one.
    pub fn of(module: &Module) -> Option<Self> {
        (Family::of(module).machine_of)(module)
    }

    /// Says why a module is for another GPU, if it is. One that names no processor, as vendors' libraries do, is for all.
    pub fn check(&self, module: &Module) -> Result<(), String> {
        let (name, processor) = (&module.name, &self.processor);
        let modules = [module];
        let statements = Statements::of(&modules);
        for (_, stated) in statements.processors() {
            if !(processor.vendor.runs_code_for)(&processor.name, stated) {
                return Err(format!(
                    "{name} was compiled for {}, not for {processor}",
                    string::lossy(stated)
                ));
            }
        }
        for (_, stated) in statements.features() {
            if processor
                .features
                .iter()
                .any(|own| own.as_bytes() != stated && decide_the_same(own.as_bytes(), stated))
            {
                return Err(format!(
                    "{name} was compiled with {}, not for {processor}",
                    string::lossy(stated)
                ));
            }
        }
        if let Some(number) = statements.constant(ISA_CONSTANT)
            && !(processor.vendor.has_isa_number)(&processor.name, number)
        {
            return Err(format!(
                "{name} defines `{ISA_CONSTANT}` as {number}, which is not that of {processor}"
            ));
        }

        let by_constant = statements
            .constant(WAVE_64_CONSTANT)
            .map(|is_wide| if is_wide != 0 { 64 } else { 32 });
        if let Some(size) = self.wavefront_size
            && let Some(stated) = by_constant.or(statements.compiled_wavefront_size())
            && stated != size
        {
            return Err(format!("{name} was compiled for wavefront size {stated}, not {size}"));
        }
        let first = FIRST_VERSION_WITH_HIDDEN_SIZES;
        if let Some(version) = self.code_object_version
            && let Some(stated) = statements.constant(ABI_CONSTANT).map(|hundreds| hundreds / 100)
            && (stated < first.into()) != (version < first)
        {
            return Err(format!(
                "{name} was compiled for code object version {stated}, not {version}"
            ));
        }
        Ok(())
    }
}
