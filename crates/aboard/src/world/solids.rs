//! Adding, reading, editing and removing solids.

use std::sync::Arc;

use aboard_math::Pose;
use aboard_voxel::{Block, Grid};
use glam::{DVec3, IVec3};

use crate::kinematic::{Form, MAX_HEIGHT, Rider};
use crate::space::collision::{SolidNode, Substance};
use crate::space::frame::Moment;
use crate::{Error, FrameId, Layers, Object, Outline, Shape, Solid, SolidId, World};

/// Metres by which a block may overlap someone and still be placed: touching is not overlapping.
const GRAZE: f64 = 1e-4;

/// A solid, for reading and drawing. From [`World::solid`].
#[derive(Clone, Copy)]
pub struct SolidRef<'a> {
    world: &'a World,
    id: SolidId,
    node: &'a SolidNode,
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

    /// Whether it is [one-way](Solid::one_way).
    pub fn is_one_way(self) -> bool {
        self.node.solid.one_way
    }

    /// Its [surface velocity](Solid::surface_velocity), in metres a second.
    pub fn surface_velocity(self) -> DVec3 {
        self.node.solid.surface_velocity
    }

    /// Its [grip](Solid::grip).
    pub fn grip(self) -> f64 {
        self.node.solid.grip
    }

    /// Its [tag](Solid::tagged).
    pub fn tag(self) -> Option<&'a str> {
        self.node.solid.tag.as_deref()
    }
}

impl World {
    /// Adds a solid. Whoever it is put around finds the nearest room in the next tick.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn add_solid(&mut self, solid: Solid) -> Result<SolidId, Error> {
        let (solid, stage) = (solid.checked()?, &mut self.state.stage);
        let (id, scale) = (stage.solids.nodes.next_id(), stage.frames.nodes.find(solid.placement.frame)?.scale);
        Arc::make_mut(&mut stage.solids).insert_at(id, solid, None, scale);
        let node = &stage.solids.nodes[id];
        let (frame, bounds) = (node.frame(), node.measure());
        self.scene_mut().note_solid_changed(id, frame, bounds);
        Ok(id)
    }

    /// Removes a solid. Whoever stood on it falls.
    ///
    /// # Errors
    /// [`Error::Stale`], [`Error::Simulated`] for a crate's own, or [`Error::Massless`] for the last of a body.
    pub fn remove_solid(&mut self, id: SolidId) -> Result<(), Error> {
        if self.state.stage.solids.nodes.find(id)?.owner.is_some() {
            return Err(Error::Simulated(id.into()));
        }
        self.keep_massive(id)?;
        let node = Arc::make_mut(&mut self.state.stage.solids).remove(id)?;
        self.scene_mut().note_solid_changed(id, node.frame(), node.measure());
        Ok(())
    }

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

    /// Changes one block of a grid, and returns the block that was there. It holds from this moment on.
    ///
    /// # Errors
    /// [`Error::Occupied`] if a solid block would overlap a character, a crate or another body;
    /// [`Error::Massless`] for the last block of a body; [`Error::NotVoxels`];
    /// [`Error::Voxel`] for an unknown block or a cell out of range; [`Error::Stale`].
    pub fn set_block(&mut self, grid: SolidId, cell: impl Into<IVec3>, block: Block) -> Result<Block, Error> {
        let (cell, node) = (cell.into(), self.state.stage.solids.nodes.find(grid)?);
        let blocks = node.solid.grid().ok_or(Error::NotVoxels(grid))?;
        let old = blocks.get(cell);
        if old == block {
            return Ok(old);
        }
        if blocks.block_is_solid(block)
            && !blocks.block_is_solid(old)
            && let Some(by) = self.occupant_of(node, cell)
        {
            return Err(Error::Occupied { cell, by });
        }
        if blocks.block_is_solid(old)
            && !blocks.block_is_solid(block)
            && self.is_body(node.frame())
            && !blocks.has_solids_besides(cell)
        {
            self.keep_massive(grid)?;
        }
        self.write_block(grid, cell, block)?;
        Ok(old)
    }

    /// Sets a block of what is known to be a grid, whoever is in the way.
    pub(crate) fn write_block(&mut self, grid: SolidId, cell: IVec3, block: Block) -> Result<(), Error> {
        Arc::make_mut(&mut self.state.stage.solids).set_block(grid, cell, block)?;
        let node = &self.state.stage.solids.nodes[grid];
        let (frame, bounds) = (node.frame(), node.primitive(cell.to_array()).bounds());
        self.scene_mut().note_solid_changed(grid, frame, bounds);
        Ok(())
    }

    fn is_body(&self, frame: FrameId) -> bool {
        self.state.bodies.nodes.contains_key(&frame)
    }

    /// Refuses to let a solid go if it is all that a body has.
    fn keep_massive(&self, going: SolidId) -> Result<(), Error> {
        let solids = &self.state.stage.solids;
        let frame = solids.nodes[going].frame();
        let weighs = |&id: &SolidId| id != going && solids.nodes[id].solid.grid().is_none_or(|it| it.solid_count() > 0);
        if self.is_body(frame) && !solids.members(frame).iter().any(weighs) {
            Err(Error::Massless(frame))
        } else {
            Ok(())
        }
    }

    fn occupant_of(&self, grid: &SolidNode, cell: IVec3) -> Option<Object> {
        let (block, frames) = (grid.primitive(cell.to_array()), &self.state.stage.frames);
        let (radius, mut seen) =
            (block.bounds().half_extents().length(), (grid.frame(), block.clone(), block.bounds().center()));
        let mut is_inside = |rider: &Rider, form: &dyn Fn() -> Form, reach: f64| {
            if rider.frame != seen.0 {
                let placed = block.placed(&frames.pose_in(grid.frame(), rider.frame, Moment::Now));
                seen = (rider.frame, placed.clone(), placed.bounds().center());
            }
            let is_within = |reach: f64| rider.now.position.distance_squared(seen.2) < (reach + radius).powi(2);
            is_within(reach)
                && is_within(form().reach())
                && form().body(&rider.now).separation(rider.now.position, &seen.1).distance < -GRAZE
        };
        // Most are too far off for their settings to be worth reading.
        let mut characters = self.state.characters.iter();
        let character =
            characters.find(|(_, node)| is_inside(&node.rider, &|| node.own.form(), MAX_HEIGHT) && node.own.enabled);
        let inside = character.map(|(id, _)| Object::from(id)).or_else(|| {
            let mut crates = self.state.crates.iter();
            crates.find(|(_, node)| is_inside(&node.rider, &|| node.form(), f64::INFINITY)).map(|(id, _)| id.into())
        });
        inside.or_else(|| self.read_dynamics().body_in(grid.frame(), &block).map(Object::from))
    }
}
