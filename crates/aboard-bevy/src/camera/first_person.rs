//! The view from a character's eyes.

use aboard_engine::FirstPerson;
use bevy::prelude::*;

use super::Mount;
use crate::AboardWorld;
use crate::convert::setters;

/// Puts a camera at a character's eyes. Turn it through [`Controls::look`](crate::Controls::look), which shows in the
/// same frame, and walk in [`Space::Look`](crate::Space::Look). It turns with the platform, and must have no parent.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[require(Transform, Mount)]
#[non_exhaustive]
pub struct FirstPersonCamera {
    /// The character.
    #[entities]
    pub target: Entity,
    /// Metres from the top of the capsule down to the eyes; 0.2 by default.
    pub eye_drop: f32,
    /// Seconds in which half the jolt of a step or a crouch is made up; 0.05 by default.
    pub step_smoothing: f32,
    #[reflect(ignore)]
    rig: FirstPerson,
}

impl FirstPersonCamera {
    /// A camera for this character.
    pub fn new(target: Entity) -> Self {
        Self { target, eye_drop: 0.2, step_smoothing: 0.05, rig: FirstPerson::default() }
    }

    setters!(eye_drop: f32, step_smoothing: f32);
}

pub(crate) fn follow_in_first_person(
    world: Res<AboardWorld>,
    time: Res<Time>,
    mut cameras: Query<(&mut FirstPersonCamera, &mut Mount, &mut Transform)>,
) {
    for (mut camera, mut mount, mut transform) in &mut cameras {
        let camera = camera.bypass_change_detection();
        let Some(character) = world.id(camera.target).ok().and_then(|id| world.character(id).ok()) else { continue };
        let ease = (time.delta_secs_f64(), camera.step_smoothing.into());
        let eyes = camera.rig.follow(&*world, character, camera.eye_drop.into(), ease);
        mount.put(&mut transform, &world, character.frame(), eyes);
    }
}
