//! What a character can be steered to do.

use std::sync::Arc;

use aboard_math::IntoVector;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::space::check;
use crate::space::mirrored::mirrored_enum;
use crate::{CharacterId, Error, FrameId, Layers};

pub(super) const MAX_TARGETS: usize = 1024;

/// Where a character is to go by itself, and how. Give it to [`World::set_steering`](crate::World::set_steering).
///
/// ```
/// # use aboard::{Character, Progress, Solid, Steering, World, FrameId};
/// let mut world = World::new();
/// world.add_solid(Solid::cuboid([20.0, 1.0, 20.0]).at([0.0, -0.5, 0.0]))?;
/// let guard = world.add_character(Character::new())?;
/// world.set_steering(guard, Steering::go_to(FrameId::WORLD, [6.0, 0.0, 2.0]))?;
/// (0..120).for_each(|_| world.step());
/// assert_eq!(world.journey(guard).map(|it| it.progress()), Some(Progress::Arrived));
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "NavMeshAgent", alias = "NavigationAgent3D", alias = "MoveTo")]
#[must_use]
#[non_exhaustive]
pub struct Steering {
    /// Where it is to go.
    pub goal: Goal,
    /// Metres within which it has arrived: from its capsule to a character's, 0.6 by default, or from its feet to a point, 0.3.
    pub reach: f64,
    /// Seconds between its attacks on a character that is in reach. With none, the default, it only follows.
    pub cooldown: Option<f64>,
    /// Metres of the deepest drop that it takes; 4 by default. It always gets down from what it could jump onto.
    pub max_drop: f64,
    /// Whether its way may lead through a volume of water that is too deep to wade; not by default. It always swims liquid blocks.
    pub swims: bool,
    /// Its way may lead through solids that are in no other layers than these, such as doors that open when it comes.
    pub through: Layers,
}

/// What a [`Steering`] is after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// Nothing: it stands still.
    Stop,
    /// Whichever of these characters it has the shortest way to.
    Characters(Arc<[CharacterId]>),
    /// A point on or just above the ground.
    Point {
        /// The frame that carries the point.
        frame: FrameId,
        /// In that frame, in metres whatever its scale, as a [`Hit`](crate::Hit)'s `local_point` is.
        point: DVec3,
    },
}

mirrored_enum! {
    with_progress:
    /// How a steered character is getting on.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Progress {
        /// It has yet to find out whether there is a way.
        #[default]
        Searching,
        /// It is on its way.
        Going,
        /// It is waiting for a lift, or for two frames to come together.
        Waiting,
        /// It is in reach of its goal.
        Arrived,
        /// There is no way. It goes as near as it can, and keeps looking.
        NoWay,
        /// It has been told to stop, or its goal is gone.
        Stopped,
    }
}

impl Steering {
    fn new(goal: Goal, reach: f64) -> Self {
        Self { goal, reach, cooldown: None, max_drop: 4.0, swims: false, through: Layers::NONE }
    }

    /// Follows a character wherever it goes.
    pub fn chase(target: CharacterId) -> Self {
        Self::chase_nearest([target])
    }

    /// Follows whichever of up to 1,024 characters it has the shortest way to.
    pub fn chase_nearest(targets: impl IntoIterator<Item = CharacterId>) -> Self {
        Self::new(Goal::Characters(targets.into_iter().collect()), 0.6)
    }

    /// Goes to a point of a frame, and back there if it is moved away.
    pub fn go_to(frame: FrameId, point: impl IntoVector) -> Self {
        Self::new(Goal::Point { frame, point: point.into_vector() }, 0.3)
    }

    /// Stands still.
    pub fn stop() -> Self {
        Self::new(Goal::Stop, 0.3)
    }

    /// Sets [`reach`](field@Self::reach).
    pub fn reach(self, reach: f64) -> Self {
        Self { reach, ..self }
    }

    /// Gives an [`Event::Attacked`](crate::Event::Attacked) every so many seconds while its target is in reach and in sight.
    pub fn attacking(self, cooldown: f64) -> Self {
        Self { cooldown: Some(cooldown), ..self }
    }

    /// Sets [`max_drop`](field@Self::max_drop).
    pub fn max_drop(self, max_drop: f64) -> Self {
        Self { max_drop, ..self }
    }

    /// Sets [`swims`](field@Self::swims).
    pub fn swims(self, swims: bool) -> Self {
        Self { swims, ..self }
    }

    /// Sets [`through`](field@Self::through).
    pub fn through(self, through: Layers) -> Self {
        Self { through, ..self }
    }

    pub(crate) fn targets(&self) -> &[CharacterId] {
        if let Goal::Characters(targets) = &self.goal { targets } else { &[] }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        match &self.goal {
            Goal::Stop => {}
            Goal::Characters(targets) => check::count("targets", targets.len(), 1, MAX_TARGETS)?,
            Goal::Point { point, .. } => drop(check::position("point", *point)?),
        }
        check::range("reach", self.reach, 0.05, 1e3)?;
        check::range("cooldown", self.cooldown.unwrap_or(0.0), 0.0, check::MAX_SECONDS)?;
        check::range("max_drop", self.max_drop, 0.0, 1e3).map(drop)
    }
}
