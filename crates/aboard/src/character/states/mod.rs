//! One small function for each state; `transitions` says which follows which.

mod air;
mod climb;
mod crouch;
mod custom;
mod facing;
mod float;
mod ground;
mod jam;
mod swim;
mod transitions;

use aboard_math::{Pose, rotation};
use glam::DVec3;

pub(crate) use self::swim::DEEP as SWIMMING_DEPTH;
use super::Mode;
use super::node::CharacterData;
use crate::CharacterId;
use crate::kinematic::{Ride, WallResponse};
use crate::space::tolerances::ROUNDING;

/// Metres within which two characters may have moved into each other unseen.
const PARTING_REACH: f64 = 0.2;

/// A character in the middle of its tick.
pub(super) struct Controller<'a> {
    pub id: CharacterId,
    pub own: &'a mut CharacterData,
    pub ride: Ride<'a>,
    /// The wished direction across up, in its frame.
    pub wish: DVec3,
}

impl Controller<'_> {
    #[inline]
    pub fn play(&mut self) {
        if let Mode::Pilot(_) = self.own.mode {
            return self.look();
        }
        self.ride.begin(|| Some(self.own.form_when(true)));
        self.own.crouched |= self.ride.config.form != self.own.form();
        self.look();
        self.crouch();
        self.wish = self.own_wish();
        if !self.ride.is_upright() {
            self.wish = rotation::between(self.ride.rider.now.up, self.ride.sweep.up) * self.wish;
        }
        self.choose_state();
        self.face();
        let mut holder = None;
        match self.own.mode {
            Mode::Idle | Mode::Walk => self.walk(),
            Mode::Jump { .. } | Mode::Fall | Mode::Slide { .. } => self.fall(),
            Mode::Grab(ref grip) => self.ride.walk(grip.stride, WallResponse::Stop),
            Mode::Climb(ladder) => holder = self.climb(ladder),
            Mode::Swim => holder = self.swim(),
            Mode::Float => self.float(),
            Mode::Custom(_) => self.custom(),
            Mode::Pilot(_) => {}
        }
        self.follow_ground();
        let crowded = self.notice_neighbours();
        self.ride.finish(holder);
        self.ride.rider.resting &= !crowded && self.own.timers == Default::default();
    }

    /// The wished direction across its own up. Across an up that it has yet to turn to, a wish along that up would be
    /// all rounding error.
    #[inline]
    fn own_wish(&self) -> DVec3 {
        let place = &self.ride.rider.now;
        self.own.controls.level_wish(place, self.frame_pose(), place.up)
    }

    #[inline]
    fn frame_pose(&self) -> &Pose {
        &self.ride.sweep.scene.stage.frames[self.ride.rider.frame].span.to
    }

    /// The game's forces and a lurching deck, in metres a second squared.
    #[inline]
    fn outside_push(&self) -> DVec3 {
        let push = self.own.controls.push;
        self.ride.lurch() + if push == DVec3::ZERO { push } else { self.frame_pose().inverse_vector(push) }
    }

    /// The input's root motion, in its frame.
    #[inline]
    fn root_motion(&self) -> DVec3 {
        let (motion, place) = (self.own.controls.input.root_motion, &self.ride.rider.now);
        if motion == DVec3::ZERO { motion } else { place.axes_facing(place.heading) * motion }
    }

    /// What sprinting and crouching multiply speed by.
    #[inline]
    fn pace(&self) -> f64 {
        match (self.own.crouched, self.own.controls.input.sprint) {
            (true, _) => self.own.settings.crouch_factor,
            (false, true) => self.own.settings.sprint_factor,
            (false, false) => 1.0,
        }
    }

    /// Lists those that it may now overlap, for the pass that parts them. True if it overlaps where one stood.
    #[inline]
    fn notice_neighbours(&mut self) -> bool {
        let (id, mut crowded) = (self.id, false);
        self.ride.sweep.characters_near(self.ride.rider.now.position, PARTING_REACH, |scratch, other, distance| {
            scratch.pairs.push((id.min(other), id.max(other)));
            crowded |= distance < -ROUNDING;
        });
        crowded
    }
}
