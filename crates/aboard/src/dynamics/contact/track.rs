//! Where a frame is in a space at a time within the tick, and how it moves there.

use aboard_math::Pose;
use glam::DVec3;

use crate::FrameId;
use crate::dynamics::member::Member;
use crate::dynamics::roster::Context;
use crate::dynamics::space::pose_within;
use crate::space::frame::{Moment, Span, Twist};

/// Velocities are about a point of the space that the caller chose.
#[derive(Clone, Copy)]
pub(in crate::dynamics) struct Track {
    pub pose: Pose,
    pub velocity: Twist,
    /// The part of that which is no member's own.
    pub drift: Twist,
}

impl Track {
    fn still(pose: Pose) -> Self {
        Self { pose, velocity: Twist::default(), drift: Twist::default() }
    }

    /// By the frames' own spans, between two times in seconds. The point moves along the chord of its arc.
    pub fn of_frame(cx: &Context, frame: FrameId, space: FrameId, about: DVec3, (now, until): (f64, f64)) -> Self {
        if frame == space {
            return Self::still(Pose::IDENTITY);
        }
        let pose_at = |time: f64| pose_within(cx.frames, frame, space, Moment::drawn(time / cx.dt));
        let from = pose_at(now);
        if cx.frames.move_together(frame, space) {
            return Self::still(from);
        }
        let span = Span { from, to: pose_at(until) };
        let shift = span.to.point(from.inverse_point(about)) - about;
        let drift = Twist { linear: shift / (until - now), angular: span.turn() / (until - now) };
        Self { pose: from, velocity: drift, drift }
    }

    /// Of a member, or of a `frame` that hangs from it.
    pub fn of_member(
        cx: &Context,
        (member, frame): (&Member, Option<FrameId>),
        space: FrameId,
        about: DVec3,
        times: (f64, f64),
    ) -> Self {
        let mut velocity = member.motion.velocity;
        if member.outline.is_ball() {
            // Its spin brings it no nearer to anything.
            velocity.angular = DVec3::ZERO;
        }
        let own = |about: DVec3| Self {
            velocity: velocity.shifted(about - member.centre_now()),
            ..Self::still(member.pose_now())
        };
        let whole = match member.space == space {
            true => own(about),
            false => Self::of_frame(cx, member.space, space, about, times).carrying(about, own),
        };
        match frame.zip(member.frame) {
            Some((frame, body)) if frame != body => {
                whole.carrying(about, |about| Self::of_frame(cx, frame, body, about, times))
            }
            _ => whole,
        }
    }

    /// Of what has the track `inner` in this one's coordinates, about the point that it is given.
    fn carrying(self, about: DVec3, inner: impl FnOnce(DVec3) -> Self) -> Self {
        let inner = inner(self.pose.inverse_point(about));
        Self {
            pose: self.pose * inner.pose,
            velocity: self.velocity + inner.velocity.rotated(self.pose),
            drift: self.drift + inner.drift.rotated(self.pose),
        }
    }
}
