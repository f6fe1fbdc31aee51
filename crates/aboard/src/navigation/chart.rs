//! Which frame a mesh is in, and which way is up there.

use aboard_math::{Pose, rotation};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::space::frame::{Drive, Frames, Moment, Span};
use crate::space::scene::{Scene, Stage};
use crate::space::zone::Location;
use crate::{FrameId, Layers};

/// Metres: a body that is no longer than this is furniture, as a crate is.
const FURNITURE: f64 = 1.5;
/// The cosine of the angle within which an up is taken for a frame's axis, so that a ship may roll.
const ALIKE: f64 = 0.866;
const OWN_UP: [i8; 3] = [0, 2, 0];

/// A frame's coordinates, turned so that +Y is about up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Chart {
    pub frame: FrameId,
    /// In the frame; its greatest part is 2 or -2.
    up: [i8; 3],
}

/// The frame whose mesh has the solids of this one. Fixed frames and furniture have none of their own.
pub(crate) fn deck_of(stage: &Stage, frame: FrameId) -> FrameId {
    let is_a_deck = |&id: &FrameId| match stage.frames[id].drive {
        Drive::Game | Drive::Script(_) => true,
        Drive::Body => stage.solids.of(id).is_none_or(|own| own.bounds.extents().max_element() > FURNITURE),
        Drive::Fixed | Drive::Crate(_) | Drive::Character(_) => false,
    };
    stage.frames.lineage(frame).find(is_a_deck).unwrap_or(FrameId::WORLD)
}

impl Chart {
    /// The chart for a point of a frame, and the strength of gravity there. None where nothing has weight.
    pub fn at(scene: &Scene, frame: FrameId, point: DVec3) -> Option<(Self, f64)> {
        let deck = deck_of(scene.stage, frame);
        let point = scene.stage.frames.pose_in(frame, deck, Moment::END).point(point);
        let held = scene.index.ground_gravity(frame).or(scene.index.ground_gravity(deck));
        let location = Location { frame: deck, point, moment: Moment::END, layers: Layers::FIRST };
        let gravity = scene.gravity_at(&location, DVec3::ZERO, held);
        let up = gravity.up()?;
        let most = up.abs().max_element();
        let rounded =
            if most > ALIKE && !gravity.curved { (up / most).trunc() * 2.0 } else { (up * 2.0 / most).round() };
        Some((Self { frame: deck, up: rounded.to_array().map(|part| part as i8) }, gravity.acceleration.length()))
    }

    fn up(self) -> DVec3 {
        DVec3::from(self.up.map(f64::from)).normalize_or(DVec3::Y)
    }

    /// Whether what stands in one can be found in the other, as on a planet where up differs a little between them.
    pub fn is_like(self, other: Self) -> bool {
        self.frame == other.frame && self.up().dot(other.up()) > ALIKE
    }

    /// Its pose in its frame.
    #[inline]
    pub fn own_pose(self) -> Pose {
        let rotation = match self.up {
            OWN_UP => DQuat::IDENTITY,
            [0, _, 0] => DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0),
            _ => DQuat::from_rotation_arc(DVec3::Y, self.up()),
        };
        Pose { position: DVec3::ZERO, rotation }
    }

    /// The pose of a frame in it.
    #[inline]
    pub fn pose_of(self, frames: &Frames, frame: FrameId, moment: Moment) -> Pose {
        let pose = frames.pose_in(frame, self.frame, moment);
        if self.up == OWN_UP { pose } else { pose.relative_to(self.own_pose()) }
    }

    /// The pose of another chart in it.
    pub fn pose_of_chart(self, frames: &Frames, other: Self, moment: Moment) -> Pose {
        if other == self { Pose::IDENTITY } else { self.pose_of(frames, other.frame, moment) * other.own_pose() }
    }

    /// Its pose in the world in so many ticks. Scripts are followed, and other frames go on as they went in the last.
    pub fn pose_after(self, stage: &Stage, ticks: u64) -> Pose {
        let foreseen = |id: FrameId| {
            let (node, Span { from, to }) = (&stage.frames[id], stage.frames[id].relative_span);
            let (shift, turn) = match &node.drive {
                Drive::Script(script) => {
                    let [now, then] =
                        [0, ticks].map(|later| script.pose(stage.tick.wrapping_add(later), stage.tick_rate));
                    (
                        (then.position - now.position) * stage.frames[node.parent].scale,
                        then.rotation * now.rotation.conjugate(),
                    )
                }
                _ => {
                    let degrees = node.relative_span.turn() * 1_f64.to_degrees();
                    ((to.position - from.position) * ticks as f64, rotation::from_turn(degrees * ticks as f64))
                }
            };
            Pose { position: to.position + shift, rotation: turn * to.rotation }
        };
        stage.frames.lineage(self.frame).fold(self.own_pose(), |below, id| foreseen(id) * below)
    }

    pub fn pose_in_world(self, frames: &Frames, moment: Moment) -> Pose {
        frames.pose_at(self.frame, moment) * self.own_pose()
    }
}
