//! The Godot extension. `nodes` has the classes that a game sees, and `simulation` keeps them in step with the core.

mod convert;
mod editor;
mod error;
mod nodes;
mod simulation;

use godot::prelude::*;

struct Aboard;

#[allow(unsafe_code, reason = "Godot's entry point can be declared in no other way")]
mod entry {
    use super::{Aboard, ExtensionLibrary, gdextension};

    #[gdextension]
    unsafe impl ExtensionLibrary for Aboard {}
}
