//! A map from the numbers in a text, which are nearly always small and consecutive, but may be huge.

use crate::collections::HashMap;

pub struct NumberMap<T> {
    dense: Vec<Option<T>>,
    sparse: HashMap<u32, T>,
    /// Numbers below this go to `dense`, so its size follows the input's and not a number's.
    dense_limit: usize,
}

impl<T: Copy> NumberMap<T> {
    pub fn new(dense_limit: usize) -> Self {
        Self {
            dense: Vec::new(),
            sparse: HashMap::default(),
            dense_limit,
        }
    }

    pub fn get(&self, number: u32) -> Option<T> {
        match self.dense.get(number as usize) {
            Some(entry) => *entry,
            None if self.sparse.is_empty() => None,
            None => self.sparse.get(&number).copied(),
        }
    }

    pub fn insert(&mut self, number: u32, value: T) {
        let index = number as usize;
        if index >= self.dense_limit {
            self.sparse.insert(number, value);
        } else if index == self.dense.len() {
            self.dense.push(Some(value));
        } else {
            self.dense.resize(self.dense.len().max(index + 1), None);
            self.dense[index] = Some(value);
        }
    }

    pub fn reset(&mut self, dense_limit: usize) {
        self.dense.clear();
        self.sparse = HashMap::default();
        self.dense_limit = dense_limit;
    }
}
