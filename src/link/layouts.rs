//! Sizes and alignments of the parts' types.

use super::LinkInput;
use crate::ir::{Layout, TypeId};

/// Each part's layout is worked out when it is first asked for.
pub struct Layouts<'a> {
    pub parts: &'a [LinkInput],
    layouts: Vec<Option<Layout>>,
}

impl<'a> Layouts<'a> {
    pub fn new(parts: &'a [LinkInput]) -> Self {
        Self {
            parts,
            layouts: parts.iter().map(|_| None).collect(),
        }
    }

    fn of(&mut self, part: usize) -> &mut Layout {
        self.layouts[part].get_or_insert_with(|| Layout::new(&self.parts[part].module))
    }

    pub fn size(&mut self, part: usize, ty: TypeId) -> Option<u64> {
        let module = &self.parts[part].module;
        Some(self.of(part).of(module, ty)?.alloc_size)
    }

    /// The alignment of a variable that states none.
    pub fn natural_align(&mut self, part: usize, ty: TypeId) -> Option<u64> {
        let module = &self.parts[part].module;
        Some(self.of(part).of(module, ty)?.preferred_align)
    }
}
