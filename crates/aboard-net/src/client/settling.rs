//! A world is stale by the time that it has been downloaded, so it catches up out of the game's sight.

use aboard::World;

use super::session::Session;
use crate::{ClientEvent, ClientSettings, Fault};

/// The first step that is up to date may have jumped there; the next one starts from the right place too.
const CALM_STEPS: u8 = 2;

pub(super) struct Settling {
    pub session: Session,
    pub world: World,
    /// For the game, once it has the world.
    pub events: Vec<ClientEvent>,
    welcomed_at: u64,
    /// Poses from before this tick were dropped during the download.
    first_heard: Option<u64>,
    last_heard: u64,
    calm_steps: u8,
}

impl Settling {
    pub fn new(session: Session, world: World) -> Self {
        let events = vec![ClientEvent::Joined { character: session.character, level: session.level }];
        Self { welcomed_at: world.tick(), session, world, events, first_heard: None, last_heard: 0, calm_steps: 0 }
    }

    /// Returns whether the world is fit to be drawn.
    pub fn step(&mut self, settings: &ClientSettings) -> Result<bool, Fault> {
        let connection = &mut self.session.connection;
        if connection.newest_tick() == self.welcomed_at || connection.peer_is_paused() {
            return Ok(connection.round_trip().is_some());
        }
        // A game that polls faster than the host ticks must not run ahead by that.
        let is_news = std::mem::replace(&mut self.last_heard, connection.newest_tick()) < connection.newest_tick();
        if !is_news || connection.lead().is_none() {
            return Ok(false);
        }
        let first_heard = *self.first_heard.get_or_insert(connection.newest_tick());
        let has_notes = connection.complete_tick() >= first_heard;
        connection.skip_to(first_heard.min(connection.complete_tick()));
        self.session.stop_smoothing(&mut self.world);
        self.session.step(&mut self.world, &settings.clone().follows_clock(true), &mut self.events)?;
        self.calm_steps += u8::from(has_notes && self.session.clock.is_set());
        Ok(self.calm_steps >= CALM_STEPS)
    }
}
