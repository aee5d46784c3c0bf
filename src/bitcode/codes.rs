//! The numbers of the format, for the reader and the writer alike.

use crate::ir::{Linkage, Opcode, Primitive, Tail};

pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";
pub const WRAPPER_MAGIC: [u8; 4] = [0xDE, 0xC0, 0x17, 0x0B];

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal),* })*) => {$(
        pub mod $group {
            $(pub const $name: u32 = $code;)*
        }
    )*};
}

codes! {
    block {
        INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12,
        IDENTIFICATION = 13, NAMES = 14, METADATA = 15, ATTACHMENTS = 16, TYPES = 17, USE_LISTS = 18, MODULE_PATHS = 19,
        SUMMARY = 20, BUNDLE_TAGS = 21, METADATA_KINDS = 22, STRINGS = 23, FULL_SUMMARY = 24, SYNC_SCOPES = 26
    }
    identification { PRODUCER = 1, EPOCH = 2 }
    module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASM = 4, SECTION = 5, LIBRARY = 6, VARIABLE = 7, FUNCTION = 8,
        COLLECTOR = 11, COMDAT = 12, NAMES_OFFSET = 13, ALIAS = 14, METADATA_COUNT = 15, SOURCE_FILENAME = 16, HASH = 17,
        IFUNC = 18
    }
    attribute { LIST = 2, GROUP = 3 }
    ty {
        COUNT = 1, OPAQUE = 6, INTEGER = 7, TYPED_POINTER = 8, ARRAY = 11, VECTOR = 12, STRUCT = 18, NAME = 19,
        NAMED_STRUCT = 20, FUNCTION = 21, POINTER = 25, TARGET = 26
    }
    name { VALUE = 1, BLOCK = 2, FUNCTION = 3 }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        C_STRING = 9, BINARY = 10, CAST = 11, GEP_OLD = 12, SELECT = 13, EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15,
        SHUFFLE = 16, COMPARE = 17, SHUFFLE_RESIZING = 19, GEP_INBOUNDS = 20, BLOCK_ADDRESS = 21, DATA = 22, ASM_7 = 23,
        GEP_INRANGE_INDEX = 24, UNARY = 25, POISON = 26, DSO_LOCAL_EQUIVALENT = 27, ASM_13 = 28, NO_CFI = 29, ASM = 30,
        GEP_INRANGE = 31, GEP = 32, PTRAUTH = 33, PTRAUTH_22 = 34
    }
    metadata {
        STRING = 1, VALUE = 2, TUPLE = 3, NAME = 4, DISTINCT_TUPLE = 5, KIND = 6, LOCATION = 7, NAMED = 10,
        ATTACHMENT = 11, GENERIC = 12, SUBRANGE = 13, ENUMERATOR = 14, FILE = 16, TEMPLATE_VALUE = 26, EXPRESSION = 29,
        STRINGS = 35, SYMBOL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39, STRING_TYPE = 41, ARG_LIST = 46,
        FIXED_POINT = 49
    }
    inst {
        DECLARE_BLOCKS = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7, SHUFFLE = 8, RET = 10, BR = 11,
        SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20, VA_ARG = 23, EXTRACT_VALUE = 26,
        INSERT_VALUE = 27, COMPARE = 28, SELECT = 29, INDIRECT_BR = 31, SAME_LOCATION = 33, CALL = 34, LOCATION = 35,
        FENCE = 36, ATOMIC_RMW_7 = 38, RESUME = 39, ATOMIC_LOAD = 41, GEP = 43, STORE = 44, ATOMIC_STORE = 45,
        CMPXCHG = 46, LANDING_PAD = 47, CLEANUP_RET = 48, CATCH_RET = 49, CATCH_PAD = 50, CLEANUP_PAD = 51,
        CATCH_SWITCH = 52, BUNDLE = 55, UNARY = 56, CALL_BR = 57, FREEZE = 58, ATOMIC_RMW = 59, BLOCK_ADDRESS_USERS = 60,
        DEBUG_VALUE = 61, DEBUG_DECLARE = 62, DEBUG_ASSIGN = 63, DEBUG_PLAIN_VALUE = 64, DEBUG_LABEL = 65,
        DEBUG_DECLARE_VALUE = 66
    }
}

/// The one kind of record in the blocks of strings, bundle tags and sync scopes.
pub const ONLY_RECORD: u32 = 1;

/// The first of `table` that has a number.
pub fn meaning<T: Copy, N: PartialEq>(table: &[(T, N)], number: N) -> Option<T> {
    table.iter().find(|(_, known)| *known == number).map(|&(meaning, _)| meaning)
}

/// The first number that `table` has for something.
pub fn number<T: PartialEq, N: Copy>(table: &[(T, N)], meaning: T) -> Option<N> {
    table.iter().find(|(known, _)| *known == meaning).map(|&(_, number)| number)
}

/// The place of a word in one of the tables below.
pub fn place_of(table: &[&str], word: &[u8]) -> Option<u64> {
    table.iter().position(|known| known.as_bytes() == word).map(|place| place as u64)
}

pub const PRIMITIVES: [(Primitive, u32); 13] = {
    use Primitive::*;
    [
        (Void, 2),
        (Float, 3),
        (Double, 4),
        (Label, 5),
        (Half, 10),
        (X86Fp80, 13),
        (Fp128, 14),
        (PpcFp128, 15),
        (Metadata, 16),
        (X86Mmx, 17),
        (Token, 22),
        (Bfloat, 23),
        (X86Amx, 24),
    ]
};

/// The later rows are numbers that only old releases wrote.
#[rustfmt::skip]
pub const LINKAGES: [(Linkage, u64); 20] = {
    use Linkage::*;
    [
        (External, 0), (Appending, 2), (Internal, 3), (ExternWeak, 7), (Common, 8), (Private, 9),
        (AvailableExternally, 12), (Weak, 16), (WeakOdr, 17), (Linkonce, 18), (LinkonceOdr, 19),
        (Weak, 1), (WeakOdr, 10), (Linkonce, 4), (LinkonceOdr, 11), (Private, 13), (Private, 14),
        (External, 5), (External, 6), (External, 15),
    ]
};

// Words by their numbers. An empty one stands for what is not written.
pub const VISIBILITIES: [&str; 3] = ["", "hidden", "protected"];
pub const STORAGE_CLASSES: [&str; 3] = ["", "dllimport", "dllexport"];
pub const UNNAMED_ADDRESSES: [&str; 3] = ["", "unnamed_addr", "local_unnamed_addr"];
/// The first model is plain `thread_local`.
pub const THREAD_MODELS: [&str; 5] = ["", "", "localdynamic", "initialexec", "localexec"];
pub const CODE_MODELS: [&str; 6] = ["", "tiny", "small", "kernel", "medium", "large"];
pub const COMDAT_KINDS: [&str; 6] = ["", "any", "exactmatch", "largest", "nodeduplicate", "samesize"];
pub const ORDERINGS: [&str; 7] = ["", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
/// The scopes that every module has. The second is that of the whole system.
pub const FIXED_SCOPES: [&str; 2] = ["singlethread", ""];
#[rustfmt::skip]
pub const ATOMIC_OPERATIONS: [&str; 21] = [
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
    "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
];
pub const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];
pub const INTEGER_PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
pub const FIRST_INTEGER_PREDICATE: u64 = 32;

#[rustfmt::skip]
pub const CASTS: [Opcode; 14] = {
    use Opcode::*;
    [
        Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, BitCast, AddrSpaceCast,
        PtrToAddr,
    ]
};
pub const INTEGER_OPERATIONS: [Opcode; 13] = {
    use Opcode::*;
    [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor]
};
pub const FLOAT_OPERATIONS: [(Opcode, u64); 5] =
    [(Opcode::FAdd, 0), (Opcode::FSub, 1), (Opcode::FMul, 2), (Opcode::FDiv, 4), (Opcode::FRem, 6)];

/// Words and their bits, in the order that they are printed. A word takes all its bits from those after it.
pub type Flags = &'static [(&'static str, u64)];

pub const FAST_MATH: Flags = &[
    ("fast", ALL_FAST_MATH),
    ("reassoc", 128),
    ("nnan", 2),
    ("ninf", 4),
    ("nsz", 8),
    ("arcp", 16),
    ("contract", 32),
    ("afn", 64),
];
pub const ALL_FAST_MATH: u64 = 254;
pub const ASM_FLAGS: Flags = &[("sideeffect", 1), ("alignstack", 2), ("inteldialect", 4), ("unwind", 8)];
pub const SANITIZER_FLAGS: Flags = &[
    ("no_sanitize_address", 1),
    ("no_sanitize_hwaddress", 2),
    ("sanitize_memtag", 4),
    ("sanitize_address_dyninit", 8),
];

pub fn flags_of(opcode: Opcode) -> Flags {
    use Opcode::*;
    match opcode {
        Add | Sub | Mul | Shl | Trunc => &[("nuw", 1), ("nsw", 2)],
        UDiv | SDiv | LShr | AShr => &[("exact", 1)],
        Or => &[("disjoint", 1)],
        ZExt | UiToFp => &[("nneg", 1)],
        ICmp => &[("samesign", 1)],
        GetElementPtr => &[("inbounds", 3), ("nusw", 2), ("nuw", 4)],
        FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | FpTrunc | FpExt | Select | Phi | Call => FAST_MATH,
        Alloca => &[("inalloca", 1 << 5), ("swifterror", 1 << 7)],
        _ => &[],
    }
}

/// The bits beside the convention in a call's second operand.
pub mod call {
    pub const CONVENTION_MASK: u64 = 1023;
    pub const HAS_TYPE: u64 = 1 << 15;
    pub const HAS_FAST_MATH: u64 = 1 << 17;
    /// An `invoke` has its convention in the lowest bits, and this for [`HAS_TYPE`].
    pub const INVOKE_HAS_TYPE: u64 = 1 << 13;
}
pub const TAILS: [(Tail, u64); 3] = [(Tail::Required, 1 << 14), (Tail::Forbidden, 1 << 16), (Tail::Allowed, 1)];
pub const ALLOCA_HAS_TYPE: u64 = 1 << 6;
/// What stands before an operand of a bundle that is metadata.
pub const METADATA_IN_BUNDLE: u64 = 0x8000_0000;

/// Each debug record, and for each of its operands in the text, the place in the bitcode.
pub const DEBUG_RECORDS: [(&str, u32, &[usize]); 5] = [
    ("#dbg_value", inst::DEBUG_VALUE, &[3, 1, 2, 0]),
    ("#dbg_declare", inst::DEBUG_DECLARE, &[3, 1, 2, 0]),
    ("#dbg_declare_value", inst::DEBUG_DECLARE_VALUE, &[3, 1, 2, 0]),
    ("#dbg_assign", inst::DEBUG_ASSIGN, &[3, 1, 2, 4, 6, 5, 0]),
    ("#dbg_label", inst::DEBUG_LABEL, &[1, 0]),
];

/// Where the record of a symbol has each property, counting from after the name.
pub struct SymbolLayout {
    pub code: u32,
    pub linkage: usize,
    pub visibility: usize,
    pub storage_class: usize,
    pub unnamed_address: usize,
    pub dso_local: usize,
    pub thread_model: usize,
    pub alignment: usize,
    pub section: usize,
    pub comdat: usize,
    pub attributes: usize,
    /// An offset in the string table, and then a length.
    pub partition: usize,
    /// How many operands the newest release has.
    pub length: usize,
}

/// A place in no record, for what a kind of symbol does not have.
pub const NOWHERE: usize = 22;
pub const VALUE_TYPE: usize = 0;

pub mod variable {
    /// Bit 0 is `constant`, bit 1 says that the type is the value's, and the rest is the address space.
    pub const STORAGE: usize = 1;
    pub const INITIALIZER: usize = 2;
    pub const EXTERNALLY_INITIALIZED: usize = 9;
    pub const SANITIZERS: usize = 16;
    pub const CODE_MODEL: usize = 17;
}

pub mod function {
    pub const CONVENTION: usize = 1;
    pub const IS_DECLARATION: usize = 2;
    pub const COLLECTOR: usize = 8;
    pub const SPACE: usize = 16;
    pub const DATA: [(&str, usize); 3] = [("prefix", 13), ("prologue", 10), ("personality", 14)];
}

pub mod alias {
    pub const SPACE: usize = 1;
    pub const TARGET: usize = 2;
}

#[rustfmt::skip]
pub const VARIABLE: SymbolLayout = SymbolLayout {
    code: module::VARIABLE, linkage: 3, alignment: 4, section: 5, visibility: 6, thread_model: 7, unnamed_address: 8,
    storage_class: 10, comdat: 11, attributes: 12, dso_local: 13, partition: 14, length: 18,
};
#[rustfmt::skip]
pub const FUNCTION: SymbolLayout = SymbolLayout {
    code: module::FUNCTION, linkage: 3, attributes: 4, alignment: 5, section: 6, visibility: 7, unnamed_address: 9,
    storage_class: 11, comdat: 12, dso_local: 15, partition: 17, length: 19, thread_model: NOWHERE,
};
#[rustfmt::skip]
pub const ALIAS: SymbolLayout = SymbolLayout {
    code: module::ALIAS, linkage: 3, visibility: 4, storage_class: 5, thread_model: 6, unnamed_address: 7, dso_local: 8,
    partition: 9, length: 11, alignment: NOWHERE, section: NOWHERE, comdat: NOWHERE, attributes: NOWHERE,
};
#[rustfmt::skip]
pub const IFUNC: SymbolLayout = SymbolLayout {
    code: module::IFUNC, dso_local: 5, partition: 6, length: 8, storage_class: NOWHERE, thread_model: NOWHERE,
    unnamed_address: NOWHERE, ..ALIAS
};

/// An integer is stored as its magnitude, with the sign in the lowest bit.
pub fn decode_signed(stored: u64) -> i64 {
    match stored {
        1 => i64::MIN,
        _ if stored & 1 == 0 => (stored >> 1) as i64,
        _ => -((stored >> 1) as i64),
    }
}

pub fn encode_signed(number: i64) -> u64 {
    number.unsigned_abs() << 1 | u64::from(number < 0)
}

/// The bytes, lowest first, of a wide integer's words. Its bits above them are zero.
pub fn decode_wide(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|&word| decode_signed(word).to_le_bytes()).chain([0]).collect()
}
