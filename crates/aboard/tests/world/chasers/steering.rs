//! Giving, changing and taking away a character's goal.

use aboard::{Error, Input, Shape, Volume};

use super::*;

fn arrivals(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Arrived { .. })).count()
}

#[test]
fn it_arrives_once_rests_and_comes_back_when_it_is_moved() {
    for (mut world, deck) in decks() {
        floor(&mut world, deck, 30.0);
        let who = walker(&mut world, deck, [0.0; 3], Steering::go_to(deck, [6.0, 1.0, 2.0]));
        assert_eq!(arrivals(&play(&mut world, 4.0)), 1);
        assert_at(feet_in(&world, who, deck), [6.0, 0.0, 2.0], 0.3);
        world.character_mut(who).unwrap().teleport(deck, Pose::at([-3.0, 0.0, 0.0])).unwrap();
        assert_eq!(arrivals(&play(&mut world, 4.0)), 1);
    }
}

#[test]
fn a_follower_does_not_attack_unless_it_is_told_to() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let leader = person(&mut world, deck, [5.0, 0.0, 0.0]);
    let who = walker(&mut world, deck, [0.0; 3], Steering::chase(leader).reach(2.0));
    assert!(attackers(&play(&mut world, 2.0)).is_empty());
    assert_near(feet_in(&world, who, deck).x, 2.5, 0.2);
    world.set_steering(who, Steering::chase(leader).attacking(0.5)).unwrap();
    assert_eq!(Vec::from_iter(attackers(&play(&mut world, 1.0))), [who]);
}

#[test]
fn a_goal_may_be_set_anew_in_every_tick() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let who = person(&mut world, deck, [0.0; 3]);
    for tick in 0..120 {
        world.set_steering(who, Steering::go_to(deck, [20.0 + f64::from(tick) / 100.0, 0.0, 0.0])).unwrap();
        world.step();
    }
    assert_near(feet_in(&world, who, deck).x, 9.6, 0.3);
}

#[test]
fn once_it_is_stopped_or_its_goal_is_gone_its_input_is_the_games() {
    for way in 0..4 {
        let (mut world, deck) = world_with_deck(Frame::new());
        let (target, buoy) =
            (person(&mut world, deck, [30.0, 0.0, 0.0]), world.add_frame(Frame::new().at([30.0, 0.0, 0.0])).unwrap());
        let steering = if way == 3 { Steering::go_to(buoy, [0.0; 3]) } else { Steering::chase(target) };
        let who = walker(&mut world, deck, [0.0; 3], steering);
        play(&mut world, 1.0);
        match way {
            0 => world.set_steering(who, Steering::stop()).unwrap(),
            1 => world.clear_steering(who).unwrap(),
            2 => world.remove_character(target).unwrap(),
            _ => world.remove_frame(buoy).unwrap(),
        }
        play(&mut world, 1.0);
        assert_near(feet_in(&world, who, deck).x, 4.9, 0.3);
        assert_eq!(world.journey(who).map(|it| it.progress()), (way != 1).then_some(Progress::Stopped));
        world.set_input(who, Input::walk([0.0, 0.0, 1.0])).unwrap();
        play(&mut world, 1.0);
        assert!(feet_in(&world, who, deck).z > 4.0);
    }
}

#[test]
fn a_spawner_in_a_volume_sends_each_chaser_to_the_target_with_the_shortest_way() {
    for (mut world, deck) in decks() {
        floor(&mut world, deck, 40.0);
        block(&mut world, deck, [0.2, 3.0, 30.0], [4.0, 1.5, 0.0]);
        let [behind_the_wall, in_the_open] = [6.0, -14.0].map(|x| person(&mut world, deck, [x, 0.0, 0.0]));
        let den = world.add_volume(Volume::trigger(Shape::sphere(2.5)).on(deck).at([0.0, 1.0, 0.0])).unwrap();
        world.add_spawner(Spawner::new(den, behind_the_wall).other_targets([in_the_open]).every(0.2).limit(4)).unwrap();
        let births = record(&mut world, 1.0, |world| {
            spawned(world.events()).first().map(|&who| (who, feet_in(world, who, deck)))
        });
        let (pack, places): (Vec<_>, Vec<_>) = births.into_iter().flatten().unzip();
        assert!(
            places.len() == 4 && places.iter().all(|feet| feet.y.abs() < 0.02 && feet.length() < 3.0),
            "{places:?}"
        );
        assert_eq!(attackers(&play(&mut world, 8.0)).len(), 4);
        assert!(pack.iter().all(|&who| world.chaser(who).unwrap().target() == in_the_open));

        world.character_mut(in_the_open).unwrap().set_enabled(false);
        world.set_steering(pack[0], Steering::go_to(deck, [-18.0, 0.0, 9.0])).unwrap();
        assert_eq!(Vec::from_iter(attackers(&play(&mut world, 14.0))), pack[1..]);
        world.clear_steering(pack[0]).unwrap();
        assert!(attackers(&play(&mut world, 14.0)).contains(&pack[0]));
    }
}

#[test]
fn a_route_can_be_walked_by_the_games_own_rules() {
    for (mut world, deck) in decks() {
        floor(&mut world, deck, 40.0);
        block(&mut world, deck, [0.2, 3.0, 16.0], [0.0, 1.5, 1.0]);
        let who = person(&mut world, deck, [-4.0, 0.0, 0.0]);
        let before = state_of(&world);
        let route = world.route(who, &Steering::go_to(deck, [4.0, 0.0, 0.0])).unwrap().unwrap();
        assert!(state_of(&world) == before && route.waypoints.iter().all(|it| it.frame == deck));
        assert_near(route.length, 17.0, 0.6);
        for waypoint in route.waypoints {
            for _ in 0..180 {
                let way = (waypoint.point - feet_in(&world, who, deck)).with_y(0.0);
                world.set_input(who, Input::walk(way * 2.0).in_space(aboard::Space::Frame)).unwrap();
                world.step();
            }
        }
        assert_at(feet_in(&world, who, deck), [4.0, 0.0, 0.0], 0.05);
    }
}

#[test]
fn bad_steering_is_refused_by_name() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let [who, other, gone] = [0.0, 2.0, 4.0].map(|x| person(&mut world, deck, [x, 0.0, 0.0]));
    world.remove_character(gone).unwrap();
    for (name, steering) in [
        ("point", Steering::go_to(deck, [f64::NAN; 3])),
        ("target", Steering::chase(who)),
        ("targets", Steering::chase_nearest([])),
        ("reach", Steering::chase(other).reach(0.0)),
        ("cooldown", Steering::chase(other).attacking(-1.0)),
        ("max_drop", Steering::chase(other).max_drop(f64::INFINITY)),
    ] {
        assert_invalid(&mut world, name, |world| world.route(who, &steering));
        assert_invalid(&mut world, name, |world| world.set_steering(who, steering));
    }
    assert!(matches!(refusal(&mut world, |world| world.set_steering(who, Steering::chase(gone))), Error::Stale(_)));
    assert!(matches!(refusal(&mut world, |world| world.set_steering(gone, Steering::stop())), Error::Stale(_)));
    assert_eq!(world.route(who, &Steering::go_to(deck, [1e8, 0.0, -1e8])), Ok(None));
}
