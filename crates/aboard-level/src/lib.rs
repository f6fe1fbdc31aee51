//! Levels, glTF and saves for aboard.
