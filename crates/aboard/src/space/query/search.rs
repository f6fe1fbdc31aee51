//! Runs a query over solids and characters, each in its own frame's coordinates.

use aboard_math::Pose;
use aboard_voxel::Face;
use glam::{DVec3, IVec3};

use super::{BlockHit, Hit, Query, body_in};
use crate::space::collision::{Body, Bounds, Corridor, Geometry, Part, Primitive, Separation, SolidNode};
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

fn cast(body: &Body, position: DVec3, travel: DVec3, shape: &Primitive, target: Target) -> Option<Found> {
    let first = body.separation(position, shape);
    // Only a ray is this thin. Other shapes may leave what they start in.
    let buried = body.radius() == RAY_RADIUS && first.distance < -RAY_RADIUS - SLOP;
    let (measure, contact) = if buried { (0.0, first) } else { body.cast(position, travel, shape, first)? };
    Some(Found { measure, target, contact })
}

impl Query<'_> {
    /// `shape` is about the origin, in the world's axes.
    pub(crate) fn first_along(&self, shape: &Primitive, start: DVec3, travel: DVec3) -> Option<Hit> {
        let corridor = Corridor { start: shape.bounds().moved(start).padded(BOUNDS_MARGIN), travel };
        let mut best: Option<Found> = None;
        self.visit_solids(&corridor, |id, node, pose| {
            let (body, start, travel) = (body_in(shape, pose), pose.inverse_point(start), pose.inverse_vector(travel));
            let local = Corridor { start: body.bounds.moved(start), travel };
            node.parts_along(&local, |part| {
                let primitive = node.primitive(part);
                if local.touches(&primitive.bounds())
                    && let Some(found) = cast(&body, start, travel, &primitive, Target::Solid(id, part))
                {
                    found.keep_least(&mut best);
                }
                best.map_or(1.0, |best| best.measure)
            });
        });
        self.visit_characters(&corridor, |id, capsule, pose| {
            let (start, travel) = (pose.inverse_point(start), pose.inverse_vector(travel));
            if let Some(found) = cast(&body_in(shape, pose), start, travel, capsule, Target::Character(id)) {
                found.keep_least(&mut best);
            }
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
        });
        self.visit_characters(&corridor, |id, capsule, pose| {
            all.extend(touch(&body_in(shape, pose), pose.inverse_point(position), capsule, Target::Character(id)));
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

    /// Each with the world pose of its frame.
    fn visit_solids(&self, corridor: &Corridor, mut visit: impl FnMut(SolidId, &SolidNode, &Pose)) {
        let stage = self.scene.stage;
        self.scene.index.visit_frames(
            stage,
            self.moment,
            |bounds| corridor.touches(bounds),
            |frame| {
                let pose = stage.frames.pose_at(frame, self.moment);
                let local = Corridor {
                    start: corridor.start.placed(&pose.inverse()),
                    travel: pose.inverse_vector(corridor.travel),
                };
                let on_frame = stage.solids.of(frame).filter(|_| !self.ignores_frame(frame));
                for id in on_frame.into_iter().flat_map(|solids| solids.near(|bounds| local.touches(bounds))) {
                    let node = &stage.solids.nodes[id];
                    if node.solid.layers.meets(self.mask) && self.admits(node.object(id)) {
                        visit(id, node, &pose);
                    }
                }
            },
        );
    }

    /// Each with its capsule in its frame, and the world pose of that.
    fn visit_characters(&self, corridor: &Corridor, mut visit: impl FnMut(CharacterId, &Primitive, &Pose)) {
        let Some(characters) = self.characters.filter(|_| !self.solids_only) else { return };
        let frames = &self.scene.stage.frames;
        characters.visit(frames, self.moment, corridor, &mut |capsule| {
            if capsule.layers.meets(self.mask) && self.admits(capsule.id.into()) {
                visit(capsule.id, &capsule.shape, &frames.pose_at(capsule.frame, self.moment));
            }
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
                let (frame, user_id) = self.characters.map(|all| all.describe(id)).unwrap_or_default();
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
