//! The rows of a joint: each holds one velocity of its second side against its first.

use glam::DVec3;

use crate::dynamics::member::Member;

/// The share of an error that is undone in a substep.
const RECOVERY: f64 = 0.2;
/// Metres or radians a second at which an error is undone, at most: anchors that start apart are drawn together, and not flung.
const MAX_RECOVERY: f64 = 2.0;
/// A rigid row gives way by this share of what its bodies would, so that joints that hold the same thing twice share the load.
const GIVE: f64 = 1e-4;

/// Whether a pass undoes errors, or takes back the velocity that did.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stabilisation {
    On,
    Off,
}

/// The members of a joint's two sides. Scenery is none.
pub(super) type Ends = [Option<usize>; 2];

/// What a row asks. A strength is in newtons or newton metres.
#[derive(Clone, Copy, Default)]
pub(super) enum Law {
    /// Its error is zero.
    #[default]
    Lock,
    /// Its error does not fall below zero.
    Stop {
        strength: f64,
    },
    Motor {
        speed: f64,
        strength: f64,
    },
    Spring {
        stiffness: f64,
        damping: f64,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub ends: Ends,
    /// What a unit impulse gives the second side, and takes from the first: momentum, and each one's angular momentum.
    pub linear: DVec3,
    pub levers: [DVec3; 2],
    /// Metres or radians.
    pub error: f64,
    /// The part of its velocity that is no member's own.
    pub drift: f64,
    pub law: Law,
    /// In this substep.
    pub impulse: f64,
}

impl Row {
    pub fn reversed(self) -> Self {
        let levers = self.levers.map(|lever| -lever);
        Self { linear: -self.linear, levers, error: -self.error, drift: -self.drift, ..self }
    }

    #[inline]
    fn velocity(&self, members: &[Member]) -> f64 {
        let of = |side: usize| {
            let velocity = self.ends[side].map(|index| &members[index].motion.velocity);
            velocity.map_or(0.0, |it| it.linear.dot(self.linear) + it.angular.dot(self.levers[side]))
        };
        of(1) - of(0) + self.drift
    }

    #[inline]
    pub fn apply(&self, members: &mut [Member], impulse: f64) {
        for (side, impulse) in [(0, -impulse), (1, impulse)] {
            if let Some(motion) = self.ends[side].map(|index| &mut members[index].motion) {
                motion.velocity.linear += self.linear * (impulse * motion.inverse_mass);
                motion.velocity.angular += motion.inverse_inertia * (self.levers[side] * impulse);
            }
        }
    }

    /// How a unit impulse along another row changes this one's velocity.
    #[inline]
    pub fn coupling(&self, other: &Self, members: &[Member]) -> f64 {
        let mut sum = 0.0;
        for (side, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if let Some(index) = self.ends[side].filter(|&it| Some(it) == other.ends[theirs]) {
                let motion = &members[index].motion;
                let part = motion.inverse_mass * self.linear.dot(other.linear)
                    + self.levers[side].dot(motion.inverse_inertia * other.levers[theirs]);
                sum += if side == theirs { part } else { -part };
            }
        }
        sum
    }

    /// The velocity that it yields for each unit of impulse.
    pub fn compliance(&self, members: &[Member], seconds: f64) -> f64 {
        if let Law::Spring { stiffness, damping } = self.law {
            // Implicit Euler, so that no stiffness is too great.
            return 1.0 / (seconds * (damping + seconds * stiffness)).max(1e-30);
        }
        let own = self.coupling(self, members);
        let inverse_mass: f64 = self.ends.iter().flatten().map(|&index| members[index].motion.inverse_mass).sum();
        GIVE * (if self.linear == DVec3::ZERO { own } else { inverse_mass } + 1e-6 * own) + 1e-100
    }

    /// The least and the greatest impulse.
    #[inline]
    pub fn bounds(&self, seconds: f64) -> [f64; 2] {
        match self.law {
            Law::Lock | Law::Spring { .. } => [f64::NEG_INFINITY, f64::INFINITY],
            Law::Stop { strength } => [0.0, strength * seconds],
            Law::Motor { strength, .. } => [-strength * seconds, strength * seconds],
        }
    }

    /// By how much its velocity is more than it should be.
    #[inline]
    pub fn residual(&self, members: &[Member], compliance: f64, seconds: f64, stabilisation: Stabilisation) -> f64 {
        let bias = match self.law {
            Law::Spring { stiffness, .. } => (self.error * stiffness * seconds + self.impulse) * compliance,
            Law::Motor { speed, .. } => -speed,
            Law::Stop { .. } if self.error > 0.0 => self.error / seconds,
            _ if stabilisation == Stabilisation::Off => 0.0,
            _ => (self.error * RECOVERY / seconds).clamp(-MAX_RECOVERY, MAX_RECOVERY) + self.impulse * compliance,
        };
        self.velocity(members) + bias
    }
}
