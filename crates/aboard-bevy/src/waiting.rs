//! What is spawned while its ground is loading waits for that.

use aboard::{CharacterId, FrameId, Object, Pose};
use bevy::prelude::*;

use crate::AboardWorld;

/// Those that sit out this tick, and how each is kept in its place.
#[derive(Resource, Default)]
pub(crate) struct Held(Vec<Hold>);

enum Hold {
    /// The tick leaves it alone, unless the game steps it by itself anyway.
    Character(CharacterId),
    /// It is put back after the tick, at this pose in this frame.
    Other(Object, FrameId, Pose),
}

/// Before the step. A newcomer waits while any ground is loading, and it has none within reach.
pub(crate) fn hold_newcomers(ecs: &mut World) {
    if ecs.resource::<AboardWorld>().newcomers.is_empty() {
        return;
    }
    let is_loading = is_ground_loading(ecs);
    let world = ecs.resource_mut::<AboardWorld>().into_inner();
    let mut held = Vec::new();
    for entity in std::mem::take(&mut world.newcomers).into_iter().filter(|_| is_loading) {
        if let Some(hold) = world.unrecorded(|world| hold(world, world.links.main_object(entity)?)) {
            held.push(hold);
            world.newcomers.push(entity);
        }
    }
    ecs.resource_mut::<Held>().0 = held;
}

fn hold(world: &mut AboardWorld, thing: Object) -> Option<Hold> {
    let pose = match thing {
        Object::Character(id) => world.character(id).ok().filter(|it| !it.is_manual())?.pose(),
        Object::Crate(id) => world.crate_ref(id).ok()?.pose(),
        // One that was given a velocity is a projectile.
        #[cfg(feature = "bodies")]
        Object::Frame(id) if world.body(id).ok()?.world_velocity().length() < 1e-6 => world.frame(id).ok()?.pose(),
        _ => return None,
    };
    if world.query().ignoring(thing).carrier_at(pose).ok()?.is_some() {
        return None;
    }
    if let Object::Character(id) = thing {
        world.core.character_mut(id).ok()?.set_manual(true);
        return Some(Hold::Character(id));
    }
    let frame = world.frame(world.carrier_of(thing)?).ok()?;
    Some(Hold::Other(thing, frame.id(), pose.relative_to(frame.pose())))
}

/// After the step.
pub(crate) fn release_held(mut world: ResMut<AboardWorld>, mut held: ResMut<Held>) {
    for hold in held.0.drain(..) {
        world.unrecorded(|world| release(&mut world.core, hold)).ok();
    }
}

fn release(world: &mut aboard::World, hold: Hold) -> Result<(), aboard::Error> {
    match hold {
        Hold::Character(id) => world.character_mut(id).map(|mut character| character.set_manual(false)),
        Hold::Other(Object::Crate(id), frame, pose) => {
            world.teleport_crate(id, frame, crate::convert::unscaled(pose, world.frame(frame)?.scale()))
        }
        #[cfg(feature = "bodies")]
        Hold::Other(Object::Frame(id), frame, pose) => {
            let pose = world.frame(frame)?.pose() * pose;
            world.frame_mut(id)?.teleport(pose)?;
            world.body_mut(id)?.set_world_velocity([0.0; 3])
        }
        Hold::Other(..) => Ok(()),
    }
}

fn is_ground_loading(ecs: &mut World) -> bool {
    #[cfg(feature = "levels")]
    if crate::level::is_loading(ecs) {
        return true;
    }
    #[cfg(feature = "meshes")]
    if crate::scene::is_loading(ecs) {
        return true;
    }
    !ecs.resource::<AboardWorld>().links.loading.is_empty()
}
