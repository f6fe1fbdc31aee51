//! Solids that hang on a mover, such as a handle or legs. Each piece near it is met once by the mover's own shape
//! and once by each of these, so that they slide, stand and are pushed just as it is.

use aboard_math::Pose;
use glam::{DQuat, DVec3};

use super::Sweep;
use super::sweep::Piece;
use crate::FrameId;
use crate::space::collision::{Aabb, Body, Bounds, Primitive, SolidNode};
use crate::space::frame::Moment;
use crate::space::tolerances::BOUNDS_MARGIN;

/// A mesh or a grid with more parts than this is met as the box around it.
const MAX_PARTS: usize = 64;

#[derive(Default)]
pub(super) struct Fixtures {
    /// In the mover's own coordinates; and turned as it now is.
    shapes: Vec<Primitive>,
    bodies: Vec<Body>,
    /// How far they stand out of the mover's bounds on the low sides, which is negative, and on the high.
    overhang: (DVec3, DVec3),
}

impl Fixtures {
    #[inline]
    pub fn clear(&mut self) {
        if !self.is_empty() {
            *self = Self::default();
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// The shape that meets a piece.
    #[inline]
    pub fn or<'a>(&'a self, piece: &Piece, own: &'a Body) -> &'a Body {
        piece.fixture.map_or(own, |index| &self.bodies[index as usize])
    }

    /// All that they may touch while the mover's bounds stay in `region`.
    #[inline]
    pub fn widen(&self, region: &Aabb) -> Aabb {
        if self.is_empty() { *region } else { Aabb::new(region.mins + self.overhang.0, region.maxs + self.overhang.1) }
    }

    pub fn turn_with(&mut self, own: &Body) {
        let turn = Pose::new(DVec3::ZERO, DQuat::from_mat3(&own.axes()));
        self.bodies = self.shapes.iter().map(|shape| Body::new(shape.placed(&turn))).collect();
        let all = self.bodies.iter().fold(own.bounds, |all, body| all.union(&body.bounds));
        self.overhang = (all.mins - own.bounds.mins, all.maxs - own.bounds.maxs);
    }

    /// Adds, for each fixture, a copy of the pieces from `first` on. Its bounds are moved so that they overlap the
    /// mover's just when the piece's overlap the fixture's.
    pub fn copy_pieces(&self, pieces: &mut Vec<Piece>, first: usize, own: &Body, region: &Aabb) {
        let last = pieces.len();
        for (fixture, body) in (0..).zip(&self.bodies) {
            for index in first..last {
                let Aabb { mins, maxs } = pieces[index].bounds;
                let bounds = Aabb {
                    mins: mins + own.bounds.maxs - body.bounds.maxs,
                    maxs: maxs + own.bounds.mins - body.bounds.mins,
                };
                if pieces[index].velocity != DVec3::ZERO || bounds.overlaps(region) {
                    pieces.push(Piece { bounds, fixture: Some(fixture), ..pieces[index].clone() });
                }
            }
        }
    }
}

fn parts(node: &SolidNode) -> Vec<Primitive> {
    let (bounds, mut found) = (node.measure(), Vec::new());
    if node.solid.grid().is_some() {
        found.extend(node.slabs_in(&bounds, &mut Vec::new()));
    } else {
        let mut parts = Vec::new();
        node.parts_in(&bounds.padded(BOUNDS_MARGIN), |part| parts.push(part));
        parts.sort_unstable();
        found.extend(parts.into_iter().take(MAX_PARTS + 1).map(|part| node.primitive(part)));
    }
    if found.len() > MAX_PARTS {
        return vec![Primitive::Cuboid {
            centre: bounds.center(),
            axes: glam::DMat3::IDENTITY,
            half: bounds.half_extents(),
        }];
    }
    found
}

impl Sweep<'_> {
    /// Hangs on the mover the other solids of its `frame`, and those of the frames that are fixed to that.
    pub(super) fn hang_fixtures(&mut self, frame: FrameId) {
        let (frames, solids) = (&self.scene.stage.frames, &self.scene.stage.solids);
        if solids.members(frame).len() < 2 && frames[frame].children.iter().all(|&child| frames[child].is_simulated()) {
            return;
        }
        let fixtures = &mut self.scratch.fixtures;
        for limb in [frame].into_iter().chain(frames.limbs(frame)) {
            let (pose, mut ids) = (frames.pose_in(limb, frame, Moment::END), solids.members(limb).to_vec());
            ids.sort_unstable();
            let hung = ids.into_iter().map(|id| &solids.nodes[id]).filter(|node| node.owner.is_none());
            fixtures.shapes.extend(hung.flat_map(parts).map(|part| part.placed(&pose)));
        }
        if !fixtures.is_empty() {
            fixtures.turn_with(&self.body);
        }
    }
}
