//! Bodies that touch nothing.

use aboard::glam::DMat3;

use super::*;
use crate::support::*;

#[test]
fn a_throw_follows_its_parabola() {
    let mut world = World::default();
    let id = cube(&mut world, FrameId::WORLD, [0.0; 3], Body::new().velocity([2_000.0, 9.0, 0.0]).gravity_scale(0.5));
    for (tick, at) in (1..).zip(record(&mut world, 3.0, |world| position(world, id))) {
        let time = f64::from(tick) / 60.0;
        assert_at(at, [2_000.0 * time, 9.0 * time - G / 4.0 * time * time, 0.0], 1e-9);
    }
}

#[test]
fn an_orbit_keeps_its_radius() {
    let mut world = weightless_world();
    world.add_field(Field::inverse_square(4.0, 100.0)).unwrap();
    let id = cube(&mut world, FrameId::WORLD, [100.0, 0.0, 0.0], Body::new().velocity([0.0, 0.0, 20.0]));
    for at in record(&mut world, 100.0, |world| position(world, id)) {
        assert_near(at.length(), 100.0, MM);
    }
}

#[test]
fn a_tumbling_wreck_keeps_its_momentum_and_its_rider() {
    let mut world = weightless_world();
    let spin = Body::new().spin([40.0, 5.0, 60.0]).velocity([1.0, 2.0, 3.0]);
    let wreck = body(&mut world, Frame::new().at([1e5, 0.0, 0.0]), Solid::cuboid([8.0, 2.0, 14.0]), spin);
    let alone = |world: &World| {
        let (body, axes) = (world.body(wreck).unwrap(), DMat3::from_quat(world.frame(wreck).unwrap().pose().rotation));
        let momentum = axes * body.inertia() * axes.transpose() * body.angular_velocity();
        (momentum, momentum.dot(body.angular_velocity()))
    };
    let (momentum, energy) = alone(&world);
    for now in record(&mut world, 30.0, alone) {
        assert_at(now.0 / momentum.length(), momentum.normalize(), 1e-9);
        assert_near(now.1 / energy, 1.0, 1e-7);
    }
    assert_at(position(&world, wreck), [1e5 + 30.0, 60.0, 90.0], 1e-6);

    world.add_field(Field::direction([0.0, -G, 0.0]).on(wreck)).unwrap();
    let rider = person(&mut world, wreck, [3.0, 1.0, 5.0]);
    play(&mut world, 0.5);
    let place = world.character(rider).unwrap().local_pose();
    assert!(
        record(&mut world, 10.0, |world| world.character(rider).unwrap().local_pose()).iter().all(|&it| it == place)
    );
    assert_eq!(world.character(rider).unwrap().frame(), wreck);
}

#[test]
fn forces_and_impulses_act_where_they_are_applied() {
    let mut world = weightless_world();
    let [struck, pushed, wound] =
        [0.0, 10.0, 20.0].map(|x| cube(&mut world, FrameId::WORLD, [x, 0.0, 0.0], Body::new().mass(6.0)));
    world.body_mut(struck).unwrap().add_impulse_at([0.0, 0.0, -3.0], [0.5, 0.0, 0.0]).unwrap();
    for _ in 0..60 {
        world.body_mut(pushed).unwrap().add_force([0.0, 12.0, 0.0]).unwrap();
        world.body_mut(wound).unwrap().add_torque([0.0, 0.0, 2.0]).unwrap();
        world.step();
    }
    let spin = |world: &World, id| world.body(id).unwrap().angular_velocity();
    assert_at(velocity(&world, struck), [0.0, 0.0, -0.5], 1e-9);
    assert_at(spin(&world, struck), [0.0, 1.5_f64.to_degrees(), 0.0], 1e-6);
    assert_at(position(&world, pushed), [10.0, 1.0, 0.0], 1e-9);
    assert_at(spin(&world, wound), [0.0, 0.0, 2.0_f64.to_degrees()], 1e-6);

    world.body_mut(pushed).unwrap().add_force_at([60.0, 0.0, 0.0], [10.0, 0.0, 0.0]).unwrap();
    play(&mut world, 1.0);
    assert_at(velocity(&world, pushed), [1.0 / 6.0, 2.0, 0.0], 1e-9);
    assert_at(spin(&world, pushed), [0.0, 0.0, 1.0_f64.to_degrees()], 1e-6);
}

#[test]
fn velocity_is_that_of_the_centre_of_mass_and_damping_fades_it() {
    let mut world = weightless_world();
    let id = body(&mut world, Frame::new(), Solid::sphere(1.0).at([5.0, 0.0, 0.0]), Body::new().damping(0.5, 2.0));
    world.body_mut(id).unwrap().set_angular_velocity([0.0, 90.0, 0.0]).unwrap();
    play(&mut world, 1.0);
    assert_at(world.body(id).unwrap().centre_of_mass(), [5.0, 0.0, 0.0], 1e-9);
    assert_at(world.body(id).unwrap().angular_velocity(), [0.0, 90.0 * (-2.0_f64).exp(), 0.0], 1e-6);
    world.body_mut(id).unwrap().set_world_velocity([0.0, 4.0, 0.0]).unwrap();
    play(&mut world, 2.0);
    assert_at(velocity(&world, id), [0.0, 4.0 * (-1.0_f64).exp(), 0.0], 1e-9);
}
