//! What a SYCL function asks of its device and its compiler, and which of those wishes cannot share an image.

use crate::gpu::sycl::{self, MODULE_ID, SUB_GROUP_SIZE};
use crate::ir::{Module, Symbol, SymbolId, Value, string};
use crate::llvm::intrinsics::Namespace;

pub const WORK_GROUP_SIZE: &str = "reqd_work_group_size";
pub const WORK_GROUP_DIMENSIONS: &str = "work_group_num_dim";
pub const OPT_LEVEL: &str = "sycl-optlevel";
pub const REGISTER_ATTRIBUTES: [&str; 2] = ["sycl-register-alloc-mode", "sycl-grf-size"];
/// Each attachment, and its key among the device requirements.
pub const MATRIX_USES: [(&str, &str); 2] = [
    ("sycl_joint_matrix", "joint_matrix"),
    ("sycl_joint_matrix_mad", "joint_matrix_mad"),
];

/// The integers in an attachment, if the symbol has it.
pub fn numbers(module: &Module, symbol: &Symbol, kind: &str) -> Option<Vec<i128>> {
    let fields = module.fields(module.attachment(&symbol.attachments, kind)?);
    Some(
        fields
            .iter()
            .filter_map(|field| module.pools.as_int(field.value))
            .collect(),
    )
}

/// The string that an attachment starts with.
pub fn text(module: &Module, symbol: &Symbol, kind: &str) -> Option<Vec<u8>> {
    let first = module.fields(module.attachment(&symbol.attachments, kind)?).first()?;
    module.metadata_string(first.value).map(Vec::from)
}

/// The optional features that a function uses: each one's number and, if it is given, its name.
pub fn aspects(module: &Module, symbol: &Symbol) -> Vec<(i128, Option<String>)> {
    let aspect = |item: Value| match module.fields(item) {
        [name, number] => Some((
            module.pools.as_int(number.value)?,
            module.metadata_string(name.value).map(string::lossy),
        )),
        _ => Some((module.pools.as_int(item)?, None)),
    };
    let list = module.attachment(&symbol.attachments, "sycl_used_aspects");
    list.into_iter()
        .flat_map(|list| module.fields(list))
        .filter_map(|item| aspect(item.value))
        .collect()
}

/// Entry points share an image only if they have the same.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct GroupKey {
    texts: Vec<Option<Vec<u8>>>,
    numbers: Vec<Vec<i128>>,
}

impl GroupKey {
    pub fn of_source(module: &Module, symbol: &Symbol) -> Self {
        Self {
            texts: vec![Some(module.string_attr(symbol, MODULE_ID).unwrap_or_default().into())],
            numbers: Vec::new(),
        }
    }

    pub fn of_source_and_requirements(module: &Module, symbol: &Symbol) -> Self {
        let mut key = Self::of_source(module, symbol);
        let attributes = [OPT_LEVEL, sycl::INDIRECTLY_CALLABLE]
            .into_iter()
            .chain(REGISTER_ATTRIBUTES);
        key.texts
            .extend(attributes.map(|name| module.string_attr(symbol, name).map(Vec::from)));
        key.texts
            .extend(MATRIX_USES.map(|(kind, _)| text(module, symbol, kind)));
        key.numbers.extend(
            [WORK_GROUP_SIZE, WORK_GROUP_DIMENSIONS, SUB_GROUP_SIZE]
                .map(|kind| numbers(module, symbol, kind).unwrap_or_default()),
        );
        let mut used: Vec<i128> = aspects(module, symbol).into_iter().map(|(number, _)| number).collect();
        used.sort_unstable();
        key.numbers.push(used);
        key
    }
}

/// Whether a function's name is one that images may share. The others belong to the compiler.
pub fn has_shareable_name(module: &Module, id: SymbolId) -> bool {
    let name = module.name_of(id);
    !crate::gpu::roots::is_reserved(name)
        && !sycl::is_builtin(name)
        && !crate::gpu::itanium::demangles_to_reserved(name)
}

/// Whether one image may take a function from another at run time.
pub fn is_importable(module: &Module, id: SymbolId) -> bool {
    has_shareable_name(module, id) && !module.has_string_attr(&module.symbols[id], sycl::INDIRECTLY_CALLABLE)
}

/// What a symbol needs of Intel's tool that we do not do, if anything.
pub fn unsupported_need(module: &Module, id: SymbolId, since_2025: bool) -> Option<&'static str> {
    let (symbol, name) = (&module.symbols[id], module.name_of(id));
    let is_simd_builtin = sycl::has_prefix(name, &["__esimd_"])
        || module.namespace_of(id) == Some(Namespace::GenX)
        || sycl::is_invoke_simd(name);
    let in_offload_table =
        crate::gpu::sections::of(module, symbol).is_some_and(|name| *name == *b"omp_offloading_entries");
    match () {
        () if !since_2025 && (is_simd_builtin || sycl::is_explicit_simd(module, symbol)) => {
            Some("the ESIMD lowering of DPC++ 2022")
        }
        () if crate::glob::matches(b"__[AMT]sanKernelMetadata", name) => Some("sanitizer support"),
        () => in_offload_table.then_some("an OpenMP offload table"),
    }
}
