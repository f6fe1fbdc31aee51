//! Simulating some bodies by themselves, in a copy of the world.

use aboard_math::Pose;
use glam::DVec3;

use super::control::{put_at_tick, set_tick};
use super::{Orientation, PoseUpdate};
use crate::dynamics::Loads;
use crate::space::frame::{Drive, Twist};
use crate::{FrameId, World};

/// What a ship is asked to do, in its own axes: the direction, and the steering.
pub type Helm = [DVec3; 2];

/// What a body is to those who choose which to simulate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    Ship,
    /// It lies in or on another body, or is in someone's hands.
    Cargo,
    Loose,
}

/// What is done to a body in one tick, besides flying it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort(Loads);

pub fn bodies(world: &World) -> impl Iterator<Item = (FrameId, BodyKind)> {
    let (bodies, frames) = (&world.state.bodies, &world.state.stage.frames);
    bodies.nodes.keys().map(move |&id| {
        let is_carried = frames[id].carry.is_some()
            || frames.lineage(id).skip(1).any(|carrier| frames[carrier].drive == Drive::Body);
        let kind = if is_carried { BodyKind::Cargo } else { BodyKind::Loose };
        (id, if bodies.is_ship(id) { BodyKind::Ship } else { kind })
    })
}

/// What its pilot, or else the game, asks of a ship.
pub fn helm_of(world: &World, ship: FrameId) -> Option<Helm> {
    world.state.bodies.is_ship(ship).then(|| world.read_dynamics().helm_of(ship))?
}

/// What characters and the game have done to a body for its next tick.
pub fn effort_on(world: &World, body: FrameId) -> Option<Effort> {
    Some(Effort(world.state.bodies.loads(body))).filter(|effort| effort.0 != Loads::default())
}

/// Makes `copy` the same as `world`, but with its scripted frames at `tick`, and with nothing else moving by itself.
pub fn copy_at(copy: &mut World, world: &World, tick: u64) {
    copy.return_to(&world.state);
    let state = &mut copy.state;
    state.characters.iter_mut().for_each(|(_, node)| node.own.remote = true);
    state.crates.iter_mut().for_each(|(_, node)| node.remote = true);
    state.seats.iter_mut().for_each(|(_, seat)| seat.occupant = None);
    state.chase = Default::default();
    state.is_shared = true;
    for id in state.stage.frames.nodes.ids() {
        state.bodies.set_remote(id, true);
    }
    set_tick(copy, tick);
}

/// Lets a copy simulate a body from this state on.
pub fn release_body(copy: &mut World, id: FrameId, from: &PoseUpdate) {
    let (bodies, frames) = (&mut copy.state.bodies, &mut copy.state.stage.frames);
    let Orientation::Free { rotation, spin, landed } = from.orientation else { return };
    if bodies.motion(id).is_none() || frames.nodes.get(from.frame).is_none() || frames.is_within(from.frame, id) {
        return;
    }
    bodies.release(id);
    bodies.set_motion(id, (Twist { linear: from.velocity, angular: spin }, landed));
    bodies.set_helm(id, from.helm);
    frames.relink(id, from.frame);
    frames[id].set_local_pose(Pose { position: from.position, rotation });
    frames[id].teleports = from.teleports;
    put_at_tick(copy, id);
}

/// Advances a copy's frames and bodies by a tick. A helm holds until it is set again.
pub fn step_bodies(copy: &mut World, helm: Option<(FrameId, Option<Helm>)>, efforts: &[(FrameId, Effort)]) {
    if let Some((ship, helm)) = helm {
        copy.state.bodies.set_helm(ship, helm);
    }
    for &(body, Effort(loads)) in efforts {
        // A sum that is out of range is left out, and the host's next word mends that.
        copy.state.bodies.add_loads(body, loads).ok();
    }
    copy.step_frames_and_bodies();
}
