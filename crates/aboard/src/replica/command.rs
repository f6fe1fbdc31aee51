//! Input as it is both predicted and sent.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::character::Mode;
use crate::{CharacterId, Error, Input, Space, World};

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
pub struct Command {
    axes: Axes,
    direction: [i16; 3],
    steer: [i16; 3],
    /// Turn, look yaw and look pitch.
    turns: Option<Vec3>,
    buttons: u8,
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
        let node = world.state.characters.get(id)?;
        let (controls, place) = (&node.own.controls, &node.rider.now);
        let (input, pose) = (controls.input, &world.state.stage.frames[node.rider.frame].span.to);
        let (axes, direction) = match (input.space, &node.own.mode) {
            (Space::Body, _) | (Space::World, Mode::Pilot(_)) => (Axes::Body, input.direction),
            (Space::Look, _) => (Axes::Look, input.direction),
            (Space::Camera(_), Mode::Swim | Mode::Float | Mode::Pilot(_)) => {
                (Axes::Frame, controls.wish(place, 0.0, pose))
            }
            (Space::Camera(_), _) => (Axes::Frame, controls.level_wish(place, pose, place.up)),
            _ => (Axes::Frame, controls.wish(place, 0.0, pose)),
        };
        let Input { jump, sprint, crouch, grab, interact, .. } = input;
        let held = [
            jump,
            sprint,
            crouch,
            grab,
            interact,
            controls.jump_pressed,
            controls.interact_pressed,
            controls.grab_wanted,
        ];
        Some(Self {
            axes,
            direction: quantised(direction),
            steer: quantised(input.steer),
            turns: Some(DVec3::new(input.turn, input.look_yaw, input.look_pitch).as_vec3())
                .filter(|&it| it != Vec3::ZERO),
            buttons: held.iter().rfold(0, |bits, &held| bits << 1 | u8::from(held)),
        })
    }

    /// The same without what should happen only once, for ticks whose own command is missing.
    #[must_use]
    pub fn held(self) -> Self {
        Self { turns: self.turns.map(|turns| turns * Vec3::X), buttons: self.buttons & 0b1_1111, ..self }
    }

    fn button(self, bit: u8) -> bool {
        self.buttons >> bit & 1 == 1
    }

    /// # Errors
    /// If a number is out of range or not finite.
    pub fn input(self) -> Result<Input, Error> {
        let space = match self.axes {
            Axes::Frame => Space::Frame,
            Axes::Body => Space::Body,
            Axes::Look => Space::Look,
        };
        let turns = self.turns.unwrap_or_default().as_dvec3();
        let [jump, sprint, crouch, grab, interact] = [0, 1, 2, 3, 4].map(|bit| self.button(bit));
        let moves = Input::walk(restored(self.direction)).in_space(space).steering(restored(self.steer));
        Input { jump, sprint, crouch, grab, interact, ..moves.turning(turns.x).looking(turns.y, turns.z) }.checked()
    }

    /// Makes it the character's input for the coming move.
    pub fn give(self, world: &mut World, id: CharacterId) {
        if let Some(node) = world.state.characters.get_mut(id) {
            let controls = &mut node.own.controls;
            controls.input = self.input().unwrap_or_default();
            [controls.jump_pressed, controls.interact_pressed, controls.grab_wanted] =
                [5, 6, 7].map(|bit| self.button(bit));
        }
    }

    /// Puts back what the game had asked, which holds until it asks again.
    pub fn take_back(world: &mut World, id: CharacterId, asked: Input) {
        if let Some(node) = world.state.characters.get_mut(id) {
            node.own.controls.input = asked;
            node.own.controls.spend();
        }
    }
}
