//! Adding, reading, changing and removing gravity fields.

use glam::DVec3;

use super::World;
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::zone::{FieldNode, Location};
use crate::{Error, Field, FieldId, FrameId, IntoVector, Law, Layers, Pose, Shape};

/// A gravity field, for reading and drawing. From [`World::field`].
#[derive(Clone, Copy)]
pub struct FieldRef<'a> {
    id: FieldId,
    node: &'a FieldNode,
}

impl World {
    /// Adds a gravity field.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn add_field(&mut self, field: Field) -> Result<FieldId, Error> {
        let stage = &mut self.state.stage;
        let scale = stage.frames.nodes.find(field.placement.frame)?.scale;
        let node = FieldNode::new(field.checked()?, scale);
        let (frame, bounds) = (node.field.placement.frame, node.region.bounds());
        let id = stage.fields.insert(node);
        self.scene_mut().note_zone_changed(id.into(), frame, bounds);
        Ok(id)
    }

    /// Removes a gravity field.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_field(&mut self, id: FieldId) -> Result<(), Error> {
        let node = self.state.stage.fields.remove(id)?;
        self.scene_mut().note_zone_changed(id.into(), node.field.placement.frame, node.region.bounds());
        Ok(())
    }

    /// A gravity field, for reading and drawing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn field(&self, id: FieldId) -> Result<FieldRef<'_>, Error> {
        Ok(FieldRef { id, node: self.state.stage.fields.find(id)? })
    }

    /// Every gravity field, in order of id.
    pub fn fields(&self) -> impl Iterator<Item = FieldRef<'_>> {
        self.state.stage.fields.iter().map(|(id, node)| FieldRef { id, node })
    }

    /// The gravity at a point of the world, in metres a second squared: for the game's own projectiles and particles.
    /// It leaves out gravity that [belongs to a ground](crate::Field::on_touch).
    ///
    /// # Errors
    /// [`Error::Invalid`] if the point is not finite or is out of range.
    pub fn gravity_at(&self, point: impl IntoVector) -> Result<DVec3, Error> {
        let (point, scene) = (check::position("point", point.into_vector())?, self.scene());
        let location = Location { frame: FrameId::WORLD, point, moment: Moment::Now, layers: Layers::ALL };
        // The index knows nothing of edits since the last tick.
        let loose = scene.stage.fields.iter().filter(|(_, node)| !node.field.on_touch).map(|(id, _)| id);
        Ok(scene.ruling_field(&location, loose).map_or(scene.stage.gravity, |node| {
            let pose = scene.stage.frames[node.field.placement.frame].pose;
            pose.vector(node.acceleration(pose.inverse_point(point)))
        }))
    }
}

impl<'a> FieldRef<'a> {
    /// Its handle.
    pub fn id(self) -> FieldId {
        self.id
    }

    /// The frame that it is on.
    pub fn frame(self) -> FrameId {
        self.node.field.placement.frame
    }

    /// Its pose in that frame, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.node.region.pose
    }

    /// Its own [scale](Field::scaled), without its frame's.
    pub fn local_scale(self) -> DVec3 {
        self.node.field.scale
    }

    /// How it pulls.
    pub fn law(self) -> Law {
        self.node.field.law
    }

    /// The shape that it is limited to, before any scale.
    pub fn shape(self) -> Option<&'a Shape> {
        self.node.field.within.as_ref()
    }

    /// Its rank among overlapping fields.
    pub fn priority(self) -> i32 {
        self.node.field.priority
    }

    /// Whether it takes hold [on touch](crate::Field::on_touch).
    pub fn is_on_touch(self) -> bool {
        self.node.field.on_touch
    }
}

/// A field, for changing. From [`World::field_mut`].
///
/// It keeps its handle. A change holds at once, and setting what is already there does nothing.
///
/// # Errors
/// A value that is not finite or in range is [`Error::Invalid`], which names it.
#[derive(Debug)]
pub struct FieldMut<'a> {
    world: &'a mut World,
    id: FieldId,
}

impl World {
    /// A field, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn field_mut(&mut self, id: FieldId) -> Result<FieldMut<'_>, Error> {
        self.state.stage.fields.find(id)?;
        Ok(FieldMut { world: self, id })
    }

    /// Changes a field that is known to exist. It stays on its frame.
    pub(crate) fn edit_field(&mut self, id: FieldId, change: impl FnOnce(&mut Field)) -> Result<(), Error> {
        let stage = &mut self.state.stage;
        let old = &stage.fields[id];
        let (frame, old_bounds) = (old.field.placement.frame, old.region.bounds());
        let mut field = old.field.clone();
        change(&mut field);
        let field = field.on(frame).checked()?;
        if field.is_same(&old.field) {
            return Ok(());
        }
        stage.fields[id] = FieldNode::new(field, stage.frames[frame].scale);
        let new_bounds = stage.fields[id].region.bounds();
        self.scene_mut().note_zone_changed(id.into(), frame, old_bounds);
        self.scene_mut().note_zone_changed(id.into(), frame, new_bounds);
        Ok(())
    }
}

impl FieldMut<'_> {
    /// Sets how it pulls.
    pub fn set_law(&mut self, law: Law) -> Result<(), Error> {
        self.world.edit_field(self.id, |field| field.law = law)
    }

    /// Limits it to a shape, or with none lets it reach everywhere.
    pub fn set_shape(&mut self, shape: impl Into<Option<Shape>>) -> Result<(), Error> {
        self.world.edit_field(self.id, |field| field.within = shape.into())
    }

    /// Sets its rank among overlapping fields.
    pub fn set_priority(&mut self, priority: i32) -> Result<(), Error> {
        self.world.edit_field(self.id, |field| field.priority = priority)
    }

    /// Sets whether it takes hold [on touch](Field::on_touch).
    pub fn set_on_touch(&mut self, on_touch: bool) -> Result<(), Error> {
        self.world.edit_field(self.id, |field| field.on_touch = on_touch)
    }

    /// Puts it at a pose in its frame, in metres before the frame's scale.
    pub fn set_local_pose(&mut self, pose: Pose) -> Result<(), Error> {
        self.world.edit_field(self.id, |field| field.placement.pose = pose)
    }

    /// Sets its own [scale](Field::scaled).
    pub fn set_local_scale(&mut self, scale: impl IntoVector) -> Result<(), Error> {
        self.world.edit_field(self.id, |field| field.scale = scale.into_vector())
    }
}
