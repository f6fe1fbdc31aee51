//! `[[spawner]]`.

use aboard::{Spawner, SpawnerId};

use super::{Builder, OrRefused};
use crate::Problem;
use crate::text::{Result, Table};

impl Builder<'_, '_> {
    pub(super) fn spawner(&mut self, table: &Table) -> Result<SpawnerId> {
        let (grid, target) = (self.find_grid(table.need("voxels")?)?, self.find_character(table.need("target")?)?);
        let mut spawner = Spawner::new(grid, target).user_id(table.or("user_id", 0)?);
        spawner = table.set("every", spawner, Spawner::every)?;
        spawner = table.set("limit", spawner, Spawner::limit)?;
        spawner = table.set("seed", spawner, |spawner, seed: i64| spawner.seed(seed.cast_unsigned()))?;
        spawner = table.set("band", spawner, |spawner, [from, to]: [u32; 2]| spawner.band(from, to))?;
        spawner = table.set("reach", spawner, Spawner::reach)?;
        spawner = table.set("cooldown", spawner, Spawner::cooldown)?;
        spawner = table.set("max_drop", spawner, Spawner::max_drop)?;
        if let Some(character) = table.value("character") {
            spawner = spawner.character(character.table(|table| self.unplaced_character(table))?);
        }
        self.world.add_spawner(spawner).or_refused(table)
    }

    /// A trace could not tell such a thing from the chaser.
    pub(super) fn refuse_names_of_chasers(&self) -> Result<()> {
        let clashes = self.declared.iter().filter_map(|(name, &(value, _))| {
            let (spawner, number) = name.rsplit_once('-')?;
            let is_number = number.starts_with(|c| matches!(c, '1'..='9')) && number.parse::<u32>().is_ok();
            (is_number && self.names.spawner(spawner).is_some()).then_some((value, name, spawner))
        });
        let Some((value, name, spawner)) = clashes.min_by_key(|clash| clash.0.offset()) else { return Ok(()) };
        Err(value.error(Problem::Keys(format!("the name `{name}` is kept for a chaser of the spawner `{spawner}`"))))
    }
}
