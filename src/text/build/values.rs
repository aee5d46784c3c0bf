//! Actions for constants, operands and metadata.

use super::{Actions, Count, pop_list};
use crate::ir::{
    Aggregate, Attachment, Attr, Constant, DebugStyle, Field, Keyword, List, Opcode, Operand, TypeId, Value,
};
use crate::text::Depth;
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Lexer, Spelling, Token, decimal};

impl Actions<'_> {
    fn constant(&mut self, constant: Constant) -> Value {
        self.pools().constant(constant)
    }

    pub(super) fn pop_operands(&mut self, count: Count) -> List<Operand> {
        pop_list(&mut self.builder.module.pools, &mut self.builder.stacks.operands, count)
    }

    pub(super) fn pop_fields(&mut self, count: Count) -> List<Field> {
        pop_list(&mut self.builder.module.pools, &mut self.builder.stacks.fields, count)
    }

    pub fn global(&mut self, token: Token) -> Value {
        if token.text(self.text).starts_with(b"@llvm.dbg.") {
            self.module.debug_style.get_or_insert(DebugStyle::Intrinsics);
        }
        if let Some(id) = self.resolver.outline.resolve(token).and_then(|item| self.resolver.id(item)) {
            return Value::Symbol(id);
        }
        match token.spelling(self.text) {
            Spelling::Named(name) if name.starts_with(b"llvm.") => Value::Undeclared(self.pools().list(&name)),
            _ => {
                self.complain(token, "is not defined");
                Value::NULL
            }
        }
    }

    pub fn number(&mut self, token: Token) -> Value {
        let small = |digits: &[u8]| decimal(digits).and_then(|number| i32::try_from(number).ok());
        let plain = match token.text(self.text) {
            b"0" => Some(0),
            digits @ [b'1'..=b'9', ..] => small(digits),
            [b'-', digits @ ..] if digits[0] != b'0' => small(digits).map(|number| -number),
            _ => None,
        };
        plain.map_or_else(|| Value::Number(self.intern(token)), Value::Int)
    }

    pub fn keyword(&mut self, token: Token) -> Value {
        Value::Keyword(Keyword::from_word(token.text(self.text)).expect("the grammar passes a keyword"))
    }

    pub fn bytes(&mut self, text: Token) -> Value {
        let constant = Constant::Bytes(self.contents(text));
        self.constant(constant)
    }

    pub fn aggregate(&mut self, kind: Aggregate, count: Count) -> Value {
        let elements = self.pop_operands(count);
        self.constant(Constant::Aggregate { kind, elements })
    }

    pub fn block_address(&mut self, function: Token, block: Token) -> Fallible<Value> {
        self.block_addresses.push((function, block));
        let constant = Constant::BlockAddress { function: self.global(function), block: self.name(block)? };
        Ok(self.constant(constant))
    }

    pub fn marked(&mut self, word: Token, symbol: Token) -> Value {
        let constant = Constant::Marked { word: self.intern(word), symbol: self.global(symbol) };
        self.constant(constant)
    }

    pub fn inline_asm(&mut self, flags: Count, text: Token, constraints: Token) -> Value {
        let flags = self.pop_attrs(flags);
        let constant = Constant::Asm { flags, text: self.contents(text), constraints: self.contents(constraints) };
        self.constant(constant)
    }

    pub fn expr(&mut self, op: Token, flags: Count, ty: Option<TypeId>, count: Count) -> Fallible<Value> {
        use Opcode::*;
        let opcode = super::body::opcode_of(op, self.text);
        if matches!(opcode, Br | Resume | Freeze | Store | CmpXchg | AtomicRmw | Alloca | Load) {
            return Err(Fault::syntax(op, format!("expected a value, found the instruction `{}`", opcode.word())));
        }
        super::body::check_operand_count(op, opcode, count as usize)?;
        let constant = Constant::Expr { opcode, flags: self.pop_attrs(flags), ty, operands: self.pop_operands(count) };
        Ok(self.constant(constant))
    }

    pub fn push_typed(&mut self, ty: TypeId, value: Value) {
        self.stacks.operands.push(Operand::typed(ty, value));
    }

    pub fn push_bare(&mut self, value: Value) {
        self.stacks.operands.push(Operand::bare(value));
    }

    pub fn push_index(&mut self, token: Token) {
        let index = self.number(token);
        self.push_bare(index);
    }

    pub fn push_arg(&mut self, ty: TypeId, attrs: Count, value: Value) {
        let attrs = self.pop_attrs(attrs);
        self.stacks.operands.push(Operand { ty: Some(ty), attrs, value });
    }

    /// An operand after `inrange`, `catch` or `filter`.
    pub fn push_marked_operand(&mut self, word: Token, ty: TypeId, value: Value) {
        let mark = Attr::Word(self.intern(word));
        let attrs = self.pools().list(&[mark]);
        self.stacks.operands.push(Operand { ty: Some(ty), attrs, value });
    }

    pub fn push_bundle(&mut self, tag: Token, count: Count) {
        let bundle = Constant::Bundle { tag: self.contents(tag), operands: self.pop_operands(count) };
        let bundle = self.constant(bundle);
        self.push_bare(bundle);
    }

    pub fn node(&mut self, token: Token) -> Value {
        let is_wanted = self.resolver.selection[self.items[0]] == Depth::Whole;
        is_wanted.then(|| self.resolve(token)).flatten().map_or(Value::NULL, Value::Node)
    }

    pub fn metadata_string(&mut self, token: Token) -> Value {
        Value::MetadataString(self.contents(token))
    }

    pub fn inline_node(&mut self, kind: Option<Token>, count: Count) -> Value {
        let node = Constant::Node { kind: kind.map(|kind| self.plain_name(kind)), fields: self.pop_fields(count) };
        self.constant(node)
    }

    pub fn as_metadata(&mut self, ty: TypeId, value: Value) -> Value {
        self.constant(Constant::AsMetadata(Operand::typed(ty, value)))
    }

    pub fn push_attachment(&mut self, kind: Token, node: Value) {
        let kind = self.plain_name(kind);
        self.stacks.attachments.push(Attachment { kind, node });
    }

    pub fn push_field(&mut self, ty: Option<TypeId>, value: Value) {
        self.stacks.fields.push(Field { name: None, ty, value });
    }

    pub fn push_token_field(&mut self, token: Token) {
        let value = match token.kind {
            Kind::String => Value::Text(self.contents(token)),
            Kind::Number => self.number(token),
            _ => Value::Word(self.intern(token)),
        };
        self.push_field(None, value);
    }

    /// `A | B`, given as one token that spans it all.
    pub fn push_enumerators(&mut self, all: Token) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_ |".contains(byte);
        let joined = if all.text(self.text).iter().all(is_plain) {
            self.intern(all)
        } else {
            let words: Vec<&[u8]> = Lexer::new(self.text, all.span()).map(|token| token.text(self.text)).collect();
            self.pools().list(&words.join(&b' '))
        };
        self.push_field(None, Value::Word(joined));
    }

    pub fn push_operator(&mut self, name: Option<Token>, count: Count) {
        let name = name.map_or(List::EMPTY, |name| self.intern(name));
        let operator = Constant::Operator { name, fields: self.pop_fields(count) };
        let operator = self.constant(operator);
        self.push_field(None, operator);
    }

    /// Names the field that was pushed last.
    pub fn name_field(&mut self, label: Token) {
        let name = self.plain_name(label);
        if let Some(field) = self.stacks.fields.last_mut() {
            field.name = Some(name);
        }
    }
}
