//! Sleep. Bodies that touch fall asleep together, and then keep their poses to the last bit.
//!
//! When anything changes around a sleeper, its tick is tried. If that leaves its whole pile still, the result is thrown
//! away, so neither a passenger's steps nor a block dug elsewhere make it creep.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::Bodies;
use super::member::{Member, Progress};
use super::patch::{Party, Patch};
use super::tick::Members;
use crate::frame::Twist;
use crate::{Error, Object, check};

/// Metres a second below which a body's every point counts as still. With less, a barrel that creeps out from under a
/// heap keeps all of it awake for many seconds.
const STILL: f64 = 0.01;
/// Seconds of that before it sleeps.
const DOZE: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Rest {
    Awake {
        still_for: f64,
    },
    /// With what it was at rest under.
    Asleep {
        gravity: DVec3,
        mass: f64,
        centre: DVec3,
    },
}

impl Default for Rest {
    fn default() -> Self {
        Self::Awake { still_for: 0.0 }
    }
}

impl Rest {
    pub fn is_asleep(&self) -> bool {
        matches!(self, Self::Asleep { .. })
    }

    /// Whether a sleeper's weight and load are what they were, but for rounding.
    pub fn suits(&self, member: &Member) -> bool {
        matches!(*self, Self::Asleep { gravity, mass, centre } if mass == member.mass.amount
            && gravity.abs_diff_eq(member.gravity, 1e-6)
            && centre.abs_diff_eq(member.mass.centre, 1e-6))
    }

    pub fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Awake { still_for } => check::range("rest", still_for, 0.0, DOZE).map(drop),
            Self::Asleep { gravity, mass, centre } => check::stored("rest", &[gravity, centre, DVec3::splat(mass)]),
        }
    }
}

/// The piles of touching members, each known by one of them.
#[derive(Default)]
pub(super) struct Piles(Vec<Pile>);

#[derive(Clone, Copy)]
struct Pile {
    joined_to: usize,
    /// It bears on scenery that stands still.
    grounded: bool,
    restless: bool,
}

impl Piles {
    pub fn reset(&mut self, members: usize) {
        self.0.clear();
        self.0.extend((0..members).map(|joined_to| Pile { joined_to, grounded: false, restless: false }));
    }

    fn of(&mut self, mut member: usize) -> &mut Pile {
        while self.0[member].joined_to != member {
            self.0[member].joined_to = self.0[self.0[member].joined_to].joined_to;
            member = self.0[member].joined_to;
        }
        &mut self.0[member]
    }

    /// Decides who sleeps among the members of a space that were `moved`, and takes back the sleepers' motion.
    pub fn settle(&mut self, bodies: &mut Bodies, members: &mut Members, moved: &[usize], patches: &[Patch], dt: f64) {
        for patch in patches {
            if let Party::Peer(peer) = patch.meeting.party {
                self.of(peer).joined_to = self.of(patch.meeting.body).joined_to;
            }
        }
        for patch in patches.iter().filter(|patch| patch.is_loaded()) {
            let (meeting, pile) = (&patch.meeting, self.of(patch.meeting.body));
            pile.grounded |= meeting.party == Party::Still;
            // Nothing would tell it when a character walks away.
            pile.restless |= matches!(meeting.object, Object::Character(_));
        }
        let still_for = |member: &Member, rest: Rest| {
            let Twist { linear, angular } = member.velocity;
            let spin = angular.length().max(2.0 * member.turn.xyz().length() / dt);
            match rest {
                _ if linear.length().max(member.shift.length() / dt) + spin * member.build.reach() > STILL => 0.0,
                Rest::Awake { still_for } => (still_for + dt).min(DOZE),
                Rest::Asleep { .. } => DOZE,
            }
        };
        for &index in moved {
            let member = &members[index];
            let node = bodies.of(member.id);
            let still_for = still_for(member, node.rest);
            node.rest = Rest::Awake { still_for };
            self.of(index).restless |= still_for < DOZE;
        }
        for &index in moved {
            if let Pile { grounded: true, restless: false, .. } = self.of(index) {
                let member = &mut members[index];
                (member.shift, member.turn, member.velocity) = (DVec3::ZERO, DQuat::IDENTITY, Twist::default());
                member.progress = Progress::Asleep;
                let (gravity, mass, centre) = (member.gravity, member.mass.amount, member.mass.centre);
                bodies.of(member.id).rest = Rest::Asleep { gravity, mass, centre };
            }
        }
    }
}
