//! Types that only some releases have. Pointers and images have files of their own.

use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::substitution::substitute;
use crate::dialect::survey::Survey;
use crate::ir::{Mapping, Module, Pools, Primitive, Type, TypeId};
use crate::llvm::{BYTE_TYPES, Releases, SCALABLE_VECTORS, TARGET_TYPES};
use crate::text::spell_type;

const MMX: Type = Type::Primitive(Primitive::X86Mmx);

fn releases_of(pools: &Pools, ty: TypeId) -> Releases {
    match pools[ty] {
        Type::Primitive(primitive) => primitive.row().releases,
        Type::Vector { scalable: true, .. } => SCALABLE_VECTORS,
        // SPIR-V's types have an older spelling.
        Type::Target { name, .. } if !pools[name].starts_with(b"spirv.") => TARGET_TYPES,
        Type::Byte(_) => BYTE_TYPES,
        _ => Releases::ALL,
    }
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    Releases::common(survey.types.keys().map(|&ty| releases_of(&module.pools, ty)))
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    for (&ty, &user) in &conversion.survey.types {
        let since = releases_of(&conversion.module.pools, ty).first;
        if conversion.release < since {
            let what = format!("the type `{}`", spell_type(conversion.module, ty));
            return Err(conversion.refusal(user, Unsupported::since(since, what)));
        }
    }
    substitute(conversion.module, MmxAsVector, conversion.threads);
    Ok(())
}

struct MmxAsVector;

impl Mapping for MmxAsVector {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if ty == MMX {
            Type::Vector {
                len: 1,
                element: TypeId::I64,
                scalable: false,
            }
        } else {
            ty
        }
    }
}
