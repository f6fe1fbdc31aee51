//! Where Bevy's hierarchy puts an entity.

use aboard::glam::{DAffine3, DMat3, DVec3};
use aboard::{FrameId, Pose};
use aboard_engine::Decomposed;
use bevy::prelude::*;

use crate::convert::unscaled;
use crate::{AboardWorld, ToAboard, ToBevy};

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
#[derive(Component, Default)]
pub(crate) struct Watched;

/// An entity's transform, and what Bevy multiplies that by up to the nearest frame.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub frame: FrameId,
    /// The core's scale of that frame.
    pub frame_scale: DVec3,
    /// From the coordinates of the entity's parent to metres in that frame. For the world it includes the floating origin.
    pub offset: DAffine3,
    pub own: Transform,
}

/// A place in a frame as the core takes it: before that frame's scale.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub frame: FrameId,
    pub pose: Pose,
    pub scale: DVec3,
    /// What a shape's points are multiplied by before the scale, if it is drawn sheared. The core never shears.
    pub shear: Option<DMat3>,
}

/// A NaN equals itself here, so that it is refused only once.
impl PartialEq for Placement {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (f64, f64)| a == b || a.is_nan() && b.is_nan();
        self.frame == other.frame && self.numbers().zip(other.numbers()).all(same)
    }
}

pub(crate) fn ancestors(ecs: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |&entity: &Entity| ecs.get::<ChildOf>(entity).map(ChildOf::parent);
    std::iter::successors(parent(&entity), parent)
}

impl Placement {
    /// For an entity with no parent.
    pub fn root(world: &AboardWorld, own: Transform) -> Self {
        Self { frame: FrameId::WORLD, frame_scale: DVec3::ONE, offset: DAffine3::from_translation(world.origin), own }
    }

    /// For a child of a frame's entity.
    pub fn on(world: &AboardWorld, frame: FrameId, own: Transform) -> Self {
        let link = world.links.entity(frame.into()).and_then(|entity| world.links.carrier(entity));
        let Some(link) = link else { return Self::root(world, own) };
        let frame_scale = world.frame(frame).map_or(DVec3::ONE, |frame| frame.scale());
        Self { frame, frame_scale, offset: DAffine3::from_mat3(link.stretch()), own }
    }

    pub fn of(ecs: &World, world: &AboardWorld, entity: Entity) -> Self {
        let transform = |entity| ecs.get::<Transform>(entity).copied().unwrap_or_default();
        let (mut frame, mut between) = (FrameId::WORLD, DAffine3::IDENTITY);
        for ancestor in ancestors(ecs, entity) {
            if let Ok(id) = world.id(ancestor) {
                frame = id;
                break;
            }
            between = affine(transform(ancestor)) * between;
        }
        let placement = Self::on(world, frame, transform(entity));
        Self { offset: placement.offset * between, ..placement }
    }

    /// For a solid or the like, which stays where it is on its own entity's frame.
    pub fn of_fixed(ecs: &World, world: &AboardWorld, entity: Entity) -> Self {
        world.id(entity).map_or_else(|_| Self::of(ecs, world, entity), |frame| Self::on(world, frame, default()))
    }

    /// Below a scale of zero all places are one. A thing that has a place keeps it, and only its scale is refused.
    pub fn unless_collapsed(self, old: Option<Self>) -> Self {
        let old = old.filter(|_| !self.offset.matrix3.determinant().is_normal());
        old.map_or(self, |old| Self { own: old.own.with_scale(Vec3::ZERO), ..old })
    }

    /// For what has no size of its own to scale.
    pub fn without_scale(mut self) -> Self {
        self.own.scale = Vec3::ONE;
        self
    }

    /// In metres in its frame.
    pub fn drawn(&self) -> Decomposed {
        let (pose, scale) = (self.own.to_aboard(), self.own.scale.to_aboard());
        if self.offset.matrix3 == DMat3::IDENTITY {
            return Decomposed {
                pose: Pose { position: pose.position + self.offset.translation, ..pose },
                scale,
                shear: None,
            };
        }
        Decomposed::of(self.offset * affine(self.own), scale * self.frame_scale)
    }

    pub fn site(&self) -> Site {
        let Decomposed { pose, scale, shear } = self.drawn();
        Site { frame: self.frame, pose: unscaled(pose, self.frame_scale), scale: scale / self.frame_scale, shear }
    }

    /// The entity's own transform that would draw it at a pose in metres in this frame, with a whole scale.
    pub fn own_for(&self, pose: Pose, scale: DVec3) -> Transform {
        if self.offset.matrix3 == DMat3::IDENTITY {
            let pose = Pose { position: pose.position - self.offset.translation, ..pose };
            return pose.to_bevy().with_scale(scale.to_bevy());
        }
        let wanted = DAffine3::from_scale_rotation_translation(scale, pose.rotation, pose.position);
        let own = Decomposed::of(self.offset.inverse() * wanted, scale * self.frame_scale);
        // Where no transform will do, since that would have to shear, each of its axes at least has the right length.
        let axes = self.offset.matrix3 * DMat3::from_quat(own.pose.rotation);
        let stretch = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        own.pose.to_bevy().with_scale((scale / stretch).copysign(own.scale).to_bevy())
    }

    /// Whether the two transforms differ only by rounding.
    pub fn is_near(&self, other: &Self) -> bool {
        let is_near = |(a, b): (f64, f64)| (a - b).abs() <= 1e-6 * a.abs().max(1.0);
        let negated = Self { own: other.own.with_rotation(-other.own.rotation), ..*other };
        [other, &negated].iter().any(|other| self.numbers().zip(other.numbers()).all(is_near))
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let own = [self.own.translation.extend(0.0), self.own.rotation.into(), self.own.scale.extend(0.0)];
        let own = own.into_iter().flat_map(|part| part.to_array()).map(f64::from);
        own.chain(self.offset.to_cols_array()).chain(self.frame_scale.to_array())
    }
}

impl Site {
    /// Whether the two differ by no more than the rounding of a scale that was multiplied in and divided out.
    pub fn is_same(&self, other: &Self) -> bool {
        let are_near = |a: DVec3, b: DVec3| a.abs_diff_eq(b, 1e-12 * a.length().max(1.0));
        self.frame == other.frame
            && are_near(self.pose.position, other.pose.position)
            && self.pose.rotation.abs_diff_eq(other.pose.rotation, 1e-12)
            && self.scale.to_bevy() == other.scale.to_bevy()
            && self.shear == other.shear
    }
}

fn affine(transform: Transform) -> DAffine3 {
    let pose = transform.to_aboard();
    DAffine3::from_scale_rotation_translation(transform.scale.to_aboard(), pose.rotation, pose.position)
}
