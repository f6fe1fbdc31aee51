//! Mass, inertia, and what is refused.

use std::f64::consts::PI;

use aboard::glam::DMat3;
use aboard::{Error, Rotator};

use super::*;
use crate::support::*;

fn weigh(solid: Solid) -> (f64, DMat3) {
    let mut world = World::default();
    let id = body(&mut world, Frame::new(), solid, Body::new().density(1.0));
    (world.body(id).unwrap().mass(), world.body(id).unwrap().inertia())
}

#[test]
fn each_shape_has_its_textbook_mass_and_inertia() {
    let corners = (0..8).map(|it| [f64::from(it & 1), f64::from(it & 2), f64::from(it & 4) * 0.75]);
    let (tube, caps) = (2.0 * PI, 4.0 / 3.0 * PI);
    let across = tube * (0.25 + 1.0 / 3.0) + caps * (0.4 + 1.0 + 0.75);
    let square = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 0.0, 2.0], [0.0, 0.0, 2.0]];
    for (solid, mass, moments) in [
        (Solid::cuboid([1.0, 2.0, 3.0]), 6.0, [6.5, 5.0, 2.5]),
        (Solid::cuboid([1.0; 3]).scaled([-1.0, 2.0, 3.0]), 6.0, [6.5, 5.0, 2.5]),
        (Solid::new(Shape::hull(corners).unwrap()), 6.0, [6.5, 5.0, 2.5]),
        (Solid::voxels(blocks(&[([0; 3], [1, 3, 5], Block::STONE)]), 0.5), 6.0, [6.5, 5.0, 2.5]),
        (Solid::sphere(1.0), caps, [0.4 * caps; 3]),
        (Solid::cylinder(1.0, 2.0), tube, [tube * 7.0 / 12.0, tube / 2.0, tube * 7.0 / 12.0]),
        (Solid::capsule(1.0, 4.0), tube + caps, [across, tube / 2.0 + 0.4 * caps, across]),
        (Solid::new(Shape::mesh(square, [[0, 1, 2], [0, 2, 3]]).unwrap()), 0.2, [0.2 / 3.0, 0.4 / 3.0, 0.2 / 3.0]),
    ] {
        let found = weigh(solid);
        assert_near(found.0, mass, 1e-9);
        assert!(found.1.abs_diff_eq(DMat3::from_diagonal(moments.into()), 1e-9), "{} for {moments:?}", found.1);
    }
}

#[test]
fn a_turned_solid_turns_its_inertia() {
    let turn = Rotator::from_yaw(30.0);
    let axes = DMat3::from_quat(Pose::new([0.0; 3], turn).rotation);
    let wanted = axes * DMat3::from_diagonal(DVec3::new(6.5, 5.0, 2.5)) * axes.transpose();
    assert!(weigh(Solid::cuboid([1.0, 2.0, 3.0]).at([7.0, 1.0, 2.0]).rotated(turn)).1.abs_diff_eq(wanted, 1e-9));
}

#[test]
fn mass_follows_edits_and_nobody_aboard_is_moved() {
    let mut world = weightless_world();
    let ship = shuttle(&mut world, Frame::new(), Body::new().velocity([30.0, 0.0, 0.0]));
    let rider = person(&mut world, ship.frame, [1.0, 0.0, 1.0]);
    let cargo = cube(&mut world, ship.frame, [-1.0, 0.5, 1.0], Body::new().mass(30.0));
    play(&mut world, 2.0);
    let places =
        |world: &World| (world.character(rider).unwrap().local_pose(), world.frame(cargo).unwrap().local_pose());
    let (before, centre) =
        (places(&world), world.body(ship.frame).unwrap().centre_of_mass() - position(&world, ship.frame));

    let each = SHUTTLE_MASS / (8.0 * 5.0 * 11.0 - 6.0 * 3.0 * 10.0);
    world.set_block(ship.hull, [9, 0, 0], Block::GOLD).unwrap();
    let edited = world.body(ship.frame).unwrap();
    assert_near(edited.mass(), SHUTTLE_MASS + each, 1e-6);
    let wanted = (centre * SHUTTLE_MASS + DVec3::new(9.5, 0.5, 0.5) * each) / (SHUTTLE_MASS + each);
    assert_at(edited.centre_of_mass() - position(&world, ship.frame), wanted, 1e-9);
    let start = position(&world, ship.frame);
    play(&mut world, 1.0);
    assert_at(position(&world, ship.frame) - start, [30.0, 0.0, 0.0], 1e-9);
    assert_eq!(places(&world), before);
}

#[test]
fn a_body_without_mass_is_refused() {
    let mut world = World::default();
    let frame = world.add_frame(Frame::new()).unwrap();
    assert_eq!(world.add_body(frame, Body::new()), Err(Error::Massless(frame)));
    let grid = world.add_solid(Solid::voxels(Grid::default(), 1.0).on(frame)).unwrap();
    assert_eq!(world.add_body(frame, Body::new().mass(5.0)), Err(Error::Massless(frame)));
    world.set_block(grid, [0, 0, 0], Block::WOOD).unwrap();
    for (bad, name) in [
        (Body::new().mass(0.0), "mass"),
        (Body::new().density(0.0), "density"),
        (Body::new().restitution(1.5), "restitution"),
        (Body::new().velocity([f64::NAN; 3]), "velocity"),
        (Body::new().centre_of_mass([f64::NAN; 3]), "centre_of_mass"),
        (Body::new().water_drag([1.0, -1.0, 1.0]), "water_drag"),
        (Body::new().ship(Ship::new([-1.0; 3], [0.0; 3])), "thrust"),
    ] {
        assert!(world.add_body(frame, bad).unwrap_err().to_string().starts_with(name));
    }
    assert_eq!(world.body(frame).err(), Some(Error::NotBody(frame)));

    world.add_body(frame, Body::new()).unwrap();
    assert_eq!(world.add_body(frame, Body::new()), Err(Error::Simulated(frame.into())));
    assert_eq!(world.add_body(FrameId::WORLD, Body::new()), Err(Error::Fixed(FrameId::WORLD)));
    assert_eq!(world.set_block(grid, [0, 0, 0], Block::AIR), Err(Error::Massless(frame)));
    assert_eq!(world.remove_solid(grid), Err(Error::Massless(frame)));
    assert!(world.body_mut(frame).unwrap().tune(|body| body.density = f64::INFINITY).is_err());
    assert!(world.body_mut(frame).unwrap().add_force([f64::NAN; 3]).is_err());
    assert_near(world.body(frame).unwrap().mass(), 500.0, 1e-9);
}

#[test]
fn settings_do_not_launch_a_copy() {
    let mut world = World::default();
    let id = cube(&mut world, FrameId::WORLD, [0.0; 3], Body::new().friction(0.2).velocity([9.0; 3]).spin([9.0; 3]));
    assert_eq!(world.body(id).unwrap().settings(), Body::new().friction(0.2));
}

#[test]
fn a_body_turns_about_the_centre_of_mass_that_it_is_given() {
    let mut world = weightless_world();
    let id =
        cube(&mut world, FrameId::WORLD, [0.0; 3], Body::new().centre_of_mass([2.0, 0.0, 0.0]).spin([0.0, 180.0, 0.0]));
    play(&mut world, 1.0);
    assert_at(world.body(id).unwrap().centre_of_mass(), [2.0, 0.0, 0.0], 1e-9);
    assert_at(position(&world, id), [4.0, 0.0, 0.0], 1e-9);
}

#[test]
fn mass_after_many_edits_is_that_of_a_ship_built_so() {
    let mut world = weightless_world();
    let frame = world.add_frame(Frame::new()).unwrap();
    let hull =
        world.add_solid(Solid::voxels(blocks(&[([-40, 0, 0], [40, 2, 2], Block::WOOD)]), 1.0).on(frame)).unwrap();
    world.add_body(frame, Body::new()).unwrap();
    for x in -45..45 {
        world.set_block(hull, [x, x % 4, 1], if x % 3 == 0 { Block::AIR } else { Block::IRON }).unwrap();
        (x % 7 == 0).then(|| world.step());
    }
    let read = |world: &World| world.body(frame).map(|it| (it.mass(), it.centre_of_mass(), it.inertia())).unwrap();
    assert_eq!(read(&world), read(&world.clone()));
    assert_near(read(&world).0, 500.0 * world.solid(hull).unwrap().grid().unwrap().solid_count() as f64, 1e-6);
}

#[test]
fn a_removed_body_stays_where_it_is_as_a_plain_frame() {
    let mut world = World::default();
    let id = cube(&mut world, FrameId::WORLD, [0.0; 3], Body::new());
    play(&mut world, 1.0);
    world.remove_body(id).unwrap();
    play(&mut world, 1.0);
    assert_at(position(&world, id), [0.0, -G / 2.0, 0.0], 1e-9);
    world.frame_mut(id).unwrap().set_position([1.0; 3]).unwrap();
}
