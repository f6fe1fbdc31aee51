//! Bodies, which have no handle of their own and so ride on their frames' links.

use aboard::FrameId;
use bevy::prelude::*;

use super::{ancestors, set_what_is_accepted};
use crate::error::Told;
use crate::{AboardWorld, Body};

#[derive(Default)]
pub(super) struct Applied {
    /// None until the frame is a body.
    component: Option<Body>,
    told: Told,
}

/// From the component to the world. Returns whether the frame has just become a body.
pub(super) fn apply(ecs: &World, world: &mut AboardWorld, commands: &mut Commands, entity: Entity) -> bool {
    let AboardWorld { core, links, .. } = world;
    let Ok(id) = links.id::<FrameId>(entity) else { return false };
    let present = core.body(id).ok().map(|body| body.settings());
    // Its mass is settled once, so it waits for solids that are still loading. Each that arrives brings it here again.
    let is_below = |&other: &Entity| other == entity || ancestors(ecs, other).any(|it| it == entity);
    let is_bare = core.frame(id).is_ok_and(|frame| frame.solids().next().is_none());
    let is_loading = present.is_none() && (links.loading.iter().any(is_below) || is_bare && has_scene(ecs, entity));
    let Some(link) = links.get_mut::<FrameId>(entity) else { return false };
    let Some(body) = ecs.get::<Body>(entity) else {
        if link.body.take().is_some_and(|applied| applied.component.is_some()) {
            core.remove_body(id).ok();
        }
        return false;
    };
    let applied = link.body.get_or_insert_default();
    if is_loading || present.is_some() && applied.component.as_ref() == Some(body) {
        return false;
    }
    let outcome = match present {
        Some(present) => set_what_is_accepted(body, Some(Body::read(present, None)), |body| {
            core.body_mut(id)?.tune(|settings| *settings = body.to_core())
        }),
        None => core.add_body(id, body.to_core()),
    };
    let is_new = present.is_none() && outcome.is_ok();
    if present.is_some() || is_new {
        applied.component = Some(*body);
    }
    let changed = ecs.entity(entity).get_change_ticks::<Body>().map(|ticks| ticks.changed);
    applied.told.note(commands, entity, changed, outcome.err().map(Into::into));
    is_new
}

#[cfg(feature = "meshes")]
fn has_scene(ecs: &World, entity: Entity) -> bool {
    ecs.get::<crate::SceneSolids>(entity).is_some()
}

#[cfg(not(feature = "meshes"))]
fn has_scene(_: &World, _: Entity) -> bool {
    false
}

/// From the world to the component.
pub(super) fn follow(ecs: &World, world: &mut AboardWorld, commands: &mut Commands, id: FrameId) {
    let Some(entity) = world.entity(id) else { return };
    let (known, was_replaced) = (ecs.get::<Body>(entity), world.links.was_replaced);
    let present = world.body(id).ok().map(|body| Body::read(body.settings(), known));
    let Some(link) = world.links.get_mut::<FrameId>(entity) else { return };
    let applied = link.body.as_ref().and_then(|applied| applied.component.as_ref());
    if !was_replaced && applied != known {
        return;
    }
    link.body = present.map(|body| Box::new(Applied { component: Some(body), ..default() }));
    match present {
        Some(body) if known != Some(&body) => drop(commands.entity(entity).insert(body)),
        None if known.is_some() => drop(commands.entity(entity).remove::<Body>()),
        _ => {}
    }
}
