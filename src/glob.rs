//! Shell-style patterns over symbol names.

use crate::collections::HashMap;

/// Several patterns. Plain names are looked up, so a file of thousands costs no more than one.
pub struct Globs<'a> {
    exact: HashMap<&'a [u8], Vec<usize>>,
    wild: Vec<(usize, &'a [u8])>,
}

impl<'a> Globs<'a> {
    pub fn new(patterns: &'a [String]) -> Self {
        let mut globs = Self { exact: HashMap::default(), wild: Vec::new() };
        for (position, pattern) in patterns.iter().enumerate() {
            // Any pattern also stands for itself, since a name may hold brackets.
            globs.exact.entry(pattern.as_bytes()).or_default().push(position);
            if pattern.contains(['*', '?', '[']) {
                globs.wild.push((position, pattern.as_bytes()));
            }
        }
        globs
    }

    /// The positions of the patterns that match `name`. Nothing matches an unnamed symbol.
    pub fn matching(&self, name: &[u8]) -> impl Iterator<Item = usize> {
        let patterns = if name.is_empty() { &[][..] } else { &self.wild };
        let exact = if self.exact.is_empty() || name.is_empty() { None } else { self.exact.get(name) };
        let wild = patterns.iter().filter(|(_, pattern)| matches(pattern, name)).map(|(position, _)| position);
        exact.into_iter().flatten().chain(wild).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    pub fn is_match(&self, name: &[u8]) -> bool {
        self.matching(name).next().is_some()
    }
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
        let Some((&byte, rest_of_name)) = name.split_first() else { return pattern.is_empty() };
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
    let class_end = || rest.iter().skip(1).position(|&found| found == b']').map(|position| position + 1);
    let Some(end) = (first == b'[').then(class_end).flatten() else {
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
            assert_eq!(super::matches(pattern.as_bytes(), name.as_bytes()), expected, "{pattern} {name}");
        }
    }
}
