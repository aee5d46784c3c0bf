//! The marks that make a definition a root.
//!
//! [`MARKS`] is the one table of them. It is asked about a [`Header`], which a reader can fill in without parsing, so
//! it also tells the loader which symbols may be roots.

use std::borrow::Cow;
use std::ops::BitOrAssign;

use super::conventions::{self, Role};
use super::roots::RootReason::{self, *};
use super::{sections, sycl};
use crate::collections::HashMap;
use crate::ir::{Attr, Attrs, DllStorage, Linkage, Modifiers, Module, SymbolId, SymbolKind, Visibility, string};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Variable,
    /// An alias or an ifunc.
    Alias,
}

/// All that the marks ask about a definition.
pub struct Header<'a> {
    pub name: Cow<'a, [u8]>,
    pub kind: Kind,
    pub linkage: Linkage,
    /// Its visibility and storage class, and whether the host initializes it. A skimmed header has no others.
    pub modifiers: Modifiers,
    pub section: Option<Cow<'a, [u8]>>,
    pub convention: Role,
    pub attributes: Attributes,
}

/// Some string attributes, as one bit for each row of [`MARKS`] that asks for one of them.
#[derive(Clone, Copy, Default)]
pub struct Attributes(u64);

impl Attributes {
    pub fn of_key(key: &[u8]) -> Self {
        let mut bits = 0;
        for (row, mark) in MARKS.iter().enumerate() {
            if matches!(mark.sign, Sign::Attribute(wanted) if wanted.as_bytes() == key) {
                bits |= 1 << row;
            }
        }
        Self(bits)
    }
}

impl BitOrAssign for Attributes {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What the marks ask about the module and the job.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub is_openmp_device: bool,
    pub sycl_external: bool,
}

/// When a marked definition is a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    /// Unless the user chooses other entry points.
    Chosen,
    /// If all entry points stay, or live code calls through a pointer.
    PointersAreCalled,
}

/// Which definitions a mark counts on.
#[derive(Clone, Copy)]
enum On {
    Any,
    Functions,
    Variables,
    Visible,
    VisibleFunctions,
    VisibleVariables,
}

/// In a pattern, a `*` at the start or the end stands for anything.
#[derive(Clone, Copy)]
enum Sign {
    Convention(Role),
    Attribute(&'static str),
    Name(&'static [&'static str]),
    Section(&'static [&'static str]),
    UnknownSection,
    /// Anything else, and how `why` words it.
    Test(&'static str, fn(&Header, Context) -> bool),
}

pub struct Mark {
    pub reason: RootReason,
    pub when: When,
    on: On,
    sign: Sign,
}

const fn always(reason: RootReason, on: On, sign: Sign) -> Mark {
    Mark {
        reason,
        when: When::Always,
        on,
        sign,
    }
}

const fn if_chosen(reason: RootReason, on: On, sign: Sign) -> Mark {
    Mark {
        reason,
        when: When::Chosen,
        on,
        sign,
    }
}

/// The first row that matches a definition is its mark.
static MARKS: &[Mark] = &[
    always(RuntimeKernel, On::Functions, Sign::Attribute("device-init")),
    always(RuntimeKernel, On::Functions, Sign::Attribute("device-fini")),
    always(RuntimeKernel, On::Functions, Sign::Name(RUNTIME_KERNELS)),
    if_chosen(Kernel, On::Functions, Sign::Convention(Role::Kernel)),
    if_chosen(Kernel, On::VisibleFunctions, Sign::Attribute("kernel")),
    if_chosen(Kernel, On::VisibleFunctions, Sign::Attribute("nvvm.kernel")),
    if_chosen(Kernel, On::VisibleFunctions, Sign::Attribute("CMGenxMain")),
    if_chosen(Shader, On::Functions, Sign::Convention(Role::Shader)),
    if_chosen(Shader, On::Functions, Sign::Attribute("hlsl.shader")),
    if_chosen(Shader, On::VisibleFunctions, Sign::Name(OPTIX_PROGRAMS)),
    always(
        Shader,
        On::VisibleFunctions,
        Sign::Name(&["__direct_callable__*", "__continuation_callable__*"]),
    ),
    always(Shader, On::VisibleFunctions, Sign::Attribute("hlsl.export")),
    always(UnknownConvention, On::Functions, Sign::Convention(Role::Unknown)),
    always(SyclExternal, On::VisibleFunctions, Sign::Attribute(sycl::MODULE_ID)),
    always(CalledIndirectly, On::Any, Sign::Attribute(sycl::INDIRECTLY_CALLABLE)),
    always(
        HostVariable,
        On::VisibleVariables,
        Sign::Test("externally_initialized", is_externally_initialized),
    ),
    always(HostVariable, On::Variables, Sign::Attribute(sycl::UNIQUE_ID)),
    always(HostVariable, On::Variables, Sign::Attribute(sycl::DEVICE_GLOBAL_SIZE)),
    always(HostVariable, On::Visible, Sign::Test("protected", is_protected_data)),
    always(HostVariable, On::VisibleVariables, Sign::Name(RUNTIME_VARIABLES)),
    always(
        HostVariable,
        On::Visible,
        Sign::Name(&["__llvm_rpc_client", "__llvm_libc_rpc_client"]),
    ),
    always(
        HostVariable,
        On::VisibleVariables,
        Sign::Test("declare target", may_be_declare_target),
    ),
    always(Toolchain, On::Variables, Sign::Test("read by LLVM", is_for_llvm)),
    always(Section, On::Variables, Sign::Section(RUNTIME_SECTIONS)),
    always(Section, On::Visible, Sign::UnknownSection),
    always(
        Exported,
        On::Visible,
        Sign::Test("dllexport", |header, _| {
            header.modifiers.dll_storage == Some(DllStorage::Export)
        }),
    ),
    Mark {
        reason: CalledIndirectly,
        when: When::PointersAreCalled,
        on: On::Any,
        sign: Sign::Attribute(sycl::REFERENCED_INDIRECTLY),
    },
];

const MANGLED: &[u8] = b"_Z";

/// The kernels that run an image's constructors and destructors.
pub const RUNTIME_KERNELS: &[&str] = &[
    "amdgcn.device.init",
    "amdgcn.device.fini",
    "nvptx$device$init",
    "nvptx$device$fini",
];

const OPTIX_PROGRAMS: &[&str] = &[
    "__raygen__*",
    "__miss__*",
    "__closesthit__*",
    "__anyhit__*",
    "__intersection__*",
    "__exception__*",
];

const RUNTIME_VARIABLES: &[&str] = &[
    // OpenMP and HIP
    "*_decl_tgt_ref_ptr",
    "__omp_offloading_*",
    "__omp_rtl_device_*",
    "omptarget_device_environment",
    "__hip_cuid_*",
    // Profiles
    "__llvm_profile_*",
    "__llvm_prf_*",
    "__profc_*",
    "__profd_*",
    "__memprof_*",
    // Sanitizers
    "__asan_*",
    "__hwasan_*",
    "__msan_*",
    "__tsan_*",
    "__dfsan_*",
    "__sancov_*",
    "__Asan*",
    "__Msan*",
    "__Tsan*",
];

/// Sections that a runtime walks, so that even their local members are found.
const RUNTIME_SECTIONS: &[&str] = &[
    "*_offloading_entries",
    "*llvm_offload_entries",
    ".omp_offloading.entries",
    ".llvm.offloading",
    "__llvm_prf_*",
    "__llvm_cov*",
    "asan_globals",
    "hwasan_globals",
    "__sancov_*",
];

fn is_externally_initialized(header: &Header, _: Context) -> bool {
    header.modifiers.is_externally_initialized
}

fn is_protected_data(header: &Header, _: Context) -> bool {
    // ROCm's libraries are compiled with that visibility throughout, and nobody looks up their tables.
    let is_in_rocm_library =
        || header.linkage.is_discardable() && matches_any(&["__ocml*", "__ockl*", "__oclc_*"], &header.name);
    header.kind == Kind::Variable && header.modifiers.visibility == Visibility::Protected && !is_in_rocm_library()
}

fn may_be_declare_target(header: &Header, context: Context) -> bool {
    context.is_openmp_device && header.modifiers.visibility == Visibility::Default && !is_for_llvm(header, context)
}

fn is_for_llvm(header: &Header, _: Context) -> bool {
    header.linkage == Linkage::Appending || super::roots::is_reserved(&header.name) && !header.linkage.is_discardable()
}

pub fn matches_any(patterns: &[&str], name: &[u8]) -> bool {
    patterns.iter().any(|pattern| match pattern.as_bytes() {
        // Most names are mangled, and differ from each pattern in their second byte.
        [first, second, _, ..] if *first != b'*' && name.get(1) != Some(second) => false,
        [start @ .., b'*'] => name.starts_with(start),
        [b'*', end @ ..] => name.ends_with(end),
        whole => name == whole,
    })
}

impl Header<'_> {
    /// What makes the definition a root, if anything in its header does.
    pub fn mark(&self, context: Context) -> Option<&'static Mark> {
        // Most definitions are functions with a mangled name and nothing else to tell them apart.
        let is_plain = self.kind == Kind::Function
            && self.name.starts_with(MANGLED)
            && self.attributes.0 == 0
            && self.convention == Role::Ordinary
            && self.section.is_none()
            && self.modifiers.dll_storage.is_none();
        if is_plain {
            None
        } else {
            self.first_matching_row(context)
        }
    }

    fn first_matching_row(&self, context: Context) -> Option<&'static Mark> {
        let mut rows = MARKS.iter().enumerate();
        rows.find(|(row, mark)| self.is_among(mark.on) && self.has_sign(*row, context))
            .map(|(_, mark)| mark)
    }

    fn is_among(&self, on: On) -> bool {
        let is_visible = !self.linkage.is_local() && self.linkage != Linkage::AvailableExternally;
        match on {
            On::Any => true,
            On::Functions => self.kind == Kind::Function,
            On::Variables => self.kind == Kind::Variable,
            On::Visible => is_visible,
            On::VisibleFunctions => is_visible && self.kind == Kind::Function,
            On::VisibleVariables => is_visible && self.kind == Kind::Variable,
        }
    }

    fn has_sign(&self, row: usize, context: Context) -> bool {
        let has_attribute = self.attributes.0 & 1 << row != 0;
        match MARKS[row].sign {
            Sign::Attribute(_) if MARKS[row].reason == SyclExternal => {
                has_attribute && context.sycl_external && !sycl::is_builtin(&self.name)
            }
            Sign::Attribute(_) => has_attribute,
            Sign::Convention(role) => self.convention == role,
            Sign::Name(patterns) => matches_any(patterns, &self.name),
            Sign::Section(patterns) => self.section.as_ref().is_some_and(|name| matches_any(patterns, name)),
            Sign::UnknownSection => self.section.as_ref().is_some_and(|name| !sections::is_ordinary(name)),
            Sign::Test(_, test) => test(self, context),
        }
    }
}

impl Mark {
    /// The mark as it stands on the symbol `id`.
    pub fn describe(&self, module: &Module, id: SymbolId) -> String {
        let symbol = &module.symbols[id];
        match self.sign {
            Sign::Convention(_) => conventions::spell(module, symbol),
            Sign::Attribute(key) => format!("\"{key}\""),
            Sign::Name(patterns) => {
                let pattern = patterns
                    .iter()
                    .find(|pattern| matches_any(&[pattern], module.name_of(id)));
                format!("named {}", pattern.unwrap_or(&""))
            }
            Sign::Section(_) | Sign::UnknownSection => {
                format!(
                    "\"{}\"",
                    string::lossy(sections::of(module, symbol).unwrap_or_default())
                )
            }
            Sign::Test(words, _) => words.to_owned(),
        }
    }
}

/// Reads the headers of a parsed module.
pub struct Headers<'a> {
    module: &'a Module,
    /// Most functions share a few lists of attributes.
    attributes: HashMap<Attrs, Attributes>,
}

impl<'a> Headers<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            attributes: HashMap::default(),
        }
    }

    pub fn of(&mut self, id: SymbolId) -> Header<'a> {
        let (module, symbol) = (self.module, &self.module.symbols[id]);
        let kind = match symbol.kind {
            SymbolKind::Function(_) => Kind::Function,
            SymbolKind::Variable(_) => Kind::Variable,
            SymbolKind::Alias(_) | SymbolKind::Ifunc(_) => Kind::Alias,
        };
        Header {
            name: Cow::Borrowed(module.name_of(id)),
            kind,
            linkage: symbol.linkage,
            modifiers: symbol.modifiers,
            section: sections::of(module, symbol).map(Cow::Borrowed),
            convention: conventions::role(module, symbol),
            attributes: self.attributes_in(symbol.attrs()),
        }
    }

    fn attributes_in(&mut self, attrs: Attrs) -> Attributes {
        let module = self.module;
        *self.attributes.entry(attrs).or_insert_with(|| {
            let mut found = Attributes::default();
            for attr in module.expanded(attrs) {
                if let Attr::String(key, _) = attr {
                    found |= Attributes::of_key(&module.pools[key]);
                }
            }
            found
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_has_a_bit() {
        assert!(MARKS.len() <= u64::BITS as usize);
    }

    #[test]
    fn no_row_marks_a_plain_function() {
        for mark in MARKS
            .iter()
            .filter(|mark| !matches!(mark.on, On::Variables | On::VisibleVariables))
        {
            if let Sign::Name(patterns) = mark.sign {
                assert!(
                    patterns
                        .iter()
                        .all(|it| !it.starts_with('*') && !it.as_bytes().starts_with(MANGLED))
                );
            }
        }
        for (&linkage, &visibility) in Linkage::ALL
            .iter()
            .flat_map(|it| std::iter::repeat(it).zip(Visibility::ALL))
        {
            let header = Header {
                name: Cow::Borrowed(b"_Z1fv"),
                kind: Kind::Function,
                linkage,
                modifiers: Modifiers {
                    visibility,
                    ..Modifiers::default()
                },
                section: None,
                convention: Role::Ordinary,
                attributes: Attributes::default(),
            };
            assert!(
                header
                    .first_matching_row(Context {
                        is_openmp_device: true,
                        sycl_external: true
                    })
                    .is_none()
            );
        }
    }
}
