//! Errors, and the places that they point at.

use std::fmt;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not LLVM IR, or names something that it does not define.
    Syntax,
    /// Bitcode is damaged, or has something that llpost does not know.
    Bitcode,
    /// The input is another known format, such as SPIR-V or PTX, or a container that is damaged or holds no IR.
    Format,
    /// The input is too large or nests too deeply.
    Limit,
    /// An option or an argument does not fit the module, or is malformed.
    Argument,
    /// The modules cannot be linked.
    Link,
    /// Live code needs something that llpost does not do.
    Unsupported,
    /// The input could not be read.
    Io,
    /// The module is well spelled, but LLVM would refuse it: see [`Module::verify`](crate::Module::verify).
    Invalid,
}

/// A place in an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name that the input was given.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1. It is 1 if `excerpt` is empty, for then only the line is known.
    pub column: u32,
    /// The text around the place: its line, cut short if long. Empty if the text is no longer at hand.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub highlight: std::ops::Range<usize>,
}

impl Location {
    /// The start of a line whose text is not at hand.
    pub(crate) fn of_line(file: &str, line: u32) -> Self {
        Self {
            file: file.to_owned(),
            line,
            column: 1,
            excerpt: String::new(),
            highlight: 0..0,
        }
    }

    /// The place of the bytes `span` in `text`.
    pub(crate) fn of_span(file: &str, text: &[u8], span: std::ops::Range<usize>) -> Self {
        const CONTEXT: usize = 60;
        let line_start = memchr::memrchr(b'\n', &text[..span.start]).map_or(0, |newline| newline + 1);
        let line_end = memchr::memchr2(b'\n', b'\r', &text[span.start..]).map_or(text.len(), |end| span.start + end);
        let from = span.start.saturating_sub(CONTEXT).max(line_start);
        let end = span.end.min(line_end).min(span.start + CONTEXT);
        let to = (end + CONTEXT).min(line_end);

        // Control characters would garble a terminal.
        let shown = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(|c: char| c.is_control(), " ");
        let ellipsis = |cut: bool| if cut { "..." } else { "" };
        let before = format!("{}{}", ellipsis(from > line_start), shown(&text[from..span.start]));
        let culprit = shown(&text[span.start..end]);
        let is_continuation = |byte: u8| byte & 0xC0 == 0x80;
        Self {
            file: file.to_owned(),
            line: memchr::memchr_iter(b'\n', &text[..line_start]).count() as u32 + 1,
            column: text[line_start..span.start]
                .iter()
                .filter(|&&byte| !is_continuation(byte))
                .count() as u32
                + 1,
            highlight: before.len()..before.len() + culprit.len(),
            excerpt: format!("{before}{culprit}{}{}", shown(&text[end..to]), ellipsis(to < line_end)),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(self.file.clone()), self.line, self.column)
    }
}

/// Why a call failed. It displays as `file:line:column: message`, without the place if it has none.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{message}", location.as_ref().map_or(String::new(), |place| format!("{place}: ")))]
pub struct Error {
    kind: ErrorKind,
    message: String,
    location: Option<Box<Location>>,
    option: Option<&'static str>,
    related: Option<Box<(String, Location)>>,
    later: Vec<Error>,
}

/// The largest input, so that an offset fits 32 bits with room to spare.
pub(crate) const MAX_INPUT_BYTES: usize = 2 << 30;

/// The most faults that one error holds.
pub(crate) const MOST_FAULTS: usize = 20;

impl Error {
    /// An error without a place, such as a pass of your own returns.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = printable(message.into());
        Self {
            kind,
            message,
            location: None,
            option: None,
            related: None,
            later: Vec::new(),
        }
    }

    /// Adds a list to the message, with a line for each item.
    pub(crate) fn listing(mut self, items: impl IntoIterator<Item = String>) -> Self {
        for item in items {
            self.message.push_str("\n  ");
            self.message.push_str(&printable(item));
        }
        self
    }

    pub(crate) fn at(self, location: Location) -> Self {
        Self {
            location: Some(Box::new(location)),
            ..self
        }
    }

    pub(crate) fn about(self, option: &'static str) -> Self {
        Self {
            option: Some(option),
            ..self
        }
    }

    /// The field of [`Options`](crate::Options) whose value is at fault, if one is. The first thing that the message
    /// quotes is that value.
    pub fn option(&self) -> Option<&'static str> {
        self.option
    }

    pub(crate) fn too_large(file: &str) -> Self {
        Self::new(ErrorKind::Limit, format!("{file} is larger than the limit of 2 GiB"))
    }

    pub(crate) fn related_to(self, note: &str, location: Location) -> Self {
        Self {
            related: Some(Box::new((printable(note.to_owned()), location))),
            ..self
        }
    }

    /// One error that holds the first of `faults`, or success if there are none.
    pub(crate) fn gather(faults: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut faults = faults.into_iter().take(MOST_FAULTS);
        faults.next().map_or(Ok(()), |first| {
            Err(Self {
                later: faults.collect(),
                ..first
            })
        })
    }

    /// This fault, and then the others that were found in the same run: at most 20 in all.
    pub fn faults(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.later)
    }

    /// The other place that is involved, such as a definition, with a note on what is there.
    pub fn related(&self) -> Option<(&str, &Location)> {
        self.related
            .as_deref()
            .map(|(note, location)| (note.as_str(), location))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, without the place. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where in an input the fault is, if it has a place.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_deref()
    }
}

/// Spells control characters as IR does, such as `\0A`. Messages quote the input's names, which could otherwise break a
/// line or give orders to a terminal.
pub(crate) fn printable(text: String) -> String {
    if !text.contains(char::is_control) {
        return text;
    }
    let mut spelled = String::new();
    for character in text.chars() {
        if character.is_control() {
            spelled.push_str(&format!("\\{:02X}", u32::from(character)));
        } else {
            spelled.push(character);
        }
    }
    spelled
}

/// `; did you mean ...?` with the candidates that are nearest to `wanted`, or nothing if none is near.
pub(crate) fn suggestion(wanted: &str, candidates: impl IntoIterator<Item = String>) -> String {
    let closeness = |candidate: &str| {
        // A mangled name holds the name that the user knows.
        let contained = wanted.len() > 2 && candidate.to_lowercase().contains(&wanted.to_lowercase());
        let comparable = candidate.len().abs_diff(wanted.len()) <= wanted.len();
        let similarity = if comparable {
            strsim::normalized_damerau_levenshtein(wanted, candidate)
        } else {
            0.0
        };
        if contained { similarity.max(0.6) } else { similarity }
    };
    let mut near: Vec<(f64, String)> = candidates.into_iter().map(|name| (closeness(&name), name)).collect();
    near.retain(|(closeness, _)| *closeness >= 0.5);
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let names: Vec<String> = near.iter().take(3).map(|(_, name)| format!("`{name}`")).collect();
    if names.is_empty() {
        String::new()
    } else {
        format!("; did you mean {}?", names.join(" or "))
    }
}
