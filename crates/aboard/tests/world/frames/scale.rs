//! Scale moves offsets and is baked into solids; poses stay rigid.

use aboard::glam::DVec3;
use aboard::{Crate, Frame, Pose, Rotator, Shape, Solid, World};

use super::{assert_pose, assert_stays_still, pose_of};
use crate::support::*;

/// Where a ray from far along `from` meets a solid on its way to the origin.
fn surface(world: &World, from: DVec3) -> DVec3 {
    world.query().ray(from * 50.0, -from, 100.0).unwrap().unwrap().point
}

#[test]
fn an_uneven_scale_multiplies_axis_by_axis_and_never_shears() {
    let mut world = World::default();
    let parent = world.add_frame(Frame::new().scaled([2.0, 3.0, 4.0])).unwrap();
    let child = Frame::new().on(parent).at([1.0; 3]).rotated(Rotator::from_yaw(45.0)).scaled([5.0, 1.0, -1.0]);
    let child = world.add_frame(child).unwrap();
    assert_pose(pose_of(&world, child), Pose::new([2.0, 3.0, 4.0], Rotator::from_yaw(45.0)));
    assert_eq!(world.frame(child).unwrap().scale(), DVec3::new(10.0, 3.0, -4.0));
}

#[test]
fn a_mirrored_parent_mirrors_its_childs_place_and_spin() {
    let mut world = World::default();
    let mirror = world.add_frame(Frame::new().scaled([-1.0, 1.0, 1.0])).unwrap();
    let child = world.add_frame(Frame::new().on(mirror).at([3.0, 1.0, 2.0]).spinning([0.0, 30.0, 0.0])).unwrap();
    play(&mut world, 1.0);
    assert_pose(pose_of(&world, child), Pose::new([-3.0, 1.0, 2.0], Rotator::from_yaw(-30.0)));
    assert_at(world.frame(child).unwrap().angular_velocity(), [0.0, -30.0, 0.0], 1e-9);
}

#[test]
fn scale_is_baked_into_solids_when_they_are_added_and_when_it_changes() {
    let scale = DVec3::new(2.0, 3.0, -4.0);
    for shape in [Shape::cuboid([2.0; 3]), Shape::sphere(1.0), Shape::cylinder(1.0, 2.0), Shape::capsule(1.0, 2.0)] {
        for first in [scale, DVec3::ONE] {
            let mut world = World::default();
            let frame = world.add_frame(Frame::new().scaled(first)).unwrap();
            let below = world.add_frame(Frame::new().on(frame)).unwrap();
            world.add_solid(Solid::new(shape.clone()).on(below)).unwrap();
            world.step();
            world.frame_mut(frame).unwrap().set_scale(scale).unwrap();
            for axis in DVec3::AXES {
                assert_at(surface(&world, axis), axis * scale.abs(), MM);
            }
        }
    }
}

#[test]
fn an_unevenly_scaled_ball_is_an_ellipsoid_within_a_percent() {
    let (mut world, scale) = (World::default(), DVec3::new(4.0, 1.0, 2.0));
    let frame = world.add_frame(Frame::new().scaled(scale)).unwrap();
    world.add_solid(Solid::sphere(1.0).on(frame)).unwrap();
    for step in 0..40 {
        let from = Rotator::new(37.0 * f64::from(step), 4.3 * f64::from(step) - 85.0, 0.0).forward();
        assert_near((surface(&world, from) / scale).length(), 1.0, 0.01);
    }
}

#[test]
fn a_new_scale_takes_children_and_riders_to_their_new_places_without_throwing_them() {
    let mut world = World::default();
    let stage = world.add_frame(Frame::new()).unwrap();
    let wing = world.add_frame(Frame::new().on(stage).at([10.0, 2.0, 0.0]).rotated(Rotator::from_yaw(180.0))).unwrap();
    floor(&mut world, wing, 6.0);
    let rider = person(&mut world, wing, [1.0, 0.0, 0.0]);
    let cargo = world.add_crate(Crate::new().on(wing).at([-1.0, 0.5, 0.0])).unwrap();
    play(&mut world, 0.2);
    world.frame_mut(stage).unwrap().set_scale([-2.0, 3.0, 2.0]).unwrap();
    assert_stays_still(&mut world, wing);
    assert_eq!(play(&mut world, 0.2), []);
    assert_at(world.character(rider).unwrap().pose().position, [-18.0, 6.0, 0.0], MM);
    assert_at(world.crate_ref(cargo).unwrap().pose().position, [-22.0, 6.5, 0.0], MM);
    assert_eq!(world.character(rider).unwrap().height(), 1.8);
}
