//! The table of types.

use super::Extent;
use crate::bitcode::codes;
use crate::bitcode::fault::{Fallible, damaged, unknown};
use crate::bitcode::stream::{Block, Cursor, Record};
use crate::collections::{HashMap, HashSet};
use crate::ir::{
    AddrSpace, Field, Module, Name, NamedType, NamedTypeId, PointerStyle, Primitive, Str, Type, TypeId, Value,
};

const MOST_PARTS: u32 = 1 << 20;
const WIDEST_INTEGER: u64 = (1 << 24) - 1;

#[derive(Default)]
pub struct Types(Vec<TypeId>);

impl Types {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, number: u64) -> Fallible<TypeId> {
        self.0
            .get(number as usize)
            .copied()
            .ok_or_else(|| damaged("a type is not defined"))
    }
}

struct TypeReader<'a> {
    module: &'a mut Module,
    types: Vec<TypeId>,
    extents: Vec<Extent>,
    /// The named structs that are used before their records.
    awaited: HashMap<u64, NamedTypeId>,
    /// The name of the next struct or target type.
    name: Vec<u8>,
    taken_names: HashSet<Str>,
    unnamed_structs: u32,
    renamed_structs: u32,
}

pub fn read(bytes: &[u8], mut block: Block, module: &mut Module) -> Fallible<Types> {
    let (mut cursor, mut record) = (Cursor::new(bytes, block.start), Record::default());
    let mut reader = TypeReader {
        module,
        types: Vec::new(),
        extents: Vec::new(),
        awaited: HashMap::default(),
        name: Vec::new(),
        taken_names: HashSet::default(),
        unnamed_structs: 0,
        renamed_structs: 0,
    };
    let mut count = None;
    while cursor.next_record(&mut block, &mut record)? {
        match record.code {
            codes::TYPE_CODE_NUMENTRY => count = Some(record.get_or_zero(0)),
            codes::TYPE_CODE_STRUCT_NAME => reader.name = record.bytes_from(0),
            _ => reader.add(&record).map_err(|fault| fault.at(record.start))?,
        }
    }
    if count.is_some_and(|count| count != reader.types.len() as u64) {
        return Err(damaged("there are not as many types as are claimed").at(record.start));
    } else if !reader.awaited.is_empty() {
        return Err(damaged("a type is used, but is no named struct that is defined later").at(record.start));
    }
    // The addresses of symbols have a type even if the table lists no pointer.
    let dialect = &mut reader.module.dialect;
    if dialect.release >= Some(15) {
        dialect.pointers.get_or_insert(PointerStyle::Opaque);
    }
    Ok(Types(reader.types))
}

impl TypeReader<'_> {
    fn add(&mut self, record: &Record) -> Fallible {
        let mut inner = Vec::new();
        let mut ty = self.parts(record, &mut inner)?;
        let mut extent = Extent::around(inner, MOST_PARTS)?;
        if matches!(record.code, codes::TYPE_CODE_OPAQUE | codes::TYPE_CODE_STRUCT_NAMED) {
            let body = (record.code == codes::TYPE_CODE_STRUCT_NAMED).then(|| self.module.pools.ty(ty));
            (ty, extent) = (Type::Named(self.define(body)), Extent::default());
        }
        self.types.push(self.module.pools.ty(ty));
        self.extents.push(extent);
        Ok(())
    }

    fn define(&mut self, body: Option<TypeId>) -> NamedTypeId {
        let name = match std::mem::take(&mut self.name) {
            name if name.is_empty() => {
                self.unnamed_structs += 1;
                Name::Numbered(self.unnamed_structs - 1)
            }
            name => Name::Named(self.free_name(name)),
        };
        let id = self
            .awaited
            .remove(&(self.types.len() as u64))
            .unwrap_or_else(|| self.module.types.reserve());
        self.module.types.fill(id, NamedType { name, line: 0, body });
        id
    }

    /// As in LLVM, a struct whose name is taken gets a number after it.
    fn free_name(&mut self, mut name: Vec<u8>) -> Str {
        let length = name.len();
        loop {
            let candidate = self.module.pools.str(&name);
            if self.taken_names.insert(candidate) {
                return candidate;
            }
            name.truncate(length);
            name.extend(format!(".{}", self.renamed_structs).bytes());
            self.renamed_structs += 1;
        }
    }

    /// A type inside another, whose extent is noted in `inner`.
    fn member(&mut self, number: u64, inner: &mut Vec<Extent>) -> TypeId {
        inner.push(self.extents.get(number as usize).copied().unwrap_or_default());
        if let Some(&known) = self.types.get(number as usize) {
            return known;
        }
        let id = *self
            .awaited
            .entry(number)
            .or_insert_with(|| self.module.types.reserve());
        self.module.pools.ty(Type::Named(id))
    }

    fn members(&mut self, numbers: &[u64], inner: &mut Vec<Extent>) -> crate::ir::List<TypeId> {
        let members: Vec<TypeId> = numbers.iter().map(|&number| self.member(number, inner)).collect();
        self.module.pools.list(&members)
    }

    fn parts(&mut self, record: &Record, inner: &mut Vec<Extent>) -> Fallible<Type> {
        Ok(match record.code {
            codes::TYPE_CODE_INTEGER => match record.get(0)? {
                width @ 1..=WIDEST_INTEGER => Type::Int(width as u32),
                _ => return Err(damaged("an integer has an impossible width")),
            },
            codes::TYPE_CODE_BYTE => match record.get(0)? {
                width @ 1..=WIDEST_INTEGER => Type::Byte(width as u32),
                _ => return Err(damaged("a byte type has an impossible width")),
            },
            codes::TYPE_CODE_POINTER => {
                self.module.dialect.pointers.get_or_insert(PointerStyle::Typed);
                Type::Pointer {
                    pointee: Some(self.member(record.get(0)?, inner)),
                    space: AddrSpace(record.get_or_zero(1) as u32),
                }
            }
            codes::TYPE_CODE_OPAQUE_POINTER => {
                self.module.dialect.pointers = Some(PointerStyle::Opaque);
                Type::Pointer {
                    pointee: None,
                    space: AddrSpace(record.get(0)? as u32),
                }
            }
            codes::TYPE_CODE_ARRAY => Type::Array {
                len: record.get(0)?,
                element: self.member(record.get(1)?, inner),
            },
            codes::TYPE_CODE_VECTOR => Type::Vector {
                len: record.get(0)?,
                element: self.member(record.get(1)?, inner),
                scalable: record.get_or_zero(2) != 0,
            },
            codes::TYPE_CODE_STRUCT_ANON | codes::TYPE_CODE_STRUCT_NAMED | codes::TYPE_CODE_OPAQUE => Type::Struct {
                packed: record.get_or_zero(0) != 0,
                fields: self.members(record.from(1), inner),
            },
            codes::TYPE_CODE_FUNCTION => Type::Function {
                variadic: record.get(0)? != 0,
                result: self.member(record.get(1)?, inner),
                params: self.members(record.from(2), inner),
            },
            codes::TYPE_CODE_TARGET_TYPE => {
                let (types, numbers) = record
                    .from(1)
                    .split_at_checked(record.get(0)? as usize)
                    .ok_or_else(|| damaged("a record is too short"))?;
                let mut params: Vec<Field> = types
                    .iter()
                    .map(|&number| Field::typed(self.member(number, inner), Value::Nothing))
                    .collect();
                params.extend(
                    numbers
                        .iter()
                        .map(|&number| Field::bare(self.module.pools.int(number.into()))),
                );
                Type::Target {
                    name: self.module.pools.str(std::mem::take(&mut self.name)),
                    params: self.module.pools.list(&params),
                }
            }
            code => Type::Primitive(
                Primitive::from_code(code.into()).ok_or_else(|| unknown(format!("the type record {code}")))?,
            ),
        })
    }
}
