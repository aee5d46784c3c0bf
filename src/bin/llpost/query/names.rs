//! Names as people read and type them.

use std::borrow::Cow;
use std::fmt;

use llpost::{Module, Symbol, SymbolKind, glob_matches};
use serde_json::{Value, json};

use crate::console::Failure;

#[derive(Clone, Copy)]
pub struct Names {
    pub demangles: bool,
}

impl Names {
    /// A symbol's name for display.
    pub fn show(self, symbol: Symbol) -> String {
        printable(&self.demangled(symbol).unwrap_or_else(|| symbol.name()))
    }

    fn demangled(self, symbol: Symbol) -> Option<String> {
        self.demangles.then(|| demangle(symbol, true)).flatten()
    }

    /// A JSON object that starts with the symbol's names, and goes on with the fields of `rest`.
    pub fn json(self, symbol: Symbol, rest: Value) -> Value {
        crate::json::joined(
            json!({ "name": symbol.name(), "demangled": self.demangled(symbol) }),
            rest,
        )
    }
}

/// Control characters would move a terminal's cursor, and XML has no way to hold them.
pub fn printable(name: &str) -> String {
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    name.chars()
        .map(|c| {
            if is_unprintable(c) {
                format!("\\{:02X}", u32::from(c))
            } else {
                c.to_string()
            }
        })
        .collect()
}

fn demangle(symbol: Symbol, with_signature: bool) -> Option<String> {
    let readable = demangle_name(std::str::from_utf8(symbol.name_bytes()).ok()?, with_signature)?;
    match readable.strip_prefix(TYPE_NAME) {
        Some(of_kernel) if symbol.kind() == SymbolKind::Function => Some(of_kernel.to_owned()),
        _ => Some(readable),
    }
}

/// A SYCL kernel is called after the type that names it, in the form that a type's name has in C++.
const TYPE_NAME: &str = "typeinfo name for ";

/// The ways to write a mangled name demangled: with and without parameters, and without template arguments.
pub fn spellings(mangled: &str) -> Vec<String> {
    let mut all = Vec::new();
    for readable in [true, false]
        .into_iter()
        .filter_map(|with_signature| demangle_name(mangled, with_signature))
    {
        let bare = readable.strip_prefix(TYPE_NAME).unwrap_or(&readable);
        all.extend([bare.to_owned(), without_templates(bare, 0).replace("<…>", "")]);
        all.push(readable);
    }
    all
}

/// Whether `short` is `whole` with a `…` in place of some of its parts.
fn is_shortened_from(short: &str, whole: &str) -> bool {
    glob_for_shortened(short).is_some_and(|glob| glob_matches(&glob, whole))
}

/// What the whole of a name matches, if `short` has a `…`.
pub fn glob_for_shortened(short: &str) -> Option<String> {
    let as_glob = |c: char| match c {
        '…' => "*".to_owned(),
        '*' | '?' | '[' => format!("[{c}]"),
        _ => c.to_string(),
    };
    short.contains('…').then(|| short.chars().map(as_glob).collect())
}

fn demangle_name(name: &str, with_signature: bool) -> Option<String> {
    // Rust's older scheme is also valid C++, but has a hash at its end.
    let is_rust = name.starts_with("_R")
        || name
            .rsplit_once("17h")
            .is_some_and(|(_, hash)| hash.as_bytes().get(16) == Some(&b'E'));
    if let Some(rust) = is_rust.then(|| rustc_demangle::try_demangle(name).ok()).flatten() {
        return Some(format!("{rust:#}"));
    }
    if !name.starts_with("_Z") {
        return None;
    }
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    let options = if with_signature { options } else { options.no_params() };
    let mut readable = Bounded(String::new());
    cpp_demangle::Symbol::new(name)
        .ok()?
        .structured_demangle(&mut readable, &options)
        .ok()?;
    Some(readable.0)
}

/// Text that refuses to grow huge. A mangled name refers back to its own parts, so each few bytes can double it.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST: usize = 64 << 10;
        if self.0.len() + text.len() > LONGEST {
            Err(fmt::Error)
        } else {
            self.0.write_str(text)
        }
    }
}

/// Those of `names` that [`find`] could give for `wanted`.
pub fn candidates<'a>(names: &'a [Cow<[u8]>], wanted: &str) -> Vec<&'a [u8]> {
    let bare = wanted.strip_prefix('@').unwrap_or(wanted);
    let all = || names.iter().map(|name| &**name);
    let exact: Vec<&[u8]> = all()
        .filter(|&name| name == wanted.as_bytes() || name == bare.as_bytes())
        .collect();
    if !exact.is_empty() {
        return exact;
    }
    let words = spelled_out_words(bare);
    let fits = |name: &str| name == bare || glob_matches(bare, name) || is_shortened_from(bare, name);
    let may_be_meant = |name: &&[u8]| {
        let mangled = String::from_utf8_lossy(name);
        fits(&mangled)
            || without_templates(&mangled, 0).replace("<…>", "") == bare
            || words.iter().all(|word| mangled.contains(word)) && spellings(&mangled).iter().any(|it| fits(it))
    };
    all().filter(may_be_meant).collect()
}

/// The symbols that the user means: by mangled name, by demangled name with or without parameters, or by a glob of either.
pub fn find<'a>(module: &'a Module, wanted: &str) -> Result<Vec<Symbol<'a>>, Failure> {
    if let Some(exact) = module
        .symbol(wanted)
        .or_else(|| module.symbol(wanted.strip_prefix('@')?))
    {
        return Ok(vec![exact]);
    }
    let wanted = wanted.strip_prefix('@').unwrap_or(wanted);
    let words = spelled_out_words(wanted);
    let names = |symbol: Symbol| {
        let mangled = symbol.name();
        // Demangling every name of a C++ module takes seconds.
        let may_match = words.iter().all(|word| mangled.contains(word));
        let mut names = Vec::new();
        if may_match {
            names.extend([true, false].into_iter().filter_map(|whole| demangle(symbol, whole)));
        }
        names.push(mangled);
        names
    };
    let candidates: Vec<(Symbol, Vec<String>)> = module.symbols().map(|symbol| (symbol, names(symbol))).collect();
    // A demangled name may hold a `*` of its own, so the exact reading comes first.
    let tests: [&dyn Fn(&str) -> bool; 3] = [&|name| name == wanted, &|name| glob_matches(wanted, name), &|name| {
        without_templates(name, 0).replace("<…>", "") == wanted || is_shortened_from(wanted, name)
    }];
    let matching = |test: &&dyn Fn(&str) -> bool| {
        let found: Vec<Symbol> = candidates
            .iter()
            .filter(|(_, names)| names.iter().any(|name| test(name)))
            .map(|(symbol, _)| *symbol)
            .collect();
        (!found.is_empty()).then_some(found)
    };
    tests
        .iter()
        .find_map(matching)
        .ok_or_else(|| Failure::Message(format!("no symbol matches `{wanted}`{}", near(&candidates, wanted))))
}

/// The words of a demangled name that its mangled form must hold to the letter.
pub fn spelled_out_words(wanted: &str) -> Vec<&str> {
    const ENCODED: &str = "std allocator basic_string basic_istream basic_ostream basic_iostream char_traits operator new delete \
        const volatile restrict void bool wchar_t char8_t char16_t char32_t unsigned signed short int long __int128 float \
        double half _Float16 __float128 __vector true false auto decltype nullptr_t sizeof noexcept lambda unnamed type \
        anonymous namespace abi clone vtable VTT typeinfo name for guard variable virtual non thunk construction TLS \
        wrapper init function reference temporary closure shim impl as dyn mut str usize isize i8 i16 i32 i64 i128 u8 u16 \
        u32 u64 u128 f32 f64 complex imaginary";
    if wanted.contains('[') {
        return Vec::new();
    }
    let words = wanted.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words
        .filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()) && !ENCODED.contains(word))
        .collect()
}

fn near(candidates: &[(Symbol, Vec<String>)], wanted: &str) -> String {
    let closeness = |symbol: Symbol, name: &str| match name.len() {
        _ if name.contains(wanted) => 1.0 - 1e-6 * name.len() as f64,
        length if length <= 2 * wanted.len() + 8 => {
            let readable = demangle(symbol, false);
            strsim::normalized_damerau_levenshtein(wanted, readable.as_deref().unwrap_or(name))
        }
        _ => 0.0,
    };
    let best = candidates
        .iter()
        .flat_map(|(symbol, names)| names.iter().map(move |name| (closeness(*symbol, name), *symbol)));
    let best = best
        .filter(|(closeness, _)| *closeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(String::new(), |(_, symbol)| {
        format!(
            "; did you mean `{}`?",
            shorten(&Names { demangles: true }.show(symbol), 120)
        )
    })
}

/// A name in at most `width` characters. Template arguments say the least, the innermost first; then parameters; then
/// scopes. The function's own name is cut only if it is too long by itself.
pub fn shorten(name: &str, width: usize) -> String {
    let length = |name: &str| name.chars().count();
    if length(name) <= width {
        return name.to_owned();
    }
    let mut short = String::new();
    for depth in (0..4).rev() {
        short = without_templates(name, depth);
        if length(&short) <= width {
            return short;
        }
    }
    let (scopes, own, rest) = split_at_own_name(&short);
    let brief_rest = match rest {
        "" | "()" => rest,
        _ if !rest.ends_with(')') => "…",
        _ if rest.starts_with("<…>(") => "<…>(…)",
        _ if rest.starts_with('(') => "(…)",
        _ => "…",
    };
    let ending = format!("{own}{brief_rest}");
    if length(scopes) + length(&ending) <= width {
        return format!("{scopes}{ending}");
    }
    if length(&ending) < width {
        return scopes
            .chars()
            .take(width - length(&ending) - 1)
            .chain(['…'])
            .chain(ending.chars())
            .collect();
    }
    let bare = format!(
        "{}{own}{}",
        if scopes.is_empty() { "" } else { "…" },
        if rest.is_empty() { "" } else { "…" }
    );
    let characters: Vec<char> = bare.chars().collect();
    if characters.len() <= width {
        return bare;
    }
    let (head, tail) = (width / 3, width.saturating_sub(width / 3 + 1));
    characters[..head]
        .iter()
        .chain(&['…'])
        .chain(&characters[characters.len() - tail..])
        .collect()
}

/// The scopes of a demangled name, its own name, and what follows that: tags, template arguments and parameters.
fn split_at_own_name(name: &str) -> (&str, &str, &str) {
    let (mut start, mut depth) = (0, 0usize);
    for (at, c) in name.char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ':' if depth == 0 && name[..at].ends_with(':') => start = at + 1,
            _ => {}
        }
    }
    let (scopes, last) = name.split_at(start);
    // These brackets are part of the name.
    let skipped = ["operator()", "operator[]"]
        .into_iter()
        .find(|word| last.starts_with(word))
        .map_or(0, str::len);
    let ends = ["(", "[", "<…"].into_iter().filter_map(|end| last[skipped..].find(end));
    let (own, rest) = last.split_at(ends.min().map_or(last.len(), |end| skipped + end));
    (scopes, own, rest)
}

/// A name with the template arguments that lie deeper than `kept` levels left out.
fn without_templates(name: &str, kept: usize) -> String {
    let (mut short, mut depth) = (String::new(), 0);
    for (at, c) in name.char_indices() {
        let is_operator = || name[..at].trim_end_matches(['<', '>', '-', '=']).ends_with("operator");
        match c {
            '<' if !is_operator() => {
                short.push_str(if depth < kept {
                    "<"
                } else if depth == kept {
                    "<…"
                } else {
                    ""
                });
                depth += 1;
                continue;
            }
            '>' if depth > 0 && !is_operator() => depth -= 1,
            _ => {}
        }
        short.extend((depth <= kept).then_some(c));
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_drops_inner_template_arguments_first() {
        let name = "std::map<Key<1>, std::vector<Key<1>>>::operator<(int)";
        assert_eq!(shorten(name, 60), name);
        assert_eq!(shorten(name, 50), "std::map<Key<…>, std::vector<…>>::operator<(int)");
        assert_eq!(shorten(name, 30), "std::map<…>::operator<(int)");
        assert_eq!(shorten(name, 25), "std::map<…>::operator<(…)");
        assert_eq!(shorten(name, 16), "std…operator<(…)");
        assert_eq!(shorten(name, 12), "…operator<…");
    }

    #[test]
    fn a_shortened_name_keeps_the_functions_own_and_still_finds_it() {
        let names = [
            "some::long_scope::describe[abi:cxx11]<std::vector<int>>(std::vector<int> const&)",
            "some::long_scope::describe(void (*)(int, long_scope::thing), int) const",
            "run(int)::{lambda(long_scope::thing)#1}::Local::describe<int>() [clone .cold]",
        ];
        for name in names {
            for width in 10..name.len() {
                let short = shorten(name, width);
                assert!(
                    short.chars().count() <= width && short.contains("describe"),
                    "{width}: {short}"
                );
                assert!(is_shortened_from(&short, name), "{short}");
            }
        }
    }
}
