//! Controls.

use aboard_bevy::aboard::{Input, Parameter};
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, assert_near};

#[test]
fn a_press_of_one_frame_is_one_jump_wherever_it_falls_between_ticks() {
    for delay in 0..10 {
        let mut game = Game::new();
        game.frame_rate(600.0).listen::<Jumped>().floor();
        let player = game.spawn(Character::new());
        game.frames(30 + delay);
        game.edit::<Controls>(player).jump = true;
        game.update();
        game.edit::<Controls>(player).jump = false;
        game.frames(30);
        assert_eq!(game.heard::<Jumped>().iter().map(|it| it.character).collect::<Vec<_>>(), [player], "{delay}");
    }
}

#[test]
fn looking_is_spent_once_at_any_frame_rate() {
    for rate in [20.0, 500.0] {
        let mut game = Game::new();
        game.frame_rate(rate).floor();
        let player = game.spawn(Character::new().facing(Facing::Look));
        for _ in 0..30 {
            game.edit::<Controls>(player).look.x += 3.0;
            game.update();
        }
        game.frames(30);
        assert_near(*game.get::<Transform>(player).forward(), Vec3::NEG_X, 1e-5);
    }
}

#[test]
fn forward_is_away_from_a_camera_as_it_turns() {
    let mut game = Game::new();
    game.floor();
    let camera = game.spawn(Transform::default().looking_to(vec3(1.0, -1.0, 0.0), Vec3::Y));
    let player = game.spawn((Character::new(), Controls::walk(Vec3::NEG_Z).space(Space::Camera(camera))));
    game.frames(30);
    assert_near(game.status(player).velocity, [5.0, 0.0, 0.0], 1e-4);
    game.edit::<Transform>(camera).look_to(Vec3::Z, Vec3::Y);
    game.frames(30);
    assert_near(game.status(player).velocity, [0.0, 0.0, 5.0], 1e-4);
}

#[test]
fn unwritten_controls_leave_input_to_the_core_and_parameter_writes_arrive_in_order() {
    let mut game = Game::new();
    game.listen::<ParameterWritten>().floor();
    let player = game.spawn(Character::new());
    game.update();
    let id = game.id(player);
    game.aboard_mut().set_input(id, Input::walk([1.0, 0.0, 0.0])).unwrap();
    for value in [1, 2] {
        game.aboard_mut().character_mut(id).unwrap().set_parameter("combo", value).unwrap();
    }
    game.frames(30);
    assert_eq!(game.status(player).state, CharacterState::Walk);
    let writes: Vec<_> = game.heard::<ParameterWritten>().into_iter().map(|it| (it.character, it.value)).collect();
    assert_eq!(writes, [(player, Parameter::Int(1)), (player, Parameter::Int(2))]);
}
