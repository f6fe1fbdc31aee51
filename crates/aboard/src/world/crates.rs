//! Adding, reading, changing and removing crates.

use aboard_math::Pose;
use glam::DVec3;

use crate::kinematic::Place;
use crate::props::CrateNode;
use crate::space::frame::Moment;
use crate::space::placement::Placement;
use crate::{CharacterId, Crate, CrateId, Error, FrameId, Ground, Layers, World};

/// A crate, for reading. From [`World::crate_ref`]. Vectors are in the world's axes.
#[derive(Clone, Copy)]
pub struct CrateRef<'a> {
    world: &'a World,
    id: CrateId,
    node: &'a CrateNode,
}

impl World {
    /// Adds a crate.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn add_crate(&mut self, new: Crate) -> Result<CrateId, Error> {
        self.props_between_ticks().add_crate(new)
    }

    /// Removes a crate. Its holder lets go, and what stood on it falls.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_crate(&mut self, id: CrateId) -> Result<(), Error> {
        let CrateNode { frame, holder, .. } = *self.state.crates.find(id)?;
        holder.into_iter().for_each(|holder| self.props_between_ticks().interrupt(holder));
        self.state.crates.remove(id)?;
        self.demolish(frame);
        Ok(())
    }

    /// Puts a crate's centre at a pose in a frame, at rest there. What stands on it goes along; its holder lets go.
    ///
    /// # Errors
    /// [`Error::Stale`]; [`Error::Cycle`] if the crate carries that frame; [`Error::Invalid`] naming the value.
    pub fn teleport_crate(&mut self, id: CrateId, frame: FrameId, pose: Pose) -> Result<(), Error> {
        let CrateNode { frame: own, holder, .. } = *self.state.crates.find(id)?;
        let place = Place::new(self.state.stage.rigid_pose(Placement { frame, pose, user_id: 0 })?);
        if self.state.stage.frames.is_within(frame, own) {
            return Err(Error::Cycle { frame: own, parent: frame });
        }
        holder.into_iter().for_each(|holder| self.props_between_ticks().interrupt(holder));
        self.scene_mut().note_frame_changed(own);
        self.state.crates[id].rider.teleport(frame, place);
        self.props().place_crate(id);
        self.scene_mut().note_frame_changed(own);
        Ok(())
    }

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

    /// The layers of what blocks it. Its own layers and its tag are those of the solid on its own frame.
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
