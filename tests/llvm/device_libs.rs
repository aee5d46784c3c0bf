//! Links with the vendors' device libraries.
