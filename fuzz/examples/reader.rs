#![no_main]

#[allow(dead_code, reason = "each target runs one of the checks")]
#[path = "../../tests/properties/checks.rs"]
mod checks;

libfuzzer_sys::fuzz_target!(|text: &[u8]| checks::reader(text));
