//! Adding, reading, changing and removing gravity fields.

use glam::DVec3;

use super::World;
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::zone::{FieldNode, Spot};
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
        let spot = Spot { frame: FrameId::WORLD, point, moment: Moment::Now, layers: Layers::ALL };
        // The index knows nothing of edits since the last tick.
        let loose = scene.stage.fields.iter().filter(|(_, node)| !node.field.on_touch).map(|(id, _)| id);
        Ok(scene.ruling_field(&spot, loose).map_or(scene.stage.gravity, |node| {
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

    /// How it pulls.
    pub fn law(self) -> Law {
        self.node.field.law
    }

    /// The shape that it is limited to, before its frame's scale.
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
