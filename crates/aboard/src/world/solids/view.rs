//! Reading a solid.

use aboard_voxel::Grid;
use glam::DVec3;

use crate::space::collision::{SolidNode, Substance};
use crate::{Error, FrameId, Layers, Object, Outline, Pose, Shape, SolidId, World};

/// A solid, for reading and drawing. From [`World::solid`].
#[derive(Clone, Copy)]
pub struct SolidRef<'a> {
    world: &'a World,
    id: SolidId,
    node: &'a SolidNode,
}

impl World {
    /// A solid, for reading and drawing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn solid(&self, id: SolidId) -> Result<SolidRef<'_>, Error> {
        Ok(SolidRef { world: self, id, node: self.state.stage.solids.nodes.find(id)? })
    }

    /// Every solid, crates' included, in order of id.
    pub fn solids(&self) -> impl Iterator<Item = SolidRef<'_>> {
        self.state.stage.solids.nodes.iter().map(|(id, node)| SolidRef { world: self, id, node })
    }
}

impl<'a> SolidRef<'a> {
    /// Its handle.
    pub fn id(self) -> SolidId {
        self.id
    }

    /// What hits and contacts call it: the crate that it belongs to, or else itself.
    pub fn object(self) -> Object {
        self.node.object(self.id)
    }

    /// The frame that it is on.
    pub fn frame(self) -> FrameId {
        self.node.frame()
    }

    /// Its pose in that frame, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.node.pose
    }

    /// Its scale multiplied by its frame's: what to draw its outline or its cells at.
    pub fn scale(self) -> DVec3 {
        self.node.solid.scale * self.world.state.stage.frames[self.frame()].scale
    }

    /// Its shape before any scale; none for a grid.
    pub fn outline(self) -> Option<Outline<'a>> {
        self.shape().map(Shape::outline)
    }

    /// Its blocks, if it is a grid.
    pub fn grid(self) -> Option<&'a Grid> {
        self.node.solid.grid()
    }

    /// The metres along the edge of a cell before any scale, if it is a grid.
    pub fn cell_size(self) -> Option<f64> {
        if let Substance::Voxels { cell, .. } = self.node.solid.substance { Some(cell) } else { None }
    }

    /// Its shape, which can be used again; none for a grid.
    pub fn shape(self) -> Option<&'a Shape> {
        if let Substance::Shape(shape) = &self.node.solid.substance { Some(shape) } else { None }
    }

    /// The layers that it is in.
    pub fn layers(self) -> Layers {
        self.node.solid.layers
    }

    /// Whether it is [one-way](crate::Solid::one_way).
    pub fn is_one_way(self) -> bool {
        self.node.solid.one_way
    }

    /// Whether it is [for queries only](crate::Solid::query_only).
    pub fn is_query_only(self) -> bool {
        self.node.solid.query_only
    }

    /// Its [surface velocity](crate::Solid::surface_velocity), in metres a second.
    pub fn surface_velocity(self) -> DVec3 {
        self.node.solid.surface_velocity
    }

    /// Its [grip](crate::Solid::grip).
    pub fn grip(self) -> f64 {
        self.node.solid.grip
    }

    /// Its [tag](crate::Solid::tagged).
    pub fn tag(self) -> Option<&'a str> {
        self.node.solid.tag.as_deref()
    }
}
