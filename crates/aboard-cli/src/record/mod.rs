//! What a run leaves behind: the trace, the events, the plot and the closing table.

mod happening;
mod output;
mod plot;
mod row;
mod sheet;
mod summary;

use std::path::{Path, PathBuf};

use aboard::{Event, World};
use aboard_level::{Names, Refusal};
use anyhow::Result;

use self::happening::Happening;
pub use self::output::Output;
use self::plot::Plot;
use self::row::Row;
use self::sheet::{EVENT_COLUMNS, Sheet, TRACE_COLUMNS};
pub use self::summary::Summary;

#[derive(clap::Args, Default)]
pub struct Outputs {
    /// Write every pose at every tick, as CSV
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write what happened, as CSV
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Draw each path, seen from the world and from its frames
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

impl Outputs {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.trace, &self.events, &self.plot].into_iter().filter_map(Option::as_deref)
    }
}

pub struct Recorder {
    trace: Option<Sheet>,
    events: Option<Sheet>,
    plot: Option<Plot>,
    summary: Summary,
}

impl Recorder {
    /// Opens every file now, so that a bad path fails before a long run and not after it.
    pub fn create(outputs: &Outputs, tick_rate: f64) -> Result<Self> {
        Ok(Self {
            trace: outputs.trace.as_deref().map(|path| Sheet::create(path, TRACE_COLUMNS)).transpose()?,
            events: outputs.events.as_deref().map(|path| Sheet::create(path, EVENT_COLUMNS)).transpose()?,
            plot: outputs.plot.as_deref().map(Plot::create).transpose()?,
            summary: Summary::new(tick_rate),
        })
    }

    /// Records the poses and the events of `world`, under the number `tick`.
    pub fn add_tick(&mut self, tick: u64, world: &World, names: &Names) -> Result<()> {
        // The table is about characters alone.
        if self.trace.is_some() || self.plot.is_some() {
            row::frames(world, names).try_for_each(|row| self.add_row(tick, &row))?;
        }
        row::riders(world, names).try_for_each(|row| self.add_row(tick, &row))?;
        world.events().iter().try_for_each(|event| self.add_event(tick, event, world, names))
    }

    fn add_row(&mut self, tick: u64, row: &Row) -> Result<()> {
        self.summary.add_row(row);
        if let Some(plot) = &mut self.plot {
            plot.add_row(row);
        }
        self.trace.as_mut().map_or(Ok(()), |trace| trace.add_row(tick, row))
    }

    fn add_event(&mut self, tick: u64, event: &Event, world: &World, names: &Names) -> Result<()> {
        Happening::of(event, world, names).map_or(Ok(()), |happening| self.add_happening(tick, &happening))
    }

    pub fn add_refusal(&mut self, tick: u64, refusal: &Refusal, world: &World, names: &Names) -> Result<()> {
        self.add_happening(tick, &Happening::refused(refusal, world, names))
    }

    fn add_happening(&mut self, tick: u64, happening: &Happening) -> Result<()> {
        self.summary.add_event(happening);
        self.events.as_mut().map_or(Ok(()), |events| events.add_event(tick, happening))
    }

    /// No file takes the place of an earlier one until all are written.
    pub fn finish(self, world: &World, names: &Names) -> Result<Summary> {
        let written = [
            self.trace.map(Sheet::finish),
            self.events.map(Sheet::finish),
            self.plot.map(|plot| plot.finish(world, names)),
        ];
        let written = written.into_iter().flatten().collect::<Result<Vec<Output>>>()?;
        written.into_iter().try_for_each(Output::publish)?;
        Ok(self.summary)
    }
}
