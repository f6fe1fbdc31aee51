//! The game's own messages, from the host.

use std::collections::BTreeMap;

use super::player::Player;
use super::{Host, PlayerId};
use crate::protocol::{Down, check_length};
use crate::{Delivery, Disconnect, NetError};

impl Host {
    /// Sends a message of the game's own. It arrives once and in order, with the poses of the next tick.
    ///
    /// # Errors
    /// [`NetError::NotPlaying`], [`NetError::MessageTooLong`], or [`NetError::Busy`] while much waits for the player.
    pub fn send(&mut self, player: PlayerId, message: &[u8]) -> Result<(), NetError> {
        check_length(message, Delivery::Reliable)?;
        let player = playing(&mut self.players, &self.leaving, player)?;
        if player.is_backed_up() {
            return Err(NetError::Busy);
        }
        player.tell(&Down::Message(message.to_vec()));
        Ok(())
    }

    /// The same to every player, or to none.
    ///
    /// # Errors
    /// [`NetError::MessageTooLong`], or [`NetError::Busy`] while much waits for any of them.
    pub fn broadcast(&mut self, message: &[u8]) -> Result<(), NetError> {
        check_length(message, Delivery::Reliable)?;
        if self.players.values().any(|player| player.is_backed_up()) {
            return Err(NetError::Busy);
        }
        let note = Down::Message(message.to_vec());
        self.players.values_mut().for_each(|player| player.tell(&note));
        Ok(())
    }

    /// Sends a message at once, for what is useless when late, such as voice. It may be lost, repeated or overtaken.
    ///
    /// # Errors
    /// [`NetError::NotPlaying`], [`NetError::UnreliableMessageTooLong`], or [`NetError::Busy`] while the line is full.
    pub fn send_unreliable(&mut self, player: PlayerId, message: &[u8]) -> Result<(), NetError> {
        check_length(message, Delivery::Unreliable)?;
        let connection = &mut playing(&mut self.players, &self.leaving, player)?.connection;
        if connection.is_overdrawn() {
            return Err(NetError::Busy);
        }
        connection.send_game_datagram(&mut *self.transport, message);
        Ok(())
    }

    /// The same to every player whose line has room.
    ///
    /// # Errors
    /// [`NetError::UnreliableMessageTooLong`].
    pub fn broadcast_unreliable(&mut self, message: &[u8]) -> Result<(), NetError> {
        check_length(message, Delivery::Unreliable)?;
        for player in self.players.values_mut().filter(|player| !player.connection.is_overdrawn()) {
            player.connection.send_game_datagram(&mut *self.transport, message);
        }
        Ok(())
    }
}

fn playing<'a>(
    players: &'a mut BTreeMap<PlayerId, Player>,
    leaving: &BTreeMap<PlayerId, Disconnect>,
    id: PlayerId,
) -> Result<&'a mut Player, NetError> {
    players.get_mut(&id).filter(|_| !leaving.contains_key(&id)).ok_or(NetError::NotPlaying(id))
}
