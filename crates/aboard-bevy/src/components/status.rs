//! What a character is doing.

use bevy::prelude::*;

use crate::convert::mirrored_enum;
use crate::{AboardWorld, SteeringProgress, ToBevy};

aboard::with_states!(mirrored_enum! {
    /// What a character is doing.
    CharacterState = State
});

/// A [`Character`](crate::Character) as the last tick left it. Writing it does nothing.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterStatus {
    /// What it is doing.
    pub state: CharacterState,
    /// The name of the game's move that is under way.
    pub active_move: Option<String>,
    /// The frame or crate that carries it; none for the world.
    pub frame: Option<Entity>,
    /// The solid or crate that it stands on.
    pub ground: Option<Entity>,
    /// The crate that it holds.
    pub held: Option<Entity>,
    /// The crate or body that it carries.
    pub load: Option<Entity>,
    /// The seat that it is in.
    pub seat: Option<Entity>,
    /// How it is getting on, if it is [steered](crate::Steering) or is a spawner's chaser.
    pub progress: Option<SteeringProgress>,
    /// Metres a second relative to what carries it, in the world's axes: the speed to animate by.
    pub velocity: Vec3,
    /// Metres a second in the world.
    pub world_velocity: Vec3,
    /// Its own up.
    pub up: Vec3,
    /// Metres, of its capsule: less when crouched.
    pub height: f32,
}

pub(crate) fn publish_status(world: Res<AboardWorld>, mut characters: Query<&mut CharacterStatus>) {
    for character in world.characters() {
        let Some(mut status) = world.entity(character.id()).and_then(|it| characters.get_mut(it).ok()) else {
            continue;
        };
        status.set_if_neq(CharacterStatus {
            state: character.state().into(),
            active_move: character.active_move().map(str::to_owned),
            frame: world.entity(character.frame()),
            ground: character.ground().and_then(|ground| world.entity(ground.solid)),
            held: character.held_crate().and_then(|held| world.entity(held)),
            load: character.load().and_then(|load| world.entity(load)),
            seat: character.seat().and_then(|seat| world.entity(seat)),
            progress: world.journey(character.id()).map(|journey| journey.progress().into()),
            velocity: character.velocity().to_bevy(),
            world_velocity: character.world_velocity().to_bevy(),
            up: character.up().to_bevy(),
            height: character.height() as f32,
        });
    }
}
