//! Which releases have which intrinsics.

use std::sync::LazyLock;

use crate::collections::HashMap;
use crate::dialect::table::Span;
use crate::ir::NEWEST_RELEASE;

/// These were gone before LLVM 7, and every release rewrites them when it reads them. Only libNVVM has them still.
const RETIRED: [&str; 2] = ["nvvm.abs.i", "nvvm.abs.ll"];

static SPANS: LazyLock<HashMap<&str, Span>> = LazyLock::new(|| {
    let mut spans: HashMap<&str, Span> = RETIRED.into_iter().map(|name| (name, Span::ALL)).collect();
    for line in include_str!("releases.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split(' ');
        let [first, last] = [(); 2].map(|()| words.next().and_then(|word| word.parse().ok()).expect("a release"));
        let span = Span { first, last: if last == NEWEST_RELEASE { u8::MAX } else { last } };
        spans.extend(words.map(|name| (name, span)));
    }
    spans
});

/// The longest listed name that `name` is or continues, and its releases. Both names lack `llvm.`.
pub fn find(name: &str) -> Option<(&'static str, Span)> {
    const LONGEST: usize = 128;
    let mut ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]).rev().filter(|&end| end <= LONGEST);
    ends.find_map(|end| SPANS.get_key_value(&name[..end])).map(|(&listed, &span)| (listed, span))
}
