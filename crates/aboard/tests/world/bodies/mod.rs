//! Rigid bodies and ships.
