//! The built-in moves need nothing but the public API: here their files are built outside the crate.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../src/character/built_in/mod.rs"]
#[allow(dead_code, missing_docs, reason = "some are only built")]
mod built_in;

use aboard::*;
use glam::DVec3;

/// The feet of one who swims across a pool to a ladder and climbs out, and the ticks that it spends in a move of the game's.
fn swim_and_climb(moves: &[&str]) -> (Vec<DVec3>, usize) {
    let mut world = World::new();
    world.register_move("climb", built_in::ladder::Climb).unwrap();
    world.register_move("swim", built_in::swim::Swim).unwrap();
    let deck = world.add_frame(Frame::new().spinning([0.0, 30.0, 0.0])).unwrap();
    world.add_volume(Volume::water(Shape::cuboid([20.0, 6.0, 20.0])).on(deck).at([0.0, -3.0, 0.0])).unwrap();
    world.add_solid(Solid::cuboid([40.0, 8.0, 10.0]).on(deck).at([0.0, -1.0, -9.0])).unwrap();
    world.add_volume(Volume::ladder(Shape::cuboid([1.0, 6.0, 0.4])).on(deck).at([0.0, 0.0, -3.8])).unwrap();
    let swimmer = world.add_character(Character::new().on(deck).at([0.0, -1.3, 0.0])).unwrap();
    world.set_input(swimmer, Input::walk([0.0, 0.0, -1.0]).in_space(Space::Frame)).unwrap();
    let (mut path, mut in_a_move) = (Vec::new(), 0);
    for _ in 0..240 {
        // In a game's move the state reads as custom, which these take for someone else's.
        let is_at_the_ladder = path.last().is_some_and(|feet: &DVec3| feet.z < -3.2);
        let given = moves.iter().filter(|&&name| (name == "climb") == is_at_the_ladder);
        world.character_mut(swimmer).unwrap().set_moves(given).unwrap();
        world.step();
        path.push(world.character(swimmer).unwrap().local_pose().position);
        in_a_move += usize::from(world.character(swimmer).unwrap().active_move().is_some());
    }
    (path, in_a_move)
}

#[test]
fn as_moves_of_a_game_they_take_the_same_path() {
    let ((built_in, _), (copied, in_a_move)) = (swim_and_climb(&[]), swim_and_climb(&["swim", "climb"]));
    assert!(in_a_move > 150, "{in_a_move}");
    assert!((built_in[239].y - 3.0).abs() < 1e-3, "{}", built_in[239]);
    let apart = built_in.iter().zip(&copied).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
    assert!(apart < 1e-9, "{apart}");
}
