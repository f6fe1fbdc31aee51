//! Co-op: a resource that steps the world with peers.

use aboard::CharacterId;
use aboard_net::{ClientEvent, Delivery, Disconnect, EditRequest, HostEvent, NetError, PlayerId, PlayerKey};
use bevy::prelude::*;

use crate::error::refuse;
use crate::plugin::{Stepping, follow};
use crate::step::is_paused;
use crate::{AboardError, AboardSystems, AboardWorld};

/// While this resource exists, the world is shared with clients. Answer each [`PlayerJoining`] by spawning a
/// [`Character`](crate::Character) with a [`Player`]. Everything else is as when playing alone.
///
#[cfg_attr(feature = "quic", doc = "```no_run")]
#[cfg_attr(not(feature = "quic"), doc = "```ignore")]
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// use aboard_bevy::aboard_net::{self, HostSettings, Quic};
///
/// fn host(mut commands: Commands) -> Result {
///     let (quic, invite) = Quic::host("0.0.0.0:7777".parse()?)?;
///     println!("{invite}");
///     commands.insert_resource(Host(aboard_net::Host::new(quic, HostSettings::default())));
///     Ok(())
/// }
///
/// fn welcome(mut commands: Commands, mut joining: MessageReader<PlayerJoining>) {
///     for guest in joining.read() {
///         commands.spawn((Character::new(), Player(guest.player), Transform::from_xyz(0.0, 1.0, 0.0)));
///     }
/// }
/// ```
#[derive(Resource, Deref, DerefMut)]
pub struct Host(pub aboard_net::Host);

/// While this resource exists, the world follows a host's, whose things become entities. The character to play gets a
/// [`LocalPlayer`]. `Time<Fixed>` is kept to the host's clock. The resource is removed on [`Disconnected`].
#[derive(Resource, Deref, DerefMut)]
pub struct Client(pub aboard_net::Client);

/// On a host, the client that plays this character. Inserting it admits one that is [joining](PlayerJoining). If that client is
/// playing already, it goes over to this character, and the last one loses its `Player`.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(opaque, Component, Clone, Debug, PartialEq)]
pub struct Player(pub PlayerId);

/// On a client, the character that it plays.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct LocalPlayer;

/// A client asks the [`Host`] to play. Give it a [`Player`], or [`disconnect`](aboard_net::Host::disconnect) it.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerJoining {
    /// Who asks.
    pub player: PlayerId,
    /// What it calls itself.
    pub name: String,
    /// Its [key](aboard_net::ClientSettings::key), if it has one.
    pub key: Option<PlayerKey>,
    /// The character that was last played with that key, if it is still there and free.
    pub previous: Option<Entity>,
}

/// A client has left the [`Host`], or was refused.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerLeft {
    /// Who has gone.
    pub player: PlayerId,
    /// Its character, which loses its [`Player`] and stands idle until the game despawns it.
    pub character: Option<Entity>,
    /// Why.
    pub reason: Disconnect,
}

/// The [`Client`] has the host's world, and its entities exist; or it has been given another level or character.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Joined {
    /// The character that it plays.
    pub character: Entity,
}

/// The [`Client`] has lost its host or was refused. The world goes on alone from where it was.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Disconnected {
    /// Why.
    pub reason: Disconnect,
}

/// A message of the game's own, from a peer's `send` or `broadcast`.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Received {
    /// The client that sent it; none for the host.
    pub from: Option<PlayerId>,
    /// What it sent.
    pub bytes: Vec<u8>,
    /// How it was sent.
    pub delivery: Delivery,
}

/// A client of the [`Host`] has changed blocks.
#[derive(Message, Clone, Copy, Debug, PartialEq, Deref)]
#[non_exhaustive]
pub struct PlayerEdited(pub EditRequest);

pub(crate) fn plugin(app: &mut App) {
    let (hosting, attending) = (resource_exists::<Host>, resource_exists::<Client>);
    let in_step = ((follow_level, serve::<true>).chain().run_if(hosting), attend::<true>.run_if(attending))
        .chain()
        .in_set(Stepping);
    let in_pause = ((follow, follow_level, serve::<false>).chain().run_if(hosting), attend::<false>.run_if(attending))
        .run_if(is_paused);
    app.add_systems(FixedPostUpdate, (in_step, mark_local_player.in_set(AboardSystems::Publish).after(follow)))
        .add_systems(PreUpdate, (note_role, in_pause).chain())
        .add_message::<PlayerJoining>()
        .add_message::<PlayerLeft>()
        .add_message::<PlayerEdited>()
        .add_message::<Joined>()
        .add_message::<Disconnected>()
        .add_message::<Received>();
}

fn note_role(mut world: ResMut<AboardWorld>, host: Option<Res<Host>>, client: Option<Res<Client>>) {
    let world = world.bypass_change_detection();
    world.is_client = client.is_some_and(|client| client.character().is_some());
    if host.is_none() {
        world.guests.clear();
    }
}

/// Takes the clients along to a level that has started, or to a save that was loaded.
fn follow_level(mut world: ResMut<AboardWorld>, mut host: ResMut<Host>) {
    let world = world.bypass_change_detection();
    let played = world.level_fingerprint();
    let earlier = std::mem::replace(&mut world.hosted_level, played);
    if std::mem::take(&mut world.is_new_to_peers) {
        // A host that asked for the last level's fingerprint now asks for this one's. Any other is the game's own business.
        let level = host.level().and_then(|level| if Some(level) == earlier { played } else { Some(level) });
        host.change_level(level);
    }
}

/// Without `STEP` it only keeps the connections alive, for a pause.
fn serve<const STEP: bool>(
    mut commands: Commands,
    (mut world, mut host): (ResMut<AboardWorld>, ResMut<Host>),
    players: Query<(Entity, &Player)>,
) {
    for (entity, player, character) in newly_cast(&world, &host, &players) {
        let given = match host.admit(&mut world.core, player, character) {
            Err(NetError::NotJoining(_)) => host.set_character(&mut world.core, player, character).map(drop),
            admitted => admitted,
        };
        match given {
            Ok(()) => uncast(&mut commands, &players, player, Some(entity)),
            Err(error) => {
                commands.entity(entity).remove::<Player>();
                refuse(&mut commands, entity, AboardError::NotAdded(error.to_string()));
            }
        }
    }
    world.advance(|world| if STEP { host.step(world) } else { host.poll(world) });
    world.guests = players
        .iter()
        .filter_map(|(entity, _)| world.id(entity).ok())
        .filter(|&id| host.player_of(id).is_some())
        .collect();
    for event in host.take_events() {
        match event {
            HostEvent::Joining { player, name, key, previous, .. } => {
                uncast(&mut commands, &players, player, None);
                let previous = previous.and_then(|id| world.entity(id));
                commands.write_message(PlayerJoining { player, name, key, previous });
            }
            HostEvent::Left { player, character, reason, .. } => {
                let character = character.and_then(|id| world.entity(id));
                uncast(&mut commands, &players, player, None);
                commands.write_message(PlayerLeft { player, character, reason });
            }
            HostEvent::Message { player, bytes, delivery, .. } => {
                commands.write_message(Received { from: Some(player), bytes, delivery });
            }
            HostEvent::Edited(edit) => _ = commands.write_message(PlayerEdited(edit)),
            _ => {}
        }
    }
}

/// The characters whose [`Player`] the host has yet to be told of.
fn newly_cast(
    world: &AboardWorld,
    host: &Host,
    players: &Query<(Entity, &Player)>,
) -> Vec<(Entity, PlayerId, CharacterId)> {
    let cast = players.iter().filter_map(|(entity, player)| Some((entity, player.0, world.id(entity).ok()?)));
    cast.filter(|&(_, player, character)| host.player_of(character) != Some(player)).collect()
}

/// Takes a client's [`Player`] from every entity but `kept`.
fn uncast(commands: &mut Commands, players: &Query<(Entity, &Player)>, player: PlayerId, kept: Option<Entity>) {
    for (entity, _) in players.iter().filter(|(entity, its)| its.0 == player && Some(*entity) != kept) {
        commands.entity(entity).try_remove::<Player>();
    }
}

/// Without `STEP` it only keeps the connection alive, for a pause.
fn attend<const STEP: bool>(
    mut commands: Commands,
    (mut world, mut client): (ResMut<AboardWorld>, ResMut<Client>),
    mut time: ResMut<Time<Fixed>>,
) {
    let outcome = world.advance(|world| if STEP { client.step(world) } else { client.poll(world) });
    world.links.are_changes_the_hosts = true;
    world.is_client = client.character().is_some();
    for event in client.take_events() {
        match event {
            ClientEvent::Message { bytes, delivery, .. } => {
                commands.write_message(Received { from: None, bytes, delivery });
            }
            ClientEvent::EditRefused { grid, cell, .. } => {
                let error = AboardError::NotAdded(format!("the host refused the block at {cell}"));
                world.entity(grid).into_iter().for_each(|grid| refuse(&mut commands, grid, error.clone()));
            }
            _ => {}
        }
    }
    if client.character().is_some() {
        time.set_timestep_hz(world.tick_rate() * client.pace());
    }
    if let Err(reason) = outcome {
        commands.remove_resource::<Client>();
        commands.write_message(Disconnected { reason });
    }
}

/// Marks the client's own character; and once the client has gone, gives the clock its own pace back.
fn mark_local_player(
    mut commands: Commands,
    (world, client): (Res<AboardWorld>, Option<Res<Client>>),
    mut time: ResMut<Time<Fixed>>,
    mut marked: Local<Option<(Entity, f64)>>,
    stale: Query<Entity, With<LocalPlayer>>,
) {
    let own = client.and_then(|client| Some((world.entity(client.character()?)?, world.tick_rate())));
    match (std::mem::replace(&mut *marked, own), own) {
        (old, Some((character, _))) if old != own => {
            for entity in &stale {
                commands.entity(entity).remove::<LocalPlayer>();
            }
            commands.entity(character).insert(LocalPlayer);
            commands.write_message(Joined { character });
        }
        (Some((_, tick_rate)), None) => time.set_timestep_hz(tick_rate),
        _ => {}
    }
}
