//! The enumerators of debug info: DWARF's and LLVM's own.

use super::Releases;

/// A name, its number, and the releases that know it by that name.
pub struct Enumerator {
    pub name: &'static str,
    pub number: u64,
    pub releases: Releases,
    /// Whether it only steers LLVM, and tells a debugger nothing about the program.
    pub is_hint: bool,
}

/// The enumerators of one kind of field. Each name follows the prefix.
pub struct Enumeration {
    pub prefix: &'static str,
    pub rows: &'static [Enumerator],
}

impl Enumeration {
    pub fn name_of(&self, number: u64, release: u8) -> Option<String> {
        let row = self
            .rows
            .iter()
            .find(|row| row.number == number && row.releases.contains(release))?;
        Some(format!("{}{}", self.prefix, row.name))
    }

    /// The names of some flags, joined by bars. Bits that have no name follow as a number.
    pub fn flag_names(&self, mut bits: u64, release: u8) -> Option<String> {
        let mut names = Vec::new();
        for row in self
            .rows
            .iter()
            .filter(|row| row.number != 0 && row.releases.contains(release))
        {
            let field = FLAG_FIELDS
                .into_iter()
                .find(|field| self.prefix == FLAGS.prefix && row.number & !field == 0);
            if bits & field.unwrap_or(row.number) == row.number {
                names.push(format!("{}{}", self.prefix, row.name));
                bits &= !row.number;
            }
        }
        if bits != 0 && !names.is_empty() {
            names.push(bits.to_string());
        }
        (!names.is_empty()).then(|| names.join(" | "))
    }

    pub fn find(&self, word: &[u8]) -> Option<&'static Enumerator> {
        let name = word.strip_prefix(self.prefix.as_bytes())?;
        self.rows.iter().find(|row| row.name.as_bytes() == name)
    }
}

impl Enumerator {
    const fn hint(self) -> Self {
        Self { is_hint: true, ..self }
    }
}

/// An enumerator that all releases have.
const fn old(number: u64, name: &'static str) -> Enumerator {
    Enumerator {
        name,
        number,
        releases: Releases::ALL,
        is_hint: false,
    }
}

const fn from(first: u8, number: u64, name: &'static str) -> Enumerator {
    Enumerator {
        releases: Releases::since(first),
        ..old(number, name)
    }
}

const fn until(last: u8, number: u64, name: &'static str) -> Enumerator {
    Enumerator {
        releases: Releases::until(last),
        ..old(number, name)
    }
}

/// Every enumeration whose names have a prefix of their own.
pub const ALL: [&Enumeration; 10] = [
    &TAGS,
    &ENCODINGS,
    &LANGUAGES,
    &LANGUAGE_NAMES,
    &CONVENTIONS,
    &OPERATORS,
    &FLAGS,
    &SUBPROGRAM_FLAGS,
    &VIRTUALITIES,
    &CHECKSUMS,
];

/// How many numbers follow an operator in a `DIExpression`.
pub fn operator_arguments(operator: u64) -> usize {
    match operator {
        0x92 | 0x1000 | 0x1001 | 0x1006 | 0x1007 => 2,
        0x10 | 0x11 | 0x23 | 0x70..=0x8f | 0x90 | 0x94 | 0x1002 | 0x1003 | 0x1005 => 1,
        _ => 0,
    }
}

/// The operator whose second argument is an encoding.
pub const DW_OP_LLVM_CONVERT: u64 = 0x1001;
pub const DW_OP_CONSTS: u64 = 0x11;
pub const DW_ATE_SIGNED_FIXED: u64 = 0xd;
pub const DW_TAG_BASE_TYPE: u64 = 0x24;
pub const DW_TAG_STRING_TYPE: u64 = 0x12;
pub const DW_TAG_TEMPLATE_VALUE_PARAMETER: u64 = 0x30;
pub const DW_MACINFO_START_FILE: u64 = 3;
/// The kind of a `DIFixedPointType` that has a numerator and a denominator.
pub const FIXED_POINT_RATIONAL: u64 = 2;

/// The flags that are small numbers in several bits: access, and inheritance.
const FLAG_FIELDS: [u64; 2] = [0x3, 0x3 << 16];

#[rustfmt::skip]
pub const TAGS: Enumeration = Enumeration { prefix: "DW_TAG_", rows: &[
    old(0x0, "null"), old(0x1, "array_type"), old(0x2, "class_type"), old(0x3, "entry_point"),
    old(0x4, "enumeration_type"), old(0x5, "formal_parameter"), old(0x8, "imported_declaration"), old(0xa, "label"),
    old(0xb, "lexical_block"), old(0xd, "member"), old(0xf, "pointer_type"), old(0x10, "reference_type"),
    old(0x11, "compile_unit"), old(0x12, "string_type"), old(0x13, "structure_type"), old(0x15, "subroutine_type"),
    old(0x16, "typedef"), old(0x17, "union_type"), old(0x18, "unspecified_parameters"), old(0x19, "variant"),
    old(0x1a, "common_block"), old(0x1b, "common_inclusion"), old(0x1c, "inheritance"),
    old(0x1d, "inlined_subroutine"), old(0x1e, "module"), old(0x1f, "ptr_to_member_type"), old(0x20, "set_type"),
    old(0x21, "subrange_type"), old(0x22, "with_stmt"), old(0x23, "access_declaration"), old(0x24, "base_type"),
    old(0x25, "catch_block"), old(0x26, "const_type"), old(0x27, "constant"), old(0x28, "enumerator"),
    old(0x29, "file_type"), old(0x2a, "friend"), old(0x2b, "namelist"), old(0x2c, "namelist_item"),
    old(0x2d, "packed_type"), old(0x2e, "subprogram"), old(0x2f, "template_type_parameter"),
    old(0x30, "template_value_parameter"), old(0x31, "thrown_type"), old(0x32, "try_block"), old(0x33, "variant_part"),
    old(0x34, "variable"), old(0x35, "volatile_type"), old(0x36, "dwarf_procedure"), old(0x37, "restrict_type"),
    old(0x38, "interface_type"), old(0x39, "namespace"), old(0x3a, "imported_module"), old(0x3b, "unspecified_type"),
    old(0x3c, "partial_unit"), old(0x3d, "imported_unit"), old(0x3f, "condition"), old(0x40, "shared_type"),
    old(0x41, "type_unit"), old(0x42, "rvalue_reference_type"), old(0x43, "template_alias"), old(0x44, "coarray_type"),
    old(0x45, "generic_subrange"), old(0x46, "dynamic_type"), old(0x47, "atomic_type"), old(0x48, "call_site"),
    old(0x49, "call_site_parameter"), old(0x4a, "skeleton_unit"), old(0x4b, "immutable_type"),
    old(0x4081, "MIPS_loop"), old(0x4101, "format_label"), old(0x4102, "function_template"),
    old(0x4103, "class_template"), from(13, 0x4104, "GNU_BINCL"), from(13, 0x4105, "GNU_EINCL"),
    old(0x4106, "GNU_template_template_param"), old(0x4107, "GNU_template_parameter_pack"),
    old(0x4108, "GNU_formal_parameter_pack"), old(0x4109, "GNU_call_site"), old(0x410a, "GNU_call_site_parameter"),
    old(0x4200, "APPLE_property"), from(13, 0x4201, "SUN_function_template"), from(13, 0x4202, "SUN_class_template"),
    from(13, 0x4203, "SUN_struct_template"), from(13, 0x4204, "SUN_union_template"),
    from(13, 0x4205, "SUN_indirect_inheritance"), from(13, 0x4206, "SUN_codeflags"),
    from(13, 0x4207, "SUN_memop_info"), from(13, 0x4208, "SUN_omp_child_func"),
    from(13, 0x4209, "SUN_rtti_descriptor"), from(13, 0x420a, "SUN_dtor_info"), from(13, 0x420b, "SUN_dtor"),
    from(13, 0x420c, "SUN_f90_interface"), from(13, 0x420d, "SUN_fortran_vax_structure"), from(13, 0x42ff, "SUN_hi"),
    from(16, 0x4300, "LLVM_ptrauth_type"), from(13, 0x5101, "ALTIUM_circ_type"),
    from(13, 0x5102, "ALTIUM_mwa_circ_type"), from(13, 0x5103, "ALTIUM_rev_carry_type"),
    from(13, 0x5111, "ALTIUM_rom"), from(14, 0x6000, "LLVM_annotation"), from(13, 0x8004, "GHS_namespace"),
    from(13, 0x8005, "GHS_using_namespace"), from(13, 0x8006, "GHS_using_declaration"),
    from(13, 0x8007, "GHS_template_templ_param"), from(13, 0x8765, "UPC_shared_type"),
    from(13, 0x8766, "UPC_strict_type"), from(13, 0x8767, "UPC_relaxed"), from(13, 0xa000, "PGI_kanji_type"),
    from(13, 0xa020, "PGI_interface_block"), old(0xb000, "BORLAND_property"), old(0xb001, "BORLAND_Delphi_string"),
    old(0xb002, "BORLAND_Delphi_dynamic_array"), old(0xb003, "BORLAND_Delphi_set"),
    old(0xb004, "BORLAND_Delphi_variant"),
] };

#[rustfmt::skip]
pub const ENCODINGS: Enumeration = Enumeration { prefix: "DW_ATE_", rows: &[
    old(0x1, "address"), old(0x2, "boolean"), old(0x3, "complex_float"), old(0x4, "float"), old(0x5, "signed"),
    old(0x6, "signed_char"), old(0x7, "unsigned"), old(0x8, "unsigned_char"), old(0x9, "imaginary_float"),
    old(0xa, "packed_decimal"), old(0xb, "numeric_string"), old(0xc, "edited"), old(0xd, "signed_fixed"),
    old(0xe, "unsigned_fixed"), old(0xf, "decimal_float"), old(0x10, "UTF"), old(0x11, "UCS"), old(0x12, "ASCII"),
    from(13, 0x81, "HP_complex_float"), from(13, 0x82, "HP_float128"), from(13, 0x83, "HP_complex_float128"),
    from(13, 0x84, "HP_floathpintel"), from(13, 0x85, "HP_imaginary_float90"), from(13, 0x86, "HP_imaginary_float128"),
] };

#[rustfmt::skip]
pub const LANGUAGES: Enumeration = Enumeration { prefix: "DW_LANG_", rows: &[
    old(0x1, "C89"), old(0x2, "C"), old(0x3, "Ada83"), old(0x4, "C_plus_plus"), old(0x5, "Cobol74"),
    old(0x6, "Cobol85"), old(0x7, "Fortran77"), old(0x8, "Fortran90"), old(0x9, "Pascal83"), old(0xa, "Modula2"),
    old(0xb, "Java"), old(0xc, "C99"), old(0xd, "Ada95"), old(0xe, "Fortran95"), old(0xf, "PLI"), old(0x10, "ObjC"),
    old(0x11, "ObjC_plus_plus"), old(0x12, "UPC"), old(0x13, "D"), old(0x14, "Python"), old(0x15, "OpenCL"),
    old(0x16, "Go"), old(0x17, "Modula3"), old(0x18, "Haskell"), old(0x19, "C_plus_plus_03"),
    old(0x1a, "C_plus_plus_11"), old(0x1b, "OCaml"), old(0x1c, "Rust"), old(0x1d, "C11"), old(0x1e, "Swift"),
    old(0x1f, "Julia"), old(0x20, "Dylan"), old(0x21, "C_plus_plus_14"), old(0x22, "Fortran03"),
    old(0x23, "Fortran08"), old(0x24, "RenderScript"), old(0x25, "BLISS"), from(16, 0x26, "Kotlin"),
    from(16, 0x27, "Zig"), from(16, 0x28, "Crystal"), from(16, 0x2a, "C_plus_plus_17"),
    from(16, 0x2b, "C_plus_plus_20"), from(16, 0x2c, "C17"), from(16, 0x2d, "Fortran18"), from(16, 0x2e, "Ada2005"),
    from(16, 0x2f, "Ada2012"), from(19, 0x30, "HIP"), from(19, 0x31, "Assembly"), from(19, 0x32, "C_sharp"),
    from(17, 0x33, "Mojo"), from(19, 0x34, "GLSL"), from(19, 0x35, "GLSL_ES"), from(19, 0x36, "HLSL"),
    from(19, 0x37, "OpenCL_CPP"), from(19, 0x38, "CPP_for_OpenCL"), from(19, 0x39, "SYCL"), from(20, 0x3d, "Metal"),
    from(19, 0x40, "Ruby"), from(19, 0x41, "Move"), from(19, 0x42, "Hylo"), old(0x8001, "Mips_Assembler"),
    old(0x8e57, "GOOGLE_RenderScript"), old(0xb000, "BORLAND_Delphi"),
] };

#[rustfmt::skip]
pub const LANGUAGE_NAMES: Enumeration = Enumeration { prefix: "DW_LNAME_", rows: &[
    from(22, 0x1, "Ada"), from(22, 0x2, "BLISS"), from(22, 0x3, "C"), from(22, 0x4, "C_plus_plus"),
    from(22, 0x5, "Cobol"), from(22, 0x6, "Crystal"), from(22, 0x7, "D"), from(22, 0x8, "Dylan"),
    from(22, 0x9, "Fortran"), from(22, 0xa, "Go"), from(22, 0xb, "Haskell"), from(22, 0xc, "Java"),
    from(22, 0xd, "Julia"), from(22, 0xe, "Kotlin"), from(22, 0xf, "Modula2"), from(22, 0x10, "Modula3"),
    from(22, 0x11, "ObjC"), from(22, 0x12, "ObjC_plus_plus"), from(22, 0x13, "OCaml"), from(22, 0x14, "OpenCL_C"),
    from(22, 0x15, "Pascal"), from(22, 0x16, "PLI"), from(22, 0x17, "Python"), from(22, 0x18, "RenderScript"),
    from(22, 0x19, "Rust"), from(22, 0x1a, "Swift"), from(22, 0x1b, "UPC"), from(22, 0x1c, "Zig"),
    from(22, 0x1d, "Assembly"), from(22, 0x1e, "C_sharp"), from(22, 0x1f, "Mojo"), from(22, 0x20, "GLSL"),
    from(22, 0x21, "GLSL_ES"), from(22, 0x22, "HLSL"), from(22, 0x23, "OpenCL_CPP"), from(22, 0x24, "CPP_for_OpenCL"),
    from(22, 0x25, "SYCL"), from(22, 0x26, "Ruby"), from(22, 0x27, "Move"), from(22, 0x28, "Hylo"),
    from(22, 0x2c, "Metal"),
] };

#[rustfmt::skip]
pub const LANGUAGE_DIALECTS: Enumeration = Enumeration { prefix: "DW_LLVM_LANG_DIALECT_", rows: &[
    from(23, 0x1, "simt"), from(23, 0x2, "tile"),
] };

#[rustfmt::skip]
pub const CONVENTIONS: Enumeration = Enumeration { prefix: "DW_CC_", rows: &[
    old(0x1, "normal"), old(0x2, "program"), old(0x3, "nocall"), old(0x4, "pass_by_reference"),
    old(0x5, "pass_by_value"), old(0x40, "GNU_renesas_sh"), old(0x41, "GNU_borland_fastcall_i386"),
    old(0xb0, "BORLAND_safecall"), old(0xb1, "BORLAND_stdcall"), old(0xb2, "BORLAND_pascal"),
    old(0xb3, "BORLAND_msfastcall"), old(0xb4, "BORLAND_msreturn"), old(0xb5, "BORLAND_thiscall"),
    old(0xb6, "BORLAND_fastcall"), old(0xc0, "LLVM_vectorcall"), old(0xc1, "LLVM_Win64"), old(0xc2, "LLVM_X86_64SysV"),
    old(0xc3, "LLVM_AAPCS"), old(0xc4, "LLVM_AAPCS_VFP"), old(0xc5, "LLVM_IntelOclBicc"),
    old(0xc6, "LLVM_SpirFunction"), from(21, 0xc7, "LLVM_DeviceKernel"), old(0xc8, "LLVM_Swift"),
    old(0xc9, "LLVM_PreserveMost"), old(0xca, "LLVM_PreserveAll"), old(0xcb, "LLVM_X86RegCall"),
    from(18, 0xcc, "LLVM_M68kRTD"), from(19, 0xcd, "LLVM_PreserveNone"), from(19, 0xce, "LLVM_RISCVVectorCall"),
    from(19, 0xcf, "LLVM_SwiftTail"), from(21, 0xd0, "LLVM_RISCVVLSCall"), old(0xff, "GDB_IBM_OpenCL"),
    until(20, 0xc7, "LLVM_OpenCLKernel"),
] };

/// An operator counts from the first release whose verifier takes it.
#[rustfmt::skip]
pub const OPERATORS: Enumeration = Enumeration { prefix: "DW_OP_", rows: &[
    old(0x3, "addr"), old(0x6, "deref"), old(0x8, "const1u"), old(0x9, "const1s"), old(0xa, "const2u"),
    old(0xb, "const2s"), old(0xc, "const4u"), old(0xd, "const4s"), old(0xe, "const8u"), old(0xf, "const8s"),
    old(0x10, "constu"), from(12, 0x11, "consts"), old(0x12, "dup"), old(0x13, "drop"), from(12, 0x14, "over"),
    old(0x15, "pick"), old(0x16, "swap"), from(22, 0x17, "rot"), old(0x18, "xderef"), from(22, 0x19, "abs"),
    old(0x1a, "and"), old(0x1b, "div"), old(0x1c, "minus"), old(0x1d, "mod"), old(0x1e, "mul"), from(22, 0x1f, "neg"),
    old(0x20, "not"), old(0x21, "or"), old(0x22, "plus"), old(0x23, "plus_uconst"), old(0x24, "shl"), old(0x25, "shr"),
    old(0x26, "shra"), old(0x27, "xor"), old(0x28, "bra"), from(17, 0x29, "eq"), from(17, 0x2a, "ge"),
    from(17, 0x2b, "gt"), from(17, 0x2c, "le"), from(17, 0x2d, "lt"), from(17, 0x2e, "ne"), old(0x2f, "skip"),
    old(0x30, "lit0"), old(0x31, "lit1"), old(0x32, "lit2"), old(0x33, "lit3"), old(0x34, "lit4"), old(0x35, "lit5"),
    old(0x36, "lit6"), old(0x37, "lit7"), old(0x38, "lit8"), old(0x39, "lit9"), old(0x3a, "lit10"), old(0x3b, "lit11"),
    old(0x3c, "lit12"), old(0x3d, "lit13"), old(0x3e, "lit14"), old(0x3f, "lit15"), old(0x40, "lit16"),
    old(0x41, "lit17"), old(0x42, "lit18"), old(0x43, "lit19"), old(0x44, "lit20"), old(0x45, "lit21"),
    old(0x46, "lit22"), old(0x47, "lit23"), old(0x48, "lit24"), old(0x49, "lit25"), old(0x4a, "lit26"),
    old(0x4b, "lit27"), old(0x4c, "lit28"), old(0x4d, "lit29"), old(0x4e, "lit30"), old(0x4f, "lit31"),
    from(10, 0x50, "reg0"), from(10, 0x51, "reg1"), from(10, 0x52, "reg2"), from(10, 0x53, "reg3"),
    from(10, 0x54, "reg4"), from(10, 0x55, "reg5"), from(10, 0x56, "reg6"), from(10, 0x57, "reg7"),
    from(10, 0x58, "reg8"), from(10, 0x59, "reg9"), from(10, 0x5a, "reg10"), from(10, 0x5b, "reg11"),
    from(10, 0x5c, "reg12"), from(10, 0x5d, "reg13"), from(10, 0x5e, "reg14"), from(10, 0x5f, "reg15"),
    from(10, 0x60, "reg16"), from(10, 0x61, "reg17"), from(10, 0x62, "reg18"), from(10, 0x63, "reg19"),
    from(10, 0x64, "reg20"), from(10, 0x65, "reg21"), from(10, 0x66, "reg22"), from(10, 0x67, "reg23"),
    from(10, 0x68, "reg24"), from(10, 0x69, "reg25"), from(10, 0x6a, "reg26"), from(10, 0x6b, "reg27"),
    from(10, 0x6c, "reg28"), from(10, 0x6d, "reg29"), from(10, 0x6e, "reg30"), from(10, 0x6f, "reg31"),
    from(10, 0x70, "breg0"), from(10, 0x71, "breg1"), from(10, 0x72, "breg2"), from(10, 0x73, "breg3"),
    from(10, 0x74, "breg4"), from(10, 0x75, "breg5"), from(10, 0x76, "breg6"), from(10, 0x77, "breg7"),
    from(10, 0x78, "breg8"), from(10, 0x79, "breg9"), from(10, 0x7a, "breg10"), from(10, 0x7b, "breg11"),
    from(10, 0x7c, "breg12"), from(10, 0x7d, "breg13"), from(10, 0x7e, "breg14"), from(10, 0x7f, "breg15"),
    from(10, 0x80, "breg16"), from(10, 0x81, "breg17"), from(10, 0x82, "breg18"), from(10, 0x83, "breg19"),
    from(10, 0x84, "breg20"), from(10, 0x85, "breg21"), from(10, 0x86, "breg22"), from(10, 0x87, "breg23"),
    from(10, 0x88, "breg24"), from(10, 0x89, "breg25"), from(10, 0x8a, "breg26"), from(10, 0x8b, "breg27"),
    from(10, 0x8c, "breg28"), from(10, 0x8d, "breg29"), from(10, 0x8e, "breg30"), from(10, 0x8f, "breg31"),
    from(10, 0x90, "regx"), old(0x91, "fbreg"), from(10, 0x92, "bregx"), old(0x93, "piece"),
    from(9, 0x94, "deref_size"), old(0x95, "xderef_size"), old(0x96, "nop"), from(11, 0x97, "push_object_address"),
    old(0x98, "call2"), old(0x99, "call4"), old(0x9a, "call_ref"), old(0x9b, "form_tls_address"),
    old(0x9c, "call_frame_cfa"), old(0x9d, "bit_piece"), old(0x9e, "implicit_value"), old(0x9f, "stack_value"),
    old(0xa0, "implicit_pointer"), old(0xa1, "addrx"), old(0xa2, "constx"), old(0xa3, "entry_value"),
    old(0xa4, "const_type"), old(0xa5, "regval_type"), old(0xa6, "deref_type"), old(0xa7, "xderef_type"),
    old(0xa8, "convert"), old(0xa9, "reinterpret"), old(0x1000, "LLVM_fragment"), from(9, 0x1001, "LLVM_convert"),
    from(9, 0x1002, "LLVM_tag_offset"), from(10, 0x1003, "LLVM_entry_value"),
    from(12, 0x1004, "LLVM_implicit_pointer"), from(13, 0x1005, "LLVM_arg"),
    from(19, 0x1006, "LLVM_extract_bits_sext"), from(19, 0x1007, "LLVM_extract_bits_zext"),
] };

/// In the order that they are printed.
#[rustfmt::skip]
pub const FLAGS: Enumeration = Enumeration { prefix: "DIFlag", rows: &[
    old(0x1, "Private"), old(0x2, "Protected"), old(0x3, "Public"),
    old(0x10000, "SingleInheritance"), old(0x20000, "MultipleInheritance"), old(0x30000, "VirtualInheritance"),
    old(0x24, "IndirectVirtualBase"), old(0x4, "FwdDecl"), old(0x8, "AppleBlock"), until(9, 0x10, "BlockByrefStruct"),
    from(10, 0x10, "ReservedBit4"), old(0x20, "Virtual"), old(0x40, "Artificial"), old(0x80, "Explicit"),
    old(0x100, "Prototyped"), old(0x200, "ObjcClassComplete"), old(0x400, "ObjectPointer"), old(0x800, "Vector"),
    old(0x1000, "StaticMember"), old(0x2000, "LValueReference"), old(0x4000, "RValueReference"),
    until(9, 0x8000, "Reserved"), from(10, 0x8000, "ExportSymbols"), old(0x40000, "IntroducedVirtual"),
    old(0x80000, "BitField"), old(0x100000, "NoReturn"), until(8, 0x200000, "MainSubprogram"),
    old(0x400000, "TypePassByValue"), old(0x800000, "TypePassByReference"), until(7, 0x1000000, "FixedEnum"),
    from(8, 0x1000000, "EnumClass"), old(0x2000000, "Thunk"), until(8, 0x4000000, "Trivial").hint(),
    from(9, 0x4000000, "NonTrivial"), from(8, 0x8000000, "BigEndian"), from(8, 0x10000000, "LittleEndian"),
    from(8, 0x20000000, "AllCallsDescribed").hint(), from(22, 0x40000000, "NameIsSimplified"),
] };

#[rustfmt::skip]
pub const SUBPROGRAM_FLAGS: Enumeration = Enumeration { prefix: "DISPFlag", rows: &[
    from(8, 0x1, "Virtual"), from(8, 0x2, "PureVirtual"), from(8, 0x4, "LocalToUnit"),
    from(8, 0x8, "Definition"), from(8, 0x10, "Optimized"), from(9, 0x20, "Pure"), from(9, 0x40, "Elemental"),
    from(9, 0x80, "Recursive"), from(9, 0x100, "MainSubprogram"), from(10, 0x200, "Deleted"),
    from(10, 0x800, "ObjCDirect"),
] };

#[rustfmt::skip]
pub const VIRTUALITIES: Enumeration = Enumeration { prefix: "DW_VIRTUALITY_", rows: &[
    old(0x0, "none"), old(0x1, "virtual"), old(0x2, "pure_virtual"),
] };

#[rustfmt::skip]
pub const CHECKSUMS: Enumeration = Enumeration { prefix: "CSK_", rows: &[
    old(0x1, "MD5"), old(0x2, "SHA1"), from(11, 0x3, "SHA256"),
] };

#[rustfmt::skip]
pub const MACROS: Enumeration = Enumeration { prefix: "DW_MACINFO_", rows: &[
    old(0x1, "define"), old(0x2, "undef"), old(0x3, "start_file"), old(0x4, "end_file"), old(0xff, "vendor_ext"),
] };

#[rustfmt::skip]
pub const ENUM_KINDS: Enumeration = Enumeration { prefix: "DW_APPLE_ENUM_KIND_", rows: &[
    old(0x0, "Closed"), old(0x1, "Open"),
] };

#[rustfmt::skip]
pub const EMISSION_KINDS: Enumeration = Enumeration { prefix: "", rows: &[
    old(0x0, "NoDebug"), old(0x1, "FullDebug"), old(0x2, "LineTablesOnly"), from(8, 0x3, "DebugDirectivesOnly"),
] };

#[rustfmt::skip]
pub const NAME_TABLE_KINDS: Enumeration = Enumeration { prefix: "", rows: &[
    old(0x0, "Default"), old(0x1, "GNU"), old(0x2, "None"), from(17, 0x3, "Apple"),
] };

#[rustfmt::skip]
pub const FIXED_POINT_KINDS: Enumeration = Enumeration { prefix: "", rows: &[
    old(0x0, "Binary"), old(0x1, "Decimal"), old(0x2, "Rational"),
] };
