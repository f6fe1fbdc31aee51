//! `aboard run`: plays a level without a display.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use aboard_level::{Level, Save, SaveError, limits};
use anyhow::{Context, Result, anyhow, ensure};
use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::net::NetArgs;
use crate::record::{Output, Outputs, Recorder, Summary};

#[derive(clap::Args)]
pub struct RunArgs {
    /// A level file
    level: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    /// Play until this time, in place of the level's `seconds`
    #[arg(long, value_parser = seconds)]
    seconds: Option<f64>,
    /// Save the world when the run ends
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a save of this level
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    net: NetArgs,
}

#[derive(clap::Args, Default)]
pub struct Threads {
    /// How many threads move characters; the result is the same on any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Threads {
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        pool.context("cannot start threads")?.install(work)
    }
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=limits::MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("must be a number from 0 to {}", limits::MAX_SECONDS))
}

pub fn run(args: &RunArgs) -> Result<()> {
    refuse_clashes(args)?;
    let report = args.threads.install(|| {
        let mut level = Level::load(&args.level)?;
        if let Some(path) = &args.resume {
            resume(&mut level, path)?;
        }
        let seconds = args.seconds.unwrap_or(level.seconds());
        let mut save = args.save.as_deref().map(Output::create).transpose()?;
        let mut recorder = Recorder::create(&args.outputs, level.world().tick_rate())?;
        let cost = args.net.play(&mut level, seconds, &mut recorder)?;
        if let Some(save) = &mut save {
            save.write_all(&level.save().to_bytes()?)?;
        }
        let summary = recorder.finish(level.world(), level.names())?;
        save.map(Output::publish).transpose()?;
        Ok(Report { summary, cost })
    })?;
    Ok(writeln!(io::stdout(), "{report}")?)
}

/// One slip of the shell's completion must not cost someone their level.
fn refuse_clashes(args: &RunArgs) -> Result<()> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken = vec![real(&args.level)];
    // A save may replace the one that it went on from.
    let resumed = args.resume.as_deref().filter(|&path| args.save.as_deref().and_then(real) != real(path));
    for path in args.outputs.paths().chain(args.save.as_deref()).chain(resumed) {
        let is_stream = path.metadata().is_ok_and(|file| !file.is_file());
        if !is_stream && taken.contains(&real(path)) {
            let cause = format!("{} is named twice, and would be overwritten\n", path.display());
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, cause).into());
        }
        taken.push(real(path));
    }
    Ok(())
}

/// An error of the save at `path`, which says that path once.
pub fn naming(path: &Path, error: SaveError) -> anyhow::Error {
    match error {
        SaveError::Unreadable(_) => error.into(),
        _ => anyhow!("{}: {error}", path.display()),
    }
}

pub fn resume(level: &mut Level, path: &Path) -> Result<()> {
    let save = Save::read(path).map_err(|error| naming(path, error))?;
    let is_of_this_level = save.level() == Some(level.fingerprint());
    ensure!(is_of_this_level, "{}: the save is of another level, or the level has changed since", path.display());
    level.world_mut().restore(save.snapshot());
    Ok(())
}

/// Records the level as it is, then each tick until the time `seconds`.
pub fn play(level: &mut Level, seconds: f64, recorder: &mut Recorder) -> Result<Cost> {
    let (first, last) = (level.world().tick(), (seconds * level.world().tick_rate()).round() as u64);
    let (mut cost, progress) = (Cost::default(), progress(last.saturating_sub(first)));
    recorder.add_tick(first, level.world(), level.names())?;
    for tick in (first..last).map(|tick| tick + 1) {
        let refusals = cost.of(|| level.step());
        let (world, names) = (level.world(), level.names());
        refusals.iter().try_for_each(|refusal| recorder.add_refusal(tick, refusal, world, names))?;
        recorder.add_tick(tick, world, names)?;
        progress.inc(1);
    }
    Ok(cost)
}

/// A bar on the error stream, if that is a terminal. It goes when it is dropped.
pub fn progress(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(" {bar:40} tick {human_pos} of {human_len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(ticks).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The time spent in ticks, without that spent recording them.
#[derive(Default)]
pub struct Cost {
    ticks: u64,
    total: Duration,
    longest: Duration,
}

impl Cost {
    pub fn of<T>(&mut self, tick: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = tick();
        let spent = start.elapsed();
        *self = Self { ticks: self.ticks + 1, total: self.total + spent, longest: self.longest.max(spent) };
        outcome
    }
}

/// What a run prints when it ends.
pub struct Report {
    pub summary: Summary,
    pub cost: Cost,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cost { ticks, total, longest } = self.cost;
        let mean = total.div_f64(ticks.max(1) as f64);
        write!(f, "{}\n {ticks} ticks; a tick took {mean:.1?} on average and {longest:.1?} at most", self.summary)
    }
}
