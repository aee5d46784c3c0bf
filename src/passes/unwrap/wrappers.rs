//! Which types are wrappers, and how to get in and out of one.

use crate::collections::HashMap;
use crate::ir::{
    Attr, AttrKind, Attrs, Editor, Keyword, Layout, LocalId, MAX_NESTING, Module, Operand, Type, TypeId, TypeLayout,
    Value, View,
};

/// A non-packed struct whose one field is a fixed vector or a wrapper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wrapper {
    pub ty: TypeId,
    pub vector: TypeId,
    /// How many structs are around the vector.
    pub depth: usize,
    pub shape: TypeLayout,
    pub vector_shape: TypeLayout,
}

pub struct Wrappers {
    pub layout: Layout,
    by_type: HashMap<TypeId, Wrapper>,
}

impl Wrappers {
    pub fn new(module: &Module) -> Self {
        let only_field = |ty: TypeId| match module.pools[ty] {
            // The pools may still hold the name of a type that is gone.
            Type::Named(id) => module.types.get(id)?.body.map(|body| (body, 0)),
            Type::Struct { fields, packed: false } => <[TypeId; 1]>::try_from(&module.pools[fields])
                .ok()
                .map(|[field]| (field, 1)),
            _ => None,
        };
        // Going outwards from the vectors visits each type once, however long the chains are.
        let mut around: HashMap<TypeId, Vec<(TypeId, usize)>> = HashMap::default();
        for (outer, (inner, levels)) in module.pools.all_types().filter_map(|ty| Some((ty, only_field(ty)?))) {
            around.entry(inner).or_default().push((outer, levels));
        }
        let is_vector = |ty: &TypeId| matches!(module.pools[*ty], Type::Vector { scalable: false, element, .. } if is_alive(module, element));
        let mut work: Vec<(TypeId, TypeId, usize)> = around
            .keys()
            .copied()
            .filter(is_vector)
            .map(|vector| (vector, vector, 0))
            .collect();
        let (mut layout, mut by_type) = (Layout::new(module), HashMap::default());
        while let Some((ty, vector, depth)) = work.pop() {
            // A data layout may pad a struct beyond its vector, and then the two are not interchangeable.
            let (Some(shape), Some(vector_shape)) = (layout.of(module, ty), layout.of(module, vector)) else {
                continue;
            };
            if shape.alloc_size != vector_shape.alloc_size || depth > MAX_NESTING as usize {
                continue;
            }
            if depth > 0 {
                by_type.insert(
                    ty,
                    Wrapper {
                        ty,
                        vector,
                        depth,
                        shape,
                        vector_shape,
                    },
                );
            }
            work.extend(
                around
                    .remove(&ty)
                    .into_iter()
                    .flatten()
                    .map(|(outer, levels)| (outer, vector, depth + levels)),
            );
        }
        Self { layout, by_type }
    }

    pub fn is_empty(&self) -> bool {
        self.by_type.is_empty()
    }

    pub fn get(&self, ty: TypeId) -> Option<Wrapper> {
        self.by_type.get(&ty).copied()
    }

    /// The wrapper that a parameter's `byval` or the like names.
    pub fn in_attrs(&self, module: &Module, attrs: Attrs) -> Option<Wrapper> {
        POINTEE_ATTRS
            .into_iter()
            .find_map(|kind| self.get(module.pools.attr_type(attrs, kind)?))
    }

    /// A parameter's attributes with the vector in place of the wrapper.
    pub fn retype_attrs(&self, module: &mut Module, attrs: Attrs) -> Attrs {
        let Some(wrapper) = self.in_attrs(module, attrs) else {
            return attrs;
        };
        let (old, new) = (wrapper.shape.abi_align, wrapper.vector_shape.abi_align);
        module.pools.edited(attrs, |attrs, _| {
            for attr in attrs.iter_mut() {
                if let Some(kind) = attr.kind().filter(|kind| POINTEE_ATTRS.contains(kind)) {
                    *attr = Attr::Type(kind, wrapper.vector);
                }
            }
            // The old type gave the pointer its alignment.
            if old > new && !attrs.iter().any(|attr| attr.is(AttrKind::Alignment)) {
                attrs.push(Attr::align(old));
            }
        })
    }
}

const POINTEE_ATTRS: [AttrKind; 3] = [AttrKind::ByVal, AttrKind::StructRet, AttrKind::ByRef];

fn is_alive(module: &Module, ty: TypeId) -> bool {
    !matches!(module.pools[ty], Type::Named(id) if module.types.get(id).is_none())
}

impl Wrapper {
    /// Defines `result` as the wrapper around `vector`.
    pub fn wrap(self, editor: &mut Editor, result: LocalId, vector: Value) {
        let (aggregate, element) = (
            Operand::typed(self.ty, Value::Keyword(Keyword::Undef)),
            Operand::typed(self.vector, vector),
        );
        editor.defining(result).insert(View::InsertValue {
            aggregate,
            element,
            indices: &self.way_in(),
        });
    }

    /// The vector inside `value`.
    pub fn open(self, editor: &mut Editor, value: Value) -> Operand {
        editor.insert(View::ExtractValue {
            aggregate: Operand::typed(self.ty, value),
            indices: &self.way_in(),
        })
    }

    fn way_in(self) -> Vec<Operand> {
        vec![Operand::bare(Value::Int(0)); self.depth]
    }
}
