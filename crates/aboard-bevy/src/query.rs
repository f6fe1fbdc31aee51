//! Rays, sweeps and overlaps.

use std::sync::Arc;

use aboard::{Layers, Pose};
use bevy::prelude::*;

use crate::convert::setters;
use crate::{AboardError, AboardWorld, Shape, ToAboard, ToBevy};

/// What a [ray](AboardWorld::ray), a sweep or an overlap meets: by default every solid, crate and enabled character.
#[derive(Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// The layers to meet, one a bit.
    pub mask: u32,
    /// Solids, crates and characters to leave out; for a frame, all the solids that it carries.
    pub ignored: Vec<Entity>,
    /// Whether to leave out characters and crates.
    pub solids_only: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self { mask: Layers::ALL.0, ignored: Vec::new(), solids_only: false }
    }
}

impl Filter {
    /// Leaves out one more entity.
    #[must_use]
    pub fn ignoring(mut self, entity: Entity) -> Self {
        self.ignored.push(entity);
        self
    }

    setters!(mask: u32, solids_only: bool);
}

/// What a [ray](AboardWorld::ray), a sweep or an overlap found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// A solid, a crate or a character.
    pub entity: Entity,
    /// Its surface's tag.
    pub tag: Option<Arc<str>>,
    /// The frame or crate that carries the surface; none for the world.
    pub frame: Option<Entity>,
    /// Metres travelled before the hit. For an overlap it is negative: the depth.
    pub distance: f32,
    /// On the surface.
    pub point: Vec3,
    /// The unit normal there.
    pub normal: Vec3,
    /// The point as a child of `frame` would have it: for a decal that stays on its ship.
    pub local_point: Vec3,
    /// The normal in the axes of `frame`.
    pub local_normal: Vec3,
    /// For voxels, which block was hit.
    pub block: Option<BlockHit>,
}

/// The block that a [`Hit`] is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockHit {
    /// The cell to break.
    pub cell: IVec3,
    /// The step through the face that was hit: `cell + face` is the cell to build in.
    pub face: IVec3,
}

/// Queries are in Bevy's coordinates. In the fixed schedule they see the last tick, and elsewhere what is drawn.
impl AboardWorld {
    /// The first thing within `max_distance` metres along a ray.
    ///
    /// ```
    /// # use {aboard_bevy::prelude::*, bevy::prelude::*};
    /// fn shoot(world: Res<AboardWorld>, player: Single<(Entity, &Transform), With<Character>>) -> Result {
    ///     let (me, feet) = *player;
    ///     let aim = Ray3d::new(feet.translation + feet.up() * 1.6, feet.forward());
    ///     if let Some(hit) = world.ray(aim, 100.0, &Filter::default().ignoring(me))? {
    ///         println!("hit {} at {}", hit.entity, hit.point);
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    /// If a number is not finite or in range.
    pub fn ray(&self, ray: Ray3d, max_distance: f32, filter: &Filter) -> Result<Option<Hit>, AboardError> {
        let (origin, direction) = (self.to_world(ray.origin), ray.direction.as_vec3().to_aboard());
        Ok(self.filtered(filter).ray(origin, direction, max_distance.into())?.and_then(|hit| self.scene_hit(hit)))
    }

    /// The first thing that a shape meets as it moves by `travel` metres. The transform's scale is ignored.
    ///
    /// # Errors
    /// If a number is not finite or in range, or the shape is voxels or needs a `Mesh3d`.
    pub fn sweep(
        &self,
        shape: &Shape,
        from: Transform,
        travel: Vec3,
        filter: &Filter,
    ) -> Result<Option<Hit>, AboardError> {
        let hit = self.filtered(filter).sweep(&shape.to_core()?, self.world_pose(from), travel.to_aboard())?;
        Ok(hit.and_then(|hit| self.scene_hit(hit)))
    }

    /// All that a shape overlaps, each with its deepest contact. The transform's scale is ignored.
    ///
    /// # Errors
    /// If a number is not finite or in range, or the shape is voxels or needs a `Mesh3d`.
    pub fn overlap(&self, shape: &Shape, at: Transform, filter: &Filter) -> Result<Vec<Hit>, AboardError> {
        let hits = self.filtered(filter).overlap(&shape.to_core()?, self.world_pose(at))?;
        Ok(hits.into_iter().filter_map(|hit| self.scene_hit(hit)).collect())
    }

    fn world_pose(&self, transform: Transform) -> Pose {
        Pose::new(self.to_world(transform.translation), transform.rotation.to_aboard())
    }

    fn filtered(&self, filter: &Filter) -> aboard::Query<'_> {
        let ignored = filter.ignored.iter().flat_map(|&entity| self.links.objects(entity));
        let query = ignored.fold(self.query().mask(Layers(filter.mask)), aboard::Query::ignoring);
        let query = if filter.solids_only { query.solids_only() } else { query };
        self.alpha.into_iter().fold(query, aboard::Query::as_drawn)
    }

    fn scene_hit(&self, hit: aboard::Hit) -> Option<Hit> {
        let (frame, point) = (self.entity(hit.frame), self.to_scene(hit.point));
        let local_point = (hit.local_point / self.frame(hit.frame).ok()?.scale()).to_bevy();
        Some(Hit {
            entity: self.entity(hit.object)?,
            tag: hit.tag,
            frame,
            distance: hit.distance as f32,
            point,
            normal: hit.normal.to_bevy(),
            local_point: frame.map_or(point, |_| local_point),
            local_normal: hit.local_normal.to_bevy(),
            block: hit.block.map(|block| BlockHit { cell: block.cell.to_bevy(), face: block.face.normal().to_bevy() }),
        })
    }
}
