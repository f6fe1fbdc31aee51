//! Velocities, impulses, teleports and carrying as commands.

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

    /// Hands a character a crate or a body, from anywhere and of any mass. See [`aboard::CharacterMut::carry`].
    fn carry(&mut self, load: Entity) -> &mut Self;

    /// Says where a character holds its load, from its feet and with -Z ahead; with none, before its chest.
    fn set_hold(&mut self, hold: Option<Transform>) -> &mut Self;

    /// Has a character let go of its load.
    fn drop_load(&mut self) -> &mut Self;
}

#[derive(Clone, Copy)]
pub(crate) enum Order {
    Velocity(Vec3),
    Impulse(Vec3),
    Carry(Entity),
    Hold(Option<Transform>),
    Drop,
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

    fn carry(&mut self, load: Entity) -> &mut Self {
        self.queue(move |mut entity: EntityWorldMut| _ = entity.carry(load))
    }

    fn set_hold(&mut self, hold: Option<Transform>) -> &mut Self {
        self.queue(move |mut entity: EntityWorldMut| _ = entity.set_hold(hold))
    }

    fn drop_load(&mut self) -> &mut Self {
        self.queue(move |mut entity: EntityWorldMut| _ = entity.drop_load())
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
                world
                    .orders
                    .retain(|order| order.0 != entity || !matches!(order.1, Order::Velocity(_) | Order::Impulse(_)));
            }
            world.links.teleported.insert(entity);
            world.links.pending.insert(entity);
        })
    }

    fn teleport_onto(&mut self, frame: Entity, to: Transform) -> &mut Self {
        self.insert(ChildOf(frame)).teleport(to)
    }

    fn carry(&mut self, load: Entity) -> &mut Self {
        tell_world(self, |world, entity| world.orders.push((entity, Order::Carry(load))))
    }

    fn set_hold(&mut self, hold: Option<Transform>) -> &mut Self {
        tell_world(self, |world, entity| world.orders.push((entity, Order::Hold(hold))))
    }

    fn drop_load(&mut self) -> &mut Self {
        tell_world(self, |world, entity| world.orders.push((entity, Order::Drop)))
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
            if ecs.get_entity(entity).is_err() {
                continue;
            }
            if world.orders.iter().any(|waiting| waiting.0 == entity) {
                world.orders.push((entity, order));
                continue;
            }
            match world.unrecorded(|world| order.carry_out(world, entity)) {
                Err(AboardError::Missing { entity: missing, .. }) if is_on_its_way(ecs, &world, missing) => {
                    world.orders.push((entity, order))
                }
                outcome => refusals.extend(outcome.err().map(|error| (entity, error))),
            }
        }
    });
    refusals.into_iter().for_each(|(entity, error)| refuse(&mut ecs.commands(), entity, error));
    ecs.flush();
}

fn is_on_its_way(ecs: &World, world: &AboardWorld, entity: Entity) -> bool {
    #[cfg(feature = "bodies")]
    if ecs.get::<crate::Body>(entity).is_some() {
        return !world.links.main_object(entity).is_some_and(|it| world.is_rider(it));
    }
    ecs.get::<crate::Character>(entity).is_some() && world.id::<aboard::CharacterId>(entity).is_err()
}

impl Order {
    fn carry_out(self, world: &mut AboardWorld, entity: Entity) -> Result<(), AboardError> {
        #[cfg(feature = "bodies")]
        if let Some(id) = world.id::<aboard::FrameId>(entity).ok().filter(|&id| world.body(id).is_ok()) {
            match self {
                Self::Velocity(velocity) => return set_body_velocity(world, id, velocity),
                Self::Impulse(impulse) => return Ok(world.core.body_mut(id)?.add_impulse(impulse.to_aboard())?),
                _ => {}
            }
        }
        let kind = if let Self::Velocity(_) | Self::Impulse(_) = self { "character or body" } else { "character" };
        let id = world.id(entity).map_err(|_| AboardError::Missing { entity, kind })?;
        Ok(match self {
            Self::Velocity(velocity) => world.core.character_mut(id)?.set_velocity(velocity.to_aboard()),
            Self::Impulse(impulse) => world.core.character_mut(id)?.add_impulse(impulse.to_aboard()),
            Self::Carry(entity) => {
                let load = world.links.main_object(entity).filter(|&load| world.is_rider(load));
                let load = load.ok_or(AboardError::Missing { entity, kind: "crate or body" })?;
                world.core.character_mut(id)?.carry(load)
            }
            Self::Hold(hold) => world.core.character_mut(id)?.set_hold(hold.map(ToAboard::to_aboard)),
            Self::Drop => world.core.character_mut(id).map(|mut character| character.drop_load()),
        }?)
    }
}

#[cfg(feature = "bodies")]
fn set_body_velocity(world: &mut AboardWorld, id: aboard::FrameId, velocity: Vec3) -> Result<(), AboardError> {
    let carrier = world.boarding.get(&id).copied().or(world.carrier_of(id.into()));
    let carried = world.frame(carrier.unwrap_or_default())?.velocity_at(world.body(id)?.centre_of_mass());
    Ok(world.core.body_mut(id)?.set_world_velocity(carried + velocity.to_aboard())?)
}
