//! Instructions and constant expressions.

use std::ops::RangeInclusive;

use super::release::{ALL, since, until};
use super::{NO_CODE, Releases, Row, table};
use Syntax::{Binary, Cast, Constant, Pad, Plain, Typed};

/// How the text goes on after an opcode and its flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `type value, value`
    Binary,
    /// `type value to type`
    Cast,
    /// `type value, type value, ...`
    Plain,
    /// `type, type value, ...`
    Typed,
    /// `within parent [arguments]`
    Pad,
    /// `(type value, ...)`
    Constant,
    /// The grammar has a rule for this opcode alone, and the lexer a token.
    Own,
}

pub struct OpcodeRow {
    pub syntax: Syntax,
    /// Its number among the binary operations or the casts. Any other instruction has a kind of record to itself.
    pub code: u32,
    /// The releases that have it as an instruction.
    pub releases: Releases,
    /// The releases that have it as a constant expression.
    pub in_constants: Option<Releases>,
    /// How many operands a `Plain`, `Typed` or `Constant` one may have.
    pub operands: RangeInclusive<usize>,
    pub is_instruction: bool,
    pub is_terminator: bool,
    /// Whether it is a binary operation on floats.
    pub is_on_floats: bool,
    /// Whether `align` may follow its operands.
    pub has_alignment: bool,
}

const ANY: usize = usize::MAX;

impl OpcodeRow {
    const DEFAULT: Self = Self {
        syntax: Syntax::Own,
        code: NO_CODE,
        releases: ALL,
        in_constants: None,
        operands: 0..=ANY,
        is_instruction: true,
        is_terminator: false,
        is_on_floats: false,
        has_alignment: false,
    };
}

table! {
    /// What an instruction or a constant expression does.
    pub enum Opcode: OpcodeRow {
        // Terminators.
        Ret = "ret" { is_terminator: true },
        Br = "br" { syntax: Plain, operands: 1..=3, is_terminator: true },
        Switch = "switch" { is_terminator: true },
        IndirectBr = "indirectbr" { is_terminator: true },
        Invoke = "invoke" { is_terminator: true },
        CallBr = "callbr" { releases: since(9), is_terminator: true },
        Resume = "resume" { syntax: Plain, operands: 1..=1, is_terminator: true },
        CatchSwitch = "catchswitch" { is_terminator: true },
        CatchRet = "catchret" { is_terminator: true },
        CleanupRet = "cleanupret" { is_terminator: true },
        Unreachable = "unreachable" { is_terminator: true },

        // The code is a `BINOP_*`. An operation on floats has that of its namesake on integers.
        Add = "add" { syntax: Binary, code: 0, in_constants: Some(ALL) },
        FAdd = "fadd" { syntax: Binary, code: 0, is_on_floats: true, in_constants: Some(until(14)) },
        Sub = "sub" { syntax: Binary, code: 1, in_constants: Some(ALL) },
        FSub = "fsub" { syntax: Binary, code: 1, is_on_floats: true, in_constants: Some(until(14)) },
        Mul = "mul" { syntax: Binary, code: 2, in_constants: Some(until(20)) },
        FMul = "fmul" { syntax: Binary, code: 2, is_on_floats: true, in_constants: Some(until(14)) },
        UDiv = "udiv" { syntax: Binary, code: 3, in_constants: Some(until(14)) },
        SDiv = "sdiv" { syntax: Binary, code: 4, in_constants: Some(until(14)) },
        FDiv = "fdiv" { syntax: Binary, code: 4, is_on_floats: true, in_constants: Some(until(14)) },
        URem = "urem" { syntax: Binary, code: 5, in_constants: Some(until(14)) },
        SRem = "srem" { syntax: Binary, code: 6, in_constants: Some(until(14)) },
        FRem = "frem" { syntax: Binary, code: 6, is_on_floats: true, in_constants: Some(until(14)) },
        Shl = "shl" { syntax: Binary, code: 7, in_constants: Some(until(18)) },
        LShr = "lshr" { syntax: Binary, code: 8, in_constants: Some(until(17)) },
        AShr = "ashr" { syntax: Binary, code: 9, in_constants: Some(until(17)) },
        And = "and" { syntax: Binary, code: 10, in_constants: Some(until(17)) },
        Or = "or" { syntax: Binary, code: 11, in_constants: Some(until(17)) },
        Xor = "xor" { syntax: Binary, code: 12, in_constants: Some(ALL) },
        ICmp = "icmp" { syntax: Binary, in_constants: Some(until(18)) },
        FCmp = "fcmp" { syntax: Binary, in_constants: Some(until(18)) },

        // The code is a `CAST_*`.
        Trunc = "trunc" { syntax: Cast, code: 0, in_constants: Some(ALL) },
        ZExt = "zext" { syntax: Cast, code: 1, in_constants: Some(until(17)) },
        SExt = "sext" { syntax: Cast, code: 2, in_constants: Some(until(17)) },
        FpToUi = "fptoui" { syntax: Cast, code: 3, in_constants: Some(until(17)) },
        FpToSi = "fptosi" { syntax: Cast, code: 4, in_constants: Some(until(17)) },
        UiToFp = "uitofp" { syntax: Cast, code: 5, in_constants: Some(until(17)) },
        SiToFp = "sitofp" { syntax: Cast, code: 6, in_constants: Some(until(17)) },
        FpTrunc = "fptrunc" { syntax: Cast, code: 7, in_constants: Some(until(17)) },
        FpExt = "fpext" { syntax: Cast, code: 8, in_constants: Some(until(17)) },
        PtrToInt = "ptrtoint" { syntax: Cast, code: 9, in_constants: Some(ALL) },
        IntToPtr = "inttoptr" { syntax: Cast, code: 10, in_constants: Some(ALL) },
        BitCast = "bitcast" { syntax: Cast, code: 11, in_constants: Some(ALL) },
        AddrSpaceCast = "addrspacecast" { syntax: Cast, code: 12, in_constants: Some(ALL) },
        PtrToAddr = "ptrtoaddr" { syntax: Cast, code: 13, releases: since(22), in_constants: Some(since(22)) },

        // Values.
        FNeg = "fneg" { syntax: Plain, operands: 1..=1, releases: since(8), in_constants: Some(Releases::between(8, 15)) },
        Freeze = "freeze" { syntax: Plain, operands: 1..=1, releases: since(10) },
        Select = "select" { syntax: Plain, operands: 3..=3, in_constants: Some(until(16)) },
        ExtractElement = "extractelement" { syntax: Plain, operands: 2..=2, in_constants: Some(ALL) },
        InsertElement = "insertelement" { syntax: Plain, operands: 3..=3, in_constants: Some(ALL) },
        ShuffleVector = "shufflevector" { syntax: Plain, operands: 3..=3, in_constants: Some(ALL) },
        ExtractValue = "extractvalue" { syntax: Plain, operands: 2..=ANY, in_constants: Some(until(14)) },
        InsertValue = "insertvalue" { syntax: Plain, operands: 3..=ANY, in_constants: Some(until(14)) },
        Phi = "phi" {},
        Call = "call" {},
        VaArg = "va_arg" {},

        // Memory.
        Alloca = "alloca" { syntax: Typed, operands: 0..=1, has_alignment: true },
        Load = "load" { syntax: Typed, operands: 1..=1, has_alignment: true },
        Store = "store" { syntax: Plain, operands: 2..=2, has_alignment: true },
        Fence = "fence" {},
        CmpXchg = "cmpxchg" { syntax: Plain, operands: 3..=3, has_alignment: true },
        AtomicRmw = "atomicrmw" { syntax: Plain, operands: 2..=2, has_alignment: true },
        GetElementPtr = "getelementptr" { syntax: Typed, operands: 1..=ANY, in_constants: Some(ALL) },

        // Exceptions.
        LandingPad = "landingpad" {},
        CatchPad = "catchpad" { syntax: Pad },
        CleanupPad = "cleanuppad" { syntax: Pad },

        // Only in constants.
        Splat = "splat" { syntax: Constant, operands: 1..=1, is_instruction: false, in_constants: Some(since(18)) },
        PtrAuth = "ptrauth" { syntax: Constant, is_instruction: false, in_constants: Some(since(19)) },
        /// It is here only for its flags:
        Asm = "asm" { is_instruction: false },

        // What else a body holds. A word with a space is in no text.
        /// Starts the block that is its result:
        Label = "block label" { is_instruction: false },
        /// Like `Label`, for a block whose number is not written, as LLVM 7 and 8 require:
        ImplicitLabel = "implicit label" { is_instruction: false },
        DebugRecord = "debug record" { is_instruction: false, releases: since(19) },
        UseListOrder = "uselistorder" { is_instruction: false },
    }
}

impl Opcode {
    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self.row().is_terminator
    }

    /// Whether it has two operands of one type. The comparisons count.
    pub fn is_binary(self) -> bool {
        self.row().syntax == Binary
    }

    /// Whether it is `fadd`, `fneg` or their like.
    pub fn is_float_arithmetic(self) -> bool {
        self.row().is_on_floats
    }

    /// Whether it is `zext`, `bitcast` or their like.
    pub fn is_cast(self) -> bool {
        self.row().syntax == Cast
    }

    /// Whether it is `call`, `invoke` or `callbr`.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    pub(crate) fn is_label(self) -> bool {
        matches!(self, Self::Label | Self::ImplicitLabel)
    }

    /// Whether LLVM counts it as an instruction.
    pub fn is_instruction(self) -> bool {
        self.row().is_instruction
    }

    /// The binary operation or the cast that has a code. These share their numbers, so `from_code` cannot tell.
    pub fn with_code(syntax: Syntax, is_on_floats: bool, code: u64) -> Option<Self> {
        let has_code = |opcode: &Self| {
            let row = opcode.row();
            opcode.code() == code && row.syntax == syntax && row.is_on_floats == is_on_floats
        };
        // No row before the first of that number can be the one.
        Self::ALL[Self::from_code(code)? as usize..]
            .iter()
            .copied()
            .find(has_code)
    }
}

table! {
    /// The word before `call`. The code is its bit in the call's record, a `CALL_*`.
    pub enum Tail: Row {
        Allowed = "tail" { code: 0 },
        Required = "musttail" { code: 14 },
        Forbidden = "notail" { code: 16 },
    }
}

pub struct DebugRecordRow {
    /// A `FUNC_CODE_DEBUG_RECORD_*`.
    pub code: u32,
    /// The releases that have it. Those that lack [`Opcode::DebugRecord`] have it as a call of `llvm.dbg.*`.
    pub releases: Releases,
    /// For each operand in the order of the text, its position in the record.
    pub positions: &'static [usize],
}

impl DebugRecordRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: ALL,
        positions: &[3, 1, 2, 0],
    };
}

table! {
    /// What a debug record says of a variable or a label.
    pub enum DebugRecordKind: DebugRecordRow {
        Value = "#dbg_value" { code: 61 },
        Declare = "#dbg_declare" { code: 62 },
        Assign = "#dbg_assign" { code: 63, releases: since(16), positions: &[3, 1, 2, 4, 6, 5, 0] },
        Label = "#dbg_label" { code: 65, positions: &[1, 0] },
        DeclareValue = "#dbg_declare_value" { code: 66, releases: since(22) },
    }
}
