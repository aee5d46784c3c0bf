//! The attributes of one function while they are edited.

use super::{Attr, Pools};

/// It knows an attribute by its word or its key. [`Module::edit_attrs`](super::Module::edit_attrs) makes one.
pub struct AttrList<'a> {
    pub attrs: &'a mut Vec<Attr>,
    pub pools: &'a mut Pools,
}

impl AttrList<'_> {
    fn position(&self, key: &str) -> Option<usize> {
        self.attrs
            .iter()
            .position(|&attr| self.pools.attr_key(attr) == Some(key.as_bytes()))
    }

    pub fn has(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    /// The value of a string attribute; empty if there is none.
    pub fn get(&self, key: &str) -> &[u8] {
        match self.position(key).map(|position| self.attrs[position]) {
            Some(Attr::String(_, Some(value))) => &self.pools[value],
            _ => &[],
        }
    }

    pub fn set(&mut self, key: &str, value: &[u8]) {
        let attr = Attr::String(self.pools.str(key), Some(self.pools.str(value)));
        self.replace(key, Some(attr));
    }

    pub fn push(&mut self, attr: Attr) {
        self.attrs.push(attr);
    }

    pub fn remove(&mut self, key: &str) {
        self.remove_if(|pools, attr| pools.attr_key(attr) == Some(key.as_bytes()));
    }

    pub fn remove_if(&mut self, is_unwanted: impl Fn(&Pools, Attr) -> bool) {
        self.attrs.retain(|&attr| !is_unwanted(self.pools, attr));
    }

    /// Puts `new` where the attribute of that key is, or else at the end.
    pub fn replace(&mut self, key: &str, new: Option<Attr>) {
        let position = self.position(key);
        self.remove(key);
        let position = position.unwrap_or(self.attrs.len());
        self.attrs.splice(position..position, new);
    }
}
