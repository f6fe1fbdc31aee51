//! 1,000 chasers beside 1,000 wanderers on the same voxel hills, on one thread. All of them block each other.

use aboard::voxel::Block;
use aboard::{Character, CharacterId, Input, SolidId, Spawner, World};
use benchmarks::Outcome;
use benchmarks::ours::Ours;
use benchmarks::scene::{Manners, Scene, TICK_RATE, height};
use benchmarks::timing::{cpu_seconds, on_threads, take_turns};
use benchmarks::wander::Wanderers;
use glam::DVec3;

const CHARACTERS: usize = 1000;
const ROUNDS: usize = 11;
const TICKS_A_ROUND: usize = 60;

/// What is timed, and the seconds of play before it.
const PHASES: [(&str, Digging, f64); 3] =
    [("closing in", Digging::No, 2.0), ("while it digs", Digging::Yes, 2.0), ("packed around it", Digging::No, 60.0)];

/// Whether a block changes four times a second, which makes the search begin again.
#[derive(Clone, Copy, PartialEq)]
enum Digging {
    No,
    Yes,
}

/// Chasers, and a target that runs and jumps in a circle.
struct Hunt {
    world: World,
    land: SolidId,
    target: CharacterId,
    digging: Digging,
    slowest_tick: f64,
}

impl Hunt {
    fn new(scene: &Scene, digging: Digging) -> Outcome<Self> {
        let mut world = Ours::deserted(scene)?.world;
        let land = world.solids().next().ok_or("no ground")?.id();
        let target = world.add_character(Character::new().at([0.0, height(0.0, 0.0) + 2.0, 0.0]))?;
        world.add_spawner(Spawner::new(land, target).every(1e-3).limit(CHARACTERS as u32))?;
        Ok(Self { world, land, target, digging, slowest_tick: 0.0 })
    }

    /// The CPU seconds that a chaser's tick took, over this many ticks.
    fn play(&mut self, ticks: usize) -> f64 {
        let seconds: f64 = (0..ticks).map(|_| self.tick()).sum();
        seconds / (ticks * CHARACTERS) as f64
    }

    fn tick(&mut self) -> f64 {
        let tick = self.world.tick();
        let (sin, cos) = (tick as f64 / TICK_RATE / 2.0).sin_cos();
        let mut done = self.world.set_input(self.target, Input::walk([cos, 0.0, sin]).jumping(tick % 70 < 40));
        if self.digging == Digging::Yes && tick.is_multiple_of(15) {
            let block = if tick.is_multiple_of(30) { Block::AIR } else { Block::STONE };
            done = done.and(self.world.set_block(self.land, [0, -4, 0], block).map(drop));
        }
        assert!(done.is_ok(), "{done:?}");
        let seconds = cpu_seconds(|| self.world.step());
        self.slowest_tick = self.slowest_tick.max(seconds);
        seconds
    }

    /// The chasers' mean distance from the target, in metres.
    fn distance(&self) -> Outcome<f64> {
        let target = self.world.character(self.target)?.pose().position;
        let places = Vec::<DVec3>::from_iter(self.world.characters().map(|it| it.pose().position));
        if places.len() != CHARACTERS + 1 {
            return Err(format!("only {} chasers were born", places.len() - 1).into());
        }
        Ok(places.iter().map(|place| place.distance(target)).sum::<f64>() / CHARACTERS as f64)
    }
}

fn main() -> Outcome {
    println!("{CHARACTERS} characters; medians of {ROUNDS} rounds of {TICKS_A_ROUND} ticks, in turns");
    println!("cells  chasers are       us a wanderer  us a chaser  ratio  slowest ms  metres from the target");
    for cells in [128, 256] {
        for (phase, digging, lead) in PHASES {
            let scene = Scene::voxels(cells)?;
            let mut wanderers = Wanderers::<Ours>::new(&scene, CHARACTERS, Manners::Blocking)?;
            let mut hunt = Hunt::new(&scene, digging)?;
            hunt.play((lead * TICK_RATE) as usize);
            hunt.slowest_tick = 0.0;
            let from = hunt.distance()?;
            let [wanderer, chaser] = on_threads(1, || {
                take_turns(ROUNDS, [&mut || wanderers.play(TICKS_A_ROUND), &mut || Ok(hunt.play(TICKS_A_ROUND))])
            })?
            .map(|seconds| seconds * 1e6);
            let (ratio, slowest, to) = (chaser / wanderer, hunt.slowest_tick * 1e3, hunt.distance()?);
            println!(
                "{cells:<6} {phase:<17} {wanderer:>13.2} {chaser:>12.2} {ratio:>6.2} {slowest:>11.1}  {from:.0} to {to:.0}"
            );
        }
    }
    Ok(())
}
