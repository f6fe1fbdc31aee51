//! With server authority the host moves a character late and unevenly. This keeps that off the screen.

use aboard::glam::DVec3;
use aboard::replica::{self, RiderState, SAME_UP, Thing};
use aboard::{CharacterId, FrameId, World};

use super::CorrectionSmoother;
use super::correction::Drawn;
use super::decay::decay;

#[derive(Clone, Copy, Debug)]
struct Ups {
    /// Against gravity as the frame lay in the tick of the last move.
    simulated: DVec3,
    /// The same as the frame lies now.
    shown: DVec3,
}

#[derive(Debug)]
pub(crate) struct LateMoveSmoother {
    id: CharacterId,
    /// Hides a change of frame, whose frames have moved on since it was made.
    offset: DVec3,
    drawn: Option<CorrectionSmoother>,
    is_upright: bool,
    ups: Option<Ups>,
}

impl LateMoveSmoother {
    pub fn new(id: CharacterId) -> Self {
        Self { id, offset: DVec3::ZERO, drawn: None, is_upright: false, ups: None }
    }

    /// Before a tick's late moves.
    pub fn begin(&mut self, world: &mut World) {
        self.drawn = CorrectionSmoother::of(world, self.id);
        let Some(rider) = replica::rider(world, Thing::Character(self.id)) else { return };
        // The game may have turned it meanwhile.
        self.ups = self.ups.filter(|ups| ups.shown == rider.up);
        match self.ups {
            Some(ups) => replica::set_ups(world, self.id, [ups.simulated; 2]),
            None => self.is_upright = false,
        }
    }

    /// After each, while the frames are still rewound.
    pub fn note_move(&mut self, world: &World) {
        self.is_upright = self.ups_now(world).is_some_and(|ups| ups.simulated.dot(ups.shown) > SAME_UP);
    }

    /// After any number of them, `moved` or none: draws it and its crate `lead` of a move short of where they are.
    pub fn hide(&mut self, world: &mut World, moved: bool, lead: f64) {
        let Some(drawn) = self.drawn else { return };
        let Some(character) = replica::rider(world, Thing::Character(self.id)) else { return };
        let dt = 1.0 / world.tick_rate();
        for (thing, drawn) in drawn.things() {
            let Some(rider) = replica::rider(world, thing) else { continue };
            let last = drawn.positions[1];
            let onward = Drawn { positions: [last, last + drawn.velocity * dt], ..drawn }.carried_to(&rider, world);
            let [before, now] = rider.positions;
            let stride = if moved { now - before } else { rider.velocity * dt };
            let shown = now - stride * lead;
            if thing == Thing::Character(self.id) {
                self.offset = match onward {
                    None => DVec3::ZERO,
                    Some([_, expected]) if drawn.frame != rider.frame => expected - shown,
                    Some(_) => decay(self.offset, rider.velocity.length(), coasts(&rider), dt),
                };
            }
            // The offset is in the character's frame, and means nothing to a crate in another.
            let end = if character.frame == rider.frame { shown + self.offset } else { shown };
            replica::set_smoothing(world, thing, [onward.map_or(end, |it| it[0]), end], moved);
        }
        self.stand_upright(world, drawn.own.frame);
    }

    /// On a tilting deck it would otherwise lean by as much as the deck has tilted since its move.
    fn stand_upright(&mut self, world: &mut World, last_frame: FrameId) {
        let ups = self.ups_now(world).filter(|_| self.is_upright);
        let last = std::mem::replace(&mut self.ups, ups);
        if let Some(Ups { shown, .. }) = ups {
            let has_same_frame = world.character(self.id).is_ok_and(|it| it.frame() == last_frame);
            let start = last.filter(|_| has_same_frame).map_or(shown, |last| last.shown);
            replica::set_ups(world, self.id, [start, shown]);
        }
    }

    fn ups_now(&self, world: &World) -> Option<Ups> {
        let simulated = replica::rider(world, Thing::Character(self.id))?.up;
        Some(Ups { simulated, shown: replica::natural_up_of(world, self.id)? })
    }
}

fn coasts(rider: &RiderState) -> bool {
    rider.frame == FrameId::WORLD && !rider.is_grounded
}
