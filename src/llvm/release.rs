//! Releases of LLVM, by their major numbers.

/// The first and the last release that llpost knows in full.
pub const OLDEST_RELEASE: u8 = 7;
pub const NEWEST_RELEASE: u8 = 23;

/// The releases from `first` to `last`. A `last` of `u8::MAX` stands for all later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases {
    pub first: u8,
    pub last: u8,
}

impl Releases {
    pub const ALL: Self = Self {
        first: OLDEST_RELEASE,
        last: u8::MAX,
    };

    pub const fn since(first: u8) -> Self {
        Self { first, ..Self::ALL }
    }

    pub const fn until(last: u8) -> Self {
        Self { last, ..Self::ALL }
    }

    pub const fn between(first: u8, last: u8) -> Self {
        Self { first, last }
    }

    pub const fn contains(self, release: u8) -> bool {
        self.first <= release && release <= self.last
    }

    /// The one among them that is nearest to `release`.
    pub fn nearest_to(self, release: u8) -> u8 {
        release.min(self.last).max(self.first)
    }

    /// The releases that both have. If there is none, `first` is above `last`.
    pub fn and(self, other: Self) -> Self {
        Self {
            first: self.first.max(other.first),
            last: self.last.min(other.last),
        }
    }

    /// The releases that all of `ranges` have.
    pub fn common(ranges: impl IntoIterator<Item = Self>) -> Self {
        ranges.into_iter().fold(Self::ALL, Self::and)
    }
}

// Short forms for the rows of the tables.
pub(super) const ALL: Releases = Releases::ALL;

pub(super) const fn since(first: u8) -> Releases {
    Releases::since(first)
}

pub(super) const fn until(last: u8) -> Releases {
    Releases::until(last)
}
