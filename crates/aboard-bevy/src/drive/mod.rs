//! Frames that the game moves by their `Transform`s.

mod clock;
mod track;

use aboard::glam::DVec3;
use aboard::{Error, FrameId, Pose, rotation};
use bevy::prelude::*;

pub(crate) use self::clock::{Clock, begin_frame};
use self::track::Track;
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
}

/// Metres and degrees a second.
#[derive(Clone, Copy, Default)]
struct Rate {
    linear: DVec3,
    angular: DVec3,
}

impl Rate {
    fn between(from: Pose, to: Pose, seconds: f64) -> Self {
        let turn = rotation::to_turn(to.rotation * from.rotation.conjugate());
        Self { linear: (to.position - from.position) / seconds, angular: turn / seconds }
    }

    fn follows_from(self, earlier: Self, limits: TeleportLimits) -> bool {
        self.linear.distance(earlier.linear) <= limits.speed.into()
            && self.angular.distance(earlier.angular) <= limits.spin.into()
    }
}

/// The game's moves of one frame. While the frame is where they left it, its `Transform` is the game's. Poses are in metres in the
/// frame's parent.
pub(crate) struct Drive {
    /// Where the game last put it.
    pub wanted: Pose,
    /// The core's local pose after the plugin last set it.
    pub given: Pose,
    /// The last move was made in the fixed schedule, so it is blended for drawing.
    pub in_tick: bool,
    /// The moves made outside it, which the ticks have yet to play.
    track: Track,
    /// When it last moved, how fast that was, and how fast its last sweep was.
    moved_at: f64,
    rates: [Rate; 2],
}

impl Drive {
    pub fn at_rest(world: &AboardWorld, id: FrameId, pose: Pose) -> Result<Box<Self>, Error> {
        let (given, in_tick) = (world.frame(id)?.local_pose(), world.alpha.is_none());
        let moved_at = f64::NEG_INFINITY;
        Ok(Box::new(Self { wanted: pose, given, in_tick, track: Track::default(), moved_at, rates: default() }))
    }

    /// Notes a move to `pose`, and returns whether it can be swept.
    pub fn can_sweep_to(&mut self, pose: Pose, world: &AboardWorld, limits: TeleportLimits) -> bool {
        let (now, seconds) = world.clock.moment(world.alpha.is_none(), 1.0 / world.tick_rate());
        if now - std::mem::replace(&mut self.moved_at, now) > 1.5 * seconds {
            self.rates = default();
        }
        let rate = Rate::between(self.wanted, pose, seconds);
        let is_sweep = [Rate::default(), self.rates[0], self.rates[1]].iter().any(|&it| rate.follows_from(it, limits));
        self.rates = [rate, if is_sweep { rate } else { self.rates[1] }];
        is_sweep && !world.is_paused()
    }

    pub fn teleport(&mut self, world: &mut AboardWorld, id: FrameId, pose: Pose) -> Result<(), Error> {
        self.given = put(world, id, pose, Way::Teleport)?;
        self.wanted = pose;
        self.track = Track::default();
        Ok(())
    }

    /// In the fixed schedule the coming tick takes it there. Elsewhere the ticks follow at their own times.
    pub fn sweep(&mut self, world: &mut AboardWorld, id: FrameId, pose: Pose) -> Result<(), Error> {
        self.in_tick = world.alpha.is_none();
        if self.in_tick || world.frame(id)?.motion().is_some() {
            self.given = put(world, id, pose, Way::Sweep)?;
            self.track = Track::default();
        } else {
            // A frame that cannot be moved says so now, and not in some later tick.
            let present = world.frame(id)?.local_pose();
            world.core.frame_mut(id)?.set_local_pose(present)?;
            self.track.add(&world.clock, self.wanted, pose);
            world.clock.playing.insert(id);
        }
        self.wanted = pose;
        Ok(())
    }

    pub fn is_playing(&self) -> bool {
        !self.track.is_empty()
    }

    fn play(&mut self, world: &mut AboardWorld, id: FrameId, time: f64) -> Result<(), Error> {
        if world.frame(id)?.local_pose() != self.given {
            self.track = Track::default();
            return Ok(());
        }
        if world.is_paused() {
            return self.teleport(world, id, self.wanted);
        }
        if let Some(pose) = self.track.correction(&world.clock) {
            put(world, id, pose, Way::Teleport)?;
        }
        if let Some(pose) = self.track.play(&world.clock, time) {
            self.given = put(world, id, pose, Way::Sweep)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Sweep,
    Teleport,
}

/// Returns the frame's local pose.
fn put(world: &mut AboardWorld, id: FrameId, pose: Pose, way: Way) -> Result<Pose, Error> {
    let parent = world.frame(id)?.parent().unwrap_or_default();
    let pose = if parent == FrameId::WORLD { pose } else { world.frame(parent)?.pose() * pose };
    let mut frame = world.core.frame_mut(id)?;
    if way == Way::Sweep { frame.set_pose(pose) } else { frame.teleport(pose) }?;
    Ok(world.frame(id)?.local_pose())
}

/// Moves each frame to where the game had it at the time that the coming tick plays. In a pause they go to their last places.
pub(crate) fn play_tracks(world: ResMut<AboardWorld>, fixed: Res<Time<Fixed>>) {
    let world = world.into_inner();
    let time = world.clock.advance(&fixed);
    for id in std::mem::take(&mut world.clock.playing) {
        let Some(entity) = world.entity(id) else { continue };
        let Some(mut drive) = world.links.get_mut::<FrameId>(entity).and_then(|link| link.drive.take()) else {
            continue;
        };
        if world.unrecorded(|world| drive.play(world, id, time)).is_ok() && drive.is_playing() {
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
