//! Tells the host what the client has on its screen, for lag compensation: closely while its player acts, else seldom.

use aboard::replica::Intent;
use aboard::{Buttons, CharacterId, World};

use super::mirror::Mirror;
use crate::fault::append;
use crate::protocol::Up;
use crate::stream::Connection;
use crate::view::{Delay, View};

/// Seconds for which a player counts as acting after a message or a button, and between two lists of exceptions.
const ACTING_SECONDS: f64 = 5.0;
const LIST_SECONDS: f64 = 0.25;

#[derive(Default)]
pub(super) struct Witness {
    told: View,
    has_sent_message: bool,
    acts_until: u64,
    next_list: u64,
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
        let is_list_due = tick >= self.next_list || (acts && tick >= self.acts_until);
        if acts {
            self.acts_until = tick + (ACTING_SECONDS * world.tick_rate()) as u64;
        }
        let delay = Delay::of(tick as f64 - connection.time());
        if (acts || is_list_due) && std::mem::replace(&mut self.told.delay, delay) != delay {
            append(notes, &Up::Delay(delay));
        }
        if is_list_due {
            self.next_list = tick + (LIST_SECONDS * world.tick_rate()) as u64;
            let exceptions = mirror.exceptions(world, own, tick < self.acts_until);
            if exceptions != self.told.exceptions {
                append(notes, &Up::Exceptions(exceptions.clone()));
                self.told.exceptions = exceptions;
            }
        }
    }
}
