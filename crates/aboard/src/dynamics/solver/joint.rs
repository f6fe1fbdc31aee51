//! One joint, as rows for where its two sides are.

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::DVec3;

use super::rows::{Ends, Law, Row};
use crate::dynamics::contact::Track;
use crate::dynamics::member::Member;
use crate::dynamics::roster::Context;
use crate::dynamics::space::pose_within;
use crate::space::check::MAX_SPEED;
use crate::space::frame::{Moment, Twist};
use crate::space::joint::{JointImpulses, JointNode};
use crate::{FrameId, JointId, JointKind};

/// The places among a joint's impulses.
const LIMIT: usize = 6;
const DRIVE: usize = 7;

pub(in crate::dynamics) struct JointConstraint {
    pub(super) id: JointId,
    pub members: Ends,
    pub frames: [FrameId; 2],
    pub is_a_line: bool,
    /// A motor, or a frame that moves, works on it.
    pub is_driven: bool,
    /// The place of the first joint that shares a member with it, and of its own first row.
    pub(super) first_neighbour: usize,
    pub(super) first_row: usize,
    /// Whether the limit that it was nearer to is the upper one.
    was_at_upper: Option<bool>,
    pub(super) impulses: JointImpulses,
    pub(super) position: f64,
    /// Metres from each member's centre to its anchor.
    pub arms: [f64; 2],
    /// Newton seconds so far in the tick; and the newtons that it breaks at.
    pub(super) borne: DVec3,
    pub(super) break_force: f64,
    pub(super) is_broken: bool,
}

impl JointConstraint {
    pub(super) fn new(id: JointId, node: &JointNode, members: Ends) -> Self {
        Self {
            id,
            members,
            frames: [node.joint.a, node.joint.b],
            is_a_line: node.joint.is_a_line(),
            is_driven: node.is_driven(),
            first_neighbour: 0,
            first_row: 0,
            was_at_upper: None,
            impulses: node.impulses,
            position: 0.0,
            arms: [0.0; 2],
            borne: DVec3::ZERO,
            break_force: node.joint.break_force.unwrap_or(f64::INFINITY),
            is_broken: false,
        }
    }

    /// One of its members.
    pub fn leader(&self) -> usize {
        self.members[0].or(self.members[1]).unwrap_or_default()
    }

    /// False for a rope that is slack.
    pub fn is_holding(&self) -> bool {
        !self.is_a_line || self.borne != DVec3::ZERO
    }

    /// The pose of one side's frame in the island's space, and how scripts and the game move its anchor there.
    fn follow(
        &self,
        cx: &Context,
        members: &[Member],
        (side, anchor): (usize, DVec3),
        now: f64,
        seconds: f64,
    ) -> (Pose, Twist) {
        let member = self.members[side].map(|index| &members[index]);
        let base = member.and_then(|member| member.frame).unwrap_or(members[self.leader()].space);
        let outer = member.map_or(Pose::IDENTITY, Member::pose_now);
        if base == self.frames[side] {
            return (outer, Twist::default());
        }
        let inner = pose_within(cx.frames, self.frames[side], base, Moment::drawn(now / cx.dt));
        let from = now.min(cx.dt - seconds);
        let drift = Track::of_frame(cx, self.frames[side], base, inner.point(anchor), (from, from + seconds)).drift;
        (outer * inner, drift.rotated(outer))
    }

    /// Its rows `now`, in seconds into the tick, each with its place among the impulses.
    pub(super) fn measure(
        &mut self,
        cx: &Context,
        members: &[Member],
        now: f64,
        seconds: f64,
    ) -> ArrayVec<(usize, Row), 8> {
        let node = &cx.state.stage.joints[self.id];
        let (joint, anchors, ends) = (&node.joint, node.anchors(cx.frames), self.members);
        let [(a, drift_a), (b, drift_b)] =
            [0, 1].map(|side| self.follow(cx, members, (side, anchors[side]), now, seconds));
        let (on_a, on_b) = (a.point(anchors[0]), b.point(anchors[1]));
        let (gap, position) = (on_b - on_a, node.position(cx.frames, b.relative_to(a)));
        self.position = position;
        self.is_driven |= drift_a != drift_b;

        // Both sides are pushed at the same point, which keeps their angular momentum.
        // Scenery that spins would whirl a body that is still far from its anchor ever farther out, so only a slider's is followed there.
        let is_followed = ends[0].is_some() || joint.kind == JointKind::Slider;
        let mut drift = drift_b - if is_followed { drift_a.shifted(gap) } else { drift_a };
        drift.linear = drift.linear.clamp_length_max(MAX_SPEED);
        let arms = ends.map(|end| end.map_or(DVec3::ZERO, |index| on_b - members[index].centre_now()));
        self.arms = [(arms[0] - gap).length(), arms[1].length()];
        let blank = Row { ends, ..Row::default() };
        let along = |way: DVec3, error| Row {
            linear: way,
            levers: arms.map(|arm| arm.cross(way)),
            error,
            drift: drift.linear.dot(way),
            ..blank
        };
        let about = |way: DVec3, error| Row {
            linear: DVec3::ZERO,
            levers: [way; 2],
            error,
            drift: drift.angular.dot(way),
            ..blank
        };

        let own_axis = joint.axis.normalize();
        let (first, second) = own_axis.any_orthonormal_pair();
        let axes @ [.., axis] = [first, second, own_axis].map(|it| a.vector(it));
        let turn = b.rotation * (a.rotation * node.start.rotation).conjugate();
        let (twisted, bent) = (turn.xyz() * 2.0_f64.copysign(turn.w), axis.cross(turn * axis));
        let (held, unturned, angle) = match joint.kind {
            JointKind::Fixed => (3, 3, twisted),
            JointKind::Ball => (3, 0, twisted),
            JointKind::Hinge => (3, 2, bent),
            JointKind::Slider => (2, 3, twisted),
            _ => (0, 0, twisted),
        };
        let locked = axes[..held].iter().map(|&way| along(way, way.dot(gap)));
        let mut rows: ArrayVec<_, 8> =
            locked.chain(axes[..unturned].iter().map(|&way| about(way, way.dot(angle)))).enumerate().collect();

        // The row of what it is free to do, and what takes that row's units to the game's.
        let (free, unit) = match joint.kind {
            JointKind::Fixed => return rows,
            JointKind::Ball => (about(bent.normalize_or(axes[0]), 0.0), 1_f64.to_radians()),
            JointKind::Hinge => (about(axis, 0.0), 1_f64.to_radians()),
            JointKind::Slider => (along(axis, 0.0), 1.0),
            _ => (along(gap.normalize_or(axis), 0.0), 1.0),
        };
        let (winding, length) = (node.winding(cx.dt), joint.length.unwrap_or(0.0));
        let stop = |at: f64, speed: f64, strength| Row {
            error: (position - at - speed * now) * unit,
            drift: free.drift - speed,
            law: Law::Stop { strength },
            ..free
        };
        let limits = match joint.kind {
            JointKind::Rope => Some([f64::MIN, length]),
            JointKind::Ball => joint.limits.map(|[_, most]| [f64::MIN, most]),
            _ => joint.limits,
        };
        if let Some([least, most]) = limits {
            let is_upper = most - position < position - least;
            let limit = stop(if is_upper { most } else { least }, winding.max(0.0), f64::INFINITY);
            rows.push((LIMIT, if is_upper { limit.reversed() } else { limit }));
            if self.was_at_upper.replace(is_upper) == Some(!is_upper) {
                self.impulses[LIMIT] = 0.0;
            }
        }
        let drive = match (joint.kind, joint.motor) {
            (JointKind::Spring, _) => {
                let law = Law::Spring { stiffness: joint.stiffness, damping: joint.damping };
                Some(Row { error: position - length, law, ..free })
            }
            // A winch hauls as hard as it can. What is more than that hangs on the limit, as on a ratchet.
            (JointKind::Rope, Some(winch)) => (winding < 0.0).then(|| stop(length, winding, winch.strength).reversed()),
            (_, motor) => {
                motor.map(|it| Row { law: Law::Motor { speed: it.speed * unit, strength: it.strength }, ..free })
            }
        };
        rows.extend(drive.map(|row| (DRIVE, row)));
        rows
    }
}
