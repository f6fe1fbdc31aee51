//! A crate lies flat on a deck that tilts. Kept upright it would rock on an edge, and creep downhill with each roll.

use glam::DVec3;

use crate::kinematic::Ride;
use crate::space::frame::Moment;
use crate::space::tolerances::{PLACING_GAP, SAME_AXIS_SQUARED};

/// Gives a crate its deck's up for this tick in place of gravity's, if it is to lie square with the deck.
#[inline]
pub(super) fn lie_on_deck(ride: &mut Ride) {
    if let Some(up) = deck_up(ride) {
        (ride.sweep.up, ride.field.source, ride.field.curved) = (up, ride.rider.frame, false);
    }
}

/// The axis of its frame that is nearest to its up, while gravity lets it stand that way.
fn deck_up(ride: &mut Ride) -> Option<DVec3> {
    let own = ride.rider.now.up;
    let nearest = DVec3::AXES[own.abs().max_position()];
    let axis = nearest * nearest.dot(own).signum();
    if axis == ride.sweep.up || !ride.sweep.is_walkable(axis) {
        return None;
    }
    let is_axis = |direction: DVec3| direction.distance_squared(axis) < SAME_AXIS_SQUARED;
    if ride.rider.placed {
        return (is_axis(own) && surface_below(ride, axis).is_some_and(is_axis)).then_some(axis);
    }
    let (ground, frames) = (ride.rider.ground?, &ride.sweep.scene.stage.frames);
    let (frame, source) = (ride.rider.frame, ride.field.source);
    if frames[frame].is_crate() {
        return Some(axis);
    }
    // A planet's axes say nothing about its ground.
    if ride.field.curved && (frames.move_together(frame, source) || !is_axis(ground.surface)) {
        return None;
    }
    if is_axis(own) {
        return Some(axis);
    }
    let [start, end] = [Moment::START, Moment::END].map(|moment| frames.pose_in(source, frame, moment));
    let tilting = start.vector(end.inverse_vector(ride.sweep.up)).distance_squared(ride.sweep.up)
        > SAME_AXIS_SQUARED * SAME_AXIS_SQUARED;
    // Half on a quay, it would rattle between the two.
    (tilting && !ride.sweep.is_approached(ride.rider.now.position)).then_some(axis)
}

fn surface_below(ride: &mut Ride, up: DVec3) -> Option<DVec3> {
    let usual = std::mem::replace(&mut ride.sweep.up, up);
    ride.sweep.hold_at(Moment::START);
    let below = ride.sweep.snap_to_ground(ride.rider.now.position, PLACING_GAP);
    ride.sweep.up = usual;
    below.map(|(_, support)| support.surface)
}
