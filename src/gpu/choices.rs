//! The choices that NVIDIA's and AMD's device libraries offer, and the files that carry them.
//!
//! A switch wins over what the program says. Where neither tells, the exact variant is chosen. Where the program's code
//! depends on the choice, as it does on the size of a wavefront, a switch that contradicts it is an error.

use super::families::{Family, UNSTATED};
use super::machine::Machine;
use super::processor::{Processor, wavefront_size_in};
use super::reflect;
use super::statements::{CODE_OBJECT_FLAGS, FINITE_ATTRIBUTES, Statements};
use crate::error::{Error, ErrorKind};
use crate::ir::Module;

/// The choices that device libraries offer. `None` leaves one to the program, and where that does not tell, the exact variant is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuSwitches {
    /// Whether denormal `float`s count as zero. It is a mode of the whole program, so it is set on its functions too.
    pub flush_denormals: Option<bool>,
    /// Whether library functions may assume that there are no NaNs and no infinities.
    pub finite_math: Option<bool>,
    /// Whether library functions may trade accuracy for speed.
    pub unsafe_math: Option<bool>,
    /// Whether library functions round `float` division and square root correctly.
    pub correctly_rounded_divide_sqrt: Option<bool>,
    /// 32 or 64.
    pub wavefront_size: Option<u32>,
    /// The version of AMD's code objects, such as 5.
    pub code_object_version: Option<u32>,
    /// Whether the link inlines, which it does unless this says no. A debugger can step into what is not inlined.
    pub inline: Option<bool>,
}

/// A file of a vendor's device libraries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LibraryFile {
    /// Its name in the vendor's folder, such as `ocml.bc`.
    pub name: String,
    /// The constant that it defines, if that is all that it is for. Libraries that never read the constant come
    /// without the file.
    pub constant: Option<&'static str>,
}

impl LibraryFile {
    pub(super) fn new(stem: &str, constant: Option<&'static str>) -> Self {
        Self {
            name: format!("{stem}.bc"),
            constant,
        }
    }
}

/// A choice that ROCm makes by linking one of two files.
pub struct Control {
    stem: &'static str,
    constant: &'static str,
}

impl Control {
    pub fn file(&self, is_on: bool) -> LibraryFile {
        LibraryFile::new(
            &format!("{}_{}", self.stem, if is_on { "on" } else { "off" }),
            Some(self.constant),
        )
    }
}

pub const FLUSH: Control = Control {
    stem: "oclc_daz_opt",
    constant: "__oclc_daz_opt",
};
pub const UNSAFE: Control = Control {
    stem: "oclc_unsafe_math",
    constant: "__oclc_unsafe_math_opt",
};
pub const FINITE: Control = Control {
    stem: "oclc_finite_only",
    constant: "__oclc_finite_only_opt",
};
pub const ROUNDED: Control = Control {
    stem: "oclc_correctly_rounded_sqrt",
    constant: "__oclc_correctly_rounded_sqrt32",
};
pub const WAVE_64: Control = Control {
    stem: "oclc_wavefrontsize64",
    constant: WAVE_64_CONSTANT,
};
pub const WAVE_64_CONSTANT: &str = "__oclc_wavefrontsize64";
pub const ISA_CONSTANT: &str = "__oclc_ISA_version";
pub const ABI_CONSTANT: &str = "__oclc_ABI_version";
const CONSTANTS: [&str; 7] = [
    FLUSH.constant,
    UNSAFE.constant,
    FINITE.constant,
    ROUNDED.constant,
    WAVE_64_CONSTANT,
    ISA_CONSTANT,
    ABI_CONSTANT,
];

/// Every choice, made.
pub struct Choices<'a> {
    pub processor: &'a Processor,
    pub switches: GpuSwitches,
    pub flush_denormals: bool,
    pub finite_math: bool,
    pub unsafe_math: bool,
    pub rounds_correctly: bool,
    pub wavefront_size: u32,
    pub code_object_version: u32,
    /// The libraries of the program's languages and tools.
    pub runtimes: Vec<&'static str>,
    /// The constants of the libraries that the program defines itself.
    own_constants: Vec<&'static str>,
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Argument, message)
}

impl<'a> Choices<'a> {
    /// `release` is the one that the result will be written for, if the user has named one.
    pub fn make(
        processor: &'a Processor,
        switches: GpuSwitches,
        release: Option<u8>,
        programs: &[&Module],
    ) -> Result<Self, Error> {
        let program = Statements::of(programs);
        check_processor(processor, programs)?;
        let choose = |control: Control, switch: Option<bool>, otherwise: &dyn Fn() -> bool| match (
            switch,
            program.constant(control.constant).map(|value| value != 0),
        ) {
            (Some(asked), Some(defined)) if asked != defined => Err(refusal(format!(
                "the program defines `{}` as {}, which contradicts its switch",
                control.constant,
                u8::from(defined)
            ))),
            (asked, defined) => Ok(asked.or(defined).unwrap_or_else(otherwise)),
        };
        let is_set = |flag: &str| program.flag(flag).map(|value| value != 0);
        let flushes = || {
            is_set(reflect::FLUSH_FLAG)
                .or(program.flushes_denormals())
                .unwrap_or(false)
        };
        let unsafe_math = choose(UNSAFE, switches.unsafe_math, &|| program.allows_unsafe_math())?;
        let rounds = || (processor.vendor.rounds_correctly)(&program, unsafe_math);
        let is_opencl = program.is_opencl();
        let runtimes = [
            ("asanrtl", program.sanitizes_addresses()),
            ("hip", program.is_hip()),
            ("opencl", is_opencl),
        ];
        Ok(Self {
            processor,
            switches,
            flush_denormals: choose(FLUSH, switches.flush_denormals, &flushes)?,
            finite_math: choose(FINITE, switches.finite_math, &|| program.all_allow(&FINITE_ATTRIBUTES))?,
            unsafe_math,
            rounds_correctly: choose(ROUNDED, switches.correctly_rounded_divide_sqrt, &rounds)?,
            wavefront_size: wavefront_size(processor, switches.wavefront_size, &program)?,
            code_object_version: code_object_version(processor, switches.code_object_version, release, &program)?,
            runtimes: runtimes
                .into_iter()
                .filter(|(_, is_used)| *is_used)
                .map(|(name, _)| name)
                .collect(),
            own_constants: CONSTANTS
                .into_iter()
                .filter(|name| program.constant(name).is_some())
                .collect(),
        })
    }

    /// What the libraries must have been compiled for.
    pub fn machine(&self) -> Machine {
        Machine {
            processor: self.processor.clone(),
            wavefront_size: Some(self.wavefront_size),
            code_object_version: Some(self.code_object_version),
        }
    }

    /// The files to link, in clang's order.
    pub fn files(&self) -> Vec<LibraryFile> {
        let mut files = (self.processor.vendor.library_files)(self);
        files.retain(|file| file.constant.is_none_or(|name| !self.own_constants.contains(&name)));
        files
    }

    /// The answers to `__nvvm_reflect`, as names and values.
    pub fn reflect_keys(&self) -> Vec<(String, String)> {
        let Some(architecture) = reflect::architecture_number(self.processor.name.as_bytes()) else {
            return Vec::new();
        };
        let answers = [
            (reflect::ARCHITECTURE, architecture),
            (reflect::FLUSH, self.flush_denormals.into()),
            (reflect::PRECISE_SQRT, self.rounds_correctly.into()),
            (reflect::PRECISE_DIVISION, self.rounds_correctly.into()),
        ];
        answers
            .iter()
            .map(|(key, answer)| (key.to_string(), answer.to_string()))
            .collect()
    }

    /// The features that every function must have for the libraries' choices to be right.
    pub fn features(&self) -> Vec<String> {
        let mut features = self.processor.features.clone();
        if self.processor.wavefront_sizes().len() > 1 {
            features.push(format!("+wavefrontsize{}", self.wavefront_size));
        }
        features
    }
}

/// Refuses a program for another GPU.
fn check_processor(processor: &Processor, programs: &[&Module]) -> Result<(), Error> {
    let machine = Machine {
        processor: processor.clone(),
        wavefront_size: None,
        code_object_version: None,
    };
    for module in programs {
        if ![processor.vendor.family, &UNSTATED].contains(&Family::of(module)) {
            let (name, triple) = (&module.name, module.triple());
            return Err(refusal(format!(
                "{name} has the target triple \"{triple}\", not one for {processor}"
            )));
        }
        machine.check(module).map_err(refusal)?;
    }
    Ok(())
}

/// The one value that a switch and all statements of the program give, if there is any.
fn agreed(what: &str, switch: Option<u32>, stated: impl Iterator<Item = i128>) -> Result<Option<u32>, Error> {
    let mut chosen = switch.map(i128::from);
    for value in stated {
        let first = *chosen.get_or_insert(value);
        if first != value {
            let other = if switch.is_some() {
                "not"
            } else {
                "and in other parts for"
            };
            return Err(refusal(format!(
                "the program was compiled for {what} {value}, {other} {first}"
            )));
        }
    }
    chosen
        .map(|value| {
            value
                .try_into()
                .map_err(|_| refusal(format!("there is no {what} {value}")))
        })
        .transpose()
}

fn wavefront_size(processor: &Processor, switch: Option<u32>, program: &Statements) -> Result<u32, Error> {
    let by_features = program
        .features()
        .filter_map(|(_, feature)| wavefront_size_in(feature).map(i128::from));
    let by_constant = program
        .constant(WAVE_64.constant)
        .map(|is_wide| if is_wide != 0 { 64 } else { 32 });
    let sizes = processor.wavefront_sizes();
    let size = agreed("wavefront size", switch, by_features.chain(by_constant))?.unwrap_or(sizes[0]);
    if sizes.contains(&size) {
        Ok(size)
    } else {
        Err(refusal(format!("{processor} has no wavefront size {size}")))
    }
}

fn code_object_version(
    processor: &Processor,
    switch: Option<u32>,
    release: Option<u8>,
    program: &Statements,
) -> Result<u32, Error> {
    if !processor.vendor.has_code_object_versions && switch.is_some() {
        return Err(refusal(format!(
            "{processor} has no code object version; only AMD GPUs do"
        )));
    }
    if let Some(version) = switch.filter(|version| !(4..100).contains(version)) {
        return Err(refusal(format!(
            "there are no device libraries for code object version {version}"
        )));
    }
    let flags = CODE_OBJECT_FLAGS.iter().filter_map(|flag| program.flag(flag));
    let stated = flags
        .chain(program.constant(ABI_CONSTANT))
        .map(|hundreds| hundreds / 100);
    // Releases before 16 ignore the module flag, so the libraries must get what the back end does by itself.
    let own_release = program.modules.iter().filter_map(|module| module.dialect.release).max();
    let is_old_text =
        !program.modules.is_empty() && program.modules.iter().all(|module| module.dialect.has_typed_pointers());
    let default = match release.or(own_release) {
        Some(..=17) => 4,
        None if is_old_text => 4,
        Some(18 | 19) | None => 5,
        Some(_) => 6,
    };
    Ok(agreed("code object version", switch, stated)?.unwrap_or(default))
}
