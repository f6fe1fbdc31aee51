//! Movement on its own, for games that bring their own feel.

use aboard_math::{IntoVector, Pose};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{
    CharacterFilter, Filter, Footing, Form, MoverConfig, Place, Ride, Rider, SlideMode, WallResponse, Workspace,
    check_box, check_capsule, level,
};
use crate::space::check;
use crate::space::scene::Scene;
use crate::space::tolerances::EPSILON;
use crate::{Error, FrameId, Layers};

/// An upright capsule or box that the game owns and steers itself. It slides, steps, snaps to the ground, is pushed
/// by other frames and rides them as a character does, but it has no speed, jump or gravity of its own, and nothing
/// in the world sees it.
///
/// Call [`World::move_by`](crate::World::move_by) once after each [`World::step`](crate::World::step).
///
/// ```
/// # use aboard::{Mover, Solid, World};
/// let mut world = World::default();
/// world.add_solid(Solid::cuboid([20.0, 1.0, 20.0]).at([0.0, -0.5, 0.0]))?;
/// let mut mover = Mover::capsule(0.3, 1.8).at([0.0, 0.9, 0.0]);
/// world.step();
/// world.move_by(&mut mover, [0.1, -0.01, 0.0])?;
/// assert!(mover.ground(&world).is_some());
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "move_and_slide", alias = "collide and slide", alias = "CharacterController")]
pub struct Mover {
    pub(crate) rider: Rider,
    form: Form,
    step_height: f64,
    slope_limit: f64,
    carry_time: f64,
    mask: Layers,
}

impl Mover {
    /// A capsule; `height` is the whole of it, in metres.
    pub fn capsule(radius: f64, height: f64) -> Self {
        Self::of(Form::Capsule { radius, length: height - 2.0 * radius })
    }

    /// A box of this full size, in metres.
    pub fn cuboid(size: impl IntoVector) -> Self {
        Self::of(Form::Box { half: size.into_vector() / 2.0 })
    }

    fn of(form: Form) -> Self {
        let rider = Rider::new(FrameId::WORLD, Place::new(Pose::IDENTITY));
        Self { rider, form, step_height: 0.4, slope_limit: 45.0, carry_time: 1.5, mask: Layers::ALL }.at(DVec3::ZERO)
    }

    /// Puts it in a frame, at the same coordinates.
    #[must_use]
    pub fn on(mut self, frame: FrameId) -> Self {
        self.rider.teleport(frame, self.rider.now);
        self
    }

    /// Puts its centre at a position in its frame, in metres.
    #[must_use]
    pub fn at(mut self, centre: impl IntoVector) -> Self {
        let position = centre.into_vector() - self.rider.now.up * self.form.rise();
        self.rider.teleport(self.rider.frame, Place { position, ..self.rider.now });
        self
    }

    /// The highest step that it takes, in metres (0.4), and the steepest slope that it stands on, in degrees (45).
    #[must_use]
    pub fn footing(mut self, step_height: f64, slope_limit: f64) -> Self {
        (self.step_height, self.slope_limit) = (step_height, slope_limit);
        self
    }

    /// Seconds, at most, that it stays in its frame after leaving the ground (1.5).
    #[must_use]
    pub fn carry_time(mut self, seconds: f64) -> Self {
        self.carry_time = seconds;
        self
    }

    /// The layers of the solids that block it.
    #[must_use]
    pub fn mask(mut self, mask: Layers) -> Self {
        self.mask = mask;
        self
    }

    /// The frame that it is in.
    pub fn frame(&self) -> FrameId {
        self.rider.frame
    }

    /// The pose of its centre in that frame.
    pub fn local_pose(&self) -> Pose {
        self.centre(&self.rider.now)
    }

    /// What is left of the last move, in metres a second and its frame's axes: without what walls and ground took, and
    /// with what a change of frame added. Base the next move on it.
    pub fn velocity(&self) -> DVec3 {
        self.rider.velocity
    }

    /// Whether solids have closed in and left it no room.
    pub fn is_crushed(&self) -> bool {
        self.rider.crushed
    }

    pub(crate) fn centre(&self, place: &Place) -> Pose {
        Pose { position: place.position + place.up * self.form.rise(), ..place.pose() }
    }

    fn mover_config(&self) -> Result<MoverConfig, Error> {
        match self.form {
            Form::Capsule { radius, length } => check_capsule(radius, length + 2.0 * radius)?,
            Form::Box { half } => check_box(half * 2.0)?,
        }
        let step_height = check::range("step_height", self.step_height, 0.0, 100.0)?;
        Ok(MoverConfig {
            who: None,
            own_frame: None,
            mass: 0.0,
            form: self.form,
            footing: Footing::new(step_height, check::range("slope_limit", self.slope_limit, 0.0, 89.0)?),
            filter: Filter {
                mask: self.mask,
                characters: CharacterFilter::Nobody,
                skip_frame: None,
                skip_character: None,
                meets_attachments: true,
            },
            layers: Layers::ALL,
            carry_time: check::range("carry_time", self.carry_time, 0.0, check::MAX_SECONDS)?,
            carry_drop: step_height,
            gravity_scale: 0.0,
            upright_speed: 720.0,
            landing_angle: 180.0,
        })
    }
}

impl Mover {
    pub(crate) fn move_by(&mut self, scene: Scene, workspace: Workspace, displacement: DVec3) -> Result<(), Error> {
        let (config, rate) = (self.mover_config()?, scene.stage.tick_rate);
        let displacement = check::vector("displacement", displacement, check::MAX_SPEED / rate)?;
        if self.rider.ground.is_some_and(|ground| scene.stage.frames.nodes.get(ground.frame).is_none()) {
            self.rider.ground = None;
        }
        self.rider.check(&scene.stage.frames)?;
        self.rider.before = self.rider.now;
        let mut ride = Ride::new(scene, workspace, &mut self.rider, config);
        ride.begin(|| None);
        let up = ride.sweep.up;
        if ride.rider.ground.is_some() && displacement.dot(up) > EPSILON {
            ride.leave_ground();
        }
        if ride.rider.ground.is_some() {
            ride.rider.velocity = level(displacement, up) * rate;
            ride.walk(level(displacement, up), WallResponse::Slide);
        } else {
            ride.rider.velocity = displacement * rate;
            ride.fly(DVec3::ZERO, DVec3::ZERO, SlideMode::Falling);
        }
        ride.finish(None);
        Ok(())
    }
}
