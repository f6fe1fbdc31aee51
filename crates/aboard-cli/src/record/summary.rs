//! The table that ends a run: a line for each character.

use std::collections::HashMap;
use std::fmt;

use aboard::glam::DVec3;
use comfy_table::{CellAlignment, Table, presets};

use super::Happening;
use super::row::{Kind, Row};

/// More characters than this would push the first out of sight.
const MOST_LINES: usize = 40;
const MOST_FRAMES_NAMED: usize = 4;

pub struct Summary {
    tick_rate: f64,
    places: HashMap<String, usize>,
    lines: Vec<Line>,
}

#[derive(Default)]
struct Line {
    name: String,
    /// Metres, each stride measured in the frame that it was made in.
    distance: f64,
    slip: f64,
    ticks: u64,
    grounded_ticks: u64,
    frames: Vec<String>,
    events: Vec<(String, u64)>,
    last_frame: String,
    last_place: DVec3,
    /// Its last stride, until it has come to rest: slowing down after a walk or a landing is not slip.
    braking_from: Option<f64>,
}

impl Summary {
    pub fn new(tick_rate: f64) -> Self {
        Self { tick_rate, places: HashMap::new(), lines: Vec::new() }
    }

    pub fn add_row(&mut self, row: &Row) {
        if row.kind != Kind::Character {
            return;
        }
        match self.places.get(&*row.name) {
            Some(&place) => self.lines[place].advance(row),
            None => {
                let mut line = Line { name: row.name.to_string(), ..Line::default() };
                line.remember(row);
                self.places.insert(row.name.to_string(), self.lines.len());
                self.lines.push(line);
            }
        }
    }

    pub fn add_event(&mut self, happening: &Happening) {
        // Changes of frame have a column of their own.
        let Some(&place) = self.places.get(&*happening.name).filter(|_| happening.event != "changed_frame") else {
            return;
        };
        let events = &mut self.lines[place].events;
        match events.iter_mut().find(|(event, _)| event == happening.event) {
            Some((_, count)) => *count += 1,
            None => events.push((happening.event.to_owned(), 1)),
        }
    }
}

impl Line {
    fn advance(&mut self, row: &Row) {
        self.ticks += 1;
        self.grounded_ticks += u64::from(row.grounded);
        if row.frame == self.last_frame {
            let stride = row.pivot.distance(self.last_place);
            self.distance += stride;
            self.braking_from = match self.braking_from {
                _ if !is_idle(row) => Some(f64::INFINITY),
                Some(last) if stride > 0.0 && stride < last * (1.0 - 1e-6) => Some(stride),
                _ => None,
            };
            if self.braking_from.is_none() {
                self.slip += stride;
            }
        }
        self.remember(row);
    }

    fn remember(&mut self, row: &Row) {
        if row.frame != self.last_frame {
            (self.last_frame, self.braking_from) = (row.frame.to_string(), Some(f64::INFINITY));
            if !self.frames.contains(&self.last_frame) {
                self.frames.push(row.frame.to_string());
            }
        }
        self.last_place = row.pivot;
    }

    fn cells(&self, tick_rate: f64) -> [String; 6] {
        let mut frames = self.frames[..self.frames.len().min(MOST_FRAMES_NAMED)].join(", ");
        if self.frames.len() > MOST_FRAMES_NAMED {
            frames += &format!(" and {} more", self.frames.len() - MOST_FRAMES_NAMED);
        }
        let events: Vec<String> = self.events.iter().map(|(event, count)| format!("{event} {count}")).collect();
        [
            self.name.clone(),
            format!("{:.2} m", self.distance),
            format!("{:.1} of {:.1} s", self.grounded_ticks as f64 / tick_rate, self.ticks as f64 / tick_rate),
            format!("{:.3} mm", self.slip * 1000.0),
            frames,
            events.join(", "),
        ]
    }
}

fn is_idle(row: &Row) -> bool {
    row.grounded && row.state == "idle"
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lines.is_empty() {
            return write!(f, " no characters");
        }
        let mut table = Table::new();
        table.load_preset(presets::NOTHING);
        table.set_header(["character", "distance", "grounded", "idle slip", "frames ridden", "events"]);
        table.add_rows(self.lines.iter().take(MOST_LINES).map(|line| line.cells(self.tick_rate)));
        table.column_iter_mut().skip(1).take(3).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        write!(f, "{}", table.trim_fmt())?;
        if self.lines.len() > MOST_LINES {
            write!(f, "\n and {} more; --trace records them all", self.lines.len() - MOST_LINES)?;
        }
        Ok(())
    }
}
