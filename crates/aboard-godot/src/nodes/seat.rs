//! `AboardSeat`.

use aboard::{Object, Pose, Seat, SeatId};
use godot::prelude::*;

use super::{Edit, Kind, Thing, call};
use crate::editor::warnings;
use crate::error::Outcome;

/// A place to sit, with the sitter's feet at its origin. A character takes it with `input_interact`, and then flies the `AboardBody` that it is on.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AboardSeat {
    /// Metres from which it can be taken.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.5)]
    reach: f64,
    /// Whether the sitter's input flies the ship. Turn it off for a chair or a turret.
    #[export]
    #[init(val = true)]
    flies: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AboardSeat {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }
}

#[godot_api]
impl AboardSeat {
    /// The character in it, or null.
    #[func(gd_self)]
    fn get_sitter(this: Gd<Self>) -> Option<Gd<Node3D>> {
        call(&this, |stage, id| Ok(stage.world.seat(id)?.sitter().and_then(|it| stage.node_of(it))))
    }
}

impl Thing for AboardSeat {
    type Settings = (Pose, f64, bool);
    type Id = SeatId;
    const KIND: Kind = Kind::Fixture;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Seat(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Self::Settings> {
        Ok((edit.place.pose, self.reach, self.flies))
    }

    fn add(&self, _: &Self::Settings, edit: &mut Edit) -> Outcome<Option<SeatId>> {
        Ok(Some(edit.stage.world.add_seat(Seat::new().on(edit.frame))?))
    }

    fn update(
        &(pose, reach, flies): &Self::Settings,
        _: Option<&Self::Settings>,
        edit: &mut Edit,
        id: SeatId,
    ) -> Outcome {
        let mut seat = edit.stage.world.seat_mut(id)?;
        Ok(seat.set_local_pose(pose).and(seat.set_reach(reach)).and(seat.set_flies(flies))?)
    }
}
