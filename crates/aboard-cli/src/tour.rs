//! The built-in tour: levels that are compiled into the command.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use aboard_level::Level;
use anyhow::{Context, Result};

use crate::record::{Outputs, Recorder};
use crate::run::{self, Report, Threads};

macro_rules! levels {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../tour/", $name, ".toml")))),*] };
}

#[derive(clap::Args, Default)]
pub struct TourArgs {
    /// Also write each level, with its trace, events and plot, into this folder
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

pub fn tour(args: &TourArgs) -> Result<()> {
    let mut out = io::stdout();
    for (name, text) in levels!("rides", "turntable", "planets", "chasers", "ship", "gear", "boarders") {
        // Each level opens with a comment that says what to look for.
        for line in text.lines().map_while(|line| line.strip_prefix("# ")) {
            writeln!(out, "{line}")?;
        }
        let mut outputs = Outputs::default();
        if let Some(folder) = &args.keep {
            let file = |ending| folder.join(format!("{name}.{ending}"));
            let written = fs::create_dir_all(folder).and_then(|()| fs::write(file("toml"), text));
            written.with_context(|| format!("cannot write {}", file("toml").display()))?;
            outputs =
                Outputs { trace: Some(file("trace.csv")), events: Some(file("events.csv")), plot: Some(file("svg")) };
        }
        let report = args.threads.install(|| {
            let mut level = Level::parse(name, text)?;
            let (seconds, mut recorder) = (level.seconds(), Recorder::create(&outputs, level.world().tick_rate())?);
            let cost = run::play(&mut level, seconds, &mut recorder)?;
            Ok(Report { summary: recorder.finish(level.world(), level.names())?, cost })
        })?;
        writeln!(out, "\n{report}\n")?;
    }
    if args.keep.is_none() {
        writeln!(
            out,
            "`aboard tour --keep FOLDER` writes these levels and their plots; `aboard run LEVEL` plays one."
        )?;
    }
    Ok(())
}
