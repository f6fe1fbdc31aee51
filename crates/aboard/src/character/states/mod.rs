//! One character's tick. `dispatch` runs its moves, `transitions` says which plain state follows which, and each of those has
//! a small function.

mod air;
mod crouch;
mod dispatch;
mod facing;
mod float;
mod ground;
mod jam;
mod transitions;
mod travel;

use aboard_math::{Pose, rotation};
use glam::DVec3;

use super::moves::Tether;
use super::node::CharacterData;
use super::{Mode, Moves};
use crate::kinematic::{Contacts, Ride, WallResponse};
use crate::space::tolerances::ROUNDING;
use crate::{CharacterId, FrameId};

/// Metres within which two characters may have moved into each other unseen.
const PARTING_REACH: f64 = 0.2;
/// The share of its speed that a load of `carry_mass` takes.
const BURDEN: f64 = 0.4;

/// A character in the middle of its tick.
pub(super) struct Controller<'a> {
    pub id: CharacterId,
    pub own: &'a mut CharacterData,
    pub ride: Ride<'a>,
    /// The wished direction across up, in its frame.
    pub wish: DVec3,
    pub wants_jump: bool,
    pub has_moved: bool,
    /// Those of the last tick, if it has moves to read them.
    pub earlier_contacts: Contacts,
    /// What a move has asked for in this tick: the way to face, the frame to go with, and a rope.
    pub facing: Option<DVec3>,
    pub ridden: Option<FrameId>,
    pub tether: Option<Tether>,
}

impl<'a> Controller<'a> {
    #[inline(always)]
    pub fn new(id: CharacterId, own: &'a mut CharacterData, ride: Ride<'a>) -> Self {
        Self {
            id,
            own,
            ride,
            wish: DVec3::ZERO,
            wants_jump: false,
            has_moved: false,
            earlier_contacts: Contacts::new(),
            facing: None,
            ridden: None,
            tether: None,
        }
    }

    #[inline]
    pub fn play(&mut self, registered: &Moves) {
        if let Mode::Pilot(_) = self.own.mode {
            return self.look();
        }
        let has_extras = self.own.extras.is_some();
        if has_extras {
            self.earlier_contacts = self.ride.rider.contacts.clone();
        }
        self.ride.begin(|| Some(self.own.form_when(true)));
        self.own.crouched |= self.ride.config.form != self.own.form();
        self.look();
        if has_extras {
            self.restore_capsule();
        }
        self.crouch();
        self.wish = self.own_wish();
        if !self.ride.is_upright() {
            self.wish = rotation::between(self.ride.rider.now.up, self.ride.sweep.up) * self.wish;
        }
        self.tick_timers();
        self.follow_ground();
        if has_extras && self.own.grip().is_none() {
            self.run_game_moves(registered);
        }
        if !self.has_moved {
            self.default_step();
        }
        let crowded = self.notice_neighbours();
        self.ride.finish(self.ridden);
        self.ride.rider.resting &= !crowded && self.own.timers == Default::default();
        if has_extras {
            self.own.extras.take_if(|extras| extras.is_empty());
        }
    }

    /// What it does when none of the game's moves says otherwise.
    #[inline]
    pub fn default_step(&mut self) {
        if self.may_use_built_in_moves() && self.own.grip().is_none() {
            self.run_built_in_moves();
            if self.has_moved {
                return;
            }
        }
        self.choose_state();
        self.face();
        match self.own.mode {
            Mode::Idle | Mode::Walk => self.walk(),
            Mode::Grab(ref grip) => self.walk_by(grip.stride, WallResponse::Stop),
            Mode::Float => self.float(),
            _ => self.fall(),
        }
        self.has_moved = true;
        self.follow_ground();
    }

    /// Where the middle of its capsule is.
    pub fn centre(&self) -> DVec3 {
        let place = &self.ride.rider.now;
        place.position + place.up * self.ride.config.form.rise()
    }

    /// The wished direction across its own up. Across an up that it has yet to turn to, a wish along that up would be
    /// all rounding error.
    #[inline]
    fn own_wish(&self) -> DVec3 {
        let place = &self.ride.rider.now;
        self.own.controls.level_wish(place, self.frame_pose(), place.up)
    }

    #[inline]
    pub fn frame_pose(&self) -> &Pose {
        &self.ride.sweep.scene.stage.frames[self.ride.rider.frame].span.to
    }

    /// The game's forces and a lurching deck, in metres a second squared.
    #[inline]
    pub fn outside_push(&self) -> DVec3 {
        let push = self.own.controls.push;
        self.ride.lurch() + if push == DVec3::ZERO { push } else { self.frame_pose().inverse_vector(push) }
    }

    /// The input's root motion, in its frame.
    #[inline]
    pub fn root_motion(&self) -> DVec3 {
        let (motion, place) = (self.own.controls.input.root_motion, &self.ride.rider.now);
        if motion == DVec3::ZERO { motion } else { place.axes_facing(place.heading) * motion }
    }

    /// What sprinting, crouching and a load multiply speed by.
    #[inline]
    pub fn pace(&self) -> f64 {
        let gait = match (self.own.crouched, self.own.controls.input.sprint) {
            (true, _) => self.own.settings.crouch_factor,
            (false, true) => self.own.settings.sprint_factor,
            (false, false) => 1.0,
        };
        let Some((_, load)) = self.ride.sweep.scene.stage.frames.load_of(self.id) else { return gait };
        gait * (1.0 - BURDEN * (load.mass / self.own.settings.carry_mass.max(f64::MIN_POSITIVE)).min(2.0))
    }

    /// Lists those that it may now overlap, for the pass that parts them. True if it overlaps where one stood.
    #[inline]
    fn notice_neighbours(&mut self) -> bool {
        let (id, mut crowded) = (self.id, false);
        self.ride.sweep.characters_near(self.ride.rider.now.position, PARTING_REACH, |scratch, other, distance| {
            scratch.reports.pairs.push((id.min(other), id.max(other)));
            crowded |= distance < -ROUNDING;
        });
        crowded
    }
}
