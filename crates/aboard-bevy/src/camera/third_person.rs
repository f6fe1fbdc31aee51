//! The view from behind a character.

use aboard::glam::{DQuat, DVec3};
use aboard::{CharacterRef, FrameId, Layers, Pose, Shape, rotation};
use bevy::prelude::*;

use super::stride::Stride;
use super::{Mount, eased};
use crate::convert::setters;
use crate::{AboardWorld, ToAboard};

/// Degrees. Short of straight up or down, where walking away from the camera would mean nothing.
const PITCH_LIMIT: f32 = 85.0;
/// Seconds for half the way: back out from a wall, and round behind a pilot.
const RETREAT: f64 = 0.15;
const RECENTRE: f64 = 0.35;
/// Seconds after the player has turned it in which it stays there, even behind a pilot.
const HOLD: f64 = 1.5;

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
    rig: Rig,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Rig {
    /// Its up and its heading as they are seen. It is only ever turned further, so no direction is a pole.
    level: Option<DQuat>,
    /// The character's frame, as it was last seen.
    carrier: Option<(FrameId, DQuat)>,
    /// Degrees to the left, yet to be turned.
    yaw: f64,
    hold: f64,
    /// Metres that it was aside, and behind.
    reach: [Option<f64>; 2],
    stride: Stride,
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
            rig: Rig::default(),
        }
    }

    setters!(distance: f32, seated_distance: f32, pitch: f32, turn_keys: Option<[KeyCode; 2]>, turn_speed: f32);
    setters!(offset: impl Into<Vec2>);
    setters!(turns_with_frame: bool, clearance: f32, mask: u32, step_smoothing: f32, up_smoothing: f32);

    /// Looks further left and up by these degrees.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        if yaw.is_finite() && pitch.is_finite() {
            self.rig.yaw += f64::from(yaw);
            self.pitch = (self.pitch + pitch).clamp(-PITCH_LIMIT, PITCH_LIMIT);
        }
    }

    /// Jumps behind the character, as after a teleport.
    pub fn recentre(&mut self) {
        self.rig = Rig::default();
    }

    /// Its up and heading for this frame, as they are seen.
    fn turn(&mut self, world: &AboardWorld, character: CharacterRef, seconds: f64) -> DQuat {
        let (rig, frame, seated) = (&mut self.rig, character.frame(), character.seat().is_some());
        let body = world.shown(frame, character.pose_at(world.alpha())).rotation;
        let mut level = rig.level.unwrap_or(body);
        let carrier = world.shown_frame(frame).unwrap_or_default().rotation;
        if let Some((_, old)) = rig.carrier.replace((frame, carrier)).filter(|old| old.0 == frame)
            && (seated || self.turns_with_frame)
        {
            level = carrier * old.inverse() * level;
        }

        let (up, wanted) = (level * DVec3::Y, body * DVec3::Y);
        // Turned right over, it rolls about its heading and so keeps that.
        let swing = if up.dot(wanted) < -0.9999 {
            rotation::about(level * DVec3::Z, 179.0)
        } else {
            rotation::between(up, wanted)
        };
        level = rotation::slerp(DQuat::IDENTITY, swing, eased(seconds, self.up_smoothing.into())) * level;

        rig.hold = if rig.yaw == 0.0 { rig.hold - seconds } else { HOLD };
        if seated && rig.hold <= 0.0 {
            let behind = rotation::signed_angle(level * DVec3::Z, body * DVec3::Z, level * DVec3::Y);
            rig.yaw = behind * eased(seconds, RECENTRE);
        }
        *rig.level.insert((level * rotation::about(DVec3::Y, std::mem::take(&mut rig.yaw))).normalize())
    }

    /// Where it can be, aside from the head and then behind. It comes in at once, and goes back out gently.
    fn stand(&mut self, world: &AboardWorld, character: CharacterRef, head: Pose, seconds: f64) -> DVec3 {
        let seated = character.seat().is_some();
        let wanted = f64::from(if seated { self.seated_distance } else { self.distance }).max(0.0);
        let mut walls = world.query().solids_only().mask(Layers(self.mask)).as_drawn(world.alpha());
        if seated && character.frame() != FrameId::WORLD {
            walls = walls.ignoring(character.frame());
        }
        let ball = Shape::sphere(f64::from(self.clearance).min(character.settings().radius * 0.9).max(1e-3));
        let legs = [self.offset.extend(0.0).to_aboard(), DVec3::Z * wanted];
        legs.into_iter().zip(&mut self.rig.reach).fold(head.position, |from, (leg, last)| {
            let (direction, wanted) = head.vector(leg).normalize_and_length();
            let reach = last.map_or(wanted, |last| last + (wanted - last) * eased(seconds, RETREAT));
            let wall = (reach > 0.0).then(|| walls.sweep(&ball, Pose::at(from), direction * reach).ok()?).flatten();
            from + direction * *last.insert(wall.map_or(reach, |wall| wall.distance.clamp(0.0, reach)))
        })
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

        let seen = camera.turn(&world, character, seconds) * rotation::about(DVec3::X, camera.pitch.into());
        let rotation = world.shown(character.frame(), Pose::IDENTITY).rotation.inverse() * seen;
        let (radius, ease) = (character.settings().radius, (seconds, camera.step_smoothing.into()));
        let height = camera.rig.stride.height(&world, character, radius, ease);
        let head = Pose::new(character.pose_at(world.alpha()).point(DVec3::Y * height), rotation);
        let position = camera.stand(&world, character, head, seconds);
        mount.put(&mut transform, &world, character.frame(), Pose::new(position, rotation));
    }
}
