//! Bitcode in and out.
