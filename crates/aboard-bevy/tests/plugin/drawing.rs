//! Transforms between ticks.

use aboard_bevy::prelude::*;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use crate::game::{Game, assert_near, at};

const FRAME_RATES: [f64; 4] = [23.0, 60.0, 144.0, 500.0];

/// The rider keeps its place on the deck as drawn, and the deck moves evenly at 30 m/s.
#[track_caller]
fn assert_locked_and_smooth(game: &mut Game, deck: Entity, rider: Entity, rate: f64) {
    game.frame_rate(rate).frames(rate as usize / 5);
    let place = game.position_on(rider, deck);
    assert_near(place, [5.0, 0.0, 0.0], crate::game::GAP);
    for _ in 0..40 {
        let before = game.position(deck);
        game.update();
        assert_near(game.position_on(rider, deck), place, 1e-4);
        assert_near(game.position(deck) - before, Vec3::X * 30.0 / rate as f32, 1e-4);
    }
}

#[test]
fn a_rider_is_locked_to_a_scripted_frame() {
    for rate in FRAME_RATES {
        let mut game = Game::new();
        let (deck, rider) = game.deck(Motion::new().velocity(Vec3::X * 30.0).spin(Vec3::Y * 90.0));
        assert_locked_and_smooth(&mut game, deck, rider, rate);
    }
}

#[derive(Component)]
struct Driven;

fn drive(time: Res<Time>, mut driven: Single<&mut Transform, With<Driven>>) {
    driven.translation.x += 30.0 * time.delta_secs();
    driven.rotate_y(1.5 * time.delta_secs());
}

#[test]
fn a_rider_is_locked_to_a_frame_that_the_game_moves_in_any_schedule() {
    for schedule in [Update.intern(), FixedUpdate.intern(), PreUpdate.intern()] {
        for rate in FRAME_RATES {
            let mut game = Game::new();
            game.add_systems(schedule, drive);
            let (deck, rider) = game.deck(Driven);
            assert_locked_and_smooth(&mut game, deck, rider, rate);
        }
    }
}

#[test]
fn a_rider_is_locked_to_a_turntable_on_a_frame_whose_plain_parent_is_animated() {
    let mut game = Game::new();
    game.add_systems(Update, drive);
    let animated = game.spawn((Driven, Transform::default()));
    let ship = game.spawn((Frame, ChildOf(animated)));
    let hold = game.spawn((ChildOf(ship), at(0.0, 2.0, 0.0).with_rotation(Quat::from_rotation_y(1.0))));
    let (deck, rider) = game.deck((Motion::new().spin(Vec3::Y * 45.0), ChildOf(hold)));
    assert_locked_and_smooth(&mut game, deck, rider, 144.0);
    assert_near(game.get::<Transform>(deck).translation, Vec3::ZERO, 1e-5);
}

#[test]
fn the_game_never_sees_the_blend_of_a_frame_that_it_moves_in_ticks() {
    let mut game = Game::new();
    game.frame_rate(144.0).add_systems(FixedUpdate, drive);
    let (deck, rider) = game.deck(Driven);
    for _ in 0..50 {
        game.update();
        assert_near(game.get::<Transform>(deck).translation, Vec3::X * 0.5 * game.aboard().tick() as f32, 1e-5);
    }
    assert!((game.status(rider).world_velocity - Vec3::X * 30.0).length() - 7.5 < 0.01);
}

#[test]
fn a_walker_moves_evenly_at_the_games_own_tick_rate() {
    let mut game = Game::new();
    game.insert_resource(Time::<Fixed>::from_hz(24.0));
    game.frame_rate(144.0).floor();
    let walker = game.spawn((Character::new(), Controls::walk(Vec3::X)));
    game.frames(72);
    assert_eq!(game.aboard().tick_rate(), 24.0);
    for _ in 0..30 {
        let before = game.position(walker);
        game.update();
        assert_near(game.position(walker) - before, Vec3::X * 5.0 / 144.0, 1e-5);
    }
}

#[test]
fn a_pause_stops_the_world_and_still_takes_changes() {
    let mut game = Game::new();
    let (deck, rider) = game.deck(Motion::new().spin(Vec3::Y * 90.0));
    game.frames(10);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.update();
    let (tick, place) = (game.aboard().tick(), game.position(rider));
    let late = game.spawn((Character::new(), ChildOf(deck), at(0.0, 0.0, 1.0)));
    game.frames(10);
    assert_eq!((game.aboard().tick(), game.position(rider)), (tick, place));
    assert_near(game.position_on(late, deck), [0.0, 0.0, 1.0], 1e-5);
}
