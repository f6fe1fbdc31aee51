//! Velocities, impulses and teleports as commands.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at, at_each_rate};

#[test]
fn they_work_on_what_is_spawned_in_the_same_system_and_against_its_deck() {
    at_each_rate(Game::new, |game| {
        let (deck, _) = game.deck(Motion::new().velocity(Vec3::X * 30.0));
        game.seconds(0.2);
        game.once(move |mut commands: Commands| {
            let aboard = |z| (ChildOf(deck), at(0.0, 1.0, z));
            commands
                .spawn((Name::new("man"), Character::new(), aboard(0.0)))
                .set_velocity(Vec3::Y * 9.0)
                .add_impulse(Vec3::Z * 80.0);
            let ball = (Name::new("ball"), Body::new().mass(2.0), Solid::sphere(0.1), aboard(3.0));
            commands.spawn(ball).set_velocity(Vec3::Z * 50.0).add_impulse(Vec3::Z * 4.0);
            commands.spawn((Name::new("box"), Crate::new())).teleport_onto(deck, at(-4.0, 0.5, 0.0));
        });
        let [man, ball, load] = ["man", "ball", "box"].map(|name| game.named(name).unwrap());
        assert_near(game.aboard().character(game.id(man)).unwrap().world_velocity().to_bevy(), [30.0, 9.0, 1.0], 1e-5);
        game.seconds(0.1);
        let velocity = game.aboard().body(game.id(ball)).unwrap().world_velocity().to_bevy();
        assert_near(velocity.with_y(0.0), [30.0, 0.0, 52.0], 1e-4);
        assert_near(game.position_on(load, deck), [-4.0, 0.5, 0.0], GAP);
    });
}

#[test]
fn they_hold_in_their_order_and_a_short_teleport_is_one_too() {
    let mut game = Game::new();
    let player = game.spawn(Character::new().gravity_scale(0.0).air_acceleration(0.0));
    game.update();
    game.entity(player).teleport(at(0.0, 9.0, 0.0)).set_velocity(Vec3::X);
    game.update();
    assert_near(game.status(player).velocity, Vec3::X, 1e-6);
    game.entity(player).set_velocity(Vec3::Z).teleport(at(0.0, 9.1, 0.0));
    game.update();
    assert_eq!((game.status(player).velocity, game.position(player)), (Vec3::ZERO, Vec3::Y * 9.1));
}

#[test]
fn one_that_cannot_be_carried_out_is_refused() {
    let mut game = Game::new();
    let (floor, player) = (game.floor(), game.spawn(Character::new()));
    game.entity(floor).set_velocity(Vec3::X);
    game.entity(player).add_impulse(Vec3::NAN);
    game.frames(3);
    let refusals = game.refusals();
    assert!(
        matches!(&refusals[..], [a, b] if a.1.contains("character or body") && b.1.contains("impulse")),
        "{refusals:?}"
    );
}

#[test]
fn a_body_that_is_put_on_a_deck_has_its_velocity_against_that() {
    at_each_rate(Game::new, |game| {
        let (deck, _) = game.deck(Motion::new().velocity(Vec3::X * 30.0));
        let ball = game.spawn((Body::new().gravity_scale(0.0), Solid::sphere(0.1), at(0.0, 9.0, 0.0)));
        game.seconds(0.2);
        game.entity(ball).teleport_onto(deck, at(0.0, 3.0, 0.0)).set_velocity(Vec3::Z * 10.0);
        game.seconds(0.5);
        assert!(game.position_on(ball, deck).x.abs() < 0.01 && game.position(ball).z > 4.0);
    });
}
