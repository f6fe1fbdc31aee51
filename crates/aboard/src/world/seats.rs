//! Adding, reading, changing and removing seats.

use super::characters::Call;
use super::{CharacterMut, World};
use crate::character::CharacterNode;
use crate::space::frame::Frames;
use crate::{CharacterId, Error, Event, FrameId, Pose, Seat, SeatId};

/// A seat, for reading and drawing. From [`World::seat`].
#[derive(Clone, Copy)]
pub struct SeatRef<'a> {
    frames: &'a Frames,
    id: SeatId,
    seat: &'a Seat,
}

impl SeatRef<'_> {
    /// Its handle.
    pub fn id(self) -> SeatId {
        self.id
    }

    /// The frame that it is on.
    pub fn frame(self) -> FrameId {
        self.seat.placement.frame
    }

    /// Its pose in that frame, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.seat.pose(self.frames)
    }

    /// Who sits in it.
    pub fn sitter(self) -> Option<CharacterId> {
        self.seat.occupant
    }

    /// Its [reach](Seat::reach), in metres.
    pub fn reach(self) -> f64 {
        self.seat.reach
    }

    /// Whether its sitter [flies](Seat::flies) the ship.
    pub fn flies(self) -> bool {
        self.seat.flies
    }
}

impl CharacterMut<'_> {
    /// Seats it from wherever it is. Whoever sat there gets up.
    ///
    /// # Errors
    /// [`Error::Stale`] for the seat.
    pub fn sit(&mut self, seat: SeatId) -> Result<(), Error> {
        let mut props = self.world.props_between_ticks();
        let occupant = props.seats.find(seat)?.occupant;
        if occupant != Some(self.id) {
            occupant.into_iter().chain([self.id]).for_each(|id| props.interrupt(id));
            props.seat_character(self.id, seat);
            props.events.push(Event::Seated { character: self.id, seat });
            self.world.teleport_own_frame(self.id);
        }
        self.record(Call::Sit(seat));
        Ok(())
    }
}

impl World {
    /// Adds a seat.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn add_seat(&mut self, seat: Seat) -> Result<SeatId, Error> {
        self.state.stage.frames.check_rideable(seat.placement.frame)?;
        let id = self.state.seats.insert(Seat { occupant: None, ..seat.checked()? });
        self.state.stage.record_thing(id);
        Ok(id)
    }

    /// Removes a seat. Whoever sat there gets up.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_seat(&mut self, id: SeatId) -> Result<(), Error> {
        if let Some(occupant) = self.state.seats.find(id)?.occupant {
            self.props_between_ticks().interrupt(occupant);
        }
        self.state.stage.record_thing(id);
        self.state.seats.remove(id).map(drop)
    }

    /// A seat, for reading and drawing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn seat(&self, id: SeatId) -> Result<SeatRef<'_>, Error> {
        Ok(SeatRef { frames: &self.state.stage.frames, id, seat: self.state.seats.find(id)? })
    }

    /// Every seat, in order of id.
    pub fn seats(&self) -> impl Iterator<Item = SeatRef<'_>> {
        self.state.seats.iter().map(|(id, seat)| SeatRef { frames: &self.state.stage.frames, id, seat })
    }
}

/// A seat, for changing. From [`World::seat_mut`]. It keeps its handle and its sitter.
///
/// # Errors
/// A value that is not finite or in range is [`Error::Invalid`], which names it.
#[derive(Debug)]
pub struct SeatMut<'a> {
    world: &'a mut World,
    id: SeatId,
}

impl World {
    /// A seat, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn seat_mut(&mut self, id: SeatId) -> Result<SeatMut<'_>, Error> {
        self.state.seats.find(id)?;
        Ok(SeatMut { world: self, id })
    }

    /// Changes a seat that is known to exist. It stays on its frame.
    pub(crate) fn edit_seat(&mut self, id: SeatId, change: impl FnOnce(&mut Seat)) -> Result<(), Error> {
        let old = self.state.seats[id].clone();
        let mut new = old.clone();
        change(&mut new);
        let new = Seat { occupant: old.occupant, ..new.on(old.placement.frame).checked()? };
        if new == old {
            return Ok(());
        }
        let [from, to] = [&old, &new].map(|seat| seat.pose(&self.state.stage.frames));
        self.state.seats[id] = new;
        self.state.stage.record_thing(id);
        if let Some(sitter) = old.occupant.filter(|_| from != to) {
            let CharacterNode { rider, .. } = &mut self.state.characters[sitter];
            rider.carry_by(to * from.inverse());
            self.teleport_own_frame(sitter);
        }
        Ok(())
    }
}

impl SeatMut<'_> {
    /// Puts it at a pose in its frame, in metres before the frame's scale. Its sitter goes along.
    pub fn set_local_pose(&mut self, pose: Pose) -> Result<(), Error> {
        self.world.edit_seat(self.id, |seat| seat.placement.pose = pose)
    }

    /// Sets its [reach](Seat::reach), in metres.
    pub fn set_reach(&mut self, reach: f64) -> Result<(), Error> {
        self.world.edit_seat(self.id, |seat| seat.reach = reach)
    }

    /// Sets whether its sitter [flies](Seat::flies) the ship.
    pub fn set_flies(&mut self, flies: bool) -> Result<(), Error> {
        self.world.edit_seat(self.id, |seat| seat.flies = flies)
    }
}
