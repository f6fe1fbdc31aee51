//! Saves.

use aboard::GameData;
use aboard_level::{Names, Save};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::AboardWorld;

/// In a save, on the things of disabled entities.
#[derive(Serialize, Deserialize)]
struct WasDisabled;

impl GameData for WasDisabled {
    const NAME: &str = "aboard-bevy/disabled";
}

impl AboardWorld {
    /// What the level or the last save calls its things. Their entities have the same as `Name`s.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The whole world as it is now, with the level's names and fingerprint, to be written to a file. On a host it is as if every
    /// client had just left.
    pub fn save(&self) -> Save {
        let mut copy = aboard::World::from(self.core.snapshot());
        #[cfg(feature = "net")]
        for &guest in &self.guests {
            copy.character_mut(guest).into_iter().for_each(|mut guest| guest.leave());
        }
        for thing in self.unpack_disabled_into(&mut copy) {
            copy.set_data(thing, &WasDisabled).ok();
        }
        let save = Save::new(&copy).with_names(self.names.clone());
        if let Some(level) = &self.level { save.with_level(level.fingerprint) } else { save }
    }

    /// Returns to a save, as [`restore`](Self::restore) does.
    pub fn load(&mut self, save: &Save) {
        self.restore(save.snapshot());
        self.names = save.names().clone();
    }
}

/// After a load, and before the things could take part in a tick.
pub(crate) fn disable_as_saved(mut commands: Commands, mut world: ResMut<AboardWorld>) {
    if !world.links.was_replaced && !world.links.followed.is_new_world() {
        return;
    }
    for thing in world.all_data::<WasDisabled>().map(|(thing, _)| thing).collect::<Vec<_>>() {
        world.core.remove_data::<WasDisabled>(thing).ok();
        world.entity(thing).into_iter().for_each(|entity| _ = commands.entity(entity).insert(Disabled));
    }
}
