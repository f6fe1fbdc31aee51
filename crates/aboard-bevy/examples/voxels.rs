//! Digs and builds in first person. WASD walks, the mouse looks, and its buttons break and place blocks.

mod common;

use aboard_bevy::aboard::voxel::{Block, Grid, Terrain};
use aboard_bevy::prelude::*;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};

fn main() {
    App::new().add_plugins(common::plugin).add_systems(Startup, setup).add_systems(Update, (look, dig)).run();
}

fn setup(mut commands: Commands, mut cursor: Single<&mut CursorOptions>) -> Result {
    let mut land = Grid::default();
    Terrain::new(7).with_hills(10.0, 64.0).generate(&mut land, [-48, -24, -48], [47, 23, 47])?;
    commands.spawn(Solid::voxels(land, 1.0));
    let start = Transform::from_xyz(0.5, 2.0, 0.5).looking_to(Vec3::X, Vec3::Y);
    let player = commands.spawn((Character::new().facing(Facing::Look), start)).id();
    commands.spawn((Camera3d::default(), FirstPersonCamera::new(player)));
    (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    Ok(())
}

fn look(mouse: Res<AccumulatedMouseMotion>, mut controls: Single<&mut Controls>) {
    controls.look -= mouse.delta * 0.15;
}

fn dig(
    buttons: Res<ButtonInput<MouseButton>>,
    eyes: Single<&Transform, With<Camera>>,
    mut world: ResMut<AboardWorld>,
) -> Result {
    let Some(&button) = buttons.get_just_pressed().next() else { return Ok(()) };
    let hit = world.ray(Ray3d::new(eyes.translation, eyes.forward()), 6.0, &Filter::default().solids_only(true))?;
    let Some(Hit { entity, block: Some(block), .. }) = hit else { return Ok(()) };
    let (cell, kind) =
        if button == MouseButton::Left { (block.cell, Block::AIR) } else { (block.cell + block.face, Block::PLANKS) };
    let land = world.id(entity)?;
    if let Err(refusal) = world.set_block(land, cell.to_array(), kind) {
        info!("{refusal}");
    }
    Ok(())
}
