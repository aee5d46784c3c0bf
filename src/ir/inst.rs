//! Instructions.

use std::ops::Range;

use super::arena::id;
use super::{Attrs, LocalId, TypeId, words};

id!(
    /// An instruction, label or debug record of the function that it appears in: its position in the body. Edits
    /// change positions only when the [editor](super::Editor) closes.
    InstId
);

impl InstId {
    /// The label of the entry block.
    pub const ENTRY: Self = Self(std::num::NonZeroU32::MIN);
}

words! {
    /// What an instruction or a constant expression does.
    pub enum Opcode {
        Ret = "ret",
        Br = "br",
        Switch = "switch",
        IndirectBr = "indirectbr",
        Invoke = "invoke",
        CallBr = "callbr",
        Resume = "resume",
        CatchSwitch = "catchswitch",
        CatchRet = "catchret",
        CleanupRet = "cleanupret",
        Unreachable = "unreachable",
        FNeg = "fneg",
        Add = "add",
        FAdd = "fadd",
        Sub = "sub",
        FSub = "fsub",
        Mul = "mul",
        FMul = "fmul",
        UDiv = "udiv",
        SDiv = "sdiv",
        FDiv = "fdiv",
        URem = "urem",
        SRem = "srem",
        FRem = "frem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        ICmp = "icmp",
        FCmp = "fcmp",
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
        ExtractElement = "extractelement",
        InsertElement = "insertelement",
        ShuffleVector = "shufflevector",
        ExtractValue = "extractvalue",
        InsertValue = "insertvalue",
        Alloca = "alloca",
        Load = "load",
        Store = "store",
        Fence = "fence",
        CmpXchg = "cmpxchg",
        AtomicRmw = "atomicrmw",
        GetElementPtr = "getelementptr",
        Phi = "phi",
        Select = "select",
        Freeze = "freeze",
        Call = "call",
        VaArg = "va_arg",
        LandingPad = "landingpad",
        CatchPad = "catchpad",
        CleanupPad = "cleanuppad",
        /// Only a constant:
        Splat = "splat",
        /// Only a constant:
        PtrAuth = "ptrauth",
        /// Starts the block that is its result:
        Label = "label",
        /// Like `Label`, for a block whose number is not written, as LLVM 7 and 8 require:
        ImplicitLabel = "implicit label",
        /// A debug record, whose name is its one flag:
        DebugRecord = "debug record",
        UseListOrder = "uselistorder",
    }
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        (self as u8) <= Self::Unreachable as u8
    }

    pub fn is_binary(self) -> bool {
        (Self::Add as u8..=Self::FCmp as u8).contains(&(self as u8))
    }

    pub fn is_float_arithmetic(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    pub fn is_cast(self) -> bool {
        (Self::Trunc as u8..=Self::AddrSpaceCast as u8).contains(&(self as u8))
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    pub fn is_label(self) -> bool {
        matches!(self, Self::Label | Self::ImplicitLabel)
    }

    /// Whether LLVM counts it as an instruction.
    pub fn is_instruction(self) -> bool {
        (self as u8) <= Self::CleanupPad as u8
    }
}

words! {
    /// The word before `call`.
    pub enum Tail {
        Allowed = "tail",
        Required = "musttail",
        Forbidden = "notail",
    }
}

/// A run of entries in one of a function's tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One line of a function's body. [`super::View`] names its operands.
///
/// The readers check their number, and the verifier their types.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    pub tail: Option<Tail>,
    pub line: u32,
    pub result: Option<LocalId>,
    /// The type that is written without a value: what is loaded, allocated, indexed, cast to or called.
    pub ty: Option<TypeId>,
    /// The words between the opcode and the first type.
    pub flags: Attrs,
    /// The words after the operands: orderings, alignment, a call's function attributes.
    pub suffix: Attrs,
    pub operands: Span,
    pub attachments: Span,
}

impl Inst {
    pub fn new(opcode: Opcode, line: u32) -> Self {
        let (flags, suffix) = (Attrs::EMPTY, Attrs::EMPTY);
        let (operands, attachments) = (Span::default(), Span::default());
        Self { opcode, tail: None, line, result: None, ty: None, flags, suffix, operands, attachments }
    }
}
