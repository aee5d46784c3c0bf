//! Instructions.

use std::num::NonZeroU8;
use std::ops::Range;

use super::arena::id;
use super::{
    AddrSpace, AtomicOperation, Attrs, CallingConv, DebugRecordKind, Flags, LocalId, Opcode, Ordering, Predicate, Str,
    Tail, TypeId,
};

id!(
    /// An instruction, label or debug record of the function that it appears in: its position in the body. Edits
    /// change positions only when the [editor](super::Editor) closes.
    InstId
);

impl InstId {
    /// The label of the entry block.
    pub const ENTRY: Self = Self(std::num::NonZeroU32::MIN);
}

/// A run of entries in one of a function's tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// An alignment, which is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align {
    logarithm_plus_one: NonZeroU8,
}

impl Align {
    /// `None` unless `bytes` is a power of two.
    pub fn new(bytes: u64) -> Option<Self> {
        let logarithm_plus_one = NonZeroU8::new(bytes.checked_ilog2()? as u8 + 1)?;
        bytes.is_power_of_two().then_some(Self { logarithm_plus_one })
    }

    pub fn bytes(self) -> u64 {
        1 << (self.logarithm_plus_one.get() - 1)
    }
}

/// The threads with which an atomic access synchronizes. Targets make up their own, so it is a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SyncScope(pub Str);

impl SyncScope {
    /// All threads. It is the scope of an access that states none.
    pub const SYSTEM: Self = Self(Str::EMPTY);
    /// The name of the one other scope that every target has.
    pub const SINGLE_THREAD: &str = "singlethread";
}

/// What makes an access atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    /// Only in a `cmpxchg`.
    pub failure_ordering: Option<Ordering>,
    /// Only in an `atomicrmw`. One that the tables do not know is a word in the instruction's `attrs` instead.
    pub operation: Option<AtomicOperation>,
    pub scope: SyncScope,
}

impl Atomic {
    /// The same access, which orders nothing else whether it succeeds or fails.
    pub fn relaxed(self) -> Self {
        Self {
            ordering: Ordering::Monotonic,
            failure_ordering: self.failure_ordering.map(|_| Ordering::Monotonic),
            ..self
        }
    }

    pub fn new(ordering: Ordering, scope: SyncScope) -> Self {
        Self {
            ordering,
            failure_ordering: None,
            operation: None,
            scope,
        }
    }
}

/// What only some opcodes have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Detail {
    #[default]
    None,
    Compare(Predicate),
    /// The address space of an `alloca`, if it states one.
    Alloca(AddrSpace),
    /// Of a `fence`, a `cmpxchg`, an `atomicrmw`, or an atomic `load` or `store`. These are the fields of an
    /// [`Atomic`], spelled out so that the tag fits in their padding.
    Atomic {
        ordering: Ordering,
        failure_ordering: Option<Ordering>,
        operation: Option<AtomicOperation>,
        scope: SyncScope,
    },
    Call {
        convention: CallingConv,
        /// Also holds the callee's address space, if that is stated.
        result_attrs: Attrs,
    },
    /// A kind that the tables do not know is a word in the instruction's `attrs` instead.
    DebugRecord(DebugRecordKind),
}

impl From<Atomic> for Detail {
    fn from(
        Atomic {
            ordering,
            failure_ordering,
            operation,
            scope,
        }: Atomic,
    ) -> Self {
        Self::Atomic {
            ordering,
            failure_ordering,
            operation,
            scope,
        }
    }
}

/// One line of a function's body. [`super::View`] names its operands.
///
/// The readers check their number, and the verifier their types.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    pub tail: Option<Tail>,
    pub align: Option<Align>,
    pub flags: Flags,
    pub detail: Detail,
    /// A call's function attributes. Any other instruction has here the flags that the tables do not know.
    pub attrs: Attrs,
    pub line: u32,
    pub result: Option<LocalId>,
    /// The type that is written without a value: what is loaded, allocated, indexed, cast to or called.
    pub ty: Option<TypeId>,
    pub operands: Span,
    pub attachments: Span,
}

// Instructions are most of a module's memory.
const _: () = assert!(size_of::<Inst>() <= 48);

/// The fields of an [`Inst`] that say how it does what its opcode says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub align: Option<Align>,
    pub flags: Flags,
    pub detail: Detail,
    pub attrs: Attrs,
}

impl Qualifiers {
    pub fn with_flags(flags: impl Into<Flags>) -> Self {
        Self {
            flags: flags.into(),
            ..Self::default()
        }
    }

    pub fn aligned(bytes: u64) -> Self {
        Self {
            align: Align::new(bytes),
            ..Self::default()
        }
    }

    pub fn atomic(atomic: Atomic, align: Option<Align>) -> Self {
        Self {
            detail: Detail::from(atomic),
            align,
            ..Self::default()
        }
    }
}

impl Inst {
    pub fn new(opcode: Opcode, line: u32) -> Self {
        Self {
            opcode,
            tail: None,
            align: None,
            flags: Flags::NONE,
            detail: Detail::None,
            attrs: Attrs::EMPTY,
            line,
            result: None,
            ty: None,
            operands: Span::default(),
            attachments: Span::default(),
        }
    }

    pub fn qualifiers(&self) -> Qualifiers {
        Qualifiers {
            align: self.align,
            flags: self.flags,
            detail: self.detail,
            attrs: self.attrs,
        }
    }

    pub fn set_qualifiers(
        &mut self,
        Qualifiers {
            align,
            flags,
            detail,
            attrs,
        }: Qualifiers,
    ) {
        *self = Self {
            align,
            flags,
            detail,
            attrs,
            ..*self
        };
    }

    /// In bytes.
    pub fn alignment(&self) -> Option<u64> {
        self.align.map(Align::bytes)
    }

    pub fn atomic(&self) -> Option<Atomic> {
        let Detail::Atomic {
            ordering,
            failure_ordering,
            operation,
            scope,
        } = self.detail
        else {
            return None;
        };
        Some(Atomic {
            ordering,
            failure_ordering,
            operation,
            scope,
        })
    }

    /// Whether a `load`, a `store` or an `alloca` is an ordinary one: not atomic, and without any flag such as `volatile`.
    pub fn is_simple(&self) -> bool {
        self.flags.is_empty() && self.atomic().is_none() && self.attrs.is_empty()
    }

    /// The calling convention of a call.
    pub fn convention(&self) -> CallingConv {
        if let Detail::Call { convention, .. } = self.detail {
            convention
        } else {
            CallingConv::C
        }
    }

    pub fn set_convention(&mut self, convention: CallingConv) {
        self.detail = Detail::Call {
            convention,
            result_attrs: self.result_attrs(),
        };
    }

    /// The attributes of a call's result.
    pub fn result_attrs(&self) -> Attrs {
        if let Detail::Call { result_attrs, .. } = self.detail {
            result_attrs
        } else {
            Attrs::EMPTY
        }
    }

    pub fn set_result_attrs(&mut self, result_attrs: Attrs) {
        self.detail = Detail::Call {
            convention: self.convention(),
            result_attrs,
        };
    }
}
