//! Driving a frame's scripted motion.

use super::FrameMut;
use crate::space::check;
use crate::space::frame::{Drive, MAX_PLAY_SPEED, Script};
use crate::{Error, Motion, Playhead};

/// All but [`set_motion`](Self::set_motion) fail with [`Error::NotScripted`] on a frame that has no motion.
impl FrameMut<'_> {
    /// Gives it another motion, or none, which carries on from its present pose. On the same path, at any speed,
    /// it stays as far along; other points or keyframes start where it is, from time 0. A paused frame stays paused.
    pub fn set_motion(&mut self, motion: impl Into<Option<Motion>>) -> Result<(), Error> {
        let motion = motion.into();
        motion.as_ref().map_or(Ok(()), Motion::check)?;
        self.check_movable()?;
        let (tick, tick_rate, node) = (self.world.tick(), self.world.tick_rate(), self.node_mut());
        match (&mut node.drive, motion) {
            (Drive::Script(script), Some(motion)) if script.motion == motion => return Ok(()),
            (Drive::Script(script), Some(motion)) => script.set_motion(motion, tick, tick_rate),
            (drive, Some(motion)) => *drive = Drive::Script(Script::new(motion, node.local.pose, tick)),
            (drive, None) => *drive = Drive::Game,
        }
        self.rebase_script();
        Ok(())
    }

    /// Plays on, at the speed and in the direction that it last had.
    pub fn play(&mut self) -> Result<(), Error> {
        self.playhead().map(|head| head.playing = true)
    }

    /// Holds it where it is.
    pub fn pause(&mut self) -> Result<(), Error> {
        self.playhead().map(|head| head.playing = false)
    }

    /// Plays the other way.
    pub fn reverse(&mut self) -> Result<(), Error> {
        self.playhead().map(|head| (head.speed, head.playing, head.until) = (-head.speed, true, None))
    }

    /// Plays forward or backward to `time` seconds into the motion, and pauses there: a lift called to a floor.
    pub fn play_to(&mut self, time: f64) -> Result<(), Error> {
        let time = self.checked_time(time)?;
        let head = self.playhead()?;
        (head.speed, head.playing, head.until) = (head.speed.copysign(time - head.time), true, Some(time));
        Ok(())
    }

    /// Sets the seconds of motion in a second of play, up to 1,000; negative is backward. On its way to a time it
    /// keeps heading there, whatever the sign.
    pub fn set_play_speed(&mut self, speed: f64) -> Result<(), Error> {
        check::range("speed", speed, -MAX_PLAY_SPEED, MAX_PLAY_SPEED)?;
        let head = self.playhead()?;
        head.speed = head.until.map_or(speed, |until| speed.copysign(until - head.time));
        Ok(())
    }

    /// Teleports it to `time` seconds into the motion.
    pub fn seek(&mut self, time: f64) -> Result<(), Error> {
        let time = self.checked_time(time)?;
        let head = self.playhead()?;
        head.until = None;
        if std::mem::replace(&mut head.time, time) != time {
            let (tick, tick_rate) = (self.world.tick(), self.world.tick_rate());
            let pose = self.script()?.pose(tick, tick_rate);
            self.node_mut().set_local_pose(pose);
            self.carry_subtree();
            self.forget_motion();
        }
        Ok(())
    }

    fn checked_time(&mut self, time: f64) -> Result<f64, Error> {
        check::range("time", time, -check::MAX_SECONDS, check::MAX_SECONDS)?;
        Ok(self.script()?.motion.duration().map_or(time, |duration| time.min(duration).max(0.0)))
    }

    fn script(&mut self) -> Result<&mut Script, Error> {
        let id = self.id;
        if let Drive::Script(script) = &mut self.node_mut().drive { Ok(script) } else { Err(Error::NotScripted(id)) }
    }

    fn playhead(&mut self) -> Result<&mut Playhead, Error> {
        let (tick, tick_rate) = (self.world.tick(), self.world.tick_rate());
        Ok(self.script()?.mark_at(tick, tick_rate))
    }
}
