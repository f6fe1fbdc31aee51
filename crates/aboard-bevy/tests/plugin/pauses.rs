//! Pausing by a run condition, and by virtual time.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, assert_near, at_each_rate};

#[derive(Resource)]
struct Playing;

fn pause(game: &mut Game, by_time: bool, is_paused: bool) {
    let mut time = game.world_mut().resource_mut::<Time<Virtual>>();
    match (by_time, is_paused) {
        (true, true) => time.pause(),
        (true, false) => time.unpause(),
        (false, true) => _ = game.world_mut().remove_resource::<Playing>(),
        (false, false) => _ = game.insert_resource(Playing),
    }
}

#[test]
fn a_pause_is_still_and_what_is_pressed_in_it_does_not_happen_afterwards() {
    for by_time in [false, true] {
        at_each_rate(Game::new, |game| {
            game.listen::<Jumped>().insert_resource(Playing).insert_resource(Time::<Fixed>::from_hz(64.0));
            game.configure_sets(FixedPostUpdate, AboardSystems::Step.run_if(resource_exists::<Playing>));
            let (deck, player) = game.deck(Motion::new().velocity(Vec3::X * 30.0));
            game.seconds(0.5);
            pause(game, by_time, true);
            game.seconds(0.05);
            let (place, tick) = (*game.get::<GlobalTransform>(player), game.aboard().tick());
            for frame in 0..20 {
                game.edit::<Controls>(player).jump = frame % 4 == 1 || frame == 19;
                game.edit::<Controls>(player).root_motion.x += 1.0;
                game.update();
                assert_eq!((*game.get::<GlobalTransform>(player), game.aboard().tick()), (place, tick));
            }
            pause(game, by_time, false);
            game.seconds(0.5);
            assert_eq!(game.heard::<Jumped>(), []);
            assert_near(game.position_on(player, deck), [5.0, 0.0, 0.0], 1e-3);
            assert_near(game.position(player) - place.translation(), Vec3::X * 15.0, 0.5);
        });
    }
}

#[test]
fn a_deck_that_the_game_moves_through_a_pause_launches_nobody_after_it() {
    at_each_rate(Game::new, |game| {
        game.configure_sets(FixedPostUpdate, AboardSystems::Step.run_if(resource_exists::<Playing>));
        game.add_systems(Update, |time: Res<Time>, mut deck: Single<&mut Transform, With<Frame>>| {
            deck.translation.x += time.delta_secs()
        });
        let (deck, player) = game.deck(());
        for is_paused in [false, true] {
            pause(game, false, is_paused);
            game.seconds(1.0);
        }
        pause(game, false, false);
        for _ in 0..20 {
            game.update();
            assert!(game.status(player).world_velocity.x < 1.02);
            assert_near(game.position_on(player, deck), [5.0, 0.0, 0.0], 1e-3);
        }
    });
}
