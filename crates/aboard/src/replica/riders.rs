//! The parts of a character or a crate that prediction and smoothing read and write.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Thing;
use super::pose_update::natural_up;
use crate::character::{Aim, CharacterNode, Controls, Mode};
use crate::kinematic::Rider;
use crate::{Buttons, CharacterId, CharacterMut, Error, FrameId, Input, Space, World};

/// A character or a crate, in its frame.
#[derive(Clone, Copy, Debug)]
pub struct RiderState {
    pub frame: FrameId,
    pub teleports: u32,
    /// At the start and the end of the last tick: where it was simulated, and what is added to that for drawing.
    pub positions: [DVec3; 2],
    pub smoothing: [DVec3; 2],
    pub up: DVec3,
    pub heading: DVec3,
    pub gaze: DVec3,
    /// Degrees that it looks up.
    pub pitch: f64,
    /// Against its ground or its frame.
    pub velocity: DVec3,
    pub is_grounded: bool,
}

pub fn rider(world: &World, thing: Thing) -> Option<RiderState> {
    let (rider, pitch) = match thing {
        Thing::Character(id) => world.state.characters.get(id).map(|node| (&node.rider, node.own.pitch[1]))?,
        Thing::Crate(id) => (&world.state.crates.get(id)?.rider, 0.0),
        Thing::Frame(_) => return None,
    };
    Some(RiderState {
        frame: rider.frame,
        teleports: rider.teleports,
        positions: [rider.before.position, rider.now.position],
        smoothing: rider.smoothing,
        up: rider.now.up,
        heading: rider.now.heading,
        gaze: rider.now.gaze,
        pitch,
        velocity: rider.relative_velocity(),
        is_grounded: rider.ground.is_some(),
    })
}

pub(super) fn rider_mut(world: &mut World, thing: Thing) -> Option<&mut Rider> {
    match thing {
        Thing::Character(id) => world.state.characters.get_mut(id).map(|node| &mut node.rider),
        Thing::Crate(id) => world.state.crates.get_mut(id).map(|node| &mut node.rider),
        Thing::Frame(_) => None,
    }
}

/// Has it drawn at these positions at the start and the end of the tick. One that has not `moved` in this tick stood still.
pub fn set_smoothing(world: &mut World, thing: Thing, drawn: [DVec3; 2], moved: bool) {
    let Some(rider) = rider_mut(world, thing) else { return };
    if !moved {
        rider.before = rider.now;
    }
    rider.smoothing = [drawn[0] - rider.before.position, drawn[1] - rider.now.position];
}

/// Moves a remote character by `offset` in its frame, for the whole of the tick.
pub fn shift(world: &mut World, id: CharacterId, offset: DVec3) {
    if let Some(rider) = rider_mut(world, Thing::Character(id)) {
        rider.before.position += offset;
        rider.now.position += offset;
    }
}

/// Starts a tick for every offset, but those of what a remote character is and holds. `decay` gives the tick's end.
pub fn decay_smoothing(world: &mut World, decay: impl Fn(DVec3) -> DVec3) {
    let state = &mut world.state;
    let advance = |rider: &mut Rider| {
        if rider.smoothing != [DVec3::ZERO; 2] {
            rider.smoothing = [rider.smoothing[1], decay(rider.smoothing[1])];
        }
    };
    for (_, node) in state.crates.iter_mut() {
        if node.holder.is_none_or(|holder| !state.characters[holder].own.remote) {
            advance(&mut node.rider);
        }
    }
    state.characters.iter_mut().filter(|(_, node)| !node.own.remote).for_each(|(_, node)| advance(&mut node.rider));
}

/// Sets a character's up at the start and the end of the tick.
pub fn set_ups(world: &mut World, id: CharacterId, [start, end]: [DVec3; 2]) {
    if let Some(rider) = rider_mut(world, Thing::Character(id)) {
        rider.before.up = start;
        rider.now.up = end;
    }
}

/// The up that gravity gives a character where it is, unless it sits or weighs nothing.
pub fn natural_up_of(world: &World, id: CharacterId) -> Option<DVec3> {
    let CharacterNode { rider, own } =
        world.state.characters.get(id).filter(|node| !matches!(node.own.mode, Mode::Pilot(_)))?;
    natural_up(world, rider.frame, rider.now.position, own.form().rise(), own.settings.layers)
}

/// All that a character is asked for one tick, with the presses since the last.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Intent {
    pub input: Input,
    pub jump_pressed: bool,
    pub interact_pressed: bool,
    pub grab_wanted: bool,
    pub throw_pressed: bool,
    pub pressed: Buttons,
    /// Where the game has turned it to.
    pub aim: Option<Aim>,
}

impl Intent {
    /// Once this tick's frames have moved. Its direction is in `Space::Frame`, `Body` or `Look`, which do not depend on where
    /// the frame is in the world: two peers may see that differently.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let node = world.state.characters.get(id)?;
        let (controls, place) = (&node.own.controls, &node.rider.now);
        let (input, pose) = (controls.input, &world.state.stage.frames[node.rider.frame].span.to);
        let is_level =
            !matches!(node.own.mode, Mode::Swim | Mode::Float | Mode::Pilot(_)) && node.own.active_move().is_none();
        let (space, direction) = match (input.space, &node.own.mode) {
            (Space::Body, _) | (Space::World, Mode::Pilot(_)) => (Space::Body, input.direction),
            (Space::Look, _) => (Space::Look, input.direction),
            (Space::Camera(_), _) if is_level => (Space::Frame, controls.level_wish(place, pose, place.up)),
            _ => (Space::Frame, controls.wish(place, 0.0, pose)),
        };
        let Controls { jump_pressed, interact_pressed, grab_wanted, throw_pressed, pressed, .. } = *controls;
        let aim = controls.has_aimed.then_some(Aim { direction: place.heading, pitch: node.own.pitch[1] });
        Some(Self {
            input: Input { space, direction, ..input },
            jump_pressed,
            interact_pressed,
            grab_wanted,
            throw_pressed,
            pressed,
            aim,
        })
    }

    /// # Errors
    /// If a number is out of range or not finite.
    pub fn check(&self) -> Result<(), Error> {
        self.input.checked().map(drop)
    }

    /// Makes it the character's input for the coming move.
    pub fn give(self, world: &mut World, id: CharacterId) {
        if let Some(node) = world.state.characters.get_mut(id) {
            let Self { input, jump_pressed, interact_pressed, grab_wanted, throw_pressed, pressed, aim } = self;
            let input = input.checked().unwrap_or_default();
            node.own.controls = Controls {
                input,
                jump_pressed,
                interact_pressed,
                grab_wanted,
                throw_pressed,
                pressed,
                ..node.own.controls
            };
            if let Some(aim) = aim.filter(|aim| aim.direction.is_finite() && aim.pitch.is_finite()) {
                CharacterMut { world, id }.aim(aim);
            }
        }
    }
}

/// After an [`Intent`] has stood in for it: puts back what the game had asked, which holds until it asks again.
pub fn take_back_input(world: &mut World, id: CharacterId, asked: Input) {
    if let Some(node) = world.state.characters.get_mut(id) {
        node.own.controls.input = asked;
        node.own.controls.spend();
    }
}
