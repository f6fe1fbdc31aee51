//! Writing the `Transform` of a character, a crate or a body.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at, at_each_rate};

fn aim(time: Res<Time>, mut player: Single<&mut Transform, With<Character>>) {
    player.rotation = Quat::from_rotation_y(time.elapsed_secs() * 2.0);
}

/// How far it has walked in two seconds, and how high it then jumps.
fn walk_and_jump(game: &mut Game, player: Entity) -> (f32, f32) {
    game.seconds(0.5);
    game.edit::<Controls>(player).direction = Vec3::X;
    game.seconds(2.0);
    let walked = game.position(player).x;
    game.edit::<Controls>(player).jump = true;
    let heights = (0..game.rate as usize).map(|_| {
        game.update();
        game.position(player).y
    });
    (walked, heights.fold(0.0, f32::max))
}

#[test]
fn a_rotation_that_is_written_in_each_frame_only_turns_a_character() {
    at_each_rate(Game::new, |game| {
        game.add_systems(Update, aim);
        game.floor();
        let player = game.spawn(Character::new());
        let (walked, jumped) = walk_and_jump(game, player);
        assert!((walked - 9.66).abs() < 0.09 && (jumped - 1.27).abs() < 0.01, "{walked} {jumped}");
        let wanted = Quat::from_rotation_y(game.world().resource::<Time>().elapsed_secs() * 2.0);
        assert_near(*game.get::<Transform>(player).forward(), wanted * Vec3::NEG_Z, 1e-5);
    });
}

#[test]
fn an_aim_is_drawn_as_it_was_written_on_a_turning_deck() {
    at_each_rate(Game::new, |game| {
        let (deck, player) = game.deck(Motion::new().spin(Vec3::Y * 180.0).velocity(Vec3::X * 30.0));
        game.add_systems(Update, |mut player: Single<&mut Transform, With<Character>>| {
            player.look_to(Vec3::X, Vec3::Y)
        });
        game.seconds(1.0);
        assert_near(*game.get::<Transform>(player).forward(), Vec3::X, 1e-4);
        assert_near(game.position_on(player, deck), [5.0, 0.0, 0.0], GAP);
    });
}

#[test]
fn a_character_that_is_held_to_a_plane_still_walks_and_jumps() {
    at_each_rate(Game::new, |game| {
        game.add_systems(Update, |mut player: Single<&mut Transform, With<Character>>| player.translation.z = 0.0);
        game.listen::<Landed>().floor();
        let player = game.spawn((Character::new(), Controls::walk(vec3(1.0, 0.0, 1.0))));
        game.seconds(2.0);
        assert_near(game.position(player), [9.66 / 2.0_f32.sqrt(), 0.0, 0.0], 0.1);
        game.edit::<Controls>(player).jump = true;
        game.seconds(0.5);
        assert!(game.position(player).y > 1.2);
        game.seconds(1.0);
        assert_eq!(game.heard::<Landed>().len(), 1);
    });
}

#[test]
fn a_crate_that_is_turned_in_each_frame_still_falls() {
    at_each_rate(Game::new, |game| {
        game.add_systems(Update, |mut load: Single<&mut Transform, With<Crate>>| load.rotate_y(0.01));
        let load = game.spawn((Crate::new(), at(0.0, 10.0, 0.0)));
        game.seconds(1.0);
        assert_near(game.position(load), [0.0, 10.0 - 9.81 / 2.0, 0.0], 0.35);
    });
}

#[test]
fn a_velocity_that_is_set_after_a_transform_in_one_system_holds() {
    // The second is the velocity that it has already, as through a portal.
    for velocity in [vec3(0.0, 12.0, 3.0), vec3(5.0, 0.0, 0.0)] {
        at_each_rate(Game::new, |game| {
            game.floor();
            let player = game.spawn((Character::new(), Controls::walk(Vec3::X)));
            game.seconds(1.0);
            game.once(move |mut world: ResMut<AboardWorld>, mut feet: Single<&mut Transform, With<Character>>| {
                feet.translation = vec3(-20.0, 30.0, 0.0);
                let id = world.id(player).unwrap();
                world.character_mut(id).unwrap().set_velocity(velocity.to_aboard()).unwrap();
            });
            assert_near(game.position(player), [-20.0, 30.0, 0.0], 1e-5);
            assert_near(game.aboard().character(game.id(player)).unwrap().velocity().to_bevy(), velocity, 1e-6);
        });
    }
}

#[test]
fn a_teleport_by_itself_ends_a_fall_and_an_impulse_after_it_starts_from_rest() {
    at_each_rate(Game::new, |game| {
        let player = game.spawn(Character::new());
        let velocity = |game: &Game| game.aboard().character(game.id(player)).unwrap().velocity().to_bevy();
        game.seconds(1.0);
        game.once(move |mut world: ResMut<AboardWorld>, mut feet: Single<&mut Transform>| {
            feet.translation = Vec3::ZERO;
            let id = world.id(player).unwrap();
            world.character_mut(id).unwrap().add_impulse([160.0, 0.0, 0.0]).unwrap();
        });
        assert_near(velocity(game), Vec3::X * 2.0, 1e-6);
        game.once(|mut feet: Single<&mut Transform>| feet.translation = Vec3::Y * 9.0);
        assert_eq!(velocity(game), Vec3::ZERO);
    });
}

#[test]
fn a_rider_that_is_shifted_on_a_fast_deck_stays_with_it() {
    use bevy::ecs::schedule::ScheduleLabel;
    type Riders<'w, 's, 't> = Query<'w, 's, &'t mut Transform, Or<(With<Character>, With<Crate>, With<Body>)>>;
    for (schedule, shift) in [(Update.intern(), 2.0), (FixedUpdate.intern(), 2.0), (Update.intern(), 0.3)] {
        at_each_rate(Game::new, |game| {
            let (deck, player) = game.deck(Motion::new().velocity(Vec3::X * 30.0));
            let load = game.spawn((Crate::new(), ChildOf(deck), at(0.0, 0.5, 0.0)));
            let body = game.spawn((Body::new(), Solid::cuboid(Vec3::ONE), ChildOf(deck), at(-5.0, 0.5, 0.0)));
            game.seconds(1.01);
            let shift_all = move |mut riders: Riders| riders.iter_mut().for_each(|mut it| it.translation.z += shift);
            game.add_systems(schedule, shift_all.run_if(run_once));
            game.seconds(1.0);
            assert_near(game.position_on(player, deck), [5.0, 0.0, shift], 1e-3);
            assert_near(game.position_on(load, deck), [0.0, 0.5, shift], 2e-3);
            assert_near(game.position_on(body, deck), [-5.0, 0.5, shift], GAP);
        });
    }
}

#[test]
fn a_character_that_is_put_on_a_passing_deck_is_at_rest_on_it_and_high_above_it_is_not() {
    at_each_rate(Game::new, |game| {
        let (deck, _) = game.deck(Motion::new().velocity(Vec3::X * 30.0));
        let [low, high] = [0.0, 9.0].map(|x| game.spawn((Character::new().gravity_scale(0.0), at(x, 0.0, 50.0))));
        game.seconds(0.5);
        game.once(move |mut all: Query<&mut Transform>| {
            let middle = all.get(deck).unwrap().translation;
            all.get_mut(low).unwrap().translation = middle;
            all.get_mut(high).unwrap().translation = middle + Vec3::Y * 20.0;
        });
        game.seconds(0.5);
        assert_near(game.position_on(low, deck), Vec3::ZERO, 1e-3);
        assert_eq!(game.status(high).world_velocity, Vec3::ZERO);
    });
}
