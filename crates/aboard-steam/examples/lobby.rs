//! Hosts a lobby for friends, or joins the one that a friend invites to. Steam must be running:
//! `SteamAppId=480 cargo run -p aboard-steam --example lobby -- host`, and the same without `host` on the friend's machine.

use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use aboard::{Character, Frame, Input, Solid, World};
use aboard_net::{Client, ClientSettings, Host, HostEvent, HostSettings};
use aboard_steam::Steam;
use aboard_steam::steamworks::{self, GameLobbyJoinRequested, LobbyId, LobbyType};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const PLAYERS: u32 = 8;
const PATIENCE: Duration = Duration::from_secs(20);

fn frame(steam: &steamworks::Client, rate: f64) {
    std::thread::sleep(Duration::from_secs_f64(1.0 / rate));
    steam.run_callbacks();
}

/// Steam answers in a callback.
fn answer<T>(steam: &steamworks::Client, answers: &Receiver<T>, patience: Duration) -> Outcome<T> {
    let start = Instant::now();
    while start.elapsed() < patience {
        frame(steam, 60.0);
        if let Ok(answer) = answers.try_recv() {
            return Ok(answer);
        }
    }
    Err("Steam does not answer".into())
}

fn host(steam: &steamworks::Client) -> Outcome {
    let (sender, answers) = mpsc::channel();
    steam.matchmaking().create_lobby(LobbyType::FriendsOnly, PLAYERS, move |lobby| _ = sender.send(lobby));
    let lobby = answer(steam, &answers, PATIENCE)??;
    let mut host = Host::new(Steam::host_lobby(steam, lobby)?, HostSettings::default());
    // The dialog needs a window for Steam's overlay. The friends list has "Invite to Game" too.
    steam.friends().activate_invite_dialog(lobby);
    println!("hosting; invite a friend from Steam's friends list");

    let mut world = World::new();
    let deck = world.add_frame(Frame::new().spinning([0.0, 20.0, 0.0]))?;
    world.add_solid(Solid::cylinder(30.0, 1.0).on(deck).at([0.0, -0.5, 0.0]))?;
    loop {
        frame(steam, world.tick_rate());
        host.step(&mut world);
        for event in host.take_events() {
            match event {
                HostEvent::Joining { player, name, .. } => {
                    let character = world.add_character(Character::new().on(deck))?;
                    host.admit(&mut world, player, character)?;
                    println!("{name:?} has come aboard");
                }
                HostEvent::Left { character: Some(character), .. } => world.remove_character(character)?,
                _ => {}
            }
        }
    }
}

/// Steam starts a game that is not running with `+connect_lobby ID`, and tells one that is by a callback.
fn invitation(steam: &steamworks::Client) -> Outcome<LobbyId> {
    if let Some(id) = std::env::args().skip_while(|word| word != "+connect_lobby").nth(1) {
        return Ok(LobbyId::from_raw(id.parse()?));
    }
    let (sender, answers) = mpsc::channel();
    let _listening = steam.register_callback(move |it: GameLobbyJoinRequested| _ = sender.send(it.lobby_steam_id));
    println!("accept a friend's invite in Steam");
    answer(steam, &answers, Duration::MAX)
}

fn join(steam: &steamworks::Client) -> Outcome {
    let (sender, answers) = mpsc::channel();
    steam.matchmaking().join_lobby(invitation(steam)?, move |lobby| _ = sender.send(lobby));
    let lobby = answer(steam, &answers, PATIENCE)?.map_err(|()| "the lobby is full, or has closed")?;
    let transport = Steam::join(steam, steam.matchmaking().lobby_owner(lobby))?;
    let mut client = Client::new(transport, ClientSettings::default().name(steam.friends().name()));
    let mut world = World::default();
    loop {
        frame(steam, world.tick_rate() * client.pace());
        if let Some(me) = client.character() {
            let (sine, cosine) = (world.tick() as f64 / 60.0).sin_cos();
            world.set_input(me, Input::walk([sine, 0.0, cosine]))?;
            if world.tick().is_multiple_of(60) {
                println!("at {:.1}", world.character(me)?.local_pose().position);
            }
        }
        client.step(&mut world)?;
    }
}

fn main() -> ExitCode {
    let play = if std::env::args().any(|word| word == "host") { host } else { join };
    let outcome = aboard_steam::init().map_err(Into::into).and_then(|steam| play(&steam));
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
