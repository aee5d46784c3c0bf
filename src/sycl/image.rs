//! Makes one image, and works out what the runtime must be told of it.

use petgraph::Direction;

use super::Image;
use super::blueprint::Cutout;
use super::flags::Flags;
use super::properties::{ImageFacts, Kind, Sets, has_convention};
use super::property_file::fault_in_key;
use super::registered::Registry;
use super::{device_libraries, esimd, requirements};
use crate::Options;
use crate::analysis::{UseGraph, UseKind};
use crate::error::{Error, ErrorKind};
use crate::gpu::sycl;
use crate::ir::{AddrSpace, Convention, IdSet, Linkage, Module, Name, NamedType, PointerStyle, SymbolId, Type, TypeId};
use crate::passes::spec_constants::{self, Request};
use crate::report::Journal;

/// The finished image and, if asked for, a second one with its specialization constants at their defaults.
pub fn build(cutout: Cutout, registry: &Registry, flags: &Flags) -> Result<Vec<Image>, Error> {
    let Cutout {
        mut module,
        mut entry_points,
        is_esimd,
    } = cutout;
    if let Some((id, need)) = module.symbols.iter().find_map(|(id, _)| {
        Some((
            id,
            requirements::unsupported_need(&module, id, flags.wanted.since_2025)?,
        ))
    }) {
        let message = format!(
            "`{}` needs {need}, which llpost does not do; use Intel's sycl-post-link for this program",
            module.display_symbol(id)
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }

    if flags.lower_esimd {
        lower_esimd(&mut module, &entry_points, is_esimd, flags)?;
        // In an image of both kinds of code, Intel's tool lists the ESIMD entry points first.
        crate::collections::sort_by_number(&mut entry_points, |&id| {
            usize::from(!sycl::is_explicit_simd(&module, &module.symbols[id]))
        });
    }
    super::matrices::unwrap_accesses(&mut module);
    registry.add_to(&mut module, &entry_points);

    let lower = |module: &mut Module, mode| {
        let mut journal = Journal::new("", &Options::default());
        let (is_split, keeps_leftovers) = (flags.split.is_some(), !flags.wanted.since_2025);
        spec_constants::lower(
            module,
            &Request {
                mode,
                fixed: &[],
                is_split,
                keeps_leftovers,
            },
            &mut journal,
        )
    };
    let with_defaults = (flags.default_images && flags.spec_constants.is_some()).then(|| module.clone());
    if flags.spec_constants.is_some() {
        lower(&mut module, flags.spec_constants)?;
    }
    let kind = Kind {
        is_esimd,
        has_default_spec_constants: false,
    };
    let mut images = vec![describe(module, &entry_points, flags, kind)?];
    if let Some(mut module) = with_defaults
        && lower(&mut module, None)?
    {
        images.push(describe(
            module,
            &entry_points,
            flags,
            Kind {
                has_default_spec_constants: true,
                ..kind
            },
        )?);
    }
    Ok(images)
}

fn lower_esimd(module: &mut Module, entry_points: &[SymbolId], is_esimd: bool, flags: &Flags) -> Result<(), Error> {
    // All that is visible in an image must stay. So must its entry points, which are made visible for now.
    let options = Options {
        library: true,
        ..Options::default()
    };
    let linkages: Vec<Linkage> = entry_points.iter().map(|&id| module.symbols[id].linkage).collect();
    for &id in entry_points {
        if module.symbols[id].linkage.is_discardable() {
            module.symbols[id].linkage = Linkage::WeakOdr;
        }
    }
    let request = esimd::Request {
        has_no_ordinary_code: is_esimd,
        inlines_everything: flags.split_esimd,
        is_stateful: !flags.stateless_esimd,
    };
    esimd::lower(module, request, &options, &mut Journal::new("", &options))?;
    for (&id, linkage) in entry_points.iter().zip(linkages) {
        module.symbols[id].linkage = linkage;
    }
    Ok(())
}

fn describe(mut module: Module, entry_points: &[SymbolId], flags: &Flags, kind: Kind) -> Result<Image, Error> {
    keep_pointers_typed(&mut module);
    let asserting_kernels = asserting_kernels(&module, entry_points);
    let spec_constant_defaults = spec_constants::recorded_defaults(&module);
    let facts = ImageFacts {
        module: &module,
        entry_points,
        asserting_kernels,
        spec_constant_defaults,
        kind,
    };
    let is_missing = |id: &SymbolId| {
        // The back end stands for the built-in of `invoke_simd`. Nothing stands for an intrinsic outside ESIMD code.
        let name = module.name_of(*id);
        let is_unresolved = !flags.wanted.image_dependencies && requirements::is_importable(&module, *id);
        flags.wanted.since_2025 && is_unresolved && !sycl::is_invoke_simd(name)
            || flags.lower_esimd && sycl::has_prefix(name, &["__esimd_"])
    };
    let undefined = facts
        .declarations()
        .filter(is_missing)
        .map(|id| module.display_symbol(id))
        .collect();
    let needs_bfloat16 = flags.wanted.since_2025
        && facts
            .declarations()
            .any(|id| device_libraries::is_bfloat16_conversion(module.name_of(id)));
    let sets = facts.sets(flags.wanted);
    check_keys(&sets)?;
    Ok(Image {
        entry_points: entry_points
            .iter()
            .map(|&id| entry_point_name(&module, id))
            .collect::<Result<_, _>>()?,
        sets,
        aspects: facts.aspects().filter_map(|(_, name)| name).collect(),
        sub_group_size: facts.sub_group_size(),
        undefined,
        needs_bfloat16,
        is_esimd: kind.is_esimd,
        code: super::Code::Module(crate::Module::new(module).into()),
    })
}

/// The runtime finds an entry point by its line in the `.sym` file, which has no escapes.
fn entry_point_name(module: &Module, id: SymbolId) -> Result<String, Error> {
    let name = module.name_of(id);
    let fault = match std::str::from_utf8(name) {
        Ok("") => "it has no name",
        Ok(text) if text.contains(['\n', '\r', '\0']) => "its name holds a line break or a zero byte",
        Ok(text) => return Ok(text.to_owned()),
        Err(_) => "its name is not UTF-8",
    };
    let shown = if name.is_empty() {
        module.display_symbol(id)
    } else {
        name.escape_ascii().to_string()
    };
    let message = format!("the entry point `{shown}` cannot be listed in a .sym file: {fault}");
    Err(module.error_at(module.symbols[id].line, ErrorKind::Unsupported, message))
}

fn check_keys(sets: &Sets) -> Result<(), Error> {
    for (set, properties) in sets {
        for (key, _) in properties {
            if let Some(fault) = fault_in_key(key) {
                let message = format!(
                    "`{}` cannot be listed under `{set}` in a .prop file: {fault}",
                    key.escape_ascii()
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        }
    }
    Ok(())
}

/// The kernels that may fail an assertion. If a target of function pointers may, that is all of them.
fn asserting_kernels(module: &Module, entry_points: &[SymbolId]) -> Vec<SymbolId> {
    let names = [
        device_libraries::ASSERT_FAIL,
        &[device_libraries::ASSERT_FAIL, esimd::COPY_SUFFIX].concat(),
    ];
    let mut work: Vec<SymbolId> = names.iter().filter_map(|name| module.find_symbol(name)).collect();
    if work.is_empty() {
        return Vec::new();
    }
    let (uses, mut callers) = (UseGraph::new(module), IdSet::default());
    while let Some(callee) = work.pop() {
        let calls = uses
            .neighbours(callee, Direction::Incoming)
            .into_iter()
            .filter(|(_, by)| by.kind == UseKind::Call);
        work.extend(calls.map(|(caller, _)| caller).filter(|&caller| callers.insert(caller)));
    }
    let any_may = callers
        .iter()
        .any(|id| module.has_string_attr(&module.symbols[id], sycl::REFERENCED_INDIRECTLY));
    let is_kernel = |id: &SymbolId| has_convention(module, *id, Convention::SpirKernel);
    entry_points
        .iter()
        .copied()
        .filter(is_kernel)
        .filter(|&id| any_may || callers.contains(id))
        .collect()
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
