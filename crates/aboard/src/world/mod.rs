//! The facade: the public calls, the state and caches of all the layers, and the order of the tick.

#[cfg(feature = "bodies")]
mod bodies;
mod cache;
mod carrying;
mod changes;
mod characters;
mod crates;
mod crush;
mod data;
mod debug;
mod fields;
mod frames;
mod joints;
mod mover;
mod parcel;
mod regroup;
mod removal;
mod seats;
mod snapshot;
mod solids;
mod spawners;
mod state;
mod steering;
mod step;
mod systems;
mod triggers;
mod volumes;

use std::sync::Arc;

use aboard_math::IntoVector;
use glam::DVec3;

#[cfg(feature = "bodies")]
pub use self::bodies::{BodyMut, BodyRef};
pub(crate) use self::cache::Cache;
pub use self::characters::{CharacterMut, CharacterRef, CharacterSnapshot};
pub use self::crates::{CrateMut, CrateRef};
pub use self::data::GameData;
pub use self::fields::{FieldMut, FieldRef};
pub use self::frames::{FrameMut, FrameRef, Keep};
pub use self::joints::{JointMut, JointRef};
pub use self::parcel::Parcel;
pub use self::seats::{SeatMut, SeatRef};
pub use self::snapshot::{Snapshot, UncheckedSnapshot};
pub use self::solids::{SolidMut, SolidRef};
pub(crate) use self::state::WorldState;
pub use self::step::Phase;
pub use self::volumes::{VolumeMut, VolumeRef};
use crate::space::check;
use crate::space::frame::Drive;
use crate::space::query::Capsules;
use crate::space::scene::check_tick_rate;
use crate::{Error, Event, MoveError, Object, ParameterWrite, Query};

/// Frames, solids, characters and all the rest, stepped a tick at a time.
///
/// Metres, seconds, kilograms and degrees; right-handed, +Y up, -Z forward. It starts at 60 ticks a second, with
/// gravity of 9.81 along -Y. The same state and input give the same bits, on any number of threads.
#[derive(Default)]
pub struct World {
    pub(crate) state: WorldState,
    /// What the last tick published.
    pub(crate) events: Vec<Event>,
    pub(crate) writes: Vec<ParameterWrite>,
    pub(crate) move_errors: Vec<MoveError>,
    pub(crate) cache: Cache,
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), events: self.events.clone(), writes: self.writes.clone(), ..Self::default() }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (frames, characters) = (self.state.stage.frames.nodes.len(), self.state.characters.len());
        let mut summary = f.debug_struct("World");
        summary
            .field("tick", &self.tick())
            .field("frames", &frames)
            .field("characters", &characters)
            .finish_non_exhaustive()
    }
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f64 {
        self.state.stage.tick_rate
    }

    /// Sets the ticks a second. Scripted motion carries on from where it is.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless it is from 1 to 2,000.
    pub fn set_tick_rate(&mut self, tick_rate: f64) -> Result<(), Error> {
        let (tick, stage) = (self.state.tick, &mut self.state.stage);
        let old = std::mem::replace(&mut stage.tick_rate, check_tick_rate(tick_rate)?);
        stage.epoch += tick as f64 / old - tick as f64 / tick_rate;
        for (_, node) in stage.frames.nodes.iter_mut().filter(|_| old != tick_rate) {
            if let Drive::Script(script) = &mut node.drive {
                script.mark_at(tick, old);
            }
        }
        Ok(())
    }

    /// The gravity that applies wherever no [`Field`](crate::Field) does, in metres a second squared.
    pub fn gravity(&self) -> DVec3 {
        self.state.stage.gravity
    }

    /// Sets that gravity.
    ///
    /// # Errors
    /// [`Error::Invalid`].
    pub fn set_gravity(&mut self, gravity: impl IntoVector) -> Result<(), Error> {
        self.state.stage.gravity = check::vector("gravity", gravity.into_vector(), check::MAX_SPEED)?;
        Ok(())
    }

    /// Begins a query that meets every solid, crate and enabled character, where they are now.
    pub fn query(&self) -> Query<'_> {
        Query::new(self.scene(), Some(Capsules { source: &self.state.characters, index: &self.cache.capsules }))
    }

    /// What happened in the last tick, in an order that is the same on every run.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Every write to an animation parameter between the last tick and the one before, in order.
    pub fn parameter_writes(&self) -> &[ParameterWrite] {
        &self.writes
    }

    /// The id that the game gave a thing when it added it.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn user_id(&self, object: impl Into<Object>) -> Result<u64, Error> {
        let (state, stage) = (&self.state, &self.state.stage);
        Ok(match object.into() {
            Object::Frame(id) => stage.frames.nodes.find(id)?.user_id,
            Object::Solid(id) => stage.solids.nodes.find(id)?.solid.placement.user_id,
            Object::Character(id) => state.characters.find(id)?.own.user_id,
            Object::Crate(id) => stage.frames[state.crates.find(id)?.frame].user_id,
            Object::Field(id) => stage.fields.find(id)?.field.placement.user_id,
            Object::Volume(id) => stage.volumes.find(id)?.volume.placement.user_id,
            Object::Seat(id) => state.seats.find(id)?.placement.user_id,
            Object::Joint(id) => stage.joints.find(id)?.joint.user_id,
            Object::Spawner(id) => state.chase.spawner(id)?.user_id(),
        })
    }

    /// Whether a client's own game has added a thing, so that no other peer has it.
    pub fn is_local(&self, object: impl Into<Object>) -> bool {
        let (state, stage) = (&self.state, &self.state.stage);
        match object.into() {
            Object::Frame(id) => stage.frames.nodes.is_local(id),
            Object::Solid(id) => stage.solids.nodes.is_local(id),
            Object::Character(id) => state.characters.is_local(id),
            Object::Crate(id) => state.crates.is_local(id),
            Object::Field(id) => stage.fields.is_local(id),
            Object::Volume(id) => stage.volumes.is_local(id),
            Object::Seat(id) => state.seats.is_local(id),
            Object::Joint(id) => stage.joints.is_local(id),
            Object::Spawner(id) => state.characters.is_mirror() && state.chase.spawner(id).is_ok(),
        }
    }

    /// Gives a thing another of the game's ids.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn set_user_id(&mut self, object: impl Into<Object>, user_id: u64) -> Result<(), Error> {
        let object = self.known_as(object.into());
        if self.user_id(object)? == user_id {
            return Ok(());
        }
        let WorldState { stage, characters, crates, seats, chase, .. } = &mut self.state;
        match object {
            Object::Frame(id) => stage.frames[id].user_id = user_id,
            Object::Solid(id) => Arc::make_mut(&mut stage.solids).nodes[id].solid.placement.user_id = user_id,
            Object::Character(id) => characters[id].own.user_id = user_id,
            Object::Crate(id) => {
                stage.frames[crates[id].frame].user_id = user_id;
                if let Some(solid) = crates[id].solid(&stage.solids) {
                    Arc::make_mut(&mut stage.solids).nodes[solid].solid.placement.user_id = user_id;
                }
            }
            Object::Field(id) => stage.fields[id].field.placement.user_id = user_id,
            Object::Volume(id) => stage.volumes[id].volume.placement.user_id = user_id,
            Object::Seat(id) => seats[id].placement.user_id = user_id,
            Object::Joint(id) => stage.joints[id].joint.user_id = user_id,
            Object::Spawner(id) => chase.set_user_id(id, user_id),
        }
        stage.record_thing(object);
        Ok(())
    }

    /// A crate, for its own frame or solid; any other thing as it is.
    fn known_as(&self, object: Object) -> Object {
        let stage = &self.state.stage;
        match object {
            Object::Solid(id) => stage.solids.nodes.get(id).map_or(object, |node| node.object(id)),
            Object::Frame(id) => match stage.frames.nodes.get(id).map(|node| &node.drive) {
                Some(&Drive::Crate(owner)) => owner.into(),
                _ => object,
            },
            _ => object,
        }
    }
}
