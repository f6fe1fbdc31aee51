//! The Bevy plugin for aboard.
