//! The procedural macros of parsegen: a thin shell over `parsegen-core`.
