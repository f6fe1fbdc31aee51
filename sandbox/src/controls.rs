//! Keys and buttons, as a character's controls.

use aboard::Parameter;
use aboard_bevy::prelude::*;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use sandbox::Stick;

use crate::play::{Game, Me, Travel};

const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, toggle_gizmos).add_systems(
        Update,
        (
            (steer, travel, strike.run_if(clicked(MouseButton::Left))).before(capture_mouse),
            respawn.run_if(input_just_pressed(KeyCode::KeyR)),
            toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyG)),
            capture_mouse,
        ),
    );
}

/// Whether the mouse belongs to the game, and not to the menu.
pub fn is_captured(cursor: Single<&CursorOptions>) -> bool {
    !cursor.visible
}

pub fn clicked(button: MouseButton) -> impl SystemCondition<()> {
    IntoSystem::into_system(is_captured.and_then(input_just_pressed(button)))
}

pub fn capture_mouse(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (window, mut cursor): (Single<&Window>, Single<&mut CursorOptions>),
    menu: Query<&Interaction>,
) {
    let on_menu = menu.iter().any(|item| *item != Interaction::None);
    if cursor.visible && buttons.just_pressed(MouseButton::Left) && !on_menu {
        (cursor.visible, cursor.grab_mode) = (false, CursorGrabMode::Locked);
    } else if !cursor.visible && (keys.just_pressed(KeyCode::Escape) || !window.focused) {
        (cursor.visible, cursor.grab_mode) = (true, CursorGrabMode::None);
    }
}

fn steer(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    world: Res<AboardWorld>,
    me: Single<(&Me, &mut Controls, &CharacterStatus)>,
    camera: Single<(Entity, Has<FirstPersonCamera>), With<Camera3d>>,
) {
    use KeyCode::*;
    let (me, mut controls, status) = me.into_inner();
    // A tap can begin and end within one frame.
    let held = |key| keys.pressed(key) || keys.just_pressed(key);
    let axis = |plus, minus| f32::from(held(plus)) - f32::from(held(minus));
    let (ahead, left, is_flying) = (axis(KeyW, KeyS), axis(KeyA, KeyD), status.seat.is_some());
    controls.jump = held(Space) && !is_flying;
    controls.crouch = held(KeyC) && !is_flying;
    controls.sprint = held(ShiftLeft) || held(ShiftRight);
    controls.grab = buttons.pressed(MouseButton::Right);
    controls.interact = held(KeyF);
    controls.carry = held(KeyX);
    controls.throw = held(KeyT);
    (controls.direction, controls.steer, controls.space) = if is_flying {
        let steer = vec3(axis(ArrowDown, ArrowUp), left, axis(ArrowLeft, ArrowRight)).to_aboard();
        let stick = Stick { ahead: ahead.into(), rise: axis(Space, KeyC).into(), steer, boost: controls.sprint };
        let input = stick.input(&world, me.0);
        (input.direction.to_bevy(), input.steer.to_bevy(), aboard_bevy::Space::Body)
    } else {
        let (camera, is_first_person) = *camera;
        let space = if is_first_person { aboard_bevy::Space::Look } else { aboard_bevy::Space::Camera(camera) };
        (vec3(-left, 0.0, -ahead), Vec3::ZERO, space)
    };
}

fn travel(keys: Res<ButtonInput<KeyCode>>, mut travel: MessageWriter<Travel>) {
    travel.write_batch(DIGITS.iter().position(|digit| keys.just_pressed(*digit)).map(Travel));
}

fn respawn(mut world: ResMut<AboardWorld>, game: Res<Game>, me: Single<&Me>) -> Result {
    Ok(game.respawn(&mut world, me.0)?)
}

fn strike(mut world: ResMut<AboardWorld>, me: Single<&Me>) -> Result {
    Ok(world.character_mut(me.0)?.set_parameter(sandbox::STRIKE, Parameter::Trigger)?)
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<AboardGizmos>().0.enabled ^= true;
}
