//! Which intrinsic a function is, and the names and the function types of intrinsics for the types of one module.

use super::{Module, Primitive, Str, SymbolId, Type, TypeId, Value};
use crate::llvm::intrinsics::signature::{Constraint, Element, Form, Pattern, Signature};
use crate::llvm::intrinsics::{Intrinsic, Namespace};

const FIRST_RELEASE_THAT_NUMBERS_NAMES: u8 = 13;

/// Why some types do not suit an intrinsic. Positions count from 0, and in the messages from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("that release does not have it")]
    NotInRelease,
    #[error("it is not a function")]
    NotAFunction,
    #[error("its result has the wrong type")]
    Result,
    #[error("its parameter {} has the wrong type", .0 + 1)]
    Parameter(usize),
    #[error("the number of its parameters must be {expected}, not {found}")]
    ParameterCount { expected: usize, found: usize },
    #[error("it must {}take a variable number of arguments", if *.expected { "" } else { "not " })]
    Variadic { expected: bool },
}

/// Which intrinsic a function is. Each answer is one look-up, since a name is resolved when it is interned.
///
/// A function whose name starts with `llvm.` may be no intrinsic that the table knows, and may then do anything.
impl Module {
    pub fn intrinsic_of(&self, id: SymbolId) -> Option<Intrinsic> {
        self.pools.intrinsic(self.function_name(id)?)
    }

    pub fn namespace_of(&self, id: SymbolId) -> Option<Namespace> {
        self.pools.intrinsic_namespace(self.function_name(id)?)
    }

    /// The intrinsic that `callee` is, through casts, whether it is declared or not.
    pub fn callee_intrinsic(&self, callee: Value) -> Option<Intrinsic> {
        self.pools.intrinsic(self.callee_str(callee)?)
    }

    pub fn callee_namespace(&self, callee: Value) -> Option<Namespace> {
        self.pools.intrinsic_namespace(self.callee_str(callee)?)
    }

    fn function_name(&self, id: SymbolId) -> Option<Str> {
        let symbol = &self.symbols[id];
        symbol.function().and(symbol.name.as_str())
    }
}

/// Names.
impl Module {
    /// The full name of an intrinsic, such as `llvm.memcpy.p0.p0.i64`. `overloads` are those of that release.
    ///
    /// All structs without a name are mangled alike. From release 13 a number at the end tells such overloads apart:
    /// the lowest one that the module has not given to other types. Before that, the structs must be named first.
    pub fn intrinsic_name(&self, intrinsic: Intrinsic, overloads: &[TypeId], release: u8) -> Vec<u8> {
        let name = self.overloaded_name(intrinsic.name().as_bytes(), overloads);
        if release < FIRST_RELEASE_THAT_NUMBERS_NAMES || !overloads.iter().any(|&ty| self.has_unnamed_struct(ty)) {
            return name;
        }
        let mut number = 0;
        loop {
            let numbered = [&name, format!(".{number}").as_bytes()].concat();
            let Some(holder) = self.find_symbol(&numbered) else {
                return numbered;
            };
            if self
                .match_intrinsic(intrinsic, self.symbols[holder].ty, release)
                .is_ok_and(|its| its == overloads)
            {
                return numbered;
            }
            number += 1;
        }
    }

    /// `base` with a dot and a mangled type for each of `overloads`. It serves intrinsics that are not in the table.
    pub fn overloaded_name(&self, base: &[u8], overloads: &[TypeId]) -> Vec<u8> {
        let mut name = base.to_vec();
        for &ty in overloads {
            name.push(b'.');
            self.mangle_type(ty, &mut name);
        }
        name
    }

    /// Appends a type as the name of an intrinsic has it.
    pub fn mangle_type(&self, ty: TypeId, out: &mut Vec<u8>) {
        let pools = &self.pools;
        let (start, end) = match pools[ty] {
            Type::Primitive(primitive) => (mangled_primitive(primitive).to_owned(), ""),
            Type::Int(width) => (format!("i{width}"), ""),
            Type::Byte(width) => (format!("b{width}"), ""),
            Type::Pointer { space, .. } => (format!("p{}", space.0), ""),
            Type::Vector {
                len, scalable: false, ..
            } => (format!("v{len}"), ""),
            Type::Vector {
                len, scalable: true, ..
            } => (format!("nxv{len}"), ""),
            Type::Array { len, .. } => (format!("a{len}"), ""),
            Type::Struct { .. } => ("sl_".to_owned(), "s"),
            Type::Function { variadic, .. } => ("f_".to_owned(), if variadic { "varargf" } else { "f" }),
            Type::Named(id) => {
                let name = &pools[self.types[id].name.as_str().unwrap_or_default()];
                out.extend([b"s_", name, b"s"].concat());
                return;
            }
            Type::Target { name, params } => {
                out.push(b't');
                out.extend(&pools[name]);
                for param in &pools[params] {
                    out.push(b'_');
                    if let Some(ty) = param.ty {
                        self.mangle_type(ty, out);
                    } else if let Some(number) = pools.as_int(param.value) {
                        out.extend(number.to_string().bytes());
                    }
                }
                out.push(b't');
                return;
            }
        };
        out.extend(start.bytes());
        for member in pools.members(pools[ty]) {
            self.mangle_type(member, out);
        }
        out.extend(end.bytes());
    }

    /// Whether `ty` mentions a struct that has only a number, which its mangling leaves out.
    pub fn has_unnamed_struct(&self, ty: TypeId) -> bool {
        match self.pools[ty] {
            Type::Named(id) => self.types[id].name.as_str().is_none(),
            other => self.pools.members(other).any(|member| self.has_unnamed_struct(member)),
        }
    }
}

fn mangled_primitive(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Void => "isVoid",
        Primitive::Metadata => "Metadata",
        Primitive::Half => "f16",
        Primitive::Bfloat => "bf16",
        Primitive::Float => "f32",
        Primitive::Double => "f64",
        Primitive::X86Fp80 => "f80",
        Primitive::Fp128 => "f128",
        Primitive::PpcFp128 => "ppcf128",
        Primitive::X86Mmx => "x86mmx",
        Primitive::X86Amx => "x86amx",
        // LLVM has no mangling for these.
        Primitive::Label | Primitive::Token => primitive.word(),
    }
}

/// From a function type to the overloaded types.
impl Module {
    /// The overloaded types with which `intrinsic` has the function type `ty` in that release.
    ///
    /// Pointees are compared only where both the signature and `ty` have them. What LLVM's verifier asks of single
    /// intrinsics beyond their signature, such as an even number of bytes for `llvm.bswap`, is not checked.
    pub fn match_intrinsic(&self, intrinsic: Intrinsic, ty: TypeId, release: u8) -> Result<Vec<TypeId>, Mismatch> {
        self.match_signature(&intrinsic.signature(release).ok_or(Mismatch::NotInRelease)?, ty)
    }

    fn match_signature(&self, signature: &Signature, ty: TypeId) -> Result<Vec<TypeId>, Mismatch> {
        let (result, params, variadic) = self.signature(ty).ok_or(Mismatch::NotAFunction)?;
        if params.len() != signature.params.len() {
            return Err(Mismatch::ParameterCount {
                expected: signature.params.len(),
                found: params.len(),
            });
        }
        if variadic != signature.variadic {
            return Err(Mismatch::Variadic {
                expected: signature.variadic,
            });
        }
        let mut places = vec![(&signature.result, result, Mismatch::Result)];
        for (position, param) in signature.params.iter().enumerate() {
            places.push((&param.pattern, params[position], Mismatch::Parameter(position)));
        }

        // A type may derive from one that stands after it, so all overloaded types are collected first.
        let mut overloads = Vec::new();
        for &(pattern, ty, mismatch) in &places {
            if !self.collect_overloads(pattern, ty, &mut overloads) {
                return Err(mismatch);
            }
        }
        let matcher = Matcher {
            module: self,
            constraints: &signature.overloads,
            overloads: &overloads,
        };
        for &(pattern, ty, mismatch) in &places {
            if !matcher.matches(pattern, ty) {
                return Err(mismatch);
            }
        }
        Ok(overloads)
    }

    /// Appends the overloaded types that `pattern` decides. Returns false if `ty` lacks the fields of a struct.
    fn collect_overloads(&self, pattern: &Pattern, ty: TypeId, overloads: &mut Vec<TypeId>) -> bool {
        match (pattern, self.resolved(ty)) {
            (Pattern::Overload(_), _) => {
                overloads.push(ty);
                true
            }
            (Pattern::Struct(patterns), Type::Struct { fields, .. }) if patterns.len() == self.pools[fields].len() => {
                let mut pairs = patterns.iter().zip(&self.pools[fields]);
                pairs.all(|(pattern, &field)| self.collect_overloads(pattern, field, overloads))
            }
            (Pattern::Struct(_), _) => false,
            _ => true,
        }
    }
}

/// Holds types against patterns, once the overloaded types are known.
struct Matcher<'a> {
    module: &'a Module,
    constraints: &'a [Constraint],
    overloads: &'a [TypeId],
}

impl Matcher<'_> {
    fn matches(&self, pattern: &Pattern, ty: TypeId) -> bool {
        let pools = &self.module.pools;
        match (pattern, self.module.resolved(ty)) {
            (Pattern::Primitive(word), Type::Primitive(primitive)) => primitive.word() == *word,
            (Pattern::Int(expected), Type::Int(width)) => width == *expected,
            (
                Pattern::Vector {
                    len: expected,
                    element: inner,
                },
                Type::Vector {
                    len,
                    element,
                    scalable: false,
                },
            ) => len == *expected && self.matches(inner, element),
            (
                Pattern::Pointer {
                    pointee: inner,
                    space: expected,
                },
                Type::Pointer { pointee, space },
            ) => {
                let pointees = inner.as_ref().zip(pointee);
                space.0 == *expected && pointees.is_none_or(|(inner, pointee)| self.matches(inner, pointee))
            }
            (Pattern::Struct(patterns), Type::Struct { fields, .. }) => {
                patterns.len() == pools[fields].len()
                    && patterns
                        .iter()
                        .zip(&pools[fields])
                        .all(|(pattern, &field)| self.matches(pattern, field))
            }
            (&Pattern::Overload(index), _) => self.meets(self.constraints[index], ty),
            (&Pattern::Match(index), _) => ty == self.overloads[index],
            (&Pattern::Element(of), _) => self.element_of(of) == Some(ty),
            (Pattern::SameWidth { of, element }, _) => {
                pools.lanes(ty) == pools.lanes(self.overloads[*of]) && self.matches(element, pools.scalar_of(ty))
            }
            (&Pattern::OneNth { of, divisor }, found) => one_nth(pools[self.overloads[of]], divisor) == Some(found),
            _ => false,
        }
    }

    fn meets(&self, constraint: Constraint, ty: TypeId) -> bool {
        let pools = &self.module.pools;
        match constraint {
            Constraint::Any(form, element) => {
                let has_form = match form {
                    Form::Scalar => pools.lanes(ty).is_none(),
                    Form::Vector => pools.lanes(ty).is_some(),
                    Form::Either => true,
                };
                let has_element = match element {
                    Element::Int => pools.int_width(ty).is_some(),
                    Element::Float => pools.float_width(ty).is_some(),
                    Element::Pointer => pools.pointer_space(ty).is_some(),
                    Element::Any => true,
                };
                has_form && has_element
            }
            Constraint::PointerToElement(of) => self.points_to_element(ty, of),
            Constraint::PointersToElements(of) => {
                pools.lanes(ty) == pools.lanes(self.overloads[of]) && self.points_to_element(pools.scalar_of(ty), of)
            }
        }
    }

    fn points_to_element(&self, ty: TypeId, of: usize) -> bool {
        let (Type::Pointer { pointee, .. }, Some(element)) = (self.module.pools[ty], self.element_of(of)) else {
            return false;
        };
        pointee.is_none_or(|pointee| pointee == element)
    }

    fn element_of(&self, index: usize) -> Option<TypeId> {
        let Type::Vector { element, .. } = self.module.pools[self.overloads[index]] else {
            return None;
        };
        Some(element)
    }
}

fn one_nth(vector: Type, divisor: u64) -> Option<Type> {
    let Type::Vector { len, element, scalable } = vector else {
        return None;
    };
    len.is_multiple_of(divisor).then_some(Type::Vector {
        len: len / divisor,
        element,
        scalable,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::AddrSpace;
    use crate::llvm::OLDEST_RELEASE;
    use crate::llvm::intrinsics::NEWEST_LISTED;

    fn parse(text: &str) -> Module {
        crate::Module::parse(text).unwrap().0
    }

    /// The mangled overloads of `intrinsic` if it is declared with this result and these parameters.
    fn matched(intrinsic: Intrinsic, release: u8, result: &str, params: &str) -> Result<String, Mismatch> {
        let module = parse(&format!(
            "%0 = type {{ i8 }}\n%a.b = type {{ i8 }}\ndeclare {result} @f({params})"
        ));
        let ty = module.symbols[module.find_symbol("f").unwrap()].ty;
        let name = module.intrinsic_name(intrinsic, &module.match_intrinsic(intrinsic, ty, release)?, release);
        assert_eq!(Intrinsic::resolve(&name), Some(intrinsic));
        Ok(String::from_utf8(name[intrinsic.name().len()..].to_vec()).unwrap())
    }

    /// Overloaded types that suit a signature. Each is a vector if it may be, of a length that 2 to 8 divide.
    fn sample_overloads(module: &mut Module, signature: &Signature) -> Vec<TypeId> {
        let mut overloads = Vec::new();
        for &constraint in &signature.overloads {
            let (form, element) = match constraint {
                Constraint::Any(form, element) => (form, element),
                Constraint::PointerToElement(_) => (Form::Scalar, Element::Pointer),
                Constraint::PointersToElements(_) => (Form::Vector, Element::Pointer),
            };
            let element = match element {
                Element::Int | Element::Any => TypeId::I32,
                Element::Float => TypeId::FLOAT,
                Element::Pointer => module.pointer_to(TypeId::I32, AddrSpace(1)),
            };
            let vector = module.pools.ty(Type::Vector {
                len: 840,
                element,
                scalable: false,
            });
            overloads.push(if form == Form::Scalar { element } else { vector });
        }
        overloads
    }

    /// The type that `pattern` stands for, unless it cannot be derived from these overloaded types.
    fn instantiate(module: &mut Module, pattern: &Pattern, overloads: &[TypeId]) -> Option<TypeId> {
        let ty = match pattern {
            Pattern::Primitive(word) => Type::Primitive(Primitive::from_word(word.as_bytes())?),
            Pattern::Int(width) => Type::Int(*width),
            Pattern::Vector { len, element } => Type::Vector {
                len: *len,
                element: instantiate(module, element, overloads)?,
                scalable: false,
            },
            Pattern::Pointer { pointee, space } => {
                let pointee = match pointee {
                    Some(pointee) => instantiate(module, pointee, overloads)?,
                    None => TypeId::I8,
                };
                module.pointer_type(pointee, AddrSpace(*space))
            }
            Pattern::Struct(patterns) => {
                let mut fields = Vec::new();
                for pattern in patterns {
                    fields.push(instantiate(module, pattern, overloads)?);
                }
                Type::Struct {
                    fields: module.pools.list(&fields),
                    packed: false,
                }
            }
            Pattern::Overload(index) | Pattern::Match(index) => module.pools[overloads[*index]],
            Pattern::Element(of) => {
                let Type::Vector { element, .. } = module.pools[overloads[*of]] else {
                    return None;
                };
                module.pools[element]
            }
            Pattern::SameWidth { of, element } => {
                let element = instantiate(module, element, overloads)?;
                match module.pools.lanes(overloads[*of]) {
                    Some(lanes) => lanes.of(element),
                    None => module.pools[element],
                }
            }
            Pattern::OneNth { of, divisor } => one_nth(module.pools[overloads[*of]], *divisor)?,
        };
        Some(module.pools.ty(ty))
    }

    fn function_type(module: &mut Module, signature: &Signature, overloads: &[TypeId]) -> Option<TypeId> {
        let result = instantiate(module, &signature.result, overloads)?;
        let mut params = Vec::new();
        for param in &signature.params {
            params.push(instantiate(module, &param.pattern, overloads)?);
        }
        Some(module.function_type(result, &params, signature.variadic))
    }

    #[test]
    fn the_intrinsic_follows_the_name() {
        let mut module = parse("declare float @llvm.fabs.f32(float)\n@llvm.trap = external global i8");
        let id = module.find_symbol("llvm.fabs.f32").unwrap();
        assert_eq!(module.intrinsic_of(id), Some(Intrinsic::Fabs));
        assert_eq!(module.intrinsic_of(module.find_symbol("llvm.trap").unwrap()), None);
        for (name, expected) in [("llvm.sqrt.f32", Some(Intrinsic::Sqrt)), ("sqrtf", None)] {
            let name = module.pools.str(name);
            module.rename_symbol(id, name);
            assert_eq!(module.intrinsic_of(id), expected);
            assert_eq!(module.callee_intrinsic(Value::Undeclared(name)), expected);
        }
    }

    #[test]
    fn every_row_gives_a_type_and_a_name_that_lead_back_to_it() {
        let mut module = Module::default();
        let mut rows = 0;
        for intrinsic in Intrinsic::all() {
            let mut before = None;
            for release in OLDEST_RELEASE..=NEWEST_LISTED {
                let text = intrinsic.signature_text(release);
                if std::mem::replace(&mut before, text) == text {
                    continue;
                }
                let Some(signature) = intrinsic.signature(release) else {
                    continue;
                };
                let overloads = sample_overloads(&mut module, &signature);
                let ty = function_type(&mut module, &signature, &overloads);
                let ty = ty.unwrap_or_else(|| panic!("{intrinsic:?} has no type in {release}"));
                let name = module.intrinsic_name(intrinsic, &overloads, release);
                assert_eq!(
                    module.match_intrinsic(intrinsic, ty, release),
                    Ok(overloads),
                    "{intrinsic:?}"
                );
                assert_eq!(Intrinsic::resolve(&name), Some(intrinsic));
                rows += 1;
            }
        }
        assert!(rows > 7000);
    }

    #[test]
    fn each_kind_of_type_is_mangled() {
        for (ty, expected) in [
            ("<vscale x 2 x bfloat>", ".nxv2bf16"),
            ("[3 x { x86_fp80, ptr addrspace(3) }]", ".a3sl_f80p3s"),
            ("void (i8*, ...)*", ".p0f_isVoidp0i8varargf"),
            ("%a.b*", ".p0s_a.bs"),
            (r#"target("spirv.Image", void, 1, 0)"#, ".tspirv.Image_isVoid_1_0t"),
            ("%0", ".s_s.0"),
        ] {
            assert_eq!(matched(Intrinsic::SsaCopy, 16, ty, ty).unwrap(), expected);
        }
        assert_eq!(matched(Intrinsic::SsaCopy, 12, "%0", "%0").unwrap(), ".s_s");
    }

    #[test]
    fn structs_without_a_name_get_a_number_each() {
        let module = parse(
            "%0 = type { i8 }\n%1 = type { i16 }\ndeclare %0 @llvm.ssa.copy.s_s.0(%0)\n@a = external global %0\n\
             @b = external global %1",
        );
        for (variable, expected) in [("a", b"llvm.ssa.copy.s_s.0"), ("b", b"llvm.ssa.copy.s_s.1")] {
            let ty = module.symbols[module.find_symbol(variable).unwrap()].ty;
            assert_eq!(module.intrinsic_name(Intrinsic::SsaCopy, &[ty], 16), expected);
        }
    }

    #[test]
    fn the_release_decides_the_overloads() {
        assert_eq!(matched(Intrinsic::Powi, 12, "float", "float, i32").unwrap(), ".f32");
        assert_eq!(matched(Intrinsic::Powi, 13, "float", "float, i32").unwrap(), ".f32.i32");
        assert_eq!(
            matched(Intrinsic::Powi, 12, "float", "float, i16"),
            Err(Mismatch::Parameter(1))
        );
        assert_eq!(matched(Intrinsic::Abs, 11, "i8", "i8, i1"), Err(Mismatch::NotInRelease));
        let too_many = Mismatch::ParameterCount { expected: 1, found: 2 };
        assert_eq!(matched(Intrinsic::LifetimeStart, 22, "void", "i64, ptr"), Err(too_many));
    }

    #[test]
    fn wrong_types_are_refused() {
        for (intrinsic, result, params, expected) in [
            (Intrinsic::Fabs, "i32", "i32", Mismatch::Result),
            (Intrinsic::Fabs, "float", "double", Mismatch::Parameter(0)),
            (Intrinsic::Trap, "void", "...", Mismatch::Variadic { expected: false }),
            (Intrinsic::VaStart, "void", "i32*", Mismatch::Parameter(0)),
            (Intrinsic::VaStart, "void", "ptr addrspace(5)", Mismatch::Parameter(0)),
            (Intrinsic::SaddWithOverflow, "i8", "i8, i8", Mismatch::Result),
            (
                Intrinsic::SaddWithOverflow,
                "{ <2 x i8>, i1 }",
                "<2 x i8>, <2 x i8>",
                Mismatch::Result,
            ),
            (Intrinsic::VectorReduceAdd, "i16", "<2 x i8>", Mismatch::Result),
            (
                Intrinsic::MaskedGather,
                "<2 x i8>",
                "<2 x i16*>, i32, <2 x i1>, <2 x i8>",
                Mismatch::Parameter(0),
            ),
            (
                Intrinsic::MaskedGather,
                "<2 x i8>",
                "<4 x ptr>, i32, <2 x i1>, <2 x i8>",
                Mismatch::Parameter(0),
            ),
        ] {
            assert_eq!(
                matched(intrinsic, 16, result, params),
                Err(expected),
                "{intrinsic:?}({params})"
            );
        }
    }
}
