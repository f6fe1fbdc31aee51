//! Each kind of solid, and what a solid's surface can be.

use aboard::glam::DVec3;
use aboard::{Character, Frame, FrameId, Input, Layers, Rotator, Shape, Solid, World};

use super::{end, highest, path, toward, walk};
use crate::support::*;

const WORLD: FrameId = FrameId::WORLD;

#[test]
fn every_shape_is_stood_on_and_blocks() {
    let corners: Vec<_> = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -2.0 } else { 2.0 })).collect();
    let hull = Shape::hull(corners).unwrap();
    let aboard::Outline::Triangles { vertices, triangles } = hull.outline() else { panic!("a hull has triangles") };
    let mesh = |flip: bool| {
        Shape::mesh(vertices.to_vec(), triangles.iter().map(|&[a, b, c]| if flip { [a, c, b] } else { [a, b, c] }))
    };
    let solids = [
        Solid::cuboid([4.0; 3]),
        Solid::sphere(2.0),
        Solid::capsule(2.0, 9.0).rotated(Rotator::from_pitch(90.0)),
        Solid::cylinder(2.0, 4.0),
        Solid::cylinder(2.0, 4.0).rotated(Rotator::from_pitch(90.0)),
        Solid::sphere(1.0).scaled([2.0, -2.0, 5.0]),
        Solid::new(hull.clone()),
        Solid::new(mesh(false).unwrap()),
        Solid::new(mesh(true).unwrap()).scaled([-1.0, 1.0, 1.0]),
    ];
    for solid in solids {
        for (mut world, deck) in still_and_turning() {
            world.add_solid(solid.clone().on(deck).at([0.0, 1.0, 0.0])).unwrap();
            let (above, beside) =
                (person(&mut world, deck, [0.0, 3.3, 0.0]), person(&mut world, deck, [-4.0, 0.0, 0.0]));
            assert_at(end(&walk(&mut world, beside, deck, toward([1.0, 0.0, 0.0]), 0.6)), [-2.3, 0.0, 0.0], 0.1 * MM);
            assert_at(feet_in(&world, above, deck), [0.0, 3.0, 0.0], 0.1 * MM);
        }
    }
}

#[test]
fn a_height_field_is_walked_at_its_height() {
    let mut world = World::default();
    let heights = (0..21 * 11).map(|at| 0.25 * f64::from(at % 21) + 0.1 * f64::from(at / 21));
    world.add_solid(Solid::new(Shape::height_field(heights, 21, 2.0).unwrap())).unwrap();
    let who = person(&mut world, WORLD, [-10.0, 2.0, 0.0]);
    play(&mut world, 1.0);
    let lift = 0.3 * (DVec3::new(0.125, 1.0, 0.05).length() - 1.0);
    for feet in walk(&mut world, who, WORLD, toward([1.0, 0.0, 0.2]), 4.0) {
        assert_near(feet.y, 0.125 * (feet.x + 20.0) + 0.05 * (feet.z + 10.0) + lift, 1e-6);
    }
}

#[test]
fn layers_choose_what_blocks() {
    let (mut world, deck) = world_with_deck(Frame::new());
    world.add_solid(Solid::cuboid([1.0, 4.0, 8.0]).at([2.0, 2.0, 0.0]).layers(Layers(2))).unwrap();
    let ghost = world.add_character(Character::new().tuned(|it| it.mask = !Layers(2))).unwrap();
    assert!(end(&walk(&mut world, ghost, deck, toward([1.0, 0.0, 0.0]), 1.0)).x > 4.0);
    let other = person(&mut world, deck, [0.0; 3]);
    assert_near(end(&walk(&mut world, other, deck, toward([1.0, 0.0, 0.0]), 1.0)).x, 1.2, 1e-4);
}

#[test]
fn a_one_way_platform_is_walked_and_jumped_through_and_landed_on() {
    for (mut world, deck) in still_and_turning() {
        world.add_solid(Solid::cuboid([8.0, 0.2, 4.0]).on(deck).at([6.0, 0.9, 0.0]).one_way(true)).unwrap();
        let who = person(&mut world, deck, [0.0; 3]);
        assert!(end(&walk(&mut world, who, deck, toward([1.0, 0.0, 0.0]), 1.0)).x > 4.0);
        walk(&mut world, who, deck, Input::new(), 0.3);
        let jump = path(&mut world, who, deck, Input::new().jumping(true), 2.0);
        assert_near(highest(&jump), APEX, MM);
        assert_near(end(&jump).y, 1.0, 1e-6);
    }
}

#[test]
fn a_conveyor_carries_an_idle_rider_through_a_jump() {
    for (mut world, deck) in still_and_turning() {
        let belt = Solid::cuboid([4.0, 1.0, 60.0])
            .on(deck)
            .rotated(Rotator::from_yaw(-90.0))
            .surface_velocity([0.0, 0.0, -2.0]);
        world.add_solid(belt).unwrap();
        let who = person(&mut world, deck, [0.0, 0.5, 0.0]);
        assert_at(end(&walk(&mut world, who, deck, Input::new(), 1.0)), [2.0, 0.5, 0.0], 1e-6);
        assert_eq!(world.character(who).unwrap().velocity(), DVec3::ZERO);
        assert_at(end(&path(&mut world, who, deck, Input::new().jumping(true), 2.0)), [6.0, 0.5, 0.0], 1e-5);
    }
}

#[test]
fn ice_is_slow_to_stop_on() {
    let mut world = World::default();
    world.add_solid(Solid::cuboid([200.0, 1.0, 200.0]).at([0.0, -0.5, 0.0]).grip(0.05)).unwrap();
    let who = person(&mut world, WORLD, [0.0; 3]);
    let start = end(&walk(&mut world, who, WORLD, toward([1.0, 0.0, 0.0]), 4.0));
    assert_near(end(&walk(&mut world, who, WORLD, Input::new(), 4.0)).x - start.x, 0.2 / 0.05, 0.05);
}

#[test]
fn solids_come_and_go_in_play() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let who = person(&mut world, deck, [0.0; 3]);
    play(&mut world, 0.5);
    let riser = block(&mut world, deck, [6.0, 0.5, 6.0], [0.0, 0.25, 0.0]);
    assert_at(end(&path(&mut world, who, deck, Input::new(), 0.5)), [0.0, 0.5, 0.0], 1e-6);
    world.remove_solid(riser).unwrap();
    assert_at(end(&path(&mut world, who, deck, Input::new(), 1.0)), DVec3::ZERO, 1e-6);
}

#[test]
fn one_that_starts_buried_comes_out() {
    let mut world = World::default();
    for at in (0..125).map(|at| [at % 5 - 2, -(at / 5 % 5), at / 25 - 2].map(f64::from)) {
        block(&mut world, WORLD, [1.0; 3], at);
    }
    let (sunk, buried) = (person(&mut world, WORLD, [1.4, 0.3, 0.0]), person(&mut world, WORLD, [0.2, -2.0, 0.1]));
    assert!(play(&mut world, 1.0).iter().all(|event| !matches!(event, aboard::Event::Crushed { .. })));
    assert_at(feet_in(&world, sunk, WORLD), [1.4, 0.5, 0.0], 1e-6);
    assert_near(feet_in(&world, buried, WORLD).y, 0.5, 1e-6);
}

#[test]
fn a_long_fall_stops_on_one_triangle() {
    let mut world = World::default();
    world.set_gravity([0.0, -1000.0, 0.0]).unwrap();
    world
        .add_solid(Solid::new(
            Shape::mesh([[-2.0, 0.0, -2.0], [4.0, 0.0, -2.0], [-2.0, 0.0, 4.0]], [[0, 1, 2]]).unwrap(),
        ))
        .unwrap();
    let who = person(&mut world, WORLD, [0.0, 5000.0, 0.0]);
    assert_at(end(&path(&mut world, who, WORLD, Input::new(), 4.0)), DVec3::ZERO, 1e-6);
}
