//! Changing what a typed pointer points at.

use crate::ir::{Pools, Type, TypeId};

/// A pointer, or a vector of them, like `ty` but with another pointee.
pub fn pointing_at(pools: &mut Pools, ty: TypeId, pointee: TypeId) -> TypeId {
    let Some(space) = pools.pointer_space(ty) else {
        return ty;
    };
    let scalar = pools.ty(Type::Pointer {
        pointee: Some(pointee),
        space,
    });
    pools.lanes(ty).map_or(scalar, |lanes| pools.ty(lanes.of(scalar)))
}
