//! Rays, sweeps and overlaps.

mod capsules;
mod hit;
mod search;

use aboard_math::{IntoVector, Pose};
use glam::DVec3;

pub(crate) use self::capsules::{Capsule, CapsuleIndex, CapsuleSource, Capsules};
pub use self::hit::{BlockHit, Hit};
use super::check;
use super::scene::Scene;
use super::tolerances::RAY_RADIUS;
use crate::space::collision::{Body, Primitive};
use crate::space::frame::{Moment, Transform};
use crate::space::zone::Location;
use crate::{Error, FrameId, Layers, Object, Shape};

const MAX_DISTANCE: f64 = 1e7;
/// Metres above and below the feet between which [`Query::carrier_at`] looks for ground.
const KNEE: f64 = 0.5;
const GROUND_REACH: f64 = 2.0;

/// A question about what is where, with its filter. From [`World::query`](crate::World::query). All arguments are in the world.
///
/// ```
/// # use aboard::{Character, Solid, World};
/// # let mut world = World::default();
/// # let (player, alpha) = (world.add_character(Character::new())?, 0.5);
/// world.add_solid(Solid::cuboid([4.0, 4.0, 1.0]).at([0.0, 0.0, -10.0]).tagged("brick"))?;
/// let shot = world.query().ignoring(player).as_drawn(alpha).ray([0.0, 1.6, 0.0], [0.0, 0.0, -1.0], 100.0)?;
/// assert_eq!(shot.and_then(|hit| hit.tag).as_deref(), Some("brick"));
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
#[doc(alias = "spatial query", alias = "scene query")]
pub struct Query<'a> {
    scene: Scene<'a>,
    /// None leaves characters out.
    characters: Option<Capsules<'a>>,
    mask: Layers,
    ignored: Vec<Object>,
    tests: Vec<&'a (dyn Fn(Object) -> bool + Sync)>,
    solids_only: bool,
    meets_attachments: bool,
    moment: Moment,
}

impl<'a> Query<'a> {
    pub(crate) fn new(scene: Scene<'a>, characters: Option<Capsules<'a>>) -> Self {
        Self {
            scene,
            characters,
            mask: Layers::ALL,
            ignored: Vec::new(),
            tests: Vec::new(),
            solids_only: false,
            meets_attachments: true,
            moment: Moment::Now,
        }
    }

    /// Meets only things in these layers.
    pub fn mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// Leaves out a solid, a crate, or a character with what hangs from it; or, for a frame, the solids and crates on it and below it.
    pub fn ignoring(mut self, object: impl Into<Object>) -> Self {
        self.ignored.push(object.into());
        self
    }

    /// Meets only the things that `keep` says yes to, and any earlier `keep` too.
    pub fn only(mut self, keep: &'a (dyn Fn(Object) -> bool + Sync)) -> Self {
        self.tests.push(keep);
        self
    }

    /// Leaves out characters, what hangs from them, and crates.
    pub fn solids_only(self) -> Self {
        Self { solids_only: true, meets_attachments: false, ..self }
    }

    /// The frame that would carry a character whose feet were put at `feet`: that of the ground within two metres below, or else of the
    /// interior around it. None where there is neither.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the pose is not finite or in range.
    pub fn carrier_at(&self, feet: Pose) -> Result<Option<FrameId>, Error> {
        let feet = check::pose(feet)?;
        let knee = feet.point(DVec3::Y * KNEE);
        let grounds = Self { characters: None, meets_attachments: false, ..self.clone() };
        let ground = grounds.ray(knee, feet.vector(DVec3::NEG_Y), KNEE + GROUND_REACH)?.map(|hit| hit.frame);
        let location = Location { frame: FrameId::WORLD, point: knee, moment: self.moment, layers: Layers::ALL };
        let interior = || self.scene.interior_at(&location, |_| true).and_then(|id| self.scene.stage.volumes.get(id));
        Ok(ground.or_else(|| Some(interior()?.volume.placement.frame)))
    }

    pub(crate) fn without_attachments(self) -> Self {
        Self { meets_attachments: false, ..self }
    }

    pub(crate) fn at(self, moment: Moment) -> Self {
        Self { moment, ..self }
    }

    /// Asks about the world as it is drawn: `alpha` runs from 0 at the start of the last tick to 1 at its end.
    pub fn as_drawn(self, alpha: f64) -> Self {
        Self { moment: Moment::Tick(alpha.clamp(0.0, 1.0)), ..self }
    }

    /// The first thing within `max_distance` metres along a ray. One that starts inside something hits it at 0.
    /// It reaches 10,000 km at most.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a number that is not finite or in range, or a zero direction.
    #[doc(alias = "raycast", alias = "line trace", alias = "intersect_ray")]
    pub fn ray(
        &self,
        origin: impl IntoVector,
        direction: impl IntoVector,
        max_distance: f64,
    ) -> Result<Option<Hit>, Error> {
        self.check()?;
        let origin = check::position("origin", origin.into_vector())?;
        let direction = check::direction("direction", direction.into_vector())?;
        let length = check::range("max_distance", max_distance, 0.0, f64::INFINITY)?.min(MAX_DISTANCE);
        let ball = Primitive::Round { start: DVec3::ZERO, axis: DVec3::ZERO, radius: RAY_RADIUS };
        let hit = self.first_along(&ball, origin, direction * length);
        Ok(hit.map(|mut hit| {
            // From where the ball stopped on to the surface itself, unless it only grazed.
            let slant = -direction.dot(hit.normal);
            if slant > 0.01 && hit.distance > 0.0 {
                let further = RAY_RADIUS / slant;
                let point = origin + direction * (hit.distance + further);
                hit.local_point +=
                    self.scene.stage.frames.pose_at(hit.frame, self.moment).inverse_vector(point - hit.point);
                (hit.distance, hit.point) = (hit.distance + further, point);
            }
            hit
        }))
    }

    /// The first thing that a shape meets as it moves from `pose` by `travel` metres. It may move along or away from
    /// what it touches at the start. A mesh stands for its hull.
    ///
    /// # Errors
    /// [`Error::Invalid`] naming the value.
    #[doc(alias = "shapecast", alias = "shape cast", alias = "SphereCast")]
    pub fn sweep(&self, shape: &Shape, pose: Pose, travel: impl IntoVector) -> Result<Option<Hit>, Error> {
        self.check()?;
        let travel = check::vector("travel", travel.into_vector(), MAX_DISTANCE)?;
        Ok(self.first_along(&about_origin(shape, pose)?, pose.position, travel))
    }

    /// All that a shape overlaps at `pose`: for each thing its deepest contact, in order of id. A mesh stands for its
    /// hull.
    ///
    /// # Errors
    /// [`Error::Invalid`] naming the value.
    pub fn overlap(&self, shape: &Shape, pose: Pose) -> Result<Vec<Hit>, Error> {
        self.check()?;
        Ok(self.all_at(&about_origin(shape, pose)?, pose.position))
    }

    fn check(&self) -> Result<(), Error> {
        if let Moment::Tick(alpha) = self.moment { check::range("alpha", alpha, 0.0, 1.0).map(drop) } else { Ok(()) }
    }
}

fn about_origin(shape: &Shape, pose: Pose) -> Result<Primitive, Error> {
    let turned = Transform::rigid(Pose { position: DVec3::ZERO, ..check::pose(pose)? });
    Ok(shape.filled()?.convex(turned).unwrap_or_default())
}

/// A query's shape as a frame with `pose` sees it.
fn body_in(shape: &Primitive, pose: &Pose) -> Body {
    Body::new(shape.placed(&Pose { position: DVec3::ZERO, rotation: pose.rotation.conjugate() }))
}
