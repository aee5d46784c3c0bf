//! The names and numbers of one function.

use super::Actions;
use crate::ir::{Id, LocalId, Name, Param, Value};
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Lexer, Token};
use crate::text::number_map::NumberMap;

pub struct Locals {
    pub names: Vec<Name>,
    pub params: Vec<Param>,
    /// For each local that is not yet defined, where it was first used.
    pending: Vec<Option<Token>>,
    /// By the index of the name's string.
    named: Vec<Option<LocalId>>,
    numbered: NumberMap<LocalId>,
    /// What the next unnamed parameter, block or result is called.
    next_number: u32,
}

impl Locals {
    pub fn new() -> Self {
        let (names, params, pending, named) = Default::default();
        Self {
            names,
            params,
            pending,
            named,
            numbered: NumberMap::new(0),
            next_number: 0,
        }
    }

    /// Forgets everything, before an item that is `length` bytes long.
    pub fn reset(&mut self, length: usize) {
        for name in self.names.drain(..).filter_map(Name::as_str) {
            self.named[name.index()] = None;
        }
        self.params.clear();
        self.pending.clear();
        self.numbered.reset(length);
        self.next_number = 0;
    }

    fn find(&self, name: Name) -> Option<LocalId> {
        match name {
            Name::Named(name) => *self.named.get(name.index())?,
            Name::Numbered(number) => self.numbered.get(number),
            Name::Unnamed => None,
        }
    }

    fn add(&mut self, name: Name, first_use: Option<Token>) -> LocalId {
        let id = LocalId::from_index(self.names.len());
        self.names.push(name);
        self.pending.push(first_use);
        match name {
            Name::Named(name) => {
                self.named.resize(self.named.len().max(name.index() + 1), None);
                self.named[name.index()] = Some(id);
            }
            Name::Numbered(number) => self.numbered.insert(number, id),
            Name::Unnamed => {}
        }
        id
    }

    /// The first use of each local that was never defined.
    pub fn undefined(&self) -> Vec<Token> {
        self.pending
            .iter()
            .flatten()
            .copied()
            .take(crate::error::MOST_FAULTS)
            .collect()
    }
}

impl Actions<'_> {
    pub fn local(&mut self, token: Token) -> Fallible<Value> {
        if !self.body.started {
            return Err(Fault::syntax(
                token,
                "expected a constant: only a function's body has local values",
            ));
        }
        let name = self.name(token)?;
        let locals = &mut self.builder.locals;
        Ok(Value::Local(
            locals.find(name).unwrap_or_else(|| locals.add(name, Some(token))),
        ))
    }

    /// Defines a local. Without a name, it takes the next number.
    pub(super) fn define_local(&mut self, written: Option<Token>) -> Fallible<LocalId> {
        let next = self.locals.next_number;
        let name = match written.map(|token| self.name(token)).transpose()? {
            None | Some(Name::Unnamed) => Name::Numbered(next),
            Some(name) => name,
        };
        let known = self.locals.find(name);
        let is_taken = known.is_some_and(|id| self.builder.locals.pending[id.index()].take().is_none());
        match (written, name) {
            (Some(token), _) if is_taken => self.complain_of_second_definition(token),
            (Some(token), Name::Numbered(number)) if number < next => {
                self.complain(token, &format!("is out of order: the next number is {next}"));
            }
            (_, Name::Numbered(u32::MAX)) => {
                let start = self.item().start;
                let place = written.unwrap_or(Token::new(Kind::Define, start, start));
                return Err(Fault::syntax(
                    place,
                    "the numbers of this function's values do not fit 32 bits",
                ));
            }
            (_, Name::Numbered(number)) => self.locals.next_number = number + 1,
            _ => {}
        }
        Ok(known.unwrap_or_else(|| self.locals.add(name, None)))
    }

    #[cold]
    fn complain_of_second_definition(&mut self, second: Token) {
        let (text, item) = (self.text, self.item());
        let mut first = None;
        // Only so many are reported, and each search reads the function again.
        if self.faults.offsets().count() < crate::error::MOST_FAULTS {
            let mut tokens = Lexer::new(text, item.start as usize..second.start() as usize).peekable();
            while first.is_none()
                && let Some(token) = tokens.next()
            {
                let defines = token.kind == Kind::Label
                    || token.kind == Kind::Local
                        && (token.start() < item.body || tokens.peek().is_some_and(|next| next.kind == Kind::Equals));
                first = (defines && token.spelling(text) == second.spelling(text)).then_some(token);
            }
        }
        self.faults.add(Fault::defined_twice(second, first, text));
    }

    pub fn param(&mut self, ty: crate::ir::TypeId, attrs: super::Count, name: Option<Token>) -> Fallible<()> {
        // From 10 to 17, LLVM counted only the numbers that are written: `(i32, i32 %0)` means `%0` and `%1`.
        let counts_as_before_18 = match name.map(|token| self.name(token)).transpose()? {
            Some(Name::Numbered(number)) if number < self.locals.next_number => {
                let is_numbered = |param: &&Param| self.locals.names[param.local.index()].as_str().is_none();
                self.locals
                    .params
                    .iter()
                    .filter(is_numbered)
                    .filter(|param| param.written)
                    .count()
                    == number as usize
            }
            _ => false,
        };
        let local = self.define_local(if counts_as_before_18 { None } else { name })?;
        let attrs = self.pop_attrs(attrs);
        self.locals.params.push(Param {
            local,
            attrs,
            written: name.is_some(),
        });
        self.push_type(ty);
        Ok(())
    }
}
