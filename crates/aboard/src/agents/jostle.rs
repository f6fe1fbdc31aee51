//! Getting past others. Whoever has the shortest way left has the right of way, and the rest keep clear of it, so a
//! crowd at a door becomes a queue and never wedges.

use fastrand::Rng;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::leeway::Leeway;
use super::neighbours::Claim;
use crate::Error;
use crate::space::check;

/// The share of its speed below which it would rather stand.
pub(super) const CRAWL: f64 = 0.1;
/// Seconds of getting nowhere after which it steps aside.
const PATIENCE: f64 = 0.6;
const AFTER_A_JUMP: f64 = 0.85 * PATIENCE;
/// Metres a second by which it falls back in rank while it attacks, and regains it otherwise, so that all get a turn.
const TIRING: f64 = 2.0;
const RESTING: f64 = 0.2;
const MAX_FATIGUE: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Jostle {
    /// What the others go by in the next tick.
    pub claim: Claim,
    /// Metres.
    fatigue: f64,
    /// Seconds for which it has been getting nowhere.
    stuck: f64,
    detour: Option<Detour>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Detour {
    /// The cosine and sine of its angle off the course.
    turn: [f64; 2],
    seconds: f64,
}

impl Jostle {
    pub fn is_on_detour(&self) -> bool {
        self.detour.is_some()
    }

    pub fn should_try_a_jump(&self) -> bool {
        (PATIENCE / 2.0..AFTER_A_JUMP).contains(&self.stuck)
    }

    /// In the air its patience stands still, unless it is getting on.
    pub fn note_flight(&mut self, pace: f64) {
        match pace < 2.0 * CRAWL {
            true if self.should_try_a_jump() => self.stuck = AFTER_A_JUMP,
            true => {}
            false => self.stuck = 0.0,
        }
    }

    /// Takes its rank from the metres that it has left to go.
    pub fn rank(&mut self, left: f64, attacks: bool, dt: f64) {
        self.fatigue = (self.fatigue + if attacks { TIRING } else { -RESTING } * dt).clamp(0.0, MAX_FATIGUE);
        self.claim.rank = left + self.fatigue;
    }

    /// Where it means to go, and where it can. Both are in its chart, as shares of its speed.
    pub fn adjust(&mut self, course: &Course, leeway: &Leeway, dt: f64) -> [DVec3; 2] {
        self.detour = self.detour.map(|it| Detour { seconds: it.seconds - dt, ..it }).filter(|it| it.seconds > 0.0);
        let wish = match self.detour {
            Some(Detour { turn: [cos, sin], .. }) => course.wish * cos + DVec3::Y.cross(course.wish) * sin,
            None => course.wish,
        };
        let intent = leeway.give_way(wish);
        let step = leeway.keep_clear(intent);
        let yields = leeway.is_pressed();
        let pointless = course.left.is_none() && !yields && step.dot(wish) < 0.5 * wish.length_squared();
        let or_stand = |way: DVec3| if pointless || way.length_squared() < CRAWL * CRAWL { DVec3::ZERO } else { way };
        // With no way to the target, it has no call to make others move.
        [if course.left.is_some() || yields { intent } else { DVec3::ZERO }, step].map(or_stand)
    }

    /// Tries a random way round when it should be getting on and is not, as behind a crate or a bystander. True if it begins to.
    pub fn note_progress(&mut self, expected: bool, pace: f64, dt: f64, random: impl FnOnce() -> Rng) -> bool {
        self.stuck = if expected && pace < 2.0 * CRAWL { self.stuck + dt } else { 0.0 };
        if self.stuck <= PATIENCE {
            return false;
        }
        let mut random = random();
        let cos = -0.7 * random.f64();
        let sin = (1.0 - cos * cos).sqrt() * if random.bool() { 1.0 } else { -1.0 };
        self.detour = Some(Detour { turn: [cos, sin], seconds: 0.1 + 0.5 * random.f64() });
        self.stuck = 0.0;
        true
    }

    pub fn check(&self) -> Result<(), Error> {
        let detour = self.detour.map_or(DVec3::ZERO, |Detour { turn: [cos, sin], seconds }| (cos, sin, seconds).into());
        check::stored("chaser", &[detour, self.claim.intent, DVec3::new(self.claim.rank, self.fatigue, self.stuck)])
    }
}
