//! Input as it is both predicted and sent.

use aboard::glam::{DVec3, Vec3};
use aboard::replica::Intent;
use aboard::{Buttons, CharacterId, Input, Space, World};
use serde::{Deserialize, Serialize};

const FULL: f64 = i16::MAX as f64;

/// Axes that do not depend on where the frame is in the world, which host and client may see differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Axes {
    #[default]
    Frame,
    Body,
    Look,
}

/// One tick's input. It has no root motion and no force, by which a client could choose its own speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Command {
    axes: Axes,
    direction: [i16; 3],
    steer: [i16; 3],
    /// Turn, look yaw and look pitch.
    turns: Option<Vec3>,
    buttons: u8,
    /// The game's own buttons: those that are held, and those that were pressed since the last tick.
    game_buttons: [u32; 2],
    game_axes: GameAxes,
}

/// Only those up to the last that is not zero are sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<f32>", into = "Vec<f32>")]
struct GameAxes([f32; 8]);

impl From<Vec<f32>> for GameAxes {
    fn from(axes: Vec<f32>) -> Self {
        Self(std::array::from_fn(|place| axes.get(place).copied().unwrap_or_default()))
    }
}

impl From<GameAxes> for Vec<f32> {
    fn from(GameAxes(axes): GameAxes) -> Self {
        axes[..axes.iter().rposition(|&axis| axis != 0.0).map_or(0, |last| last + 1)].to_vec()
    }
}

fn quantised(vector: DVec3) -> [i16; 3] {
    vector.to_array().map(|part| (part * FULL).round() as i16)
}

fn restored(parts: [i16; 3]) -> DVec3 {
    DVec3::from_array(parts.map(|part| f64::from(part) / FULL))
}

impl Command {
    /// What a character is being asked, once this tick's frames have moved.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let Intent { input, jump_pressed, interact_pressed, grab_wanted, pressed } = Intent::of(world, id)?;
        let axes = match input.space {
            Space::Body => Axes::Body,
            Space::Look => Axes::Look,
            _ => Axes::Frame,
        };
        let Input { direction, jump, sprint, crouch, grab, interact, .. } = input;
        let held = [jump, sprint, crouch, grab, interact, jump_pressed, interact_pressed, grab_wanted];
        Some(Self {
            axes,
            direction: quantised(direction),
            steer: quantised(input.steer),
            turns: Some(DVec3::new(input.turn, input.look_yaw, input.look_pitch).as_vec3())
                .filter(|&it| it != Vec3::ZERO),
            buttons: held.iter().rfold(0, |bits, &held| bits << 1 | u8::from(held)),
            game_buttons: [input.buttons.0, pressed.0],
            game_axes: GameAxes(input.axes),
        })
    }

    /// The same without what should happen only once, for ticks whose own command is missing.
    #[must_use]
    pub fn held(self) -> Self {
        Self {
            turns: self.turns.map(|turns| turns * Vec3::X),
            buttons: self.buttons & 0b1_1111,
            game_buttons: [self.game_buttons[0], 0],
            ..self
        }
    }

    fn button(self, bit: u8) -> bool {
        self.buttons >> bit & 1 == 1
    }

    pub fn intent(self) -> Intent {
        let space = match self.axes {
            Axes::Frame => Space::Frame,
            Axes::Body => Space::Body,
            Axes::Look => Space::Look,
        };
        let turns = self.turns.unwrap_or_default().as_dvec3();
        let input = Input::walk(restored(self.direction))
            .in_space(space)
            .steering(restored(self.steer))
            .turning(turns.x)
            .looking(turns.y, turns.z)
            .jumping(self.button(0))
            .sprinting(self.button(1))
            .crouching(self.button(2))
            .grabbing(self.button(3))
            .interacting(self.button(4))
            .holding(Buttons(self.game_buttons[0]), true)
            .with_axes(self.game_axes.0);
        Intent {
            input,
            jump_pressed: self.button(5),
            interact_pressed: self.button(6),
            grab_wanted: self.button(7),
            pressed: Buttons(self.game_buttons[1]),
        }
    }

    /// Makes it the character's input for the coming move.
    pub fn give(self, world: &mut World, id: CharacterId) {
        self.intent().give(world, id);
    }
}
