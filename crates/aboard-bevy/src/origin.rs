//! Keeps Bevy's origin near the viewer.

use aboard::FrameId;
use aboard::glam::DVec3;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::Placement;
use crate::{AboardWorld, FirstPersonCamera, ThirdPersonCamera, ToAboard, ToBevy};

/// Moves Bevy's origin to this entity whenever it strays too far, so that single precision never shakes the picture.
/// Put it on the camera or the player.
///
/// Every `Transform` without a parent is shifted, and [`OriginShifted`] is written. The world's own coordinates stay.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct FloatingOrigin {
    /// Metres that it may stray; 256 by default, where a float resolves 0.03 mm.
    pub threshold: f32,
}

impl Default for FloatingOrigin {
    fn default() -> Self {
        Self { threshold: 256.0 }
    }
}

impl FloatingOrigin {
    setters!(threshold: f32);
}

/// Bevy's origin has moved. Add `shift` to any point that the game keeps outside a `Transform`.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OriginShifted {
    /// Metres that were added to every `Transform` without a parent.
    pub shift: Vec3,
}

/// Where a root is in the world while its translation is `shown`. A trip far away and back would round it otherwise.
#[derive(Component, Clone, Copy)]
pub(crate) struct Exact {
    pub position: DVec3,
    pub shown: Vec3,
}

type Roots<'a> = (Entity, &'a mut Transform, Option<&'a Exact>);

pub(crate) fn shift_origin(
    ecs: &mut World,
    viewers: &mut QueryState<(Entity, &FloatingOrigin)>,
    roots: &mut QueryState<Roots<'static>, (Without<ChildOf>, Allow<Disabled>)>,
) {
    let Some((viewer, floating)) = viewers.iter(ecs).next() else { return };
    let world = ecs.resource::<AboardWorld>();
    let old = world.origin;
    let next = |focus| aboard_engine::next_origin(old, focus, floating.threshold.into());
    let Some(new) = focus(ecs, world, viewer).and_then(next) else { return };

    let in_place = unmoved_in_world(ecs);
    let shift = |(entity, mut transform, exact): (Entity, Mut<Transform>, Option<&Exact>)| {
        let exact = exact.filter(|exact| exact.shown == transform.translation);
        let position = exact.map_or(old + transform.translation.to_aboard(), |exact| exact.position);
        transform.translation = (position - new).to_bevy();
        (entity, Exact { position, shown: transform.translation })
    };
    let shifted: Vec<_> = roots.iter_mut(ecs).map(shift).collect();
    ecs.insert_batch(shifted);
    ecs.resource_scope(|ecs, mut world: Mut<AboardWorld>| {
        world.origin = new;
        // Nothing has moved in the world, so the new transforms must not read as the game's changes.
        let placements: EntityHashMap<_> =
            in_place.into_iter().map(|it| (it, Placement::of(ecs, &world, it))).collect();
        for (entity, link) in world.links.iter_mut().filter(|(_, link)| link.placement.frame == FrameId::WORLD) {
            link.placement = placements.get(&entity).copied().unwrap_or(link.placement);
        }
    });
    ecs.write_message(OriginShifted { shift: (old - new).to_bevy() });
}

/// Where the viewer is about to be drawn, so that even the frame after a teleport is steady.
fn focus(ecs: &World, world: &AboardWorld, viewer: Entity) -> Option<DVec3> {
    let third = ecs.get::<ThirdPersonCamera>(viewer).map(|camera| camera.target);
    let entity = third.or(ecs.get::<FirstPersonCamera>(viewer).map(|camera| camera.target)).unwrap_or(viewer);
    if let Ok(id) = world.id(entity) {
        return Some(world.character(id).ok()?.pose().position);
    }
    let placement = Placement::of_fixed(ecs, world, entity);
    Some(world.frame(placement.frame).ok()?.pose().point(placement.drawn().pose.position))
}

/// The entities that are on no frame, but for disabled ones that the game has moved meanwhile.
fn unmoved_in_world(ecs: &mut World) -> Vec<Entity> {
    let links = &mut ecs.resource_mut::<AboardWorld>().into_inner().links;
    let unframed = links.iter_mut().filter(|(_, link)| link.placement.frame == FrameId::WORLD);
    let unframed: Vec<_> = unframed.map(|(entity, link)| (entity, link.placement.own)).collect();
    unframed.into_iter().filter(|(entity, own)| ecs.get(*entity) == Some(own)).map(|(entity, _)| entity).collect()
}

/// An animation writes a root's translation as it was authored, which is in the world's coordinates. So while animations play, each
/// such root is given those, and afterwards it is shifted back.
#[cfg(feature = "animation")]
pub(crate) mod animated {
    use bevy::animation::AnimatedBy;
    use bevy::prelude::*;

    use crate::{AboardWorld, ToAboard, ToBevy};

    /// Each with the translation that it had, and the one that it was given.
    #[derive(Resource, Default)]
    pub(crate) struct Unshifted(Vec<(Entity, Vec3, Vec3)>);

    type AnimatedRoots<'w, 's, 't> = Query<'w, 's, (Entity, &'t mut Transform), (With<AnimatedBy>, Without<ChildOf>)>;

    pub(crate) fn unshift(world: Res<AboardWorld>, mut unshifted: ResMut<Unshifted>, mut roots: AnimatedRoots) {
        for (entity, mut transform) in roots.iter_mut().filter(|_| world.origin != aboard::glam::DVec3::ZERO) {
            let translation = &mut transform.bypass_change_detection().translation;
            let given = world.to_world(*translation).to_bevy();
            unshifted.0.push((entity, std::mem::replace(translation, given), given));
        }
    }

    pub(crate) fn reshift(world: Res<AboardWorld>, mut unshifted: ResMut<Unshifted>, mut roots: AnimatedRoots) {
        for (entity, old, given) in unshifted.0.drain(..) {
            if let Ok((_, mut transform)) = roots.get_mut(entity) {
                let translation = &mut transform.bypass_change_detection().translation;
                *translation = if *translation == given { old } else { world.to_scene(translation.to_aboard()) };
            }
        }
    }
}
