//! Motions, which have no handle of their own and so ride on their frames' links.

use aboard::FrameId;
use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

use super::set_what_is_accepted;
use crate::error::refuse;
use crate::{AboardWorld, Motion};

/// The component as it was last applied or followed, and what the world then had.
pub(super) struct Applied {
    component: Motion,
    changed_at: Option<Tick>,
    core: Option<(aboard::Motion, aboard::OnCrush)>,
}

fn present(world: &aboard::World, id: FrameId) -> Option<(aboard::Motion, aboard::OnCrush)> {
    let frame = world.frame(id).ok()?;
    Some((frame.motion()?.clone(), frame.on_crush()))
}

/// From the component to the world.
pub(super) fn apply(ecs: &World, world: &mut AboardWorld, commands: &mut Commands, entity: Entity) {
    let AboardWorld { core, links, .. } = world;
    let Some((Some(id), link)) = links.get_mut::<FrameId>(entity).map(|link| (link.carrier, link)) else { return };
    let Some(motion) = ecs.get::<Motion>(entity) else {
        if link.motion.take().is_some() {
            core.frame_mut(id).and_then(|mut frame| frame.set_motion(None)).ok();
        }
        return;
    };
    let changed_at = ecs.entity(entity).get_change_ticks::<Motion>().map(|ticks| ticks.changed);
    if link.motion.as_ref().is_some_and(|applied| applied.changed_at == changed_at || applied.component == *motion) {
        return;
    }
    let old = present(core, id);
    let outcome = set_what_is_accepted(motion, old.as_ref().map(|old| Motion::read(&old.0, old.1)), |motion| {
        let mut frame = core.frame_mut(id)?;
        frame.set_motion(motion.to_core(old.as_ref().map(|old| &old.0)))?;
        frame.set_on_crush(motion.on_crush.into())
    });
    link.motion = Some(Box::new(Applied { component: motion.clone(), changed_at, core: present(core, id) }));
    outcome.unwrap_or_else(|error| refuse(commands, entity, error));
}

/// From the world to the component. A change of the game's that is still to be applied stands, unless a load came after it.
pub(super) fn follow(ecs: &World, world: &mut AboardWorld, commands: &mut Commands, id: FrameId) {
    let (core, was_replaced) = (present(world, id), world.links.was_replaced);
    let Some(entity) = world.entity(id) else { return };
    let Some(link) = world.links.get_mut::<FrameId>(entity) else { return };
    let (known, applied) = (ecs.get::<Motion>(entity), link.motion.as_deref());
    let is_edited = known != applied.map(|applied| &applied.component);
    if !was_replaced && (is_edited || applied.and_then(|applied| applied.core.as_ref()) == core.as_ref()) {
        return;
    }
    let component = core.as_ref().map(|(motion, on_crush)| Motion::read(motion, *on_crush));
    match &component {
        Some(component) if known != Some(component) => drop(commands.entity(entity).insert(component.clone())),
        None if known.is_some() => drop(commands.entity(entity).remove::<Motion>()),
        _ => {}
    }
    link.motion = component.map(|component| Box::new(Applied { component, changed_at: None, core }));
}
