//! Characters on one thread, beside the controllers of Jolt and Rapier.

use std::path::PathBuf;

use benchmarks::Outcome;
use benchmarks::ours::Ours;
use benchmarks::rapier::Rapier;
use benchmarks::scene::{Manners, Mesh, Scene};
use benchmarks::timing::{median, on_threads};
use benchmarks::wander::{Side, Wanderers};
use clap::Parser;

const CHARACTERS: usize = 1000;
/// On a mesh with more triangles than this to a square metre, the peers take minutes for so many.
const FINE: f64 = 50.0;
const FEW_CHARACTERS: usize = 100;
/// Square metres that each has, at least, if they block each other.
const ELBOW_ROOM: f64 = 4.0;
const TICKS_A_ROUND: usize = 20;
/// By how much a peer's distance may differ from ours, as a share of it, for both to have done the same work.
const SAME_DISTANCE: f64 = 0.1;

#[derive(Parser)]
struct Options {
    /// glTF files to walk about on too, each as it is and split to edges of 20 cm
    models: Vec<PathBuf>,
    /// Only scenes whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    scenes: Vec<String>,
    /// Only these of aboard, Jolt and Rapier
    #[arg(long, value_delimiter = ',')]
    sides: Vec<String>,
    /// How many turns each side takes
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

/// A side's wanderers, whichever side it is.
trait Runner {
    fn play_round(&mut self) -> Outcome<f64>;
    /// Its name, its metres a second, and its percent of ticks on the ground.
    fn describe(&self) -> (&'static str, f64, f64);
}

impl<S: Side> Runner for Wanderers<S> {
    fn play_round(&mut self) -> Outcome<f64> {
        self.play(TICKS_A_ROUND)
    }

    fn describe(&self) -> (&'static str, f64, f64) {
        (S::NAME, self.mean_speed(), self.grounded())
    }
}

fn scenes(models: &[PathBuf]) -> Outcome<Vec<(String, Scene)>> {
    let built_in = [
        ("mesh terrain", Scene::terrain(256)),
        ("edited terrain", Scene { is_edited: true, ..Scene::terrain(256) }),
        ("voxels", Scene::voxels(256)?),
        ("decks", Scene::decks(100)),
        ("10 cm ground", Scene::fine_terrain(68)),
        ("10 cm wall", Scene::wall(0.0)),
        ("10 cm rough wall", Scene::wall(0.005)),
        ("stairs", Scene::stairs()),
        ("town", Scene::town()),
        ("doorway", Scene::doorway()),
    ];
    let mut scenes = Vec::from(built_in.map(|(name, scene)| (name.to_owned(), scene)));
    for path in models {
        let (name, mesh) = (path.file_name().unwrap_or_default().display(), Mesh::load(path)?);
        scenes.push((name.to_string(), Scene::model(mesh.clone())?));
        scenes.push((format!("{name} split"), Scene::model(mesh.split(0.2))?));
    }
    Ok(scenes)
}

impl Options {
    fn runner<S: Side + 'static>(
        &self,
        scene: &Scene,
        count: usize,
        manners: Manners,
    ) -> Outcome<Option<Box<dyn Runner>>> {
        if !self.sides.is_empty() && !self.sides.iter().any(|side| side.eq_ignore_ascii_case(S::NAME)) {
            return Ok(None);
        }
        Ok(Some(Box::new(Wanderers::<S>::new(scene, count, manners)?)))
    }

    fn compare(&self, name: &str, scene: &Scene, manners: Manners) -> Outcome {
        let is_fine = scene.mesh.as_ref().is_some_and(|mesh| mesh.triangles.len() as f64 > FINE * scene.area);
        let most = if is_fine { FEW_CHARACTERS } else { CHARACTERS };
        let (name, count) = match manners {
            Manners::Ghosts => (format!("{name} passing"), most),
            Manners::Blocking => (format!("{name} blocking"), ((scene.area / ELBOW_ROOM) as usize).clamp(1, most)),
        };
        if !self.scenes.is_empty() && !self.scenes.iter().any(|part| name.contains(part)) {
            return Ok(());
        }
        let runners = [
            self.runner::<Ours>(scene, count, manners)?,
            #[cfg(feature = "jolt")]
            self.runner::<benchmarks::jolt::Jolt>(scene, count, manners)?,
            self.runner::<Rapier>(scene, count, manners)?,
        ];
        let mut runners: Vec<_> = runners.into_iter().flatten().map(|runner| (runner, Vec::new())).collect();
        for _ in 0..self.rounds {
            for (runner, times) in &mut runners {
                times.push(runner.play_round()?);
            }
        }
        let mut first = None;
        for (runner, times) in runners {
            let ((side, speed, grounded), time) = (runner.describe(), median(times));
            let (first_time, first_speed) = *first.get_or_insert((time, speed));
            let (micros, ratio) = (time * 1e6, time / first_time);
            let remark = if (speed / first_speed - 1.0).abs() > SAME_DISTANCE { "not the same distance" } else { "" };
            println!(
                "{name:<28} {count:>5} {side:<7} {micros:>8.2} {ratio:>6.1} {speed:>5.2} {grounded:>7.1}% {remark}"
            );
        }
        Ok(())
    }
}

fn main() -> Outcome {
    let options = Options::parse();
    println!("Microseconds a character-tick: medians of {} rounds of {TICKS_A_ROUND} ticks, in turns", options.rounds);
    println!("{:<28} {:>5} {:<7} {:>8} {:>6} {:>5} {:>8}", "scene", "count", "side", "us", "ratio", "m/s", "grounded");
    on_threads(1, || {
        for (name, scene) in scenes(&options.models)? {
            options.compare(&name, &scene, Manners::Ghosts)?;
            options.compare(&name, &scene, Manners::Blocking)?;
        }
        Ok(())
    })
}
