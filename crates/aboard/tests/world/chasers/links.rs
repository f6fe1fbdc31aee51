//! Getting from floor to floor, and from frame to frame.

use aboard::{Ends, Rotator, Shape, Solid, Volume};

use super::*;

/// Two ships of 8 by 20 metres, side by side with so many between them.
fn fleet(gap: f64, motions: [Motion; 2]) -> (World, [FrameId; 2]) {
    let mut world = World::new();
    let mut places = [0.0, 8.0 + gap].into_iter();
    let ships = motions.map(|motion| {
        let ship = world.add_frame(Frame::new().at([places.next().unwrap(), 0.0, 0.0]).moving(motion)).unwrap();
        block(&mut world, ship, [8.0, 1.0, 20.0], [0.0, -0.5, 0.0]);
        ship
    });
    (world, ships)
}

/// At rest, under way, and each rolling in its own time.
fn weathers() -> [[Motion; 2]; 3] {
    let under_way = || Motion::new().velocity([0.0, 0.0, 30.0]);
    let rolling = [4.0, 5.3].map(|period| under_way().sway([0.1, 0.1, 0.0], [0.3, 0.0, 1.5], period));
    [[Motion::new(), Motion::new()], [under_way(), under_way()], rolling]
}

fn stays_dry(path: &[DVec3]) -> bool {
    path.iter().all(|feet| feet.y > -1.0)
}

#[test]
fn a_gangplank_is_crossed_both_ways_whoever_carries_it() {
    for (motions, owner) in weathers().into_iter().flat_map(|motions| [0, 1, 2].map(|owner| (motions.clone(), owner))) {
        let (mut world, [a, b]) = fleet(5.0, motions);
        let own = world.add_frame(Frame::new().on(a)).unwrap();
        let (frame, x) = [(a, 6.5), (b, -6.5), (own, 6.5)][owner];
        block(&mut world, frame, [5.6, 0.1, 1.0], [x, 0.05, 7.0]);
        let who = walker(&mut world, a, [0.0, 0.0, -5.0], Steering::go_to(b, [0.0, 0.0, -5.0]));
        assert!(stays_dry(&path_to_arrival(&mut world, who, a, 10.0)));
        world.set_steering(who, Steering::go_to(a, [0.0, 0.0, -5.0])).unwrap();
        assert!(stays_dry(&path_to_arrival(&mut world, who, a, 10.0)));
    }
}

#[test]
fn when_the_gangplank_goes_nobody_walks_into_the_sea() {
    for (motions, seconds) in weathers().into_iter().flat_map(|motions| [0.5, 2.0, 2.3].map(|at| (motions.clone(), at)))
    {
        let (mut world, [a, b]) = fleet(5.0, motions);
        let plank = block(&mut world, a, [5.6, 0.1, 1.0], [6.5, 0.05, 7.0]);
        let who = walker(&mut world, a, [0.0, 0.0, -5.0], Steering::go_to(b, [0.0, 0.0, -5.0]));
        play(&mut world, seconds);
        world.remove_solid(plank).unwrap();
        assert!(stays_dry(&record(&mut world, 5.0, |world| feet_in(world, who, a))), "{seconds}");
        assert_eq!(progress(&world, who), Progress::NoWay);
    }
}

#[test]
fn a_gap_is_jumped_if_it_is_narrow() {
    for (motions, gap) in
        weathers().into_iter().flat_map(|motions| [0.2, 1.0, 2.2, 5.0].map(|gap| (motions.clone(), gap)))
    {
        let (mut world, [a, b]) = fleet(gap, motions);
        let who = walker(&mut world, a, [0.0, 0.0, -5.0], Steering::go_to(b, [0.0, 0.0, 5.0]));
        if gap < 3.0 {
            assert!(stays_dry(&path_to_arrival(&mut world, who, a, 6.0)), "{gap}");
        } else {
            assert!(stays_dry(&record(&mut world, 5.0, |world| feet_in(world, who, a))));
            assert_eq!(progress(&world, who), Progress::NoWay);
        }
    }
}

#[test]
fn ships_that_lie_close_are_boarded_over_their_rails() {
    for motions in weathers() {
        let (mut world, ships @ [a, b]) = fleet(0.5, motions);
        for (ship, x) in ships.into_iter().flat_map(|ship| [(ship, -3.95), (ship, 3.95)]) {
            block(&mut world, ship, [0.1, 0.8, 20.0], [x, 0.4, 0.0]);
        }
        let who = walker(&mut world, a, [0.0, 0.0, -5.0], Steering::go_to(b, [0.0, 0.0, 5.0]));
        assert!(stays_dry(&path_to_arrival(&mut world, who, a, 10.0)));
    }
}

#[test]
fn a_pack_boards_a_ship_as_it_passes_and_none_misses_it() {
    for speed in [1.0, 3.0, 6.0] {
        let (mut world, [a, b]) =
            fleet(1.5, [Motion::new().velocity([0.0, 0.0, 20.0]), Motion::new().velocity([0.0, 0.0, 20.0 + speed])]);
        world.frame_mut(b).unwrap().teleport(Pose::at([9.5, 0.0, -26.0])).unwrap();
        let target = person(&mut world, b, [2.0, 0.0, 0.0]);
        let pack = [-6.0, -3.0, 0.0, 3.0].map(|z| walker(&mut world, a, [0.0, 0.0, z], Steering::chase(target)));
        assert_eq!(
            play(&mut world, 50.0 / speed).iter().filter(|event| matches!(event, Event::Jumped { .. })).count(),
            4,
            "{speed}"
        );
        assert_eq!(pack.map(|who| world.character(who).unwrap().frame()), [b; 4]);
    }
}

#[test]
fn nobody_jumps_for_a_ship_that_is_drawing_away() {
    for (speed, start) in
        [0.5, 2.0, 4.0].into_iter().flat_map(|speed| [-3.0, 0.0, 2.0, 3.5].map(|start| (speed, start)))
    {
        let (mut world, [a, b]) = fleet(0.3, [Motion::new(), Motion::new().velocity([speed, 0.0, 0.0])]);
        let who = walker(&mut world, a, [start, 0.0, 0.0], Steering::go_to(b, [0.0; 3]));
        assert!(stays_dry(&record(&mut world, 5.0, |world| feet_in(world, who, a))), "{speed} {start}");
    }
}

#[test]
fn a_turntable_is_crossed_and_ridden() {
    for ((mut world, deck), height) in
        decks().into_iter().flat_map(|deck| [0.0, 0.25, 0.7].map(|height| (deck.clone(), height)))
    {
        for x in [-8.1, 8.1] {
            block(&mut world, deck, [8.0, 1.0, 6.0], [x, -0.5, 0.0]);
        }
        let table = world.add_frame(Frame::new().on(deck).spinning([0.0, 30.0, 0.0])).unwrap();
        world.add_solid(Solid::cylinder(4.0, 1.0).on(table).at([0.0, height - 0.5, 0.0])).unwrap();
        let who = walker(&mut world, deck, [-9.0, 0.0, 2.0], Steering::go_to(table, [0.0, height, 3.0]));
        assert!(stays_dry(&path_to_arrival(&mut world, who, deck, 6.0)));
        world.set_steering(who, Steering::go_to(deck, [9.0, 0.0, 0.0])).unwrap();
        assert!(stays_dry(&path_to_arrival(&mut world, who, deck, 8.0)));
    }
}

#[test]
fn a_lift_is_waited_for_and_ridden_up_and_down() {
    let pausing =
        [(0.0, 0.0), (2.0, 0.0), (5.0, 8.0), (7.0, 8.0), (10.0, 0.0)].map(|(time, y)| (time, Pose::at([0.0, y, 0.0])));
    let motions = [
        Motion::new().path([[0.0; 3], [0.0, 8.0, 0.0]], 2.0, Ends::Reverse),
        Motion::new().keyframes(pausing, Ends::Loop),
    ];
    for (motion, late) in motions.into_iter().flat_map(|motion| [0.0, 3.0, 6.0].map(|late| (motion.clone(), late))) {
        for (mut world, deck) in decks() {
            floor(&mut world, deck, 30.0);
            block(&mut world, deck, [6.0, 0.3, 6.0], [4.1, 8.05, 0.0]);
            let lift = world.add_frame(Frame::new().on(deck).moving(motion.clone())).unwrap();
            block(&mut world, lift, [2.0, 0.2, 2.0], [0.0, 0.1, 0.0]);
            play(&mut world, late);
            let upstairs = Steering::go_to(deck, [6.0, 8.2, 2.0]);
            let who = walker(&mut world, deck, [-6.0, 0.0, 5.0], upstairs.clone());
            assert!(world.route(who, &upstairs).unwrap().unwrap().waypoints.iter().any(|it| it.waits));
            path_to_arrival(&mut world, who, deck, 20.0);
            world.set_steering(who, Steering::go_to(deck, [-6.0, 0.0, 5.0]).max_drop(1.0)).unwrap();
            let path = path_to_arrival(&mut world, who, deck, 20.0);
            assert!(path.windows(2).all(|pair| pair[0].y - pair[1].y < 9.0 / 60.0), "it fell");
        }
    }
}

#[test]
fn a_ferry_is_taken_across_a_chasm() {
    for (mut world, deck) in decks() {
        for x in [-4.1, 19.1] {
            block(&mut world, deck, [5.0, 1.0, 12.0], [x, -0.5, 0.0]);
        }
        let crossing = Motion::new().path([[15.0, 0.0, 4.0], [0.0, 0.0, 4.0]], 2.5, Ends::Reverse);
        let ferry = world.add_frame(Frame::new().on(deck).moving(crossing)).unwrap();
        block(&mut world, ferry, [3.0, 0.4, 3.0], [0.0, -0.2, 0.0]);
        let who = walker(&mut world, deck, [-5.0, 0.0, -4.0], Steering::go_to(deck, [20.0, 0.0, -4.0]));
        play(&mut world, 3.0);
        assert_eq!(progress(&world, who), Progress::Waiting);
        assert!(stays_dry(&path_to_arrival(&mut world, who, deck, 13.0)));
    }
}

#[test]
fn a_ladder_is_climbed_up_and_down() {
    for ((mut world, deck), yaw) in decks().into_iter().flat_map(|deck| [0.0, 120.0].map(|yaw| (deck.clone(), yaw))) {
        floor(&mut world, deck, 30.0);
        let tower = world.add_frame(Frame::new().fixed().on(deck).rotated(Rotator::from_yaw(yaw))).unwrap();
        block(&mut world, tower, [4.0, 6.0, 4.0], [0.0, 3.0, 0.0]);
        for y in [1.5, 4.5] {
            world.add_volume(Volume::ladder(Shape::cuboid([0.8, 3.0, 0.4])).on(tower).at([1.0, y, 2.2])).unwrap();
        }
        let who = walker(&mut world, deck, [0.0, 0.0, -6.0], Steering::go_to(deck, [0.0, 6.0, 0.0]));
        assert_eq!(passages(&mut world, who), Some(vec![Passage::Climb]));
        path_to_arrival(&mut world, who, deck, 8.0);
        world.set_steering(who, Steering::go_to(deck, [0.0, 0.0, -6.0])).unwrap();
        let path = path_to_arrival(&mut world, who, deck, 8.0);
        assert!(path.windows(2).all(|pair| pair[0].y - pair[1].y < 5.0 / 60.0), "it fell");
    }
}

#[test]
fn a_drop_is_taken_up_to_the_limit_and_never_back_up() {
    for (mut world, deck) in decks() {
        floor(&mut world, deck, 30.0);
        block(&mut world, deck, [4.0, 3.0, 4.0], [0.0, 1.5, 0.0]);
        let down = Steering::go_to(deck, [7.0, 0.0, 5.0]);
        let who = walker(&mut world, deck, [0.0, 3.0, 0.0], down.clone());
        assert_eq!(world.route(who, &down.max_drop(2.5)), Ok(None));
        assert_eq!(passages(&mut world, who), Some(vec![Passage::Drop]));
        path_to_arrival(&mut world, who, deck, 3.5);
        assert_eq!(world.route(who, &Steering::go_to(deck, [0.0, 3.0, 0.0])), Ok(None));
    }
}

#[test]
fn a_boarding_is_the_same_with_cold_caches_and_from_a_save() {
    let [.., rolling] = weathers();
    let (mut kept, [a, b]) = fleet(2.0, rolling);
    block(&mut kept, a, [2.6, 0.1, 1.0], [5.0, 0.05, 7.0]);
    kept.add_crate(aboard::Crate::new().on(b).at([-2.0, 2.0, 6.0])).unwrap();
    let target = person(&mut kept, b, [2.0, 0.0, 0.0]);
    let den = kept.add_volume(Volume::trigger(Shape::cuboid([4.0, 2.0, 16.0])).on(a).at([0.0, 1.0, 0.0])).unwrap();
    kept.add_spawner(Spawner::new(den, target).every(0.3).limit(6)).unwrap();
    let (mut cold, mut blows) = (kept.clone(), 0);
    for tick in 0..300 {
        if tick % 50 == 0 {
            cold = postcard::from_bytes::<aboard::Snapshot>(&state_of(&cold)).unwrap().into();
            kept.route(target, &Steering::go_to(a, [0.0; 3])).unwrap();
        }
        cold.clear_caches();
        kept.step();
        cold.step();
        assert!(state_of(&kept) == state_of(&cold), "tick {tick}");
        blows += attackers(kept.events()).len();
    }
    assert!(blows > 0);
}
