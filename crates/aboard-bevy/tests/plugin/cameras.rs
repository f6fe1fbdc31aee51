//! Both cameras.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at};

fn heading(game: &Game, camera: Entity) -> Vec3 {
    game.get::<Transform>(camera).forward().with_y(0.0).normalize()
}

#[test]
fn third_person_turns_by_its_keys_and_not_with_the_platform_unless_asked() {
    let mut game = Game::new();
    let (_, rider) = game.deck(Motion::new().spin(Vec3::Y * 90.0));
    let [steady, turning] =
        [false, true].map(|turns| game.spawn(ThirdPersonCamera::new(rider).turns_with_frame(turns).turn_speed(90.0)));
    game.frames(61);
    assert_near(heading(&game, steady), Vec3::NEG_Z, 1e-4);
    assert_near(heading(&game, turning), Vec3::NEG_X, 1e-4);

    let mut keys = ButtonInput::default();
    keys.press(KeyCode::KeyE);
    game.insert_resource(keys);
    game.frames(60);
    assert_near(heading(&game, steady), Vec3::X, 1e-4);
}

#[test]
fn third_person_comes_in_before_a_wall_at_once_and_goes_back_gently() {
    let mut game = Game::new();
    game.floor();
    let player = game.spawn(Character::new());
    let camera = game.spawn(ThirdPersonCamera::new(player).pitch(0.0));
    game.frames(60);
    assert_near(game.position(camera), [0.0, 1.5, 6.0], GAP);
    let wall = game.spawn((Solid::cuboid([10.0, 10.0, 1.0]), at(0.0, 0.0, 3.5)));
    game.update();
    assert_near(game.position(camera), [0.0, 1.5, 2.75], GAP);
    game.entity(wall).despawn();
    game.update();
    assert!((2.76..3.2).contains(&game.position(camera).z));
    game.frames(120);
    assert_near(game.position(camera), [0.0, 1.5, 6.0], GAP);
}

#[test]
fn both_go_round_a_planet_through_its_poles_without_a_flip() {
    let mut game = Game::new();
    game.spawn((Solid::sphere(6.0), Field::point(15.0)));
    let walker = game.spawn((Character::new(), at(0.0, 6.0, 0.0)));
    let cameras = [game.spawn(ThirdPersonCamera::new(walker)), game.spawn(FirstPersonCamera::new(walker))];
    game.entity(walker).insert(Controls::walk(Vec3::NEG_Z).space(Space::Camera(cameras[0])));
    game.frames(2);
    let mut lowest = 0.0_f32;
    for _ in 0..520 {
        let before = cameras.map(|camera| game.get::<Transform>(camera).rotation);
        game.update();
        lowest = lowest.min(game.position(walker).y);
        for (camera, before) in cameras.into_iter().zip(before) {
            let now = game.get::<Transform>(camera);
            assert!(now.rotation.angle_between(before).to_degrees() < 1.0);
            assert_near(*now.right(), Vec3::X, 1e-3);
            assert!(now.up().dot(game.status(walker).up) > 0.85);
        }
    }
    assert!(lowest < -5.99 && game.position(walker).y > 5.0, "{lowest}");
}

#[test]
fn a_step_is_smoothed_but_a_lift_is_not() {
    let mut game = Game::new();
    let (lift, walker) = game.deck(Motion::new().velocity(Vec3::Y * 4.0));
    game.spawn((Solid::cuboid([8.0, 0.7, 8.0]), ChildOf(lift), at(-1.0, 0.0, 0.0)));
    let cameras = [game.spawn(ThirdPersonCamera::new(walker).pitch(0.0)), game.spawn(FirstPersonCamera::new(walker))];
    game.frames(60);
    let heights = |game: &Game| [walker, cameras[0], cameras[1]].map(|entity| game.position_on(entity, lift).y);
    assert_near(Vec3::from(heights(&game)) - heights(&game)[0], [0.0, 1.5, 1.6], 1e-3);

    game.edit::<Controls>(walker).direction = Vec3::NEG_X;
    let mut jolts = Vec3::ZERO;
    for _ in 0..80 {
        let before = Vec3::from(heights(&game));
        game.update();
        jolts = jolts.max((Vec3::from(heights(&game)) - before).abs());
    }
    assert!(jolts.y < jolts.x * 0.5 && jolts.z < jolts.x * 0.6, "{jolts}");
    assert_near(heights(&game).into(), [0.35, 1.85, 1.95], 2.0 * GAP);
}

#[test]
fn first_person_shows_the_mouse_in_the_same_frame_and_holds_it_across_ticks() {
    let mut game = Game::new();
    game.frame_rate(500.0).floor();
    let player = game.spawn(Character::new());
    let camera = game.spawn(FirstPersonCamera::new(player));
    game.frames(20);
    for (look, yaw, pitch) in [(vec2(90.0, 30.0), 90.0_f32, 30.0_f32), (vec2(-10.0, 500.0), 80.0, 89.0)] {
        game.edit::<Controls>(player).look = look;
        let wanted = Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), 0.0);
        for _ in 0..30 {
            game.update();
            assert_near(*game.get::<Transform>(camera).forward(), wanted * Vec3::NEG_Z, 1e-5);
        }
    }
}
