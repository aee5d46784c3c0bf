//! A file of any format, as the modules that it holds.

use std::sync::OnceLock;

use super::{Input, embedded, targets};
use crate::Options;
use crate::bitcode::containers::{self, Contents, Member, OffloadTarget, OpenMember};
use crate::bitcode::{Bitcode, Bytes, is_bitcode};
use crate::collections::{HashSet, IndexSet};
use crate::error::{Error, ErrorKind, MAX_INPUT_BYTES};
use crate::gpu::families::{Family, OTHER};
use crate::text::Text;

pub struct File<'a> {
    pub name: String,
    is_container: bool,
    role: Role,
    /// For a file of a link line that holds no IR, the error to give unless a target is chosen.
    no_ir: Option<Error>,
    held: Vec<Held<'a>>,
}

/// Why a file is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The user means its code.
    Named,
    /// A build gave it to the linker, so it may have no code for the target that is chosen.
    OnLinkLine,
}

/// A module, or device code that is no IR.
struct Held<'a> {
    name: String,
    target: Option<OffloadTarget>,
    /// As [`Member::unit`].
    unit: usize,
    /// As [`Member::has_host_side`].
    has_host_side: bool,
    /// As [`Member::is_in_fat_binary`].
    is_in_fat_binary: bool,
    /// `None` for machine code.
    input: Option<Box<dyn Input + 'a>>,
    /// The device code in the variables of a host's module. It shows only once the module is indexed.
    embedded: OnceLock<Result<Vec<Held<'static>>, Error>>,
}

/// A [`Held`] of a file, or one that is embedded in such.
struct Candidate<'f> {
    name: &'f str,
    target: Option<OffloadTarget>,
    unit: Unit,
    has_host_side: bool,
    is_in_fat_binary: bool,
    input: Option<&'f dyn Input>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Unit {
    /// The position of the module that embeds it.
    host: Option<usize>,
    number: usize,
}

/// What a job takes from a file.
#[derive(Default)]
pub struct Choice<'f> {
    /// `None` if nothing in the file names a target that is chosen.
    pub target: Option<OffloadTarget>,
    pub modules: Vec<Chosen<'f>>,
    /// If a file of a link line has code for other targets only, the error that lists those.
    pub other_targets: Option<Error>,
}

pub struct Chosen<'f> {
    pub input: &'f dyn Input,
    /// As [`Member::has_host_side`].
    pub has_host_side: bool,
}

/// Whether the first bytes of a file show that it is no plain text.
pub fn is_packed(head: &[u8]) -> bool {
    is_bitcode(head) || containers::is_container(head)
}

impl<'a> Held<'a> {
    fn new(member: &Member, input: Option<Box<dyn Input + 'a>>) -> Self {
        Self {
            name: member.name.clone(),
            target: member.target.clone(),
            unit: member.unit,
            has_host_side: member.has_host_side,
            is_in_fat_binary: member.is_in_fat_binary,
            input,
            embedded: OnceLock::new(),
        }
    }

    fn candidate(&self, host: Option<usize>) -> Candidate<'_> {
        let unit = Unit {
            host,
            number: self.unit,
        };
        Candidate {
            name: &self.name,
            target: self.target.clone(),
            unit,
            has_host_side: self.has_host_side,
            is_in_fat_binary: self.is_in_fat_binary,
            input: self.input.as_deref(),
        }
    }

    fn all(contents: Contents<'a>) -> Result<Vec<Self>, Error> {
        let mut held = Vec::new();
        for member in &contents.modules {
            if !is_bitcode(member.bytes.as_ref()) {
                let text = Text::new(member.name.clone(), Box::new(member.bytes.clone()))?;
                held.push(Self::new(member, Some(Box::new(text))));
                continue;
            }
            for module in Bitcode::modules(&member.name, member.bytes.clone())? {
                held.push(Self::new(member, Some(Box::new(module))));
            }
        }
        held.extend(contents.machine_code.iter().map(|member| Self::new(member, None)));
        Ok(held)
    }

    fn embedded(&self, threads: usize) -> Result<&[Held<'static>], Error> {
        let (Some(input), None) = (&self.input, &self.target) else {
            return Ok(&[]);
        };
        let held = self
            .embedded
            .get_or_init(|| Held::all(embedded::contents(&**input, threads)?));
        held.as_deref().map_err(Error::clone)
    }
}

impl<'a> File<'a> {
    pub fn new(name: String, bytes: Bytes<'a>, role: Role, open: OpenMember) -> Result<Self, Error> {
        if bytes.as_ref().len() > MAX_INPUT_BYTES {
            return Err(Error::too_large(&name));
        }
        let is_script = role == Role::OnLinkLine && containers::is_linker_script(bytes.as_ref());
        let is_container = containers::is_container(bytes.as_ref());
        let mut contents = Contents::default();
        if is_container {
            contents = containers::contents(&name, bytes.clone(), open)?;
        } else if !is_script {
            contents.modules.push(Member::file(&name, bytes.clone()));
        }
        let mut no_ir = None;
        if contents.modules.is_empty() && bytes.as_ref() != b"!<arch>\n" {
            let what = match is_script {
                true => "a linker script",
                false if bytes.as_ref().starts_with(b"\x7FELF") => "an ELF file without bitcode",
                false => "a container without bitcode",
            };
            let message = format!("{name} is {what}, not LLVM IR; compile its source with `clang -emit-llvm` instead");
            no_ir = Some(Error::new(ErrorKind::Format, message));
        }
        if role == Role::Named {
            no_ir.take().map_or(Ok(()), Err)?;
        } else if !contents.machine_code.is_empty() && containers::is_shared_library(bytes.as_ref()) {
            // That code is linked already, and the library loads it.
            contents.machine_code.clear();
        }
        Ok(Self {
            name,
            is_container,
            role,
            no_ir,
            held: Held::all(contents)?,
        })
    }

    pub fn of_text(text: Text<'a>) -> Self {
        let name = text.name.clone();
        let only = Held::new(&Member::file(&name, Bytes::new([])), Some(Box::new(text)));
        Self {
            name,
            is_container: false,
            role: Role::Named,
            no_ir: None,
            held: vec![only],
        }
    }

    /// The modules that serve the target which `options` choose, and those that name none.
    pub fn choose(&self, options: &Options) -> Result<Choice<'_>, Error> {
        if let (Some(no_ir), None) = (&self.no_ir, &options.target) {
            return Err(no_ir.clone());
        }
        self.choose_among(self.candidates(options)?, options)
    }

    /// Like [`Self::choose`], for an archive that a linker searches. Its host code and its fat binaries are for the host's link.
    pub fn choose_members(&self, options: &Options) -> Result<Choice<'_>, Error> {
        let mut candidates = self.candidates(options)?;
        candidates.retain(|candidate| candidate.input.is_some() || !candidate.is_in_fat_binary);
        self.choose_among(candidates, options)
    }

    fn choose_among<'f>(&self, mut candidates: Vec<Candidate<'f>>, options: &Options) -> Result<Choice<'f>, Error> {
        let wanted = options.target.as_deref();
        let all: IndexSet<&OffloadTarget> = candidates.iter().filter_map(|it| it.target.as_ref()).collect();
        let mut choice = Choice::default();
        match wanted {
            _ if all.is_empty() => {}
            Some(wanted) if self.role == Role::OnLinkLine && !targets::has_any(&all, wanted) => {
                choice.target = targets::nearest_that_runs(&all, wanted);
                if choice.target.is_none() {
                    choice.other_targets = targets::choose(&self.name, &all, Some(wanted)).err();
                    candidates.retain(|candidate| candidate.target.is_none());
                }
            }
            _ => choice.target = Some(targets::choose(&self.name, &all, wanted)?),
        }

        let host_is_unwanted = wanted.filter(|wanted| self.role == Role::OnLinkLine && !wanted.starts_with("host"));
        let (mut served, mut left_out) = (HashSet::default(), Vec::new());
        for candidate in &candidates {
            let targets = candidate.target.as_ref().zip(choice.target.as_ref());
            match (candidate.input, host_is_unwanted) {
                (Some(input), Some(wanted)) if targets.is_none() && is_for_other_cpu(input, wanted) => {}
                (Some(input), _) if targets.is_none_or(|(own, chosen)| own.serves(chosen)) => {
                    let has_host_side = candidate.has_host_side;
                    choice.modules.push(Chosen { input, has_host_side });
                    served.insert(candidate.unit);
                }
                _ if targets.is_none_or(|(own, chosen)| own.agrees_with(chosen)) => left_out.push(candidate),
                _ => {}
            }
        }
        // Code that could be meant may be left out only if another form of it is taken.
        match left_out.iter().find(|candidate| !served.contains(&candidate.unit)) {
            None => Ok(choice),
            Some(Candidate { name, input: None, .. }) => Err(Error::new(
                ErrorKind::Format,
                format!(
                    "{name} is not LLVM IR, and seems to be machine code; compile its source with `-fgpu-rdc` or `-foffload-lto`"
                ),
            )),
            Some(Candidate { name, .. }) => {
                let message = format!("{name} is for a more exact target than the one chosen, and would be left out");
                Err(Error::new(ErrorKind::Argument, message).about("target"))
            }
        }
    }

    fn candidates(&self, options: &Options) -> Result<Vec<Candidate<'_>>, Error> {
        let mut candidates = Vec::new();
        for (position, held) in self.held.iter().enumerate() {
            let mut embedded = held.embedded(options.threads);
            let has_modules = embedded
                .as_ref()
                .is_ok_and(|all| all.iter().any(|inner| inner.input.is_some()));
            if !has_modules && !self.is_container && options.target.is_none() {
                // Only the module itself can be meant, and its variables are data. Reading it reports any other fault.
                embedded = Ok(&[]);
            }
            let (mut own, embedded) = (held.candidate(None), embedded?);
            if !embedded.is_empty() {
                own.target = Some(OffloadTarget::host());
            }
            candidates.push(own);
            candidates.extend(embedded.iter().map(|inner| inner.candidate(Some(position))));
        }
        Ok(candidates)
    }
}

/// Whether a module's triple names a CPU, and not the one that is `wanted`.
fn is_for_other_cpu(input: &dyn Input, wanted: &str) -> bool {
    let triple = input.triple();
    Family::of_triple(&triple) == &OTHER && !triple.to_string().contains(wanted)
}
