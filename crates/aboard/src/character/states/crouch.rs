//! Changing the capsule: crouching shortens it from the top, and a move may resize it. It grows only where there is room.

use super::{Controller, Mode};
use crate::character::CapsuleSize;
use crate::space::frame::Moment;

impl Controller<'_> {
    #[inline]
    pub(super) fn crouch(&mut self) {
        // In water and in space the button means down.
        let wanted = self.own.controls.input.crouch
            && !matches!(self.own.mode, Mode::Swim | Mode::Float | Mode::Climb(_) | Mode::Mantle(_));
        if wanted != self.own.crouched {
            self.change_height(wanted);
        }
    }

    /// Goes back to the usual size, if no move is under way to keep another.
    pub(super) fn restore_capsule(&mut self) {
        if self.own.active_move().is_none() {
            self.resize(None, Moment::START);
        }
    }

    /// Takes a size, or with none the usual one, and keeps its feet where they are. False if there is no room.
    pub fn resize(&mut self, size: Option<CapsuleSize>, moment: Moment) -> bool {
        let (old_size, old_form) = (self.own.size(), self.own.form());
        let Some(extras) = self.own.extras.as_mut().filter(|extras| extras.capsule != size) else { return true };
        let previous = std::mem::replace(&mut extras.capsule, size);
        let (form, widened) = (self.own.form(), self.own.size().radius - old_size.radius);
        self.ride.sweep.hold_at(moment);
        let has_room = self.ride.change_form(old_form, form, widened);
        if let Some(extras) = self.own.extras.as_mut().filter(|_| !has_room) {
            extras.capsule = previous;
        }
        has_room
    }

    fn change_height(&mut self, crouched: bool) {
        let (form, place, sweep) = (self.own.form_when(crouched), self.ride.rider.now, &mut self.ride.sweep);
        sweep.set_body(form.body(&place));
        sweep.hold_at(Moment::START);
        if crouched || sweep.fits(place.position) {
            (self.own.crouched, self.ride.config.form) = (crouched, form);
        } else {
            sweep.set_body(self.own.form().body(&place));
        }
    }
}
