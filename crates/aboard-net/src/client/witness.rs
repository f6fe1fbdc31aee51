//! Tells the host what the client has on its screen, for lag compensation: closely while its player acts, else seldom.

use aboard::replica::Intent;
use aboard::{Buttons, CharacterId, World};

use super::mirror::Mirror;
use crate::fault::append;
use crate::protocol::Up;
use crate::stream::Connection;
use crate::view::{Delay, View};

/// Seconds for which a player counts as acting after a message or a button, and between two reports otherwise.
const ACTING_SECONDS: f64 = 5.0;
const QUIET_SECONDS: f64 = 0.25;

#[derive(Default)]
pub(super) struct Witness {
    told: View,
    has_sent_message: bool,
    acts_until: u64,
    quiet_until: u64,
}

impl Witness {
    pub fn note_message(&mut self) {
        self.has_sent_message = true;
    }

    /// Before the world steps, of the tick that the player has seen.
    pub fn tell(&mut self, world: &World, own: CharacterId, seen: (&Mirror, &Connection), notes: &mut Vec<u8>) {
        let ((mirror, connection), tick) = (seen, world.tick());
        let uses_button = |intent: Intent| [intent.pressed, intent.input.buttons] != [Buttons::default(); 2];
        let acts = std::mem::take(&mut self.has_sent_message) || Intent::of(world, own).is_some_and(uses_button);
        if acts {
            self.acts_until = tick + (ACTING_SECONDS * world.tick_rate()) as u64;
            let glimpses = mirror.glimpses(world, own);
            if !glimpses.is_empty() {
                append(notes, &Up::Glimpses(glimpses));
            }
        } else if tick < self.quiet_until {
            return;
        }
        self.quiet_until = tick + (QUIET_SECONDS * world.tick_rate()) as u64;
        let delay = Delay::of(tick as f64 - connection.time());
        if std::mem::replace(&mut self.told.delay, delay) != delay {
            append(notes, &Up::Delay(delay));
        }
        let amendments = self.told.amendments_for(&mirror.exceptions(world, own, tick < self.acts_until));
        if !amendments.is_empty() {
            self.told.amend(&amendments);
            append(notes, &Up::Exceptions(amendments));
        }
    }
}
