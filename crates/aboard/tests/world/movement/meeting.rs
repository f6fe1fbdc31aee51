//! Characters that meet at speed, on each other's heads and in doors.

use aboard::{Character, Frame, Motion};

use super::*;
use crate::support::*;

fn train() -> (World, FrameId) {
    world_with_deck(Frame::new().moving(Motion::new().velocity([30.0, 0.0, 0.0])))
}

/// Walls along X at that distance from the middle, or across it.
fn walls(world: &mut World, deck: FrameId, size: [f64; 3], offset: [f64; 3]) {
    [-1.0, 1.0].into_iter().for_each(|side| _ = block(world, deck, size, offset.map(|it| it * side)));
}

#[test]
fn one_who_drops_on_a_mate_on_a_fast_deck_slips_off_as_on_a_parked_one() {
    let [parked, fast] = [world_with_deck(Frame::new()), train()].map(|(mut world, deck)| {
        person(&mut world, deck, [0.0; 3]);
        let who = person(&mut world, deck, [0.1, 4.0, 0.05]);
        play(&mut world, 3.0);
        feet_in(&world, who, deck)
    });
    assert!(parked.y.abs() < 1e-9 && parked.length() < 2.0, "{parked}");
    assert_at(fast, parked, MM);
}

#[test]
fn two_in_the_air_share_their_momentum_at_any_speed() {
    for speed in [2.0, 37.0, 300.0] {
        let mut world = World::default();
        world.set_gravity([0.0; 3]).unwrap();
        let ids = [(-0.21 * speed - 0.6, 120.0, speed), (0.0, 40.0, 0.0)].map(|(x, mass, speed)| {
            let id = world.add_character(Character::new().at([x, 0.0, 0.0]).tuned(|it| it.mass = mass)).unwrap();
            world.character_mut(id).unwrap().set_velocity([speed, 0.0, 0.0]).unwrap();
            id
        });
        for [first, second] in record(&mut world, 0.5, |world| ids.map(|id| feet_in(world, id, FrameId::WORLD).x)) {
            assert!(second - first > 0.6 - MM, "at {speed} m/s: {first} and {second}");
        }
        for id in ids {
            assert_at(world.character(id).unwrap().world_velocity(), [0.75 * speed, 0.0, 0.0], 1e-6);
        }
    }
}

#[test]
fn one_who_cannot_slide_off_a_head_stands_and_jumps_there_until_that_goes() {
    for (mut world, deck) in [world_with_deck(Frame::new()), train()] {
        walls(&mut world, deck, [0.2, 20.0, 2.0], [0.6, 0.0, 0.0]);
        walls(&mut world, deck, [2.0, 20.0, 0.2], [0.0, 0.0, 0.6]);
        let (mate, who) = (person(&mut world, deck, [0.0; 3]), person(&mut world, deck, [0.05, 3.0, 0.0]));
        play(&mut world, 2.0);
        let perch = end(&walk(&mut world, who, deck, Input::new(), 1.0));
        assert!(perch.y > 1.6, "{perch}");
        assert_near(highest(&path(&mut world, who, deck, Input::new().jumping(true), 2.0)) - perch.y, 1.274, 0.01);
        world.character_mut(mate).unwrap().set_enabled(false);
        assert_near(end(&path(&mut world, who, deck, Input::new(), 1.5)).y, 0.0, 1e-9);
    }
}

#[test]
fn two_who_wedge_in_a_door_get_through_and_the_lower_id_goes_first() {
    for (mut world, deck) in still_and_turning() {
        walls(&mut world, deck, [0.2, 6.0, 10.0], [0.0, 0.0, 5.5]);
        let ids = [1.0, -1.0].map(|z| {
            let id = person(&mut world, deck, [-4.0, 0.0, z]);
            world.set_input(id, toward(DVec3::new(4.0, 0.0, -z).normalize())).unwrap();
            id
        });
        play(&mut world, 2.0);
        let [first, second] = ids.map(|id| feet_in(&world, id, deck).x);
        assert!(first > second && second > 1.0, "{first} and {second}");
    }
}

#[test]
fn nobody_steps_back_in_a_corridor_or_a_dead_end() {
    for is_a_dead_end in [false, true] {
        let (mut world, deck) = world_with_deck(Frame::new());
        let (width, starts) = match is_a_dead_end {
            true => (1.4, [([-3.0, 0.0, 0.35], [1.0, 0.0, -0.1]), ([-3.0, 0.0, -0.35], [1.0, 0.0, 0.1])]),
            false => (1.0, [([-3.0, 0.0, 0.1], [1.0, 0.0, 0.0]), ([3.0, 0.0, -0.05], [-1.0, 0.0, 0.0])]),
        };
        walls(&mut world, deck, [40.0, 6.0, 1.0], [0.0, 0.0, (width + 1.0) / 2.0]);
        is_a_dead_end.then(|| block(&mut world, deck, [1.0, 6.0, 4.0], [0.5, 0.0, 0.0]));
        let ids = starts.map(|(feet, way)| {
            let id = person(&mut world, deck, feet);
            world.set_input(id, toward(way)).unwrap();
            id
        });
        play(&mut world, 2.0);
        let later = record(&mut world, 2.0, |world| feet_in(world, ids[1], deck));
        assert!(later.iter().all(|at| at.distance(later[0]) < 0.01), "{is_a_dead_end}");
    }
}

#[test]
fn nobody_steps_back_in_a_queue_or_a_corner() {
    for is_in_a_corner in [false, true] {
        let (mut world, deck) = world_with_deck(Frame::new());
        block(&mut world, deck, [40.0, 6.0, 1.0], [0.0, 0.0, 0.8]);
        match is_in_a_corner {
            true => drop(block(&mut world, deck, [1.0, 6.0, 40.0], [0.8, 0.0, 0.0])),
            false => drop(person(&mut world, deck, [0.0; 3])),
        }
        let ids = [-1.0, -2.0, -3.0].map(|x| {
            let id = person(&mut world, deck, [x, 0.0, 0.0]);
            world.set_input(id, toward([1.0, 0.0, 0.09])).unwrap();
            id
        });
        play(&mut world, 2.0);
        let later = record(&mut world, 2.0, |world| ids.map(|id| feet_in(world, id, deck)));
        assert!(later.iter().all(|at| (0..3).all(|it| at[it].distance(later[0][it]) < 0.01)), "{is_in_a_corner}");
    }
}
