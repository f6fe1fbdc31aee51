//! Characters in worlds that move.
