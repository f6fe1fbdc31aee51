//! Seats.

use aboard::SeatId;
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::{Change, Edit, Known, Part, Trouble, Whereabouts, placed};

/// A place where a character sits, at a press of [`interact`](crate::Controls::interact). Its `Transform` is the
/// sitter's feet, placed as a [`Solid`](crate::Solid) is.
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
        edit.site = edit.placement.without_scale().site();
        Ok(edit.world.add_seat(placed!(aboard::Seat::new(), edit).reach(self.reach.into()).flies(self.flies))?)
    }

    fn update(&self, change: Change<Self>, id: &mut SeatId, edit: &mut Edit) -> Result<(), Trouble> {
        edit.site = edit.placement.without_scale().site();
        edit.pass_to_frame(self, id, edit.world.seat(*id)?.frame())?;
        let placed = edit.place(|world, site| world.seat_mut(*id)?.set_local_pose(site.pose));
        let mut seat = edit.world.seat_mut(*id)?;
        let reach = change.set(self, |it| &it.reach, |&reach| seat.set_reach(reach.into()));
        Ok(placed.and(reach).and(seat.set_flies(self.flies))?)
    }

    fn read(world: &crate::AboardWorld, id: SeatId, _: Known<Self>) -> Option<(Self, Whereabouts)> {
        let seat = world.seat(id).ok()?;
        let part = Self { reach: seat.reach() as f32, flies: seat.flies() };
        Some((part, Whereabouts { frame: seat.frame(), pose: seat.local_pose(), scale: None }))
    }
}
