//! The frame tree.
