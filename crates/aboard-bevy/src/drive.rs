//! Frames that the game moves by their `Transform`s.

use aboard::FrameId;
use aboard_engine::When;
use bevy::prelude::*;

use crate::AboardWorld;
use crate::convert::setters;

/// When a move of a [`Frame`](crate::Frame)'s `Transform` is too sudden to be swept. Such a move is a teleport: riders go along,
/// nobody gains velocity, and nothing on the way is hit. To ask for one, see [`AboardCommands::teleport`](crate::AboardCommands::teleport).
///
/// The limits are on the speed that a frame gains from one move to the next, so one that keeps its speed may go at any.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct TeleportLimits {
    /// Metres a second; 100 by default, which at 60 ticks a second is a jump of 1.7 m.
    pub speed: f32,
    /// Degrees a second; 1,000 by default, which is a jump of 17 degrees.
    pub spin: f32,
}

impl Default for TeleportLimits {
    fn default() -> Self {
        Self { speed: 100.0, spin: 1000.0 }
    }
}

impl TeleportLimits {
    setters!(speed: f32, spin: f32);

    pub(crate) fn to_engine(self) -> aboard_engine::TeleportLimits {
        aboard_engine::TeleportLimits { speed: self.speed.into(), spin: self.spin.into() }
    }
}

impl AboardWorld {
    pub(crate) fn when(&self) -> When {
        if self.alpha.is_none() { When::InTick } else { When::InFrame }
    }
}

pub(crate) fn begin_frame(mut world: ResMut<AboardWorld>, time: Res<Time<Virtual>>) {
    world.bypass_change_detection().clock.begin_frame(time.elapsed_secs_f64());
}

/// Moves each frame to where the game had it at the time that the coming tick plays. In a pause they go to their last places.
pub(crate) fn play_tracks(world: ResMut<AboardWorld>, fixed: Res<Time<Fixed>>) {
    let world = world.into_inner();
    let time = Some(world.clock.advance(fixed.timestep().as_secs_f64())).filter(|_| !world.is_paused());
    for id in std::mem::take(&mut world.clock.playing) {
        let Some(entity) = world.entity(id) else { continue };
        let Some(mut drive) = world.links.get_mut::<FrameId>(entity).and_then(|link| link.drive.take()) else {
            continue;
        };
        if world.unrecorded(|world| drive.play(&mut world.core, &world.clock, id, time)).is_ok() && drive.is_playing() {
            world.clock.playing.insert(id);
        }
        world
            .links
            .get_mut::<FrameId>(entity)
            .into_iter()
            .zip([drive])
            .for_each(|(link, drive)| link.drive = Some(drive));
    }
}
