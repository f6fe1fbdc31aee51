//! Other characters, as a mover meets them: by their relative motion, whichever frames they are in.
//!
//! All move at once, so each has only a guess of the others' courses. Where two meet, both work out the same speed along
//! the normal for the rest of the tick, and each takes the other to go on at that.

use glam::DVec3;

use super::cast::Impact;
use super::sweep::{Piece, Source, Window};
use super::{CharacterFilter, Member, Scratch, SlideMode, Sweep, level};
use crate::space::collision::{Aabb, Bounds, Primitive};
use crate::space::frame::Moment;
use crate::space::tolerances::SLOP;
use crate::{CharacterId, FrameId};

/// Of the characters that a mover is deep inside, it collides with no more than this. Thousands that are put on
/// one spot would otherwise each be tried against all the others.
const MAX_OVERLAPS: usize = 16;

/// A change of course that meeting the mover is taken to have given a character.
#[derive(Clone, Copy)]
pub(super) struct Deflection {
    id: CharacterId,
    /// Metres a tick in the mover's frame, from a share of the tick on.
    velocity: DVec3,
    since: f64,
}

impl Sweep<'_> {
    /// Of the characters found that the mover is deep inside, keeps the first few that follow it in id.
    #[cold]
    fn thin_out_characters(&mut self, region: &Aabb) {
        let (crowd, found) = (self.crowd, &mut self.scratch.members);
        let first = found.partition_point(|&index| Some(crowd.member(index).id) < self.filter.skip_character);
        let (centre, mut overlaps) = (region.center(), 0);
        found.rotate_left(first);
        found.retain(|&index| {
            let member = crowd.member(index);
            let is_deep =
                member.frame == self.frame && level(member.start - centre, self.up).length() < 1.5 * member.radius;
            overlaps += usize::from(is_deep);
            !is_deep || overlaps <= MAX_OVERLAPS
        });
        found.sort_unstable();
    }

    pub(super) fn collect_characters(&mut self, region: &Aabb) {
        let (frames, crowd, filter) = (&self.scene.stage.frames, self.crowd, self.filter);
        // Slow walkers are taken to stand still, and may be coming this way as fast as the mover goes.
        let near = region.padded(self.course.1.length());
        let (mut in_world, mut travel) = (near, DVec3::ZERO);
        if self.frame != FrameId::WORLD {
            let span = &frames[self.frame].span;
            in_world = near.placed(&span.to);
            travel = in_world.center() - span.from.point(near.center());
        }
        crowd.find(&in_world, travel, &mut self.scratch.members);
        if self.scratch.members.len() > 2 * MAX_OVERLAPS {
            self.thin_out_characters(region);
        }
        for place in 0..self.scratch.members.len() {
            let member = crowd.member(self.scratch.members[place]);
            let carried = filter.skip_frame.is_some_and(|skipped| frames.is_within(member.frame, skipped));
            let seen = member.layers.meets(filter.mask)
                && (member.blocks_characters || filter.characters == CharacterFilter::Everyone);
            let is_passing = member.is_walking && filter.characters == CharacterFilter::Standing;
            if !seen || carried || is_passing || Some(member.id) == filter.skip_character {
                continue;
            }
            let (start, axis, velocity) = self.course_of(member);
            let shape = Primitive::Round { start, axis, radius: member.radius };
            let bounds = shape.bounds();
            if bounds.swept(-velocity).overlaps(&near) {
                self.scratch.pieces.push(Piece {
                    bounds,
                    shape,
                    velocity,
                    bound: Piece::UNBOUNDED,
                    one_way: (filter.characters == CharacterFilter::Overlaps).then_some(DVec3::ZERO),
                    source: Source::Character(member.id),
                    frame: member.frame,
                    fixture: None,
                });
            }
        }
    }

    /// In the mover's frame: the start and the axis of a character's capsule as the window ends, and its metres a tick.
    #[inline]
    fn course_of(&self, member: &Member) -> (DVec3, DVec3, DVec3) {
        let end = if let Moment::Tick(share) = self.closing_moment() { share } else { 1.0 };
        let (mut start, mut axis, mut velocity) = (member.start_at(end), member.axis, member.stride);
        if member.frame != self.frame {
            let pose = self.scene.stage.frames.pose_in(member.frame, self.frame, self.closing_moment());
            velocity = pose.vector(velocity) + self.carried_velocity(member, start);
            start = pose.point(start);
            axis = pose.vector(axis);
        }
        for deflection in self.scratch.deflections.iter().filter(|deflection| deflection.id == member.id) {
            start += deflection.velocity * (end - deflection.since);
            velocity += deflection.velocity;
        }
        (start, axis, if matches!(self.window, Window::Moving(..)) { velocity } else { DVec3::ZERO })
    }

    /// Metres a tick in the mover's frame, of a point of a character's.
    fn carried_velocity(&self, member: &Member, point: DVec3) -> DVec3 {
        let frames = &self.scene.stage.frames;
        match self.window {
            Window::Moving(start, end) if !frames.move_together(member.frame, self.frame) => {
                let [from, to] = [start, end].map(|it| frames.pose_in(member.frame, self.frame, Moment::Tick(it)));
                (to.point(point) - from.point(point)) / (end - start)
            }
            _ => DVec3::ZERO,
        }
    }

    /// Gives a character that the mover has hit, `left` ticks before the window ends, the speed that they then share.
    /// Two in the air share their momentum. One that is held is not moved, and does not push.
    pub(super) fn deflect_character(
        &mut self,
        id: CharacterId,
        impact: &mut Impact,
        (velocity, mode): (DVec3, SlideMode),
        left: f64,
    ) {
        let (Window::Moving(_, end), Some(member)) = (self.window, self.crowd.get(id)) else { return };
        if mode.is_flying() && self.scratch.deflections.iter().any(|deflection| deflection.id == id) {
            // Deflect once only: the mover's displacement is still the one from before the first hit.
            return;
        }
        let (own, theirs) = (velocity.dot(impact.normal), impact.velocity.dot(impact.normal));
        let their_ground = || self.carried_velocity(member, member.start).dot(impact.normal);
        let shared = match (!mode.is_flying(), member.ground.is_some()) {
            (true, true) => their_ground() / 2.0,
            (true, false) => 0.0,
            (false, true) => their_ground(),
            (false, false) if member.is_firm => theirs,
            (false, false) => (own * self.mass + theirs * member.mass) / (self.mass + member.mass),
        };
        let change = impact.normal * (shared.max(own).min(theirs) - theirs);
        if change == DVec3::ZERO {
            return;
        }
        impact.velocity += change;
        self.scratch.deflections.push(Deflection { id, velocity: change, since: end - left });
        for piece in self.scratch.pieces.iter_mut().filter(|piece| piece.source == impact.source) {
            piece.shape = piece.shape.placed(&aboard_math::Pose::at(change * left));
            piece.bounds = piece.bounds.moved(change * left);
            piece.velocity += change;
            piece.bound = Piece::UNBOUNDED;
        }
    }

    /// Visits the gathered characters that are within `reach` of the body, each with its distance.
    #[inline]
    pub fn characters_near(
        &mut self,
        position: DVec3,
        reach: f64,
        mut visit: impl FnMut(&mut Scratch, CharacterId, f64),
    ) {
        for index in (0..self.scratch.pieces.len()).rev() {
            let piece = &mut self.scratch.pieces[index];
            let Source::Character(id) = piece.source else { break };
            if piece.at_least(position) > reach + SLOP {
                continue;
            }
            let distance = piece.separation(self.scratch.fixtures.or(piece, &self.body), position).distance;
            if distance < reach {
                visit(self.scratch, id, distance);
            }
        }
    }
}
