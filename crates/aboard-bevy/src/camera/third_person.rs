//! The view from behind a character.

use aboard::Layers;
use aboard_engine::{Orbit, PITCH_LIMIT, ThirdPerson};
use bevy::prelude::*;

use super::Mount;
use crate::AboardWorld;
use crate::convert::setters;

/// Orbits a camera about a character. It keeps out of walls, smooths stairs, and follows the character's up through any
/// gravity, poles included. It must have no parent. Walk in [`Space::Camera`](crate::Space::Camera).
///
/// Q and E turn it; give the mouse's motion to [`orbit`](Self::orbit). It does not turn with the platform, except that
/// it falls in behind a seated character.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[require(Transform, Mount)]
#[non_exhaustive]
pub struct ThirdPersonCamera {
    /// The character.
    #[entities]
    pub target: Entity,
    /// Metres from the head, where no wall is nearer; 6 by default.
    pub distance: f32,
    /// The same for a seated character, whose own frame is no wall; 14 by default.
    pub seated_distance: f32,
    /// Degrees that it looks up, from -85 to 85; -20 by default.
    pub pitch: f32,
    /// Metres to the right of the head and above it that it looks past, where no wall is nearer: over the shoulder.
    pub offset: Vec2,
    /// The keys that turn it left and right.
    pub turn_keys: Option<[KeyCode; 2]>,
    /// Degrees a second that those keys turn it; 120 by default.
    pub turn_speed: f32,
    /// Whether it turns with the character's frame all the time, as suits life aboard a ship.
    pub turns_with_frame: bool,
    /// Metres that it keeps from walls, at most the character's radius; 0.25 by default.
    pub clearance: f32,
    /// The layers of the solids that it keeps out of.
    pub mask: u32,
    /// Seconds in which half the jolt of a step or a crouch is made up; 0.08 by default.
    pub step_smoothing: f32,
    /// Seconds in which it makes half the turn to a new up; 0.1 by default.
    pub up_smoothing: f32,
    #[reflect(ignore)]
    rig: ThirdPerson,
}

impl ThirdPersonCamera {
    /// A camera that starts behind this character.
    pub fn new(target: Entity) -> Self {
        Self {
            target,
            distance: 6.0,
            seated_distance: 14.0,
            pitch: -20.0,
            offset: Vec2::ZERO,
            turn_keys: Some([KeyCode::KeyQ, KeyCode::KeyE]),
            turn_speed: 120.0,
            turns_with_frame: false,
            clearance: 0.25,
            mask: Layers::ALL.0,
            step_smoothing: 0.08,
            up_smoothing: 0.1,
            rig: ThirdPerson::default(),
        }
    }

    setters!(distance: f32, seated_distance: f32, pitch: f32, turn_keys: Option<[KeyCode; 2]>, turn_speed: f32);
    setters!(offset: impl Into<Vec2>);
    setters!(turns_with_frame: bool, clearance: f32, mask: u32, step_smoothing: f32, up_smoothing: f32);

    /// Looks further left and up by these degrees.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        if yaw.is_finite() && pitch.is_finite() {
            self.rig.turn_left(yaw.into());
            self.pitch = (self.pitch + pitch).clamp(-PITCH_LIMIT, PITCH_LIMIT);
        }
    }

    /// Jumps behind the character, as after a teleport.
    pub fn recentre(&mut self) {
        self.rig = ThirdPerson::default();
    }

    fn settings(&self) -> Orbit {
        Orbit {
            distance: self.distance.into(),
            seated_distance: self.seated_distance.into(),
            pitch: self.pitch.into(),
            offset: self.offset.as_dvec2().to_array().into(),
            turns_with_frame: self.turns_with_frame,
            clearance: self.clearance.into(),
            mask: Layers(self.mask),
            step_smoothing: self.step_smoothing.into(),
            up_smoothing: self.up_smoothing.into(),
        }
    }
}

pub(crate) fn follow_in_third_person(
    world: Res<AboardWorld>,
    time: Res<Time>,
    keys: Option<Res<ButtonInput<KeyCode>>>,
    mut cameras: Query<(&mut ThirdPersonCamera, &mut Mount, &mut Transform)>,
) {
    let seconds = time.delta_secs_f64();
    for (mut camera, mut mount, mut transform) in &mut cameras {
        let camera = camera.bypass_change_detection();
        let Some(character) = world.id(camera.target).ok().and_then(|id| world.character(id).ok()) else { continue };
        let held = keys.as_ref().zip(camera.turn_keys).map(|(keys, pair)| pair.map(|key| f32::from(keys.pressed(key))));
        let [left, right] = held.unwrap_or_default();
        camera.orbit((left - right) * camera.turn_speed * time.delta_secs(), 0.0);

        let pose = camera.rig.follow(&*world, &camera.settings(), character, seconds);
        mount.put(&mut transform, &world, character.frame(), pose);
    }
}
