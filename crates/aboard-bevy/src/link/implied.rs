//! A motion is in its parent's axes, and goes with that. So a plain parent that is turned, scaled or moved becomes a frame.

use aboard::FrameId;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{Link, Placement, ancestors};
use crate::{AboardWorld, Frame, Motion};

/// Metres, or shares of an axis, by which a parent's place may differ through rounding alone.
const ROUNDING: f64 = 1e-4;

/// On an entity whose [`Frame`] the plugin has added. Its user id follows from its child's, so that no other entity's changes.
#[derive(Component)]
pub(super) struct ImpliedFrame {
    pub user_id: u64,
}

fn user_id_of_parent(child: &Link) -> u64 {
    child.user_id ^ 1 << 60
}

fn plain_parent(ecs: &World, world: &AboardWorld, entity: Entity) -> Option<Entity> {
    let parent = ecs.get::<Motion>(entity).and(ancestors(ecs, entity).next())?;
    (ecs.get::<Frame>(parent).is_none() && world.id::<FrameId>(parent).is_err()).then_some(parent)
}

/// For after an entity was applied, which had the placement `before`. Returns its parent, if that must become a frame.
pub(super) fn needed(
    ecs: &World,
    world: &AboardWorld,
    entity: Entity,
    before: Option<Placement>,
) -> Option<(Entity, ImpliedFrame)> {
    let parent = plain_parent(ecs, world, entity)?;
    let link = world.links.get::<FrameId>(entity)?;
    let Placement { frame, offset, .. } = link.placement;
    let is_turned = !offset.matrix3.abs_diff_eq(Placement::on(world, frame, default()).offset.matrix3, ROUNDING);
    let has_moved = before.is_some_and(|before| before.frame == frame && !before.offset.abs_diff_eq(offset, ROUNDING));
    (is_turned || has_moved).then(|| (parent, ImpliedFrame { user_id: user_id_of_parent(link) }))
}

/// The plain parents that a loaded world may have frames for, by the user ids of those.
pub(super) fn candidates(ecs: &World, world: &AboardWorld) -> HashMap<u64, Entity> {
    let candidate = |&entity: &Entity| {
        Some((user_id_of_parent(world.links.get::<FrameId>(entity)?), plain_parent(ecs, world, entity)?))
    };
    world.links.by_entity.keys().filter_map(candidate).collect()
}
