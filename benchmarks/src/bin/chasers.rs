//! 1,000 chasers beside 1,000 wanderers on the same ground, on one thread.

use std::path::PathBuf;

use aboard::voxel::Block;
use aboard::{Character, CharacterId, Frame, FrameId, Motion, Progress, Solid, Steering, World};
use benchmarks::Outcome;
use benchmarks::ours::Ours;
use benchmarks::scene::{Manners, Mesh, Scene};
use benchmarks::timing::{cpu_seconds, median, on_threads};
use benchmarks::wander::{Side, Wanderers};
use clap::Parser;
use glam::DVec3;

const CHARACTERS: usize = 1000;
/// Seconds that each side plays, in turns of one; and of those, the first and the last that are also given apart.
const SECONDS: usize = 60;
const PHASE: usize = 10;
const TICKS: usize = 60;
/// Square metres.
const AREA_EACH: f64 = 2.0;
const SHIPS: u32 = 10;

#[derive(Parser)]
struct Arguments {
    /// glTF files to chase on too
    models: Vec<PathBuf>,
}

/// Ten ships of 12 by 40 metres abreast, under way and rolling, with cabins, masts and a gangplank to the next.
struct Fleet(Ours);

impl Fleet {
    fn scene() -> Scene {
        Scene::rectangle(DVec3::new(-5.0, 0.0, -19.0), DVec3::new(5.0, 0.0, 11.0), |_, _| 0.05)
    }
}

impl Side for Fleet {
    const NAME: &str = "aboard";

    fn new(scene: &Scene, starts: &[DVec3], manners: Manners) -> Outcome<Self> {
        let mut ours = Ours::deserted(scene)?;
        ours.frames.clear();
        for number in (0..SHIPS).map(f64::from) {
            let motion =
                Motion::new().velocity([0.0, 0.0, -8.0]).sway([0.0, 0.1, 0.0], [0.2, 0.0, 1.0], 5.0 + number / 4.0);
            let ship = ours.world.add_frame(Frame::new().at([16.0 * number, 0.0, 0.0]).moving(motion))?;
            let plank = ([4.6, 0.1, 2.0], [8.0, 0.05, if number % 2.0 == 0.0 { -12.0 } else { 6.0 }]);
            let parts = [
                ([12.0, 2.0, 40.0], [0.0, -1.0, 0.0]),
                ([8.0, 2.5, 6.0], [0.0, 1.25, 15.0]),
                ([0.6, 9.0, 0.6], [0.0, 4.5, -19.6]),
            ];
            for (size, centre) in parts.into_iter().chain((number + 1.0 < SHIPS.into()).then_some(plank)) {
                ours.world.add_solid(Solid::cuboid(size).on(ship).at(centre))?;
            }
            ours.frames.push(ship);
        }
        ours.peopled(starts, manners).map(Self)
    }

    fn steer(&mut self, index: usize, heading: DVec3) -> Outcome {
        self.0.steer(index, heading)
    }

    fn place(&mut self, index: usize, feet: DVec3) -> Outcome {
        self.0.place(index, feet)
    }

    fn replace_boulder(&mut self, index: usize) -> Outcome {
        self.0.replace_boulder(index)
    }

    fn step(&mut self) -> Outcome {
        self.0.step()
    }

    fn stance(&self, index: usize) -> Outcome<(DVec3, bool)> {
        self.0.stance(index)
    }
}

/// Chasers that start where the wanderers do, and a target that passes through them from place to place.
struct Hunt {
    world: World,
    target: CharacterId,
    chasers: Vec<CharacterId>,
    haunts: Vec<(FrameId, DVec3)>,
}

impl Hunt {
    fn new(Ours { mut world, frames, .. }: Ours, scene: &Scene) -> Outcome<Self> {
        let chasers = Vec::from_iter(world.characters().map(|it| it.id()));
        let haunts = Vec::from_iter(
            frames.into_iter().cycle().skip(4).step_by(3).zip(scene.starts.iter().copied()).take(SECONDS),
        );
        let target =
            world.add_character(Character::new().on(haunts[0].0).at(haunts[0].1).tuned(|it| it.crowd = false))?;
        chasers.iter().try_for_each(|&id| world.set_steering(id, Steering::chase(target).attacking(1.0)))?;
        Ok(Self { world, target, chasers, haunts })
    }

    /// The CPU seconds of the next tick. On land a block changes four times a second.
    fn tick(&mut self) -> Outcome<f64> {
        let tick = self.world.tick() as usize;
        let (frame, point) = self.haunts[tick / (PHASE * TICKS)];
        self.world.set_steering(self.target, Steering::go_to(frame, point))?;
        let land = self.world.solids().find(|solid| solid.grid().is_some()).map(|solid| solid.id());
        if let Some(land) = land.filter(|_| tick.is_multiple_of(15)) {
            self.world.set_block(land, [0, -4, 0], if tick.is_multiple_of(30) { Block::AIR } else { Block::STONE })?;
        }
        Ok(cpu_seconds(|| self.world.step()))
    }

    fn count(&self, wanted: impl Fn(CharacterId) -> bool) -> usize {
        self.chasers.iter().filter(|&&id| wanted(id)).count()
    }
}

fn compare<S: Side + Send>(
    name: &str,
    scene: &Scene,
    (count, manners): (usize, Manners),
    ours: impl Fn(S) -> Ours,
) -> Outcome {
    let mut wanderers = Wanderers::<S>::new(scene, count, manners)?;
    let starts = Vec::from_iter(scene.starts.iter().copied().cycle().take(count));
    let mut ours = ours(S::new(scene, &starts, manners)?);
    (0..TICKS).for_each(|_| ours.world.step());
    let mut hunt = Hunt::new(ours, scene)?;
    let (mut wandering, mut chasing) = (Vec::new(), Vec::new());
    on_threads(1, || {
        for _ in 0..SECONDS {
            wandering.extend([wanderers.play(TICKS)? * count as f64; TICKS]);
            (0..TICKS).try_for_each(|_| hunt.tick().map(|seconds| chasing.push(seconds)))?;
        }
        Ok(())
    })?;
    let sum = |seconds: &[f64]| seconds.iter().sum::<f64>();
    let [whole, first, last] = [0..SECONDS, 0..PHASE, SECONDS - PHASE..SECONDS].map(|seconds| {
        let ticks = seconds.start * TICKS..seconds.end * TICKS;
        sum(&chasing[ticks.clone()]) / sum(&wandering[ticks])
    });
    let (usual, slowest) = (median(chasing.clone()) * 1e3, chasing.iter().copied().fold(0.0, f64::max) * 1e3);
    let wanderer = sum(&wandering) / wandering.len() as f64 * 1e3;
    let no_way = hunt.count(|id| hunt.world.journey(id).is_some_and(|it| it.progress() == Progress::NoWay));
    let fallen = hunt.count(|id| hunt.world.character(id).is_ok_and(|it| it.pose().position.y < scene.lowest));
    println!(
        "{name:<20} {count:>10} {wanderer:>12.2} {whole:>6.2} {first:>6.2} {last:>5.2} {usual:>10.2} {slowest:>8.2} {:>6.1} {no_way:>7} {fallen:>7}",
        slowest / usual
    );
    Ok(())
}

fn main() -> Outcome {
    println!("{SECONDS} s from cold caches; ratios over all of that, and over its first and last {PHASE} s");
    println!(
        "ground               characters wandering ms  ratio  first  last  median ms  slowest  times  no way  fallen"
    );
    let crowd = (CHARACTERS, Manners::Blocking);
    compare("land", &Scene::voxels(256)?, crowd, |ours: Ours| ours)?;
    compare("fleet", &Fleet::scene(), crowd, |fleet: Fleet| fleet.0)?;
    for path in Arguments::parse().models {
        let (name, scene) = (path.file_name().unwrap_or_default().to_string_lossy(), Scene::model(Mesh::load(&path)?)?);
        // A small level has no room for so many that block each other.
        let fitting = CHARACTERS.min((scene.area / AREA_EACH) as usize);
        compare(&name, &scene, (fitting, Manners::Blocking), |ours: Ours| ours)?;
        compare(&format!("{name}, ghosts"), &scene, (CHARACTERS, Manners::Ghosts), |ours: Ours| ours)?;
    }
    Ok(())
}
