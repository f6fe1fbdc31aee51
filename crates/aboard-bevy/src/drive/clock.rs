//! The time of the game's frames, against that of the ticks.

use std::collections::{BTreeSet, VecDeque};

use aboard::FrameId;
use bevy::prelude::*;

use crate::AboardWorld;

/// How many frames the delay is judged from, and how many of the longest it leaves out as hitches.
const FRAMES_JUDGED: usize = 16;
const HITCHES: usize = 2;
/// The share by which playing may run fast or slow while the delay changes, which is also the error in a frame's velocity.
const MAX_SLEW: f64 = 0.01;

/// A frame's ticks run before the game moves anything in that frame. So they play the game's moves one frame late, when there is a
/// known pose on either side of each.
#[derive(Default)]
pub(crate) struct Clock {
    /// Virtual seconds at this frame and at the last, whose moves are all known.
    pub now: f64,
    pub last_frame: f64,
    /// Virtual seconds at the end of the tick that is under way.
    tick: f64,
    delay: f64,
    frame_lengths: VecDeque<f64>,
    /// The frames that have moves to play.
    pub playing: BTreeSet<FrameId>,
}

impl Clock {
    /// The time of a move that is made now, and the seconds that it stands for. It is never swept in less than a tick.
    pub fn moment(&self, in_tick: bool, tick_length: f64) -> (f64, f64) {
        if in_tick { (self.tick, tick_length) } else { (self.now, tick_length.max(self.now - self.last_frame)) }
    }

    pub fn is_stopped(&self) -> bool {
        self.now == self.last_frame
    }

    pub fn begin_tick(&mut self, fixed: &Time<Fixed>) {
        self.tick = self.now - fixed.overstep().as_secs_f64();
    }

    /// Returns the time that the coming tick plays.
    pub fn advance(&mut self, fixed: &Time<Fixed>) -> f64 {
        if !self.playing.is_empty() {
            let most = MAX_SLEW * fixed.timestep().as_secs_f64();
            self.delay += (self.usual_frame_length() - self.delay).clamp(-most, most);
        }
        self.tick - self.delay
    }

    fn usual_frame_length(&self) -> f64 {
        let mut lengths: Vec<f64> = self.frame_lengths.iter().copied().collect();
        lengths.sort_by(|a, b| b.total_cmp(a));
        lengths.get(HITCHES).or(lengths.last()).copied().unwrap_or_default()
    }
}

pub(crate) fn begin_frame(mut world: ResMut<AboardWorld>, time: Res<Time<Virtual>>) {
    let clock = &mut world.bypass_change_detection().clock;
    clock.last_frame = std::mem::replace(&mut clock.now, time.elapsed_secs_f64());
    if !clock.is_stopped() {
        clock.frame_lengths.push_front(clock.now - clock.last_frame);
        clock.frame_lengths.truncate(FRAMES_JUDGED);
    }
    if clock.playing.is_empty() {
        clock.delay = clock.usual_frame_length();
    }
}
