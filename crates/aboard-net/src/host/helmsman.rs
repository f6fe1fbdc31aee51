//! A body's tick cannot be made again, so a pilot's input is used in the tick that it is of, or as soon as it has come.

use aboard::{CharacterId, World, replica};

use crate::Fault;
use crate::command::{Command, RootMotionLimit};
use crate::protocol::Up;
use crate::settings::Ticks;
use crate::stream::Connection;

#[derive(Default)]
pub(super) struct Helmsman {
    command: Command,
}

impl Helmsman {
    pub fn hear(&mut self, command: Command) -> Result<(), Fault> {
        command.intent().check().map_err(Fault::malformed)?;
        self.command = command;
        Ok(())
    }

    /// Before the world steps: gives a pilot the newest input that is due, though its other notes may have to wait.
    pub fn steer(
        &self,
        world: &mut World,
        pilot: CharacterId,
        connection: &Connection,
        ticks: Ticks,
    ) -> Result<(), Fault> {
        if replica::flown_by(world, pilot).is_none() {
            return Ok(());
        }
        let waiting = connection.peek_notes(world.tick() + 1)?.into_iter();
        let newest = waiting.rev().find_map(|note| if let Up::Command(command) = note { Some(command) } else { None });
        let has_hung = connection.channel.silent_ticks() > ticks.second;
        let command = if has_hung { Command::default() } else { newest.unwrap_or(self.command) };
        command.held().give(world, pilot, RootMotionLimit::default());
        Ok(())
    }
}
