//! Makes one image, and works out what the runtime must be told of it.

use petgraph::Direction;

use super::Image;
use super::flags::Flags;
use super::groups::Planner;
use super::properties::ImageFacts;
use super::{device_libraries, requirements};
use crate::Options;
use crate::analysis::{UseGraph, UseKind};
use crate::error::{Error, ErrorKind};
use crate::gpu::{kernels, sycl};
use crate::ir::{AddrSpace, Id, IdSet, Linkage, Module, Name, NamedType, PointerStyle, SymbolId, Type, TypeId};
use crate::passes::spec_constants::{self, Request};
use crate::report::Journal;
use crate::split::Extractor;

/// The image of a group and, if asked for, a second one with its specialization constants at their defaults.
pub fn build(planner: &Planner, extractor: &Extractor, group: &[SymbolId], flags: &Flags) -> Result<Vec<Image>, Error> {
    let mut symbols = planner.contents(group);
    symbols.extend(extractor.listed_with(&symbols));
    symbols.sort_unstable();
    symbols.dedup();
    let mut module = extractor.extract(&symbols, &symbols, |id| planner.is_declared(group, id));
    let mut entry_points = Vec::new();
    for (place, symbol) in module.symbols.iter_mut().filter(|(_, symbol)| symbol.body().is_some()) {
        let original = symbols[place.index()];
        entry_points.extend(group.binary_search(&original).map(|_| place));
        symbol.set_linkage(planner.linkage(group, original), &mut module.pools);
        if symbol.linkage == Linkage::Internal {
            symbol.leave_comdat(&mut module.pools);
        }
    }
    if let Some((id, need)) =
        module.symbols.iter().find_map(|(id, _)| Some((id, requirements::unsupported_need(&module, id)?)))
    {
        let message = format!(
            "`{}` needs {need}, which llpost does not do; use Intel's sycl-post-link for this program",
            module.display_symbol(id)
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }

    super::matrices::unwrap_accesses(&mut module);

    let lower = |module: &mut Module, mode| {
        let mut journal = Journal::new("", &Options::default());
        let (is_split, keeps_leftovers) = (flags.split.is_some(), !flags.wanted.since_2025);
        spec_constants::lower(module, &Request { mode, fixed: &[], is_split, keeps_leftovers }, &mut journal)
    };
    let with_defaults = (flags.default_images && flags.spec_constants.is_some()).then(|| module.clone());
    if flags.spec_constants.is_some() {
        lower(&mut module, flags.spec_constants)?;
    }
    let mut images = vec![describe(module, &entry_points, flags, false)];
    if let Some(mut module) = with_defaults
        && lower(&mut module, None)?
    {
        images.push(describe(module, &entry_points, flags, true));
    }
    Ok(images)
}

fn describe(mut module: Module, entry_points: &[SymbolId], flags: &Flags, has_default_spec_constants: bool) -> Image {
    keep_pointers_typed(&mut module);
    let asserting_kernels = asserting_kernels(&module, entry_points);
    let spec_constant_defaults = spec_constants::recorded_defaults(&module);
    let facts = ImageFacts {
        module: &module,
        entry_points,
        asserting_kernels,
        spec_constant_defaults,
        has_default_spec_constants,
    };
    let is_missing = |id: &SymbolId| {
        flags.wanted.since_2025 && !flags.wanted.image_dependencies && requirements::is_importable(&module, *id)
    };
    let undefined = facts.declarations().filter(is_missing).map(|id| module.display_symbol(id)).collect();
    let needs_bfloat16 = flags.wanted.since_2025
        && facts.declarations().any(|id| device_libraries::is_bfloat16_conversion(module.name_of(id)));
    Image {
        entry_points: entry_points.iter().map(|&id| module.display_symbol(id)).collect(),
        sets: facts.sets(flags.wanted),
        aspects: facts.aspects().filter_map(|(_, name)| name).collect(),
        sub_group_size: facts.sub_group_size(),
        undefined,
        needs_bfloat16,
        code: super::Code::Module(crate::Module::new(module).into()),
    }
}

/// The kernels that may fail an assertion. If a target of function pointers may, that is all of them.
fn asserting_kernels(module: &Module, entry_points: &[SymbolId]) -> Vec<SymbolId> {
    let Some(fail) = module.find_symbol(device_libraries::ASSERT_FAIL) else { return Vec::new() };
    let (uses, mut callers, mut work) = (UseGraph::new(module), IdSet::default(), vec![fail]);
    while let Some(callee) = work.pop() {
        let calls = uses.neighbours(callee, Direction::Incoming).into_iter().filter(|(_, by)| by.kind == UseKind::Call);
        work.extend(calls.map(|(caller, _)| caller).filter(|&caller| callers.insert(caller)));
    }
    let any_may = callers.iter().any(|id| module.has_string_attr(&module.symbols[id], sycl::REFERENCED_INDIRECTLY));
    let is_kernel = |id: &SymbolId| kernels::has_kernel_convention(&module.pools, module.symbols[*id].modifiers);
    entry_points.iter().copied().filter(is_kernel).filter(|&id| any_may || callers.contains(id)).collect()
}

/// LLVM 15 reads a text without a `*` as having opaque pointers, and the 2022 translator crashes on those.
fn keep_pointers_typed(module: &mut Module) {
    let name = Name::Named(module.pools.str("llpost.typed_pointers"));
    if module.dialect.pointers == Some(PointerStyle::Typed) && module.types.iter().all(|(_, ty)| ty.name != name) {
        let pointer = module.pointer_to(TypeId::I8, AddrSpace::DEFAULT);
        let fields = module.pools.list(&[pointer]);
        let body = Some(module.pools.ty(Type::Struct { fields, packed: false }));
        module.types.push(NamedType { name, line: 1, body });
    }
}
