//! Finding the way on one deck, whatever it is made of.

use aboard::{Character, Crate, Field, Layers, Rotator, Shape, Solid, Volume};

use super::*;

/// A wall across X at 0, from side to side of a floor of 20 metres, with doors of a width at some Z.
fn wall_with_doors(world: &mut World, deck: FrameId, width: f64, doors: &[f64]) {
    floor(world, deck, 20.0);
    let edges = Vec::from_iter(
        [-14.0].into_iter().chain(doors.iter().flat_map(|z| [z - width / 2.0, z + width / 2.0])).chain([14.0]),
    );
    for ends in edges.chunks(2) {
        block(world, deck, [0.2, 3.0, ends[1] - ends[0]], [0.0, 1.5, ends[0].midpoint(ends[1])]);
    }
}

/// The Z at which a path passes that wall.
fn door_taken(path: &[DVec3]) -> f64 {
    path.iter().find(|feet| feet.x > 0.0).unwrap().z
}

fn versions(world: &World) -> BTreeSet<u64> {
    world.navigation_tiles().map(|tile| tile.version()).collect()
}

#[test]
fn on_open_ground_the_way_is_straight() {
    for (mut world, deck) in decks() {
        floor(&mut world, deck, 100.0);
        let who = walker(&mut world, deck, [-31.0, 0.0, -12.0], Steering::go_to(deck, [29.0, 0.0, 23.0]));
        let path = path_to_arrival(&mut world, who, deck, 15.0);
        assert_near(path.windows(2).map(|pair| pair[0].distance(pair[1])).sum(), 69.3, 0.7);
    }
}

#[test]
fn a_door_is_taken_at_any_angle_if_it_is_wide_enough_and_else_there_is_no_way() {
    for (width, yaw) in [0.55, 0.85].into_iter().flat_map(|width| [0.0, 17.0, 45.0, 80.0].map(|yaw| (width, yaw))) {
        let mut world = World::new();
        let deck = world.add_frame(Frame::new().fixed().at([0.37, 0.0, 0.11]).rotated(Rotator::from_yaw(yaw))).unwrap();
        wall_with_doors(&mut world, deck, width, &[5.0]);
        let who = walker(&mut world, deck, [-4.0, 0.0, -3.0], Steering::go_to(deck, [4.0, 0.0, -3.0]));
        if width > 0.6 {
            assert_near(door_taken(&path_to_arrival(&mut world, who, deck, 5.0)), 5.0, 0.2);
        } else {
            play(&mut world, 2.0);
            assert_eq!((progress(&world, who), passages(&mut world, who)), (Progress::NoWay, None));
        }
    }
}

#[test]
fn each_size_has_its_own_way() {
    for (radius, height, door) in [(0.2, 1.0, 0.0), (0.2, 1.8, 3.0), (0.6, 1.8, 7.0)] {
        let (mut world, deck) = (World::new(), FrameId::WORLD);
        wall_with_doors(&mut world, deck, 1.8, &[0.0, 3.0, 7.0]);
        block(&mut world, deck, [0.2, 1.8, 1.8], [0.0, 2.1, 0.0]);
        block(&mut world, deck, [0.2, 3.0, 1.0], [0.0, 1.5, 3.4]);
        let sized = Character::new().at([-4.0, 0.0, 0.0]).tuned(|it| (it.radius, it.height) = (radius, height));
        let who = world.add_character(sized).unwrap();
        world.set_steering(who, Steering::go_to(deck, [4.0, 0.0, 0.0])).unwrap();
        assert_near(door_taken(&path_to_arrival(&mut world, who, deck, 5.0)), door, 0.9);
    }
}

#[test]
fn a_ramp_is_taken_up_to_the_slope_limit() {
    for (degrees, is_walkable) in [(25.0_f64, true), (43.0, true), (52.0, false)] {
        for (mut world, deck) in decks().into_iter().take(2) {
            floor(&mut world, deck, 40.0);
            block(&mut world, deck, [6.0, 3.0, 6.0], [-3.0, 1.5, 0.0]);
            let run = 3.0 / degrees.to_radians().tan();
            let wedge = [-1.0, 1.0].map(|z| [[0.0, 0.0, z], [0.0, 3.0, z], [run, 0.0, z]]);
            world.add_solid(Solid::new(Shape::hull(wedge.concat()).unwrap()).on(deck)).unwrap();
            let who = walker(&mut world, deck, [-8.0, 0.0, 0.0], Steering::go_to(deck, [-4.0, 3.0, 0.0]));
            assert_eq!(passages(&mut world, who).is_some(), is_walkable, "{degrees}");
            if is_walkable {
                path_to_arrival(&mut world, who, deck, 8.0);
            }
        }
    }
}

#[test]
fn a_table_is_gone_round_and_a_low_wall_is_jumped() {
    for (length, jumps) in [(1.5, false), (30.0, true)] {
        for (mut world, deck) in decks() {
            floor(&mut world, deck, 40.0);
            block(&mut world, deck, [1.0, 0.8, length], [0.0, 0.4, 0.0]);
            let who = walker(&mut world, deck, [-4.0, 0.0, 0.0], Steering::go_to(deck, [4.0, 0.0, 0.0]));
            assert_eq!(passages(&mut world, who).unwrap() == [Passage::Jump], jumps);
            assert_eq!(path_to_arrival(&mut world, who, deck, 3.0).iter().any(|feet| feet.y > 0.5), jumps);
        }
    }
}

#[test]
fn a_way_leads_from_blocks_over_a_mesh_and_planks_with_cracks() {
    for mut land in
        Land::still_and_sailing(&[([-8, -1, -4], [-1, -1, 3], Block::GRASS), ([-3, 0, -4], [-1, 0, 3], Block::STONE)])
    {
        let (world, deck) = (&mut land.world, land.frame);
        let heights = Vec::from_iter((0..81).map(|at| 1.0 + 0.3 * f64::from(at % 9 % 2)));
        world
            .add_solid(Solid::new(Shape::height_field(heights, 9, 1.0).unwrap()).on(deck).at([4.0, 0.0, 0.0]))
            .unwrap();
        for plank in 0..30 {
            block(world, deck, [0.25, 0.05, 0.9], [8.15 + 0.33 * f64::from(plank), 0.975, 3.0]);
        }
        block(world, deck, [4.0, 1.0, 8.0], [19.9, 0.5, 0.0]);
        let who = walker(world, deck, [-6.0, 0.0, -2.0], Steering::go_to(deck, [20.0, 1.0, -3.0]));
        assert_eq!(passages(world, who), Some(vec![Passage::Jump]));
        path_to_arrival(world, who, deck, 9.0);
    }
}

#[cfg(feature = "bodies")]
#[test]
fn crates_and_bodies_that_block_a_door_send_it_to_the_other() {
    for ((mut world, deck), is_a_body) in decks().into_iter().flat_map(|deck| [(deck.clone(), false), (deck, true)]) {
        wall_with_doors(&mut world, deck, 1.2, &[0.0, 7.0]);
        let (size, centre) = ([1.0, 1.4, 1.1], [0.0, 0.7, 0.0]);
        if is_a_body {
            let frame = world.add_frame(Frame::new().on(deck).at(centre)).unwrap();
            world.add_solid(Solid::cuboid(size).on(frame)).unwrap();
            world.add_body(frame, aboard::Body::new().mass(900.0)).unwrap();
        } else {
            world.add_crate(Crate::new().on(deck).size(size).at(centre)).unwrap();
        }
        let who = walker(&mut world, deck, [-4.0, 0.0, 0.0], Steering::go_to(deck, [4.0, 0.0, 0.0]));
        assert_near(door_taken(&path_to_arrival(&mut world, who, deck, 5.0)), 7.0, 0.4);
    }
}

#[test]
fn a_crate_is_a_step_up_to_a_ledge() {
    for (mut world, deck) in decks() {
        floor(&mut world, deck, 20.0);
        block(&mut world, deck, [4.0, 1.7, 4.0], [2.0, 0.85, 0.0]);
        let who = walker(&mut world, deck, [-6.0, 0.0, 3.0], Steering::go_to(deck, [2.0, 1.7, 0.0]));
        play(&mut world, 2.0);
        assert_eq!(progress(&world, who), Progress::NoWay);
        world.add_crate(Crate::new().on(deck).size([1.2, 0.9, 1.2]).at([4.61, 0.45, 0.0])).unwrap();
        path_to_arrival(&mut world, who, deck, 6.0);
    }
}

#[test]
fn a_door_that_opens_makes_a_way_and_one_that_shuts_ends_it() {
    for (mut world, deck) in decks() {
        wall_with_doors(&mut world, deck, 1.2, &[6.0]);
        let door = world.add_frame(Frame::new().on(deck).at([0.0, 1.5, 6.0])).unwrap();
        world.add_solid(Solid::cuboid([0.1, 3.0, 1.3]).on(door).layers(Layers(2))).unwrap();
        let there = Steering::go_to(deck, [4.0, 0.0, 0.0]);
        let who = walker(&mut world, deck, [-4.0, 0.0, 0.0], there.clone());
        let events = play(&mut world, 2.0);
        assert!(matches!(events[..], [Event::NoWay { character, .. }] if character == who), "{events:?}");
        assert!(world.route(who, &there.through(Layers(2))).unwrap().is_some());

        world.frame_mut(door).unwrap().set_local_position([0.0, 1.5, 4.5]).unwrap();
        path_to_arrival(&mut world, who, deck, 4.0);
        world.set_steering(who, Steering::go_to(deck, [-4.0, 0.0, 0.0])).unwrap();
        world.frame_mut(door).unwrap().set_local_position([0.0, 1.5, 6.0]).unwrap();
        play(&mut world, 2.0);
        assert_eq!(progress(&world, who), Progress::NoWay);
    }
}

#[cfg(feature = "bodies")]
#[test]
fn a_door_on_a_hinge_is_walked_open() {
    for (mut world, deck) in decks().into_iter().take(2) {
        wall_with_doors(&mut world, deck, 1.3, &[6.0]);
        let door = world.add_frame(Frame::new().on(deck).at([0.0, 1.1, 5.42])).unwrap();
        world.add_solid(Solid::cuboid([0.06, 2.0, 1.15]).on(door).at([0.0, 0.0, 0.6])).unwrap();
        world.add_body(door, aboard::Body::new().mass(20.0)).unwrap();
        world.add_joint(aboard::Joint::hinge(deck, door, DVec3::Y)).unwrap();
        let who = walker(&mut world, deck, [-4.0, 0.0, 0.0], Steering::go_to(deck, [4.0, 0.0, 0.0]));
        path_to_arrival(&mut world, who, deck, 8.0);
    }
}

#[test]
fn forty_pass_a_door_of_a_metre_each_way() {
    for (mut world, deck) in decks() {
        wall_with_doors(&mut world, deck, 1.0, &[1.0]);
        let mut left = Vec::from_iter((0..40).map(|at| {
            let side = if at < 30 { -1.0 } else { 1.0 };
            let feet = [side * (2.0 + f64::from(at % 5)), 0.0, f64::from(at / 5) - 4.0];
            walker(&mut world, deck, feet, Steering::go_to(deck, [-8.0 * side, 0.0, -6.0]).reach(1.0))
        }));
        for _ in 0..40 * 60 {
            world.step();
            left.retain(|&who| progress(&world, who) != Progress::Arrived || world.remove_character(who).is_err());
        }
        assert_eq!(left, []);
    }
}

#[test]
fn deep_water_is_gone_round_unless_it_swims() {
    for swims in [false, true] {
        let (mut world, deck) = (World::new(), FrameId::WORLD);
        for (size, centre) in [
            ([8.0, 4.0, 40.0], [-7.0, -2.0, 0.0]),
            ([8.0, 4.0, 40.0], [7.0, -2.0, 0.0]),
            ([6.0, 1.0, 40.0], [0.0, -3.5, 0.0]),
        ] {
            block(&mut world, deck, size, centre);
        }
        block(&mut world, deck, [6.0, 0.2, 2.0], [0.0, -0.1, 18.0]);
        world.add_volume(Volume::water(Shape::cuboid([6.0, 2.7, 40.0])).at([0.0, -1.65, 0.0])).unwrap();
        let who = walker(&mut world, deck, [-6.0, 0.0, 0.0], Steering::go_to(deck, [6.0, 0.0, 0.0]).swims(swims));
        assert_eq!(path_to_arrival(&mut world, who, deck, 10.0).iter().any(|feet| feet.y < -0.5), swims);
    }
}

#[test]
fn up_is_that_of_the_frames_gravity() {
    let mut world = World::new();
    let deck = world.add_frame(Frame::new().spinning([20.0, 30.0, 0.0])).unwrap();
    world.add_field(Field::direction([-9.81, 0.0, 0.0]).within(Shape::sphere(50.0)).on(deck)).unwrap();
    let turned = world.add_frame(Frame::new().fixed().on(deck).rotated(Rotator::new(0.0, 0.0, -90.0))).unwrap();
    assert_at(world.frame(turned).unwrap().pose().vector(DVec3::Y), DVec3::X, 1e-9);
    wall_with_doors(&mut world, turned, 1.0, &[6.0]);
    let who = walker(&mut world, turned, [-4.0, 0.0, 0.0], Steering::go_to(turned, [4.0, 0.0, 0.0]));
    assert_near(door_taken(&path_to_arrival(&mut world, who, turned, 5.0)), 6.0, 0.3);
}

#[test]
fn it_goes_round_a_planet() {
    for radius in [8.0, 40.0] {
        let mut world = World::new();
        let planet = world.add_frame(Frame::new().spinning([0.0, 5.0, 3.0])).unwrap();
        world.add_solid(Solid::sphere(radius).on(planet)).unwrap();
        world.add_field(Field::point(9.81).on(planet)).unwrap();
        let goal = DVec3::new(0.6, -0.6, 0.5).normalize() * radius;
        let who = walker(&mut world, planet, [0.0, radius, 0.0], Steering::go_to(planet, goal));
        path_to_arrival(&mut world, who, planet, 2.0 + radius * 0.55);
    }
}

#[test]
fn motion_rebuilds_nothing_and_an_edit_only_what_it_touches() {
    for (mut world, deck) in decks() {
        floor(&mut world, deck, 50.0);
        let target = person(&mut world, deck, [20.0, 0.0, 20.0]);
        for side in [-1.0, 1.0] {
            block(&mut world, deck, [0.2, 3.0, 4.0], [20.0 + 2.0 * side, 1.5, 20.0]);
            block(&mut world, deck, [4.0, 3.0, 0.2], [-20.0, 1.5, -20.0 + 2.0 * side]);
            block(&mut world, deck, [0.2, 3.0, 4.0], [-20.0 + 2.0 * side, 1.5, -20.0]);
        }
        walker(&mut world, deck, [-20.0, 0.0, -20.0], Steering::chase(target));
        play(&mut world, 2.0);
        let before = versions(&world);
        play(&mut world, 3.0);
        assert!(before.len() == 36 && versions(&world) == before, "{}", before.len());

        block(&mut world, deck, [1.0; 3], [5.0, 0.5, 5.0]);
        play(&mut world, 1.0);
        assert_eq!(versions(&world).difference(&before).count(), 1);
    }
}

#[test]
fn no_tick_builds_more_than_a_few_tiles() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let target = person(&mut world, deck, [0.0; 3]);
    for feet in [[90.0, 0.0, 90.0], [-90.0, 0.0, 80.0], [0.0, 0.0, -90.0]] {
        walker(&mut world, deck, feet, Steering::chase(target));
    }
    let counts = record(&mut world, 4.0, |world| versions(world).len());
    assert!(counts[0] <= 3 && counts.windows(2).all(|pair| pair[1] - pair[0] <= 3) && counts[239] > 100, "{counts:?}");
}
