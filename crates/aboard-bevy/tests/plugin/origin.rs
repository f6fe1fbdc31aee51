//! The floating origin.

use aboard_bevy::aboard::{Pose, SolidId};
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, assert_near, at};

#[test]
fn a_ship_at_300_metres_a_second_1000_kilometres_out_is_drawn_steadily() {
    let mut game = Game::new();
    game.frame_rate(144.0).listen::<OriginShifted>();
    let (deck, rider) = game.deck((Motion::new().velocity(Vec3::X * 300.0), at(1e6, 0.0, 0.0)));
    let camera = game.spawn((ThirdPersonCamera::new(rider), FloatingOrigin::default()));
    game.frames(144);
    let (on_deck, in_view) = (game.position_on(rider, deck), game.position_on(rider, camera));
    game.heard::<OriginShifted>();
    for _ in 0..300 {
        game.update();
        assert_near(game.position_on(rider, deck), on_deck, 1e-4);
        assert_near(game.position_on(rider, camera), in_view, 1e-4);
        assert!(game.position(rider).length() < 260.0);
    }
    assert_eq!(game.heard::<OriginShifted>().len(), 2);
}

#[test]
fn a_trip_far_away_and_back_moves_and_rounds_nothing() {
    let mut game = Game::new();
    let (rock, prop) = (game.spawn((Solid::sphere(1.0), at(0.123, 5.0, 0.0))), game.spawn(at(0.456, 0.0, 0.0)));
    let (deck, _) = game.deck(at(0.789, 0.0, 0.0));
    let traveller = game.spawn((Character::new().enabled(false), FloatingOrigin::default()));
    game.frames(2);
    let (id, solid) = (game.id(traveller), game.id::<SolidId>(rock));
    for x in [3e6, 0.0] {
        game.aboard_mut().character_mut(id).unwrap().teleport(default(), Pose::at([x, 0.0, 0.0])).unwrap();
        game.frames(3);
        assert_eq!((game.aboard().origin().x, game.position(traveller)), (x, Vec3::ZERO));
        assert_eq!(game.aboard().frame(game.id(deck)).unwrap().pose().position.x, f64::from(0.789_f32));
    }
    assert_eq!([rock, prop, deck].map(|entity| game.position(entity).x), [0.123, 0.456, 0.789]);
    assert_eq!(game.id::<SolidId>(rock), solid);
}

#[test]
fn what_is_spawned_after_a_shift_is_placed_in_bevys_coordinates() {
    let mut game = Game::new();
    game.spawn((FloatingOrigin::default(), at(5000.0, 0.0, 0.0)));
    game.update();
    let rock = game.spawn((Solid::sphere(1.0), at(2.0, 0.0, 0.0)));
    game.update();
    assert_eq!(game.aboard().solid(game.id(rock)).unwrap().local_pose().position.x, 5002.0);
}
