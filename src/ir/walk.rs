//! The one walk over the ids that an entity holds.
//!
//! Every struct is taken apart without `..`, so a new field does not compile until it is walked.

use super::{
    AsmProperty, Attachment, Attr, Attrs, Comdat, ComdatId, Constant, Detail, Field, Function, Inst, List, LocalId,
    ModuleAsm, Name, NamedType, NamedTypeId, Node, NodeId, NodeKind, Operand, Param, Piece, PieceKind, Pools, Str,
    Symbol, SymbolId, SymbolKind, Type, TypeId, UnknownArguments, Value, Variable,
};

macro_rules! visitor {
    ($(#[$meta:meta])* $visitor:ident $(, $mutable:tt)?) => {
        $(#[$meta])*
        // Both traits have the whole walk, though readers need less of it.
        #[allow(dead_code)]
        pub trait $visitor {
            fn string(&mut self, _: &$($mutable)? Str) {}
            fn ty(&mut self, _: &$($mutable)? TypeId) {}
            fn attrs(&mut self, _: &$($mutable)? Attrs) {}
            fn value(&mut self, _: &$($mutable)? Value) {}
            // These are only reached through the `*_parts` of pooled values.
            fn named_type(&mut self, _: &$($mutable)? NamedTypeId) {}
            fn comdat(&mut self, _: &$($mutable)? ComdatId) {}
            fn group(&mut self, _: &$($mutable)? u32) {}
            fn type_list(&mut self, _: &$($mutable)? List<TypeId>) {}
            fn operand_list(&mut self, _: &$($mutable)? List<Operand>) {}
            fn field_list(&mut self, _: &$($mutable)? List<Field>) {}
            fn piece_list(&mut self, _: &$($mutable)? List<Piece>) {}

            fn symbol(&mut self, symbol: &$($mutable)? Symbol) {
                self.symbol_header(symbol);
                match &$($mutable)? symbol.kind {
                    SymbolKind::Variable(Variable { constant: _, initializer, attrs }) => {
                        initializer.into_iter().for_each(|value| self.value(value));
                        self.attrs(attrs);
                    }
                    SymbolKind::Alias(target) | SymbolKind::Ifunc(target) => self.operand(target),
                    SymbolKind::Function(function) => self.function(function),
                }
            }

            fn symbol_header(&mut self, symbol: &$($mutable)? Symbol) {
                let Symbol { name, line: _, linkage: _, modifiers: _, result_attrs, ty, properties, attachments, kind: _ } = symbol;
                self.name(name);
                self.attrs(result_attrs);
                self.ty(ty);
                self.attrs(properties);
                attachments.into_iter().for_each(|attachment| self.attachment(attachment));
            }

            fn function(&mut self, function: &$($mutable)? Function) {
                let Function { params, locals, insts, operands, attachments } = function;
                for Param { local: _, attrs, written: _ } in params {
                    self.attrs(attrs);
                }
                locals.into_iter().for_each(|name| self.name(name));
                for inst in insts {
                    let Inst {
                        opcode: _, tail: _, align: _, flags: _, line: _, result: _,
                        detail, attrs, ty, operands: own, attachments: attached,
                    } = inst;
                    ty.into_iter().for_each(|ty| self.ty(ty));
                    self.detail(detail);
                    self.attrs(attrs);
                    for operand in &$($mutable)? operands[own.range()] {
                        self.operand(operand);
                    }
                    for attachment in &$($mutable)? attachments[attached.range()] {
                        self.attachment(attachment);
                    }
                }
            }

            #[inline]
            fn detail(&mut self, detail: &$($mutable)? Detail) {
                match detail {
                    Detail::Call { convention: _, result_attrs } => self.attrs(result_attrs),
                    Detail::Atomic { ordering: _, failure_ordering: _, operation: _, scope } => {
                        self.string(&$($mutable)? scope.0)
                    }
                    Detail::None | Detail::Compare(_) | Detail::Alloca(_) | Detail::DebugRecord(_) => {}
                }
            }

            fn node(&mut self, node: &$($mutable)? Node) {
                let Node { number: _, line: _, distinct: _, kind, fields } = node;
                if let Some(NodeKind::Unknown(word)) = kind { self.string(word); }
                fields.into_iter().for_each(|field| self.field(field));
            }

            fn type_definition(&mut self, NamedType { name, line: _, body }: &$($mutable)? NamedType) {
                self.name(name);
                body.into_iter().for_each(|body| self.ty(body));
            }

            fn comdat_definition(&mut self, Comdat { name, line: _, selection: _ }: &$($mutable)? Comdat) {
                self.string(name);
            }

            fn module_asm(&mut self, ModuleAsm { line: _, properties, texts, indented: _ }: &$($mutable)? ModuleAsm) {
                for AsmProperty { key, value } in properties {
                    self.string(key);
                    self.string(value);
                }
                texts.into_iter().for_each(|text| self.string(text));
            }

            fn name(&mut self, name: &$($mutable)? Name) {
                match name {
                    Name::Named(name) => self.string(name),
                    Name::Numbered(_) | Name::Unnamed => {}
                }
            }

            fn operand(&mut self, Operand { ty, attrs, value }: &$($mutable)? Operand) {
                ty.into_iter().for_each(|ty| self.ty(ty));
                self.attrs(attrs);
                self.value(value);
            }

            fn field(&mut self, Field { name, ty, value }: &$($mutable)? Field) {
                name.into_iter().for_each(|name| self.string(name));
                ty.into_iter().for_each(|ty| self.ty(ty));
                self.value(value);
            }

            fn attachment(&mut self, Attachment { kind, node }: &$($mutable)? Attachment) {
                self.string(kind);
                self.value(node);
            }



            fn piece_parts(&mut self, Piece { spaced: _, kind }: &$($mutable)? Piece) {
                match kind {
                    PieceKind::Token(text) => self.string(text),
                    PieceKind::Type(ty) => self.ty(ty),
                    PieceKind::Number(number) => self.value_parts(number),
                }
            }

            fn type_parts(&mut self, ty: &$($mutable)? Type) {
                match ty {
                    Type::Primitive(_) | Type::Int(_) | Type::Byte(_) => {}
                    Type::Pointer { pointee, space: _ } => pointee.into_iter().for_each(|pointee| self.ty(pointee)),
                    Type::Vector { len: _, element, scalable: _ } | Type::Array { len: _, element } => self.ty(element),
                    Type::Struct { fields, packed: _ } => self.type_list(fields),
                    Type::Function { result, params, variadic: _ } => {
                        self.ty(result);
                        self.type_list(params);
                    }
                    Type::Named(id) => self.named_type(id),
                    Type::Target { name, params } => {
                        self.string(name);
                        self.field_list(params);
                    }
                }
            }

            fn attr_parts(&mut self, attr: &$($mutable)? Attr) {
                match attr {
                    Attr::Type(_, ty) => self.ty(ty),
                    Attr::Ranges(_, bounds) => self.operand_list(bounds),
                    Attr::Text(_, text) => self.string(text),
                    Attr::Data(_, operand) => self.operand(operand),
                    Attr::Unknown(word, arguments) => {
                        self.string(word);
                        match arguments {
                            UnknownArguments::None => {}
                            UnknownArguments::Assigned(value) => self.value(value),
                            UnknownArguments::Enclosed(pieces) => self.piece_list(pieces),
                        }
                    }
                    Attr::String(key, value) => {
                        self.string(key);
                        value.into_iter().for_each(|value| self.string(value));
                    }
                    Attr::Group(number) => self.group(number),
                    Attr::Enum(_) | Attr::Int(..) | Attr::Memory(_) | Attr::AddrSpace(_) => {}
                    Attr::Comdat(id) => self.comdat(id),
                }
            }

            /// Visits the string of a value that holds one.
            fn value_parts(&mut self, value: &$($mutable)? Value) {
                match value {
                    Value::Undeclared(text) | Value::WideInt(text) | Value::MetadataString(text) | Value::Text(text)
                    | Value::Word(text) => self.string(text),
                    Value::Local(_) | Value::Symbol(_) | Value::Node(_) | Value::Constant(_) | Value::Int(_)
                    | Value::Keyword(_) | Value::Nothing => {}
                }
            }

            fn constant_parts(&mut self, constant: &$($mutable)? Constant) {
                match constant {
                    Constant::Float(_) => {}
                    Constant::Bytes(text) => self.string(text),
                    Constant::Splat { len: _, element } => self.operand(element),
                    Constant::Aggregate { kind: _, elements } => self.operand_list(elements),
                    Constant::Expr { opcode: _, flags: _, predicate: _, attrs, ty, operands } => {
                        self.attrs(attrs);
                        ty.into_iter().for_each(|ty| self.ty(ty));
                        self.operand_list(operands);
                    }
                    Constant::BlockAddress { function, block } => {
                        self.value(function);
                        self.name(block);
                    }
                    Constant::WrappedSymbol { word, symbol } => {
                        self.string(word);
                        self.value(symbol);
                    }
                    Constant::Asm { flags: _, attrs, text, constraints } => {
                        self.attrs(attrs);
                        self.string(text);
                        self.string(constraints);
                    }
                    Constant::Bundle { tag, operands } => {
                        self.string(tag);
                        self.operand_list(operands);
                    }
                    Constant::AsMetadata(operand) => self.operand(operand),
                    Constant::Node { kind, fields } => {
                        if let Some(NodeKind::Unknown(word)) = kind { self.string(word); }
                        self.field_list(fields);
                    }
                    Constant::Operator { name, fields } => {
                        self.string(name);
                        self.field_list(fields);
                    }
                }
            }
        }
    };
}

visitor!(
    /// Reads the ids that an entity holds directly. [`Mentions`] follows them into the pools.
    Visit
);
visitor!(
    /// Rewrites the ids that an entity holds directly. [`super::Copier`] follows them into the pools.
    VisitMut, mut
);

/// A reference to something that has an identity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention {
    Symbol(SymbolId),
    /// A symbol that is named inside metadata, which does not count as a use.
    SymbolInMetadata(SymbolId),
    Local(LocalId),
    LocalInMetadata(LocalId),
    Node(NodeId),
    Type(NamedTypeId),
    Comdat(ComdatId),
    Group(u32),
    /// The text of inline assembly, which may name symbols.
    Asm(Str),
}

/// Reports every mention in what it visits, through types, attributes and constants, but not through the
/// entities mentioned. The reader's nesting limit bounds its recursion.
pub struct Mentions<'a, F> {
    pools: &'a Pools,
    in_metadata: bool,
    found: F,
}

impl<'a, F: FnMut(Mention)> Mentions<'a, F> {
    pub fn new(pools: &'a Pools, found: F) -> Self {
        Self {
            pools,
            in_metadata: false,
            found,
        }
    }

    // These three stand apart, so that the common cases, which have nothing inside, stay cheap.
    #[inline(never)]
    fn inside_type(&mut self, ty: TypeId) {
        self.type_parts(&self.pools[ty]);
    }

    #[inline(never)]
    fn inside_attrs(&mut self, attrs: Attrs) {
        self.pools[attrs].iter().for_each(|attr| self.attr_parts(attr));
    }

    #[inline(never)]
    fn inside_constant(&mut self, id: super::ConstId) {
        match &self.pools[id] {
            Constant::Asm { text, .. } => (self.found)(Mention::Asm(*text)),
            constant @ (Constant::AsMetadata(_) | Constant::Node { .. }) => {
                self.as_metadata(|mentions| mentions.constant_parts(constant));
            }
            constant => self.constant_parts(constant),
        }
    }

    fn as_metadata(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.in_metadata, true);
        visit(self);
        self.in_metadata = outer;
    }
}

impl<F: FnMut(Mention)> Visit for Mentions<'_, F> {
    #[inline]
    fn ty(&mut self, ty: &TypeId) {
        if !ty.is_common() {
            self.inside_type(*ty);
        }
    }

    #[inline]
    fn attrs(&mut self, attrs: &Attrs) {
        if !attrs.is_empty() {
            self.inside_attrs(*attrs);
        }
    }

    fn value(&mut self, value: &Value) {
        match *value {
            Value::Symbol(id) if self.in_metadata => (self.found)(Mention::SymbolInMetadata(id)),
            Value::Symbol(id) => (self.found)(Mention::Symbol(id)),
            Value::Local(id) if self.in_metadata => (self.found)(Mention::LocalInMetadata(id)),
            Value::Local(id) => (self.found)(Mention::Local(id)),
            Value::Node(id) => (self.found)(Mention::Node(id)),
            Value::Constant(id) => self.inside_constant(id),
            _ => {}
        }
    }

    fn field(&mut self, field: &Field) {
        field.ty.iter().for_each(|ty| self.ty(ty));
        self.as_metadata(|mentions| mentions.value(&field.value));
    }

    fn named_type(&mut self, id: &NamedTypeId) {
        (self.found)(Mention::Type(*id));
    }

    fn comdat(&mut self, id: &ComdatId) {
        (self.found)(Mention::Comdat(*id));
    }

    fn group(&mut self, number: &u32) {
        (self.found)(Mention::Group(*number));
    }

    fn type_list(&mut self, list: &List<TypeId>) {
        self.pools[*list].iter().for_each(|ty| self.ty(ty));
    }

    fn operand_list(&mut self, list: &List<Operand>) {
        self.pools[*list].iter().for_each(|operand| self.operand(operand));
    }

    fn field_list(&mut self, list: &List<Field>) {
        self.pools[*list].iter().for_each(|field| self.field(field));
    }

    fn piece_list(&mut self, list: &List<Piece>) {
        self.pools[*list].iter().for_each(|piece| self.piece_parts(piece));
    }
}

impl Pools {
    /// The symbols that `value` uses, in the order that they are written.
    pub fn symbols_in(&self, value: Value) -> Vec<SymbolId> {
        let mut symbols = Vec::new();
        let found = |mention: Mention| {
            if let Mention::Symbol(id) = mention {
                symbols.push(id);
            }
        };
        Mentions::new(self, found).value(&value);
        symbols
    }

    /// Calls `found` with the node that `value` is, or with each node that it holds in place.
    #[inline]
    pub fn for_each_node_in(&self, value: Value, mut found: impl FnMut(NodeId)) {
        match value {
            Value::Node(id) => found(id),
            Value::Constant(_) => {
                let note = |mention: Mention| {
                    if let Mention::Node(id) = mention {
                        found(id);
                    }
                };
                Mentions::new(self, note).value(&value);
            }
            _ => {}
        }
    }

    pub fn first_symbol(&self, value: Value) -> Option<SymbolId> {
        self.symbols_in(value).first().copied()
    }
}
