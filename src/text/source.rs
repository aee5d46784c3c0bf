//! An input's bytes, with their outline.

use std::borrow::Cow;
use std::io::Read;
use std::sync::OnceLock;

use super::fault::Faults;
use super::format;
use super::lexer::{Kind, Lexer, Token};
use super::names::Names;
use super::outline::Outline;
use super::scan::Scanner;
use super::select::ComdatMembers;
use crate::error::{Error, ErrorKind, Location, MAX_INPUT_BYTES};
use crate::reading::read_more;

type Bytes<'a> = Box<dyn AsRef<[u8]> + Send + Sync + 'a>;

/// Text that is not parsed. Its outline is made when a job first needs it, with that job's threads.
pub struct Text<'a> {
    pub name: String,
    bytes: Bytes<'a>,
    /// The length of the byte order mark.
    skipped: usize,
    scanned: OnceLock<(Scanner, Names)>,
    comdat_members: OnceLock<ComdatMembers>,
}

impl<'a> Text<'a> {
    /// Reads to the end, and outlines what has arrived while the rest is on its way.
    pub fn read(name: String, mut reader: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        let mut scanner = Scanner::default();
        loop {
            // The unsettled text is scanned again, so a huge item makes the steps grow.
            let unsettled = bytes.len() - scanner.settled();
            let has_more = read_more(&mut reader, &mut bytes, unsettled);
            if !has_more.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot read {name}: {cause}")))? {
                let text = Self::new(name, Box::new(bytes))?;
                if !scanner.items.is_empty() {
                    text.finish_scan(scanner, 1);
                }
                return Ok(text);
            }
            // Any byte order mark starts outside ASCII, and shifts the offsets.
            if bytes[0].is_ascii() {
                scanner.scan(&bytes, 1);
            }
        }
    }

    pub fn new(name: String, mut bytes: Bytes<'a>) -> Result<Self, Error> {
        let about_input = |error: Error| Error::new(error.kind(), format!("{name} {}", error.message()));
        let within_limit = |bytes: &[u8]| match bytes.len() {
            0..=MAX_INPUT_BYTES => Ok(()),
            _ => Err(Error::too_large(&name)),
        };
        let raw = (*bytes).as_ref();
        within_limit(raw)?;
        let skipped = match format::plain_text(raw).map_err(about_input)? {
            Cow::Borrowed(text) => raw.len() - text.len(),
            Cow::Owned(text) => {
                bytes = Box::new(text);
                0
            }
        };
        let text = &(*bytes).as_ref()[skipped..];
        within_limit(text)?;
        format::refuse_other_formats(text).map_err(about_input)?;
        Ok(Self {
            name,
            bytes,
            skipped,
            scanned: OnceLock::new(),
            comdat_members: OnceLock::new(),
        })
    }

    fn text(&self) -> &[u8] {
        &(*self.bytes).as_ref()[self.skipped..]
    }

    fn finish_scan(&self, mut scanner: Scanner, threads: usize) -> &(Scanner, Names) {
        self.scanned.get_or_init(|| {
            scanner.scan(self.text(), threads);
            let names = Names::new(self.text(), &scanner.items);
            (scanner, names)
        })
    }

    /// The outline, made with up to `threads` threads if there is none yet.
    pub fn scan(&self, threads: usize) -> Outline<'_> {
        let (scanner, names) = self.finish_scan(Scanner::default(), threads);
        Outline {
            text: self.text(),
            items: &scanner.items,
            names,
        }
    }

    /// The outline, for code that runs after [`Self::scan`].
    pub fn outline(&self) -> Outline<'_> {
        self.scan(1)
    }

    pub fn comdat_members(&self, threads: usize) -> &ComdatMembers {
        self.comdat_members
            .get_or_init(|| ComdatMembers::new(self.outline(), threads))
    }

    pub(super) fn errors(&self, faults: Faults) -> Vec<Error> {
        faults.into_errors(&self.name, self.text())
    }

    /// The place of `near` on a line or, if it is not there, of the line's first word.
    pub fn locate(&self, line: u32, near: &str) -> Location {
        let text = self.text();
        let start = (line as usize)
            .checked_sub(2)
            .and_then(|breaks| memchr::memchr_iter(b'\n', text).nth(breaks))
            .map_or(0, |newline| newline + 1);
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        let tokens: Vec<Token> = Lexer::new(text, start..end).collect();
        let starts_near = |position: &usize| {
            let token = tokens[*position];
            let is_result = *position == 0
                && tokens.get(1).is_some_and(|next| next.kind == Kind::Equals)
                && token.kind == Kind::Local;
            !is_result
                && token.span().len() <= near.len()
                && text[token.start() as usize..end].starts_with(near.as_bytes())
        };
        let span = match (0..tokens.len()).find(starts_near) {
            Some(position) if !near.is_empty() => {
                tokens[position].start() as usize..tokens[position].start() as usize + near.len()
            }
            _ => tokens.first().map_or(start..start, |first| first.span()),
        };
        Location::of_span(&self.name, text, span)
    }
}
