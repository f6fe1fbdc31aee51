//! Reading a frame.

use aboard_math::{IntoVector, Pose, Rotator, rotation};
use glam::{DQuat, DVec3};

use crate::space::frame::{Drive, FrameNode, Moment};
use crate::{Absolute, Error, FrameId, Motion, Object, OnCrush, Playhead, SolidId, World};

/// A frame, for reading. From [`World::frame`].
///
/// Answers about motion are for the last tick, in world axes. They are zero for a frame that did not move in it, was
/// just made, or was teleported.
#[derive(Clone, Copy)]
pub struct FrameRef<'a> {
    pub(crate) world: &'a World,
    pub(crate) id: FrameId,
    node: &'a FrameNode,
}

impl World {
    /// A frame, for reading.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn frame(&self, id: FrameId) -> Result<FrameRef<'_>, Error> {
        Ok(FrameRef { world: self, id, node: self.state.stage.frames.nodes.find(id)? })
    }

    /// Every frame, in order of id: the world first, and crates' frames among the rest.
    pub fn frames(&self) -> impl Iterator<Item = FrameRef<'_>> {
        self.state.stage.frames.nodes.iter().map(|(id, node)| FrameRef { world: self, id, node })
    }
}

impl<'a> FrameRef<'a> {
    /// Its handle.
    pub fn id(self) -> FrameId {
        self.id
    }

    /// The frame that it hangs from; none for the world.
    pub fn parent(self) -> Option<FrameId> {
        (self.id != FrameId::WORLD).then_some(self.node.parent)
    }

    /// The crate or the character that it is, if any.
    pub fn owner(self) -> Option<Object> {
        match self.node.drive {
            Drive::Crate(id) => Some(id.into()),
            Drive::Character(id) => Some(id.into()),
            _ => None,
        }
    }

    /// The frames that hang from it.
    pub fn children(self) -> impl Iterator<Item = FrameId> + 'a {
        self.node.children.iter().copied()
    }

    /// The solids on it.
    pub fn solids(self) -> impl Iterator<Item = SolidId> + 'a {
        self.world.state.stage.solids.members(self.id).iter().copied()
    }

    /// Its pose in the world, with any change made since the last tick.
    pub fn pose(self) -> Pose {
        self.node.pose
    }

    /// Its pose in the world for drawing: `alpha` runs from 0 at the start of the last tick to 1 at its end.
    pub fn pose_at(self, alpha: f64) -> Pose {
        self.world.state.stage.frames.pose_at(self.id, Moment::drawn(alpha))
    }

    /// Its scale multiplied by its ancestors'.
    pub fn scale(self) -> DVec3 {
        self.node.scale
    }

    /// Its pose in its parent or socket.
    pub fn local_pose(self) -> Pose {
        self.node.local.pose
    }

    /// Its own scale.
    pub fn local_scale(self) -> DVec3 {
        self.node.local.scale
    }

    /// Its rotation in the world as angles. Angles that were set read back exactly, until the frame turns.
    pub fn rotator(self) -> Rotator {
        self.node.angles_of(self.node.pose.rotation)
    }

    /// The same in its parent or socket.
    pub fn local_rotator(self) -> Rotator {
        self.node.angles_of(self.node.local.pose.rotation)
    }

    /// Which parts of its transform ignore its parent.
    pub fn absolute(self) -> Absolute {
        self.node.absolute
    }

    /// The world pose of one of its sockets.
    ///
    /// # Errors
    /// [`Error::UnknownSocket`].
    pub fn socket(self, name: &str) -> Result<Pose, Error> {
        Ok(self.node.mount(Some(name))?.pose)
    }

    /// What it does when it would crush someone.
    pub fn on_crush(self) -> OnCrush {
        self.node.on_crush
    }

    /// Its scripted motion, if it has one.
    pub fn motion(self) -> Option<&'a Motion> {
        if let Drive::Script(script) = &self.node.drive { Some(&script.motion) } else { None }
    }

    /// Where it is in that motion.
    pub fn playhead(self) -> Option<Playhead> {
        let Drive::Script(script) = &self.node.drive else { return None };
        Some(script.playhead(self.world.tick(), self.world.tick_rate()))
    }

    /// How far, in metres, it carried the point of the world that was at `point` when the tick began.
    pub fn carried(self, point: impl IntoVector) -> DVec3 {
        let point = point.into_vector();
        self.moving().map_or(DVec3::ZERO, |node| node.span.to.point(node.span.from.inverse_point(point)) - point)
    }

    /// The rotation that it made.
    pub fn turned(self) -> DQuat {
        let turn = |node: &FrameNode| {
            rotation::relative(node.span.to.rotation.conjugate(), node.span.from.rotation.conjugate())
        };
        self.moving().map_or(DQuat::IDENTITY, turn)
    }

    /// The degrees that it turned about `up`, positive to the left.
    pub fn turned_about(self, up: impl IntoVector) -> f64 {
        up.into_vector().try_normalize().map_or(0.0, |up| rotation::twist_angle(self.turned(), up))
    }

    /// Metres a second of its point that is at `point` in the world.
    pub fn velocity_at(self, point: impl IntoVector) -> DVec3 {
        self.moving().map_or(DVec3::ZERO, |node| node.twist.at(point.into_vector() - node.span.to.position))
    }

    /// Degrees a second about each axis.
    pub fn angular_velocity(self) -> DVec3 {
        self.moving().map_or(DVec3::ZERO, |node| node.twist.angular * 1.0_f64.to_degrees())
    }

    fn moving(self) -> Option<&'a FrameNode> {
        (self.node.age > 0 && self.node.moved()).then_some(self.node)
    }
}
