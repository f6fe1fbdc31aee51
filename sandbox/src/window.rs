//! Opens the window, or says why it cannot.

use std::panic::{self, AssertUnwindSafe};

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;

use crate::options::Options;

pub fn open(app: &mut App, options: &Options) -> Result<(), String> {
    let window = Window { title: "aboard".into(), resolution: options.size.into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::WARN, ..default() })
        // Otherwise the first frames lack whatever is still being compiled.
        .set(RenderPlugin { synchronous_pipeline_compilation: options.screenshot.is_some(), ..default() });
    // Bevy panics when there is no display or no graphics driver.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(hook);
    outcome.map_err(|panic| match panic.downcast_ref::<String>().map_or("", String::as_str) {
        cause if cause.contains("event loop") => "no display to open a window on".into(),
        cause => format!("cannot open a window: {cause}"),
    })
}
