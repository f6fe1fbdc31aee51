//! Scripted motion: a pose as a function of time.

use std::f64::consts::TAU;
use std::sync::Arc;

use aboard_math::{IntoVector, Pose, rotation};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::keyframes::{Ends, Keyframes, Path};
use crate::Error;
use crate::space::check;

/// How a frame moves by itself. It is a function of its [`Playhead`](crate::Playhead)'s time, not a sum of steps, so
/// it never drifts. The parts add up, in the parent's axes.
///
/// ```
/// # use aboard::{Ends, Frame, Motion, World};
/// let lift = Motion::new().path([[0.0, 0.0, 0.0], [0.0, 10.0, 0.0]], 2.0, Ends::Reverse);
/// World::default().add_frame(Frame::new().moving(lift.spin([0.0, 15.0, 0.0])))?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    spin: DVec3,
    local_spin: DVec3,
    velocity: DVec3,
    path: Option<Arc<Path>>,
    sway: Option<Sway>,
    keyframes: Option<Arc<Keyframes>>,
    /// Metres, if the path turns the frame.
    #[serde(default)]
    wheelbase: Option<f64>,
}

/// The arguments of [`Motion::sway`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sway {
    /// Metres each way.
    pub shift: DVec3,
    /// Degrees each way.
    pub turn: DVec3,
    /// Seconds.
    pub period: f64,
}

/// What a [`Motion`] was given, by the names of its builders. From [`Motion::parts`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the arguments of `Motion`'s builders")]
pub struct MotionParts<'a> {
    pub spin: DVec3,
    pub local_spin: DVec3,
    pub velocity: DVec3,
    pub path: Option<(Vec<DVec3>, f64, Ends)>,
    pub along_path: Option<f64>,
    pub sway: Option<Sway>,
    pub keyframes: Option<(&'a [(f64, Pose)], Ends)>,
}

/// How the path and keyframes of one motion compare with another's.
pub(super) enum Route {
    Same,
    AtAnotherSpeed { old: f64, new: f64 },
    Other,
}

/// What a motion does to a frame's base pose at one time.
struct Effect {
    offset: DVec3,
    outer: DQuat,
    inner: DQuat,
}

impl Motion {
    /// No motion yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Degrees a second about the parent's axes.
    #[must_use]
    pub fn spin(mut self, spin: impl IntoVector) -> Self {
        self.spin = spin.into_vector();
        self
    }

    /// Degrees a second about the frame's own axes.
    #[must_use]
    pub fn local_spin(mut self, spin: impl IntoVector) -> Self {
        self.local_spin = spin.into_vector();
        self
    }

    /// Metres a second.
    #[must_use]
    pub fn velocity(mut self, velocity: impl IntoVector) -> Self {
        self.velocity = velocity.into_vector();
        self
    }

    /// Offsets from the frame's position, visited from the first at `speed` metres a second. It turns the frame
    /// only with [`along_path`](Self::along_path).
    #[must_use]
    pub fn path(mut self, points: impl IntoIterator<Item = impl IntoVector>, speed: f64, ends: Ends) -> Self {
        self.path = Some(Arc::new(Path::new(points.into_iter().map(IntoVector::into_vector).collect(), speed, ends)));
        self
    }

    /// Makes the [`path`](Self::path) turn the frame, so that its -Z points along it as a rail car's does whose axles are
    /// `wheelbase` metres apart. That is the stretch over which it takes a corner. It yaws and pitches but never rolls,
    /// and on the way back it reverses without turning round.
    #[must_use]
    pub fn along_path(mut self, wheelbase: f64) -> Self {
        self.wheelbase = Some(wheelbase);
        self
    }

    /// Swings by up to `shift` metres and `turn` degrees each way, once in `period` seconds.
    #[must_use]
    pub fn sway(mut self, shift: impl IntoVector, turn: impl IntoVector, period: f64) -> Self {
        self.sway = Some(Sway { shift: shift.into_vector(), turn: turn.into_vector(), period });
        self
    }

    /// Poses at rising times in seconds, blended evenly between. Each adds its position to the frame's and turns it
    /// about the parent's axes, so on an unplaced frame they are its poses in the parent. Two poses at one time
    /// teleport it.
    #[must_use]
    pub fn keyframes(mut self, keys: impl IntoIterator<Item = (f64, Pose)>, ends: Ends) -> Self {
        let unit = |(time, pose): (f64, Pose)| (time, check::pose(pose).unwrap_or(pose));
        self.keyframes = Some(Arc::new(Keyframes { keys: keys.into_iter().map(unit).collect(), ends }));
        self
    }

    /// What it was given, for showing and editing it.
    pub fn parts(&self) -> MotionParts<'_> {
        MotionParts {
            spin: self.spin,
            local_spin: self.local_spin,
            velocity: self.velocity,
            path: self.path.as_ref().map(|path| (path.given_points(), path.speed, path.points.ends)),
            along_path: self.wheelbase,
            sway: self.sway,
            keyframes: self.keyframes.as_ref().map(|keyframes| (&keyframes.keys[..], keyframes.ends)),
        }
    }

    /// Seconds until it comes to rest for good, if it does: when it has only parts with [`Ends::Stop`].
    pub fn duration(&self) -> Option<f64> {
        let endless = self.sway.is_some() || [self.spin, self.local_spin, self.velocity] != [DVec3::ZERO; 3];
        let seconds =
            |keys: &Keyframes, rate: f64| (keys.ends == Ends::Stop && rate > 0.0).then(|| keys.length() / rate);
        let path = self.path.as_ref().map_or(Some(0.0), |path| seconds(&path.points, path.speed))?;
        let keyframes = self.keyframes.as_ref().map_or(Some(0.0), |keys| seconds(keys, 1.0))?;
        (!endless).then_some(path.max(keyframes))
    }

    /// Seconds in which it has been everywhere that it will be. None if it never comes back.
    pub(super) fn period(&self) -> Option<f64> {
        let path = self.path.as_ref().filter(|path| path.speed > 0.0).map(|path| path.points.length() / path.speed);
        let spins = [self.spin, self.local_spin].map(|spin| (spin != DVec3::ZERO).then(|| 360.0 / spin.length()));
        let parts = [path, self.keyframes.as_ref().map(|keys| keys.length()), self.sway.map(|sway| sway.period)];
        parts.into_iter().chain(spins).flatten().reduce(f64::max).filter(|_| self.velocity == DVec3::ZERO)
    }

    /// The times of its path's points and of its keyframes.
    pub(super) fn key_times(&self) -> impl Iterator<Item = f64> {
        let points = self.path.iter().flat_map(|path| path.points.keys.iter().map(|key| key.0 / path.speed));
        points.chain(self.keyframes.iter().flat_map(|keys| keys.keys.iter().map(|key| key.0)))
    }

    pub(super) fn or_spin_of(self, other: &Self) -> Self {
        if self.spin == DVec3::ZERO { self.spin(other.spin) } else { self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        for (name, value) in [("spin", self.spin), ("local_spin", self.local_spin), ("velocity", self.velocity)] {
            check::vector(name, value, check::MAX_SPEED)?;
        }
        if let Some(sway) = self.sway {
            check::position("shift", sway.shift).and(check::vector("turn", sway.turn, check::MAX_SPEED))?;
            check::range("period", sway.period, 1e-3, check::MAX_SECONDS)?;
        }
        if let Some(wheelbase) = self.wheelbase {
            check::range("wheelbase", wheelbase, 0.01, check::MAX_SIZE)?;
            if self.path.is_none() {
                return Err(Error::invalid("wheelbase", wheelbase, "left out of a motion that has no path"));
            }
        }
        self.path.as_deref().map_or(Ok(()), Path::check)?;
        self.keyframes.as_ref().map_or(Ok(()), |keys| keys.check("keyframes"))
    }

    /// How a playhead passes from `old` to this motion.
    pub(super) fn route_from(&self, old: &Self) -> Route {
        match (&self.path, &old.path) {
            _ if self.keyframes != old.keyframes => Route::Other,
            (new, old) if new == old => Route::Same,
            (Some(new), Some(old)) if new.points == old.points && self.keyframes.is_none() => {
                Route::AtAnotherSpeed { old: old.speed, new: new.speed }
            }
            _ => Route::Other,
        }
    }

    pub(super) fn keys(&self) -> Option<&Keyframes> {
        self.keyframes.as_deref()
    }

    pub(super) fn pose(&self, base: Pose, time: f64) -> Pose {
        let Effect { offset, outer, inner } = self.effect(time);
        Pose { position: base.position + offset, rotation: outer * base.rotation * inner }
    }

    /// The base from which it is at `pose` at `time`.
    pub(super) fn base_for(&self, pose: Pose, time: f64) -> Pose {
        let Effect { offset, outer, inner } = self.effect(time);
        let rotation = rotation::compose(outer.conjugate() * pose.rotation, inner.conjugate());
        Pose { position: pose.position - offset, rotation }
    }

    fn effect(&self, time: f64) -> Effect {
        let mut offset = self.velocity * time;
        let mut outer = rotation::from_turn(self.spin * time);
        if let Some(path) = &self.path {
            offset += path.points.at(path.speed * time).position;
            if let Some(wheelbase) = self.wheelbase {
                outer *= path.rotation_at(path.speed * time, wheelbase);
            }
        }
        if let Some(keyframes) = &self.keyframes {
            let key = keyframes.at(time);
            (offset, outer) = (offset + key.position, outer * key.rotation);
        }
        if let Some(sway) = self.sway {
            let phase = libm::sin(TAU * time / sway.period);
            (offset, outer) = (offset + sway.shift * phase, rotation::from_turn(sway.turn * phase) * outer);
        }
        Effect { offset, outer, inner: rotation::from_turn(self.local_spin * time) }
    }
}
