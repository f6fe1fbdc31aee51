//! Characters as rays, sweeps and overlaps meet them.

use super::Characters;
use crate::kinematic::Place;
use crate::space::collision::{Aabb, Bounds};
use crate::space::edits::Edits;
use crate::space::frame::Moment;
use crate::space::query::{Capsule, CapsuleSource};
use crate::{CharacterId, FrameId, Pose};

impl CapsuleSource for Characters {
    fn slots(&self) -> u32 {
        self.slot_count() as u32
    }

    fn edited_slots(&self) -> &Edits {
        self.edits()
    }

    fn whereabouts(&self, slot: u32) -> Option<(FrameId, Aabb)> {
        let (_, node) = self.at_index(slot).filter(|(_, node)| node.own.enabled)?;
        let (rider, form) = (&node.rider, node.own.form());
        let (now, before, length) = (&rider.now, &rider.before, 2.0 * form.rise());
        let slack = rider.smoothing[0].abs().max(rider.smoothing[1].abs()).element_sum()
            + length * (now.up - before.up).abs().element_sum();
        let way = Aabb::new(now.position.min(before.position), now.position.max(before.position));
        Some((rider.frame, way.swept(now.up * length).padded(form.thickness() + slack)))
    }

    fn capsule(&self, slot: u32, moment: Moment) -> Option<Capsule> {
        let (id, node) = self.at_index(slot)?;
        let drawn = node.rider.local_pose_at(moment, Place::pose);
        let shape = node.own.form().primitive(&Place::new(Pose::IDENTITY)).placed(&drawn);
        Some(Capsule { id, layers: node.own.settings.layers, frame: node.rider.frame, shape })
    }

    fn describe(&self, id: CharacterId) -> (FrameId, u64) {
        (self[id].rider.frame, self[id].own.user_id)
    }
}
