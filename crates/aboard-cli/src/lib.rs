//! The aboard command.
