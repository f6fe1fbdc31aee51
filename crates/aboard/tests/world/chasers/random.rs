//! On random decks, a walker arrives whenever a route is reported.

use aboard::{Character, Crate, Rotator, Shape, Solid};
use fastrand::Rng;

use super::*;

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}

/// Walls, platforms, stairs, ramps, pillars, boulders and crates, at any angle, on a floor of 16 metres.
fn furnish(world: &mut World, deck: FrameId, random: &mut Rng) {
    floor(world, deck, 16.0);
    for _ in 0..random.u32(4..14) {
        let turn = Rotator::from_yaw(if random.bool() { 0.0 } else { between(random, 0.0, 360.0) });
        let pose = Pose::new([between(random, -6.0, 6.0), 0.0, between(random, -6.0, 6.0)], turn);
        let (length, width, height) = (between(random, 2.0, 5.0), between(random, 1.0, 3.0), between(random, 0.3, 2.6));
        let mut add = |shape: Shape, centre: [f64; 3]| {
            world.add_solid(Solid::new(shape).on(deck).at(pose.point(centre)).rotated(turn)).unwrap();
        };
        match random.u32(..8) {
            0 | 1 => add(Shape::cuboid([0.2, height + 0.4, 2.0 * length]), [0.0, height / 2.0 + 0.2, 0.0]),
            2 => add(Shape::cuboid([width, height, length]), [0.0, height / 2.0, 0.0]),
            3 => {
                add(Shape::cuboid([length, 0.2, length]), [-length / 2.0, 2.3, 0.0]);
                (0..12).map(f64::from).for_each(|at| {
                    add(Shape::cuboid([0.3, 2.4 - 0.2 * at, width]), [0.15 + 0.3 * at, 1.2 - 0.1 * at, 0.0])
                });
            }
            4 => add(
                Shape::hull([0.0, width].map(|z| [[0.0, 0.0, z], [0.0, height, z], [length, 0.0, z]]).concat())
                    .unwrap(),
                [0.0; 3],
            ),
            5 => add(Shape::cylinder(width / 3.0, 2.0 * height), [0.0; 3]),
            6 => add(Shape::sphere(width / 2.0), [0.0; 3]),
            _ => drop(world.add_crate(Crate::new().on(deck).size([width / 2.0; 3]).at(pose.point([0.0, 4.0, 0.0])))),
        }
    }
}

/// The top of whatever is at a random place of a deck.
fn somewhere(world: &World, deck: FrameId, random: &mut Rng) -> DVec3 {
    let (pose, above) =
        (world.frame(deck).unwrap().pose(), [between(random, -7.0, 7.0), 9.0, between(random, -7.0, 7.0)]);
    let hit = world.query().solids_only().ray(pose.point(above), pose.vector(DVec3::NEG_Y), 20.0).unwrap().unwrap();
    pose.inverse_point(hit.point)
}

/// None if there is no route, and else whether it arrived.
fn try_seed(seed: u64) -> Option<bool> {
    let random = &mut Rng::with_seed(seed);
    let (mut world, deck) = decks().into_iter().nth(seed as usize % 3).unwrap();
    let place = [16.0 + between(random, 0.1, 3.5), between(random, -1.5, 1.5), between(random, -5.0, 5.0)];
    let other = world.add_frame(Frame::new().on(deck).at(place)).unwrap();
    [deck, other].into_iter().for_each(|deck| furnish(&mut world, deck, random));
    play(&mut world, 2.0);
    let (radius, to) = (between(random, 0.2, 0.45), if random.bool() { deck } else { other });
    let character = Character::new().on(deck).at(somewhere(&world, deck, random) + DVec3::Y * 0.5);
    let who = world.add_character(character.tuned(|it| it.radius = radius)).unwrap();
    play(&mut world, 2.0);
    let steering = Steering::go_to(to, somewhere(&world, to, random));
    let route = world.route(who, &steering).unwrap()?;
    world.set_steering(who, steering).unwrap();
    let ticks = (10.0 + route.length) * 60.0;
    Some((0..ticks as u32).any(|_| {
        world.step();
        progress(&world, who) == Progress::Arrived
    }))
}

/// Set `ABOARD_FUZZ_CASES` for more.
#[test]
fn a_walker_arrives_whenever_a_route_is_reported() {
    let cases = std::env::var("ABOARD_FUZZ_CASES").map_or(300, |cases| cases.parse().unwrap());
    let outcomes = Vec::from_iter((0..cases).filter_map(|seed| Some((seed, try_seed(seed)?))));
    let lost = Vec::from_iter(outcomes.iter().filter(|(_, has_arrived)| !has_arrived).map(|(seed, _)| seed));
    assert!(
        lost.is_empty() && outcomes.len() > cases as usize / 2,
        "of {} routes, none arrived with {lost:?}",
        outcomes.len()
    );
}
