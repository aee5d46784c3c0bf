//! New names for things that clash.

use rustc_hash::FxHashSet;

pub struct Renamer {
    taken: FxHashSet<Box<[u8]>>,
    /// One count for all names, so that thousands of equal ones do not each search from the start.
    count: u64,
}

impl Renamer {
    /// `names` are those of all parts, so that a new name cannot take one that a later part needs.
    pub fn avoiding<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        Self { taken: names.map(Box::from).collect(), count: 0 }
    }

    pub fn fresh(&mut self, name: &[u8]) -> Vec<u8> {
        loop {
            self.count += 1;
            let candidate = [name, format!(".{}", self.count).as_bytes()].concat();
            if !self.taken.contains(&*candidate) {
                return candidate;
            }
        }
    }
}
