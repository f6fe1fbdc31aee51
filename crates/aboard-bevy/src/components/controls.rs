//! A character's input.

use aboard::Input;
use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use crate::convert::setters;
use crate::error::refuse;
use crate::{AboardWorld, ToAboard};

/// The axes that [`Controls::direction`] is given in. In all of them -Z is forward and +X is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub enum Space {
    /// The world's.
    #[default]
    World,
    /// Those of the frame that the character is in.
    Frame,
    /// The body's.
    Body,
    /// The eyes', for first person.
    Look,
    /// This camera's. However it is pitched, -Z walks away from it.
    Camera(Entity),
}

impl MapEntities for Space {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Camera(camera) = self {
            *camera = mapper.get_mapped(*camera);
        }
    }
}

/// What a [`Character`](crate::Character) is asked to do. Write it in any schedule: it is read after each frame and
/// before each tick, so a press between two ticks is never lost. Buttons are given as held.
///
/// Until it is first written, the character is left to whatever else gives it input: a spawner, a script or a peer.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// fn play(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut Controls>) {
///     player.direction = if keys.pressed(KeyCode::KeyW) { Vec3::NEG_Z } else { Vec3::ZERO };
///     player.jump = keys.pressed(KeyCode::Space) || keys.just_pressed(KeyCode::Space);
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// The wished direction, clamped to length 1. Swimming, floating and piloting use its part along up too.
    pub direction: Vec3,
    /// The axes of `direction`.
    #[entities]
    pub space: Space,
    /// Degrees a second about its up, positive to the left.
    pub turn: f32,
    /// Degrees to look to the left and up. Add a mouse's motion to it; it returns to zero when read.
    pub look: Vec2,
    /// Metres to move in its body's axes. Add an animation's root motion to it; it returns to zero when read.
    pub root_motion: Vec3,
    /// For a pilot, each from -1 to 1: +X pitches up, +Y yaws left and +Z rolls left.
    pub steer: Vec3,
    /// One jump a press, full height while held. Swims and floats upward.
    pub jump: bool,
    /// Moves faster.
    pub sprint: bool,
    /// Crouches. Swims and floats downward.
    pub crouch: bool,
    /// Takes the nearest crate in reach and in front; one grip a press.
    pub grab: bool,
    /// A press sits down in the nearest free seat in reach, or gets up.
    pub interact: bool,
    /// While it is held, carries the nearest crate or body that is in reach and light enough.
    pub carry: bool,
    /// A press throws what it carries, along its look.
    pub throw: bool,
    /// The game's own buttons that are held, one a bit, for its [moves](crate::AddMove) to read.
    pub buttons: u32,
    /// The game's own axes, likewise.
    pub axes: [f32; 8],
    #[reflect(ignore)]
    in_use: bool,
}

impl Controls {
    /// Walks along `direction`.
    pub fn walk(direction: impl Into<Vec3>) -> Self {
        Self { direction: direction.into(), ..default() }
    }

    setters!(direction: impl Into<Vec3>, space: Space, turn: f32, steer: impl Into<Vec3>);
    setters!(jump: bool, sprint: bool, crouch: bool, grab: bool, interact: bool, buttons: u32, axes: [f32; 8]);
    setters!(carry: bool, throw: bool);

    /// Sets whether some of the game's own buttons are held.
    pub fn hold(&mut self, buttons: aboard::Buttons, held: bool) {
        self.buttons = if held { self.buttons | buttons.0 } else { self.buttons & !buttons.0 };
    }

    fn to_core(&self, transforms: &TransformHelper) -> Input {
        let space = match self.space {
            Space::World => aboard::Space::World,
            Space::Frame => aboard::Space::Frame,
            Space::Body => aboard::Space::Body,
            Space::Look => aboard::Space::Look,
            Space::Camera(camera) => transforms
                .compute_global_transform(camera)
                .map_or(aboard::Space::Look, |camera| aboard::Space::Camera(camera.rotation().to_aboard())),
        };
        Input::walk(self.direction.to_aboard())
            .in_space(space)
            .turning(self.turn.into())
            .looking(self.look.x.into(), self.look.y.into())
            .root_motion(self.root_motion.to_aboard())
            .steering(self.steer.to_aboard())
            .jumping(self.jump)
            .sprinting(self.sprint)
            .crouching(self.crouch)
            .grabbing(self.grab)
            .interacting(self.interact)
            .carrying(self.carry)
            .throwing(self.throw)
            .holding(aboard::Buttons(self.buttons), true)
            .with_axes(self.axes)
    }
}

pub(crate) fn send_controls(
    mut commands: Commands,
    mut world: ResMut<AboardWorld>,
    mut characters: Query<(Entity, &mut Controls)>,
    transforms: TransformHelper,
) {
    for (entity, mut controls) in &mut characters {
        let written = controls.is_changed() && !(controls.is_added() && *controls == Controls::default());
        let controls = controls.bypass_change_detection();
        controls.in_use |= written;
        let Some(id) = controls.in_use.then(|| world.id(entity).ok()).flatten() else { continue };
        if let Err(error) = world.core.set_input(id, controls.to_core(&transforms))
            && written
        {
            refuse(&mut commands, entity, error);
        }
        (controls.look, controls.root_motion) = (Vec2::ZERO, Vec3::ZERO);
    }
}

/// In a pause, so that nothing pressed then happens afterwards.
pub(crate) fn drop_presses(mut world: ResMut<AboardWorld>, characters: Query<(Entity, &Controls)>) {
    world.unrecorded(|world| {
        for (entity, _) in characters.iter().filter(|(_, controls)| controls.in_use) {
            if let Ok(mut character) = world.id(entity).and_then(|id| Ok(world.core.character_mut(id)?)) {
                character.drop_presses();
            }
        }
    });
}

pub(crate) fn release_controls(removal: On<Remove, Controls>, mut world: ResMut<AboardWorld>, all: Query<&Controls>) {
    if let Some(id) = world.id(removal.entity).ok().filter(|_| all.get(removal.entity).is_ok_and(|it| it.in_use)) {
        world.core.set_input(id, Input::new()).ok();
    }
}
