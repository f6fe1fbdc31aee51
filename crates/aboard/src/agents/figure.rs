//! Characters as the chart of a leg sees them.

use aboard_math::Pose;
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::character::{CharacterNode, Mode};
use crate::kinematic::level;
use crate::navigation::Chart;
use crate::space::frame::{Frames, Moment};

/// In metres.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub feet: DVec3,
    pub radius: f64,
    pub height: f64,
    pub is_grounded: bool,
    pub is_swimming: bool,
    /// In the last tick, across up.
    pub moved: f64,
    /// The pose of the character's frame.
    pub frame: Pose,
}

impl Figure {
    #[inline]
    pub fn of(frames: &Frames, chart: Chart, node: &CharacterNode) -> Self {
        let (rider, radius) = (&node.rider, node.own.size().radius);
        // Frames have moved in this tick, and nobody on them has yet.
        let frame = chart.pose_of(frames, rider.frame, Moment::START);
        Self {
            feet: frame.point(rider.now.position - rider.now.up * radius),
            radius,
            height: node.own.form().reach() + radius,
            is_grounded: rider.ground.is_some(),
            is_swimming: matches!(node.own.mode, Mode::Swim),
            moved: level(rider.now.position - rider.before.position, rider.now.up).length(),
            frame,
        }
    }

    pub fn is_in_the_air(&self) -> bool {
        !self.is_grounded && !self.is_swimming
    }

    /// On the level.
    #[inline]
    pub fn way_to(&self, point: DVec3) -> DVec2 {
        (point - self.feet).xz()
    }

    /// Whether there are at most `gap` metres between two capsules.
    #[inline]
    pub fn is_within(&self, gap: f64, other: &Self) -> bool {
        let (rise, reach) = (other.feet.y - self.feet.y, self.radius + gap + other.radius);
        self.way_to(other.feet).length_squared() <= reach * reach && -other.height < rise && rise < self.height
    }

    pub fn is_at(&self, reach: f64, point: DVec3) -> bool {
        self.way_to(point).length_squared() <= reach * reach
            && (point.y - self.feet.y).abs() < reach.max(self.height / 2.0)
    }
}

/// A level vector of a chart, in three dimensions.
#[inline]
pub(super) fn flat(vector: DVec2) -> DVec3 {
    DVec3::new(vector.x, 0.0, vector.y)
}
