//! Finds the definitions that live code wants without mentioning them.

use std::cell::OnceCell;

use super::{Entry, Input};
use crate::analysis::Wanted;
use crate::collections::HashMap;
use crate::gpu::sections;

pub struct Catalog<'a> {
    input: &'a dyn Input,
    sections: OnceCell<HashMap<Vec<u8>, Vec<Entry>>>,
}

impl<'a> Catalog<'a> {
    pub fn new(input: &'a dyn Input) -> Self {
        Self {
            input,
            sections: OnceCell::new(),
        }
    }

    pub fn find(&self, wanted: &Wanted) -> Vec<Entry> {
        let input = self.input;
        let mut entries: Vec<Entry> = match wanted {
            Wanted::Name(name) => input.find(name).into_iter().collect(),
            Wanted::Prefix(start) => input
                .entries()
                .into_iter()
                .filter(|&entry| input.name_of(entry).starts_with(start.as_bytes()))
                .collect(),
            Wanted::Section(name) => self
                .sections
                .get_or_init(|| by_section(input))
                .get(name)
                .cloned()
                .unwrap_or_default(),
        };
        entries.retain(|&entry| input.linkage_of_definition(entry).is_some());
        entries
    }
}

/// The definitions in each section.
pub fn by_section(input: &dyn Input) -> HashMap<Vec<u8>, Vec<Entry>> {
    let mut members = HashMap::<Vec<u8>, Vec<Entry>>::default();
    input.headers(&input.entries(), &mut |entry, header| {
        if let Some(section) = header.section {
            members
                .entry(sections::whole_of(&section).to_vec())
                .or_default()
                .push(entry);
        }
    });
    members
}
