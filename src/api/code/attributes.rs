//! Attributes of functions, calls, results and parameters.

use super::{AttrIndex, AttrKind, Builder, MemoryEffects, Type, TypeId};
use crate::api::edit::refusal;
use crate::ir::{self, Attr, Attrs, Operand, string};
use crate::llvm::Argument;
use crate::text::spell_attr;
use crate::{Error, Instruction, Symbol, SymbolId};

/// An attribute. Views give it with a view of its type, and the builder and the editor take it with the id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attribute<T = TypeId> {
    /// `nounwind`
    Enum(AttrKind),
    /// `align 4` or `dereferenceable(8)`. One with other arguments, such as `captures(none)`, has the number that bitcode has for them.
    Int(AttrKind, u64),
    /// `byval(%T)`
    Type(AttrKind, T),
    /// `memory(argmem: read)`
    Memory(MemoryEffects),
    /// `range(i32 0, 10)`, with that type, or `initializes((0, 4))`, with none. Each range is its start and its end.
    Ranges(AttrKind, Option<T>, Vec<[i128; 2]>),
    /// `"key"` or `"key"="value"`
    String(String, Option<String>),
    /// One that llpost does not know, as it is written. The builder and the editor do not take it.
    Unknown(String),
}

impl<T> Attribute<T> {
    /// The same attribute, with what `convert` makes of its type.
    ///
    /// # Errors
    /// That of `convert`.
    pub fn try_map<U, E>(self, convert: impl FnOnce(T) -> Result<U, E>) -> Result<Attribute<U>, E> {
        Ok(match self {
            Self::Enum(kind) => Attribute::Enum(kind),
            Self::Int(kind, number) => Attribute::Int(kind, number),
            Self::Type(kind, ty) => Attribute::Type(kind, convert(ty)?),
            Self::Memory(effects) => Attribute::Memory(effects),
            Self::Ranges(kind, ty, ranges) => Attribute::Ranges(kind, ty.map(convert).transpose()?, ranges),
            Self::String(key, value) => Attribute::String(key, value),
            Self::Unknown(text) => Attribute::Unknown(text),
        })
    }
}

fn view(module: &ir::Module, attr: Attr) -> Attribute<Type<'_>> {
    let pools = &module.pools;
    let unknown = || Attribute::Unknown(spell_attr(module, attr));
    match attr {
        Attr::Enum(kind) => Attribute::Enum(kind),
        Attr::Int(kind, number) => Attribute::Int(kind, number),
        Attr::Type(kind, ty) => Attribute::Type(kind, Type::known(module, ty)),
        Attr::Memory(effects) => Attribute::Memory(effects),
        Attr::Ranges(kind, bounds) => {
            let ty = pools[bounds]
                .first()
                .and_then(|bound| bound.ty)
                .map(|ty| Type::known(module, ty));
            let numbers: Option<Vec<i128>> = pools[bounds].iter().map(|bound| pools.as_int(bound.value)).collect();
            numbers.map_or_else(unknown, |numbers| {
                Attribute::Ranges(kind, ty, numbers.as_chunks().0.to_vec())
            })
        }
        Attr::String(key, value) => Attribute::String(
            string::lossy(&pools[key]),
            value.map(|value| string::lossy(&pools[value])),
        ),
        _ => unknown(),
    }
}

impl<'a> Symbol<'a> {
    /// The attributes of a function or a variable, of a function's result, or of one of its parameters.
    pub fn attributes_at(self, index: AttrIndex) -> impl Iterator<Item = Attribute<Type<'a>>> {
        let module = self.module;
        module.attrs_at(self.data(), index).map(move |attr| view(module, attr))
    }
}

impl<'a> Instruction<'a> {
    /// The attributes that a call itself states for the callee, for its result, or for one of its arguments.
    pub fn attributes_at(self, index: AttrIndex) -> impl Iterator<Item = Attribute<Type<'a>>> {
        let module = self.scope.module;
        let attrs = self
            .function
            .call(self.inst)
            .map(|call| module.call_attrs_at(self.inst, call, index));
        attrs.into_iter().flatten().map(move |attr| view(module, attr))
    }
}

/// Attributes.
impl Builder<'_> {
    /// Gives a function or a variable, a function's result or one of its parameters an attribute, in place of any with the same key.
    ///
    /// # Errors
    /// If LLVM allows the attribute nowhere like that, or not on that type.
    pub fn add_attribute(&mut self, symbol: SymbolId, index: AttrIndex, attribute: Attribute) -> Result<(), Error> {
        let attr = self.own_attribute(attribute)?;
        self.change_header(symbol, |builder, id| {
            let old = *builder.attribute_list(id, index)?;
            let new = builder.with_attribute(old, index, attr)?;
            *builder.attribute_list(id, index)? = new;
            Ok(())
        })
    }

    /// Takes the attributes of a kind from that place.
    ///
    /// # Errors
    /// If the symbol has no such place.
    pub fn remove_attribute(&mut self, symbol: SymbolId, index: AttrIndex, kind: AttrKind) -> Result<(), Error> {
        self.change_header(symbol, |builder, id| {
            let old = *builder.attribute_list(id, index)?;
            let new = builder.without_attribute(old, index, kind.word().as_bytes());
            *builder.attribute_list(id, index)? = new;
            Ok(())
        })
    }

    fn attribute_list(&mut self, id: ir::SymbolId, index: AttrIndex) -> Result<&mut Attrs, Error> {
        let symbol = &mut self.module.symbols[id];
        let list = match index {
            AttrIndex::Function if symbol.variable().is_some() || symbol.function().is_some() => {
                Some(symbol.attrs_mut())
            }
            AttrIndex::Result if symbol.function().is_some() => Some(&mut symbol.result_attrs),
            AttrIndex::Param(position) => symbol
                .function_mut()
                .and_then(|function| Some(&mut function.params.get_mut(position)?.attrs)),
            AttrIndex::Function | AttrIndex::Result => None,
        };
        list.ok_or_else(|| refusal(format!("the symbol has no place for attributes at {index:?}")))
    }

    pub(super) fn own_attribute(&mut self, attribute: Attribute) -> Result<Attr, Error> {
        use Argument::*;
        let attribute = attribute.try_map(|ty| self.own_type(ty))?;
        let pools = &mut self.module.pools;
        let takes = |kind: AttrKind, arguments: &[Argument]| arguments.contains(&kind.row().argument);
        Ok(match attribute {
            Attribute::Enum(kind) => Attr::Enum(kind),
            Attribute::Int(kind, number) if !takes(kind, &[None, Type, Memory, Range, RangeList]) => {
                Attr::Int(kind, number)
            }
            Attribute::Type(kind, ty) if takes(kind, &[Type]) => Attr::Type(kind, ty),
            Attribute::Memory(effects) => Attr::Memory(effects),
            Attribute::Ranges(kind, Some(ty), ranges)
                if takes(kind, &[Range])
                    && ranges.len() == 1
                    && let ir::Type::Int(width) = pools[ty] =>
            {
                let bounds = ranges[0].map(|bound| Operand::typed(ty, pools.wrapped_int(width, bound)));
                Attr::Ranges(kind, pools.list(&bounds))
            }
            Attribute::Ranges(kind, Option::None, ranges) if takes(kind, &[RangeList]) && !ranges.is_empty() => {
                let bounds: Vec<Operand> = ranges
                    .as_flattened()
                    .iter()
                    .map(|&bound| Operand::bare(pools.int(bound)))
                    .collect();
                Attr::Ranges(kind, pools.list(&bounds))
            }
            Attribute::String(key, value) => Attr::String(pools.str(key), value.map(|value| pools.str(value))),
            other => return Err(refusal(format!("{other:?} is no attribute that llpost knows"))),
        })
    }

    /// `list` with `attr` in place of any attribute with its key.
    pub(super) fn with_attribute(&mut self, list: Attrs, index: AttrIndex, attr: Attr) -> Result<Attrs, Error> {
        if index == AttrIndex::Function && !attr.is_function_attribute() {
            return Err(refusal("the alignment of a symbol is among its properties".to_owned()));
        }
        let key = self.module.pools.attr_key(attr).unwrap_or_default().to_vec();
        let others = self.without_attribute(list, index, &key);
        // The text has properties after the attributes, and a callee's address space after those of its result.
        let is_later = |other: &Attr| match index {
            AttrIndex::Function => !other.is_function_attribute(),
            _ => matches!(other, Attr::AddrSpace(_)),
        };
        Ok(self.module.pools.edited(others, |attrs, _| {
            attrs.insert(attrs.iter().position(is_later).unwrap_or(attrs.len()), attr)
        }))
    }

    pub(super) fn without_attribute(&mut self, list: Attrs, index: AttrIndex, key: &[u8]) -> Attrs {
        let module = &*self.module;
        let has_key = |attr: Attr| {
            module.pools.attr_key(attr) == Some(key) && (index != AttrIndex::Function || attr.is_function_attribute())
        };
        if !module.expanded(list).any(has_key) {
            return list;
        }
        // Others share its groups, so it gets their attributes spelled out.
        let kept: Vec<Attr> = module.expanded(list).filter(|&attr| !has_key(attr)).collect();
        self.module.pools.list(&kept)
    }
}
