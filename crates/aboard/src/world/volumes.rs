//! Adding, reading, changing and removing volumes.

use glam::DVec3;

use super::World;
use crate::space::frame::Moment;
use crate::space::scene::Stage;
use crate::space::zone::{Sea, VolumeNode};
use crate::{Error, FrameId, IntoVector, Layers, Object, Pose, Role, Shape, Volume, VolumeId, WaterSurface, Wave};

/// A volume, for reading and drawing. From [`World::volume`].
#[derive(Clone, Copy)]
pub struct VolumeRef<'a> {
    id: VolumeId,
    node: &'a VolumeNode,
    stage: &'a Stage,
}

impl World {
    /// Adds a volume.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn add_volume(&mut self, volume: Volume) -> Result<VolumeId, Error> {
        let stage = &mut self.state.stage;
        let scale = stage.frames.nodes.find(volume.placement.frame)?.scale;
        volume.check_frame(&stage.frames)?;
        let node = VolumeNode::new(volume.checked()?, scale);
        let (frame, bounds) = (node.volume.placement.frame, node.region.bounds());
        let id = stage.volumes.insert(node);
        self.scene_mut().note_zone_changed(id.into(), frame, bounds);
        Ok(id)
    }

    /// Removes a volume. Those in a trigger exit it in the next tick.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_volume(&mut self, id: VolumeId) -> Result<(), Error> {
        let node = self.state.stage.volumes.remove(id)?;
        self.scene_mut().note_zone_changed(id.into(), node.volume.placement.frame, node.region.bounds());
        Ok(())
    }

    /// The characters, crates and rigid bodies that overlapped a trigger at the end of the last tick.
    ///
    /// # Errors
    /// [`Error::Stale`], or [`Error::Invalid`] for a volume that is no trigger.
    pub fn occupants(&self, trigger: VolumeId) -> Result<impl Iterator<Item = Object>, Error> {
        let role = self.state.stage.volumes.find(trigger)?.volume.role;
        if role != Role::Trigger {
            return Err(Error::invalid("trigger", format!("of role {role:?}"), "made with Volume::trigger"));
        }
        let overlaps = &self.state.overlaps;
        let from_first = &overlaps[overlaps.partition_point(|overlap| overlap.0 < trigger)..];
        Ok(from_first.iter().take_while(move |overlap| overlap.0 == trigger).map(|overlap| overlap.1))
    }

    /// A volume, for reading and drawing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn volume(&self, id: VolumeId) -> Result<VolumeRef<'_>, Error> {
        Ok(VolumeRef { id, node: self.state.stage.volumes.find(id)?, stage: &self.state.stage })
    }

    /// Every volume, in order of id.
    pub fn volumes(&self) -> impl Iterator<Item = VolumeRef<'_>> {
        self.state.stage.volumes.iter().map(|(id, node)| VolumeRef { id, node, stage: &self.state.stage })
    }
}

impl<'a> VolumeRef<'a> {
    /// Its handle.
    pub fn id(self) -> VolumeId {
        self.id
    }

    /// The frame that it is on.
    pub fn frame(self) -> FrameId {
        self.node.volume.placement.frame
    }

    /// Its pose in that frame, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.node.region.pose
    }

    /// Its own [scale](Volume::scaled), without its frame's.
    pub fn local_scale(self) -> DVec3 {
        self.node.volume.scale
    }

    /// What it does.
    pub fn role(self) -> Role {
        self.node.volume.role
    }

    /// Its shape, before any scale.
    pub fn shape(self) -> &'a Shape {
        &self.node.volume.shape
    }

    /// The layers of those that it acts on.
    pub fn mask(self) -> Layers {
        self.node.volume.mask
    }

    /// The share of its frame's acceleration that is [felt](crate::Volume::felt_acceleration) inside.
    pub fn felt_acceleration(self) -> f64 {
        self.node.volume.felt
    }

    /// See [`Volume::waves`].
    pub fn waves(self) -> &'a [Wave] {
        &self.node.volume.waves
    }

    /// See [`Volume::current`].
    pub fn current(self) -> DVec3 {
        self.node.volume.current
    }

    /// For water: its surface above or below a point of the world, as if it had no sides. The top of its bounds is its calm level.
    #[doc(alias = "wave height", alias = "water level")]
    pub fn surface(self, point: impl IntoVector) -> WaterSurface {
        self.surface_when(Moment::Now)(point.into_vector())
    }

    /// The same as it is drawn, for many points. `alpha` runs from 0 at the start of the last tick to 1 at its end.
    pub fn surface_at(self, alpha: f64) -> impl Fn(DVec3) -> WaterSurface + use<> {
        self.surface_when(Moment::drawn(alpha))
    }

    fn surface_when(self, moment: Moment) -> impl Fn(DVec3) -> WaterSurface + use<> {
        let (sea, frame) =
            (Sea::new(self.stage, self.node, moment, 0.0), self.stage.frames.pose_at(self.frame(), moment));
        move |point| sea.surface(frame, point)
    }
}

/// A volume, for changing. From [`World::volume_mut`].
///
/// It keeps its handle. A change holds at once, and setting what is already there does nothing. Whoever is in a trigger
/// both before and after causes no event.
///
/// # Errors
/// A value that is not finite or in range is [`Error::Invalid`], which names it.
#[derive(Debug)]
pub struct VolumeMut<'a> {
    world: &'a mut World,
    id: VolumeId,
}

impl World {
    /// A volume, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn volume_mut(&mut self, id: VolumeId) -> Result<VolumeMut<'_>, Error> {
        self.state.stage.volumes.find(id)?;
        Ok(VolumeMut { world: self, id })
    }

    /// Changes a volume that is known to exist. It stays on its frame.
    pub(crate) fn edit_volume(&mut self, id: VolumeId, change: impl FnOnce(&mut Volume)) -> Result<(), Error> {
        let stage = &mut self.state.stage;
        let old = &stage.volumes[id];
        let (frame, old_bounds) = (old.volume.placement.frame, old.region.bounds());
        let mut volume = old.volume.clone();
        change(&mut volume);
        let volume = volume.on(frame).checked()?;
        volume.check_frame(&stage.frames)?;
        if volume.is_same(&old.volume) {
            return Ok(());
        }
        stage.volumes[id] = VolumeNode::new(volume, stage.frames[frame].scale);
        let new_bounds = stage.volumes[id].region.bounds();
        self.scene_mut().note_zone_changed(id.into(), frame, old_bounds);
        self.scene_mut().note_zone_changed(id.into(), frame, new_bounds);
        Ok(())
    }
}

impl VolumeMut<'_> {
    /// Gives it another shape.
    pub fn set_shape(&mut self, shape: Shape) -> Result<(), Error> {
        self.world.edit_volume(self.id, |volume| volume.shape = shape)
    }

    /// Sets the layers of those that it acts on.
    pub fn set_mask(&mut self, mask: Layers) -> Result<(), Error> {
        self.world.edit_volume(self.id, |volume| volume.mask = mask)
    }

    /// Sets the share of its frame's acceleration that is [felt](Volume::felt_acceleration) inside an interior.
    pub fn set_felt_acceleration(&mut self, share: f64) -> Result<(), Error> {
        self.world.edit_volume(self.id, |volume| volume.felt = share)
    }

    /// See [`Volume::waves`].
    pub fn set_waves(&mut self, waves: impl IntoIterator<Item = Wave>) -> Result<(), Error> {
        self.world.edit_volume(self.id, |volume| volume.waves = waves.into_iter().collect())
    }

    /// See [`Volume::current`].
    pub fn set_current(&mut self, velocity: impl IntoVector) -> Result<(), Error> {
        self.world.edit_volume(self.id, |volume| volume.current = velocity.into_vector())
    }

    /// Puts it at a pose in its frame, in metres before the frame's scale.
    pub fn set_local_pose(&mut self, pose: Pose) -> Result<(), Error> {
        self.world.edit_volume(self.id, |volume| volume.placement.pose = pose)
    }

    /// Sets its own [scale](Volume::scaled).
    pub fn set_local_scale(&mut self, scale: impl IntoVector) -> Result<(), Error> {
        self.world.edit_volume(self.id, |volume| volume.scale = scale.into_vector())
    }
}
