//! One admitted client.

mod notes;

use std::ops::Range;

use aboard::replica::{self, Correction, Thing};
use aboard::{CharacterId, World};

use super::PlayerId;
use super::broadcaster::{Broadcaster, TickUpdate};
use super::driven::{Driven, Driver};
use super::helmsman::Helmsman;
use super::owned::Owned;
use super::rewind::Sight;
use super::transfer::WorldTransfer;
use crate::allowance::Allowance;
use crate::fault::append;
use crate::protocol::{Down, Hello, MESSAGES_TAKEN, Own, Welcome};
use crate::settings::Ticks;
use crate::smoothing::HandoverSmoother;
use crate::stream::{Channel, Connection, Limits};
use crate::view::View;
use crate::{Authority, Fault, HostSettings, Transport, sample};

/// The game's messages are refused while more than this waits for a player.
const MAX_WAITING_BYTES: usize = 4 << 20;

enum Role {
    Owned(Box<Owned>),
    Driven(Box<Driven>),
}

impl Role {
    fn new(character: CharacterId, world: &mut World, settings: &HostSettings) -> Self {
        replica::hand_over(world, character);
        match settings.authority {
            Authority::Owner => Self::Owned(Owned::new(character).into()),
            Authority::Server => Self::Driven(Driven::new(character, settings.root_motion).into()),
        }
    }

    /// The client will have the character as it is now.
    fn start(&mut self, world: &World) {
        match self {
            Self::Owned(owned) => owned.baseline(world),
            Self::Driven(driven) => driven.start_after(world.tick()),
        }
    }
}

pub(super) struct Player {
    id: PlayerId,
    pub hello: Hello,
    pub character: CharacterId,
    pub connection: Connection,
    role: Role,
    /// Until it has answered, its notes are about a character that it no longer has.
    unanswered_switches: u32,
    ticks: Ticks,
    /// Its timeline has begun, though the world may still be on its way.
    has_world: bool,
    transfer: Option<WorldTransfer>,
    /// Encoded notes for this player alone.
    notes: Vec<u8>,
    /// Which of the tick's parameter writes came from it.
    own_writes: Range<usize>,
    edits: Allowance,
    writes: Allowance,
    messages: Allowance,
    helmsman: Helmsman,
    view: View,
    /// The tick of its last message, if that was played in this step, or else the tick being played.
    acted_at: u64,
}

impl Player {
    pub fn new(
        (id, hello): (PlayerId, Hello),
        channel: Channel,
        character: CharacterId,
        world: &mut World,
        settings: &HostSettings,
    ) -> Self {
        let ticks = Ticks::of(world, settings.timeout);
        Self {
            id,
            hello,
            character,
            connection: Connection::new(channel, world.tick(), ticks.second),
            role: Role::new(character, world, settings),
            unanswered_switches: 0,
            ticks,
            has_world: false,
            transfer: None,
            notes: Vec::new(),
            own_writes: 0..0,
            edits: Allowance::new(settings.edit_rate),
            writes: Allowance::new(settings.write_rate),
            messages: Allowance::new(MESSAGES_TAKEN),
            helmsman: Helmsman::default(),
            view: View::default(),
            acted_at: world.tick(),
        }
    }

    pub fn tell(&mut self, note: &Down) {
        append(&mut self.notes, note);
    }

    pub fn is_backed_up(&self) -> bool {
        self.notes.len() + self.connection.channel.waiting_bytes() > MAX_WAITING_BYTES
    }

    /// A player acts on the tick before the one that it is about to step.
    pub fn sight(&self) -> Sight<'_> {
        Sight { character: self.character, tick: self.acted_at.saturating_sub(1), view: &self.view }
    }

    /// Returns the character that it had.
    pub fn switch_to(&mut self, world: &mut World, character: CharacterId, settings: &HostSettings) -> CharacterId {
        self.hand_back(world);
        self.role = Role::new(character, world, settings);
        self.helmsman = Helmsman::default();
        if let Some(state) = Correction::of(world, character).filter(|_| self.has_world) {
            self.role.start(world);
            self.unanswered_switches += 1;
            self.tell(&Down::Switch(character));
            self.tell(&Down::Correction { tick: world.tick(), state: state.into() });
            match &mut self.role {
                Role::Owned(owned) => owned.await_correction(),
                Role::Driven(driven) => driven.await_correction(),
            }
        }
        std::mem::replace(&mut self.character, character)
    }

    /// Ends its timeline, and gives what a guest needs.
    pub fn restart(mut self) -> (Channel, Hello) {
        if !self.has_world {
            return (self.connection.into_channel(), self.hello);
        }
        self.connection.write_notes(self.acted_at, self.notes);
        let mut channel = self.connection.into_channel();
        channel.restart();
        (channel, self.hello)
    }

    pub fn place_crate(&self, world: &mut World, handovers: &mut HandoverSmoother) -> Result<(), Fault> {
        let Role::Owned(owned) = &self.role else { return Ok(()) };
        owned.place_crate(world, handovers, &self.connection)
    }

    pub fn place_character(&mut self, world: &mut World, handovers: &mut HandoverSmoother) -> Result<(), Fault> {
        let Role::Owned(owned) = &mut self.role else { return Ok(()) };
        owned.place_character(world, handovers, &self.connection, &mut self.notes)
    }

    pub fn driven(&mut self) -> Option<Driver<'_>> {
        let (Role::Driven(driven), true) = (&mut self.role, self.has_world) else { return None };
        Some(Driver { driven, connection: &self.connection, notes: &mut self.notes, ticks: self.ticks })
    }

    pub fn end_tick(&mut self, world: &mut World) {
        if let Role::Owned(owned) = &mut self.role {
            owned.end_tick(world, &mut self.connection);
        }
    }

    pub fn publish(
        &mut self,
        transport: &mut dyn Transport,
        world: &World,
        (update, broadcaster): (&TickUpdate, &Broadcaster),
        settings: &HostSettings,
    ) -> Result<(), Fault> {
        [&mut self.edits, &mut self.writes, &mut self.messages].into_iter().for_each(|it| it.refill(world.tick_rate()));
        let mut notes = Vec::new();
        if self.has_world {
            let own = match &self.role {
                Role::Owned(owned) => owned.own(),
                Role::Driven(_) => Own { character: self.character, controlled: None },
            };
            notes = update.notes_for(own, std::mem::take(&mut self.own_writes));
        } else {
            self.welcome(world, settings);
        }
        self.send_world()?;
        notes.append(&mut self.notes);
        self.connection.write_notes(world.tick(), notes);
        let own = sample::key(Thing::Character(self.character));
        let is_alive = world.character(self.character).is_ok();
        let interval = |key| (key != own || !is_alive).then(|| broadcaster.interest().interval(own, key));
        self.connection.send(transport, world.tick(), broadcaster.tracks(), interval, self.ticks.timeout)
    }

    fn welcome(&mut self, world: &World, settings: &HostSettings) {
        self.role.start(world);
        let HostSettings { authority, root_motion, level, .. } = *settings;
        let welcome = Welcome { authority, root_motion, level, character: self.character, world: world.snapshot() };
        self.connection.start_at(world.tick());
        self.connection.channel.hold();
        (self.has_world, self.transfer) = (true, Some(WorldTransfer::pack(world, welcome)));
    }

    fn send_world(&mut self) -> Result<(), Fault> {
        let limit = Limits::FROM_HOST.message_bytes;
        match self.transfer.take().map(WorldTransfer::collect) {
            // There are no bytes for a world past the limits of a snapshot.
            Some(Ok(bytes)) if bytes.is_empty() || bytes.len() > limit => return Err(Fault::Oversized(limit)),
            Some(Ok(bytes)) => self.connection.channel.release(bytes),
            Some(Err(transfer)) => self.transfer = Some(transfer),
            None => {}
        }
        Ok(())
    }

    /// Gives all that it had back to the host's world.
    pub fn hand_back(&self, world: &mut World) {
        if let Role::Owned(owned) = &self.role {
            owned.hand_back(world);
        }
        replica::hand_back(world, Thing::Character(self.character));
    }
}
