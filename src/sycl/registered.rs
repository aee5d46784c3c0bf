//! The names under which a program has registered kernels. One list has them all, and each image gets its own part.

use crate::collections::HashMap;
use crate::ir::{Field, Module, NamedMetadata, SymbolId, Value};

const LIST: &str = "sycl_registered_kernels";

/// Each registered name, and the name of its kernel.
pub fn pairs(module: &Module) -> impl Iterator<Item = (&[u8], &[u8])> {
    let pairs = module.rows(LIST).iter().flat_map(|&row| module.fields(row));
    pairs.filter_map(|pair| {
        let [name, kernel] = module.fields(pair.value) else {
            return None;
        };
        Some((
            module.metadata_string(name.value)?,
            module.metadata_string(kernel.value)?,
        ))
    })
}

/// The registered names of each kernel, by its own.
pub struct Registry(HashMap<Vec<u8>, Vec<Vec<u8>>>);

impl Registry {
    /// Takes the list out of the input, so that no image is given a copy of it all.
    pub fn take_from(module: &mut Module) -> Self {
        let mut names: HashMap<Vec<u8>, Vec<Vec<u8>>> = HashMap::default();
        for (name, kernel) in pairs(module) {
            names.entry(kernel.into()).or_default().push(name.into());
        }
        if let Some(list) = module.pools.find_str(LIST) {
            module.named_metadata.shift_remove(&list);
        }
        Self(names)
    }

    /// Gives an image the list of its entry points.
    pub fn add_to(&self, image: &mut Module, entry_points: &[SymbolId]) {
        let mut pairs = Vec::new();
        for &id in entry_points {
            let Some((kernel, names)) = self.0.get_key_value(image.name_of(id)) else {
                continue;
            };
            for name in names {
                let fields = [name, kernel].map(|text| Field::bare(Value::MetadataString(image.pools.str(text))));
                pairs.push(Field::bare(image.add_tuple(&fields)));
            }
        }
        if !pairs.is_empty() {
            let list = NamedMetadata {
                line: Module::LAST_LINE,
                rows: vec![image.add_tuple(&pairs)],
            };
            image.named_metadata.insert(image.pools.str(LIST), list);
        }
    }
}
