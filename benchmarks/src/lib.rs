//! aboard side by side with its peers.
