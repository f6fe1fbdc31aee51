//! `--host` and `--join`. Each player has authority over its own character.

use aboard_bevy::prelude::*;
use aboard_net::{Authority, ClientSettings, HostSettings};
use bevy::prelude::*;

use crate::options::Options;
use crate::overlay::Notice;
use crate::play::Game;
use crate::transport;

pub fn connect(app: &mut App, options: &Options, game: &Game) -> Result<(), Box<dyn std::error::Error>> {
    if let Some((wire, invite)) = transport::host(options)? {
        println!("Friends join with: sandbox --join {invite}");
        // Each player's game knocks its own character back, and returns it to a checkpoint.
        let settings = HostSettings::default().authority(Authority::Owner).level(game.fingerprint);
        app.insert_resource(Host(aboard_net::Host::new(wire, settings)));
    }
    if let Some(invite) = &options.join {
        let settings = ClientSettings::default().level(game.fingerprint);
        app.insert_resource(Client(aboard_net::Client::new(transport::join(invite, options)?, settings)));
    }
    Ok(())
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, ((welcome, see_off).run_if(resource_exists::<Host>), leave));
}

fn welcome(
    (mut world, mut host, game): (ResMut<AboardWorld>, ResMut<Host>, Res<Game>),
    mut joining: MessageReader<PlayerJoining>,
    mut notices: MessageWriter<Notice>,
) -> Result {
    for guest in joining.read() {
        let character = game.add_guest(&mut world)?;
        match host.admit(&mut world, guest.player, character) {
            Ok(()) => _ = notices.write(Notice("A friend has joined".into())),
            // It left again within the frame.
            Err(_) => game.remove_guest(&mut world, character)?,
        }
    }
    Ok(())
}

fn see_off(
    (mut world, game): (ResMut<AboardWorld>, Res<Game>),
    mut left: MessageReader<PlayerLeft>,
    mut notices: MessageWriter<Notice>,
) -> Result {
    for guest in left.read().filter_map(|left| left.character) {
        let guest = world.id(guest)?;
        game.remove_guest(&mut world, guest)?;
        notices.write(Notice("A friend has left".into()));
    }
    Ok(())
}

fn leave(mut ended: MessageReader<Disconnected>, mut exit: MessageWriter<AppExit>) {
    exit.write_batch(ended.read().map(|ended| crate::fail(format!("disconnected: {}", ended.reason))));
}
