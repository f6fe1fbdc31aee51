//! `aboard bots`: clients that wander, to try a host with.

use std::io::{self, Write};

use aboard::glam::DVec3;
use aboard::{CharacterId, FrameId, Input, Space, World, rotation};
use aboard_level::limits;
use aboard_net::{Client, ClientEvent, ClientSettings, Quic};
use anyhow::{Result, anyhow};

use super::metronome::Metronome;
use super::relays::RelayArgs;
use super::{AnyTransport, MAX_CLIENTS, bad_call, between};

/// Metres from where it came aboard that a bot may aim for, which keeps it on most decks.
const RANGE: f64 = 2.5;
const SECONDS_PER_GOAL: f64 = 1.5;
const SECONDS_PER_JUMP: f64 = 6.0;

#[derive(clap::Args)]
pub struct BotsArgs {
    /// The line that the host printed
    invite: String,
    #[command(flatten)]
    relays: RelayArgs,
    /// How many join
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_CLIENTS)))]
    count: u16,
    /// Leave after playing this long [default: at Ctrl+C]
    #[arg(long, value_parser = between(0.0, limits::MAX_SECONDS))]
    seconds: Option<f64>,
}

pub fn bots(args: &BotsArgs) -> Result<()> {
    let metronome = Metronome::start()?;
    let reports = std::thread::scope(|scope| {
        let spawn = |number| {
            let mut metronome = metronome.clone();
            scope.spawn(move || play(args, number, &mut metronome).inspect_err(|_| metronome.stop()))
        };
        let threads: Vec<_> = (1..=args.count).map(spawn).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().map_err(|_| anyhow!("a bot crashed"))?)
            .collect::<Result<Vec<_>>>()
    })?;
    Ok(reports.iter().try_for_each(|report| writeln!(io::stdout(), "{report}"))?)
}

fn connect(args: &BotsArgs) -> Result<AnyTransport> {
    if args.invite.to_lowercase().contains("aboard-iroh:") {
        return args.relays.join(&args.invite);
    }
    args.relays.refuse_without_relays()?;
    Ok(Box::new(Quic::join(&args.invite.parse().map_err(bad_call)?)?))
}

/// Returns a line about how it went.
fn play(args: &BotsArgs, number: u16, metronome: &mut Metronome) -> Result<String> {
    let name = format!("bot {number}");
    let mut client = Client::new(connect(args)?, ClientSettings::default().name(&name));
    let (mut world, mut wanderer) = (World::default(), Wanderer::new(number));
    let (mut seconds, mut corrections) = (0.0, 0);
    while metronome.wait(world.tick_rate() * client.pace()) {
        // The reason may be the host's own words.
        client.step(&mut world).map_err(|reason| anyhow!("{name}: {}", printable(&reason.to_string())))?;
        corrections +=
            client.take_events().iter().filter(|event| matches!(event, ClientEvent::Corrected { .. })).count();
        let Some(me) = client.character() else { continue };
        if args.seconds.is_some_and(|limit| seconds >= limit) {
            break;
        }
        wanderer.steer(&mut world, me).ok();
        seconds += 1.0 / world.tick_rate();
    }
    let (others, sent) = (world.characters().count().saturating_sub(1), client.traffic());
    let rate = (sent.reliable_bytes + sent.unreliable_bytes) as f64 / seconds.max(1.0);
    let trip = client.round_trip().unwrap_or_default().as_millis();
    Ok(format!(
        "{name}: played {seconds:.1} s with {others} others; round trip {trip} ms; sent {rate:.0} bytes a second; \
         {corrections} corrections"
    ))
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

struct Wanderer {
    random: fastrand::Rng,
    /// The frame that it last stood in, and where it first did.
    home: Option<(FrameId, DVec3)>,
    /// From there.
    goal: DVec3,
}

impl Wanderer {
    fn new(seed: u16) -> Self {
        Self { random: fastrand::Rng::with_seed(seed.into()), home: None, goal: DVec3::ZERO }
    }

    fn steer(&mut self, world: &mut World, id: CharacterId) -> Result<(), aboard::Error> {
        let me = world.character(id)?;
        let (feet, here) = (me.local_pose(), self.home.filter(|home| home.0 == me.frame()));
        if here.is_none() && me.is_grounded() {
            self.home = Some((me.frame(), feet.position));
        }
        let (chance, up) = (self.random.f64() * world.tick_rate(), feet.rotation * DVec3::Y);
        if chance < 1.0 / SECONDS_PER_GOAL {
            self.goal = rotation::about(up, 360.0 * self.random.f64()) * up.any_orthonormal_vector() * RANGE;
        }
        let way = here.map_or(DVec3::ZERO, |home| (home.1 + self.goal - feet.position).reject_from_normalized(up));
        let walk = Input::walk(if way.length() > 0.3 { way.normalize() } else { DVec3::ZERO }).in_space(Space::Frame);
        let jumps = world.tick_rate() - chance < 1.0 / SECONDS_PER_JUMP || me.state() == aboard::State::Jump;
        world.set_input(id, walk.jumping(jumps))
    }
}
