//! The definition of a character, and making its node.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::node::CharacterData;
use super::{CharacterNode, CharacterSettings, Characters, Mode, Moves};
use crate::kinematic::{Footing, Rider};
use crate::space::id::Id;
use crate::space::placement::{Placement, placement_methods};
use crate::space::scene::Stage;
use crate::{CharacterId, Error};

/// A capsule that walks, jumps and rides frames. Its position is its feet, and it starts at rest in its frame.
///
/// ```
/// # use aboard::{Character, Input, Solid, World};
/// let mut world = World::default();
/// world.add_solid(Solid::cuboid([20.0, 1.0, 20.0]).at([0.0, -0.5, 0.0]))?;
/// let player = world.add_character(Character::new().tuned(|settings| settings.walk_speed = 6.0))?;
/// world.set_input(player, Input::walk([1.0, 0.0, 0.0]))?;
/// world.step();
/// assert!(world.character(player)?.pose().position.x > 0.0);
/// # Ok::<(), aboard::Error>(())
/// ```
#[doc(
    alias = "character controller",
    alias = "CharacterBody3D",
    alias = "KinematicCharacterController",
    alias = "pawn"
)]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Character {
    pub(crate) placement: Placement,
    pub(crate) settings: CharacterSettings,
    #[serde(default)]
    pub(crate) moves: Vec<Arc<str>>,
}

impl Character {
    /// A character with the default settings, at the world's origin.
    pub fn new() -> Self {
        Self::default()
    }

    placement_methods!();

    /// Replaces all its settings.
    #[must_use]
    pub fn settings(self, settings: CharacterSettings) -> Self {
        Self { settings, ..self }
    }

    /// Changes some of its settings.
    #[must_use]
    pub fn tuned(mut self, change: impl FnOnce(&mut CharacterSettings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Gives it a [`Move`](crate::Move) that is registered under this name. Moves are asked in the order that they were given.
    #[must_use]
    pub fn with_move(mut self, name: impl Into<Arc<str>>) -> Self {
        self.moves.push(name.into());
        self
    }
}

impl Characters {
    pub fn add(
        &mut self,
        stage: &Stage,
        registered: &Moves,
        Character { placement, settings, moves }: Character,
    ) -> Result<CharacterId, Error> {
        settings.check()?;
        let feet = stage.rigid_pose(placement)?;
        let previous = self.at_index(self.next_id().index().wrapping_sub(1)).map(|(_, node)| node);
        let alike = previous.filter(|node| *node.own.settings == settings);
        let mut own = CharacterData {
            enabled: true,
            manual: false,
            remote: false,
            crouched: false,
            mode: Mode::Idle,
            controls: Default::default(),
            timers: Default::default(),
            pitch: [0.0; 2],
            footing: Footing::new(settings.step_height, settings.slope_limit),
            settings: alike.map_or_else(|| settings.into(), |node| node.own.settings.clone()),
            parameters: Default::default(),
            user_id: placement.user_id,
            extras: None,
        };
        if !moves.is_empty() {
            own.edit_extras(|extras| extras.set_moves(&moves, registered))?;
        }
        let rider = Rider::new(placement.frame, CharacterNode::place_for(feet, settings.radius));
        Ok(self.insert(CharacterNode { rider, own }))
    }
}
