//! The builder: the grammar's actions, which turn tokens into IR.

mod attrs;
mod body;
mod items;
mod locals;
mod qualifiers;
mod resolve;
mod types;
mod values;

use std::ops::{Deref, DerefMut};

pub use self::resolve::Resolver;
use super::ItemId;
use super::fault::{Fallible, Fault, Faults};
use super::lexer::{Kind, Spelling, Token};
use super::scan::Item;
use super::skim;
use crate::collections::{HashMap, hash_of};
use crate::ir::{
    Attachment, Attr, AttrKind, Field, Inst, List, Module, Name, Node, Operand, Piece, Pools, Str, Symbol, TypeId,
    Value,
};

/// How many elements a list has pushed on one of the stacks.
pub type Count = u32;

/// What one thread has built so far, in pools of its own.
pub struct Builder {
    /// The pools, the dialect, and every kind of item but the two below.
    pub module: Module,
    /// In the order of their items.
    pub symbols: Vec<Symbol>,
    pub nodes: Vec<Node>,
    /// The function and block tokens of each block address, which can only be checked at the end.
    pub block_addresses: Vec<(Token, Token)>,
    pub faults: Faults,
    /// Whether a pointer was written with a star.
    pub has_typed_pointers: bool,
    types: types::TypeFacts,
    /// The latest short words, by a hash of their text. Flags and the names of debug fields are most of all words.
    recent_words: Box<[(u128, Str); 256]>,
    /// What each literal has meant with each type.
    literals: HashMap<(TypeId, Str), Value>,
    /// What each attribute with arguments has turned out to be.
    attributes: HashMap<(AttrKind, List<Piece>), Option<Attr>>,
    stacks: Stacks,
    locals: locals::Locals,
}

/// The elements of the lists that are being read. The operands and attachments of a body stay until its end.
#[derive(Default)]
struct Stacks {
    words: Vec<attrs::Word>,
    /// The list that is being made of words.
    attrs: Vec<Attr>,
    pieces: Vec<Piece>,
    types: Vec<TypeId>,
    operands: Vec<Operand>,
    fields: Vec<Field>,
    attachments: Vec<Attachment>,
    texts: Vec<Str>,
    insts: Vec<Inst>,
}

impl Builder {
    pub fn new() -> Self {
        let (module, symbols, nodes, block_addresses, stacks) = Default::default();
        let (types, locals) = (types::TypeFacts::new(), locals::Locals::new());
        Self {
            module,
            symbols,
            nodes,
            block_addresses,
            faults: Faults::default(),
            has_typed_pointers: false,
            recent_words: Box::new([(0, Str::EMPTY); 256]),
            literals: HashMap::default(),
            attributes: HashMap::default(),
            types,
            stacks,
            locals,
        }
    }

    /// A builder for another thread, which knows the named types that this one has read.
    pub fn fork(&self) -> Self {
        let module = Module {
            pools: self.module.pools.clone(),
            ..Module::default()
        };
        Self {
            module,
            types: self.types.clone(),
            ..Self::new()
        }
    }

    pub fn actions<'a>(&'a mut self, resolver: &'a Resolver<'a>, items: &'a [ItemId]) -> Actions<'a> {
        // An earlier run may have stopped at a fault.
        if !self.faults.is_empty() {
            (self.stacks, self.locals) = (Stacks::default(), locals::Locals::new());
        }
        let text = resolver.outline.text;
        let mut actions = Actions {
            builder: self,
            resolver,
            text,
            items,
            symbol: None,
            body: body::Progress::default(),
        };
        actions.start_item();
        actions
    }
}

/// A builder at work on a run of items.
pub struct Actions<'a> {
    builder: &'a mut Builder,
    resolver: &'a Resolver<'a>,
    text: &'a [u8],
    /// The current item and those after it.
    items: &'a [ItemId],
    /// The symbol whose header is read.
    symbol: Option<Symbol>,
    body: body::Progress,
}

impl Deref for Actions<'_> {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        self.builder
    }
}

impl DerefMut for Actions<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        self.builder
    }
}

/// Interns the last `count` elements of a stack, and takes them off.
fn pop_list<T: crate::ir::Pooled>(pools: &mut Pools, stack: &mut Vec<T>, count: Count) -> List<T> {
    if count == 0 {
        return List::EMPTY;
    }
    let start = stack.len() - count as usize;
    let list = pools.list(&stack[start..]);
    stack.truncate(start);
    list
}

impl<'a> Actions<'a> {
    fn start_item(&mut self) {
        if let Some(&item) = self.items.first() {
            let length = self.resolver.outline.items[item].span().len();
            self.locals.reset(length);
        }
    }

    pub fn end_item(&mut self) {
        self.items = &self.items[1..];
        self.start_item();
    }

    /// The items after the current one.
    pub fn later_items(&self) -> &'a [ItemId] {
        self.items.get(1..).unwrap_or_default()
    }

    pub fn item_start(&self) -> usize {
        self.items
            .first()
            .map_or(self.text.len(), |_| self.item().start as usize)
    }

    fn item(&self) -> &'a Item {
        &self.resolver.outline.items[self.items[0]]
    }

    fn pools(&mut self) -> &mut Pools {
        &mut self.builder.module.pools
    }

    /// The token's own text.
    #[inline]
    fn intern(&mut self, token: Token) -> Str {
        let Builder {
            module, recent_words, ..
        } = &mut *self.builder;
        let Some(key) = skim::packed(self.text, token.span()) else {
            return module.pools.list(token.text(self.text));
        };
        let recent = &mut recent_words[usize::from(hash_of(key) as u8)];
        if recent.0 != key {
            *recent = (key, module.pools.list(token.text(self.text)));
        }
        recent.1
    }

    /// The bytes that a string stands for.
    fn contents(&mut self, token: Token) -> Str {
        let bytes = crate::ir::string::unescape(token.contents(self.text));
        if bytes.len() + 2 < token.span().len() {
            self.note_backslashes(token);
        }
        self.pools().list(&bytes)
    }

    fn note_backslashes(&mut self, token: Token) {
        let mut rest = token.text(self.text);
        while let Some(at) = memchr::memchr(b'\\', rest) {
            self.builder.module.dialect.hex_backslash |= rest[at..].starts_with(br"\5C");
            rest = rest.get(at + 2..).unwrap_or_default();
        }
    }

    /// The name or number after a sigil; [`Name::Unnamed`] for `""`.
    #[inline(always)]
    fn name(&mut self, token: Token) -> Fallible<Name> {
        match token.spelling(self.text) {
            Spelling::Numbered(Some(number)) => Ok(Name::Numbered(number)),
            other => self.other_name(token, other),
        }
    }

    fn other_name(&mut self, token: Token, spelling: Spelling) -> Fallible<Name> {
        match spelling {
            Spelling::Numbered(_) => Err(Fault::syntax(token, "this number does not fit 32 bits")),
            Spelling::Named(name) if name.is_empty() => Ok(Name::Unnamed),
            Spelling::Named(name) => {
                if let std::borrow::Cow::Owned(decoded) = &name {
                    if decoded.contains(&0) {
                        return Err(Fault::syntax(token, "a name cannot hold a zero byte"));
                    }
                    self.note_backslashes(token);
                }
                Ok(Name::Named(self.pools().list(&name)))
            }
        }
    }

    /// A name that is never a number: that of a comdat, a debug field or metadata.
    fn plain_name(&mut self, token: Token) -> Str {
        if token.kind == Kind::Label && self.text[token.start() as usize] != b'"' {
            return self.intern(token.ending_at(token.end() - 1));
        }
        match token.spelling(self.text) {
            Spelling::Named(std::borrow::Cow::Borrowed(_)) if token.kind == Kind::MetadataName => {
                self.intern(Token::new(token.kind, token.start() + 1, token.end()))
            }
            Spelling::Named(name) => self.pools().list(&name),
            Spelling::Numbered(_) => self.intern(token.ending_at(token.end() - 1)),
        }
    }

    /// Notes a fault of naming and goes on, since a later fault of syntax may be its cause.
    #[cold]
    fn complain(&mut self, token: Token, complaint: &str) {
        self.builder.faults.add(*Fault::name(token, self.text, complaint));
    }

    /// The id of what a token refers to.
    fn resolve<I: crate::ir::Id>(&mut self, token: Token) -> Option<I> {
        let id = self
            .resolver
            .outline
            .resolve(token)
            .and_then(|item| self.resolver.id(item));
        if id.is_none() {
            self.complain(token, "is not defined");
        }
        id
    }

    /// The id of the current item.
    fn own_id<I: crate::ir::Id>(&self) -> I {
        self.resolver.id(self.items[0]).expect("only selected items are parsed")
    }
}
