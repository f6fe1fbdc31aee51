//! A playable tour of aboard.
