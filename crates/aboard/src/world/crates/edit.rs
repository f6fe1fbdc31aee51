//! Changing a crate in place.

use glam::DVec3;

use crate::character::Mode;
use crate::kinematic::Rider;
use crate::props::CrateNode;
use crate::space::check;
use crate::space::collision::Substance;
use crate::space::frame::Moment;
use crate::{Crate, CrateId, Error, FrameId, IntoRotation, IntoVector, Layers, Pose, Shape, World};

/// A crate, for changing. From [`World::crate_mut`].
///
/// It keeps its handle, its holder and what stands on it. Setting what is already there does nothing.
///
/// # Errors
/// A value that is not finite or in range is [`Error::Invalid`], which names it.
#[derive(Debug)]
pub struct CrateMut<'a> {
    world: &'a mut World,
    id: CrateId,
}

impl World {
    /// A crate, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn crate_mut(&mut self, id: CrateId) -> Result<CrateMut<'_>, Error> {
        self.state.crates.find(id)?;
        Ok(CrateMut { world: self, id })
    }

    /// Changes the settings of a crate that is known to exist.
    pub(crate) fn edit_crate(&mut self, id: CrateId, change: impl FnOnce(&mut Crate)) -> Result<(), Error> {
        let (node, solids) = (&self.state.crates[id], &self.state.stage.solids);
        let old = node.settings(solids);
        let mut new = old.clone();
        change(&mut new);
        let footing = new.checked_footing()?;
        let Some(solid) = node.solid(solids).filter(|_| new != old) else { return Ok(()) };
        self.edit_solid(solid, |solid| {
            solid.substance = Substance::Shape(Shape::cuboid(new.size));
            solid.layers = new.layers;
            solid.tag = new.tag;
        })?;
        let node = &mut self.state.crates[id];
        node.size = new.size;
        node.mass = new.mass;
        node.footing = footing;
        node.layers = new.layers;
        node.mask = new.mask;
        let frame = node.frame;
        if new.size != old.size {
            self.follow_new_size(id, old.size);
        }
        self.state.stage.record_thing(id);
        self.scene_mut().note_frame_changed(frame);
        Ok(())
    }

    /// Keeps a crate's base where it was, what is on it on its top, and its holder at its side.
    fn follow_new_size(&mut self, id: CrateId, old_size: DVec3) {
        let CrateNode { frame, size, holder, .. } = self.state.crates[id];
        let growth = (size - old_size) / 2.0;
        let rider = &mut self.state.crates[id].rider;
        rider.shift(rider.now.up * growth.y);
        self.props().place_crate(id);
        self.shift_riders(frame, |_| DVec3::Y * growth.y);
        let Some(node) = holder.map(|holder| &mut self.state.characters[holder]) else { return };
        if let Mode::Grab(grip) = &mut node.own.mode {
            let back = -grip.axis * growth.dot(grip.axis.abs());
            grip.stand += back - DVec3::Y * growth.y;
            // A holder that is pressed back finds room by itself. One that is left behind must not be out of reach.
            if back.dot(grip.axis) > 0.0 {
                node.rider.shift(self.state.stage.frames.pose_in(frame, node.rider.frame, Moment::Now).vector(back));
            }
        }
    }
}

impl CrateMut<'_> {
    /// Puts its centre at a pose in a frame, as [`World::teleport_crate`] does.
    ///
    /// # Errors
    /// Also [`Error::Stale`] for the frame, and [`Error::Cycle`] if the crate carries it.
    pub fn teleport(&mut self, frame: FrameId, pose: Pose) -> Result<(), Error> {
        self.world.teleport_crate(self.id, frame, pose)
    }

    /// Moves it at once by some metres in the world's axes, as [`CharacterMut::nudge`](crate::CharacterMut::nudge) does.
    pub fn nudge(&mut self, offset: impl IntoVector) -> Result<(), Error> {
        let offset = check::vector("offset", offset.into_vector(), check::MAX_SIZE)?;
        self.adjust(|rider, frame| rider.nudge(frame.inverse_vector(offset)));
        Ok(())
    }

    /// Turns it at once about its up, to the heading of a rotation in the world. It keeps its frame and its velocity.
    pub fn face(&mut self, rotation: impl IntoRotation) -> Result<(), Error> {
        let forward = check::rotation("rotation", rotation.into_rotation())? * DVec3::NEG_Z;
        self.adjust(|rider, frame| {
            rider.face(frame.inverse_vector(forward));
            rider.nudge(DVec3::ZERO);
        });
        Ok(())
    }

    /// `change` is given the pose of the frame that the crate is in.
    fn adjust(&mut self, change: impl FnOnce(&mut Rider, Pose)) {
        let own = self.world.state.crates[self.id].frame;
        self.world.scene_mut().note_frame_changed(own);
        let rider = &mut self.world.state.crates[self.id].rider;
        change(rider, self.world.state.stage.frames[rider.frame].pose);
        self.world.props().place_crate(self.id);
        self.world.scene_mut().note_frame_changed(own);
    }

    /// Sets its full size, in metres. Its base stays where it is, and if it then overlaps anything it finds the nearest room.
    pub fn set_size(&mut self, size: impl IntoVector) -> Result<(), Error> {
        self.world.edit_crate(self.id, |settings| settings.size = size.into_vector())
    }

    /// Sets its kilograms.
    pub fn set_mass(&mut self, mass: f64) -> Result<(), Error> {
        self.world.edit_crate(self.id, |settings| settings.mass = mass)
    }

    /// Sets the metres of the highest sill that it is pushed over.
    pub fn set_step_height(&mut self, step_height: f64) -> Result<(), Error> {
        self.world.edit_crate(self.id, |settings| settings.step_height = step_height)
    }

    /// Sets the layers that it is in.
    pub fn set_layers(&mut self, layers: Layers) -> Result<(), Error> {
        self.world.edit_crate(self.id, |settings| settings.layers = layers)
    }

    /// Sets the layers of what blocks it.
    pub fn set_mask(&mut self, mask: Layers) -> Result<(), Error> {
        self.world.edit_crate(self.id, |settings| settings.mask = mask)
    }

    /// Sets its [tag](Crate::tagged), or takes it away.
    pub fn set_tag(&mut self, tag: Option<&str>) -> Result<(), Error> {
        self.world.edit_crate(self.id, |settings| settings.tag = tag.map(Into::into))
    }
}
