//! The world's events, with entities in place of handles.

use std::sync::Arc;

use aboard::glam::DVec3;
use aboard::{Event, Object, Parameter, Release};
use bevy::ecs::system::SystemParam;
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

macro_rules! messages {
    ($($(#[$doc:meta])* $writer:ident: $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty $(= $place:ident)?,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Message, Clone, Copy, Debug, PartialEq)]
            #[non_exhaustive]
            pub struct $name {
                $($(#[$field_doc])* pub $field: $type,)*
            }
        )*

        pub(crate) fn add_messages(app: &mut App) {
            app$(.add_message::<$name>())*.add_message::<ParameterWritten>();
        }

        #[derive(SystemParam)]
        pub(crate) struct Writers<'w> {
            $($writer: MessageWriter<'w, $name>,)*
        }

        impl Writers<'_> {
            fn write(&mut self, event: Event, world: &AboardWorld) -> Option<()> {
                match event {
                    $(Event::$name { $($field,)* .. } => {
                        self.$writer.write($name { $($field: $($place)?($field).translate(world)?,)* });
                    })*
                    _ => {}
                }
                Some(())
            }
        }
    };
}

messages! {
    /// A character jumped, from the ground, a ladder or water.
    jumped: Jumped {
        /// Who jumped.
        character: Entity,
    }
    /// A fall ended on ground.
    landed: Landed {
        /// A character or a crate.
        who: Entity,
        /// The solid or crate that it landed on.
        solid: Entity,
        /// Metres a second into that ground, relative to it.
        speed: f32,
    }
    /// Solids closed in and left no room. It is told once, and nobody is ejected.
    crushed: Crushed {
        /// A character or a crate.
        who: Entity,
        /// The frame that presses on it; none for the world.
        by: Option<Entity>,
    }
    /// A frame stopped or turned back rather than crush someone. It is told on each tick that it is held up.
    blocked: Blocked {
        /// The frame that gave way.
        frame: Entity,
        /// Who is in its way.
        by: Entity,
    }
    /// Another frame carries it now.
    changed_frame: ChangedFrame {
        /// Who changed frame.
        who: Entity,
        /// The frame that it left; none for the world.
        from: Option<Entity>,
        /// The frame that it is in; none for the world.
        to: Option<Entity>,
    }
    /// A character took hold of a crate.
    grabbed: Grabbed {
        /// The holder.
        character: Entity,
        /// The crate.
        held: Entity,
    }
    /// A grip ended.
    released: Released {
        /// The former holder, which may have been despawned.
        character: Entity,
        /// The crate, which may have been despawned.
        held: Entity,
        /// Why.
        reason: Release,
    }
    /// Something began to overlap a trigger.
    entered: Entered {
        /// A character or a crate.
        who: Entity,
        /// The trigger.
        volume: Entity,
    }
    /// Something no longer overlaps a trigger. One that passed right through enters and exits in one tick.
    exited: Exited {
        /// A character or a crate, which may have been despawned.
        who: Entity,
        /// The trigger, which may have been despawned.
        volume: Entity,
    }
    /// A character sat down.
    seated: Seated {
        /// Who sat down.
        character: Entity,
        /// The seat.
        seat: Entity,
    }
    /// A character got up, or lost its seat.
    unseated: Unseated {
        /// Who got up, which may have been despawned.
        character: Entity,
        /// The seat, which may have been despawned.
        seat: Entity,
    }
    /// A rigid body ran into something, or something into it. It is told once for a pair.
    struck: Struck {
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
    /// A spawner made a chaser.
    spawned: Spawned {
        /// The new chaser.
        character: Entity,
        /// The spawner, if it was made by a [`Spawner`](crate::Spawner) component.
        spawner: Option<Entity>,
    }
    /// A chaser struck. Damage is the game's business.
    attacked: Attacked {
        /// The chaser.
        character: Entity,
        /// Whom it struck.
        target: Entity,
    }
}

/// One write to an animation parameter, here or on a peer. See [`aboard::CharacterMut::set_parameter`].
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParameterWritten {
    /// Whose parameter it is.
    pub character: Entity,
    /// Its name.
    pub name: Arc<str>,
    /// What was written.
    pub value: Parameter,
}

pub(crate) fn publish_messages(
    mut world: ResMut<AboardWorld>,
    mut writers: Writers,
    mut parameters: MessageWriter<ParameterWritten>,
    mut published: Local<u64>,
) {
    // A client that waits for its host takes no step, and still has the last one's events.
    if std::mem::replace(&mut *published, world.steps) == world.steps {
        return;
    }
    for &event in world.events() {
        writers.write(event, &world);
    }
    parameters.write_batch(world.parameter_writes().iter().filter_map(|write| {
        let character = write.character.translate(&world)?;
        Some(ParameterWritten { character, name: write.name.clone(), value: write.value })
    }));
    world.links.departed.clear();
}
