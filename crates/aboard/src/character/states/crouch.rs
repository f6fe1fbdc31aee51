//! Crouching shortens the capsule from the top. It stands up only where there is room.

use super::{Controller, Mode};
use crate::space::frame::Moment;

impl Controller<'_> {
    #[inline]
    pub(super) fn crouch(&mut self) {
        // In water and in space the button means down.
        let wanted =
            self.own.controls.input.crouch && !matches!(self.own.mode, Mode::Swim | Mode::Float | Mode::Climb(_));
        if wanted != self.own.crouched {
            self.change_height(wanted);
        }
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
