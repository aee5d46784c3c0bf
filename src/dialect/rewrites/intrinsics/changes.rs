//! How the signatures of intrinsics changed, and so which releases have a declaration.
//!
//! The table of intrinsics tells when and where a signature changed. The lists here tell that the meaning did not.

use super::integers;
use crate::ir::{OLDEST_RELEASE, Pools, Str, Type, TypeId};
use crate::llvm::Releases;
use crate::llvm::intrinsics::Intrinsic::{self, *};
use crate::llvm::intrinsics::signature::{Pattern, Signature};
use crate::llvm::intrinsics::{NEWEST_LISTED, Namespace};

/// Whether an intrinsic gained or lost a parameter, and kept its meaning.
fn has_changed_parameters(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        Objectsize | PtrAnnotation | VarAnnotation | LifetimeStart | LifetimeEnd
    ) || matches!(intrinsic, MaskedLoad | MaskedGather | MaskedStore | MaskedScatter)
}

/// Whether an intrinsic became overloaded where it had an `i8*` or an `i32`, and kept its meaning.
fn has_changed_overloads(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        Addressofreturnaddress | Frameaddress | Sponentry | Stacksave | Stackrestore | ThreadPointer
    ) || matches!(
        intrinsic,
        Annotation | PtrAnnotation | VarAnnotation | VaStart | VaEnd | VaCopy
    ) || matches!(
        intrinsic,
        Prefetch | Powi | EhTypeidFor | Returnaddress | ClearCache | AmdgcnMulI24 | AmdgcnMulU24
    ) || matches!(intrinsic, AmdgcnReadfirstlane | AmdgcnReadlane | AmdgcnWritelane)
        || matches!(intrinsic, AmdgcnPermlane16 | AmdgcnPermlanex16 | AmdgcnPermlane64)
}

/// Where a type stands in a signature.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Result,
    Param(usize),
}

fn overloaded_positions(signature: &Signature) -> Vec<Position> {
    let mut positions = Vec::new();
    if matches!(signature.result, Pattern::Overload(_)) {
        positions.push(Position::Result);
    }
    for (index, param) in signature.params.iter().enumerate() {
        if matches!(param.pattern, Pattern::Overload(_)) {
            positions.push(Position::Param(index));
        }
    }
    positions
}

/// Something about a signature that was `old`, and is `new` from the release `since`.
pub struct Change<T> {
    pub since: u8,
    pub old: T,
    pub new: T,
}

impl<T: PartialEq> Change<T> {
    /// The first change of what `measure` finds in an intrinsic's signatures.
    fn find(intrinsic: Intrinsic, measure: impl Fn(&Signature) -> T) -> Option<Self> {
        let first = intrinsic.releases().first;
        let old = measure(&intrinsic.signature(first)?);
        for since in first + 1..=NEWEST_LISTED {
            if intrinsic.signature_text(since) != intrinsic.signature_text(since - 1) {
                let new = measure(&intrinsic.signature(since)?);
                if new != old {
                    return Some(Self { since, old, new });
                }
            }
        }
        None
    }

    pub fn in_release(&self, release: u8) -> &T {
        if release < self.since { &self.old } else { &self.new }
    }

    /// The releases whose form `is_own` accepts, or all if it accepts neither form.
    fn releases(&self, is_own: impl Fn(&T) -> bool) -> Releases {
        if is_own(&self.old) {
            Releases::until(self.since - 1)
        } else if is_own(&self.new) {
            Releases::since(self.since)
        } else {
            Releases::ALL
        }
    }
}

/// The changes of one intrinsic's signature that a call can be rewritten for.
pub struct Changes {
    pub parameter_count: Option<Change<usize>>,
    pub overloads: Option<Change<Vec<Position>>>,
}

impl Changes {
    pub fn of(intrinsic: Intrinsic) -> Self {
        let mut changes = Self {
            parameter_count: None,
            overloads: None,
        };
        if has_changed_parameters(intrinsic) {
            changes.parameter_count = Change::find(intrinsic, |signature| signature.params.len());
        }
        if has_changed_overloads(intrinsic) {
            changes.overloads = Change::find(intrinsic, overloaded_positions);
        }
        changes
    }
}

/// The releases in which the intrinsic has this result.
pub fn releases_of_result(pools: &Pools, intrinsic: Intrinsic, result: TypeId) -> Releases {
    if !is_wide_match(intrinsic) {
        Releases::ALL
    } else if pools.members(pools[result]).next().unwrap_or(result) == TypeId::I32 {
        Releases::since(SHORT_MASKS_SINCE)
    } else {
        Releases::until(SHORT_MASKS_SINCE - 1)
    }
}

/// Before this release, the mask that a match gives has the width of the values that it compares.
pub const SHORT_MASKS_SINCE: u8 = 15;

/// Whether an intrinsic finds the threads that have the same value of 64 bits.
pub fn is_wide_match(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, NvvmMatchAnySyncI64 | NvvmMatchAllSyncI64p)
}

/// The releases that have the intrinsic with this name, this result and these parameters.
pub fn releases(pools: &Pools, intrinsic: Intrinsic, name: Str, result: TypeId, params: &[TypeId]) -> Releases {
    let changes = Changes::of(intrinsic);
    let mut releases = intrinsic.releases();
    if intrinsic == NvvmEx2ApproxF16 {
        // The name lives on as an overload of `nvvm.ex2.approx`.
        releases.last = NvvmEx2Approx.releases().last;
    }
    releases = releases.and(releases_of_result(pools, intrinsic, result));
    releases = releases.and(Releases::since(overload_since(pools, intrinsic, name, result, params)));
    if let Some(change) = &changes.parameter_count {
        releases = releases.and(change.releases(|&count| count == params.len()));
    }
    let suffix = intrinsic.suffix_of(&pools[name]);
    // The name of a struct may have dots of its own.
    if let Some(change) = &changes.overloads
        && memchr::memmem::find(suffix, b"s_").is_none()
    {
        let type_count = memchr::memchr_iter(b'.', suffix).count();
        releases = releases.and(change.releases(|positions| positions.len() == type_count));
    }
    releases
}

/// The first release that has an intrinsic for this kind of type.
fn overload_since(pools: &Pools, intrinsic: Intrinsic, name: Str, result: TypeId, params: &[TypeId]) -> u8 {
    let has_vectors = params.iter().any(|&ty| pools.lanes(ty).is_some());
    if has_vectors && integers::checked_operation(intrinsic).is_some() {
        9
    } else if has_vectors && matches!(intrinsic, Lrint | Llrint) {
        18
    } else if has_vectors && matches!(intrinsic, Lround | Llround) {
        20
    } else if pools.intrinsic_namespace(name) == Some(Namespace::AmdgcnImage)
        && matches!(pools[result], Type::Struct { .. })
    {
        8
    } else {
        OLDEST_RELEASE
    }
}
