//! Real QUIC through a relay that delays and drops packets, beside the simulated link: how old the poses on a client's screen
//! are, how long joining takes, and how long packets queue on a slow line.
//!
//! The QUIC runs take real time, about two minutes in all. With the feature `iroh`, give the URL of a relay on this machine and
//! the file of its certificate for a column of that too.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use aboard::glam::DVec3;
use aboard::{Character, CharacterId, Frame, Input, Motion, Shape, Solid, Space, World};
use aboard_net::{Client, ClientSettings, Conditions, Host, HostEvent, HostSettings, LossyRelay, Quic, SimulatedLink};
use benchmarks::Outcome;
use benchmarks::timing::median;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const WARM_UP_TICKS: u32 = 180;
const TICKS: u32 = 600;
/// Of a character's past positions, which is looked up to tell how old a drawn one is.
const KEPT_TICKS: usize = 120;

#[derive(Clone, Copy, Debug)]
enum Wire {
    Simulated,
    Quic,
    #[cfg(feature = "iroh")]
    Iroh,
}

const WIRES: &[Wire] = &[
    Wire::Simulated,
    Wire::Quic,
    #[cfg(feature = "iroh")]
    Wire::Iroh,
];

enum Line {
    Simulated(SimulatedLink),
    /// With the time at which the next tick is due.
    Quic(LossyRelay, Instant),
}

struct Game {
    line: Line,
    host: Host,
    world: World,
    client: Client,
    seen: World,
    /// Steps that the client's pace has it owe.
    owed: f64,
    /// Each with its positions, the latest first.
    walkers: Vec<(CharacterId, VecDeque<DVec3>)>,
}

impl Game {
    /// The host's characters walk in curves and look around, on a deck that turns and travels.
    fn new(wire: Wire, conditions: Conditions, count: u32, mut world: World) -> Outcome<Self> {
        let deck =
            world.add_frame(Frame::new().moving(Motion::new().spin([0.0, 20.0, 0.0]).velocity([50.0, 0.0, 0.0])))?;
        world.add_solid(Solid::cuboid([400.0, 1.0, 400.0]).on(deck).at([0.0, -0.5, 0.0]))?;
        let mut walkers = Vec::new();
        for number in 0..=count {
            let place = DVec3::new(f64::from(number % 8), 0.0, f64::from(number / 8)) * 7.0;
            walkers.push((world.add_character(Character::new().on(deck).at(place))?, VecDeque::new()));
        }
        let settings = (HostSettings::default(), ClientSettings::default());
        let (line, host, client) = match wire {
            Wire::Simulated => {
                let link = SimulatedLink::new(1);
                link.set_conditions(conditions);
                (
                    Line::Simulated(link.clone()),
                    Host::new(link.host(), settings.0),
                    Client::new(link.connect(), settings.1),
                )
            }
            Wire::Quic => {
                let (quic, invite) = Quic::host("127.0.0.1:0".parse()?)?;
                let (relay, invite) = LossyRelay::start(&invite, conditions, 1)?;
                (
                    Line::Quic(relay, Instant::now()),
                    Host::new(quic, settings.0),
                    Client::new(Quic::join(&invite)?, settings.1),
                )
            }
            #[cfg(feature = "iroh")]
            Wire::Iroh => {
                let (relay, [host, client]) = iroh_pair(conditions)?;
                (Line::Quic(relay, Instant::now()), Host::new(host, settings.0), Client::new(client, settings.1))
            }
        };
        Ok(Self { line, host, world, client, seen: World::default(), owed: 0.0, walkers })
    }

    fn step(&mut self) -> Outcome {
        for (&(id, _), number) in self.walkers.iter().zip(0..).skip(1) {
            let (sine, cosine) = (self.world.tick() as f64 * 0.03 + f64::from(number)).sin_cos();
            self.world.set_input(id, Input::walk([cosine, 0.0, sine]).in_space(Space::Frame).looking(sine, cosine))?;
        }
        self.host.step(&mut self.world);
        for event in self.host.take_events() {
            if let HostEvent::Joining { player, .. } = event {
                self.host.admit(&mut self.world, player, self.walkers[0].0)?;
            }
        }
        for (id, past) in &mut self.walkers {
            past.truncate(KEPT_TICKS);
            past.push_front(self.world.character(*id)?.local_pose().position);
        }
        self.owed += self.client.pace();
        while self.owed >= 1.0 {
            self.client.step(&mut self.seen)?;
            self.owed -= 1.0;
        }
        match &mut self.line {
            Line::Simulated(link) => link.advance(TICK),
            Line::Quic(_, due) => {
                *due += TICK;
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
            }
        }
        Ok(())
    }

    /// Returns the seconds that it took.
    fn join(&mut self) -> Outcome<f64> {
        while self.client.character().is_none() {
            self.step()?;
        }
        Ok(self.world.tick() as f64 * TICK.as_secs_f64())
    }

    /// In milliseconds: the age of each drawn pose, and the longest wait in the relay's queue in each tick.
    fn watch(&mut self) -> Outcome<[Vec<f64>; 2]> {
        self.join()?;
        let [mut ages, mut waits] = [Vec::new(), Vec::new()];
        for tick in 0..WARM_UP_TICKS + TICKS {
            self.step()?;
            let wait = if let Line::Quic(relay, _) = &self.line { relay.take_longest_wait() } else { Duration::ZERO };
            if tick < WARM_UP_TICKS {
                continue;
            }
            waits.push(wait.as_secs_f64() * 1e3);
            for (id, past) in &self.walkers[1..] {
                let drawn = self.seen.character(*id)?.local_pose().position;
                let age = (0..past.len()).min_by(|&a, &b| past[a].distance(drawn).total_cmp(&past[b].distance(drawn)));
                ages.extend(age.map(|ticks| ticks as f64 * TICK.as_secs_f64() * 1e3));
            }
        }
        Ok([ages, waits])
    }
}

/// One has only IPv4 and the other only IPv6, so that they cannot punch their way round the lossy line.
#[cfg(feature = "iroh")]
fn iroh_pair(conditions: Conditions) -> Outcome<(LossyRelay, [aboard_iroh::Iroh; 2])> {
    use aboard_iroh::{Iroh, Options};
    let [url, file] = &Vec::from_iter(std::env::args().skip(1))[..] else { return Err("usage: wire URL FILE".into()) };
    let options = Options::default().trust(&std::fs::read(file)?)?;
    let (host, invite) = Iroh::host_with(&url.parse()?, &options.clone().bind("127.0.0.1:0".parse()?))?;
    let (relay, address) = LossyRelay::between("::1".parse()?, host.local_addresses()[0], conditions, 1)?;
    Ok((relay, [host, Iroh::join_with(&invite.direct(address), &options.bind("[::1]:0".parse()?))?]))
}

fn line(milliseconds: u64, percent_lost: u32) -> Conditions {
    Conditions::default().latency(Duration::from_millis(milliseconds)).loss(f64::from(percent_lost) / 100.0)
}

fn large_world() -> Outcome<World> {
    let (mut world, mut random) = (World::default(), fastrand::Rng::with_seed(1));
    let land = Shape::height_field((0..220 * 220).map(|_| random.f64()), 220, 1.0)?;
    world.add_solid(Solid::new(land).at([0.0, -50.0, 0.0]))?;
    Ok(world)
}

fn row(case: &str, measure: impl Fn(Wire) -> Outcome<String>) -> Outcome {
    let cells: Outcome<Vec<_>> = WIRES.iter().copied().map(measure).collect();
    println!("| {case} | {} |", cells?.join(" | "));
    Ok(())
}

fn main() -> Outcome {
    let names = Vec::from_iter(WIRES.iter().map(|wire| format!("{wire:?}")));
    println!("| case | {} |\n|---|{}", names.join(" | "), "---|".repeat(WIRES.len()));
    for (count, latency) in [(64, 75), (32, 150)] {
        row(&format!("median age of others' poses: {count} characters, {latency} ms, 5% lost"), |wire| {
            let [ages, _] = Game::new(wire, line(latency, 5), count, World::default())?.watch()?;
            Ok(format!("{:.0} ms", median(ages)))
        })?;
    }
    for loss in [1, 5] {
        row(&format!("joining: 75 ms, {loss}% lost"), |wire| {
            let mut game = Game::new(wire, line(75, loss), 8, large_world()?)?;
            let seconds = game.join()?;
            let sent = game.host.players().filter_map(|(player, _)| game.host.traffic(player));
            Ok(format!("{seconds:.1} s for {:.2} MB", sent.map(|it| it.reliable_bytes).sum::<u64>() as f64 / 1e6))
        })?;
    }
    for (latency, loss) in [(20, 0), (75, 5)] {
        row(&format!("256 kbit/s: 64 characters, {latency} ms, {loss}% lost"), |wire| {
            let slow = line(latency, loss).bandwidth(256_000, Duration::from_secs(1));
            let [ages, waits] = Game::new(wire, slow, 64, World::default())?.watch()?;
            let (age, longest) = (median(ages), waits.iter().copied().fold(0.0, f64::max));
            let queue = format!("; queueing {:.0} ms, at worst {longest:.0}", median(waits));
            Ok(format!("age {age:.0} ms{}", if matches!(wire, Wire::Simulated) { "" } else { &queue }))
        })?;
    }
    Ok(())
}
