//! Types: their views, their layouts, and how they are made.

use std::fmt;

use super::{AddrSpace, Builder, Primitive, TypeId, TypeLayout};
use crate::api::edit::refusal;
use crate::collections::HashSet;
use crate::ir::{self, Layout, ValueType, string};
use crate::text::spell_value_type;
use crate::verify::pieces::check_type;
use crate::{Error, Module};

/// A view of a type. It displays as it is written.
///
/// ```
/// let module = llpost::Module::parse(r#"target datalayout = "e-i64:64"  @pair = external global { i8, i64 }"#)?;
/// let pair = module.symbol("pair").unwrap().value_type();
/// assert_eq!(pair.layout().map(|layout| layout.alloc_size), Some(16));
/// assert_eq!(pair.field_offsets(), Some(vec![0, 8]));
/// # Ok::<(), llpost::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Type<'a> {
    module: &'a ir::Module,
    ty: ValueType,
}

/// What a type is made of. [`Type::kind`] gives it with views of its parts, and [`Builder::ty`] takes it with their ids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind<T = TypeId> {
    /// `void`, `float`, `label` and the other types that are one word.
    Primitive(Primitive),
    /// An integer of this many bits.
    Int(u32),
    /// The `b8` and the like of LLVM 23.
    Byte(u32),
    /// A pointer.
    Pointer {
        /// `None` if the module has opaque pointers. The builder then drops any that it is given.
        pointee: Option<T>,
        /// Where it points.
        space: AddrSpace,
    },
    /// `<4 x float>`
    Vector {
        /// The number of its lanes.
        len: u64,
        /// The type of each.
        element: T,
        /// Whether it has a multiple of `len` lanes, as in `<vscale x 4 x float>`.
        scalable: bool,
    },
    /// `[4 x float]`
    Array {
        /// The number of its elements.
        len: u64,
        /// The type of each.
        element: T,
    },
    /// A struct without a name.
    Struct {
        /// Its fields, in order.
        fields: Vec<T>,
        /// Whether there is no padding between them.
        packed: bool,
    },
    /// The signature of a function.
    Function {
        /// What it returns.
        result: T,
        /// What it takes.
        params: Vec<T>,
        /// Whether it takes more than that.
        variadic: bool,
    },
    /// The struct of this name, or of this number if it has no name. [`Type::body`] has its fields. The builder makes it if the
    /// module lacks it, and it is opaque until [`Builder::set_body`].
    Named(String),
    /// `target("name", types..., numbers...)`
    Target {
        /// What the target calls it.
        name: String,
        /// Its first parameters.
        types: Vec<T>,
        /// Its last ones.
        numbers: Vec<u32>,
    },
}

impl<T> TypeKind<T> {
    /// The same kind, with what `convert` makes of each part.
    ///
    /// # Errors
    /// The first that `convert` returns.
    pub fn try_map<U, E>(self, mut convert: impl FnMut(T) -> Result<U, E>) -> Result<TypeKind<U>, E> {
        Ok(match self {
            Self::Primitive(primitive) => TypeKind::Primitive(primitive),
            Self::Int(width) => TypeKind::Int(width),
            Self::Byte(width) => TypeKind::Byte(width),
            Self::Pointer { pointee, space } => TypeKind::Pointer {
                pointee: pointee.map(convert).transpose()?,
                space,
            },
            Self::Vector { len, element, scalable } => TypeKind::Vector {
                len,
                element: convert(element)?,
                scalable,
            },
            Self::Array { len, element } => TypeKind::Array {
                len,
                element: convert(element)?,
            },
            Self::Struct { fields, packed } => TypeKind::Struct {
                fields: fields.into_iter().map(convert).collect::<Result<_, _>>()?,
                packed,
            },
            Self::Function {
                result,
                params,
                variadic,
            } => TypeKind::Function {
                result: convert(result)?,
                params: params.into_iter().map(convert).collect::<Result<_, _>>()?,
                variadic,
            },
            Self::Named(name) => TypeKind::Named(name),
            Self::Target { name, types, numbers } => TypeKind::Target {
                name,
                types: types.into_iter().map(convert).collect::<Result<_, _>>()?,
                numbers,
            },
        })
    }
}

impl<'a> Type<'a> {
    pub(super) fn new(module: &'a ir::Module, ty: ValueType) -> Self {
        let ty = TypeId::new(module, ty)
            .find_in(module)
            .expect("the id is the module's own");
        Self { module, ty }
    }

    pub(super) fn known(module: &'a ir::Module, ty: ir::TypeId) -> Self {
        Self::new(module, ValueType::Known(ty))
    }

    /// Its id, for the builder and the editor.
    pub fn id(self) -> TypeId {
        TypeId::new(self.module, self.ty)
    }

    /// What it is made of.
    pub fn kind(self) -> TypeKind<Type<'a>> {
        let (module, pools) = (self.module, &self.module.pools);
        let view = |ty: ir::TypeId| Self::known(module, ty);
        let views = |types: &[ir::TypeId]| types.iter().copied().map(view).collect();
        let scalar = match self.ty {
            ValueType::Known(ty) => pools[ty],
            ValueType::Built { scalar, lanes: None } => scalar,
            ValueType::Built {
                scalar,
                lanes: Some(ir::Lanes { len, scalable }),
            } => {
                let element = Self::new(module, ValueType::Built { scalar, lanes: None });
                return TypeKind::Vector { len, element, scalable };
            }
            ValueType::Exchanged(old) => {
                return TypeKind::Struct {
                    fields: views(&[old, ir::TypeId::I1]),
                    packed: false,
                };
            }
        };
        match scalar {
            ir::Type::Primitive(primitive) => TypeKind::Primitive(primitive),
            ir::Type::Int(width) => TypeKind::Int(width),
            ir::Type::Byte(width) => TypeKind::Byte(width),
            ir::Type::Pointer { pointee, space } => TypeKind::Pointer {
                pointee: pointee.map(view),
                space,
            },
            ir::Type::Vector { len, element, scalable } => TypeKind::Vector {
                len,
                element: view(element),
                scalable,
            },
            ir::Type::Array { len, element } => TypeKind::Array {
                len,
                element: view(element),
            },
            ir::Type::Struct { fields, packed } => TypeKind::Struct {
                fields: views(&pools[fields]),
                packed,
            },
            ir::Type::Function {
                result,
                params,
                variadic,
            } => TypeKind::Function {
                result: view(result),
                params: views(&pools[params]),
                variadic,
            },
            ir::Type::Named(id) => TypeKind::Named(module.display(module.types[id].name)),
            ir::Type::Target { name, params } => TypeKind::Target {
                name: string::lossy(&pools[name]),
                types: pools[params].iter().filter_map(|param| param.ty).map(view).collect(),
                numbers: pools[params]
                    .iter()
                    .filter_map(|param| Some(pools.as_u64(param.value)? as u32))
                    .collect(),
            },
        }
    }

    /// The struct that a named type stands for. `None` for an opaque one, and for any type without a name.
    pub fn body(self) -> Option<Type<'a>> {
        let ValueType::Built {
            scalar: ir::Type::Named(id),
            lanes: None,
        } = self.ty
        else {
            return None;
        };
        Some(Self::known(self.module, self.module.types[id].body?))
    }

    /// Its sizes and alignments under the module's data layout, or under LLVM's defaults if that states none. `None` if it has no
    /// fixed size.
    pub fn layout(self) -> Option<TypeLayout> {
        Layout::new(self.module).of_value_type(self.module, self.ty)
    }

    /// The offset in bytes of each field, if it is a struct that has a size.
    pub fn field_offsets(self) -> Option<Vec<u64>> {
        let mut layout = Layout::new(self.module);
        if let ValueType::Exchanged(old) = self.ty {
            let flag = layout.of(self.module, ir::TypeId::I1)?;
            return Some(vec![
                0,
                layout.of(self.module, old)?.alloc_size.next_multiple_of(flag.abi_align),
            ]);
        }
        let fields = layout.fields(self.module, self.ty.find(&self.module.pools)?)?;
        Some(fields.iter().map(|&(_, offset)| offset).collect())
    }
}

/// Types are equal if they are the same type of one module.
impl PartialEq for Type<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Type<'_> {}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell_value_type(self.module, self.ty))
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Type").field(&self.to_string()).finish()
    }
}

impl Module {
    /// Its named types.
    pub fn named_types(&self) -> impl Iterator<Item = Type<'_>> {
        let module = &self.0;
        let is_struct = |body: ir::TypeId| matches!(module.pools[body], ir::Type::Struct { .. });
        let structs = module
            .types
            .iter()
            .filter(move |(_, named)| named.body.is_none_or(is_struct));
        structs.map(|(id, _)| {
            Type::new(
                module,
                ValueType::Built {
                    scalar: ir::Type::Named(id),
                    lanes: None,
                },
            )
        })
    }
}

/// Types.
impl Builder<'_> {
    /// The type of this kind.
    ///
    /// # Errors
    /// If LLVM has no such type, or if it is a pointer without a pointee in a module that has typed pointers.
    pub fn ty(&mut self, kind: TypeKind) -> Result<TypeId, Error> {
        const WIDTHS: std::ops::RangeInclusive<u32> = 1..=1 << 23;
        const SPACES: u32 = 1 << 24;
        let kind = kind.try_map(|part| self.own_type(part))?;
        let is_opaque = self.module.dialect.has_opaque_pointers();
        let pools = &mut self.module.pools;
        let shape = match kind {
            TypeKind::Primitive(primitive) => ir::Type::Primitive(primitive),
            TypeKind::Int(width) if WIDTHS.contains(&width) => ir::Type::Int(width),
            TypeKind::Byte(width) if WIDTHS.contains(&width) => ir::Type::Byte(width),
            TypeKind::Int(width) | TypeKind::Byte(width) => return Err(refusal(format!("no type has {width} bits"))),
            TypeKind::Pointer {
                space: AddrSpace(SPACES..),
                ..
            } => {
                return Err(refusal("an address space must fit 24 bits".to_owned()));
            }
            TypeKind::Pointer { space, .. } if is_opaque => ir::Type::Pointer { pointee: None, space },
            TypeKind::Pointer {
                pointee: None | Some(ir::TypeId::VOID),
                ..
            } => {
                return Err(refusal(
                    "the module has typed pointers, so a pointer needs a pointee".to_owned(),
                ));
            }
            TypeKind::Pointer { pointee, space } => ir::Type::Pointer { pointee, space },
            TypeKind::Vector { len, element, scalable } => ir::Type::Vector { len, element, scalable },
            TypeKind::Array { len, element } => ir::Type::Array { len, element },
            TypeKind::Struct { fields, packed } => ir::Type::Struct {
                fields: pools.list(&fields),
                packed,
            },
            TypeKind::Function { params, .. } if params.contains(&ir::TypeId::VOID) => {
                return Err(refusal("a parameter cannot be `void`".to_owned()));
            }
            TypeKind::Function {
                result,
                params,
                variadic,
            } => ir::Type::Function {
                result,
                params: pools.list(&params),
                variadic,
            },
            TypeKind::Named(name) => ir::Type::Named(self.named_type(&name)?),
            TypeKind::Target { name, types, numbers } => {
                let mut params: Vec<ir::Field> = types
                    .iter()
                    .map(|&ty| ir::Field::typed(ty, ir::Value::Nothing))
                    .collect();
                params.extend(numbers.iter().map(|&number| ir::Field::bare(pools.int(number.into()))));
                ir::Type::Target {
                    name: pools.str(name),
                    params: pools.list(&params),
                }
            }
        };
        let ty = self.module.pools.ty(shape);
        self.tables.type_depth(&self.module.pools, ty)?;
        check_type(self.module, ty)?;
        Ok(TypeId::known(self.module, ty))
    }

    fn named_type(&mut self, name: &str) -> Result<ir::NamedTypeId, Error> {
        let wanted = ir::Name::Named(self.name(name.as_bytes())?);
        let (module, known) = (&mut *self.module, &mut self.tables.named_types);
        if known.is_empty() {
            known.extend(module.types.iter().map(|(id, named)| (named.name, id)));
        }
        let by_number = name.parse().ok().map(ir::Name::Numbered);
        if let Some(&id) = known.get(&wanted).or_else(|| known.get(&by_number?)) {
            return Ok(id);
        }
        let wanted = by_number.unwrap_or(wanted);
        let id = module.types.push(ir::NamedType {
            name: wanted,
            line: 0,
            body: None,
        });
        known.insert(wanted, id);
        Ok(id)
    }

    /// Gives an opaque named type its fields.
    ///
    /// # Errors
    /// If `named` is not such a type, if `body` is no struct without a name, or if the type would hold itself.
    pub fn set_body(&mut self, named: TypeId, body: TypeId) -> Result<(), Error> {
        let (named, body) = (self.own_type(named)?, self.own_type(body)?);
        let module = &mut *self.module;
        let (ir::Type::Named(id), ir::Type::Struct { .. }) = (module.resolved(named), module.pools[body]) else {
            return Err(refusal(
                "only an opaque named type takes a body, and that must be a struct".to_owned(),
            ));
        };
        let (mut work, mut seen) = (vec![body], HashSet::default());
        while let Some(ty) = work.pop() {
            let shape = module.resolved(ty);
            if ty == named {
                return Err(refusal("a struct cannot hold itself".to_owned()));
            } else if seen.insert(ty) && matches!(shape, ir::Type::Struct { .. } | ir::Type::Array { .. }) {
                work.extend(module.pools.members(shape));
            }
        }
        module.types[id].body = Some(body);
        Ok(())
    }

    /// The signature of a function that is not variadic.
    ///
    /// # Errors
    /// As [`Builder::ty`].
    pub fn signature(&mut self, result: TypeId, params: &[TypeId]) -> Result<TypeId, Error> {
        self.ty(TypeKind::Function {
            result,
            params: params.to_vec(),
            variadic: false,
        })
    }

    /// A pointer to `pointee`, whether the module's pointers are typed or opaque.
    ///
    /// # Errors
    /// As [`Builder::ty`].
    pub fn pointer(&mut self, pointee: TypeId, space: AddrSpace) -> Result<TypeId, Error> {
        self.ty(TypeKind::Pointer {
            pointee: Some(pointee),
            space,
        })
    }
}
