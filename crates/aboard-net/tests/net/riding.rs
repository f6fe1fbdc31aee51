use aboard::glam::DVec3;
use aboard::{Character, Event, Frame, FrameId, Input, Motion, Pose, Rotator, Solid, State, World, rotation};
use aboard_net::Authority;

use crate::party::*;

pub fn distance_to_path(point: DVec3, path: &[DVec3]) -> f64 {
    let to_leg = |leg: &[DVec3]| {
        let along = leg[1] - leg[0];
        point.distance(
            leg[0] + along * ((point - leg[0]).dot(along) / along.length_squared().max(1e-30)).clamp(0.0, 1.0),
        )
    };
    path.windows(2).map(to_leg).fold(f64::INFINITY, f64::min)
}

/// The first guest walks in loops and jumps; everyone must draw it on the path that it took.
#[track_caller]
pub fn everyone_draws_a_walk_on_its_path(party: &mut Party, deck: FrameId) {
    let walker = party.guests[0].me;
    let (mut path, mut worst) = (vec![drawn(&party.guests[0].world, walker, deck)], 0.0f64);
    let start = path[0];
    for tick in 0..600 {
        let (sin, cos) = (f64::from(tick) / 40.0).sin_cos();
        party.guests[0].press(if tick < 500 { walk(cos, sin).jumping(tick % 200 > 150) } else { Input::new() });
        party.step();
        path.push(drawn(&party.guests[0].world, walker, deck));
        worst = party.worlds().map(|world| distance_to_path(drawn(world, walker, deck), &path)).fold(worst, f64::max);
    }
    assert!(worst < 5.0 * MM, "{worst} m off its path");
    assert!(path.iter().any(|point| point.distance(start) > 5.0) && path.iter().any(|point| point.y > start.y + 1.0));
    assert!(party.worlds().all(|world| drawn(world, walker, deck).distance(path[600]) < 2.0 * MM));
}

#[test]
fn a_walker_on_a_fast_turning_deck_is_drawn_on_its_path_and_never_corrected() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [0.0, -8.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z])));
        party.run(30);
        everyone_draws_a_walk_on_its_path(&mut party, deck);
        assert_eq!(party.guests[0].corrections(), 0, "{authority:?}");
    }
}

#[test]
fn a_frame_that_the_host_drives_carries_its_riders_everywhere() {
    for authority in BOTH {
        let (world, deck) = deck(Frame::new());
        let mut party = Party::new(world, authority, [Character::new().on(deck).at([9.0, 0.0, 0.0])]);
        let (me, goal) = (party.guests[0].me, Pose::new([600.0, 0.0, 0.0], Rotator::from_yaw(200.0)));
        for tick in 1..=300 {
            let share = (f64::from(tick) / 200.0).min(1.0);
            let pose = Pose::new(goal.position * share, Rotator::from_yaw(200.0 * share));
            party.world.frame_mut(deck).unwrap().set_pose(pose).unwrap();
            party.step();
            assert!(party.worlds().all(|world| drawn(world, me, deck).distance(DVec3::X * 9.0) < 20.0 * MM));
        }
        let seen = party.guests[0].world.frame(deck).unwrap().pose();
        assert!(
            seen.position.distance(goal.position) < MM && rotation::angle_between(seen.rotation, goal.rotation) < 0.001
        );
    }
}

#[test]
fn someone_at_rest_on_a_moving_tilting_deck_costs_nothing_and_stays_upright() {
    for authority in BOTH {
        let motion =
            Motion::new().velocity([50.0, 0.0, 0.0]).spin([0.0, 20.0, 0.0]).sway([0.0, 1.0, 0.0], [8.0, 0.0, 5.0], 5.0);
        let (world, deck) = deck(Frame::new().moving(motion));
        let mut party = Party::new(world, authority, [3.0, -3.0].map(|x| Character::new().on(deck).at([x, 0.0, 0.0])));
        party.run(180);
        let cost = |party: &Party| {
            let sent = [party.host.traffic(party.player(1)).unwrap(), party.guests[0].client.traffic()];
            sent.map(|traffic| (traffic.pose_bytes, traffic.reliable_bytes))
        };
        let before = cost(&party);
        party.run(200);
        assert_eq!(cost(&party)[0], before[0], "{authority:?}");
        assert_eq!(cost(&party)[1].0, before[1].0, "{authority:?}");
        assert!(party.guests[1].world.character(party.guests[0].me).unwrap().up().distance(DVec3::Y) < 1e-6);
    }
}

#[test]
fn look_heading_state_and_events_reach_the_others() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [0.0, -8.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z])));
        let (me, mut jumps) = (party.guests[0].me, [0; 3]);
        for tick in 0..300 {
            let input = if tick < 100 {
                walk(0.6, 0.8).looking(2.3, 0.41).jumping(tick == 20)
            } else {
                Input::new().crouching(true)
            };
            party.guests[0].press(input);
            party.step();
            for (count, world) in jumps.iter_mut().zip(party.worlds()) {
                *count += world.events().iter().filter(|event| matches!(event, Event::Jumped { .. })).count();
            }
        }
        assert_eq!(jumps, [1; 3]);
        let bearings = |world: &World| {
            let (it, deck) = (world.character(me).unwrap(), world.frame(deck).unwrap().pose().rotation);
            assert!(it.state() == State::Crouch && it.is_grounded() && it.height() < 1.7);
            [it.gaze_at(1.0), it.pose().rotation].map(|rotation| deck.conjugate() * rotation)
        };
        for (own, seen) in bearings(&party.guests[0].world).into_iter().zip(bearings(&party.guests[1].world)) {
            assert!(rotation::angle_between(own, seen) < 0.25, "{authority:?}");
        }
    }
}

#[test]
fn boarding_does_not_pop() {
    for authority in BOTH {
        let mut world = World::default();
        let disc = world.add_frame(Frame::new().spinning([0.0, 45.0, 0.0])).unwrap();
        world.add_solid(Solid::cylinder(4.0, 1.0).on(disc).at([0.0, -0.5, 0.0])).unwrap();
        world.add_solid(Solid::cuboid([100.0, 1.0, 100.0]).at([0.0, -0.6, 0.0])).unwrap();
        let mut party =
            Party::new(world, authority, [[-8.0, -0.1, 0.0], [0.0, -0.1, 12.0]].map(|at| Character::new().at(at)));
        let (me, mut boarded) = (party.guests[0].me, false);
        party.run(60);
        party.guests[0].press(Input::walk([1.0, 0.0, 0.0]));
        for _ in 0..300 {
            let before: Vec<_> = party.worlds().map(|world| drawn(world, me, FrameId::WORLD)).collect();
            party.step();
            for (world, before) in party.worlds().zip(before) {
                let speed = (drawn(world, me, FrameId::WORLD) - before).with_y(0.0).length() * 60.0;
                assert!(speed < 11.0, "{authority:?}: {speed} m/s");
                assert!(world.character(me).unwrap().pose_at(0.0).position.distance(before) < MM, "{authority:?}");
            }
            boarded |= party.guests[1].world.character(me).unwrap().frame() == disc;
        }
        assert!(boarded);
    }
}

#[test]
fn someone_who_steps_off_a_fast_ship_is_drawn_beside_it() {
    for authority in BOTH {
        let (world, ship) = deck(Frame::new().moving(Motion::new().velocity([300.0, 0.0, 0.0])));
        let mut party = Party::new(world, authority, [18.0, 0.0].map(|z| Character::new().on(ship).at([0.0, 0.0, z])));
        let me = party.guests[0].me;
        party.run(120);
        party.guests[0].press(walk(0.0, 1.0));
        for _ in 0..150 {
            party.step();
            let astern = drawn(&party.guests[1].world, me, ship).x;
            assert!(astern.abs() < 15.0, "{authority:?}: {astern} m");
        }
        assert_eq!(party.guests[1].world.character(me).unwrap().frame(), FrameId::WORLD);
    }
}

#[test]
fn a_teleport_does_not_blend() {
    for (authority, by_host) in [(Authority::Owner, false), (Authority::Owner, true), (Authority::Server, true)] {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [0.0, -8.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z])));
        let me = party.guests[0].me;
        party.run(60);
        let world = if by_host { &mut party.world } else { &mut party.guests[0].world };
        world.character_mut(me).unwrap().teleport(deck, Pose::new([10.0, 0.0, 0.0], Rotator::default())).unwrap();
        for _ in 0..150 {
            party.step();
            for world in party.worlds() {
                let halfway = world.character(me).unwrap().pose_at(0.5).position;
                let x = world.frame(deck).unwrap().pose_at(0.5).inverse_point(halfway).x;
                assert!(x.abs() < 2.0 * MM || (x - 10.0).abs() < 2.0 * MM, "{authority:?}: {x}");
            }
        }
        assert!(party.worlds().all(|world| drawn(world, me, deck).x > 9.9), "{authority:?}");
    }
}
