//! Keeps Bevy's origin near the viewer.

use aboard::FrameId;
use aboard::glam::DVec3;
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
    roots: &mut QueryState<Roots<'static>, Without<ChildOf>>,
) {
    let Some((viewer, floating)) = viewers.iter(ecs).next() else { return };
    let world = ecs.resource::<AboardWorld>();
    let old = world.origin;
    let far = |focus: &DVec3| focus.is_finite() && focus.distance(old) > floating.threshold.max(1.0).into();
    let Some(new) = focus(ecs, world, viewer).filter(far).map(DVec3::round) else { return };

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
        let unframed = world.links.iter_mut().filter(|(_, link)| link.placement.frame == FrameId::WORLD);
        let entities: Vec<Entity> = unframed.map(|(entity, _)| entity).collect();
        let placements: Vec<_> = entities.iter().map(|&entity| Placement::of(ecs, &world.links, entity)).collect();
        let unframed = world.links.iter_mut().filter(|(_, link)| link.placement.frame == FrameId::WORLD);
        unframed.zip(placements).for_each(|((_, link), placement)| link.placement = placement);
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
    let site = Placement::of_fixed(ecs, &world.links, entity).site(world.origin);
    let frame = world.frame(site.frame).ok()?;
    Some(frame.pose().point(site.pose.position * frame.scale()))
}
