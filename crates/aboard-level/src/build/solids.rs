//! `[[solid]]`.

use aboard::{Outline, Solid, SolidId};
use glam::DVec3;

use super::placement::{self, place};
use super::shapes::SHAPES;
use super::{Builder, Cost, OrRefused};
use crate::text::{Result, Table};

impl Builder<'_, '_> {
    pub(super) fn solid(&mut self, table: &Table) -> Result<SolidId> {
        let shape = self.shape(table, table.exactly_one(&SHAPES)?)?;
        self.add_placed(table, Solid::new(shape))
    }

    pub(super) fn add_placed(&mut self, table: &Table, solid: Solid) -> Result<SolidId> {
        let solid = place!(self, table, surface(table, solid)?).scaled(placement::scale(table)?);
        let id = self.world.add_solid(solid).or_refused(table)?;
        // The world makes a hull of an unevenly scaled round shape, which takes memory as a mesh does.
        let solid = self.world.solid(id).or_refused(table)?;
        let DVec3 { x, y, z } = solid.scale().abs();
        let triangles = match solid.outline() {
            Some(Outline::Sphere { .. } | Outline::Capsule { .. }) if x != y || x != z => 1024,
            Some(Outline::Cylinder { .. }) if x != z => 128,
            _ => 0,
        };
        self.budget.spend(table, Cost::Triangles, triangles)?;
        Ok(id)
    }
}

/// The keys that say how a solid is met and stood on.
pub(super) fn surface(table: &Table, mut solid: Solid) -> Result<Solid> {
    solid = table.set("layers", solid, Solid::layers)?;
    solid = table.set("one_way", solid, Solid::one_way)?;
    solid = table.set("query_only", solid, Solid::query_only)?;
    solid = table.set("surface_velocity", solid, |solid, velocity: DVec3| solid.surface_velocity(velocity))?;
    solid = table.set("grip", solid, Solid::grip)?;
    table.set("tag", solid, |solid, tag: &str| solid.tagged(tag))
}
