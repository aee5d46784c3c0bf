//! Types, constants and metadata.

use super::Writer;
use super::recent::Phrase;
use crate::ir::{
    AddrSpace, Aggregate, Attachment, Attrs, ConstId, Constant, Field, Id, Keyword, Name, NodeKind, Opcode, Operand,
    Str, Type, TypeId, Value, string,
};
use crate::text::literal::spell_wide_integer;

impl Writer<'_> {
    pub(super) fn raw(&mut self, text: Str) {
        self.out.extend_from_slice(&self.module.pools[text]);
    }

    pub(super) fn quoted(&mut self, text: Str) {
        self.quoted_bytes(&self.module.pools[text]);
    }

    pub(super) fn quoted_bytes(&mut self, text: &[u8]) {
        self.put("\"");
        string::escape(text, self.dialect.hex_backslash, &mut self.out);
        self.put("\"");
    }

    pub(super) fn ty(&mut self, ty: TypeId) {
        self.phrase(Phrase::Type(ty));
    }

    pub(super) fn type_parts(&mut self, ty: Type) {
        let pools = &self.module.pools;
        match ty {
            Type::Primitive(primitive) => self.put(primitive.word()),
            Type::Int(bits) => {
                self.put("i");
                self.number(bits);
            }
            Type::Byte(bits) => {
                self.put("b");
                self.number(bits);
            }
            Type::Pointer { pointee, space } => {
                match pointee {
                    Some(pointee) => self.ty(pointee),
                    None => self.put("ptr"),
                }
                if space != AddrSpace::DEFAULT {
                    self.put(" ");
                    self.space(space);
                }
                self.put(if pointee.is_some() { "*" } else { "" });
            }
            Type::Vector { len, element, scalable } => {
                self.sequence(if scalable { "<vscale x " } else { "<" }, len, element, ">")
            }
            Type::Array { len, element } => self.sequence("[", len, element, "]"),
            Type::Struct { fields, packed } => self.braced(packed, &pools[fields], |writer, field| writer.ty(*field)),
            Type::Function {
                result,
                params,
                variadic,
            } => {
                self.ty(result);
                self.put(" (");
                self.separated(&pools[params], |writer, param| writer.ty(*param));
                self.end_params(!params.is_empty(), variadic);
            }
            Type::Named(id) if self.references.is_some() => self.listed_type(id),
            Type::Named(id) => self.name(b'%', self.module.types[id].name),
            Type::Target { name, params } => {
                self.put("target(");
                self.quoted(name);
                for param in &pools[params] {
                    self.put(", ");
                    self.field(param);
                }
                self.put(")");
            }
        }
    }

    fn sequence(&mut self, open: &str, len: u64, element: TypeId, close: &str) {
        self.put(open);
        self.number(len);
        self.put(" x ");
        self.ty(element);
        self.put(close);
    }

    fn braced<T>(&mut self, packed: bool, items: &[T], each: impl FnMut(&mut Self, &T)) {
        let padding = if items.is_empty() { "" } else { " " };
        self.put(if packed { "<{" } else { "{" });
        self.put(padding);
        self.separated(items, each);
        self.put(padding);
        self.put(if packed { "}>" } else { "}" });
    }

    pub(super) fn end_params(&mut self, has_params: bool, variadic: bool) {
        self.put(match (variadic, has_params) {
            (false, _) => ")",
            (true, false) => "...)",
            (true, true) => ", ...)",
        });
    }

    pub(super) fn space(&mut self, space: AddrSpace) {
        self.put("addrspace(");
        self.number(space.0);
        self.put(")");
    }

    /// `type attributes value`, or the value alone.
    pub(super) fn operand(&mut self, operand: &Operand) {
        if let Some(ty) = operand.ty {
            self.ty(ty);
            self.unordered_attrs(operand.attrs);
            self.put(" ");
            return self.typed_value(ty, operand.value);
        }
        self.value(operand.value);
    }

    /// A value whose type is known, but not printed.
    #[inline]
    pub(super) fn typed_value(&mut self, ty: TypeId, value: Value) {
        if value == Value::Keyword(Keyword::Zero)
            && self.dialect.null_splats
            && let Type::Vector { element, .. } = self.module.pools[ty]
            && self.module.pools.pointer_space(element).is_some()
        {
            return self.enclosed("splat (", &[Operand::typed(element, Value::NULL)], ")");
        }
        self.value(value);
    }

    /// An operand whose one word comes before its type: `inrange i32 0`, `catch ptr null`.
    pub(super) fn marked_operand(&mut self, operand: &Operand) {
        for mark in &self.module.pools[operand.attrs] {
            self.attr(*mark, Name::Unnamed);
            self.put(" ");
        }
        self.operand(&Operand {
            attrs: Attrs::EMPTY,
            ..*operand
        });
    }

    #[inline]
    pub(super) fn value(&mut self, value: Value) {
        if self.references.is_some() {
            self.listed_value(value)
        } else {
            self.plain_value(value)
        }
    }

    pub(super) fn plain_value(&mut self, value: Value) {
        match value {
            Value::Local(id) => self.name(b'%', self.locals.get(id.index()).copied().unwrap_or(Name::Unnamed)),
            Value::Symbol(id) => self.symbol_name(id),
            Value::Undeclared(name) => self.name(b'@', Name::Named(name)),
            Value::Int(number @ 0..) => self.short_number(number as u32),
            Value::Int(number) => self.number(number),
            Value::WideInt(bytes) => match self.module.pools.as_int(value) {
                Some(number) => self.number(number),
                None => self.put(&spell_wide_integer(&self.module.pools[bytes])),
            },
            Value::Word(text) => self.phrase(Phrase::Word(text)),
            Value::Keyword(keyword) => self.put(keyword.word()),
            Value::Constant(id) => self.constant(id),
            Value::Node(id) => self.node_name(id),
            Value::MetadataString(text) => {
                self.put("!");
                self.quoted(text);
            }
            Value::Text(text) => self.quoted(text),
            Value::Nothing => {}
        }
    }

    #[inline]
    pub(super) fn enclosed(&mut self, open: &str, operands: &[Operand], close: &str) {
        self.put(open);
        self.separated(operands, Self::operand);
        self.put(close);
    }

    /// LLVM lists the lanes of a mask even if they are equal.
    pub(super) fn shuffle_mask(&mut self, mask: &Operand) {
        const MOST_LANES: u64 = 1 << 16;
        let splats = self.dialect.splats;
        if let Some(Constant::Splat { len: ..=MOST_LANES, .. }) = self.module.pools.as_constant(mask.value) {
            self.dialect.splats = false;
        }
        self.operand(mask);
        self.dialect.splats = splats;
    }

    fn constant(&mut self, id: ConstId) {
        let pools = &self.module.pools;
        match pools[id] {
            Constant::Float(float) => self.float(id, float),
            Constant::Splat { element, .. } if self.dialect.splats => self.enclosed("splat (", &[element], ")"),
            Constant::Splat { len, element } => {
                self.put("<");
                self.separated(0..len, |writer, _| writer.operand(&element));
                self.put(">");
            }
            Constant::Bytes(text) => {
                self.put("c");
                self.quoted(text);
            }
            Constant::Aggregate {
                kind: Aggregate::Array,
                elements,
            } => self.enclosed("[", &pools[elements], "]"),
            Constant::Aggregate {
                kind: Aggregate::Vector,
                elements,
            } => self.enclosed("<", &pools[elements], ">"),
            Constant::Aggregate { kind, elements } => {
                self.braced(kind == Aggregate::PackedStruct, &pools[elements], Self::operand);
            }
            Constant::Expr {
                opcode,
                flags,
                predicate,
                attrs,
                ty,
                operands,
            } => {
                self.put(opcode.word());
                self.flags(flags);
                self.attrs(attrs);
                predicate.into_iter().for_each(|predicate| self.word(predicate.word()));
                self.put(" (");
                if let Some(source) = ty
                    && !opcode.is_cast()
                {
                    self.ty(source);
                    self.put(", ");
                }
                match (opcode, &pools[operands]) {
                    (Opcode::ShuffleVector, [vectors @ .., mask]) => {
                        self.enclosed("", vectors, ", ");
                        self.shuffle_mask(mask);
                    }
                    (_, operands) => self.separated(operands, Self::marked_operand),
                }
                if let Some(result) = ty
                    && opcode.is_cast()
                {
                    self.put(" to ");
                    self.ty(result);
                }
                self.put(")");
            }
            Constant::BlockAddress { function, block } => {
                self.put("blockaddress(");
                self.block_of(function, block);
                self.put(")");
            }
            Constant::WrappedSymbol { word, symbol } => {
                self.raw(word);
                self.put(" ");
                self.value(symbol);
            }
            Constant::Asm {
                flags,
                attrs,
                text,
                constraints,
            } => {
                self.put("asm");
                self.flags(flags);
                self.attrs(attrs);
                self.put(" ");
                self.separated([text, constraints], Self::quoted);
            }
            Constant::Bundle { tag, operands } => {
                self.quoted(tag);
                self.enclosed("(", &pools[operands], ")");
            }
            Constant::AsMetadata(operand) => self.operand(&operand),
            Constant::Node { kind, fields } => self.node_body(kind, &pools[fields]),
            Constant::Operator { name, fields } => {
                self.raw(name);
                self.put(if name.is_empty() { "{" } else { "(" });
                self.separated(&pools[fields], Self::field);
                self.put(if name.is_empty() { "}" } else { ")" });
            }
        }
    }

    pub(super) fn block_of(&mut self, function: Value, block: Name) {
        self.value(function);
        self.put(", ");
        self.name(b'%', self.block_name(function.as_symbol(), block));
    }

    pub(super) fn node_body(&mut self, kind: Option<NodeKind>, fields: &[Field]) {
        match kind {
            Some(NodeKind::Known(kind)) => {
                self.put("!");
                self.put(kind.word());
                self.put("(");
            }
            Some(NodeKind::Unknown(word)) => {
                self.metadata_name(word);
                self.put("(");
            }
            None => self.put("!{"),
        }
        self.separated(fields, Self::field);
        self.out.push(if kind.is_some() { b')' } else { b'}' });
    }

    fn field(&mut self, field: &Field) {
        if let Some(name) = field.name {
            self.phrase(Phrase::FieldName(name));
        }
        if let Some(ty) = field.ty {
            self.ty(ty);
            if field.value != Value::Nothing {
                self.put(" ");
            }
        }
        self.value(field.value);
    }

    #[inline]
    pub(super) fn attachments(&mut self, separator: &str, attachments: &[Attachment]) {
        if attachments.len() > 1 && self.references.is_some() {
            return self.sorted_attachments(separator, attachments);
        }
        for attachment in attachments {
            self.put(separator);
            self.metadata_name(attachment.kind);
            self.put(" ");
            self.value(attachment.node);
        }
    }
}
