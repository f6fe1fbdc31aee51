//! Who simulates what, and what the game has done between two ticks.

use std::mem::{Discriminant, discriminant};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Phase, Thing};
use crate::character::Mode;
use crate::space::frame::{Drive, Moment, OnCrush};
use crate::{CharacterId, CrateId, Event, FrameId, Object, ParameterWrite, SeatId, World};

impl Thing {
    pub fn object(self) -> Object {
        match self {
            Self::Frame(id) => id.into(),
            Self::Crate(id) => id.into(),
            Self::Character(id) => id.into(),
        }
    }

    pub fn phase(self) -> Phase {
        if let Self::Frame(_) = self { Phase::Frames } else { Phase::Riders }
    }
}

/// Steps the world, calling `place_remote` in each phase.
pub fn step(world: &mut World, place_remote: impl FnMut(&mut World, Phase)) {
    world.state.is_shared = true;
    world.step_with(place_remote);
}

/// Makes a host's snapshot into a client's world, where nothing but `own` moves by itself.
pub fn make_mirror(world: &mut World, own: CharacterId) {
    let state = &mut world.state;
    state.characters.iter_mut().for_each(|(id, node)| node.own.remote = id != own);
    state.characters.iter_mut().for_each(|(_, node)| node.own.manual = false);
    state.is_shared = true;
    state.set_mirror(true);
    state.crates.iter_mut().for_each(|(_, node)| node.remote = true);
    (state.pending_events, state.pending_writes, state.chase) = Default::default();
    for (id, node) in state.stage.frames.nodes.iter_mut() {
        // Only the host decides that a door gives way.
        node.on_crush = OnCrush::Continue;
        state.bodies.set_remote(id, true);
    }
}

/// For the world of one who has been a client: what it adds is no longer kept apart.
pub fn end_mirror(world: &mut World) {
    world.state.set_mirror(false);
}

/// Leaves a character to another peer, or to its input.
pub fn hand_over(world: &mut World, id: CharacterId) {
    if let Some(node) = world.state.characters.get_mut(id) {
        node.own.remote = true;
        world.state.is_shared = true;
    }
}

/// Lets this world simulate a thing again.
pub fn hand_back(world: &mut World, thing: Thing) {
    match thing {
        Thing::Frame(id) => drop(world.state.bodies.set_remote(id, false)),
        Thing::Crate(id) => world.state.crates.get_mut(id).into_iter().for_each(|node| node.remote = false),
        Thing::Character(id) => {
            if let Some(node) = world.state.characters.get_mut(id) {
                (node.own.remote, node.own.controls, node.rider.smoothing) = Default::default();
                world.props_between_ticks().interrupt(id);
            }
        }
    }
}

/// Goes straight to a later tick. Riders go along with their frames, and nothing between is hit.
pub fn set_tick(world: &mut World, tick: u64) {
    world.state.tick = tick;
    world.state.stage.tick = tick;
    let scripted = |id: &FrameId| matches!(world.state.stage.frames[*id].drive, Drive::Script(_));
    for id in world.state.stage.frames.nodes.ids().filter(scripted).collect::<Vec<_>>() {
        put_at_tick(world, id);
    }
}

/// Puts a frame at its pose for this tick, as if it had been there all along.
pub fn put_at_tick(world: &mut World, id: FrameId) {
    let (tick, stage) = (world.state.tick, &mut world.state.stage);
    let node = &mut stage.frames[id];
    if let Drive::Script(script) = &node.drive {
        node.set_local_pose(script.pose(tick, stage.tick_rate));
    }
    let teleports = node.teleports;
    stage.frames.walk(id, |frames, id| frames.derive(id));
    stage.frames.forget_motion(id, stage.tick_rate);
    stage.frames[id].teleports = teleports;
    world.scene_mut().note_all_changed();
}

/// In place of a step: the last tick's events and writes are not published twice.
pub fn stand_still(world: &mut World) {
    world.events.clear();
    world.writes.clear();
    world.move_errors.clear();
}

/// The writes that the next tick will publish.
pub fn pending_writes(world: &World) -> &[ParameterWrite] {
    &world.state.pending_writes
}

/// Adds to the last tick's events.
pub fn publish_events(world: &mut World, events: impl IntoIterator<Item = Event>) {
    world.events.extend(events);
}

/// Takes back those of the last tick's events that are `unwanted`.
pub fn withdraw_events(world: &mut World, mut unwanted: impl FnMut(&World, &Event) -> bool) {
    let mut events = std::mem::take(&mut world.events);
    events.retain(|event| !unwanted(world, event));
    world.events = events;
}

/// Something that only one character can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Taken {
    Crate(CrateId),
    Seat(SeatId),
}

impl Taken {
    /// Who has it, or none if it does not exist.
    fn taker(self, world: &World) -> Option<Option<CharacterId>> {
        match self {
            Self::Crate(id) => world.state.crates.get(id).map(|node| node.holder),
            Self::Seat(id) => world.state.seats.get(id).map(|seat| seat.occupant),
        }
    }

    /// Whether it is free, and within `slack` metres of the reach of someone at `position` in `frame`.
    pub fn is_open_to(self, world: &World, id: CharacterId, frame: FrameId, position: DVec3, slack: f64) -> bool {
        let (state, frames) = (&world.state, &world.state.stage.frames);
        let (Some(None), Some(node), Some(_)) = (self.taker(world), state.characters.get(id), frames.nodes.get(frame))
        else {
            return false;
        };
        let (its_frame, point, reach) = match self {
            Self::Crate(id) => {
                let held = &state.crates[id];
                (held.frame, DVec3::ZERO, held.size.length() / 2.0 + node.own.settings.grab_reach)
            }
            Self::Seat(id) => (state.seats[id].placement.frame, state.seats[id].pose(frames).position, 0.0),
        };
        let distance = frames.pose_in(its_frame, frame, Moment::END).point(point).distance(position);
        distance <= reach + node.own.form().reach() + slack
    }
}

/// The crate or seat that a character has.
pub fn taken_by(world: &World, id: CharacterId) -> Option<Taken> {
    match &world.state.characters.get(id)?.own.mode {
        Mode::Grab(grip) => Some(Taken::Crate(grip.held)),
        Mode::Pilot(seat) => Some(Taken::Seat(*seat)),
        _ => None,
    }
}

/// Gives a remote thing a crate or seat, unless a character that this world simulates has it.
pub(super) fn take(world: &mut World, id: CharacterId, wanted: Taken) {
    match wanted.taker(world) {
        Some(Some(rival)) if world.state.characters[rival].own.remote => world.props_between_ticks().vacate(rival),
        Some(None) => {}
        _ => return,
    }
    match wanted {
        Taken::Crate(held) => world.props().take_hold(id, held, Moment::END),
        Taken::Seat(seat) => {
            (world.state.seats[seat].occupant, world.state.characters[id].own.mode) = (Some(id), Mode::Pilot(seat))
        }
    }
}

/// The body that a character's input flies.
pub fn flown_by(world: &World, id: CharacterId) -> Option<FrameId> {
    let Taken::Seat(seat) = taken_by(world, id)? else { return None };
    let (seat, frames) = (&world.state.seats[seat], &world.state.stage.frames);
    frames.lineage(seat.placement.frame).find(|&id| seat.flies && frames[id].drive == Drive::Body)
}

/// Enough of a remote thing to tell later what the game did to it.
#[derive(Clone, Copy, Debug)]
pub struct Baseline {
    frame: FrameId,
    teleports: u32,
    mode: Discriminant<Mode>,
    velocity: DVec3,
    move_edits: u32,
}

/// What the host's game did to a character that a client simulates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostEdit {
    /// Teleported or seated it, or changed its state.
    Replaced,
    /// Changed its velocity by these metres a second, in the world's axes.
    Shoved(DVec3),
    /// Set its velocity to these.
    Launched(DVec3),
}

impl Baseline {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let node = world.state.characters.get(id)?;
        let (rider, mode) = (&node.rider, discriminant(&node.own.mode));
        let move_edits = node.own.extras.as_ref().map_or(0, |extras| extras.edits);
        Some(Self { frame: rider.frame, teleports: rider.teleports, mode, velocity: rider.velocity, move_edits })
    }

    /// Also spends the forces that the game has added.
    pub fn host_edit(self, world: &mut World, id: CharacterId) -> Option<HostEdit> {
        let (now, dt) = (Self::of(world, id)?, 1.0 / world.tick_rate());
        let controls = &mut world.state.characters[id].own.controls;
        let (mut shove, was_set) =
            (std::mem::take(&mut controls.push) * dt, std::mem::take(&mut controls.velocity_set));
        // The owner's velocity is not the one seen here, so the difference from that would add up in every tick.
        let kept = if was_set { DVec3::ZERO } else { self.velocity };
        if now.frame == self.frame {
            shove += world.state.stage.frames[now.frame].pose.vector(now.velocity - kept);
        }
        // An impulse ends a jump or a climb, which the owner's own impulse will do too.
        let fell = (was_set || shove != DVec3::ZERO) && now.mode == discriminant(&Mode::Fall);
        // The owner is set free too when it hears that its frame has gone, and from where it is by then.
        let was_set_free = world.state.stage.frames.nodes.get(self.frame).is_none();
        if now.teleports != self.teleports
            || now.move_edits != self.move_edits
            || (now.mode != self.mode && !fell && !was_set_free)
        {
            return Some(HostEdit::Replaced);
        }
        if was_set {
            Some(HostEdit::Launched(shove))
        } else {
            (shove != DVec3::ZERO).then_some(HostEdit::Shoved(shove))
        }
    }
}
