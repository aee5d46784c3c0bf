//! LLVM's intrinsics: their exact names, and their signature in each release.
//!
//! The table has those of no target and those of the GPU targets. `scripts/list-intrinsics` makes it.

mod namespaces;
mod rows;
pub mod signature;
mod suffix;
mod table;

use std::fmt;

pub use namespaces::Namespace;
use rows::Row;
use signature::Signature;
pub use table::Intrinsic;
use table::ROWS;

use super::release::Releases;

/// The newest release whose intrinsics were read. Later ones are taken to have what it has.
pub const NEWEST_LISTED: u8 = table::NEWEST_LISTED;

/// How the name of every intrinsic starts.
pub const PREFIX: &str = "llvm.";

const FIRST_RELEASE_WITH_BYTE_TYPE: u8 = 23;

/// A target whose intrinsics are in the table, called by the prefix of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Amdgcn,
    Dx,
    Nvvm,
    R600,
    Spv,
}

impl Target {
    /// The target in whose namespace the name of an intrinsic is, whether any release has that intrinsic or not.
    pub fn of_name(name: &[u8]) -> Option<Self> {
        match name.split(|&byte| byte == b'.').nth(1)? {
            b"amdgcn" => Some(Self::Amdgcn),
            b"dx" => Some(Self::Dx),
            b"nvvm" => Some(Self::Nvvm),
            b"r600" => Some(Self::R600),
            b"spv" => Some(Self::Spv),
            _ => None,
        }
    }
}

impl Intrinsic {
    /// Every intrinsic, in the order of their names.
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.chunk_by(|a, b| a.intrinsic == b.intrinsic)
            .map(|rows| rows[0].intrinsic)
    }

    /// The name without any types, such as `llvm.memcpy`.
    pub fn name(self) -> &'static str {
        self.rows()[0].name()
    }

    /// The name without `llvm.` and without any types, such as `memcpy`.
    pub fn short_name(self) -> &'static str {
        &self.name()[PREFIX.len()..]
    }

    /// The types, each after a dot, that end the name of one of its declarations.
    pub fn suffix_of(self, symbol_name: &[u8]) -> &[u8] {
        symbol_name.strip_prefix(self.name().as_bytes()).unwrap_or_default()
    }

    /// From the first release that has it to the last. A few are missing in between, which [`Self::exists_in`] knows.
    pub fn releases(self) -> Releases {
        let rows = self.rows();
        Releases::between(rows[0].releases.first, rows[rows.len() - 1].releases.last)
    }

    pub fn exists_in(self, release: u8) -> bool {
        self.row_in(release).is_some()
    }

    /// Its signature, if that release has it. Each call parses the row anew.
    pub fn signature(self, release: u8) -> Option<Signature> {
        self.signature_text(release).map(Signature::parse)
    }

    /// Its signature in the table's notation, if that release has it.
    pub fn signature_text(self, release: u8) -> Option<&'static str> {
        self.row_in(release).map(Row::signature)
    }

    /// Each run of releases in which it has one signature.
    pub fn spans(self) -> impl Iterator<Item = Releases> {
        self.rows().iter().map(|row| row.releases)
    }

    /// The target that it belongs to, or `None` if it is for all targets.
    pub fn target(self) -> Option<Target> {
        Target::of_name(self.name().as_bytes())
    }

    /// The intrinsic that a function of this name declares in some release.
    ///
    /// The name is the intrinsic's own, or an overloaded intrinsic's followed by types. These need not be the right ones
    /// for the signature, since LLVM corrects them as it reads a module. Where releases disagree, the longest name
    /// wins: `llvm.nvvm.ex2.approx.f16` is an intrinsic of its own until release 21, and then an overload.
    ///
    /// This takes a microsecond or two. A module remembers the answers, so ask `Module::intrinsic_of` instead.
    pub fn resolve(symbol_name: &[u8]) -> Option<Self> {
        if !symbol_name.starts_with(PREFIX.as_bytes()) {
            return None;
        }
        if let Some(row) = rows_named(symbol_name).next() {
            return Some(row.intrinsic);
        }
        let mut longest_overloaded = None;
        for dot in memchr::memrchr_iter(b'.', symbol_name) {
            let (base, suffix) = (&symbol_name[..dot], &symbol_name[dot + 1..]);
            let Some(row) = rows_named(base).filter(|row| row.is_overloaded()).last() else {
                continue;
            };
            if suffix::is_type_list(suffix, row.releases.last >= FIRST_RELEASE_WITH_BYTE_TYPE) {
                return Some(row.intrinsic);
            }
            longest_overloaded.get_or_insert((row.intrinsic, suffix));
        }
        let (intrinsic, suffix) = longest_overloaded?;
        (!intrinsic.may_be_continued_by(suffix)).then_some(intrinsic)
    }

    /// Whether a suffix that is no list of types could be the rest of a longer name that the table lacks.
    ///
    /// LLVM takes any suffix for misspelled types. But a later release or a vendor may add `vector.splice.right` beside
    /// `vector.splice`, and to take the one for the other would change what the program does.
    fn may_be_continued_by(self, suffix: &[u8]) -> bool {
        let mut pieces = suffix.split(|&byte| byte == b'.');
        let first = pieces.next().unwrap_or_default();
        if self.target().is_some() {
            // Targets put all kinds of words into names, as in `permlane16.swap` and `load.tr.b64`.
            // Types in a row, as in `v4f32i32`, are no word: they are the fields of a struct without its marks.
            !suffix::is_type_list(&[b"sl_", first, b"s"].concat(), false)
        } else {
            // A generic intrinsic with a longer name is overloaded too, so types follow its last word.
            !first.iter().any(u8::is_ascii_digit) && pieces.next().is_some()
        }
    }

    fn rows(self) -> &'static [Row] {
        let from_first = &ROWS[ROWS.partition_point(|row| row.intrinsic < self)..];
        &from_first[..from_first.iter().take_while(|row| row.intrinsic == self).count()]
    }

    fn row_in(self, release: u8) -> Option<&'static Row> {
        self.rows().iter().find(|row| row.releases.contains(release))
    }
}

impl fmt::Debug for Intrinsic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Whether the table would have a function of this name if any release from 7 on had it as an intrinsic, or upgraded it.
pub fn is_in_scope_of_table(symbol_name: &[u8]) -> bool {
    /// The targets that are no GPU, and vendors' own intrinsics.
    const OTHERS: &str = "aarch64 arm bpf hexagon loongarch mips ppc riscv s390 ve wasm x86 xcore \
        genx intel sycl fpga directive fpbuiltin vc";
    /// What went before LLVM 7, and is still read. libdevice has some of these.
    const RETIRED: &str = "nvvm.abs.i nvvm.abs.ll nvvm.brev32 nvvm.brev64 nvvm.clz.i nvvm.clz.ll nvvm.h2f nvvm.max.i \
        nvvm.max.ll nvvm.max.ui nvvm.max.ull nvvm.min.i nvvm.min.ll nvvm.min.ui nvvm.min.ull nvvm.popc.i nvvm.popc.ll";
    let Some(name) = symbol_name.strip_prefix(PREFIX.as_bytes()) else {
        return false;
    };
    let first_word = name.split(|&byte| byte == b'.').next().unwrap_or_default();
    !OTHERS.split(' ').any(|other| other.as_bytes() == first_word)
        && !RETIRED.split(' ').any(|old| old.as_bytes() == name)
}

fn rows_named(name: &[u8]) -> impl Iterator<Item = &'static Row> {
    let first = ROWS.partition_point(|row| row.name().as_bytes() < name);
    ROWS[first..]
        .iter()
        .take_while(move |row| row.name().as_bytes() == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(name: &str) -> Option<Intrinsic> {
        Intrinsic::resolve(name.as_bytes())
    }

    #[test]
    fn each_intrinsic_is_found_by_its_name() {
        assert!(Intrinsic::all().count() > 5000);
        for intrinsic in Intrinsic::all() {
            assert_eq!(resolve(intrinsic.name()), Some(intrinsic));
        }
    }

    #[test]
    fn a_word_is_not_taken_for_a_type() {
        assert_eq!(resolve("llvm.vector.splice.v4f32"), Some(Intrinsic::VectorSplice));
        assert_eq!(
            resolve("llvm.vector.splice.right.v4f32"),
            Some(Intrinsic::VectorSpliceRight)
        );
        assert_eq!(resolve("llvm.vector.splice.sideways.v4f32"), None);
        assert_eq!(resolve("llvm.memcpy.inline.p0.p0.i64"), Some(Intrinsic::MemcpyInline));
        for name in [
            "llvm.trap.i32",
            "llvm.memset.pattern.p0.i32.i64",
            "llvm.fabsf",
            "llvm.",
            "llvm",
            "fabs.f32",
            "",
        ] {
            assert_eq!(resolve(name), None, "{name}");
        }
    }

    #[test]
    fn the_longest_name_wins() {
        assert_eq!(resolve("llvm.nvvm.ex2.approx.f16"), Some(Intrinsic::NvvmEx2ApproxF16));
        assert_eq!(resolve("llvm.nvvm.ex2.approx.v2f16"), Some(Intrinsic::NvvmEx2Approx));
    }

    #[test]
    fn misspelled_types_pass_unless_they_could_be_words() {
        for name in [
            "llvm.fabs.",
            "llvm.fabs.float",
            "llvm.fabs.4f32",
            "llvm.fabs.f32.old",
            "llvm.fabs.f32.1",
        ] {
            assert_eq!(resolve(name), Some(Intrinsic::Fabs), "{name}");
        }
        assert_eq!(resolve("llvm.amdgcn.readlane.i32.old"), Some(Intrinsic::AmdgcnReadlane));
        assert_eq!(
            resolve("llvm.amdgcn.image.load.1d.v4f32i32.i32"),
            Some(Intrinsic::AmdgcnImageLoad1d)
        );
        for name in ["llvm.amdgcn.readlane.sideways", "llvm.amdgcn.global.load.tr.b7.v2i32"] {
            assert_eq!(resolve(name), None, "{name}");
        }
    }

    #[test]
    fn releases_differ() {
        assert_eq!(Intrinsic::Abs.releases(), Releases::since(12));
        assert_eq!(Intrinsic::FltRounds.releases(), Releases::until(15));
        assert!(Intrinsic::AmdgcnSBarrierInit.releases().contains(21) && !Intrinsic::AmdgcnSBarrierInit.exists_in(21));
    }

    #[test]
    fn targets_are_known() {
        assert_eq!(Intrinsic::NvvmReadPtxSregTidX.target(), Some(Target::Nvvm));
        assert_eq!(Intrinsic::AmdgcnWorkitemIdX.target(), Some(Target::Amdgcn));
        assert_eq!(Intrinsic::Memcpy.target(), None);
    }
}
