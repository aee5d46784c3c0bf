//! Types that only some releases have. Pointers and images have files of their own.

use super::conversion::{Conversion, Lack, Outcome};
use super::substitution::{Rules, substitute};
use super::survey::Survey;
use super::table::Span;
use crate::ir::{Module, NEWEST_RELEASE, Pools, Primitive, Type, TypeId};
use crate::text::spell_type;

const MMX: Type = Type::Primitive(Primitive::X86Mmx);

fn span_of(pools: &Pools, ty: TypeId) -> Span {
    match pools[ty] {
        Type::Vector { scalable: true, .. } => Span::from(9),
        Type::Primitive(Primitive::Bfloat) => Span::from(11),
        Type::Primitive(Primitive::X86Amx) => Span::from(12),
        Type::Target { name, .. } if !pools[name].starts_with(b"spirv.") => Span::from(16),
        Type::Byte(_) => Span::from(NEWEST_RELEASE + 1),
        MMX => Span::until(19),
        _ => Span::ALL,
    }
}

pub fn span(module: &Module, survey: &Survey) -> Span {
    Span::common(survey.types.keys().map(|&ty| span_of(&module.pools, ty)))
}

pub fn fit(conversion: &mut Conversion) -> Outcome {
    for (&ty, &user) in &conversion.survey.types {
        let since = span_of(&conversion.module.pools, ty).first;
        if conversion.release < since {
            let what = format!("the type `{}`", spell_type(conversion.module, ty));
            return Err(conversion.refusal(user, Lack::since(since, what)));
        }
    }
    substitute(conversion.module, &mut MmxAsVector, conversion.threads);
    Ok(())
}

struct MmxAsVector;

impl Rules for MmxAsVector {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        if ty == MMX { Type::Vector { len: 1, element: TypeId::I64, scalable: false } } else { ty }
    }
}
