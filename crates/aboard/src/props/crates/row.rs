//! A crate that a frame presses against another passes the push on, so a row is swept along rather than crushed.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::kinematic::{Contacts, Ride, level};
use crate::props::Props;
use crate::space::frame::Moment;
use crate::space::tolerances::NEGLIGIBLE;
use crate::{CrateId, Event, Object};

/// A crate that meets others at an angle needs a few shoves to make its room.
const ROUNDS: usize = 4;

impl Props<'_> {
    /// Takes back each crush among the events from `first` on that moving other crates can undo.
    pub(super) fn relieve_crushed_crates(&mut self, first: usize) {
        for index in (first..self.events.len()).rev() {
            if let Event::Crushed { who: Object::Crate(id), .. } = self.events[index]
                && (0..ROUNDS).any(|_| self.relieve(id))
            {
                self.crates[id].rider.crushed = false;
                self.events.remove(index);
            }
        }
    }

    /// True if it is now clear.
    fn relieve(&mut self, id: CrateId) -> bool {
        let way_out = |ride: &mut Ride| ride.sweep.way_out(ride.rider.now.position);
        let Some(way) = self.with_crate(id, way_out) else { return true };
        self.shove_row(id, way);
        self.with_crate(id, way_out).is_none()
    }

    /// Shoves each crate on into the next, and then from the far end back into the room that made. `by` is in the frame
    /// of the first.
    fn shove_row(&mut self, mut id: CrateId, mut by: DVec3) {
        let (mut waiting, mut seen) = (Vec::new(), BTreeSet::from([id]));
        loop {
            let (left, contacts) = self.shove_crate(id, by);
            let next = contacts.iter().find_map(|contact| match contact.object {
                Object::Crate(next) if self.steps_crate(next) && contact.normal.dot(left) < -NEGLIGIBLE => {
                    Some((next, contact.normal))
                }
                _ => None,
            });
            let Some((next, normal)) = next.filter(|&(next, _)| seen.insert(next)) else { break };
            let [from, to] = [id, next].map(|id| self.crates[id].rider.frame);
            waiting.push((id, left));
            by = self.scene.stage.frames.pose_in(from, to, Moment::END).vector(normal * normal.dot(left));
            id = next;
        }
        for (id, left) in waiting.into_iter().rev() {
            self.shove_crate(id, left);
        }
    }

    /// Returns what was left of the move, and what stopped it.
    fn shove_crate(&mut self, id: CrateId, by: DVec3) -> (DVec3, Contacts) {
        let outcome = self.with_crate(id, |ride| {
            let (start, by) = (ride.rider.now.position, level(by, ride.sweep.up));
            let contacts = ride.shove(by);
            (level(start + by - ride.rider.now.position, ride.sweep.up), contacts)
        });
        self.place_crate(id);
        outcome
    }
}
