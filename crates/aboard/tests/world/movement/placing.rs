//! Finding room, and sitting down and getting up beside walls.

use aboard::{Frame, Seat, Shape, State};

use super::*;
use crate::support::*;

/// Where it is a second after getting up from a seat at that height, in a cabin of thin walls.
fn get_up(frame: Frame, seat: f64, headroom: f64) -> (DVec3, State) {
    let mut world = World::default();
    let cabin = world.add_frame(frame).unwrap();
    [-0.025, headroom + 0.025]
        .into_iter()
        .for_each(|y| _ = block(&mut world, cabin, [40.0, 0.05, 40.0], [0.0, y, 0.0]));
    let (seat, who) =
        (world.add_seat(Seat::new().on(cabin).at([0.0, seat, 0.0])).unwrap(), person(&mut world, cabin, [0.0; 3]));
    world.character_mut(who).unwrap().sit(seat).unwrap();
    play(&mut world, 0.1);
    let feet = end(&path(&mut world, who, cabin, Input::new().interacting(true), 1.0));
    (feet, world.character(who).unwrap().state())
}

#[test]
fn getting_up_stays_in_the_cabin_and_crouches_if_it_must() {
    for (seat, headroom, state) in
        [(0.3, 1.2, State::Crouch), (0.3, 1.9, State::Idle), (-0.5, 1.9, State::Idle), (-0.6, 1.1, State::Crouch)]
    {
        for frame in still_and_turning_frames() {
            let (feet, found) = get_up(frame, seat, headroom);
            assert_at(feet, [0.0; 3], MM);
            assert_eq!(found, state, "from {seat} m under {headroom}");
        }
    }
}

#[test]
fn with_no_room_at_all_it_stays_seated() {
    for seat in [0.0, -0.5] {
        assert_eq!(get_up(Frame::new(), seat, 0.8), (DVec3::Y * seat, State::Pilot));
    }
}

#[test]
fn one_who_is_buried_in_a_large_box_does_not_come_out_under_its_floor() {
    for size in [2.0, 4.0, 10.0] {
        let mut world = World::default();
        block(&mut world, FrameId::WORLD, [40.0, 0.2, 40.0], [0.0, -0.1, 0.0]);
        block(&mut world, FrameId::WORLD, [size; 3], [0.0, size / 2.0, 0.0]);
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        assert!(path(&mut world, who, FrameId::WORLD, Input::new(), 1.0).iter().all(|feet| feet.y > -MM), "{size} m");
        assert!(!world.character(who).unwrap().is_crushed());
    }
}

#[test]
fn one_who_is_put_inside_a_closed_mesh_comes_out() {
    let mut world = World::default();
    floor(&mut world, FrameId::WORLD, 40.0);
    let pillar = Shape::hull(
        (0..8)
            .map(|it| [it & 1, it >> 1 & 1, it >> 2].map(f64::from))
            .map(|[x, y, z]| [0.4 * x - 0.2, 9.0 * y, 9.0 * z - 4.5]),
    )
    .unwrap();
    let aboard::Outline::Triangles { vertices, triangles } = pillar.outline() else { panic!() };
    world.add_solid(Solid::new(Shape::mesh(vertices.iter().copied(), triangles.iter().copied()).unwrap())).unwrap();
    let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
    assert!(end(&path(&mut world, who, FrameId::WORLD, Input::new(), 1.0)).x.abs() > 0.5 - MM);
}

#[test]
fn a_seat_is_taken_over_a_rail_and_in_its_chair_but_not_through_a_wall() {
    for (size, centre, sits) in [
        ([0.1, 0.6, 9.0], [0.5, 0.3, 0.0], true),
        ([0.6, 1.0, 0.6], [1.1, 0.5, 0.0], true),
        ([0.02, 3.0, 9.0], [0.9, 1.5, 0.0], false),
    ] {
        for (mut world, deck) in still_and_turning() {
            block(&mut world, deck, size, centre);
            world.add_seat(Seat::new().on(deck).at([1.1, 0.0, 0.0])).unwrap();
            let who = person(&mut world, deck, [0.0; 3]);
            path(&mut world, who, deck, Input::new().interacting(true), 0.1);
            assert_eq!(world.character(who).unwrap().seat().is_some(), sits, "{size:?}");
        }
    }
}

#[test]
fn one_at_rest_falls_however_far_its_only_floor_is_moved() {
    for offset in [[20.0, 0.0, 0.0], [0.0, 3.2, 0.0], [0.0, 50.0, 0.0], [0.0, 0.0, -6.0]] {
        let mut world = aboard::World::new();
        let floor = crate::support::floor(&mut world, aboard::FrameId::WORLD, 4.0);
        let id = world.add_character(aboard::Character::new()).unwrap();
        (0..30).for_each(|_| world.step());
        world.solid_mut(floor).unwrap().set_local_pose(aboard::Pose::at(offset)).unwrap();
        (0..60).for_each(|_| world.step());
        assert!(world.character(id).unwrap().pose().position.y < -4.0, "it hangs after a move by {offset:?}");
    }
}
