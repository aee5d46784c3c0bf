//! New names for things that clash.

use crate::collections::HashSet;

pub struct Renamer<'a> {
    taken: HashSet<&'a [u8]>,
    /// What is yet to go into `taken`. Most links have no clash, and never need it.
    names: Box<dyn Iterator<Item = &'a [u8]> + 'a>,
    /// One count for all names, so that thousands of equal ones do not each search from the start.
    count: u64,
}

impl<'a> Renamer<'a> {
    /// `names` are those of all parts, so that a new name cannot take one that a later part needs.
    pub fn avoiding(names: impl Iterator<Item = &'a [u8]> + 'a) -> Self {
        Self {
            taken: HashSet::default(),
            names: Box::new(names),
            count: 0,
        }
    }

    /// `name`, then `separator`, then a number.
    pub fn fresh(&mut self, name: &[u8], separator: char) -> Vec<u8> {
        self.taken.extend(&mut self.names);
        loop {
            self.count += 1;
            let candidate = [name, format!("{separator}{}", self.count).as_bytes()].concat();
            if !self.taken.contains(&*candidate) {
                return candidate;
            }
        }
    }
}
