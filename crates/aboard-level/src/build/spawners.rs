//! `[[spawner]]` and `[[chaser]]`.

use aboard::glam::DVec3;
use aboard::{Birthplace, CharacterId, FrameId, Spawner, SpawnerId, Steering};

use super::{Builder, OrRefused};
use crate::Problem;
use crate::text::{Result, Table, Value};

impl Builder<'_, '_> {
    pub(super) fn spawner(&mut self, table: &Table) -> Result<SpawnerId> {
        let place = table.exactly_one(&["voxels", "volume"])?;
        let birthplace: Birthplace = match place.key() {
            "voxels" => self.find_grid(place)?.into(),
            _ => self.find_volume(place)?.into(),
        };
        let targets = self.targets(table.need("target")?)?;
        let mut spawner = Spawner::new(birthplace, targets[0]).other_targets(targets[1..].iter().copied());
        spawner = table.set("user_id", spawner, Spawner::user_id)?;
        spawner = table.set("every", spawner, Spawner::every)?;
        spawner = table.set("limit", spawner, Spawner::limit)?;
        spawner = table.set("seed", spawner, |spawner, seed: i64| spawner.seed(seed.cast_unsigned()))?;
        spawner = table.set("band", spawner, |spawner, [from, to]: [u32; 2]| spawner.band(from, to))?;
        spawner = table.set("reach", spawner, Spawner::reach)?;
        spawner = table.set("cooldown", spawner, Spawner::cooldown)?;
        spawner = table.set("max_drop", spawner, Spawner::max_drop)?;
        spawner = table.set("swims", spawner, Spawner::swims)?;
        spawner = table.set("through", spawner, Spawner::through)?;
        if let Some(character) = table.value("character") {
            spawner = spawner.character(character.table(|table| self.unplaced_character(table))?);
        }
        self.world.add_spawner(spawner).or_refused(table)
    }

    pub(super) fn chaser(&mut self, table: &Table) -> Result<()> {
        let (who, goal) = (table.need::<Value>("who")?, table.exactly_one(&["target", "to"])?);
        let id = self.find_character(who)?;
        if self.world.journey(id).is_some() {
            return Err(who.error(Problem::Keys(format!("`{}` is a chaser already", who.read::<&str>()?))));
        }
        let mut steering = if goal.key() == "target" {
            Steering::chase_nearest(self.targets(goal)?).attacking(table.or("cooldown", 1.0)?)
        } else {
            let frame = table.value("frame").map_or(Ok(FrameId::WORLD), |frame| self.find_frame(frame))?;
            let scale = self.world.frame(frame).or_refused(table)?.scale();
            Steering::go_to(frame, scale * DVec3::from(goal.read::<[f64; 3]>()?))
        };
        steering = table.set("reach", steering, Steering::reach)?;
        steering = table.set("max_drop", steering, Steering::max_drop)?;
        steering = table.set("swims", steering, Steering::swims)?;
        steering = table.set("through", steering, Steering::through)?;
        self.world.set_steering(id, steering).or_refused(table)?;
        table.finish()
    }

    /// One at least.
    fn targets(&self, value: Value) -> Result<Vec<CharacterId>> {
        let names = if value.toml().is_array() { value.read()? } else { vec![value] };
        if names.is_empty() {
            return Err(value.not("the name of a character, or a list of some"));
        }
        names.into_iter().map(|name| self.find_character(name)).collect()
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
