//! What a character tells its animator, and takes from it.

use aboard::glam::DVec3;
use aboard::{Character, Event, Facing, Frame, FrameId, Input, Motion, Parameter, Rotator, Space, State, World};

use super::{fast_ship, hillside};
use crate::support::*;

#[test]
fn a_sailor_on_a_fast_ship_reports_only_its_own_motion() {
    let (mut world, ship) = fast_ship();
    let sailor = person(&mut world, ship, [20.0, 0.0, 0.0]);
    play(&mut world, 1.0);
    let it = world.character(sailor).unwrap();
    assert_eq!((it.state(), it.velocity(), it.turn_rate()), (State::Idle, DVec3::ZERO, 0.0));
    assert_at(it.world_velocity(), world.frame(ship).unwrap().velocity_at(it.pose().position), 1e-9);

    world.character_mut(sailor).unwrap().tune(|it| it.facing = Facing::Look).unwrap();
    world.set_input(sailor, Input::walk(DVec3::X).in_space(Space::Frame).turning(-70.0)).unwrap();
    play(&mut world, 1.0);
    let it = world.character(sailor).unwrap();
    assert_eq!(it.state(), State::Walk);
    assert_at(it.velocity(), world.frame(ship).unwrap().pose().vector(5.0 * DVec3::X), 1e-9);
    assert_near(it.turn_rate(), -70.0, 1e-9);
}

#[test]
fn it_reports_its_ground_and_what_is_in_its_way() {
    let mut world = hillside();
    let wall = block(&mut world, FrameId::WORLD, [20.0, 20.0, 1.0], [0.0, 0.0, -2.5]);
    let who = person(&mut world, FrameId::WORLD, [0.0, 0.1, 0.0]);
    world.set_input(who, Input::walk(DVec3::NEG_Z)).unwrap();
    play(&mut world, 1.0);
    let (it, hill) = (world.character(who).unwrap(), world.solids().next().unwrap().id());
    let ground = it.ground().unwrap();
    assert_eq!((ground.solid, ground.frame, ground.tag), (hill, FrameId::WORLD, Some("grass")));
    assert_at(ground.normal, Rotator::from_roll(20.0).up(), 1e-9);
    assert_near(ground.point.dot(ground.normal), 0.0, 1e-6);
    let contact = it.contacts().find(|contact| contact.object == wall.into()).unwrap();
    assert_at(contact.normal, DVec3::Z, 1e-9);
    assert_near(contact.point.z, -2.0, 1e-6);
    // It runs on the spot, and an animator must see that.
    assert_near(it.velocity().length(), 0.0, 1e-6);

    world.set_input(who, Input::walk(DVec3::Z)).unwrap();
    play(&mut world, 0.2);
    assert!(world.character(who).unwrap().contacts().all(|contact| contact.object != wall.into()));
}

#[test]
fn a_landing_has_the_speed_against_the_ground() {
    for rising in [0.0, 3.0, -3.0_f64] {
        let (mut world, _) = world_with_deck(Frame::new().moving(Motion::new().velocity([4.0, rising, 0.0])));
        person(&mut world, FrameId::WORLD, [0.0, 5.0, 0.0]);
        let landings: Vec<_> = play(&mut world, 3.0)
            .into_iter()
            .filter_map(|event| if let Event::Landed { speed, .. } = event { Some(speed) } else { None })
            .collect();
        assert_eq!(landings.len(), 1);
        assert_near(landings[0], (rising * rising + 2.0 * 9.81 * 5.0).sqrt(), 0.02);
    }
}

#[test]
fn root_motion_moves_it_once_in_its_own_axes_and_not_through_walls() {
    let (mut world, ship) = fast_ship();
    block(&mut world, ship, [1.0, 3.0, 9.0], [-3.5, 1.5, 0.0]);
    let who = world.add_character(Character::new().on(ship).rotated(Rotator::from_yaw(90.0))).unwrap();
    play(&mut world, 0.1);
    // Two drawn frames between ticks add up.
    for _ in 0..2 {
        world.set_input(who, Input::new().root_motion([0.0, 0.0, -0.25])).unwrap();
    }
    play(&mut world, 1.0);
    assert_at(feet_in(&world, who, ship), [-0.5, 0.0, 0.0], 1e-4);
    world.set_input(who, Input::new().root_motion([0.0, 0.0, -10.0])).unwrap();
    play(&mut world, 1.0);
    assert_at(feet_in(&world, who, ship), [-2.7, 0.0, 0.0], 1e-4);
}

#[test]
fn every_write_to_a_parameter_is_logged_in_order_for_one_tick() {
    let mut world = World::default();
    let [a, b] = [0.0, 5.0].map(|x| person(&mut world, FrameId::WORLD, [x, 0.0, 0.0]));
    let writes = [
        (b, "armed", true.into()),
        (a, "combo", 2.into()),
        (b, "armed", false.into()),
        (a, "swing", Parameter::Trigger),
        (a, "swing", Parameter::Trigger),
        (a, "lean", 0.5.into()),
    ];
    for (who, name, value) in writes {
        world.character_mut(who).unwrap().set_parameter(name, value).unwrap();
    }
    assert_eq!(world.character(b).unwrap().parameter("armed"), Some(Parameter::Bool(false)));
    assert_eq!(world.character(a).unwrap().parameter("armed"), None);
    let mut world = World::from(world.snapshot());
    world.step();
    assert!(world.parameter_writes().iter().map(|it| (it.character, &*it.name, it.value)).eq(writes));
    world.step();
    assert_eq!(world.parameter_writes(), []);
    assert!(world.character(a).unwrap().parameters().map(|it| it.0).eq(["combo", "swing", "lean"]));
}

#[test]
fn a_bad_parameter_or_root_motion_is_refused() {
    let world = &mut World::default();
    let who = person(world, FrameId::WORLD, [0.0; 3]);
    world.character_mut(who).unwrap().set_parameter("lean", 0.5).unwrap();
    assert_invalid(world, "parameter", |world| world.character_mut(who)?.set_parameter("lean", f64::NAN));
    assert_invalid(world, "parameter", |world| world.character_mut(who)?.set_parameter("lean", true));
    assert_invalid(world, "name", |world| world.character_mut(who)?.set_parameter("", 1));
    assert_invalid(world, "root_motion", |world| world.set_input(who, Input::new().root_motion(DVec3::NAN)));
    (1..256).try_for_each(|index| world.character_mut(who)?.set_parameter(&index.to_string(), index)).unwrap();
    assert_invalid(world, "parameters", |world| world.character_mut(who)?.set_parameter("one more", 1));
}
