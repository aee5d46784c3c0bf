//! The table of types, which numbers each when it is first used.

use super::blocks;
use crate::bitcode::codes;
use crate::bitcode::stream::Stream;
use crate::collections::IndexSet;
use crate::ir::{AddrSpace, Call, Id, IdSet, Module, Str, Type, TypeId, ValueType};

/// It holds types that the module's pools lack too, such as a call's signature, so it knows them by their records.
pub struct TypeTable<'a> {
    module: &'a Module,
    has_opaque_pointers: bool,
    /// By [`TypeId`].
    numbers: Vec<Option<u32>>,
    begun_names: IdSet<TypeId>,
    /// By number.
    records: IndexSet<TypeRecord>,
}

#[derive(PartialEq, Eq, Hash)]
struct TypeRecord {
    code: u32,
    operands: Vec<u64>,
    name: Option<Str>,
    /// Named structs differ even if all else is equal.
    identity: Option<TypeId>,
}

/// Marks the [`TypeId`] of a named struct that has no number yet, because it holds a pointer to itself.
const AWAITED: u64 = 1 << 63;

impl<'a> TypeTable<'a> {
    pub fn new(module: &'a Module, release: u8) -> Self {
        let dialect = module.dialect;
        let mut table = Self {
            module,
            has_opaque_pointers: dialect.has_opaque_pointers()
                || release >= if dialect.has_typed_pointers() { 17 } else { 15 },
            numbers: module.pools.all_types().map(|_| None).collect(),
            begun_names: IdSet::default(),
            records: IndexSet::default(),
        };
        // A reader tells the kind of pointers by this record, and the addresses of symbols alone would need none.
        if dialect.has_opaque_pointers() {
            table.number_built(Type::Pointer {
                pointee: None,
                space: AddrSpace::DEFAULT,
            });
        }
        table
    }

    #[inline]
    pub fn number(&mut self, ty: TypeId) -> u32 {
        match self.numbers[ty.index()] {
            Some(number) => number,
            None => self.add(ty),
        }
    }

    /// Numbers a type after those inside it. Named structs can chain without limit, so this does not recurse.
    fn add(&mut self, outermost: TypeId) -> u32 {
        let mut stack = vec![(outermost, false)];
        while let Some((ty, has_members)) = stack.pop() {
            let is_named = matches!(self.module.pools[ty], Type::Named(_));
            if self.numbers[ty.index()].is_some() {
                continue;
            } else if has_members {
                let record = TypeRecord {
                    identity: is_named.then_some(ty),
                    ..self.record(self.module.pools[ty])
                };
                self.numbers[ty.index()] = Some(self.intern(record));
            } else if !is_named || self.begun_names.insert(ty) {
                stack.push((ty, true));
                stack.extend(self.members(self.module.resolved(ty)).map(|member| (member, false)));
            }
        }
        self.number(outermost)
    }

    fn members(&self, ty: Type) -> impl Iterator<Item = TypeId> + use<'a> {
        let is_hidden = self.has_opaque_pointers && matches!(ty, Type::Pointer { .. });
        self.module
            .pools
            .members(ty)
            .take(if is_hidden { 0 } else { usize::MAX })
    }

    fn intern(&mut self, record: TypeRecord) -> u32 {
        self.records.insert_full(record).0 as u32
    }

    fn unnamed(&mut self, code: u32, operands: Vec<u64>) -> u32 {
        self.intern(TypeRecord {
            code,
            operands,
            name: None,
            identity: None,
        })
    }

    /// The number of a type that need not be in the pools, though its members are.
    pub fn number_built(&mut self, ty: Type) -> u32 {
        if let Some(id) = self.module.pools.find_type(ty) {
            return self.number(id);
        }
        for member in self.members(ty) {
            self.number(member);
        }
        let record = self.record(ty);
        self.intern(record)
    }

    pub fn number_of_result(&mut self, ty: ValueType) -> u32 {
        match ty {
            ValueType::Known(ty) => self.number(ty),
            ValueType::Built { scalar, lanes: None } => self.number_built(scalar),
            ValueType::Built {
                scalar,
                lanes: Some(lanes),
            } => {
                let element = self.number_built(scalar).into();
                self.unnamed(
                    codes::TYPE_CODE_VECTOR,
                    [lanes.len, element]
                        .into_iter()
                        .chain(lanes.scalable.then_some(1))
                        .collect(),
                )
            }
            ValueType::Exchanged(old) => {
                let fields = vec![0, self.number(old).into(), self.number(TypeId::I1).into()];
                self.unnamed(codes::TYPE_CODE_STRUCT_ANON, fields)
            }
        }
    }

    /// A pointer to the type that has a number.
    pub fn pointer(&mut self, pointee: u32, space: AddrSpace) -> u32 {
        match self.has_opaque_pointers {
            true => self.unnamed(codes::TYPE_CODE_OPAQUE_POINTER, vec![space.0.into()]),
            false => self.unnamed(codes::TYPE_CODE_POINTER, vec![pointee.into(), space.0.into()]),
        }
    }

    /// The signature that a call takes its callee to have.
    pub fn signature(&mut self, call: Call) -> u32 {
        let module = self.module;
        let declared = call.callee.as_symbol().map(|callee| module.symbols[callee].ty);
        if module.signature(call.ty).is_some() {
            return self.number(call.ty);
        } else if let Some(declared) = declared
            && module.call_fits(call, declared)
        {
            return self.number(declared);
        }
        let mut operands = vec![0, self.number(call.ty).into()];
        operands.extend(call.args.iter().map(|arg| u64::from(self.number(arg.value_type()))));
        self.unnamed(codes::TYPE_CODE_FUNCTION, operands)
    }

    fn record(&mut self, ty: Type) -> TypeRecord {
        let pools = &self.module.pools;
        let member = |id: TypeId| self.numbers[id.index()].map_or(AWAITED | id.index() as u64, u64::from);
        let with_members = |first: u64| {
            [first]
                .into_iter()
                .chain(pools.members(ty).map(member))
                .collect::<Vec<u64>>()
        };
        let mut name = None;
        let (code, operands) = match ty {
            Type::Primitive(primitive) => (primitive.row().code, Vec::new()),
            Type::Int(width) => (codes::TYPE_CODE_INTEGER, vec![width.into()]),
            Type::Byte(width) => (codes::TYPE_CODE_BYTE, vec![width.into()]),
            Type::Pointer {
                pointee: Some(pointee),
                space,
            } if !self.has_opaque_pointers => (codes::TYPE_CODE_POINTER, vec![member(pointee), space.0.into()]),
            Type::Pointer { space, .. } => (codes::TYPE_CODE_OPAQUE_POINTER, vec![space.0.into()]),
            Type::Vector {
                len,
                element,
                scalable: true,
            } => (codes::TYPE_CODE_VECTOR, vec![len, member(element), 1]),
            Type::Vector { len, .. } => (codes::TYPE_CODE_VECTOR, with_members(len)),
            Type::Array { len, .. } => (codes::TYPE_CODE_ARRAY, with_members(len)),
            Type::Struct { packed, .. } => (codes::TYPE_CODE_STRUCT_ANON, with_members(packed.into())),
            Type::Function { variadic, .. } => (codes::TYPE_CODE_FUNCTION, with_members(variadic.into())),
            Type::Target { name: own, params } => {
                name = Some(own);
                let mut operands = with_members(pools.members(ty).count() as u64);
                operands.extend(pools[params].iter().filter_map(|param| pools.as_u64(param.value)));
                (codes::TYPE_CODE_TARGET_TYPE, operands)
            }
            Type::Named(id) => {
                name = self.module.types[id].name.as_str();
                match self.module.types[id].body {
                    Some(body) => (codes::TYPE_CODE_STRUCT_NAMED, self.record(pools[body]).operands),
                    None => (codes::TYPE_CODE_OPAQUE, vec![0]),
                }
            }
        };
        TypeRecord {
            code,
            operands,
            name,
            identity: None,
        }
    }

    pub fn write(&self, stream: &mut Stream) {
        stream.enter_and_define(blocks::TYPES);
        stream.record(codes::TYPE_CODE_NUMENTRY, &[self.records.len() as u64]);
        for TypeRecord {
            code, operands, name, ..
        } in &self.records
        {
            if let Some(name) = name {
                stream.text_record(codes::TYPE_CODE_STRUCT_NAME, &[], &self.module.pools[*name]);
            }
            let mut operands = operands.clone();
            // An array's length may have any bits.
            for operand in operands
                .iter_mut()
                .skip(usize::from(*code == codes::TYPE_CODE_ARRAY))
                .filter(|operand| **operand & AWAITED != 0)
            {
                *operand = self
                    .numbers
                    .get((*operand & !AWAITED) as usize)
                    .copied()
                    .flatten()
                    .map_or(*operand, u64::from);
            }
            stream.record(*code, &operands);
        }
        stream.leave();
    }
}
