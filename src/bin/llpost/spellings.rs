//! Lets `--entry`, `--keep` and `--copy-variable` take names as `size` and `why` show them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use llpost::{Globs, Options, Source};

use crate::query::names::{self, spelled_out_words};

/// Replaces each entry and each pattern that fits no symbol's own name by the symbols that it is a demangled name of.
/// What fits neither way stays, for the library to report.
pub fn resolve(options: &mut Options, sources: &[&Source]) {
    let patterns = || options.keep.iter().chain(&options.copied_variables);
    if patterns().next().is_none() && options.entries.is_empty() {
        return;
    }
    let all: Vec<_> = sources.iter().flat_map(|source| source.symbol_names(options)).collect();
    // Wishes are mostly few, and comparing a long name with them is cheaper than hashing it.
    let mut open: BTreeSet<&[u8]> = patterns().chain(&options.entries).map(String::as_bytes).collect();
    for name in &all {
        open.remove(&**name);
    }
    let wildcards: Vec<String> = patterns().filter(|pattern| is_glob(pattern)).cloned().collect();
    let globs = Globs::new(&wildcards);
    for position in all.iter().flat_map(|name| globs.matching(name)) {
        open.remove(wildcards[position].as_bytes());
    }
    if open.is_empty() {
        return;
    }
    let open: HashSet<String> = open
        .into_iter()
        .map(|name| String::from_utf8_lossy(name).into_owned())
        .collect();
    let spellings = Spellings::new(all.iter().filter_map(|name| std::str::from_utf8(name).ok()), &open);
    for (list, takes_globs) in [
        (&mut options.keep, true),
        (&mut options.copied_variables, true),
        (&mut options.entries, false),
    ] {
        let wishes = std::mem::take(list);
        let meanings = spellings.find(&wishes, |wanted| open.contains(wanted), takes_globs);
        for (wanted, found) in wishes.into_iter().zip(meanings) {
            if found.is_empty() {
                list.push(wanted);
            }
            list.extend(found.into_iter().map(String::from));
        }
    }
}

fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '['])
}

/// Mangled names, by each way to write them demangled.
struct Spellings<'a>(BTreeMap<String, Vec<&'a str>>);

impl<'a> Spellings<'a> {
    fn new(mangled_names: impl Iterator<Item = &'a str>, wanted: &HashSet<String>) -> Self {
        // Demangling every name of a C++ module takes seconds, but so would sifting them for thousands of wishes.
        const MOST_SIFTED: usize = 64;
        let words: Vec<Vec<&str>> = wanted.iter().map(|name| spelled_out_words(name)).collect();
        let mut spellings: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for mangled in mangled_names {
            if words.len() > MOST_SIFTED
                || words
                    .iter()
                    .any(|words| words.iter().all(|word| mangled.contains(word)))
            {
                for spelling in names::spellings(mangled) {
                    spellings.entry(spelling).or_default().push(mangled);
                }
            }
        }
        Self(spellings)
    }

    /// The mangled names that each of `wishes` stands for, if `is_open` picks it.
    fn find(&self, wishes: &[String], is_open: impl Fn(&str) -> bool, takes_globs: bool) -> Vec<Vec<&'a str>> {
        let (mut found, mut patterns, mut owners) = (vec![Vec::new(); wishes.len()], Vec::new(), Vec::new());
        for (position, wanted) in wishes.iter().enumerate().filter(|(_, wanted)| is_open(wanted)) {
            // A demangled name may hold a `*` of its own, so the exact reading comes first.
            if let Some(exact) = self.0.get(wanted) {
                found[position].extend(exact);
                continue;
            }
            patterns.extend(names::glob_for_shortened(wanted));
            if takes_globs && is_glob(wanted) {
                patterns.push(wanted.clone());
            }
            owners.resize(patterns.len(), position);
        }
        let globs = Globs::new(&patterns);
        for (spelling, mangled) in &self.0 {
            for pattern in globs.matching(spelling.as_bytes()) {
                found[owners[pattern]].extend(mangled);
            }
        }
        for names in &mut found {
            names.sort_unstable();
            names.dedup();
        }
        found
    }
}
