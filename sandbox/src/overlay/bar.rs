//! The block bar and the crosshair, shown where the player can build.

use aboard::voxel::{Face, Registry, Tile};
use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::{MARGIN, Overlay, panel, shown_if};
use crate::blocks::{BAR, Hand};
use crate::look::palette::{GOLD, INK};

#[derive(Component)]
struct ForBuilding;

#[derive(Component)]
struct Slot(usize);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, update);
}

fn spawn(mut commands: Commands, overlay: Single<Entity, With<Overlay>>, mut images: ResMut<Assets<Image>>) {
    let dot = Node { width: px(5), height: px(5), border_radius: BorderRadius::MAX, ..default() };
    commands.spawn((
        ChildOf(*overlay),
        ForBuilding,
        dot,
        BackgroundColor(Color::WHITE),
        Outline::new(px(1), px(0), INK),
    ));
    let bar =
        commands.spawn((ForBuilding, panel(*overlay, Node { bottom: MARGIN, column_gap: px(8), ..default() }))).id();
    let registry = Registry::default();
    for (slot, block) in BAR.into_iter().enumerate() {
        let Some(pixels) = registry.kind(block).and_then(|kind| kind.tile(Face::PosX).pixels()) else { continue };
        let size = Extent3d { width: Tile::PIXELS, height: Tile::PIXELS, depth_or_array_layers: 1 };
        let mut icon =
            Image::new(size, TextureDimension::D2, pixels, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
        icon.sampler = ImageSampler::nearest();
        let (square, ring) = (Node { width: px(36), height: px(36), ..default() }, Outline::new(px(3), px(0), GOLD));
        commands.spawn((ChildOf(bar), Slot(slot), square, ring, ImageNode::new(images.add(icon))));
    }
}

fn update(hand: Res<Hand>, parts: Query<&mut Visibility, With<ForBuilding>>, slots: Query<(&Slot, &mut Outline)>) {
    for mut visibility in parts {
        visibility.set_if_neq(shown_if(hand.can_build));
    }
    for (Slot(slot), mut ring) in slots {
        ring.color = if *slot == hand.slot { GOLD } else { Color::NONE };
    }
}
