//! The kinds of debug nodes, with a row for each of their fields.

use super::debug_fields::Storage::*;
use super::debug_fields::{DebugFieldRow, boolean, encoding, field, flags, irregular, node, number, size, tag, text};
use super::release::{ALL, since, until};
use super::{NO_CODE, Releases, dwarf, table};

pub struct DebugNodeRow {
    /// A `METADATA_*`.
    pub code: u32,
    pub releases: Releases,
    /// Whether it is among those that tie instructions to places in the source.
    pub is_for_lines: bool,
    /// Whether it describes the program rather than one function's body.
    pub is_shared: bool,
    /// `None` if its record has no fixed places, so that the reader and the writer of bitcode have code for it.
    pub record: Option<Record>,
    /// The record of earlier releases, if they put the fields in other places.
    pub old_record: Option<Record>,
    pub new_tags: &'static [NewTag],
    /// In the order in which they are printed.
    pub fields: &'static [DebugFieldRow],
}

impl DebugNodeRow {
    const DEFAULT: Self = Self {
        code: NO_CODE,
        releases: ALL,
        is_for_lines: false,
        is_shared: false,
        record: Some(Record::PLAIN),
        old_record: None,
        new_tags: &[],
        fields: &[],
    };
}

/// A tag that a kind of node may have only since some release. Both names are among `dwarf::TAGS`.
pub struct NewTag {
    pub tag: &'static str,
    pub since: u8,
    /// The nearest tag that earlier releases allow.
    pub stand_in: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecordVersion {
    Current,
    Old,
}

/// One version of a node's record in bitcode.
pub struct Record {
    /// The releases that write it.
    pub releases: Releases,
    /// The bits that are always set in the first operand. Bit 0 is `distinct`.
    pub version_bits: u64,
    /// The bits of the first operand that must be as in `version_bits` for a record to be of this version.
    pub version_mask: u64,
    pub min_length: usize,
    pub max_length: usize,
}

const ALL_BUT_DISTINCT: u64 = !1;

impl Record {
    const PLAIN: Self = Self {
        releases: ALL,
        version_bits: 0,
        version_mask: 0,
        min_length: 1,
        max_length: usize::MAX,
    };

    /// Whether a record with these operands is of this version.
    pub fn matches(&self, operands: &[u64]) -> bool {
        (self.min_length..=self.max_length).contains(&operands.len())
            && (operands[0] ^ self.version_bits) & self.version_mask == 0
    }
}

impl DebugNode {
    pub(crate) fn field(self, name: &[u8]) -> Option<&'static DebugFieldRow> {
        self.row().fields.iter().find(|field| field.name.as_bytes() == name)
    }

    pub(crate) fn record(self, version: RecordVersion) -> Option<&'static Record> {
        match version {
            RecordVersion::Current => self.row().record.as_ref(),
            RecordVersion::Old => self.row().old_record.as_ref(),
        }
    }
}

table! {
    /// The variants have the names of LLVM's classes, without the `DI`.
    pub enum DebugNode: DebugNodeRow {
        Location = "DILocation" {
            code: 7,
            is_for_lines: true,
            fields: &[
                number("line", 1).always_printed(),
                number("column", 2),
                field("scope", 3, RequiredNode).always_printed(),
                node("inlinedAt", 4),
                boolean("isImplicitCode", 5).since(8),
                number("atomGroup", 6).since(21).hint(),
                number("atomRank", 7).since(21).hint(),
            ]
        },
        Generic = "GenericDINode" {
            code: 12,
            record: None,
            fields: &[
                irregular("tag", Enum(&dwarf::TAGS)).always_printed(),
                irregular("header", Text),
                irregular("operands", Node),
            ]
        },
        // Before LLVM 11, its record has no fixed places.
        Subrange = "DISubrange" {
            code: 13,
            record: Some(Record { version_bits: 4, version_mask: ALL_BUT_DISTINCT, releases: since(11), ..Record::PLAIN }),
            fields: &[
                field("count", 1, Bound),
                field("lowerBound", 2, Bound).metadata_since(11),
                field("upperBound", 3, Bound).since(11),
                field("stride", 4, Bound).since(11),
            ]
        },
        Enumerator = "DIEnumerator" {
            code: 14,
            record: None,
            fields: &[
                irregular("name", Text).always_printed(),
                irregular("value", Signed).always_printed(),
                irregular("isUnsigned", Bool),
            ]
        },
        BasicType = "DIBasicType" {
            code: 15,
            is_shared: true,
            new_tags: &[NewTag { tag: "string_type", since: 12, stand_in: "unspecified_type" }],
            fields: &[
                tag(1).absent(dwarf::DW_TAG_BASE_TYPE),
                text("name", 2),
                node("scope", 11).since(23),
                node("file", 9).since(23),
                number("line", 10).since(23),
                size("size", 3, 1),
                number("align", 4),
                number("dataSize", 8).since(22),
                encoding(5),
                number("num_extra_inhabitants", 7).since(20),
                flags(6).since(8),
            ]
        },
        File = "DIFile" {
            code: 16,
            is_for_lines: true,
            is_shared: true,
            fields: &[
                text("filename", 1).always_printed(),
                text("directory", 2).always_printed(),
                field("checksumkind", 3, Enum(&dwarf::CHECKSUMS)),
                text("checksum", 4),
                text("source", 5),
            ]
        },
        DerivedType = "DIDerivedType" {
            code: 17,
            is_shared: true,
            new_tags: &[
                NewTag { tag: "set_type", since: 13, stand_in: "typedef" },
                NewTag { tag: "immutable_type", since: 14, stand_in: "const_type" },
                NewTag { tag: "variable", since: 18, stand_in: "member" },
                NewTag { tag: "LLVM_ptrauth_type", since: 19, stand_in: "typedef" },
                NewTag { tag: "template_alias", since: 19, stand_in: "typedef" },
            ],
            fields: &[
                tag(1).always_printed(),
                text("name", 2),
                node("scope", 5),
                node("file", 3),
                number("line", 4),
                node("baseType", 6).always_printed(),
                size("size", 7, 1),
                number("align", 8),
                size("offset", 9, 1),
                flags(10),
                node("extraData", 11),
                field("dwarfAddressSpace", 12, Optional),
                node("annotations", 13).since(14),
                field("ptrAuthKey", 14, Bits { shift: 0, width: 4 }).since(19),
                field("ptrAuthIsAddressDiscriminated", 14, Bits { shift: 4, width: 1 }).since(19),
                field("ptrAuthExtraDiscriminator", 14, Bits { shift: 5, width: 16 }).since(19),
                field("ptrAuthIsaPointer", 14, Bits { shift: 21, width: 1 }).since(19),
                field("ptrAuthAuthenticatesNullValues", 14, Bits { shift: 22, width: 1 }).since(19),
            ]
        },
        CompositeType = "DICompositeType" {
            code: 18,
            is_shared: true,
            record: Some(Record { version_bits: 2, ..Record::PLAIN }),
            new_tags: &[
                NewTag { tag: "namelist", since: 14, stand_in: "structure_type" },
                NewTag { tag: "variant", since: 21, stand_in: "structure_type" },
            ],
            fields: &[
                tag(1).always_printed(),
                text("name", 2),
                node("scope", 5),
                node("file", 3),
                number("line", 4),
                node("baseType", 6),
                size("size", 7, 2),
                number("align", 8),
                size("offset", 9, 2),
                number("num_extra_inhabitants", 22).since(20),
                flags(10),
                node("elements", 11),
                field("runtimeLang", 12, Enum(&dwarf::LANGUAGES)),
                node("vtableHolder", 13),
                node("templateParams", 14),
                text("identifier", 15),
                node("discriminator", 16),
                node("dataLocation", 17).since(11),
                node("associated", 18).since(12),
                node("allocated", 19).since(12),
                field("rank", 20, Bound).since(12),
                node("annotations", 21).since(14),
                node("specification", 23).since(20),
                field("enumKind", 24, Enum(&dwarf::ENUM_KINDS)).absent(u32::MAX as u64).since(21),
                node("bitStride", 25).since(21),
            ]
        },
        SubroutineType = "DISubroutineType" {
            code: 19,
            is_shared: true,
            record: Some(Record { version_bits: 2, ..Record::PLAIN }),
            fields: &[
                flags(1),
                field("cc", 3, Enum(&dwarf::CONVENTIONS)),
                node("types", 2).always_printed(),
            ]
        },
        CompileUnit = "DICompileUnit" {
            code: 20,
            is_for_lines: true,
            is_shared: true,
            record: Some(Record { version_bits: 1, ..Record::PLAIN }),
            fields: &[
                field("language", 1, Language { is_name: false }).always_printed(),
                field("sourceLanguageName", 1, Language { is_name: true }).always_printed().since(22),
                number("sourceLanguageVersion", 22).since(22),
                node("file", 2).always_printed(),
                text("producer", 3),
                boolean("isOptimized", 4).always_printed(),
                text("flags", 5),
                number("runtimeVersion", 6).always_printed(),
                text("splitDebugFilename", 7),
                field("emissionKind", 8, Enum(&dwarf::EMISSION_KINDS)).always_printed(),
                node("enums", 9),
                node("retainedTypes", 10),
                node("globals", 12),
                node("imports", 13),
                node("macros", 15),
                number("dwoId", 14),
                boolean("splitDebugInlining", 16).absent(1),
                boolean("debugInfoForProfiling", 17),
                boolean("gnuPubnames", 18).until(7).hint(),
                field("nameTableKind", 18, Enum(&dwarf::NAME_TABLE_KINDS)).since(8).hint(),
                boolean("rangesBaseAddress", 19).since(11).hint(),
                text("sysroot", 20).since(11),
                text("sdk", 21).since(11),
                field("dialect", 23, Enum(&dwarf::LANGUAGE_DIALECTS)).since(23),
            ]
        },
        Subprogram = "DISubprogram" {
            code: 21,
            is_for_lines: true,
            is_shared: true,
            record: Some(Record { version_bits: 6, version_mask: 4, releases: since(8), ..Record::PLAIN }),
            old_record: Some(Record { version_bits: 2, version_mask: 2, min_length: 19, releases: until(7), ..Record::PLAIN }),
            fields: &[
                text("name", 2).old(2),
                text("linkageName", 3).old(3),
                node("scope", 1).old(1).always_printed(),
                node("file", 4).old(4),
                number("line", 5).old(5),
                node("type", 6).old(6),
                boolean("isLocal", 7).only_old().always_printed(),
                boolean("isDefinition", 8).only_old().absent(1).always_printed(),
                number("scopeLine", 7).old(9),
                node("containingType", 8).old(10),
                field("virtuality", 11, Enum(&dwarf::VIRTUALITIES)).only_old(),
                field("virtualIndex", 10, VirtualIndex).old(12).always_printed(),
                field("thisAdjustment", 16, Signed).old(19),
                flags(11).old(13),
                field("spFlags", 9, Flags(&dwarf::SUBPROGRAM_FLAGS)).always_printed().since(8),
                boolean("isOptimized", 14).only_old().always_printed(),
                node("unit", 12).old(15),
                node("templateParams", 13).old(16),
                node("declaration", 14).old(17),
                node("retainedNodes", 15).old(18),
                node("thrownTypes", 17).old(20),
                node("annotations", 18).since(14),
                text("targetFuncName", 19).since(15),
                boolean("keyInstructions", 20).since(21).hint(),
            ]
        },
        LexicalBlock = "DILexicalBlock" {
            code: 22,
            is_for_lines: true,
            fields: &[
                node("scope", 1).always_printed(),
                node("file", 2),
                number("line", 3),
                number("column", 4),
            ]
        },
        LexicalBlockFile = "DILexicalBlockFile" {
            code: 23,
            is_for_lines: true,
            fields: &[
                node("scope", 1).always_printed(),
                node("file", 2),
                number("discriminator", 3).always_printed(),
            ]
        },
        Namespace = "DINamespace" {
            code: 24,
            is_shared: true,
            record: Some(Record { min_length: 3, max_length: 3, ..Record::PLAIN }),
            fields: &[
                text("name", 2),
                node("scope", 1).always_printed(),
                field("exportSymbols", 0, Bit(1)),
            ]
        },
        TemplateTypeParameter = "DITemplateTypeParameter" {
            code: 25,
            is_shared: true,
            fields: &[
                text("name", 1),
                node("type", 2).always_printed(),
                boolean("defaulted", 3).since(11),
            ]
        },
        TemplateValueParameter = "DITemplateValueParameter" {
            code: 26,
            is_shared: true,
            record: Some(Record { min_length: 6, releases: since(11), ..Record::PLAIN }),
            old_record: Some(Record { releases: until(10), ..Record::PLAIN }),
            fields: &[
                tag(1).old(1).absent(dwarf::DW_TAG_TEMPLATE_VALUE_PARAMETER),
                text("name", 2).old(2),
                node("type", 3).old(3),
                boolean("defaulted", 4).since(11),
                node("value", 5).old(4).always_printed(),
            ]
        },
        GlobalVariable = "DIGlobalVariable" {
            code: 27,
            is_shared: true,
            record: Some(Record { version_bits: 4, version_mask: ALL_BUT_DISTINCT, releases: since(8), ..Record::PLAIN }),
            old_record: Some(Record { version_bits: 2, version_mask: ALL_BUT_DISTINCT, releases: until(7), ..Record::PLAIN }),
            fields: &[
                text("name", 2).old(2),
                text("linkageName", 3).old(3),
                node("scope", 1).old(1).always_printed(),
                node("file", 4).old(4),
                number("line", 5).old(5),
                node("type", 6).old(6),
                boolean("isLocal", 7).old(7).always_printed(),
                boolean("isDefinition", 8).old(8).absent(1).always_printed(),
                node("declaration", 9).old(10),
                node("templateParams", 10).since(8),
                number("align", 11).old(11),
                node("annotations", 12).since(14),
            ]
        },
        LocalVariable = "DILocalVariable" {
            code: 28,
            record: Some(Record { version_bits: 2, ..Record::PLAIN }),
            fields: &[
                text("name", 2),
                number("arg", 6),
                node("scope", 1).always_printed(),
                node("file", 3),
                number("line", 4),
                node("type", 5),
                flags(7),
                number("align", 8),
                node("annotations", 9).since(14),
            ]
        },
        // It has a list of `dwarf::OPERATORS` and their arguments.
        Expression = "DIExpression" {
            code: 29,
            record: None
        },
        ObjCProperty = "DIObjCProperty" {
            code: 30,
            fields: &[
                text("name", 1),
                node("file", 2),
                number("line", 3),
                text("setter", 4),
                text("getter", 5),
                number("attributes", 6),
                node("type", 7),
            ]
        },
        ImportedEntity = "DIImportedEntity" {
            code: 31,
            fields: &[
                tag(1).always_printed(),
                text("name", 5),
                node("scope", 2).always_printed(),
                node("entity", 3),
                node("file", 6),
                number("line", 4),
                node("elements", 7).since(14),
            ]
        },
        Module = "DIModule" {
            code: 32,
            is_shared: true,
            record: Some(Record { min_length: 8, releases: since(11), ..Record::PLAIN }),
            old_record: Some(Record { releases: until(10), ..Record::PLAIN }),
            fields: &[
                node("scope", 2).old(1).always_printed(),
                text("name", 3).old(2).always_printed(),
                text("configMacros", 4).old(3),
                text("includePath", 5).old(4),
                text("isysroot", 5).only_old().until(9),
                text("sysroot", 5).only_old().since(10).until(10),
                text("apinotes", 6).since(11),
                node("file", 1).since(11),
                number("line", 7).since(11),
                boolean("isDecl", 8).since(12),
            ]
        },
        Macro = "DIMacro" {
            code: 33,
            fields: &[
                field("type", 1, Enum(&dwarf::MACROS)).always_printed(),
                number("line", 2),
                text("name", 3).always_printed(),
                text("value", 4),
            ]
        },
        MacroFile = "DIMacroFile" {
            code: 34,
            fields: &[
                field("type", 1, Enum(&dwarf::MACROS)).absent(dwarf::DW_MACINFO_START_FILE),
                number("line", 2),
                node("file", 3).always_printed(),
                node("nodes", 4),
            ]
        },
        GlobalVariableExpression = "DIGlobalVariableExpression" {
            code: 37,
            is_shared: true,
            fields: &[
                node("var", 1).always_printed(),
                node("expr", 2).always_printed(),
            ]
        },
        Label = "DILabel" {
            code: 40,
            fields: &[
                node("scope", 1).always_printed(),
                text("name", 2).always_printed(),
                node("file", 3).always_printed(),
                number("line", 4).always_printed(),
                number("column", 5).since(21),
                field("isArtificial", 0, Bit(1)).since(21),
                number("coroSuspendIdx", 6).absent(u64::MAX).since(21),
            ]
        },
        StringType = "DIStringType" {
            code: 41,
            releases: since(12),
            is_shared: true,
            record: Some(Record { min_length: 9, releases: since(14), ..Record::PLAIN }),
            old_record: Some(Record { releases: until(13), ..Record::PLAIN }),
            fields: &[
                tag(1).old(1).absent(dwarf::DW_TAG_STRING_TYPE),
                text("name", 2).old(2),
                node("stringLength", 3).old(3),
                node("stringLengthExpression", 4).old(4),
                node("stringLocationExpression", 5).since(14),
                size("size", 6, 1).old(5),
                number("align", 7).old(6),
                encoding(8).old(7),
            ]
        },
        CommonBlock = "DICommonBlock" {
            code: 44,
            releases: since(9),
            fields: &[
                node("scope", 1).always_printed(),
                node("declaration", 2).always_printed(),
                text("name", 3),
                node("file", 4),
                number("line", 5),
            ]
        },
        GenericSubrange = "DIGenericSubrange" {
            code: 45,
            releases: since(12),
            fields: &[
                field("count", 1, ExpressionBound),
                field("lowerBound", 2, ExpressionBound),
                field("upperBound", 3, ExpressionBound),
                field("stride", 4, ExpressionBound),
            ]
        },
        // It has a list of values.
        ArgList = "DIArgList" {
            code: 46,
            releases: since(13),
            record: None
        },
        AssignId = "DIAssignID" {
            code: 47,
            releases: since(16),
            record: Some(Record { version_bits: 1, ..Record::PLAIN })
        },
        SubrangeType = "DISubrangeType" {
            code: 48,
            releases: since(21),
            is_shared: true,
            fields: &[
                text("name", 1),
                node("scope", 4),
                node("file", 2),
                number("line", 3),
                size("size", 5, 1),
                number("align", 6),
                flags(7),
                node("baseType", 8).always_printed(),
                node("lowerBound", 9),
                node("upperBound", 10),
                node("stride", 11),
                node("bias", 12),
            ]
        },
        FixedPointType = "DIFixedPointType" {
            code: 49,
            releases: since(21),
            is_shared: true,
            fields: &[
                tag(1).absent(dwarf::DW_TAG_BASE_TYPE),
                text("name", 2),
                size("size", 3, 1),
                number("align", 4),
                encoding(5),
                flags(6),
                field("kind", 7, Enum(&dwarf::FIXED_POINT_KINDS)).always_printed(),
                field("factor", 8, Signed),
                irregular("numerator", Signed),
                irregular("denominator", Signed),
            ]
        },
    }
}
