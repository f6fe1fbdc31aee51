//! Health, stars, and what the character is doing.

use std::time::Duration;

use aboard_bevy::prelude::*;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use sandbox::{FULL_HEALTH, Progress};

use super::{MARGIN, Overlay, label, panel, rewrite};
use crate::look::palette::{CORAL, CREAM, GOLD};
use crate::play::{Game, Me, Scene};

#[derive(Component, Clone, Copy)]
enum Pip {
    Health(i64),
    Star(usize),
}

#[derive(Component)]
struct Readout;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (fill_pips, flash, read_out.run_if(on_timer(Duration::from_millis(150)))));
}

fn spawn(mut commands: Commands, overlay: Single<Entity, With<Overlay>>, game: Res<Game>) {
    let place = Node { left: MARGIN, top: MARGIN, flex_direction: FlexDirection::Column, row_gap: px(4), ..default() };
    let card = commands.spawn(panel(*overlay, place)).id();
    let health: Vec<_> = (0..FULL_HEALTH).map(Pip::Health).collect();
    for (title, pips) in [("health", health), ("stars ", (0..game.stars.len()).map(Pip::Star).collect())] {
        if pips.is_empty() {
            continue;
        }
        let row = Node { column_gap: px(5), align_items: AlignItems::Center, ..default() };
        let row = commands.spawn((ChildOf(card), row, children![label(title)])).id();
        for pip in pips {
            let dot = Node { width: px(13), height: px(13), border_radius: BorderRadius::MAX, ..default() };
            commands.spawn((ChildOf(row), pip, dot));
        }
    }
    let place = Node { right: MARGIN, top: MARGIN, min_width: px(170), ..default() };
    commands.spawn((panel(*overlay, place), children![(Readout, label(""))]));
}

fn fill_pips(scene: Scene, game: Res<Game>, pips: Query<(&Pip, &mut BackgroundColor)>) -> Result {
    let Some(progress) = Progress::of(scene.me()?) else { return Ok(()) };
    for (pip, mut colour) in pips {
        colour.set_if_neq(BackgroundColor(match *pip {
            Pip::Health(number) if number < progress.health => CORAL,
            Pip::Star(number) if progress.has(&game.stars[number]) => GOLD,
            _ => CREAM.with_alpha(0.15),
        }));
    }
    Ok(())
}

/// Reddens the screen at a blow.
fn flash(
    (time, me): (Res<Time>, Single<Entity, With<Me>>),
    mut attacks: MessageReader<Attacked>,
    mut screen: Single<&mut BackgroundColor, With<Overlay>>,
) {
    let is_hit = attacks.read().any(|attack| attack.target == *me);
    let alpha = if is_hit { 0.3 } else { (screen.0.alpha() - time.delta_secs()).max(0.0) };
    screen.set_if_neq(BackgroundColor(CORAL.with_alpha(alpha)));
}

fn read_out(scene: Scene, mut text: Single<&mut Text, With<Readout>>) -> Result {
    let (world, me) = (&scene.world, scene.me()?);
    let (state, frame) = (me.state().name(), world.names().label(world, me.frame()));
    let (speed, cost) = (me.world_velocity().length(), world.tick_cost().as_secs_f64() * 1e3);
    let players = world.characters().filter_map(Progress::of).count();
    let company = if players > 1 { format!("\n{players} players") } else { String::new() };
    rewrite(&mut text, format!("state {state}\nframe {frame}\nspeed {speed:.1} m/s\ntick  {cost:.2} ms{company}"));
    Ok(())
}
