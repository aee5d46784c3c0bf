//! The rows of `!nvvm.annotations` that became a calling convention and attributes.

use crate::collections::{HashSet, IndexMap};
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::rewrites::kernels;
use crate::dialect::survey::Survey;
use crate::gpu::families::{Family, NVPTX};
use crate::ir::{Attr, AttrKind, CallingConv, Convention, Field, Module, Pools, SymbolId, TypeId, Value, string};
use crate::llvm::Releases;

pub const LIST: &str = "nvvm.annotations";
const ATTRIBUTES_SINCE: u8 = 21;
const GRID_CONSTANT_SINCE: u8 = 22;
const GRID_CONSTANT: &str = "nvvm.grid_constant";

/// Each attribute of a function, and the keys of the numbers that it lists.
const ATTRIBUTES: [(&str, &[&str]); 7] = [
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
    ("nvvm.maxclusterrank", &["cluster_max_blocks"]),
];

/// The attribute that a key's number goes to, and its place there.
fn attribute_for(key: &[u8]) -> Option<(&'static str, usize)> {
    ATTRIBUTES
        .into_iter()
        .find_map(|(name, keys)| Some((name, keys.iter().position(|known| known.as_bytes() == key)?)))
}

/// The first release that has something else in place of a key.
fn replaced_in(key: &[u8]) -> Option<u8> {
    match key {
        b"kernel" | b"align" => Some(ATTRIBUTES_SINCE),
        b"grid_constant" => Some(GRID_CONSTANT_SINCE),
        _ => attribute_for(key).map(|_| ATTRIBUTES_SINCE),
    }
}

fn annotated_function(module: &Module, row: Value) -> Option<SymbolId> {
    module
        .row_symbol(row)
        .filter(|&id| module.symbols[id].function().is_some())
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    let (pools, mut releases) = (&module.pools, Releases::ALL);
    for &row in module
        .rows(LIST)
        .iter()
        .filter(|&&row| annotated_function(module, row).is_some())
    {
        let keys = module
            .fields(row)
            .iter()
            .filter_map(|field| module.metadata_string(field.value));
        releases = releases.and(Releases::common(
            keys.filter_map(replaced_in).map(|since| Releases::until(since - 1)),
        ));
    }
    for (_, attr) in survey.attributes(pools) {
        match attr {
            Attr::String(key, _) if pools.is(key, GRID_CONSTANT) => {
                releases = releases.and(Releases::since(GRID_CONSTANT_SINCE))
            }
            _ if is_launch_attribute(pools, attr) => releases = releases.and(Releases::since(ATTRIBUTES_SINCE)),
            _ => {}
        }
    }
    releases
}

fn is_launch_attribute(pools: &Pools, attr: Attr) -> bool {
    matches!(attr, Attr::String(key, _) if ATTRIBUTES.iter().any(|(name, _)| pools.is(key, name)))
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    if release < GRID_CONSTANT_SINCE {
        lower_grid_constants(conversion.module);
    }
    if release < ATTRIBUTES_SINCE {
        lower_attributes(conversion.module);
    } else if upgrade(conversion.module, release) {
        // Some functions became `ptx_kernel`, which nothing may call.
        kernels::clone_called(conversion);
    }
    Ok(())
}

/// Returns whether any function became a kernel by its convention.
fn upgrade(module: &mut Module, release: u8) -> bool {
    let (mut rows, mut has_kernels) = (Vec::new(), false);
    let mut numbers: IndexMap<(SymbolId, &str), Vec<i128>> = IndexMap::default();
    for row in module.rows(LIST).to_vec() {
        let (Some(id), fields) = (annotated_function(module, row), module.fields(row).to_vec()) else {
            rows.push(row);
            continue;
        };
        let mut kept = vec![fields[0]];
        for pair in fields[1..].chunks(2) {
            let key = module.metadata_string(pair[0].value).unwrap_or_default().to_vec();
            let (&[_, value], true) = (pair, replaced_in(&key).is_some_and(|since| since <= release)) else {
                kept.extend(pair);
                continue;
            };
            let number = module.pools.as_int(value.value).unwrap_or(0);
            match (&key[..], attribute_for(&key)) {
                (_, Some((name, place))) => {
                    let list = numbers.entry((id, name)).or_default();
                    list.resize(list.len().max(place + 1), 1);
                    list[place] = number;
                }
                (b"kernel", _) if number != 0 => {
                    module.symbols[id].modifiers.convention = CallingConv::named(Convention::PtxKernel);
                    has_kernels = true;
                }
                (b"align", _) => {
                    let attr = Attr::Int(AttrKind::StackAlignment, number as u64 & 0xffff);
                    add_to_slot(module, id, number >> 16, attr);
                }
                (b"grid_constant", _) => {
                    for position in module.fields(value.value).to_vec() {
                        let attr = Attr::String(module.pools.str(GRID_CONSTANT), None);
                        add_to_slot(module, id, module.pools.as_int(position.value).unwrap_or(-1), attr);
                    }
                }
                _ => {}
            }
        }
        match kept.len() {
            length if length == fields.len() => rows.push(row),
            1 => {}
            _ => rows.push(module.add_tuple(&kept)),
        }
        if let (Value::Node(old), false) = (row, rows.last() == Some(&row)) {
            module.nodes[old].fields = Box::default();
        }
    }
    for ((id, name), list) in numbers {
        let text = Vec::from_iter(list.iter().map(i128::to_string)).join(",");
        let attr = Attr::String(module.pools.str(name), Some(module.pools.str(text)));
        module.add_attr(id, attr);
    }
    let list = module.pools.str(LIST);
    module.named_metadata.entry(list).and_modify(|list| list.rows = rows);
    has_kernels
}

/// Slot 0 is the result, and the parameters follow.
fn add_to_slot(module: &mut Module, id: SymbolId, slot: i128, attr: Attr) {
    let symbol = &mut module.symbols[id];
    let attrs = match usize::try_from(slot) {
        Ok(0) => Some(&mut symbol.result_attrs),
        Ok(slot) => symbol
            .function_mut()
            .and_then(|function| function.params.get_mut(slot - 1))
            .map(|param| &mut param.attrs),
        Err(_) => None,
    };
    let pools = &module.pools;
    let is_of_another_kind = |other: &Attr| pools.attr_key(*other) != pools.attr_key(attr);
    if let Some(attrs) = attrs.filter(|attrs| pools[**attrs].iter().all(is_of_another_kind)) {
        *attrs = module.pools.edited(*attrs, |attrs, _| attrs.push(attr));
    }
}

fn annotate(module: &mut Module, id: SymbolId, key: &str, value: Field) {
    let (function, key) = (
        Field::typed(module.address_type(id), Value::Symbol(id)),
        module.pools.str(key),
    );
    let row = module.add_tuple(&[function, Field::bare(Value::MetadataString(key)), value]);
    module.rows_mut(LIST).push(row);
}

fn annotate_with_number(module: &mut Module, id: SymbolId, key: &str, number: i128) {
    let number = module.pools.wrapped_int(32, number);
    annotate(module, id, key, Field::typed(TypeId::I32, number));
}

fn lower_attributes(module: &mut Module) {
    let mut changed = Vec::new();
    for id in module.symbols.ids() {
        // The last row is skipped: it is only another key for `nvvm.maxclusterrank`.
        for (name, keys) in &ATTRIBUTES[..ATTRIBUTES.len() - 1] {
            let Some(text) = module.string_attr(&module.symbols[id], name).map(string::lossy) else {
                continue;
            };
            for (key, number) in keys.iter().zip(text.split(',')) {
                if let Ok(number) = number.trim().parse() {
                    annotate_with_number(module, id, key, number);
                }
            }
            changed.push(id);
        }
    }
    module.remove_attrs(&changed, is_launch_attribute);
}

/// libNVVM's older reader knows the bound on a cluster only by its other key, and passes over this one.
pub fn rename_cluster_bounds(module: &mut Module) {
    let [old, new] = ["maxclusterrank", "cluster_max_blocks"].map(|key| Value::MetadataString(module.pools.str(key)));
    for row in Vec::from_iter(module.rows(LIST).iter().filter_map(|row| row.as_node())) {
        for field in module.nodes[row].fields.iter_mut().filter(|field| field.value == old) {
            field.value = new;
        }
    }
}

/// Takes what `is_wanted` picks from a function's result and parameters. Returns each with its slot.
fn take_from_slots(module: &mut Module, id: SymbolId, is_wanted: impl Fn(&Pools, Attr) -> bool) -> Vec<(i128, Attr)> {
    let (symbol, pools, mut taken) = (&mut module.symbols[id], &mut module.pools, Vec::new());
    let crate::ir::SymbolKind::Function(function) = &mut symbol.kind else {
        return taken;
    };
    let slots = [&mut symbol.result_attrs]
        .into_iter()
        .chain(function.params.iter_mut().map(|param| &mut param.attrs));
    for (slot, attrs) in (0..).zip(slots) {
        if let Some(&attr) = pools[*attrs].iter().find(|&&attr| is_wanted(pools, attr)) {
            taken.push((slot, attr));
            *attrs = pools.edited(*attrs, |attrs, _| attrs.retain(|&other| other != attr));
        }
    }
    taken
}

fn lower_grid_constants(module: &mut Module) {
    let Some(key) = module.pools.find_str(GRID_CONSTANT) else {
        return;
    };
    for id in module.symbols.ids() {
        let taken = take_from_slots(module, id, |_, attr| matches!(attr, Attr::String(own, _) if own == key));
        let slots: Vec<Field> = taken
            .iter()
            .map(|&(slot, _)| Field::typed(TypeId::I32, Value::Int(slot as i32)))
            .collect();
        if !slots.is_empty() {
            let slots = module.add_tuple(&slots);
            annotate(module, id, "grid_constant", Field::bare(slots));
        }
    }
}

/// Every release has the convention and `alignstack`, but only the newer ones' compilers and back ends use them.
pub fn lower_kernels(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    if !conversion.is_for_libnvvm && (conversion.source.first <= conversion.release || Family::of(module) != &NVPTX) {
        return Ok(());
    }
    let annotated: HashSet<SymbolId> = crate::gpu::kernels::in_tables(module)
        .into_iter()
        .map(|(id, _)| id)
        .collect();
    for id in module.symbols.ids() {
        if module.symbols[id].modifiers.convention.is(Convention::PtxKernel) {
            module.symbols[id].modifiers.convention = CallingConv::C;
            if !annotated.contains(&id) {
                annotate_with_number(module, id, "kernel", 1);
            }
        }
        for (slot, attr) in take_from_slots(module, id, |_, attr| attr.is(AttrKind::StackAlignment)) {
            annotate_with_number(module, id, "align", slot << 16 | i128::from(attr.number().unwrap_or(1)));
        }
    }
    conversion.edit_each(
        |_, _, inst| inst.convention().is(Convention::PtxKernel),
        |builder, id| {
            builder.editor.inst_mut(id).set_convention(CallingConv::C);
            Ok(())
        },
    )
}
