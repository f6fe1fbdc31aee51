//! Move, teleport and sweep.

use aboard::glam::DVec3;
use aboard::{Crate, Event, Frame, FrameId, Input, Pose, Rotator, Shape, Solid, World};

use super::{assert_pose, pose_of};
use crate::support::*;

/// Ground, a platform with a rider at x = 0, and a bystander at x = 5.
fn platform_and_bystander() -> (World, FrameId, [aboard::CharacterId; 2]) {
    let mut world = World::default();
    floor(&mut world, FrameId::WORLD, 200.0);
    let platform = world.add_frame(Frame::new().at([0.0, 1.5, 0.0])).unwrap();
    block(&mut world, platform, [2.0, 1.4, 2.0], [0.0, -0.7, 0.0]);
    let people = [person(&mut world, platform, [0.5, 0.0, 0.0]), person(&mut world, FrameId::WORLD, [5.0, 0.0, 0.0])];
    play(&mut world, 0.2);
    (world, platform, people)
}

#[test]
fn a_move_takes_riders_along_and_pushes_others() {
    let (mut world, platform, [rider, bystander]) = platform_and_bystander();
    world.frame_mut(platform).unwrap().set_position([10.0, 1.5, 0.0]).unwrap();
    world.step();
    assert_at(feet_in(&world, rider, platform), [0.5, 0.0, 0.0], 1e-4);
    assert_at(world.character(rider).unwrap().world_velocity(), [600.0, 0.0, 0.0], 1e-9);
    assert_at(world.character(rider).unwrap().pose_at(0.5).position, [5.5, 1.5, 0.0], 1e-4);
    assert_at(feet_in(&world, bystander, FrameId::WORLD), [11.3, 0.0, 0.0], MM);
}

#[test]
fn a_teleport_takes_riders_along_hits_nothing_gives_no_velocity_and_does_not_blend() {
    for moved_first in [false, true] {
        let (mut world, platform, [rider, bystander]) = platform_and_bystander();
        let cargo = world.add_crate(Crate::new().size([0.5; 3]).on(platform).at([-0.5, 0.25, 0.0])).unwrap();
        play(&mut world, 0.1);
        let there = Pose::new([10.0, 1.5, 0.0], Rotator::from_yaw(90.0));
        if moved_first {
            world.frame_mut(platform).unwrap().set_pose(there).unwrap();
        }
        world.frame_mut(platform).unwrap().teleport(there).unwrap();
        for _ in 0..2 {
            for alpha in [0.0, 0.5, 1.0] {
                assert_pose(world.frame(platform).unwrap().pose_at(alpha), there);
                assert_at(world.character(rider).unwrap().pose_at(alpha).position, [10.0, 1.5, -0.5], 1e-4);
                assert_at(world.crate_ref(cargo).unwrap().pose_at(alpha).position, [10.0, 1.75, 0.5], 1e-4);
                let hit = world.query().as_drawn(alpha).ray([10.9, 9.0, 0.9], DVec3::NEG_Y, 20.0).unwrap();
                assert_eq!(hit.unwrap().frame, platform);
            }
            assert_eq!(world.character(rider).unwrap().world_velocity(), DVec3::ZERO);
            assert_at(feet_in(&world, bystander, FrameId::WORLD), [5.0, 0.0, 0.0], 1e-4);
            world.step();
            assert_eq!(world.events(), []);
        }
    }
}

#[test]
fn a_jumper_goes_along_with_a_teleport_and_lands_where_it_took_off() {
    let (mut world, platform, [rider, _]) = platform_and_bystander();
    world.set_input(rider, Input::new().jumping(true)).unwrap();
    play(&mut world, 0.3);
    world.frame_mut(platform).unwrap().teleport(Pose::new([-40.0, 9.0, 3.0], Rotator::from_yaw(70.0))).unwrap();
    play(&mut world, 1.0);
    assert_at(feet_in(&world, rider, platform), [0.5, 0.0, 0.0], 1e-4);
}

#[test]
fn one_who_is_teleported_upon_finds_room() {
    let (mut world, platform, [_, bystander]) = platform_and_bystander();
    world.frame_mut(platform).unwrap().teleport(Pose::at([4.2, 1.5, 0.0])).unwrap();
    let events = play(&mut world, 0.1);
    assert_at(feet_in(&world, bystander, FrameId::WORLD), [5.5, 0.0, 0.0], MM);
    assert!(!events.iter().any(|event| matches!(event, Event::Crushed { .. })));
}

#[test]
fn a_sweep_stops_at_the_first_solid_and_tells_which() {
    let (mut world, platform, [rider, bystander]) = platform_and_bystander();
    // Its head would knock the rider off.
    world.remove_character(bystander).unwrap();
    let wall = world.add_solid(Solid::cuboid([0.01, 9.0, 9.0]).at([20.0, 0.0, 0.0]).user_id(7)).unwrap();
    block(&mut world, FrameId::WORLD, [1.0, 9.0, 9.0], [30.0, 0.0, 0.0]);
    let bowsprit = world.add_frame(Frame::new().on(platform).at([2.0, 0.0, 0.0])).unwrap();
    world.add_solid(Solid::sphere(0.5).on(bowsprit)).unwrap();

    assert_eq!(world.frame_mut(platform).unwrap().sweep_to([8.0, 1.5, 0.0]), Ok(None));
    let hit = world.frame_mut(platform).unwrap().sweep_to([50.0, 1.5, 0.0]).unwrap().unwrap();
    assert_eq!((hit.object, hit.user_id), (wall.into(), 7));
    assert_near(hit.distance, 9.495, 1e-6);
    assert_at(hit.point, [19.995, 1.5, 0.0], 1e-6);
    assert_at(hit.normal, DVec3::NEG_X, 1e-9);
    world.step();
    assert_at(feet_in(&world, rider, FrameId::WORLD), [17.995, 1.5, 0.0], 1e-4);

    // It neither creeps into the wall, nor sticks to it.
    for _ in 0..100 {
        let further = pose_of(&world, platform).position + 5e-5 * DVec3::X;
        assert!(world.frame_mut(platform).unwrap().sweep_to(further).unwrap().is_some());
    }
    assert_near(pose_of(&world, platform).position.x, 17.495, 1e-6);
    assert_eq!(world.frame_mut(platform).unwrap().sweep_to([17.495, 1.5, 3.0]), Ok(None));
    assert_eq!(world.frame_mut(platform).unwrap().sweep_to([0.0, 1.5, 0.0]), Ok(None));
}

#[test]
fn every_shape_sweeps_over_the_seams_of_a_floor_that_it_rests_on() {
    let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
    let hull = Shape::hull(corners).unwrap();
    let aboard::Outline::Triangles { vertices, triangles } = hull.outline() else { panic!("a hull has triangles") };
    let mesh = Shape::mesh(vertices.iter().copied(), triangles.iter().copied()).unwrap();
    for shape in [Shape::cuboid([1.0; 3]), Shape::sphere(0.5), Shape::cylinder(0.5, 1.0), hull, mesh] {
        let mut world = World::default();
        for tile in 0..5 {
            block(&mut world, FrameId::WORLD, [2.0, 1.0, 4.0], [2.0 * f64::from(tile), -0.5, 0.0]);
        }
        let wall = block(&mut world, FrameId::WORLD, [1.0, 4.0, 4.0], [9.0, 0.0, 0.0]);
        let sled = world.add_frame(Frame::new().at([0.0, 0.5, 0.0])).unwrap();
        world.add_solid(Solid::new(shape.clone()).on(sled)).unwrap();
        let hit = world.frame_mut(sled).unwrap().sweep_to([20.0, 0.5, 0.0]).unwrap();
        assert_eq!(hit.map(|hit| hit.object), Some(wall.into()), "{shape:?}");
        assert_near(pose_of(&world, sled).position.x, 8.0, 1e-4);
    }
}
