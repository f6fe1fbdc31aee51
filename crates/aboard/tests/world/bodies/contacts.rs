//! Bodies against solids and each other.

use aboard::{Error, Layers, Rotator, rotation};

use super::*;
use crate::support::*;

fn terrain() -> Solid {
    Solid::new(Shape::height_field([0.0; 41 * 41], 41, 1.0).unwrap())
}

fn voxel_floor() -> Solid {
    Solid::voxels(blocks(&[([-20, -2, -20], [19, -1, 19], Block::STONE)]), 1.0)
}

fn box_corners(half: [f64; 3]) -> Vec<DVec3> {
    let sign = |bits: u32| if bits == 0 { -1.0 } else { 1.0 };
    (0..8).map(|it| DVec3::from(half) * DVec3::new(sign(it & 1), sign(it & 2), sign(it & 4))).collect()
}

#[test]
fn every_kind_of_body_comes_to_rest_on_every_kind_of_solid() {
    let grounds = [
        ("box", Solid::cuboid([20.0, 1.0, 20.0]).at([0.0, -0.5, 0.0])),
        ("cylinder", Solid::cylinder(5.0, 1.0).at([0.0, -0.5, 0.0])),
        ("sphere", Solid::sphere(1e4).at([3.2, -1e4, 2.7])),
        ("hull", Solid::new(Shape::hull(box_corners([9.0, 1.0, 9.0])).unwrap()).at([0.0, -1.0, 0.0])),
        ("mesh", terrain()),
        ("voxels", voxel_floor()),
    ];
    let hull = Shape::hull(box_corners([0.5; 3])).unwrap();
    let aboard::Outline::Triangles { vertices, triangles } = hull.outline() else { panic!() };
    let shapes = [
        ("box", Solid::cuboid([1.0; 3])),
        ("sphere", Solid::sphere(0.5)),
        ("cylinder", Solid::cylinder(0.5, 1.0)),
        ("capsule", Solid::capsule(0.5, 2.0).rotated(Rotator::from_roll(90.0))),
        ("hull", Solid::new(hull.clone())),
        ("mesh", Solid::new(Shape::mesh(vertices.iter().copied(), triangles.iter().copied()).unwrap())),
        ("voxels", Solid::voxels(blocks(&[([-1; 3], [0; 3], Block::WOOD)]), 0.5)),
    ];
    let mut failed = Vec::new();
    for (under, ground) in &grounds {
        for (name, shape) in &shapes {
            let mut world = World::default();
            world.add_solid(ground.clone()).unwrap();
            let id = body(&mut world, Frame::new().at([3.2, 1.5, 2.7]), shape.clone(), Body::new());
            play(&mut world, 2.0);
            let (off, body) = (position(&world, id) - DVec3::new(3.2, 0.5, 2.7), world.body(id).unwrap());
            if off.y.abs() > MM || off.length() > 5.0 * MM || !body.is_asleep() || !body.is_landed() {
                failed.push(format!("{name} on {under}: off by {off:.4}, asleep: {}", body.is_asleep()));
            }
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn a_box_skids_as_far_as_friction_says_whatever_seams_it_crosses() {
    let tiles = (0..20).map(|x| Solid::cuboid([1.0, 1.0, 4.0]).at([f64::from(x) - 10.0, -0.5, 0.0])).collect();
    for ground in
        [vec![Solid::cuboid([40.0, 1.0, 40.0]).at([0.0, -0.5, 0.0])], tiles, vec![terrain()], vec![voxel_floor()]]
    {
        let mut world = World::default();
        ground.into_iter().for_each(|solid| _ = world.add_solid(solid).unwrap());
        let id =
            cube(&mut world, FrameId::WORLD, [-8.0, 0.5, 0.3], Body::new().friction(0.3).velocity([8.0, 0.0, 0.0]));
        for at in record(&mut world, 4.0, |world| position(world, id)) {
            assert_near(at.y, 0.5, MM);
        }
        assert_at(position(&world, id), [64.0 / (2.0 * 0.3 * G) - 8.0, 0.5, 0.3], 0.02);
    }
}

#[test]
fn a_slope_holds_a_box_up_to_the_angle_of_friction_and_rolls_a_ball() {
    let on_slope = |degrees: f64, solid: Solid| {
        let mut world = World::default();
        let slope = world.add_frame(Frame::new().rotated(Rotator::from_roll(-degrees)).fixed()).unwrap();
        floor(&mut world, slope, 100.0);
        let id = body(&mut world, Frame::new().on(slope).at([0.0, 0.5, 0.0]), solid, Body::new());
        play(&mut world, 2.0);
        pose_on(&world, id, slope).position.x
    };
    let (sin, cos) = 35.0_f64.to_radians().sin_cos();
    assert_near(on_slope(28.0, Solid::cuboid([1.0; 3])), 0.0, MM);
    assert_near(on_slope(35.0, Solid::cuboid([1.0; 3])), 2.0 * G * (sin - 0.6 * cos), 0.02);
    assert_near(on_slope(35.0, Solid::sphere(0.5)), 2.0 * G * sin * 5.0 / 7.0, 0.04);
}

#[test]
fn a_ball_bounces_by_its_restitution_and_says_so() {
    let mut world = grounded_world();
    let id = body(&mut world, Frame::new().at([0.0, 5.5, 0.0]), Solid::sphere(0.5), Body::new().restitution(0.5));
    let events = play(&mut world, 1.2);
    let [Event::Struck { body, speed, .. }] = events[..] else { panic!("{events:?}") };
    assert_eq!(body, id);
    assert_near(speed, (2.0 * G * 5.0).sqrt(), G / 60.0);
    let apex = record(&mut world, 0.7, |world| position(world, id).y).into_iter().fold(0.0, f64::max);
    assert_near(apex - 0.5, 1.25, 0.05);
    play(&mut world, 4.0);
    assert!(world.body(id).unwrap().is_asleep());
}

#[test]
fn a_collision_keeps_momentum() {
    for (restitution, wanted) in [(0.0, [1.0, 1.0]), (1.0, [-2.0, 2.0])] {
        let mut world = weightless_world();
        let ball = Body::new().restitution(restitution);
        let light = body(&mut world, Frame::new(), Solid::sphere(0.5), ball.mass(1.0).velocity([4.0, 0.0, 0.0]));
        let heavy = body(&mut world, Frame::new().at([3.0, 0.0, 0.0]), Solid::sphere(0.5), ball.mass(3.0));
        play(&mut world, 2.0);
        assert_near(velocity(&world, light).x + 3.0 * velocity(&world, heavy).x, 4.0, 1e-9);
        assert_near(velocity(&world, light).x, wanted[0], 0.01);
    }
}

#[test]
fn nothing_is_too_fast_for_a_thin_wall_and_a_near_miss_is_a_miss() {
    for solid in [Solid::sphere(0.1), Solid::cuboid([0.2; 3])] {
        let mut world = weightless_world();
        block(&mut world, FrameId::WORLD, [0.01, 2.0, 2.0], [100.0, 0.0, 0.0]);
        let shot = Body::new().velocity([2_345.0, 0.0, 0.0]);
        let [hit, miss] = [0.0, 1.15].map(|y| body(&mut world, Frame::new().at([0.0, y, 0.0]), solid.clone(), shot));
        play(&mut world, 0.2);
        assert_at(position(&world, hit), [99.895, 0.0, 0.0], 0.02);
        assert_eq!(velocity(&world, miss), DVec3::new(2_345.0, 0.0, 0.0));
    }
}

#[test]
fn a_stack_of_ten_stands_and_sleeps() {
    let mut world = grounded_world();
    let stack: Vec<_> =
        (0..10).map(|it| cube(&mut world, FrameId::WORLD, [0.0, 0.5 + f64::from(it), 0.0], Body::new())).collect();
    play(&mut world, 4.0);
    assert_at(position(&world, stack[9]), [0.0, 9.5, 0.0], 5.0 * MM);
    assert!(world.bodies().all(|body| body.is_asleep()));
    world.remove_frame(stack[0]).unwrap();
    play(&mut world, 3.0);
    assert_at(position(&world, stack[9]), [0.0, 8.5, 0.0], 0.03);
}

#[test]
fn digging_drops_a_sleeper_and_no_block_is_put_inside_it() {
    let mut world = World::default();
    let land = world.add_solid(voxel_floor()).unwrap();
    let id = body(&mut world, Frame::new().at([0.5, 0.4, 0.5]), Solid::cuboid([0.8; 3]), Body::new());
    play(&mut world, 1.0);
    let rest = world.frame(id).unwrap().pose();
    assert!(
        matches!(world.set_block(land, [0, 0, 0], Block::DIRT), Err(Error::Occupied { by, .. }) if by == id.into())
    );
    world.set_block(land, [1, 0, 0], Block::DIRT).unwrap();
    play(&mut world, 1.0);
    assert_eq!(world.frame(id).unwrap().pose(), rest);
    world.set_block(land, [0, -1, 0], Block::AIR).unwrap();
    play(&mut world, 2.0);
    assert_at(position(&world, id), [0.5, -0.6, 0.5], MM);
}

#[test]
fn a_moving_wall_wakes_and_pushes_a_sleeper() {
    let mut world = grounded_world();
    let wall = world.add_frame(Frame::new().moving(aboard::Motion::new().velocity([2.0, 0.0, 0.0]))).unwrap();
    block(&mut world, wall, [1.0, 2.0, 4.0], [0.0, 1.0, 0.0]);
    let id = cube(&mut world, FrameId::WORLD, [5.0, 0.5, 0.0], Body::new());
    play(&mut world, 1.5);
    assert!(world.body(id).unwrap().is_asleep());
    play(&mut world, 3.5);
    assert_at(position(&world, id), [11.0, 0.5, 0.0], 2.0 * MM);
}

#[test]
fn conveyors_ice_layers_and_one_way_solids_apply() {
    let after = |ground: fn(Solid) -> Solid, height: f64, settings: Body| {
        let mut world = World::default();
        world.add_solid(ground(Solid::cuboid([60.0, 0.2, 60.0]).at([0.0, -0.1, 0.0]))).unwrap();
        let id = cube(&mut world, FrameId::WORLD, [0.0, height, 0.0], settings);
        play(&mut world, 2.0);
        (position(&world, id), velocity(&world, id))
    };
    assert_at(after(|it| it.surface_velocity([0.0, 0.0, 2.0]), 0.5, Body::new()).1, [0.0, 0.0, 2.0], MM);
    assert_near(after(|it| it.grip(0.1), 0.5, Body::new().velocity([3.0, 0.0, 0.0])).1.x, 3.0 - 2.0 * 0.06 * G, 0.01);
    assert_near(after(|it| it.layers(Layers(2)), 0.5, Body::new().mask(Layers::FIRST)).0.y, 0.5 - 2.0 * G, 1e-9);
    assert_near(after(|it| it.one_way(true), -1.0, Body::new().velocity([0.0, 7.0, 0.0])).0.y, 0.5, MM);
}

#[test]
fn a_thrown_heap_settles_above_the_ground() {
    let mut world = World::default();
    world.add_solid(voxel_floor()).unwrap();
    let shapes =
        [Solid::cuboid([1.0, 0.6, 0.8]), Solid::cylinder(0.4, 0.7), Solid::capsule(0.3, 1.2), Solid::sphere(0.4)];
    for (index, shape) in (0..24).map(f64::from).zip(shapes.iter().cycle()) {
        let turn = rotation::from_turn([index * 37.0, index * 11.0, index * 53.0]);
        let frame = Frame::new().at([(index * 2.4).sin(), 1.0 + index * 0.9, (index * 2.4).cos()]).rotated(turn);
        body(&mut world, frame, shape.clone(), Body::new().damping(0.1, 3.0));
    }
    play(&mut world, 14.0);
    for body in world.bodies() {
        assert!((0.295..3.0).contains(&body.centre_of_mass().y), "{}", body.centre_of_mass());
        assert!(body.is_asleep(), "{:?} moves at {}", body.id(), body.world_velocity());
    }
}
