//! Looks for many strings in one pass over a text.

use aho_corasick::AhoCorasick;

pub struct Sieve(AhoCorasick);

impl Sieve {
    /// `None` if `needles` hold more text than the automaton can number.
    pub fn new(needles: &[&[u8]]) -> Option<Self> {
        // The builder sorts its states in quadratic time if nearly all of them end a needle, as with `f1`, `f10` and
        // `f100`. A long needle in front gives it enough states that end none.
        let padding = vec![0xFF; needles.len() + 1];
        let padded = [&[padding.as_slice()], needles].concat();
        AhoCorasick::new(padded).ok().map(Self)
    }

    /// The position among the needles of each one that `text` holds, once for each place.
    pub fn found_in(&self, text: &[u8]) -> impl Iterator<Item = usize> {
        self.0
            .find_overlapping_iter(text)
            .filter_map(|hit| hit.pattern().as_usize().checked_sub(1))
    }

    /// False only if `text` holds no needle. It is true of the padding too.
    pub fn may_find_in(&self, text: &[u8]) -> bool {
        self.0.is_match(text)
    }
}

#[cfg(test)]
mod tests {
    use super::Sieve;

    #[test]
    fn needles_keep_their_positions_and_the_padding_is_none_of_them() {
        let sieve = Sieve::new(&[b"f1", b"f10", b"\xFF\xFE"]).unwrap();
        let found = |text: &[u8]| sieve.found_in(text).collect::<Vec<_>>();
        assert_eq!(found(b"@f100"), [0, 1]);
        assert_eq!(found(b"\xFF\xFF\xFF\xFF\xFF\xFE"), [2]);
        assert!(found(b"f2").is_empty());
        assert!(sieve.may_find_in(b"@f1") && !sieve.may_find_in(b"@f2"));
    }
}
