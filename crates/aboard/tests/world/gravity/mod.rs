//! Gravity fields, turning upright, and interiors.

mod fields;
mod grounds;
mod interiors;
mod turning;

use aboard::glam::DVec3;
use aboard::{
    CharacterId, Event, Field, FieldId, Frame, FrameId, Input, Motion, Rotator, Shape, Solid, Space, State, Volume,
};

use crate::support::*;
use crate::yard::Yard;

fn ahead() -> Input {
    Input::walk([0.0, 0.0, -1.0]).in_space(Space::Body)
}

fn degrees(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// Still, and tumbling at speed. The world has no gravity, and the frame carries all that is within 100 m.
fn in_space() -> [Yard; 2] {
    let tumbling = Motion::new().spin([20.0, 35.0, -10.0]).velocity([200.0, 0.0, -50.0]);
    [Frame::new(), Frame::new().at([1e5, 0.0, 3e4]).moving(tumbling)].map(|frame| {
        let mut yard = Yard::on(frame);
        yard.world.set_gravity([0.0; 3]).unwrap();
        yard.volume(Volume::interior(Shape::sphere(100.0)));
        yard
    })
}

impl Yard {
    fn field(&mut self, field: Field) -> FieldId {
        self.world.add_field(field.on(self.deck)).unwrap()
    }

    fn planet(&mut self, centre: [f64; 3], radius: f64) {
        self.solid(Solid::sphere(radius).at(centre));
        self.field(Field::point(9.81).at(centre).within(Shape::sphere(3.0 * radius)));
    }

    /// In the deck's axes.
    fn gravity_at(&self, point: [f64; 3]) -> DVec3 {
        let deck = self.world.frame(self.deck).unwrap().pose();
        deck.inverse_vector(self.world.gravity_at(deck.point(point)).unwrap())
    }

    /// The greatest turn of its whole body in a tick, in degrees.
    fn sharpest_turn(&mut self, who: CharacterId, seconds: f64) -> f64 {
        let turns = self.watch(seconds, |yard| yard.pose(who).rotation);
        turns.windows(2).map(|pair| pair[0].angle_between(pair[1]).to_degrees()).fold(0.0, f64::max)
    }
}
