//! Shows a pilot the way to the goal.

use bevy::prelude::*;

use super::{Overlay, label, rewrite, shown_if};
use crate::look::palette::{GOLD, INK};
use crate::play::{Game, Scene};

/// The share of the way from the middle of the window to its edge at which the marker stops, clear of the panels.
const REACH: f32 = 0.65;

#[derive(Component)]
struct Marker;

#[derive(Component)]
struct Caption;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, follow);
}

fn spawn(mut commands: Commands, overlay: Single<Entity, With<Overlay>>) {
    let (justify_content, align_items) = (JustifyContent::Center, AlignItems::Center);
    let point = Node {
        position_type: PositionType::Absolute,
        width: px(0),
        height: px(0),
        justify_content,
        align_items,
        ..default()
    };
    let ring = Node {
        min_width: px(22),
        height: px(22),
        border: UiRect::all(px(3)),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let card =
        Node { position_type: PositionType::Absolute, top: px(16), padding: UiRect::axes(px(6), px(2)), ..default() };
    let caption = (card, BackgroundColor(INK.with_alpha(0.78)), children![(Caption, label(""), TextLayout::no_wrap())]);
    commands.spawn((
        Marker,
        ChildOf(*overlay),
        point,
        Visibility::Hidden,
        children![(ring, BorderColor::all(GOLD)), caption],
    ));
}

fn follow(
    (scene, game): (Scene, Res<Game>),
    camera: Single<(&Camera, &Transform), With<Camera3d>>,
    marker: Single<(&mut Node, &mut Visibility), With<Marker>>,
    mut caption: Single<&mut Text, With<Caption>>,
) -> Result {
    let ((camera, view), (mut node, mut visibility)) = (*camera, marker.into_inner());
    let goal = game.goal.as_ref().filter(|_| scene.flies().unwrap_or(false));
    visibility.set_if_neq(shown_if(goal.is_some()));
    let Some(goal) = goal else { return Ok(()) };
    let position = scene.world.frame(goal.frame)?.pose().position;
    let seen = view.rotation.inverse() * (scene.world.to_scene(position) - view.translation);
    // Behind the camera it stays at the edge, on the side to turn to.
    let projected = (camera.clip_from_view() * seen.extend(1.0)).xy() / (-seen.z).max(1e-3);
    let on_screen = projected / (projected.abs().max_element() / REACH).max(1.0);
    node.left = percent(50.0 + 50.0 * on_screen.x);
    node.top = percent(50.0 - 50.0 * on_screen.y);
    rewrite(&mut caption, format!("{} {:.0} m", goal.name, position.distance(scene.me()?.pose().position)));
    Ok(())
}
