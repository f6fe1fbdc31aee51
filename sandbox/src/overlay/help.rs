//! The controls that apply just now.

use bevy::prelude::*;
use bevy::window::CursorOptions;

use super::{MARGIN, Overlay, label, panel, rewrite};
use crate::blocks::Hand;
use crate::look::palette::GOLD;
use crate::play::{Game, Scene};

type Lines = &'static [[&'static str; 2]];

const WALKING: Lines =
    &[["WASD Shift", "walk, run"], ["Space C", "jump, crouch"], ["F", "take a seat"], ["X T", "carry, throw"]];
const HANDS: Lines = &[["Left button", "strike"], ["Right button", "hold a crate"]];
const BUILDING: Lines =
    &[["Left button", "break, strike"], ["Right button", "place, hold"], ["Wheel Tab", "choose a block"]];
const FLYING: Lines = &[
    ["W S Shift", "thrust, boost"],
    ["A D", "turn"],
    ["Space C", "rise, sink"],
    ["Arrows", "pitch, roll"],
    ["F", "get up"],
];
const SAILING: Lines = &[["W S Shift", "ahead, astern, full"], ["A D", "steer"], ["F", "get up"]];
const HOISTING: Lines = &[["A D", "slew"], ["Space C", "hoist, lower"], ["X", "hold on the hook"], ["F", "get up"]];
const CAPTURED: Lines = &[["Mouse Q E", "look"], ["Esc", "free the mouse"]];
const FREE: Lines = &[["Click", "use the mouse"], ["Q E", "look"]];
const ALWAYS: Lines = &[["V R", "view, respawn"], ["F5 F9", "save, load"], ["H G", "overlay, gizmos"]];

/// Keys or their meanings.
#[derive(Component)]
struct Column(usize);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, update);
}

fn spawn(mut commands: Commands, overlay: Single<Entity, With<Overlay>>) {
    let card =
        commands.spawn(panel(*overlay, Node { left: MARGIN, bottom: MARGIN, column_gap: px(10), ..default() })).id();
    commands.spawn((ChildOf(card), Column(0), label(""))).insert(TextColor(GOLD));
    commands.spawn((ChildOf(card), Column(1), label("")));
}

fn update(
    scene: Scene,
    (hand, game): (Res<Hand>, Res<Game>),
    cursor: Single<&CursorOptions>,
    columns: Query<(&Column, &mut Text)>,
) -> Result {
    let hands = if hand.can_build { BUILDING } else { HANDS };
    let moving = match scene.me()?.seat() {
        None => [WALKING, hands].concat(),
        Some(seat) if game.is_crane(seat) => HOISTING.to_vec(),
        Some(_) if scene.flies()? => FLYING.to_vec(),
        Some(_) => SAILING.to_vec(),
    };
    let lines = [&moving[..], if cursor.visible { FREE } else { CAPTURED }, ALWAYS].concat();
    for (Column(column), mut text) in columns {
        rewrite(&mut text, lines.iter().map(|line| line[*column]).collect::<Vec<_>>().join("\n"));
    }
    Ok(())
}
