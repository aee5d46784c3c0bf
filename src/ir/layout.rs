//! The sizes, alignments and offsets of types under a data layout.

use std::sync::Arc;

use super::{Alignments, DataLayout, Module, Operand, Primitive, Type, TypeId, ValueType};
use crate::collections::{HashMap, HashSet};

/// The sizes and alignments of a type, all in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TypeLayout {
    /// What a load or a store touches.
    pub store_size: u64,
    /// What an element of an array takes.
    pub alloc_size: u64,
    /// What it has as a field, and in an access that states none.
    pub abi_align: u64,
    /// What a variable or a stack slot gets when it states none.
    pub preferred_align: u64,
}

/// How far a `getelementptr` moves a pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offset {
    pub bytes: i64,
    /// Whether it is the same for every target that the module may be compiled for.
    pub is_certain: bool,
}

/// Computes the layouts of types, and remembers them.
pub struct Layout {
    data_layout: Arc<DataLayout>,
    known: HashMap<TypeId, Option<TypeLayout>>,
    known_fields: HashMap<TypeId, Vec<(TypeId, u64)>>,
}

impl Layout {
    pub fn new(module: &Module) -> Self {
        Self::under(module.data_layout().clone())
    }

    pub fn under(data_layout: Arc<DataLayout>) -> Self {
        Self {
            data_layout,
            known: HashMap::default(),
            known_fields: HashMap::default(),
        }
    }

    /// The layout of a type that has a fixed size.
    pub fn of(&mut self, module: &Module, ty: TypeId) -> Option<TypeLayout> {
        if let Some(&shape) = self.known.get(&ty) {
            return shape;
        }
        // Named types can form long chains, and in invalid IR a cycle, so this does not recurse.
        let (mut work, mut entered) = (vec![ty], HashSet::default());
        while let Some(&top) = work.last() {
            if !self.known.contains_key(&top) {
                if entered.insert(top) {
                    work.extend(
                        members(module, top)
                            .into_iter()
                            .filter(|member| !entered.contains(member)),
                    );
                    continue;
                }
                self.known.insert(top, self.compute(module, top));
            }
            work.pop();
        }
        self.known[&ty]
    }

    /// Like [`Self::of`], for a type that the pools may not hold.
    pub fn of_value_type(&mut self, module: &Module, ty: ValueType) -> Option<TypeLayout> {
        match (ty.find(&module.pools), ty) {
            (Some(known), _) | (_, ValueType::Known(known)) => self.of(module, known),
            (_, ValueType::Built { scalar, lanes: None }) => self.scalar(scalar)?.padded(),
            (
                _,
                ValueType::Built {
                    scalar,
                    lanes: Some(lanes),
                },
            ) if !lanes.scalable => self.vector(lanes.len, scalar)?.padded(),
            (_, ValueType::Built { .. }) => None,
            (_, ValueType::Exchanged(old)) => {
                self.of(module, old).and(self.of(module, TypeId::I1))?;
                self.of_struct(&[old, TypeId::I1], false)
            }
        }
    }

    /// The layout of a type, if no target that the module may be compiled for gives it another size.
    pub fn certain(&mut self, module: &Module, ty: TypeId) -> Option<TypeLayout> {
        let shape = self.of(module, ty)?;
        self.has_certain_size(module, ty).then_some(shape)
    }

    fn has_certain_size(&self, module: &Module, mut ty: TypeId) -> bool {
        if self.data_layout.is_certain() {
            return true;
        }
        while let Type::Array { element, .. } = module.pools[ty] {
            ty = element;
        }
        match module.pools[ty] {
            Type::Int(bits) => matches!(bits, 8 | 16 | 32 | 64),
            other => matches!(
                other,
                Type::Primitive(Primitive::Half | Primitive::Float | Primitive::Double)
            ),
        }
    }

    /// The element of an array, or of a vector that is laid out like one.
    pub fn element_type(&mut self, module: &Module, ty: TypeId) -> Option<TypeId> {
        match module.resolved(ty) {
            Type::Array { element, .. } => Some(element),
            Type::Vector {
                element,
                scalable: false,
                ..
            } => {
                // The lanes of a vector have no padding between them.
                let bits = self.scalar(module.resolved(element))?.bits;
                (self.of(module, element)?.alloc_size * 8 == bits).then_some(element)
            }
            _ => None,
        }
    }

    /// How far a `getelementptr` from the type `source` moves, if all its indices are constant integers.
    pub fn offset(&mut self, module: &Module, source: TypeId, indices: &[Operand]) -> Option<Offset> {
        let mut ty = source;
        let mut offset = Offset {
            bytes: 0,
            is_certain: true,
        };
        for (position, operand) in indices.iter().enumerate() {
            let Type::Int(width) = module.pools[operand.value_type()] else {
                return None;
            };
            let mut index = i64::try_from(module.pools.as_int(operand.value)?).ok()?;
            if width == 1 {
                // An index is signed, so `i1 true` is negative.
                index = -(index & 1);
            }
            let step = if position == 0 && index == 0 {
                0
            } else if position > 0 && matches!(module.resolved(ty), Type::Struct { .. }) {
                let (field, start) = *self.fields(module, ty)?.get(usize::try_from(index).ok()?)?;
                ty = field;
                offset.is_certain &= index == 0 || self.data_layout.is_certain();
                i64::try_from(start).ok()?
            } else {
                if position > 0 {
                    ty = self.element_type(module, ty)?;
                }
                offset.is_certain &= self.has_certain_size(module, ty);
                i64::try_from(self.of(module, ty)?.alloc_size)
                    .ok()?
                    .checked_mul(index)?
            };
            offset.bytes = offset.bytes.checked_add(step)?;
        }
        Some(offset)
    }

    /// The first of `types`, or of what they hold, that `other` gives another size or other offsets.
    pub fn first_difference(
        &mut self,
        other: &mut Self,
        module: &Module,
        types: impl IntoIterator<Item = TypeId>,
    ) -> Option<TypeId> {
        let mut seen = HashSet::default();
        for outer in types {
            let mut work = vec![outer];
            while let Some(ty) = work.pop() {
                if !seen.insert(ty) {
                    continue;
                }
                let sizes =
                    [self.of(module, ty), other.of(module, ty)].map(|shape| shape.map(|shape| shape.alloc_size));
                if sizes[0] != sizes[1] || self.fields(module, ty) != other.fields(module, ty) {
                    return Some(ty);
                }
                work.extend(members(module, ty));
            }
        }
        None
    }

    /// The type and offset of each element of a struct.
    pub fn fields(&mut self, module: &Module, ty: TypeId) -> Option<&[(TypeId, u64)]> {
        if !self.known_fields.contains_key(&ty) {
            self.of(module, ty)?;
            let Type::Struct { fields, packed } = module.resolved(ty) else {
                return None;
            };
            let offsets = self.place(&module.pools[fields], packed)?.offsets;
            self.known_fields
                .insert(ty, module.pools[fields].iter().copied().zip(offsets).collect());
        }
        Some(&self.known_fields[&ty])
    }

    fn place(&self, fields: &[TypeId], packed: bool) -> Option<Placement> {
        let (mut offsets, mut end, mut align) = (Vec::new(), 0u64, 1);
        for field in fields {
            let shape = (*self.known.get(field)?)?;
            let field_align = if packed { 1 } else { shape.abi_align };
            let offset = end.checked_next_multiple_of(field_align)?;
            offsets.push(offset);
            (end, align) = (offset.checked_add(shape.alloc_size)?, align.max(field_align));
        }
        Some(Placement { offsets, end, align })
    }

    fn scalar(&self, ty: Type) -> Option<Unpadded> {
        let (bits, alignments) = match ty {
            Type::Int(bits) | Type::Byte(bits) => (bits, Some(self.data_layout.integer(bits))),
            Type::Pointer { space, .. } => {
                let pointer = self.data_layout.pointer(space);
                (pointer.bits, Some(pointer.alignments))
            }
            Type::Primitive(primitive) => {
                let bits = primitive.float_width()?;
                (bits, self.data_layout.float(bits))
            }
            _ => return None,
        };
        Some(Unpadded {
            bits: bits.into(),
            alignments,
        })
    }

    fn vector(&self, len: u64, element: Type) -> Option<Unpadded> {
        let element = self.scalar(element)?;
        let bits = element.bits.checked_mul(len)?;
        let mut alignments = self.data_layout.vector(bits);
        if alignments.is_none() && self.data_layout.has_element_aligned_vectors {
            let element = element.padded()?;
            alignments = Some(Alignments {
                abi: element.abi_align,
                preferred: element.preferred_align,
            });
        }
        Some(Unpadded { bits, alignments })
    }

    /// The layout of a struct whose fields' layouts are known.
    fn of_struct(&self, fields: &[TypeId], packed: bool) -> Option<TypeLayout> {
        let Placement {
            end, align: own_align, ..
        } = self.place(fields, packed)?;
        let least = self.data_layout.aggregate();
        let stored = end.checked_next_multiple_of(own_align)?;
        let align = if packed { 1 } else { own_align.max(least.abi) };
        let size = stored.checked_next_multiple_of(align)?;
        Some(TypeLayout {
            store_size: stored,
            alloc_size: size,
            abi_align: align,
            preferred_align: own_align.max(least.preferred),
        })
    }

    /// The layout of a type whose members' layouts are known.
    fn compute(&self, module: &Module, ty: TypeId) -> Option<TypeLayout> {
        match module.pools[ty] {
            Type::Named(id) => *self.known.get(&module.types[id].body?)?,
            Type::Array { len, element } => {
                let element = (*self.known.get(&element)?)?;
                let size = element.alloc_size.checked_mul(len)?;
                Some(TypeLayout {
                    store_size: size,
                    alloc_size: size,
                    ..element
                })
            }
            Type::Struct { fields, packed } => self.of_struct(&module.pools[fields], packed),
            Type::Vector {
                len,
                element,
                scalable: false,
            } => self.vector(len, module.resolved(element))?.padded(),
            scalar => self.scalar(scalar)?.padded(),
        }
    }
}

/// Where the fields of a struct lie.
struct Placement {
    offsets: Vec<u64>,
    /// Where the last field ends.
    end: u64,
    /// The largest alignment of a field.
    align: u64,
}

/// A scalar or a vector, before its size is rounded up.
#[derive(Clone, Copy)]
struct Unpadded {
    bits: u64,
    /// Without any from the data layout, the type is aligned to its size.
    alignments: Option<Alignments>,
}

impl Unpadded {
    fn padded(self) -> Option<TypeLayout> {
        let stored = self.bits.div_ceil(8);
        let natural = stored.checked_next_power_of_two()?;
        let Alignments { abi, preferred } = self.alignments.unwrap_or(Alignments {
            abi: natural,
            preferred: natural,
        });
        Some(TypeLayout {
            store_size: stored,
            alloc_size: stored.checked_next_multiple_of(abi)?,
            abi_align: abi,
            preferred_align: preferred,
        })
    }
}

fn members(module: &Module, ty: TypeId) -> Vec<TypeId> {
    match module.pools[ty] {
        Type::Named(id) => module.types[id].body.into_iter().collect(),
        Type::Array { element, .. } => vec![element],
        Type::Struct { fields, .. } => module.pools[fields].to_vec(),
        _ => Vec::new(),
    }
}
