//! Ladders. Walking toward one climbs it, and walking away climbs down.

use aboard_math::Pose;
use glam::DVec3;

use super::{Mode, Turn};
use crate::frame::Moment;
use crate::movement::Stance;
use crate::zone::Role;
use crate::{FrameId, VolumeId};

/// The share of the wish that must point at a ladder to take hold of it.
const INTENT: f64 = 0.5;
/// Metres by which the hop at the top clears the ledge.
const CLEARANCE: f64 = 0.1;

impl Turn<'_> {
    /// A ladder that it overlaps, walks toward, and is not above.
    #[inline]
    pub(super) fn ladder_ahead(&self) -> Option<VolumeId> {
        let scene = &self.ride.sweep.scene;
        if !scene.index.has(Role::Ladder) || self.wish == DVec3::ZERO || self.own.timers.ladder > 0.0 {
            return None;
        }
        let faced = |&id: &VolumeId| {
            let toward =
                self.ladder_pose(id).is_some_and(|pose| pose.vector(DVec3::NEG_Z).dot(self.wish.normalize()) > INTENT);
            toward && !self.is_above(id)
        };
        scene.ladders_at(&self.ride.spot(0.0, Moment::START), &self.ride.sweep.body).map(|it| it.0).filter(faced).min()
    }

    /// In the character's frame.
    pub(super) fn ladder_pose(&self, ladder: VolumeId) -> Option<Pose> {
        let stage = self.ride.sweep.scene.stage;
        let node = stage.volumes.get(ladder)?;
        Some(stage.frames.pose_in(node.volume.placement.frame, self.ride.rider.frame, Moment::START) * node.region.pose)
    }

    fn is_above(&self, ladder: VolumeId) -> bool {
        let scene = &self.ride.sweep.scene;
        scene.stage.volumes.get(ladder).is_some_and(|node| {
            let (pose, point) =
                (node.region.pose, scene.spot_in(&self.ride.spot(0.0, Moment::START), node.volume.placement.frame));
            let top = node.region.shape.as_ref().map_or(0.0, |shape| shape.placed(&pose.inverse()).bounds().maxs.y);
            pose.inverse_point(point).y > top
        })
    }

    /// Lets go of a ladder that it has left, with a hop if that was over the top.
    pub(super) fn stay_on_ladder(&mut self, ladder: VolumeId) {
        let (scene, spot) = (self.ride.sweep.scene, self.ride.spot(0.0, Moment::START));
        if self.is_above(ladder) {
            let hop = (2.0 * self.ride.gravity().length() * (self.own.settings.radius + CLEARANCE)).sqrt();
            let forward = self.ladder_pose(ladder).map_or(DVec3::ZERO, |pose| pose.vector(DVec3::NEG_Z));
            self.ride.rider.velocity = self.ride.sweep.up * hop + forward * self.own.settings.climb_speed / 2.0;
            self.own.mode = Mode::Jump { held: false };
        } else if scene.ladders_at(&spot, &self.ride.sweep.body).all(|it| it.0 != ladder) {
            self.own.mode = Mode::Fall;
        } else {
            return;
        }
        self.ride.take_off();
    }

    pub(super) fn push_off(&mut self, ladder: VolumeId) {
        let back = self.ladder_pose(ladder).map_or(DVec3::ZERO, |pose| pose.vector(DVec3::Z));
        self.ride.rider.velocity = back * self.own.settings.climb_speed;
        self.ride.take_off();
    }

    /// Returns the ladder's frame, which carries it.
    pub(super) fn climb(&mut self, ladder: VolumeId) -> Option<FrameId> {
        let (pose, stage) = (self.ladder_pose(ladder)?, self.ride.sweep.scene.stage);
        let frame = stage.volumes.get(ladder)?.volume.placement.frame;
        if stage.frames.move_together(frame, self.ride.rider.frame) {
            let wish = pose.inverse_vector(self.wish);
            // Only a wish that is mostly sideways moves it sideways, so that a camera a little askew does not.
            let sideways = if wish.x.abs() > wish.z.abs() { wish.x } else { 0.0 };
            self.ride.rider.velocity = pose.vector(DVec3::new(sideways, -wish.z, 0.0)) * self.own.settings.climb_speed;
            self.ride.rider.drift = DVec3::ZERO;
        }
        let descending = self.ride.rider.velocity.dot(self.ride.sweep.up) < 0.0;
        self.ride.fly(DVec3::ZERO, DVec3::ZERO, if descending { Stance::Falling } else { Stance::Free });
        Some(frame)
    }
}
