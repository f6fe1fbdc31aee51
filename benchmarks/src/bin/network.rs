//! What replication costs: bytes for each character, and the host's tick beside the same game played alone.
//!
//! Every character is a client's, on a deck that turns and travels, or on eight ships that fly 300 m apart. Times include the simulated link's queues, and
//! neither sockets nor encryption.

use std::f64::consts::TAU;
use std::time::Duration;

use aboard::{Body, Character, CharacterId, Frame, FrameId, Input, Motion, Ship, Solid, Space, World};
use aboard_net::{
    Authority, Client, ClientSettings, Conditions, Host, HostEvent, HostSettings, SimulatedLink, Traffic,
};
use benchmarks::Outcome;
use benchmarks::timing::{cpu_seconds, median, on_threads};

const TICK_RATE: u32 = 60;
const WARM_UP_TICKS: u32 = 120;
const TICKS: u32 = 600;
/// Milliseconds one way, milliseconds of jitter, and percent lost.
const LINKS: [[u32; 3]; 3] = [[10, 2, 0], [75, 15, 5], [150, 20, 10]];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gait {
    Rests,
    /// In straight lines, turning about once a second, as with keys.
    Wanders,
    /// Along a curve, looking around in every tick, as with a mouse.
    Swerves,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    Deck,
    Fleet,
}

impl Ground {
    /// The frame for each eight players, and where on it they stand along x.
    fn build(self, world: &mut World) -> Outcome<Vec<(FrameId, f64)>> {
        if self == Self::Deck {
            let motion = Motion::new().spin([0.0, 20.0, 0.0]).velocity([50.0, 0.0, 0.0]);
            let deck = world.add_frame(Frame::new().moving(motion))?;
            world.add_solid(Solid::cuboid([400.0, 1.0, 400.0]).on(deck).at([0.0, -0.5, 0.0]))?;
            return Ok((0..8).map(|row| (deck, f64::from(row) * 10.0)).collect());
        }
        let ship = |place| {
            let ship = world.add_frame(Frame::new().at([f64::from(place) * 300.0, 0.0, 0.0]))?;
            world.add_solid(Solid::cuboid([200.0, 1.0, 200.0]).on(ship).at([0.0, -0.5, 0.0]))?;
            world.add_body(ship, Body::new().mass(1e6).ship(Ship::new([3e7; 3], [1e10; 3]).assisted(40.0, 20.0)))?;
            world.body_mut(ship)?.fly([0.0, 0.0, -1.0], [0.0, 0.05, 0.0])?;
            Ok((ship, 0.0))
        };
        (0..8).map(ship).collect()
    }
}

struct Player {
    id: CharacterId,
    client: Client,
    world: World,
    /// Radians, and radians a tick.
    bearing: f64,
    swerve: f64,
}

impl Player {
    fn input(&mut self, gait: Gait, random: &mut fastrand::Rng) -> Input {
        if random.u32(..TICK_RATE) == 0 {
            match gait {
                Gait::Swerves => self.swerve = 0.08 * (random.f64() - 0.5),
                _ => self.bearing = TAU * random.f64(),
            }
        }
        self.bearing += self.swerve;
        let walk = Input::walk([self.bearing.cos(), 0.0, self.bearing.sin()]).in_space(Space::Frame);
        match gait {
            Gait::Rests => Input::new(),
            Gait::Wanders => walk,
            Gait::Swerves => walk.looking(-self.swerve.to_degrees(), random.f64() - 0.5),
        }
    }
}

struct Game {
    link: SimulatedLink,
    host: Host,
    world: World,
    alone: World,
    players: Vec<Player>,
    random: fastrand::Rng,
}

impl Game {
    fn new(authority: Authority, (count, ground): (u32, Ground), [latency, jitter, loss]: [u32; 3]) -> Outcome<Self> {
        let (mut world, link, mut players) = (World::default(), SimulatedLink::new(1), Vec::new());
        let rows = ground.build(&mut world)?;
        for number in 0..count {
            let (frame, x) = rows[number as usize / 8];
            let id = world.add_character(Character::new().on(frame).at([x, 0.0, f64::from(number % 8) * 10.0]))?;
            let client = Client::new(link.connect(), ClientSettings::default().name(number.to_string()));
            players.push(Player { id, client, world: World::default(), bearing: number.into(), swerve: 0.0 });
        }
        let (alone, mut host) = (world.clone(), Host::new(link.host(), HostSettings::default().authority(authority)));
        while players.iter().any(|player| player.client.character().is_none()) {
            host.poll(&mut world);
            for event in host.take_events() {
                if let HostEvent::Joining { player, name, .. } = event {
                    host.admit(&mut world, player, players[name.parse::<usize>()?].id)?;
                }
            }
            players.iter_mut().try_for_each(|player| player.client.poll(&mut player.world))?;
        }
        let [latency, jitter] = [latency, jitter].map(|ms| Duration::from_millis(ms.into()));
        link.set_conditions(Conditions::default().latency(latency).jitter(jitter).loss(f64::from(loss) / 100.0));
        // As far ahead of the host as their pace would bring them.
        for _ in 0..(latency + jitter).as_millis() * u128::from(TICK_RATE) / 1000 + 3 {
            players.iter_mut().try_for_each(|player| player.client.step(&mut player.world))?;
            link.advance(Duration::from_secs(1) / TICK_RATE);
        }
        Ok(Self { link, host, world, alone, players, random: fastrand::Rng::with_seed(1) })
    }

    /// The median seconds of a tick: alone, of the host and of a client.
    fn play(&mut self, gait: Gait, ticks: u32) -> Outcome<[f64; 3]> {
        let mut times: [Vec<f64>; 3] = Default::default();
        for _ in 0..ticks {
            for player in &mut self.players {
                let (input, mut stepped) = (player.input(gait, &mut self.random), Ok(()));
                self.alone.set_input(player.id, input)?;
                player.world.set_input(player.id, input)?;
                times[2].push(cpu_seconds(|| stepped = player.client.step(&mut player.world)));
                stepped?;
            }
            times[0].push(cpu_seconds(|| self.alone.step()));
            times[1].push(cpu_seconds(|| self.host.step(&mut self.world)));
            self.link.advance(Duration::from_secs(1) / TICK_RATE);
        }
        Ok(times.map(median))
    }

    /// Bytes so far, as a mean over the clients: of poses to one, of everything to one, and of everything from one.
    fn bytes(&self) -> [f64; 3] {
        let down = || self.host.players().filter_map(|(player, _)| self.host.traffic(player));
        let all = |traffic: Traffic| traffic.reliable_bytes + traffic.unreliable_bytes;
        let up = self.players.iter().map(|player| all(player.client.traffic())).sum::<u64>();
        [down().map(|it| it.pose_bytes).sum(), down().map(all).sum(), up]
            .map(|sum| sum as f64 / self.players.len() as f64)
    }
}

fn report(authority: Authority, (count, ground): (u32, Ground), link: [u32; 3], gait: Gait) -> Outcome {
    let mut game = Game::new(authority, (count, ground), link)?;
    game.play(gait, WARM_UP_TICKS)?;
    let before = game.bytes();
    let [alone, host, client] = game.play(gait, TICKS)?.map(|seconds| seconds * 1e6);
    let [poses, down, up] = [0, 1, 2].map(|i| (game.bytes()[i] - before[i]) / f64::from(TICKS));
    let [down, up] = [down, up].map(|bytes| bytes * f64::from(TICK_RATE) / 1e3);
    let ([latency, _, loss], each, ratio) = (link, poses / f64::from(count - 1), host / alone);
    println!(
        "| {authority:?} | {count}, {ground:?} | {latency} ms, {loss}% | {gait:?} | {each:.1} | {down:.1} | {up:.1} | {host:.0} | \
         {ratio:.1} | {client:.0} |"
    );
    Ok(())
}

fn main() -> Outcome {
    println!(
        "| authority | clients | link | gait | bytes a character and update | kB/s down | kB/s up | host µs | host / alone | client µs |"
    );
    println!("{}|", "|---".repeat(10));
    let run = || {
        for authority in [Authority::Owner, Authority::Server] {
            for gait in [Gait::Wanders, Gait::Swerves] {
                LINKS.into_iter().try_for_each(|link| report(authority, (8, Ground::Deck), link, gait))?;
            }
            report(authority, (8, Ground::Deck), LINKS[1], Gait::Rests)?;
            for ground in [Ground::Deck, Ground::Fleet] {
                report(authority, (64, ground), LINKS[1], Gait::Wanders)?;
            }
        }
        Outcome::Ok(())
    };
    on_threads(1, run)
}
