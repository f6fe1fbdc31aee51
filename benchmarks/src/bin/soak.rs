//! Plays the random scenes of the laws for as long as it is told, and prints each that fails as a level.
//!
//! `soak [MILLIONS [FIRST_SEED [TRIAL]]]`: so many million thing-ticks, 1 by default, of the trials whose names start so.

use std::process::ExitCode;
use std::time::Instant;

use benchmarks::Outcome;
use laws::TRIALS;

#[derive(Clone, Copy, Default)]
struct Count {
    scenes: u64,
    thing_ticks: u64,
    failures: u64,
}

fn main() -> Outcome<ExitCode> {
    let mut arguments = std::env::args().skip(1);
    let millions: f64 = arguments.next().map_or(Ok(1.0), |it| it.parse())?;
    let first_seed: u64 = arguments.next().map_or(Ok(0), |it| it.parse())?;
    let prefix = arguments.next().unwrap_or_default();
    let trials: Vec<_> = TRIALS.iter().filter(|trial| trial.name.starts_with(&prefix)).collect();
    if trials.is_empty() {
        return Err(format!("no trial's name starts with {prefix:?}").into());
    }

    let (mut counts, start) = (vec![Count::default(); trials.len()], Instant::now());
    for seed in first_seed.. {
        for (trial, count) in trials.iter().zip(&mut counts) {
            count.scenes += 1;
            match trial.run(seed) {
                Ok(thing_ticks) => count.thing_ticks += thing_ticks,
                Err(failure) => {
                    count.failures += 1;
                    println!("# {} with seed {seed}: {}\n{}", trial.name, failure.why, failure.level);
                }
            }
        }
        let is_hopeless = counts.iter().all(|count| count.scenes > 100 && count.failures == count.scenes);
        if is_hopeless || counts.iter().map(|count| count.thing_ticks).sum::<u64>() as f64 >= millions * 1e6 {
            break;
        }
    }
    eprintln!("| trial | scenes | thing-ticks | failed |\n|---|---|---|---|");
    for (trial, Count { scenes, thing_ticks, failures }) in trials.iter().zip(&counts) {
        eprintln!("| {} | {scenes} | {thing_ticks} | {failures} |", trial.name);
    }
    eprintln!("{:.0} s", start.elapsed().as_secs_f64());
    Ok(if counts.iter().any(|count| count.failures > 0) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
