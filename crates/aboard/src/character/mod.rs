//! Characters: settings and input go in, a new state comes out.

mod controls;
mod custom;
mod definition;
mod input;
mod node;
mod parameters;
mod query;
mod separation;
mod settings;
mod states;
mod step;
mod system;

pub(crate) use self::controls::Controls;
pub use self::custom::CustomState;
pub use self::definition::Character;
pub use self::input::{Input, Space};
pub use self::node::State;
pub(crate) use self::node::{CharacterData, CharacterNode, Characters, Grip, Mode};
pub use self::parameters::{Parameter, ParameterWrite};
pub use self::settings::{CharacterSettings, Facing};
pub(crate) use self::states::SWIMMING_DEPTH;
pub(crate) use self::step::step;
pub(crate) use self::system::CharacterSystem;
