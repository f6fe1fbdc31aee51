//! With server authority the host moves a character late and unevenly. This keeps that off the screen.

use glam::DVec3;

use super::glide::melt;
use super::sighting::{SAME_UP, natural_up};
use super::smoother::{Drawn, Smoother};
use crate::character::Mode;
use crate::kinematic::Rider;
use crate::{CharacterId, FrameId, World};

#[derive(Clone, Copy, Debug)]
struct Ups {
    /// Against gravity as the frame lay in the tick of the last move.
    simulated: DVec3,
    /// The same as the frame lies now.
    shown: DVec3,
}

#[derive(Debug)]
pub struct Lateness {
    id: CharacterId,
    /// Hides a change of frame, whose frames have moved on since it was made.
    offset: DVec3,
    drawn: Option<Smoother>,
    is_upright: bool,
    ups: Option<Ups>,
}

impl Lateness {
    pub fn new(id: CharacterId) -> Self {
        Self { id, offset: DVec3::ZERO, drawn: None, is_upright: false, ups: None }
    }

    /// Before a tick's late moves.
    pub fn begin(&mut self, world: &mut World) {
        self.drawn = Smoother::of(world, self.id);
        let Some(node) = world.state.characters.get_mut(self.id) else { return };
        // The game may have turned it meanwhile.
        self.ups = self.ups.filter(|ups| ups.shown == node.rider.now.up);
        match self.ups {
            Some(ups) => node.rider.now.up = ups.simulated,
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
        let (dt, mut is_character) = (1.0 / world.tick_rate(), true);
        let (id, offset) = (self.id, &mut self.offset);
        drawn.for_each(world, |world, rider, drawn| {
            let last = drawn.positions[1];
            let onward = Drawn { positions: [last, last + drawn.velocity * dt], ..drawn }.carried_to(rider, world);
            let stride =
                if moved { rider.now.position - rider.before.position } else { rider.relative_velocity() * dt };
            let shown = rider.now.position - stride * lead;
            if std::mem::take(&mut is_character) {
                *offset = match onward {
                    None => DVec3::ZERO,
                    Some([_, expected]) if drawn.frame != rider.frame => expected - shown,
                    Some(_) => melt(*offset, rider.velocity.length(), coasts(rider), dt),
                };
            }
            // The offset is in the character's frame, and means nothing to a crate in another.
            let end = shown + if world.state.characters[id].rider.frame == rider.frame { *offset } else { DVec3::ZERO };
            if !moved {
                rider.before = rider.now;
            }
            rider.smoothing = [onward.map_or(end, |it| it[0]) - rider.before.position, end - rider.now.position];
        });
        self.stand_upright(world, drawn.own.frame);
    }

    /// On a tilting deck it would otherwise lean by as much as the deck has tilted since its move.
    fn stand_upright(&mut self, world: &mut World, last_frame: FrameId) {
        let ups = self.ups_now(world).filter(|_| self.is_upright);
        let last = std::mem::replace(&mut self.ups, ups);
        if let Some(Ups { shown, .. }) = ups {
            let rider = &mut world.state.characters[self.id].rider;
            rider.before.up = last.filter(|_| last_frame == rider.frame).map_or(shown, |last| last.shown);
            rider.now.up = shown;
        }
    }

    fn ups_now(&self, world: &World) -> Option<Ups> {
        let node = world.state.characters.get(self.id).filter(|node| !matches!(node.own.mode, Mode::Pilot(_)))?;
        let (rider, own) = (&node.rider, &node.own);
        let shown = natural_up(world, rider.frame, rider.now.position, own.form().rise(), own.settings.layers)?;
        Some(Ups { simulated: rider.now.up, shown })
    }
}

fn coasts(rider: &Rider) -> bool {
    rider.frame == FrameId::WORLD && rider.ground.is_none()
}
