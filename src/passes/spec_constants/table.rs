//! Gives each constant its ids or its place in the buffer, and records that for the runtime.

use super::bytes;
use super::reads::Read;
use crate::SpecConstantMode;
use crate::collections::IndexMap;
use crate::gpu::spec_constants::{DEFAULTS, DESCRIPTORS, PADDING};
use crate::ir::{Field, Keyword, Layout, Module, NamedMetadata, Operand, Type, TypeId, Value};

/// One part of a constant in native mode.
pub enum NativeValue {
    Leaf {
        ty: TypeId,
        id: i32,
        offset: u64,
    },
    /// It has no default, so it is padding. It still takes an id.
    Undefined(TypeId),
    Composite(TypeId, Vec<NativeValue>),
}

pub enum Source {
    Native(NativeValue),
    Buffer { offset: u64 },
}

/// Where one scalar, or a stretch of padding, lies in a constant.
struct Descriptor {
    id: i32,
    offset: u64,
    size: u64,
}

struct Entry {
    source: Source,
    descriptors: Vec<Descriptor>,
    /// The default, and any gap after it.
    defaults: Vec<Operand>,
}

#[derive(Default)]
pub struct Table {
    entries: IndexMap<Vec<u8>, Entry>,
    next_id: i32,
    buffer_size: u64,
}

impl Table {
    pub fn source(&self, key: &[u8]) -> &Source {
        &self.entries[key].source
    }

    /// Adds the constant that `read` reads, unless an earlier read has.
    pub fn add(&mut self, module: &mut Module, layout: &mut Layout, read: &Read, mode: SpecConstantMode) {
        if self.entries.contains_key(&read.key) {
            return;
        }
        let mut descriptors = Vec::new();
        let source = match mode {
            SpecConstantMode::Native => Source::Native(self.part(module, layout, read, (read.ty, 0), &mut descriptors)),
            SpecConstantMode::Emulation => {
                let offset = self
                    .buffer_size
                    .next_multiple_of(layout.of(module, read.ty).map_or(1, |shape| shape.abi_align));
                // The runtime adds up sizes to find each constant, so a gap is charged to the one before it.
                if offset > self.buffer_size
                    && let Some((_, previous)) = self.entries.last_mut()
                {
                    let gap = offset - self.buffer_size;
                    previous.descriptors.push(Descriptor {
                        id: PADDING,
                        offset: previous.descriptors[0].size,
                        size: gap,
                    });
                    let zeros = module.pools.ty(Type::Array {
                        len: gap,
                        element: TypeId::I8,
                    });
                    previous
                        .defaults
                        .push(Operand::typed(zeros, Value::Keyword(Keyword::Zero)));
                }
                descriptors.push(Descriptor {
                    id: self.take_id(),
                    offset: 0,
                    size: read.default_bytes.len() as u64,
                });
                self.buffer_size = offset + read.default_bytes.len() as u64;
                Source::Buffer { offset }
            }
        };
        self.entries.insert(
            read.key.clone(),
            Entry {
                source,
                descriptors,
                defaults: vec![read.default],
            },
        );
    }

    fn take_id(&mut self) -> i32 {
        self.next_id += 1;
        self.next_id - 1
    }

    fn part(
        &mut self,
        module: &Module,
        layout: &mut Layout,
        read: &Read,
        (ty, offset): (TypeId, u64),
        descriptors: &mut Vec<Descriptor>,
    ) -> NativeValue {
        let (stored, size) = layout
            .of(module, ty)
            .map_or((0, 0), |shape| (shape.store_size, shape.alloc_size));
        let has_default = read
            .default_bytes
            .iter()
            .skip(offset as usize)
            .take(stored as usize)
            .any(Option::is_some);
        // A constant needs at least one descriptor.
        if !has_default && !descriptors.is_empty() {
            self.take_id();
            return NativeValue::Undefined(ty);
        }
        let Some(places) = bytes::elements(module, layout, ty) else {
            let id = self.take_id();
            descriptors.push(Descriptor {
                id,
                offset,
                size: stored,
            });
            return NativeValue::Leaf { ty, id, offset };
        };
        let parts = places
            .into_iter()
            .map(|(ty, place)| self.part(module, layout, read, (ty, offset + place), descriptors))
            .collect();
        let covered = descriptors.last().map_or(offset, |last| last.offset + last.size);
        if matches!(module.resolved(ty), Type::Struct { .. }) && covered < offset + size {
            descriptors.push(Descriptor {
                id: PADDING,
                offset: covered,
                size: offset + size - covered,
            });
        }
        NativeValue::Composite(ty, parts)
    }

    /// Writes the table into the module's metadata.
    pub fn record(self, module: &mut Module) {
        let (mut described, mut defaults) = (Vec::new(), Vec::new());
        for (key, entry) in self.entries {
            let mut fields = vec![Field::bare(Value::MetadataString(module.pools.str(key)))];
            for Descriptor { id, offset, size } in entry.descriptors {
                fields.extend(
                    [id, offset as i32, size as i32].map(|number| Field::typed(TypeId::I32, Value::Int(number))),
                );
            }
            described.push(module.add_tuple(&fields));
            for default in entry.defaults {
                defaults.push(module.add_tuple(&[Field::typed(default.value_type(), default.value)]));
            }
        }
        let line = module
            .named_metadata
            .values()
            .map(|list| list.line)
            .max()
            .unwrap_or(Module::LAST_LINE);
        for (name, rows) in [(DESCRIPTORS, described), (DEFAULTS, defaults)]
            .into_iter()
            .filter(|(_, rows)| !rows.is_empty())
        {
            module
                .named_metadata
                .insert(module.pools.str(name), NamedMetadata { line, rows });
        }
    }
}

/// The recorded defaults, end to end, as the runtime wants them.
pub fn recorded_defaults(module: &Module) -> Vec<u8> {
    let mut layout = Layout::new(module);
    let constants = module
        .rows(DEFAULTS)
        .iter()
        .filter_map(|&row| module.fields(row).first());
    let encoded = constants.filter_map(|field| {
        bytes::encode(
            module,
            &mut layout,
            Operand {
                ty: field.ty,
                ..Operand::bare(field.value)
            },
        )
    });
    encoded.flatten().map(|byte| byte.unwrap_or(0)).collect()
}
