//! A character's properties as the core's settings. Both go by the core's own list, so a new setting cannot be missed.

use aboard::{CharacterMut, CharacterSettings, Layers};
use godot::obj::WithBaseField;

use super::{AboardCharacter, Facing};
use crate::error::Outcome;
use crate::nodes::choice;

/// Rounded, since a scene's file keeps a right angle as a little more than one.
fn degrees(radians: f64) -> f64 {
    (radians.to_degrees() * 1e4).round() / 1e4
}

/// The value of one setting.
macro_rules! setting {
    ($node:ident, slope_limit) => {
        degrees($node.floor_max_angle)
    };
    ($node:ident, turn_speed) => {
        degrees($node.turn_speed)
    };
    ($node:ident, upright_speed) => {
        degrees($node.upright_speed)
    };
    ($node:ident, landing_angle) => {
        degrees($node.landing_angle)
    };
    ($node:ident, pitch_limit) => {
        degrees($node.pitch_limit)
    };
    ($node:ident, layers) => {
        Layers($node.base().get_collision_layer())
    };
    ($node:ident, mask) => {
        Layers($node.base().get_collision_mask())
    };
    ($node:ident, facing) => {
        match choice("facing", $node.facing).unwrap_or_default() {
            Facing::Move => aboard::Facing::Move,
            Facing::Look => aboard::Facing::Look,
            Facing::Locked => aboard::Facing::Locked,
        }
    };
    ($node:ident, $name:ident) => {
        $node.$name
    };
}

macro_rules! settings {
    ({ $($name:ident: $type:ident)* }) => {
        impl AboardCharacter {
            pub fn core_settings(&self) -> CharacterSettings {
                let mut settings = CharacterSettings::default();
                $(settings.$name = setting!(self, $name);)*
                settings
            }
        }

        /// One that is refused does not hold back the rest.
        pub(super) fn tune(character: &mut CharacterMut, wanted: &CharacterSettings) -> Outcome {
            if character.tune(|settings| *settings = *wanted).is_ok() {
                return Ok(());
            }
            let each = [$(character.tune(|settings| settings.$name = wanted.$name)),*];
            let causes = Vec::from_iter(each.into_iter().filter_map(Result::err).map(|cause| cause.to_string()));
            Err(causes.join("; ").replace("slope_limit", "floor_max_angle, in degrees,").into())
        }
    };
}

aboard::with_character_settings!(settings! {});
