//! Sizes and alignments, by the module's data layout and LLVM's defaults.

use super::{AddrSpace, Module, Primitive, Type, TypeId};
use crate::collections::{HashMap, HashSet};

/// All in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// What a load or a store touches.
    pub stored: u64,
    /// What an element of an array takes.
    pub size: u64,
    pub align: u64,
    /// What a variable or a stack slot gets when it states none.
    pub preferred_align: u64,
}

/// One entry of a data layout, such as `v128:64:128`. For a pointer, `key` is its address space.
#[derive(Clone, Copy)]
struct Rule {
    kind: u8,
    key: u64,
    bits: u64,
    align: u64,
    preferred_align: u64,
    /// The width of an offset from a pointer.
    index_bits: u64,
}

pub struct Layout {
    rules: Vec<Rule>,
    /// Whether the module has a data layout. Without one, a back end will use its target's, not the defaults.
    pub is_stated: bool,
    known: HashMap<TypeId, Option<Shape>>,
    known_fields: HashMap<TypeId, Vec<(TypeId, u64)>>,
}

impl Layout {
    pub fn new(module: &Module) -> Self {
        Self::parse(module.data_layout())
    }

    pub fn parse(text: &[u8]) -> Self {
        const DEFAULTS: &str =
            "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64";
        let own = String::from_utf8_lossy(text);
        // The last rule that fits is the one that counts.
        let rules = DEFAULTS.split('-').chain(own.split('-')).filter_map(Rule::parse).collect();
        Self { rules, is_stated: !own.is_empty(), known: HashMap::default(), known_fields: HashMap::default() }
    }

    pub fn is_big_endian(module: &Module) -> bool {
        module.data_layout().split(|&byte| byte == b'-').any(|rule| rule == b"E")
    }

    /// The shape of a type that has a fixed size.
    pub fn of(&mut self, module: &Module, ty: TypeId) -> Option<Shape> {
        // Named types can form long chains, and in invalid IR a cycle, so this does not recurse.
        let (mut work, mut entered) = (vec![ty], HashSet::default());
        while let Some(&top) = work.last() {
            if !self.known.contains_key(&top) {
                if entered.insert(top) {
                    work.extend(members(module, top).into_iter().filter(|member| !entered.contains(member)));
                    continue;
                }
                self.known.insert(top, self.compute(module, top));
            }
            work.pop();
        }
        self.known[&ty]
    }

    /// The shape of a type, if no target that the module may be compiled for gives it another size.
    pub fn certain(&mut self, module: &Module, ty: TypeId) -> Option<Shape> {
        let (shape, mut scalar) = (self.of(module, ty)?, ty);
        while let Type::Array { element, .. } = module.pools[scalar] {
            scalar = element;
        }
        let is_plain = match module.pools[scalar] {
            Type::Int(bits) => matches!(bits, 8 | 16 | 32 | 64),
            other => matches!(other, Type::Primitive(Primitive::Half | Primitive::Float | Primitive::Double)),
        };
        (self.is_stated || is_plain).then_some(shape)
    }

    /// The width of the pointers of an address space, unless they hold more than an offset can change.
    pub fn address_width(&self, space: AddrSpace) -> Option<u32> {
        let rule = self.pointer_rule(space).filter(|rule| rule.index_bits == rule.bits)?;
        rule.bits.try_into().ok()
    }

    /// The width of a pointer into the default address space.
    pub fn pointer_bits(&self) -> u64 {
        self.pointer_rule(AddrSpace::DEFAULT).map_or(64, |rule| rule.bits)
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
                let sizes = [self.of(module, ty), other.of(module, ty)].map(|shape| shape.map(|shape| shape.size));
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
            let Type::Struct { fields, packed } = module.shape(ty) else { return None };
            let (offsets, ..) = self.place(&module.pools[fields], packed)?;
            self.known_fields.insert(ty, module.pools[fields].iter().copied().zip(offsets).collect());
        }
        Some(&self.known_fields[&ty])
    }

    /// The fields' offsets, their end and their alignment.
    fn place(&self, fields: &[TypeId], packed: bool) -> Option<(Vec<u64>, u64, u64)> {
        let (mut offsets, mut end, mut align) = (Vec::new(), 0u64, 1);
        for field in fields {
            let shape = (*self.known.get(field)?)?;
            let field_align = if packed { 1 } else { shape.align };
            let offset = end.checked_next_multiple_of(field_align)?;
            offsets.push(offset);
            (end, align) = (offset.checked_add(shape.size)?, align.max(field_align));
        }
        Some((offsets, end, align))
    }

    fn rule(&self, kind: u8, key: u64) -> Option<Rule> {
        self.rules.iter().rfind(|rule| rule.kind == kind && rule.key == key).copied()
    }

    fn pointer_rule(&self, AddrSpace(space): AddrSpace) -> Option<Rule> {
        self.rule(b'p', space.into()).or_else(|| self.rule(b'p', 0))
    }

    /// The width of a scalar, and the rule for it if there is one.
    fn scalar(&self, ty: Type) -> Option<(u64, Option<Rule>)> {
        let bits = match ty {
            Type::Int(bits) | Type::Byte(bits) => {
                let widths = || self.rules.iter().filter(|rule| rule.kind == b'i').map(|rule| rule.key);
                let nearest = widths().filter(|&width| width >= bits.into()).min().or_else(|| widths().max())?;
                return Some((bits.into(), self.rule(b'i', nearest)));
            }
            Type::Pointer { space, .. } => {
                let rule = self.pointer_rule(space)?;
                return Some((rule.bits, Some(rule)));
            }
            Type::Primitive(Primitive::Half | Primitive::Bfloat) => 16,
            Type::Primitive(Primitive::Float) => 32,
            Type::Primitive(Primitive::Double) => 64,
            Type::Primitive(Primitive::X86Fp80) => 80,
            Type::Primitive(Primitive::Fp128 | Primitive::PpcFp128) => 128,
            _ => return None,
        };
        Some((bits, self.rule(b'f', bits)))
    }

    /// The shape of a type whose members' shapes are known.
    fn compute(&self, module: &Module, ty: TypeId) -> Option<Shape> {
        let (bits, rule) = match module.pools[ty] {
            Type::Named(id) => return *self.known.get(&module.types[id].body?)?,
            Type::Array { len, element } => {
                let element = (*self.known.get(&element)?)?;
                let size = element.size.checked_mul(len)?;
                return Some(Shape { stored: size, size, ..element });
            }
            Type::Struct { fields, packed } => {
                let (_, end, own_align) = self.place(&module.pools[fields], packed)?;
                let rule = self.rule(b'a', 0)?;
                let (stored, align) =
                    (end.checked_next_multiple_of(own_align)?, if packed { 1 } else { own_align.max(rule.align) });
                let size = stored.checked_next_multiple_of(align)?;
                return Some(Shape { stored, size, align, preferred_align: own_align.max(rule.preferred_align) });
            }
            Type::Vector { len, element, scalable: false } => {
                let bits = self.scalar(module.shape(element))?.0.checked_mul(len)?;
                (bits, self.rule(b'v', bits))
            }
            scalar => self.scalar(scalar)?,
        };
        let stored = bits.div_ceil(8);
        let natural = stored.checked_next_power_of_two()?;
        let (align, preferred_align) = rule.map_or((natural, natural), |rule| (rule.align, rule.preferred_align));
        Some(Shape { stored, size: stored.checked_next_multiple_of(align)?, align, preferred_align })
    }
}

/// The address space that a data layout has for code (`P`), stack slots (`A`) or globals (`G`), or gives this name.
pub fn space_called(data_layout: &[u8], name: &[u8]) -> Option<AddrSpace> {
    let number = |digits: &[u8]| Some(AddrSpace(std::str::from_utf8(digits).ok()?.parse().ok()?));
    let mut entries = data_layout.split(|&byte| byte == b'-');
    if let [letter @ (b'P' | b'A' | b'G')] = *name {
        // This is asked for each function, and most layouts lack the letter.
        if memchr::memchr(letter, data_layout).is_none() {
            return Some(AddrSpace::DEFAULT);
        }
        return Some(entries.find_map(|entry| number(entry.strip_prefix(name)?)).unwrap_or(AddrSpace::DEFAULT));
    }
    let named = [b"(", name, b")"].concat();
    entries.find_map(|entry| {
        let key = entry.strip_prefix(b"p")?.split(|&byte| byte == b':').next()?.strip_suffix(&named[..])?;
        let digits = &key[key.iter().take_while(|flag| flag.is_ascii_lowercase()).count()..];
        if digits.is_empty() { Some(AddrSpace::DEFAULT) } else { number(digits) }
    })
}

fn members(module: &Module, ty: TypeId) -> Vec<TypeId> {
    match module.pools[ty] {
        Type::Named(id) => module.types[id].body.into_iter().collect(),
        Type::Array { element, .. } => vec![element],
        Type::Struct { fields, .. } => module.pools[fields].to_vec(),
        _ => Vec::new(),
    }
}

impl Rule {
    fn parse(entry: &str) -> Option<Self> {
        let kind = entry.bytes().next().filter(|kind| b"pifva".contains(kind))?;
        // A pointer's rule may have letters that mark its address space, and a name for it: `pu7(buffer):160:256`.
        let (key, sizes) = entry[1..].split_once(':')?;
        let key = key.trim_start_matches(|flag: char| flag.is_ascii_lowercase()).split('(').next()?;
        let mut numbers = [key]
            .into_iter()
            .chain(sizes.split(':'))
            .map(|number| if number.is_empty() { Some(0) } else { number.parse::<u32>().ok().map(u64::from) });
        let key = numbers.next()??;
        let bits = if kind == b'p' { numbers.next()?? } else { key };
        let bytes = |bits: u64| (bits / 8).max(1);
        let align = bytes(numbers.next()??);
        let preferred_align = numbers.next().flatten().map_or(align, bytes);
        Some(Self { kind, key, bits, align, preferred_align, index_bits: numbers.next().flatten().unwrap_or(bits) })
    }
}
