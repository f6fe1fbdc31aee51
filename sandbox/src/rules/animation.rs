//! The named parameters that drive a figure, written by whoever moves its character.

use aboard::{CharacterId, CharacterRef, Error, Parameter, State, World};

/// The trigger for swinging an arm.
pub const STRIKE: &str = "strike";
/// The trigger for flinching.
pub const HURT: &str = "hurt";
/// The trigger for arriving at a checkpoint.
pub const ARRIVE: &str = "arrive";
const ACTION: &str = "action";
const SPEED: &str = "speed";
/// Metres a second. Rounding to this spares the network a write on every tick.
const SPEED_STEP: f64 = 0.5;

/// What a figure is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each is its name")]
pub enum Action {
    #[default]
    Stand,
    Crouch,
    Jump,
    Fall,
    Push,
    Climb,
    Swim,
    Sit,
}

impl Action {
    const ALL: [Self; 8] =
        [Self::Stand, Self::Crouch, Self::Jump, Self::Fall, Self::Push, Self::Climb, Self::Swim, Self::Sit];

    fn of(state: State) -> Self {
        match state {
            State::Crouch => Self::Crouch,
            State::Jump => Self::Jump,
            State::Fall | State::Slide => Self::Fall,
            State::Grab => Self::Push,
            State::Climb | State::Mantle => Self::Climb,
            State::Swim | State::Float => Self::Swim,
            State::Pilot => Self::Sit,
            _ => Self::Stand,
        }
    }
}

/// A character's animation parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Animation {
    /// The parameter `action`.
    pub action: Action,
    /// The parameter `speed`: metres a second over its ground.
    pub speed: f32,
}

impl Animation {
    /// What was last written.
    pub fn of(character: CharacterRef) -> Self {
        let action =
            usize::try_from(whole(character, ACTION).unwrap_or(0)).ok().and_then(|index| Action::ALL.get(index));
        let speed = if let Some(Parameter::Float(speed)) = character.parameter(SPEED) { speed as f32 } else { 0.0 };
        Self { action: action.copied().unwrap_or_default(), speed: speed.clamp(0.0, 20.0) }
    }
}

pub(crate) fn whole(character: CharacterRef, name: &str) -> Option<i64> {
    if let Some(Parameter::Int(number)) = character.parameter(name) { Some(number) } else { None }
}

pub(crate) fn write_if_changed(
    world: &mut World,
    who: CharacterId,
    name: &str,
    value: impl Into<Parameter>,
) -> Result<(), Error> {
    let value = value.into();
    if world.character(who)?.parameter(name) == Some(value) {
        return Ok(());
    }
    world.character_mut(who)?.set_parameter(name, value)
}

pub(crate) fn update(world: &mut World, who: CharacterId) -> Result<(), Error> {
    let character = world.character(who)?;
    let (action, speed) = (Action::of(character.state()), character.velocity().length());
    write_if_changed(world, who, ACTION, action as i64)?;
    write_if_changed(world, who, SPEED, (speed / SPEED_STEP).round() * SPEED_STEP)
}
