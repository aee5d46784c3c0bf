//! The passes by name, and the running of several in a row.

pub mod for_gpu;
mod reading;
mod runner;

use std::str::FromStr;

pub use self::reading::read_and_run;
pub use self::runner::Runner;
use crate::Options;
use crate::error::{Error, ErrorKind, suggestion};
use crate::ir::Module;
use crate::passes::{
    clone_kernels, dce, fold_constants, inline, invoke_simd, linkage, promote_allocas, spec_constants, strip_debug,
    unify_metadata, unwrap,
};
use crate::report::Journal;
use crate::sycl::esimd;

/// A pass returns whether it changed anything. What it notes in the journal only describes that.
type Run = fn(&mut Module, &Options, &mut Journal) -> Result<bool, Error>;

macro_rules! passes {
    ($($variant:ident = $name:literal, $run:path, $summary:literal;)*) => {
        /// A rewrite of a module.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Pass {
            $(#[doc = concat!("`", $name, "`: ", $summary, ".")] $variant,)*
        }

        impl Pass {
            /// Every pass.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a pipeline.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it does, in a line.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }

            fn function(self) -> Run {
                match self { $(Self::$variant => $run,)* }
            }
        }
    };
}

passes! {
    Dce = "dce", dce::run, "remove everything that no root reaches";
    CloneKernels = "clone-kernels", clone_kernels::run, "give each kernel that is called an ordinary copy to call";
    UnifyMetadata = "unify-metadata", unify_metadata::run, "merge equal metadata and the records that linking repeats";
    PinEntryPoints = "pin-entry-points", linkage::pin_entry_points, "keep later tools from discarding linkonce entry points";
    Internalize = "internalize", linkage::internalize, "give local linkage to every definition that is no root";
    UnwrapVectors = "unwrap-vectors", unwrap::run_everywhere, "replace structs that only wrap a vector by the vector";
    UnwrapEsimdVectors = "unwrap-esimd-vectors", unwrap::run_on_explicit_simd, "the same, only in what explicit-SIMD functions reach";
    LowerInvokeSimd = "lower-invoke-simd", invoke_simd::run, "call the known targets of invoke_simd directly";
    LowerSpecConstants = "lower-spec-constants", spec_constants::run, "lower SYCL specialization constants, or fix their values";
    FoldConstants = "fold-constants", fold_constants::run, "answer __nvvm_reflect, and fold constants and the branches that they decide";
    Inline = "inline", inline::run, "inline alwaysinline functions, local ones with one caller and small library ones";
    PromoteAllocas = "promote-allocas", promote_allocas::run, "turn stack slots that are only loaded and stored into values";
    StripDebug = "strip-debug", strip_debug::run, "remove all debug info";
    StripToLineTables = "strip-to-line-tables", strip_debug::run_to_line_tables, "remove all debug info but the places of instructions";
    LowerEsimd = "lower-esimd", esimd::run, "turn explicit-SIMD code into what Intel's vector back end takes";
}

impl FromStr for Pass {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .iter()
            .copied()
            .find(|pass| pass.name() == name)
            .ok_or_else(|| {
                let known = Self::ALL
                    .iter()
                    .map(|pass| pass.name())
                    .chain([DEFAULT_NAME])
                    .map(String::from);
                Error::new(
                    ErrorKind::Argument,
                    format!("there is no pass `{name}`{}", suggestion(name, known)),
                )
            })
    }
}

/// What a list of passes calls [`DEFAULT`].
pub const DEFAULT_NAME: &str = "default";
pub const DEFAULT: [Pass; 6] = {
    use Pass::*;
    [
        Dce,
        CloneKernels,
        UnwrapEsimdVectors,
        PinEntryPoints,
        UnifyMetadata,
        Dce,
    ]
};
