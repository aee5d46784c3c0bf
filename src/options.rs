//! What the user says about a module.

/// Options of every job. Start from `Options::default()` and set what you need.
///
/// ```
/// let mut options = llpost::Options::default();
/// options.keep.push("main".into());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Globs of further entry points. `*`, `?` and `[a-z]` have their usual meaning.
    pub keep: Vec<String>,
    /// If not empty, the only kernels that are roots.
    pub entries: Vec<String>,
    /// The module will be linked again, so every visible definition that LLVM may not discard is a root.
    pub library: bool,
    /// `SYCL_EXTERNAL` functions are entry points.
    pub sycl_external: bool,
    /// Which of several version records `unify-metadata` keeps.
    pub version_policy: VersionPolicy,
    /// Names and values of scalar specialization constants that `lower-spec-constants` fixes.
    pub spec_constants: Vec<(String, String)>,
    /// How `lower-spec-constants` reads the constants that are not fixed.
    pub spec_constant_mode: SpecConstantMode,
    /// Names and values of constants, or of keys of `__nvvm_reflect`, that `fold-constants` fixes.
    pub definitions: Vec<(String, String)>,
    /// Globs of the variables of which each image of a split may have its own copy. Any other variable that may be
    /// written keeps the kernels that use it in one image.
    pub copied_variables: Vec<String>,
    /// Whether reports list each change, and not only the counts.
    pub list_changes: bool,
    /// A part of the name of the target to take from a bundle, a package or an object that has code for several.
    pub target: Option<String>,
    /// The reader that [`Module::to_bitcode`](crate::Module::to_bitcode), [`print`](crate::Module::print) and
    /// [`write`](crate::Module::write) write for. They convert a copy, and drop the warnings that
    /// [`convert`](crate::Module::convert) would return.
    pub dialect: Option<crate::Dialect>,
    /// Whether a job [verifies](crate::Module::verify) all of each [`Source`](crate::Source), dead code too, and the
    /// result of each link and of each pass that changes something.
    pub verify: bool,
    /// The most threads to use; 0 means one for each core. The default is 1, which starts none. Results never depend on it.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            keep: Vec::new(),
            entries: Vec::new(),
            library: false,
            sycl_external: false,
            version_policy: VersionPolicy::default(),
            spec_constants: Vec::new(),
            spec_constant_mode: SpecConstantMode::default(),
            definitions: Vec::new(),
            copied_variables: Vec::new(),
            list_changes: false,
            target: None,
            dialect: None,
            verify: false,
            threads: 1,
        }
    }
}

/// Which of several version records stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VersionPolicy {
    /// The first, which is the program's own.
    #[default]
    First,
    /// The highest.
    Max,
}

/// How device code reads a SYCL specialization constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpecConstantMode {
    /// As a SPIR-V specialization constant.
    #[default]
    Native,
    /// From a buffer that the runtime passes, for code that is compiled ahead of time.
    Emulation,
}
