//! The places to travel to.

use bevy::prelude::*;
use sandbox::Progress;

use super::{MARGIN, Overlay, label, panel};
use crate::controls::is_captured;
use crate::look::palette::{CREAM, GOLD};
use crate::play::{Game, Scene, Travel};

#[derive(Component)]
struct Place(usize);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (highlight, choose.run_if(not(is_captured))));
}

fn spawn(mut commands: Commands, overlay: Single<Entity, With<Overlay>>, game: Res<Game>) {
    if game.places.is_empty() {
        return;
    }
    let place = Node { right: MARGIN, bottom: MARGIN, flex_direction: FlexDirection::Column, ..default() };
    let menu = commands.spawn(panel(*overlay, place)).id();
    for (number, place) in game.places.iter().enumerate() {
        commands.spawn((ChildOf(menu), Place(number), Button, label(format!("{} {}", number + 1, place.name))));
    }
}

fn highlight(scene: Scene, items: Query<(&Place, &mut TextColor)>) -> Result {
    let checkpoint = Progress::of(scene.me()?).and_then(|progress| progress.checkpoint);
    for (Place(number), mut colour) in items {
        colour.set_if_neq(TextColor(if checkpoint == Some(*number) { GOLD } else { CREAM }));
    }
    Ok(())
}

fn choose(items: Query<(&Place, &Interaction), Changed<Interaction>>, mut travel: MessageWriter<Travel>) {
    travel.write_batch(items.iter().filter(|item| *item.1 == Interaction::Pressed).map(|(place, _)| Travel(place.0)));
}
