//! The fields of each kind of debug node: where its record has them, and how they are stored.

use super::codes::metadata;
use crate::ir::dwarf::{self, Enumeration};

#[derive(Clone, Copy)]
pub enum Kind {
    /// The id of any metadata plus one, or zero.
    Node,
    /// The id itself.
    Required,
    /// The id of a string plus one, or zero.
    Text,
    Unsigned,
    /// A number that is left out only if it is zero and so are the two lowest bits of the operand `virtuality`.
    VirtualIndex {
        virtuality: usize,
    },
    Signed,
    Bool,
    /// One of the flags in the first operand.
    Bit(u32),
    /// Some bits of an operand. One alone is a truth value.
    Bits {
        shift: u32,
        width: u32,
    },
    /// A number plus one, or zero.
    Optional,
    /// A number or, if this bit of the first operand is set, metadata.
    Size(u32),
    /// Metadata, where a constant is written as a bare number.
    Bound,
    /// Metadata, where an expression that only pushes a constant is written as a bare number.
    ExpressionBound,
    Enum(&'static Enumeration),
    /// A language, in the enumeration that the operand's highest bit does or does not stand for.
    Language {
        is_name: bool,
    },
    Flags(&'static Enumeration),
}

#[derive(Clone, Copy)]
pub struct FieldSpec {
    pub name: &'static str,
    /// The position of its operand.
    pub at: usize,
    pub kind: Kind,
    /// What is stored when the text does not have the field.
    pub absent: u64,
    /// Whether it is printed even then.
    pub is_required: bool,
    /// The releases that write it.
    pub since: u8,
    pub until: u8,
}

pub struct Schema {
    pub kind: &'static str,
    pub code: u32,
    /// The flags that are always set in the first operand, above the one for `distinct`.
    pub marks: u64,
    /// The first release that writes this layout.
    pub since: u8,
    /// Whether a record has this layout, and not that of a later row.
    pub fits: fn(&[u64]) -> bool,
    /// In the order that they are printed.
    pub fields: &'static [FieldSpec],
}

const fn field(name: &'static str, at: usize, kind: Kind) -> FieldSpec {
    FieldSpec { name, at, kind, absent: 0, is_required: false, since: 0, until: u8::MAX }
}

const fn node(name: &'static str, at: usize) -> FieldSpec {
    field(name, at, Kind::Node)
}

const fn text(name: &'static str, at: usize) -> FieldSpec {
    field(name, at, Kind::Text)
}

const fn number(name: &'static str, at: usize) -> FieldSpec {
    field(name, at, Kind::Unsigned)
}

const fn boolean(name: &'static str, at: usize) -> FieldSpec {
    field(name, at, Kind::Bool)
}

const fn tag(at: usize) -> FieldSpec {
    field("tag", at, Kind::Enum(&dwarf::TAGS))
}

const fn flags(at: usize) -> FieldSpec {
    field("flags", at, Kind::Flags(&dwarf::FLAGS))
}

const fn encoding(at: usize) -> FieldSpec {
    field("encoding", at, Kind::Enum(&dwarf::ENCODINGS))
}

const fn virtual_index(at: usize, virtuality: usize) -> FieldSpec {
    field("virtualIndex", at, Kind::VirtualIndex { virtuality }).required()
}

const fn signing(name: &'static str, shift: u32, width: u32) -> FieldSpec {
    field(name, 14, Kind::Bits { shift, width }).since(19)
}

impl FieldSpec {
    pub fn is_in(&self, release: u8) -> bool {
        (self.since..=self.until).contains(&release)
    }

    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    const fn or(self, absent: u64) -> Self {
        Self { absent, ..self }
    }

    const fn since(self, since: u8) -> Self {
        Self { since, ..self }
    }

    const fn until(self, until: u8) -> Self {
        Self { until, ..self }
    }
}

const fn schema(kind: &'static str, code: u32, fields: &'static [FieldSpec]) -> Schema {
    Schema { kind, code, marks: 0, since: 0, fits: |_| true, fields }
}

const BASE_TYPE: u64 = 0x24;
const STRING_TYPE: u64 = 0x12;
const TEMPLATE_VALUE: u64 = 0x30;
const START_FILE: u64 = 3;

/// Subranges before 11, enumerators, expressions and generic nodes have lists or odd numbers, and are not in here.
#[rustfmt::skip]
pub const SCHEMAS: &[Schema] = &[
    schema("DILocation", metadata::LOCATION, &[
        number("line", 1).required(), number("column", 2), field("scope", 3, Kind::Required).required(),
        node("inlinedAt", 4), boolean("isImplicitCode", 5).since(8), number("atomGroup", 6).since(21),
        number("atomRank", 7).since(21),
    ]),
    Schema { marks: 2, ..schema("DILocalVariable", 28, &[
        text("name", 2), number("arg", 6), node("scope", 1).required(), node("file", 3), number("line", 4),
        node("type", 5), flags(7), number("align", 8), node("annotations", 9).since(14),
    ]) },
    Schema { marks: 6, since: 8, fits: |record| record[0] & 4 != 0, ..schema("DISubprogram", 21, &[
        text("name", 2), text("linkageName", 3), node("scope", 1).required(), node("file", 4), number("line", 5),
        node("type", 6), number("scopeLine", 7), node("containingType", 8), virtual_index(10, 9),
        field("thisAdjustment", 16, Kind::Signed), flags(11),
        field("spFlags", 9, Kind::Flags(&dwarf::SUBPROGRAM_FLAGS)).required(), node("unit", 12),
        node("templateParams", 13), node("declaration", 14), node("retainedNodes", 15), node("thrownTypes", 17),
        node("annotations", 18).since(14), text("targetFuncName", 19).since(15),
        boolean("keyInstructions", 20).since(21),
    ]) },
    Schema { marks: 2, fits: |record| record[0] & 2 != 0 && record.len() >= 19, ..schema("DISubprogram", 21, &[
        text("name", 2), text("linkageName", 3), node("scope", 1).required(), node("file", 4), number("line", 5),
        node("type", 6), boolean("isLocal", 7).required(), boolean("isDefinition", 8).or(1).required(),
        number("scopeLine", 9), node("containingType", 10), field("virtuality", 11, Kind::Enum(&dwarf::VIRTUALITIES)),
        virtual_index(12, 11), field("thisAdjustment", 19, Kind::Signed), flags(13),
        boolean("isOptimized", 14).required(), node("unit", 15), node("templateParams", 16), node("declaration", 17),
        node("retainedNodes", 18), node("thrownTypes", 20),
    ]) },
    schema("DIDerivedType", 17, &[
        tag(1).required(), text("name", 2), node("scope", 5), node("file", 3), number("line", 4),
        node("baseType", 6).required(), field("size", 7, Kind::Size(1)), number("align", 8),
        field("offset", 9, Kind::Size(1)), flags(10), node("extraData", 11),
        field("dwarfAddressSpace", 12, Kind::Optional), node("annotations", 13).since(14), signing("ptrAuthKey", 0, 4),
        signing("ptrAuthIsAddressDiscriminated", 4, 1), signing("ptrAuthExtraDiscriminator", 5, 16),
        signing("ptrAuthIsaPointer", 21, 1), signing("ptrAuthAuthenticatesNullValues", 22, 1),
    ]),
    Schema { marks: 2, ..schema("DICompositeType", 18, &[
        tag(1).required(), text("name", 2), node("scope", 5), node("file", 3), number("line", 4), node("baseType", 6),
        field("size", 7, Kind::Size(2)), number("align", 8), field("offset", 9, Kind::Size(2)),
        number("num_extra_inhabitants", 22).since(20), flags(10), node("elements", 11),
        field("runtimeLang", 12, Kind::Enum(&dwarf::LANGUAGES)), node("vtableHolder", 13), node("templateParams", 14),
        text("identifier", 15), node("discriminator", 16), node("dataLocation", 17).since(11),
        node("associated", 18).since(12), node("allocated", 19).since(12), field("rank", 20, Kind::Bound).since(12),
        node("annotations", 21).since(14), node("specification", 23).since(20),
        field("enumKind", 24, Kind::Enum(&dwarf::ENUM_KINDS)).or(u32::MAX as u64).since(21),
        node("bitStride", 25).since(21),
    ]) },
    Schema { marks: 2, ..schema("DISubroutineType", 19, &[
        flags(1), field("cc", 3, Kind::Enum(&dwarf::CONVENTIONS)), node("types", 2).required(),
    ]) },
    schema("DILexicalBlock", 22, &[
        node("scope", 1).required(), node("file", 2), number("line", 3), number("column", 4),
    ]),
    schema("DILexicalBlockFile", 23, &[
        node("scope", 1).required(), node("file", 2), number("discriminator", 3).required(),
    ]),
    schema("DITemplateTypeParameter", 25, &[
        text("name", 1), node("type", 2).required(), boolean("defaulted", 3).since(11),
    ]),
    Schema { since: 11, fits: |record| record.len() > 5, ..schema("DITemplateValueParameter", metadata::TEMPLATE_VALUE, &[
        tag(1).or(TEMPLATE_VALUE), text("name", 2), node("type", 3), boolean("defaulted", 4), node("value", 5).required(),
    ]) },
    schema("DITemplateValueParameter", metadata::TEMPLATE_VALUE, &[
        tag(1).or(TEMPLATE_VALUE), text("name", 2), node("type", 3), node("value", 4).required(),
    ]),
    schema("DIBasicType", 15, &[
        tag(1).or(BASE_TYPE), text("name", 2), field("size", 3, Kind::Size(1)), number("align", 4),
        number("dataSize", 8).since(22), encoding(5), number("num_extra_inhabitants", 7).since(20), flags(6).since(8),
    ]),
    schema("DIFile", metadata::FILE, &[
        text("filename", 1).required(), text("directory", 2).required(),
        field("checksumkind", 3, Kind::Enum(&dwarf::CHECKSUMS)), text("checksum", 4), text("source", 5),
    ]),
    Schema { marks: 4, since: 11, fits: |record| record[0] >> 1 == 2, ..schema("DISubrange", metadata::SUBRANGE, &[
        field("count", 1, Kind::Bound), field("lowerBound", 2, Kind::Bound), field("upperBound", 3, Kind::Bound),
        field("stride", 4, Kind::Bound),
    ]) },
    schema("DIGenericSubrange", 45, &[
        field("count", 1, Kind::ExpressionBound), field("lowerBound", 2, Kind::ExpressionBound),
        field("upperBound", 3, Kind::ExpressionBound), field("stride", 4, Kind::ExpressionBound),
    ]),
    Schema { fits: |record| record.len() == 3, ..schema("DINamespace", 24, &[
        text("name", 2), node("scope", 1).required(), field("exportSymbols", 0, Kind::Bit(1)),
    ]) },
    schema("DIImportedEntity", 31, &[
        tag(1).required(), text("name", 5), node("scope", 2).required(), node("entity", 3), node("file", 6),
        number("line", 4), node("elements", 7).since(14),
    ]),
    Schema { marks: 4, since: 8, fits: |record| record[0] >> 1 == 2, ..schema("DIGlobalVariable", 27, &[
        text("name", 2), text("linkageName", 3), node("scope", 1).required(), node("file", 4), number("line", 5),
        node("type", 6), boolean("isLocal", 7).required(), boolean("isDefinition", 8).or(1).required(),
        node("declaration", 9), node("templateParams", 10), number("align", 11), node("annotations", 12).since(14),
    ]) },
    Schema { marks: 2, fits: |record| record[0] >> 1 == 1, ..schema("DIGlobalVariable", 27, &[
        text("name", 2), text("linkageName", 3), node("scope", 1).required(), node("file", 4), number("line", 5),
        node("type", 6), boolean("isLocal", 7).required(), boolean("isDefinition", 8).or(1).required(),
        node("declaration", 10), number("align", 11),
    ]) },
    schema("DIGlobalVariableExpression", 37, &[node("var", 1).required(), node("expr", 2).required()]),
    Schema { marks: 1, ..schema("DICompileUnit", 20, &[
        field("language", 1, Kind::Language { is_name: false }).required(),
        field("sourceLanguageName", 1, Kind::Language { is_name: true }).required().since(22),
        number("sourceLanguageVersion", 22).since(22), node("file", 2).required(), text("producer", 3),
        boolean("isOptimized", 4).required(), text("flags", 5), number("runtimeVersion", 6).required(),
        text("splitDebugFilename", 7), field("emissionKind", 8, Kind::Enum(&dwarf::EMISSION_KINDS)).required(),
        node("enums", 9), node("retainedTypes", 10), node("globals", 12), node("imports", 13), node("macros", 15),
        number("dwoId", 14), boolean("splitDebugInlining", 16).or(1), boolean("debugInfoForProfiling", 17),
        boolean("gnuPubnames", 18).until(7), field("nameTableKind", 18, Kind::Enum(&dwarf::NAME_TABLE_KINDS)).since(8),
        boolean("rangesBaseAddress", 19).since(11), text("sysroot", 20).since(11), text("sdk", 21).since(11),
    ]) },
    schema("DILabel", 40, &[
        node("scope", 1).required(), text("name", 2).required(), node("file", 3).required(),
        number("line", 4).required(), number("column", 5).since(21), field("isArtificial", 0, Kind::Bit(1)).since(21),
        number("coroSuspendIdx", 6).or(u64::MAX).since(21),
    ]),
    Schema { marks: 1, ..schema("DIAssignID", 47, &[]) },
    Schema { since: 11, fits: |record| record.len() >= 8, ..schema("DIModule", 32, &[
        node("scope", 2).required(), text("name", 3).required(), text("configMacros", 4), text("includePath", 5),
        text("apinotes", 6), node("file", 1), number("line", 7), boolean("isDecl", 8).since(12),
    ]) },
    schema("DIModule", 32, &[
        node("scope", 1).required(), text("name", 2).required(), text("configMacros", 3), text("includePath", 4),
        text("isysroot", 5).until(9), text("sysroot", 5).since(10),
    ]),
    Schema { since: 14, fits: |record| record.len() > 8, ..schema("DIStringType", metadata::STRING_TYPE, &[
        tag(1).or(STRING_TYPE), text("name", 2), node("stringLength", 3), node("stringLengthExpression", 4),
        node("stringLocationExpression", 5), field("size", 6, Kind::Size(1)), number("align", 7), encoding(8),
    ]) },
    schema("DIStringType", metadata::STRING_TYPE, &[
        tag(1).or(STRING_TYPE), text("name", 2), node("stringLength", 3), node("stringLengthExpression", 4),
        number("size", 5), number("align", 6), encoding(7),
    ]),
    schema("DISubrangeType", 48, &[
        text("name", 1), node("scope", 4), node("file", 2), number("line", 3), field("size", 5, Kind::Size(1)),
        number("align", 6), flags(7), node("baseType", 8).required(), node("lowerBound", 9), node("upperBound", 10),
        node("stride", 11), node("bias", 12),
    ]),
    // Its numerator and denominator follow these operands.
    schema("DIFixedPointType", metadata::FIXED_POINT, &[
        tag(1).or(BASE_TYPE), text("name", 2), field("size", 3, Kind::Size(1)), number("align", 4), encoding(5),
        flags(6), field("kind", 7, Kind::Enum(&dwarf::FIXED_POINT_KINDS)).required(), field("factor", 8, Kind::Signed),
    ]),
    schema("DICommonBlock", 44, &[
        node("scope", 1).required(), node("declaration", 2).required(), text("name", 3), node("file", 4),
        number("line", 5),
    ]),
    schema("DIObjCProperty", 30, &[
        text("name", 1), node("file", 2), number("line", 3), text("setter", 4), text("getter", 5),
        number("attributes", 6), node("type", 7),
    ]),
    schema("DIMacro", 33, &[
        field("type", 1, Kind::Enum(&dwarf::MACROS)).required(), number("line", 2), text("name", 3).required(),
        text("value", 4),
    ]),
    schema("DIMacroFile", 34, &[
        field("type", 1, Kind::Enum(&dwarf::MACROS)).or(START_FILE), number("line", 2), node("file", 3).required(),
        node("nodes", 4),
    ]),
];

/// The highest bit of a unit's language, which says that it is one of DWARF 6's names.
pub const IS_LANGUAGE_NAME: u64 = 1 << 63;
pub const RATIONAL: u64 = 2;
pub const EXPRESSION_VERSION: u64 = 3;
