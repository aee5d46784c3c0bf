//! A file of any format, as the modules that it holds.

use std::sync::OnceLock;

use super::{Input, embedded, targets};
use crate::Options;
use crate::bitcode::containers::{self, Contents, Member, OffloadTarget, OpenMember};
use crate::bitcode::{Bitcode, Bytes, is_bitcode};
use crate::collections::{HashSet, IndexSet};
use crate::error::{Error, ErrorKind, MAX_INPUT_BYTES};
use crate::text::Text;

pub struct File<'a> {
    pub name: String,
    is_container: bool,
    held: Vec<Held<'a>>,
}

/// A module, or device code that is no IR.
struct Held<'a> {
    name: String,
    target: Option<OffloadTarget>,
    /// As [`Member::unit`].
    unit: usize,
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
    input: Option<&'f dyn Input>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Unit {
    /// The position of the module that embeds it.
    host: Option<usize>,
    number: usize,
}

/// What a job takes from a file.
pub struct Choice<'f> {
    /// `None` if nothing in the file names a target.
    pub target: Option<OffloadTarget>,
    pub inputs: Vec<&'f dyn Input>,
}

/// Whether the first bytes of a file show that it is no plain text.
pub fn is_packed(head: &[u8]) -> bool {
    is_bitcode(head) || containers::is_container(head)
}

impl<'a> Held<'a> {
    fn new(member: &Member, input: Option<Box<dyn Input + 'a>>) -> Self {
        let Member { name, target, unit, .. } = member;
        Self {
            name: name.clone(),
            target: target.clone(),
            unit: *unit,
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
    pub fn new(name: String, bytes: Bytes<'a>, open: OpenMember) -> Result<Self, Error> {
        if bytes.as_ref().len() > MAX_INPUT_BYTES {
            return Err(Error::too_large(&name));
        } else if !containers::is_container(bytes.as_ref()) {
            let modules = vec![Member {
                name: name.clone(),
                target: None,
                unit: 0,
                bytes,
            }];
            let held = Held::all(Contents {
                modules,
                machine_code: Vec::new(),
            })?;
            return Ok(Self {
                name,
                is_container: false,
                held,
            });
        }
        let contents = containers::contents(&name, bytes.clone(), open)?;
        if contents.modules.is_empty() && bytes.as_ref() != b"!<arch>\n" {
            let what = if bytes.as_ref().starts_with(b"\x7FELF") {
                "an ELF file without bitcode"
            } else {
                "a container without bitcode"
            };
            return Err(Error::new(
                ErrorKind::Format,
                format!("{name} is {what}, not LLVM IR; compile its source with `clang -emit-llvm` instead"),
            ));
        }
        Ok(Self {
            name,
            is_container: true,
            held: Held::all(contents)?,
        })
    }

    pub fn of_text(text: Text<'a>) -> Self {
        let name = text.name.clone();
        let only = Held {
            name: name.clone(),
            target: None,
            unit: 0,
            input: Some(Box::new(text)),
            embedded: OnceLock::new(),
        };
        Self {
            name,
            is_container: false,
            held: vec![only],
        }
    }

    /// The modules that serve the target which `options` choose, and those that name none.
    pub fn choose(&self, options: &Options) -> Result<Choice<'_>, Error> {
        let candidates = self.candidates(options)?;
        let all: IndexSet<&OffloadTarget> = candidates.iter().filter_map(|it| it.target.as_ref()).collect();
        let target = if all.is_empty() {
            None
        } else {
            Some(targets::choose(&self.name, &all, options.target.as_deref())?)
        };

        let (mut inputs, mut served, mut left_out) = (Vec::new(), HashSet::default(), Vec::new());
        for candidate in &candidates {
            let targets = candidate.target.as_ref().zip(target.as_ref());
            match candidate.input {
                Some(input) if targets.is_none_or(|(own, chosen)| own.serves(chosen)) => {
                    inputs.push(input);
                    served.insert(candidate.unit);
                }
                _ if targets.is_none_or(|(own, chosen)| own.agrees_with(chosen)) => left_out.push(candidate),
                _ => {}
            }
        }
        // Code that could be meant may be left out only if another form of it is taken.
        match left_out.iter().find(|candidate| !served.contains(&candidate.unit)) {
            None => Ok(Choice { target, inputs }),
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
