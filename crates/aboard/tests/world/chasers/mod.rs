//! Spawners and chasers.
