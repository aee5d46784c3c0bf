//! Copies some of a module's symbols into a module of their own, at the cost of what that holds.

use super::units::Units;
use crate::collections::HashMap;
use crate::gpu;
use crate::ir::{
    Copier, Function, Header, IdSet, Imports, Module, NamedMetadata, Operand, Symbol, SymbolId, SymbolKind, Value,
    VisitMut,
};
use crate::transform;

/// The positions of a list's rows: those that go wherever one symbol goes, and those that go everywhere.
#[derive(Default)]
struct RowIndex {
    by_symbol: HashMap<SymbolId, Vec<usize>>,
    common: Vec<usize>,
}

impl RowIndex {
    fn new(owners: impl Iterator<Item = Option<SymbolId>>) -> Self {
        let mut index = Self::default();
        for (position, owner) in owners.enumerate() {
            owner
                .map_or(&mut index.common, |owner| index.by_symbol.entry(owner).or_default())
                .push(position);
        }
        index
    }

    fn select<T: Copy>(&self, rows: &[T], owners: &[SymbolId]) -> Vec<T> {
        let mut positions = self.common.clone();
        if !self.by_symbol.is_empty() {
            positions.extend(owners.iter().filter_map(|owner| self.by_symbol.get(owner)).flatten());
        }
        positions.sort_unstable();
        positions.into_iter().map(|position| rows[position]).collect()
    }
}

pub struct Extractor<'a> {
    module: &'a Module,
    /// For each named list, in order.
    named: Vec<RowIndex>,
    /// For `llvm.used` and its like.
    used: HashMap<SymbolId, RowIndex>,
    units: Units,
}

impl<'a> Extractor<'a> {
    /// `kernels` are the symbols that stay in `llvm.used` and its like only where they are entry points.
    pub fn new(module: &'a Module, kernels: &IdSet<SymbolId>) -> Self {
        let pools = &module.pools;
        let owner = |row: &Value| {
            module
                .fields(*row)
                .iter()
                .filter(|field| field.ty.is_some())
                .find_map(|field| pools.first_symbol(field.value))
        };
        let index_rows = |(name, list): (_, &NamedMetadata)| {
            if pools.is(name, Module::COMPILE_UNITS) {
                RowIndex::default()
            } else if pools.is(name, Module::FLAGS) {
                RowIndex::new(list.rows.iter().map(|_| None))
            } else {
                RowIndex::new(list.rows.iter().map(owner))
            }
        };
        let index_list = |id: SymbolId| {
            let rows = pools.elements(module.symbols[id].initializer()?).iter();
            Some((
                id,
                RowIndex::new(rows.map(|row| pools.first_symbol(row.value).filter(|&member| kernels.contains(member)))),
            ))
        };
        Self {
            module,
            named: module
                .named_metadata
                .iter()
                .map(|(name, list)| index_rows((*name, list)))
                .collect(),
            used: gpu::roots::used_lists(module)
                .into_iter()
                .filter_map(index_list)
                .filter(|(_, index)| !index.by_symbol.is_empty())
                .collect(),
            units: Units::new(module),
        }
    }

    /// The rows that the used list `list` has in the image of `entry_points`, unless it is the same in all.
    fn used_rows(&self, list: SymbolId, entry_points: &[SymbolId]) -> Option<Vec<Operand>> {
        let index = self.used.get(&list)?;
        Some(index.select(
            self.module.pools.elements(self.module.symbols[list].initializer()?),
            entry_points,
        ))
    }

    /// The used lists that have rows for `entry_points`, and whatever those rows name.
    pub fn listed_with(&self, entry_points: &[SymbolId]) -> Vec<SymbolId> {
        let rows = self.used.keys().filter_map(|&list| {
            Some((
                list,
                self.used_rows(list, entry_points).filter(|rows| !rows.is_empty())?,
            ))
        });
        rows.flat_map(|(list, rows)| {
            rows.into_iter()
                .flat_map(|row| self.module.pools.symbols_in(row.value))
                .chain([list])
        })
        .collect()
    }

    /// A module of `symbols`, which are in order and keep that order. Those that `is_declared` picks lose their
    /// definitions; everything that the others use must be among them.
    pub fn extract(
        &self,
        symbols: &[SymbolId],
        entry_points: &[SymbolId],
        is_declared: impl Fn(SymbolId) -> bool,
    ) -> Module {
        let from = self.module;
        let mut image = Module {
            name: from.name.clone(),
            merged: from.merged,
            ..Module::default()
        };
        image.dialect = from.dialect;
        let places: Vec<SymbolId> = symbols.iter().map(|_| image.symbols.reserve()).collect();
        let mut imports = Imports::default();
        imports.symbols.extend(
            symbols
                .iter()
                .zip(&places)
                .map(|(id, place)| (*id, Value::Symbol(*place))),
        );

        let (header, asm, copies, lists) = imports.import_with(from, &mut image, &self.units.without_rows, |copier| {
            let source_filename = from
                .header
                .source_filename
                .map(|name| copier.copy(&name, Copier::string));
            let header = Header {
                source_filename,
                ..from.header.clone()
            };
            let copies: Vec<_> = symbols
                .iter()
                .map(|&id| self.copy_symbol(copier, id, entry_points, is_declared(id)))
                .collect();
            let lists = from
                .named_metadata
                .iter()
                .zip(&self.named)
                .map(|((name, list), index)| {
                    let rows = index
                        .select(&list.rows, symbols)
                        .iter()
                        .map(|row| copier.copy(row, Copier::value))
                        .collect();
                    (
                        copier.copy(name, Copier::string),
                        NamedMetadata { line: list.line, rows },
                    )
                });
            let lists = lists.collect();
            (
                header,
                from.asm
                    .iter()
                    .map(|asm| copier.copy(asm, Copier::module_asm))
                    .collect(),
                copies,
                lists,
            )
        });
        (image.header, image.asm, image.named_metadata) = (header, asm, lists);
        for ((&id, &place), (copy, rows)) in symbols.iter().zip(&places).zip(copies) {
            image.fill_symbol(place, copy);
            rows.into_iter()
                .for_each(|rows| transform::set_rows(&mut image, place, &rows));
            if is_declared(id) {
                image.make_declaration(place);
            }
        }
        transform::retype_listed_lists(&mut image);
        self.units.complete(from, symbols, &mut imports, &mut image);
        image.groups.sort_unstable_keys();
        // Metadata may name symbols that are not here, and is repaired as if they had been removed.
        transform::sweep(&mut image, &places.into_iter().collect(), 1);
        image.forget_derived_tables();
        image
    }

    /// A symbol's copy and, if it is a used list that differs between images, its rows.
    fn copy_symbol(
        &self,
        copier: &mut crate::ir::Importer,
        id: SymbolId,
        entry_points: &[SymbolId],
        is_declared: bool,
    ) -> (Symbol, Option<Vec<Operand>>) {
        let (original, mut rows) = (&self.module.symbols[id], self.used_rows(id, entry_points));
        // A body that is going to be dropped may be far larger than the image.
        let stub = |body: &Function| Symbol {
            kind: SymbolKind::Function(body.stub()),
            attachments: Vec::new(),
            ..*original
        };
        let mut symbol = match original.body() {
            Some(body) if is_declared => stub(body),
            _ => original.clone(),
        };
        if let (SymbolKind::Variable(variable), Some(rows)) = (&mut symbol.kind, &mut rows) {
            variable.initializer = Some(Value::Nothing);
            rows.iter_mut().for_each(|row| copier.operand(row));
        }
        copier.symbol(&mut symbol);
        (symbol, rows)
    }
}
