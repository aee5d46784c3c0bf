//! The numbers of the format, for the reader and the writer alike. Blocks and records have the names that LLVM gives
//! them in `llvm/Bitcode/LLVMBitCodes.h`.

use crate::ir::{AttrKind, SyncScope};
use crate::llvm::{DebugNode, DebugRecordKind};

pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";
pub const WRAPPER_MAGIC: [u8; 4] = [0xDE, 0xC0, 0x17, 0x0B];

// Blocks.
pub const BLOCKINFO_BLOCK_ID: u32 = 0;
pub const MODULE_BLOCK_ID: u32 = 8;
pub const PARAMATTR_BLOCK_ID: u32 = 9;
pub const PARAMATTR_GROUP_BLOCK_ID: u32 = 10;
pub const CONSTANTS_BLOCK_ID: u32 = 11;
pub const FUNCTION_BLOCK_ID: u32 = 12;
pub const IDENTIFICATION_BLOCK_ID: u32 = 13;
pub const VALUE_SYMTAB_BLOCK_ID: u32 = 14;
pub const METADATA_BLOCK_ID: u32 = 15;
pub const METADATA_ATTACHMENT_ID: u32 = 16;
pub const TYPE_BLOCK_ID_NEW: u32 = 17;
pub const USELIST_BLOCK_ID: u32 = 18;
pub const MODULE_STRTAB_BLOCK_ID: u32 = 19;
pub const GLOBALVAL_SUMMARY_BLOCK_ID: u32 = 20;
pub const OPERAND_BUNDLE_TAGS_BLOCK_ID: u32 = 21;
pub const METADATA_KIND_BLOCK_ID: u32 = 22;
pub const STRTAB_BLOCK_ID: u32 = 23;
pub const FULL_LTO_GLOBALVAL_SUMMARY_BLOCK_ID: u32 = 24;
pub const SYNC_SCOPE_NAMES_BLOCK_ID: u32 = 26;

// The block that names the producer.
pub const IDENTIFICATION_CODE_STRING: u32 = 1;
pub const IDENTIFICATION_CODE_EPOCH: u32 = 2;

// The module's own records.
pub const MODULE_CODE_VERSION: u32 = 1;
pub const MODULE_CODE_TRIPLE: u32 = 2;
pub const MODULE_CODE_DATALAYOUT: u32 = 3;
pub const MODULE_CODE_ASM: u32 = 4;
pub const MODULE_CODE_SECTIONNAME: u32 = 5;
pub const MODULE_CODE_DEPLIB: u32 = 6;
pub const MODULE_CODE_GLOBALVAR: u32 = 7;
pub const MODULE_CODE_FUNCTION: u32 = 8;
pub const MODULE_CODE_GCNAME: u32 = 11;
pub const MODULE_CODE_COMDAT: u32 = 12;
pub const MODULE_CODE_VSTOFFSET: u32 = 13;
pub const MODULE_CODE_ALIAS: u32 = 14;
pub const MODULE_CODE_METADATA_VALUES_UNUSED: u32 = 15;
pub const MODULE_CODE_SOURCE_FILENAME: u32 = 16;
pub const MODULE_CODE_HASH: u32 = 17;
pub const MODULE_CODE_IFUNC: u32 = 18;
pub const MODULE_CODE_ASM_PROPERTY: u32 = 19;
pub const MODULE_CODE_GUIDLIST: u32 = 20;

// Lists of attributes, and their groups.
pub const PARAMATTR_CODE_ENTRY: u32 = 2;
pub const PARAMATTR_GRP_CODE_ENTRY: u32 = 3;

// Types. Those that are one word have their codes in the rows of `Primitive`.
pub const TYPE_CODE_NUMENTRY: u32 = 1;
pub const TYPE_CODE_OPAQUE: u32 = 6;
pub const TYPE_CODE_INTEGER: u32 = 7;
pub const TYPE_CODE_POINTER: u32 = 8;
pub const TYPE_CODE_ARRAY: u32 = 11;
pub const TYPE_CODE_VECTOR: u32 = 12;
pub const TYPE_CODE_STRUCT_ANON: u32 = 18;
pub const TYPE_CODE_STRUCT_NAME: u32 = 19;
pub const TYPE_CODE_STRUCT_NAMED: u32 = 20;
pub const TYPE_CODE_FUNCTION: u32 = 21;
pub const TYPE_CODE_OPAQUE_POINTER: u32 = 25;
pub const TYPE_CODE_TARGET_TYPE: u32 = 26;
pub const TYPE_CODE_BYTE: u32 = 27;

// The names of values, blocks and functions.
pub const VST_CODE_ENTRY: u32 = 1;
pub const VST_CODE_BBENTRY: u32 = 2;
pub const VST_CODE_FNENTRY: u32 = 3;

// Constants.
pub const CST_CODE_SETTYPE: u32 = 1;
pub const CST_CODE_NULL: u32 = 2;
pub const CST_CODE_UNDEF: u32 = 3;
pub const CST_CODE_INTEGER: u32 = 4;
pub const CST_CODE_WIDE_INTEGER: u32 = 5;
pub const CST_CODE_FLOAT: u32 = 6;
pub const CST_CODE_AGGREGATE: u32 = 7;
pub const CST_CODE_STRING: u32 = 8;
pub const CST_CODE_CSTRING: u32 = 9;
pub const CST_CODE_CE_BINOP: u32 = 10;
pub const CST_CODE_CE_CAST: u32 = 11;
pub const CST_CODE_CE_GEP_OLD: u32 = 12;
pub const CST_CODE_CE_SELECT: u32 = 13;
pub const CST_CODE_CE_EXTRACTELT: u32 = 14;
pub const CST_CODE_CE_INSERTELT: u32 = 15;
pub const CST_CODE_CE_SHUFFLEVEC: u32 = 16;
pub const CST_CODE_CE_CMP: u32 = 17;
pub const CST_CODE_CE_SHUFVEC_EX: u32 = 19;
pub const CST_CODE_CE_INBOUNDS_GEP: u32 = 20;
pub const CST_CODE_BLOCKADDRESS: u32 = 21;
pub const CST_CODE_DATA: u32 = 22;
pub const CST_CODE_INLINEASM_OLD2: u32 = 23;
pub const CST_CODE_CE_GEP_WITH_INRANGE_INDEX_OLD: u32 = 24;
pub const CST_CODE_CE_UNOP: u32 = 25;
pub const CST_CODE_POISON: u32 = 26;
pub const CST_CODE_DSO_LOCAL_EQUIVALENT: u32 = 27;
pub const CST_CODE_INLINEASM_OLD3: u32 = 28;
pub const CST_CODE_NO_CFI_VALUE: u32 = 29;
pub const CST_CODE_INLINEASM: u32 = 30;
pub const CST_CODE_CE_GEP_WITH_INRANGE: u32 = 31;
pub const CST_CODE_CE_GEP: u32 = 32;
pub const CST_CODE_PTRAUTH: u32 = 33;
pub const CST_CODE_PTRAUTH2: u32 = 34;
pub const CST_CODE_BYTE: u32 = 35;
pub const CST_CODE_WIDE_BYTE: u32 = 36;

// Metadata. Debug nodes have their codes in the rows of `DebugNode`.
pub const METADATA_STRING_OLD: u32 = 1;
pub const METADATA_VALUE: u32 = 2;
pub const METADATA_NODE: u32 = 3;
pub const METADATA_NAME: u32 = 4;
pub const METADATA_DISTINCT_NODE: u32 = 5;
pub const METADATA_KIND: u32 = 6;
pub const METADATA_LOCATION: u32 = DebugNode::Location.row().code;
pub const METADATA_NAMED_NODE: u32 = 10;
pub const METADATA_ATTACHMENT: u32 = 11;
pub const METADATA_EXPRESSION: u32 = DebugNode::Expression.row().code;
pub const METADATA_STRINGS: u32 = 35;
pub const METADATA_GLOBAL_DECL_ATTACHMENT: u32 = 36;
pub const METADATA_INDEX_OFFSET: u32 = 38;
pub const METADATA_INDEX: u32 = 39;
pub const METADATA_ARG_LIST: u32 = DebugNode::ArgList.row().code;

// The records of a function's body.
pub const FUNC_CODE_DECLAREBLOCKS: u32 = 1;
pub const FUNC_CODE_INST_BINOP: u32 = 2;
pub const FUNC_CODE_INST_CAST: u32 = 3;
pub const FUNC_CODE_INST_EXTRACTELT: u32 = 6;
pub const FUNC_CODE_INST_INSERTELT: u32 = 7;
pub const FUNC_CODE_INST_SHUFFLEVEC: u32 = 8;
pub const FUNC_CODE_INST_RET: u32 = 10;
pub const FUNC_CODE_INST_BR: u32 = 11;
pub const FUNC_CODE_INST_SWITCH: u32 = 12;
pub const FUNC_CODE_INST_INVOKE: u32 = 13;
pub const FUNC_CODE_INST_UNREACHABLE: u32 = 15;
pub const FUNC_CODE_INST_PHI: u32 = 16;
pub const FUNC_CODE_INST_ALLOCA: u32 = 19;
pub const FUNC_CODE_INST_LOAD: u32 = 20;
pub const FUNC_CODE_INST_VAARG: u32 = 23;
pub const FUNC_CODE_INST_EXTRACTVAL: u32 = 26;
pub const FUNC_CODE_INST_INSERTVAL: u32 = 27;
pub const FUNC_CODE_INST_CMP2: u32 = 28;
pub const FUNC_CODE_INST_VSELECT: u32 = 29;
pub const FUNC_CODE_INST_INDIRECTBR: u32 = 31;
pub const FUNC_CODE_DEBUG_LOC_AGAIN: u32 = 33;
pub const FUNC_CODE_INST_CALL: u32 = 34;
pub const FUNC_CODE_DEBUG_LOC: u32 = 35;
pub const FUNC_CODE_INST_FENCE: u32 = 36;
pub const FUNC_CODE_INST_ATOMICRMW_OLD: u32 = 38;
pub const FUNC_CODE_INST_RESUME: u32 = 39;
pub const FUNC_CODE_INST_LOADATOMIC: u32 = 41;
pub const FUNC_CODE_INST_GEP: u32 = 43;
pub const FUNC_CODE_INST_STORE: u32 = 44;
pub const FUNC_CODE_INST_STOREATOMIC: u32 = 45;
pub const FUNC_CODE_INST_CMPXCHG: u32 = 46;
pub const FUNC_CODE_INST_LANDINGPAD: u32 = 47;
pub const FUNC_CODE_INST_CLEANUPRET: u32 = 48;
pub const FUNC_CODE_INST_CATCHRET: u32 = 49;
pub const FUNC_CODE_INST_CATCHPAD: u32 = 50;
pub const FUNC_CODE_INST_CLEANUPPAD: u32 = 51;
pub const FUNC_CODE_INST_CATCHSWITCH: u32 = 52;
pub const FUNC_CODE_OPERAND_BUNDLE: u32 = 55;
pub const FUNC_CODE_INST_UNOP: u32 = 56;
pub const FUNC_CODE_INST_CALLBR: u32 = 57;
pub const FUNC_CODE_INST_FREEZE: u32 = 58;
pub const FUNC_CODE_INST_ATOMICRMW: u32 = 59;
pub const FUNC_CODE_BLOCKADDR_USERS: u32 = 60;
pub const FUNC_CODE_DEBUG_RECORD_VALUE: u32 = DebugRecordKind::Value.row().code;
pub const FUNC_CODE_DEBUG_RECORD_VALUE_SIMPLE: u32 = 64;
pub const FUNC_CODE_DEBUG_RECORD_DECLARE_VALUE: u32 = DebugRecordKind::DeclareValue.row().code;

// Blocks that have one kind of record.
pub const STRTAB_BLOB: u32 = 1;
pub const OPERAND_BUNDLE_TAG: u32 = 1;
pub const SYNC_SCOPE_NAME: u32 = 1;

/// The scopes that every module has, by their numbers. The second is that of the whole system.
pub const FIXED_SCOPES: [&str; 2] = [SyncScope::SINGLE_THREAD, ""];

/// The words on a variable that speak to sanitizers, from the lowest bit of their operand.
pub const SANITIZER_BITS: [AttrKind; 4] = [
    AttrKind::NoSanitizeAddress,
    AttrKind::NoSanitizeHwAddress,
    AttrKind::SanitizeMemTag,
    AttrKind::SanitizeAddressDynInit,
];

// The positions of the bits beside the convention in a call's second operand.
pub const CALL_EXPLICIT_TYPE: u32 = 15;
pub const CALL_FMF: u32 = 17;
/// An `invoke` has its convention in the lowest bits, and this for [`CALL_EXPLICIT_TYPE`].
pub const INVOKE_EXPLICIT_TYPE: u32 = 13;
/// LLVM's `CallingConv::MaxID`.
pub const CONVENTION_MASK: u64 = 1023;

/// The highest bit of a compile unit's language, which says that it is one of DWARF 6's names.
pub const IS_LANGUAGE_NAME: u64 = 1 << 63;
/// The version of the `DIExpression` records that all releases since 5 write.
pub const EXPRESSION_VERSION: u64 = 3;

/// The bit beside the operation of an `atomicrmw`.
pub const RMW_ELEMENTWISE_FLAG: u64 = 1 << 5;
pub const ALLOCA_HAS_TYPE: u64 = 1 << 6;
/// What stands before an operand of a bundle that is metadata.
pub const METADATA_IN_BUNDLE: u64 = 0x8000_0000;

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
    use crate::ir::Property;

    pub const CONVENTION: usize = 1;
    pub const IS_DECLARATION: usize = 2;
    pub const COLLECTOR: usize = 8;
    pub const SPACE: usize = 16;
    pub const PREFERRED_ALIGNMENT: usize = 19;

    /// A property that is a constant, and the operand that has its id.
    pub struct DataOperand {
        pub property: Property,
        pub place: usize,
    }

    pub const DATA: [DataOperand; 3] = [
        DataOperand {
            property: Property::Prefix,
            place: 13,
        },
        DataOperand {
            property: Property::Prologue,
            place: 10,
        },
        DataOperand {
            property: Property::Personality,
            place: 14,
        },
    ];
}

pub mod alias {
    pub const SPACE: usize = 1;
    pub const TARGET: usize = 2;
}

#[rustfmt::skip]
pub const VARIABLE: SymbolLayout = SymbolLayout {
    code: MODULE_CODE_GLOBALVAR, linkage: 3, alignment: 4, section: 5, visibility: 6, thread_model: 7, unnamed_address: 8,
    storage_class: 10, comdat: 11, attributes: 12, dso_local: 13, partition: 14, length: 18,
};
#[rustfmt::skip]
pub const FUNCTION: SymbolLayout = SymbolLayout {
    code: MODULE_CODE_FUNCTION, linkage: 3, attributes: 4, alignment: 5, section: 6, visibility: 7, unnamed_address: 9,
    storage_class: 11, comdat: 12, dso_local: 15, partition: 17, length: 20, thread_model: NOWHERE,
};
#[rustfmt::skip]
pub const ALIAS: SymbolLayout = SymbolLayout {
    code: MODULE_CODE_ALIAS, linkage: 3, visibility: 4, storage_class: 5, thread_model: 6, unnamed_address: 7, dso_local: 8,
    partition: 9, length: 11, alignment: NOWHERE, section: NOWHERE, comdat: NOWHERE, attributes: NOWHERE,
};
#[rustfmt::skip]
pub const IFUNC: SymbolLayout = SymbolLayout {
    code: MODULE_CODE_IFUNC, dso_local: 5, partition: 6, length: 8, storage_class: NOWHERE, thread_model: NOWHERE,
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
    words
        .iter()
        .flat_map(|&word| decode_signed(word).to_le_bytes())
        .chain([0])
        .collect()
}
