//! How SYCL asks for a specialization constant, and how SPIR-V spells one.

use crate::ir::{Module, Primitive, SymbolId, Type, TypeId};
use crate::llvm::intrinsics::Namespace;

/// The list of `!{!"name", i32 id, i32 offset, i32 size, ...}`.
pub const DESCRIPTORS: &str = "sycl.specialization-constants";
/// The list of default values, in the same order.
pub const DEFAULTS: &str = "sycl.specialization-constants-default-values";
/// The id in the descriptor of padding.
pub const PADDING: i32 = -1;

/// Whether a function reads a constant: `([sret,] name, id variable, buffer)`.
pub fn is_reader(name: &[u8]) -> bool {
    super::sycl::has_prefix(
        name,
        &[
            "__sycl_getScalar2020SpecConstantValue",
            "__sycl_getComposite2020SpecConstantValue",
        ],
    )
}

/// Whether a function makes a stack slot of a constant's length: `(name, id variable, buffer, element, alignment)`.
pub fn is_sized_slot(module: &Module, id: SymbolId) -> bool {
    module.namespace_of(id) == Some(Namespace::SyclAlloca)
}

pub fn scalar_builtin(module: &Module, ty: TypeId) -> String {
    format!("_Z20__spirv_SpecConstanti{}", mangle(module, ty))
}

pub fn composite_builtin(module: &Module, elements: &[TypeId], result: TypeId) -> String {
    let elements: String = elements.iter().map(|&element| mangle(module, element)).collect();
    format!(
        "_Z29__spirv_SpecConstantComposite{elements}_R{}",
        mangle(module, result)
    )
}

/// The names only have to differ from type to type; the translator reads just their start.
fn mangle(module: &Module, ty: TypeId) -> String {
    match module.pools[ty] {
        Type::Int(8) => "a".to_owned(),
        Type::Int(16) => "s".to_owned(),
        Type::Int(32) => "i".to_owned(),
        Type::Int(64) => "x".to_owned(),
        Type::Int(bits) => format!("DB{bits}_"),
        Type::Primitive(Primitive::Half) => "Dh".to_owned(),
        Type::Primitive(Primitive::Float) => "f".to_owned(),
        Type::Primitive(Primitive::Double) => "d".to_owned(),
        Type::Primitive(other) => other.word().to_owned(),
        Type::Array { len, element } => format!("A{len}_{}", mangle(module, element)),
        Type::Vector { len, element, .. } => format!("Dv{len}_{}", mangle(module, element)),
        Type::Named(id) => module.display(module.types[id].name),
        Type::Struct { fields, packed } => {
            format!(
                "{}{}E",
                if packed { "P" } else { "S" },
                module.pools[fields]
                    .iter()
                    .map(|&field| mangle(module, field))
                    .collect::<String>()
            )
        }
        _ => "v".to_owned(),
    }
}
