//! Who plays which character on a server.

use aboard::{Character, CharacterId, Error, World};
use aboard_net::Host;

use super::playable;

/// Joiners take the level's own characters first, which its spawners are after, and then copies of the first.
pub struct Cast {
    of_level: Vec<CharacterId>,
    extra: Character,
}

impl Cast {
    /// From the level's world as it starts.
    pub fn of(world: &World) -> Self {
        let extra = world.characters().next().map_or_else(Character::new, |first| {
            let feet = first.local_pose();
            Character::new().settings(*first.settings()).on(first.frame()).at(feet.position).rotated(feet.rotation)
        });
        Self { of_level: playable(world), extra }
    }

    pub fn enter(&self, world: &mut World, host: &Host) -> Result<CharacterId, Error> {
        let free = self.of_level.iter().find(|&&id| host.player_of(id).is_none() && world.character(id).is_ok());
        free.map_or_else(|| world.add_character(self.extra.clone()), |&id| Ok(id))
    }

    pub fn leave(&self, world: &mut World, character: CharacterId) -> Result<(), Error> {
        if self.of_level.contains(&character) { Ok(()) } else { world.remove_character(character) }
    }
}
