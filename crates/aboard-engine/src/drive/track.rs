//! A frame's poses at the times of the game's frames, resampled at those of the ticks. Taking the latest pose instead would give
//! a tick no move, one or several, and whoever leaves the frame a velocity to match.

use std::collections::VecDeque;

use aboard::{Pose, rotation};

use super::{Clock, Rate};

/// Metres and degrees by which a guess may have been wrong and still be made up for by the next sweep.
const GOOD_GUESS: (f64, f64) = (1e-3, 0.01);

#[derive(Clone, Copy)]
struct Key {
    time: f64,
    pose: Pose,
}

#[derive(Default)]
pub(super) struct Track {
    keys: VecDeque<Key>,
    /// What was last played, if that was beyond the keys.
    guess: Option<Key>,
}

impl Track {
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Adds this frame's pose. `old` is the one that it had in the last frame.
    pub fn add(&mut self, clock: &Clock, old: Pose, pose: Pose) {
        if self.keys.back().is_none_or(|last| last.time < clock.last_frame) {
            self.keys.push_back(Key { time: clock.last_frame, pose: old });
        }
        self.keys.pop_back_if(|last| last.time == clock.now);
        self.keys.push_back(Key { time: clock.now, pose });
    }

    /// Where the last tick should have ended, if it went by a guess that has turned out wrong. Sweeping back would give the frame a
    /// velocity that it never had.
    pub fn correction(&mut self, clock: &Clock) -> Option<Pose> {
        let guess = self.guess.take_if(|guess| guess.time <= clock.last_frame)?;
        let truth = self.pose_at(guess.time, clock)?;
        let (distance, angle) = (
            truth.position.distance(guess.pose.position),
            rotation::angle_between(truth.rotation, guess.pose.rotation),
        );
        (distance > GOOD_GUESS.0 || angle > GOOD_GUESS.1).then_some(truth)
    }

    /// The pose for a tick. Times never go back.
    pub fn play(&mut self, clock: &Clock, time: f64) -> Option<Pose> {
        let (pose, last) = (self.pose_at(time, clock)?, self.keys.back()?.time);
        self.guess = (time > last && last >= clock.last_frame).then_some(Key { time, pose });
        if time >= last && last < clock.last_frame {
            self.keys.clear();
        }
        while self.keys.len() > 3 && self.keys[1].time <= time {
            self.keys.pop_front();
        }
        Some(pose)
    }

    fn pose_at(&self, time: f64, clock: &Clock) -> Option<Pose> {
        let passed = self.keys.partition_point(|key| key.time <= time);
        let Some(&from) = self.keys.get(passed.wrapping_sub(1)) else { return Some(self.keys.front()?.pose) };
        if let Some(to) = self.keys.get(passed) {
            return Some(from.pose.blend(to.pose, (time - from.time) / (to.time - from.time)));
        }
        // The game's frame is late. What was moving steadily in the last one goes on.
        let Some(Rate { linear, angular }) = self.steady_rate().filter(|_| from.time >= clock.last_frame) else {
            return Some(from.pose);
        };
        let ahead = time - from.time;
        Some(Pose::new(from.pose.position + linear * ahead, rotation::from_turn(angular * ahead) * from.pose.rotation))
    }

    fn steady_rate(&self) -> Option<Rate> {
        let key = |back: usize| self.keys.get(self.keys.len().checked_sub(back)?);
        let rate = |back: usize| {
            let (from, to) = (key(back + 1)?, key(back)?);
            Some(Rate::between(from.pose, to.pose, to.time - from.time))
        };
        let (last, earlier) = (rate(1)?, rate(2)?);
        let is_steady = |a: aboard::glam::DVec3, b| a.distance(b) <= 0.5 * a.length() + 1e-3;
        (is_steady(last.linear, earlier.linear) && is_steady(last.angular, earlier.angular)).then_some(last)
    }
}
