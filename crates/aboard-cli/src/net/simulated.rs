//! `aboard run --net`: a host and a client for each character, over a simulated link.

use std::time::Duration;

use aboard::{CharacterId, Event, World};
use aboard_level::{Cue, Level, Names, Refusal};
use aboard_net::{Client, ClientSettings, Conditions, Host, HostEvent, HostSettings, SimulatedLink};
use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;

use super::{MAX_CLIENTS, Mode, between, playable};
use crate::record::Recorder;
use crate::run::{Cost, progress};

const MAX_MILLISECONDS: f64 = 5000.0;
/// A world as large as may be sent takes about this many exchanges over a perfect link.
const MAX_JOINING_ROUNDS: usize = 1000;

/// A lost packet's input is in the next ones too.
const REPEATS_AWAITED: u64 = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "Over a simulated network")]
pub struct NetArgs {
    /// Give each character a client of its own, and record what one of them draws
    #[arg(long, value_name = "AUTHORITY")]
    net: Option<Mode>,
    /// The character whose client is recorded [default: the first]
    #[arg(long, value_name = "NAME", requires = "net")]
    view: Option<String>,
    /// How long a message takes, one way
    #[arg(long, value_name = "MS", requires = "net", default_value_t = 0.0, value_parser = between(0.0, MAX_MILLISECONDS))]
    latency: f64,
    /// How much more or less it may take
    #[arg(long, value_name = "MS", requires = "net", default_value_t = 0.0, value_parser = between(0.0, MAX_MILLISECONDS))]
    jitter: f64,
    /// How many messages are lost
    #[arg(long, value_name = "PERCENT", requires = "net", default_value_t = 0.0, value_parser = between(0.0, 100.0))]
    loss: f64,
    /// Decides which are late or lost
    #[arg(long, value_name = "N", requires = "net", default_value_t = 0)]
    seed: u64,
}

impl NetArgs {
    /// As [`play`](crate::run::play), which it is without `--net`. The level's world is the host's.
    pub fn play(&self, level: &mut Level, seconds: f64, recorder: &mut Recorder) -> Result<Cost> {
        let Some(mode) = self.net else { return crate::run::play(level, seconds, recorder) };
        let characters = playable(level.world());
        let view = self.view(level, &characters)?;
        let mut game = Game::gather(level, mode, self.seed, &characters)?;
        let [latency, jitter] = [self.latency, self.jitter].map(|ms| Duration::from_secs_f64(ms / 1e3));
        game.link.set_conditions(Conditions::default().latency(latency).jitter(jitter).loss(self.loss / 100.0));

        let (first, last) = (level.world().tick(), (seconds * level.world().tick_rate()).round() as u64);
        let (mut cost, progress) = (Cost::default(), progress(last.saturating_sub(first)));
        let lead = self.lead(level.world().tick_rate());
        recorder.add_tick(first, &game.guests[view].world, &game.names)?;
        for tick in first + 1..=last {
            let refusals =
                cost.of(|| game.step(level, tick > first + lead)).with_context(|| format!("at tick {tick}"))?;
            refusals.iter().try_for_each(|it| recorder.add_refusal(tick, it, level.world(), &game.names))?;
            recorder.add_tick(tick, &game.guests[view].world, &game.names)?;
            progress.inc(1);
        }
        while level.world().tick() < last {
            game.step_host(level)
                .iter()
                .try_for_each(|it| recorder.add_refusal(last, it, level.world(), &game.names))?;
            game.link.advance(Duration::from_secs_f64(1.0 / level.world().tick_rate()));
        }
        *level.world_mut() = game.host.world_to_save(level.world());
        Ok(cost)
    }

    /// The ticks that clients play ahead of the host, so that their input is in time. Their clocks would find the same.
    fn lead(&self, tick_rate: f64) -> u64 {
        let travel = ((self.latency + self.jitter) / 1e3 * tick_rate).ceil() as u64;
        1 + travel + if self.loss > 0.0 { REPEATS_AWAITED } else { 0 }
    }

    fn view(&self, level: &Level, characters: &[CharacterId]) -> Result<usize> {
        let count = characters.len();
        ensure!(
            (1..=MAX_CLIENTS.into()).contains(&count),
            "--net needs a level with 1 to {MAX_CLIENTS} characters, and this has {count}"
        );
        let Some(wanted) = &self.view else { return Ok(0) };
        let names: Vec<_> = characters.iter().map(|&id| level.names().label(level.world(), id)).collect();
        names.iter().position(|name| name == wanted).ok_or_else(|| {
            let cause = format!("--view names {wanted:?}, and the level's characters are {names:?}\n");
            clap::Error::raw(ErrorKind::InvalidValue, cause).into()
        })
    }
}

struct Guest {
    character: CharacterId,
    client: Client,
    world: World,
}

struct Game {
    link: SimulatedLink,
    host: Host,
    guests: Vec<Guest>,
    /// With the chasers' too: only the host knows their numbers.
    names: Names,
}

impl Game {
    /// Lets everyone join without time passing.
    fn gather(level: &mut Level, mode: Mode, seed: u64, characters: &[CharacterId]) -> Result<Self> {
        let (link, mut names) = (SimulatedLink::new(seed), level.names().clone());
        // However bad a link is asked for, the run shows what is drawn over it.
        let settings = HostSettings::default().authority(mode.into()).timeout(Duration::MAX);
        let mut host = Host::new(link.host(), settings.max_players(characters.len()));
        let settings = ClientSettings::default().follows_clock(false).timeout(Duration::MAX);
        let guest = |(place, &character): (usize, _)| {
            let client = Client::new(link.connect(), settings.clone().name(place.to_string()));
            Guest { character, client, world: World::default() }
        };
        let mut guests: Vec<_> = characters.iter().enumerate().map(guest).collect();
        level.world().characters().for_each(|it| keep_name(&mut names, level, it.id()));
        for _ in 0..MAX_JOINING_ROUNDS {
            host.poll(level.world_mut());
            for event in host.take_events() {
                if let HostEvent::Joining { player, name, .. } = event {
                    host.admit(level.world_mut(), player, characters[name.parse::<usize>()?])?;
                }
            }
            guests.iter_mut().try_for_each(|it| it.client.poll(&mut it.world)).context("a client cannot join")?;
            if guests.iter().all(|it| it.client.character().is_some()) {
                return Ok(Self { link, host, guests, names });
            }
        }
        bail!("the world is too large to send")
    }

    fn step(&mut self, level: &mut Level, has_host_begun: bool) -> Result<Vec<Refusal>> {
        let mut refusals = if has_host_begun { self.step_host(level) } else { Vec::new() };
        let cues: Vec<Cue> = level.script().at(self.guests[0].world.tick()).collect();
        for cue in cues {
            let guest = self.guests.iter_mut().find(|guest| cue.object() == guest.character.into());
            refusals.extend(guest.and_then(|guest| cue.play(&mut guest.world)));
        }
        for Guest { character, client, world } in &mut self.guests {
            let name = || level.names().label(level.world(), *character);
            client.step(world).with_context(|| format!("the client of {} was disconnected", name()))?;
        }
        self.link.advance(Duration::from_secs_f64(1.0 / level.world().tick_rate()));
        Ok(refusals)
    }

    fn step_host(&mut self, level: &mut Level) -> Vec<Refusal> {
        let is_the_hosts = |cue: &Cue| self.guests.iter().all(|guest| cue.object() != guest.character.into());
        let cues: Vec<Cue> = level.script().at(level.world().tick()).filter(is_the_hosts).collect();
        let refusals = cues.into_iter().filter_map(|cue| cue.play(level.world_mut())).collect();
        self.host.step(level.world_mut());
        for event in level.world().events() {
            if let Event::Spawned { character, .. } = *event {
                keep_name(&mut self.names, level, character);
            }
        }
        refusals
    }
}

fn keep_name(names: &mut Names, level: &Level, character: CharacterId) {
    names.insert(level.names().label(level.world(), character), character);
}
