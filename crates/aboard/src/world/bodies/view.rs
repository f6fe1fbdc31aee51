//! Reading a body.

use glam::{DMat3, DVec3};

use crate::dynamics::{BodyNode, Mass};
use crate::space::frame::{FrameNode, Twist};
use crate::{Body, CharacterId, Error, FrameId, World};

/// A rigid body, for reading. From [`World::body`]. Its pose and the frame that carries it are those of its
/// [frame](World::frame).
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    world: &'a World,
    id: FrameId,
    node: &'a BodyNode,
}

impl World {
    /// A rigid body, for reading.
    ///
    /// # Errors
    /// [`Error::NotBody`] or [`Error::Stale`].
    pub fn body(&self, id: FrameId) -> Result<BodyRef<'_>, Error> {
        self.state.stage.frames.nodes.find(id)?;
        Ok(BodyRef { world: self, id, node: self.state.bodies.nodes.get(&id).ok_or(Error::NotBody(id))? })
    }

    /// Every rigid body, in order of id.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.state.bodies.nodes.iter().map(|(&id, node)| BodyRef { world: self, id, node })
    }
}

impl BodyRef<'_> {
    /// Its frame.
    pub fn id(self) -> FrameId {
        self.id
    }

    /// Kilograms, without riders and cargo.
    pub fn mass(self) -> f64 {
        self.own_mass().amount
    }

    /// Where its centre of mass is in the world.
    pub fn centre_of_mass(self) -> DVec3 {
        self.frame().pose.point(self.own_mass().centre)
    }

    /// Its inertia tensor about that centre and in its own axes, in kilogram square metres.
    pub fn inertia(self) -> DMat3 {
        self.own_mass().inertia()
    }

    /// Metres a second of its centre of mass through the world.
    pub fn world_velocity(self) -> DVec3 {
        self.twist().at(self.frame().pose.vector(self.own_mass().centre))
    }

    /// Degrees a second about the world's axes.
    pub fn angular_velocity(self) -> DVec3 {
        self.twist().angular * 1.0_f64.to_degrees()
    }

    /// Whether something holds it up against gravity, or did within the last half second.
    pub fn is_landed(self) -> bool {
        self.node.landed
    }

    /// Whether it has come to rest in the frame that carries it. It then keeps its place there to the last bit.
    pub fn is_asleep(self) -> bool {
        self.node.rest.is_asleep()
    }

    /// Its density, surface and engines. The velocity and spin that it was added with are not among them.
    pub fn settings(self) -> Body {
        self.node.settings.launched()
    }

    /// Who flies it: the sitter of the first taken seat that does.
    pub fn pilot(self) -> Option<CharacterId> {
        self.world.read_dynamics().pilot_of(self.id).map(|(pilot, _)| pilot)
    }

    pub(super) fn own_mass(self) -> Mass {
        self.world.read_dynamics().mass_of(self.id)
    }

    /// In the world, at its origin.
    pub(super) fn twist(self) -> Twist {
        self.world.read_dynamics().twist_of(self.id)
    }

    fn frame(&self) -> &FrameNode {
        &self.world.state.stage.frames[self.id]
    }
}
