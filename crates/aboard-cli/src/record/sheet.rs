//! The trace and the events, as CSV.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;

use super::output::Output;
use super::{Happening, Row};

pub const TRACE_COLUMNS: &[&str] =
    &["tick", "name", "frame", "state", "grounded", "x", "y", "z", "qx", "qy", "qz", "qw"];
pub const EVENT_COLUMNS: &[&str] = &["tick", "name", "event", "other", "detail"];

pub struct Sheet {
    writer: csv::Writer<Output>,
}

impl Sheet {
    pub fn create(path: &Path, columns: &[&str]) -> Result<Self> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Output::create(path)?);
        writer.write_record(columns)?;
        Ok(Self { writer })
    }

    pub fn add_row(&mut self, tick: u64, row: &Row) -> Result<()> {
        let (name, frame, state) = (as_text(&row.name), as_text(&row.frame), as_text(row.state));
        let pose = (row.pose.position.to_array(), row.pose.rotation.to_array());
        Ok(self.writer.serialize((tick, name, frame, state, row.grounded, pose))?)
    }

    pub fn add_event(&mut self, tick: u64, event: &Happening) -> Result<()> {
        Ok(self.writer.serialize((tick, [&event.name, event.event, &event.other, &event.detail].map(as_text)))?)
    }

    pub fn finish(self) -> Result<Output> {
        Ok(self.writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first.
fn as_text(name: &str) -> Cow<'_, str> {
    let starts_like_a_formula = name.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@']);
    if starts_like_a_formula { format!("'{name}").into() } else { name.into() }
}
