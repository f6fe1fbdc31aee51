//! Characters: settings and input go in, a new state comes out.

mod controls;
mod custom;
mod definition;
mod edit;
mod input;
mod node;
mod parameters;
mod parting;
mod rollback;
mod seat;
mod settings;
mod states;
mod step;
mod view;

pub use self::custom::CustomState;
pub use self::definition::Character;
pub use self::edit::CharacterMut;
pub use self::input::{Input, Space};
pub use self::node::State;
pub(crate) use self::node::{CharacterNode, Mode};
pub use self::parameters::{Parameter, ParameterWrite};
pub use self::rollback::CharacterSnapshot;
pub use self::seat::{Seat, SeatRef};
pub use self::settings::{CharacterSettings, Facing};
pub(crate) use self::settings::{MAX_HEIGHT, check_capsule};
pub(crate) use self::states::SWIMMING_DEPTH;
pub(crate) use self::step::step;
pub use self::view::CharacterRef;
