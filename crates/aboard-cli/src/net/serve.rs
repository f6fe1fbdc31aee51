//! `aboard serve`: a dedicated host.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use aboard_level::{Cue, Level, Save, limits};
use aboard_net::{Host, HostEvent, HostSettings, Identity, Quic};
use anyhow::Result;

use super::agones::{Reporter, Sidecar};
use super::cast::Cast;
use super::metronome::Metronome;
use super::relays::RelayArgs;
use super::{AnyTransport, MAX_CLIENTS, Mode, bad_call, between, identity, log};

/// Seconds after which an empty server of a fleet makes room for a fresh one.
const FLEET_IDLE: f64 = 60.0;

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
    /// Need no open port: meet friends at these relays, or at iroh's with `public`
    #[arg(long, value_name = "URL,...", conflicts_with_all = ["listen", "public", "agones"])]
    relay: Option<String>,
    #[command(flatten)]
    relays: RelayArgs,
    /// Run as a game server of Agones: report to its sidecar, and print no invite
    #[arg(long, requires_all = ["identity", "listen"], conflicts_with = "public")]
    agones: bool,
    /// Stop when nobody has played for this long, once someone has joined or Agones has allocated it [default: never; 60 with --agones]
    #[arg(long, value_name = "SECONDS", value_parser = between(0.0, limits::MAX_SECONDS))]
    stop_when_empty: Option<f64>,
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
    let identity = match args.identity.as_deref() {
        // One that a server of a fleet made up would be known to no matchmaker.
        Some(path) if path.exists() || args.agones => identity::read(path)?,
        Some(path) => identity::create(path)?,
        None => Identity::new()?,
    };
    let fleet = args.agones.then(|| Sidecar::find(&mut metronome)).transpose()?;
    let identity = fleet.as_ref().map(|(_, name)| identity.for_session(name)).unwrap_or(identity);
    let (transport, invite) = listen(args, identity)?;
    match &args.save {
        Some(path) if path.exists() => crate::run::resume(&mut level, path)?,
        // A path that cannot be written fails now, and not after an evening's play.
        Some(path) => level.save().write(path)?,
        None => {}
    }
    let settings = HostSettings::default().authority(args.authority.into()).level(level.fingerprint());
    let host = Host::new(transport, settings.max_players(args.max_players.into()));
    let reporter = fleet.map(|(sidecar, _)| sidecar.report_ready(&mut metronome)).transpose()?;
    // A cluster keeps what is printed, for many to read.
    if reporter.is_none() {
        writeln!(io::stdout(), "{invite}")?;
    }
    log(format_args!("serving {}; whoever has the invite can join; Ctrl+C stops", args.level.display()));
    if args.public.is_none() && args.listen.ip().is_unspecified() && !args.agones {
        log(format_args!("the invite names this machine as it knows itself; give --public for friends elsewhere"));
    }

    // The server ends first, so the players are told before Agones is.
    let mut server = Server { level, host, cast, saving: None };
    server.play(args, &mut metronome, reporter.as_ref());
    if let Some(path) = &args.save {
        server.saving.take().map(JoinHandle::join);
        server.save().write(path)?;
        log(format_args!("saved {}", path.display()));
    }
    Ok(())
}

/// Returns the invite too.
fn listen(args: &ServeArgs, identity: Identity) -> Result<(AnyTransport, String)> {
    if let Some(relays) = &args.relay {
        return args.relays.host(relays, identity);
    }
    args.relays.refuse_without_relays()?;
    let (quic, mut invite) = Quic::host_as(args.listen, &identity)?;
    if let Some(address) = &args.public {
        invite = invite.with_address(address).map_err(|error| bad_call(format!("--public: {error}")))?;
    }
    Ok((Box::new(quic), invite.to_string()))
}

impl Server {
    fn play(&mut self, args: &ServeArgs, metronome: &mut Metronome, reporter: Option<&Reporter>) {
        let tick_rate = self.level.world().tick_rate();
        let save_ticks = (args.save_every * tick_rate) as u64;
        let patience = args.stop_when_empty.or(args.agones.then_some(FLEET_IDLE)).unwrap_or(f64::INFINITY);
        // Seconds. None until it has been wanted.
        let mut empty_for = None;
        while metronome.wait(tick_rate) {
            self.step();
            reporter.inspect(|reporter| reporter.note_tick());
            if let Some(path) = args.save.as_deref().filter(|_| self.level.world().tick().is_multiple_of(save_ticks)) {
                self.save_meanwhile(path);
            }
            empty_for = match empty_for {
                _ if self.host.players().next().is_some() => Some(0.0),
                Some(seconds) => Some(seconds + 1.0 / tick_rate),
                None => reporter.is_some_and(Reporter::is_allocated).then_some(0.0),
            };
            if empty_for.is_some_and(|seconds| seconds > patience) {
                return log(format_args!("stopping, since nobody plays"));
            }
        }
    }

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
