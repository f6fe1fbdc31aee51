//! Runs a query over solids and characters, each in its own frame's coordinates.

use std::cell::Cell;

use aboard_math::Pose;
use aboard_voxel::Face;
use glam::{DQuat, DVec3, IVec3};

use super::{BlockHit, Hit, Query, body_in};
use crate::space::collision::{Body, Bounds, Corridor, Geometry, Part, Primitive, Separation, SolidNode, Touch};
use crate::space::tolerances::{BOUNDS_MARGIN, RAY_RADIUS, SLOP};
use crate::{CharacterId, FrameId, Object, SolidId};

/// A contact in the coordinates of its frame, before it is dressed as a [`Hit`].
#[derive(Clone, Copy)]
struct Found {
    /// A fraction of the travel, or a depth.
    measure: f64,
    target: Target,
    contact: Separation,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Solid(SolidId, Part),
    Character(CharacterId),
}

impl Found {
    /// Ties go by id, since trees are walked in no promised order.
    fn keep_least(self, best: &mut Option<Self>) {
        if best.is_none_or(|best| (self.measure, self.target) < (best.measure, best.target)) {
            *best = Some(self);
        }
    }
}

/// Nothing is in the way before the fraction `clear`.
fn cast(body: &Body, position: DVec3, travel: DVec3, clear: f64, shape: &Primitive, target: Target) -> Option<Found> {
    let first = body.separation(position + travel * clear, shape);
    // Only a ray is this thin. Other shapes may leave what they start in.
    if body.radius() == RAY_RADIUS && first.distance < -RAY_RADIUS - SLOP {
        return Some(Found { measure: clear, target, contact: first });
    }
    let Touch { fraction, contact, .. } = body.cast_between((clear, 1.0), position, travel, shape, first)?;
    Some(Found { measure: fraction, target, contact })
}

impl Query<'_> {
    /// `shape` is about the origin, in the world's axes.
    pub(crate) fn first_along(&self, shape: &Primitive, start: DVec3, travel: DVec3) -> Option<Hit> {
        let corridor = Corridor { start: shape.bounds().moved(start).padded(BOUNDS_MARGIN), travel };
        let mut best: Option<Found> = None;
        let nearest = |best: &Option<Found>| best.map_or(1.0, |best| best.measure);
        let own_body = Body::new(shape.clone());
        let turned = |pose: &Pose| (pose.rotation != DQuat::IDENTITY).then(|| body_in(shape, pose));
        self.visit_solids(&corridor, |id, node, pose| {
            let (turned, start, travel) = (turned(pose), pose.inverse_point(start), pose.inverse_vector(travel));
            let body = turned.as_ref().unwrap_or(&own_body);
            let local = Corridor { start: body.bounds.moved(start), travel };
            let slabs = local.slabs();
            node.parts_along(&local, |part| {
                let primitive = node.primitive(part);
                if let Some((enter, _)) =
                    slabs.crossing(&primitive.bounds()).filter(|&(enter, _)| enter <= nearest(&best))
                    && let Some(found) = cast(body, start, travel, enter, &primitive, Target::Solid(id, part))
                {
                    found.keep_least(&mut best);
                }
                nearest(&best)
            });
            nearest(&best)
        });
        let cut = nearest(&best);
        self.visit_characters(&Corridor { travel: travel * cut, ..corridor }, |id, capsule, pose| {
            let (turned, start, travel) = (turned(pose), pose.inverse_point(start), pose.inverse_vector(travel));
            if let Some(found) =
                cast(turned.as_ref().unwrap_or(&own_body), start, travel, 0.0, capsule, Target::Character(id))
            {
                found.keep_least(&mut best);
            }
            if cut > 0.0 { nearest(&best) / cut } else { 1.0 }
        });
        best.map(|found| self.dress(Found { measure: found.measure * travel.length(), ..found }))
    }

    pub(super) fn all_at(&self, shape: &Primitive, position: DVec3) -> Vec<Hit> {
        let corridor = Corridor { start: shape.bounds().moved(position), travel: DVec3::ZERO };
        let touch = |body: &Body, position: DVec3, other: &Primitive, target: Target| {
            let contact = body.separation(position, other);
            (contact.distance < -2.0 * SLOP).then_some(Found { measure: contact.distance, target, contact })
        };
        let mut all = Vec::new();
        self.visit_solids(&corridor, |id, node, pose| {
            let (body, position, mut deepest) = (body_in(shape, pose), pose.inverse_point(position), None);
            node.parts_in(&body.bounds.moved(position), |part| {
                if let Some(found) = touch(&body, position, &node.primitive(part), Target::Solid(id, part)) {
                    found.keep_least(&mut deepest);
                }
            });
            all.extend(deepest);
            1.0
        });
        self.visit_characters(&corridor, |id, capsule, pose| {
            all.extend(touch(&body_in(shape, pose), pose.inverse_point(position), capsule, Target::Character(id)));
            1.0
        });
        let mut hits: Vec<Hit> = all.into_iter().map(|found| self.dress(found)).collect();
        hits.sort_by_key(|hit| hit.object);
        hits
    }

    fn admits(&self, object: Object) -> bool {
        let loose = matches!(object, Object::Crate(_) | Object::Character(_));
        let left_out = self.solids_only && loose || self.ignored.contains(&object);
        !left_out && self.tests.iter().all(|keep| keep(object))
    }

    fn ignores_frame(&self, frame: FrameId) -> bool {
        let frames = &self.scene.stage.frames;
        if let Some(character) = frames.character_carrying(frame) {
            return !self.meets_attachments
                || self.ignored.contains(&character.into())
                || self.ignores_attachment(frame);
        }
        self.ignored
            .iter()
            .any(|&it| matches!(it, Object::Frame(ignored) if frames.lineage(frame).any(|id| id == ignored)))
    }

    /// Ignoring a ship does not ignore its crew, nor what hangs from them.
    fn ignores_attachment(&self, frame: FrameId) -> bool {
        let frames = &self.scene.stage.frames;
        let deck = frames.rideable(frame);
        frames.lineage(frame).take_while(|&id| id != deck).any(|id| self.ignored.contains(&id.into()))
    }

    /// Each with the world pose of its frame. `visit` answers with the fraction of the nearest hit so far.
    fn visit_solids(&self, corridor: &Corridor, mut visit: impl FnMut(SolidId, &SolidNode, &Pose) -> f64) {
        let (stage, slabs, nearest) = (self.scene.stage, corridor.slabs(), Cell::new(1.0));
        self.scene.index.visit_frames(
            stage,
            self.moment,
            |bounds| slabs.touches_within(nearest.get(), bounds),
            |frame| {
                let pose = stage.frames.pose_at(frame, self.moment);
                let local = if frame == FrameId::WORLD { *corridor } else { corridor.seen_from(&pose) };
                let Some(on_frame) = stage.solids.of(frame).filter(|_| !self.ignores_frame(frame)) else { return };
                on_frame.visit_along(&local.slabs(), nearest.get(), |id| {
                    let node = &stage.solids.nodes[id];
                    if node.solid.layers.meets(self.mask) && self.admits(node.object(id)) {
                        nearest.set(visit(id, node, &pose));
                    }
                    nearest.get()
                });
            },
        );
    }

    /// Each with its capsule in its frame, and the world pose of that.
    fn visit_characters(&self, corridor: &Corridor, mut visit: impl FnMut(CharacterId, &Primitive, &Pose) -> f64) {
        let Some(characters) = self.characters.filter(|_| !self.solids_only) else { return };
        let frames = &self.scene.stage.frames;
        let mut nearest = 1.0;
        characters.visit(frames, self.moment, corridor, &mut |capsule| {
            if capsule.layers.meets(self.mask) && self.admits(capsule.id.into()) {
                nearest = visit(capsule.id, &capsule.shape, &frames.pose_at(capsule.frame, self.moment));
            }
            nearest
        });
    }

    fn dress(&self, Found { measure, target, contact }: Found) -> Hit {
        let stage = self.scene.stage;
        let (object, user_id, tag, frame, block) = match target {
            Target::Solid(id, part) => {
                let node = &stage.solids.nodes[id];
                let block = block_hit(node, part, contact.normal);
                (node.object(id), node.solid.placement.user_id, node.solid.tag.clone(), node.frame(), block)
            }
            Target::Character(id) => {
                let (frame, user_id) = self.characters.map(|all| all.source.describe(id)).unwrap_or_default();
                (id.into(), user_id, None, frame, None)
            }
        };
        let (pose, Separation { point, normal, .. }) = (stage.frames.pose_at(frame, self.moment), contact);
        let (local_point, local_normal) = (point, normal);
        let (point, normal) = (pose.point(point), pose.vector(normal));
        Hit { object, user_id, tag, frame, distance: measure, point, normal, local_point, local_normal, block }
    }
}

/// The exposed face that the normal leans most toward.
fn block_hit(node: &SolidNode, part: Part, normal: DVec3) -> Option<BlockHit> {
    let (Geometry::Cells { to_own, .. }, Some(grid)) = (&node.geometry, node.solid.grid()) else { return None };
    let (cell, normal) = (IVec3::from(part), to_own.transform_vector3(normal));
    let rank = |face: Face| {
        let lean = face.normal().as_dvec3().dot(normal);
        (lean > 0.0 && !grid.is_solid(cell + face.normal()), lean)
    };
    let face = Face::ALL.into_iter().reduce(|best, face| if rank(face) > rank(best) { face } else { best })?;
    Some(BlockHit { cell, face })
}
