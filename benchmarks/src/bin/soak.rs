//! Plays the random scenes of the laws for as long as it is told, and prints each that fails as a level.
//!
//! `soak [MILLIONS [FIRST_SEED [TRIAL...]]]`: so many million thing-ticks, 1 by default. Each `TRIAL` is the start of
//! some trials' names, or a glTF file to walk about on. With none, all trials are played.

use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use benchmarks::Outcome;
use laws::{TRIALS, Tally, Verdict};

type Play = Box<dyn Fn(u64, &mut Tally) -> Verdict>;

struct Row {
    name: String,
    play: Play,
    scenes: u64,
    tally: Tally,
    failures: u64,
}

impl Row {
    fn new(name: &str, play: impl Fn(u64, &mut Tally) -> Verdict + 'static) -> Self {
        Self { name: name.into(), play: Box::new(play), scenes: 0, tally: Tally::default(), failures: 0 }
    }
}

fn rows_for(wanted: &str) -> Outcome<Vec<Row>> {
    let path = Path::new(wanted);
    if path.is_file() {
        let (name, model) = (path.file_name().unwrap_or_default().to_string_lossy(), path.canonicalize()?);
        return Ok(vec![Row::new(&name, move |seed, tally| laws::roam(&model, seed, tally))]);
    }
    let trials = TRIALS.into_iter().filter(|trial| trial.name.starts_with(wanted));
    let rows: Vec<_> = trials.map(|trial| Row::new(trial.name, move |seed, tally| trial.run(seed, tally))).collect();
    if rows.is_empty() {
        return Err(format!("{wanted:?} is no file, and no trial's name starts so").into());
    }
    Ok(rows)
}

fn main() -> Outcome<ExitCode> {
    let mut arguments = std::env::args().skip(1);
    let millions: f64 = arguments.next().map_or(Ok(1.0), |it| it.parse())?;
    let first_seed: u64 = arguments.next().map_or(Ok(0), |it| it.parse())?;
    let mut rows = rows_for(&arguments.next().unwrap_or_default())?;
    for wanted in arguments {
        rows.extend(rows_for(&wanted)?);
    }

    let start = Instant::now();
    for seed in first_seed.. {
        for row in &mut rows {
            row.scenes += 1;
            if let Err(failure) = (row.play)(seed, &mut row.tally) {
                row.failures += 1;
                println!("# {} with seed {seed}: {}\n{}", row.name, failure.why, failure.level);
            }
        }
        let played: u64 = rows.iter().map(|row| row.tally.thing_ticks).sum();
        if played == 0 || played as f64 >= millions * 1e6 {
            break;
        }
    }
    eprintln!("| trial | scenes | thing-ticks | of characters | failed |\n|---|---|---|---|---|");
    for Row { name, scenes, tally, failures, .. } in &rows {
        eprintln!("| {name} | {scenes} | {} | {} | {failures} |", tally.thing_ticks, tally.character_ticks);
    }
    eprintln!("{:.0} s", start.elapsed().as_secs_f64());
    Ok(if rows.iter().any(|row| row.failures > 0) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
