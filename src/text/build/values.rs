//! Actions for constants, operands and metadata.

use super::qualifiers::Leading;
use super::{Actions, Count, Resolver, pop_list};
use crate::ir::{
    Aggregate, Attachment, Constant, DebugStyle, Depth, Field, Keyword, List, NodeKind, Opcode, Operand, Primitive,
    Str, Type, TypeId, Value,
};
use crate::llvm::DebugNode;
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Lexer, Spelling, Token, decimal};
use crate::text::{float_literal, literal};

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
            self.module.dialect.debug_style.get_or_insert(DebugStyle::Intrinsics);
        }
        if let Some(id) = self
            .resolver
            .outline
            .resolve(token)
            .and_then(|item| self.resolver.id(item))
        {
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

    /// A number whose type is yet to be seen. Unless it is a small integer, it stays a word until [`Self::operand`].
    pub fn literal(&mut self, token: Token) -> Value {
        let small = |digits: &[u8]| decimal(digits).and_then(|number| i32::try_from(number).ok());
        let plain = match token.text(self.text) {
            [b'-', digits @ ..] => small(digits).map(|number| -number),
            digits => small(digits),
        };
        plain.map_or_else(|| Value::Word(self.intern(token)), Value::Int)
    }

    /// A number that has no type.
    pub fn number(&mut self, token: Token) -> Value {
        match self.literal(token) {
            word @ Value::Word(_) => literal::integer(token.text(self.text), self.pools()).unwrap_or(word),
            small => small,
        }
    }

    /// A value with its type, in its canonical form.
    #[inline]
    pub(super) fn operand(&mut self, ty: TypeId, value: Value) -> Operand {
        match value {
            Value::Local(_) | Value::Symbol(_) => Operand::typed(ty, value),
            Value::Int(_) if ty == TypeId::I32 || ty == TypeId::I64 => Operand::typed(ty, value),
            _ => Operand::typed(ty, self.typed_constant(ty, value)),
        }
    }

    fn typed_constant(&mut self, ty: TypeId, value: Value) -> Value {
        let shape = self.shape(ty);
        let Value::Word(text) = value else {
            return self.pools().canonical(shape, value);
        };
        if let Some(&known) = self.literals.get(&(ty, text)) {
            return known;
        }
        let meaning = self.meaning_of_literal(shape, text);
        self.literals.insert((ty, text), meaning);
        meaning
    }

    fn meaning_of_literal(&mut self, shape: Type, text: Str) -> Value {
        let crate::ir::Module { pools, dialect, .. } = &mut self.builder.module;
        let format = if let Type::Primitive(format) = shape {
            format
        } else {
            Primitive::Double
        };
        if let Some(float) = float_literal::float(&pools[text], format) {
            float_literal::note_spelling(dialect, &pools[text], float);
            return pools.float(float);
        }
        let digits = pools[text].to_vec();
        literal::integer(&digits, pools).map_or(Value::Word(text), |integer| pools.canonical(shape, integer))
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
        let constant = Constant::BlockAddress {
            function: self.global(function),
            block: self.name(block)?,
        };
        Ok(self.constant(constant))
    }

    pub fn marked(&mut self, word: Token, symbol: Token) -> Value {
        let constant = Constant::WrappedSymbol {
            word: self.intern(word),
            symbol: self.global(symbol),
        };
        self.constant(constant)
    }

    pub fn inline_asm(&mut self, flags: Count, text: Token, constraints: Token) -> Fallible<Value> {
        let Leading { flags, rest: attrs, .. } = self.pop_leading(text, Opcode::Asm, flags)?;
        let constant = Constant::Asm {
            flags,
            attrs,
            text: self.contents(text),
            constraints: self.contents(constraints),
        };
        Ok(self.constant(constant))
    }

    pub fn expr(&mut self, op: Token, flags: Count, ty: Option<TypeId>, count: Count) -> Fallible<Value> {
        let opcode = super::body::opcode_of(op, self.text);
        if opcode.row().in_constants.is_none() {
            return Err(Fault::syntax(
                op,
                format!("expected a value, found the instruction `{}`", opcode.word()),
            ));
        }
        super::body::check_operand_count(op, opcode, count as usize)?;
        self.module.dialect.splats |= opcode == Opcode::Splat;
        let Leading {
            flags,
            predicate,
            rest: attrs,
            ..
        } = self.pop_leading(op, opcode, flags)?;
        if opcode == Opcode::Splat {
            self.module.dialect.null_splats |= self
                .stacks
                .operands
                .last()
                .is_some_and(|lane| lane.value == Value::NULL);
        }
        let constant = Constant::Expr {
            opcode,
            flags,
            predicate,
            attrs,
            ty,
            operands: self.pop_operands(count),
        };
        Ok(self.constant(constant))
    }

    pub fn push_typed(&mut self, ty: TypeId, value: Value) {
        let operand = self.operand(ty, value);
        self.stacks.operands.push(operand);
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
        let operand = self.operand(ty, value);
        self.stacks.operands.push(Operand { attrs, ..operand });
    }

    /// An operand after `inrange`, `catch` or `filter`.
    pub fn push_marked_operand(&mut self, word: Token, ty: TypeId, value: Value) {
        self.push_word(word);
        let attrs = self.pop_attrs(1);
        let operand = self.operand(ty, value);
        self.stacks.operands.push(Operand { attrs, ..operand });
    }

    pub fn push_bundle(&mut self, tag: Token, count: Count) {
        let bundle = Constant::Bundle {
            tag: self.contents(tag),
            operands: self.pop_operands(count),
        };
        let bundle = self.constant(bundle);
        self.push_bare(bundle);
    }

    pub fn node(&mut self, token: Token) -> Value {
        let Resolver {
            outline,
            selection,
            has_unread_nodes,
            ..
        } = *self.resolver;
        if selection[self.items[0]] != Depth::Whole {
            return Value::NULL;
        } else if has_unread_nodes
            && outline
                .resolve(token)
                .is_some_and(|item| selection[item] == Depth::Skipped)
        {
            return self.pools().unread_node();
        }
        self.resolve(token).map_or(Value::NULL, Value::Node)
    }

    pub fn metadata_string(&mut self, token: Token) -> Value {
        Value::MetadataString(self.contents(token))
    }

    pub(super) fn node_kind(&mut self, token: Token) -> NodeKind {
        if let Some(known) = DebugNode::from_word(&token.text(self.text)[1..]) {
            return NodeKind::Known(known);
        }
        // The word of a known node may be written with escapes.
        let word = self.plain_name(token);
        DebugNode::from_word(&self.pools()[word]).map_or(NodeKind::Unknown(word), NodeKind::Known)
    }

    pub fn inline_node(&mut self, kind: Option<Token>, count: Count) -> Value {
        let node = Constant::Node {
            kind: kind.map(|kind| self.node_kind(kind)),
            fields: self.pop_fields(count),
        };
        self.constant(node)
    }

    pub fn as_metadata(&mut self, ty: TypeId, value: Value) -> Value {
        let operand = self.operand(ty, value);
        self.constant(Constant::AsMetadata(operand))
    }

    pub fn push_attachment(&mut self, kind: Token, node: Value) {
        let kind = self.plain_name(kind);
        self.stacks.attachments.push(Attachment { kind, node });
    }

    pub fn push_field(&mut self, ty: Option<TypeId>, value: Value) {
        self.stacks.fields.push(Field { name: None, ty, value });
    }

    pub fn push_typed_field(&mut self, ty: TypeId, value: Value) {
        let value = self.operand(ty, value).value;
        self.push_field(Some(ty), value);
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
            let words: Vec<&[u8]> = Lexer::new(self.text, all.span())
                .map(|token| token.text(self.text))
                .collect();
            self.pools().list(&words.join(&b' '))
        };
        self.push_field(None, Value::Word(joined));
    }

    pub fn push_operator(&mut self, name: Option<Token>, count: Count) {
        let name = name.map_or(List::EMPTY, |name| self.intern(name));
        let operator = Constant::Operator {
            name,
            fields: self.pop_fields(count),
        };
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
