//! Steering characters, and asking for routes.

use super::World;
use crate::agents::Surveyor;
use crate::navigation::{Navigator, Pace};
use crate::space::scene::Scene;
use crate::{CharacterId, Error, Journey, NavigationTile, Route, Steering};

impl World {
    /// Makes a character find its own way, by writing its input in each tick. It holds for a spawner's chaser too.
    ///
    /// # Errors
    /// [`Error::Stale`] for the character or its goal, or [`Error::Invalid`] naming the value.
    pub fn set_steering(&mut self, id: CharacterId, steering: Steering) -> Result<(), Error> {
        self.check_steering(id, &steering)?;
        self.state.chase.set_steering(id, steering, &mut self.state.characters);
        self.state.stage.record_thing(id);
        Ok(())
    }

    /// Leaves a character with no input, or a spawner's chaser to its spawner again.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn clear_steering(&mut self, id: CharacterId) -> Result<(), Error> {
        self.state.characters.find(id)?;
        self.state.chase.clear_steering(id, &mut self.state.characters);
        self.state.stage.record_thing(id);
        Ok(())
    }

    /// How a character is getting on, if it is steered or is a spawner's chaser.
    pub fn journey(&self, id: CharacterId) -> Option<Journey<'_>> {
        self.state.characters.get(id)?;
        self.state.chase.journey(id)
    }

    /// The way that a character would take with this steering, or `None` if there is none. It changes no state.
    ///
    /// It answers at once, so the first call in a place takes the time to build the meshes there.
    ///
    /// # Errors
    /// As for [`set_steering`](Self::set_steering).
    #[doc(alias = "find_path", alias = "CalculatePath", alias = "pathfinding")]
    pub fn route(&mut self, id: CharacterId, steering: &Steering) -> Result<Option<Route>, Error> {
        self.check_steering(id, steering)?;
        self.refresh_index();
        let (scene, mut atlas) =
            (Scene { stage: &self.state.stage, index: &self.cache.index }, self.state.chase.atlas.clone());
        let mut navigator = Navigator::new(scene, &mut atlas, &mut self.cache.chase.meshes, Pace::AtOnce);
        navigator.survey_decks();
        Ok(Surveyor { scene, characters: &self.state.characters }.route(&mut navigator, id, steering))
    }

    /// The tiles of the navigation meshes as steering and routes last used them, for drawing. They are a cache, so there are none where
    /// nobody has looked for a way.
    pub fn navigation_tiles(&self) -> impl Iterator<Item = NavigationTile<'_>> {
        self.cache
            .chase
            .meshes
            .tiles()
            .into_iter()
            .filter(|tile| self.state.stage.frames.nodes.get(tile.frame()).is_some())
    }

    fn check_steering(&self, id: CharacterId, steering: &Steering) -> Result<(), Error> {
        self.state.characters.find(id)?;
        if steering.targets().contains(&id) {
            return Err(Error::invalid("target", id, "another character than the one that is steered"));
        }
        steering.check_in(&self.state.stage, &self.state.characters)
    }
}
