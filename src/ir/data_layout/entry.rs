//! Reads one entry of a data layout, and finds the releases that take it.

use crate::ir::AddrSpace;
use crate::llvm::Releases;
use crate::llvm::data_layout::{
    EMPTY_IGNORED_FIELDS, INDICES_WIDER_THAN_POINTERS, LOOSE_ENTRIES, Mangling, NAMED_SPACES, ODD_ALIGNMENTS,
    ODD_POINTER_WIDTHS, OVERALIGNED_BYTES, PointerFlag, Specifier, ZERO_FOR_ONE_BYTE,
};

/// Widths and address spaces stay below this.
const NUMBER_LIMIT: u32 = 1 << 24;
/// Alignments stay below this: in bits, or in bytes where [`LOOSE_ENTRIES`] are taken.
const ALIGNMENT_LIMIT: u32 = 1 << 16;

/// Both in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignments {
    pub abi: u64,
    /// What a variable or a stack slot gets when it states none.
    pub preferred: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerSpec {
    pub bits: u32,
    pub alignments: Alignments,
    /// The width of an offset from the pointer.
    pub index_bits: u32,
}

/// What an entry says beyond its specifier, as far as llpost asks.
#[derive(Clone, Debug)]
pub(super) enum Content {
    Nothing,
    Space(AddrSpace),
    Pointer {
        space: AddrSpace,
        name: Option<String>,
        spec: PointerSpec,
    },
    /// For `i`, `f`, `v` and `a`. The width of an aggregate is zero.
    Type {
        bits: u32,
        alignments: Alignments,
    },
}

/// What stands between two dashes, such as `v128:64:128`.
#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    pub(super) specifier: Option<Specifier>,
    pub(super) content: Content,
    /// The releases that take it, or why none does.
    pub(super) validity: Result<Releases, String>,
}

impl Entry {
    pub(super) fn parse(text: &str) -> Self {
        let mut entry = Self {
            text: text.to_owned(),
            specifier: None,
            content: Content::Nothing,
            validity: Ok(Releases::ALL),
        };
        let head = text.split(':').next().unwrap_or_default();
        let first_letter = head.as_bytes().get(..1).unwrap_or_default();
        entry.specifier = Specifier::from_word(head.as_bytes()).or_else(|| Specifier::from_word(first_letter));
        let Some(specifier) = entry.specifier else {
            let reason = if text.is_empty() {
                "it is empty"
            } else {
                "it is of no kind that LLVM has"
            };
            entry.validity = Err(reason.to_owned());
            return entry;
        };
        let mut reader = Reader {
            fields: text[specifier.word().len()..].split(':'),
            releases: specifier.row().releases,
            content: Content::Nothing,
        };
        entry.validity = reader.read(specifier);
        entry.content = reader.content;
        entry
    }

    /// The releases that take it. One that none takes may be a fork's, and tells nothing of the release.
    pub fn releases(&self) -> Releases {
        self.validity.as_ref().map_or(Releases::ALL, |&releases| releases)
    }

    /// Whether a release that refuses it can do without.
    pub fn is_hint(&self) -> bool {
        self.specifier.is_some_and(|specifier| specifier.row().is_hint)
    }

    /// The same entry without the name that it gives an address space, if it gives one.
    pub fn without_name(&self) -> Option<Self> {
        let Content::Pointer { name: Some(name), .. } = &self.content else {
            return None;
        };
        Some(Self::parse(&self.text.replacen(&format!("({name})"), "", 1)))
    }
}

struct Reader<'a> {
    /// What follows the specifier, cut at the colons.
    fields: std::str::Split<'a, char>,
    /// The releases that take all that has been read.
    releases: Releases,
    content: Content,
}

impl<'a> Reader<'a> {
    fn read(&mut self, specifier: Specifier) -> Result<Releases, String> {
        let head = self.fields.next().unwrap_or_default();
        match specifier {
            Specifier::LittleEndian | Specifier::BigEndian => self.restrict_if(!head.is_empty(), LOOSE_ENTRIES),
            Specifier::ElementAlignedVectors => {}
            Specifier::Pointer => self.pointer(head)?,
            Specifier::Integer | Specifier::Float | Specifier::Vector | Specifier::Aggregate => {
                self.type_alignments(specifier, head)?;
            }
            Specifier::NativeIntegers => self.list(head, "the width of an integer")?,
            Specifier::NonIntegralSpaces => {
                let first = self.field("an address space")?;
                self.list(first, "an address space")?;
            }
            Specifier::Mangling => {
                let mangling = Mangling::from_word(self.field("a way to mangle names")?.as_bytes());
                match mangling {
                    Some(mangling) if head.is_empty() && self.fields.next().is_none() => {
                        self.restrict(mangling.row().releases);
                    }
                    _ => return Err("it names no way to mangle names that LLVM has".to_owned()),
                }
            }
            Specifier::StackAlignment => self.lone_alignment(head)?,
            Specifier::StackObjects => {
                // The old releases look at the first colon, and no further.
                let is_cut_short = self.fields.next() == Some("") && self.fields.next().is_none();
                self.restrict_if(is_cut_short, EMPTY_IGNORED_FIELDS);
                return Ok(self.releases);
            }
            Specifier::FunctionPointerAlignment => {
                self.lone_alignment(
                    head.strip_prefix(['i', 'n'])
                        .ok_or("`F` must be followed by `i` or `n`")?,
                )?;
            }
            Specifier::ProgramSpace | Specifier::AllocaSpace | Specifier::GlobalsSpace => {
                self.content = Content::Space(address_space(head)?);
            }
        }
        if let Some(extra) = self.fields.next() {
            if extra.is_empty() && self.fields.next().is_none() {
                return Err("it ends in a colon".to_owned());
            }
            self.restrict(LOOSE_ENTRIES);
        }
        if self.releases.first > self.releases.last {
            return Err("no one release of LLVM takes all its parts".to_owned());
        }
        Ok(self.releases)
    }

    fn restrict(&mut self, releases: Releases) {
        self.releases = self.releases.and(releases);
    }

    fn restrict_if(&mut self, applies: bool, releases: Releases) {
        if applies {
            self.restrict(releases);
        }
    }

    fn field(&mut self, what: &str) -> Result<&'a str, String> {
        self.fields.next().ok_or_else(|| format!("it lacks {what}"))
    }

    /// `p[flags][space][(name)]:width:abi[:preferred[:index width]]`
    fn pointer(&mut self, head: &str) -> Result<(), String> {
        let (head, name) = match head.split_once('(') {
            Some((head, rest)) => (head, Some(space_name(rest)?)),
            None => (head, None),
        };
        self.restrict_if(name.is_some(), NAMED_SPACES);
        let digits = head.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let flags = &head[..head.len() - digits.len()];
        let space = if digits.is_empty() {
            AddrSpace::DEFAULT
        } else {
            address_space(digits)?
        };

        let width = self.field("the width of a pointer")?;
        let bits = self.width(width, "the width of a pointer")?;
        let abi = self.field("an alignment")?;
        let abi = self.alignment(abi)?;
        let preferred = match self.fields.next() {
            Some(preferred) => self.alignment(preferred)?,
            None => abi,
        };
        let index_bits = match self.fields.next() {
            Some(width) => self.width(width, "the width of an index")?,
            None => bits,
        };
        if abi == 0 || preferred == 0 {
            return Err("the alignment of a pointer cannot be zero".to_owned());
        }
        self.restrict_if(bits % 8 != 0 || index_bits % 8 != 0, ODD_POINTER_WIDTHS);
        self.restrict_if(index_bits > bits, INDICES_WIDER_THAN_POINTERS);
        let spec = PointerSpec {
            bits,
            alignments: alignments(abi, preferred)?,
            index_bits,
        };
        self.content = Content::Pointer { space, name, spec };
        // Forks have flags of their own. These come last, so that the sizes are known in spite of them.
        self.pointer_flags(flags, space)
    }

    fn pointer_flags(&mut self, letters: &str, space: AddrSpace) -> Result<(), String> {
        let mut has_null_value = false;
        for letter in letters.bytes() {
            let flag = PointerFlag::from_word(&[letter])
                .ok_or_else(|| format!("`{}` is no flag of a pointer that LLVM has", char::from(letter)))?;
            self.restrict(flag.row().releases);
            match flag {
                PointerFlag::Unstable | PointerFlag::ExternalState if space == AddrSpace::DEFAULT => {
                    return Err(format!("address space 0 cannot have the flag `{}`", flag.word()));
                }
                PointerFlag::Unstable | PointerFlag::ExternalState => {}
                _ if has_null_value => return Err("it gives the value of null twice".to_owned()),
                PointerFlag::NullIsAllZeros | PointerFlag::NullIsAllOnes => has_null_value = true,
            }
        }
        Ok(())
    }

    /// `i64:abi[:preferred]`, and the like for floats, vectors and aggregates.
    fn type_alignments(&mut self, specifier: Specifier, head: &str) -> Result<(), String> {
        let is_aggregate = specifier == Specifier::Aggregate;
        let bits = if head.is_empty() { 0 } else { number(head)? };
        if is_aggregate && bits != 0 {
            return Err("aggregates have no width".to_owned());
        } else if bits >= NUMBER_LIMIT {
            return Err(format!("the width {bits} is too large"));
        }
        self.restrict_if(!is_aggregate && bits == 0, LOOSE_ENTRIES);

        let abi = self.field("an alignment")?;
        let abi = self.alignment(abi)?;
        if abi == 0 && !is_aggregate {
            return Err("only aggregates can have an alignment of zero".to_owned());
        }
        let mut preferred = abi;
        if let Some(field) = self.fields.next() {
            preferred = self.alignment(field)?;
            self.restrict_if(preferred == 0, if abi == 0 { LOOSE_ENTRIES } else { ZERO_FOR_ONE_BYTE });
        }
        if abi.max(preferred) >= ALIGNMENT_LIMIT {
            return Err("an alignment is too large".to_owned());
        }
        self.restrict_if(
            specifier == Specifier::Integer && bits == 8 && abi != 1,
            OVERALIGNED_BYTES,
        );
        self.content = Content::Type {
            bits,
            alignments: alignments(abi.max(1), preferred.max(1))?,
        };
        Ok(())
    }

    /// Numbers other than zero, from `first` to the end of the entry.
    fn list(&mut self, first: &str, what: &str) -> Result<(), String> {
        self.width(first, what)?;
        while let Some(field) = self.fields.next() {
            self.width(field, what)?;
        }
        Ok(())
    }

    /// A number other than zero.
    fn width(&mut self, field: &str, what: &str) -> Result<u32, String> {
        let bits = number(field)?;
        self.restrict_if(bits >= NUMBER_LIMIT, LOOSE_ENTRIES);
        if bits == 0 {
            Err(format!("{what} cannot be zero"))
        } else {
            Ok(bits)
        }
    }

    /// An alignment in bytes, which is zero or a power of two.
    fn alignment(&mut self, field: &str) -> Result<u32, String> {
        let bytes = self.bytes(field)?;
        if bytes != 0 && !bytes.is_power_of_two() {
            return Err(format!("the alignment {field} is no power of two"));
        }
        Ok(bytes)
    }

    /// The alignment of the stack or of function pointers.
    fn lone_alignment(&mut self, field: &str) -> Result<(), String> {
        let bytes = self.bytes(field)?;
        self.restrict_if(
            !bytes.is_power_of_two(),
            if bytes == 0 { LOOSE_ENTRIES } else { ODD_ALIGNMENTS },
        );
        Ok(())
    }

    /// Turns the bits of an alignment into bytes.
    fn bytes(&mut self, field: &str) -> Result<u32, String> {
        let bits = number(field)?;
        self.restrict_if(bits >= ALIGNMENT_LIMIT, LOOSE_ENTRIES);
        if bits % 8 == 0 {
            Ok(bits / 8)
        } else {
            Err(format!("the alignment {bits} is no whole number of bytes"))
        }
    }
}

fn number(field: &str) -> Result<u32, String> {
    if field.is_empty() {
        Err("it lacks a number".to_owned())
    } else if !field.bytes().all(|byte| byte.is_ascii_digit()) {
        Err(format!("`{field}` is no number"))
    } else {
        field.parse().map_err(|_| format!("the number {field} is too large"))
    }
}

fn address_space(field: &str) -> Result<AddrSpace, String> {
    let space = number(field)?;
    if space < NUMBER_LIMIT {
        Ok(AddrSpace(space))
    } else {
        Err(format!("the address space {space} is too large"))
    }
}

/// `rest` is what follows the opening parenthesis.
fn space_name(rest: &str) -> Result<String, String> {
    match rest.strip_suffix(')') {
        None | Some("") => Err("its parentheses hold no name".to_owned()),
        Some(name @ ("P" | "A" | "G")) => Err(format!("the name `{name}` is reserved")),
        Some(name) => Ok(name.to_owned()),
    }
}

fn alignments(abi: u32, preferred: u32) -> Result<Alignments, String> {
    if preferred < abi {
        return Err("its preferred alignment is below the required one".to_owned());
    }
    Ok(Alignments {
        abi: abi.into(),
        preferred: preferred.into(),
    })
}
