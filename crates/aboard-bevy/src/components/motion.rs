//! Scripted motion.

use bevy::prelude::*;

use crate::convert::{mirrored_enum, setters};
use crate::{Frame, ToAboard, ToBevy};

/// Moves a [`Frame`] by itself, starting from its `Transform`. The parts add up, in the parent's axes, and never drift.
///
/// A change carries on from the present pose. To pause it or call it to a floor, see [`aboard::FrameMut::play_to`].
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// let lift = Motion::new().path([Vec3::ZERO, Vec3::Y * 10.0], 2.0, Ends::Reverse).spin(Vec3::Y * 15.0);
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Frame)]
#[non_exhaustive]
pub struct Motion {
    /// Degrees a second about the parent's axes.
    pub spin: Vec3,
    /// Degrees a second about its own axes.
    pub local_spin: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Points to visit.
    pub path: Option<MotionPath>,
    /// If the path turns the frame: the metres over which it takes a corner. See [`aboard::Motion::along_path`].
    pub wheelbase: Option<f32>,
    /// A swing to and fro.
    pub sway: Option<Sway>,
    /// Poses to pass through.
    pub keyframes: Option<Keyframes>,
    /// What it does when it would crush someone.
    pub on_crush: OnCrush,
}

/// A [`Motion`]'s path.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default)]
#[non_exhaustive]
pub struct MotionPath {
    /// Offsets from the frame's position, in metres, visited from the first.
    pub points: Vec<Vec3>,
    /// Metres a second.
    pub speed: f32,
    /// What follows the last point.
    pub ends: Ends,
}

/// A [`Motion`]'s swing.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default)]
#[non_exhaustive]
pub struct Sway {
    /// Metres each way.
    pub shift: Vec3,
    /// Degrees each way about each axis.
    pub turn: Vec3,
    /// Seconds for a whole swing.
    pub period: f32,
}

/// A [`Motion`]'s poses over time.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default)]
#[non_exhaustive]
pub struct Keyframes {
    /// Rising times in seconds, each with the offset and the turn that the frame has then. Scale is ignored.
    pub keys: Vec<(f32, Transform)>,
    /// What follows the last key.
    pub ends: Ends,
}

aboard::with_ends!(mirrored_enum! {
    /// What a path or keyframes do when they run out.
    Ends = Ends
});

aboard::with_on_crush!(mirrored_enum! {
    /// What a [`Motion`] does when it would crush a character or a crate.
    OnCrush = OnCrush
});

impl Motion {
    /// No motion yet.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(spin: impl Into<Vec3>, local_spin: impl Into<Vec3>, velocity: impl Into<Vec3>, on_crush: OnCrush);

    /// Visits these offsets from the first, at `speed` metres a second.
    #[must_use]
    pub fn path(self, points: impl IntoIterator<Item = impl Into<Vec3>>, speed: f32, ends: Ends) -> Self {
        Self { path: Some(MotionPath { points: points.into_iter().map(Into::into).collect(), speed, ends }), ..self }
    }

    /// Makes the path turn the frame, so that its -Z points along it as a rail car's does whose axles are this far apart.
    #[must_use]
    pub fn along_path(self, wheelbase: f32) -> Self {
        Self { wheelbase: Some(wheelbase), ..self }
    }

    /// Swings by up to `shift` metres and `turn` degrees each way, once in `period` seconds.
    #[must_use]
    pub fn sway(self, shift: impl Into<Vec3>, turn: impl Into<Vec3>, period: f32) -> Self {
        Self { sway: Some(Sway { shift: shift.into(), turn: turn.into(), period }), ..self }
    }

    /// Passes through these poses at these times, in seconds.
    #[must_use]
    pub fn keyframes(self, keys: impl IntoIterator<Item = (f32, Transform)>, ends: Ends) -> Self {
        Self { keyframes: Some(Keyframes { keys: keys.into_iter().collect(), ends }), ..self }
    }

    /// Points and keys that are those of `present` but for their precision keep its bits, so that it is still the same route.
    pub(crate) fn to_core(&self, present: Option<&aboard::Motion>) -> aboard::Motion {
        let present = present.map(aboard::Motion::parts);
        let mut motion = aboard::Motion::new()
            .spin(self.spin.to_aboard())
            .local_spin(self.local_spin.to_aboard())
            .velocity(self.velocity.to_aboard());
        if let Some(MotionPath { points, speed, ends }) = &self.path {
            let precise = present.as_ref().and_then(|present| Some(present.path.as_ref()?.0.clone()));
            let precise =
                precise.filter(|precise| precise.iter().map(|point| point.to_bevy()).eq(points.iter().copied()));
            let points = precise.unwrap_or_else(|| points.iter().map(|point| point.to_aboard()).collect());
            motion = motion.path(points, (*speed).into(), (*ends).into());
        }
        if let Some(wheelbase) = self.wheelbase {
            motion = motion.along_path(wheelbase.into());
        }
        if let Some(Sway { shift, turn, period }) = self.sway {
            motion = motion.sway(shift.to_aboard(), turn.to_aboard(), period.into());
        }
        if let Some(Keyframes { keys, ends }) = &self.keyframes {
            let precise =
                present.and_then(|present| Some(present.keyframes?.0)).filter(|precise| are_rounded(keys, precise));
            let given = || keys.iter().map(|&(time, pose)| (time.into(), pose.to_aboard())).collect();
            motion = motion.keyframes(precise.map_or_else(given, <[_]>::to_vec), (*ends).into());
        }
        motion
    }

    pub(crate) fn read(motion: &aboard::Motion, on_crush: aboard::OnCrush) -> Self {
        let parts = motion.parts();
        Self {
            spin: parts.spin.to_bevy(),
            local_spin: parts.local_spin.to_bevy(),
            velocity: parts.velocity.to_bevy(),
            path: parts.path.map(|(points, speed, ends)| MotionPath {
                points: points.into_iter().map(ToBevy::to_bevy).collect(),
                speed: speed as f32,
                ends: ends.into(),
            }),
            wheelbase: parts.along_path.map(|wheelbase| wheelbase as f32),
            sway: parts.sway.map(|it| Sway {
                shift: it.shift.to_bevy(),
                turn: it.turn.to_bevy(),
                period: it.period as f32,
            }),
            keyframes: parts.keyframes.map(|(keys, ends)| Keyframes {
                keys: keys.iter().map(|&(time, pose)| (time as f32, pose.to_bevy())).collect(),
                ends: ends.into(),
            }),
            on_crush: on_crush.into(),
        }
    }
}

fn are_rounded(keys: &[(f32, Transform)], precise: &[(f64, aboard::Pose)]) -> bool {
    precise.iter().map(|&(time, pose)| (time as f32, pose.to_bevy())).eq(keys.iter().copied())
}
