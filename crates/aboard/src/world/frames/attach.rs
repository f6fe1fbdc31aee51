//! Changing what a frame hangs from.

use std::sync::Arc;

use aboard_math::Pose;

use super::FrameMut;
use crate::space::check;
use crate::space::frame::FrameNode;
use crate::{Absolute, Error, FrameId, Role, World};

/// What stays the same when a frame gets a new parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Its pose and scale in the world: it does not move.
    World,
    /// Its local pose and scale: it teleports.
    Local,
    /// Only its local scale: it snaps to the parent or socket.
    Nothing,
}

impl FrameMut<'_> {
    /// Hangs it from `parent`.
    ///
    /// # Errors
    /// Also [`Error::Stale`] for the parent, and [`Error::Cycle`] if that is this frame or hangs below it.
    /// [`Error::OnCharacter`] if the parent hangs from a character, and this frame carries what such a frame cannot.
    pub fn attach(&mut self, parent: FrameId, keep: Keep) -> Result<(), Error> {
        self.hang(parent, None, keep)
    }

    /// Hangs it from a socket of `parent`.
    ///
    /// # Errors
    /// As for [`attach`](Self::attach), and [`Error::UnknownSocket`].
    pub fn attach_to_socket(&mut self, parent: FrameId, socket: &str, keep: Keep) -> Result<(), Error> {
        self.hang(parent, Some(socket.into()), keep)
    }

    /// Hangs it from the world.
    pub fn detach(&mut self, keep: Keep) -> Result<(), Error> {
        self.hang(FrameId::WORLD, None, keep)
    }

    /// Adds a socket, or moves one together with the frames that hang from it.
    pub fn set_socket(&mut self, name: &str, pose: Pose) -> Result<(), Error> {
        check::text("socket", name)?;
        let pose = check::pose(pose)?;
        if self.node_mut().sockets.insert(name.into(), pose) != Some(pose) {
            self.carry_subtree();
        }
        Ok(())
    }

    /// Chooses which of its position, rotation and scale ignore the parent from now on. It stays where it is.
    pub fn set_absolute(&mut self, absolute: Absolute) -> Result<(), Error> {
        self.check_movable()?;
        if absolute == self.node().absolute {
            return Ok(());
        }
        self.change_in_place(|node| node.absolute = absolute)
    }

    fn hang(&mut self, parent: FrameId, socket: Option<Arc<str>>, keep: Keep) -> Result<(), Error> {
        let frames = &self.world.state.stage.frames;
        let mount = frames.nodes.find(parent)?.mount(socket.as_deref())?;
        self.check_movable()?;
        if frames.is_within(parent, self.id) {
            return Err(Error::Cycle { frame: self.id, parent });
        }
        if frames.character_carrying(parent).is_some() && self.world.carries_riders(self.id) {
            frames.check_rideable(parent)?;
        }
        let node = self.node();
        if (node.parent, &node.socket) == (parent, &socket)
            && (keep != Keep::Nothing || node.local.pose == Pose::IDENTITY)
        {
            return Ok(());
        }
        let link = |node: &mut FrameNode| (node.parent, node.socket) = (parent, socket);
        if keep == Keep::World {
            return self.change_in_place(link);
        }
        self.restructure(|node| {
            link(node);
            if keep == Keep::Nothing {
                node.set_local_pose(node.with_absolute_parts(Pose::IDENTITY, mount.pose));
            }
        })?;
        self.forget_motion();
        Ok(())
    }

    /// Changes how the world transform is derived, and the local one to make up for it.
    fn change_in_place(&mut self, change: impl FnOnce(&mut FrameNode)) -> Result<(), Error> {
        let mut changed = self.node().clone();
        change(&mut changed);
        let local = changed.local_for(&self.world.state.stage.frames[changed.parent], changed.world());
        let still = self.node().pose == self.node().span.to;
        changed.set_local_pose(local.pose);
        changed.local.scale = local.scale;
        self.restructure(|node| *node = changed)?;
        // Rounding must not read as motion in the next tick.
        let frames = &self.world.state.stage.frames;
        let parent = &frames[self.node().parent];
        if still && parent.pose == parent.span.to {
            self.node_mut().relative_span.to = self.node().relative;
        }
        Ok(())
    }
}

impl World {
    /// Whether anyone is on a frame or below it, or anything that takes characters into its frame.
    fn carries_riders(&self, root: FrameId) -> bool {
        let frames = &self.state.stage.frames;
        let places = self
            .volumes()
            .filter(|it| it.role() != Role::Trigger)
            .map(|it| it.frame())
            .chain(self.seats().map(|it| it.frame()));
        frames.subtree(root).into_iter().any(|id| frames[id].is_simulated())
            || places.chain(self.characters().map(|it| it.frame())).any(|frame| frames.is_within(frame, root))
    }
}
