//! Why bitcode cannot be read.

use crate::error::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    Damaged,
    /// It may be valid, but from a release or a vendor that has something new.
    Unknown,
    PastLimit,
}

#[derive(Clone, Debug)]
pub struct Fault {
    cause: Cause,
    what: String,
    /// In bits from the start of the file.
    position: Option<usize>,
    symbol: Option<String>,
}

/// Faults are boxed, so that results stay small.
pub type Fallible<T = ()> = Result<T, Box<Fault>>;

#[cold]
fn fault(cause: Cause, what: String) -> Box<Fault> {
    Box::new(Fault {
        cause,
        what,
        position: None,
        symbol: None,
    })
}

#[cold]
pub fn damaged(what: impl Into<String>) -> Box<Fault> {
    fault(Cause::Damaged, what.into())
}

#[cold]
pub fn unknown(what: impl Into<String>) -> Box<Fault> {
    fault(Cause::Unknown, what.into())
}

#[cold]
pub fn past_limit(what: impl Into<String>) -> Box<Fault> {
    fault(Cause::PastLimit, what.into())
}

impl Fault {
    /// Gives the fault a place, unless it has a closer one.
    pub fn at(mut self: Box<Self>, position: usize) -> Box<Self> {
        self.position.get_or_insert(position);
        self
    }

    pub fn within(mut self: Box<Self>, symbol: String) -> Box<Self> {
        self.symbol.get_or_insert(symbol);
        self
    }

    pub fn into_error(self, file: &str, producer: &str) -> Error {
        let Self {
            cause,
            what,
            position,
            symbol,
        } = self;
        let mut place = position.map_or(String::new(), |position| format!(" at byte {}", position / 8));
        if let Some(symbol) = symbol {
            place += &format!(", in `{symbol}`");
        }
        match cause {
            Cause::Damaged => Error::new(ErrorKind::Bitcode, format!("{file} is damaged bitcode{place}: {what}")),
            Cause::PastLimit => Error::new(ErrorKind::Limit, format!("{file} is past a limit{place}: {what}")),
            Cause::Unknown => {
                let producer = if producer.is_empty() {
                    "a producer that gives no name".to_owned()
                } else {
                    format!("`{producer}`")
                };
                let message = format!(
                    "{file} has {what}{place}, which llpost does not know; it was written by {producer}, whose `llvm-dis` can turn it into text"
                );
                Error::new(ErrorKind::Bitcode, message).about("disassembler")
            }
        }
    }
}
