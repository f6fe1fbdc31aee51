//! Where Bevy's hierarchy puts an entity.

use aboard::glam::DVec3;
use aboard::{FrameId, Pose};
use bevy::prelude::*;

use super::{Links, Site};
use crate::{ToAboard, ToBevy};

/// Has an entity despawned with another that is not its parent: the level that it came from, or the scene that a
/// character, a crate or a body was spawned in and has been taken out of.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[relationship(relationship_target = Belongings)]
pub struct BelongsTo(pub Entity);

/// The entities that have [`BelongsTo`] this one.
#[derive(Component, Debug, Reflect)]
#[reflect(Component, Debug)]
#[relationship_target(relationship = BelongsTo, linked_spawn)]
pub struct Belongings(Vec<Entity>);

/// On whatever is linked or places something that is, so that other entities' moves cost nothing.
#[derive(Component)]
pub(crate) struct Watched;

/// An entity's transform in the nearest frame above it; in Bevy's coordinates if there is none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    pub frame: FrameId,
    /// Of the plain entities between it and that frame.
    pub offset: Transform,
    pub own: Transform,
}

/// A NaN equals itself here, so that it is refused only once.
impl PartialEq for Placement {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (f32, f32)| a == b || a.is_nan() && b.is_nan();
        self.frame == other.frame && self.numbers().zip(other.numbers()).all(same)
    }
}

pub(crate) fn ancestors(ecs: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |&entity: &Entity| ecs.get::<ChildOf>(entity).map(ChildOf::parent);
    std::iter::successors(parent(&entity), parent)
}

impl Placement {
    pub fn of(ecs: &World, links: &Links, entity: Entity) -> Self {
        let transform = |entity| ecs.get::<Transform>(entity).copied().unwrap_or_default();
        let mut placement = Self { own: transform(entity), ..default() };
        for ancestor in ancestors(ecs, entity) {
            match links.id(ancestor) {
                Ok(frame) => return Self { frame, ..placement },
                Err(_) => placement.offset = transform(ancestor) * placement.offset,
            }
        }
        placement
    }

    /// For a solid or the like, which stays where it is on its own entity's frame.
    pub fn of_fixed(ecs: &World, links: &Links, entity: Entity) -> Self {
        links.id(entity).map_or_else(|_| Self::of(ecs, links, entity), |frame| Self { frame, ..default() })
    }

    pub fn site(&self, origin: DVec3) -> Site {
        let transform = self.offset * self.own;
        let Pose { position, rotation } = transform.to_aboard();
        let pose = Pose::new(position + self.origin(origin), rotation);
        Site { frame: self.frame, pose, scale: transform.scale.to_aboard() }
    }

    /// The entity's own transform that would put it at a site in this frame.
    pub fn own_for(&self, site: Site, origin: DVec3) -> Transform {
        let pose = Pose::new(site.pose.position - self.origin(origin), site.pose.rotation);
        let transform = pose.to_bevy().with_scale(site.scale.to_bevy());
        if self.offset == Transform::IDENTITY {
            return transform;
        }
        let back = self.offset.rotation.inverse();
        Transform {
            translation: back * (transform.translation - self.offset.translation) / self.offset.scale,
            rotation: back * transform.rotation,
            scale: transform.scale / self.offset.scale,
        }
    }

    /// Whether the two differ only by rounding.
    pub fn is_near(&self, other: &Self) -> bool {
        self.numbers().zip(other.numbers()).all(|(a, b)| (a - b).abs() <= 1e-6 * a.abs().max(1.0))
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        let parts = |it: Transform| [it.translation.extend(0.0), it.rotation.into(), it.scale.extend(0.0)];
        [self.offset, self.own].into_iter().flat_map(parts).flat_map(|part| part.to_array())
    }

    fn origin(&self, origin: DVec3) -> DVec3 {
        if self.frame == FrameId::WORLD { origin } else { DVec3::ZERO }
    }
}
