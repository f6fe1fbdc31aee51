//! Bodies that another peer simulates.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::node::{BodyNode, Wrench};
use super::ship::Helm;
use super::{Bodies, Body};
use crate::space::frame::Twist;
use crate::{Error, FrameId};

pub(crate) type BodySettings = Body;

/// The forces and impulses that the game has put on a body for its next tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Loads([Wrench; 2]);

impl Bodies {
    pub fn settings(&self, id: FrameId) -> Option<BodySettings> {
        self.nodes.get(&id).map(|node| node.settings)
    }

    /// Changes a body's settings, or makes it as a puppet.
    pub fn define(&mut self, id: FrameId, settings: BodySettings) {
        let puppet = BodyNode { remote: true, ..BodyNode::new(settings, Twist::default()) };
        self.nodes.entry(id).or_insert(puppet).settings = settings;
    }

    /// Returns whether that changed anything.
    pub fn set_remote(&mut self, id: FrameId, remote: bool) -> bool {
        let Some(node) = self.nodes.get_mut(&id).filter(|node| node.remote != remote) else { return false };
        node.remote = remote;
        node.rest = Default::default();
        node.contacts.clear();
        true
    }

    /// Takes it over, without the loads that were meant for the peer.
    pub fn release(&mut self, id: FrameId) {
        self.set_remote(id, false);
        self.nodes.get_mut(&id).into_iter().for_each(BodyNode::clear_loads);
    }

    pub fn mask(&self, id: FrameId) -> Option<crate::Layers> {
        self.nodes.get(&id).map(|node| node.settings.mask)
    }

    pub fn is_ship(&self, id: FrameId) -> bool {
        self.nodes.get(&id).is_some_and(|node| node.settings.ship.is_some())
    }

    pub fn set_helm(&mut self, id: FrameId, helm: Option<[DVec3; 2]>) {
        let helm = helm.map(|[direction, steer]| Helm::new(direction, steer));
        if let Some(node) = self.nodes.get_mut(&id).filter(|node| node.helm != helm) {
            node.helm = helm;
            node.rest = Default::default();
        }
    }

    /// Its velocity in its parent, and whether it has landed.
    pub fn motion(&self, id: FrameId) -> Option<(Twist, bool)> {
        self.nodes.get(&id).map(|node| (node.velocity, node.landed))
    }

    pub fn set_motion(&mut self, id: FrameId, motion: (Twist, bool)) {
        if let Some(node) = self.nodes.get_mut(&id) {
            ((node.velocity, node.landed), node.rest) = (motion, Default::default());
        }
    }

    pub fn loads(&self, id: FrameId) -> Loads {
        self.nodes.get(&id).map(|node| Loads([node.force.plus(node.push), node.impulse])).unwrap_or_default()
    }

    pub fn add_loads(&mut self, id: FrameId, Loads([force, impulse]): Loads) -> Result<(), Error> {
        let Some(node) = self.nodes.get_mut(&id) else { return Ok(()) };
        let (force, impulse) = (node.force.plus(force), node.impulse.plus(impulse));
        force.check().and(impulse.check())?;
        (node.force, node.impulse, node.rest) = (force, impulse, Default::default());
        Ok(())
    }
}
