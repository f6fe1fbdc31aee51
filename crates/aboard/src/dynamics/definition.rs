//! The definition of a body, and making a frame one.

use aboard_math::IntoVector;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::mass::Mass;
use super::node::BodyNode;
use super::{Dynamics, Ship};
use crate::space::check;
use crate::space::frame::{Drive, Transform, Twist};
use crate::{Absolute, Error, FrameId, Layers};

/// A body's grids may have this many solid blocks when it is made. Each tick awake goes through their chunks.
const MAX_BLOCKS: usize = 1 << 20;

/// What makes a frame a rigid body: physics then moves it, with all that is on it. Its shape, mass and inertia come
/// from the frame's solids, and follow their edits. Solids on its child frames collide as part of it, and weigh nothing.
///
/// ```
/// # use aboard::{Body, Frame, Solid, World};
/// let mut world = World::default();
/// let barrel = world.add_frame(Frame::new().at([0.0, 3.0, 0.0]))?;
/// world.add_solid(Solid::cylinder(0.3, 0.9).on(barrel))?;
/// world.add_body(barrel, Body::new().mass(40.0))?;
/// world.step();
/// assert!(world.body(barrel)?.world_velocity().y < 0.0);
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[doc(alias = "rigid body", alias = "Rigidbody", alias = "RigidBody3D")]
pub struct Body {
    /// Kilograms a cubic metre.
    pub density: f64,
    /// Its coefficient of friction.
    pub friction: f64,
    /// The share of its speed that it bounces back with.
    pub restitution: f64,
    /// E-foldings a second of its velocity.
    pub linear_damping: f64,
    /// E-foldings a second of its spin.
    pub angular_damping: f64,
    /// What gravity is multiplied by.
    pub gravity_scale: f64,
    /// The layers of the solids and characters that stop it.
    pub mask: Layers,
    /// Its engines.
    pub ship: Option<Ship>,
    /// Where its centre of mass is, in metres in its own frame; if none, where its solids put it.
    pub centre_of_mass: Option<DVec3>,
    /// E-foldings a second at which water slows it along each of its own axes; if none, by its length along each.
    pub water_drag: Option<DVec3>,
    /// Stands for the density that gives it, until the world knows the volume.
    mass: Option<f64>,
    velocity: DVec3,
    spin: DVec3,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            density: 500.0,
            mass: None,
            friction: 0.6,
            restitution: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            mask: Layers::ALL,
            ship: None,
            centre_of_mass: None,
            water_drag: None,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
        }
    }
}

impl Body {
    /// A body as dense as wood, at rest in its frame's parent.
    pub fn new() -> Self {
        Self::default()
    }

    /// Kilograms a cubic metre of its solids; 500 by default. A mesh counts as a shell 5 cm thick.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density, mass: None, ..self }
    }

    /// Chooses the density that makes it this many kilograms when it is added.
    #[must_use]
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Its coefficient of friction; 0.6 by default. Two bodies use their mean, and the [`grip`](crate::Solid::grip)
    /// of both solids multiplies it.
    #[must_use]
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// The share of its speed that it bounces back with, from 0, the default, to 1. Two bodies use the greater.
    #[must_use]
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// How fast its velocity and its spin in its space fade, in e-foldings a second; 0 by default. A ball needs
    /// some to stop rolling.
    #[must_use]
    pub fn damping(self, linear: f64, angular: f64) -> Self {
        Self { linear_damping: linear, angular_damping: angular, ..self }
    }

    /// What gravity is multiplied by; 1 by default.
    #[must_use]
    pub fn gravity_scale(self, gravity_scale: f64) -> Self {
        Self { gravity_scale, ..self }
    }

    /// The layers of the solids and characters that stop it; all by default.
    #[must_use]
    pub fn mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// Metres a second that its centre of mass starts with, within its parent and in the parent's axes.
    #[must_use]
    pub fn velocity(self, velocity: impl IntoVector) -> Self {
        Self { velocity: velocity.into_vector(), ..self }
    }

    /// Degrees a second that it starts to turn with, about the parent's axes.
    #[must_use]
    pub fn spin(self, spin: impl IntoVector) -> Self {
        Self { spin: spin.into_vector(), ..self }
    }

    /// Gives it engines.
    #[must_use]
    pub fn ship(self, ship: Ship) -> Self {
        Self { ship: Some(ship), ..self }
    }

    /// Puts its centre of mass at a point of its frame, in metres: low in a boat, as ballast would. Its inertia stays
    /// what its solids give.
    #[must_use]
    pub fn centre_of_mass(self, point: impl IntoVector) -> Self {
        Self { centre_of_mass: Some(point.into_vector()), ..self }
    }

    /// How fast water slows it along each of its own axes while it floats, in e-foldings a second: at 0.1, it coasts
    /// ten metres for each metre a second. By default that is 3 divided by its length along the axis in metres, at
    /// most 3, and always 3 up and down.
    #[must_use]
    pub fn water_drag(self, rates: impl IntoVector) -> Self {
        Self { water_drag: Some(rates.into_vector()), ..self }
    }

    /// Without what only counts when it is added.
    pub(crate) fn launched(self) -> Self {
        Self { velocity: DVec3::ZERO, spin: DVec3::ZERO, ..self }
    }

    /// Its own mass, for solids of this volume.
    pub(super) fn mass_of(&self, volume: &Mass) -> Mass {
        Mass { centre: self.centre_of_mass.unwrap_or(volume.centre), ..*volume * self.density }
    }

    /// Checked, and with its density settled, for solids of this many cubic metres.
    pub(crate) fn filling(self, volume: f64) -> Result<Self, Error> {
        self.check()?;
        let mass = check::range("mass", self.mass.unwrap_or(self.density * volume), check::MIN_MASS, check::MAX_MASS)?;
        let settled = self.density(self.mass.map_or(self.density, |_| mass / volume));
        settled.check().map(|()| settled)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check::range("density", self.density, 1e-9, 1e15)?;
        for (name, value, most) in [
            ("friction", self.friction, 100.0),
            ("restitution", self.restitution, 1.0),
            ("damping", self.linear_damping, 1e3),
            ("damping", self.angular_damping, 1e3),
            ("gravity_scale", self.gravity_scale, 100.0),
        ] {
            check::range(name, value, 0.0, most)?;
        }
        check::vector("centre_of_mass", self.centre_of_mass.unwrap_or_default(), check::MAX_SIZE)?;
        for rate in self.water_drag.unwrap_or_default().to_array() {
            check::range("water_drag", rate, 0.0, 1e3)?;
        }
        check::vector("velocity", self.velocity, check::MAX_SPEED)?;
        check::vector("spin", self.spin, check::MAX_SPEED)?;
        self.ship.as_ref().map_or(Ok(()), Ship::check)
    }
}

impl Dynamics<'_> {
    /// The frame is known to be one that the game may move.
    pub fn add_body(&mut self, frame: FrameId, body: Body) -> Result<(), Error> {
        let solids = &self.scene.stage.solids;
        let grids = solids.members(frame).iter().filter_map(|&id| solids.nodes[id].solid.grid());
        check::count("blocks", grids.map(|grid| grid.solid_count() as usize).sum(), 0, MAX_BLOCKS)?;
        let volume = self.read().build_of(frame).ok_or(Error::Massless(frame))?.volume;
        let body = body.filling(volume.amount)?;

        let node = &mut self.scene.stage.frames[frame];
        node.local = Transform { pose: node.relative, scale: node.scale };
        (node.drive, node.socket, node.absolute) = (Drive::Body, None, Absolute::default());
        let about_centre = Twist { linear: body.velocity, angular: body.spin * 1.0_f64.to_radians() };
        let velocity = about_centre.shifted(-node.relative.vector(body.mass_of(&volume).centre));
        self.bodies.nodes.insert(frame, BodyNode::new(body.launched(), velocity));
        self.scene.note_frame_changed(frame);
        Ok(())
    }

    /// The frame is known to be a body.
    pub fn remove_body(&mut self, frame: FrameId) -> Result<(), Error> {
        let frames = &mut self.scene.stage.frames;
        let mut plain = frames[frame].clone();
        plain.drive = Drive::Game;
        plain.local = plain.local_for(&frames[plain.parent], plain.world());
        check::scale(plain.local.scale)?;
        frames[frame] = plain;
        self.bodies.nodes.remove(&frame);
        let volumes = self.scene.stage.volumes.iter_mut();
        volumes.filter(|(_, node)| node.volume.placement.frame == frame).for_each(|(_, node)| node.hull = None);
        self.scene.note_frame_changed(frame);
        Ok(())
    }
}

/// Newtons, newton seconds or newton metres.
pub(crate) const MAX_FORCE: f64 = 1e18;
