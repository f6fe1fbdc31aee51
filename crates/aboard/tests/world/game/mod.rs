//! What a game drives and asks.
