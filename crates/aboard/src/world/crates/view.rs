//! Reading a crate.

use glam::DVec3;

use crate::kinematic::Place;
use crate::props::CrateNode;
use crate::space::frame::Moment;
use crate::{CharacterId, CrateId, Error, FrameId, Ground, Layers, Pose, World};

/// A crate, for reading. From [`World::crate_ref`]. Vectors are in the world's axes.
#[derive(Clone, Copy)]
pub struct CrateRef<'a> {
    world: &'a World,
    id: CrateId,
    node: &'a CrateNode,
}

impl World {
    /// A crate, for reading.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn crate_ref(&self, id: CrateId) -> Result<CrateRef<'_>, Error> {
        Ok(CrateRef { world: self, id, node: self.state.crates.find(id)? })
    }

    /// Every crate, in order of id.
    pub fn crates(&self) -> impl Iterator<Item = CrateRef<'_>> {
        self.state.crates.iter().map(|(id, node)| CrateRef { world: self, id, node })
    }
}

impl<'a> CrateRef<'a> {
    /// Its handle.
    pub fn id(self) -> CrateId {
        self.id
    }

    /// The frame that it is in.
    pub fn frame(self) -> FrameId {
        self.node.rider.frame
    }

    /// The frame that it is: what stands on it is in this one, and things can be hung from it.
    pub fn own_frame(self) -> FrameId {
        self.node.frame
    }

    /// Its full size, in metres.
    pub fn size(self) -> DVec3 {
        self.node.size
    }

    /// Kilograms.
    pub fn mass(self) -> f64 {
        self.node.mass
    }

    /// Metres, of the highest sill that it is pushed over.
    pub fn step_height(self) -> f64 {
        self.node.footing.step_height
    }

    /// The layers that it is in.
    pub fn layers(self) -> Layers {
        self.node.layers
    }

    /// Its [tag](crate::Crate::tagged).
    pub fn tag(self) -> Option<&'a str> {
        let solids = &self.world.state.stage.solids;
        solids.nodes[self.node.solid(solids)?].solid.tag.as_deref()
    }

    /// The layers of what blocks it.
    pub fn mask(self) -> Layers {
        self.node.mask
    }

    /// The pose of its centre in the world.
    pub fn pose(self) -> Pose {
        self.world.state.stage.frames[self.node.frame].pose
    }

    /// The pose of its centre in the frame that it is in, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.node.rider.now.pose()
    }

    /// The pose of its centre in the world for drawing: `alpha` runs from 0 at the start of the last tick to 1 at its
    /// end.
    pub fn pose_at(self, alpha: f64) -> Pose {
        let moment = Moment::drawn(alpha);
        self.world.state.stage.frames.pose_at(self.frame(), moment) * self.node.rider.local_pose_at(moment, Place::pose)
    }

    /// Metres a second in the world, with all that carries it.
    pub fn world_velocity(self) -> DVec3 {
        self.world.state.stage.frames[self.node.frame].twist.linear
    }

    /// Whether it stands on something.
    pub fn is_grounded(self) -> bool {
        self.node.rider.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(self) -> Option<Ground<'a>> {
        self.node.rider.public_ground(&self.world.state.stage)
    }

    /// Whether solids have closed in and left it no room.
    pub fn is_crushed(self) -> bool {
        self.node.rider.crushed
    }

    /// Who holds it.
    pub fn holder(self) -> Option<CharacterId> {
        self.node.holder
    }
}
