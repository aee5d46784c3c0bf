//! Names as people read and type them.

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
        crate::json::joined(json!({ "name": symbol.name(), "demangled": self.demangled(symbol) }), rest)
    }
}

/// Control characters would move a terminal's cursor, and XML has no way to hold them.
pub fn printable(name: &str) -> String {
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    name.chars().map(|c| if is_unprintable(c) { format!("\\{:02X}", u32::from(c)) } else { c.to_string() }).collect()
}

fn demangle(symbol: Symbol, with_signature: bool) -> Option<String> {
    let name = std::str::from_utf8(symbol.name_bytes()).ok()?;
    // Rust's older scheme is also valid C++, but has a hash at its end.
    let is_rust = name.starts_with("_R")
        || name.rsplit_once("17h").is_some_and(|(_, hash)| hash.as_bytes().get(16) == Some(&b'E'));
    if let Some(rust) = is_rust.then(|| rustc_demangle::try_demangle(name).ok()).flatten() {
        return Some(format!("{rust:#}"));
    }
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    let options = if with_signature { options } else { options.no_params() };
    let mut readable = Bounded(String::new());
    let parsed = cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"))?;
    parsed.structured_demangle(&mut readable, &options).ok()?;
    let Bounded(readable) = readable;
    // A SYCL kernel is called after the type that names it, in the form that a type's name has in C++.
    let of_kernel = readable.strip_prefix("typeinfo name for ").filter(|_| symbol.kind() == SymbolKind::Function);
    Some(of_kernel.unwrap_or(&readable).to_owned())
}

/// Text that refuses to grow huge. A mangled name refers back to its own parts, so each few bytes can double it.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST: usize = 64 << 10;
        if self.0.len() + text.len() > LONGEST { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

/// The symbols that the user means: by mangled name, by demangled name with or without parameters, or by a glob of either.
pub fn find<'a>(module: &'a Module, wanted: &str) -> Result<Vec<Symbol<'a>>, Failure> {
    if let Some(exact) = module.symbol(wanted).or_else(|| module.symbol(wanted.strip_prefix('@')?)) {
        return Ok(vec![exact]);
    }
    let wanted = wanted.strip_prefix('@').unwrap_or(wanted);
    let words = spelled_out_words(wanted);
    let names = |symbol: Symbol| {
        let mangled = symbol.name();
        // Demangling every name of a C++ module takes seconds.
        let may_match = words.iter().all(|word| mangled.contains(word));
        let demangled: Vec<String> =
            [true, false].into_iter().filter(|_| may_match).filter_map(|whole| demangle(symbol, whole)).collect();
        [demangled, vec![mangled]].concat()
    };
    let candidates: Vec<(Symbol, Vec<String>)> = module.symbols().map(|symbol| (symbol, names(symbol))).collect();
    // A demangled name may hold a `*` of its own, so the exact reading comes first.
    let tests: [&dyn Fn(&str) -> bool; 3] = [&|name| name == wanted, &|name| glob_matches(wanted, name), &|name| {
        without_templates(name, 0).replace("<…>", "") == wanted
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
fn spelled_out_words(wanted: &str) -> Vec<&str> {
    const ENCODED: &str = "std allocator basic_string basic_istream basic_ostream basic_iostream char_traits operator new delete \
        const volatile restrict void bool wchar_t char8_t char16_t char32_t unsigned signed short int long __int128 float \
        double half _Float16 __float128 __vector true false auto decltype nullptr_t sizeof noexcept lambda unnamed type \
        anonymous namespace abi clone vtable VTT typeinfo name for guard variable virtual non thunk construction TLS \
        wrapper init function reference temporary closure shim impl as dyn mut str usize isize i8 i16 i32 i64 i128 u8 u16 \
        u32 u64 u128 f32 f64 complex imaginary";
    let words = wanted.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|_| !wanted.contains('['));
    words.filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()) && !ENCODED.contains(word)).collect()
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
    let best =
        candidates.iter().flat_map(|(symbol, names)| names.iter().map(move |name| (closeness(*symbol, name), *symbol)));
    let best = best.filter(|(closeness, _)| *closeness >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(String::new(), |(_, symbol)| {
        format!("; did you mean `{}`?", shorten(&Names { demangles: true }.show(symbol), 120))
    })
}

/// A name in at most `width` characters. Template arguments say the least, the innermost first; then parameters.
pub fn shorten(name: &str, width: usize) -> String {
    let fits = |name: &str| name.chars().count() <= width;
    if fits(name) {
        return name.to_owned();
    }
    let mut attempts = (0..4).rev().map(|depth| without_templates(name, depth));
    attempts.find(|attempt| fits(attempt)).unwrap_or_else(|| {
        let mut short = without_templates(name, 0);
        if let Some(open) =
            short.rfind('(').filter(|&open| !short[open..].starts_with("()") && !short[open..].contains(")::"))
        {
            short.replace_range(open.., "(…)");
        }
        // The last part of a qualified name says the most.
        let characters: Vec<char> = short.chars().collect();
        let (head, tail) = (width / 3, width.saturating_sub(width / 3 + 1));
        if fits(&short) {
            short
        } else {
            characters[..head].iter().chain(&['…']).chain(&characters[characters.len() - tail..]).collect()
        }
    })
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
        assert_eq!(shorten(name, 12), "std:…tor<(…)");
    }
}
