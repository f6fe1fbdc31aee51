//! Adding, reading and removing seats.

use super::{CharacterMut, World};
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
