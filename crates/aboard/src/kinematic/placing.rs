//! Finding room for a rider that the game has put somewhere, or has put something into.
//!
//! It stays on the side of every solid that its chest is on. Only one that is buried comes out through anything.

use glam::DVec3;

use super::sweep::Piece;
use super::{Form, Ride, Sweep, level};
use crate::SolidId;
use crate::space::collision::{Aabb, Body, Bounds, Primitive};
use crate::space::frame::Moment;
use crate::space::tolerances::{EPSILON, PIN, PLACING_GAP, TOUCH};

/// The share of its height at which a character's chest is, seated or crouched too.
pub(crate) const CHEST: f64 = 0.4;
/// Shares of its height that stand for the chest, where that is in a solid.
const ANCHORS: [f64; 5] = [CHEST, 0.5, 0.3, 0.7, 0.9];
/// Metres that it is moved by before it would rather crouch; that it looks in the open; and that it does if buried.
const NEAR: f64 = 0.5;
const IN_SIGHT: f64 = 8.0;
const BURIED: f64 = 64.0;

impl Ride<'_> {
    /// It takes the `crouched` form if only that fits. With no room it stays where it is, crushed.
    #[cold]
    pub(super) fn find_room(&mut self, crouched: Option<Form>) {
        self.make_room(crouched);
        if !self.rider.placed {
            return;
        }
        self.take_off();
        let (frames, position) = (&self.sweep.scene.stage.frames, &mut self.rider.now.position);
        if let Some((settled, support)) = self.sweep.snap_to_ground(*position, PLACING_GAP)
            && frames.move_together(support.frame, self.rider.frame)
            && self.may_stand
            && self.rider.velocity.dot(self.sweep.up) <= EPSILON
        {
            *position = settled;
            self.rider.ground = Some(support);
            self.rider.velocity = level(self.rider.velocity, self.sweep.up);
        }
    }

    /// Gives a capsule another form, `widened` by so many metres in radius, with its feet where they are. A wider one may step aside
    /// by what it gained. False if there is no room, and then nothing has changed.
    pub fn change_form(&mut self, old: Form, new: Form, widened: f64) -> bool {
        let place = self.rider.now;
        let mut room = Some(place.position + place.up * widened);
        if widened > 0.0 || new.half_height() > old.half_height() {
            self.sweep.set_body(new.body(&place));
            let is_near =
                |found: &DVec3| room.is_some_and(|wanted| found.distance(wanted) <= 2.0 * widened.max(0.0) + TOUCH);
            let found = room.and_then(|wanted| self.sweep.room_near(wanted)).filter(is_near);
            // Room on the far side of a wall or a roof is none.
            self.sweep.set_body(Body::ball(old.thickness().min(new.thickness()) / 2.0));
            room =
                found.filter(|&found| self.sweep.reach(place.position, found - place.position).distance(found) < TOUCH);
        }
        self.config.form = if room.is_some() { new } else { old };
        self.sweep.set_body(self.config.form.body(&place));
        room.inspect(|&room| self.rider.shift(room - place.position)).is_some()
    }

    /// False if it found no room.
    pub fn make_room(&mut self, crouched: Option<Form>) -> bool {
        self.sweep.hold_at(Moment::START);
        if self.sweep.fits(self.rider.now.position) {
            return true;
        }
        let (place, usual) = (self.rider.now, self.config.form);
        let (centre, height) = (place.position + place.up * usual.rise(), 2.0 * usual.half_height());
        let point_at = |share: f64| centre + place.up * (height * (share - 0.5));
        let (chest, rise) = (point_at(CHEST), place.up * usual.rise());
        let mut buried_in = self.sweep.solids_at(chest);
        // Reject room that is under the floor or behind a wall, even if the solid that it is in leads there.
        let is_this_side = |sweep: &mut Sweep, found: DVec3, buried_in: &[SolidId]| {
            (place.position - found).dot(place.up) < height && sweep.is_clear(chest, found + rise, buried_in)
        };
        if !buried_in.is_empty()
            && let Some(nearest) = self.sweep.room_near(place.position)
            && is_this_side(&mut self.sweep, nearest, &buried_in)
        {
            self.rider.now.position = nearest;
            return true;
        }
        let mut anchors = ANCHORS.into_iter().map(point_at);
        let anchor = match usual {
            Form::Capsule { .. } => anchors.find(|&point| self.sweep.is_open(point)),
            Form::Box { .. } => Some(centre).filter(|&point| self.sweep.is_open(point)),
        };
        if let Some(anchor) = anchor {
            let forms = || [usual].into_iter().chain(crouched.filter(|&form| form != usual));
            for (range, form) in [NEAR, IN_SIGHT].into_iter().flat_map(|range| forms().map(move |form| (range, form))) {
                self.sweep.set_body(form.body(&place));
                if let Some(position) = self.sweep.room_in_sight(place.position, anchor, place.up * form.rise(), range)
                {
                    self.rider.now.position = position;
                    self.config.form = form;
                    return true;
                }
            }
            self.sweep.set_body(usual.body(&place));
            let Some(mesh) = self.sweep.mesh_around(anchor) else { return false };
            buried_in.push(mesh);
        }
        // Where solids lie in layers, it has to come out through others too.
        let [strictly, anyhow] =
            [true, false].map(|is_strict| self.sweep.offsets(BURIED).map(move |it| (it, is_strict)));
        let found = strictly.chain(anyhow).find_map(|(offset, is_strict)| {
            let found = self.sweep.room_near(place.position + offset)?;
            (!is_strict || is_this_side(&mut self.sweep, found, &buried_in)).then_some(found)
        });
        self.rider.now.position = found.unwrap_or(place.position);
        found.is_some()
    }
}

impl Sweep<'_> {
    /// None, and then ever longer ones, upward first.
    fn offsets(&self, range: f64) -> impl Iterator<Item = DVec3> + use<> {
        let (a, b) = self.up.any_orthonormal_pair();
        let ways = [self.up, a, -a, b, -b, -self.up];
        let distances = std::iter::successors(Some(0.25), |distance| Some(distance * 1.3));
        let tries = distances.take_while(move |&far| far < range).flat_map(move |far| ways.map(|way| way * far));
        [DVec3::ZERO].into_iter().chain(tries)
    }

    /// A position where it fits, and where its centre, which is `rise` from that, can be seen from `anchor`.
    fn room_in_sight(&mut self, position: DVec3, anchor: DVec3, rise: DVec3, range: f64) -> Option<DVec3> {
        let mut starts = [position].into_iter().chain(self.offsets(range).map(|offset| anchor - rise + offset));
        starts.find_map(|start| self.room_near(start).filter(|&found| self.is_clear(anchor, found + rise, &[])))
    }

    /// The solid pieces that a point could meet between two places.
    fn pieces_along(&mut self, from: DVec3, to: DVec3) -> impl Iterator<Item = &Piece> {
        self.cover(&Aabb::new(from.min(to), from.max(to)).padded(2.0 * PIN + self.body.radius()));
        self.scratch.pieces.iter().filter(|piece| piece.solid().is_some() && piece.one_way.is_none())
    }

    fn solids_at(&mut self, point: DVec3) -> Vec<SolidId> {
        let pin = Body::ball(PIN);
        let around =
            self.pieces_along(point, point).filter(|piece| pin.separation(point, &piece.shape).distance <= 0.0);
        around.filter_map(Piece::solid).collect()
    }

    fn is_open(&mut self, point: DVec3) -> bool {
        self.solids_at(point).is_empty()
    }

    /// Whether no solid but those `passed` is between two points.
    fn is_clear(&mut self, from: DVec3, to: DVec3, passed: &[SolidId]) -> bool {
        let (pin, way) = (Body::ball(PIN), Aabb::new(from.min(to), from.max(to)).padded(PIN));
        let near = self.pieces_along(from, to).filter(|piece| piece.bounds.overlaps(&way));
        near.filter(|piece| piece.solid().is_some_and(|id| !passed.contains(&id)))
            .all(|piece| pin.cast(from, to - from, &piece.shape, pin.separation(from, &piece.shape)).is_none())
    }

    /// The mesh that a point is inside, as told by the nearest surface being the back of a triangle.
    fn mesh_around(&mut self, point: DVec3) -> Option<SolidId> {
        let (pin, reach) = (Body::ball(PIN), self.body.reach());
        let near =
            self.pieces_along(point - reach, point + reach).map(|it| (pin.separation(point, &it.shape).distance, it));
        let (_, nearest) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let Primitive::Triangle([a, b, c]) = nearest.shape else { return None };
        nearest.solid().filter(|_| (b - a).cross(c - a).dot(point - a) < 0.0)
    }
}
