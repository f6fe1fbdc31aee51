//! Ladders. Walking toward one climbs it, and walking away climbs down, from the ledge above too.

use aboard_math::Pose;
use glam::DVec3;

use super::{Controller, Mode};
use crate::kinematic::SlideMode;
use crate::space::collision::Aabb;
use crate::space::frame::Moment;
use crate::space::zone::Role;
use crate::{FrameId, VolumeId};

/// The share of the wish that must point at a ladder to take hold of it.
const INTENT: f64 = 0.5;
/// Metres by which the hop at the top clears the ledge.
const CLEARANCE: f64 = 0.1;
/// Metres below its feet that it feels for a ladder, so as to find one that ends level with the ledge.
const FEEL: f64 = 0.05;
/// The share of its climbing speed at which it moves to and from the rungs.
const SIDLE: f64 = 0.5;

/// A ladder as a character finds it.
struct Ladder {
    frame: FrameId,
    /// In the character's frame.
    pose: Pose,
    /// In the ladder's own coordinates: its box, the centre of the character's lower sphere, and the wish.
    bounds: Aabb,
    position: DVec3,
    wish: DVec3,
}

impl Ladder {
    fn is_below(&self) -> bool {
        self.position.y > self.bounds.maxs.y
    }
}

impl Controller<'_> {
    /// A ladder that it walks toward, or out over the top of.
    #[inline]
    pub(super) fn ladder_ahead(&self) -> Option<VolumeId> {
        if !self.ride.sweep.scene.index.has(Role::Ladder) || self.wish == DVec3::ZERO || self.own.timers.ladder > 0.0 {
            return None;
        }
        let walking = matches!(self.own.mode, Mode::Walk) || self.own.timers.coyote > 0.0;
        let wanted = |ladder: Ladder| {
            let toward = -ladder.wish.normalize().z;
            if ladder.is_below() { walking && toward < -INTENT } else { toward > INTENT }
        };
        self.ladders_touched().filter(|&id| self.ladder(id).is_some_and(wanted)).min()
    }

    /// The way that a ladder is faced, in the character's frame.
    pub(super) fn ladder_forward(&self, id: VolumeId) -> DVec3 {
        self.ladder(id).map_or(DVec3::ZERO, |ladder| ladder.pose.vector(DVec3::NEG_Z))
    }

    /// Passes to the next of several ladders end to end, or lets go, with a hop if that is over the top.
    pub(super) fn stay_on_ladder(&mut self, id: VolumeId) {
        let forward = self.ladder_forward(id);
        let touched = || self.ladders_touched().filter(|&other| self.ladder_forward(other).dot(forward) > INTENT);
        let held = touched().filter(|&id| self.ladder(id).is_some_and(|it| !it.is_below() || it.wish.z >= 0.0));
        if let Some(next) = held.min_by_key(|&next| (next != id, next)) {
            self.own.mode = Mode::Climb(next);
            return;
        }
        if self.ladder(id).is_some_and(|ladder| ladder.is_below() && ladder.wish.z < 0.0) {
            let hop = (2.0 * self.ride.gravity().length() * (self.own.settings.radius + CLEARANCE)).sqrt();
            self.ride.rider.velocity = self.ride.sweep.up * hop + forward * self.own.settings.climb_speed * SIDLE;
            self.own.mode = Mode::Jump { held: false };
        } else {
            self.own.mode = Mode::Fall;
        }
        self.ride.take_off();
    }

    pub(super) fn push_off(&mut self, id: VolumeId) {
        self.ride.rider.velocity = self.ladder_forward(id) * -self.own.settings.climb_speed;
        self.ride.take_off();
    }

    /// Returns the ladder's frame, which carries it.
    pub(super) fn climb(&mut self, id: VolumeId) -> Option<FrameId> {
        let (ladder, settings) = (self.ladder(id)?, &self.own.settings);
        let Ladder { frame, wish, .. } = ladder;
        if self.ride.sweep.scene.stage.frames.move_together(frame, self.ride.rider.frame) {
            // Only a wish that is mostly sideways moves it sideways, so that a camera a little askew does not.
            let sideways = if wish.x.abs() > wish.z.abs() { wish.x } else { 0.0 };
            let mut velocity = DVec3::new(sideways, -wish.z, 0.0) * settings.climb_speed;
            let sidle = settings.climb_speed * SIDLE * wish.length();
            let off_the_rungs = ladder.position.z - settings.radius - ladder.bounds.mins.z;
            // From the ledge it swings out first.
            velocity.z = if ladder.is_below() { sidle } else { (-off_the_rungs / self.ride.dt).clamp(-sidle, sidle) };
            (self.ride.rider.velocity, self.ride.rider.drift) = (ladder.pose.vector(velocity), DVec3::ZERO);
        }
        let may_land = wish.z > 0.0 && !ladder.is_below();
        self.ride.fly(DVec3::ZERO, DVec3::ZERO, if may_land { SlideMode::Falling } else { SlideMode::Free });
        Some(frame)
    }

    fn ladders_touched(&self) -> impl Iterator<Item = VolumeId> {
        self.ride.sweep.scene.ladders_at(self.ride.location(-FEEL, Moment::START), &self.ride.sweep.body)
    }

    fn ladder(&self, id: VolumeId) -> Option<Ladder> {
        let (stage, rider) = (self.ride.sweep.scene.stage, &*self.ride.rider);
        let node = stage.volumes.get(id)?;
        let (frame, region) = (node.volume.placement.frame, &node.region);
        let pose = stage.frames.pose_in(frame, rider.frame, Moment::START) * region.pose;
        let (position, wish) = (pose.inverse_point(rider.now.position), pose.inverse_vector(self.wish));
        Some(Ladder { frame, pose, bounds: region.own_bounds?, position, wish })
    }
}
