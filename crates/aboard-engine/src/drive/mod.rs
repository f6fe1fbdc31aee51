//! Frames that the game moves by their transforms.

mod clock;
mod track;

use aboard::glam::DVec3;
use aboard::{Error, FrameId, Pose, World, rotation};

pub use self::clock::Clock;
use self::track::Track;

/// The speed that a frame may gain from one move to the next. Past that, a move is a teleport.
#[derive(Clone, Copy, Debug)]
pub struct TeleportLimits {
    /// Metres a second.
    pub speed: f64,
    /// Degrees a second.
    pub spin: f64,
}

/// Where in its loop the game has made a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// At the fixed rate, before a step.
    InTick,
    /// At the rate of drawing.
    InFrame,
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
        self.linear.distance(earlier.linear) <= limits.speed && self.angular.distance(earlier.angular) <= limits.spin
    }
}

/// The game's moves of one frame. While the frame is where they left it, its transform is the game's. Poses are in metres in the
/// frame's parent.
pub struct Drive {
    /// Where the game last put it.
    pub wanted: Pose,
    /// The core's local pose after this last set it.
    pub given: Pose,
    /// When the last move was made.
    pub when: When,
    /// The moves made at the rate of drawing, which the ticks have yet to play.
    track: Track,
    /// When it last moved, how fast that was, and how fast its last sweep was.
    moved_at: f64,
    rates: [Rate; 2],
}

impl Drive {
    /// For a frame that stands at `pose`.
    pub fn at_rest(world: &World, id: FrameId, pose: Pose, when: When) -> Result<Box<Self>, Error> {
        let (given, moved_at) = (world.frame(id)?.local_pose(), f64::NEG_INFINITY);
        Ok(Box::new(Self { wanted: pose, given, when, track: Track::default(), moved_at, rates: Default::default() }))
    }

    /// Notes a move to `pose`, and returns whether it can be swept.
    pub fn can_sweep_to(
        &mut self,
        pose: Pose,
        world: &World,
        clock: &Clock,
        when: When,
        limits: TeleportLimits,
    ) -> bool {
        let (now, seconds) = clock.moment(when, 1.0 / world.tick_rate());
        if now - std::mem::replace(&mut self.moved_at, now) > 1.5 * seconds {
            self.rates = Default::default();
        }
        let rate = Rate::between(self.wanted, pose, seconds);
        let is_sweep = [Rate::default(), self.rates[0], self.rates[1]].iter().any(|&it| rate.follows_from(it, limits));
        self.rates = [rate, if is_sweep { rate } else { self.rates[1] }];
        is_sweep
    }

    /// Puts it there at once.
    pub fn teleport(&mut self, world: &mut World, id: FrameId, pose: Pose) -> Result<(), Error> {
        self.given = put(world, id, pose, Way::Teleport)?;
        self.wanted = pose;
        self.track = Track::default();
        Ok(())
    }

    /// In a tick, the coming step takes it there. Otherwise the ticks follow at their own times.
    pub fn sweep(
        &mut self,
        world: &mut World,
        clock: &mut Clock,
        id: FrameId,
        pose: Pose,
        when: When,
    ) -> Result<(), Error> {
        self.when = when;
        if when == When::InTick || world.frame(id)?.motion().is_some() {
            self.given = put(world, id, pose, Way::Sweep)?;
            self.track = Track::default();
        } else {
            // A frame that cannot be moved says so now, and not in some later tick.
            let present = world.frame(id)?.local_pose();
            world.frame_mut(id)?.set_local_pose(present)?;
            self.track.add(clock, self.wanted, pose);
            clock.playing.insert(id);
        }
        self.wanted = pose;
        Ok(())
    }

    /// Whether it has moves that the ticks have yet to play.
    pub fn is_playing(&self) -> bool {
        !self.track.is_empty()
    }

    /// Moves it to where the game had it at `time`. With none, as in a pause, it goes to its last place.
    pub fn play(&mut self, world: &mut World, clock: &Clock, id: FrameId, time: Option<f64>) -> Result<(), Error> {
        if world.frame(id)?.local_pose() != self.given {
            self.track = Track::default();
            return Ok(());
        }
        let Some(time) = time else { return self.teleport(world, id, self.wanted) };
        if let Some(pose) = self.track.correction(clock) {
            put(world, id, pose, Way::Teleport)?;
        }
        if let Some(pose) = self.track.play(clock, time) {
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
fn put(world: &mut World, id: FrameId, pose: Pose, way: Way) -> Result<Pose, Error> {
    let parent = world.frame(id)?.parent().unwrap_or_default();
    let pose = if parent == FrameId::WORLD { pose } else { world.frame(parent)?.pose() * pose };
    let mut frame = world.frame_mut(id)?;
    if way == Way::Sweep { frame.set_pose(pose) } else { frame.teleport(pose) }?;
    Ok(world.frame(id)?.local_pose())
}
