//! Shell-style patterns over symbol names.

use std::fmt;

use crate::collections::HashMap;
use crate::sieve::Sieve;

/// Globs of the kind that [`Options::keep`](crate::Options::keep) takes, ready to be tried on many names.
///
/// Plain names are looked up, and a wildcard is only tried on the names that hold its rarest plain part. So thousands
/// of globs cost little more than one.
pub struct Globs<'a> {
    patterns: &'a [String],
    exact: HashMap<&'a [u8], Vec<usize>>,
    /// The wildcards that are tried on every name.
    unsifted: Vec<usize>,
    /// Finds the plain parts of the others.
    sieve: Option<Sieve>,
    /// For each of those parts, the wildcards that need it.
    sifted: Vec<Vec<usize>>,
}

impl<'a> Globs<'a> {
    /// Prepares `patterns`.
    pub fn new(patterns: &'a [String]) -> Self {
        const FEW: usize = 8;
        let (exact, unsifted, sifted) = Default::default();
        let mut globs = Self {
            patterns,
            exact,
            unsifted,
            sieve: None,
            sifted,
        };
        for (position, pattern) in patterns.iter().enumerate() {
            // Any pattern also stands for itself, since a name may hold brackets.
            globs.exact.entry(pattern.as_bytes()).or_default().push(position);
            if pattern.contains(['*', '?', '[']) {
                globs.unsifted.push(position);
            }
        }
        if globs.unsifted.len() > FEW {
            globs.make_sieve();
        }
        globs
    }

    fn make_sieve(&mut self) {
        let parts_of = |position: usize| plain_parts(self.patterns[position].as_bytes());
        let mut frequency: HashMap<&[u8], usize> = HashMap::default();
        for part in self.unsifted.iter().flat_map(|&position| parts_of(position)) {
            *frequency.entry(part).or_default() += 1;
        }
        let (mut by_part, mut without_part) =
            (crate::collections::IndexMap::<&[u8], Vec<usize>>::default(), Vec::new());
        for &position in &self.unsifted {
            match parts_of(position)
                .into_iter()
                .min_by_key(|part| (frequency[part], std::cmp::Reverse(part.len())))
            {
                Some(part) => by_part.entry(part).or_default().push(position),
                None => without_part.push(position),
            }
        }
        let parts: Vec<&[u8]> = by_part.keys().copied().collect();
        // Without a sieve, every wildcard is tried.
        if let Some(sieve) = Sieve::new(&parts) {
            (self.sieve, self.sifted, self.unsifted) = (Some(sieve), by_part.into_values().collect(), without_part);
        }
    }

    /// The positions of the patterns that match `name`, in order. Nothing matches an empty name.
    pub fn matching(&self, name: &[u8]) -> Vec<usize> {
        if name.is_empty() || self.is_empty() {
            return Vec::new();
        }
        let mut parts: Vec<usize> = self.sieve.iter().flat_map(|sieve| sieve.found_in(name)).collect();
        parts.sort_unstable();
        parts.dedup();
        let mut found = self.exact.get(name).cloned().unwrap_or_default();
        for &position in parts.iter().flat_map(|&part| &self.sifted[part]).chain(&self.unsifted) {
            if matches(self.patterns[position].as_bytes(), name) {
                found.push(position);
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub(crate) fn is_match(&self, name: &[u8]) -> bool {
        !self.matching(name).is_empty()
    }
}

impl fmt::Debug for Globs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Globs").field(&self.patterns).finish()
    }
}

/// The runs of a pattern that a name must hold to the letter.
fn plain_parts(mut pattern: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(length) = pattern.iter().position(|byte| b"*?[".contains(byte)) {
        parts.push(&pattern[..length]);
        let rest = &pattern[length + 1..];
        let class = if pattern[length] == b'[' { class_end(rest) } else { None };
        pattern = class.map_or(rest, |end| &rest[end + 1..]);
    }
    parts.push(pattern);
    parts.retain(|part| !part.is_empty());
    parts
}

/// Where the `]` is in what follows a `[`. Without one, the `[` is a plain byte.
fn class_end(rest: &[u8]) -> Option<usize> {
    rest.iter()
        .skip(1)
        .position(|&found| found == b']')
        .map(|position| position + 1)
}

pub fn matches(mut pattern: &[u8], mut name: &[u8]) -> bool {
    // Only the last star ever needs to take more, so one point to resume from is enough.
    let mut resume: Option<(&[u8], &[u8])> = None;
    loop {
        if let [b'*', rest @ ..] = pattern {
            pattern = rest;
            resume = Some((pattern, name));
            continue;
        }
        let Some((&byte, rest_of_name)) = name.split_first() else {
            return pattern.is_empty();
        };
        (pattern, name) = match (take_one(pattern, byte), resume) {
            (Some(rest), _) => (rest, rest_of_name),
            (None, Some((after_star, [_, taken @ ..]))) => *resume.insert((after_star, taken)),
            (None, _) => return false,
        };
    }
}

/// The rest of `pattern`, if its first element matches `byte`.
fn take_one(pattern: &[u8], byte: u8) -> Option<&[u8]> {
    let (&first, rest) = pattern.split_first()?;
    let Some(end) = (if first == b'[' { class_end(rest) } else { None }) else {
        return (first == b'?' || first == byte).then_some(rest);
    };
    let negated = matches!(rest[0], b'!' | b'^');
    let mut class = &rest[usize::from(negated)..end];
    let mut found = false;
    while let [low, b'-', high, more @ ..] | [low @ high, more @ ..] = class {
        found |= (*low..=*high).contains(&byte);
        class = more;
    }
    (found != negated).then_some(&rest[end + 1..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_sieve_loses_no_match() {
        let patterns = [
            "a*c", "*", "a?c", "k[0-3x]", "k[!0-3]", "k[", "*b*", "[]]k", "ab*bc", "*abc", "k*", "?", "k[a*]2",
        ]
        .map(String::from);
        let globs = super::Globs::new(&patterns);
        assert!(globs.sieve.is_some());
        for name in ["abc", "abcbc", "k2", "k[", "]k", "kx", "k", "k*2", "z", "abbc"] {
            let one_by_one = (0..patterns.len()).filter(|&at| super::matches(patterns[at].as_bytes(), name.as_bytes()));
            assert_eq!(
                globs.matching(name.as_bytes()),
                one_by_one.collect::<Vec<_>>(),
                "{name}"
            );
        }
    }
    #[test]
    fn patterns_match_whole_names() {
        let cases = [
            ("a*c", "abcbc", true),
            ("a*c", "abcb", false),
            ("*", "x", true),
            ("a?c", "abc", true),
            ("a?c", "ac", false),
            ("k[0-3x]", "k2", true),
            ("k[!0-3]", "k2", false),
            ("k[", "k[", true),
            ("b", "ab", false),
        ];
        for (pattern, name, expected) in cases {
            assert_eq!(
                super::matches(pattern.as_bytes(), name.as_bytes()),
                expected,
                "{pattern} {name}"
            );
        }
    }
}
