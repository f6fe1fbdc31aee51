//! Crates and grips.
