//! Frames that the game moves.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, assert_near, at, at_each_rate};

#[derive(Component)]
struct Driven(f32);

fn drive(time: Res<Time>, mut driven: Query<(&mut Transform, &Driven)>) {
    driven.iter_mut().for_each(|(mut transform, speed)| transform.translation.x += speed.0 * time.delta_secs());
}

/// A wall with a rider on top, and a bystander 50 m along X.
fn wall(game: &mut Game) -> [Entity; 3] {
    game.floor();
    let wall = game.spawn((Frame, Solid::cuboid([2.0, 4.0, 4.0]), at(0.0, 2.0, 0.0)));
    let riders =
        [game.spawn((Character::new(), at(0.0, 4.0, 0.0))), game.spawn((Character::new(), at(50.0, 0.0, 0.0)))];
    game.seconds(0.2);
    [wall, riders[0], riders[1]]
}

#[test]
fn a_frame_that_is_moved_far_at_once_is_teleported() {
    use bevy::ecs::schedule::ScheduleLabel;
    for schedule in [Update.intern(), FixedUpdate.intern()] {
        at_each_rate(Game::new, |game| {
            let [_, rider, bystander] = wall(game);
            let jump = |mut wall: Single<&mut Transform, With<Frame>>| wall.translation.x += 100.0;
            game.add_systems(schedule, jump.run_if(run_once));
            game.seconds(0.5);
            assert_near(game.position(bystander), [50.0, 0.0, 0.0], 1e-3);
            assert_near(game.position(rider), [100.0, 4.0, 0.0], 1e-3);
        });
    }
}

#[test]
fn a_short_move_sweeps_unless_a_teleport_is_asked_for_or_the_limit_is_lower() {
    at_each_rate(Game::new, |game| {
        let [wall, ..] = wall(game);
        let mut speed_after = |change: &dyn Fn(&mut Game)| {
            change(game);
            let speeds = (0..game.rate as usize / 5).map(|_| {
                game.update();
                game.aboard().frame(game.id(wall)).unwrap().velocity_at([0.0; 3]).length()
            });
            speeds.fold(0.0, f64::max)
        };
        assert!(speed_after(&|game| game.edit::<Transform>(wall).translation.x += 1.0) > 20.0);
        assert_eq!(speed_after(&|game| _ = game.entity(wall).teleport(at(2.0, 2.0, 0.0))), 0.0);
        let with_low_limit = |game: &mut Game| {
            game.insert_resource(TeleportLimits::default().speed(20.0));
            game.edit::<Transform>(wall).translation.x += 1.0;
        };
        assert_eq!(speed_after(&with_low_limit), 0.0);
        assert_eq!(game.aboard().frame(game.id(wall)).unwrap().pose().position.x, 3.0);
    });
}

#[test]
fn a_frame_that_keeps_a_speed_past_the_limit_is_swept() {
    at_each_rate(Game::new, |game| {
        game.add_systems(Update, drive);
        let (_, rider) = game.deck(Driven(400.0));
        game.seconds(0.5);
        assert_near(game.status(rider).world_velocity, Vec3::X * 400.0, 4.0);
    });
}

/// The slowest and the fastest that riders who leave in successive frames take with them.
fn speeds_of_leavers(game: &mut Game, deck: Entity, mut next_frame: impl FnMut(&mut Game)) -> (f32, f32) {
    let jumper = Character::new().carry_time(0.0).crowd(false).air_acceleration(0.0);
    let riders = [(); 24].map(|()| game.spawn((jumper.clone(), ChildOf(deck))));
    (0..game.rate as usize / 2).for_each(|_| next_frame(game));
    let mut speeds = Vec::new();
    for step in 0..riders.len() + 8 {
        riders.get(step).into_iter().for_each(|&rider| game.edit::<Controls>(rider).jump = true);
        next_frame(game);
        let left = riders.iter().map(|&rider| game.status(rider)).filter(|status| status.frame.is_none());
        speeds.extend(left.map(|status| status.world_velocity.x));
    }
    assert!(speeds.len() >= riders.len());
    (speeds.iter().copied().fold(f32::MAX, f32::min), speeds.into_iter().fold(0.0, f32::max))
}

#[test]
fn whoever_leaves_a_deck_that_is_moved_in_update_has_its_velocity() {
    for jitter in [0.0, 0.5] {
        at_each_rate(Game::new, |game| {
            game.add_systems(Update, drive);
            let (deck, _) = game.deck(Driven(10.0));
            let (rate, mut random) = (game.rate, fastrand::Rng::with_seed(3));
            let (slowest, fastest) = speeds_of_leavers(game, deck, |game| {
                let hitch = if random.f64() < jitter / 10.0 { 4.0 } else { 1.0 };
                game.frame_rate(rate / hitch / (1.0 + jitter * (2.0 * random.f64() - 1.0))).update();
            });
            assert!(slowest > 9.8 && fastest < 10.2, "{slowest} to {fastest}");
        });
    }
}

#[test]
fn a_deck_that_stops_neither_overshoots_nor_goes_back_even_in_a_hitch() {
    for hitch in [1.0, 6.0] {
        at_each_rate(Game::new, |game| {
            game.add_systems(Update, drive);
            let ((deck, _), rate) = (game.deck(Driven(10.0)), game.rate);
            game.seconds(0.5);
            game.entity(deck).remove::<Driven>();
            let end = f64::from(game.position(deck).x);
            game.frame_rate(rate / hitch).update();
            for _ in 0..20 {
                game.frame_rate(rate).update();
                let frame = game.aboard().frame(game.id(deck)).unwrap();
                assert!(frame.velocity_at([0.0; 3]).x > -1e-3 && (hitch > 1.0 || frame.pose().position.x < end + 1e-5));
            }
            assert_eq!(game.aboard().frame(game.id(deck)).unwrap().pose().position.x, end);
        });
    }
}

#[test]
fn a_motion_is_in_the_axes_of_a_plain_parent() {
    at_each_rate(Game::new, |game| {
        let turned = Transform::from_rotation(Quat::from_rotation_y(90_f32.to_radians())).with_scale(Vec3::splat(2.0));
        let prefab = game.spawn(turned);
        let (lift, rider) = game.deck((Motion::new().velocity(Vec3::X), ChildOf(prefab)));
        game.seconds(1.0);
        assert_near(game.position(lift), [0.0, 0.0, -2.0], 0.05);
        assert_near(game.position_on(rider, lift), [5.0, 0.0, 0.0], 0.01);
        game.entity(prefab).despawn();
        assert!(!game.exists(rider));
    });
}

#[test]
fn a_motion_goes_with_a_plain_ancestor_that_moves_and_so_it_does_after_a_load() {
    let spawn = |game: &mut Game| {
        let root = game.add_systems(Update, drive).world_mut().spawn((Transform::default(), Driven(0.0))).id();
        (root, game.deck((Motion::new().spin(Vec3::Y), ChildOf(root))))
    };
    at_each_rate(Game::new, |game| {
        let (root, _) = spawn(game);
        game.seconds(0.1);
        game.entity(root).insert(Driven(10.0));
        game.seconds(0.5);
        let mut later = Game::new();
        let (root, (deck, rider)) = spawn(later.frame_rate(game.rate));
        later.seconds(0.1);
        later.aboard_mut().load(&game.aboard().save());
        later.entity(root).insert(Driven(10.0));
        later.seconds(0.5);
        for _ in 0..10 {
            later.update();
            let status = later.status(rider);
            assert!((status.world_velocity.x - 10.0).abs() < 0.2, "{}", status.world_velocity);
            assert_near(later.position_on(deck, root), Vec3::ZERO, 1e-3);
        }
        assert!(later.position(root).x > 9.0 && later.all::<Frame>().len() == 2);
    });
}
