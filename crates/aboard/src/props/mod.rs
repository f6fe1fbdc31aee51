//! What characters take hold of: crates and seats.

mod carry;
mod crates;
mod grip;
mod seat;

pub(crate) use self::carry::Handling;
pub use self::crates::Crate;
#[cfg(feature = "bodies")]
pub(crate) use self::crates::FRICTION;
pub(crate) use self::crates::{CrateCache, CrateNode, Crates};
pub use self::seat::Seat;
pub(crate) use self::seat::Seats;
use crate::character::{Characters, Mode};
use crate::kinematic::Buffers;
use crate::space::scene::SceneMut;
use crate::{CharacterId, Event, Release};

/// All that crates and seats read and change.
pub(crate) struct Props<'a> {
    pub scene: SceneMut<'a>,
    pub characters: &'a mut Characters,
    pub crates: &'a mut Crates,
    pub seats: &'a mut Seats,
    pub buffers: &'a mut Buffers,
    pub cache: &'a mut CrateCache,
    pub events: &'a mut Vec<Event>,
}

impl Props<'_> {
    /// Seats and grips have one taker each, so they are settled in order of id.
    pub fn act_on_buttons(&mut self) {
        if self.seats.is_empty() && self.crates.is_empty() {
            return;
        }
        for index in 0..self.characters.slot_count() as u32 {
            if let Some((id, _)) = self.characters.at_index(index).filter(|(_, node)| node.own.is_stepped()) {
                self.update_seat(id);
                self.update_grip(id);
            }
        }
    }

    pub fn check_grips(&mut self) {
        for index in 0..self.crates.slot_count() as u32 {
            let holder = self.crates.at_index(index).and_then(|(_, node)| node.holder);
            if let Some(holder) = holder.filter(|&holder| self.characters[holder].own.is_stepped()) {
                self.check_grip(holder);
            }
        }
    }

    /// Returns a character to a plain state, freeing its crate or seat, and tells nobody.
    pub fn vacate(&mut self, id: CharacterId) {
        let node = &mut self.characters[id];
        match &node.own.mode {
            Mode::Grab(grip) => self.crates[grip.held].holder = None,
            Mode::Pilot(seat) => {
                self.seats[*seat].occupant = None;
                // It stands up where it sat, at rest in the seat's frame.
                (node.rider.placed, node.own.mode) = (true, Mode::Idle);
                return;
            }
            Mode::Custom(_) | Mode::Climb(_) | Mode::Mantle(_) => {}
            _ => return,
        }
        (node.own.mode, node.rider.resting) = (node.plain_mode(), false);
    }

    /// The same at the game's request, with an event.
    pub fn interrupt(&mut self, character: CharacterId) {
        self.events.extend(match &self.characters[character].own.mode {
            Mode::Grab(grip) => Some(Event::Released { character, held: grip.held, reason: Release::Interrupted }),
            &Mode::Pilot(seat) => Some(Event::Unseated { character, seat }),
            _ => None,
        });
        self.vacate(character);
        self.characters[character].own.end_move();
    }
}
