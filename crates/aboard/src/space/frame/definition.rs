//! The definition of a frame, and making its node.

use std::sync::Arc;

use aboard_math::{IntoRotation, IntoVector, Pose, Rotator};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::script::Script;
use super::{Drive, FrameNode, Motion, OnCrush, Transform};
use crate::space::check;
use crate::space::placement::{Placement, placement_methods};
use crate::space::scene::Stage;
use crate::{Error, FrameId};

/// Which parts of a frame's transform are given in the world rather than in its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Absolute {
    /// The parent does not carry it.
    pub position: bool,
    /// The parent does not turn it.
    pub rotation: bool,
    /// The parent does not scale it.
    pub scale: bool,
}

/// A coordinate system that carries solids, characters, fields and other frames.
///
/// It moves by a [`Motion`], or as the game sets its pose through [`World::frame_mut`](crate::World::frame_mut).
///
/// ```
/// # use aboard::{Frame, Rotator, World};
/// let mut world = World::default();
/// let ship = world.add_frame(Frame::new().at([0.0, 0.0, 100.0]).rotated(Rotator::from_yaw(90.0)))?;
/// let turntable = world.add_frame(Frame::new().on(ship).spinning([0.0, 30.0, 0.0]))?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "moving platform", alias = "kinematic body", alias = "transform", alias = "movement base")]
pub struct Frame {
    placement: Placement,
    rotator: Option<Rotator>,
    scale: DVec3,
    absolute: Absolute,
    socket: Option<Arc<str>>,
    sockets: Vec<(Arc<str>, Pose)>,
    fixed: bool,
    motion: Option<Motion>,
    paused: bool,
    on_crush: OnCrush,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            placement: Placement::default(),
            rotator: None,
            scale: DVec3::ONE,
            absolute: Absolute::default(),
            socket: None,
            sockets: Vec::new(),
            fixed: false,
            motion: None,
            paused: false,
            on_crush: OnCrush::Continue,
        }
    }
}

impl Frame {
    /// A frame at the world's origin that the game may move.
    pub fn new() -> Self {
        Self::default()
    }

    placement_methods!(without rotation);

    /// Its rotation in its parent: a [`Rotator`], which reads back exactly as given, a quaternion or a matrix.
    #[must_use]
    pub fn rotated(mut self, rotation: impl IntoRotation) -> Self {
        self.rotator = rotation.as_rotator();
        self.placement.pose.rotation = rotation.into_rotation();
        self
    }

    /// Its scale, which may be uneven or negative. It moves what is on the frame and is baked into solids.
    #[must_use]
    pub fn scaled(mut self, scale: impl IntoVector) -> Self {
        self.scale = scale.into_vector();
        self
    }

    /// Which of its position, rotation and scale ignore the parent.
    #[must_use]
    pub fn absolute(mut self, absolute: Absolute) -> Self {
        self.absolute = absolute;
        self
    }

    /// Gives it a named place that children can hang from.
    #[must_use]
    pub fn with_socket(mut self, name: impl Into<Arc<str>>, pose: Pose) -> Self {
        self.sockets.push((name.into(), pose));
        self
    }

    /// Hangs it from a socket of its parent, which its position and rotation are then relative to.
    #[must_use]
    pub fn in_socket(mut self, name: impl Into<Arc<str>>) -> Self {
        self.socket = Some(name.into());
        self
    }

    /// Makes it refuse to move within its parent. It can have no motion.
    #[must_use]
    pub fn fixed(mut self) -> Self {
        self.fixed = true;
        self
    }

    /// Gives it a scripted motion, which plays from the tick that it is added. One that has no spin keeps the spin
    /// that the frame was given.
    #[must_use]
    pub fn moving(mut self, motion: Motion) -> Self {
        self.motion = Some(motion.or_spin_of(&self.motion.unwrap_or_default()));
        self
    }

    /// Adds a [`Motion::spin`]: degrees a second about the parent's axes.
    #[must_use]
    pub fn spinning(mut self, spin: impl IntoVector) -> Self {
        self.motion = Some(self.motion.unwrap_or_default().spin(spin));
        self
    }

    /// Makes its motion wait at time 0 until it is [played](crate::FrameMut::play): a door, or a lift to be called.
    /// It says nothing of a motion that is first given later.
    #[must_use]
    pub fn paused(mut self) -> Self {
        self.paused = true;
        self
    }

    /// What it does when it would crush someone.
    #[must_use]
    pub fn on_crush(mut self, on_crush: OnCrush) -> Self {
        self.on_crush = on_crush;
        self
    }
}

impl Stage {
    /// Its motion plays from `tick`.
    pub fn add_frame(&mut self, frame: Frame, tick: u64) -> Result<FrameId, Error> {
        let Placement { frame: parent, pose, user_id } = frame.placement.checked()?;
        let mut node = FrameNode::new(parent, Transform { pose, scale: check::scale(frame.scale)? }, Drive::Game);
        match frame.motion {
            None if frame.fixed => node.drive = Drive::Fixed,
            None => {}
            Some(_) if frame.fixed => return Err(Error::invalid("motion", "given", "left out of a fixed frame")),
            Some(motion) => {
                motion.check()?;
                let mut script = Script::new(motion, pose, tick);
                script.mark.playing = !frame.paused;
                node.local.pose = script.pose(tick, self.tick_rate);
                node.drive = Drive::Script(script);
            }
        }
        for (name, pose) in frame.sockets {
            check::text("socket", &name)?;
            node.sockets.insert(name, check::pose(pose)?);
        }
        (node.rotator, node.on_crush) = (frame.rotator, frame.on_crush);
        (node.absolute, node.socket, node.user_id) = (frame.absolute, frame.socket, user_id);
        let carrier = self.frames.nodes.find(parent)?;
        carrier.mount(node.socket.as_deref())?;
        check::scale(node.derived(carrier).scale)?;
        let id = self.frames.insert(node);
        self.record_thing(id);
        Ok(id)
    }
}
