//! A file of any format, as the modules that it holds.

use super::Input;
use crate::bitcode::containers::{self, Member, OpenMember};
use crate::bitcode::{Bitcode, Bytes, is_bitcode};
use crate::collections::IndexSet;
use crate::error::{Error, ErrorKind, MAX_INPUT_BYTES};
use crate::text::Text;

pub struct File<'a> {
    pub name: String,
    modules: Vec<Held<'a>>,
}

struct Held<'a> {
    target: Option<String>,
    input: Box<dyn Input + 'a>,
}

/// Whether the first bytes of a file show that it is no plain text.
pub fn is_packed(head: &[u8]) -> bool {
    is_bitcode(head) || containers::is_container(head)
}

impl<'a> File<'a> {
    pub fn new(name: String, bytes: Bytes<'a>, open: OpenMember) -> Result<Self, Error> {
        if bytes.as_ref().len() > MAX_INPUT_BYTES {
            return Err(Error::too_large(&name));
        }
        let members = match containers::is_container(bytes.as_ref()) {
            true => containers::members(&name, bytes.clone(), open)?,
            false => vec![Member { name: name.clone(), target: None, bytes: bytes.clone() }],
        };
        if members.is_empty() && bytes.as_ref() != b"!<arch>\n" {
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
        let mut modules = Vec::new();
        for Member { name, target, bytes } in members {
            if !is_bitcode(bytes.as_ref()) {
                modules.push(Held { target, input: Box::new(Text::new(name, Box::new(bytes))?) });
                continue;
            }
            for module in Bitcode::modules(&name, bytes)? {
                modules.push(Held { target: target.clone(), input: Box::new(module) });
            }
        }
        Ok(Self { name, modules })
    }

    pub fn of_text(text: Text<'a>) -> Self {
        Self { name: text.name.clone(), modules: vec![Held { target: None, input: Box::new(text) }] }
    }

    /// The modules for one target, and those that name none. `wanted` is a part of its name.
    pub fn inputs(&self, wanted: Option<&str>) -> Result<Vec<&dyn Input>, Error> {
        let all: IndexSet<&str> = self.modules.iter().filter_map(|held| held.target.as_deref()).collect();
        let mut chosen: Vec<&str> =
            all.iter().copied().filter(|target| target.contains(wanted.unwrap_or_default())).collect();
        // `gfx90` is in `gfx90a` too, so a name that ends in the text comes first.
        if let Some(wanted) = wanted
            && chosen.iter().any(|target| target.ends_with(wanted))
        {
            chosen.retain(|target| target.ends_with(wanted));
        }
        if chosen.len() != 1 && !all.is_empty() {
            let problem = match wanted {
                Some(wanted) if chosen.is_empty() => format!("no target of {} has `{wanted}` in its name", self.name),
                Some(wanted) => format!("several targets of {} have `{wanted}` in their names", self.name),
                None => format!("{} holds code for several targets", self.name),
            };
            let list: String = all.iter().map(|target| format!("\n  {target}")).collect();
            return Err(Error::new(ErrorKind::Argument, format!("{problem}; it has:{list}")).about("target"));
        }
        let is_chosen = |held: &&Held| held.target.as_deref().is_none_or(|target| chosen.contains(&target));
        Ok(self.modules.iter().filter(is_chosen).map(|held| &*held.input).collect())
    }
}
