//! The world's events, with entities in place of handles: as messages, and for observers.

use std::sync::Arc;

use aboard::glam::DVec3;
use aboard::{DropReason, Event, Object, Parameter, Release};
use bevy::ecs::event::SetEntityEventTarget;
use bevy::prelude::*;

use crate::{AboardWorld, ToBevy};

/// How a field of an event becomes a field of a message.
trait Translate<T> {
    fn translate(self, world: &AboardWorld) -> Option<T>;
}

impl<I: Into<Object>> Translate<Entity> for I {
    fn translate(self, world: &AboardWorld) -> Option<Entity> {
        let object = self.into();
        world.entity(object).or_else(|| world.links.departed.get(&object).copied())
    }
}

impl<I: Into<Object>> Translate<Option<Entity>> for I {
    fn translate(self, world: &AboardWorld) -> Option<Option<Entity>> {
        Some(self.translate(world))
    }
}

impl Translate<f32> for f64 {
    fn translate(self, _: &AboardWorld) -> Option<f32> {
        Some(self as f32)
    }
}

impl Translate<Vec3> for DVec3 {
    fn translate(self, _: &AboardWorld) -> Option<Vec3> {
        Some(self.to_bevy())
    }
}

/// A vector that is a place in the world, and so depends on where Bevy's origin is.
struct Point(DVec3);

impl Translate<Vec3> for Point {
    fn translate(self, world: &AboardWorld) -> Option<Vec3> {
        Some(world.to_scene(self.0))
    }
}

impl Translate<Release> for Release {
    fn translate(self, _: &AboardWorld) -> Option<Release> {
        Some(self)
    }
}

impl Translate<DropReason> for DropReason {
    fn translate(self, _: &AboardWorld) -> Option<DropReason> {
        Some(self)
    }
}

/// A field that may name an entity.
trait Party {
    fn entity(self) -> Option<Entity>;
}

impl Party for Entity {
    fn entity(self) -> Option<Entity> {
        Some(self)
    }
}

impl Party for Option<Entity> {
    fn entity(self) -> Option<Entity> {
        self
    }
}

/// Writes the message, and triggers the event on each party that observes it. Observers of all entities hear every trigger, so with
/// no such party it is still triggered once, on the first.
fn publish<E>(ecs: &mut World, mut event: E, parties: &[Option<Entity>])
where
    E: Message + Clone + for<'a> SetEntityEventTarget<Trigger<'a>: Default>,
{
    ecs.write_message(event.clone());
    let Some(observers) = ecs.event_key::<E>().and_then(|key| ecs.observers().try_get_observers(key)) else { return };
    let mut targets: Vec<Entity> =
        parties.iter().flatten().copied().filter(|it| observers.entity_observers().contains_key(it)).collect();
    targets.dedup();
    if targets.is_empty() {
        targets.push(event.event_target());
    }
    for target in targets {
        event.set_event_target(target);
        ecs.trigger(event.clone());
    }
}

macro_rules! messages {
    ($($(#[$doc:meta])* [$first:ident $($party:ident)*] $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty $(= $place:ident)?,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
            #[non_exhaustive]
            pub struct $name {
                #[doc = concat!("The entity whose observers hear it: `", stringify!($first), $("`, or `", stringify!($party),)* "`. In a message it is the first.")]
                pub entity: Entity,
                $($(#[$field_doc])* pub $field: $type,)*
            }

            impl SetEntityEventTarget for $name {
                fn set_event_target(&mut self, entity: Entity) {
                    self.entity = entity;
                }
            }
        )*

        pub(crate) fn add_messages(app: &mut App) {
            app$(.add_message::<$name>())*.add_message::<ParameterWritten>();
        }

        /// None for an event that names a thing with no entity.
        fn queue(event: Event, world: &AboardWorld, commands: &mut Commands) -> Option<()> {
            match event {
                $(Event::$name { $($field,)* .. } => {
                    $(let $field: $type = $($place)?($field).translate(world)?;)*
                    let event = $name { entity: $first, $($field,)* };
                    commands.queue(move |ecs: &mut World| publish(ecs, event, &[Some($first), $($party.entity(),)*]));
                })*
                _ => {}
            }
            Some(())
        }
    };
}

messages! {
    /// A character jumped, from the ground, a ladder or water.
    [character] Jumped {
        /// Who jumped.
        character: Entity,
    }
    /// A fall ended on ground.
    [who solid] Landed {
        /// A character or a crate.
        who: Entity,
        /// The solid or crate that it landed on.
        solid: Entity,
        /// Metres a second into that ground, relative to it.
        speed: f32,
    }
    /// Solids closed in and left no room. It is told once, and nobody is ejected.
    [who by] Crushed {
        /// A character or a crate.
        who: Entity,
        /// The frame that presses on it; none for the world.
        by: Option<Entity>,
    }
    /// A frame stopped or turned back rather than crush someone. It is told on each tick that it is held up.
    [frame by] Blocked {
        /// The frame that gave way.
        frame: Entity,
        /// Who is in its way.
        by: Entity,
    }
    /// Another frame carries it now.
    [who from to] ChangedFrame {
        /// Who changed frame.
        who: Entity,
        /// The frame that it left; none for the world.
        from: Option<Entity>,
        /// The frame that it is in; none for the world.
        to: Option<Entity>,
    }
    /// A character took hold of a crate.
    [character held] Grabbed {
        /// The holder.
        character: Entity,
        /// The crate.
        held: Entity,
    }
    /// A grip ended.
    [character held] Released {
        /// The former holder, which may have been despawned.
        character: Entity,
        /// The crate, which may have been despawned.
        held: Entity,
        /// Why.
        reason: Release,
    }
    /// Something began to overlap a trigger.
    [who volume] Entered {
        /// A character or a crate.
        who: Entity,
        /// The trigger.
        volume: Entity,
    }
    /// Something no longer overlaps a trigger. One that passed right through enters and exits in one tick.
    [who volume] Exited {
        /// A character or a crate, which may have been despawned.
        who: Entity,
        /// The trigger, which may have been despawned.
        volume: Entity,
    }
    /// A character sat down.
    [character seat] Seated {
        /// Who sat down.
        character: Entity,
        /// The seat.
        seat: Entity,
    }
    /// A character got up, or lost its seat.
    [character seat] Unseated {
        /// Who got up, which may have been despawned.
        character: Entity,
        /// The seat, which may have been despawned.
        seat: Entity,
    }
    /// A rigid body ran into something, or something into it. It is told once for a pair.
    [body other] Struck {
        /// The body; of two bodies, the lighter.
        body: Entity,
        /// A solid, a crate or a character.
        other: Entity,
        /// Metres a second at which they closed.
        speed: f32,
        /// Where they met.
        point: Vec3 = Point,
        /// The unit normal there, from `other` toward `body`.
        normal: Vec3,
        /// Newton seconds that `body` took along that normal.
        impulse: f32,
    }
    /// A joint broke.
    [joint a b] JointBroke {
        /// Its entity, which has been despawned.
        joint: Entity,
        /// Its first frame; none for the world.
        a: Option<Entity>,
        /// Its second.
        b: Option<Entity>,
        /// Newtons.
        force: f32,
    }
    /// A character began to carry something.
    [character load] PickedUp {
        /// Who carries.
        character: Entity,
        /// A crate or a body.
        load: Entity,
    }
    /// It ceased to.
    [character load] Dropped {
        /// Who carried, which may have been despawned.
        character: Entity,
        /// A crate or a body.
        load: Entity,
        /// Why.
        reason: DropReason,
    }
    /// A spawner made a chaser.
    [character spawner] Spawned {
        /// The new chaser.
        character: Entity,
        /// The spawner, if it was made by a [`Spawner`](crate::Spawner) component.
        spawner: Option<Entity>,
    }
    /// A steered character has come within reach of its goal.
    [character] Arrived {
        /// Who arrived.
        character: Entity,
    }
    /// A steered character has found that there is no way to its goal.
    [character] NoWay {
        /// Who has none.
        character: Entity,
    }
    /// A chaser struck. Damage is the game's business.
    [character target] Attacked {
        /// The chaser.
        character: Entity,
        /// Whom it struck.
        target: Entity,
    }
}

/// One write to an animation parameter, here or on a peer. See [`aboard::CharacterMut::set_parameter`].
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParameterWritten {
    /// Whose parameter it is.
    #[event_target]
    pub character: Entity,
    /// Its name.
    pub name: Arc<str>,
    /// What was written.
    pub value: Parameter,
}

pub(crate) fn publish_messages(mut commands: Commands, mut world: ResMut<AboardWorld>, mut published: Local<u64>) {
    // A client that waits for its host takes no step, and still has the last one's events.
    if std::mem::replace(&mut *published, world.steps) == world.steps {
        return;
    }
    for &event in world.events() {
        queue(event, &world, &mut commands);
    }
    for write in world.parameter_writes() {
        if let Some(character) = write.character.translate(&world) {
            let written = ParameterWritten { character, name: write.name.clone(), value: write.value };
            commands.write_message(written.clone()).trigger(written);
        }
    }
    world.links.departed.clear();
}
