//! Owner authority: the client says where its character is, and the host confirms what it takes.

use aboard::replica::{self, Baseline, Correction, Effects, HostEdit, PoseUpdate, Press, Taken, Thing};
use aboard::{CharacterId, Event, State, World};

use crate::fault::append;
use crate::protocol::{Down, Own, Up, held_by, mover};
use crate::smoothing::HandoverSmoother;
use crate::stream::Connection;
use crate::{Fault, sample};

/// Metres by which a crate or seat may seem out of reach, since the client saw it a round trip earlier.
const REACH_SLACK: f64 = 3.0;
/// More than one move can cause in the ticks that are ever played at once. The rest are dropped.
const MAX_EVENTS: usize = 64;
/// Metres a second: far more than two things at the limit of speed, on frames that move too.
const MAX_CLOSING_SPEED: f64 = 1e3 * sample::MAX_SPEED;

pub(super) struct Owned {
    character: CharacterId,
    /// The crate that the client simulates besides.
    controlled: Option<Thing>,
    /// What it had as the tick began.
    had: Option<Taken>,
    /// The claim last denied, and the tick at which to look at it again.
    denied: Option<(Taken, u64)>,
    baseline: Option<Baseline>,
    press: Option<Press>,
    /// Its samples say nothing while a correction is on its way, nor if they are from before it arrived.
    corrections_unanswered: u32,
    trusted_from: u64,
    events: Vec<Event>,
}

impl Owned {
    pub fn new(character: CharacterId) -> Self {
        let (controlled, had, denied, baseline, press, events) = Default::default();
        Self { character, controlled, had, denied, baseline, press, corrections_unanswered: 0, trusted_from: 0, events }
    }

    pub fn await_correction(&mut self) {
        self.corrections_unanswered += 1;
    }

    pub fn own(&self) -> Own {
        Own { character: self.character, controlled: self.controlled }
    }

    pub fn baseline(&mut self, world: &World) {
        self.baseline = Baseline::of(world, self.character);
    }

    /// Passes on what the host's game did to the character. Returns the tick up to which notes are due.
    pub fn begin_tick(&mut self, world: &mut World, connection: &mut Connection, notes: &mut Vec<u8>) -> u64 {
        // Taken first, since a correction would hand them over as well.
        let effects = Effects::take(world, self.character);
        match self.baseline.and_then(|baseline| baseline.host_edit(world, self.character)) {
            Some(HostEdit::Shoved(change)) => append(notes, &Down::Shove(change)),
            Some(HostEdit::Launched(velocity)) => append(notes, &Down::Launch(velocity)),
            Some(HostEdit::Replaced) => {
                if let Some(state) = Correction::of(world, self.character) {
                    append(notes, &Down::Correction { tick: world.tick(), state: state.into() });
                    self.await_correction();
                }
            }
            None => {}
        }
        if let Some(effects) = effects {
            append(notes, &Down::Effects(effects));
        }
        self.had = replica::taken_by(world, self.character);
        self.update_controlled(world);
        connection.advance(world.tick() + 1, 0);
        connection.time() as u64
    }

    pub fn hear(&mut self, world: &mut World, tick: u64, note: Up) -> Result<(), Fault> {
        match note {
            Up::Corrected => {
                (self.corrections_unanswered, self.trusted_from) = (self.corrections_unanswered.saturating_sub(1), tick)
            }
            Up::Moves(status) if self.corrections_unanswered > 0 => drop(status),
            Up::Moves(status) => status.show(world, self.character).map_err(Fault::malformed)?,
            Up::Press(press) => self.press = press.check().map(|()| Some(*press)).map_err(Fault::malformed)?,
            Up::Event(Event::Landed { speed, .. }) if !(0.0..=MAX_CLOSING_SPEED).contains(&speed) => {
                return Err(Fault::malformed("a speed is out of range"));
            }
            Up::Event(event) if self.own().includes(mover(&event)) => {
                self.events.extend((self.events.len() < MAX_EVENTS).then_some(event));
            }
            // It went ahead with a crate that it has not got.
            Up::Event(event) if matches!(mover(&event), Some(Thing::Crate(_))) => {}
            Up::Command(command) => replica::work_hands(world, self.character, &command.intent()),
            _ => return Err(Fault::malformed("a note is about another's character, or is for server authority")),
        }
        Ok(())
    }

    fn pose_update(&self, world: &World, connection: &Connection, thing: Thing) -> Result<Option<PoseUpdate>, Fault> {
        let played = sample::play(&connection.tracks, thing, connection.time(), world.tick_rate())?;
        Ok(played.filter(|it| self.corrections_unanswered == 0 && it.tick >= self.trusted_from).map(|it| it.seen))
    }

    pub fn place_crate(
        &self,
        world: &mut World,
        handovers: &mut HandoverSmoother,
        connection: &Connection,
    ) -> Result<(), Fault> {
        let Some(thing) = self.controlled else { return Ok(()) };
        handovers.place(world, thing, self.pose_update(world, connection, thing)?.as_ref());
        Ok(())
    }

    pub fn place_character(
        &mut self,
        world: &mut World,
        handovers: &mut HandoverSmoother,
        connection: &Connection,
        notes: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let thing = Thing::Character(self.character);
        let seen = self.pose_update(world, connection, thing)?;
        let confirmed =
            seen.map(
                |seen| if self.confirm(world, &seen, notes) { seen } else { PoseUpdate { state: State::Idle, ..seen } },
            );
        handovers.place(world, thing, confirmed.as_ref());
        self.update_controlled(world);
        Ok(())
    }

    /// Whether it may have the crate or seat that it claims. Players are asked in order, which settles a tie.
    fn confirm(&mut self, world: &World, seen: &PoseUpdate, notes: &mut Vec<u8>) -> bool {
        let claim = seen.taken().filter(|&claim| Some(claim) != replica::taken_by(world, self.character));
        self.denied = self.denied.filter(|&(denied, until)| Some(denied) == claim && world.tick() < until);
        let Some(claim) = claim else { return true };
        if self.denied.is_none() && !claim.is_open_to(world, self.character, seen.frame, seen.position, REACH_SLACK) {
            append(notes, &Down::Denied(claim));
            self.denied = Some((claim, world.tick() + 2 * world.tick_rate() as u64));
        }
        self.denied.is_none()
    }

    fn update_controlled(&mut self, world: &mut World) {
        let controlled = held_by(world, self.character);
        if let Some(old) = std::mem::replace(&mut self.controlled, controlled).filter(|&old| Some(old) != controlled) {
            replica::hand_back(world, old);
        }
    }

    /// Publishes the client's events, but not those about a crate or seat that it never had.
    pub fn end_tick(&mut self, world: &mut World, connection: &mut Connection) {
        let (had, has) = (self.had, replica::taken_by(world, self.character));
        let confirmed = self.events.drain(..).filter(|event| match *event {
            Event::Grabbed { held, .. } => has == Some(Taken::Crate(held)),
            Event::Seated { seat, .. } => has == Some(Taken::Seat(seat)),
            Event::Released { held, .. } => had == Some(Taken::Crate(held)),
            Event::Unseated { seat, .. } => had == Some(Taken::Seat(seat)),
            _ => true,
        });
        let first_event = world.events().len();
        replica::publish_events(world, confirmed);
        replica::press_on_bodies(world, self.character, self.press.take(), first_event);
        self.baseline(world);
        connection
            .tracks
            .forget_stale(connection.time() as u64, |key| self.own().things().any(|it| sample::key(it) == key));
    }

    pub fn hand_back(&self, world: &mut World) {
        self.controlled.into_iter().for_each(|thing| replica::hand_back(world, thing));
    }
}
