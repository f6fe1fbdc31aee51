//! Input as it is both predicted and sent.

use aboard::glam::DVec3;
use aboard::replica::{Aim, Intent};
use aboard::{Buttons, CharacterId, Input, Space, World};
use serde::{Deserialize, Serialize};

use crate::sparse::Sparse;

/// Units in full input, in a degree, and in a metre of root motion.
const FULL: f64 = i16::MAX as f64;
const PER_DEGREE: f64 = 8192.0;
const PER_METRE: f64 = 1e6;

/// The places of a command's numbers. Those that are most often in use come first.
const FLAGS: usize = 0;
const DIRECTION: [usize; 3] = [1, 5, 2];
const LOOK: [usize; 2] = [3, 4];
const TURN: usize = 6;
const STEER: [usize; 3] = [7, 8, 9];
const ROOT_MOTION: [usize; 3] = [10, 11, 12];
/// The game's own buttons: those that are held, and those that were pressed since the last tick.
const HELD: usize = 13;
const PRESSED: usize = 14;
const GAME_AXES: usize = 15;
/// Where the game has turned the character to, if it has: a direction, and the pitch of its eyes.
const AIM: [usize; 3] = [23, 24, 25];
const AIM_PITCH: usize = 26;
const NUMBERS: usize = 27;

/// The flags are the place of the input's axes here, then the buttons. None of these axes depends on where the frame is in
/// the world, which host and client may see differently.
const SPACES: [Space; 3] = [Space::Frame, Space::Body, Space::Look];
const SPACE_BITS: usize = 2;
const HELD_BUTTONS: usize = 7;
const CARRY: usize = 5;
const THROW_PRESSED: usize = 10;

/// How much root motion the host believes. Anything more would let a changed client choose its own speed, and fly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum RootMotionLimit {
    /// Level, and with the walk no faster than a sprint.
    #[default]
    Sprint,
    /// Metres a second in any direction.
    Speed(f64),
}

/// One tick's input. It has no force, by which a client could choose its own speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Command(Sparse<NUMBERS>);

impl Command {
    /// What a character is being asked, once this tick's frames have moved.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let Intent { input, jump_pressed, interact_pressed, grab_wanted, throw_pressed, pressed, aim } =
            Intent::of(world, id)?;
        let Input { jump, sprint, crouch, grab, interact, carry, throw, .. } = input;
        let held: [bool; HELD_BUTTONS] = [jump, sprint, crouch, grab, interact, carry, throw];
        let buttons = held.into_iter().chain([jump_pressed, interact_pressed, grab_wanted, throw_pressed]);
        let space = SPACES.iter().position(|&space| space == input.space).unwrap_or(0);
        let mut command = Self::default();
        command.put(DIRECTION, input.direction.to_array(), FULL);
        command.put(STEER, input.steer.to_array(), FULL);
        command.put(LOOK, [input.look_yaw, input.look_pitch], PER_DEGREE);
        command.put([TURN], [input.turn], PER_DEGREE);
        command.put(ROOT_MOTION, input.root_motion.to_array(), PER_METRE);
        if let Some(Aim { direction, pitch }) = aim {
            command.put(AIM, direction.to_array(), PER_METRE);
            command.put([AIM_PITCH], [pitch], PER_DEGREE);
        }
        let numbers = &mut command.0.0;
        numbers[FLAGS] = buttons.rfold(0, |bits, held| bits << 1 | i64::from(held)) << SPACE_BITS | space as i64;
        numbers[HELD] = input.buttons.0.into();
        numbers[PRESSED] = pressed.0.into();
        numbers[GAME_AXES..AIM[0]].copy_from_slice(&input.axes.map(|axis| axis.to_bits().into()));
        Some(command)
    }

    fn put<const N: usize>(&mut self, places: [usize; N], values: [f64; N], scale: f64) {
        places.into_iter().zip(values).for_each(|(place, value)| self.0.0[place] = (value * scale).round() as i64);
    }

    fn get<const N: usize>(self, places: [usize; N], scale: f64) -> [f64; N] {
        places.map(|place| self.0.0[place] as f64 / scale)
    }

    /// The same without what should happen only once, for ticks whose own command is missing.
    #[must_use]
    pub fn held(mut self) -> Self {
        LOOK.into_iter()
            .chain(ROOT_MOTION)
            .chain(AIM)
            .chain([AIM_PITCH, PRESSED])
            .for_each(|place| self.0.0[place] = 0);
        self.0.0[FLAGS] &= (1 << (SPACE_BITS + HELD_BUTTONS)) - 1;
        self
    }

    /// Only its carrying and throwing, which the host acts on with either authority.
    #[must_use]
    pub fn of_hands(self) -> Self {
        let mut hands = Self::default();
        hands.0.0[FLAGS] = self.0.0[FLAGS] & (1 << CARRY | 1 << THROW_PRESSED) << SPACE_BITS;
        hands
    }

    pub fn intent(self) -> Intent {
        let numbers = self.0.0;
        let button = |place: usize| numbers[FLAGS] >> (SPACE_BITS + place) & 1 == 1;
        let space = SPACES.get(numbers[FLAGS] as usize % (1 << SPACE_BITS)).copied().unwrap_or(Space::Frame);
        let ([yaw, pitch], [turn]) = (self.get(LOOK, PER_DEGREE), self.get([TURN], PER_DEGREE));
        let input = Input::walk(self.get(DIRECTION, FULL))
            .in_space(space)
            .steering(self.get(STEER, FULL))
            .turning(turn)
            .looking(yaw, pitch)
            .root_motion(self.get(ROOT_MOTION, PER_METRE))
            .jumping(button(0))
            .sprinting(button(1))
            .crouching(button(2))
            .grabbing(button(3))
            .interacting(button(4))
            .carrying(button(CARRY))
            .throwing(button(6))
            .holding(Buttons(numbers[HELD] as u32), true)
            .with_axes(std::array::from_fn::<_, 8, _>(|axis| f32::from_bits(numbers[GAME_AXES + axis] as u32)));
        let (direction, [pitch]) = (DVec3::from(self.get(AIM, PER_METRE)), self.get([AIM_PITCH], PER_DEGREE));
        Intent {
            input,
            aim: (direction != DVec3::ZERO).then_some(Aim { direction, pitch }),
            jump_pressed: button(7),
            interact_pressed: button(8),
            grab_wanted: button(9),
            throw_pressed: button(THROW_PRESSED),
            pressed: Buttons(numbers[PRESSED] as u32),
        }
    }

    /// Makes it the character's input for the coming move.
    pub fn give(self, world: &mut World, id: CharacterId, limit: RootMotionLimit) {
        let mut intent = self.intent();
        intent.input.root_motion = limit.apply(world, id, &intent.input);
        intent.give(world, id);
    }
}

impl RootMotionLimit {
    fn apply(self, world: &World, id: CharacterId, input: &Input) -> DVec3 {
        let Ok(character) = world.character(id) else { return DVec3::ZERO };
        let (motion, speed) = match self {
            Self::Speed(speed) => (input.root_motion, speed),
            Self::Sprint => {
                let settings = character.settings();
                let pace = if input.sprint { settings.sprint_factor } else { 1.0 };
                let spare = settings.sprint_factor.max(1.0) - input.direction.length().min(1.0) * pace;
                (input.root_motion.with_y(0.0), settings.walk_speed * spare)
            }
        };
        motion.clamp_length_max(speed.max(0.0) / world.tick_rate())
    }
}
