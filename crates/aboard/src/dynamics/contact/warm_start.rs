//! The impulses that a tick starts from. Without them it would have to find a stack's forces afresh, and the stack
//! would sag and sway.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Manifold;
use crate::space::check;
use crate::{Error, Object};

/// Metres that a point of contact may wander between two searches and still start from its last impulse.
const WANDER: f64 = 0.1;
/// The cosine of the angle that its normal may turn by.
const ALIKE: f64 = 0.95;
/// The share by which a load may differ, and the metres by which it may shift, and be the same.
const UNCHANGED: f64 = 0.01;

/// What was borne in one substep: by the point along the normal, and by its whole manifold across and about that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Load {
    normal: f64,
    friction: DVec3,
    twist: f64,
}

/// A loaded point of contact, in the coordinates of the body that led it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::dynamics) struct CachedContact {
    object: Object,
    position: DVec3,
    normal: DVec3,
    load: Load,
}

impl CachedContact {
    /// Whether two sets bear the same in all, but for the solver's own inexactness.
    pub fn bear_alike(old: impl Iterator<Item = Self>, new: impl Iterator<Item = Self>) -> bool {
        let add = |(force, moment): (DVec3, DVec3), it: Self| {
            (force + it.normal * it.load.normal, moment + it.position.cross(it.normal) * it.load.normal)
        };
        let (old, new) = (old.fold(Default::default(), add), new.fold(Default::default(), add));
        old.0.distance(new.0).max(old.1.distance(new.1)) <= UNCHANGED * old.0.length()
    }

    pub fn check(&self) -> Result<(), Error> {
        let Load { normal, friction, twist } = self.load;
        check::stored("contact", &[self.position, self.normal, friction, DVec3::new(normal, twist, 0.0)])
    }
}

impl Manifold {
    /// Gives each load that was borne against the same thing to the point that is now nearest to it.
    pub fn warm_start(&mut self, cached: &[CachedContact]) {
        if cached.is_empty() {
            return;
        }
        let normal = self.pose.inverse_vector(self.meeting.normal);
        let mut last = None;
        for contact in cached.iter().filter(|it| it.object == self.meeting.objects[1] && it.normal.dot(normal) > ALIKE)
        {
            let position = self.pose.point(contact.position);
            let distances = self.points.iter_mut().map(|point| (point.positions[0].distance_squared(position), point));
            if let Some((distance, point)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.was_loaded = true;
                if distance < WANDER * WANDER {
                    point.load += contact.load.normal.max(0.0);
                    last = Some(contact.load);
                }
            }
        }
        if let Some(load) = last {
            self.friction = self.pose.vector(load.friction);
            self.twist = load.twist;
        }
    }

    pub fn cached(&self) -> impl Iterator<Item = CachedContact> {
        let (normal, friction) =
            (self.pose.inverse_vector(self.meeting.normal), self.pose.inverse_vector(self.friction));
        self.points.iter().filter(|point| point.load > 0.0).map(move |point| CachedContact {
            object: self.meeting.objects[1],
            position: self.pose.inverse_point(point.positions[0]),
            normal,
            load: Load { normal: point.load, friction, twist: self.twist },
        })
    }
}
