//! The kinds of blocks that are written, each with its abbreviations.
//!
//! A type's number has no fixed width here, since types are numbered while the bodies are written.

use crate::bitcode::codes;
use crate::bitcode::stream::Op::{self, Array, Blob, Char6, Fixed, Literal, Vbr};
use crate::bitcode::stream::{Abbreviation, Kind};

const fn short(code: u32, ops: &'static [Op]) -> Abbreviation {
    Abbreviation { code, ops }
}

/// A kind of block that has too few records to need abbreviations.
pub const fn plain(id: u32) -> Kind {
    Kind { id, abbreviations: &[] }
}

/// The id of a value, a type, a block or a node.
const ID: Op = Vbr(6);
const BYTES: &[Op] = &[Array, Fixed(8)];

pub const IDENTIFICATION: Kind = Kind {
    id: codes::IDENTIFICATION_BLOCK_ID,
    abbreviations: &[short(codes::IDENTIFICATION_CODE_STRING, BYTES)],
};
pub const STRINGS: Kind = Kind {
    id: codes::STRTAB_BLOCK_ID,
    abbreviations: &[short(codes::STRTAB_BLOB, &[Blob])],
};
pub const MODULE: Kind = Kind {
    id: codes::MODULE_BLOCK_ID,
    abbreviations: &[
        short(codes::MODULE_CODE_VSTOFFSET, &[Fixed(32)]),
        short(codes::MODULE_CODE_ASM, BYTES),
        short(codes::MODULE_CODE_SOURCE_FILENAME, BYTES),
    ],
};
pub const TYPES: Kind = Kind {
    id: codes::TYPE_BLOCK_ID_NEW,
    abbreviations: &[
        short(codes::TYPE_CODE_STRUCT_NAME, &[Array, Char6]),
        short(codes::TYPE_CODE_STRUCT_NAME, BYTES),
        short(codes::TYPE_CODE_POINTER, &[ID, Vbr(3)]),
        short(codes::TYPE_CODE_FUNCTION, &[Fixed(1), Array, ID]),
        short(codes::TYPE_CODE_STRUCT_NAMED, &[Fixed(1), Array, ID]),
        short(codes::TYPE_CODE_ARRAY, &[Vbr(8), ID]),
    ],
};

/// The kinds that may stand in each function.
pub const SHARED: [Kind; 4] = [CONSTANTS, METADATA, NAMES, FUNCTION];

pub const CONSTANTS: Kind = Kind {
    id: codes::CONSTANTS_BLOCK_ID,
    abbreviations: &[
        short(codes::CST_CODE_INTEGER, &[Vbr(8)]),
        short(codes::CST_CODE_SETTYPE, &[ID]),
        short(codes::CST_CODE_NULL, &[]),
        short(codes::CST_CODE_POISON, &[]),
        short(codes::CST_CODE_FLOAT, &[Fixed(32)]),
        short(codes::CST_CODE_CE_CAST, &[Fixed(4), ID, Vbr(8)]),
        short(codes::CST_CODE_AGGREGATE, &[Array, Vbr(8)]),
        short(codes::CST_CODE_CSTRING, &[Array, Char6]),
        short(codes::CST_CODE_CSTRING, &[Array, Fixed(7)]),
        short(codes::CST_CODE_CSTRING, BYTES),
        short(codes::CST_CODE_STRING, BYTES),
    ],
};
pub const METADATA: Kind = Kind {
    id: codes::METADATA_BLOCK_ID,
    abbreviations: &[
        short(codes::METADATA_STRINGS, &[Vbr(6), Vbr(6), Blob]),
        short(codes::METADATA_NAME, BYTES),
        short(codes::METADATA_VALUE, &[ID, ID]),
        short(codes::METADATA_LOCATION, &[Fixed(1), Vbr(6), Vbr(8), Array, ID]),
    ],
};
pub const NAMES: Kind = Kind {
    id: codes::VALUE_SYMTAB_BLOCK_ID,
    abbreviations: &[
        short(codes::VST_CODE_ENTRY, &[Vbr(8), Array, Char6]),
        short(codes::VST_CODE_ENTRY, &[Vbr(8), Array, Fixed(8)]),
        short(codes::VST_CODE_BBENTRY, &[Vbr(8), Array, Char6]),
        short(codes::VST_CODE_BBENTRY, &[Vbr(8), Array, Fixed(8)]),
    ],
};
pub const FUNCTION: Kind = Kind {
    id: codes::FUNCTION_BLOCK_ID,
    abbreviations: &[
        short(codes::FUNC_CODE_INST_CALL, &[ID, Fixed(18), Array, ID]),
        short(codes::FUNC_CODE_DEBUG_LOC, &[Vbr(6), Vbr(6), ID, ID, Literal(0)]),
        short(
            codes::FUNC_CODE_DEBUG_LOC,
            &[Vbr(6), Vbr(6), ID, ID, Literal(0), Literal(0), Literal(0)],
        ),
        short(codes::FUNC_CODE_DEBUG_LOC_AGAIN, &[]),
        short(codes::FUNC_CODE_INST_LOAD, &[ID, ID, Vbr(4), Literal(0)]),
        short(codes::FUNC_CODE_INST_STORE, &[ID, ID, Vbr(4), Literal(0)]),
        short(codes::FUNC_CODE_INST_BINOP, &[ID, ID, Fixed(4)]),
        short(codes::FUNC_CODE_INST_BINOP, &[ID, ID, Fixed(4), Fixed(8)]),
        short(codes::FUNC_CODE_INST_CAST, &[ID, ID, Fixed(4)]),
        short(codes::FUNC_CODE_INST_CAST, &[ID, ID, Fixed(4), Fixed(8)]),
        short(codes::FUNC_CODE_INST_CMP2, &[ID, ID, Fixed(6)]),
        short(codes::FUNC_CODE_INST_CMP2, &[ID, ID, Fixed(6), Fixed(8)]),
        short(codes::FUNC_CODE_INST_GEP, &[Fixed(3), ID, Array, ID]),
        short(codes::FUNC_CODE_INST_VSELECT, &[ID, ID, ID]),
        short(codes::FUNC_CODE_INST_EXTRACTELT, &[ID, ID]),
        short(codes::FUNC_CODE_INST_INSERTELT, &[ID, ID, ID]),
        short(codes::FUNC_CODE_INST_BR, &[ID]),
        short(codes::FUNC_CODE_INST_BR, &[ID, ID, ID]),
        short(codes::FUNC_CODE_INST_RET, &[]),
        short(codes::FUNC_CODE_INST_RET, &[ID]),
        short(codes::FUNC_CODE_INST_UNOP, &[ID, Literal(0)]),
        short(codes::FUNC_CODE_INST_UNREACHABLE, &[]),
        short(
            codes::FUNC_CODE_DEBUG_RECORD_VALUE_SIMPLE,
            &[Vbr(7), Vbr(7), Vbr(7), ID],
        ),
    ],
};
