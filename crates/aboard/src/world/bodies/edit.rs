//! Acting on a body.

use aboard_math::{IntoVector, Pose};
use glam::DVec3;

use crate::dynamics::{BodyNode, Helm, MAX_FORCE};
use crate::space::check;
use crate::space::frame::Twist;
use crate::{Body, Error, FrameId, World};

/// A rigid body, for acting on. From [`World::body_mut`]. To put it elsewhere, use
/// [`FrameMut::teleport`](crate::FrameMut::teleport).
///
/// Vectors and points are the world's. Forces and impulses add up, and act in the next tick only.
///
/// # Errors
/// Each method fails with [`Error::Invalid`] for a number that is not finite or in range.
#[derive(Debug)]
pub struct BodyMut<'a> {
    world: &'a mut World,
    id: FrameId,
}

impl World {
    /// A rigid body, for acting on.
    ///
    /// # Errors
    /// [`Error::NotBody`] or [`Error::Stale`].
    pub fn body_mut(&mut self, id: FrameId) -> Result<BodyMut<'_>, Error> {
        self.body(id)?;
        Ok(BodyMut { world: self, id })
    }
}

impl BodyMut<'_> {
    /// Newtons at its centre of mass.
    pub fn add_force(&mut self, force: impl IntoVector) -> Result<(), Error> {
        let force = self.own_vector("force", force)?;
        self.wake(force, |node| node.force.central += force);
        Ok(())
    }

    /// Newtons at a point.
    pub fn add_force_at(&mut self, force: impl IntoVector, point: impl IntoVector) -> Result<(), Error> {
        let (force, point) = (self.own_vector("force", force)?, self.own_point(point)?);
        self.wake(force, |node| node.force.add_at(force, point));
        Ok(())
    }

    /// Newton metres.
    pub fn add_torque(&mut self, torque: impl IntoVector) -> Result<(), Error> {
        let torque = self.own_vector("torque", torque)?;
        self.wake(torque, |node| node.force.moment += torque);
        Ok(())
    }

    /// Newton seconds at its centre of mass.
    pub fn add_impulse(&mut self, impulse: impl IntoVector) -> Result<(), Error> {
        let impulse = self.own_vector("impulse", impulse)?;
        self.wake(impulse, |node| node.impulse.central += impulse);
        Ok(())
    }

    /// Newton seconds at a point.
    pub fn add_impulse_at(&mut self, impulse: impl IntoVector, point: impl IntoVector) -> Result<(), Error> {
        let (impulse, point) = (self.own_vector("impulse", impulse)?, self.own_point(point)?);
        self.wake(impulse, |node| node.impulse.add_at(impulse, point));
        Ok(())
    }

    /// Sets the metres a second of its centre of mass through the world.
    pub fn set_world_velocity(&mut self, velocity: impl IntoVector) -> Result<(), Error> {
        let velocity = check::vector("velocity", velocity.into_vector(), check::MAX_SPEED)?;
        self.change_motion(|twist| twist.linear = velocity)
    }

    /// Sets the degrees a second that it turns about the world's axes through its centre of mass.
    pub fn set_angular_velocity(&mut self, spin: impl IntoVector) -> Result<(), Error> {
        let spin = check::vector("spin", spin.into_vector(), check::MAX_SPEED)?;
        self.change_motion(|twist| twist.angular = spin * 1.0_f64.to_radians())
    }

    /// Changes its density, surface or engines. Velocity and spin count only when a body is added, and are ignored here.
    pub fn tune(&mut self, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        let mut settings = self.world.body(self.id)?.settings();
        change(&mut settings);
        let settings = settings
            .filling(self.world.read_dynamics().build_of(self.id).ok_or(Error::Massless(self.id))?.volume.amount)?;
        let settings = settings.launched();
        self.world.state.stage.record_thing(self.id);
        self.change(|node| {
            if std::mem::replace(&mut node.settings, settings).launched() != settings {
                node.rest = Default::default();
            }
        });
        Ok(())
    }

    /// Flies a ship as a pilot would, whenever it has none and until [`release_helm`](Self::release_helm). Both
    /// `direction` and [`steer`](crate::Input::steering) are in the ship's own axes, each part from -1 to 1.
    /// A body with no [engines](Body::ship) is refused.
    pub fn fly(&mut self, direction: impl IntoVector, steer: impl IntoVector) -> Result<(), Error> {
        if self.world.body(self.id)?.settings().ship.is_none() {
            return Err(Error::invalid("ship", "missing", "given to a body that is to fly"));
        }
        let direction = check::vector("direction", direction.into_vector(), 1e100)?;
        let helm = Helm::new(direction, check::vector("steer", steer.into_vector(), 1e100)?);
        self.change(|node| node.helm = Some(helm));
        Ok(())
    }

    /// Ends [`fly`](Self::fly).
    pub fn release_helm(&mut self) {
        self.change(|node| node.helm = None);
    }

    fn change_motion(&mut self, change: impl FnOnce(&mut Twist)) -> Result<(), Error> {
        let (body, frames) = (self.world.body(self.id)?, &self.world.state.stage.frames);
        let (frame, arm) = (&frames[self.id], self.pose().vector(body.own_mass().centre));
        let mut twist = body.twist().shifted(arm);
        change(&mut twist);
        let velocity =
            self.world.read_dynamics().motion_in_space(frame.parent, frame.relative.position, twist.shifted(-arm));
        self.change(|node| (node.velocity, node.rest) = (velocity, Default::default()));
        Ok(())
    }

    fn pose(&self) -> Pose {
        self.world.state.stage.frames[self.id].pose
    }

    fn own_vector(&self, name: &'static str, vector: impl IntoVector) -> Result<DVec3, Error> {
        Ok(self.pose().inverse_vector(check::vector(name, vector.into_vector(), MAX_FORCE)?))
    }

    fn own_point(&self, point: impl IntoVector) -> Result<DVec3, Error> {
        Ok(self.pose().inverse_point(check::position("point", point.into_vector())?))
    }

    fn change(&mut self, change: impl FnOnce(&mut BodyNode)) {
        self.world.state.bodies.nodes.get_mut(&self.id).map(change);
    }

    /// Makes a change that wakes it, unless it is by nothing.
    fn wake(&mut self, by: DVec3, change: impl FnOnce(&mut BodyNode)) {
        if by != DVec3::ZERO {
            self.change(change);
            self.change(|node| node.rest = Default::default());
        }
    }
}
