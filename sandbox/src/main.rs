//! A playable tour of aboard. Its rules are this package's library; here are the window, the controls and the art.

mod blocks;
mod camera;
mod controls;
mod coop;
mod figure;
mod look;
mod options;
mod overlay;
mod play;
mod saves;
mod screenshot;
mod transport;
mod window;

use std::error::Error;
use std::fmt::Display;

use aboard_bevy::prelude::*;
use aboard_level::Level;
use bevy::prelude::*;
use clap::Parser;

use self::options::Options;

fn main() -> AppExit {
    app(Options::parse()).map_or_else(fail, |mut app| app.run())
}

fn app(options: Options) -> Result<App, Box<dyn Error>> {
    let mut level = options.level.as_ref().map_or_else(|| Level::parse("level.toml", sandbox::LEVEL), Level::load)?;
    let game = play::Game::new(&mut level, options.at.as_deref())?;

    let mut app = App::new();
    window::open(&mut app, &options)?;
    coop::connect(&mut app, &options, &game)?;
    // A rule that fails is worth a warning, not the player's game.
    app.set_error_handler(bevy::ecs::error::warn)
        .insert_resource(Time::<Fixed>::from_hz(level.world().tick_rate()))
        .insert_resource(options)
        .insert_resource(game)
        .add_plugins((AboardPlugin, AboardDebugPlugin))
        .add_plugins((play::plugin, coop::plugin, saves::plugin, screenshot::plugin))
        .add_plugins((controls::plugin, camera::plugin, blocks::plugin))
        .add_plugins((look::plugin, figure::plugin, overlay::plugin));
    let level = app.world_mut().add_asset(level);
    app.world_mut().spawn(LevelRoot(level));
    Ok(app)
}

fn fail(cause: impl Display) -> AppExit {
    eprintln!("sandbox: {cause}");
    AppExit::error()
}
