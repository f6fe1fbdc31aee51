//! Draught, trim and drag.

use std::f64::consts::PI;

use aboard::Rotator;

use super::*;
use crate::support::*;

/// Its surface is y = 0.
fn sea() -> World {
    let mut world = World::default();
    world.add_volume(Volume::water(Shape::cuboid([2e3, 100.0, 2e3])).at([0.0, -50.0, 0.0])).unwrap();
    world
}

fn prism(section: &[[f64; 2]], length: f64) -> Shape {
    Shape::hull([-0.5, 0.5].into_iter().flat_map(|end| section.iter().map(move |&[x, y]| [x, y, end * length])))
        .unwrap()
}

fn closed_mesh(hull: &Shape) -> Shape {
    let aboard::Outline::Triangles { vertices, triangles } = hull.outline() else { panic!() };
    Shape::mesh(vertices.iter().copied(), triangles.iter().copied()).unwrap()
}

fn lean(world: &World, id: FrameId) -> f64 {
    world.frame(id).unwrap().pose().vector(DVec3::Y).y.min(1.0).acos().to_degrees()
}

#[test]
fn every_shape_draws_what_archimedes_says() {
    let vee = prism(&[[0.0, 0.0], [-4.0, 3.0], [4.0, 3.0]], 24.0);
    let lying = Rotator::from_roll(90.0);
    // Each with its cubic metres under water when its origin is at that height.
    for (name, solid, volume, height) in [
        ("box", Solid::cuboid([4.0, 1.0, 6.0]), 7.2, 0.2),
        ("ball", Solid::sphere(1.0), PI * 0.25 * 2.5 / 3.0, 0.5),
        ("drum", Solid::cylinder(2.0, 1.0), PI, 0.25),
        ("log", Solid::cylinder(0.5, 4.0).rotated(lying), PI / 2.0, 0.0),
        ("capsule", Solid::capsule(0.5, 4.0).rotated(lying), (PI * 0.75 + PI / 6.0) / 2.0, 0.0),
        ("hull", Solid::new(vee.clone()), 72.0, -1.5),
        ("mesh", Solid::new(closed_mesh(&vee)), 72.0, -1.5),
        ("blocks", Solid::voxels(blocks(&[([-40, 0, -8], [39, 3, 7], Block::WOOD)]), 0.5), 160.0, -0.5),
    ] {
        let mut world = sea();
        let id = body(&mut world, Frame::new().at([0.0, height + 0.2, 0.0]), solid, Body::new().mass(1e3 * volume));
        play(&mut world, 12.0);
        assert!((position(&world, id).y - height).abs() < 2.0 * MM, "{name} floats at {}", position(&world, id));
    }
}

#[test]
fn liquid_blocks_and_waters_that_overlap_count_once() {
    let mut world = sea();
    world.add_volume(Volume::water(Shape::cuboid([3.0, 4.0, 9.0])).at([1.0, -2.0, 0.0])).unwrap();
    world.add_solid(Solid::voxels(blocks(&[([-9, -3, -9], [0, -1, 9], Block::WATER)]), 1.0)).unwrap();
    let mut lake = World::default();
    lake.add_solid(Solid::voxels(blocks(&[([-9, -3, -9], [9, -1, 9], Block::WATER)]), 1.0)).unwrap();
    for mut world in [world, lake] {
        let id = body(&mut world, Frame::new(), Solid::cuboid([4.0, 1.0, 6.0]), Body::new().density(300.0));
        play(&mut world, 12.0);
        assert_at(position(&world, id), [0.0, 0.2, 0.0], MM);
    }
}

#[test]
fn a_pointed_bow_floats_level_however_many_solids_there_are() {
    for pegs in [0, 40] {
        let mut world = sea();
        let plan = [[-3.0, 8.0], [3.0, 8.0], [3.0, -4.0], [0.0, -12.0], [-3.0, -4.0]];
        let hull = Shape::hull([-1.0, 1.0].into_iter().flat_map(|y| plan.map(|[x, z]| [x, y, z]))).unwrap();
        let id = body(
            &mut world,
            Frame::new().rotated(Rotator::from_roll(8.0)),
            Solid::new(hull),
            Body::new().density(350.0),
        );
        (0..pegs).for_each(|it| _ = block(&mut world, id, [0.02; 3], [0.0, 1.01, f64::from(it) * 0.1]));
        play(&mut world, 20.0);
        assert!(lean(&world, id) < 0.01, "{} degrees", lean(&world, id));
    }
}

#[test]
fn an_interior_displaces_as_far_as_the_hull_of_the_solids_goes() {
    for interior in [[8.0, 3.0, 24.0], [30.0, 30.0, 60.0]] {
        let mut world = sea();
        let boat = world.add_frame(Frame::new().at([0.0, 1.0, 0.0])).unwrap();
        block(&mut world, boat, [8.0, 0.1, 24.0], [0.0, -1.45, 0.0]);
        [-3.95, 3.95].into_iter().for_each(|x| _ = block(&mut world, boat, [0.1, 3.0, 24.0], [x, 0.0, 0.0]));
        let dry = world.add_volume(Volume::interior(Shape::cuboid(interior)).on(boat)).unwrap();
        world.add_body(boat, Body::new().mass(60e3)).unwrap();
        play(&mut world, 12.0);
        assert_near(position(&world, boat).y, 1.5 - 60.0 / (8.0 * 24.0), MM);
        world.remove_volume(dry).unwrap();
        play(&mut world, 5.0);
        assert!(position(&world, boat).y < -3.0);
    }
}

#[test]
fn ballast_keeps_a_narrow_hull_upright() {
    let heel = |settings: Body| {
        let mut world = sea();
        let id =
            body(&mut world, Frame::new().rotated(Rotator::from_roll(5.0)), Solid::cuboid([1.0, 3.0, 9.0]), settings);
        play(&mut world, 20.0);
        lean(&world, id)
    };
    assert!(heel(Body::new()) > 80.0);
    assert!(heel(Body::new().centre_of_mass([0.0, -1.2, 0.0])) < 0.01);
}

#[test]
fn a_hull_coasts_by_its_drag_along_each_axis() {
    let coast = |settings: Body, way: DVec3| {
        let mut world = sea();
        let id = body(&mut world, Frame::new(), Solid::cuboid([8.0, 3.0, 24.0]), settings.velocity(way * 4.3));
        play(&mut world, 60.0);
        position(&world, id).dot(way)
    };
    assert_near(coast(Body::new(), DVec3::Z), 4.3 * 8.0, 0.2);
    assert_near(coast(Body::new(), DVec3::X), 4.3 * 8.0 / 3.0, 0.2);
    assert_near(coast(Body::new().water_drag([2.0, 3.0, 0.2]), DVec3::Z), 4.3 / 0.2, 0.2);
}

#[test]
fn thin_and_light_things_lie_still_at_any_tick_rate() {
    for (thickness, density) in [(0.04, 20.0), (0.005, 500.0), (0.02, 500.0), (1.0, 1.0)] {
        for tick_rate in [10.0, 20.0, 60.0, 240.0] {
            let mut world = sea();
            world.set_tick_rate(tick_rate).unwrap();
            let start = Frame::new().at([0.0, 0.6, 0.0]).rotated(Rotator::from_roll(4.0));
            let id = body(&mut world, start, Solid::cuboid([1.5, thickness, 2.0]), Body::new().density(density));
            play(&mut world, 20.0);
            for at in record(&mut world, 1.0, |world| position(world, id).y) {
                let error = at - thickness * (0.5 - density / 1e3);
                assert!(error.abs() < 0.2 * MM, "{thickness} m of {density} at {tick_rate} Hz: {error}");
            }
        }
    }
}

#[test]
fn a_closed_mesh_floats_however_it_is_wound() {
    let vee = prism(&[[0.0, 0.0], [-4.0, 3.0], [4.0, 3.0]], 24.0);
    let aboard::Outline::Triangles { vertices, triangles } = vee.outline() else { panic!() };
    let mixed =
        triangles.iter().enumerate().map(|(index, &[a, b, c])| if index % 3 == 0 { [a, c, b] } else { [a, b, c] });
    let mut world = sea();
    let hull = Solid::new(Shape::mesh(vertices.iter().copied(), mixed).unwrap());
    let id = body(&mut world, Frame::new().at([0.0, -1.3, 0.0]), hull, Body::new().mass(72e3));
    play(&mut world, 12.0);
    assert_near(position(&world, id).y, -1.5, 2.0 * MM);
}

#[test]
fn a_ball_lies_still_in_liquid_blocks() {
    let mut world = World::default();
    world.add_solid(Solid::voxels(blocks(&[([-9, -3, -9], [9, -1, 9], Block::WATER)]), 1.0)).unwrap();
    let start = Frame::new().at([0.1, 0.3, 0.45]).rotated(Rotator::new(20.0, 30.0, 40.0));
    let id = body(&mut world, start, Solid::sphere(0.5), Body::new());
    play(&mut world, 12.0);
    assert_at(position(&world, id), [0.1, 0.0, 0.45], MM);
    assert_at(world.body(id).unwrap().angular_velocity(), [0.0; 3], 1e-6);
}

/// 4 m by 6 and 1 m deep, with its keel at y = 0, in an interior that is far too large.
fn open_boat(world: &mut World, mass: f64) -> FrameId {
    let boat = world.add_frame(Frame::new()).unwrap();
    block(world, boat, [4.0, 0.1, 6.0], [0.0, 0.05, 0.0]);
    [-1.95, 1.95].into_iter().for_each(|x| _ = block(world, boat, [0.1, 0.9, 6.0], [x, 0.55, 0.0]));
    world.add_volume(Volume::interior(Shape::cuboid([20.0; 3])).on(boat)).unwrap();
    world.add_body(boat, Body::new().mass(mass)).unwrap();
    boat
}

#[test]
fn cargo_of_any_mass_and_height_is_dry_in_a_boat() {
    for (mass, height) in [(2_900.0, 0.5), (3_100.0, 0.5), (6_000.0, 0.5), (1_000.0, 2.5), (3_100.0, 1.5)] {
        let mut world = sea();
        let boat = open_boat(&mut world, 3_000.0);
        let start = Frame::new().at([0.0, 0.1 + height / 2.0, 0.0]);
        body(&mut world, start, Solid::cuboid([3.0, height, 4.0]), Body::new().mass(mass));
        play(&mut world, 15.0);
        assert_near(position(&world, boat).y, -(3_000.0 + mass) / 24e3, MM);
    }
}

#[test]
fn beside_a_hull_its_interior_keeps_no_water_out() {
    let mut world = sea();
    let boat = open_boat(&mut world, 20_000.0);
    let flotsam =
        body(&mut world, Frame::new().at([4.0, 1.0, 0.0]), Solid::cuboid([2.0, 1.0, 2.0]), Body::new().density(250.0));
    let swimmer = person(&mut world, FrameId::WORLD, [-4.0, 1.0, 0.0]);
    let mut open_sea = sea();
    let alone = person(&mut open_sea, FrameId::WORLD, [-4.0, 1.0, 0.0]);
    play(&mut world, 15.0);
    play(&mut open_sea, 15.0);
    assert_near(position(&world, boat).y, -(20_000.0 / 24e3), MM);
    assert_near(position(&world, flotsam).y, 0.25, MM);
    assert_near(feet_in(&world, swimmer, FrameId::WORLD).y, feet_in(&open_sea, alone, FrameId::WORLD).y, MM);
}
