//! The kinds of blocks that are written, each with its abbreviations.
//!
//! A type's number has no fixed width here, since types are numbered while the bodies are written.

use crate::bitcode::codes::{ONLY_RECORD, block, constant, identification, inst, metadata, module, name, ty};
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

pub const IDENTIFICATION: Kind =
    Kind { id: block::IDENTIFICATION, abbreviations: &[short(identification::PRODUCER, BYTES)] };
pub const STRINGS: Kind = Kind { id: block::STRINGS, abbreviations: &[short(ONLY_RECORD, &[Blob])] };
pub const MODULE: Kind = Kind {
    id: block::MODULE,
    abbreviations: &[
        short(module::NAMES_OFFSET, &[Fixed(32)]),
        short(module::ASM, BYTES),
        short(module::SOURCE_FILENAME, BYTES),
    ],
};
pub const TYPES: Kind = Kind {
    id: block::TYPES,
    abbreviations: &[
        short(ty::NAME, &[Array, Char6]),
        short(ty::NAME, BYTES),
        short(ty::TYPED_POINTER, &[ID, Vbr(3)]),
        short(ty::FUNCTION, &[Fixed(1), Array, ID]),
        short(ty::NAMED_STRUCT, &[Fixed(1), Array, ID]),
        short(ty::ARRAY, &[Vbr(8), ID]),
    ],
};

/// The kinds that may stand in each function.
pub const SHARED: [Kind; 4] = [CONSTANTS, METADATA, NAMES, FUNCTION];

pub const CONSTANTS: Kind = Kind {
    id: block::CONSTANTS,
    abbreviations: &[
        short(constant::INTEGER, &[Vbr(8)]),
        short(constant::SET_TYPE, &[ID]),
        short(constant::NULL, &[]),
        short(constant::POISON, &[]),
        short(constant::FLOAT, &[Fixed(32)]),
        short(constant::CAST, &[Fixed(4), ID, Vbr(8)]),
        short(constant::AGGREGATE, &[Array, Vbr(8)]),
        short(constant::C_STRING, &[Array, Char6]),
        short(constant::C_STRING, &[Array, Fixed(7)]),
        short(constant::C_STRING, BYTES),
        short(constant::STRING, BYTES),
    ],
};
pub const METADATA: Kind = Kind {
    id: block::METADATA,
    abbreviations: &[
        short(metadata::STRINGS, &[Vbr(6), Vbr(6), Blob]),
        short(metadata::NAME, BYTES),
        short(metadata::VALUE, &[ID, ID]),
        short(metadata::LOCATION, &[Fixed(1), Vbr(6), Vbr(8), Array, ID]),
    ],
};
pub const NAMES: Kind = Kind {
    id: block::NAMES,
    abbreviations: &[
        short(name::VALUE, &[Vbr(8), Array, Char6]),
        short(name::VALUE, &[Vbr(8), Array, Fixed(8)]),
        short(name::BLOCK, &[Vbr(8), Array, Char6]),
        short(name::BLOCK, &[Vbr(8), Array, Fixed(8)]),
    ],
};
pub const FUNCTION: Kind = Kind {
    id: block::FUNCTION,
    abbreviations: &[
        short(inst::CALL, &[ID, Fixed(18), Array, ID]),
        short(inst::LOCATION, &[Vbr(6), Vbr(6), ID, ID, Literal(0)]),
        short(inst::LOCATION, &[Vbr(6), Vbr(6), ID, ID, Literal(0), Literal(0), Literal(0)]),
        short(inst::SAME_LOCATION, &[]),
        short(inst::LOAD, &[ID, ID, Vbr(4), Literal(0)]),
        short(inst::STORE, &[ID, ID, Vbr(4), Literal(0)]),
        short(inst::BINARY, &[ID, ID, Fixed(4)]),
        short(inst::BINARY, &[ID, ID, Fixed(4), Fixed(8)]),
        short(inst::CAST, &[ID, ID, Fixed(4)]),
        short(inst::CAST, &[ID, ID, Fixed(4), Fixed(8)]),
        short(inst::COMPARE, &[ID, ID, Fixed(6)]),
        short(inst::COMPARE, &[ID, ID, Fixed(6), Fixed(8)]),
        short(inst::GEP, &[Fixed(3), ID, Array, ID]),
        short(inst::SELECT, &[ID, ID, ID]),
        short(inst::EXTRACT_ELEMENT, &[ID, ID]),
        short(inst::INSERT_ELEMENT, &[ID, ID, ID]),
        short(inst::BR, &[ID]),
        short(inst::BR, &[ID, ID, ID]),
        short(inst::RET, &[]),
        short(inst::RET, &[ID]),
        short(inst::UNARY, &[ID, Literal(0)]),
        short(inst::UNREACHABLE, &[]),
        short(inst::DEBUG_PLAIN_VALUE, &[Vbr(7), Vbr(7), Vbr(7), ID]),
    ],
};
