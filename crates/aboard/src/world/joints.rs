//! Joints.

use glam::DVec3;

use super::World;
use crate::space::joint::JointNode;
use crate::space::scene::Stage;
use crate::{Error, Event, FrameId, Joint, JointId, JointKind};

/// A joint, for reading.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    id: JointId,
    node: &'a JointNode,
    stage: &'a Stage,
}

/// A joint, for changing. From [`World::joint_mut`].
#[derive(Debug)]
pub struct JointMut<'a> {
    world: &'a mut World,
    id: JointId,
}

/// Metres by which a teleport may stretch a joint that then draws its ends together again.
const TEARING: f64 = 1.0;

impl World {
    /// Joins two frames as they now stand. It does nothing while neither is a body or on one, and goes when either frame does.
    ///
    /// # Errors
    /// [`Error::Stale`]; [`Error::Invalid`] naming the value; [`Error::Simulated`] for a crate's frame, which no force moves.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId, Error> {
        let frames = &self.state.stage.frames;
        joint.check(frames)?;
        if let Some(frame) = [joint.a, joint.b].into_iter().find(|&frame| frames[frame].is_crate()) {
            return Err(Error::Simulated(frame.into()));
        }
        let start = frames[joint.b].pose.relative_to(frames[joint.a].pose);
        let mut node = JointNode { joint, start, impulses: Default::default(), force: 0.0, gap_before_teleport: None };
        if joint.is_a_line() {
            node.joint.length = joint.length.or(Some(node.position(frames, start)));
        }
        node.check(frames)?;
        let id = self.state.stage.joints.insert(node);
        self.note_joint_changed(id, &joint);
        Ok(id)
    }

    /// Removes a joint. What it held keeps its velocity.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        let node = self.state.stage.joints.remove(id)?;
        self.note_joint_changed(id, &node.joint);
        Ok(())
    }

    /// A joint, for reading.
    ///
    /// # Errors
    /// [`Error::Stale`], also once it has broken.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>, Error> {
        Ok(JointRef { id, node: self.state.stage.joints.find(id)?, stage: &self.state.stage })
    }

    /// All the joints, in order of id.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.state.stage.joints.iter().map(|(id, node)| JointRef { id, node, stage: &self.state.stage })
    }

    /// A joint, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>, Error> {
        self.state.stage.joints.find(id)?;
        Ok(JointMut { world: self, id })
    }

    /// For before frames are removed.
    pub(super) fn remove_joints_on(&mut self, is_going: impl Fn(FrameId) -> bool) {
        let going = self.joints().filter(|it| is_going(it.node.joint.a) || is_going(it.node.joint.b));
        for id in going.map(JointRef::id).collect::<Vec<_>>() {
            self.remove_joint(id).ok();
        }
    }

    pub(crate) fn note_joint_changed(&mut self, id: JointId, joint: &Joint) {
        self.state.stage.record_thing(id);
        self.state.bodies.wake_ends(&self.state.stage.frames, joint);
    }

    /// For just before a frame is teleported.
    pub(super) fn note_gaps_of_joints(&mut self, root: FrameId) {
        let stage = &mut self.state.stage;
        for (_, node) in stage.joints.iter_mut() {
            if stage.frames.is_within(node.joint.a, root) != stage.frames.is_within(node.joint.b, root) {
                node.gap_before_teleport = node.gap_before_teleport.or(Some(node.gap(&stage.frames)));
            }
        }
    }

    /// It waits for the tick, so that a game may teleport joined things one after another.
    pub(super) fn break_torn_joints(&mut self) {
        let (stage, mut torn) = (&mut self.state.stage, Vec::new());
        for (id, node) in stage.joints.iter_mut() {
            let Some(before) = node.gap_before_teleport.take() else { continue };
            let longest = node
                .joint
                .limits
                .filter(|_| node.joint.kind == JointKind::Slider)
                .map(|[least, most]| most.max(-least));
            if node.gap(&stage.frames) > before.max(node.joint.length.or(longest).unwrap_or(0.0)) + TEARING {
                torn.push((id, node.joint, node.force));
            }
        }
        for (joint, Joint { a, b, .. }, force) in
            torn.into_iter().filter(|_| !self.state.characters.is_mirror()).collect::<Vec<_>>()
        {
            self.remove_joint(joint).ok();
            self.events.push(Event::JointBroke { joint, a, b, force });
        }
    }
}

impl JointRef<'_> {
    /// Its handle.
    pub fn id(self) -> JointId {
        self.id
    }

    /// How it is defined. The length of a rope is what its winch has left.
    pub fn settings(self) -> Joint {
        self.node.joint
    }

    /// From the starting pose, the degrees of a hinge or a ball and the metres of a slider. For a rope or a spring, the metres between its ends.
    pub fn position(self) -> f64 {
        let (frames, Joint { a, b, .. }) = (&self.stage.frames, self.node.joint);
        self.node.position(frames, frames[b].pose.relative_to(frames[a].pose))
    }

    /// The newtons that it bore in the last tick. A client simulates no body, so there it is 0.
    pub fn force(self) -> f64 {
        if self.stage.joints.is_mirror() { 0.0 } else { self.node.force }
    }

    /// Its two anchors in the world, as they are drawn: `alpha` runs from 0 at the start of the last tick to 1 at its end.
    pub fn ends_at(self, alpha: f64) -> [DVec3; 2] {
        let (frames, Joint { a, b, .. }) = (&self.stage.frames, self.node.joint);
        let ([on_a, on_b], moment) = (self.node.anchors(frames), crate::space::frame::Moment::drawn(alpha));
        [frames.pose_at(a, moment).point(on_a), frames.pose_at(b, moment).point(on_b)]
    }
}

impl JointMut<'_> {
    /// Changes its anchors, limits, length, motor or anything else but its kind and its frames. Its starting pose stays.
    ///
    /// # Errors
    /// [`Error::Invalid`] naming the value; nothing has then changed.
    pub fn tune(&mut self, change: impl FnOnce(&mut Joint)) -> Result<(), Error> {
        let stage = &mut self.world.state.stage;
        let old = stage.joints[self.id].joint;
        let mut new = old;
        change(&mut new);
        if (new.kind, new.a, new.b) != (old.kind, old.a, old.b) {
            return Err(Error::invalid(
                "joint",
                "of another kind or between other frames",
                "removed and added again for that",
            ));
        }
        let new = Joint { length: new.length.or(old.length), user_id: old.user_id, ..new };
        new.check(&stage.frames)?;
        if new != old {
            stage.joints[self.id].joint = new;
            self.world.note_joint_changed(self.id, &new);
        }
        Ok(())
    }
}
