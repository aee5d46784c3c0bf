//! What the pointers of an OpenCL built-in point at, which its mangled name tells.

use crate::dialect::rewrites::images;
use crate::gpu::itanium::{self, Parameter, PlainType};
use crate::ir::{Module, Type, TypeId};

/// For each parameter of a plain function, outside any namespace or template: its pointee, if that is known.
pub fn pointees(module: &mut Module, name: &[u8]) -> Option<Vec<Option<TypeId>>> {
    let mut pointees = Vec::new();
    for parameter in itanium::parameters(name)? {
        pointees.push(match parameter {
            Parameter::Pointer(pointee) => pointee.and_then(|pointee| in_ir(module, pointee)),
            // An image or another of OpenCL's objects is a pointer in IR.
            Parameter::Value(ty) => in_ir(module, ty).and_then(|ty| module.pools.pointee(ty)),
        });
    }
    Some(pointees)
}

fn in_ir(module: &mut Module, ty: PlainType) -> Option<TypeId> {
    match ty {
        PlainType::Scalar(scalar) => Some(module.pools.ty(scalar)),
        PlainType::Vector { len, element } => {
            let element = module.pools.ty(element);
            Some(module.pools.ty(Type::Vector {
                len,
                element,
                scalable: false,
            }))
        }
        PlainType::Named(name) => images::pointer_for_mangled_name(module, name),
    }
}
