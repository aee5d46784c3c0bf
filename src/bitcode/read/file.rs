//! The modules in a file, and who wrote them.

use std::ops::Range;
use std::sync::OnceLock;

use super::index::Index;
use crate::bitcode::Bytes;
use crate::bitcode::codes::{self, MAGIC, WRAPPER_MAGIC};
use crate::bitcode::fault::{Fallible, Fault, damaged, unknown};
use crate::bitcode::stream::{Block, Cursor, Next, Record};
use crate::error::Error;
use crate::ir::{OLDEST_RELEASE, string};

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
}

/// One module of a file. Its index is made when a job first needs it.
pub struct Bitcode<'a> {
    pub name: String,
    bytes: Bytes<'a>,
    pub(super) place: Place,
    index: OnceLock<Result<Index, Error>>,
}

/// Where a module is.
pub(super) struct Place {
    pub block: Block,
    /// In bytes. Before LLVM 5 there is none.
    pub strings: Option<Range<usize>>,
    pub producer: Producer,
}

#[derive(Clone, Default)]
pub(super) struct Producer {
    pub name: String,
    pub release: Option<u8>,
    /// Intel gives the next free numbers to attributes, conventions and operands of its own.
    pub is_intel: bool,
}

/// The version of DPC++ from which on it is built on a release of LLVM.
struct IntelRelease {
    since: [u32; 2],
    llvm: u8,
}

impl Producer {
    const INTEL_RELEASES: [IntelRelease; 8] = [
        IntelRelease {
            since: [2021, 0],
            llvm: 13,
        },
        IntelRelease {
            since: [2022, 0],
            llvm: 14,
        },
        IntelRelease {
            since: [2022, 2],
            llvm: 15,
        },
        IntelRelease {
            since: [2023, 0],
            llvm: 16,
        },
        IntelRelease {
            since: [2023, 2],
            llvm: 17,
        },
        IntelRelease {
            since: [2024, 1],
            llvm: 18,
        },
        IntelRelease {
            since: [2024, 2],
            llvm: 19,
        },
        IntelRelease {
            since: [2025, 2],
            llvm: 21,
        },
    ];

    fn new(name: String) -> Self {
        let version = |text: &str| {
            let mut numbers = text
                .split(|c: char| !c.is_ascii_digit())
                .map(|digits| digits.parse::<u32>().ok());
            Some([numbers.next()??, numbers.next().flatten().unwrap_or(0)])
        };
        let is_intel = name.starts_with("Intel");
        let release = if is_intel {
            let own = name.rsplit_once('_').and_then(|(_, rest)| version(rest));
            Self::INTEL_RELEASES
                .iter()
                .rfind(|row| own >= Some(row.since))
                .map(|row| row.llvm)
        } else {
            let major = name.split_once("LLVM").and_then(|(_, rest)| version(rest.trim_start()));
            major
                .and_then(|[major, _]| u8::try_from(major).ok())
                .map(|release| release.max(OLDEST_RELEASE))
        };
        Self {
            name,
            release,
            is_intel,
        }
    }

    /// Whether the writer is LLVM's, a vendor's build of it, or ours. Zig, for one, has a writer of its own.
    pub fn is_llvm(&self) -> bool {
        self.release.is_some() || self.is_intel
    }

    /// Whether a block may be passed over, as LLVM does with those that no release of it has. A build of LLVM that
    /// writes such a block also gives it a meaning.
    pub fn has_no_use_for(&self, id: u32) -> bool {
        !self.is_llvm() && id > codes::SYNC_SCOPE_NAMES_BLOCK_ID
    }
}

impl<'a> Bitcode<'a> {
    /// The modules of a file. Nothing inside them is read yet.
    pub fn modules(name: &str, bytes: Bytes<'a>) -> Result<Vec<Self>, Error> {
        let places = unwrapped(bytes).and_then(|bytes| Ok((find_modules(bytes.as_ref())?, bytes)));
        let (places, bytes) = places.map_err(|fault| fault.into_error(name, ""))?;
        let count = places.len();
        let module = |(number, place): (usize, Place)| {
            let name = if count == 1 {
                name.to_owned()
            } else {
                format!("{name}({})", number + 1)
            };
            Self {
                name,
                bytes: bytes.clone(),
                place,
                index: OnceLock::new(),
            }
        };
        Ok(places.into_iter().enumerate().map(module).collect())
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    pub(super) fn error(&self, fault: Fault) -> Error {
        fault.into_error(&self.name, &self.place.producer.name)
    }

    pub fn index(&self) -> Result<&Index, Error> {
        let index = self
            .index
            .get_or_init(|| Index::new(self.bytes(), &self.place).map_err(|fault| self.error(*fault)));
        index.as_ref().map_err(Error::clone)
    }
}

/// Apple's tools put a header in front, which says where the bitcode is.
fn unwrapped(bytes: Bytes) -> Fallible<Bytes> {
    if !bytes.as_ref().starts_with(&WRAPPER_MAGIC) {
        return Ok(bytes);
    }
    let mut header = Cursor::new(bytes.as_ref(), 64);
    let inner = bytes
        .part(header.fixed(32), header.fixed(32))
        .filter(|inner| inner.as_ref().starts_with(&MAGIC));
    inner.ok_or_else(|| damaged("its wrapper points at no bitcode, so the file seems cut off").at(64))
}

fn find_modules(bytes: &[u8]) -> Fallible<Vec<Place>> {
    /// No block is shorter, and LLVM lets such padding follow the last.
    const MOST_PADDING: usize = 8;
    /// Apple's tools fill a file up to a multiple of this. More zeros were a module.
    const ALIGNMENT: usize = 16;
    let (mut cursor, mut outside, mut record) =
        (Cursor::new(bytes, 0), Block::outermost(bytes.len()), Record::default());
    let (mut places, mut producer) = (Vec::<Place>::new(), Producer::default());
    // The first module since the last magic number or string table, and whether a module has been announced.
    let (mut first_without_strings, mut awaits_module) = (0, false);
    loop {
        let rest = &bytes[(cursor.position / 8).min(bytes.len())..];
        // A linker puts the bitcode of each object after the last, and pads between them.
        let padding = rest.iter().take_while(|&&byte| byte == 0).count();
        if !awaits_module && rest[padding..].starts_with(&MAGIC) && padding.is_multiple_of(4) {
            cursor.position += 8 * (padding + MAGIC.len());
            (first_without_strings, awaits_module) = (places.len(), true);
            continue;
        } else if !awaits_module && (rest.len() <= MOST_PADDING || padding == rest.len() && padding < ALIGNMENT) {
            return Ok(places);
        } else if rest.len() <= MOST_PADDING {
            return Err(damaged("a module is missing, so the file seems cut off").at(cursor.position));
        } else if padding > 0 {
            return Err(damaged("zeros stand where a block must start").at(cursor.position));
        }
        let Next::Block(mut inner) = cursor.next(&mut outside, &mut record)? else {
            return Err(damaged("something other than a block stands outside all blocks").at(record.start));
        };
        let mut inside = Cursor::new(bytes, inner.start);
        match inner.id {
            codes::MODULE_BLOCK_ID => {
                awaits_module = false;
                places.push(Place {
                    block: inner,
                    strings: None,
                    producer: std::mem::take(&mut producer),
                })
            }
            codes::IDENTIFICATION_BLOCK_ID => {
                awaits_module = true;
                while inside.next_record(&mut inner, &mut record)? {
                    match record.code {
                        codes::IDENTIFICATION_CODE_STRING => {
                            producer =
                                Producer::new(string::lossy(&record.bytes_from(0)).replace(char::is_control, "?"))
                        }
                        codes::IDENTIFICATION_CODE_EPOCH if record.get_or_zero(0) == 0 => {}
                        _ => {
                            return Err(
                                unknown(format!("a new version of the format, from `{}`,", producer.name))
                                    .at(record.start),
                            );
                        }
                    }
                }
            }
            codes::STRTAB_BLOCK_ID => {
                if !inside.next_record(&mut inner, &mut record)? || record.code != codes::STRTAB_BLOB {
                    continue;
                }
                for place in &mut places[first_without_strings..] {
                    place.strings = Some(record.blob.clone());
                }
                first_without_strings = places.len();
            }
            _ => {}
        }
    }
}
