//! Which frame a crushed rider stays with. One of the two crushers must pass through it, and that should be the piston
//! and not the room's wall. So it stays with the frame whose solids enclose it on the most sides.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::slide::Slide;
use super::{Ride, SlideMode, Sweep};
use crate::space::collision::{Body, Bounds, Corridor};
use crate::space::frame::Moment;
use crate::space::tolerances::{CRUSH_DEPTH, PIN};
use crate::{FrameId, SolidId};

/// Metres within which a frame's solids count as being around a rider.
const RANGE: f64 = 100.0;

impl Ride<'_> {
    /// Takes the tick again in the frame of the room, if the `failed` move met a crush and it was in another. That also
    /// brings it through a shaft that turns, whose walls only seem to close when they are swept in straight lines.
    #[cold]
    pub(super) fn stay_in_room(&mut self, failed: &Slide) -> bool {
        let (frames, own, start) = (&self.sweep.scene.stage.frames, self.rider.frame, self.rider.now.position);
        let room = self.sweep.room_around(start, &failed.crushers);
        if frames.move_together(room, own) {
            return false;
        }
        let was_grounded = self.rider.ground.take().is_some();
        self.enter(room);
        if was_grounded {
            self.rider.velocity = DVec3::ZERO;
            self.rider.drift = DVec3::ZERO;
        }
        let aim = self.rider.velocity * self.dt;
        let mut slide = Slide::new(frames.pose_in(own, room, Moment::START).point(start), aim, aim, SlideMode::Free);
        self.sweep.advance(&mut slide, self.rider.crushed);
        self.accept(&mut slide, aim);
        self.caught_by = Some(room);
        true
    }
}

impl Sweep<'_> {
    /// Of its own frame, the `crushers`, what carries them and all else that is near: the one with solids on most of a
    /// mover's six sides as the tick starts. Of equals, the one nearer to the world.
    fn room_around(&mut self, position: DVec3, crushers: &[FrameId]) -> FrameId {
        let frames = &self.scene.stage.frames;
        let mut candidates = ArrayVec::<(FrameId, u32), 16>::new();
        // Two machines may close on it far from the walls of the room that carries both.
        let carriers = crushers
            .iter()
            .flat_map(|&crusher| frames.lineage(crusher))
            .filter(|&it| !frames.is_within(self.frame, it));
        let near = crushers.iter().copied().chain(self.scratch.neighbouring_frames());
        for frame in [self.frame].into_iter().chain(near).chain(carriers) {
            let is_known = candidates.iter().any(|&(known, _)| frames.move_together(known, frame));
            if !is_known && (frame == self.frame || !frames[frame].is_loose()) {
                candidates.try_push((frame, 0)).ok();
            }
        }
        if candidates.len() == 1 {
            return self.frame;
        }
        let passing = self.solids_passing(position);
        let (centre, (a, b)) = (position + self.body.bounds.center(), self.up.any_orthonormal_pair());
        for way in [self.up, -self.up, a, -a, b, -b] {
            for (frame, sides) in &mut candidates {
                *sides += u32::from(self.has_solid_along(*frame, (centre, way * RANGE), &passing));
            }
        }
        let depth = |frame: FrameId| frames.lineage(frames[frame].anchor).count();
        let best = candidates.iter().min_by_key(|&&(frame, sides)| (std::cmp::Reverse(sides.max(1)), depth(frame)));
        best.map_or(self.frame, |&(frame, _)| frame)
    }

    /// The solids that are well inside a mover as the tick starts. They are on all its sides, but are no walls.
    fn solids_passing(&mut self, position: DVec3) -> ArrayVec<SolidId, 8> {
        self.hold_at(Moment::START);
        self.cover(&self.body.bounds.moved(position));
        let mut passing = ArrayVec::new();
        for piece in &self.scratch.pieces {
            let Some(id) = piece.solid().filter(|id| !passing.contains(id)) else { continue };
            if self.body.is_within(-CRUSH_DEPTH, position, &piece.shape) {
                passing.try_push(id).ok();
            }
        }
        self.hold_at(Moment::END);
        passing
    }

    /// Whether a ray of the mover's frame meets a solid that moves with `group`, and is none of those `skipped`.
    fn has_solid_along(&self, group: FrameId, (start, travel): (DVec3, DVec3), skipped: &[SolidId]) -> bool {
        let (stage, pin, mut met) = (self.scene.stage, Body::ball(PIN), false);
        let along = |pose: aboard_math::Pose| Corridor {
            start: pin.bounds.moved(pose.point(start)),
            travel: pose.vector(travel),
        };
        let in_world = along(stage.frames[self.frame].span.from);
        self.scene.index.visit_frames(
            stage,
            Moment::START,
            |bounds| in_world.touches(bounds),
            |frame| {
                let is_wall = stage.frames.move_together(frame, group) && !stage.frames[frame].is_loose();
                let Some(solids) = stage.solids.of(frame).filter(|_| is_wall && !met) else { return };
                let ray = along(stage.frames.pose_in(self.frame, frame, Moment::START));
                for id in solids.near(|bounds| ray.touches(bounds)).filter(|id| !skipped.contains(id)) {
                    let node = &stage.solids.nodes[id];
                    if met || !node.solid.blocking_layers().meets(self.filter.mask) {
                        continue;
                    }
                    node.parts_along(&ray, |part| {
                        let (shape, from) = (node.primitive(part), ray.start.center());
                        met |= pin.cast(from, ray.travel, &shape, pin.separation(from, &shape)).is_some();
                        if met { 0.0 } else { 1.0 }
                    });
                }
            },
        );
        met
    }
}
