//! A motion being played.

use aboard_math::Pose;
use serde::{Deserialize, Serialize};

use super::Motion;
use crate::{Error, check};

pub(super) const MAX_PLAY_SPEED: f64 = 1e3;

/// What a scripted frame does when it would crush a character or a crate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OnCrush {
    /// Goes on, and [`Event::Crushed`](crate::Event::Crushed) tells the game.
    #[default]
    Continue,
    /// Waits, and goes on when the way is clear.
    Stop,
    /// Turns back.
    Reverse,
}

/// Where a frame is in its [`Motion`], and how that changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playhead {
    /// Seconds into the motion. It stays within the motion's [`duration`](Motion::duration), if it has one.
    pub time: f64,
    /// Seconds of motion in a second of play; negative is backward.
    pub speed: f64,
    /// False while paused.
    pub playing: bool,
    /// The time at which it will stop, set by [`play_to`](crate::FrameMut::play_to).
    pub until: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
    pub motion: Motion,
    pub base: Pose,
    pub on_crush: OnCrush,
    /// The playhead as it was at `tick`. Later times are computed from it, so nothing changes while it plays.
    pub mark: Playhead,
    pub tick: u64,
}

impl Script {
    pub fn new(motion: Motion, base: Pose, tick: u64) -> Self {
        let mark = Playhead { time: 0.0, speed: 1.0, playing: true, until: None };
        Self { motion, base, on_crush: OnCrush::Continue, mark, tick }
    }

    pub fn playhead(&self, tick: u64, tick_rate: f64) -> Playhead {
        let mut head = self.mark;
        if head.playing {
            head.time += tick.wrapping_sub(self.tick) as i64 as f64 / tick_rate * head.speed;
        }
        if let Some(until) = head.until.filter(|until| (head.time - until) * head.speed >= 0.0 && head.speed != 0.0) {
            head = Playhead { time: until, playing: false, until: None, ..head };
        }
        if let Some(duration) = self.motion.duration() {
            head.time = head.time.min(duration).max(0.0);
        }
        head
    }

    pub fn pose(&self, tick: u64, tick_rate: f64) -> Pose {
        self.motion.pose(self.base, self.playhead(tick, tick_rate).time)
    }

    /// The playhead at `tick`, to be changed from there on.
    pub fn mark_at(&mut self, tick: u64, tick_rate: f64) -> &mut Playhead {
        (self.mark, self.tick) = (self.playhead(tick, tick_rate), tick);
        &mut self.mark
    }

    /// Carries on from `pose`.
    pub fn rebase(&mut self, pose: Pose, tick: u64, tick_rate: f64) {
        self.base = self.motion.base_for(pose, self.playhead(tick, tick_rate).time);
    }

    /// Takes back the step to `tick`, as its `on_crush` asks.
    pub fn give_way(&mut self, tick: u64, tick_rate: f64) {
        let reverse = self.on_crush == OnCrush::Reverse;
        let head = self.mark_at(tick.wrapping_sub(1), tick_rate);
        if reverse {
            (head.speed, head.until) = (-head.speed, None);
        }
        self.tick = tick;
    }

    pub fn check(&self) -> Result<(), Error> {
        self.motion.check()?;
        check::stored_poses("base", &[self.base])?;
        check::range("speed", self.mark.speed, -MAX_PLAY_SPEED, MAX_PLAY_SPEED)?;
        let times = [self.mark.time, self.mark.until.unwrap_or(0.0)];
        times.into_iter().try_for_each(|time| check::range("time", time, -1e15, 1e15).map(drop))
    }
}
