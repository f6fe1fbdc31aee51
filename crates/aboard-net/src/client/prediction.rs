//! Server authority: the client moves at once, and again from the host's state when that differs.

use std::collections::VecDeque;

use aboard::replica::{self, Correction, History};
use aboard::{CharacterId, Error, Input, World};

use crate::check::Check;
use crate::command::{Command, RootMotionLimit};
use crate::fault::append;
use crate::protocol::{CHECK_TICKS, Up};
use crate::smoothing::CorrectionSmoother;

/// The host runs input up to a second late, and its correction is played up to a second after it arrives.
const KEPT_SECONDS: usize = 4;

#[derive(Default)]
pub(super) struct Prediction {
    root_motion: RootMotionLimit,
    history: History,
    commands: VecDeque<(u64, Command)>,
    /// What the game asked, while the command made from it stands in.
    asked: Input,
    last_check: Option<Check>,
    is_paused: bool,
}

impl Prediction {
    pub fn new(root_motion: RootMotionLimit) -> Self {
        Self { root_motion, ..Self::default() }
    }

    /// For another character.
    pub fn reset(&mut self) {
        *self = Self::new(self.root_motion);
    }

    /// Once the frames have moved: swaps the game's input for the command that the host will run too.
    pub fn command(&mut self, world: &mut World, own: CharacterId, notes: &mut Vec<u8>) {
        let (Some(command), Ok(character)) = (Command::of(world, own), world.character(own)) else { return };
        self.asked = character.input();
        self.history.begin_tick(world);
        command.give(world, own, self.root_motion);
        // The host has dropped what it held if it waited in vain, so it is also told afresh now and then.
        let is_news = std::mem::take(&mut self.is_paused) || self.commands.back().is_none_or(|last| last.1 != command);
        if is_news || (command != Command::default() && world.tick().is_multiple_of(8 * CHECK_TICKS)) {
            append(notes, &Up::Command(command));
        }
        // A pause that skipped no tick left a command for this one.
        self.commands.pop_back_if(|last| last.0 == world.tick());
        self.commands.push_back((world.tick(), command));
    }

    /// The host has been told to give it no input from the next tick on.
    pub fn pause(&mut self, world: &World) {
        self.is_paused = true;
        self.commands.push_back((world.tick() + 1, Command::default()));
    }

    /// Once the world has stepped.
    pub fn remember(&mut self, world: &mut World) {
        let kept = KEPT_SECONDS * world.tick_rate().ceil() as usize;
        self.history.record(world, kept);
        self.commands.drain(..self.commands.len().saturating_sub(kept));
        CorrectionSmoother::decay(world);
    }

    /// Returns to the host's state at the end of `tick`, and makes every later move again.
    pub fn replay(&mut self, world: &mut World, own: CharacterId, tick: u64, state: Correction) -> Result<(), Error> {
        self.last_check = None;
        let (smoother, mut events_seen) = (CorrectionSmoother::of(world, own), 0..world.events().len());
        state.apply(world, own)?;
        for &(tick, command) in self.commands.iter().filter(|command| command.0 > tick) {
            self.history.rewind(world, tick);
            command.give(world, own, self.root_motion);
            world.step_character(own)?;
        }
        self.history.restore(world);
        // The game has had those ticks' events already.
        replica::withdraw_events(world, |_, _| events_seen.next().is_none());
        smoother.inspect(|smoother| smoother.hide_correction(world));
        Ok(())
    }

    pub fn end_tick(&mut self, world: &mut World, own: CharacterId, notes: &mut Vec<u8>) {
        replica::take_back_input(world, own, self.asked);
        if world.tick().is_multiple_of(CHECK_TICKS)
            && let Some(check) = Check::of(world, own).filter(|&check| Some(check) != self.last_check)
        {
            append(notes, &Up::Check(check.into()));
            self.last_check = Some(check);
        }
    }
}
