//! One module to several. Planning decides what each image holds; each can then be made on its own.

mod extract;
mod names;
mod relink;

pub use self::extract::Extractor;
use self::relink::Repeats;
use crate::Options;
use crate::analysis::{Aliases, Roots, UseGraph};
use crate::collections::{HashMap, IndexMap};
use crate::error::Error;
use crate::gpu::roots::RootReason;
use crate::gpu::{storage, sycl};
use crate::ir::{Module, SymbolId};
use crate::warning::{Warning, WarningKind};

/// Which kernels share an image.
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
        let mut groups = groups(module, &roots, how);
        let common = if groups.is_empty() { roots } else { Roots::without_kernels(module, options)? };
        if groups.is_empty() {
            groups.insert(names::image_name(SplitBy::None, &[], false), Vec::new());
        }
        let mut plan = Self {
            images: Vec::new(),
            warnings: Vec::new(),
            extractor: Extractor::new(module, &common.unlisted),
            repeats: Repeats::default(),
        };
        let common_entry_points: Vec<SymbolId> = common.entry_points(module).collect();
        // The first image of each symbol, and of each that is in several.
        let (mut placed, mut repeated) = (HashMap::default(), HashMap::default());
        let mut users: IndexMap<SymbolId, Vec<usize>> = IndexMap::default();
        for (position, (name, kernels)) in groups.into_iter().enumerate() {
            for id in uses.reach_with_pointer_targets(&kernels, &common.pointer_targets) {
                if storage::is_shared_state(module, &module.symbols[id]) {
                    users.entry(id).or_default().push(position);
                }
            }

            let starts: Vec<SymbolId> =
                common.reasons.keys().chain(&kernels).copied().chain(plan.extractor.listed_with(&kernels)).collect();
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
            plan.images.push(ImagePlan { name, entry_points, symbols, position });
        }
        plan.repeats = Repeats::new(module, &common, &uses, &repeated);
        for (variable, images) in users.into_iter().filter(|(_, images)| images.len() > 1) {
            let [first, second] = [0, 1].map(|position| &plan.images[images[position]].name);
            let more = if images.len() > 2 { format!(" and {} more", images.len() - 2) } else { String::new() };
            plan.warnings.push(WarningKind::UnsharedVariable.saying(format!(
                "the variable `{}` is mutable, and kernels of different images use it ({first}, {second}{more}); each now has its own copy",
                module.display_symbol(variable)
            )));
        }
        Ok(plan)
    }

    pub fn module(&self, image: &ImagePlan) -> Module {
        let mut module = self.extractor.extract(&image.symbols, &image.entry_points, |_| false);
        self.repeats.apply(&mut module, image.position, &image.symbols);
        module
    }
}

/// The kernels of each image, with their exported aliases, by the image's name.
fn groups(module: &Module, roots: &Roots, how: &SplitOptions) -> IndexMap<String, Vec<SymbolId>> {
    let aliases = Aliases::new(module);
    let mut groups: IndexMap<String, Vec<SymbolId>> = IndexMap::default();
    let mut names: HashMap<(Vec<u8>, bool, Option<SymbolId>), usize> = HashMap::default();
    for id in roots.entry_points(module) {
        let kernel = aliases.object(id);
        if !roots.is_choosable(kernel) || roots.reasons[&id] == RootReason::Kept {
            continue;
        }
        let symbol = &module.symbols[kernel];
        let (key, identity) = match how.by {
            SplitBy::Kernel => (module.display_symbol(kernel).into_bytes(), Some(kernel)),
            SplitBy::Source => (module.string_attr(symbol, sycl::MODULE_ID).unwrap_or_default().to_vec(), None),
            SplitBy::None => (Vec::new(), None),
        };
        let is_simd = how.esimd && sycl::is_explicit_simd(module, symbol);
        let position = *names.entry((key, is_simd, identity)).or_insert_with_key(|(key, ..)| {
            let mut name = names::image_name(how.by, key, is_simd);
            if groups.contains_key(&name) {
                name = format!("{name}-{}", groups.len());
            }
            groups.insert_full(name, Vec::new()).0
        });
        groups[position].push(id);
    }
    groups
}
