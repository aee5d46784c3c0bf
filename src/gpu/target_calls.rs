//! The functions that the optimizer and the back end of a processor with a C runtime may call from any code.
//!
//! A pattern that ends in `*` stands for every name that starts so.

use crate::ir::{Architecture, System, Triple};

/// What loops and runs of loads and stores become, and what a loop's closed form needs. No instruction foretells these.
const IDIOMS: &[&str] = &["memset", "memcpy", "memmove", "memcmp", "bcmp", "strlen", "wcslen"];
const CLOSED_FORMS: &[&str] = &[
    "__mulsi3",
    "__muldi3",
    "__multi3",
    "__udivsi3",
    "__udivdi3",
    "__umodsi3",
    "__umoddi3",
];
const BIT_COUNTS: &[&str] = &[
    "__popcountsi2",
    "__popcountdi2",
    "__clzsi2",
    "__clzdi2",
    "__ctzsi2",
    "__ctzdi2",
];

/// What exceptions, thread-local variables, destructors and large frames are lowered to.
const SUPPORT: &[&str] = &[
    "_Unwind_Resume",
    "_Unwind_SjLj_Register",
    "_Unwind_SjLj_Resume",
    "_Unwind_SjLj_Unregister",
    "__tls_get_addr",
    "___tls_get_addr",
    "__tls_get_offset",
    "__emutls_get_address",
    "__cxa_atexit",
    "__morestack",
    "__clear_cache",
];

/// What a function that has a loop, or that copies or fills memory piece by piece, may come to call.
pub fn of_idioms() -> Vec<&'static str> {
    [IDIOMS, CLOSED_FORMS, BIT_COUNTS].concat()
}

/// What any function of a target may come to call.
pub fn of_target(triple: &Triple) -> Vec<&'static str> {
    let of_architecture: &[&str] = match triple.architecture {
        Architecture::Unstated => return Vec::new(),
        Architecture::Arm => &[
            "__aeabi_*",
            "__gnu_*",
            "__sync_*",
            "__rt_*",
            "__cxa_end_cleanup",
            "abort",
        ],
        Architecture::AArch64 => &["__aarch64_*", "__arm_*"],
        Architecture::RiscV => &["__riscv_*", "__sync_*"],
        Architecture::PowerPc => &[
            "__gcc_q*",
            "_savegpr*",
            "_restgpr*",
            "__addkf3",
            "__subkf3",
            "__mulkf3",
            "__divkf3",
        ],
        Architecture::Hexagon => &["__hexagon_*", "__save_r*", "__restore_r*", "abort"],
        Architecture::Msp430 => &["__mspabi_*", "abort"],
        Architecture::Avr => &["__divmod*", "__udivmod*", "__mul*", "__do_*", "__tablejump*", "abort"],
        Architecture::X86 => &[],
        _ => &["__sync_*", "__mips16_*", "_Q_*", "_Qp_*", "abort"],
    };
    let of_system: &[&str] = match triple.system {
        Some(System::Windows) => &[
            "__chkstk",
            "_chkstk",
            "___chkstk_ms",
            "_alloca",
            "_all*",
            "_aull*",
            "_fltused",
            "_tls_index",
            "__security_*",
        ],
        Some(System::Darwin) => &[
            "memset_pattern*",
            "bzero",
            "__bzero",
            "__sincos*",
            "__exp10*",
            "__chkstk_darwin",
        ],
        _ => &[],
    };
    [SUPPORT, of_architecture, of_system].concat()
}
