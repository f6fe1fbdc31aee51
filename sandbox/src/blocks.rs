//! Aiming at blocks, breaking and placing them.

use aboard::Pose;
use aboard::voxel::Block;
use aboard_bevy::prelude::*;
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use sandbox::Target;

use crate::controls::{capture_mouse, clicked};
use crate::play::{Me, Scene};

/// The block bar.
pub const BAR: [Block; 8] =
    [Block::PLANKS, Block::STONE, Block::GRASS, Block::SAND, Block::WOOD, Block::LEAVES, Block::GLASS, Block::GOLD];

/// What the player would build with, and where.
#[derive(Resource, Default)]
pub struct Hand {
    /// A place in the [`BAR`].
    pub slot: usize,
    pub target: Option<Target>,
    /// Whether the player is on a grid or aims at one.
    pub can_build: bool,
}

pub fn plugin(app: &mut App) {
    let edit = (dig.run_if(clicked(MouseButton::Left)), build.run_if(clicked(MouseButton::Right)));
    app.init_resource::<Hand>().add_systems(Update, (choose, aim, outline, edit).chain().before(capture_mouse));
}

fn choose(mut hand: ResMut<Hand>, wheel: Res<AccumulatedMouseScroll>, keys: Res<ButtonInput<KeyCode>>) {
    let next = usize::from(wheel.delta.y < 0.0 || keys.just_pressed(KeyCode::Tab));
    hand.slot = (hand.slot + BAR.len() + next - usize::from(wheel.delta.y > 0.0)) % BAR.len();
}

fn aim(mut hand: ResMut<Hand>, scene: Scene, camera: Single<&Transform, With<Camera3d>>) -> Result {
    let (world, me) = (&scene.world, scene.me()?);
    let origin = world.to_world(camera.translation);
    hand.target = Target::find(world, me.id(), Pose::new(origin, camera.rotation.to_aboard()), world.alpha())?;
    let on_grid = me.ground().map(|ground| world.solid(ground.solid).is_ok_and(|solid| solid.grid().is_some()));
    hand.can_build = me.seat().is_none() && (hand.target.is_some() || on_grid.unwrap_or(hand.can_build));
    Ok(())
}

fn outline(hand: Res<Hand>, world: Res<AboardWorld>, mut gizmos: Gizmos) -> Result {
    let Some(target) = hand.target else { return Ok(()) };
    let grid = world.solid(target.grid)?;
    let size = grid.scale() * grid.cell_size().unwrap_or(1.0);
    let pose = world.frame(grid.frame())?.pose_at(world.alpha()) * grid.local_pose();
    let centre = world.to_scene(pose.point((target.cell.as_dvec3() + 0.5) * size));
    let cell = Transform { translation: centre, rotation: pose.rotation.to_bevy(), scale: size.to_bevy() * 1.01 };
    gizmos.cube(cell, Color::WHITE);
    Ok(())
}

fn dig(hand: Res<Hand>, mut world: ResMut<AboardWorld>) -> Result {
    Ok(hand.target.map_or(Ok(()), |target| target.dig(&mut world))?)
}

/// The button also grabs, which comes first.
fn build(hand: Res<Hand>, mut world: ResMut<AboardWorld>, me: Single<&Me>) -> Result {
    if let Some(target) = hand.target
        && !sandbox::faces_crate(&world, me.0)?
    {
        // A block inside somebody is refused, which needs no telling.
        _ = target.build(&mut world, BAR[hand.slot]);
    }
    Ok(())
}
