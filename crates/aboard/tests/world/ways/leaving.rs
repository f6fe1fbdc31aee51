//! From one way of moving to another: into a hull from below, into a lake behind a crate, and off a ship into a state.

use aboard::glam::DVec3;
use aboard::{
    Character, Crate, CustomState, Event, Frame, FrameId, Input, Motion, Release, Rotator, Shape, Solid, Space, State,
    Volume, World,
};

use crate::support::*;

fn sea() -> World {
    let mut world = World::default();
    world.add_volume(Volume::water(Shape::cuboid([400.0, 30.0, 400.0])).at([0.0, -15.0, 0.0])).unwrap();
    world
}

#[test]
fn a_diver_rests_in_the_hole_of_a_hull_and_climbs_in() {
    let mut world = sea();
    let hull = world.add_frame(Frame::new().at([0.0, -10.0, 0.0])).unwrap();
    [-3.0, 3.0].into_iter().for_each(|x| _ = block(&mut world, hull, [4.0, 0.2, 10.0], [x, -0.1, 0.0]));
    world.add_volume(Volume::interior(Shape::cuboid([10.0, 3.0, 10.0])).on(hull).at([0.0, 1.5, 0.0])).unwrap();
    let who = person(&mut world, FrameId::WORLD, [0.0, -12.2, 0.0]);
    let states = record(&mut world, 8.0, |world| world.character(who).unwrap().state());
    assert!(states.iter().all(|&state| state == State::Swim));
    assert_near(feet_in(&world, who, hull).y, -0.75 * 1.8, MM);
    world.set_input(who, Input::walk([1.0, 0.0, 0.0])).unwrap();
    play(&mut world, 1.5);
    assert_near(feet_in(&world, who, hull).y, 0.0, 1e-6);
    assert_eq!(world.character(who).unwrap().state(), State::Walk);
}

#[test]
fn one_who_pushes_a_crate_into_a_lake_lets_go_and_swims() {
    let mut world = sea();
    world.add_solid(Solid::cuboid([100.0, 0.01, 20.0]).rotated(Rotator::from_roll(-15.0))).unwrap();
    world.add_crate(Crate::new().at([-1.0, 0.95, 0.0])).unwrap();
    let who = world.add_character(Character::new().at([-2.1, 0.7, 0.0]).rotated(Rotator::from_yaw(-90.0))).unwrap();
    play(&mut world, 0.7);
    world.set_input(who, Input::walk([1.0, 0.0, 0.0]).grabbing(true)).unwrap();
    let events = play(&mut world, 6.0);
    assert!(events.iter().any(|event| matches!(event, Event::Released { reason: Release::HolderSwam, .. })));
    assert_eq!(world.character(who).unwrap().state(), State::Swim);
}

#[test]
fn a_held_velocity_has_nothing_of_a_ship_that_was_left() {
    for gravity_scale in [0.0, 1.0] {
        let mut world = World::default();
        let ship = world.add_frame(Frame::new().moving(Motion::new().velocity([20.0, 0.0, 0.0]))).unwrap();
        let who = person(&mut world, ship, [0.0; 3]);
        play(&mut world, 2.0);
        let hover = CustomState::new("hover").moving([0.0; 3], Space::World).gravity_scale(gravity_scale);
        world.character_mut(who).unwrap().enter(hover).unwrap();
        world.step();
        let falling = DVec3::NEG_Y * (gravity_scale * 9.81 * (2.0 + 1.0 / 60.0));
        assert_at(world.character(who).unwrap().world_velocity(), falling, 1e-6);
    }
}
