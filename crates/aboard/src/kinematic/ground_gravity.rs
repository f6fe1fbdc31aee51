//! Gravity that belongs to a ground, and takes hold of whoever touches it.

use super::Ride;
use crate::Object;
use crate::space::frame::Moment;
use crate::space::tolerances::{PARALLEL_COS, PLACING_GAP};

impl Ride<'_> {
    /// A rider that is put down on such a ground has its gravity from the start, before any other can pull it off.
    #[cold]
    pub(super) fn start_with_ground_gravity(&mut self) {
        let scene = self.sweep.scene;
        if !scene.index.has_ground_gravity() {
            return;
        }
        self.sweep.hold_at(Moment::START);
        let below = self.sweep.cast(self.rider.now.position, self.rider.now.up * -PLACING_GAP, 1.0);
        if let Some(field) = below.and_then(|ground| scene.index.ground_gravity(ground.frame)) {
            self.rider.held_field = Some(field);
            self.field = Self::gravity_on(&scene, self.rider, &self.config, Moment::START);
            self.sweep.up = self.field.up().unwrap_or(self.rider.now.up);
        }
    }

    /// While it turns it brushes the ground that it is leaving, so only an upright rider takes a new gravity.
    #[inline]
    pub(super) fn take_ground_gravity(&mut self) {
        let scene = self.sweep.scene;
        if scene.index.has_ground_gravity() && self.rider.now.up.dot(self.sweep.up) > PARALLEL_COS {
            let walls = self.rider.contacts.iter().filter(|contact| !matches!(contact.object, Object::Character(_)));
            let touched = walls.map(|contact| contact.frame).chain(self.rider.ground.map(|ground| ground.frame));
            let held = self.rider.held_field;
            let found =
                touched.filter_map(|frame| scene.index.ground_gravity(frame)).find(|&field| Some(field) != held);
            self.rider.held_field = found.or(held);
        }
    }
}
