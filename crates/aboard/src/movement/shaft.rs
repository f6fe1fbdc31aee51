//! Falling through a tight place in a frame that turns.

use super::Ride;
use super::slide::Slide;
use super::sweep::Piece;
use crate::collision::SLOP;
use crate::frame::Moment;

impl Ride<'_> {
    /// One rigid frame crushes nobody, though its walls seem to close in when they are swept in straight lines. Left
    /// behind as crushed, the rider would pass through them; it goes along with them instead.
    #[cold]
    pub(super) fn go_with_walls(&mut self, slide: &mut Slide) {
        let (frames, own, start) = (&self.sweep.scene.stage.frames, self.rider.frame, self.rider.now.position);
        // Loose crates are kept in by the same walls.
        let is_wall = |piece: &&Piece| piece.solid().is_some() && !frames[piece.frame].is_crate();
        let solids = self.sweep.scratch.pieces.iter().filter(is_wall);
        // Which parts of its own frame are gathered beyond those that it touches depends on a cache.
        let body = |piece: &Piece| self.sweep.scratch.fixtures.or(piece, &self.sweep.body);
        let touches = |piece: &Piece| body(piece).separation(slide.position, &piece.shape).distance < SLOP;
        let mut near = solids.filter(|piece| piece.frame != own || touches(piece)).map(|piece| piece.frame);
        let Some(frame) = near.next() else { return };
        if frames.move_together(frame, own) || !near.all(|other| frames.move_together(other, frame)) {
            return;
        }
        let in_frame = frames.pose_in(own, frame, Moment::START).point(start);
        let carried = frames.pose_in(frame, own, Moment::END).point(in_frame);
        let room = self.sweep.room_near(carried);
        (slide.position, slide.kept) = (room.unwrap_or(carried), carried - start);
        (slide.crush, slide.landing, slide.steep) = (slide.crush.filter(|_| room.is_none()), None, None);
        self.caught_by = Some(frame);
    }
}
