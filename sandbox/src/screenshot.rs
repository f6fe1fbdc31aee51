//! `--screenshot`: saves one picture and exits.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::options::Options;
use crate::play::Me;

/// Both must pass first, so that chunks are meshed and the camera has settled, on a slow driver and on a fast one.
const FRAMES: u32 = 8;
const TIME: Duration = Duration::from_millis(1500);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, ask.run_if(|options: Res<Options>| options.screenshot.is_some()));
}

fn ask(mut commands: Commands, _: Single<&Me>, time: Res<Time>, mut waited: Local<(u32, Duration)>) {
    let is_ready = |(frames, time): (u32, Duration)| frames >= FRAMES && time >= TIME;
    if !is_ready(*waited) {
        *waited = (waited.0 + 1, waited.1 + time.delta());
        if is_ready(*waited) {
            commands.spawn(Screenshot::primary_window()).observe(save_and_exit);
        }
    }
}

fn save_and_exit(shot: On<ScreenshotCaptured>, options: Res<Options>, mut exit: MessageWriter<AppExit>) {
    let Some(path) = &options.screenshot else { return };
    exit.write(match save(shot.image.clone(), path) {
        Ok(()) => AppExit::Success,
        Err(error) => crate::fail(format!("cannot save {}: {error}", path.display())),
    });
}

fn save(image: Image, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    Ok(image.try_into_dynamic()?.to_rgb8().save(path)?)
}
