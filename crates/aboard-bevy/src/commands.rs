//! Velocities, impulses and teleports as commands.

use aboard::FrameId;
use bevy::prelude::*;

use crate::error::refuse;
use crate::{AboardError, AboardWorld, ToAboard};

/// Acts on an entity's thing, even one that was spawned in the same system. They hold from the next [`Sync`](crate::AboardSystems::Sync),
/// in the order that they were given. One that cannot be carried out is [`Refused`](crate::Refused).
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// fn fire(mut commands: Commands, ship: Single<Entity, With<Frame>>) {
///     let muzzle = (ChildOf(*ship), Transform::from_xyz(3.0, 1.0, 0.0));
///     commands.spawn((Character::new(), muzzle)).set_velocity(vec3(20.0, 10.0, 0.0));
/// }
/// ```
pub trait AboardCommands {
    /// Sets the metres a second of a character or a body, against the frame that carries it and along the world's axes.
    fn set_velocity(&mut self, velocity: Vec3) -> &mut Self;

    /// Gives a character or a body an impulse, in newton seconds and the world's axes.
    fn add_impulse(&mut self, impulse: Vec3) -> &mut Self;

    /// Inserts a `Transform`, and has that taken as a teleport however short the way. A character or a crate is then at rest on what
    /// is there. A frame takes its riders along and hits nothing, and so do the frames below a plain entity.
    fn teleport(&mut self, to: Transform) -> &mut Self;

    /// The same to a place on a frame.
    fn teleport_onto(&mut self, frame: Entity, to: Transform) -> &mut Self;
}

#[derive(Clone, Copy)]
pub(crate) enum Order {
    Velocity(Vec3),
    Impulse(Vec3),
}

impl AboardCommands for EntityCommands<'_> {
    fn set_velocity(&mut self, velocity: Vec3) -> &mut Self {
        self.queue(move |mut entity: EntityWorldMut| _ = entity.set_velocity(velocity))
    }

    fn add_impulse(&mut self, impulse: Vec3) -> &mut Self {
        self.queue(move |mut entity: EntityWorldMut| _ = entity.add_impulse(impulse))
    }

    fn teleport(&mut self, to: Transform) -> &mut Self {
        self.queue(move |mut entity: EntityWorldMut| _ = entity.teleport(to))
    }

    fn teleport_onto(&mut self, frame: Entity, to: Transform) -> &mut Self {
        self.insert(ChildOf(frame)).teleport(to)
    }
}

impl AboardCommands for EntityWorldMut<'_> {
    fn set_velocity(&mut self, velocity: Vec3) -> &mut Self {
        tell_world(self, |world, entity| world.orders.push((entity, Order::Velocity(velocity))))
    }

    fn add_impulse(&mut self, impulse: Vec3) -> &mut Self {
        tell_world(self, |world, entity| world.orders.push((entity, Order::Impulse(impulse))))
    }

    fn teleport(&mut self, to: Transform) -> &mut Self {
        tell_world(self.insert(to), |world, entity| {
            // A body keeps its velocity through a teleport, and a character does not.
            if world.id::<aboard::CharacterId>(entity).is_ok() {
                world.orders.retain(|order| order.0 != entity);
            }
            world.links.teleported.insert(entity);
            world.links.pending.insert(entity);
        })
    }

    fn teleport_onto(&mut self, frame: Entity, to: Transform) -> &mut Self {
        self.insert(ChildOf(frame)).teleport(to)
    }
}

fn tell_world<'a, 'w>(
    entity: &'a mut EntityWorldMut<'w>,
    tell: impl FnOnce(&mut AboardWorld, Entity),
) -> &'a mut EntityWorldMut<'w> {
    let id = entity.id();
    entity.get_resource_mut::<AboardWorld>().into_iter().zip([tell]).for_each(|(mut world, tell)| tell(&mut world, id));
    entity
}

/// An order waits while its entity is disabled or its solids load, and goes if that is despawned.
pub(crate) fn carry_out_orders(ecs: &mut World) {
    if ecs.resource::<AboardWorld>().orders.is_empty() {
        return;
    }
    let mut refusals = Vec::new();
    ecs.resource_scope(|ecs, mut world: Mut<AboardWorld>| {
        for (entity, order) in std::mem::take(&mut world.orders) {
            let Ok(it) = ecs.get_entity(entity) else { continue };
            match world.unrecorded(|world| order.carry_out(world, entity)) {
                Err(AboardError::Missing { .. }) if is_on_its_way(it) => world.orders.push((entity, order)),
                outcome => refusals.extend(outcome.err().map(|error| (entity, error))),
            }
        }
    });
    refusals.into_iter().for_each(|(entity, error)| refuse(&mut ecs.commands(), entity, error));
    ecs.flush();
}

fn is_on_its_way(entity: EntityRef) -> bool {
    #[cfg(feature = "bodies")]
    if entity.contains::<crate::Body>() {
        return true;
    }
    entity.contains::<crate::Character>()
}

impl Order {
    fn carry_out(self, world: &mut AboardWorld, entity: Entity) -> Result<(), AboardError> {
        if let Ok(id) = world.id(entity) {
            let mut character = world.core.character_mut(id)?;
            return Ok(match self {
                Self::Velocity(velocity) => character.set_velocity(velocity.to_aboard()),
                Self::Impulse(impulse) => character.add_impulse(impulse.to_aboard()),
            }?);
        }
        let body = world.id::<FrameId>(entity).ok().filter(|&id| world.is_rider(id.into()));
        self.carry_out_on_body(world, body.ok_or(AboardError::Missing { entity, kind: "character or body" })?)
    }

    #[cfg(feature = "bodies")]
    fn carry_out_on_body(self, world: &mut AboardWorld, id: FrameId) -> Result<(), AboardError> {
        let carrier = world.boarding.get(&id).copied().or(world.carrier_of(id.into()));
        let carrier = world.frame(carrier.unwrap_or_default())?;
        let carried = carrier.velocity_at(world.body(id)?.centre_of_mass());
        let mut body = world.core.body_mut(id)?;
        Ok(match self {
            Self::Velocity(velocity) => body.set_world_velocity(carried + velocity.to_aboard()),
            Self::Impulse(impulse) => body.add_impulse(impulse.to_aboard()),
        }?)
    }

    #[cfg(not(feature = "bodies"))]
    fn carry_out_on_body(self, _: &mut AboardWorld, _: FrameId) -> Result<(), AboardError> {
        Ok(())
    }
}
