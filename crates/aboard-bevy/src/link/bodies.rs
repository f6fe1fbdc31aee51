//! Bodies, which have no handle of their own and so ride on their frames' links.

use aboard::FrameId;
use bevy::prelude::*;

use crate::{AboardWorld, Body, SceneSolids};

/// From the component to the world. Returns whether the frame has just become a body.
pub(super) fn apply(ecs: &World, world: &mut AboardWorld, commands: &mut Commands, entity: Entity) -> bool {
    let AboardWorld { core, links, .. } = world;
    let (Some(&body), Ok(id)) = (ecs.get::<Body>(entity), links.id::<FrameId>(entity)) else { return false };
    let is_body = core.body(id).is_ok();
    if is_body && links.get::<FrameId>(entity).is_some_and(|link| link.body == Some(body)) {
        return false;
    }
    // Its mass is settled once, so it waits for solids that are still loading. Each that arrives brings it here again.
    let below = |&other: &Entity| other == entity || super::placement::ancestors(ecs, other).any(|it| it == entity);
    let bare = core.frame(id).is_ok_and(|frame| frame.solids().next().is_none());
    if !is_body && (links.pending.iter().any(below) || bare && ecs.get::<SceneSolids>(entity).is_some()) {
        return false;
    }
    let outcome = match core.body_mut(id) {
        Ok(mut present) => present.tune(|settings| *settings = body.to_core()),
        Err(_) => core.add_body(id, body.to_core()),
    };
    let (Some(link), is_applied) = (links.get_mut::<FrameId>(entity), outcome.is_ok()) else { return false };
    if is_body || is_applied {
        link.body = Some(body);
    }
    let changed = ecs.entity(entity).get_change_ticks::<Body>().map(|ticks| ticks.changed);
    link.body_told.note(commands, entity, changed, outcome.err().map(Into::into));
    is_applied && !is_body
}

/// From the world to the component.
pub(super) fn follow(ecs: &World, world: &mut AboardWorld, commands: &mut Commands, id: FrameId, replaced: bool) {
    let Some(entity) = world.entity(id) else { return };
    let known = ecs.get::<Body>(entity);
    let present = world.body(id).ok().map(|body| Body::read(body.settings(), known));
    let Some(link) = world.links.get_mut::<FrameId>(entity) else { return };
    if present.as_ref() != known && (replaced || link.body.as_ref() == known) {
        link.body = present;
        match present {
            Some(body) => commands.entity(entity).insert(body),
            None => commands.entity(entity).remove::<Body>(),
        };
    }
}

pub(crate) fn remove_body(removal: On<Remove, Body>, mut world: ResMut<AboardWorld>) {
    let AboardWorld { core, links, .. } = &mut *world;
    let Some(link) = links.get_mut::<FrameId>(removal.entity) else { return };
    if let (Some(_), Some(id)) = (link.body.take(), link.carrier) {
        core.remove_body(id).ok();
    }
}
