//! Finds the code in archives, offload bundles and packages, and ELF objects.

mod archive;
mod bundle;
mod compressed;
mod elf;
mod package;
mod target;

use std::fmt::Display;
use std::io;

pub use self::elf::{DEVICE_SECTIONS, is_shared_library};
pub use self::target::OffloadTarget;
use super::{Bytes, codes, is_bitcode};
use crate::error::{Error, ErrorKind, MAX_INPUT_BYTES};

/// A container, or something in one.
#[derive(Clone)]
pub struct Member<'a> {
    pub name: String,
    /// What a bundle or a package says that it is for.
    pub target: Option<OffloadTarget>,
    /// The members that have the same number are forms of one translation unit.
    pub unit: usize,
    /// Whether a bundle or a package says that it comes from an offloading language, whose host side may look up its symbols.
    pub has_host_side: bool,
    /// Whether it lies in a fat binary, which the runtime loads as it is.
    pub is_in_fat_binary: bool,
    pub bytes: Bytes<'a>,
}

/// What a container holds, in its order.
#[derive(Default)]
pub struct Contents<'a> {
    /// Text and bitcode.
    pub modules: Vec<Member<'a>>,
    /// Device code that is no IR. The host's machine code is passed over.
    pub machine_code: Vec<Member<'a>>,
}

/// Reads a member of a thin archive, given the path that the archive has for it.
pub type OpenMember<'o> = &'o mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

const BINARY_MAGICS: [&[u8]; 6] = [
    bundle::MAGIC,
    compressed::MAGIC,
    package::MAGIC,
    elf::MAGIC,
    archive::MAGIC,
    archive::THIN_MAGIC,
];

/// Whether the first bytes are those of something that holds modules.
pub fn is_container(bytes: &[u8]) -> bool {
    BINARY_MAGICS.iter().any(|magic| bytes.starts_with(magic)) || bundle::is_text(bytes)
}

/// Whether the bytes are a script of the GNU linker, as `libm.so` is on many systems.
pub fn is_linker_script(bytes: &[u8]) -> bool {
    const STARTS: [&str; 5] = ["/*", "INPUT(", "INPUT (", "GROUP(", "GROUP ("];
    let head = &bytes[..bytes.len().min(1024)];
    let has = |word: &str| memchr::memmem::find(head, word.as_bytes()).is_some();
    STARTS.iter().any(|start| head.starts_with(start.as_bytes())) && STARTS[1..].iter().any(|command| has(command))
}

/// The code in a container, however deep it lies. A damaged member is an error, whatever its target.
pub fn contents<'a>(name: &str, bytes: Bytes<'a>, open: OpenMember) -> Result<Contents<'a>, Error> {
    let mut search = Search::new(open);
    search.member(Member::file(name, bytes))?;
    Ok(search.found)
}

/// Like [`contents`], for variables of the module `name`, each with its section of [`DEVICE_SECTIONS`].
pub fn contents_of_variables(name: &str, variables: Vec<(&[u8], Vec<u8>)>) -> Result<Contents<'static>, Error> {
    let open = &mut |_: &str| Err(io::Error::other("the archive lies in a variable"));
    let (mut search, module) = (Search::new(open), Member::file(name, Bytes::new([])));
    for (section, bytes) in variables {
        search.section(&module, section, Bytes::new(bytes))?;
    }
    Ok(search.found)
}

struct Search<'a, 'o> {
    found: Contents<'a>,
    open: OpenMember<'o>,
    /// How many more bytes may be unpacked.
    room: usize,
    /// How many containers are open.
    depth: u32,
    units: usize,
}

/// The little-endian number of `width` bytes at `offset`.
fn number(bytes: &[u8], offset: u64, width: usize) -> Option<u64> {
    let digits = bytes.get(usize::try_from(offset).ok()?..)?.get(..width)?;
    Some(
        digits
            .iter()
            .rev()
            .fold(0, |number, &byte| number << 8 | u64::from(byte)),
    )
}

fn leading_zeros(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == 0).count()
}

/// Whether the first thing after any comments can start a module.
fn is_text_module(bytes: &[u8]) -> bool {
    const STARTS: [&str; 11] = [
        "; ModuleID",
        "source_filename",
        "target ",
        "module ",
        "define ",
        "declare ",
        "attributes ",
        "@",
        "%",
        "$",
        "!",
    ];
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        if let Some(start) = STARTS.iter().find(|start| line.starts_with(start.as_bytes())) {
            return start.len() > 1 || memchr::memchr(b'=', line).is_some();
        } else if !line.is_empty() && !line.starts_with(b";") {
            return false;
        }
    }
    false
}

impl<'a> Member<'a> {
    /// A file that lies in no container.
    pub fn file(name: &str, bytes: Bytes<'a>) -> Self {
        Self {
            name: name.to_owned(),
            target: None,
            unit: 0,
            has_host_side: false,
            is_in_fat_binary: false,
            bytes,
        }
    }

    /// A member inside this one, for the same target.
    fn inner(&self, label: &str, bytes: Bytes<'a>) -> Self {
        let label = label.replace(char::is_control, "?");
        let name = if label.is_empty() {
            self.name.clone()
        } else {
            format!("{}({label})", self.name)
        };
        Self {
            name,
            target: self.target.clone(),
            unit: self.unit,
            has_host_side: self.has_host_side,
            is_in_fat_binary: self.is_in_fat_binary,
            bytes,
        }
    }

    /// A member inside this one that has a target of its own.
    fn part(&self, target: OffloadTarget, bytes: Bytes<'a>) -> Self {
        let inner = self.inner(&target.name, bytes);
        Self {
            target: Some(target),
            has_host_side: true,
            ..inner
        }
    }

    fn is_for_host(&self) -> bool {
        self.target.as_ref().is_some_and(OffloadTarget::is_host)
    }

    fn is_for_device(&self) -> bool {
        self.target.is_some() && !self.is_for_host()
    }

    fn error(&self, complaint: impl Display) -> Error {
        Error::new(ErrorKind::Format, format!("{} {complaint}", self.name))
    }

    fn damaged(&self, what: &str, cause: impl Display) -> Error {
        self.error(format_args!("is a damaged {what}: {cause}"))
    }

    fn cut_off(&self, what: &str) -> Error {
        self.damaged(what, "it seems cut off")
    }

    /// Refuses what a full disk or a crash leaves of a file.
    fn check_start(&self) -> Result<(), Error> {
        // A large COFF object starts with two zeros.
        const ZEROED: usize = 4;
        let bytes = self.bytes.as_ref();
        let mut magics = BINARY_MAGICS
            .into_iter()
            .chain([&codes::MAGIC[..], &codes::WRAPPER_MAGIC]);
        if bytes.is_empty() {
            Err(self.error("is empty"))
        } else if leading_zeros(bytes) >= ZEROED.min(bytes.len()) {
            Err(self.error("is damaged: it starts with zeros"))
        } else if magics.any(|magic| magic.starts_with(bytes)) {
            Err(self.error("is damaged: it seems cut off"))
        } else {
            Ok(())
        }
    }
}

impl<'a, 'o> Search<'a, 'o> {
    fn new(open: OpenMember<'o>) -> Self {
        Self {
            found: Contents::default(),
            open,
            room: MAX_INPUT_BYTES,
            depth: 0,
            units: 0,
        }
    }

    /// Takes a member that is code, and looks into one that is a container.
    fn member(&mut self, member: Member<'a>) -> Result<(), Error> {
        let bytes = member.bytes.as_ref();
        if is_container(bytes) {
            return self.container(&member);
        } else if is_bitcode(bytes) || is_text_module(bytes) {
            self.found.modules.push(member);
            return Ok(());
        } else if member.is_for_host() && matches!(bytes, [] | [0]) {
            // The bundler writes this where the host's code is elsewhere.
            return Ok(());
        }
        member.check_start()?;
        if member.name.ends_with(".ll)") {
            self.found.modules.push(member);
        } else if member.is_for_device() {
            self.found.machine_code.push(member);
        } else if member.target.is_none() {
            self.other_file(member)?;
        }
        Ok(())
    }

    fn container(&mut self, outer: &Member<'a>) -> Result<(), Error> {
        const DEEPEST: u32 = 8;
        let bytes = outer.bytes.as_ref();
        // Members may overlap, so a small file could hold more of them than it has bytes.
        self.room = self.room.saturating_sub(bytes.len().min(4096));
        if self.depth > DEEPEST || self.room == 0 {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("{} lies in too many containers", outer.name),
            ));
        }
        self.depth += 1;
        if bytes.starts_with(elf::MAGIC) {
            self.object(outer)?;
        } else if bytes.starts_with(bundle::MAGIC) || bytes.starts_with(compressed::MAGIC) {
            self.bundles(outer)?;
        } else if bytes.starts_with(package::MAGIC) {
            self.packages(outer, package::Origin::Packager)?;
        } else if bundle::is_text(bytes) {
            self.text_bundle(outer)?;
        } else {
            self.archive(outer)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn new_unit(&mut self) -> usize {
        self.units += 1;
        self.units
    }
}
