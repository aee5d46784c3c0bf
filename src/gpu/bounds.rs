//! The limits on a kernel's launch, as each family states them.

use super::kernels;
use crate::collections::HashMap;
use crate::ir::{Architecture, Attachment, Attr, Field, Module, SymbolId, TypeId, Value, string};

/// What a kernel demands of its launch. Start from the default, which demands nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchBounds {
    /// The most threads that a work-group may have.
    pub max_threads: Option<u32>,
    /// The size that a work-group must have, in each dimension.
    pub required_size: Option<[u32; 3]>,
    /// The second number of `__launch_bounds__`: how many work-groups should fit a compute unit at once, or for AMD how many wavefronts
    /// an execution unit.
    pub min_occupancy: Option<u32>,
}

const ANNOTATIONS: &str = kernels::TABLES[0];
const FLAT_SIZE: &str = "amdgpu-flat-work-group-size";
const WAVES: &str = "amdgpu-waves-per-eu";
const REQUIRED_SIZE: &str = "reqd_work_group_size";
const MAX_SIZE: &str = "max_work_group_size";
const MAX_LINEAR_SIZE: &str = "max_linear_work_group_size";
const MIN_GROUPS: &str = "min_work_groups_per_cu";

/// An attribute of NVPTX, and the keys that `!nvvm.annotations` had for its numbers before LLVM 21.
struct NvptxBound {
    attribute: &'static str,
    keys: &'static [&'static str],
}

const MAXNTID: NvptxBound = NvptxBound {
    attribute: "nvvm.maxntid",
    keys: &["maxntidx", "maxntidy", "maxntidz"],
};
const REQNTID: NvptxBound = NvptxBound {
    attribute: "nvvm.reqntid",
    keys: &["reqntidx", "reqntidy", "reqntidz"],
};
const MINCTASM: NvptxBound = NvptxBound {
    attribute: "nvvm.minctasm",
    keys: &["minctasm"],
};

/// The keys and numbers that `!nvvm.annotations` has for each function.
pub fn annotations(module: &Module) -> HashMap<SymbolId, Vec<(&[u8], u64)>> {
    let mut found: HashMap<SymbolId, Vec<(&[u8], u64)>> = Default::default();
    for &row in module.rows(ANNOTATIONS) {
        let Some(id) = module.row_symbol(row) else { continue };
        for [key, number] in module.fields(row)[1..].as_chunks().0 {
            found
                .entry(id)
                .or_default()
                .extend(module.metadata_string(key.value).zip(module.pools.as_u64(number.value)));
        }
    }
    found
}

fn product(numbers: Vec<u32>) -> Option<u32> {
    numbers.into_iter().reduce(u32::saturating_mul)
}

/// A dimension that is not stated has one thread.
fn in_three_dimensions(numbers: Vec<u32>) -> Option<[u32; 3]> {
    (!numbers.is_empty()).then(|| std::array::from_fn(|dimension| numbers.get(dimension).copied().unwrap_or(1)))
}

impl LaunchBounds {
    /// `annotated` is the kernel's entry of [`annotations`].
    pub(crate) fn of(module: &Module, id: SymbolId, annotated: &[(&[u8], u64)]) -> Self {
        let kernel = &module.symbols[id];
        let in_attribute = |key: &str| -> Vec<u32> {
            let text = string::lossy(module.string_attr(kernel, key).unwrap_or_default());
            text.split(',')
                .filter_map(|number| number.trim().parse().ok())
                .collect()
        };
        let in_node = |kind: &str| -> Vec<u32> {
            let fields = module
                .attachment(&kernel.attachments, kind)
                .map_or(&[][..], |node| module.fields(node));
            fields
                .iter()
                .filter_map(|field| Some(module.pools.as_u64(field.value)? as u32))
                .collect()
        };
        let of_nvptx = |bound: NvptxBound| {
            let mut numbers = in_attribute(bound.attribute);
            for (dimension, key) in bound.keys.iter().enumerate() {
                if let Some(&(_, number)) = annotated.iter().find(|(own, _)| *own == key.as_bytes()) {
                    numbers.resize(numbers.len().max(dimension + 1), 1);
                    numbers[dimension] = number as u32;
                }
            }
            numbers
        };
        let mut bounds = Self {
            max_threads: product(in_node(MAX_LINEAR_SIZE)).or(product(in_node(MAX_SIZE))),
            required_size: in_three_dimensions(in_node(REQUIRED_SIZE)),
            min_occupancy: in_node(MIN_GROUPS).first().copied(),
        };
        match module.triple().architecture {
            Architecture::Nvptx => {
                bounds.max_threads = product(of_nvptx(MAXNTID)).or(bounds.max_threads);
                bounds.required_size = in_three_dimensions(of_nvptx(REQNTID)).or(bounds.required_size);
                bounds.min_occupancy = of_nvptx(MINCTASM).first().copied().or(bounds.min_occupancy);
            }
            Architecture::Amdgpu => {
                bounds.max_threads = in_attribute(FLAT_SIZE).get(1).copied().or(bounds.max_threads);
                bounds.min_occupancy = in_attribute(WAVES).first().copied();
            }
            _ => {}
        }
        bounds
    }

    /// Why no launch could meet them, if none could.
    pub(crate) fn flaw(self) -> Option<&'static str> {
        let required = self.required_size.and_then(|size| product(size.to_vec()));
        let numbers = [self.max_threads, required, self.min_occupancy];
        if numbers
            .into_iter()
            .flatten()
            .any(|number| number == 0 || number > i32::MAX as u32)
        {
            Some("a launch bound must be a positive number that fits an `i32`")
        } else {
            required
                .zip(self.max_threads)
                .filter(|(required, most)| required > most)
                .map(|_| "its required size is more than its most threads")
        }
    }

    /// Gives a kernel these bounds in place of its own. `has_attributes` says that NVPTX's are attributes in this module.
    pub(crate) fn set(self, module: &mut Module, id: SymbolId, has_attributes: bool) {
        clear(module, id);
        let listed = |numbers: &[u32]| Vec::from_iter(numbers.iter().map(u32::to_string)).join(",");
        let mut attributes: Vec<(&str, String)> = Vec::new();
        let mut nodes: Vec<(&str, &[u32])> = Vec::new();
        let (most, least) = (self.max_threads.as_slice(), self.min_occupancy.as_slice());
        let required = self.required_size.as_ref().map_or(&[][..], |size| size);
        match module.triple().architecture {
            Architecture::Nvptx => {
                // PTX takes only one of the first two.
                let most = if required.is_empty() { most } else { &[] };
                for (bound, numbers) in [(MAXNTID, most), (REQNTID, required), (MINCTASM, least)] {
                    if has_attributes {
                        attributes.push((bound.attribute, listed(numbers)));
                    } else {
                        bound
                            .keys
                            .iter()
                            .zip(numbers)
                            .for_each(|(key, &number)| annotate(module, id, key, number));
                    }
                }
            }
            Architecture::Amdgpu => {
                let exact = product(required.to_vec());
                let range = exact
                    .map(|threads| [threads; 2])
                    .or(self.max_threads.map(|most| [1, most]));
                attributes.extend([
                    (FLAT_SIZE, listed(range.as_ref().map_or(&[], |range| range))),
                    (WAVES, listed(least)),
                ]);
                nodes.push((REQUIRED_SIZE, required));
            }
            _ => nodes.extend([(MAX_LINEAR_SIZE, most), (REQUIRED_SIZE, required), (MIN_GROUPS, least)]),
        }
        for (key, value) in attributes.into_iter().filter(|(_, value)| !value.is_empty()) {
            let attr = Attr::String(module.pools.str(key), Some(module.pools.str(value)));
            module.add_attr(id, attr);
        }
        for (kind, numbers) in nodes.into_iter().filter(|(_, numbers)| !numbers.is_empty()) {
            let node = module.add_tuple(&Vec::from_iter(numbers.iter().map(|&number| int32(number))));
            let kind = module.pools.str(kind);
            module.symbols[id].attachments.push(Attachment { kind, node });
        }
    }
}

fn int32(number: u32) -> Field {
    Field::typed(TypeId::I32, Value::Int(number as i32))
}

/// Adds a row to `!nvvm.annotations`.
pub fn annotate(module: &mut Module, id: SymbolId, key: &str, number: u32) {
    let function = Field::typed(module.address_type(id), Value::Symbol(id));
    let key = Field::bare(Value::MetadataString(module.pools.str(key)));
    let row = module.add_tuple(&[function, key, int32(number)]);
    module.rows_mut(ANNOTATIONS).push(row);
}

/// Takes all bounds from a kernel, in whichever form it has them.
fn clear(module: &mut Module, id: SymbolId) {
    let keys = [
        FLAT_SIZE,
        WAVES,
        MAXNTID.attribute,
        REQNTID.attribute,
        MINCTASM.attribute,
    ];
    module.remove_attrs(
        &[id],
        |pools, attr| matches!(attr, Attr::String(key, _) if pools.is_any(key, &keys)),
    );
    let Module { symbols, pools, .. } = module;
    let kinds = [REQUIRED_SIZE, MAX_SIZE, MAX_LINEAR_SIZE, MIN_GROUPS];
    symbols[id]
        .attachments
        .retain(|attached| !pools.is_any(attached.kind, &kinds));

    let old_keys = [MAXNTID.keys, REQNTID.keys, MINCTASM.keys].concat();
    let mut rows = Vec::new();
    for row in module.rows(ANNOTATIONS).to_vec() {
        let (Some(node), true) = (row.as_node(), module.row_symbol(row) == Some(id)) else {
            rows.push(row);
            continue;
        };
        let fields = module.fields(row);
        let is_bound = |pair: &&[Field]| old_keys.iter().any(|key| module.is_metadata_string(pair[0].value, key));
        let mut kept = vec![fields[0]];
        kept.extend(fields[1..].chunks(2).filter(|pair| !is_bound(pair)).flatten());
        rows.extend((kept.len() > 1).then_some(row));
        module.nodes[node].fields = kept.into();
    }
    if !module.rows(ANNOTATIONS).is_empty() {
        *module.rows_mut(ANNOTATIONS) = rows;
    }
}
