//! Folding and inlining.
