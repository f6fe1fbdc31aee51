//! What one peer tells another about a moving thing.

use aboard_math::Pose;
use glam::{DQuat, DVec3};

use super::{Helm, helm_of};
use crate::character::{CharacterNode, Mode};
use crate::kinematic::{Place, Rider};
use crate::space::frame::{Drive, Moment, Twist};
use crate::space::zone::Location;
use crate::{CharacterId, CrateId, FrameId, Layers, SolidId, State, World};

/// Ups whose cosine is above this are the same: about a tenth of a degree.
pub const SAME_UP: f64 = 1.0 - 2e-6;

/// Something whose pose cannot be computed from the tick. They are placed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    /// A body, or a frame that the game moves.
    Frame(FrameId),
    Crate(CrateId),
    Character(CharacterId),
}

/// Which way something points, in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    Free {
        rotation: DQuat,
        /// Radians a second.
        spin: DVec3,
        landed: bool,
    },
    /// Directions are as the rider stores them, and `up` is none while it opposes gravity, so that nothing here changes
    /// for someone at rest on a tilting deck.
    Upright { heading: DVec3, gaze: DVec3, pitch: f64, up: Option<DVec3> },
}

/// A thing at one moment, all in the coordinates of `frame`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoseUpdate {
    pub frame: FrameId,
    pub teleports: u32,
    pub position: DVec3,
    pub velocity: DVec3,
    pub orientation: Orientation,
    pub state: State,
    pub crouched: bool,
    pub ground: Option<SolidId>,
    /// The bits of the id of the crate, seat or ladder that its state is about.
    pub link: u64,
    pub helm: Option<Helm>,
    /// It does not follow from the last: a newer one should have come by now, or it is of another time.
    pub is_out_of_step: bool,
}

/// Everything that has pose updates.
pub fn moving_things(world: &World) -> impl Iterator<Item = Thing> {
    let frames = world.state.stage.frames.nodes.ids().map(Thing::Frame).filter(|&frame| exists(world, frame));
    frames.chain(world.state.crates.ids().map(Thing::Crate)).chain(world.state.characters.ids().map(Thing::Character))
}

/// Whether it is one of the [`moving_things`].
pub fn exists(world: &World, thing: Thing) -> bool {
    let state = &world.state;
    match thing {
        Thing::Frame(id) => {
            state.stage.frames.nodes.get(id).is_some_and(|it| matches!(it.drive, Drive::Game | Drive::Body))
        }
        Thing::Crate(id) => state.crates.get(id).is_some(),
        Thing::Character(id) => state.characters.get(id).is_some(),
    }
}

/// The thing as it is drawn at the end of the last tick.
pub fn pose_update(world: &World, thing: Thing) -> Option<PoseUpdate> {
    Some(match thing {
        Thing::Frame(id) => {
            let node = world.state.stage.frames.nodes.get(id)?;
            let (Pose { position, rotation }, span) = (node.local.pose, node.relative_span);
            let (linear, angular) = (span.to.position - span.from.position, span.turn());
            let driven = Twist { linear: linear * world.tick_rate(), angular: angular * world.tick_rate() };
            let (Twist { linear, angular }, landed) = world.state.bodies.motion(id).unwrap_or((driven, false));
            PoseUpdate {
                frame: node.parent,
                teleports: node.teleports,
                position,
                velocity: linear,
                orientation: Orientation::Free { rotation, spin: angular, landed },
                state: State::Idle,
                crouched: false,
                ground: None,
                link: 0,
                helm: helm_of(world, id),
                is_out_of_step: false,
            }
        }
        Thing::Crate(id) => {
            let node = world.state.crates.get(id)?;
            rider_update(world, &node.rider, 0.0, node.layers, 0.0)
        }
        Thing::Character(id) => {
            let node @ CharacterNode { rider, own } = world.state.characters.get(id)?;
            let link = match &own.mode {
                Mode::Grab(grip) => grip.held.to_bits(),
                Mode::Pilot(seat) => seat.to_bits(),
                Mode::Climb(ladder) => ladder.to_bits(),
                _ => 0,
            };
            let state = match own.mode {
                _ if own.active_move().is_some() => State::Custom,
                Mode::Idle => State::Idle,
                Mode::Walk => State::Walk,
                _ => node.state(),
            };
            let seen = rider_update(world, rider, own.form().rise(), own.settings.layers, own.pitch[1]);
            PoseUpdate { state, crouched: own.crouched, link, ..seen }
        }
    })
}

fn rider_update(world: &World, rider: &Rider, rise: f64, layers: Layers, pitch: f64) -> PoseUpdate {
    let Place { position, up, heading, gaze } = rider.now;
    let upright = natural_up(world, rider.frame, position, rise, layers).is_some_and(|it| it.dot(up) > SAME_UP);
    PoseUpdate {
        frame: rider.frame,
        teleports: rider.teleports,
        position: position + rider.smoothing[1],
        velocity: rider.relative_velocity(),
        orientation: Orientation::Upright { heading, gaze, pitch, up: (!upright).then_some(up) },
        state: State::Idle,
        crouched: false,
        ground: rider.ground.map(|ground| ground.solid),
        link: 0,
        helm: None,
        is_out_of_step: false,
    }
}

/// The up of a rider here, judged from nothing but its position, so that both peers find the same.
pub(super) fn natural_up(world: &World, frame: FrameId, point: DVec3, rise: f64, layers: Layers) -> Option<DVec3> {
    let pull = |offset: DVec3| {
        world
            .scene()
            .gravity_at(&Location { frame, point: point + offset, moment: Moment::END, layers }, -offset, None)
            .up()
    };
    let at_feet = pull(DVec3::ZERO)?;
    if world.state.stage.fields.is_empty() { Some(at_feet) } else { pull(at_feet * rise) }
}
