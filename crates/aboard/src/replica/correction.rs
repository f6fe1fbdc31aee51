//! Comparing a client's prediction with the host's result, overruling it, and hiding the difference.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::glide::melt;
use super::{Taken, taken_by};
use crate::character::Mode;
use crate::frame::Moment;
use crate::movement::Rider;
use crate::{CharacterId, CharacterSnapshot, CrateId, Error, FrameId, State, World};

/// Metres, metres a second, and the length of a difference of unit vectors, within which a prediction is right.
const TOLERANCE: (f64, f32, f32) = (1e-3, 0.02, 2e-3);

/// The gist of a character's state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    frame: FrameId,
    position: DVec3,
    velocity: Vec3,
    heading: Vec3,
    /// With the pitch, in radians, added along up.
    gaze: Vec3,
    state: State,
    teleports: u32,
    taken: Option<Taken>,
}

impl Check {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let node = world.state.characters.get(id)?;
        let Rider { frame, now, velocity, teleports, .. } = node.rider;
        Some(Self {
            frame,
            position: now.position,
            velocity: velocity.as_vec3(),
            heading: now.heading.as_vec3(),
            gaze: (now.gaze + now.up * node.own.pitch[1].to_radians()).as_vec3(),
            state: node.state(),
            teleports,
            taken: taken_by(world, id),
        })
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && [self.velocity, self.heading, self.gaze].iter().all(|it| it.is_finite())
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let exact = |it: &Self| (it.frame, it.state, it.teleports, it.taken);
        exact(self) == exact(other)
            && self.position.distance(other.position) <= TOLERANCE.0
            && self.velocity.distance(other.velocity) <= TOLERANCE.1
            && self.heading.distance(other.heading).max(self.gaze.distance(other.gaze)) <= TOLERANCE.2
    }
}

/// What moving a character changes. Its settings and parameters travel by themselves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    rider: Rider,
    held: Option<Rider>,
    mode: Mode,
    crouched: bool,
    timers: [f64; 3],
    pitch: f64,
}

impl Correction {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let CharacterSnapshot { node, mut held } = world.character(id).ok()?.snapshot();
        let (mut rider, own) = (node.rider, node.own);
        held.iter_mut().chain([&mut rider]).for_each(|rider| rider.contacts.clear());
        let timers = [own.timers.coyote, own.timers.jump_buffer, own.timers.ladder];
        Some(Self { rider, held, mode: own.mode, crouched: own.crouched, timers, pitch: own.pitch[1] })
    }

    /// # Errors
    /// If it is damaged, or names something that is gone. Nothing is changed then.
    pub fn apply(self, world: &mut World, id: CharacterId) -> Result<(), Error> {
        let mut node = world.state.characters.find(id)?.clone();
        let own = &mut node.own;
        (own.mode, own.crouched, own.pitch) = (self.mode, self.crouched, [self.pitch; 2]);
        [own.timers.coyote, own.timers.jump_buffer, own.timers.ladder] = self.timers;
        node.rider = self.rider;
        let events = world.state.pending_events.len();
        world.character_mut(id)?.restore(&CharacterSnapshot { node, held: self.held })?;
        // The host has told of whoever lost a crate or seat by this.
        world.state.pending_events.truncate(events);
        Ok(())
    }
}

/// Where a rider is drawn at the start and the end of a tick.
#[derive(Clone, Copy, Debug)]
struct Drawn {
    frame: FrameId,
    teleports: u32,
    positions: [DVec3; 2],
    velocity: DVec3,
}

impl Drawn {
    fn of(rider: &Rider) -> Self {
        let positions = [rider.before.position + rider.smoothing[0], rider.now.position + rider.smoothing[1]];
        Self { frame: rider.frame, teleports: rider.teleports, positions, velocity: rider.relative_velocity() }
    }

    /// The positions in the frame that the rider has now, unless it has been teleported.
    fn carried_to(self, rider: &Rider, world: &World) -> Option<[DVec3; 2]> {
        let frames = &world.state.stage.frames;
        let kept = self.teleports == rider.teleports && frames.nodes.get(self.frame).is_some();
        let at = |moment, position| frames.pose_in(self.frame, rider.frame, moment).point(position);
        kept.then(|| [at(Moment::START, self.positions[0]), at(Moment::END, self.positions[1])])
    }
}

/// Keeps a character and its crate moving evenly on the screen while their simulation jumps.
#[derive(Clone, Copy, Debug)]
pub struct Smoother {
    id: CharacterId,
    own: Drawn,
    held: Option<(CrateId, Drawn)>,
}

impl Smoother {
    /// Notes where they are drawn.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let node = world.state.characters.get(id)?;
        let held = node.own.grip().map(|grip| (grip.held, Drawn::of(&world.state.crates[grip.held].rider)));
        Some(Self { id, own: Drawn::of(&node.rider), held })
    }

    fn for_each(self, world: &mut World, mut change: impl FnMut(&World, &mut Rider, Drawn)) {
        if let Some(mut rider) = world.state.characters.get(self.id).map(|node| node.rider.clone()) {
            change(world, &mut rider, self.own);
            world.state.characters[self.id].rider = rider;
        }
        if let Some((id, drawn)) = self.held
            && let Some(mut rider) = world.state.crates.get(id).map(|node| node.rider.clone())
        {
            change(world, &mut rider, drawn);
            world.state.crates[id].rider = rider;
        }
    }

    /// After a replay of the same tick: draws them where they were drawn before it.
    pub fn hide_correction(self, world: &mut World) {
        self.for_each(world, |world, rider, drawn| {
            let offsets = |[start, end]: [DVec3; 2]| [start - rider.before.position, end - rider.now.position];
            rider.smoothing = drawn.carried_to(rider, world).map(offsets).unwrap_or_default();
        });
    }

    /// After a tick of the world in which they made any number of late moves, `moved` or none: draws them `lead` of a
    /// move short of where they are. `offset` hides a change of frame, whose frames have moved on since it was made.
    pub fn hide_lateness(self, world: &mut World, moved: bool, lead: f64, offset: &mut DVec3) {
        let (dt, mut is_character) = (1.0 / world.tick_rate(), true);
        let mut shared = *offset;
        self.for_each(world, |world, rider, drawn| {
            let last = drawn.positions[1];
            let onward = Drawn { positions: [last, last + drawn.velocity * dt], ..drawn }.carried_to(rider, world);
            let stride =
                if moved { rider.now.position - rider.before.position } else { rider.relative_velocity() * dt };
            let shown = rider.now.position - stride * lead;
            if std::mem::take(&mut is_character) {
                shared = match onward {
                    None => DVec3::ZERO,
                    Some([_, expected]) if drawn.frame != rider.frame => expected - shown,
                    Some(_) => melt_for(rider, shared, dt),
                };
            }
            let end = shown + if held_apart(world, self.id, rider) { DVec3::ZERO } else { shared };
            if !moved {
                rider.before = rider.now;
            }
            rider.smoothing = [onward.map_or(end, |it| it[0]) - rider.before.position, end - rider.now.position];
        });
        *offset = shared;
    }

    /// Lets a tick's worth of every offset melt away, but those of what a puppet character is and holds.
    pub fn melt(world: &mut World) {
        let (dt, state) = (1.0 / world.tick_rate(), &mut world.state);
        let melt = |rider: &mut Rider| {
            if rider.smoothing != [DVec3::ZERO; 2] {
                rider.smoothing = [rider.smoothing[1], melt(rider.smoothing[1], 0.0, false, dt)];
            }
        };
        for (_, node) in state.crates.iter_mut() {
            if node.holder.is_none_or(|holder| !state.characters[holder].own.puppet) {
                melt(&mut node.rider);
            }
        }
        state.characters.iter_mut().filter(|(_, node)| !node.own.puppet).for_each(|(_, node)| melt(&mut node.rider));
    }
}

/// Whether `rider` is in another frame than the character, whose offset then means nothing to it.
fn held_apart(world: &World, id: CharacterId, rider: &Rider) -> bool {
    world.state.characters.get(id).is_none_or(|node| node.rider.frame != rider.frame)
}

fn melt_for(rider: &Rider, offset: DVec3, dt: f64) -> DVec3 {
    melt(offset, rider.velocity.length(), rider.frame == FrameId::WORLD && rider.ground.is_none(), dt)
}
