//! `[[character]]`, `[[crate]]` and `[[seat]]`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use aboard::{Character, CharacterId, CharacterSettings, Crate, CrateId, Facing, Seat, SeatId};
use glam::DVec3;

use super::placement::place;
use super::{Builder, OrRefused};
use crate::Problem;
use crate::text::{Read, Result, Table, Value};

impl Builder<'_, '_> {
    pub(super) fn character(&mut self, table: &Table) -> Result<CharacterId> {
        let character = place!(self, table, self.unplaced_character(table)?);
        self.world.add_character(character).or_refused(table)
    }

    /// Its settings and its moves.
    pub(super) fn unplaced_character(&self, table: &Table) -> Result<Character> {
        let mut character = Character::new().settings(settings(table)?);
        for name in table.get::<Vec<Value>>("moves")?.unwrap_or_default() {
            character = character.with_move(name.one_of("registered move", self.world.moves().names())?);
        }
        Ok(character)
    }

    pub(super) fn sit(&mut self, table: &Table, id: CharacterId, seat: Value) -> Result<()> {
        let seat_id = self.find_seat(seat)?;
        if self.world.seat(seat_id).or_refused(table)?.sitter().is_some() {
            return Err(seat.not("a seat that no other character starts in"));
        }
        self.world.character_mut(id).and_then(|mut character| character.sit(seat_id)).or_refused(table)
    }

    pub(super) fn crate_(&mut self, table: &Table) -> Result<CrateId> {
        let mut new = place!(self, table, Crate::new());
        new = table.set("size", new, |new, size: DVec3| new.size(size))?;
        new = table.set("mass", new, Crate::mass)?;
        new = table.set("step_height", new, Crate::step_height)?;
        new = table.set("layers", new, Crate::layers)?;
        new = table.set("mask", new, Crate::mask)?;
        new = table.set("tag", new, |new, tag: &str| new.tagged(tag))?;
        self.world.add_crate(new).or_refused(table)
    }

    pub(super) fn seat(&mut self, table: &Table) -> Result<SeatId> {
        let mut seat = place!(self, table, Seat::new());
        seat = table.set("reach", seat, Seat::reach)?;
        seat = table.set("flies", seat, Seat::flies)?;
        self.world.add_seat(seat).or_refused(table)
    }
}

/// Every setting that is a number, by the name that it is serialised under: a new one is a key of levels at once.
static NUMBERS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let defaults = ciborium::Value::serialized(&CharacterSettings::default()).ok();
    let fields = defaults.and_then(|defaults| defaults.into_map().ok()).unwrap_or_default();
    fields.into_iter().filter(|(_, value)| value.is_float()).filter_map(|(key, _)| key.into_text().ok()).collect()
});

fn settings(table: &Table) -> Result<CharacterSettings> {
    let mut numbers = BTreeMap::new();
    for key in NUMBERS.iter() {
        numbers.extend(table.get::<f64>(key)?.map(|number| (key, number)));
    }
    let settings = ciborium::Value::serialized(&numbers).and_then(|numbers| numbers.deserialized());
    let mut settings: CharacterSettings = settings.map_err(|error| table.error(Problem::Keys(error.to_string())))?;
    settings.air_jumps = table.or("air_jumps", settings.air_jumps)?;
    settings.facing = table.or("facing", settings.facing)?;
    settings.crowd = table.or("crowd", settings.crowd)?;
    settings.layers = table.or("layers", settings.layers)?;
    settings.mask = table.or("mask", settings.mask)?;
    Ok(settings)
}

impl Read<'_> for Facing {
    fn read(value: Value) -> Result<Self> {
        value.word(&[("move", Self::Move), ("look", Self::Look), ("locked", Self::Locked)])
    }
}
