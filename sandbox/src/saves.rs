//! F5 saves and F9 loads.

use std::error::Error;
use std::path::Path;

use aboard_bevy::prelude::*;
use aboard_level::Save;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;

use crate::options::Options;
use crate::overlay::Notice;
use crate::play::Game;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, save.run_if(input_just_pressed(KeyCode::F5)))
        .add_systems(Update, load.run_if(input_just_pressed(KeyCode::F9)));
}

fn save(world: Res<AboardWorld>, options: Res<Options>, mut notices: MessageWriter<Notice>) {
    notices.write(Notice(if options.join.is_some() {
        "Only the host can save".into()
    } else {
        let outcome = world.save().write(&options.save);
        outcome.map_or_else(|error| format!("Not saved: {error}"), |()| format!("Saved to {}", options.save.display()))
    }));
}

fn load(
    mut world: ResMut<AboardWorld>,
    (options, game, host): (Res<Options>, Res<Game>, Option<Res<Host>>),
    mut notices: MessageWriter<Notice>,
) {
    notices.write(Notice(if options.join.is_some() || host.is_some_and(|host| host.players().next().is_some()) {
        "Loading would disconnect everyone, so it waits until you are alone".into()
    } else {
        restore(&mut world, &game, &options.save)
            .map_or_else(|error| format!("Not loaded: {error}"), |()| "Loaded".into())
    }));
}

fn restore(world: &mut AboardWorld, game: &Game, path: &Path) -> Result<(), Box<dyn Error>> {
    let save = Save::read(path)?;
    if save.level() != Some(game.fingerprint) {
        return Err(format!("{} is a save of another level", path.display()).into());
    }
    world.load(&save);
    Ok(game.remove_guests(world)?)
}
