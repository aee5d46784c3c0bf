//! What the pointers of an OpenCL built-in point at, which its mangled name tells.

use crate::dialect::images;
use crate::ir::{MAX_NESTING, Module, Primitive, Type, TypeId};

#[derive(Clone, Copy)]
enum Mangled {
    /// A type that IR has too, or else `None`. An image or another object is a pointer here.
    Value(Option<TypeId>),
    /// A pointer to this.
    Pointer(Option<TypeId>),
}

struct Reader<'a> {
    module: &'a mut Module,
    rest: &'a [u8],
    /// The types that a later `S_`, `S0_` and so on stand for.
    seen: Vec<Mangled>,
}

/// For each parameter of a plain function, outside any namespace or template: its pointee, if that is known.
pub fn pointees(module: &mut Module, name: &[u8]) -> Option<Vec<Option<TypeId>>> {
    let mut reader = Reader { module, rest: name.strip_prefix(b"_Z")?, seen: Vec::new() };
    reader.name()?;
    let mut pointees = Vec::new();
    while !matches!(reader.rest, [] | [b'z']) {
        pointees.push(match reader.ty(0)? {
            Mangled::Pointer(pointee) => pointee,
            Mangled::Value(ty) => ty.and_then(|ty| reader.module.pools.pointee(ty)),
        });
    }
    Some(pointees)
}

impl<'a> Reader<'a> {
    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<usize> {
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        std::str::from_utf8(digits).ok()?.parse().ok()
    }

    fn name(&mut self) -> Option<&'a str> {
        let (length, name);
        length = self.number()?;
        (name, self.rest) = self.rest.split_at_checked(length)?;
        std::str::from_utf8(name).ok()
    }

    fn ty(&mut self, depth: u32) -> Option<Mangled> {
        if depth == MAX_NESTING {
            return None;
        }
        if let Some(scalar) = self.scalar() {
            return Some(Mangled::Value(Some(self.module.pools.ty(scalar))));
        }
        if self.take("S") {
            return self.substitution();
        }
        let ty = if self.take("P") || self.take("R") {
            Mangled::Pointer(if let Mangled::Value(pointee) = self.ty(depth + 1)? { pointee } else { None })
        } else if self.take("U7_Atomic") || self.qualifiers()? {
            self.ty(depth + 1)?
        } else if self.take("Dv") {
            let len = self.number().filter(|&len| len > 0 && self.take("_"))? as u64;
            let element = self.scalar()?;
            let element = self.module.pools.ty(element);
            Mangled::Value(Some(self.module.pools.ty(Type::Vector { len, element, scalable: false })))
        } else {
            let name = self.name()?;
            Mangled::Value(images::mangled_as(self.module, name))
        };
        self.seen.push(ty);
        Some(ty)
    }

    /// Passes over an address space, `restrict`, `volatile` and `const`. Returns whether there were any.
    fn qualifiers(&mut self) -> Option<bool> {
        let before = self.rest.len();
        if self.take("U") {
            self.name()?;
        }
        for qualifier in ["r", "V", "K"] {
            self.take(qualifier);
        }
        Some(self.rest.len() < before)
    }

    fn scalar(&mut self) -> Option<Type> {
        if self.take("Dh") || self.take("DF16_") {
            return Some(Type::Primitive(Primitive::Half));
        }
        let ty = match self.rest.first()? {
            b'v' | b'b' | b'c' | b'a' | b'h' => Type::Int(8),
            b's' | b't' => Type::Int(16),
            b'i' | b'j' => Type::Int(32),
            b'l' | b'm' | b'x' | b'y' => Type::Int(64),
            b'f' => Type::Primitive(Primitive::Float),
            b'd' => Type::Primitive(Primitive::Double),
            _ => return None,
        };
        self.rest = &self.rest[1..];
        Some(ty)
    }

    fn substitution(&mut self) -> Option<Mangled> {
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.iter().position(|&byte| byte == b'_')?);
        self.take("_");
        let index = match std::str::from_utf8(digits).ok()? {
            "" => 0,
            digits => usize::from_str_radix(digits, 36).ok()?.checked_add(1)?,
        };
        self.seen.get(index).copied()
    }
}
