//! One module to several. Planning decides what each image holds; each can then be made on its own.

mod extract;
mod groups;
mod names;
mod relink;
mod sharing;
mod units;

pub use self::extract::Extractor;
use self::groups::Group;
use self::relink::Repeats;
use crate::Options;
use crate::analysis::{Roots, UseGraph};
use crate::collections::HashMap;
use crate::error::Error;
use crate::ir::{Module, SymbolId};
use crate::warning::Warning;

/// Which kernels share an image. Those that share a variable which may be written do so in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitBy {
    /// Each kernel has its own.
    #[default]
    Kernel,
    /// Those with the same `"sycl-module-id"`.
    Source,
    /// All of them.
    None,
}

/// How to split a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SplitOptions {
    /// Which kernels share an image.
    pub by: SplitBy,
    /// Whether explicit-SIMD kernels are parted from the others too.
    pub esimd: bool,
}

pub struct ImagePlan {
    pub name: String,
    pub entry_points: Vec<SymbolId>,
    pub tying_variables: Vec<SymbolId>,
    symbols: Vec<SymbolId>,
    position: usize,
}

pub struct Plan<'a> {
    pub images: Vec<ImagePlan>,
    pub warnings: Vec<Warning>,
    extractor: Extractor<'a>,
    repeats: Repeats,
}

impl<'a> Plan<'a> {
    pub fn new(module: &'a Module, how: &SplitOptions, options: &Options) -> Result<Self, Error> {
        let (roots, uses) = (Roots::find(module, options)?, UseGraph::new(module));
        let mut groups = groups::as_asked(module, &roots, how);
        let common = if groups.is_empty() {
            roots
        } else {
            Roots::without_kernels(module, options)?
        };
        if groups.is_empty() {
            groups.push(Group::empty());
        }
        let mut warnings = Vec::new();
        let variables = sharing::tying_variables(module, &uses, &common, options, &mut warnings);
        let kernels: Vec<&[SymbolId]> = groups.iter().map(|group| &group.kernels[..]).collect();
        let ties = sharing::ties(module, &uses, &common, &kernels, &variables);
        let groups = groups::join(module, groups, &ties)?;

        let mut plan = Self {
            images: Vec::new(),
            warnings,
            extractor: Extractor::new(module, &common.unlisted),
            repeats: Repeats::default(),
        };
        let common_entry_points: Vec<SymbolId> = common.entry_points(module).collect();
        // The first image of each symbol, and of each that is in several.
        let (mut placed, mut repeated) = (HashMap::default(), HashMap::default());
        for (
            position,
            Group {
                name,
                kernels,
                tying_variables,
                ..
            },
        ) in groups.into_iter().enumerate()
        {
            let starts: Vec<SymbolId> = common
                .reasons
                .keys()
                .chain(&kernels)
                .copied()
                .chain(plan.extractor.listed_with(&kernels))
                .collect();
            let symbols = uses.reach_with_pointer_targets(&starts, &common.pointer_targets);
            for &id in &symbols {
                let first = *placed.entry(id).or_insert(position);
                if first != position {
                    repeated.insert(id, first);
                }
            }
            let mut entry_points = [kernels, common_entry_points.clone()].concat();
            entry_points.sort_unstable();
            entry_points.dedup();
            let tying_variables = tying_variables.into_iter().collect();
            plan.images.push(ImagePlan {
                name,
                entry_points,
                tying_variables,
                symbols,
                position,
            });
        }
        plan.repeats = Repeats::new(module, &common, &uses, &repeated);
        Ok(plan)
    }

    pub fn module(&self, image: &ImagePlan) -> Module {
        let mut module = self.extractor.extract(&image.symbols, &image.entry_points, |_| false);
        self.repeats.apply(&mut module, image.position, &image.symbols);
        module
    }
}
