//! Poses and rotations for aboard.
