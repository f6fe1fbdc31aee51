//! Moving a frame.

use aboard_math::{IntoRotation, IntoVector, Pose, Rotator};
use glam::{DQuat, DVec3};

use crate::space::check;
use crate::space::frame::{Drive, FrameNode, Transform};
use crate::{Error, FrameId, Hit, OnCrush, World};

/// A frame, for changing. From [`World::frame_mut`].
///
/// A change shows at once in the poses of the frame and all that it carries, and costs only that subtree. The setters
/// **move** it: in the next tick it sweeps from where it was, taking its riders along and pushing others. A scripted
/// frame carries on from wherever it is put. Setting what is already there does nothing.
///
/// # Errors
/// Whatever moves it fails with [`Error::Fixed`] for a fixed frame, [`Error::Simulated`] for a crate's or a body's,
/// and [`Error::Invalid`] for a number that is not finite or in range, a zero quaternion or a zero scale.
#[derive(Debug)]
pub struct FrameMut<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) id: FrameId,
}

impl World {
    /// A frame, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn frame_mut(&mut self, id: FrameId) -> Result<FrameMut<'_>, Error> {
        self.state.stage.frames.nodes.find(id)?;
        self.state.stage.record_thing(id);
        Ok(FrameMut { world: self, id })
    }
}

impl FrameMut<'_> {
    /// Moves it to a pose in the world.
    pub fn set_pose(&mut self, pose: Pose) -> Result<(), Error> {
        let local = self.local_for(check::pose(pose)?);
        self.set_local_pose(local)
    }

    /// Moves it to a position in the world, in metres.
    pub fn set_position(&mut self, position: impl IntoVector) -> Result<(), Error> {
        self.set_pose(Pose { position: position.into_vector(), ..self.node().pose })
    }

    /// Turns it to a rotation in the world. A [`Rotator`] reads back exactly as given.
    pub fn set_rotation(&mut self, rotation: impl IntoRotation) -> Result<(), Error> {
        let (rotator, pose) = (rotation.as_rotator(), self.node().pose);
        self.set_pose(Pose { rotation: self.unless_shown(rotation, pose.rotation), ..pose })?;
        self.remember(rotator);
        Ok(())
    }

    /// Moves it to a pose in its parent.
    pub fn set_local_pose(&mut self, pose: Pose) -> Result<(), Error> {
        let pose = check::pose(pose)?;
        self.check_movable()?;
        if pose != self.node().local.pose {
            self.put(pose);
        }
        Ok(())
    }

    /// Moves it to a position in its parent.
    pub fn set_local_position(&mut self, position: impl IntoVector) -> Result<(), Error> {
        self.set_local_pose(Pose { position: position.into_vector(), ..self.node().local.pose })
    }

    /// Turns it to a rotation in its parent. A [`Rotator`] reads back exactly as given.
    pub fn set_local_rotation(&mut self, rotation: impl IntoRotation) -> Result<(), Error> {
        let (rotator, pose) = (rotation.as_rotator(), self.node().local.pose);
        self.set_local_pose(Pose { rotation: self.unless_shown(rotation, pose.rotation), ..pose })?;
        self.remember(rotator);
        Ok(())
    }

    /// Turns it further, about the world's axes through its own origin.
    pub fn turn(&mut self, rotation: impl IntoRotation) -> Result<(), Error> {
        let rotation = check::rotation("rotation", rotation.into_rotation())? * self.node().pose.rotation;
        self.set_rotation(rotation)
    }

    /// Turns it further, about its own axes.
    pub fn turn_local(&mut self, rotation: impl IntoRotation) -> Result<(), Error> {
        let rotation = self.node().local.pose.rotation * check::rotation("rotation", rotation.into_rotation())?;
        self.set_local_rotation(rotation)
    }

    /// Sets its own scale so that, multiplied by its ancestors', it is `scale`.
    pub fn set_scale(&mut self, scale: impl IntoVector) -> Result<(), Error> {
        let (scale, node) = (check::scale(scale.into_vector())?, self.node());
        let local = node.local_for(self.parent(), Transform { scale, ..node.world() }).scale;
        self.set_local_scale(if scale == node.scale { node.local.scale } else { local })
    }

    /// Sets its own scale. Solids are rebuilt, and nothing gains velocity by it.
    pub fn set_local_scale(&mut self, scale: impl IntoVector) -> Result<(), Error> {
        let scale = check::scale(scale.into_vector())?;
        self.check_movable()?;
        if scale == self.node().local.scale {
            return Ok(());
        }
        self.restructure(|node| node.local.scale = scale)
    }

    /// Puts it at a pose in the world at once. Riders go along, nobody gains velocity, nothing between is hit, and
    /// drawing does not blend. A body may be teleported too.
    pub fn teleport(&mut self, pose: Pose) -> Result<(), Error> {
        let local = self.local_for(check::pose(pose)?);
        if self.node().drive != Drive::Body {
            self.check_movable()?;
        }
        let node = self.node();
        if local != node.local.pose || node.relative != node.relative_span.to {
            self.put(local);
            self.forget_motion();
        }
        Ok(())
    }

    /// Moves it straight toward a position in the world, until a solid on it or below it meets another, and returns
    /// that hit. Characters, and crates that it carries, do not stop it.
    pub fn sweep_to(&mut self, position: impl IntoVector) -> Result<Option<Hit>, Error> {
        let (target, start) = (check::position("position", position.into_vector())?, self.node().pose.position);
        self.check_movable()?;
        let hit = self.world.sweep_frame(self.id, target - start);
        let heading = (target - start).normalize_or_zero();
        self.set_position(hit.as_ref().map_or(target, |hit| start + heading * hit.distance))?;
        Ok(hit)
    }

    /// Sets what it does when it would crush someone.
    pub fn set_on_crush(&mut self, on_crush: OnCrush) -> Result<(), Error> {
        self.check_movable().map(|()| self.node_mut().on_crush = on_crush)
    }

    pub(crate) fn node(&self) -> &FrameNode {
        &self.world.state.stage.frames[self.id]
    }

    pub(crate) fn node_mut(&mut self) -> &mut FrameNode {
        &mut self.world.state.stage.frames[self.id]
    }

    fn parent(&self) -> &FrameNode {
        &self.world.state.stage.frames[self.node().parent]
    }

    pub(crate) fn check_movable(&self) -> Result<(), Error> {
        match self.node().drive {
            Drive::Fixed => Err(Error::Fixed(self.id)),
            Drive::Crate(_) | Drive::Body | Drive::Character(_) => Err(Error::Simulated(self.id.into())),
            Drive::Game | Drive::Script(_) => Ok(()),
        }
    }

    /// An inspector writes back the angles that it shows, and their rounding must not turn the frame.
    fn unless_shown(&self, new: impl IntoRotation, present: DQuat) -> DQuat {
        let shown = new.as_rotator().is_some_and(|angles| angles == self.node().angles_of(present));
        if shown { present } else { new.into_rotation() }
    }

    fn remember(&mut self, rotator: Option<Rotator>) {
        self.node_mut().rotator = rotator.or(self.node().rotator);
    }

    /// The local pose for a world pose. A part that does not change keeps its bits.
    fn local_for(&self, pose: Pose) -> Pose {
        let node = self.node();
        let mut local = node.local_for(self.parent(), Transform { pose, ..node.world() }).pose;
        if pose.position == node.pose.position {
            local.position = node.local.pose.position;
        }
        if aboard_math::rotation::same(pose.rotation, node.pose.rotation) {
            local.rotation = node.local.pose.rotation;
        }
        local
    }

    fn put(&mut self, pose: Pose) {
        self.node_mut().set_local_pose(pose);
        self.rebase_script();
        self.carry_subtree();
    }

    pub(super) fn carry_subtree(&mut self) {
        self.world.state.stage.frames.walk(self.id, |frames, id| frames.derive(id));
        self.world.cache.index.note_moved_frame();
    }

    pub(super) fn rebase_script(&mut self) {
        let (tick, tick_rate, node) = (self.world.tick(), self.world.tick_rate(), self.node_mut());
        if let Drive::Script(script) = &mut node.drive {
            script.rebase(node.local.pose, tick, tick_rate);
        }
    }

    pub(super) fn forget_motion(&mut self) {
        self.world.note_gaps_of_joints(self.id);
        self.world.scene_mut().erase_motion(self.id);
    }

    /// Makes a change to the node that may alter scales below it, unless one would then be out of range.
    pub(super) fn restructure(&mut self, change: impl FnOnce(&mut FrameNode)) -> Result<(), Error> {
        let mut changed = self.node().clone();
        change(&mut changed);
        let (tick_rate, frames) = (self.world.tick_rate(), &mut self.world.state.stage.frames);
        let before: Vec<(FrameId, DVec3, Pose)> =
            frames.subtree(self.id).into_iter().map(|id| (id, frames[id].scale, frames[id].relative)).collect();
        let original = std::mem::replace(&mut frames[self.id], changed);
        frames.walk(self.id, |frames, id| frames.derive(id));
        let mut scales = before.iter().flat_map(|&(id, ..)| [frames[id].scale, frames[id].local.scale]);
        if let Some(error) = scales.find_map(|scale| check::scale(scale).err()) {
            frames[self.id] = original;
            frames.walk(self.id, |frames, id| frames.derive(id));
            return Err(error);
        }
        let parent = std::mem::replace(&mut frames[self.id].parent, original.parent);
        frames.relink(self.id, parent);
        if before.iter().any(|&(id, scale, _)| frames[id].scale != scale) {
            self.world.scene_mut().note_frame_changed(self.id);
            let frames = &mut self.world.state.stage.frames;
            before[1..].iter().for_each(|&(id, _, relative)| frames.absorb_shift(id, relative, tick_rate));
            for (id, scale, _) in before {
                self.world.rescale(id, scale);
                self.world.cache.index.update_frame(&self.world.state.stage, id);
            }
            self.world.cache.index.note_new_zones();
            self.world.scene_mut().note_frame_changed(self.id);
        }
        self.rebase_script();
        self.world.cache.index.note_moved_frame();
        Ok(())
    }
}
