//! Seats.

use aboard::SeatId;
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::{Edit, Part, Site, Trouble, placed};

/// A place where a character sits, at a press of [`interact`](crate::Controls::interact). Its `Transform` is the
/// sitter's feet, placed as a [`Solid`](crate::Solid) is. Changing it makes the sitter get up.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Seat {
    /// Metres from a character's feet within which it can be taken; 1.5 by default.
    pub reach: f32,
    /// Whether the sitter's [`Controls`](crate::Controls) fly the [`Body`](crate::Body) that carries it; true by default.
    pub flies: bool,
}

impl Default for Seat {
    fn default() -> Self {
        Self { reach: 1.5, flies: true }
    }
}

impl Seat {
    /// A pilot's seat.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(reach: f32, flies: bool);
}

impl Part for Seat {
    type Id = SeatId;

    fn add(&self, edit: &mut Edit) -> Result<SeatId, Trouble> {
        Ok(edit.world.add_seat(placed!(aboard::Seat::new(), edit).reach(self.reach.into()).flies(self.flies))?)
    }

    fn read(world: &aboard::World, id: SeatId, _: Option<&Self>) -> Option<(Self, Site)> {
        let seat = world.seat(id).ok()?;
        let part = Self { reach: seat.reach() as f32, flies: seat.flies() };
        Some((part, Site::baked(world, seat.frame(), seat.local_pose(), None)?))
    }
}
