//! Fast and thin bodies against thin things.

use aboard::Rotator;

use super::*;
use crate::support::*;

#[test]
fn a_tumbling_plank_lands_on_a_mesh() {
    for turn in 0..24 {
        let mut world = World::default();
        world.add_solid(Solid::new(Shape::height_field([0.0; 25], 5, 4.0).unwrap())).unwrap();
        let angle = f64::from(turn) * 37.0;
        let frame = Frame::new().at([0.1, 10.0, -0.2]).rotated(Rotator::new(angle, angle * 0.7, angle * 1.9));
        let id = body(&mut world, frame, Solid::cuboid([1.0, 0.02, 0.2]), Body::new().spin([angle, 0.0, 300.0]));
        for at in record(&mut world, 3.0, |world| position(world, id).y) {
            assert!(at > 0.005, "turn {turn}: {at}");
        }
    }
}

/// Its speed after it has gone about 500 m in a room 2 m wide.
fn rattle(velocity: DVec3) -> f64 {
    let mut world = weightless_world();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let along = DVec3::AXES[axis];
        block(&mut world, FrameId::WORLD, (40.0 - along * 39.99).into(), (along * side * 1.005).into());
    }
    let lively = Body::new().restitution(1.0).friction(0.0).velocity(velocity);
    let id = body(&mut world, Frame::new(), Solid::sphere(0.05), lively);
    for at in record(&mut world, 500.0 / velocity.length(), |world| position(world, id)) {
        assert!(at.abs().max_element() < 0.955, "{at}");
    }
    world.body(id).unwrap().world_velocity().length()
}

#[test]
fn a_ball_glances_from_wall_to_wall_within_a_tick() {
    let slow = DVec3::new(41.0, -25.0, 14.0);
    assert_near(rattle(slow), slow.length(), 1e-6);
    assert!(rattle(slow * 10.0) <= slow.length() * 10.0 + 1e-6);
}

#[test]
fn a_heavy_body_does_not_drive_a_light_one_through_a_thin_wall() {
    let mut world = weightless_world();
    block(&mut world, FrameId::WORLD, [0.01, 9.0, 9.0], [0.005, 0.0, 0.0]);
    let light = body(&mut world, Frame::new().at([-0.05, 0.0, 0.0]), Solid::cuboid([0.1; 3]), Body::new().mass(1.0));
    let heavy =
        cube(&mut world, FrameId::WORLD, [-5.0, 0.0, 0.0], Body::new().mass(2_000.0).velocity([150.0, 0.0, 0.0]));
    play(&mut world, 0.5);
    assert!(position(&world, light).x < -0.045 && position(&world, heavy).x < -0.495);
}

#[test]
fn a_small_ball_rolls_as_fast_as_it_goes() {
    let mut world = grounded_world();
    let rolling = Body::new().velocity([20.0, 0.0, 0.0]).spin([0.0, 0.0, (-20.0_f64 / 0.05).to_degrees()]);
    let id = body(&mut world, Frame::new().at([0.0, 0.05, 0.0]), Solid::sphere(0.05), rolling);
    play(&mut world, 2.0);
    assert_at(velocity(&world, id), [20.0, 0.0, 0.0], 0.01);
}

#[test]
fn a_thin_trigger_notices_a_ball_that_passes_it_or_bounces_back_through_it() {
    for (start, wall) in [-3.0, -3.25, -4.4].into_iter().flat_map(|start| [(start, false), (start, true)]) {
        let mut world = weightless_world();
        world.add_volume(Volume::trigger(Shape::cuboid([0.02, 9.0, 9.0]))).unwrap();
        wall.then(|| block(&mut world, FrameId::WORLD, [1.0, 9.0, 9.0], [1.0, 0.0, 0.0]));
        let shot = Body::new().restitution(1.0).velocity([600.0, 0.0, 0.0]);
        body(&mut world, Frame::new().at([start, 0.0, 0.0]), Solid::sphere(0.05), shot);
        let events = play(&mut world, 0.2);
        let told: Vec<_> =
            events.iter().filter(|it| matches!(it, Event::Entered { .. } | Event::Exited { .. })).collect();
        assert!(matches!(told[..], [Event::Entered { .. }, Event::Exited { .. }]), "from {start}, {wall}: {told:?}");
    }
}

#[test]
fn a_ball_or_a_drum_rolls_over_seams_without_a_hop() {
    let floors: [fn(&mut World); 2] = [
        |world| _ = world.add_solid(Solid::new(Shape::height_field([0.0; 101 * 101], 101, 1.3).unwrap())).unwrap(),
        |world| {
            (-30..30)
                .for_each(|it| _ = block(world, FrameId::WORLD, [2.0, 1.0, 40.0], [2.0 * f64::from(it), -0.5, 0.0]))
        },
    ];
    let lying = Rotator::from_pitch(90.0);
    let shapes =
        [Solid::sphere(0.25), Solid::capsule(0.25, 1.0).rotated(lying), Solid::cylinder(0.25, 1.0).rotated(lying)];
    for (index, solid) in shapes.into_iter().enumerate() {
        for (make_floor, speed) in floors.into_iter().flat_map(|it| [3.0, 15.0, 30.0].map(|speed| (it, speed))) {
            let mut world = World::default();
            make_floor(&mut world);
            let start = Frame::new().at([-50.0, 0.25, 0.37]);
            let id = body(&mut world, start, solid.clone(), Body::new().velocity([speed, 0.0, 0.0]));
            let highest = record(&mut world, 3.0, |world| position(world, id).y).into_iter().fold(0.0, f64::max);
            assert!(highest < 0.25 + MM, "shape {index} at {speed} m/s: {highest}");
        }
    }
}

#[test]
fn a_small_heavy_body_takes_along_the_character_or_the_crate_that_it_hits() {
    for (speed, start) in [20.0, 60.0, 150.0].into_iter().flat_map(|it| [-5.0, -5.3, -5.7].map(|start| (it, start))) {
        for is_crate in [false, true] {
            let mut world = grounded_world();
            let target: Object = match is_crate {
                true => world.add_crate(aboard::Crate::new().mass(80.0).at([0.0, 0.5, 0.0])).unwrap().into(),
                false => person(&mut world, FrameId::WORLD, [0.0; 3]).into(),
            };
            play(&mut world, 0.2);
            let shot = Body::new().mass(200.0).gravity_scale(0.0).velocity([speed, 0.0, 0.0]);
            let id = body(&mut world, Frame::new().at([start, 0.6, 0.0]), Solid::cuboid([0.3; 3]), shot);
            let ahead = |world: &World| match target {
                Object::Crate(it) => world.crate_ref(it).unwrap().pose().position.x - 0.5,
                Object::Character(it) => feet_in(world, it, FrameId::WORLD).x - 0.3,
                _ => unreachable!(),
            };
            for gap in record(&mut world, 6.0 / speed + 0.05, |world| ahead(world) - position(world, id).x) {
                assert!(gap > 0.14, "{target:?} at {speed} m/s from {start}: {gap}");
            }
            assert_near(velocity(&world, id).x, speed * 200.0 / 280.0, 0.04 * speed);
        }
    }
}
