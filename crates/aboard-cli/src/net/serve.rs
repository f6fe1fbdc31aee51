//! `aboard serve`: a dedicated host.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::{fmt, fs};

use aboard_level::{Cue, Level, Save, limits};
use aboard_net::{Host, HostEvent, HostSettings, Identity, Quic};
use anyhow::{Context, Result};
use clap::error::ErrorKind;

use super::cast::Cast;
use super::metronome::Metronome;
use super::{MAX_CLIENTS, Mode, between};

#[derive(clap::Args)]
pub struct ServeArgs {
    /// A level file
    level: PathBuf,
    /// Where to listen; 0.0.0.0:4433 lets other machines in, and port 0 is any free one
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    /// The address for the invite, if friends reach this machine by another
    #[arg(long, value_name = "HOST:PORT")]
    public: Option<String>,
    /// Keep the host's key and secret in this file, made if there is none, so that its invite outlasts a restart
    #[arg(long, value_name = "FILE")]
    identity: Option<PathBuf>,
    /// Whose word is taken for where a player is
    #[arg(long, default_value = "server")]
    authority: Mode,
    /// How many may play at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_CLIENTS)))]
    max_players: u16,
    /// Go on from this save if it exists, and write it now and then and on stopping
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// How often to save
    #[arg(long, value_name = "SECONDS", requires = "save", default_value_t = 60.0, value_parser = between(1.0, limits::MAX_SECONDS))]
    save_every: f64,
}

struct Server {
    level: Level,
    host: Host,
    cast: Cast,
    /// Writing a large world would hold up a tick.
    saving: Option<JoinHandle<()>>,
}

pub fn serve(args: &ServeArgs) -> Result<()> {
    let mut level = Level::load(&args.level)?;
    let cast = Cast::of(level.world());
    let mut metronome = Metronome::start()?;
    let identity = args.identity.as_deref().map_or_else(|| Ok(Identity::new()?), stored_identity)?;
    let (quic, mut invite) = Quic::host_as(args.listen, &identity)?;
    if let Some(address) = &args.public {
        let bad_call = |error| clap::Error::raw(ErrorKind::InvalidValue, format!("--public: {error}\n"));
        invite = invite.with_address(address).map_err(bad_call)?;
    }
    match &args.save {
        Some(path) if path.exists() => crate::run::resume(&mut level, path)?,
        // A path that cannot be written fails now, and not after an evening's play.
        Some(path) => level.save().write(path)?,
        None => {}
    }
    let settings = HostSettings::default().authority(args.authority.into()).level(level.fingerprint());
    let host = Host::new(quic, settings.max_players(args.max_players.into()));
    writeln!(io::stdout(), "{invite}")?;
    log(format_args!("serving {}; whoever has the invite can join; Ctrl+C stops", args.level.display()));
    if args.public.is_none() && args.listen.ip().is_unspecified() {
        log(format_args!("the invite names this machine as it knows itself; give --public for friends elsewhere"));
    }

    let tick_rate = level.world().tick_rate();
    let (mut server, save_ticks) = (Server { level, host, cast, saving: None }, (args.save_every * tick_rate) as u64);
    while metronome.wait(tick_rate) {
        server.step();
        if let Some(path) = args.save.as_deref().filter(|_| server.level.world().tick().is_multiple_of(save_ticks)) {
            server.save_meanwhile(path);
        }
    }
    if let Some(path) = &args.save {
        server.saving.take().map(JoinHandle::join);
        server.save().write(path)?;
        log(format_args!("saved {}", path.display()));
    }
    Ok(())
}

fn stored_identity(path: &Path) -> Result<Identity> {
    if path.exists() {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        return text.parse().with_context(|| format!("cannot use {}", path.display()));
    }
    let (identity, mut options) = (Identity::new()?, fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written =
        options.write(true).create_new(true).open(path).and_then(|mut file| writeln!(file, "{}", identity.to_text()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(identity)
}

/// A server outlives whoever reads its log.
fn log(line: fmt::Arguments) {
    writeln!(io::stderr(), "{line}").ok();
}

impl Server {
    fn step(&mut self) {
        let is_a_players = |cue: &Cue| matches!(*cue, Cue::Input { who, .. } if self.host.player_of(who).is_some());
        let cues: Vec<_> = self.level.script().at(self.level.world().tick()).filter(|cue| !is_a_players(cue)).collect();
        let world = self.level.world_mut();
        for refusal in cues.into_iter().filter_map(|cue| cue.play(world)) {
            log(format_args!("the level's script was refused: {}", refusal.error));
        }
        self.host.step(world);
        for event in self.host.take_events() {
            if let Err(error) = self.answer(event) {
                log(format_args!("{error:#}"));
            }
        }
    }

    fn answer(&mut self, event: HostEvent) -> Result<()> {
        let world = self.level.world_mut();
        match event {
            HostEvent::Joining { player, name, previous, .. } => {
                let character = previous.map_or_else(|| self.cast.enter(world, &self.host), Ok);
                let character = character.inspect_err(|error| self.host.disconnect(player, &error.to_string()))?;
                self.host.admit(world, player, character)?;
                log(format_args!("{player} joined as {name:?}"));
            }
            HostEvent::Left { player, character, reason, .. } => {
                log(format_args!("{player} left: {}", reason.to_string().escape_debug()));
                character.map(|character| self.cast.leave(world, character)).transpose()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn save(&self) -> Save {
        let mut world = self.host.world_to_save(self.level.world());
        self.host.players().for_each(|(_, character)| drop(self.cast.leave(&mut world, character)));
        Save::new(&world).with_names(self.level.names().clone()).with_level(self.level.fingerprint())
    }

    fn save_meanwhile(&mut self, path: &Path) {
        if self.saving.as_ref().is_none_or(JoinHandle::is_finished) {
            let (save, path) = (self.save(), path.to_owned());
            let write = move || save.write(path).unwrap_or_else(|error| log(format_args!("error: {error}")));
            self.saving = Some(std::thread::spawn(write));
        }
    }
}
