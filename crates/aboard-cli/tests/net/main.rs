//! `aboard run --net`, and a real server with real clients over loopback.

#![cfg(test)]

#[cfg(unix)]
mod agones;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use aboard::World;
use aboard::voxel::Block;
use aboard_level::{Level, Save};
use aboard_net::{Client, ClientSettings, Quic};
use tempfile::TempDir;

const LEVEL: &str = r#"
    seconds = 4
    frame = [{ name = "deck", spin = [0, 30, 0], velocity = [40, 0, 0] }]
    voxels = [{ name = "land", frame = "deck", fill = [{ from = [-9, -1, -9], to = [8, -1, 8], block = "stone" }] }]
    character = [{ name = "ann", frame = "deck" }, { name = "bo", frame = "deck", position = [0, 0, 3] }]
"#;

fn folder_with(level: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.toml"), level).unwrap();
    folder
}

fn aboard(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_aboard"));
    command.current_dir(folder).args(words.split_whitespace());
    command
}

#[track_caller]
fn assert_fails(mut command: Command, status: i32, cause: &str) {
    let Output { status: found, stderr, .. } = command.output().unwrap();
    let said = String::from_utf8_lossy(&stderr);
    assert!(found.code() == Some(status) && said.contains(cause), "{found}: {said}");
}

struct Server {
    process: Child,
    invite: String,
}

impl Server {
    fn start(folder: &Path, flags: &str) -> Self {
        let mut process = aboard(folder, &format!("serve level.toml {flags}")).stdout(Stdio::piped()).spawn().unwrap();
        let mut invite = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut invite).unwrap();
        Self { process, invite: invite.trim().to_owned() }
    }

    fn join(&self, settings: ClientSettings) -> (Client, World) {
        (Client::new(Quic::join(&self.invite.parse().unwrap()).unwrap(), settings), World::default())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Plays until `done`, or until the connection ends, whose reason it then gives.
#[track_caller]
fn play_until((client, world): &mut (Client, World), mut done: impl FnMut(&World) -> bool) -> Result<(), String> {
    let start = Instant::now();
    while client.character().is_none() || !done(world) {
        client.step(world).map_err(|reason| reason.to_string())?;
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_server_is_joined_by_bots_and_players_saves_on_sigterm_and_goes_on_from_there() {
    for authority in ["owner", "server"] {
        let folder = folder_with(LEVEL);
        let (level, save) = (Level::load(folder.path().join("level.toml")).unwrap(), folder.path().join("game.save"));
        let (land, deck) = (level.names().solid("land").unwrap(), level.names().frame("deck").unwrap());
        let has_gold = |world: &World| world.solid(land).unwrap().grid().unwrap().get([7, 0, 7]) == Block::GOLD;
        let mut server = Server::start(folder.path(), &format!("--save game.save --authority {authority}"));
        assert!(server.invite.starts_with("aboard://127.0.0.1:"));

        let mut player = server.join(ClientSettings::default().level(level.fingerprint()));
        play_until(&mut player, |_| true).unwrap();
        assert_eq!(player.0.character(), level.names().character("ann"));
        player.1.set_block(land, [7, 0, 7], Block::GOLD).unwrap();
        let mut bots = aboard(folder.path(), &format!("bots {} --count 3", server.invite)).spawn().unwrap();
        let mut walkers = std::collections::BTreeSet::new();
        play_until(&mut player, |world| {
            let walking = world.characters().filter(|it| it.frame() == deck && it.velocity().length() > 4.0);
            walkers.extend(walking.map(|it| it.id()));
            walkers.len() == 3
        })
        .unwrap();

        assert!(Command::new("kill").arg(server.process.id().to_string()).status().unwrap().success());
        assert_eq!(play_until(&mut player, |_| false), Err("the game has closed".into()));
        assert!(server.process.wait().unwrap().success());
        assert_eq!(bots.wait().unwrap().code(), Some(1));
        let saved = Save::read(&save).unwrap().world();
        assert!(has_gold(&saved) && saved.characters().map(|it| it.is_manual()).eq([false; 2]));

        let server = Server::start(folder.path(), "--save game.save --save-every 1");
        let mut player = server.join(ClientSettings::default());
        play_until(&mut player, |_| true).unwrap();
        assert!(has_gold(&player.1) && player.1.tick() > saved.tick());
        play_until(&mut player, |_| Save::read(&save).unwrap().snapshot().tick() > saved.tick()).unwrap();
    }
}

#[test]
fn a_wrong_invite_or_level_is_refused_with_the_reason_and_the_server_plays_on() {
    let folder = folder_with(LEVEL);
    let server = Server::start(folder.path(), "");
    let (rest, last) = server.invite.split_at(server.invite.len() - 1);
    assert_fails(aboard(folder.path(), &format!("bots {rest}{}", u8::from(last == "0"))), 1, "secret is wrong");
    assert_fails(aboard(folder.path(), &format!("bots {rest}")), 2, "copy all of it");
    let refusal = play_until(&mut server.join(ClientSettings::default().level(1)), |_| true).unwrap_err();
    assert!(refusal.contains("the client has level 0000000000000001"), "{refusal}");
    let played = aboard(folder.path(), &format!("bots {} --seconds 0.5", server.invite)).output().unwrap();
    assert!(played.status.success() && String::from_utf8_lossy(&played.stdout).contains("bot 1: played 0.5 s"));
}

#[test]
fn a_server_never_overwrites_what_is_not_its_save() {
    let folder = folder_with(LEVEL);
    assert_fails(aboard(folder.path(), "serve level.toml --save level.toml"), 1, "not an aboard save");
    assert_eq!(std::fs::read_to_string(folder.path().join("level.toml")).unwrap(), LEVEL);
    assert_fails(aboard(folder.path(), "serve level.toml --save missing/game.save"), 1, "cannot write");
    assert_fails(aboard(folder.path(), "serve level.toml --public nowhere"), 2, "address with a port");
}

#[test]
fn a_simulated_client_sees_chasers_by_name_and_the_same_on_every_run() {
    let script = r#"
        spawner = [{ name = "rat", voxels = "land", target = "ann", every = 0.5, limit = 2, seed = 1 }]
        input = [{ who = "ann", at = 1, jump = true }]
        edit = [{ at = 0.5, voxels = "land", cell = [0, 0, 3], block = "gold" }]
    "#;
    let folder = folder_with(&format!("{LEVEL}{script}"));
    for authority in ["owner", "server"] {
        let run = |seed: u8| {
            let link = format!("--net {authority} --view bo --latency 100 --jitter 20 --loss 10 --seed {seed}");
            let ran = aboard(folder.path(), &format!("run level.toml --trace trace --events events {link}")).output();
            assert!(ran.unwrap().status.success());
            ["trace", "events"].map(|file| std::fs::read_to_string(folder.path().join(file)).unwrap())
        };
        let [trace, events] = run(1);
        assert!(trace.contains("240,rat-2,deck,"));
        for event in ["rat-1,spawned,rat", "rat-1,attacked,ann", "42,land,edit_refused"] {
            assert!(events.contains(event), "{event} is not in {events}");
        }
        let jump = events.lines().find(|line| line.contains("ann,jumped")).unwrap();
        assert!((72..100).contains(&jump.split(',').next().unwrap().parse::<u32>().unwrap()), "{jump}");
        assert!(run(1)[0] == trace && (2..5).any(|seed| run(seed)[0] != trace));
    }
}

#[test]
fn a_bad_call_for_a_simulated_network_names_the_flag() {
    let folder = folder_with(LEVEL);
    for (flags, cause) in [
        ("--net owner --view cy", r#"["ann", "bo"]"#),
        ("--latency 50", "--net"),
        ("--net owner --loss 101", "--loss"),
        ("--net owner --jitter NaN", "--jitter"),
    ] {
        assert_fails(aboard(folder.path(), &format!("run level.toml {flags}")), 2, cause);
    }
    assert_fails(aboard(folder_with("").path(), "run level.toml --net server"), 1, "this has 0");
}

#[test]
fn a_server_with_a_stored_identity_honours_its_invite_after_a_restart() {
    let folder = folder_with(LEVEL);
    let [first, second] = [0; 2].map(|_| Server::start(folder.path(), "--identity host.key"));
    let address = second.invite.parse::<aboard_net::Invite>().unwrap().address().to_owned();
    let old = first.invite.parse::<aboard_net::Invite>().unwrap().with_address(&address).unwrap();
    let mut guest = (Client::new(Quic::join(&old).unwrap(), ClientSettings::default()), World::default());
    assert_eq!(play_until(&mut guest, |_| true), Ok(()));

    let path = folder.path().join("host.key");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o077, 0);
    std::fs::write(&path, "lost").unwrap();
    assert_fails(aboard(folder.path(), "serve level.toml --identity host.key"), 1, "not a host's identity");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "lost");
}
