//! Characters: settings and input go in, a new state comes out.

mod attachments;
mod built_in;
mod controls;
mod custom;
mod definition;
mod input;
mod moves;
mod node;
mod parameters;
mod query;
mod separation;
mod settings;
mod states;
mod system;
mod tick;

pub(crate) use self::built_in::mantle::Mantling;
pub(crate) use self::built_in::swim::DEEP as SWIMMING_DEPTH;
pub use self::controls::Aim;
pub(crate) use self::controls::Controls;
pub use self::custom::CustomState;
pub use self::definition::Character;
pub use self::input::{Buttons, Input, Space};
pub(crate) use self::moves::{ActiveEffect, CapsuleSize, Extras, MoveSlot, decode_state, encode_state};
pub use self::moves::{Anchor, Effect, Flow, Move, Moves, PlacedVolume, Step, StepHit};
pub use self::node::State;
pub(crate) use self::node::{CharacterData, CharacterNode, Characters, Grip, Mode, Timers};
pub use self::parameters::{Parameter, ParameterWrite};
pub use self::settings::{CharacterSettings, Facing};
pub(crate) use self::system::CharacterSystem;
pub(crate) use self::tick::step;
