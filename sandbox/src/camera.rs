//! The camera: third person or first, turned by the mouse.

use aboard_bevy::prelude::*;
use bevy::input::common_conditions::input_just_pressed;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;

use crate::controls::is_captured;
use crate::look::sky;
use crate::options::Options;
use crate::play::Me;

const DEGREES_A_PIXEL: f32 = 0.15;
/// Degrees a second for Q and E in first person.
const TURN_SPEED: f32 = 120.0;

pub fn plugin(app: &mut App) {
    app.add_observer(follow).add_systems(Startup, spawn).add_systems(
        Update,
        (look.run_if(is_captured), turn_by_keys, recentre, switch.run_if(input_just_pressed(KeyCode::KeyV))),
    );
}

fn spawn(mut commands: Commands, options: Res<Options>) {
    let mut camera = commands.spawn((sky::lens(), FloatingOrigin::default(), Transform::from_xyz(0.0, 6.0, 20.0)));
    if options.plain {
        camera.insert(Msaa::Off);
    } else {
        camera.insert(sky::glow());
    }
}

fn behind(character: Entity) -> ThirdPersonCamera {
    // Over the shoulder, so that the figure does not hide the crosshair.
    ThirdPersonCamera::new(character).distance(6.5).seated_distance(13.0).offset([0.6, 0.7]).pitch(-7.0)
}

fn follow(me: On<Add, Me>, mut commands: Commands, camera: Single<Entity, With<Camera3d>>) {
    commands.entity(*camera).remove::<FirstPersonCamera>().insert(behind(me.entity));
}

fn switch(
    mut commands: Commands,
    camera: Single<(Entity, Has<FirstPersonCamera>, &Transform), With<Camera3d>>,
    me: Single<(Entity, &Me, &mut Visibility, &mut Controls, &mut Character)>,
    world: Res<AboardWorld>,
) -> Result {
    let ((camera, was_first_person, view), (entity, me, mut figure, mut controls, mut character)) =
        (*camera, me.into_inner());
    if was_first_person {
        commands.entity(camera).remove::<FirstPersonCamera>().insert(behind(entity));
        (*figure, character.facing) = (Visibility::Inherited, Facing::Move);
    } else {
        commands.entity(camera).remove::<ThirdPersonCamera>().insert(FirstPersonCamera::new(entity));
        (*figure, character.facing) = (Visibility::Hidden, Facing::Look);
        // The eyes take over where the camera was looking.
        let eyes = world.character(me.0)?;
        let [from, to] = [eyes.gaze_at(1.0), view.rotation.to_aboard()].map(|it| it * Vec3::X.to_aboard());
        controls.look.x += aboard::rotation::signed_angle(from, to, eyes.up()) as f32;
    }
    Ok(())
}

fn look(
    motion: Res<AccumulatedMouseMotion>,
    orbit: Option<Single<&mut ThirdPersonCamera>>,
    mut controls: Single<&mut Controls, With<Me>>,
) {
    let turn = -motion.delta * DEGREES_A_PIXEL;
    match orbit {
        Some(mut camera) => camera.orbit(turn.x, turn.y),
        None => controls.look += turn,
    }
}

/// The third-person camera has these keys built in.
fn turn_by_keys(
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    _: Single<&FirstPersonCamera>,
    mut controls: Single<&mut Controls, With<Me>>,
) {
    let left = f32::from(keys.pressed(KeyCode::KeyQ)) - f32::from(keys.pressed(KeyCode::KeyE));
    controls.look.x += left * TURN_SPEED * time.delta_secs();
}

fn recentre(mut camera: Single<&mut ThirdPersonCamera>, mut writes: MessageReader<ParameterWritten>) {
    if writes.read().any(|write| write.character == camera.target && &*write.name == sandbox::ARRIVE) {
        **camera = behind(camera.target);
    }
}
