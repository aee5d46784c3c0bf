//! The property sets that tell the SYCL runtime about one finished image.

use std::collections::BTreeSet;

use super::device_libraries::{self, bfloat16_conversions, is_bfloat16_conversion};
use super::property_file::{Property, PropertySet};
use super::registered;
use super::requirements::{self, MATRIX_USES, OPT_LEVEL, REGISTER_ATTRIBUTES, WORK_GROUP_DIMENSIONS, WORK_GROUP_SIZE};
use crate::gpu::sycl::{self, DEVICE_GLOBAL_SIZE, SUB_GROUP_SIZE};
use crate::gpu::{kernels, spec_constants};
use crate::ir::{Attr, Convention, Module, Symbol, SymbolId};

pub const DEVICE_REQUIREMENTS: &str = "device requirements";
pub const COMPILE_TARGET: &str = "compile_target";
const EXPORTED_SYMBOLS: &str = "exported symbols";

/// Which of the optional sets are wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Those that DPC++ 2022 does not know.
    pub since_2025: bool,
    pub work_group_size: bool,
    pub param_info: bool,
    pub exported_symbols: bool,
    pub imported_symbols: bool,
    pub image_dependencies: bool,
    pub kernel_names: bool,
    pub program_metadata: bool,
    pub device_globals: bool,
}

/// An image, and what has been worked out about it.
pub struct ImageFacts<'a> {
    pub module: &'a Module,
    pub entry_points: &'a [SymbolId],
    pub asserting_kernels: Vec<SymbolId>,
    pub spec_constant_defaults: Vec<u8>,
    pub kind: Kind,
}

/// Which of the images of a group of entry points one is.
#[derive(Clone, Copy)]
pub struct Kind {
    pub is_esimd: bool,
    pub has_default_spec_constants: bool,
}

pub type Sets = Vec<(&'static str, PropertySet)>;

pub fn is_device_global(module: &Module, symbol: &Symbol) -> bool {
    module.has_string_attr(symbol, DEVICE_GLOBAL_SIZE)
}

/// Whether a device global is meant to live in one image only.
pub fn has_image_scope(module: &Module, symbol: &Symbol) -> bool {
    is_device_global(module, symbol)
        && module
            .string_attr(symbol, "sycl-device-image-scope")
            .is_some_and(|scope| *scope != *b"false")
}

/// The sets of the image that holds a bfloat16 library.
pub fn of_bfloat16_library(number: u32) -> Sets {
    let exported = bfloat16_conversions()
        .map(|name| entry(name, Property::Number(1)))
        .collect();
    vec![
        (EXPORTED_SYMBOLS, exported),
        ("devicelib metadata", vec![entry("bfloat16", Property::Number(number))]),
    ]
}

pub fn entry(key: impl Into<Vec<u8>>, property: Property) -> (Vec<u8>, Property) {
    (key.into(), property)
}

/// Whether a function has this calling convention. Intel's tool lists only SPIR's in some sets, whatever the target.
pub fn has_convention(module: &Module, id: SymbolId, convention: Convention) -> bool {
    module.symbols[id].modifiers.convention.is(convention)
}

impl ImageFacts<'_> {
    pub fn sets(&self, wanted: Wanted) -> Sets {
        const PARAM_INFO: &str = "kernel param opt";
        let module = self.module;
        let is_kernel = |id: &SymbolId| kernels::has_kernel_convention(&module.symbols[*id]);
        let is_virtual = |id: &SymbolId| module.has_string_attr(&module.symbols[*id], sycl::INDIRECTLY_CALLABLE);
        let is_imported = |id: &SymbolId| {
            is_bfloat16_conversion(module.name_of(*id))
                || wanted.image_dependencies && requirements::is_importable(module, *id)
        };
        let entry_points = || self.entry_points.iter().copied();
        let defaults = Some(&self.spec_constant_defaults)
            .filter(|all| !all.is_empty())
            .map(|all| entry("all", Property::bytes(&all[..])));
        let sets = [
            (
                "devicelib req mask",
                true,
                vec![entry("DeviceLibReqMask", Property::Number(self.library_mask()))],
            ),
            (
                DEVICE_REQUIREMENTS,
                wanted.since_2025,
                self.device_requirements(wanted.work_group_size),
            ),
            ("specialization constants", true, self.spec_constants()),
            (
                "specialization constants default values",
                true,
                Vec::from_iter(defaults),
            ),
            (PARAM_INFO, wanted.param_info, self.omitted_arguments()),
            (
                EXPORTED_SYMBOLS,
                wanted.exported_symbols,
                self.listed(
                    entry_points().filter(|id| has_convention(module, *id, Convention::SpirFunc) && !is_virtual(id)),
                ),
            ),
            (
                "kernel names",
                wanted.kernel_names,
                self.listed(entry_points().filter(is_kernel)),
            ),
            (
                "imported symbols",
                wanted.imported_symbols,
                self.listed(self.declarations().filter(is_imported)),
            ),
            ("program metadata", wanted.program_metadata, self.program_metadata()),
            ("misc properties", wanted.since_2025, self.compiler_options()),
            ("assert used", true, self.listed(self.asserting_kernels.iter().copied())),
            ("device globals", wanted.device_globals, self.device_globals()),
            ("host pipes", wanted.since_2025, self.host_pipes()),
            ("virtual functions", wanted.since_2025, self.virtual_functions()),
            (
                "implicit local arg",
                wanted.since_2025 && self.is_spir(),
                self.implicit_local_arguments(),
            ),
            ("registered kernels", wanted.since_2025, self.registered_kernels()),
        ];
        let written = sets
            .into_iter()
            .filter(|(name, is_wanted, set)| *is_wanted && (!set.is_empty() || *name == PARAM_INFO));
        written.map(|(name, _, set)| (name, set)).collect()
    }

    fn functions(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.module
            .symbols
            .iter()
            .filter(|(_, symbol)| symbol.function().is_some())
    }

    pub fn declarations(&self) -> impl Iterator<Item = SymbolId> {
        self.functions()
            .filter(|(_, symbol)| !symbol.is_definition())
            .map(|(id, _)| id)
    }

    fn entry_symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.entry_points.iter().map(|&id| &self.module.symbols[id])
    }

    fn listed(&self, symbols: impl Iterator<Item = SymbolId>) -> PropertySet {
        symbols
            .map(|id| entry(self.module.name_of(id), Property::Number(1)))
            .collect()
    }

    fn attr_number(&self, symbol: &Symbol, key: &str) -> Option<u32> {
        std::str::from_utf8(self.module.string_attr(symbol, key)?)
            .ok()?
            .parse()
            .ok()
    }

    fn first_number(&self, symbol: &Symbol, kind: &str) -> Option<i128> {
        requirements::numbers(self.module, symbol, kind)?.first().copied()
    }

    fn is_spir(&self) -> bool {
        self.module.triple().is_spir_or_spirv
    }

    fn library_mask(&self) -> u32 {
        if !self.is_spir() {
            return 0;
        }
        self.declarations()
            .fold(0, |mask, id| mask | device_libraries::library_bit(self.module, id))
    }

    /// The aspects that the runtime and the targets know. A negative number is the compiler's own.
    pub fn aspects(&self) -> impl Iterator<Item = (i128, Option<String>)> {
        self.functions()
            .flat_map(|(_, symbol)| requirements::aspects(self.module, symbol))
            .filter(|(number, _)| *number >= 0)
    }

    pub fn sub_group_size(&self) -> Option<i128> {
        self.entry_symbols()
            .find_map(|symbol| self.first_number(symbol, SUB_GROUP_SIZE))
    }

    fn device_requirements(&self, with_work_group_size: bool) -> PropertySet {
        let all_numbers = |kind: &'static str| {
            self.functions()
                .filter_map(move |(_, symbol)| requirements::numbers(self.module, symbol, kind))
        };
        let mut set = vec![entry(
            "aspects",
            Property::u32s(self.aspects().map(|(number, _)| number).collect::<BTreeSet<_>>()),
        )];
        let fixed: BTreeSet<i128> = all_numbers("sycl_fixed_targets").flatten().collect();
        set.extend((!fixed.is_empty()).then(|| entry("fixed_target", Property::u32s(fixed))));
        let size = if with_work_group_size {
            all_numbers(WORK_GROUP_SIZE).next()
        } else {
            None
        };
        let as_u64s = |sizes: Vec<i128>| {
            Property::bytes(
                sizes
                    .into_iter()
                    .flat_map(|size| (size as u64).to_le_bytes())
                    .collect::<Vec<u8>>(),
            )
        };
        set.extend(size.map(|sizes| entry("reqd_work_group_size_uint64_t", as_u64s(sizes))));
        for (kind, key) in MATRIX_USES {
            let texts = self
                .functions()
                .filter_map(|(_, symbol)| requirements::text(self.module, symbol, kind));
            set.extend(
                texts
                    .filter(|text| !text.is_empty())
                    .min()
                    .map(|text| entry(key, Property::bytes(text))),
            );
        }
        set.extend(
            self.sub_group_size()
                .map(|size| entry("reqd_sub_group_size", Property::Number(size as u32))),
        );
        set.extend(
            all_numbers(WORK_GROUP_DIMENSIONS)
                .flatten()
                .next()
                .map(|count| entry(WORK_GROUP_DIMENSIONS, Property::Number(count as u32))),
        );
        set
    }

    fn spec_constants(&self) -> PropertySet {
        let describe = |&row| {
            let (name, numbers) = self.module.fields(row).split_first()?;
            let numbers = numbers
                .iter()
                .filter_map(|number| self.module.pools.as_int(number.value));
            Some(entry(self.module.metadata_string(name.value)?, Property::u32s(numbers)))
        };
        self.module
            .rows(spec_constants::DESCRIPTORS)
            .iter()
            .filter_map(describe)
            .collect()
    }

    fn omitted_arguments(&self) -> PropertySet {
        let describe = |(id, symbol): (SymbolId, &Symbol)| {
            let omitted: Vec<bool> = requirements::numbers(self.module, symbol, "sycl_kernel_omit_args")?
                .iter()
                .map(|flag| *flag != 0)
                .collect();
            (!omitted.is_empty()).then(|| entry(self.module.name_of(id), Property::flags(&omitted)))
        };
        self.functions().filter_map(describe).collect()
    }

    fn program_metadata(&self) -> PropertySet {
        // Each attachment, its key, and whether it is a list.
        const KINDS: [(&str, &str, bool); 5] = [
            (WORK_GROUP_SIZE, WORK_GROUP_SIZE, true),
            (SUB_GROUP_SIZE, "reqd_sub_group_size", false),
            (WORK_GROUP_DIMENSIONS, WORK_GROUP_DIMENSIONS, false),
            ("max_work_group_size", "max_work_group_size", true),
            ("max_linear_work_group_size", "max_linear_work_group_size", false),
        ];
        let mut set = PropertySet::new();
        for ((id, symbol), (kind, key, is_list)) in
            self.functions().flat_map(|function| KINDS.map(|kind| (function, kind)))
        {
            let Some(numbers) = requirements::numbers(self.module, symbol, kind).filter(|numbers| !numbers.is_empty())
            else {
                continue;
            };
            let property = if is_list {
                Property::u32s(numbers)
            } else {
                Property::Number(numbers[0] as u32)
            };
            set.push(([self.module.name_of(id), b"@", key.as_bytes()].concat(), property));
        }
        for (unique_id, id) in self.identified_variables() {
            if is_device_global(self.module, &self.module.symbols[id]) {
                set.push((
                    [unique_id, b"@global_id_mapping"].concat(),
                    Property::bytes(self.module.name_of(id)),
                ));
            }
        }
        set
    }

    fn compiler_options(&self) -> PropertySet {
        // The two back ends of a mixed image take no common flag for the level.
        let is_mixed = !self.kind.is_esimd && self.functions().any(|(_, it)| sycl::is_explicit_simd(self.module, it));
        let level = (!is_mixed).then_some((OPT_LEVEL, "optLevel"));
        let keys = REGISTER_ATTRIBUTES.map(|name| (name, name)).into_iter().chain(level);
        let first = |(name, key)| {
            Some(entry(
                key,
                Property::Number(self.entry_symbols().find_map(|symbol| self.attr_number(symbol, name))?),
            ))
        };
        let replaced = self
            .kind
            .has_default_spec_constants
            .then(|| entry("specConstsReplacedWithDefault", Property::Number(1)));
        let esimd = self.kind.is_esimd.then(|| entry("isEsimdImage", Property::Number(1)));
        esimd
            .into_iter()
            .chain(keys.filter_map(first))
            .chain(replaced)
            .collect()
    }

    /// The variables that the host knows, after the ids that it knows them by.
    fn identified_variables(&self) -> impl Iterator<Item = (&[u8], SymbolId)> {
        let variables = self
            .module
            .symbols
            .iter()
            .filter(|(_, symbol)| symbol.variable().is_some());
        variables.filter_map(|(id, symbol)| Some((self.module.string_attr(symbol, sycl::UNIQUE_ID)?, id)))
    }

    fn device_globals(&self) -> PropertySet {
        let describe = |(unique_id, id): (&[u8], SymbolId)| {
            let symbol = &self.module.symbols[id];
            let size = self.attr_number(symbol, DEVICE_GLOBAL_SIZE)?;
            Some(entry(
                unique_id,
                Property::u32s([size.into(), has_image_scope(self.module, symbol).into()]),
            ))
        };
        self.identified_variables().filter_map(describe).collect()
    }

    fn host_pipes(&self) -> PropertySet {
        let mut set = PropertySet::new();
        for (unique_id, id) in self.identified_variables() {
            let symbol = &self.module.symbols[id];
            if self.module.has_string_attr(symbol, "sycl-host-pipe")
                && let Some(size) = self.attr_number(symbol, "sycl-host-pipe-size")
            {
                set.push(entry(unique_id, Property::u32s([size.into()])));
            }
        }
        set
    }

    fn virtual_functions(&self) -> PropertySet {
        let module = self.module;
        let provided = self
            .entry_symbols()
            .find_map(|symbol| module.string_attr(symbol, sycl::INDIRECTLY_CALLABLE));
        // Intel's tool stops looking at the first virtual function, and the runtime has only ever seen its result.
        let callers = self
            .entry_symbols()
            .take_while(|symbol| !module.has_string_attr(symbol, sycl::INDIRECTLY_CALLABLE));
        let lists = callers.filter_map(|symbol| module.string_attr(symbol, "calls-indirectly"));
        let names: BTreeSet<&[u8]> = lists.flat_map(|list| list.split(|&byte| byte == b',')).collect();
        let used = Vec::from_iter(names).join(&b',');
        let used = (!used.is_empty()).then(|| entry("uses-virtual-functions-set", Property::bytes(used)));
        provided
            .map(|set| entry("virtual-functions-set", Property::bytes(set)))
            .into_iter()
            .chain(used)
            .collect()
    }

    fn implicit_local_arguments(&self) -> PropertySet {
        let (module, pools) = (self.module, &self.module.pools);
        let is_mark = |attr: &Attr| matches!(attr, Attr::String(key, _) if pools.is(*key, "sycl-implicit-local-arg"));
        let mut set = PropertySet::new();
        for &id in self.entry_points {
            let symbol = &module.symbols[id];
            if has_convention(module, id, Convention::SpirKernel)
                && module.has_string_attr(symbol, "sycl-work-group-static")
                && let Some(function) = symbol.function()
            {
                let position = function
                    .params
                    .iter()
                    .position(|param| pools[param.attrs].iter().any(is_mark));
                set.push(entry(
                    module.name_of(id),
                    Property::Number(position.map_or(u32::MAX, |it| it as u32)),
                ));
            }
        }
        set
    }

    fn registered_kernels(&self) -> PropertySet {
        registered::pairs(self.module)
            .map(|(name, kernel)| entry(name, Property::bytes(kernel)))
            .collect()
    }
}
