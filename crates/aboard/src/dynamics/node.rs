//! A body as the world stores it. Its pose is its frame's.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Body;
use super::contact::CachedContact;
use super::ship::Helm;
use super::sleep::Rest;
use super::space::CARRY_TIME;
use crate::space::check;
use crate::space::frame::{Drive, Frames, Twist};
use crate::space::scene::Stage;
use crate::{Error, FrameId, Pose};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pub nodes: BTreeMap<FrameId, BodyNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyNode {
    pub settings: Body,
    /// The world's step leaves it alone, and to other bodies it is scenery: a peer says where it is.
    #[serde(skip)]
    pub remote: bool,
    /// Within its parent and in the parent's axes. It is that of the origin, which an edit does not move.
    pub velocity: Twist,
    /// For the next tick.
    pub force: Wrench,
    pub impulse: Wrench,
    /// How the game flies it while no pilot does.
    pub helm: Option<Helm>,
    /// Seconds left in its space, if nothing holds it there.
    pub(super) carry: f64,
    pub landed: bool,
    pub rest: Rest,
    /// What the solver starts from in the next tick.
    #[serde(rename = "footholds")]
    pub(super) contacts: Vec<CachedContact>,
    /// The force, for the next tick, of those who ride the same carrier. It gives the carrier no momentum.
    #[serde(default)]
    pub(super) push: Wrench,
    /// The frame that has closed on it and sunk in. It goes on giving way, though it stops.
    #[serde(default)]
    pub(super) crusher: Option<FrameId>,
}

/// A sum of forces or of impulses, in a body's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wrench {
    /// What acts at the centre of mass, wherever riders shift that.
    pub central: DVec3,
    /// What acts at given points.
    placed: DVec3,
    /// About the origin.
    pub moment: DVec3,
}

impl Wrench {
    pub fn add_at(&mut self, amount: DVec3, point: DVec3) {
        self.placed += amount;
        self.moment += point.cross(amount);
    }

    pub fn total(&self) -> DVec3 {
        self.central + self.placed
    }

    pub fn about(&self, centre: DVec3) -> DVec3 {
        self.moment - centre.cross(self.placed)
    }

    pub fn plus(self, other: Self) -> Self {
        let Self { central, placed, moment } = other;
        Self { central: self.central + central, placed: self.placed + placed, moment: self.moment + moment }
    }

    pub fn check(&self) -> Result<(), Error> {
        check::stored("force", &[self.central, self.placed, self.moment])
    }
}

impl BodyNode {
    pub fn new(settings: Body, velocity: Twist) -> Self {
        Self {
            settings,
            remote: false,
            velocity,
            force: Wrench::default(),
            impulse: Wrench::default(),
            helm: None,
            carry: CARRY_TIME,
            landed: false,
            rest: Rest::default(),
            contacts: Vec::new(),
            push: Wrench::default(),
            crusher: None,
        }
    }

    /// Whether the game or a character has done something to it since its last tick.
    pub(super) fn is_pressed(&self) -> bool {
        [self.force, self.impulse, self.push] != [Wrench::default(); 3]
    }

    pub(super) fn clear_loads(&mut self) {
        self.force = Wrench::default();
        self.impulse = Wrench::default();
        self.push = Wrench::default();
    }

    pub fn check(&self) -> Result<(), Error> {
        self.settings.check().and(self.force.check()).and(self.impulse.check()).and(self.rest.check())?;
        check::range("carry", self.carry, 0.0, CARRY_TIME)?;
        check::stored("velocity", &[self.velocity.linear, self.velocity.angular])?;
        self.helm.iter().try_for_each(|helm| check::stored("helm", &[helm.direction, helm.steer]))?;
        self.push.check()?;
        self.contacts.iter().try_for_each(CachedContact::check)
    }
}

impl Bodies {
    /// For a frame that is known to be a body.
    pub(super) fn of(&mut self, id: FrameId) -> &mut BodyNode {
        self.nodes.get_mut(&id).unwrap_or_else(|| unreachable!("{id:?} was taken for a body, and is none"))
    }

    /// The bodies that carry a frame, nearest first: itself, if it is one.
    pub fn carriers<'a>(&'a self, frames: &'a Frames, frame: FrameId) -> impl Iterator<Item = FrameId> + 'a {
        frames.lineage(frame).filter(|&id| frames[id].drive == Drive::Body)
    }

    /// Whether what a snapshot brought makes sense among these frames.
    pub fn revive(&mut self, stage: &Stage) -> Result<(), Error> {
        let driven = stage.frames.nodes.iter().filter(|(_, node)| node.drive == Drive::Body).map(|(id, _)| id);
        if !driven.eq(self.nodes.keys().copied()) {
            return Err(Error::invalid("bodies", "at odds with the frames", "one for each frame that is a body"));
        }
        self.nodes.values().try_for_each(BodyNode::check)
    }
}

impl Bodies {
    /// Takes a copy of one of `source`, if that is a body, with its motion turned into the axes of another parent. It is awake, and
    /// remembers nothing that it touched.
    pub fn adopt(&mut self, id: FrameId, source: &Self, old: FrameId, turn: Pose) {
        let Some(node) = source.nodes.get(&old).cloned() else { return };
        let (velocity, contacts) = (node.velocity.rotated(turn), Vec::new());
        self.nodes
            .insert(id, BodyNode { remote: false, velocity, rest: Rest::default(), contacts, crusher: None, ..node });
    }
}
