//! Conversions between releases.
