//! The flags of Intel's `sycl-post-link` that decide what the images hold.

use super::properties::Wanted;
use crate::SpecConstantMode;
use crate::error::{Error, ErrorKind, suggestion};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SplitMode {
    Auto,
    Source,
    Kernel,
}

/// What to do with an image, as the flags of Intel's tool say it.
#[derive(Clone, Debug)]
pub struct Flags {
    pub(super) split: Option<SplitMode>,
    pub(super) only_kernels: bool,
    pub(super) spec_constants: Option<SpecConstantMode>,
    pub(super) default_images: bool,
    pub(super) split_esimd: bool,
    pub(super) lower_esimd: bool,
    pub(super) stateless_esimd: bool,
    pub(super) wanted: Wanted,
}

impl Flags {
    /// Reads flags such as `-split=auto`, with one dash or two. Values follow `=`. Flags about files are the caller's
    /// to handle; `-properties` and `-symbols` are taken and change nothing, since images always have both.
    /// The spelling of `-spec-const` tells which release's rules apply: `rt` and `default` are DPC++ 2022's.
    ///
    /// # Errors
    /// If a flag is unknown, or asks for something that llpost does not do.
    pub fn parse(flags: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let wanted = Wanted {
            since_2025: true,
            ..Wanted::default()
        };
        let mut parsed = Self {
            split: None,
            only_kernels: false,
            spec_constants: None,
            default_images: false,
            split_esimd: false,
            lower_esimd: false,
            stateless_esimd: true,
            wanted,
        };
        flags.into_iter().try_for_each(|flag| parsed.set(flag.as_ref()))?;
        parsed.wanted.work_group_size = parsed.split.is_some();
        Ok(parsed)
    }

    /// Whether these are the flags of DPC++ 2022, whose driver expects property files without asking for them.
    pub fn implies_properties(&self) -> bool {
        !self.wanted.since_2025
    }

    fn set(&mut self, flag: &str) -> Result<(), Error> {
        use SpecConstantMode::{Emulation, Native};
        let bare = flag.trim_start_matches('-');
        let (name, value) = bare.split_once('=').unwrap_or((bare, "true"));
        let wanted = &mut self.wanted;
        let switches: [(&str, &mut bool); 12] = [
            ("emit-only-kernels-as-entry-points", &mut self.only_kernels),
            ("generate-device-image-default-spec-consts", &mut self.default_images),
            ("emit-param-info", &mut wanted.param_info),
            ("emit-exported-symbols", &mut wanted.exported_symbols),
            ("emit-imported-symbols", &mut wanted.imported_symbols),
            ("emit-kernel-names", &mut wanted.kernel_names),
            ("emit-program-metadata", &mut wanted.program_metadata),
            ("allow-device-image-dependencies", &mut wanted.image_dependencies),
            ("device-globals", &mut wanted.device_globals),
            ("split-esimd", &mut self.split_esimd),
            ("lower-esimd", &mut self.lower_esimd),
            ("lower-esimd-force-stateless-mem", &mut self.stateless_esimd),
        ];
        let known = switches.each_ref().map(|(name, _)| format!("-{name}"));
        let switch = switches.into_iter().find(|(known, _)| *known == name);
        match (name, value, switch) {
            (_, "true" | "1" | "false" | "0", Some((_, switch))) => *switch = matches!(value, "true" | "1"),
            ("properties" | "symbols" | "O0" | "O1" | "O2" | "O3" | "Os" | "Oz", ..) => {}
            ("split", "auto", _) => self.split = Some(SplitMode::Auto),
            ("split", "source", _) => self.split = Some(SplitMode::Source),
            ("split", "kernel", _) => self.split = Some(SplitMode::Kernel),
            ("split", "none", _) => self.split = None,
            ("spec-const", "native" | "rt" | "emulation" | "default", _) => {
                self.spec_constants = Some(if matches!(value, "native" | "rt") {
                    Native
                } else {
                    Emulation
                });
                self.wanted.since_2025 = matches!(value, "native" | "emulation");
            }
            _ if name.starts_with("ompoffload") => {
                return Err(Error::new(
                    ErrorKind::Unsupported,
                    format!(
                        "{flag} needs OpenMP offload tables, which llpost does not make; use Intel's sycl-post-link"
                    ),
                ));
            }
            ("split" | "spec-const", ..) | (_, _, Some(_)) => {
                return Err(Error::new(
                    ErrorKind::Argument,
                    format!("`{flag}` has no value that we know"),
                ));
            }
            _ => {
                return Err(Error::new(
                    ErrorKind::Argument,
                    format!("unknown flag `{flag}`{}", suggestion(flag, known)),
                ));
            }
        }
        Ok(())
    }
}
