//! Actions for types.

use super::{Actions, Count, pop_list};
use crate::ir::{AddrSpace, Id, List, MAX_NESTING, NamedTypeId, PointerStyle, Pools, Primitive, Type, TypeId};
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Token, decimal};

/// An alias is spelled out wherever it is used, and a few lines of aliases could stand for an endless type.
const MOST_PARTS_OF_ALIAS: u32 = 4096;

/// What the reader must know of the types that it has met.
#[derive(Clone)]
pub struct TypeFacts {
    /// By [`TypeId`].
    extents: Vec<Extent>,
    /// By [`NamedTypeId`].
    bodies: Vec<Option<TypeId>>,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    /// How many types it has inside, counting repeats.
    parts: u32,
}

impl TypeFacts {
    pub fn new() -> Self {
        Self {
            extents: vec![Extent::default(); Pools::default().all_types().count()],
            bodies: Vec::new(),
        }
    }

    fn extent(&self, ty: TypeId) -> Extent {
        self.extents.get(ty.index()).copied().unwrap_or_default()
    }

    fn body(&self, id: NamedTypeId) -> Option<TypeId> {
        *self.bodies.get(id.index())?
    }
}

impl Actions<'_> {
    /// `ty` with its name looked through.
    pub(super) fn shape(&self, ty: TypeId) -> Type {
        match self.module.pools[ty] {
            Type::Named(id) => self.module.pools[self.types.body(id).unwrap_or(ty)],
            unnamed => unnamed,
        }
    }

    /// Notes what a type's name stands for. Only a struct is a type of its own; any other name is an alias.
    pub(super) fn note_type_body(&mut self, name: Token, id: NamedTypeId, body: Option<TypeId>) -> Fallible<()> {
        let Some(body) = body else { return Ok(()) };
        if !matches!(self.module.pools[body], Type::Struct { .. }) {
            if self.module.pools.find_type(Type::Named(id)).is_some() {
                self.complain(name, "is used before it is defined, which only a struct may be");
                return Ok(());
            } else if self.types.extent(body).parts > MOST_PARTS_OF_ALIAS {
                return Err(Fault::past_limit(
                    name,
                    format!("a type alias has more parts than the limit of {MOST_PARTS_OF_ALIAS}"),
                ));
            }
        }
        let bodies = &mut self.types.bodies;
        bodies.resize(bodies.len().max(id.index() + 1), None);
        bodies[id.index()] = Some(body);
        Ok(())
    }

    /// Interns a type that holds no other.
    fn leaf(&mut self, ty: Type) -> TypeId {
        self.pools().ty(ty)
    }

    /// Interns a type that holds others. Stars and parameter lists nest without brackets, so depth is counted here.
    fn nested(&mut self, ty: Type, at: Token) -> Fallible<TypeId> {
        let super::Builder {
            module: crate::ir::Module { pools, .. },
            types,
            ..
        } = &mut *self.builder;
        let id = pools.ty(ty);
        if id.index() >= types.extents.len() {
            let mut extent = Extent::default();
            for member in pools.members(ty) {
                let inner = types.extent(member);
                extent = Extent {
                    depth: extent.depth.max(inner.depth),
                    parts: extent.parts.saturating_add(inner.parts).saturating_add(1),
                };
            }
            types.extents.resize(id.index(), Extent::default());
            types.extents.push(Extent {
                depth: extent.depth + 1,
                ..extent
            });
        }
        if types.extent(id).depth > MAX_NESTING {
            Err(Fault::too_deep(at))
        } else {
            Ok(id)
        }
    }

    pub fn push_type(&mut self, ty: TypeId) {
        self.stacks.types.push(ty);
    }

    pub(super) fn pop_types(&mut self, count: Count) -> List<TypeId> {
        pop_list(&mut self.builder.module.pools, &mut self.builder.stacks.types, count)
    }

    pub fn sized_type(&mut self, token: Token) -> Fallible<TypeId> {
        const WIDEST: u64 = (1 << 24) - 1;
        Ok(match token.text(self.text) {
            b"i32" => TypeId::I32,
            b"i64" => TypeId::I64,
            b"i1" => TypeId::I1,
            b"i8" => TypeId::I8,
            text => {
                let bits = decimal(&text[1..]).filter(|bits| (1..=WIDEST).contains(bits));
                let bits = bits.ok_or_else(|| Fault::syntax(token, format!("expected a width from 1 to {WIDEST}")))?;
                self.leaf(if text[0] == b'i' {
                    Type::Int(bits as u32)
                } else {
                    Type::Byte(bits as u32)
                })
            }
        })
    }

    pub fn primitive(&mut self, token: Token) -> TypeId {
        match Primitive::from_word(token.text(self.text)).expect("the grammar passes a primitive type") {
            Primitive::Float => TypeId::FLOAT,
            Primitive::Double => TypeId::DOUBLE,
            Primitive::Label => TypeId::LABEL,
            other => self.leaf(Type::Primitive(other)),
        }
    }

    pub fn named_type(&mut self, token: Token) -> TypeId {
        let Some(id) = self.resolve(token) else {
            return TypeId::I8;
        };
        match self.types.body(id) {
            Some(aliased) if !matches!(self.module.pools[aliased], Type::Struct { .. }) => aliased,
            _ => self.leaf(Type::Named(id)),
        }
    }

    pub fn opaque_pointer(&mut self, space: AddrSpace) -> TypeId {
        self.module.dialect.pointers = Some(PointerStyle::Opaque);
        if space == AddrSpace::DEFAULT {
            TypeId::PTR
        } else {
            self.leaf(Type::Pointer { pointee: None, space })
        }
    }

    pub fn typed_pointer(&mut self, pointee: TypeId, space: AddrSpace, star: Token) -> Fallible<TypeId> {
        if self.resolver.forgets_pointees {
            return Ok(self.opaque_pointer(space));
        }
        self.has_typed_pointers = true;
        self.module.dialect.pointers.get_or_insert(PointerStyle::Typed);
        self.nested(
            Type::Pointer {
                pointee: Some(pointee),
                space,
            },
            star,
        )
    }

    pub(super) fn unsigned(&self, token: Token) -> Fallible<u64> {
        let text = token.text(self.text);
        let hex = |digits| u64::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok();
        let number = text.strip_prefix(b"u0x").map_or_else(|| decimal(text), hex);
        number.ok_or_else(|| Fault::syntax(token, "expected an unsigned number that fits 64 bits"))
    }

    pub fn array_type(&mut self, len: Token, element: TypeId) -> Fallible<TypeId> {
        self.nested(
            Type::Array {
                len: self.unsigned(len)?,
                element,
            },
            len,
        )
    }

    pub fn vector_type(&mut self, len: Token, element: TypeId, scalable: bool) -> Fallible<TypeId> {
        self.nested(
            Type::Vector {
                len: self.unsigned(len)?,
                element,
                scalable,
            },
            len,
        )
    }

    pub fn common_vector(&mut self, token: Token) -> Fallible<TypeId> {
        let (len, element) = match token.text(self.text) {
            [b'<', tens, ones @ b'0'..=b'9', b' ', b'x', b' ', element @ .., _] => {
                ((tens - b'0') * 10 + (ones - b'0'), element)
            }
            [_, ones, _, _, _, element @ .., _] => (ones - b'0', element),
            _ => unreachable!("the lexer has checked the form"),
        };
        let element = match element {
            b"float" => TypeId::FLOAT,
            b"double" => TypeId::DOUBLE,
            b"half" => self.leaf(Type::Primitive(Primitive::Half)),
            _ => self.sized_type(Token::new(
                token.kind,
                token.end() - 1 - element.len() as u32,
                token.end() - 1,
            ))?,
        };
        self.nested(
            Type::Vector {
                len: len.into(),
                element,
                scalable: false,
            },
            token,
        )
    }

    pub fn struct_type(&mut self, open: Token, fields: Count) -> Fallible<TypeId> {
        let fields = self.pop_types(fields);
        self.nested(
            Type::Struct {
                fields,
                packed: open.kind == Kind::OpenPacked,
            },
            open,
        )
    }

    pub fn function_type(&mut self, result: TypeId, at: Token, (params, variadic): (Count, bool)) -> Fallible<TypeId> {
        let params = self.pop_types(params);
        self.nested(
            Type::Function {
                result,
                params,
                variadic,
            },
            at,
        )
    }

    pub fn target_type(&mut self, name: Token, params: Count) -> Fallible<TypeId> {
        let ty = Type::Target {
            name: self.contents(name),
            params: self.pop_fields(params),
        };
        self.nested(ty, name)
    }

    pub fn numbered_space(&mut self, token: Token) -> Fallible<AddrSpace> {
        let number = self.unsigned(token)?.try_into();
        number
            .map(AddrSpace)
            .map_err(|_| Fault::syntax(token, "this address space does not fit 32 bits"))
    }

    pub fn symbolic_space(&mut self, token: Token) -> Fallible<AddrSpace> {
        let space = self
            .resolver
            .data_layout()
            .space_named(&crate::ir::string::unescape(token.contents(self.text)));
        space.ok_or_else(|| Fault::name(token, self.text, "is no address space that the data layout names"))
    }
}
