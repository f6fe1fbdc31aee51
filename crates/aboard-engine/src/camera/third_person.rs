//! The view from behind a character.

use aboard::glam::{DQuat, DVec2, DVec3};
use aboard::{CharacterRef, FrameId, Layers, Pose, Shape, rotation};

use super::eased;
use super::stride::Stride;
use crate::View;

/// Degrees. Short of straight up or down, where walking away from the camera would mean nothing.
pub const PITCH_LIMIT: f32 = 85.0;
/// Seconds for half the way: back out from a wall, and round behind a pilot.
const RETREAT: f64 = 0.15;
const RECENTRE: f64 = 0.35;
/// Seconds after the player has turned it in which it stays there, even behind a pilot.
const HOLD: f64 = 1.5;

/// How a third-person camera is set.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    /// Metres from the head, where no wall is nearer.
    pub distance: f64,
    /// The same for a seated character, whose own frame is no wall.
    pub seated_distance: f64,
    /// Degrees that it looks up.
    pub pitch: f64,
    /// Metres to the right of the head, and above it.
    pub offset: DVec2,
    /// Whether it turns with the frame of one who is not seated.
    pub turns_with_frame: bool,
    /// Metres that it keeps from walls.
    pub clearance: f64,
    /// The layers of those.
    pub mask: Layers,
    /// Seconds in which half the jolt of a step is made up.
    pub step_smoothing: f64,
    /// Seconds in which it makes half the turn to a new up.
    pub up_smoothing: f64,
}

/// What a third-person camera remembers. The default starts behind the character.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ThirdPerson {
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

impl ThirdPerson {
    /// Looks further left by these degrees.
    pub fn turn_left(&mut self, yaw: f64) {
        self.yaw += yaw;
    }

    /// Its pose as the core draws the world, `seconds` after the last picture.
    pub fn follow(&mut self, view: &impl View, orbit: &Orbit, character: CharacterRef, seconds: f64) -> Pose {
        let seen = self.turn(view, orbit, character, seconds) * rotation::about(DVec3::X, orbit.pitch);
        let rotation = view.shown(character.frame(), Pose::IDENTITY).rotation.inverse() * seen;
        let height = self.stride.height(view, character, character.settings().radius, (seconds, orbit.step_smoothing));
        let head = Pose::new(character.pose_at(view.alpha()).point(DVec3::Y * height), rotation);
        Pose::new(self.stand(view, orbit, character, head, seconds), rotation)
    }

    /// Its up and heading for this frame, as they are seen.
    fn turn(&mut self, view: &impl View, orbit: &Orbit, character: CharacterRef, seconds: f64) -> DQuat {
        let (frame, seated) = (character.frame(), character.seat().is_some());
        let body = view.shown(frame, character.pose_at(view.alpha())).rotation;
        let mut level = self.level.unwrap_or(body);
        let carrier = view.shown_frame(frame).unwrap_or_default().rotation;
        if let Some((_, old)) = self.carrier.replace((frame, carrier)).filter(|old| old.0 == frame)
            && (seated || orbit.turns_with_frame)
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
        level = rotation::slerp(DQuat::IDENTITY, swing, eased(seconds, orbit.up_smoothing)) * level;

        self.hold = if self.yaw == 0.0 { self.hold - seconds } else { HOLD };
        if seated && self.hold <= 0.0 {
            let behind = rotation::signed_angle(level * DVec3::Z, body * DVec3::Z, level * DVec3::Y);
            self.yaw = behind * eased(seconds, RECENTRE);
        }
        *self.level.insert((level * rotation::about(DVec3::Y, std::mem::take(&mut self.yaw))).normalize())
    }

    /// Where it can be, aside from the head and then behind. It comes in at once, and goes back out gently.
    fn stand(&mut self, view: &impl View, orbit: &Orbit, character: CharacterRef, head: Pose, seconds: f64) -> DVec3 {
        let seated = character.seat().is_some();
        let wanted = if seated { orbit.seated_distance } else { orbit.distance }.max(0.0);
        let mut walls = view.world().query().solids_only().mask(orbit.mask).as_drawn(view.alpha());
        if seated && character.frame() != FrameId::WORLD {
            walls = walls.ignoring(character.frame());
        }
        let ball = Shape::sphere(orbit.clearance.min(character.settings().radius * 0.9).max(1e-3));
        let legs = [orbit.offset.extend(0.0), DVec3::Z * wanted];
        legs.into_iter().zip(&mut self.reach).fold(head.position, |from, (leg, last)| {
            let (direction, wanted) = head.vector(leg).normalize_and_length();
            let reach = last.map_or(wanted, |last| last + (wanted - last) * eased(seconds, RETREAT));
            let wall = (reach > 0.0).then(|| walls.sweep(&ball, Pose::at(from), direction * reach).ok()?).flatten();
            from + direction * *last.insert(wall.map_or(reach, |wall| wall.distance.clamp(0.0, reach)))
        })
    }
}
