//! A motion being played.

use aboard_math::Pose;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Motion;
use super::motion::Route;
use crate::Error;
use crate::space::check;
use crate::space::mirrored::mirrored_enum;

pub(crate) const MAX_PLAY_SPEED: f64 = 1e3;

mirrored_enum! {
    with_on_crush:
    /// What a frame does when it would crush a character or a crate.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum OnCrush {
        /// Goes on, and [`Event::Crushed`](crate::Event::Crushed) tells the game.
        #[default]
        Continue,
        /// Waits, and goes on when the way is clear.
        Stop,
        /// Plays its motion the other way. A frame that the game moves only waits.
        Reverse,
    }
}

/// Where a frame is in its [`Motion`], and how that changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playhead {
    /// Seconds into the motion. It stays within the motion's [`duration`](Motion::duration), if it has one.
    pub time: f64,
    /// Seconds of motion in a second of play; negative is backward.
    pub speed: f64,
    /// False while paused, and once [`play_to`](crate::FrameMut::play_to) has arrived. At the end of a motion that
    /// [stops](crate::Ends::Stop) it stays true, and only `time` stands still.
    pub playing: bool,
    /// The time at which it will stop, set by [`play_to`](crate::FrameMut::play_to).
    pub until: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
    pub motion: Motion,
    pub base: Pose,
    /// The playhead as it was at `tick`. Later times are computed from it, so nothing changes while it plays.
    pub mark: Playhead,
    pub tick: u64,
    #[serde(default)]
    pub halt: Option<Halt>,
}

/// Metres along a path whose speed is too low for any time to stand for them: where it was, and where it was to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Halt {
    travelled: f64,
    until: Option<f64>,
}

impl Script {
    pub fn new(motion: Motion, base: Pose, tick: u64) -> Self {
        let mark = Playhead { time: 0.0, speed: 1.0, playing: true, until: None };
        Self { motion, base, mark, tick, halt: None }
    }

    /// On the same route it stays as far along. The caller rebases it.
    pub fn set_motion(&mut self, motion: Motion, tick: u64, tick_rate: f64) {
        let head = *self.mark_at(tick, tick_rate);
        let restarted = Playhead { time: 0.0, until: None, ..head };
        match motion.route_from(&self.motion) {
            Route::Same => {}
            Route::AtAnotherSpeed { old, new } => {
                let before = self.halt.take().unwrap_or_default();
                let travelled = before.travelled + head.time * old;
                let until = head.until.map(|until| before.travelled + until * old).or(before.until);
                let is_in_range = |metres: f64| (metres / new).abs() <= check::MAX_SECONDS;
                if is_in_range(travelled) && until.is_none_or(is_in_range) {
                    self.mark = Playhead { time: travelled / new, until: until.map(|until| until / new), ..head };
                } else {
                    self.mark = restarted;
                    self.halt = Some(Halt { travelled, until });
                }
            }
            Route::Other => {
                self.mark = Playhead { speed: head.speed.abs(), ..restarted };
                self.halt = None;
            }
        }
        self.motion = motion;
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

    /// The times between which it has every pose that it has yet to come to. None if it is at rest, or never comes back.
    pub fn round(&self, tick: u64, tick_rate: f64) -> Option<[f64; 2]> {
        let head = Some(self.playhead(tick, tick_rate)).filter(|head| head.playing && head.speed != 0.0)?;
        let end = head.until.or(self.motion.duration().map(|duration| if head.speed > 0.0 { duration } else { 0.0 }));
        let [from, to] = match end {
            Some(end) => [head.time.min(end), head.time.max(end)],
            None => [0.0, self.motion.period()?],
        };
        (from < to).then_some([from, to])
    }

    /// Its poses at the ends of a round, at up to so many keys in that, and at as many even steps.
    pub fn poses_in(&self, [from, to]: [f64; 2], count: u32) -> impl Iterator<Item = Pose> {
        let keys = self.motion.key_times().take(count as usize).filter(move |time| (from..=to).contains(time));
        let steps = (1..count).map(move |step| from + (to - from) * f64::from(step) / f64::from(count));
        [from, to].into_iter().chain(keys).chain(steps).map(|time| self.motion.pose(self.base, time))
    }

    /// Whether the step to `tick` passes a jump in the keyframes.
    pub fn cuts_at(&self, tick: u64, tick_rate: f64) -> bool {
        let time = |tick| self.playhead(tick, tick_rate).time;
        self.motion.keys().is_some_and(|keys| keys.jump_between(time(tick.wrapping_sub(1)), time(tick)))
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

    /// Takes back the step to `tick`, unless that was done already.
    pub fn give_way(&mut self, tick: u64, tick_rate: f64, reverse: bool) {
        if self.tick == tick {
            return;
        }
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
        let Halt { travelled, until } = self.halt.unwrap_or_default();
        check::stored("halt", &[DVec3::new(travelled, until.unwrap_or(0.0), 0.0)])?;
        let times = [self.mark.time, self.mark.until.unwrap_or(0.0)];
        times.into_iter().try_for_each(|time| check::range("time", time, -1e15, 1e15).map(drop))
    }
}
