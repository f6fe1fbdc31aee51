//! Collects the pieces near a mover: from its own frame, from other frames with their relative motion, and from the
//! crowd.

use std::ops::ControlFlow;

use glam::DVec3;

use super::ride::DECK_RATIO;
use super::sweep::{Neighbour, Piece, Source, Window};
use super::{CharacterFilter, Scratch, Sweep};
use crate::space::collision::{Aabb, Bounds, Primitive, RoundedBox, SolidNode, swept_bounds};
use crate::space::frame::{DynamicState, Moment, Trajectory};
use crate::space::tolerances::{CHORD_ERROR, GATHER_MARGIN, SWING_ERROR};
use crate::{FrameId, SolidId};

/// Metres of motion in one division of the tick, which keeps a fast mover's region small.
const STRIDE: f64 = 4.0;
const MAX_DIVISIONS: f64 = 32.0;
/// Among more pieces than this most are small, and far from touching.
const MANY_PIECES: usize = 24;

/// How much of another frame's motion a mover is pushed by.
#[derive(Clone, Copy, PartialEq)]
enum Encounter {
    Swept,
    /// Not its turn, which would fling the mover like a catapult.
    Shifted,
    /// None: it is met where the tick leaves it.
    AtEnd,
}

impl Sweep<'_> {
    /// Makes sure that the pieces have all that the body can touch while its bounds are within `needed`.
    #[inline]
    pub(super) fn cover(&mut self, needed: &Aabb) {
        if !self.region.encloses(needed) {
            self.gather(needed);
        }
    }

    #[inline(never)]
    fn gather(&mut self, needed: &Aabb) {
        let mut region = needed.padded(GATHER_MARGIN);
        // One that has left what it gathered is trying a step or a ledge, and will go on to look all round.
        let both = region.union(&self.region).padded(self.body.radius().min(self.footing.step_height) / 2.0);
        if self.region.overlaps(needed) && both.extents().max_element() < 3.0 * self.body.bounds.extents().max_element()
        {
            region = both;
        }
        self.survey(&region);
        self.collect(region);
    }

    /// Lists the other frames near `region`, and says how many divisions the window needs.
    pub(super) fn survey(&mut self, region: &Aabb) -> u32 {
        self.scratch.neighbours.clear();
        let region = &self.scratch.fixtures.widen(region);
        let (scene, own) = (self.scene, self.frame);
        let stride = self.course.1.length() / STRIDE;
        let mut divisions = if stride > 1.0 { stride.ceil() } else { 1.0 };
        let vacant = || scene.summary(own).is_some_and(|summary| summary.vacant.encloses(region));
        if scene.index.has_solids_only_on(own) || vacant() {
            return divisions.min(MAX_DIVISIONS) as u32;
        }
        let (frames, moment) = (&scene.stage.frames, self.closing_moment());
        let swept = match moment {
            Moment::Now => region.placed(&frames[own].pose),
            Moment::Tick(_) => swept_bounds(&frames[own], region),
        };
        scene.index.visit_frames(
            scene.stage,
            moment,
            |bounds| bounds.overlaps(&swept),
            |frame| {
                if frame != own && !self.leaves_out(frame) {
                    divisions = divisions.max(self.meet(frame, region));
                }
            },
        );
        self.scratch.neighbours.sort_unstable_by_key(|neighbour| neighbour.frame);
        divisions.min(MAX_DIVISIONS) as u32
    }

    #[inline]
    fn leaves_out(&self, frame: FrameId) -> bool {
        let frames = &self.scene.stage.frames;
        self.filter.skip_frame.is_some_and(|skipped| frames.is_within(frame, skipped))
            || (self.skips_loose && frames[frame].is_loose())
            || frames.is_suspended(frame)
            || frames.is_in_hand(frame)
            || frames
                .character_carrying(frame)
                .is_some_and(|id| !self.filter.meets_attachments || Some(id) == self.filter.skip_character)
    }

    /// How much of a frame's motion to sweep against. The bodies' solver has already stopped a lighter body against the
    /// mover, and a body that bounced did not move in a straight line between its poses.
    fn encounter(&self, frame: FrameId) -> Encounter {
        let frames = &self.scene.stage.frames;
        let base = frames.lineage(frame).find(|&id| frames[id].is_simulated());
        let Some(body) = base.filter(|&id| frames[id].is_dynamic() && !frames.is_within(self.frame, id)) else {
            return if frames[frame].is_tipping(self.scene.stage.tick_rate) {
                Encounter::Shifted
            } else {
                Encounter::Swept
            };
        };
        let DynamicState { mass, trajectory, .. } = frames[body].dynamic;
        match trajectory {
            _ if mass < self.braced_mass => Encounter::AtEnd,
            Trajectory::Erratic if mass < self.braced_mass * DECK_RATIO => Encounter::AtEnd,
            Trajectory::Shoving if mass < self.braced_mass * DECK_RATIO => Encounter::Shifted,
            _ => Encounter::Swept,
        }
    }

    pub(super) fn closing_moment(&self) -> Moment {
        match self.window {
            Window::Still(moment) => moment,
            Window::Moving(_, end) => Moment::Tick(end),
        }
    }

    fn meet(&mut self, frame: FrameId, region: &Aabb) -> f64 {
        let (frames, solids) = (&self.scene.stage.frames, &self.scene.stage.solids);
        let mut pose = frames.pose_in(frame, self.frame, self.closing_moment());
        let (mut reach, mut velocity, mut divisions) = (*region, DVec3::ZERO, 1.0);
        let mut retreat = DVec3::ZERO;
        if let Window::Moving(start, end) = self.window
            && !frames.move_together(frame, self.frame)
        {
            let mut before = frames.pose_in(frame, self.frame, Moment::Tick(start));
            let encounter = self.encounter(frame);
            if encounter == Encounter::Shifted {
                before.rotation = pose.rotation;
            }
            let (origin, own_travel) = (self.course.0, self.course.1.length() * (end - start));
            let shift = pose.point(before.inverse_point(origin)) - origin;
            let turn = 2.0 * (pose.rotation * before.rotation.conjugate()).xyz().length();
            let bow = turn * (shift.length() + own_travel) / 4.0;
            let swing = turn * self.body.reach();
            if encounter == Encounter::AtEnd {
                retreat = shift / (end - start);
                pose = frames.pose_in(frame, self.frame, Moment::END);
            } else {
                (reach, velocity) = (region.swept(shift).padded(bow), shift / (end - start));
                divisions = (bow / CHORD_ERROR).sqrt().max(swing / SWING_ERROR).max(shift.length() / STRIDE).ceil();
            }
        }
        let reach = reach.placed(&pose.inverse());
        let blocks = |id: SolidId| solids.nodes[id].solid.blocking_layers().meets(self.filter.mask);
        if !solids.of(frame).is_some_and(|solids| solids.near(|bounds| bounds.overlaps(&reach)).any(blocks)) {
            return 1.0;
        }
        self.scratch.neighbours.push(Neighbour { frame, pose, velocity, retreat, reach });
        divisions
    }

    /// Whether a frame that moves against the mover's has solids near it.
    pub fn is_approached(&mut self, position: DVec3) -> bool {
        if self.scene.index.has_solids_only_on(self.frame) {
            return false;
        }
        (self.window, self.course) = (Window::Moving(0.0, 1.0), (position, DVec3::ZERO));
        self.survey(&self.body.bounds.moved(position).padded(GATHER_MARGIN));
        self.hold_at(Moment::END);
        self.scratch.neighbours.iter().any(|other| !self.scene.stage.frames.move_together(other.frame, self.frame))
    }

    /// Makes the pieces those of `region` and of the neighbours last surveyed.
    pub(super) fn collect(&mut self, region: Aabb) {
        self.region = region;
        let region = self.scratch.fixtures.widen(&region);
        let (solids, mask, scratch) = (&*self.scene.stage.solids, self.filter.mask, &mut *self.scratch);
        scratch.pieces.clear();
        let rounded =
            RoundedBox { bounds: region, radius: if scratch.fixtures.is_empty() { self.body.radius() } else { 0.0 } };
        self.nearby.prepare(solids, self.frame, &rounded, (self.course.1, self.up), &mut scratch.parts);
        _ = self.nearby.visit(
            solids,
            (&rounded, mask),
            &mut scratch.slabs,
            #[inline(always)]
            |id, is_one_way, shape| {
                // The cache holds a superset that depends on history, so filter by the exact bounds.
                let bounds = shape.bounds();
                if rounded.touches(&bounds) {
                    let one_way = is_one_way.then(|| solids.nodes[id].pose.vector(DVec3::Y));
                    // Written in place, since a push would copy it.
                    scratch.pieces.extend(std::iter::once_with(|| Piece {
                        shape: shape.clone(),
                        bounds,
                        velocity: DVec3::ZERO,
                        bound: Piece::UNBOUNDED,
                        one_way,
                        source: Source::Solid(id),
                        frame: self.frame,
                        fixture: None,
                    }));
                }
                ControlFlow::Continue(())
            },
        );
        for neighbour in &scratch.neighbours {
            scratch.parts.clear();
            let near =
                solids.of(neighbour.frame).into_iter().flat_map(|on| on.near(|it| it.overlaps(&neighbour.reach)));
            for id in near.filter(|&id| solids.nodes[id].solid.blocking_layers().meets(mask)) {
                solids.nodes[id].parts_in(&neighbour.reach, |part| scratch.parts.push((id, part)));
            }
            scratch.parts.sort_unstable();
            let parts = scratch.parts.iter().map(|&(id, part)| (id, &solids.nodes[id], part));
            scratch.pieces.extend(parts.map(|(id, node, part)| piece(id, node, &node.primitive(part), neighbour)));
        }
        if let Some(segment) =
            self.body.segment().filter(|_| scratch.pieces.len() > MANY_PIECES && scratch.fixtures.is_empty())
        {
            let position = region.center() - self.body.bounds.center();
            scratch.pieces.iter_mut().for_each(|piece| piece.guess_bound(position, segment, self.body.radius()));
        }
        self.copy_for_fixtures(0);
        if self.sees_characters() {
            let first = self.scratch.pieces.len();
            self.collect_characters(&region);
            self.copy_for_fixtures(first);
        }
    }

    #[inline]
    pub(super) fn sees_characters(&self) -> bool {
        self.filter.characters != CharacterFilter::Nobody && !self.crowd.is_empty()
    }

    #[inline]
    fn copy_for_fixtures(&mut self, first: usize) {
        let Scratch { fixtures, pieces, .. } = &mut *self.scratch;
        if !fixtures.is_empty() {
            fixtures.copy_pieces(pieces, first, &self.body, &self.region);
        }
    }
}

#[inline(always)]
fn piece(id: SolidId, node: &SolidNode, shape: &Primitive, neighbour: &Neighbour) -> Piece {
    let shape = shape.placed(&neighbour.pose);
    Piece {
        bounds: shape.bounds(),
        shape,
        velocity: neighbour.velocity,
        bound: Piece::UNBOUNDED,
        one_way: node.solid.one_way.then(|| neighbour.pose.vector(node.pose.vector(DVec3::Y))),
        source: Source::Solid(id),
        frame: node.frame(),
        fixture: None,
    }
}
