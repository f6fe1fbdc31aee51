//! Bodies of different spaces that touch, and the momentum between a ship and what is in it.

use aboard::{Ends, Input, Motion, OnCrush, Space};

use super::*;
use crate::support::*;

fn momentum(world: &World) -> DVec3 {
    world.bodies().map(|body| body.world_velocity() * body.mass()).sum()
}

#[test]
fn a_box_dropped_on_cargo_stacks_as_on_the_ground() {
    let steady = Frame::new().moving(Motion::new().velocity([30.0, 2.0, 0.0]));
    for (frame, speed) in [(Frame::new(), DVec3::ZERO), (steady, DVec3::new(30.0, 2.0, 0.0))] {
        for mass in [30.0, 100.0, 4_000.0] {
            let (mut world, deck) = world_with_deck(frame.clone());
            cube(&mut world, deck, [0.0, 0.5, 0.0], Body::new().mass(100.0));
            let top = cube(&mut world, FrameId::WORLD, [0.0, 3.5, 0.0], Body::new().mass(mass).velocity(speed));
            for fastest in record(&mut world, 2.0, |world| velocity(world, top).distance(speed)) {
                assert!(fastest <= (2.0 * G * 2.0).sqrt(), "{fastest} m/s");
            }
            assert_at(pose_on(&world, top, deck).position, [0.0, 1.5, 0.0], 2.0 * MM);
        }
    }
}

#[test]
fn cargo_that_is_thrown_about_in_a_ship_keeps_the_momentum_of_both() {
    let mut world = weightless_world();
    let ship = shuttle(&mut world, Frame::new(), Body::new()).frame;
    let cargo = cube(&mut world, ship, [0.0, 1.5, 0.0], Body::new().mass(2_000.0).velocity([0.0, 0.0, -8.0]));
    for now in record(&mut world, 3.0, momentum) {
        assert_at(now, [0.0, 0.0, -16_000.0], 16.0);
    }
    assert!(world.body(cargo).unwrap().is_asleep());
}

#[test]
fn pinning_a_box_to_a_wall_does_not_drive_the_ship() {
    let mut world = weightless_world();
    let ship = shuttle(&mut world, Frame::new(), Body::new()).frame;
    cube(&mut world, ship, [2.5, 0.5, 0.0], Body::new().mass(4.0));
    let who = person(&mut world, ship, [1.6, 0.0, 0.0]);
    world.set_input(who, Input::walk([1.0, 0.0, 0.0]).in_space(Space::Frame)).unwrap();
    play(&mut world, 20.0);
    assert_at(velocity(&world, ship), [0.0; 3], 1e-5);
    assert_at(position(&world, ship), [0.0; 3], MM);
}

#[test]
fn pushing_off_a_quay_moves_the_pushers_own_boat_the_other_way() {
    let mut world = weightless_world();
    world.add_field(Field::direction([0.0, -G, 0.0])).unwrap();
    let floating = Body::new().gravity_scale(0.0);
    let boat = body(&mut world, Frame::new(), Solid::cuboid([4.0, 1.0, 4.0]), floating.mass(4_000.0));
    let other =
        body(&mut world, Frame::new().at([2.6, 1.6, 0.0]), Solid::cuboid([2.0, 1.0, 4.0]), floating.mass(1_000.0));
    let who = person(&mut world, boat, [1.29, 0.5, 0.0]);
    world.set_input(who, Input::walk([1.0, 0.0, 0.0])).unwrap();
    play(&mut world, 0.5);
    assert!(velocity(&world, other).x > 0.2);
    assert_near(momentum(&world).x + 80.0 * velocity(&world, boat).x, 0.0, 5.0);
}

#[test]
fn cargo_that_snags_on_the_shore_stops_its_ship() {
    let mut world = World::default();
    let gliding = Body::new().mass(5_000.0).gravity_scale(0.0).velocity([1.0, 0.0, 0.0]);
    let barge = body(&mut world, Frame::new(), Solid::cuboid([8.0, 1.0, 4.0]), gliding);
    block(&mut world, barge, [0.2, 1.0, 4.0], [-0.6, 1.0, 0.0]);
    let cargo = cube(&mut world, barge, [0.0, 1.0, 0.0], Body::new().mass(20.0));
    block(&mut world, FrameId::WORLD, [0.02, 0.8, 20.0], [1.51, 1.1, 0.0]);
    for at in record(&mut world, 1.5, |world| position(world, cargo).x) {
        assert!(at < 1.0 + 5.0 * MM, "{at}");
    }
    assert!(velocity(&world, barge).x < 0.3, "{}", velocity(&world, barge));
}

#[test]
fn solids_on_child_frames_stop_a_body_and_lift_it_as_they_move() {
    let mut world = grounded_world();
    let ship = body(&mut world, Frame::new().at([0.0, 3.0, 0.0]), Solid::cuboid([4.0, 1.0, 4.0]), Body::new());
    let stroke = Motion::new().path([[0.0; 3], [0.0, -1.0, 0.0]], 0.5, Ends::Stop);
    let legs = world.add_frame(Frame::new().on(ship).at([0.0, -1.5, 0.0]).moving(stroke).paused()).unwrap();
    block(&mut world, legs, [3.0, 2.0, 3.0], [0.0; 3]);
    play(&mut world, 2.0);
    assert_at(position(&world, ship), [0.0, 2.5, 0.0], MM);
    assert!(world.body(ship).unwrap().is_asleep());
    world.frame_mut(legs).unwrap().play().unwrap();
    play(&mut world, 4.0);
    assert_at(position(&world, ship), [0.0, 3.5, 0.0], MM);
}

#[test]
fn a_press_stops_for_a_body_or_sinks_into_it_and_never_drives_it_through_the_floor() {
    for (on_crush, speed) in [OnCrush::Stop, OnCrush::Continue].into_iter().flat_map(|it| [(it, 0.1), (it, 6.0)]) {
        let mut world = World::default();
        block(&mut world, FrameId::WORLD, [20.0, 0.01, 20.0], [0.0, -0.005, 0.0]);
        let id = cube(&mut world, FrameId::WORLD, [0.0, 0.5, 0.0], Body::new().mass(5.0));
        let stroke = Motion::new().path([[0.0; 3], [0.0, -0.6, 0.0]], speed, Ends::Stop);
        let press = world.add_frame(Frame::new().at([0.0, 1.3, 0.0]).moving(stroke).on_crush(on_crush)).unwrap();
        block(&mut world, press, [3.0, 0.2, 3.0], [0.0; 3]);
        let events = play(&mut world, 7.0);
        let blocked = events
            .iter()
            .any(|it| matches!(*it, Event::Blocked { frame, by, .. } if frame == press && by == id.into()));
        let crushed = events
            .iter()
            .filter(|it| matches!(**it, Event::Crushed { who, by, .. } if who == id.into() && by == press));
        assert_near(position(&world, id).y, 0.5, 5.0 * MM);
        if on_crush == OnCrush::Stop {
            assert!(blocked && crushed.count() == 0);
            assert!(
                (1.095..1.1 + speed / 60.0 + MM).contains(&position(&world, press).y),
                "{}",
                position(&world, press)
            );
        } else {
            assert!(!blocked && crushed.count() == 1);
        }
    }
}

#[test]
fn a_blow_is_told_for_the_lighter_with_its_point_normal_and_impulse() {
    for light_first in [false, true] {
        let mut world = weightless_world();
        let ball = |world: &mut World| {
            body(world, Frame::new(), Solid::sphere(1.0), Body::new().mass(10.0).velocity([6.0, 0.0, 0.0]))
        };
        let early = light_first.then(|| ball(&mut world));
        cube(&mut world, FrameId::WORLD, [3.0, 0.0, 0.0], Body::new().mass(20.0).restitution(0.5));
        let light = early.unwrap_or_else(|| ball(&mut world));
        let events = play(&mut world, 1.0);
        let [Event::Struck { body, speed, point, normal, impulse, .. }] = events[..] else { panic!("{events:?}") };
        assert_eq!(body, light);
        assert_near(speed, 6.0, 1e-9);
        assert_at(point, [2.5, 0.0, 0.0], 0.01);
        assert_at(normal, [-1.0, 0.0, 0.0], 1e-9);
        assert_near(impulse, 1.5 * 6.0 * (10.0 * 20.0 / 30.0), 1e-6);
    }
}

#[test]
fn only_a_body_that_outweighs_a_character_crushes_it() {
    for (mass, crushes) in [(5.0, false), (70.0, false), (2_000.0, true)] {
        let mut world = grounded_world();
        person(&mut world, FrameId::WORLD, [0.0; 3]);
        cube(&mut world, FrameId::WORLD, [0.0, 4.0, 0.0], Body::new().mass(mass));
        assert_eq!(
            play(&mut world, 3.0).iter().any(|event| matches!(event, Event::Crushed { .. })),
            crushes,
            "{mass} kg"
        );
    }
}

#[test]
fn a_sitter_is_hit_and_one_who_floats_is_knocked_back() {
    for seated in [false, true] {
        let mut world = weightless_world();
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        if seated {
            let seat = world.add_seat(Seat::new()).unwrap();
            world.character_mut(who).unwrap().sit(seat).unwrap();
        }
        let shot = Body::new().mass(20.0).velocity([30.0, 0.0, 0.0]);
        let ball = body(&mut world, Frame::new().at([-2.0, 0.9, 0.0]), Solid::sphere(0.1), shot);
        let events = play(&mut world, 0.1);
        assert!(events.iter().any(|it| matches!(*it, Event::Struck { other, .. } if other == who.into())));
        let shared = if seated { 0.0 } else { 30.0 * 20.0 / 100.0 };
        assert_near(velocity(&world, ball).x, shared, 0.3);
        assert_near(world.character(who).unwrap().world_velocity().x, shared, 0.3);
    }
}

#[test]
fn landing_on_a_light_sled_shares_its_momentum() {
    let mut world = grounded_world();
    let sliding = Body::new().mass(20.0).friction(0.0).velocity([5.0, 0.0, 0.0]);
    let sled = body(&mut world, Frame::new().at([0.0, 0.1, 0.0]), Solid::cuboid([6.0, 0.2, 3.0]), sliding);
    let who = person(&mut world, FrameId::WORLD, [1.0, 0.4, 0.0]);
    play(&mut world, 0.6);
    assert_eq!(world.character(who).unwrap().frame(), sled);
    assert_near(velocity(&world, sled).x, 5.0 * 20.0 / 100.0, 0.05);
}

#[test]
fn a_heap_on_one_spot_comes_apart_without_being_thrown() {
    let mut world = grounded_world();
    let ids: Vec<_> = (0..60).map(|_| cube(&mut world, FrameId::WORLD, [0.0, 0.5, 0.0], Body::new())).collect();
    for fastest in
        record(&mut world, 0.5, |world| ids.iter().map(|&id| velocity(world, id).length()).fold(0.0, f64::max))
    {
        assert!(fastest < 10.0, "{fastest} m/s");
    }
    assert!(ids.iter().all(|&id| position(&world, id).y > 0.45));
}

#[test]
fn heavy_boxes_dropped_on_a_light_one_come_to_rest() {
    for (tick_rate, masses) in
        [30.0, 60.0].into_iter().flat_map(|it| [(it, [5.0, 100.0, 400.0]), (it, [5.0, 400.0, 400.0])])
    {
        let mut world = grounded_world();
        world.set_tick_rate(tick_rate).unwrap();
        let ids = [0, 1, 2].map(|storey| {
            let (size, start) = (0.5 - 0.0625 * storey as f64, [0.01 * storey as f64, 2.0 + 1.5 * storey as f64, 0.0]);
            body(
                &mut world,
                Frame::new().at(start),
                Solid::cuboid([size, 0.25, size]),
                Body::new().mass(masses[storey]),
            )
        });
        play(&mut world, 1.5);
        let events = play(&mut world, 1.5);
        assert!(
            events.is_empty() && ids.iter().all(|&id| world.body(id).unwrap().is_asleep()),
            "{masses:?}: {events:?}"
        );
    }
}

#[cfg(feature = "parallel")]
#[test]
fn many_islands_and_frames_give_the_same_bits_on_any_number_of_threads() {
    use aboard::{Body, Frame, Solid, World};
    let mut world = World::new();
    for index in 0..600 {
        world.add_frame(Frame::new().at([f64::from(index), 90.0, 0.0]).spinning([0.0, f64::from(index), 0.0])).unwrap();
    }
    for x in [0.0, 60.0] {
        let ship = world.add_frame(Frame::new().at([x, 0.0, 0.0])).unwrap();
        crate::support::floor(&mut world, ship, 40.0);
        world.add_body(ship, Body::new().gravity_scale(0.0)).unwrap();
        for index in 0..120 {
            let (stack, storey) = (index / 2, f64::from(index % 2));
            let place = [
                f64::from(stack % 8) * 3.0 - 12.0 + 0.4 * storey,
                0.5 + 1.2 * storey,
                f64::from(stack / 8) * 3.0 - 12.0,
            ];
            let id = world.add_frame(Frame::new().on(ship).at(place)).unwrap();
            world.add_solid(Solid::cuboid([1.0; 3]).on(id)).unwrap();
            world.add_body(id, Body::new().mass(20.0)).unwrap();
        }
    }
    let [one, three] = [1, 3].map(|threads| {
        let (mut world, pool) = (world.clone(), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let step = |_| {
            world.step();
            world.events().to_vec()
        };
        (pool.install(|| (0..40).flat_map(step).collect::<Vec<_>>()), crate::support::state_of(&world))
    });
    assert!(one == three && one.0.len() > 100);
}
