//! A line that shows for a few seconds: news, and what to do at a place.

use bevy::prelude::*;
use sandbox::Progress;

use super::{Overlay, label, panel, shown_if};
use crate::options::Options;
use crate::play::{Game, Scene};

const SECONDS: f32 = 6.0;
/// For the places of the built-in level.
const HINTS: [(&str, &str); 8] = [
    ("plaza", "Six stars are hidden here. Take a bridge or the violet shuttle, or travel by number"),
    ("tower", "Jump from pad to pad, and ride the golden lifts to the top"),
    ("puzzle", "The vault is open while something weighs on the golden plate"),
    ("planets", "Jump from the violet pad, and on from planet to planet"),
    ("room", "Walk up the wall"),
    ("island", "Dig, build and dive. Monsters come from the edge"),
    ("dock", "Board at the stern, and fly to the ringed planet"),
    ("ship", "F takes the helm, and Space lifts off. Get up in flight, and the ship holds its course"),
];

/// Something to tell the player.
#[derive(Message)]
pub struct Notice(pub String);

#[derive(Component)]
struct Banner {
    until: f32,
}

pub fn plugin(app: &mut App) {
    app.add_message::<Notice>().add_systems(Startup, spawn).add_systems(Update, ((hint, praise), show).chain());
}

fn spawn(mut commands: Commands, overlay: Single<Entity, With<Overlay>>) {
    let place = Node { top: super::MARGIN, max_width: percent(56), ..default() };
    commands.spawn((Banner { until: 0.0 }, panel(*overlay, place), Visibility::Hidden, children![label("")]));
}

fn show(
    time: Res<Time>,
    mut notices: MessageReader<Notice>,
    banner: Single<(&mut Banner, &mut Visibility, &Children)>,
    mut texts: Query<&mut Text>,
) -> Result {
    let (mut banner, mut visibility, line) = banner.into_inner();
    if let Some(Notice(notice)) = notices.read().last() {
        texts.get_mut(line[0])?.0.clone_from(notice);
        banner.until = time.elapsed_secs() + SECONDS;
    }
    visibility.set_if_neq(shown_if(time.elapsed_secs() < banner.until));
    Ok(())
}

fn hint(
    (scene, game, options): (Scene, Res<Game>, Res<Options>),
    mut last: Local<Option<usize>>,
    mut notices: MessageWriter<Notice>,
) -> Result {
    let checkpoint = Progress::of(scene.me()?).and_then(|progress| progress.checkpoint);
    if std::mem::replace(&mut *last, checkpoint) != checkpoint && options.level.is_none() {
        let place = checkpoint.and_then(|number| game.places.get(number));
        let hint = HINTS.iter().find(|hint| place.is_some_and(|place| place.name == hint.0));
        notices.write_batch(hint.map(|hint| Notice(hint.1.into())));
    }
    Ok(())
}

fn praise(scene: Scene, game: Res<Game>, mut last: Local<usize>, mut notices: MessageWriter<Notice>) -> Result {
    let Some(progress) = Progress::of(scene.me()?) else { return Ok(()) };
    let (found, all) = (game.stars.iter().filter(|star| progress.has(star)).count(), game.stars.len());
    if std::mem::replace(&mut *last, found) < found {
        notices.write(Notice(if found == all {
            "You have found every star!".into()
        } else {
            format!("Star {found} of {all}")
        }));
    }
    Ok(())
}
