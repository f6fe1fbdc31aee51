//! Characters as rays, sweeps and overlaps meet them.

use super::Characters;
use crate::kinematic::Place;
use crate::space::collision::{Aabb, Bounds, Corridor};
use crate::space::frame::{Frames, Moment};
use crate::space::query::{Capsule, Capsules};
use crate::{CharacterId, FrameId, Pose};

impl Capsules for Characters {
    fn visit(&self, frames: &Frames, moment: Moment, corridor: &Corridor, visit: &mut dyn FnMut(Capsule)) {
        for (id, node) in self.iter().filter(|(_, node)| node.own.enabled) {
            let (rider, form) = (&node.rider, node.own.form());
            let near = frames.pose_at(rider.frame, moment).point(rider.now.position);
            let slack = rider.now.position.distance(rider.before.position)
                + rider.smoothing[0].length()
                + rider.smoothing[1].length();
            if corridor.touches(&Aabb::new(near, near).padded(form.reach() + slack)) {
                let drawn = rider.local_pose_at(moment, Place::pose);
                let shape = form.primitive(&Place::new(Pose::IDENTITY)).placed(&drawn);
                visit(Capsule { id, layers: node.own.settings.layers, frame: rider.frame, shape });
            }
        }
    }

    fn describe(&self, id: CharacterId) -> (FrameId, u64) {
        (self[id].rider.frame, self[id].own.user_id)
    }
}
