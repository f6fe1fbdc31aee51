//! Bodies in moving frames.

use aboard::{Ends, Motion, Rotator, rotation};

use super::*;
use crate::support::*;

#[test]
fn a_box_on_a_turning_deck_does_not_creep() {
    for (mut world, deck) in still_and_turning() {
        let id = cube(&mut world, deck, [9.0, 0.6, 0.0], Body::new());
        play(&mut world, 1.5);
        let rest = world.frame(id).unwrap().local_pose();
        assert_at(rest.position, [9.0, 0.5, 0.0], MM);
        assert!(play(&mut world, 60.0).is_empty());
        assert_eq!((space(&world, id), world.frame(id).unwrap().local_pose()), (deck, rest));
    }
}

#[test]
fn a_stack_in_a_fast_distant_cabin_is_knocked_down_as_in_a_parked_one() {
    let tumble = |frame: Frame, flight: Body| {
        let mut world = weightless_world();
        let ship = shuttle(&mut world, frame, flight).frame;
        let small = || Solid::cuboid([0.5; 3]);
        let at = |position: [f64; 3]| Frame::new().on(ship).at(position);
        let mut cargo =
            [0.25, 0.75, 1.25, 1.75].map(|y| body(&mut world, at([y / 20.0, y, -2.0]), small(), Body::new())).to_vec();
        play(&mut world, 1.0);
        cargo.push(body(&mut world, at([0.1, 1.6, 0.0]), small(), Body::new().velocity([0.0, 1.0, -6.0])));
        record(&mut world, 4.0, |world| cargo.iter().map(|&id| pose_on(world, id, ship)).collect::<Vec<_>>()).concat()
    };
    let parked = tumble(Frame::new(), Body::new());
    let far = Frame::new().at([1e6, 0.0, 0.0]).rotated(Rotator::from_roll(70.0));
    let flying = tumble(far, Body::new().velocity([0.0, 180.0, 240.0]).spin([3.0, 10.0, 0.0]));
    assert!(parked[parked.len() - 2].position.y < 1.0, "the top box did not fall");
    for (parked, flying) in parked.into_iter().zip(flying) {
        assert_at(flying.position, parked.position, MM);
        assert!(rotation::angle_between(flying.rotation, parked.rotation) < 0.1);
    }
}

#[test]
fn cargo_leaves_and_enters_cabins_once_and_keeps_its_world_velocity() {
    let mut world = weightless_world();
    let first = shuttle(&mut world, Frame::new(), Body::new().velocity([300.0, 0.0, 0.0])).frame;
    let behind = Frame::new().at([0.0, 0.0, 20.0]).rotated(Rotator::from_yaw(180.0));
    let second = shuttle(&mut world, behind, Body::new().velocity([300.0, 0.0, -1.0])).frame;
    let id = cube(&mut world, first, [0.0, 1.5, 3.0], Body::new().gravity_scale(0.0).velocity([0.0, 0.0, 3.0]));
    let ticks = record(&mut world, 4.0, |world| (world.events().to_vec(), position(world, id), velocity(world, id)));
    for (tick, (_, at, moving)) in (1..).zip(&ticks) {
        assert_at(*moving, [300.0, 0.0, 3.0], 1e-6);
        assert_at(*at, DVec3::new(0.0, 1.5, 3.0) + DVec3::new(300.0, 0.0, 3.0) * f64::from(tick) / 60.0, 1e-6);
    }
    let events: Vec<_> = ticks.into_iter().flat_map(|tick| tick.0).collect();
    assert_eq!(changes(&events, id), [FrameId::WORLD, second]);
}

#[test]
fn a_box_that_lands_on_a_passing_deck_joins_it_once_and_skids_to_its_speed() {
    let (mut world, deck) = world_with_deck(Frame::new().moving(Motion::new().velocity([3.0, 0.0, 0.0])));
    let id = cube(&mut world, FrameId::WORLD, [0.0, 1.0, 0.0], Body::new().restitution(0.4));
    assert_eq!(changes(&play(&mut world, 4.0), id), [deck]);
    assert_at(velocity(&world, id), [3.0, 0.0, 0.0], 1e-9);
}

#[test]
fn a_fixed_wall_scrapes_a_box_off_a_moving_deck() {
    let mut world = World::default();
    block(&mut world, FrameId::WORLD, [100.0, 1.0, 100.0], [0.0, -2.5, 0.0]);
    block(&mut world, FrameId::WORLD, [1.0, 2.0, 10.0], [5.0, 1.1, 0.0]);
    let deck = world.add_frame(Frame::new().moving(Motion::new().velocity([2.0, 0.0, 0.0]))).unwrap();
    floor(&mut world, deck, 6.0);
    let id = cube(&mut world, deck, [0.0, 0.5, 0.0], Body::new());
    play(&mut world, 3.0);
    assert_at(position(&world, id), [4.0, 0.5, 0.0], 2.0 * MM);
    assert_eq!(changes(&play(&mut world, 4.0), id), [FrameId::WORLD]);
    assert_near(position(&world, id).y, -1.5, MM);
}

#[test]
fn a_lift_that_reverses_does_not_toss_its_load() {
    let lift = Motion::new().path([[0.0; 3], [3.0, 6.0, 0.0]], 8.0, Ends::Reverse);
    let (mut world, deck) = world_with_deck(Frame::new().moving(lift));
    let id = cube(&mut world, deck, [0.0, 0.5, 0.0], Body::new());
    for pose in record(&mut world, 5.0, |world| pose_on(world, id, deck)) {
        assert_at(pose.position, [0.0, 0.5, 0.0], MM);
    }
}

#[test]
fn an_interior_lets_through_its_share_of_the_acceleration() {
    let mut world = weightless_world();
    let tug = body(
        &mut world,
        Frame::new(),
        Solid::cuboid([1.0; 3]),
        Body::new().mass(1e3).ship(Ship::new([4e3; 3], [0.0; 3])),
    );
    world.add_volume(Volume::interior(Shape::sphere(50.0)).felt_acceleration(0.25).on(tug)).unwrap();
    let id = cube(&mut world, tug, [0.0, 5.0, 0.0], Body::new().mass(1.0));
    world.body_mut(tug).unwrap().fly([1.0, 0.0, 0.0], [0.0; 3]).unwrap();
    play(&mut world, 2.0);
    assert_at(pose_on(&world, id, tug).position, [-2.0, 5.0, 0.0], 0.04);
}

#[test]
fn a_rock_from_outside_is_stopped_by_cargo_and_passes_on_its_momentum() {
    let mut world = weightless_world();
    let hold = world.add_frame(Frame::new().moving(Motion::new().velocity([0.0, 0.0, 50.0]))).unwrap();
    world.add_volume(Volume::interior(Shape::sphere(0.6)).on(hold)).unwrap();
    let cargo = cube(&mut world, hold, [0.0; 3], Body::new().mass(30.0));
    let rock = cube(&mut world, FrameId::WORLD, [-4.0, 0.0, 0.0], Body::new().mass(10.0).velocity([4.0, 0.0, 50.0]));
    play(&mut world, 1.5);
    assert_at(velocity(&world, rock) * 10.0 + velocity(&world, cargo) * 30.0, [40.0, 0.0, 2_000.0], 0.01);
    assert!(velocity(&world, rock).x < velocity(&world, cargo).x);
}

#[test]
fn removing_a_ship_frees_its_cargo_and_those_on_that() {
    let mut world = weightless_world();
    let ship = shuttle(&mut world, Frame::new(), Body::new().velocity([0.0, 0.0, -40.0])).frame;
    let cargo = cube(&mut world, ship, [0.0, 0.5, 0.0], Body::new());
    let rider = person(&mut world, cargo, [0.0, 0.5, 0.0]);
    play(&mut world, 1.0);
    world.remove_frame(ship).unwrap();
    assert_eq!((world.bodies().count(), world.character(rider).unwrap().frame()), (1, cargo));
    assert_eq!(changes(&play(&mut world, 1.0), cargo), [FrameId::WORLD]);
    assert_at(position(&world, cargo), [0.0, 0.5, -80.0], 2.0 * MM);
}
