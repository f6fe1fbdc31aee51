//! What is crushed stays on its side of the wall.

use aboard::{Crate, Ends, Event, Frame, Motion};

use super::*;
use crate::support::*;

#[test]
fn one_who_is_crushed_in_the_air_stays_with_the_wall() {
    for (mut world, deck) in still_and_turning() {
        block(&mut world, deck, [0.3, 9.0, 60.0], [3.15, 4.5, 0.0]);
        let stroke = Motion::new().path([[0.0; 3], [5.91, 0.0, -1.03]], 3.0, Ends::Reverse);
        let slab = world.add_frame(Frame::new().on(deck).at([0.0, 1.0, 0.0]).moving(stroke)).unwrap();
        block(&mut world, slab, [2.0, 2.0, 0.2], [0.0; 3]);
        let who = person(&mut world, deck, [2.5, 0.0, -0.23]);
        play(&mut world, 0.13);
        let feet = path(&mut world, who, deck, toward([-1.0, 0.0, 0.06]).jumping(true), 8.0);
        assert!(feet.iter().all(|at| at.x < 2.7 + MM));
    }
}

#[test]
fn a_lift_does_not_carry_its_riders_through_a_ceiling() {
    for speed in [0.5, 6.0, 60.0] {
        for (mut world, deck) in still_and_turning() {
            block(&mut world, deck, [20.0, 0.02, 20.0], [0.0, 4.01, 0.0]);
            let stroke = Motion::new().path([[0.0; 3], [0.0, 8.0, 0.0]], speed, Ends::Stop);
            let lift = world.add_frame(Frame::new().on(deck).at([0.0, 1.0, 0.0]).moving(stroke)).unwrap();
            block(&mut world, lift, [4.0, 0.1, 4.0], [0.0, -0.05, 0.0]);
            let who = person(&mut world, lift, [-1.0, 0.0, 0.0]);
            let load = world.add_crate(Crate::new().on(lift).at([1.0, 0.5, 0.0])).unwrap();
            let events = play(&mut world, 8.0 / speed + 2.0);
            assert_near(feet_in(&world, who, deck).y, 0.0, MM);
            let below = world.crate_ref(load).unwrap().pose().relative_to(world.frame(deck).unwrap().pose());
            assert_near(below.position.y, 0.5, MM);
            let is_crushed =
                |event: &Event| matches!(*event, Event::Crushed { who: it, by, .. } if it == who.into() && by == lift);
            assert!(events.iter().any(is_crushed), "at {speed} m/s");
        }
    }
}

#[test]
fn a_wall_sweeps_a_long_row_of_crates_whole() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let wall = Frame::new().at([-1.1, 1.0, 0.0]).moving(Motion::new().velocity([1.0, 0.0, 0.0]));
    let wall = world.add_frame(wall).unwrap();
    block(&mut world, wall, [1.0, 1.9, 4.0], [0.0; 3]);
    let row: Vec<_> = (0..60)
        .map(|it| world.add_crate(Crate::new().on(deck).at([1.01 * f64::from(it), 0.5, 0.0])).unwrap())
        .collect();
    assert!(!play(&mut world, 2.0).iter().any(|event| matches!(event, Event::Crushed { .. })));
    for (place, id) in (0..).map(f64::from).zip(row) {
        assert_near(world.crate_ref(id).unwrap().pose().position.x, 1.9 + place, 0.01);
    }
}
