//! Characters among each other.

use aboard::glam::DVec3;
use aboard::{Character, Frame, Input};

use super::{end, path, toward, walk};
use crate::support::*;

#[test]
fn one_who_stands_is_a_wall_unless_out_of_the_crowd() {
    for crowd in [true, false] {
        for (mut world, deck) in still_and_turning() {
            let still = world
                .add_character(Character::new().on(deck).at([2.0, 0.0, 0.0]).tuned(|it| it.crowd = crowd))
                .unwrap();
            let who = person(&mut world, deck, [0.0; 3]);
            let feet = end(&walk(&mut world, who, deck, toward([1.0, 0.0, 0.0]), 1.0));
            assert!(if crowd { (feet.x - 1.4).abs() < 0.1 * MM } else { feet.x > 4.0 }, "{feet}");
            assert_at(feet_in(&world, still, deck), [2.0, 0.0, 0.0], 1e-9);
        }
    }
}

#[test]
fn two_who_meet_head_on_never_overlap() {
    for (speed, gap) in [(5.0, 3.0), (5.0, 3.07), (12.0, 4.1), (12.0, 4.25)] {
        let (mut world, deck) = world_with_deck(Frame::new());
        let [a, b] = [-1.0, 1.0].map(|side| {
            let who = world
                .add_character(Character::new().at([side * gap / 2.0, 0.0, 0.0]).tuned(|it| it.walk_speed = speed))
                .unwrap();
            world.set_input(who, toward([-side, 0.0, 0.0])).unwrap();
            who
        });
        let gaps = record(&mut world, 2.0, |world| feet_in(world, b, deck).x - feet_in(world, a, deck).x);
        assert!(gaps.iter().all(|&gap| gap > 0.6 - MM), "{gaps:?}");
        assert_near(gaps[119], 0.6, MM);
    }
}

#[test]
fn a_heap_comes_apart_and_nobody_goes_into_the_wall() {
    let (mut world, deck) = world_with_deck(Frame::new());
    block(&mut world, deck, [1.0, 3.0, 20.0], [0.8, 1.5, 0.0]);
    let heap: Vec<_> = (0..8).map(|_| person(&mut world, deck, [0.0; 3])).collect();
    let places =
        record(&mut world, 3.0, |world| heap.iter().map(|&who| feet_in(world, who, deck)).collect::<Vec<DVec3>>());
    assert!(places.iter().flatten().all(|feet| feet.x < 0.1 * MM && feet.y.abs() < 0.1 * MM));
    let last = places.last().unwrap();
    assert!((0..8).all(|a| (0..a).all(|b| last[a].distance(last[b]) > 0.6 - 2.0 * MM)), "{last:?}");
}

#[test]
fn nobody_stays_on_a_head() {
    let (mut world, deck) = world_with_deck(Frame::new());
    person(&mut world, deck, [0.0; 3]);
    let who = person(&mut world, deck, [0.0, 3.0, 0.0]);
    assert_near(end(&path(&mut world, who, deck, Input::new(), 2.5)).y, 0.0, 1e-6);
}
