//! Getting past other characters: around one who stands, out of a wedge, or else waiting in line.

use fastrand::Rng;
use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use super::route::Course;
use crate::character::CharacterNode;
use crate::movement::level;
use crate::{CharacterId, Error, Object, World, check};

/// Seconds of getting nowhere after which it steps aside.
const PATIENCE: f64 = 0.2;
/// The share of its speed below which it is getting nowhere.
const CRAWL: f64 = 0.25;
/// Seconds of trying to get around those who stand, after which it waits behind them.
const PERSISTENCE: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Jostle {
    plan: Plan,
    /// Seconds for which it has been getting nowhere.
    stuck: f64,
    /// Seconds that it has lately spent against those who stand.
    hindered: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Plan {
    #[default]
    Follow,
    /// Degrees off its course, as their cosine and sine.
    Aside { turn: [f64; 2], seconds: f64 },
    /// It goes on when the one ahead or the target moves; if there is a way to the target, also after `seconds`.
    Queue { behind: CharacterId, goal: Option<IVec3>, seconds: f64 },
}

impl Jostle {
    /// The direction to walk in. All directions are in the chaser's frame.
    pub fn adjust(
        &mut self,
        world: &World,
        node: &CharacterNode,
        course: &Course,
        goal: Option<IVec3>,
        random: &mut Rng,
        is_brink: impl Fn(DVec3) -> bool,
    ) -> DVec3 {
        let (dt, rider, wish) = (1.0 / world.tick_rate(), &node.rider, course.wish);
        let stands = |id| {
            world
                .state
                .characters
                .get(id)
                .is_some_and(|it| it.own.enabled && it.own.controls.input.direction == DVec3::ZERO)
        };
        let safely = |way: DVec3| if is_brink(way.normalize_or_zero()) { DVec3::ZERO } else { way };
        if wish == DVec3::ZERO {
            *self = Self::default();
            return wish;
        }
        match &mut self.plan {
            Plan::Aside { turn: [cos, sin], seconds } if *seconds > 0.0 => {
                *seconds -= dt;
                return safely(wish * *cos + rider.now.up.cross(wish) * *sin);
            }
            Plan::Queue { behind, goal: was, seconds } if *seconds > 0.0 && *was == goal && stands(*behind) => {
                *seconds -= if course.arrives { dt } else { 0.0 };
                return DVec3::ZERO;
            }
            plan => *plan = Plan::Follow,
        }

        let ahead = rider.contacts.iter().find_map(|contact| match contact.object {
            Object::Character(id) if contact.normal.dot(wish) < 0.0 => Some((id, level(contact.normal, rider.now.up))),
            _ => None,
        });
        let standing = ahead.filter(|&(id, _)| stands(id));
        self.hindered = (self.hindered + if standing.is_some() { dt } else { -dt / 4.0 }).max(0.0);
        if let Some((behind, _)) =
            standing.filter(|_| rider.ground.is_some() && (self.hindered > PERSISTENCE || !course.arrives))
        {
            *self = Self { plan: Plan::Queue { behind, goal, seconds: 1.0 + 2.0 * random.f64() }, ..Self::default() };
            return DVec3::ZERO;
        }

        let moved = level(rider.now.position - rider.before.position, rider.now.up).length();
        let slow = moved < CRAWL * node.own.settings.walk_speed * wish.length() * dt;
        self.stuck = if slow && rider.ground.is_some() { self.stuck + dt } else { 0.0 };
        if self.stuck > PATIENCE + node.own.settings.start_time {
            // Chance parts two who are wedged in a door, where any rule would have both do the same.
            let cos = -0.9 * random.f64();
            let sin = (1.0 - cos * cos).sqrt() * if random.bool() { 1.0 } else { -1.0 };
            (self.plan, self.stuck) = (Plan::Aside { turn: [cos, sin], seconds: 0.1 + 0.3 * random.f64() }, 0.0);
        }
        let Some((_, normal)) = standing else { return wish };
        let along = rider.now.up.cross(normal).normalize_or_zero();
        // It keeps to the side that it is already going round by.
        let along = along * wish.length().copysign(along.dot(wish + rider.velocity));
        if is_brink(along.normalize_or_zero()) { wish } else { (along + wish * 0.5).clamp_length_max(wish.length()) }
    }

    pub fn check(&self) -> Result<(), Error> {
        let plan = match self.plan {
            Plan::Follow => DVec3::ZERO,
            Plan::Aside { turn: [cos, sin], seconds } => DVec3::new(cos, sin, seconds),
            Plan::Queue { seconds, .. } => DVec3::splat(seconds),
        };
        check::stored("chaser", &[plan, DVec3::new(self.stuck, self.hindered, 0.0)])
    }
}
