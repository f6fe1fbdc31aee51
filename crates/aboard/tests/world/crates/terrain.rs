//! Pushing over slopes, seams, sills, planets and the joints between frames.

use aboard::voxel::{Block, Grid};
use aboard::{Field, Shape};

use super::*;
use crate::movement::ramp;

#[test]
fn both_go_up_a_walkable_slope_over_its_crest_and_back() {
    let cases = [(10.0_f64, 1.0, 0.2), (30.0, 1.0, 0.0), (44.0, 0.5, 0.58), (44.0, 2.0, 0.3)];
    for (degrees, size, gap) in cases {
        for mut yard in Yard::floored() {
            let height = 3.0 * degrees.to_radians().tan();
            let profile = [[2.0, 0.0], [5.0, height], [8.0, height], [11.0, 0.0]];
            let corners = profile.into_iter().flat_map(|[x, y]| [[x, y, -4.0], [x, y, 4.0]]);
            yard.solid(Solid::new(Shape::hull(corners).unwrap()));
            let cube = yard.put(Crate::new().size([size; 3]).at([0.0, size / 2.0, 0.0]));
            let holder = yard.person([-0.3 - gap - size / 2.0, 0.0, 0.0]);
            yard.grab(holder);
            let there = yard.haul(holder, PUSH, 9.0);
            assert_near(there.iter().map(|at| at.y).fold(0.0, f64::max), height + size / 2.0, MM);
            assert!(yard.centre(cube).x > 15.0, "{} at {degrees}", yard.centre(cube));
            yard.haul(holder, PULL, 9.2);
            assert_at(yard.centre(cube), [0.0, size / 2.0, 0.0], 0.4);
            assert_near(yard.centre(cube).z, 0.0, 0.1 * MM);
        }
    }
}

#[test]
fn on_a_slope_it_keeps_its_speed_and_its_line_and_rests() {
    for mut yard in Yard::floored() {
        yard.solid(ramp(25.0));
        let turned = Rotator::from_yaw(35.0);
        let axis = aboard::Pose::new(DVec3::ZERO, turned).vector(DVec3::X);
        let cube = yard.put(Crate::new().at([0.0, 0.5, 0.0]).rotated(turned));
        let holder = yard.person((-axis).to_array());
        yard.grab(holder);
        let path = yard.haul(holder, axis.to_array(), 5.0);
        assert_near(path[299].distance(path[239]), 2.0, MM);
        assert_at(path[299].with_y(0.0).normalize(), axis, 1e-6);
        yard.hold(holder, Input::new(), 5.0);
        assert_at(yard.centre(cube), path[299], 1e-6);
    }
}

#[test]
fn a_slope_that_is_too_steep_stops_both() {
    for mut yard in Yard::floored() {
        yard.solid(ramp(55.0));
        let (holder, _) = yard.held_cube();
        assert_at(yard.haul(holder, PUSH, 3.0)[179], [1.5, 0.5, 0.0], 2.0 * MM);
    }
}

#[test]
fn a_low_sill_is_crossed_and_a_high_one_stops_it() {
    for (height, end) in [(0.002, 7.9), (0.15, 7.9), (0.17, 1.5)] {
        for mut yard in Yard::floored() {
            yard.block([2.0, height, 4.0], [3.0, height / 2.0, 0.0]);
            let (holder, _) = yard.held_cube();
            assert_at(yard.haul(holder, PUSH, 4.0)[239], [end, 0.5, 0.0], 0.02);
        }
    }
}

#[test]
fn no_seam_of_tiles_triangles_or_cells_is_felt() {
    let mut grid = Grid::default();
    grid.fill([-40, -2, -40], [39, -1, 39], Block::STONE).unwrap();
    let tiles =
        (-4..12).flat_map(|x| (-8..2).map(move |z| Solid::cuboid([1.0; 3]).at([f64::from(x), -0.5, f64::from(z)])));
    let triangles = Solid::new(Shape::height_field([0.0; 61 * 61], 61, 0.4).unwrap());
    let disc = Solid::cylinder(30.0, 1.0).at([0.0, -0.5, 0.0]);
    for ground in [tiles.collect(), vec![triangles], vec![Solid::voxels(grid, 0.5)], vec![disc]] {
        for (yaw, mut yard) in [0.0, 27.0].into_iter().flat_map(|yaw| Yard::empty().map(|yard| (yaw, yard))) {
            for solid in ground.clone() {
                yard.solid(solid);
            }
            let axis = aboard::Pose::new(DVec3::ZERO, Rotator::from_yaw(yaw)).vector(DVec3::X);
            yard.put(Crate::new().at([0.0, 0.5, 0.0]).rotated(Rotator::from_yaw(yaw)));
            let holder = yard.person((-axis).to_array());
            yard.grab(holder);
            for pair in yard.haul(holder, axis.to_array(), 4.0)[15..].windows(2) {
                assert_at(pair[1] - pair[0], axis * 2.0 / 60.0, 0.02 * MM);
            }
        }
    }
}

#[test]
fn both_cross_onto_a_turntable_and_off_it() {
    for mut yard in Yard::empty() {
        yard.block([10.0, 1.0, 20.0], [-2.0, -0.5, 0.0]);
        yard.block([10.0, 1.0, 20.0], [14.0, -0.5, 0.0]);
        let table = yard.frame(Frame::new().at([6.0, 0.0, 0.0]).spinning([0.0, 3.0, 0.0]));
        yard.world.add_solid(Solid::cylinder(3.5, 1.0).on(table).at([0.0, -0.5, 0.0])).unwrap();
        let (holder, cube) = yard.held_cube();
        assert_eq!(releases(&yard.hold(holder, gripping(PUSH), 3.3)), []);
        assert_eq!([yard.crate_ref(cube).frame(), yard.view(holder).frame()], [table; 2]);
        assert_eq!(releases(&yard.play(3.5)), []);
        assert_eq!([yard.crate_ref(cube).frame(), yard.view(holder).frame()], [yard.deck; 2]);
        let stand = yard.crate_pose(cube).inverse_point(yard.feet(holder));
        assert_near(stand.x, -1.0, MM);
        assert!(yard.centre(cube).x > 12.5);
    }
}

#[test]
fn both_cross_onto_a_lift_and_ride_it() {
    for mut yard in Yard::empty() {
        yard.block([6.0, 1.0, 6.0], [-1.0, -0.5, 0.0]);
        let lift = yard.frame(Frame::new().at([5.02, 0.0, 0.0]));
        floor(&mut yard.world, lift, 6.0);
        let (holder, cube) = yard.held_cube();
        yard.haul(holder, PUSH, 2.5);
        for direction in [[0.0, 3.0, 0.0], [1.0, -12.0, 0.0]] {
            for _ in 0..60 {
                let next = yard.world.frame(lift).unwrap().local_pose().position + DVec3::from(direction) / 60.0;
                yard.world.frame_mut(lift).unwrap().set_local_position(next).unwrap();
                yard.haul(holder, [0.1, 0.0, 0.0], 1.0 / 60.0);
            }
        }
        assert_near(yard.centre(cube).y, -8.5, 0.1 * MM);
    }
}

#[test]
fn a_crate_is_pushed_right_round_a_planet() {
    for (radius, gap) in [(10.0, 0.3), (4.0, 0.0)] {
        for mut yard in Yard::empty() {
            yard.solid(Solid::sphere(radius));
            yard.world.add_field(Field::point(9.81).on(yard.deck)).unwrap();
            let cube = yard.cube([0.0, radius + 0.5, 0.0]);
            let start = DVec3::new(-0.8 - gap, radius, 0.0).normalize() * radius;
            let holder = yard.person(start.to_array());
            yard.grab(holder);
            let forward = Input::walk([0.0, 0.0, -1.0]).in_space(aboard::Space::Body).grabbing(true);
            assert_eq!(releases(&yard.hold(holder, forward, 0.5)), []);
            let ticks =
                yard.watch(35.0, |yard| (yard.crate_pose(cube), yard.feet(holder), releases(yard.world.events())));
            let first = ticks[0].0.inverse_point(ticks[0].1);
            for pair in ticks.windows(2) {
                let (pose, feet, ref released) = pair[1];
                assert_eq!(*released, [], "at {} on {radius}", pose.position);
                assert_near(pose.position.length(), radius + 0.5, MM);
                assert_near(pose.position.z, 0.0, MM);
                assert_at(pose.vector(DVec3::Y), pose.position.normalize(), 1e-3);
                assert_at(pose.inverse_point(feet), first, MM);
                assert_near(pose.position.distance(pair[0].0.position) * 60.0, 2.0, 0.02);
            }
        }
    }
}
