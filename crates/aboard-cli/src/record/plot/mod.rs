//! An SVG with a row for each path: as the world sees it, and as the frames that carried it see it.

mod panel;
mod path;
mod scenery;

use std::collections::{HashMap, HashSet};
use std::io::Write;

use aboard::{Object, World};
use aboard_level::Names;
use anyhow::Result;
use plotters::prelude::*;

use super::output::Output;
use super::row::{Kind, Row};
use panel::{Panel, Stroke, View};
use path::Path;

const MOST_PATHS: usize = 48;
const MOST_FRAMES_A_PATH: usize = 3;
/// Keeps the file to a few megabytes.
const EDGES_A_PAGE: usize = 30_000;
const PANEL_PIXELS: u32 = 480;
const NOTE_PIXELS: u32 = 36;
const ON_LAND: RGBColor = RGBColor(0x55, 0x5b, 0x66);
const ON_OTHER_FRAMES: RGBColor = RGBColor(0xb0, 0x8c, 0xc8);
const ON_FRAMES: [RGBColor; MOST_FRAMES_A_PATH] =
    [RGBColor(0x00, 0x72, 0xb2), RGBColor(0xd5, 0x5e, 0x00), RGBColor(0x00, 0x9e, 0x73)];

pub struct Plot {
    output: Output,
    places: HashMap<String, usize>,
    paths: Vec<Path>,
    left_out: HashSet<String>,
}

impl Plot {
    pub fn create(file: &std::path::Path) -> Result<Self> {
        Ok(Self { output: Output::create(file)?, places: HashMap::new(), paths: Vec::new(), left_out: HashSet::new() })
    }

    pub fn add_row(&mut self, row: &Row) {
        if row.kind == Kind::Frame {
            return;
        }
        if let Some(&place) = self.places.get(&*row.name) {
            self.paths[place].add(row);
        } else if self.paths.len() < MOST_PATHS {
            self.places.insert(row.name.to_string(), self.paths.len());
            self.paths.push(Path::starting_at(row));
        } else if !self.left_out.contains(&*row.name) {
            self.left_out.insert(row.name.to_string());
        }
    }

    pub fn finish(mut self, world: &World, names: &Names) -> Result<Output> {
        let svg = self.draw(world, names)?;
        self.output.write_all(svg.as_bytes())?;
        Ok(self.output)
    }

    fn draw(&self, world: &World, names: &Names) -> Result<String> {
        let rows: Vec<Vec<Panel>> = self.paths.iter().map(panels).collect();
        let columns = rows.iter().map(Vec::len).max().unwrap_or(2) as u32;
        let size = (columns * PANEL_PIXELS, rows.len() as u32 * PANEL_PIXELS + NOTE_PIXELS);
        let most_edges = EDGES_A_PAGE / rows.iter().map(Vec::len).sum::<usize>().max(1);
        let mut sceneries = HashMap::new();
        let mut svg = String::new();
        {
            let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            page.fill(&WHITE)?;
            page.draw_text(&self.note(), &("sans-serif", 16).into_font().color(&ON_LAND), (16, 12))?;
            for (row, panels) in (0..).zip(&rows) {
                for (column, panel) in (0..).zip(panels) {
                    let corner = (column * PANEL_PIXELS, row * PANEL_PIXELS + NOTE_PIXELS);
                    let edges = sceneries.entry(&panel.frame).or_insert_with(|| edges_of(&panel.frame, world, names));
                    panel.draw(&page.clone().shrink(corner, (PANEL_PIXELS, PANEL_PIXELS)), edges, most_edges)?;
                }
            }
            page.present()?;
        }
        Ok(svg)
    }

    fn note(&self) -> String {
        let key = "A path runs from the ring to the dot, in the colour of the frame that it is in.";
        match (self.paths.len(), self.left_out.len()) {
            (0, _) => "The level has no characters, crates or bodies.".to_owned(),
            (_, 0) => key.to_owned(),
            (_, more) => format!("{key} {more} more paths are not drawn."),
        }
    }
}

fn edges_of(frame: &str, world: &World, names: &Names) -> Vec<scenery::Edge> {
    let frame = match names.object(frame) {
        Some(Object::Crate(id)) => world.crate_ref(id).ok().map(|it| it.own_frame()),
        _ => names.frame(frame),
    };
    frame.map_or(Vec::new(), |frame| scenery::edges(world, frame))
}

fn panels(path: &Path) -> Vec<Panel> {
    let ridden = path.most_ridden(MOST_FRAMES_A_PATH);
    let colour = |frame: &str| match ridden.iter().position(|&ridden| ridden == frame) {
        Some(place) => ON_FRAMES[place],
        None if frame == path::WORLD => ON_LAND,
        None => ON_OTHER_FRAMES,
    };
    let in_world: Vec<Stroke> =
        path.in_world().map(|(frame, points)| Stroke { colour: colour(frame), points }).collect();
    let view = View::showing_most_of(&in_world);
    let panel = |frame: &str, view, strokes| Panel { name: path.name.clone(), frame: frame.to_owned(), view, strokes };

    let mut panels = vec![panel(path::WORLD, view, in_world.clone())];
    for &frame in &ridden {
        let strokes: Vec<_> = path.in_frame(frame).map(|points| Stroke { colour: colour(frame), points }).collect();
        panels.push(panel(frame, View::showing_most_of(&strokes), strokes));
    }
    if ridden.is_empty() {
        // Its frame is the world, so a second angle says more than the same picture again.
        panels.push(panel(path::WORLD, view.another(&in_world), in_world));
    }
    panels
}
