//! The time of the game's frames, against that of the ticks.

use std::collections::{BTreeSet, VecDeque};

use aboard::FrameId;

use super::When;

/// How many frames the delay is judged from, and how many of the longest it leaves out as hitches.
const FRAMES_JUDGED: usize = 16;
const HITCHES: usize = 2;
/// The share by which playing may run fast or slow while the delay changes, which is also the error in a frame's velocity.
const MAX_SLEW: f64 = 0.01;

/// A frame's ticks run before the game moves anything in that frame. So they play the game's moves one frame late, when there is a
/// known pose on either side of each.
#[derive(Default)]
pub struct Clock {
    /// The game's seconds at this frame and at the last, whose moves are all known.
    pub(super) now: f64,
    pub(super) last_frame: f64,
    /// The same at the end of the tick that is under way.
    tick: f64,
    delay: f64,
    frame_lengths: VecDeque<f64>,
    /// The frames that have moves to play.
    pub playing: BTreeSet<FrameId>,
}

impl Clock {
    /// The time of a move that is made now, and the seconds that it stands for. It is never swept in less than a tick.
    pub(super) fn moment(&self, when: When, tick_length: f64) -> (f64, f64) {
        match when {
            When::InTick => (self.tick, tick_length),
            When::InFrame => (self.now, tick_length.max(self.now - self.last_frame)),
        }
    }

    /// The game's seconds at this frame.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Whether no time has passed since the last frame.
    pub fn is_stopped(&self) -> bool {
        self.now == self.last_frame
    }

    /// Before the game moves anything in a frame.
    pub fn begin_frame(&mut self, now: f64) {
        self.last_frame = std::mem::replace(&mut self.now, now);
        if !self.is_stopped() {
            self.frame_lengths.push_front(self.now - self.last_frame);
            self.frame_lengths.truncate(FRAMES_JUDGED);
        }
        if self.playing.is_empty() {
            self.delay = self.usual_frame_length();
        }
    }

    /// For an engine whose ticks run before the next frame's time is known: all moves of this one are in.
    pub fn end_frame(&mut self) {
        self.last_frame = self.now;
    }

    /// Before a tick that ends at `time`.
    pub fn begin_tick(&mut self, time: f64) {
        self.tick = time;
    }

    /// Returns the time that the coming tick plays.
    pub fn advance(&mut self, tick_length: f64) -> f64 {
        if !self.playing.is_empty() {
            let most = MAX_SLEW * tick_length;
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
