//! Jumps, their graces, and forces.

use aboard::glam::DVec3;
use aboard::{CharacterId, Event, Frame, FrameId, Input, State, World};

use super::{end, highest, path, ramp, toward, walk};
use crate::support::*;

fn jumps(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Jumped { .. })).count()
}

fn standing() -> (World, FrameId, CharacterId) {
    let (mut world, deck) = world_with_deck(Frame::new());
    let who = person(&mut world, deck, [0.0; 3]);
    world.step();
    (world, deck, who)
}

#[test]
fn a_held_jump_follows_the_parabola_once() {
    for rate in [30.0, 60.0, 240.0] {
        let (mut world, deck, who) = standing();
        world.set_tick_rate(rate).unwrap();
        for (tick, feet) in (1..).zip(path(&mut world, who, deck, Input::new().jumping(true), 3.0)) {
            let time = f64::from(tick) / rate;
            assert_near(feet.y, (5.0 * time - 9.81 * time * time / 2.0).max(0.0), 1e-5);
        }
    }
}

#[test]
fn it_lands_at_the_speed_that_it_left_with() {
    let (mut world, _, who) = standing();
    world.set_input(who, Input::new().jumping(true)).unwrap();
    let events = play(&mut world, 2.0);
    let [Event::Jumped { .. }, Event::Landed { speed, .. }] = events[..] else { panic!("{events:?}") };
    assert_near(speed, 5.0, 0.01);
}

#[test]
fn a_tap_between_ticks_is_a_short_jump() {
    let (mut world, deck, who) = standing();
    world.set_input(who, Input::new().jumping(true)).unwrap();
    let rising = 5.0 - 9.81 / 60.0;
    let wanted = (5.0 + rising) / 120.0 + (rising / 2.0_f64).powi(2) / (2.0 * 9.81);
    assert_near(highest(&path(&mut world, who, deck, Input::new(), 1.0)), wanted, MM);
}

#[test]
fn a_jump_is_allowed_just_after_an_edge() {
    for (ticks_late, wanted) in [(4, 1), (9, 0)] {
        let mut world = World::default();
        floor(&mut world, FrameId::WORLD, 4.0);
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        world.set_input(who, toward([1.0, 0.0, 0.0])).unwrap();
        while world.character(who).unwrap().state() != State::Fall {
            world.step();
        }
        (0..ticks_late).for_each(|_| world.step());
        world.set_input(who, Input::new().jumping(true)).unwrap();
        assert_eq!(jumps(&play(&mut world, 1.0)), wanted);
    }
}

#[test]
fn a_jump_pressed_just_before_landing_waits_for_it() {
    for (pressed_at, wanted) in [(0.4, 1), (0.2, 0)] {
        let (mut world, deck) = world_with_deck(Frame::new());
        let who = person(&mut world, deck, [0.0, 1.0, 0.0]);
        play(&mut world, pressed_at);
        world.set_input(who, Input::new().jumping(true)).unwrap();
        assert_eq!(jumps(&play(&mut world, 1.0)), wanted);
    }
}

#[test]
fn a_wall_takes_nothing_from_a_jump_and_a_ceiling_ends_it() {
    let (mut world, deck, who) = standing();
    for y in 0..10 {
        block(&mut world, deck, [8.0, 0.5, 1.0], [0.0, 0.25 + f64::from(y) / 2.0, -1.0]);
    }
    walk(&mut world, who, deck, toward([0.0, 0.0, -1.0]), 0.5);
    assert_near(highest(&path(&mut world, who, deck, toward([0.0, 0.0, -1.0]).jumping(true), 1.1)), APEX, MM);
    block(&mut world, deck, [6.0, 1.0, 6.0], [0.0, 2.8, 0.0]);
    walk(&mut world, who, deck, Input::new(), 0.1);
    assert_near(highest(&path(&mut world, who, deck, Input::new().jumping(true), 0.5)), 0.5, 1e-5);
    assert!(world.character(who).unwrap().is_grounded());
}

#[test]
fn it_jumps_onto_what_is_below_its_apex_and_no_higher() {
    for (height, wanted) in [(1.0, 1.0), (1.25, 1.25), (1.55, 0.0)] {
        let (mut world, deck, who) = standing();
        block(&mut world, deck, [20.0, height, 8.0], [11.0, height / 2.0, 0.0]);
        walk(&mut world, who, deck, toward([1.0, 0.0, 0.0]), 0.5);
        assert_near(end(&path(&mut world, who, deck, toward([1.0, 0.0, 0.0]).jumping(true), 2.0)).y, wanted, 1e-6);
    }
}

#[test]
fn a_jump_on_a_slope_lands_where_it_left() {
    let (mut world, deck, who) = standing();
    world.add_solid(ramp(40.0)).unwrap();
    walk(&mut world, who, deck, toward([1.0, 0.0, 0.0]), 2.0);
    let start = end(&walk(&mut world, who, deck, Input::new(), 0.5));
    assert_at(end(&path(&mut world, who, deck, Input::new().jumping(true), 2.0)), start, 0.1 * MM);
}

#[test]
fn it_steers_in_the_air_and_nothing_else_slows_it() {
    let (mut world, deck, who) = standing();
    path(&mut world, who, deck, toward([1.0, 0.0, 0.0]).jumping(true), 0.2);
    path(&mut world, who, deck, Input::new().jumping(true), 0.5);
    assert_near(world.character(who).unwrap().velocity().x, 15.0 * 0.2, 1e-9);
}

#[test]
fn impulses_and_forces_add_in() {
    let (mut world, deck, who) = standing();
    world.character_mut(who).unwrap().add_impulse([800.0, 0.0, 0.0]).unwrap();
    let braking = 5.0 * 5.0 / (2.0 * 0.2);
    assert_near(end(&walk(&mut world, who, deck, Input::new(), 1.0)).x, 100.0 / (2.0 * braking), 10.0 / 60.0);

    for _ in 0..60 {
        world.character_mut(who).unwrap().add_force([0.0, 0.0, 800.0]).unwrap();
        world.step();
    }
    assert_at(world.character(who).unwrap().velocity(), DVec3::Z * 1.2, 1e-9);

    world.character_mut(who).unwrap().add_impulse([0.0, 800.0, 0.0]).unwrap();
    assert_near(highest(&path(&mut world, who, deck, Input::new(), 2.0)), 4.0 * APEX, MM);
}
