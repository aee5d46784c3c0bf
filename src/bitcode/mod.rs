//! Bitcode in and out, and the containers that it comes in.

mod attributes;
mod codes;
pub mod containers;
mod fault;
mod flags;
mod read;
mod stream;
mod write;

pub use read::{Bitcode, Index, Selector, is_bitcode};
pub use write::write;

/// A part of some bytes that several modules may share.
#[derive(Clone)]
pub struct Bytes<'a> {
    whole: std::sync::Arc<dyn AsRef<[u8]> + Send + Sync + 'a>,
    range: std::ops::Range<usize>,
}

impl<'a> Bytes<'a> {
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Self {
        Self {
            range: 0..bytes.as_ref().len(),
            whole: std::sync::Arc::new(bytes),
        }
    }

    /// `offset` is at most the length.
    fn from(&self, offset: usize) -> Self {
        Self {
            whole: self.whole.clone(),
            range: self.range.start + offset..self.range.end,
        }
    }

    /// `None` if the part is not all there.
    fn part(&self, offset: u64, length: u64) -> Option<Self> {
        let start = self.range.start.checked_add(offset.try_into().ok()?)?;
        let end = start.checked_add(length.try_into().ok()?)?;
        (end <= self.range.end).then(|| Self {
            whole: self.whole.clone(),
            range: start..end,
        })
    }
}

impl AsRef<[u8]> for Bytes<'_> {
    fn as_ref(&self) -> &[u8] {
        &(*self.whole).as_ref()[self.range.clone()]
    }
}
