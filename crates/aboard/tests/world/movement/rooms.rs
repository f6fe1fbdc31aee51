//! Random input in random closed rooms that move.

use aboard::glam::DVec3;
use aboard::{
    Character, CharacterId, Field, Frame, FrameId, Input, Motion, Pose, Shape, Solid, Volume, World, rotation,
};
use proptest::prelude::*;

use crate::support::*;

const HALF: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Room {
    velocity: DVec3,
    spin: DVec3,
    own_gravity: bool,
    interior: bool,
    /// Kind, place, turn and size.
    clutter: Vec<(u8, DVec3, DVec3, DVec3)>,
    carry_time: f64,
    tick_rate: f64,
}

/// A direction, the buttons as bits, and the ticks to hold them for.
pub type Press = (DVec3, u8, u8);

fn vector(limit: f64) -> impl Strategy<Value = DVec3> {
    [-limit..limit, -limit..limit, -limit..limit].prop_map(DVec3::from_array)
}

pub fn rooms() -> impl Strategy<Value = Room> {
    let size = [0.2..2.5, 0.2..2.5, 0.2..2.5].prop_map(DVec3::from_array);
    let clutter = prop::collection::vec((0..6_u8, vector(HALF), vector(180.0), size), 0..14);
    let spin = prop_oneof![vector(60.0), (-200.0..200.0).prop_map(|yaw| DVec3::Y * yaw)];
    let choices =
        (any::<bool>(), any::<bool>(), prop_oneof![Just(0.0), Just(1.5)], prop_oneof![Just(30.0), Just(60.0)]);
    (vector(100.0), spin, clutter, choices).prop_map(
        |(velocity, spin, clutter, (own_gravity, interior, carry_time, tick_rate))| Room {
            velocity,
            spin,
            own_gravity,
            interior,
            clutter,
            carry_time,
            tick_rate,
        },
    )
}

pub fn presses() -> impl Strategy<Value = Vec<Press>> {
    prop::collection::vec((vector(1.5), any::<u8>(), 1..40_u8), 20)
}

pub fn input((direction, buttons, _): Press) -> Input {
    Input::walk(direction).jumping(buttons & 1 != 0).sprinting(buttons & 2 != 0).crouching(buttons & 12 == 0)
}

impl Room {
    /// Whether its floor tips over under gravity.
    pub fn tips(&self) -> bool {
        !self.own_gravity && self.spin.with_y(0.0) != DVec3::ZERO
    }

    pub fn build(&self, people: u8) -> (World, FrameId, Vec<CharacterId>) {
        let mut world = World::default();
        world.set_tick_rate(self.tick_rate).unwrap();
        let room = world.add_frame(Frame::new().moving(Motion::new().velocity(self.velocity).spin(self.spin))).unwrap();
        for side in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let size = DVec3::splat(2.0 * HALF + 0.2) - side.abs() * (2.0 * HALF + 0.1);
            world.add_solid(Solid::cuboid(size).on(room).at(side * (HALF + 0.05))).unwrap();
        }
        // The middle is left free to start in.
        for &(kind, place, turn, size) in self.clutter.iter().filter(|it| it.1.length() > 1.6 + it.3.length() / 2.0) {
            let corners = [
                size,
                size * DVec3::new(-1.0, -1.0, 1.0),
                size * DVec3::new(1.0, -1.0, -1.0),
                size * DVec3::new(-1.0, 1.0, -1.0),
            ];
            let shape = match kind {
                0 => Shape::sphere(size.x / 2.0),
                1 => Shape::capsule(size.x / 4.0, size.x),
                2 => Shape::cylinder(size.x / 2.0, size.y),
                3 => Shape::hull(corners.map(|corner| corner / 2.0)).unwrap(),
                4 => Shape::mesh(corners.map(|corner| corner / 2.0), [[0, 1, 2], [1, 2, 3]]).unwrap(),
                _ => Shape::cuboid(size),
            };
            world.add_solid(Solid::new(shape).on(room).at(place).rotated(rotation::from_turn(turn))).unwrap();
        }
        if self.own_gravity {
            world.add_field(Field::direction([0.0, -9.81, 0.0]).on(room)).unwrap();
        }
        if self.interior {
            world.add_volume(Volume::interior(Shape::cuboid([2.0 * HALF; 3])).on(room)).unwrap();
        }
        let person = |index| {
            Character::new()
                .on(room)
                .at([0.01 * f64::from(index), -0.9, 0.0])
                .tuned(|it| it.carry_time = self.carry_time)
        };
        let people = (0..people).map(|index| world.add_character(person(index)).unwrap()).collect();
        (world, room, people)
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nobody_gets_out_or_into_a_solid(room in rooms(), presses in presses()) {
        let (mut world, room, people) = room.build(2);
        for (index, &press) in presses.iter().enumerate() {
            world.set_input(people[index % 2], input(press)).unwrap();
            for _ in 0..press.2 {
                world.step();
                for character in world.characters() {
                    let (feet, height) = (character.pose(), character.height());
                    let centre = Pose { position: feet.point(DVec3::Y * height / 2.0), ..feet };
                    let inside = world.frame(room).unwrap().pose().inverse_point(centre.position);
                    prop_assert!(feet.is_finite() && inside.abs().max_element() < HALF, "at {inside} in tick {}", world.tick());
                    let hits = world.query().solids_only().overlap(&Shape::capsule(0.3, height), centre).unwrap();
                    prop_assert!(hits.iter().all(|hit| hit.distance > -MM), "{hits:?} in tick {}", world.tick());
                    prop_assert!(!character.is_crushed(), "crushed in tick {}", world.tick());
                }
            }
        }
    }
}
